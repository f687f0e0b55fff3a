//! Gathers the ground instances of a rule into terms, each of which settles up to 64 of them at once.
//!
//! Every instance of a term has a bit of its own, its *lane*. A condition either keeps a fixed
//! distance from the lane, and is then a shifted word, or is the same for all, and is then one bit
//! spread over a word. Conditions on a move can be anything, as they come from a table. The lanes are
//! the bits of the heads; or else those of one condition, and then the term asks whether any is set.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use crate::logic::Lit;
use crate::support::FxIndexMap;

/// Where an atom's value is. Words are numbered in one space, the state's first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Place {
    /// One bit, counted across words.
    Bit(u32),
    /// A word that is all ones or all zeros.
    Whole(u32),
}

impl Place {
    pub(super) fn word(self) -> usize {
        match self {
            Self::Bit(bit) => bit as usize / 64,
            Self::Whole(word) => word as usize,
        }
    }

    pub(super) fn mask(self) -> u64 {
        if let Self::Bit(bit) = self { 1 << (bit % 64) } else { !0 }
    }
}

/// Instances of one clause whose conditions are alike, place by place.
#[derive(Default)]
pub(super) struct Batch {
    pub heads: Vec<Place>,
    /// For each condition on the state: whether it is negated, and its place in each instance.
    pub conditions: Vec<(bool, Vec<Place>)>,
    /// For each condition on the moves, what it is in each instance.
    pub moves: Vec<Vec<Lit>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operand {
    /// The 64 bits from this one on, which may be before the first word.
    Window(i64),
    Same(Place),
}

/// Where a term's result goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Target {
    /// Each lane to that bit of this word.
    Lanes(usize),
    /// Whether any lane is set.
    Any(Place),
}

impl Target {
    pub(super) fn word(self) -> usize {
        match self {
            Self::Lanes(word) => word,
            Self::Any(place) => place.word(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Pattern {
    pub target: Target,
    /// With whether each is negated.
    pub operands: SmallVec<[(Operand, bool); 4]>,
    /// Conditions on the moves that are the same for all lanes.
    pub same_moves: SmallVec<[Lit; 1]>,
}

#[derive(Debug)]
pub(super) struct Term {
    pub pattern: Pattern,
    pub lanes: u64,
    /// A further condition on the moves for each lane, or none at all.
    pub moves: Vec<(u32, Lit)>,
}

impl Term {
    /// The words that it reads.
    pub(super) fn reads(&self) -> impl Iterator<Item = usize> {
        let ends = [self.lanes.trailing_zeros(), self.lanes.ilog2()];
        self.pattern.operands.iter().flat_map(move |&(operand, _)| {
            ends.map(|lane| match operand {
                Operand::Window(start) => (start + i64::from(lane)) as usize / 64,
                Operand::Same(place) => place.word(),
            })
        })
    }
}

/// How to gather a batch.
pub(super) struct Plan {
    /// The condition that gives the lanes; `None` for the heads.
    lead: Option<usize>,
    /// Whether each condition is a window.
    slides: Vec<bool>,
    /// About how many operations the terms take.
    pub cost: usize,
}

/// Only the first few conditions are tried as the lead.
const MOST_LEADS: usize = 4;
/// A term that reads the word that it writes is run about this many times.
const ROUNDS: usize = 6;

impl Batch {
    pub(super) fn plan(&self) -> Plan {
        let mut best = self.plan_with(None);
        if best.cost > self.heads.len() / 2 && self.heads.len() > 1 {
            let bits = (0..self.conditions.len()).filter(|&nth| matches!(self.conditions[nth].1[0], Place::Bit(_)));
            for plan in bits.take(MOST_LEADS).map(|lead| self.plan_with(Some(lead))) {
                best = if plan.cost < best.cost { plan } else { best };
            }
        }
        best
    }

    pub(super) fn terms(&self, plan: &Plan) -> Vec<Term> {
        let mut terms: FxIndexMap<(Pattern, u32), Term> = FxIndexMap::default();
        for instance in 0..self.heads.len() {
            let (pattern, lane) = self.pattern(plan, instance);
            let action = self.moves.first().map(|moves| (lane, moves[instance]));
            // A table can say "any of these moves" in one bit, but not "any of these negations".
            let is_taken = |term: &Term| action.is_some_and(|(_, lit)| lit.is_negated()) && term.lanes >> lane & 1 == 1;
            let mut key = (pattern, 0);
            while terms.get(&key).is_some_and(is_taken) {
                key.1 += 1;
            }
            let term =
                terms.entry(key).or_insert_with_key(|key| Term { pattern: key.0.clone(), lanes: 0, moves: Vec::new() });
            term.lanes |= 1 << lane;
            term.moves.extend(action);
        }
        terms.into_values().collect()
    }

    /// Counts patterns by their hashes: a collision can only make the estimate a little low.
    fn plan_with(&self, lead: Option<usize>) -> Plan {
        let count = self.heads.len();
        let targets: Vec<(Target, u32)> = (0..count).map(|instance| self.target(lead, instance)).collect();
        let of_targets: Vec<u64> = targets.iter().map(|(target, _)| FxBuildHasher.hash_one(target)).collect();
        let mut seen = FxHashSet::with_capacity_and_hasher(count, FxBuildHasher);
        let hash = |so_far: u64, operand: Operand| FxBuildHasher.hash_one((so_far, operand));
        let has_lanes = lead.is_some() || matches!(self.heads[0], Place::Bit(_));
        let (mut plan, mut patterns) = (Plan { lead, slides: Vec::new(), cost: 0 }, of_targets.clone());
        for (_, places) in &self.conditions {
            let operands =
                |slides| places.iter().zip(&targets).map(move |(&place, &(_, lane))| operand(place, lane, slides));
            let mut distinct = |slides, enough: usize| {
                seen.clear();
                operands(slides)
                    .zip(&of_targets)
                    .all(|(operand, &target)| !seen.insert(hash(target, operand)) || seen.len() < enough);
                seen.len()
            };
            let slides = has_lanes && matches!(places[0], Place::Bit(_)) && {
                let windows = distinct(true, usize::MAX);
                windows <= distinct(false, windows)
            };
            patterns.iter_mut().zip(operands(slides)).for_each(|(pattern, operand)| *pattern = hash(*pattern, operand));
            plan.slides.push(slides);
        }
        seen.clear();
        for (instance, (target, lane)) in targets.into_iter().enumerate() {
            let pattern = self
                .moves
                .iter()
                .skip(1)
                .fold(patterns[instance], |so_far, moves| FxBuildHasher.hash_one((so_far, moves[instance])));
            if seen.insert(pattern) {
                let is_new_test = matches!(target, Target::Any(_)) && seen.insert(!of_targets[instance]);
                plan.cost += self.cost(&plan, instance, target, lane) + if is_new_test { 3 } else { 0 };
            }
        }
        plan
    }

    fn cost(&self, plan: &Plan, instance: usize, target: Target, lane: u32) -> usize {
        let (mut cost, mut rounds) = (1 + 2 * self.moves.len(), 1);
        for ((_, places), &slides) in self.conditions.iter().zip(&plan.slides) {
            let is_ready = match places[instance] {
                Place::Bit(bit) => slides && bit % 64 == lane,
                Place::Whole(_) => true,
            };
            cost += if is_ready { 1 } else { 2 };
            rounds = if places[instance].word() == target.word() { ROUNDS } else { rounds };
        }
        cost * rounds
    }

    fn target(&self, lead: Option<usize>, instance: usize) -> (Target, u32) {
        let head = self.heads[instance];
        match (lead.map(|lead| self.conditions[lead].1[instance]), head) {
            (Some(Place::Bit(bit)), _) => (Target::Any(head), bit % 64),
            (_, Place::Bit(bit)) => (Target::Lanes(head.word()), bit % 64),
            (_, Place::Whole(_)) => (Target::Any(head), 0),
        }
    }

    fn pattern(&self, plan: &Plan, instance: usize) -> (Pattern, u32) {
        let (target, lane) = self.target(plan.lead, instance);
        let conditions = self.conditions.iter().zip(&plan.slides);
        let operands =
            conditions.map(|((negated, places), &slides)| (operand(places[instance], lane, slides), *negated));
        let same_moves = self.moves.iter().skip(1).map(|moves| moves[instance]).collect();
        (Pattern { target, operands: operands.collect(), same_moves }, lane)
    }
}

fn operand(place: Place, lane: u32, slides: bool) -> Operand {
    match place {
        Place::Bit(bit) if slides => Operand::Window(i64::from(bit) - i64::from(lane)),
        _ => Operand::Same(place),
    }
}
