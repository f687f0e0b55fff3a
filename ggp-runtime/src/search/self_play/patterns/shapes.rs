//! Which cells to look at together: those that one rule reads, and each cell with its neighbours.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use ggp_core::Scope;

use super::cells::{self, Cell};
use crate::{Pattern, Term};

/// The longest table: seven cells that are empty or hold one of two pieces, or three cells of chess.
const LONGEST_TABLE: usize = 2_200;
/// A rule that reads no more cells than this is taken for a move or a capture, and makes them neighbours.
const MOST_CELLS_OF_A_MOVE: usize = 3;
/// A cell whose neighbours would take more patterns than this has too many for them to be near.
const MOST_PARTS_OF_A_STAR: usize = 4;
/// Each pattern costs a lookup in every state, so there are at most this many for each cell.
const MOST_PATTERNS_A_CELL: usize = 4;
/// Longer tables for one output would fall out of the cache.
const MOST_ENTRIES: usize = 1 << 18;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    /// The kind of a [`Scope`].
    Rule(usize),
    /// A cell with some of its neighbours: which part of them it is, and the cell's own place among them.
    Star { part: usize, centre: usize },
}

/// Cells in ascending order, each with the origin that first gave them.
type Shapes = BTreeMap<Vec<usize>, Origin>;

/// Patterns for a game with these facts, scopes and sampled states, with a first table of zeros and `outputs` in all.
pub(in super::super) fn choose(
    facts: &[(usize, Term)],
    scopes: &[Scope],
    samples: &[Vec<u64>],
    outputs: usize,
    most_numbers: usize,
) -> Vec<Pattern> {
    let cells = cells::find(facts, samples);
    let mut shapes = of_rules(&cells, scopes);
    for (shape, origin) in stars(&cells, &shapes) {
        shapes.entry(shape).or_insert(origin);
    }
    let mut families = BTreeMap::<_, Vec<_>>::new();
    for (shape, origin) in widest(&shapes, cells.len()) {
        let contents = |&cell: &usize| (cells[cell].board, Vec::from_iter(cells[cell].facts.iter().map(|fact| fact.0)));
        families.entry((origin, Vec::from_iter(shape.iter().map(contents)))).or_default().push(shape);
    }

    // A large family learns quickly, since every state gives it many examples.
    let mut families = Vec::from_iter(families.into_values());
    families.sort_by_key(|members| std::cmp::Reverse(members.len()));
    let (most_patterns, mut patterns) = (Pattern::MOST.min(MOST_PATTERNS_A_CELL * cells.len()), Vec::new());
    let mut room = MOST_ENTRIES.min(most_numbers.min(Pattern::MOST_NUMBERS) / outputs);
    for (family, members) in families.iter().enumerate() {
        let entries = members.len() * size(&cells, members[0]);
        if entries <= room && patterns.len() + members.len() <= most_patterns {
            room -= entries;
            patterns.extend(members.iter().map(|&shape| (shape, family)));
        }
    }
    // Neighbours then share a group, so that a fact moves few.
    patterns.sort_unstable();
    patterns.into_iter().map(|(shape, family)| pattern(&cells, shape, family, outputs)).collect()
}

fn size(cells: &[Cell], shape: &[usize]) -> usize {
    shape.iter().fold(1, |size, &cell| size.saturating_mul(cells[cell].size()))
}

fn of_rules(cells: &[Cell], scopes: &[Scope]) -> Shapes {
    let facts = cells.iter().enumerate().flat_map(|(nth, cell)| cell.facts.iter().map(move |&(_, bit)| (bit, nth)));
    let (cell_of, mut shapes): (HashMap<_, _>, _) = (facts.collect(), Shapes::new());
    for scope in scopes {
        let shape = Vec::from_iter(BTreeSet::from_iter(scope.bits.iter().filter_map(|bit| cell_of.get(bit).copied())));
        if shape.len() > 1 && size(cells, &shape) <= LONGEST_TABLE {
            shapes.entry(shape).or_insert(Origin::Rule(scope.kind));
        }
    }
    shapes
}

/// Each cell with its neighbours, in overlapping parts if they are too many for one table.
fn stars(cells: &[Cell], shapes: &Shapes) -> Vec<(Vec<usize>, Origin)> {
    let mut neighbours = vec![BTreeSet::new(); cells.len()];
    for pair in shapes.keys().filter(|shape| shape.len() <= MOST_CELLS_OF_A_MOVE).flat_map(|shape| shape.windows(2)) {
        if cells[pair[0]].board == cells[pair[1]].board {
            neighbours[pair[0]].insert(pair[1]);
            neighbours[pair[1]].insert(pair[0]);
        }
    }
    let mut stars = Vec::new();
    for (cell, around) in neighbours.into_iter().map(Vec::from_iter).enumerate() {
        let Some(largest) = around.iter().map(|&other| cells[other].size()).max() else { continue };
        let width = around.len().min((LONGEST_TABLE / cells[cell].size()).ilog(largest) as usize);
        let parts = around.len().div_ceil(width);
        for part in (0..parts).filter(|_| width > 1 && parts <= MOST_PARTS_OF_A_STAR) {
            let mut shape = around[part * (around.len() - width) / (parts - 1).max(1)..][..width].to_vec();
            let centre = shape.partition_point(|&other| other < cell);
            shape.insert(centre, cell);
            stars.push((shape, Origin::Star { part, centre }));
        }
    }
    stars
}

/// The shapes that lie within no other.
fn widest(shapes: &Shapes, cells: usize) -> impl Iterator<Item = (&Vec<usize>, Origin)> {
    let mut with_cell = vec![Vec::new(); cells];
    shapes.keys().for_each(|shape| shape.iter().for_each(|&cell| with_cell[cell].push(shape)));
    let covers =
        |wide: &[usize], shape: &[usize]| wide.len() > shape.len() && shape.iter().all(|cell| wide.contains(cell));
    let is_widest = move |shape: &[usize]| {
        let rarest = shape.iter().map(|&cell| &with_cell[cell]).min_by_key(|shapes| shapes.len());
        !rarest.into_iter().flatten().any(|wide| covers(wide, shape))
    };
    shapes.iter().filter(move |(shape, _)| is_widest(shape)).map(|(shape, &origin)| (shape, origin))
}

/// Each cell is a digit of the offset.
fn pattern(cells: &[Cell], shape: &[usize], family: usize, outputs: usize) -> Pattern {
    let (mut facts, mut stride) = (Vec::new(), 1);
    for cell in shape.iter().map(|&cell| &cells[cell]) {
        facts.extend(cell.facts.iter().zip(1..).map(|(&(_, bit), digit)| (bit, (digit * stride) as u16)));
        stride *= cell.size();
    }
    let mut tables = vec![Vec::new(); outputs];
    tables[0] = vec![0; stride];
    Pattern { family, facts, tables }
}

#[cfg(test)]
mod tests {
    use ggp_compiler::Sheet;

    use super::*;
    use crate::Limits;
    use crate::search::RandomPlay;

    fn patterns_of(rules: &str) -> Vec<Pattern> {
        let game = Sheet::parse("test.kif", rules).unwrap().load(None).unwrap();
        let mut play = RandomPlay::new(&*game, 1);
        let samples = Vec::from_iter((0..200).map(|_| (play.advance().is_some(), play.state().to_vec()).1));
        choose(&game.fact_bits(), game.hints(&Limits::playouts(1_000)).scopes(), &samples, 3, usize::MAX)
    }

    #[test]
    fn each_inner_cell_of_breakthrough_is_seen_with_the_six_that_it_can_move_to_or_from_under_any_names() {
        let rules = ggp_games::find("breakthrough").unwrap().rules;
        let scrambled = Sheet::parse("test.kif", rules).unwrap().transcript().scrambled(1).reordered(1).to_string();
        for patterns in [rules, &scrambled].map(patterns_of) {
            let inner: Vec<_> = patterns.iter().filter(|pattern| pattern.size() == 3_usize.pow(7)).collect();
            assert_eq!(inner.len(), 6 * 6);
            assert!(inner.iter().all(|pattern| pattern.family == inner[0].family));
        }
    }
}
