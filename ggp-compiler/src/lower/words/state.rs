//! Lays the facts out in the words of a state.

use std::sync::Arc;

use ggp_core::program::{Frame, Home};

use super::family::{Columns, Grid, flatten};
use super::order::{Orders, Ranks};
use crate::ground::Tuples;
use crate::logic::{FactId, Phased};

/// A plane with several axes has at most this many bits.
const LARGEST_PLANE: usize = 1024;
/// States are copied, hashed and stored, so a layout may not leave most of their bits unused.
const MOST_BITS_A_FACT: usize = 16;
/// Only this many columns of a fact are tried as axes.
const MOST_COLUMNS: usize = 7;

/// The stored facts, by family, and the grids worth trying for each.
pub(super) struct Facts {
    pub columns: Vec<Columns>,
    /// The family of each stored fact.
    pub family_of: Vec<usize>,
    pub families: Vec<FactFamily>,
}

pub(super) struct FactFamily {
    pub members: Vec<FactId>,
    /// The likeliest first. There is at least one.
    pub grids: Vec<Grid>,
}

impl Facts {
    pub(super) fn new(game: &Phased, orders: &Orders) -> Self {
        let count = game.initial.len();
        let mut facts = Self { columns: vec![Columns::new(); count], family_of: vec![0; count], families: Vec::new() };
        let mut shapes = Tuples::default();
        for fact in game.stored_facts() {
            let mut shape = Vec::new();
            facts.columns[fact] = flatten(&game.names.terms, &[game.names.facts[fact]], &mut shape);
            let (family, new) = shapes.insert(&shape);
            facts.families.extend(new.then(|| FactFamily { members: Vec::new(), grids: Vec::new() }));
            facts.families[family as usize].members.push(fact);
            facts.family_of[fact] = family as usize;
        }
        for family in &mut facts.families {
            family.grids = grids(&family.members.iter().map(|&fact| &facts.columns[fact]).collect::<Vec<_>>(), orders);
        }
        facts
    }
}

/// A board is the most columns that successor relations order and that fill words well.
fn grids(members: &[&Columns], orders: &Orders) -> Vec<Grid> {
    let ranked = (0..members[0].len()).map(|column| (column, orders.rank(members.iter().map(|member| member[column]))));
    let columns: Vec<(usize, Arc<Ranks>)> = ranked.filter(|(_, ranks)| ranks.len() > 1).take(MOST_COLUMNS).collect();
    let mut scored = Vec::new();
    for subset in 1..1_usize << columns.len() {
        let axes: Vec<_> =
            (0..columns.len()).filter(|nth| subset >> nth & 1 == 1).map(|nth| columns[nth].clone()).collect();
        let size = axes.iter().fold(1_usize, |size, (_, ranks)| size.saturating_mul(ranks.len()));
        if axes.len() == 1 || size <= LARGEST_PLANE {
            let grid = Grid::dense(&axes);
            let planes = grid.planes(members);
            if planes.count.saturating_mul(planes.size as usize) > MOST_BITS_A_FACT * members.len() + LARGEST_PLANE {
                continue;
            }
            let words = planes.count * size.div_ceil(64);
            let unordered = axes.iter().filter(|(_, ranks)| !ranks.is_line).count();
            let straddles = usize::from(size > 64);
            scored.push((words * (2 + 3 * unordered + straddles), std::cmp::Reverse(axes.len()), grid));
        }
    }
    scored.sort_by_key(|(score, axes, _)| (*score, *axes));
    let mut grids: Vec<Grid> = scored.into_iter().map(|(_, _, grid)| grid).collect();
    // With no axes, the facts are packed one after another.
    grids.extend(grids.is_empty().then(Grid::default));
    grids
}

/// One choice of grids, and where that puts each fact.
pub(super) struct StateLayout<'f> {
    pub facts: &'f Facts,
    pub grids: Vec<&'f Grid>,
    /// The bit of each stored fact, counted across words.
    pub bits: Vec<Option<u32>>,
    /// The words that hold facts.
    pub words: usize,
}

impl<'f> StateLayout<'f> {
    /// `choices` has the number of a grid for each family. Planes share a word where they fit in one.
    pub(super) fn new(facts: &'f Facts, choices: &[usize]) -> Self {
        let grids: Vec<&Grid> =
            facts.families.iter().zip(choices).map(|(family, &choice)| &family.grids[choice]).collect();
        let (mut bits, mut end) = (vec![None; facts.columns.len()], 0_u32);
        for (family, grid) in facts.families.iter().zip(&grids) {
            let planes = grid.planes(&family.members.iter().map(|&fact| &facts.columns[fact]).collect::<Vec<_>>());
            end = start_for(planes.size * planes.count as u32, end);
            let starts: Vec<u32> = (0..planes.count)
                .map(|_| {
                    end = start_for(planes.size, end) + planes.size;
                    end - planes.size
                })
                .collect();
            for (&fact, (plane, bit)) in family.members.iter().zip(planes.cells) {
                bits[fact] = Some(starts[plane as usize] + bit);
            }
        }
        Self { facts, grids, bits, words: end.div_ceil(64) as usize }
    }

    /// The words in a state: with more than one phase, or no fact at all, the last is the phase.
    pub(super) fn length(&self, game: &Phased) -> usize {
        self.words + usize::from(game.phases.len() > 1 || self.words == 0)
    }

    pub(super) fn frame(&self, game: &Phased) -> Frame {
        Frame { state: self.length(game), roles: game.names.roles.len() }
    }

    pub(super) fn home(&self, game: &Phased, fact: FactId) -> Home {
        let phases =
            game.phases.iter().enumerate().map(|(nth, phase)| u32::from(phase.facts[fact] == Some(true)) << nth);
        self.bits[fact].map_or_else(|| Home::Phases(phases.sum()), Home::Bit)
    }

    /// The state's words, with the bits of the facts that pass `holds`.
    pub(super) fn words_with(&self, holds: impl Fn(FactId) -> bool) -> Vec<u64> {
        let mut words = vec![0; self.words];
        for (fact, bit) in self.bits.iter().enumerate().filter_map(|(fact, bit)| Some((FactId::new(fact), (*bit)?))) {
            words[bit as usize / 64] |= u64::from(holds(fact)) << (bit % 64);
        }
        words
    }
}

/// Where `size` bits go, at `end` or later, so as not to run over the end of a word that is partly used.
fn start_for(size: u32, end: u32) -> u32 {
    if end % 64 + size > 64 { end.next_multiple_of(64) } else { end }
}
