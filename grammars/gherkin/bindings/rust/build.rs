fn main() {
    println!("cargo::rerun-if-changed=src");
    let mut build = cc::Build::new();
    build.std("c11").include("src").flag_if_supported("-utf-8");
    build.files(["src/parser.c", "src/scanner.c"]).compile("tree-sitter-gherkin");
}
