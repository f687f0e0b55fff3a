//! Several threads on one search.
//!
//! Only the caller's thread touches the tree, which so stays in its cache and needs no lock. It sends batches of leaves
//! to the others, grafts on the nodes that come back, and in between expands leaves itself.

use super::network::Network;
use super::search::Search;
use super::tree::{Path, Tree};
use crate::search::Budget;
use crate::search::threads::{Helpers, with_helpers};
use crate::{Limits, Move};

/// One thread cannot find leaves for more.
pub(super) const MOST_THREADS: usize = 8;
const LEAVES_A_BATCH: usize = 4;
/// A helper has the next batch at hand when it finishes one.
const BATCHES_A_HELPER: usize = 2;
/// A smaller tree has too few leaves worth expanding.
const FIRST_EXPANSIONS: usize = 64;

/// Leaves on their way to a helper, and their nodes on the way back.
struct Batch {
    helper: usize,
    /// The paths of the leaves, and spare ones.
    paths: Vec<Path>,
    /// For each leaf: the state before it, and the joint move to it.
    states: Vec<u64>,
    joints: Vec<Move>,
    /// For each leaf, its node in `nodes`.
    roots: Vec<Option<usize>>,
    nodes: Tree,
    /// Whether to judge at a glance, which only the caller's search can tell.
    glances: bool,
    /// It has no count, and tells what the helper has spent.
    budget: Budget,
}

/// Grows the tree of `search` with a thread for each of `helpers`, until the budget ends or the root's value is certain.
pub(super) fn grow(search: &mut Search, helpers: &mut [Search], network: &Network, budget: &mut Budget) {
    search.grow(FIRST_EXPANSIONS, network, budget);
    with_helpers(
        helpers,
        |helper, batch| Batch::expand(batch, helper, network),
        |helpers| lead(search, network, helpers, budget),
    );
}

/// `None` if a helper has panicked.
fn lead(search: &mut Search, network: &Network, helpers: &mut Helpers<Batch>, budget: &mut Budget) -> Option<()> {
    let batch = |nth| Batch::new(nth % helpers.count(), search.tree.emptied());
    let mut idle: Vec<_> = (0..helpers.count() * BATCHES_A_HELPER).map(batch).collect();
    let mut scratch = Default::default();
    loop {
        // Pruning renumbers the nodes, so it waits until all batches are back.
        let goes_on =
            if helpers.away() == 0 { search.can_grow(budget) } else { search.has_work(budget) && !search.is_full() };
        while goes_on
            && can_afford(helpers.away() + 1, &search.tree, budget)
            && let Some(batch) = idle.pop_if(|batch| batch.fill(search, budget))
        {
            helpers.send(batch.helper, batch)?;
        }
        let has_grown =
            goes_on && can_afford(helpers.away(), &search.tree, budget) && search.grow_once(network, budget).is_some();
        let mut returned = match helpers.away() {
            0 if !has_grown => return Some(()),
            _ if !has_grown => Some(helpers.wait()?),
            _ => helpers.collect()?,
        };
        while let Some(mut batch) = returned {
            batch.graft(search, &mut scratch, budget);
            idle.push(batch);
            returned = helpers.collect()?;
        }
    }
}

/// Whether a count has room for so many batches of usual leaves.
fn can_afford(batches: usize, tree: &Tree, budget: &Budget) -> bool {
    let states = || (batches * LEAVES_A_BATCH * tree.arms.len().div_ceil(tree.nodes.len())) as u64;
    budget.count_left().is_none_or(|left| states() <= left)
}

impl Batch {
    fn new(helper: usize, nodes: Tree) -> Self {
        let ((states, joints, roots, glances), budget) = (Default::default(), Budget::new(&Limits::default()));
        Self { helper, paths: vec![Path::new(); LEAVES_A_BATCH], states, joints, roots, nodes, glances, budget }
    }

    /// Makes the nodes of its leaves, unless the search has ended.
    fn expand(&mut self, search: &mut Search, network: &Network) {
        let (words, roles) = (network.origin.len(), search.stepper.joint.len());
        search.tree.clear();
        for (state, joint) in self.states.chunks(words).zip(self.joints.chunks(roles)) {
            search.stepper.machine.advance_from(state, joint);
            self.roots.push(self.budget.has_more().then(|| search.add_leaf(self.glances, network, &mut self.budget)));
        }
        std::mem::swap(&mut search.tree, &mut self.nodes);
    }

    /// Takes the most urgent leaves, and says whether there was any.
    fn fill(&mut self, search: &mut Search, budget: &mut Budget) -> bool {
        for path in &mut self.paths {
            let Some((node, place)) = search.tree.select(path) else { break };
            if let Some(child) = search.tree.arms[place].child() {
                budget.spend(1);
                search.back_up(path, child, budget);
                break;
            }
            let Search { tree, stepper, .. } = search;
            path.iter().for_each(|&(_, place)| tree.arms[place].pending += 1);
            tree.joint_of(node, place, &mut stepper.joint);
            self.states.extend_from_slice(tree.state(node));
            self.joints.extend_from_slice(&stepper.joint);
        }
        (self.budget, self.glances) = (budget.without_count(), search.glancing.is_on());
        !self.joints.is_empty()
    }

    fn graft(&mut self, search: &mut Search, scratch: &mut [Vec<u32>; 2], budget: &mut Budget) {
        for (path, root) in self.paths.iter().zip(self.roots.drain(..)) {
            let tree = &mut search.tree;
            path.iter().for_each(|&(_, place)| tree.arms[place].pending -= 1);
            if let Some(root) = root {
                let known = tree.find(self.nodes.state(root));
                let child = known.unwrap_or_else(|| {
                    let copy = tree.copy_from(&self.nodes, root, 0, scratch);
                    // A helper has no hindsight.
                    tree.rank_from(copy);
                    copy
                });
                search.back_up(path, child, budget);
            }
        }
        budget.spend(self.budget.spent());
        self.states.clear();
        self.joints.clear();
    }
}
