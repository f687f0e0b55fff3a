//! Several threads on one search.
//!
//! Only the caller's thread touches the tree, which so stays in its cache and needs no lock. It sends batches of leaves
//! to the others, grafts on the nodes that come back, and in between expands leaves itself.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use super::network::Network;
use super::search::Search;
use super::tree::{Path, Tree};
use crate::search::Budget;
use crate::search::threads::{Outbox, receive};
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
    spent: u64,
}

/// Grows the tree of `search` with a thread for each of `helpers`, until the budget ends or the root's value is certain.
pub(super) fn grow(search: &mut Search, helpers: &mut [Search], network: &Network, budget: &mut Budget) {
    search.grow(FIRST_EXPANSIONS, network, budget);
    thread::scope(|scope| {
        let (done, finished) = channel();
        let spawn = |helper| {
            let ((sender, batches), done) = (channel(), Outbox::new(done.clone()));
            thread::Builder::new()
                .spawn_scoped(scope, move || help(helper, network, &batches, &done))
                .ok()
                .map(|_| sender)
        };
        let senders: Vec<_> = helpers.iter_mut().map_while(spawn).collect();
        drop(done);
        lead(search, network, &senders, &finished, budget);
    });
}

/// `None` if a helper has panicked.
fn lead(
    search: &mut Search,
    network: &Network,
    senders: &[Sender<Batch>],
    finished: &Receiver<Option<Batch>>,
    budget: &mut Budget,
) -> Option<()> {
    let all = senders.len() * BATCHES_A_HELPER;
    let mut idle: Vec<_> = (0..all).map(|nth| Batch::new(nth % senders.len(), search.tree.emptied())).collect();
    let mut scratch = Default::default();
    loop {
        // Pruning renumbers the nodes, so it waits until all batches are back.
        let goes_on =
            if idle.len() == all { search.can_grow(budget) } else { search.has_work(budget) && !search.is_full() };
        while goes_on && let Some(batch) = idle.pop_if(|batch| batch.fill(search, budget)) {
            senders[batch.helper].send(batch).ok()?;
        }
        let has_grown = goes_on && search.grow_once(network, budget).is_some();
        if !has_grown && idle.len() == all {
            return Some(());
        }
        let waited = if has_grown { None } else { Some(receive(finished)?) };
        for batch in waited.into_iter().chain(finished.try_iter()) {
            let mut batch = batch?;
            batch.graft(search, &mut scratch, budget);
            budget.spend(batch.spent);
            idle.push(batch);
        }
    }
}

fn help(search: &mut Search, network: &Network, batches: &Receiver<Batch>, done: &Outbox<Batch>) -> Option<()> {
    let (words, roles) = (network.origin.len(), search.stepper.joint.len());
    while let Some(mut batch) = receive(batches) {
        let mut budget = Budget::new(&Limits::playouts(u64::MAX));
        search.tree.clear();
        for (state, joint) in batch.states.chunks(words).zip(batch.joints.chunks(roles)) {
            search.stepper.machine.advance_from(state, joint);
            batch.roots.push(search.add_root(network, &mut budget));
        }
        std::mem::swap(&mut search.tree, &mut batch.nodes);
        done.send(Batch { spent: budget.spent(), ..batch })?;
    }
    Some(())
}

impl Batch {
    fn new(helper: usize, nodes: Tree) -> Self {
        let (states, joints, roots) = Default::default();
        Self { helper, paths: vec![Path::new(); LEAVES_A_BATCH], states, joints, roots, nodes, spent: 0 }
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
        !self.joints.is_empty()
    }

    fn graft(&mut self, search: &mut Search, scratch: &mut [Vec<u32>; 2], budget: &mut Budget) {
        for (path, root) in self.paths.iter().zip(self.roots.drain(..)) {
            let tree = &mut search.tree;
            path.iter().for_each(|&(_, place)| tree.arms[place].pending -= 1);
            if let Some(root) = root {
                let known = tree.find(self.nodes.state(root));
                let child = known.unwrap_or_else(|| tree.copy_from(&self.nodes, root, 0, scratch));
                search.back_up(path, child, budget);
            }
        }
        self.states.clear();
        self.joints.clear();
    }
}
