//! A role's moves as the sampler sees them: places, in rows.
//!
//! The sampler leaves one signal for each row and one for each column. A few dozen such signals stay
//! in the cache, where a mask for each of a thousand moves would not.

use ggp_core::program::{LaneChoice, LaneFrame, Place};
use ggp_core::{Move, Role};
use rustc_hash::FxHashMap;

use super::sampler;
use crate::logic::{Alternatives, FactId, Logic, MoveId};
use crate::lower::circuit::{Circuit, Signal, Signals};
use crate::support::FxIndexMap;

/// A role with more places than this is sampled by the runtime's loops.
const MOST_UNROLLED_PLACES: usize = 600;

/// One role's choice in one phase.
pub(super) struct Picks {
    pub places: Vec<Alternatives>,
    pub choice: LaneChoice,
    /// The slots of the first place, row and column.
    pub first: [u32; 3],
    /// The place of each move, and what tells it from the others there.
    homes: FxHashMap<MoveId, (usize, Option<FactId>)>,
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
        fact_slot: impl Fn(FactId) -> usize,
        free: &mut usize,
    ) -> Self {
        let is_looped = places.len() > MOST_UNROLLED_PLACES;
        let width = if is_looped { LaneChoice::LOOPED_WIDTH } else { sampler::row_length(places.len()) };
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
            looped: is_looped.then_some((first_place, places.len() as u32)),
        };
        Self { places, choice, first: [first_place, first_row, first_column], homes, rows, columns }
    }

    /// Whether the role plays one of `moves`, which are sorted.
    pub(super) fn any_played(&self, circuit: &mut Circuit, facts: &[Signal], moves: &[u32]) -> Signal {
        if 2 * moves.len() <= self.homes.len() {
            return self.any_of(circuit, facts, moves.iter().copied().map(MoveId));
        }
        let all = self.places.iter().flatten().map(|&(action, _)| action);
        !self.any_of(circuit, facts, all.filter(|action| moves.binary_search(&action.0).is_err()))
    }

    fn any_of(&self, circuit: &mut Circuit, facts: &[Signal], moves: impl Iterator<Item = MoveId>) -> Signal {
        let mut homes: Vec<_> = moves.map(|action| self.homes[&action]).collect();
        homes.sort_unstable();
        let mut places_by_fact: FxIndexMap<Option<FactId>, Vec<usize>> = FxIndexMap::default();
        for together in homes.chunk_by(|a, b| a.0 == b.0) {
            let place = together[0].0;
            // Where all the moves of a place count, it does not matter which is legal.
            let told_apart = if together.len() == self.places[place].len() { &[(place, None)] } else { together };
            told_apart.iter().for_each(|&(_, fact)| places_by_fact.entry(fact).or_default().push(place));
        }
        let product = |(fact, places): (Option<FactId>, Vec<usize>)| {
            let picked = self.any_at(circuit, &places);
            circuit.and(fact.map(|fact| facts[fact.index()]).into_iter().chain([picked]))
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
