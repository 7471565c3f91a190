//! From the tree to the machine's instructions.

use std::sync::Arc;

use super::{
    parse::{Anchor, Node},
    set::Set,
};

/// Counted repeats are written out, so nested ones multiply.
const MOST_NODES: usize = 200_000;

#[derive(Debug, Default)]
pub(super) struct Program {
    pub ops: Vec<Op>,
    pub groups: usize,
    /// Two for each group, and then one for each loop.
    pub slots: usize,
    nodes: usize,
}

#[derive(Debug)]
pub(super) enum Op {
    Text(String),
    Run {
        set: Arc<Set>,
        least: usize,
        most: usize,
        is_lazy: bool,
    },
    /// Go to the first, and on failure to the second.
    Split(usize, usize),
    Jump(usize),
    Save(usize),
    /// Goes round again, unless the round that began at the slot read nothing.
    Loop {
        slot: usize,
        start: usize,
    },
    Anchor(Anchor),
    /// The instructions before `next` are a program of their own.
    Atomic {
        next: usize,
    },
    Look {
        next: usize,
        is_behind: bool,
        is_negated: bool,
    },
    Reference {
        index: usize,
        is_folded: bool,
    },
    Match,
}

pub(super) fn compile(tree: &Node, groups: usize) -> Result<Program, String> {
    let mut program = Program { groups, slots: groups * 2, ..Program::default() };
    program.add(tree)?;
    program.ops.push(Op::Match);
    program.ops.shrink_to_fit();
    Ok(program)
}

impl Program {
    fn add(&mut self, node: &Node) -> Result<(), String> {
        self.nodes += 1;
        if self.nodes > MOST_NODES {
            return Err("its counted repetitions are too large to check".into());
        }
        match node {
            Node::Char(character) => self.ops.push(Op::Text(character.to_string())),
            Node::Folded(_, set) | Node::Set(set) => {
                self.ops.push(Op::Run { set: set.clone(), least: 1, most: 1, is_lazy: false });
            }
            Node::Sequence(nodes) => {
                for run in nodes.chunk_by(|a, b| matches!((a, b), (Node::Char(_), Node::Char(_)))) {
                    match run {
                        [only] => self.add(only)?,
                        _ => {
                            self.ops.push(Op::Text(run.iter().filter_map(Node::as_char).collect()))
                        }
                    }
                }
            }
            Node::Choice(branches) => {
                let mut jumps = Vec::new();
                for branch in &branches[..branches.len() - 1] {
                    let split = self.reserve();
                    self.add(branch)?;
                    jumps.push(self.reserve());
                    self.ops[split] = Op::Split(split + 1, self.ops.len());
                }
                self.add(&branches[branches.len() - 1])?;
                let end = self.ops.len();
                jumps.into_iter().for_each(|jump| self.ops[jump] = Op::Jump(end));
            }
            Node::Group { index, inner, .. } => {
                self.ops.push(Op::Save(index * 2));
                self.add(inner)?;
                self.ops.push(Op::Save(index * 2 + 1));
            }
            &Node::Repeat { ref inner, least, most, is_lazy } => match &**inner {
                Node::Set(set) => self.ops.push(Op::Run { set: set.clone(), least, most, is_lazy }),
                _ => self.repeat(inner, least, most, is_lazy)?,
            },
            Node::Atomic(inner) => self.inner_program(inner, |next| Op::Atomic { next })?,
            &Node::Look { ref inner, is_behind, is_negated } => {
                self.inner_program(inner, |next| Op::Look { next, is_behind, is_negated })?;
            }
            &Node::Reference { index, is_folded } => {
                self.ops.push(Op::Reference { index, is_folded })
            }
            Node::Anchor(anchor) => self.ops.push(Op::Anchor(*anchor)),
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        inner: &Node,
        least: usize,
        most: usize,
        is_lazy: bool,
    ) -> Result<(), String> {
        (0..least).try_for_each(|_| self.add(inner))?;
        let mut splits = Vec::new();
        if most == usize::MAX {
            let (start, slot) = (self.reserve(), self.slots);
            self.slots += 1;
            splits.push(start);
            self.ops.push(Op::Save(slot));
            self.add(inner)?;
            self.ops.push(Op::Loop { slot, start });
        } else {
            for _ in least..most {
                splits.push(self.reserve());
                self.add(inner)?;
            }
        }
        let end = self.ops.len();
        for split in splits {
            self.ops[split] =
                if is_lazy { Op::Split(end, split + 1) } else { Op::Split(split + 1, end) };
        }
        Ok(())
    }

    fn inner_program(&mut self, inner: &Node, op: impl Fn(usize) -> Op) -> Result<(), String> {
        let start = self.reserve();
        self.add(inner)?;
        self.ops.push(Op::Match);
        self.ops[start] = op(self.ops.len());
        Ok(())
    }

    /// A place for an instruction whose target is not yet known.
    fn reserve(&mut self) -> usize {
        self.ops.push(Op::Match);
        self.ops.len() - 1
    }
}

impl Node {
    pub(crate) fn as_char(&self) -> Option<char> {
        if let Self::Char(character) = self { Some(*character) } else { None }
    }
}
