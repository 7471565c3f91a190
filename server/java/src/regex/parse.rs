//! The syntax of `java.util.regex.Pattern`.

use std::sync::Arc;

use regex_syntax::hir::ClassUnicode;

use super::{
    class::Single,
    set::{self, Set},
};

const MOST_DEPTH: usize = 100;
const FLAGS: &str = "idmsuxUc";

#[derive(Debug, Clone)]
pub(crate) enum Node {
    Char(char),
    /// A letter in either case: as written, and its set.
    Folded(char, Arc<Set>),
    Set(Arc<Set>),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    /// Counted from 0.
    Group {
        index: usize,
        written: String,
        inner: Box<Node>,
    },
    Repeat {
        inner: Box<Node>,
        least: usize,
        most: usize,
        is_lazy: bool,
    },
    Atomic(Box<Node>),
    Look {
        inner: Box<Node>,
        is_behind: bool,
        is_negated: bool,
    },
    Reference {
        index: usize,
        is_folded: bool,
    },
    Anchor(Anchor),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Anchor {
    Start,
    LineStart,
    End,
    LastLineEnd,
    LineEnd,
    WordEdge,
    NoWordEdge,
}

pub(super) struct Parser<'a> {
    pub rest: &'a str,
    flags: u8,
    /// One for each group so far.
    names: Vec<Option<&'a str>>,
    depth: usize,
}

/// The tree, and the number of groups.
pub(super) fn parse(source: &str, is_unicode: bool) -> Result<(Node, usize), String> {
    let source = without_quotes(source);
    let flags = flag('U').filter(|_| is_unicode).unwrap_or(0);
    let mut parser = Parser { rest: &source, flags, names: Vec::new(), depth: 0 };
    let tree = parser.choice()?;
    if !parser.rest.is_empty() {
        return Err("unmatched closing `)`".into());
    }
    Ok((tree, parser.names.len()))
}

/// Writes `\Q…\E` as escapes.
fn without_quotes(source: &str) -> String {
    let (mut plain, mut is_quoted) = (String::new(), false);
    let mut characters = source.chars().peekable();
    while let Some(character) = characters.next() {
        if character == '\\' && characters.next_if_eq(if is_quoted { &'E' } else { &'Q' }).is_some()
        {
            is_quoted = !is_quoted;
        } else if is_quoted {
            plain += &format!("\\x{{{:x}}}", character as u32);
        } else {
            plain.push(character);
            plain.extend(characters.next_if(|_| character == '\\'));
        }
    }
    plain
}

fn flag(letter: char) -> Option<u8> {
    FLAGS.find(letter).map(|index| 1 << index)
}

fn set_node(class: ClassUnicode) -> Node {
    Node::Set(Set::new(class).into())
}

impl<'a> Parser<'a> {
    fn choice(&mut self) -> Result<Node, String> {
        let mut branches = vec![self.sequence()?];
        while self.take("|") {
            branches.push(self.sequence()?);
        }
        Ok(if branches.len() == 1 { branches.remove(0) } else { Node::Choice(branches) })
    }

    fn sequence(&mut self) -> Result<Node, String> {
        let mut nodes = Vec::new();
        loop {
            self.skip_comments();
            if self.rest.is_empty() || self.rest.starts_with(['|', ')']) {
                return Ok(if nodes.len() == 1 { nodes.remove(0) } else { Node::Sequence(nodes) });
            }
            let atom =
                if self.rest.starts_with('{') { Node::Sequence(Vec::new()) } else { self.atom()? };
            nodes.push(self.quantified(atom)?);
        }
    }

    fn atom(&mut self) -> Result<Node, String> {
        Ok(match self.next().unwrap_or_default() {
            '(' => self.nested(Self::group)?,
            '[' => set_node(self.class()?),
            '.' => set_node(set::dot(self.has('s'))),
            '^' => Node::Anchor(if self.has('m') { Anchor::LineStart } else { Anchor::Start }),
            '$' => Node::Anchor(if self.has('m') { Anchor::LineEnd } else { Anchor::LastLineEnd }),
            '\\' => self.escaped_atom()?,
            meta @ ('*' | '+' | '?') => return Err(format!("dangling meta character `{meta}`")),
            other => self.literal(other),
        })
    }

    fn literal(&self, character: char) -> Node {
        if !self.has('i') || !character.is_alphabetic() {
            return Node::Char(character);
        }
        let mut class = set::range(character, character);
        set::fold(&mut class, self.has('u') || self.has('U'));
        Node::Folded(character, Set::new(class).into())
    }

    fn escaped_atom(&mut self) -> Result<Node, String> {
        use Anchor::*;
        let anchors = [
            ("A", Start),
            ("G", Start),
            ("z", End),
            ("Z", LastLineEnd),
            ("b", WordEdge),
            ("B", NoWordEdge),
        ];
        if let Some((_, anchor)) = anchors.into_iter().find(|(letter, _)| self.take(letter)) {
            return Ok(Node::Anchor(anchor));
        }
        for (letter, meaning) in [("R", r"(?>\r\n|\v)"), ("X", r"(?>\P{M}\p{M}*)")] {
            if self.take(letter) {
                return Ok(parse(meaning, false)?.0);
            }
        }
        let is_folded = self.has('i');
        if self.take("k<") {
            let name = self.until('>')?;
            let index = self.names.iter().position(|it| *it == Some(name));
            return Ok(Node::Reference {
                index: index.ok_or(format!("no group is named `{name}`"))?,
                is_folded,
            });
        }
        if self.rest.starts_with(|it| matches!(it, '1'..='9')) {
            let is_long = self
                .rest
                .get(..2)
                .and_then(|it| it.parse().ok())
                .is_some_and(|it: usize| it <= self.names.len());
            let number = self.number(10, 1, if is_long { 2 } else { 1 }).unwrap_or(1);
            return Ok(Node::Reference { index: number as usize - 1, is_folded });
        }
        Ok(match self.escape()? {
            Single::Char(character) => self.literal(character),
            Single::Class(class) => set_node(class),
        })
    }

    /// After the `(`.
    fn group(&mut self) -> Result<Node, String> {
        let (start, outer_flags) = (self.rest, self.flags);
        let looks =
            [("?=", false, false), ("?!", false, true), ("?<=", true, false), ("?<!", true, true)];
        let look = looks.into_iter().find(|(opening, ..)| self.take(opening));
        let is_atomic = look.is_none() && self.take("?>");
        let mut index = None;
        if look.is_none() && !is_atomic {
            let name = if self.take("?<") { Some(self.until('>')?) } else { None };
            if name.is_none() && self.take("?") {
                // Flags with no group of their own hold to the end of the group around them.
                if !self.read_flags()? {
                    return Ok(Node::Sequence(Vec::new()));
                }
            } else {
                index = Some(self.new_group(name)?);
            }
        }
        let inner = Box::new(self.choice()?);
        if !self.take(")") {
            return Err("unclosed group".into());
        }
        self.flags = outer_flags;
        let written = format!("({}", &start[..start.len() - self.rest.len()]);
        Ok(match (look, index) {
            (Some((_, is_behind, is_negated)), _) => Node::Look { inner, is_behind, is_negated },
            (_, Some(index)) => Node::Group { index, written, inner },
            _ if is_atomic => Node::Atomic(inner),
            _ => *inner,
        })
    }

    fn new_group(&mut self, name: Option<&'a str>) -> Result<usize, String> {
        let is_word = |it: &str| {
            it.starts_with(char::is_alphabetic) && it.bytes().all(|it| it.is_ascii_alphanumeric())
        };
        if name.is_some_and(|it| !is_word(it) || self.names.contains(&name)) {
            return Err("a group's name must be new, and of letters and digits".into());
        }
        self.names.push(name);
        Ok(self.names.len() - 1)
    }

    /// True if a colon, and so a group, follows them.
    fn read_flags(&mut self) -> Result<bool, String> {
        let mut is_on = true;
        loop {
            match self.next().ok_or("unclosed group")? {
                end @ (':' | ')') => return Ok(end == ':'),
                '-' => is_on = false,
                letter => {
                    let bit = flag(letter).ok_or(format!("unknown inline modifier `{letter}`"))?;
                    self.flags = if is_on { self.flags | bit } else { self.flags & !bit };
                }
            }
        }
    }

    fn quantified(&mut self, atom: Node) -> Result<Node, String> {
        self.skip_comments();
        let simple = [("?", (0, 1)), ("*", (0, usize::MAX)), ("+", (1, usize::MAX))];
        let (least, most) = match simple.into_iter().find(|(sign, _)| self.take(sign)) {
            Some((_, bounds)) => bounds,
            None if self.take("{") => self.bounds().ok_or("illegal repetition after `{`")?,
            None => return Ok(atom),
        };
        let is_lazy = self.take("?");
        let repeat = Node::Repeat { inner: atom.into(), least, most, is_lazy };
        Ok(if !is_lazy && self.take("+") { Node::Atomic(repeat.into()) } else { repeat })
    }

    fn bounds(&mut self) -> Option<(usize, usize)> {
        let least = self.number(10, 1, 9)? as usize;
        let most = match self.take(",") {
            true => self.number(10, 1, 9).map_or(usize::MAX, |most| most as usize),
            false => least,
        };
        (self.take("}") && least <= most).then_some((least, most))
    }

    pub(super) fn nested<T>(
        &mut self,
        read: fn(&mut Self) -> Result<T, String>,
    ) -> Result<T, String> {
        self.depth += 1;
        if self.depth > MOST_DEPTH {
            return Err(format!("it is nested more than {MOST_DEPTH} deep"));
        }
        read(self).inspect(|_| self.depth -= 1)
    }

    pub(super) fn skip_comments(&mut self) {
        while self.has('x')
            && self.rest.starts_with(|it: char| it == '#' || it.is_ascii_whitespace())
        {
            let length = if self.rest.starts_with('#') { self.rest.find('\n') } else { Some(1) };
            self.rest = &self.rest[length.unwrap_or(self.rest.len())..];
        }
    }

    pub(super) fn has(&self, letter: char) -> bool {
        self.flags != 0 && flag(letter).is_some_and(|bit| self.flags & bit != 0)
    }

    pub(super) fn take(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    pub(super) fn next(&mut self) -> Option<char> {
        self.rest.chars().next().inspect(|it| self.rest = &self.rest[it.len_utf8()..])
    }

    pub(super) fn until(&mut self, end: char) -> Result<&'a str, String> {
        let (text, rest) = self.rest.split_once(end).ok_or(format!("a `{end}` is missing"))?;
        self.rest = rest;
        Ok(text)
    }

    pub(super) fn number(&mut self, radix: u32, least: usize, most: usize) -> Option<u32> {
        let length = self.rest.chars().take(most).take_while(|it| it.is_digit(radix)).count();
        let digits;
        (digits, self.rest) = self.rest.split_at(length);
        u32::from_str_radix(digits, radix).ok().filter(|_| length >= least)
    }
}
