//! Backtracks as Java does, but on the heap, and counts its steps.

use reprose_gherkin::Span;

use super::{
    CutOff,
    compile::{Op, Program},
    parse::Anchor,
};

/// What to try when the match fails.
enum Frame {
    Branch {
        op: usize,
        at: usize,
    },
    Restore {
        slot: usize,
        value: Option<usize>,
    },
    /// A greedy run gives a character back, down to `floor`.
    Shrink {
        op: usize,
        floor: usize,
        at: usize,
    },
    /// A lazy run takes another character.
    Grow {
        op: usize,
        count: usize,
        at: usize,
    },
}

struct Machine<'a> {
    ops: &'a [Op],
    text: &'a str,
    slots: Vec<Option<usize>>,
    stack: Vec<Frame>,
    steps: usize,
}

pub(super) fn run(
    program: &Program,
    text: &str,
    is_prefix: bool,
    steps: usize,
) -> Result<Option<Vec<Option<Span>>>, CutOff> {
    let slots = vec![None; program.slots];
    let mut machine = Machine { ops: &program.ops, text, slots, stack: Vec::new(), steps };
    let end = machine.search(0, 0, (!is_prefix).then_some(text.len()))?;
    Ok(end.map(|_| (0..program.groups).map(|index| machine.group(index)).collect()))
}

impl Machine<'_> {
    /// Where the program at `op` ends, which must be at `goal` if there is one.
    fn search(
        &mut self,
        mut op: usize,
        mut at: usize,
        goal: Option<usize>,
    ) -> Result<Option<usize>, CutOff> {
        let base = self.stack.len();
        loop {
            self.steps = self.steps.checked_sub(1).ok_or(CutOff)?;
            if matches!(self.ops[op], Op::Match) && goal.is_none_or(|goal| goal == at) {
                // Its choices are final, but a later failure must still undo its groups.
                let frames = self.stack.split_off(base).into_iter();
                self.stack.extend(frames.filter(|frame| matches!(frame, Frame::Restore { .. })));
                return Ok(Some(at));
            }
            match self.step(op, at)?.or_else(|| self.backtrack(base)) {
                Some(next) => (op, at) = next,
                None => return Ok(None),
            }
        }
    }

    fn step(&mut self, op: usize, at: usize) -> Result<Option<(usize, usize)>, CutOff> {
        let (ops, text, rest) = (self.ops, self.text, &self.text[at..]);
        Ok(match ops[op] {
            Op::Text(ref wanted) => rest.starts_with(wanted).then_some((op + 1, at + wanted.len())),
            Op::Run { ref set, least, most, is_lazy } => {
                let (mut count, mut floor, mut end) = (0, at, at);
                let limit = if is_lazy { least } else { most };
                for character in rest.chars().take(limit).take_while(|it| set.contains(*it)) {
                    (count, end) = (count + 1, end + character.len_utf8());
                    floor = if count <= least { end } else { floor };
                }
                self.steps = self.steps.saturating_sub(count / 4);
                if count >= least && is_lazy {
                    self.stack.push(Frame::Grow { op, count, at: end });
                } else if end > floor {
                    self.stack.push(Frame::Shrink { op, floor, at: end });
                }
                (count >= least).then_some((op + 1, end))
            }
            Op::Split(first, second) => {
                self.stack.push(Frame::Branch { op: second, at });
                Some((first, at))
            }
            Op::Jump(target) => Some((target, at)),
            Op::Save(slot) => {
                self.stack.push(Frame::Restore { slot, value: self.slots[slot].replace(at) });
                Some((op + 1, at))
            }
            Op::Loop { slot, start } => {
                Some((if self.slots[slot] == Some(at) { op + 1 } else { start }, at))
            }
            Op::Anchor(anchor) => holds(anchor, &text[..at], rest).then_some((op + 1, at)),
            Op::Atomic { next } => self.search(op + 1, at, None)?.map(|end| (next, end)),
            Op::Look { next, is_behind, is_negated } => {
                let mut is_found = false;
                let starts = (if is_behind { 0 } else { at }..=at).rev();
                for start in starts.filter(|start| text.is_char_boundary(*start)) {
                    is_found = self.search(op + 1, start, is_behind.then_some(at))?.is_some();
                    if is_found {
                        break;
                    }
                }
                (is_found != is_negated).then_some((next, at))
            }
            Op::Reference { index, is_folded } => self.group(index).and_then(|span| {
                let (earlier, here) = (&text[span], rest.get(..span.end - span.start)?);
                let is_same =
                    earlier == here || is_folded && earlier.to_lowercase() == here.to_lowercase();
                is_same.then_some((op + 1, at + here.len()))
            }),
            Op::Match => None,
        })
    }

    fn backtrack(&mut self, base: usize) -> Option<(usize, usize)> {
        while self.stack.len() > base {
            match self.stack.pop()? {
                Frame::Branch { op, at } => return Some((op, at)),
                Frame::Restore { slot, value } => self.slots[slot] = value,
                Frame::Shrink { op, floor, at } => {
                    let at = at - self.text[..at].chars().next_back()?.len_utf8();
                    if at > floor {
                        self.stack.push(Frame::Shrink { op, floor, at });
                    }
                    return Some((op + 1, at));
                }
                Frame::Grow { op, count, at } => {
                    if let Op::Run { set, most, .. } = &self.ops[op]
                        && let Some(next) = self.text[at..].chars().next()
                        && count < *most
                        && set.contains(next)
                    {
                        let at = at + next.len_utf8();
                        self.stack.push(Frame::Grow { op, count: count + 1, at });
                        return Some((op + 1, at));
                    }
                }
            }
        }
        None
    }

    fn group(&self, index: usize) -> Option<Span> {
        let (start, end) = ((*self.slots.get(index * 2)?)?, (*self.slots.get(index * 2 + 1)?)?);
        (start <= end).then_some(Span::new(start, end))
    }
}

fn holds(anchor: Anchor, before: &str, after: &str) -> bool {
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    let is_edge = || before.ends_with(is_word) != after.starts_with(is_word);
    match anchor {
        Anchor::Start => before.is_empty(),
        Anchor::LineStart => {
            !after.is_empty() && (before.is_empty() || before.ends_with(['\n', '\r']))
        }
        Anchor::End => after.is_empty(),
        Anchor::LastLineEnd => matches!(after, "" | "\n" | "\r\n" | "\r"),
        Anchor::LineEnd => after.is_empty() || after.starts_with(['\n', '\r']),
        Anchor::WordEdge => is_edge(),
        Anchor::NoWordEdge => !is_edge(),
    }
}
