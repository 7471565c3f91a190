use std::{
    fs::File,
    io::{BufReader, Read},
    path::Path,
};

use memchr::memmem;
use zip::ZipArchive;

use super::{Glue, class_file};

/// No class or source is this large, but a damaged entry can unpack without end.
const MOST_BYTES: u64 = 16 << 20;

pub struct Jar(ZipArchive<BufReader<File>>);

impl Jar {
    pub fn open(path: &Path) -> Result<Self, String> {
        let file = File::open(path).map_err(|error| error.to_string())?;
        ZipArchive::new(BufReader::new(file)).map(Self).map_err(|error| error.to_string())
    }

    /// That of each class with any, and the names of the classes that could not be read.
    pub fn glue(&mut self) -> (Vec<Glue>, Vec<String>) {
        let is_class = |name: &&str| name.ends_with(".class") && !name.starts_with("META-INF/");
        let names: Vec<String> = self.0.file_names().filter(is_class).map(String::from).collect();
        let (mut all, mut unreadable) = (Vec::new(), Vec::new());
        let marks =
            ["cucumber/java", "cucumber/api/java", "cucumber/annotation"].map(memmem::Finder::new);
        for name in names {
            let Some(bytes) = self.read(&name) else {
                unreadable.push(name);
                continue;
            };
            if marks.iter().any(|mark| mark.find(&bytes).is_some()) {
                match cafebabe::parse_class(&bytes) {
                    Ok(class) => {
                        all.extend(Some(class_file::glue(&class)).filter(|it| !it.items.is_empty()))
                    }
                    Err(_) => unreadable.push(name),
                }
            }
        }
        (all, unreadable)
    }

    /// `class` is written as in source, with a dot before a nested class.
    pub fn constant(&mut self, class: &str, field: &str) -> Option<String> {
        let mut name = class.replace('.', "/");
        loop {
            if let Some(bytes) = self.read(&format!("{name}.class")) {
                return class_file::constant(&cafebabe::parse_class(&bytes).ok()?, field);
            }
            let slash = name.rfind('/')?;
            name.replace_range(slash..=slash, "$");
        }
    }

    pub fn read(&mut self, name: &str) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.0.by_name(name).ok()?.take(MOST_BYTES).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }
}
