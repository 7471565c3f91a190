//! Decides which of the methods that a test calls it is about.

use rustc_hash::FxHashSet;

use crate::{
    trace::{Assertion, Event, Trace},
    types::{ClassId, MethodId, Types},
    words::{Match, Strength, compare, is_getter_of, words},
};

const CONSTRUCTOR_WORDS: [&str; 5] =
    ["constructor", "ctor", "construct", "construction", "instanti"];

/// Stems.
const GETTERS: [&str; 9] = ["get", "is", "has", "siz", "length", "contain", "equal", "hash", "to"];

pub(crate) struct Choice<'a> {
    pub types: &'a Types<'a>,
    pub trace: &'a Trace,
    /// The words of the test's name.
    pub name: Vec<String>,
    /// The class that the test's class is about, once that is known.
    pub subject: Option<ClassId>,
}

#[derive(Clone, Copy)]
enum Role {
    Action { is_near: bool },
    Getter,
    Other,
}

impl Choice<'_> {
    /// Each with a score that says how good the evidence is. The first kind that gives any counts.
    pub fn methods(&self) -> Vec<(MethodId, f32)> {
        let rules: [(&dyn Fn() -> Vec<MethodId>, f32); 7] = [
            (&|| self.named(Strength::Whole), 0.95),
            (&|| self.named(Strength::Loose), 0.85),
            (&|| self.thrown(), 0.8),
            (&|| self.named(Strength::Partial), 0.7),
            (&|| self.named_but_not_called(), 0.7),
            (&|| self.sliced(), 0.65),
            (&|| self.last_resort(), 0.5),
        ];
        let found = rules.iter().map(|(rule, score)| (rule(), *score)).find(|it| !it.0.is_empty());
        let (methods, score) = found.unwrap_or_default();
        let further = self.beside(&methods).into_iter().map(|it| (it, score.min(0.55)));
        let mut links: Vec<(MethodId, f32)> =
            (methods.iter().map(|it| (*it, score)).chain(further))
                .map(|(method, score)| (self.types.likeliest_body(method, self.subject), score))
                .collect();
        links.sort_by_key(|it| it.0);
        links.dedup_by_key(|it| it.0);
        links
    }

    /// What else a test checks of its subject: a call that must throw, and the one call that shows
    /// what a method without a result did.
    fn beside(&self, chosen: &[MethodId]) -> Vec<MethodId> {
        let on_subject = || self.own_events().filter(|it| self.is_on_subject(it));
        let is_silent = |event: &Event| {
            self.is_constructor(event) || self.types.method(event.method).result.name == "void"
        };
        let mut actions = on_subject().filter(|it| chosen.contains(&it.method)).peekable();
        let needs_witness = actions.peek().is_some() && actions.all(is_silent);
        let mut showing = on_subject()
            .filter(|it| it.is_asserted && (!it.passed.is_empty() || !it.literals.is_empty()));
        let witness = showing
            .next()
            .filter(|first| needs_witness && showing.all(|it| it.method == first.method));
        on_subject()
            .filter(|it| it.is_expected_to_throw)
            .chain(witness)
            .map(|it| it.method)
            .collect()
    }

    fn name_of(&self, event: &Event) -> &str {
        &self.types.method(event.method).name
    }

    fn is_constructor(&self, event: &Event) -> bool {
        self.types.method(event.method).is_constructor()
    }

    fn is_on_subject(&self, event: &Event) -> bool {
        let Some(subject) = self.subject else { return false };
        self.types.nest(event.class).any(|it| self.types.lineage(it).contains(&subject))
            || self.types.lineage(subject).contains(&event.class)
    }

    /// Those on the subject, if there are any.
    fn nearest<'e>(&self, events: impl Iterator<Item = &'e Event>) -> Vec<&'e Event> {
        let (near, far): (Vec<_>, Vec<_>) = events.partition(|it| self.is_on_subject(it));
        if near.is_empty() { far } else { near }
    }

    fn own_events(&self) -> impl DoubleEndedIterator<Item = &Event> {
        self.trace.events.iter().filter(|it| !it.is_set_up && !it.is_implied)
    }

    fn names_constructor(&self) -> Option<Match> {
        let position =
            self.name.iter().take(63).position(|it| CONSTRUCTOR_WORDS.contains(&it.as_str()))?;
        Some(Match { strength: Strength::Whole, covered: 1 << position })
    }

    fn matching(&self, event: &Event) -> Option<Match> {
        if !self.is_constructor(event) {
            return compare(&self.name, &words(self.name_of(event)));
        }
        let class = words(self.types.class(event.class).simple_name());
        let is_only_class = self.name == class && self.is_on_subject(event);
        let by_class =
            is_only_class.then_some(Match { strength: Strength::Loose, covered: u64::MAX });
        self.names_constructor().or(by_class)
    }

    /// The longest matches: a method is passed over if another accounts for its words and more.
    fn named(&self, least: Strength) -> Vec<MethodId> {
        let candidates =
            self.trace.events.iter().filter(|it| !it.is_set_up || self.is_constructor(it));
        let mut found: Vec<(&Event, Match)> =
            distinct(candidates).filter_map(|it| Some((it, self.matching(it)?))).collect();
        if found
            .iter()
            .any(|it| !it.0.is_set_up && self.is_constructor(it.0) && self.is_on_subject(it.0))
        {
            found.retain(|it| !it.0.is_set_up);
        }
        if !found.iter().any(|it| it.1.strength >= least) {
            return Vec::new();
        }
        found.retain(|it| it.1.strength >= least.min(Strength::Loose));
        // On another class, a method of the same name only prepares or checks.
        let all = found.clone();
        found.retain(|(event, own)| {
            !all.iter().any(|(rival, other)| {
                let is_within = own.covered & other.covered == own.covered;
                let is_nearer = self.is_on_subject(rival) && !self.is_on_subject(event);
                let is_better = own.covered != other.covered || own.strength < other.strength;
                let is_farther = self.is_on_subject(event) && !self.is_on_subject(rival);
                is_within
                    && (is_nearer || is_better && !(is_farther && own.strength > other.strength))
            })
        });
        // A name says first what is tested, and then under which conditions.
        let start = |it: &Match| it.covered.trailing_zeros();
        let first = found
            .iter()
            .min_by_key(|it| (!self.is_on_subject(it.0), start(&it.1)))
            .map(|it| (it.0, it.1.clone()));
        if let Some((leader, lead)) = first {
            found.retain(|(event, own)| {
                let is_peer = self.is_on_subject(event) == self.is_on_subject(leader);
                is_peer && (own.strength >= lead.strength || own.covered & lead.covered != 0)
            });
        }
        self.narrow_by_parameters(&mut found);
        if least == Strength::Partial && !found.iter().any(|it| self.is_on_subject(it.0)) {
            return Vec::new();
        }
        let getters = self.own_events().filter(|event| {
            event.is_asserted
                && found.iter().any(|it| is_getter_of(self.name_of(event), self.name_of(it.0)))
        });
        // A test of `read` that also calls `readFully` is about the whole family.
        let kin = self.own_events().filter(|event| {
            let own = words(self.name_of(event));
            let is_longer =
                own.first() == self.name.first() && self.name.iter().all(|it| own.contains(it));
            is_longer && self.is_on_subject(event)
        });
        let witness = self.witness().filter(|_| least == Strength::Partial);
        found
            .iter()
            .map(|it| it.0)
            .chain(getters)
            .chain(kin)
            .chain(witness)
            .map(|it| it.method)
            .collect()
    }

    /// The rest of a name often gives the types of the overload that is meant.
    fn narrow_by_parameters(&self, found: &mut Vec<(&Event, Match)>) {
        let mentioned = |event: &Event, own: &Match| {
            let parameters = self.types.method(event.method).parameters.iter();
            let types: Vec<String> = parameters.flat_map(|it| words(&it.1.name)).collect();
            let places = self.name.iter().take(63).enumerate().filter(|it| types.contains(it.1));
            places.fold(0_u64, |all, it| all | 1 << it.0) & !own.covered
        };
        let all: Vec<_> =
            found.iter().map(|(event, own)| (*event, mentioned(event, own))).collect();
        found.retain(|(event, own)| {
            !all.iter().any(|(rival, types)| match self.name_of(rival) == self.name_of(event) {
                true => types.count_ones() > mentioned(event, own).count_ones(),
                false => own.covered & types == own.covered && own.covered > 1,
            })
        });
    }

    /// The subject's one method whose results are asserted, if there is only one.
    fn witness(&self) -> Option<&Event> {
        let mut asserted = self
            .own_events()
            .filter(|it| it.is_asserted && self.is_on_subject(it) && !self.is_constructor(it));
        let first = asserted.next()?;
        asserted.all(|it| it.method == first.method).then_some(first)
    }

    /// A private method, or one that a library calls.
    fn named_but_not_called(&self) -> Vec<MethodId> {
        let Some(subject) = self.subject else { return Vec::new() };
        let is_serial = self.name.iter().any(|it| it.starts_with("serializ"));
        let is_named = |id: &MethodId| {
            let method = self.types.method(*id);
            let is_hook = is_serial
                && ["readObject", "writeObject", "readResolve"].contains(&method.name.as_str());
            method.has_body
                && (is_hook && id.class == subject
                    || words(&method.name).concat() == self.name.concat())
        };
        let found: Vec<MethodId> = self.types.methods(subject).filter(is_named).collect();
        found.into_iter().take(if is_serial { 2 } else { 1 }).collect()
    }

    fn thrown(&self) -> Vec<MethodId> {
        let thrown = self.nearest(self.own_events().filter(|it| it.is_expected_to_throw));
        thrown.iter().map(|it| it.method).collect()
    }

    /// Slices back from each assertion, to the last call that made or changed what it looks at.
    fn sliced(&self) -> Vec<MethodId> {
        let events = &self.trace.events;
        let (actions, getters) = self.actions_and_getters();
        let actions: Vec<&Event> = distinct(actions.into_iter()).collect();
        let is_paired = |getter: &&Event| {
            actions.iter().any(|it| is_getter_of(self.name_of(getter), self.name_of(it)))
        };
        let paired = getters.iter().copied().filter(is_paired);
        let mut chosen = self.nearest(actions.iter().copied().chain(paired).chain(self.witness()));
        if !chosen.iter().any(|it| self.is_on_subject(it))
            && (chosen.is_empty() || getters.iter().any(|it| self.is_on_subject(it)))
        {
            chosen = self.nearest(getters.into_iter());
            // Several plain getters of a new object check its constructor.
            let is_plain =
                chosen.iter().all(|it| self.types.method(it.method).parameters.is_empty());
            let is_varied = chosen.iter().any(|it| it.method != chosen[0].method);
            let read: FxHashSet<_> = chosen.iter().map(|it| it.receiver).collect();
            let is_read = |new: &&Event| self.is_constructor(new) && read.contains(&new.receiver);
            let constructors: Vec<&Event> = events.iter().filter(is_read).collect();
            if is_plain && is_varied && !constructors.is_empty() {
                chosen = constructors;
            }
        }
        chosen.iter().map(|it| it.method).collect()
    }

    /// Each assertion's last action, on the subject if it has one, and the asserted getters.
    fn actions_and_getters(&self) -> (Vec<&Event>, Vec<&Event>) {
        let events = &self.trace.events;
        let role = |it: &Event| {
            let verb = words(self.name_of(it)).into_iter().next().unwrap_or_default();
            if it.is_set_up || it.is_implied || self.is_constructor(it) {
                Role::Other
            } else if !GETTERS.contains(&verb.as_str()) {
                Role::Action { is_near: self.is_on_subject(it) }
            } else if it.is_asserted {
                Role::Getter
            } else {
                Role::Other
            }
        };
        let mut roles: Vec<Role> = events.iter().map(role).collect();
        let (mut actions, mut getters, mut start) = (Vec::new(), Vec::new(), 0);
        for assertion in &self.trace.assertions {
            let touching =
                (start..assertion.end).filter(|it| self.touches(&events[*it], assertion));
            let mut last = None;
            for index in assertion.slice.iter().copied().chain(touching) {
                match roles[index] {
                    Role::Action { is_near } => last = last.max(Some((is_near, index))),
                    Role::Getter => {
                        getters.push(&events[index]);
                        roles[index] = Role::Other;
                    }
                    Role::Other => {}
                }
            }
            actions.extend(last.map(|it| &events[it.1]));
            start = assertion.end;
        }
        (actions, getters)
    }

    fn touches(&self, event: &Event, assertion: &Assertion) -> bool {
        let mut touched = event.receiver.iter().chain(&event.passed);
        touched.any(|it| assertion.objects.binary_search(it).is_ok())
            && !["close", "flush"].contains(&self.name_of(event))
    }

    /// The last call of all, which is all that a test without assertions tries.
    fn last_resort(&self) -> Vec<MethodId> {
        let calls = self.nearest(self.own_events().filter(|it| !self.is_constructor(it)));
        let last =
            calls.last().copied().or_else(|| self.nearest(self.own_events()).last().copied());
        let last = last.or_else(|| self.trace.events.iter().rfind(|it| self.is_on_subject(it)));
        last.map(|it| it.method).into_iter().collect()
    }
}

/// Calls are compared in pairs, and a long test repeats the same few.
fn distinct<'e>(events: impl Iterator<Item = &'e Event>) -> impl Iterator<Item = &'e Event> {
    let mut seen = FxHashSet::default();
    events.filter(move |it| seen.insert((it.method, it.class, it.is_set_up)))
}
