//! The `mapping.txt` of R8 and ProGuard.

use std::{collections::HashMap, ops::RangeInclusive, path::Path};

use reprose_support::{Error, Result, read_text};

use crate::Apk;

/// Between the methods that one obfuscated frame may stand for.
pub const OR: char = '|';
/// The compiler's own methods, which no source has.
const SYNTHETIC: [&str; 5] = ["ExternalSynthetic", "$r8$", "$$Nest", "access$", "$$Lambda"];

#[derive(Debug, Default)]
pub struct Mapping {
    /// By their obfuscated names.
    classes: HashMap<String, Class>,
    obfuscated: HashMap<String, String>,
}

#[derive(Debug, Default)]
struct Class {
    original: String,
    methods: HashMap<String, Vec<Stretch>>,
}

/// Some lines of an obfuscated method.
#[derive(Debug)]
struct Stretch {
    lines: Option<RangeInclusive<u32>>,
    /// The methods that were inlined there, innermost first, then the one that holds them.
    frames: Vec<String>,
}

impl Mapping {
    pub fn open(file: &Path) -> Result<Self> {
        let mapping = Self::parse(&read_text(file)?);
        if mapping.classes.is_empty() {
            return Err(Error::BadInput(format!(
                "{} maps no class. Give the mapping.txt below build/outputs/mapping.",
                file.display()
            )));
        }
        Ok(mapping)
    }

    fn parse(text: &str) -> Self {
        let mut mapping = Self::default();
        let mut current = "";
        for line in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.starts_with('#')) {
            let Some((from, to)) = line.split_once("->").map(|(from, to)| (from.trim(), to.trim()))
            else {
                continue;
            };
            if let Some(name) = to.strip_suffix(':') {
                current = name;
                mapping
                    .classes
                    .insert(name.into(), Class { original: from.into(), ..Class::default() });
                mapping.obfuscated.insert(from.into(), name.into());
            } else if let (Some(class), Some((head, _))) =
                (mapping.classes.get_mut(current), from.split_once('('))
            {
                class.add(head, to);
            }
        }
        mapping
    }

    /// Whether it is of this build: the app has the classes that it renames.
    pub fn describes(&self, apk: &Apk) -> bool {
        let defined = apk.class_names();
        let renamed = self
            .classes
            .iter()
            .filter(|(name, class)| **name != class.original && !name.contains("REMOVED"));
        let (present, absent): (Vec<_>, Vec<_>) =
            renamed.partition(|(name, _)| defined.contains(*name));
        present.len() > absent.len() * 9
    }

    pub fn original_class<'a>(&'a self, class: &'a str) -> &'a str {
        self.classes.get(class).map_or(class, |it| &it.original)
    }

    pub fn obfuscated_class<'a>(&'a self, class: &'a str) -> &'a str {
        self.obfuscated.get(class).map_or(class, String::as_str)
    }

    /// Whether `pkg.Class.method` has a name that only the obfuscated build has.
    pub fn renames(&self, frame: &str) -> bool {
        let (class, method) = frame.rsplit_once('.').unwrap_or_default();
        self.classes.get(class).is_some_and(|found| {
            let keeps = |it: &Stretch| it.frames.last().is_some_and(|it| it == frame);
            found.original != class
                || found.methods.get(method).is_some_and(|all| !all.iter().any(keeps))
        })
    }

    /// The frames in the source, innermost first. If the line does not tell, it is one frame that
    /// lists every method that may be meant, with [`OR`] between them.
    pub fn retrace(&self, frame: &str, line: Option<u32>) -> Vec<String> {
        let (class, method) = frame.rsplit_once('.').unwrap_or_default();
        let Some(class) = self.classes.get(class) else { return vec![frame.into()] };
        let Some(stretches) = class.methods.get(method) else {
            return vec![format!("{}.{method}", class.original)];
        };
        let holds = |it: &&Stretch| {
            it.lines.as_ref().zip(line).is_some_and(|(all, line)| all.contains(&line))
        };
        let is_clear = stretches.iter().all(|it| it.frames == stretches[0].frames);
        if let Some(stretch) =
            stretches.iter().find(holds).or(stretches.first().filter(|_| is_clear))
        {
            return stretch.frames.clone();
        }
        let outermost = stretches.iter().filter_map(|it| it.frames.last());
        let mut choices: Vec<&str> = Vec::new();
        for frame in outermost.chain(stretches.iter().flat_map(|it| &it.frames)) {
            if !choices.contains(&frame.as_str())
                && !SYNTHETIC.iter().any(|mark| frame.contains(mark))
            {
                choices.push(frame);
            }
        }
        if choices.is_empty() {
            stretches[0].frames.clone()
        } else {
            vec![choices.join(&OR.to_string())]
        }
    }
}

impl Class {
    /// `head` is `3:7:void save` or `void pkg.Other.save`.
    fn add(&mut self, head: &str, obfuscated: &str) {
        let mut numbers = head.split(':').map(|it| it.parse::<u32>().ok());
        let lines =
            numbers.next().flatten().zip(numbers.next().flatten()).map(|(from, to)| from..=to);
        let name = head.split_whitespace().last().unwrap_or_default();
        let frame =
            if name.contains('.') { name.into() } else { format!("{}.{name}", self.original) };
        let stretches = self.methods.entry(obfuscated.into()).or_default();
        match stretches.last_mut().filter(|last| lines.is_some() && last.lines == lines) {
            Some(last) => last.frames.push(frame),
            None => stretches.push(Stretch { lines, frames: vec![frame] }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "# compiler: R8\r
org.a.Store -> b.c:\r
# {\"id\":\"sourceFile\",\"fileName\":\"a -> b:\"}
    int size -> a
    1:4:void org.a.Paths.of(int):53:56 -> a
    1:4:void save(int):43 -> a
    5:9:int load():60:64 -> a
    void clear() -> b
org.a.Main -> org.a.Main:
    1:3:void onCreate():10:12 -> onCreate
    4:4:void open():20:20 -> f
";

    #[test]
    fn a_line_tells_methods_of_one_name_apart_and_undoes_inlining() {
        let mapping = Mapping::parse(TEXT);
        assert_eq!(mapping.retrace("b.c.a", Some(2)), ["org.a.Paths.of", "org.a.Store.save"]);
        assert_eq!(mapping.retrace("b.c.a", Some(9)), ["org.a.Store.load"]);
        assert_eq!(
            mapping.retrace("b.c.a", None),
            ["org.a.Store.save|org.a.Store.load|org.a.Paths.of"]
        );
        assert_eq!(mapping.retrace("b.c.b", Some(77)), ["org.a.Store.clear"]);
        assert_eq!(mapping.retrace("b.c.run", None), ["org.a.Store.run"]);
        assert_eq!(mapping.retrace("java.util.List.get", None), ["java.util.List.get"]);
    }

    #[test]
    fn a_kept_name_is_no_sign_of_obfuscation() {
        let frames = ["b.c.run", "org.a.Main.f", "org.a.Main.onCreate", "org.a.Main.open"];
        assert_eq!(frames.map(|it| Mapping::parse(TEXT).renames(it)), [true, true, false, false]);
    }
}
