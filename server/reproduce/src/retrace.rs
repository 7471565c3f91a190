//! Gives an obfuscated trace the names of the source, whether a report or a device has it.

use reprose_android::Mapping;
use reprose_device::{Failure, Observation};
use reprose_report::Report;

/// `text` is the report's, since the lines of its frames are only there.
pub(crate) fn report(report: &mut Report, text: &str, mapping: &Mapping) {
    let Some(trace) = &mut report.trace else { return };
    let frames = || trace.chain.iter().flat_map(|exception| &exception.frames);
    // The lines of a clear trace are those of the source, and would be misread.
    let is_obfuscated = frames().any(|frame| {
        let is_stripped = |place: &str| {
            ["SourceFile", "r8-map-id", "Unknown Source"].iter().any(|it| place.starts_with(it))
        };
        let own = mapping.retrace(frame, None) != [frame.as_str()];
        mapping.renames(frame) || own && places(text, frame).any(is_stripped)
    });
    if !is_obfuscated {
        return;
    }
    // The outermost exception is printed first.
    let mut passed: Vec<String> = Vec::new();
    for exception in trace.chain.iter_mut().rev() {
        exception.name = mapping.original_class(&exception.name).into();
        for frame in std::mem::take(&mut exception.frames) {
            let place = places(text, &frame).nth(passed.iter().filter(|it| **it == frame).count());
            let line = place.and_then(|place| place.rsplit_once(':')?.1.trim().parse().ok());
            exception.frames.extend(mapping.retrace(&frame, line));
            passed.push(frame);
        }
    }
}

/// What stands in brackets after each mention of the frame.
fn places<'a>(text: &'a str, frame: &'a str) -> impl Iterator<Item = &'a str> {
    let is_whole =
        |at: &usize| !text[..*at].ends_with(|c: char| c.is_alphanumeric() || "._$".contains(c));
    let starts = text.match_indices(frame).map(|(at, _)| at).filter(is_whole);
    starts.filter_map(|at| {
        text[at + frame.len()..]
            .trim_start_matches(' ')
            .strip_prefix('(')?
            .split([')', '\n'])
            .next()
    })
}

pub(crate) fn observation(observation: &mut Observation, mapping: &Mapping) {
    let screen = &mut observation.screen;
    let handlers = screen.widgets.iter_mut().flat_map(|widget| &mut widget.handlers);
    for class in handlers.chain(&mut screen.fragments) {
        *class = mapping.original_class(class).into();
    }
    observation.failure.iter_mut().for_each(|it| failure(it, mapping));
}

pub(crate) fn failure(failure: &mut Failure, mapping: &Mapping) {
    let retraced = |frames: &[String], lines: &[u32]| -> Vec<String> {
        let line = |index: usize| lines.get(index).copied().filter(|line| *line > 0);
        frames
            .iter()
            .enumerate()
            .flat_map(|(index, frame)| mapping.retrace(frame, line(index)))
            .collect()
    };
    match failure {
        Failure::Crash(crash) => {
            for thrown in std::iter::once(&mut crash.cause).chain(&mut crash.wrappers) {
                thrown.exception = mapping.original_class(&thrown.exception).into();
                thrown.frames = retraced(&thrown.frames, &std::mem::take(&mut thrown.lines));
            }
        }
        Failure::Hang { frames } => *frames = retraced(frames, &[]),
        Failure::Device { .. } => {}
    }
}

#[cfg(test)]
mod tests {
    use reprose_device::{Crash, Thrown};

    use super::*;
    use crate::oracle::{Agreement, agreement};

    const MAPPING: &str = "org.app.Store -> q.r:\n    1:4:void org.app.Paths.of():53:56 -> a\n    \
        1:4:void save():43 -> a\n    5:9:int load():60:64 -> a\norg.app.Main -> org.app.Main:\n    \
        1:50:void org.app.Store.load():60 -> onCreate\n    1:50:void onCreate():10 -> onCreate";

    /// `reported` is a line of a report's trace, and `seen` the device's top frame and its line.
    #[track_caller]
    fn check(reported: &str, seen: (&str, u32), expected: Agreement) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, MAPPING).unwrap();
        let mapping = Mapping::open(file.path()).unwrap();
        let text = format!("Crash\n\njava.lang.IllegalStateException\n\tat {reported}\n");
        let mut parsed = reprose_report::parse(&text, &[]);
        report(&mut parsed, &text, &mapping);
        let (exception, frames) = ("java.lang.IllegalStateException".into(), vec![seen.0.into()]);
        let cause = Thrown { exception, message: None, frames, lines: vec![seen.1] };
        let mut crash = Failure::Crash(Crash { cause, wrappers: Vec::new() });
        if mapping.renames(seen.0) {
            failure(&mut crash, &mapping);
        }
        assert_eq!(agreement(&parsed, &crash), expected, "{:?} {crash:?}", parsed.trace);
    }

    #[test]
    fn either_side_may_be_obfuscated() {
        check("q.r.a(SourceFile:2)", ("org.app.Paths.of", 54), Agreement::Certain);
        check("q.r.a(SourceFile:7)", ("org.app.Paths.of", 54), Agreement::No);
        check("q.r.a(Unknown Source)", ("org.app.Store.load", 61), Agreement::Certain);
        check("org.app.Store.load(Store.java:61)", ("q.r.a", 6), Agreement::Certain);
        check("org.app.Store.load(Store.java:61)", ("q.r.a", 0), Agreement::Certain);
        check("org.app.Store.load(Store.java:61)", ("q.r.a", 2), Agreement::No);
        check("q.r.a(SourceFile:7)", ("q.r.a", 8), Agreement::Certain);
    }

    #[test]
    fn a_kept_method_is_retraced_only_in_an_obfuscated_trace() {
        check(
            "org.app.Main.onCreate(Main.java:10)",
            ("org.app.Main.onCreate", 10),
            Agreement::Certain,
        );
        check(
            "org.app.Main.onCreate(SourceFile:10)",
            ("org.app.Store.load", 60),
            Agreement::Certain,
        );
    }
}
