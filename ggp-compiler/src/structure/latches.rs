//! Facts that keep a value once they have it.
//!
//! The rule for a fact's `next` is evaluated in three-valued logic, knowing only that fact, the facts that it excludes,
//! and that played moves are legal. This errs towards silence: a latch that rests on other latches is missed.

use crate::view::{GroundRules, Literal, Node};
use ggp_core::{Role, Scores, Term};
use rustc_hash::FxHashMap;

use super::Evidence;
use super::work::Steps;

/// One question may look at this many literals, and go this deep. Past either, a value is unknown.
const MOST_LITERALS: usize = 20_000;
const MOST_LITERALS_FOR_GOALS: usize = 2_000;
const DEEPEST: usize = 64;

/// A fact that starts with one value and, if it ever gets the other, keeps that to the end of the match.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Latch {
    /// Its term.
    pub fact: Term,
    /// The value that it keeps.
    pub stays: bool,
    /// The goals that this alone decides.
    pub settles: Vec<SettledGoal>,
    /// Always proved.
    pub evidence: Evidence,
    /// In a puzzle, the highest score that it leaves open, if it rules out the top one.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) ceiling: Option<u8>,
}

/// A score that a role is sure to have, or sure not to have, once a [`Latch`] is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct SettledGoal {
    /// Whose score it is.
    #[cfg_attr(feature = "serde", serde(serialize_with = "super::role_number"))]
    pub role: Role,
    /// The score.
    pub value: u8,
    /// Whether the role has it.
    pub holds: bool,
}

/// Adds the latches among the facts that are `wanted`. Gives `None` if the steps ran out first.
pub(crate) fn find(
    rules: &GroundRules,
    exclusive: &[Vec<usize>],
    wanted: impl Fn(&str) -> bool,
    steps: &mut Steps,
    found: &mut Vec<Latch>,
) -> Option<()> {
    let mut groups = vec![Vec::new(); rules.facts().len()];
    exclusive.iter().for_each(|group| group.iter().for_each(|&fact| groups[fact].push(group)));
    for (fact, groups) in rules.facts().iter().zip(groups).filter(|(fact, _)| wanted(&fact.term)) {
        let stays = !fact.initial;
        let mut given = Given { rules, known: FxHashMap::default(), left: MOST_LITERALS };
        let excluded = groups.into_iter().flatten().filter(|_| stays);
        given.known.extend(excluded.map(|&other| (rules.facts()[other].now.node(), Some(false))));
        given.known.insert(fact.now.node(), Some(stays));
        let is_latch = given.value(fact.next, 0) == Some(stays);
        let mut spent = MOST_LITERALS - given.left + given.known.len();
        if is_latch {
            given.left = MOST_LITERALS_FOR_GOALS;
            let open = rules.goals().iter().filter(|goal| goal.holds != Literal::TRUE);
            let settled = open.filter_map(|goal| {
                Some(SettledGoal { role: goal.role, value: goal.value, holds: given.value(goal.holds, 0)? })
            });
            let settles: Vec<_> = settled.collect();
            let ceiling = ceiling(rules, &settles);
            spent += MOST_LITERALS_FOR_GOALS - given.left;
            found.push(Latch { fact: fact.term.clone(), stays, settles, evidence: Evidence::Proved, ceiling });
        }
        steps.take(spent)?;
    }
    Some(())
}

fn ceiling(rules: &GroundRules, settles: &[SettledGoal]) -> Option<u8> {
    settles.first().filter(|_| rules.role_count() == 1)?;
    let is_open = |value: &u8| settles.iter().all(|goal| goal.holds || goal.value != *value);
    let values = rules.goals().iter().map(|goal| goal.value);
    Some(values.filter(is_open).max().unwrap_or(0)).filter(|&score| score < Scores::MAX)
}

/// What follows from one fact's value.
struct Given<'a> {
    rules: &'a GroundRules,
    known: FxHashMap<usize, Option<bool>>,
    left: usize,
}

impl Given<'_> {
    fn value(&mut self, literal: Literal, depth: usize) -> Option<bool> {
        self.left = self.left.checked_sub(1).filter(|_| depth < DEEPEST)?;
        let node = literal.node();
        let value = match (self.known.get(&node), &self.rules.nodes()[node]) {
            (Some(&value), _) => value,
            (None, Node::True) => Some(true),
            (None, Node::Fact(_)) => None,
            (None, Node::Played(moves)) => self.remember(node, |this| this.played(moves, depth + 1)),
            (None, Node::Derived(bodies)) => self.remember(node, |this| {
                let fails = |this: &mut Self, literal: &Literal| this.value(!*literal, depth + 1);
                this.any(bodies, |this, body| this.any(body, fails).map(|fails| !fails))
            }),
        };
        value.map(|value| value != literal.is_negated())
    }

    /// A node is unknown while it is worked out, which ends cycles.
    fn remember(&mut self, node: usize, work: impl FnOnce(&mut Self) -> Option<bool>) -> Option<bool> {
        self.known.insert(node, None);
        let value = work(self);
        self.known.insert(node, value);
        value
    }

    fn any<T>(&mut self, items: &[T], test: impl Fn(&mut Self, &T) -> Option<bool>) -> Option<bool> {
        let mut value = Some(false);
        for item in items {
            match test(self, item) {
                Some(true) => return Some(true),
                None if self.left == 0 => return None,
                None => value = None,
                Some(false) => {}
            }
        }
        value
    }

    fn played(&mut self, moves: &[usize], depth: usize) -> Option<bool> {
        let rules = self.rules;
        let mut is_illegal = |action: usize| self.value(rules.moves()[action].legal, depth) == Some(false);
        if moves.iter().all(|&action| is_illegal(action)) {
            return Some(false);
        }
        let mut others = Role::all(rules.role_count())
            .map(|role| rules.moves_of(role).filter(|action| moves.binary_search(action).is_err()));
        others.any(|mut others| others.all(&mut is_illegal)).then_some(true)
    }
}
