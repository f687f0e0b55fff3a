//! Specialises the logic for what holds in every reachable state, and for each phase of a turn cycle.

use std::sync::Arc;

use super::exclusive::{Exclusive, Scheme};
use super::implied::Implied;
use super::simplify::{Given, simplify};
use super::values::{Readers, Values};
use super::{FactId, Lit, Logic, MoveId, MoveSets, Outputs, Subject};
use crate::ground::{Ground, Names};
use crate::support::Threads;

/// Each phase gets its own code, so the period is limited.
const LONGEST_PERIOD: usize = 24;
/// How many literals the search for a period may visit in all.
const SEARCH_BUDGET: usize = 2_000_000;
/// Exclusive facts are not looked for in a ground program of more literals than this.
const MOST_TO_PROVE: usize = 1_000_000;
/// A longer period must make a step this much cheaper.
const LEAST_GAIN: f64 = 1.12;

/// A game whose step number `n` follows the logic of phase `n % phases.len()`.
pub(crate) struct Phased {
    pub names: Arc<Names>,
    pub initial: Vec<bool>,
    pub phases: Vec<Phase>,
    /// The logic of each phase's percepts, which its own lacks. Empty if there are none.
    pub percepts: Vec<Logic>,
    /// By phase: the endings that it takes not to hold, as literals of the logic before it was split.
    pub stale_endings: Vec<Vec<Lit>>,
    pub(super) exclusive: Exclusive,
}

pub(crate) struct Phase {
    /// It holds for the states that play reaches in this phase, without going on from a terminal one.
    pub logic: Logic,
    /// The facts that have one value throughout the phase.
    pub facts: Vec<Option<bool>>,
    /// If not, play always ends before it, and its logic is right for no state.
    is_reached: bool,
}

impl Phase {
    /// The facts whose values its logic takes for granted, or `None` if no state is in it. `ground` is what it came from.
    pub(crate) fn premises(&self, ground: &Ground) -> Option<Vec<Option<bool>>> {
        let mut facts = Some(self.facts.clone()).filter(|_| self.is_reached)?;
        for &fact in &ground.constants {
            (facts[fact].replace(true) != Some(false)).then_some(())?;
        }
        Some(facts)
    }
}

impl Phased {
    /// Whether the phase alone does not say if `fact` holds.
    pub(crate) fn is_stored(&self, fact: FactId) -> bool {
        self.phases.iter().any(|phase| phase.facts[fact].is_none())
    }

    /// The groups of which at most one fact holds.
    pub(crate) fn exclusive_groups(&self) -> Vec<Vec<FactId>> {
        self.exclusive.members()
    }

    pub(crate) fn stored_facts(&self) -> impl Iterator<Item = FactId> {
        (0..self.initial.len()).map(FactId::new).filter(|&fact| self.is_stored(fact))
    }
}

/// `ground` must be [`without_the_impossible`].
pub(crate) fn split_into_phases(ground: &Ground, threads: Threads) -> Phased {
    let (names, logic, initial) = (Arc::clone(&ground.names), &ground.logic, ground.initial.clone());
    let (mut values, implied) = threads.both(|| best_period(logic, &initial), || Implied::of_moves(logic));
    let specialise = |values: &[Values], exclusive: &Exclusive| -> Vec<Phase> {
        threads.map(values.len(), |nth| specialised(&implied, &values[nth], exclusive)).collect()
    };
    let first = specialise(&values, &Exclusive::default());
    let exclusive = match logic.size() <= MOST_TO_PROVE {
        true => Exclusive::prove(&names, &initial, first.iter().map(|phase| &phase.logic)),
        false => Exclusive::default(),
    };
    let mut stale_endings = vec![Vec::new(); first.len()];
    if !logic.evaluate(&initial, &[]).holds(logic.outputs.terminal) {
        let endings = endings(logic);
        for before in 0..first.len() {
            let after = (before + 1) % first.len();
            let steady = steady_defs(logic, &first[before], &first[after]);
            // The game went on, so this did not hold a step ago; and nothing that it reads has changed.
            for (&ending, def) in endings.iter().filter_map(|lit| Some((lit, lit.def()?))) {
                if steady[def] && values[after].defs[def].replace(ending.is_negated()).is_none() {
                    stale_endings[after].push(ending);
                }
            }
        }
    }
    let learned = !exclusive.is_empty() || stale_endings.iter().any(|endings| !endings.is_empty());
    let mut phases = if learned { specialise(&values, &exclusive) } else { first };
    let perceiving = phases.iter_mut().filter(|_| !names.percepts.is_empty());
    let percepts = perceiving.map(|phase| phase.logic.take_percepts()).collect();
    Phased { names, initial, phases, percepts, stale_endings, exclusive }
}

/// The groups of facts that can be proved exclusive.
pub(crate) fn exclusive_groups(names: &Names, initial: &[bool], logic: &Logic) -> Vec<Vec<usize>> {
    if logic.size() > MOST_TO_PROVE {
        return Vec::new();
    }
    let exclusive = Exclusive::prove(names, initial, plain_phases(logic, initial).iter().map(|phase| &phase.logic));
    exclusive.members().into_iter().map(|group| group.into_iter().map(FactId::index).collect()).collect()
}

/// Each of `schemes`, if it can prove that no two facts of one group ever hold together; and the phases of that proof.
pub(crate) fn are_exclusive(
    Ground { logic, initial, .. }: &Ground,
    schemes: Vec<Scheme>,
) -> (Vec<Option<Scheme>>, Vec<Phase>) {
    let (mut schemes, phases): (Vec<_>, _) = (schemes.into_iter().map(Some).collect(), plain_phases(logic, initial));
    Exclusive::prove_schemes(&mut schemes, initial, phases.iter().map(|phase| &phase.logic));
    (schemes, phases)
}

fn plain_phases(logic: &Logic, initial: &[bool]) -> Vec<Phase> {
    let implied = Implied::of_moves(logic);
    best_period(logic, initial).iter().map(|values| specialised(&implied, values, &Exclusive::default())).collect()
}

/// Drops the facts, the moves and the percepts that never come up, which grounding lets through.
pub(crate) fn without_the_impossible(Ground { names, logic, initial, work, premises, .. }: Ground) -> Ground {
    let mut names = Arc::unwrap_or_clone(names);
    let (facts, moves) = (initial.len(), names.moves.len());
    let defs = vec![None; logic.defs.len()];
    let logic = specialised(
        &Implied::of_moves(&logic),
        &Values { facts: vec![None; facts], defs, possible: vec![true; moves], is_reached: true, cost: 0 },
        &Exclusive::default(),
    )
    .logic;
    let values = Readers::new(&logic).values(&initial, 1).remove(0);
    let kept_facts: Vec<usize> = (0..facts).filter(|&fact| values.facts[fact] != Some(false)).collect();
    let kept_moves: Vec<usize> = (0..moves).filter(|&action| values.possible[action]).collect();
    let fact = |old| kept_facts.binary_search(&old).map_or(Lit::FALSE, |new| FactId::new(new).into());
    let given = Given {
        facts: (0..facts).map(|old| values.facts[old].map_or_else(|| fact(old), Lit::constant)).collect(),
        moves: (0..moves).map(|old| kept_moves.binary_search(&old).ok().map(MoveId::new)).collect(),
        defs: &values.defs,
        exclusive: &Exclusive::default(),
        sets: MoveSets::new(names.roles.len(), picked(logic.sets.owners(), &kept_moves), |_| true),
    };
    let Outputs { next, legal, .. } = &logic.outputs;
    let outputs =
        Outputs { next: picked(next, &kept_facts), legal: picked(legal, &kept_moves), ..logic.outputs.clone() };
    names.facts = picked(&names.facts, &kept_facts);
    names.moves = picked(&names.moves, &kept_moves);
    let mut logic = simplify(&Implied::of_moves(&logic), &outputs, given);
    let percepts = names.percepts.iter().zip(&logic.outputs.percepts).filter(|(_, lit)| **lit != Lit::FALSE);
    (names.percepts, logic.outputs.percepts) = percepts.map(|(&name, &lit)| (name, lit)).unzip();
    let constants = (0..kept_facts.len()).filter(|&new| values.facts[kept_facts[new]] == Some(true));
    let constants = constants.map(FactId::new).collect();
    Ground { names: Arc::new(names), logic, initial: picked(&initial, &kept_facts), work, constants, premises }
}

fn picked<T: Copy>(items: &[T], places: &[usize]) -> Vec<T> {
    places.iter().map(|&place| items[place]).collect()
}

/// Tries whole rounds first, in case the budget runs out, and once a period pays, only its multiples.
fn best_period(logic: &Logic, initial: &[bool]) -> Vec<Values> {
    let (readers, roles) = (Readers::new(logic), logic.sets.roles().len());
    let size = logic.size() + initial.len() + logic.outputs.legal.len() + 1;
    let mut periods: Vec<usize> = (2..=LONGEST_PERIOD).collect();
    periods.sort_by_key(|&period| period % roles != 0 || period > 3 * roles);
    let cost = |phases: &[Values]| phases.iter().map(|phase| phase.cost).sum::<usize>() as f64 / phases.len() as f64;
    let (mut best, mut spent) = (readers.values(initial, 1), 0);
    for period in periods {
        let is_affordable = spent == 0 || spent + period * size <= SEARCH_BUDGET;
        if is_affordable && period % best.len() == 0 && (best.len() == 1 || period <= 4 * best.len()) {
            spent += period * size;
            let phases = readers.values(initial, period);
            if cost(&phases) * LEAST_GAIN < cost(&best) && are_told_apart(&phases) {
                best = phases;
            }
        }
    }
    best
}

/// Whether no state can come up in two phases, in which case it would have two encodings.
fn are_told_apart(phases: &[Values]) -> bool {
    let differ =
        |a: &Values, b: &Values| a.facts.iter().zip(&b.facts).any(|(a, b)| a.is_some() && b.is_some() && a != b);
    phases.iter().enumerate().all(|(nth, a)| phases[..nth].iter().all(|b| differ(a, b)))
}

/// The logic of `implied`, for a phase with these `values`.
fn specialised(implied: &Implied, values: &Values, exclusive: &Exclusive) -> Phase {
    let logic = implied.logic;
    let given = Given {
        facts: values
            .facts
            .iter()
            .zip(0..)
            .map(|(value, fact)| value.map_or(FactId(fact).into(), Lit::constant))
            .collect(),
        moves: values.possible.iter().zip(0..).map(|(possible, action)| possible.then_some(MoveId(action))).collect(),
        defs: &values.defs,
        exclusive,
        sets: MoveSets::new(logic.sets.roles().len(), logic.sets.owners().clone(), |action| values.possible[action]),
    };
    Phase {
        logic: simplify(implied, &logic.outputs, given),
        facts: values.facts.clone(),
        is_reached: values.is_reached,
    }
}

/// Literals each of which ends the game by itself.
fn endings(logic: &Logic) -> Vec<Lit> {
    let (mut found, mut open) = (Vec::new(), vec![logic.outputs.terminal]);
    let mut seen = vec![false; logic.defs.len()];
    while let Some(lit) = open.pop() {
        let Some(def) = lit.def() else { continue };
        if !std::mem::replace(&mut seen[def], true) {
            found.push(lit);
            let single = logic.defs[def].bodies.iter().filter(|body| !lit.is_negated() && body.lits.len() == 1);
            open.extend(single.map(|body| body.lits[0]));
        }
    }
    found
}

/// The definitions that read only facts which the step between two phases leaves alone.
fn steady_defs(logic: &Logic, before: &Phase, after: &Phase) -> Vec<bool> {
    let mut steady = vec![true; logic.defs.len()];
    for (range, _) in logic.steps() {
        let all = logic.defs[range.clone()].iter().flat_map(super::Def::lits).all(|lit| match lit.subject() {
            Subject::False => true,
            Subject::Fact(fact) if before.facts[fact].is_some() => before.facts[fact] == after.facts[fact],
            Subject::Fact(fact) => before.logic.resolve(before.logic.outputs.next[fact]) == fact.into(),
            Subject::Moves(_) => false,
            Subject::Def(def) => steady[def],
        });
        steady[range].fill(all);
    }
    steady
}
