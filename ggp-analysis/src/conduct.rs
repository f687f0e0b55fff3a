//! Who moves when, and whether the scores always have one sum.

use std::collections::BTreeMap;
use std::fmt;

use ggp_compiler::structure::role_number;
use ggp_runtime::{Game, Role, Term};
use serde::Serialize;

use crate::Evidence;
use crate::features::Facts;
use crate::players::Players;
use crate::relation::Relation;
use crate::sample::PlayRecord;

/// A relation with more facts than this for each role is no turn, even if it happens to tell who moves.
const MOST_FACTS_A_ROLE: usize = 3;

/// A property of the whole game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding<T> {
    /// What was found.
    pub value: T,
    /// What it rests on.
    pub evidence: Evidence,
}

/// How the players share the choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Moving {
    /// There is one player.
    Alone,
    /// At most one player has a choice in any state. It may have several in a row.
    Alternating,
    /// Several players have a choice in some state.
    Simultaneous,
}

impl fmt::Display for Moving {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Alone => "one player",
            Self::Alternating => "alternating",
            Self::Simultaneous => "simultaneous",
        })
    }
}

/// Facts of which one holds whenever a player has a choice, and says whose turn it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Turn {
    /// The facts, in the order of their roles.
    pub facts: Vec<TurnFact>,
    /// Proved if the rules pass the turn round in a fixed cycle. Which role a fact stands for is always sampled.
    pub evidence: Evidence,
}

/// One fact of a [`Turn`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct TurnFact {
    /// The role that has the turn.
    #[serde(serialize_with = "role_number")]
    pub role: Role,
    /// Such as `(control white)`.
    pub fact: Term,
}

pub(crate) fn moving(sample: &PlayRecord, players: usize) -> Option<Finding<Moving>> {
    let (value, evidence) = match sample.visits.iter().map(|visit| visit.choosers.len()).max()? {
        _ if players == 1 => (Moving::Alone, Evidence::Proved),
        2.. => (Moving::Simultaneous, Evidence::Proved),
        _ => sample.steps().next().map(|_| (Moving::Alternating, Evidence::Sampled))?,
    };
    Some(Finding { value, evidence })
}

pub(crate) fn zero_sum(sample: &PlayRecord, players: usize) -> Option<Finding<bool>> {
    let value = !sample.habits.sum_varies;
    (players > 1 && sample.habits.matches > 1).then_some(Finding { value, evidence: Evidence::proved_if(!value) })
}

/// `cycles` are the shapes of the relations that are proved to go round.
pub(crate) fn turns(
    sample: &PlayRecord,
    relations: &[Relation],
    cycles: &[Term],
    facts: &Facts,
    game: &dyn Game,
) -> Vec<Turn> {
    let (players, seen) = (Players::of(game), movers(sample, facts));
    let movers: Vec<_> = seen.iter().map(|mover| mover.flatten()).collect();
    // A fact under which no player chooses may give the turn to chance.
    let is_for_players = |&fact: &usize| game.chance().is_none() || seen[fact].is_some();
    let turn = |group: &[usize], is_cycle: bool| {
        let group: Vec<_> = group.iter().copied().filter(is_for_players).collect();
        let term = |fact: usize| &facts.terms()[fact];
        let moves = |&fact: &usize| Some(TurnFact { role: movers[fact]?, fact: term(fact).clone() });
        // Where roles move at once, as on two boards, only the role in the fact tells whose turn it is.
        let names = |&fact: &usize| {
            let [name] = term(fact).constants().collect::<Vec<_>>()[..] else { return None };
            Some(TurnFact { role: players.find(name)?, fact: term(fact).clone() })
        };
        let by_moves: Option<Vec<_>> = group.iter().map(moves).collect();
        let mut members = by_moves.or_else(|| group.iter().map(names).collect())?;
        members.sort();
        let holding = |holds: &[usize]| holds.iter().filter(|fact| group.contains(fact)).count();
        let is_turn = members.first()?.role != members.last()?.role
            && sample.visits.iter().all(|visit| visit.choosers.is_empty() || holding(&visit.facts) == 1);
        is_turn.then_some(Turn { facts: members, evidence: Evidence::proved_if(is_cycle) })
    };
    let small = |group: &[usize]| group.len() <= MOST_FACTS_A_ROLE * game.roles().len();
    let mut found: Vec<_> = (relations.iter().filter(|relation| small(&relation.facts)))
        .filter_map(|relation| turn(&relation.facts, cycles.contains(&relation.shape)))
        .collect();
    if found.is_empty() {
        let bare: Vec<_> = facts.select(|term| term.args().is_empty()).filter(|&fact| movers[fact].is_some()).collect();
        found.extend(small(&bare).then(|| turn(&bare, false)).flatten());
    }
    found
}

/// For each fact under which some player has a choice, that player if it is always the same.
fn movers(sample: &PlayRecord, facts: &Facts) -> Vec<Option<Option<Role>>> {
    let mut seen = vec![None; facts.terms().len()];
    for visit in sample.visits.iter().filter(|visit| !visit.choosers.is_empty()) {
        let mover = visit.mover();
        for &fact in &visit.facts {
            seen[fact] = Some(mover.filter(|_| seen[fact].is_none_or(|before| before == mover)));
        }
    }
    seen
}

/// The role that did at least nine tenths of something, given that there was enough to tell.
pub(crate) fn usual_role(counts: &BTreeMap<Role, usize>) -> Option<Role> {
    const LEAST: usize = 4;
    let total: usize = counts.values().sum();
    counts.iter().find(|&(_, &count)| count >= LEAST && count * 10 >= total * 9).map(|(&role, _)| role)
}
