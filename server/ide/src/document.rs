//! An open document, with notes that follow its edits.

use std::ops::Range;

use ropey::Rope;

use crate::Note;

/// What a column counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

/// Both counted from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LineColumn {
    pub line: usize,
    pub column: usize,
}

#[derive(Default)]
pub struct Document {
    rope: Rope,
    notes: Vec<Note>,
    /// The edits since the text was taken for a run, whose notes will have to catch up with them.
    edits_during_run: Option<Vec<Edit>>,
}

struct Edit {
    replaced: Range<usize>,
    inserted: usize,
}

impl Document {
    pub fn new(text: &str) -> Self {
        Self { rope: Rope::from_str(text), ..Self::default() }
    }

    pub fn text(&self) -> String {
        self.rope.to_string()
    }

    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// A place past the end of its line or of the text is taken as that end.
    pub fn offset(&self, place: LineColumn, encoding: Encoding) -> usize {
        let Some(line) = self.rope.get_line(place.line) else { return self.rope.len_bytes() };
        let ending =
            line.chars_at(line.len_chars()).reversed().take_while(|it| matches!(it, '\r' | '\n'));
        let line = line.slice(..line.len_chars() - ending.count());
        let character = match encoding {
            Encoding::Utf8 => line.byte_to_char(place.column.min(line.len_bytes())),
            Encoding::Utf16 => line.utf16_cu_to_char(place.column.min(line.len_utf16_cu())),
        };
        self.rope.line_to_byte(place.line) + line.char_to_byte(character)
    }

    pub fn place(&self, offset: usize, encoding: Encoding) -> LineColumn {
        let character = self.rope.byte_to_char(offset.min(self.rope.len_bytes()));
        let line = self.rope.char_to_line(character);
        let before = self.rope.slice(self.rope.line_to_char(line)..character);
        let column = match encoding {
            Encoding::Utf8 => before.len_bytes(),
            Encoding::Utf16 => before.len_utf16_cu(),
        };
        LineColumn { line, column }
    }

    /// `replaced` is a range that [`Self::offset`] gave.
    pub fn edit(&mut self, replaced: Range<usize>, text: &str) {
        let start = self.rope.byte_to_char(replaced.start);
        let old = start..self.rope.byte_to_char(replaced.end);
        // Editors often send a whole line, or the whole text, for a small change.
        let (prefix, suffix) = shared_ends(&self.rope.slice(old.clone()).to_string(), text);
        self.rope.remove(old);
        self.rope.insert(start, text);
        let edit = Edit {
            replaced: replaced.start + prefix..replaced.end - suffix,
            inserted: text.len() - prefix - suffix,
        };
        self.notes.retain_mut(|note| edit.carry(note));
        if let Some(edits) = &mut self.edits_during_run {
            edits.push(edit);
        }
    }

    pub fn replace(&mut self, text: &str) {
        self.edit(0..self.rope.len_bytes(), text);
    }

    /// Drops the last run's notes, and gives the text for a new one.
    pub fn begin_run(&mut self) -> String {
        self.notes.clear();
        self.edits_during_run = Some(Vec::new());
        self.text()
    }

    /// `notes` are about the text that [`Self::begin_run`] gave.
    pub fn end_run(&mut self, mut notes: Vec<Note>) {
        if let Some(edits) = self.edits_during_run.take() {
            notes.retain_mut(|note| edits.iter().all(|edit| edit.carry(note)));
            self.notes = notes;
        }
    }
}

impl Edit {
    /// Moves the note with its words. False if they were changed, so that it no longer holds.
    fn carry(&self, note: &mut Note) -> bool {
        if self.replaced.end <= note.span.start {
            let moved = |offset: usize| offset - self.replaced.len() + self.inserted;
            note.span = moved(note.span.start)..moved(note.span.end);
            return true;
        }
        self.replaced.start >= note.span.end || self.replaced.is_empty() && self.inserted == 0
    }
}

/// How many bytes the texts share at their start, and then at their end.
pub(crate) fn shared_ends(old: &str, new: &str) -> (usize, usize) {
    fn shared(pairs: impl Iterator<Item = (char, char)>) -> usize {
        pairs.take_while(|(old, new)| old == new).map(|(old, _)| old.len_utf8()).sum()
    }
    let prefix = shared(old.chars().zip(new.chars()));
    (prefix, shared(old[prefix..].chars().rev().zip(new[prefix..].chars().rev())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Severity;

    fn note(span: Range<usize>) -> Note {
        Note { span, severity: Severity::Hint, code: "step-done", message: String::new() }
    }

    fn noted(document: &Document) -> Vec<String> {
        document.notes().iter().map(|note| document.text()[note.span.clone()].to_owned()).collect()
    }

    #[test]
    fn columns_count_the_encodings_units_and_stop_at_the_lines_end() {
        let document = Document::new("a😀b\r\nc\u{2028}d\re");
        let offset =
            |line, column, encoding| document.offset(LineColumn { line, column }, encoding);
        assert_eq!(offset(0, 3, Encoding::Utf16), 5);
        assert_eq!(offset(0, 5, Encoding::Utf8), 5);
        assert_eq!(offset(0, 2, Encoding::Utf16), 1);
        assert_eq!(offset(0, 99, Encoding::Utf16), 6);
        assert_eq!(offset(2, 0, Encoding::Utf16), 14);
        assert_eq!(offset(9, 0, Encoding::Utf16), 15);
        assert_eq!(document.place(5, Encoding::Utf16), LineColumn { line: 0, column: 3 });
    }

    #[test]
    fn notes_follow_edits_made_during_and_after_a_run() {
        let mut document = Document::new("one\ntwo\nsix");
        document.begin_run();
        document.edit(0..0, "é\n");
        document.end_run(vec![note(0..3), note(4..7), note(8..11)]);
        assert_eq!(noted(&document), ["one", "two", "six"]);
        document.replace("é\none\ntoo long\nsix");
        assert_eq!(noted(&document), ["one", "six"]);
    }

    #[test]
    fn random_edits_equal_those_of_a_string_and_never_move_a_note_to_other_words() {
        let pieces = ["a", "é", "😀", "\n", "\r\n", "\r", ""];
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut text = "one\ntwo\nsix".to_owned();
            let mut document = Document::new(&text);
            document.begin_run();
            document.end_run(vec![note(4..7)]);
            for _ in 0..30 {
                let encoding = if random.bool() { Encoding::Utf8 } else { Encoding::Utf16 };
                let mut place =
                    || LineColumn { line: random.usize(..6), column: random.usize(..6) };
                let [one, other] = [place(), place()].map(|place| document.offset(place, encoding));
                let (range, piece) = (one.min(other)..one.max(other), pieces[random.usize(..7)]);
                text.replace_range(range.clone(), piece);
                document.edit(range, piece);
                assert_eq!(document.text(), text);
                assert!(noted(&document).iter().all(|words| words == "two"));
            }
        }
    }
}
