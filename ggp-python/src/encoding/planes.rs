//! The shape of an observation.

use std::iter;

use ggp_analysis::Analysis;
use ggp_runtime::{Game, Limits, Stop, Term};

use crate::terms;

const SAMPLED_MATCHES: u64 = 500;
/// Each fact off the board fills a plane, which is too wasteful for a game that has very many.
const MOST_ENTRIES: usize = 1 << 16;

pub struct Layout {
    pub shape: Vec<usize>,
    /// The fact behind each entry, with the last axis changing fastest. An entry without one is always 0.
    pub entries: Vec<Option<usize>>,
}

impl Layout {
    pub fn flat(facts: usize) -> Self {
        Self { shape: vec![facts], entries: (0..facts).map(Some).collect() }
    }

    /// A plane for each thing that the main board's cells may hold, and then one for each other fact.
    pub fn planes(game: &dyn Game, facts: &[Term], stop: Stop) -> Option<Self> {
        let analysis = Analysis::without_grounding(game, &Limits::playouts(SAMPLED_MATCHES).with_stop(stop));
        let board = analysis.boards.first()?;
        let placements: Vec<_> = facts.iter().map(|fact| board.locate_term(fact)).collect();
        let contents = terms::sorted(placements.iter().flatten().map(|placement| placement.name.clone()).collect());
        let cells = board.cell_count();
        let within_limit = |planes: usize| planes.checked_mul(cells).filter(|&entries| entries <= MOST_ENTRIES);

        let mut entries = vec![None; within_limit(contents.len())?];
        let mut others = Vec::new();
        for (fact, placement) in placements.into_iter().enumerate() {
            let entry =
                placement.and_then(|it| Some(contents.iter().position(|name| *name == it.name)? * cells + it.cell));
            match entry.filter(|&entry| entries[entry].is_none()) {
                Some(entry) => entries[entry] = Some(fact),
                None => others.push(fact),
            }
        }
        let planes = contents.len() + others.len();
        within_limit(planes)?;
        entries.extend(others.into_iter().flat_map(|fact| iter::repeat_n(Some(fact), cells)));
        Some(Self { shape: iter::once(planes).chain(board.size().into_iter().rev()).collect(), entries })
    }
}
