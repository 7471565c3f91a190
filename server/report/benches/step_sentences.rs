//! How well the sentences that hold steps are found.
//!
//!     cargo bench -p reprose-report --bench step_sentences -- SENTENCES.tsv [--misses]
//!
//! The table has the columns `bug_id`, `sentence_id` (paragraph.sentence), `s2r` and `sentence`.
//! Each report is put together again, a sentence a line, and a sentence counts as found when a step
//! stands on its line. `--misses` lists the errors in the first, third, fifth... report only, so
//! that the other half stays unseen.

use std::{env, fs};

struct Row<'a> {
    report: &'a str,
    paragraph: &'a str,
    is_step: bool,
    sentence: &'a str,
}

#[derive(Default, Clone, Copy)]
struct Tally {
    found: usize,
    extra: usize,
    missed: usize,
}

fn main() {
    let Some(path) = env::args().skip(1).find(|argument| !argument.starts_with("--")) else {
        return eprintln!("skipped: give the path of a table of labelled sentences");
    };
    let lists_misses = env::args().any(|argument| argument == "--misses");
    let table = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
    let (mut odd, mut even, mut whole) = Default::default();
    for (index, report) in rows(&table).chunk_by(|one, next| one.report == next.report).enumerate()
    {
        for (row, is_found) in report.iter().zip(findings(report)) {
            let half: &mut Tally = if index % 2 == 0 { &mut odd } else { &mut even };
            half.count(row.is_step, is_found);
            Tally::count(&mut whole, row.is_step, is_found);
            if lists_misses && index % 2 == 0 && row.is_step != is_found {
                println!("{} {}", if is_found { "extra " } else { "missed" }, row.sentence);
            }
        }
    }
    odd.print("odd reports");
    even.print("even reports");
    whole.print("all reports");
}

fn rows(table: &str) -> Vec<Row<'_>> {
    let mut lines = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let header = lines.next().unwrap_or_default();
    let [report, id, step, sentence] = ["bug_id", "sentence_id", "s2r", "sentence"].map(|name| {
        header.iter().position(|cell| *cell == name).unwrap_or_else(|| panic!("no column {name}"))
    });
    lines
        .map(|cells| Row {
            report: cells[report],
            paragraph: cells[id].split('.').next().unwrap_or_default(),
            is_step: cells[step] == "1",
            sentence: cells[sentence],
        })
        .collect()
}

fn findings(report: &[Row]) -> Vec<bool> {
    let (mut lines, mut numbers) = (Vec::new(), Vec::new());
    for paragraph in report.chunk_by(|one, next| one.paragraph == next.paragraph) {
        for row in paragraph {
            lines.push(row.sentence);
            numbers.push(lines.len());
        }
        lines.push("");
    }
    let steps = reprose_report::parse(&lines.join("\n"), &[]).steps;
    numbers.iter().map(|&number| steps.iter().any(|step| step.line == number)).collect()
}

impl Tally {
    fn count(&mut self, is_step: bool, is_found: bool) {
        self.found += usize::from(is_step && is_found);
        self.extra += usize::from(!is_step && is_found);
        self.missed += usize::from(is_step && !is_found);
    }

    fn print(self, name: &str) {
        let Tally { found, extra, missed } = self;
        let share = |part: usize, rest: usize| part as f64 / (part + rest) as f64;
        println!(
            "{name:12}  precision {:.3}  recall {:.3}  F1 {:.3}  ({found} found, {extra} extra, {missed} missed)",
            share(found, extra),
            share(found, missed),
            share(2 * found, extra + missed),
        );
    }
}
