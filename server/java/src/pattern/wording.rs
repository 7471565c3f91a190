//! From a pattern back to the steps that it matches.

use crate::{Pattern, Slot, regex::Node};

const MOST_WORDINGS: usize = 64;
/// A larger set of characters is a wildcard, and not a choice.
const MOST_MEMBERS: usize = 4;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    /// The index of a slot.
    Argument(usize),
    /// Text that a regex accepts but does not capture, with an example.
    Wildcard(String),
}

type Wordings = Vec<Vec<Piece>>;

impl Pattern {
    /// The ways to word a step. The first leaves optional text out and takes each first alternative.
    pub fn wordings(&self) -> &[Vec<Piece>] {
        self.wordings.get_or_init(|| wordings(&self.regex.tree, &self.slots))
    }
}

impl Slot {
    /// The texts that it spells out, such as the colours of `red|blue|#\d+`.
    pub fn values(&self) -> Vec<String> {
        let texts = wordings(&self.tree, &[]).into_iter().filter_map(|pieces| match &pieces[..] {
            [Piece::Text(text)] => Some(text.clone()),
            _ => None,
        });
        texts.collect()
    }

    /// A text of its shape, such as `111-11` for `\d{3}-\d{2}`.
    pub fn made_up(&self) -> Option<String> {
        let text = |piece| match piece {
            Piece::Text(text) | Piece::Wildcard(text) => text,
            Piece::Argument(_) => String::new(),
        };
        let all = wordings(&self.tree, &[]).into_iter();
        all.map(|pieces| pieces.into_iter().map(text).collect())
            .find(|it: &String| self.accepts(it))
    }
}

fn wordings(node: &Node, slots: &[Slot]) -> Wordings {
    let text = |character: char| vec![Piece::Text(character.into())];
    let mut all = match node {
        Node::Char(character) | Node::Folded(character, _) => vec![text(*character)],
        Node::Set(set) if set.members().nth(MOST_MEMBERS).is_none() => {
            set.members().map(text).collect()
        }
        Node::Set(set) if set.contains(' ') && !set.contains('a') && !set.contains('1') => {
            vec![text(' ')]
        }
        Node::Set(set) => {
            let example =
                "x1X".chars().find(|it| set.contains(*it)).or(set.members().find(|it| *it > ' '));
            vec![vec![Piece::Wildcard(example.into_iter().collect())]]
        }
        Node::Sequence(nodes) => {
            nodes.iter().fold(vec![Vec::new()], |all, node| joined(all, &wordings(node, slots)))
        }
        Node::Choice(branches) => branches.iter().flat_map(|it| wordings(it, slots)).collect(),
        Node::Group { index, inner, .. } => {
            match slots.iter().position(|slot| slot.group == *index) {
                Some(slot) => vec![vec![Piece::Argument(slot)]],
                None => wordings(inner, slots),
            }
        }
        Node::Repeat { inner, least, most, .. } => {
            let once = wordings(inner, slots);
            let is_wild = matches!(once.first().map(Vec::as_slice), Some([Piece::Wildcard(_)]));
            match least {
                0 if is_wild && *most > 1 => vec![vec![Piece::Wildcard(String::new())]],
                0 => [Vec::new()].into_iter().chain(once).collect(),
                _ => (0..*least.min(&MOST_WORDINGS))
                    .fold(vec![Vec::new()], |all, _| joined(all, &once)),
            }
        }
        Node::Atomic(inner) => wordings(inner, slots),
        Node::Reference { .. } => vec![vec![Piece::Wildcard(String::new())]],
        Node::Look { .. } | Node::Anchor(_) => vec![Vec::new()],
    };
    all.truncate(MOST_WORDINGS);
    all
}

fn joined(mut starts: Wordings, ends: &Wordings) -> Wordings {
    if let [only] = &ends[..] {
        starts.iter_mut().for_each(|start| append(start, only));
        return starts;
    }
    let pairs = starts.iter().flat_map(|start| ends.iter().map(move |end| (start, end)));
    let all = pairs.take(MOST_WORDINGS).map(|(start, end)| {
        let mut pieces = start.clone();
        append(&mut pieces, end);
        pieces
    });
    all.collect()
}

fn append(pieces: &mut Vec<Piece>, more: &[Piece]) {
    for piece in more {
        match (pieces.last_mut(), piece) {
            (Some(Piece::Text(last)), Piece::Text(next))
            | (Some(Piece::Wildcard(last)), Piece::Wildcard(next)) => *last += next,
            _ => pieces.push(piece.clone()),
        }
    }
}
