//! Larger projects, made from a real one.

use std::{fs, path::Path};

use reprose_ide::File;
use tempfile::TempDir;

use crate::session::index;

/// One module with several copies of the features and the glue, so that every step meets every
/// definition. Each copy's steps and patterns start with a word of their own.
pub fn enlarged(project: &Path, copies: usize, other_sources: usize) -> TempDir {
    let (workspace, folder) =
        (index(project), tempfile::Builder::new().prefix("enlarged").tempdir().unwrap());
    let write = |name: &Path, text: &str| {
        let path = folder.path().join("src").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    for (copy, path) in
        (0..copies).flat_map(|copy| workspace.paths().into_iter().map(move |path| (copy, path)))
    {
        let Some(file) = workspace.file(path) else { continue };
        let steps = workspace
            .feature(path)
            .into_iter()
            .flat_map(|it| it.document.steps())
            .map(|step| step.text.start);
        let patterns = workspace
            .definitions_in(path)
            .filter(|(_, it)| it.pattern().is_some())
            .filter_map(|(_, it)| {
                let start = it.item().text.literals.first()?.0.start + 1;
                Some(start + file.text[start..].find(|it| !"/^".contains(it))?)
            });
        let text = with_word(file, steps.chain(patterns).collect(), &format!("copy{copy} "));
        write(&Path::new(&format!("copy{copy}")).join(path.strip_prefix(project).unwrap()), &text);
    }
    // The runners were written for separate modules.
    write(Path::new("../reprose.toml"), "[cucumber]\nglue = ['']\n");
    let methods: String = (0..60).map(|it| format!("    /** Adds to the total. */\n    public int add{it}(int amount) {{\n        return total += amount * {it};\n    }}\n\n")).collect();
    for number in 0..other_sources {
        let class = format!(
            "package other.p{};\n\nimport java.util.List;\n\npublic class C{number} {{\n    private int total;\n\n{methods}}}\n",
            number / 20
        );
        write(Path::new(&format!("other/p{}/C{number}.java", number / 20)), &class);
    }
    folder
}

fn with_word(file: &File, offsets: Vec<usize>, word: &str) -> String {
    let (mut text, mut copied) = (String::new(), 0);
    for offset in offsets {
        text = text + &file.text[copied..offset] + word;
        copied = offset;
    }
    text + &file.text[copied..]
}
