//! Takes the device to a node of the tree: by Back where that is safe, since a reset is slow.

use reprose_device::{End, Event, Failure, Key, Player};
use reprose_support::{Error, Result};

use super::tree::{NodeId, Tree};
use crate::{
    moves::{Effect, Move, Purpose},
    page::fingerprint,
};

/// Detours make a failure's history long and its reduction slow.
const MOST_DETOUR_EVENTS: usize = 24;
const MOST_BACKS: usize = 3;
/// About how many events take as long as a reset.
pub(super) const RESET_EFFORT: usize = 10;

pub(super) struct Walker<'a> {
    pub player: Player<'a>,
    setup: &'a [Event],
    /// `None` when the device is in no node's state.
    pub position: Option<NodeId>,
    /// The events played so far, and the resets at their worth in events.
    pub effort: usize,
    pub resets: usize,
    /// A harmless move away from `position` that made no node.
    strayed: bool,
    /// All that was played since the reset, with the node that each event led to.
    history: Vec<(Event, Option<NodeId>)>,
}

impl<'a> Walker<'a> {
    pub fn new(player: Player<'a>, setup: &'a [Event]) -> Self {
        Self {
            player,
            setup,
            position: None,
            effort: 0,
            resets: 0,
            strayed: false,
            history: Vec::new(),
        }
    }

    /// A fresh install, with the set-up done.
    pub fn restart(&mut self) -> Result<Option<Failure>> {
        (self.position, self.strayed) = (None, false);
        self.history.clear();
        self.resets += 1;
        self.effort += RESET_EFFORT + self.setup.len();
        let replay = self.player.replay(self.setup)?;
        let culprit = match replay.end {
            End::Completed => {
                self.position = Some(0);
                return Ok(None);
            }
            End::Failed(failure) => return Ok(Some(failure)),
            End::NoWidget => replay.played.len(),
            End::Unmet => replay.played.len() - 1,
        };
        Err(Error::BadInput(format!(
            "the set-up trace stops at `{}`. Check it with `reprose replay`.",
            self.setup[culprit]
        )))
    }

    /// False if the node's path no longer plays.
    pub fn go_to(&mut self, tree: &Tree, target: NodeId) -> Result<bool> {
        let lineage = tree.lineage(target);
        if self.back_out(tree, &lineage)? {
            let is_there = self.position == Some(target);
            // The app may remember a detour, and then the same events lead elsewhere.
            let looks = &tree.nodes[target].looks;
            if is_there
                || self.descend(tree, &lineage)?
                    && looks.contains(&fingerprint(self.player.screen()))
            {
                return Ok(true);
            }
        }
        Ok(self.restart()?.is_none() && self.descend(tree, &lineage)?)
    }

    /// How many of the move's events were played, and the look of the page that the first met.
    pub fn play(&mut self, via: &Move, leads_to: NodeId) -> Result<(usize, Option<u64>)> {
        let mut look = None;
        for (count, event) in via.events.iter().enumerate() {
            let Some(played) = self.player.play(event)? else { return Ok((count, look)) };
            self.effort += 1;
            look = look.or(Some(fingerprint(&played.screen)));
            self.history.push((event.clone(), Some(leads_to)));
        }
        Ok((via.events.len(), look))
    }

    /// After a move from `position` that made no node.
    pub fn disown(&mut self, via: &Move, unborn: NodeId, changed_screen: bool) {
        self.history.iter_mut().filter(|it| it.1 == Some(unborn)).for_each(|it| it.1 = None);
        self.strayed = changed_screen;
        if via.effect == Effect::Changes || self.player.failure().is_some() {
            self.position = None;
        }
    }

    /// What was really played on the way to the node and by the move after it, detours included.
    pub fn history(&self, tree: &Tree, node: NodeId, last: &Move) -> Vec<(Event, Purpose)> {
        let lineage = tree.lineage(node);
        let purpose = |led_to: Option<NodeId>| match led_to {
            Some(id) if lineage.contains(&id) => tree.nodes[id].via.purpose,
            Some(id) if id == tree.nodes.len() => last.purpose,
            _ => Purpose::Gap,
        };
        self.history.iter().map(|(event, led_to)| (event.clone(), purpose(*led_to))).collect()
    }

    /// Presses Back until the screen is that of a node in the lineage.
    fn back_out(&mut self, tree: &Tree, lineage: &[NodeId]) -> Result<bool> {
        let Some(position) = self.position else { return Ok(false) };
        let mut undoable = vec![position];
        while let Some(node) = undoable.last().map(|&id| &tree.nodes[id])
            && let (Some(parent), Effect::Opens) = (node.parent, node.via.effect)
        {
            undoable.push(parent);
        }
        let Some(distance) = undoable.iter().position(|id| lineage.contains(id)) else {
            return Ok(false);
        };
        if distance == 0 && !self.strayed {
            return Ok(true);
        }
        let planned: usize = lineage.iter().map(|&id| tree.nodes[id].via.events.len()).sum();
        if distance > MOST_BACKS + 1 || self.history.len() > planned + MOST_DETOUR_EVENTS {
            return Ok(false);
        }
        for backs in 0..=MOST_BACKS {
            let look = fingerprint(self.player.screen());
            let arrived =
                undoable[distance..].iter().find(|&&id| tree.nodes[id].looks.contains(&look));
            if let (Some(&node), None) = (arrived, self.player.failure()) {
                (self.position, self.strayed) = (Some(node), false);
                return Ok(true);
            }
            let is_lost = self.player.screen().foreground == reprose_device::Foreground::Home;
            let back = Event::Key(Key::Back);
            if is_lost || backs > distance || self.player.play(&back)?.is_none() {
                break;
            }
            self.history.push((back, None));
        }
        Ok(false)
    }

    fn descend(&mut self, tree: &Tree, lineage: &[NodeId]) -> Result<bool> {
        let position = self.position.take();
        for &id in lineage.iter().skip_while(|&&id| Some(id) != position).skip(1) {
            let via = &tree.nodes[id].via;
            if self.play(via, id)?.0 < via.events.len() || self.player.failure().is_some() {
                return Ok(false);
            }
        }
        self.position = lineage.last().copied();
        Ok(true)
    }
}
