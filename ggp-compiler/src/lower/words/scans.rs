//! Rolls the instances of a rule into a loop over the bits that are set, where that costs less than settling them all.
//!
//! One or two conditions that seldom hold become the *triggers*, under which the instances are listed. A number is one set
//! bit among the facts of its group, so a relation over numbers becomes a table that they index. With a move as the
//! trigger, only what that move touches is worked out.

use std::hash::BuildHasher;

use ggp_core::program::{Condition, Scan, SlotBit, Update};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::places::{Instances, Places};
use super::terms::Place;
use crate::logic::{Frequencies, Lit};
use crate::support::FxIndexSet;

/// What the parts of a scan cost, in operations of straight code. A set bit costs a branch that is often mispredicted.
const START_COST: f32 = 40.0;
const INPUT_COST: f32 = 1.5;
const PROBE_COST: f32 = 6.0;
const BIT_COST: f32 = 30.0;
const UPDATE_COST: f32 = 8.0;
const CONDITION_COST: f32 = 7.0;
/// A scan is made only if it seems this many times cheaper, since straight code shrinks further when gates are shared.
const LEAST_GAIN: f32 = 1.3;
/// The most words of the table for one scan.
const MOST_WORDS: usize = 1 << 20;

/// When to make scans.
#[derive(Clone, Copy)]
pub(super) struct Scanning<'a> {
    pub frequencies: &'a Frequencies,
    /// Whether to make one wherever that is possible.
    pub is_eager: bool,
}

/// A word that a scan reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Input {
    /// By its number, and whether it is negated.
    Word(usize, bool),
    /// A bit for each of these conditions on the moves, which are all negated or all not.
    Moves(Vec<Lit>),
}

/// A scan whose slots are places in `inputs`, and numbers of words.
pub(super) struct Plan {
    pub scan: Scan,
    pub inputs: FxIndexSet<Input>,
    pub cost: usize,
}

/// One condition of a rule, in each instance.
struct Column {
    bits: Vec<SlotBit>,
    shares: Vec<f32>,
    /// Whether its words are all ones or all zeros.
    is_whole: bool,
}

impl Scanning<'_> {
    /// Whether `plan` beats straight code of the cost `straight`.
    pub(super) fn prefers(&self, plan: &Plan, straight: usize) -> bool {
        self.is_eager || LEAST_GAIN * (plan.cost as f32) < straight as f32
    }

    /// The best scan for `instances`, if it beats straight code of the cost `straight`.
    pub(super) fn plan(
        &self,
        places: &Places,
        instances: &Instances,
        heads: &[Place],
        straight: usize,
    ) -> Option<Plan> {
        let may_pay = self.is_eager || straight as f32 > LEAST_GAIN * (START_COST + BIT_COST);
        (may_pay && instances.heads.len() <= MOST_WORDS / 2).then_some(())?;
        let mut inputs = FxIndexSet::default();
        let columns = instances.lits.iter().map(|lits| self.column(places, lits, &mut inputs));
        let columns: Vec<Column> = columns.collect::<Option<_>>()?;
        let heads: Vec<Place> = instances.heads.iter().map(|&head| heads[head]).collect();
        let lookups = inputs.iter().filter(|input| matches!(input, Input::Moves(_))).count();
        let room = MOST_WORDS.checked_sub(lookups * places.moves())?;
        let fixed = START_COST + INPUT_COST * (inputs.len() + 2 * lookups) as f32;
        let plans = triggers(&columns).into_iter().filter_map(|triggers| build(&columns, &triggers, &heads, room));
        let (scan, cost) = plans.min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Plan { scan, inputs, cost: (fixed + cost) as usize }).filter(|plan| self.prefers(plan, straight))
    }

    fn column(&self, places: &Places, lits: &[Lit], inputs: &mut FxIndexSet<Input>) -> Option<Column> {
        let shares = lits.iter().map(|&lit| self.frequencies.of(lit)).collect();
        if lits[0].set().is_some() {
            let distinct: FxIndexSet<Lit> = lits.iter().copied().collect();
            let words = Vec::from_iter(distinct.iter().copied());
            let words = words.chunks(64).map(|lits| inputs.insert_full(Input::Moves(lits.to_vec())).0 as u32);
            let words: Vec<u32> = words.collect();
            let bits = lits.iter().filter_map(|lit| distinct.get_index_of(lit));
            let bits = bits.map(|nth| SlotBit { slot: words[nth / 64], bit: (nth % 64) as u8 }).collect();
            return Some(Column { bits, shares, is_whole: false });
        }
        let bit = |&lit: &Lit| {
            let place = places.place(lit)?;
            let slot = inputs.insert_full(Input::Word(place.word(), lit.is_negated())).0 as u32;
            Some(SlotBit { slot, bit: place.mask().trailing_zeros() as u8 })
        };
        let is_whole = matches!(places.place(lits[0])?, Place::Whole(_));
        Some(Column { bits: lits.iter().map(bit).collect::<Option<_>>()?, shares, is_whole })
    }
}

/// The choices of triggers that are worth trying, among the conditions that hold least often.
fn triggers(columns: &[Column]) -> Vec<Vec<usize>> {
    let mut rarest: Vec<(f32, usize)> = columns.iter().map(|column| column.shares.iter().sum()).zip(0..).collect();
    rarest.sort_by(|a, b| a.0.total_cmp(&b.0));
    match rarest[..] {
        [] => Vec::new(),
        [(_, only)] => vec![vec![only]],
        [(_, first), (_, second), ..] => vec![vec![first], vec![second], vec![first, second], vec![second, first]],
    }
}

/// The scan with these triggers, and its cost. `None` if it has too many conditions, or more words than there is `room` for.
fn build(columns: &[Column], triggers: &[usize], heads: &[Place], room: usize) -> Option<(Scan, f32)> {
    let others: Vec<&Column> =
        (0..columns.len()).filter(|nth| !triggers.contains(nth)).map(|nth| &columns[nth]).collect();
    (others.len() <= Scan::MOST_CONDITIONS).then_some(())?;
    let bare = |(instance, head): (usize, &Place)| {
        let mut update = Update {
            triggers: Default::default(),
            target: head.word() as u32,
            conditions: [Condition::Spread(SlotBit::default()); Scan::MOST_CONDITIONS],
            lanes: head.mask(),
        };
        let mut shares = [1.0; Scan::MOST_LEVELS];
        for (level, &column) in triggers.iter().enumerate() {
            (update.triggers[level], shares[level]) =
                (columns[column].bits[instance], columns[column].shares[instance]);
        }
        (update, shares)
    };
    let mut updates: Vec<_> = heads.iter().enumerate().map(bare).collect();
    for (nth, column) in others.iter().enumerate() {
        let conditions = conditions(column, &updates, heads);
        updates.iter_mut().zip(conditions).for_each(|((update, _), condition)| update.conditions[nth] = condition);
    }
    updates.sort_unstable_by_key(|(update, _)| *update);
    updates.dedup_by(|(later, _), (kept, _)| {
        let are_alike = *kept == Update { lanes: kept.lanes, ..*later };
        kept.lanes |= if are_alike { later.lanes } else { 0 };
        are_alike
    });
    let mut words = 0;
    let cost = cost(&updates, 0, [triggers.len(), others.len()], &mut words);
    let updates = updates.into_iter().map(|(update, _)| update).collect();
    (words <= room).then_some((Scan { levels: triggers.len(), conditions: others.len(), updates }, cost))
}

/// An update, and how often each of its triggers holds.
type Weighted = (Update, [f32; Scan::MOST_LEVELS]);

/// A condition either keeps its distance from the head or is one bit for all heads: whichever lets more updates merge.
fn conditions(column: &Column, updates: &[Weighted], heads: &[Place]) -> Vec<Condition> {
    let spread: Vec<Condition> = column.bits.iter().copied().map(Condition::Spread).collect();
    if column.is_whole || matches!(heads[0], Place::Whole(_)) {
        return spread;
    }
    let rotated = |(&SlotBit { slot, bit }, head): (&SlotBit, &Place)| {
        Condition::Rotated(SlotBit { slot, bit: bit.wrapping_sub(head.mask().trailing_zeros() as u8) % 64 })
    };
    let rotated = column.bits.iter().zip(heads).map(rotated).collect();
    let distinct = |conditions: &Vec<Condition>| {
        let keys = updates.iter().zip(conditions).map(|((update, _), it)| (update.triggers, update.target, it));
        keys.map(|key| FxBuildHasher.hash_one(key)).collect::<FxHashSet<u64>>().len()
    };
    if distinct(&rotated) <= distinct(&spread) { rotated } else { spread }
}

/// What the list of these sorted updates costs when it is reached. Adds its size to `words`.
fn cost(updates: &[Weighted], level: usize, shape @ [levels, conditions]: [usize; 2], words: &mut usize) -> f32 {
    if level == levels {
        *words += updates.len() * (2 + conditions / 2);
        return updates.len() as f32 * (UPDATE_COST + CONDITION_COST * conditions as f32);
    }
    let (trigger, mut total) = (|(update, _): &Weighted| update.triggers[level], 0.0);
    for probe in updates.chunk_by(|a, b| trigger(a).slot == trigger(b).slot) {
        *words += 3 + usize::from(trigger(&probe[probe.len() - 1]).bit - trigger(&probe[0]).bit);
        total += PROBE_COST;
        for list in probe.chunk_by(|a, b| trigger(a) == trigger(b)) {
            total += list[0].1[level] * (BIT_COST + cost(list, level + 1, shape, words));
        }
    }
    total
}
