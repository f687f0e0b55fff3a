//! The facts of a sample, grouped by their shape.

use std::collections::{BTreeMap, BTreeSet};

use ggp_compiler::structure::Counter;
use ggp_runtime::Term;
use rustc_hash::FxHashMap;

use crate::features::Facts;
use crate::sample::PlayRecord;

/// Terms can grow without end, and a finder may compare each argument with all the others.
const MOST_ARGUMENTS: usize = 32;

/// The facts of one shape that were seen.
pub(crate) struct Relation<'a> {
    pub shape: Term,
    /// The arguments of each distinct fact.
    pub rows: Vec<Vec<&'a str>>,
    /// The number that [`Facts`] gives each row.
    pub facts: Vec<usize>,
    /// A visit, and a row that held in it, in the order of visits.
    pub sightings: Vec<(usize, usize)>,
}

impl<'a> Relation<'a> {
    /// Every relation that has arguments, in the order of their shapes.
    pub(crate) fn all(sample: &PlayRecord, facts: &'a Facts) -> Vec<Self> {
        let (mut relations, mut by_shape) = (Vec::<Self>::new(), BTreeMap::new());
        let mut homes = vec![None; facts.terms().len()];
        for (visit, seen) in sample.visits.iter().enumerate() {
            for &fact in &seen.facts {
                let (relation, row) = *homes[fact].get_or_insert_with(|| {
                    let term = &facts.terms()[fact];
                    let (shape, arguments) = (term.shape(), term.constants().collect());
                    let number = *by_shape.entry(shape.clone()).or_insert_with(|| {
                        relations.push(Self { shape, rows: Vec::new(), facts: Vec::new(), sightings: Vec::new() });
                        relations.len() - 1
                    });
                    relations[number].rows.push(arguments);
                    relations[number].facts.push(fact);
                    (number, relations[number].rows.len() - 1)
                });
                relations[relation].sightings.push((visit, row));
            }
        }
        relations.retain(|relation| relation.arity() > 0);
        relations.sort_by(|a, b| a.shape.cmp(&b.shape));
        relations
    }

    pub(crate) fn arity(&self) -> usize {
        self.rows[0].len()
    }

    /// Whether it has too many arguments to study.
    pub(crate) fn is_wide(&self) -> bool {
        self.arity() > MOST_ARGUMENTS
    }

    pub(crate) fn values(&self, place: usize) -> BTreeSet<&'a str> {
        self.rows.iter().map(|row| row[place]).collect()
    }

    /// For each row, a number that it shares with those that agree with it at `places`; and how many numbers there are.
    pub(crate) fn groups(&self, places: &[usize]) -> (Vec<usize>, usize) {
        let mut numbers = FxHashMap::default();
        let groups = self.rows.iter().map(|row| {
            let fresh = numbers.len();
            *numbers.entry(places.iter().map(|&place| row[place]).collect::<Vec<_>>()).or_insert(fresh)
        });
        (groups.collect(), numbers.len())
    }

    /// Whether the arguments at `places` tell apart the facts of each state.
    pub(crate) fn has_key(&self, places: &[usize]) -> bool {
        self.clashes(places).next().is_none()
    }

    /// The rows that agree at `places` with an earlier one of their state, as often as they do.
    pub(crate) fn clashes(&self, places: &[usize]) -> impl Iterator<Item = usize> {
        let (groups, count) = self.groups(places);
        let mut last_seen = vec![None; count];
        let clash =
            move |&(visit, row): &(usize, usize)| (last_seen[groups[row]].replace(visit) == Some(visit)).then_some(row);
        self.sightings.iter().filter_map(clash)
    }

    /// This relation as a counter, if it ran alike in each of several matches.
    pub(crate) fn as_counter(&self, sample: &PlayRecord, facts: &Facts) -> Option<Counter> {
        let visits = &sample.visits;
        if self.sightings.len() != visits.len() || visits.iter().filter(|visit| visit.depth == 1).count() < 2 {
            return None;
        }
        let mut by_depth = Vec::new();
        for (nth, &(visit, row)) in self.sightings.iter().enumerate() {
            let depth = visits[visit].depth as usize;
            by_depth.extend((depth == by_depth.len()).then_some(row));
            (visit == nth && by_depth[depth] == row).then_some(())?;
        }
        let steps = by_depth.iter().map(|&row| facts.terms()[self.facts[row]].clone());
        Counter::sampled(self.shape.clone(), steps.collect()).filter(|_| by_depth.len() == self.rows.len())
    }
}
