//! Noisy traces of four planted bugs of the fixture app.

pub struct Bug {
    pub name: &'static str,
    /// The length of the shortest trace that shows it.
    pub shortest: usize,
    crash: &'static str,
    /// Runs of events from the list of notes and back to it. The last ends in the crash.
    causes: fn(&mut fastrand::Rng) -> Vec<String>,
}

pub const BUGS: [Bug; 4] = [
    Bug {
        name: "eight-times",
        shortest: 10,
        crash: "java.lang.ArrayIndexOutOfBoundsException at org.reprose.notes.EditorActivity.highlight",
        causes: |random| {
            let first = random.usize(1..8);
            let taps = |count| vec!["tap id=highlight"; count].join(";");
            vec![
                format!("{};{};back", open_a_note(random), taps(first)),
                format!("{};{}", open_a_note(random), taps(8 - first)),
            ]
        },
    },
    Bug {
        name: "single-action",
        shortest: 4,
        crash: "java.lang.StringIndexOutOfBoundsException at org.reprose.notes.AboutActivity.showLicence",
        causes: |_| vec![format!("{MENU};tap text=About;tap id=licence")],
    },
    Bug {
        name: "non-ascii",
        shortest: 4,
        crash: "java.lang.ArrayIndexOutOfBoundsException at org.reprose.notes.NoteStore.distinctLetters",
        causes: |random| {
            let text = ["Crème brûlée", "Pay 20 €", "Back at 7 😀"][random.usize(..3)];
            vec![save_with_body(random, text)]
        },
    },
    Bug {
        name: "many-lines",
        shortest: 4,
        crash: "java.lang.IllegalArgumentException at org.reprose.notes.NoteStore.preview",
        causes: |random| {
            let text = "one more\\n".repeat(random.usize(26..60));
            vec![save_with_body(random, &text)]
        },
    },
];

const MENU: &str = r#"tap description="More options""#;

impl Bug {
    /// Of about this many events.
    pub fn trace(&self, length: usize, random: &mut fastrand::Rng) -> String {
        let mut runs = (self.causes)(random);
        let count =
            |runs: &[String]| 1 + runs.iter().map(|run| run.split(';').count()).sum::<usize>();
        while count(&runs) < length {
            let run = noise(random);
            if count(&runs) + run.split(';').count() <= length {
                runs.insert(random.usize(..runs.len()), run);
            }
        }
        let events = runs.join(";").replace(';', "\n");
        format!("# crash: {}\ntap text=\"Get started\"\n{events}\n", self.crash)
    }
}

fn open_a_note(random: &mut fastrand::Rng) -> String {
    format!("tap row={} list=notes", random.usize(1..=3))
}

fn save_with_body(random: &mut fastrand::Rng, text: &str) -> String {
    let open = match random.bool() {
        true => open_a_note(random),
        false => r#"tap id=disc;type "Ideas" into id=title"#.into(),
    };
    format!("{open};type \"{text}\" into id=body;tap id=bigger_text;tap id=save")
}

fn noise(random: &mut fastrand::Rng) -> String {
    let word = ["milk", "call Ann", "42", "see you"][random.usize(..4)];
    match random.usize(..13) {
        0 => format!("{};back", open_a_note(random)),
        1 => format!("{};type \"{word}\" into id=body;tap id=save", open_a_note(random)),
        2 => format!("tap id=disc;type \"{word}\" into id=title;tap id=bigger_text;back"),
        3 => format!("{};tap id=choose_folder;tap text=Work;tap id=save", open_a_note(random)),
        4 => format!("{MENU};tap text=Templates;scroll down;back"),
        5 => format!("{MENU};tap text=Sketch;swipe left;back"),
        6 => format!(
            "{MENU};tap text=\"Sort by\";tap text={:?}",
            ["Title", "Newest first"][random.usize(..2)]
        ),
        7 => format!("{MENU};tap text=About;back"),
        8 => format!("{MENU};tap text=Tools;tap text=\"Sync now\""),
        9 => "tap id=corner;scroll down;back".into(),
        10 => "rotate landscape;rotate portrait".into(),
        11 => "home;launch".into(),
        _ => "wait 2".into(),
    }
}
