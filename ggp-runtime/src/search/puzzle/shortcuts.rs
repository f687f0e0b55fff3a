//! Breadth-first searches that tell states apart by only some of their facts.
//!
//! Each is far smaller than the whole search. A line that one finds is real, but finding none proves nothing.
//! Breadth first, each position is met at its earliest step, which leaves the most steps to go on with.

use super::Trail;
use super::best_first::{BestFirst, Ties};
use crate::search::{Budget, Constant, Hints};
use ggp_core::BitSet;

pub(super) struct Shortcuts {
    /// The bits that each search ignores, in the order of the searches.
    ignored: Vec<BitSet>,
    finished: usize,
    search: Option<BestFirst>,
}

impl Shortcuts {
    /// A search of each subgame alone, and then one of the whole puzzle without its step counter.
    pub fn new(hints: &Hints) -> Self {
        let counter = || hints.counter().into_iter().flat_map(|counter| counter.bits.iter());
        let alone = |own: usize| {
            let others = hints.subgames().iter().enumerate().filter(move |&(nth, _)| nth != own);
            others.flat_map(|(_, bits)| bits.iter()).chain(counter()).collect()
        };
        let whole = hints.counter().map(|counter| counter.bits.clone());
        Self { ignored: (0..hints.subgames().len()).map(alone).chain(whole).collect(), finished: 0, search: None }
    }

    pub fn is_empty(&self) -> bool {
        self.ignored.is_empty()
    }

    pub fn restart(&mut self) {
        self.finished = 0;
        self.search.iter_mut().for_each(BestFirst::restart);
    }

    pub fn run(&mut self, trail: &mut Trail, budget: &mut Budget, memory: usize) {
        while let Some(ignored) = self.ignored.get(self.finished) {
            let search = self.search.get_or_insert_with(|| BestFirst::new(Ties::Oldest));
            if !search.run(trail, &mut Constant, Some(ignored), budget, memory) && !search.is_full() {
                return;
            }
            (self.finished, self.search) = (self.finished + 1, None);
        }
    }
}
