//! A role's moves as the sampler sees them: places, in rows.
//!
//! The sampler leaves one signal for each row and one for each column. A few dozen such signals stay
//! in the cache, where a mask for each of a thousand moves would not.

use ggp_core::program::{LaneChoice, LaneFrame, Place};
use ggp_core::{Move, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::logic::{Alternatives, FactId, Logic, MoveId};
use crate::lower::circuit::{Circuit, Signal, Signals};
use crate::support::FxIndexMap;

/// Finding the kind of a move takes two gates for each fact, which pays only if kinds are far fewer.
const LEAST_FACTS_A_KIND: usize = 16;

/// One role's choice in one phase.
pub(super) struct Picks {
    pub places: Vec<Alternatives>,
    pub choice: LaneChoice,
    /// The slot of the first place.
    pub first: u32,
    /// The place of each move, and what tells it from the others there once that is picked.
    homes: FxHashMap<MoveId, (usize, Signal)>,
    /// Exactly one of each is set in a running lane.
    rows: Vec<Signal>,
    columns: Vec<Signal>,
}

impl Picks {
    /// Takes its slots from `free`.
    pub(super) fn new(
        circuit: &mut Circuit,
        (logic, role): (&Logic, Role),
        places: Vec<Alternatives>,
        facts: &[Signal],
        fact_slot: impl Fn(FactId) -> usize,
        free: &mut usize,
    ) -> Self {
        let width = LaneChoice::width(places.len());
        let mut take = |count: usize| std::mem::replace(free, *free + count) as u32;
        let first_place = take(places.len());
        let mut axis = |length: usize| match length {
            0 | 1 => (LaneFrame::RUNNING as u32, vec![Signal::TRUE]),
            _ => {
                let first = take(length);
                (first, (first as usize..).take(length).map(|slot| circuit.input(slot, !0)).collect())
            }
        };
        let ((first_column, columns), (first_row, rows)) = (axis(width), axis(places.len().div_ceil(width)));

        let numbered = places.iter().enumerate();
        let homes: FxHashMap<_, _> = numbered
            .flat_map(|(place, moves)| moves.iter().map(move |&(action, fact)| (action, (place, fact))))
            .collect();
        let slots = |&(place, fact): &(usize, Option<FactId>)| Place {
            legal: first_place + place as u32,
            fact: fact.map_or(LaneFrame::RUNNING, &fact_slot) as u32,
            row: first_row + (place / width) as u32,
            column: first_column + (place % width) as u32,
        };
        let range = logic.sets.range(role);
        let choice = LaneChoice {
            possible: logic.sets.possible(role).iter().map(|action| Move::new(action.index() - range.start)).collect(),
            places: range.map(|action| homes.get(&MoveId::new(action)).map(slots)).collect(),
            sampled: logic.forced_move(role).is_none().then_some((first_place, places.len() as u32)),
        };
        let signal = |fact: Option<FactId>| fact.map_or(Signal::TRUE, |fact| facts[fact.index()]);
        let homes = homes.into_iter().map(|(action, (place, fact))| (action, (place, signal(fact)))).collect();
        Self { places, choice, first: first_place, homes, rows, columns }
    }

    /// Tells moves apart by the `kind` of their facts, such as the piece that moves, where kinds are few. Any kinds are right.
    ///
    /// Moves from many cells then share one condition, which is factored out of what they lead to.
    pub(super) fn tell_by_kind(&mut self, circuit: &mut Circuit, kind: impl Fn(FactId) -> Option<u32>) {
        let mut kinds: FxIndexMap<Option<u32>, Vec<MoveId>> = FxIndexMap::default();
        let mut facts = FxHashSet::default();
        for moves in &self.places {
            let told = || moves.iter().filter_map(|&(action, fact)| Some((action, fact?)));
            if told().map(|(_, fact)| kind(fact)).collect::<FxHashSet<_>>().len() == moves.len() {
                told().for_each(|(action, fact)| kinds.entry(kind(fact)).or_default().push(action));
                facts.extend(told().map(|(_, fact)| fact));
            }
        }
        if LEAST_FACTS_A_KIND * kinds.len() > facts.len() {
            return;
        }
        let signals: Vec<Signal> = kinds.values().map(|moves| self.any_of(circuit, moves.iter().copied())).collect();
        for (moves, signal) in kinds.values().zip(signals) {
            moves.iter().for_each(|action| _ = self.homes.entry(*action).and_modify(|home| home.1 = signal));
        }
    }

    /// Whether the role plays one of `moves`, which are sorted.
    pub(super) fn any_played(&self, circuit: &mut Circuit, moves: &[u32]) -> Signal {
        if 2 * moves.len() <= self.homes.len() {
            return self.any_of(circuit, moves.iter().copied().map(MoveId));
        }
        let all = self.places.iter().flatten().map(|&(action, _)| action);
        !self.any_of(circuit, all.filter(|action| moves.binary_search(&action.0).is_err()))
    }

    fn any_of(&self, circuit: &mut Circuit, moves: impl Iterator<Item = MoveId>) -> Signal {
        let mut homes: Vec<_> = moves.map(|action| self.homes[&action]).collect();
        homes.sort_unstable();
        let mut places_by_fact: FxIndexMap<Signal, Vec<usize>> = FxIndexMap::default();
        for together in homes.chunk_by(|a, b| a.0 == b.0) {
            let place = together[0].0;
            // Where all the moves of a place count, it does not matter which is legal.
            let told_apart =
                if together.len() == self.places[place].len() { &[(place, Signal::TRUE)] } else { together };
            told_apart.iter().for_each(|&(_, fact)| places_by_fact.entry(fact).or_default().push(place));
        }
        let product = |(fact, places): (Signal, Vec<usize>)| {
            let picked = self.any_at(circuit, &places);
            circuit.and([fact, picked])
        };
        let products: Signals = places_by_fact.into_iter().map(product).collect();
        circuit.or(products)
    }

    /// Rows that have the same columns among `places` make one product.
    fn any_at(&self, circuit: &mut Circuit, places: &[usize]) -> Signal {
        let width = self.columns.len();
        let mut rows_by_columns: FxIndexMap<Vec<usize>, Vec<usize>> = FxIndexMap::default();
        for row in places.chunk_by(|a, b| a / width == b / width) {
            rows_by_columns.entry(row.iter().map(|place| place % width).collect()).or_default().push(row[0] / width);
        }
        let product = |(columns, rows): (Vec<usize>, Vec<usize>)| {
            let factors = [one_of(circuit, &self.rows, &rows), one_of(circuit, &self.columns, &columns)];
            circuit.and(factors)
        };
        let products: Signals = rows_by_columns.into_iter().map(product).collect();
        circuit.or(products)
    }
}

/// Whether the one signal of `axis` that is set is at one of `places`.
fn one_of(circuit: &mut Circuit, axis: &[Signal], places: &[usize]) -> Signal {
    if 2 * places.len() <= axis.len() {
        return circuit.or(places.iter().map(|&place| axis[place]));
    }
    !circuit.or((0..axis.len()).filter(|place| places.binary_search(place).is_err()).map(|place| axis[place]))
}
