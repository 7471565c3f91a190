use std::{fs, path::Path, process::Command};

use reprose_links::Codebase;

const SHELF: &str = "package p; import java.util.*;
public class Shelf extends Board {
  public Shelf() {}
  public Shelf(int width) {}
  public void put(String label) {}
  public void put(int count) {}
  public void put(long count, Object... more) {}
  public void putAll(Collection<String> labels) {}
  public int size() { return 0; }
  public int getWidth() { return 0; }
  public void setWidth(int width) {}
  public <T extends Comparable<T>> T least(T one, T other) { return one; }
  public static Shelf parse(CharSequence text) { return null; }
  @Override public void polish() {}
  public static class Peg { public void pull() {} }
}
abstract class Board { public abstract void polish(); public void paint() {} }";

fn project(tests: &str) -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in [("main/java/p/Shelf.java", SHELF), ("test/java/p/ShelfTest.java", tests)] {
        let path = root.path().join("src").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

fn linked(root: &Path) -> String {
    let links = Codebase::read(root).unwrap().links();
    let methods =
        links.tests.iter().flat_map(|it| &it.links).map(|it| it.method.signature.as_str());
    methods.collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn check(members: &str, expected: &str) {
    let head =
        "package p; import static p.Shelf.parse; class ShelfTest { Shelf shelf = new Shelf();";
    assert_eq!(linked(project(&format!("{head} {members} }}")).path()), expected);
}

#[test]
fn the_longest_name_wins() {
    let body = r#"{ shelf.put("a"); shelf.putAll(null); assertEquals(1, shelf.size()); }"#;
    check(&format!("@Test void testPutAll() {body}"), "p.Shelf.putAll(java.util.Collection)");
    check(&format!("@Test void puttingOneLabel() {body}"), "p.Shelf.put(java.lang.String)");
    check("@Test void constructor() { new Shelf(3).size(); }", "p.Shelf.<init>(int)");
}

#[test]
fn overloads_are_resolved() {
    check("@Test void put() { short few = 2; shelf.put(few); }", "p.Shelf.put(int)");
    check(r#"@Test void put() { shelf.put(1 + "st"); }"#, "p.Shelf.put(java.lang.String)");
    check(r#"@Test void putInt() { shelf.put(""); shelf.put(1); }"#, "p.Shelf.put(int)");
    check("@Test void put() { shelf.put(2L); }", "p.Shelf.put(long, java.lang.Object[])");
    check(
        "@Test void least() { shelf.least(1, 2); }",
        "p.Shelf.least(java.lang.Comparable, java.lang.Comparable)",
    );
}

#[test]
fn inheritance_nesting_and_static_imports_are_followed() {
    check("@Test void paint() { shelf.paint(); }", "p.Board.paint()");
    check("@Test void polish() { Board board = new Shelf(); board.polish(); }", "p.Shelf.polish()");
    check("@Test void pull() { new Shelf.Peg().pull(); }", "p.Shelf$Peg.pull()");
    check(r#"@Test void a() { assertNull(parse("")); }"#, "p.Shelf.parse(java.lang.CharSequence)");
}

#[test]
fn without_a_name_the_slice_decides() {
    check(
        "@Test void a() { shelf.put(1); new Shelf().paint(); assertEquals(1, shelf.size()); }",
        "p.Shelf.put(int); p.Shelf.size()",
    );
    check(
        "Board board; @Before void start() { board = new Shelf(); }
         void rub(Board it) { it.polish(); } @Test void a() { rub(board); }",
        "p.Shelf.polish()",
    );
    check(
        "@Test void a() { try { shelf.put(1); shelf.paint(); fail(); } catch (Exception e) {} }",
        "p.Board.paint()",
    );
    check(
        "@Test void a() { assertThrows(Error.class, shelf::paint); shelf.put(1); }",
        "p.Board.paint()",
    );
    check(
        "@Test void a() { shelf.setWidth(2); assertThat(shelf.getWidth()).isEqualTo(2); }",
        "p.Shelf.getWidth(); p.Shelf.setWidth(int)",
    );
}

#[test]
fn a_named_test_also_checks_what_throws_and_what_shows_its_effect() {
    check(
        r#"@Test void paint() { shelf.paint(); assertEquals("a", shelf.least("a", "b")); }"#,
        "p.Shelf.least(java.lang.Comparable, java.lang.Comparable); p.Board.paint()",
    );
    check(
        "@Test void size() { shelf.size(); assertThrows(Error.class, shelf::polish); }",
        "p.Shelf.size(); p.Shelf.polish()",
    );
}

#[test]
fn junit_3_and_testng_have_tests_too() {
    let body = "{ public void testPaint() { new Shelf().paint(); } }";
    for head in ["class ShelfTest extends TestCase", "@Test class ShelfTest"] {
        assert_eq!(linked(project(&format!("package p; {head} {body}")).path()), "p.Board.paint()");
    }
}

#[test]
fn broken_and_circular_code_is_read_as_far_as_it_goes() {
    check(
        "class A extends B {} class B extends A {} void again() { again(); }
         @Test void paint() { again(); shelf.paint(); int = ; }",
        "p.Board.paint()",
    );
}

#[test]
fn a_test_of_thousands_of_assertions_is_linked_by_name_or_by_slice() {
    let body = "shelf = parse(shelf.toString()); assertEquals(1, shelf.size());".repeat(2000);
    check(&format!("@Test void size() {{ {body} }}"), "p.Shelf.size()");
    let sliced = "p.Shelf.size(); p.Shelf.parse(java.lang.CharSequence)";
    check(&format!("@Test void works() {{ {body} }}"), sliced);
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let nest = |open: &str, close: &str| format!("{}{}", open.repeat(9000), close.repeat(9000));
    let (classes, generics) = (nest("class A {", "}"), nest("L<", ">").replace("<>", "<A>"));
    check(
        &format!("{classes} @Test void paint() {{ {generics} a; shelf.paint(); }}"),
        "p.Board.paint()",
    );
}

#[test]
fn bytecode_settles_what_the_source_leaves_open() {
    let root = project(
        "package p; @interface Test {}
         class ShelfTest { @Test void put() { new Shelf().put(Math.abs(1)); } }",
    );
    assert_eq!(linked(root.path()), "p.Shelf.put(java.lang.String)");
    let mut javac = Command::new("javac");
    javac.args([
        "-d",
        "target/test-classes",
        "src/main/java/p/Shelf.java",
        "src/test/java/p/ShelfTest.java",
    ]);
    assert!(javac.current_dir(root.path()).status().unwrap().success());
    assert_eq!(linked(root.path()), "p.Shelf.put(int)");
}
