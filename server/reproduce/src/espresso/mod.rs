//! Writes played events as an Espresso test that reads as a person would write it.

mod automator;
mod compose;
#[cfg(test)]
mod compose_tests;
mod matchers;
mod project;
mod source;
mod statements;
#[cfg(test)]
mod tests;

use std::fmt::Write;

use reprose_device::{Event, Played};
use source::{Source, comment};

use crate::{App, GeneratedFile, Language, Options};

/// How the last line of every written test's comment begins.
pub(crate) const SIGNATURE: &str = "Written by reprose";
pub(crate) const RUN_ON_A_PHONE: &str = "and run on a connected device";
pub(crate) const NOT_CONFIRMED: &str =
    "but not confirmed. Only its trace ran, on a connected device";

pub(crate) struct TestPlan<'a> {
    pub app: &'a App,
    /// From [`class_stem`].
    pub stem: &'a str,
    /// The lines of the class's comment.
    pub about: Vec<String>,
    /// The first is the launch.
    pub blocks: Vec<Block<'a>>,
    /// Why the test stops short. It fails there, so that nobody takes it for a whole one.
    pub unfinished: Option<String>,
}

pub(crate) struct Block<'a> {
    pub comment: String,
    pub actions: Vec<(&'a Event, &'a Played)>,
}

/// "crash-on-save" gives "CrashOnSave", whatever the name holds.
pub(crate) fn class_stem(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let stem: String = words.take(12).map(|word| word[..1].to_uppercase() + &word[1..]).collect();
    let stem = &stem[..stem.len().min(80)];
    if stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
        stem.into()
    } else {
        format!("Report{stem}")
    }
}

/// The last line of a test's comment.
pub(crate) fn ran_on(options: &Options, api: u32) -> String {
    let ran =
        if options.phone.is_some() { RUN_ON_A_PHONE } else { "and run on its embedded device" };
    format!("{SIGNATURE}, {ran} at API {api}.")
}

pub(crate) fn write(plan: &TestPlan<'_>, language: Option<Language>) -> GeneratedFile {
    let language = plan.app.language(language);
    let mut source = Source::new(language, &plan.app.manifest().package);
    source.conventions = plan.app.conventions.as_ref();
    let mut blocks = Vec::new();
    for (index, block) in plan.blocks.iter().enumerate() {
        let mut lines = vec![comment(&block.comment)];
        if index == 0 {
            lines.push(source.launch());
        }
        for (event, played) in &block.actions {
            source.look_at(&played.screen);
            lines.extend(source.statements(event, played));
        }
        blocks.push(lines);
    }
    blocks.push(match &plan.unfinished {
        Some(reason) => vec![source.fail(reason)],
        None => {
            [vec![comment("A failure can come after the last event.")], source.settle()].concat()
        }
    });
    let indented = |lines: &Vec<String>| {
        lines.join("\n").lines().fold(String::new(), |text, line| text + "        " + line + "\n")
    };
    let body = blocks.iter().map(indented).collect::<Vec<_>>().join("\n");

    let class = format!("{}Test", plan.stem);
    let about: Vec<String> = plan.about.iter().map(|line| comment(line)).collect();
    let declaration = source.declaration(&class);
    let fields = source.fields();
    let helpers = source.helpers();
    let mut text = format!("{}\n\n{}\n\n", source.header(), about.join("\n")).trim_end().to_owned();
    let _ = match language {
        Language::Java => write!(
            text,
            "\n{declaration}\n{fields}\n    @Test\n    public void followsTheReport() throws Exception {{\n{body}    }}\n{helpers}}}\n"
        ),
        Language::Kotlin => write!(
            text,
            "\n{declaration}\n{fields}\n    @Test\n    fun followsTheReport() {{\n{body}    }}\n{helpers}}}\n"
        ),
    };
    let extension = if language == Language::Java { "java" } else { "kt" };
    GeneratedFile { name: format!("{class}.{extension}"), text }
}
