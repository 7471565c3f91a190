//! What differs between Java and Kotlin, and the imports and helpers that a test has come to need.

use std::collections::BTreeSet;

use reprose_android::Conventions;

use crate::Language;

const ESPRESSO: &str = "androidx.test.espresso";
/// Each class, and the static methods that tests take from it.
const STATICS: [(&str, &str); 7] = [
    ("androidx.test.espresso.Espresso", "onView onData onIdle pressBackUnconditionally"),
    (
        "androidx.test.espresso.action.ViewActions",
        "click longClick doubleClick replaceText scrollTo swipeUp swipeDown swipeLeft swipeRight pressMenuKey pressImeActionButton",
    ),
    ("androidx.test.espresso.assertion.ViewAssertions", "matches doesNotExist"),
    ("androidx.test.espresso.matcher.RootMatchers", "isPlatformPopup"),
    (
        "androidx.test.espresso.matcher.ViewMatchers",
        "withId withResourceName withText withContentDescription withHint withClassName withParent withParentIndex hasSibling hasDescendant isDescendantOfA isDisplayed isDisplayingAtLeast isRoot isChecked isNotChecked isEnabled withEffectiveVisibility",
    ),
    ("org.hamcrest.Matchers", "allOf anything endsWith not"),
    ("org.junit.Assert", "fail assertEquals"),
];
pub(super) const KEYWORDS: &str = "abstract as assert boolean break byte case catch char class const continue \
    default do double else enum extends false final finally float for fun goto if implements import \
    in instanceof int interface is long native new null object package private protected public return \
    short static strictfp super switch synchronized this throw throws transient true try typealias \
    typeof val var void volatile when while";

macro_rules! helpers {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("helpers/", $name, ".java.txt")), include_str!(concat!("helpers/", $name, ".kt.txt")))),*]
    };
}

/// Each file lists the classes and static methods that it uses, then a blank line, then its code.
const HELPERS: [(&str, &str, &str); 12] = helpers![
    "node",
    "shown",
    "swipeUntilShown",
    "action",
    "bringIntoView",
    "evenIfPartlyShown",
    "whereDrawn",
    "scrollUntilShown",
    "swipeFromTheEdge",
    "drag",
    "pinch",
    "putOnStorage"
];

pub(super) struct Source<'a> {
    pub language: Language,
    pub conventions: Option<&'a Conventions>,
    /// The ids on the current screen that are Android's and not the app's.
    pub android_ids: BTreeSet<String>,
    package: &'a str,
    statics: BTreeSet<String>,
    classes: BTreeSet<String>,
    helpers: BTreeSet<usize>,
    uses_device: bool,
    pub uses_compose: bool,
    /// The process has been killed, and Compose's test library knows only the one that it began in.
    pub outlived_compose: bool,
    /// A test scrolls by other distances than a trace, so from then on other rows are in sight.
    pub has_scrolled: bool,
}

impl<'a> Source<'a> {
    pub fn new(language: Language, package: &'a str) -> Self {
        let always = [
            "android.content.Context",
            "android.content.Intent",
            "androidx.test.core.app.ApplicationProvider",
            "org.junit.Test",
            "org.junit.runner.RunWith",
        ];
        let classes = always.map(String::from).into();
        Self {
            language,
            conventions: None,
            android_ids: BTreeSet::new(),
            package,
            classes,
            statics: BTreeSet::new(),
            helpers: BTreeSet::new(),
            uses_device: false,
            uses_compose: false,
            outlived_compose: false,
            has_scrolled: false,
        }
    }

    /// A call of one of Espresso's static methods, or of a helper.
    pub fn call(&mut self, method: &str, arguments: &[&str]) -> String {
        self.need(method);
        format!("{method}({})", arguments.join(", "))
    }

    /// The class's simple name.
    pub fn class<'c>(&mut self, name: &'c str) -> &'c str {
        self.classes.insert(name.replace("espresso:", &format!("{ESPRESSO}.")));
        name.rsplit(['.', ':']).next().unwrap_or(name)
    }

    /// The field that holds UI Automator's device.
    pub fn device(&mut self) -> &'static str {
        self.uses_device = true;
        self.class("androidx.test.uiautomator.UiDevice");
        self.class("androidx.test.platform.app.InstrumentationRegistry");
        "device"
    }

    /// The field that holds Compose's rule.
    pub fn compose_rule(&mut self) -> &'static str {
        self.uses_compose = true;
        self.class("org.junit.Rule");
        self.class("androidx.compose.ui.test.junit4.ComposeTestRule");
        let file = self.either("AndroidComposeTestRule_androidKt.", "");
        self.import_static(format!("androidx.compose.ui.test.junit4.{file}createEmptyComposeRule"));
        "compose"
    }

    pub fn import_static(&mut self, name: String) {
        self.statics.insert(name);
    }

    /// A call of a helper whose last parameter is an index, which in Kotlin may be left out if 0.
    pub fn call_with_index(&mut self, helper: &str, argument: &str, index: usize) -> String {
        if index == 0 && self.language == Language::Kotlin {
            return self.call(helper, &[argument]);
        }
        self.call(helper, &[argument, &index.to_string()])
    }

    pub fn either(&self, java: &str, kotlin: &str) -> String {
        if self.language == Language::Java { java } else { kotlin }.into()
    }

    pub fn statement(&self, expression: &str) -> String {
        format!("{expression}{}", self.either(";", ""))
    }

    pub fn string(&self, text: &str) -> String {
        let mut literal = String::from('"');
        for c in text.chars() {
            match c {
                '"' | '\\' => literal.extend(['\\', c]),
                '$' if self.language == Language::Kotlin => literal.push_str("\\$"),
                '\n' => literal.push_str("\\n"),
                '\r' => literal.push_str("\\r"),
                '\t' => literal.push_str("\\t"),
                ' ' => literal.push(c),
                _ if c.is_control() || c.is_whitespace() => {
                    literal.push_str(&format!("\\u{:04x}", u32::from(c)))
                }
                _ => literal.push(c),
            }
        }
        literal + "\""
    }

    pub fn package_name(&self) -> &'a str {
        self.package
    }

    /// The package and the imports. Call it last.
    pub fn header(&self) -> String {
        let part = |part: &str| {
            let part = part.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            let is_keyword = KEYWORDS.split_whitespace().any(|keyword| keyword == part);
            if is_keyword || !part.starts_with(char::is_alphabetic) {
                format!("_{part}_")
            } else {
                part
            }
        };
        let package = self.conventions.map_or(self.package, |it| &it.package);
        let package: Vec<String> = package.split('.').map(part).collect();
        let package = self.statement(&format!("package {}", package.join(".")));
        let lines = |names: Vec<&String>, keyword: &str| -> String {
            let lines = names.iter().map(|name| self.statement(&format!("{keyword} {name}")));
            lines.collect::<Vec<_>>().join("\n")
        };
        match self.language {
            Language::Java => {
                let statics = lines(self.statics.iter().collect(), "import static");
                format!(
                    "{package}\n\n{statics}\n\n{}",
                    lines(self.classes.iter().collect(), "import")
                )
            }
            Language::Kotlin => {
                format!(
                    "{package}\n\n{}",
                    lines(self.classes.union(&self.statics).collect(), "import")
                )
            }
        }
    }

    pub fn fields(&self) -> String {
        let package = self.string(self.package);
        let device = "UiDevice.getInstance(InstrumentationRegistry.getInstrumentation())";
        let mut fields = self.either(
            &format!("    private final Context app = ApplicationProvider.getApplicationContext();\n    private final Intent launcher =\n            app.getPackageManager().getLaunchIntentForPackage({package});\n"),
            &format!("    private val app: Context = ApplicationProvider.getApplicationContext()\n    private val launcher: Intent =\n        app.packageManager.getLaunchIntentForPackage({package})!!\n"),
        );
        if self.uses_compose {
            fields += &self.either(
                "    @Rule public final ComposeTestRule compose = createEmptyComposeRule();\n",
                "    @get:Rule val compose: ComposeTestRule = createEmptyComposeRule()\n",
            );
        }
        if self.uses_device {
            fields += &self.either(
                &format!("    private final UiDevice device =\n            {device};\n"),
                &format!("    private val device = {device}\n"),
            );
        }
        fields
    }

    pub fn helpers(&self) -> String {
        let code = self.helpers.iter().rev().map(|&index| self.helper(index).1);
        let lines = code.flat_map(|code| std::iter::once("").chain(code.lines()));
        lines
            .map(|line| if line.is_empty() { "\n".into() } else { format!("    {line}\n") })
            .collect()
    }

    fn helper(&self, index: usize) -> (&'static str, &'static str) {
        let (_, java, kotlin) = HELPERS[index];
        let text = if self.language == Language::Java { java } else { kotlin };
        text.split_once("\n\n").unwrap_or(("", text))
    }

    fn need(&mut self, name: &str) {
        if let Some((class, _)) =
            STATICS.iter().find(|(_, methods)| methods.split(' ').any(|it| it == name))
        {
            self.statics.insert(format!("{class}.{name}"));
        } else if let Some(index) = HELPERS.iter().position(|(helper, ..)| *helper == name) {
            self.helpers.insert(index);
            self.helper(index).0.split_whitespace().for_each(|used| self.need(used));
        } else {
            self.class(name);
        }
    }
}

/// A line comment that no text can break out of. Java reads `\u000a` as a line end even here.
pub(super) fn comment(text: &str) -> String {
    let text =
        text.replace(|c: char| c.is_control() || c.is_whitespace(), " ").replace('\\', "\\\\");
    let mut lines = vec![String::from("//")];
    for word in text.split(' ').filter(|word| !word.is_empty()) {
        match lines.last_mut() {
            Some(line) if line.len() == 2 || line.chars().count() + word.chars().count() < 92 => {
                *line += &format!(" {word}")
            }
            _ => lines.push(format!("// {word}")),
        }
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let hostile = "a\"b\\u000a $x\n*/\u{2028}";
        assert_eq!(
            Source::new(Language::Java, "a").string(hostile),
            r#""a\"b\\u000a $x\n*/\u2028""#
        );
        assert_eq!(
            Source::new(Language::Kotlin, "a").string(hostile),
            r#""a\"b\\u000a \$x\n*/\u2028""#
        );
        assert_eq!(comment(hostile), r#"// a"b\\u000a $x */"#);
    }

    #[test]
    fn a_package_with_a_keyword_compiles() {
        assert!(
            Source::new(Language::Java, "in.new.app")
                .header()
                .starts_with("package _in_._new_.app;")
        );
    }
}
