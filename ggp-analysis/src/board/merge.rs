//! Laying relations over each other, as when each colour has its own.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::reading::Reading;
use super::{Axis, Board, Form, Study};
use crate::Evidence;

const MOST_BOARDS: usize = 16;
const MOST_LAYERS: usize = 16;
/// A relation over the cells of a better one may have this many contents, or as many as that has.
const FEW_CONTENTS: usize = 4;

/// The relations of one board, the main one first.
pub(super) struct Stack<'a>(Vec<Reading<'a>>);

/// The boards, the most promising first.
pub(super) fn stacks<'a>(mut readings: Vec<Reading<'a>>, study: &Study) -> Vec<Stack<'a>> {
    readings
        .sort_by_key(|it| (it.layer.coordinates.len() == 1, !it.ordered, Reverse(it.cells_used), it.contents.len()));
    let mut stacks: Vec<Stack> = Vec::new();
    for reading in readings.into_iter().take(MOST_BOARDS * MOST_LAYERS) {
        // Of two relations over the same cells, the one with many contents is usually bookkeeping.
        let is_busier = |main: &Reading| reading.contents.len() > FEW_CONTENTS.max(2 * main.contents.len());
        // But a relation of empty cells needs the one that says what fills the others.
        let fills = |stack: &Stack<'a>| stack.0[0].contents.len() == 1 && stack.takes(&reading);
        if stacks.iter().any(|stack| stack.spans(&reading) && is_busier(&stack.0[0]) && !fills(stack)) {
            continue;
        }
        // Beside a real board, a fact or two with a coordinate are a note, such as the last move.
        let is_note = stacks.first().is_some_and(|main| {
            reading.relation.sightings.len() < 2 * study.sample.visits.len()
                && reading.cells_used < main.0[0].cells_used
        });
        if let Some(stack) = stacks.iter_mut().find(|stack| stack.takes(&reading)) {
            stack.0.push(reading);
        } else if !is_note && stacks.len() < MOST_BOARDS {
            stacks.push(Stack::of(reading));
        }
    }
    stacks
}

impl<'a> Stack<'a> {
    pub(super) fn of(reading: Reading<'a>) -> Self {
        Self(vec![reading])
    }

    fn dimensions(&self) -> usize {
        self.0[0].layer.coordinates.len()
    }

    fn values(&self, axis: usize) -> BTreeSet<&'a str> {
        self.0.iter().flat_map(|reading| reading.values(axis)).collect()
    }

    /// Whether `reading` has much the same axes.
    fn spans(&self, reading: &Reading) -> bool {
        let overlaps = |axis| {
            let (own, other) = (self.values(axis), reading.values(axis));
            2 * own.intersection(&other).count() >= other.len()
        };
        reading.layer.coordinates.len() == self.dimensions() && (0..self.dimensions()).all(overlaps)
    }

    fn knows_a_content_of(&self, reading: &Reading) -> bool {
        self.0.iter().any(|own| !own.contents.is_disjoint(&reading.contents))
    }

    /// Two boards side by side fill the same cells at once. Layers of one board seldom do, and never with like contents.
    fn takes(&self, reading: &Reading<'a>) -> bool {
        if self.0.len() == MOST_LAYERS || reading.blank.is_some() || !self.spans(reading) {
            return false;
        }
        let mut cells = FxHashMap::default();
        let mut filled = |reading: &Reading<'a>| {
            let mut cell = |row: &Vec<&'a str>| {
                let (coordinates, fresh) = (reading.layer.coordinates.iter().map(|&place| row[place]), cells.len());
                let is_blank = reading.blank == Some(reading.layer.content(row));
                (!is_blank).then(|| *cells.entry(coordinates.collect::<Vec<_>>()).or_insert(fresh))
            };
            let by_row: Vec<_> = reading.relation.rows.iter().map(&mut cell).collect();
            let sightings = reading.relation.sightings.iter();
            sightings.filter_map(|&(visit, row)| Some((visit, by_row[row]?))).collect::<Vec<_>>()
        };
        let new: FxHashSet<_> = filled(reading).into_iter().collect();
        let clashes = self.0.iter().flat_map(filled).filter(|sighting| new.contains(sighting)).count();
        clashes == 0 || !self.knows_a_content_of(reading) && clashes * 4 <= new.len()
    }

    pub(super) fn blank(&self) -> Option<&str> {
        self.0[0].blank.as_deref()
    }

    /// The board, as yet without its contents and moves.
    pub(super) fn board(&self, study: &Study) -> Board {
        let layer = |(nth, reading): (usize, &Reading)| {
            let mut layer = reading.layer.clone();
            // `(king 1 1 white)` and `(pawn 1 2 white)` need their relations to be told apart.
            if self.0[..nth].iter().any(|earlier| !earlier.contents.is_disjoint(&reading.contents)) {
                layer.prefix = Some(layer.relation.name().to_owned());
            }
            layer
        };
        Board {
            axes: (0..self.dimensions()).map(|axis| Axis::new(&self.values(axis), study)).collect(),
            contents: Vec::new(),
            evidence: Evidence::Sampled,
            layers: self.0.iter().enumerate().map(layer).collect(),
            moves: BTreeMap::new(),
            form: Form::Cells,
        }
    }
}
