//! Relations whose last arguments follow from their first, such as the piece on a cell. Accessors give those as values.
//!
//! Candidates are those that hold in some random play. They are proved together, by induction: no legal step may break one, from a
//! state that has them all and the program's other invariants. [`Clashes`] shows that for arithmetic, and a SAT solver for the
//! rest. This errs towards silence, which gives an `Option` in place of a value, or a test in place of both.

use ggp_core::program::{FixedFacts, Invariants, Program};
use ggp_core::{Game, GroundGame, Position, Rng, Term};
use rustc_hash::FxHashSet;

use super::clashes::Clashes;
use super::{Formula, Steps};
use crate::support::FxIndexMap;
use crate::view::GroundRules;
use crate::{Allowance, Sheet};

/// The states of random play that a candidate must survive.
const SAMPLED_STATES: usize = 300;
/// The steps for making the formula, and for all questions about it. A count gives the same module everywhere.
const STEPS_FOR_THE_FORMULA: usize = 6_000_000;
const STEPS_FOR_QUESTIONS: usize = 8_000_000;
/// One question may take one part in so many of the steps that are left.
const PARTS: usize = 3;
/// The pairs of conditions that the proofs without SAT may look at in all.
const MOST_PAIRS: usize = 12_000_000;
const MOST_QUESTIONS: usize = 64;

/// What is proved of a relation.
#[derive(Clone, Copy)]
pub(crate) struct Function {
    /// No two facts hold that agree in this many first arguments.
    pub keys: usize,
    /// Whether one holds for every choice of those.
    pub is_total: bool,
}

/// That each of some groups has at most one fact that holds, or at least one.
struct Claim {
    relation: usize,
    keys: usize,
    groups: Vec<Vec<u32>>,
    is_at_least: bool,
    /// Whether it follows from the program's invariants as they are.
    is_known: bool,
}

impl Claim {
    /// `value` says whether a fact holds, where that is known.
    fn is_shown(&self, group: &[u32], value: impl Fn(usize) -> Option<bool>) -> bool {
        let values = group.iter().map(|&fact| value(fact as usize));
        match self.is_at_least {
            true => values.into_iter().any(|value| value == Some(true)),
            false => values.filter(|&value| value != Some(false)).count() <= 1,
        }
    }
}

fn fixed(phase: &FixedFacts, fact: usize) -> Option<bool> {
    [true, false].into_iter().find(|&holds| if holds { &phase.holding } else { &phase.absent }.contains(fact))
}

/// What it proves of each of `relations`, which list facts. All that it proves joins the invariants of `program`.
pub(crate) fn prove(sheet: &Sheet, program: &mut Program, relations: &[Vec<usize>]) -> Vec<Option<Function>> {
    let mut claims = candidates(program, relations);
    if claims.iter().any(|claim| !claim.is_known) {
        let rules = sheet.ground_rules(&Allowance::new()).ok();
        let is_ours =
            |rules: &GroundRules| rules.facts().iter().map(|it| &it.term).eq(program.facts.iter().map(|it| &it.0));
        if let Some(rules) = rules.filter(is_ours) {
            for by_sat in [false, true] {
                let open: Vec<_> = claims.iter_mut().filter(|claim| !claim.is_known).collect();
                let proved = if by_sat { by_solver(&rules, program, open) } else { by_clashes(&rules, program, open) };
                for claim in proved.unwrap_or_default() {
                    let Invariants { exclusive, filled, .. } = &mut program.invariants;
                    if claim.is_at_least { filled } else { exclusive }.append(&mut claim.groups);
                    claim.is_known = true;
                }
            }
        }
    }
    let function = |relation: usize| {
        let own = || claims.iter().filter(|claim| claim.relation == relation && claim.is_known);
        let keys = own().filter(|claim| !claim.is_at_least).map(|claim| claim.keys).min()?;
        Some(Function { keys, is_total: own().any(|claim| claim.is_at_least && claim.keys == keys) })
    };
    (0..relations.len()).map(function).collect()
}

fn candidates(program: &Program, relations: &[Vec<usize>]) -> Vec<Claim> {
    let (states, invariants) = (sample(program), &program.invariants);
    let mut groups_of = vec![Vec::new(); program.facts.len()];
    for (number, group) in invariants.exclusive.iter().enumerate() {
        group.iter().for_each(|&fact| groups_of[fact as usize].push(number));
    }
    let is_exclusive = |group: &[u32]| {
        groups_of[group[0] as usize].iter().any(|known| group.iter().all(|&it| groups_of[it as usize].contains(known)))
    };
    let mut claims = Vec::new();
    for (relation, facts) in relations.iter().enumerate() {
        let args = |fact: usize| program.facts[fact].0.args();
        for keys in 0..args(facts[0]).len() {
            let mut groups: FxIndexMap<&[Term], Vec<u32>> = FxIndexMap::default();
            facts.iter().for_each(|&fact| groups.entry(&args(fact)[..keys]).or_default().push(fact as u32));
            if groups.len() == facts.len() {
                break;
            }
            let width = |at: usize| groups.keys().map(|key| &key[at]).collect::<FxHashSet<_>>().len();
            let has_every_key = (0..keys).map(width).fold(1, usize::saturating_mul) == groups.len();
            for is_at_least in [false].into_iter().chain(has_every_key.then_some(true)) {
                let groups = groups.values().cloned().collect();
                let mut claim = Claim { relation, keys, groups, is_at_least, is_known: false };
                let holds_in = |state: &Vec<u64>| {
                    let value = |fact: usize| Some(program.holds(state, program.facts[fact].1));
                    claim.groups.iter().all(|group| claim.is_shown(group, value))
                };
                let is_known = claim.groups.iter().all(|group| {
                    !is_at_least && is_exclusive(group)
                        || invariants
                            .phases
                            .iter()
                            .flatten()
                            .all(|phase| claim.is_shown(group, |fact| fixed(phase, fact)))
                });
                if !is_known && !states.iter().all(holds_in) {
                    break;
                }
                claim.is_known = is_known;
                claims.push(claim);
            }
        }
    }
    claims
}

/// The first is the initial state, which is the base of the induction.
fn sample(program: &Program) -> Vec<Vec<u64>> {
    let game = GroundGame::tape(program.clone()).expect("the compiler makes sound programs");
    let (mut states, mut rng) = (vec![game.initial().to_vec()], Rng::new(0));
    let mut position = Position::new(std::sync::Arc::new(game));
    for _ in 0..SAMPLED_STATES {
        let joint: Option<Vec<_>> = position.roles().map(|role| rng.choose(position.legal(role)).copied()).collect();
        match joint.filter(|joint| position.play(joint).is_ok()) {
            Some(_) => states.push(position.state().to_vec()),
            None => position.restart(),
        }
    }
    states
}

/// Those claims of "at most one" that a step keeps, given each other. `None` if that takes too long.
fn by_clashes<'c>(
    rules: &GroundRules,
    program: &Program,
    mut claims: Vec<&'c mut Claim>,
) -> Option<Vec<&'c mut Claim>> {
    claims.retain(|claim| !claim.is_at_least);
    let mut steps = MOST_PAIRS;
    loop {
        let assumed = program.invariants.exclusive.iter().chain(claims.iter().flat_map(|claim| &claim.groups));
        let (mut clashes, count) = (Clashes::new(rules, assumed, steps), claims.len());
        claims.retain(|claim| clashes.stay_exclusive(&claim.groups));
        steps = Some(clashes.steps_left).filter(|&left| left > 0)?;
        if claims.len() == count {
            return Some(claims);
        }
    }
}

/// The same for claims of both kinds.
fn by_solver<'c>(rules: &GroundRules, program: &Program, claims: Vec<&'c mut Claim>) -> Option<Vec<&'c mut Claim>> {
    claims.first()?;
    let group = |group: &Vec<u32>| group.iter().map(|&fact| fact as usize).collect();
    let exclusive: Vec<Vec<usize>> = program.invariants.exclusive.iter().map(group).collect();
    let mut formula = Formula::new(rules, &exclusive, Steps::new(STEPS_FOR_THE_FORMULA));
    let now: Vec<_> = rules.facts().iter().map(|_| formula.variable()).collect();
    let step = formula.step_without_goals(&now)?;
    let next = formula.play_on(&step);
    let in_phase = |phase| {
        let facts = now.iter().enumerate().filter_map(|(fact, &it)| Some(if fixed(phase, fact)? { it } else { !it }));
        formula.all(facts.collect())
    };
    let phases = program.invariants.phases.iter().flatten().map(in_phase).collect();
    formula.require(phases);

    let mut holds = |claim: &Claim, facts: &[_]| {
        let of_group = |group: &Vec<u32>| {
            let members = group.iter().map(|&fact| facts[fact as usize]);
            if claim.is_at_least { formula.any(members.collect()) } else { formula.at_most_one(members) }
        };
        let groups = claim.groups.iter().map(of_group).collect();
        formula.all(groups)
    };
    // Each claim, with whether it holds before the step and after it.
    let mut open: Vec<_> = claims.into_iter().map(|claim| (holds(claim, &now), holds(claim, &next), claim)).collect();
    let (mut questions, mut steps) = (0, STEPS_FOR_QUESTIONS);
    loop {
        let (count, mut place) = (open.len(), 0);
        while let Some(&(_, after, _)) = open.get(place) {
            questions += 1;
            (questions <= MOST_QUESTIONS).then_some(())?;
            let breach = Vec::from_iter(open.iter().map(|it| it.0).chain([!after]));
            match formula.is_possible_within(&breach, steps / PARTS, &mut steps) {
                Some(false) => place += 1,
                _ => _ = open.remove(place),
            }
        }
        if open.len() == count {
            return Some(open.into_iter().map(|it| it.2).collect());
        }
    }
}
