//! Groups facts into cells, of which each holds at most one fact at a time, as far as some random play shows.

use std::collections::{BTreeMap, HashMap};

use crate::Term;

/// A cell with more contents than chess has pieces would make tables too large.
const MOST_CONTENTS: usize = 12;

/// Facts that differ only in their last one or two arguments, which are their contents.
pub(super) struct Cell {
    /// Cells of one board are facts of one relation.
    pub board: usize,
    /// A number for each fact's contents, and its bit, in the order of the former.
    pub facts: Vec<(usize, usize)>,
}

/// The cells, board by board and in the order of their coordinates, so that a shifted pattern keeps its order.
pub(super) fn find(facts: &[(usize, Term)], samples: &[Vec<u64>]) -> Vec<Cell> {
    let mut facts = Vec::from_iter(facts);
    facts.sort_by_key(|&(bit, _)| bit);
    let (mut numbers, mut relations) = (HashMap::new(), BTreeMap::<_, Vec<_>>::new());
    for fact @ (_, term) in facts {
        let next = numbers.len();
        relations.entry(*numbers.entry((term.name(), term.args().len())).or_insert(next)).or_default().push(fact);
    }
    let of_board = |(board, facts): (usize, Vec<&(usize, Term)>)| {
        // Two coordinates are needed beside two arguments of contents, or a whole row might pass for a cell.
        let widths = [2, 1].into_iter().filter(|&width| width == 1 || facts[0].1.args().len() >= 4);
        let exclusive = |cells: &Vec<Cell>| cells.iter().all(|cell| cell.is_plausible(samples));
        widths.map(|width| group(board, &facts, width)).find(exclusive).unwrap_or_else(|| group(board, &facts, 0))
    };
    relations.into_iter().flat_map(of_board).collect()
}

/// The cells of a relation, if its last `width` arguments are contents. `facts` are in the order of their bits.
fn group(board: usize, facts: &[&(usize, Term)], width: usize) -> Vec<Cell> {
    let (mut contents, mut cells) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
    for (bit, term) in facts {
        let (place, inside) = term.args().split_at(term.args().len().saturating_sub(width));
        let next = contents.len();
        cells.entry(place).or_default().push((*contents.entry(inside).or_insert(next), *bit));
    }
    let mut counts = vec![0; contents.len()];
    cells.values().flatten().for_each(|&(inside, _)| counts[inside] += 1);
    // The compiler lays the facts of one content out as a grid, so those of the commonest give the order.
    let commonest = (0..counts.len()).rev().max_by_key(|&inside| counts[inside]);
    let mut cells: Vec<_> = cells.into_values().map(|facts| Cell { board, facts }).collect();
    cells.iter_mut().for_each(|cell| cell.facts.sort_unstable());
    cells.sort_by_key(|cell| cell.facts.iter().find(|fact| Some(fact.0) == commonest).unwrap_or(&cell.facts[0]).1);
    cells
}

impl Cell {
    fn is_plausible(&self, samples: &[Vec<u64>]) -> bool {
        let holding =
            |state: &[u64]| self.facts.iter().filter(|(_, bit)| state[bit / 64] >> (bit % 64) & 1 == 1).count();
        self.facts.len() <= MOST_CONTENTS && samples.iter().all(|state| holding(state) <= 1)
    }

    /// The ways to fill it, counting none.
    pub fn size(&self) -> usize {
        self.facts.len() + 1
    }
}
