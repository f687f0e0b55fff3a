//! Best-first search over a puzzle's states, each visited once.

use std::collections::VecDeque;

use ggp_core::BitSet;

use super::{SOLO, Trail};
use crate::Move;
use crate::search::{Budget, Evaluator, StateTable, Table, key_without};

/// Estimates are told apart to a quarter of a point, so that the queue can be a row of buckets.
const BUCKETS_A_POINT: f32 = 4.0;
const BUCKETS: usize = 401;

/// Which of several equally good states is expanded first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ties {
    /// Breadth first.
    Oldest,
    /// Depth first.
    Newest,
}

#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    action: Move,
}

pub(super) struct BestFirst {
    ties: Ties,
    nodes: StateTable<Node>,
    /// The hashes of the states without their ignored bits. A search that ignores any proves nothing.
    seen_in_part: Table<()>,
    open: Vec<VecDeque<u32>>,
    /// No higher bucket holds anything.
    top: usize,
    is_started: bool,
    is_full: bool,
}

impl BestFirst {
    pub fn new(ties: Ties) -> Self {
        let (nodes, seen_in_part) = Default::default();
        Self {
            ties,
            nodes,
            seen_in_part,
            open: vec![VecDeque::new(); BUCKETS],
            top: 0,
            is_started: false,
            is_full: false,
        }
    }

    /// The next run begins at the root. The clearing is left until then, when it counts against a budget.
    pub fn restart(&mut self) {
        (self.is_started, self.is_full) = (false, false);
    }

    pub fn is_full(&self) -> bool {
        self.is_full
    }

    /// Goes on searching, and says whether every state has been seen. States that differ only in `ignored` count as one.
    pub fn run(
        &mut self,
        trail: &mut Trail,
        evaluator: &mut dyn Evaluator,
        ignored: Option<&BitSet>,
        budget: &mut Budget,
        memory: usize,
    ) -> bool {
        if !self.is_started {
            *self = Self { is_started: true, ..Self::new(self.ties) };
            trail.machine.load(&trail.root);
            self.visit(trail, evaluator, ignored, 0, Move::default());
        }
        let mut moves = Vec::new();
        loop {
            self.is_full = self.bytes() > memory;
            if self.is_full {
                return false;
            }
            let Some((bucket, parent)) = self.pop() else { return true };
            trail.machine.load(self.nodes.state(parent as usize));
            trail.machine.legal(SOLO).clone_into(&mut moves);
            if moves.is_empty() {
                trail.finish(|| self.line_to(parent));
            }
            trail.rng.shuffle(&mut moves);
            for &action in &moves {
                if !trail.may_step(budget) {
                    self.push(bucket, parent);
                    return false;
                }
                trail.machine.load(self.nodes.state(parent as usize));
                trail.machine.advance(&[action]);
                self.visit(trail, evaluator, ignored, parent, action);
            }
        }
    }

    fn bytes(&self) -> usize {
        self.nodes.bytes() + self.nodes.len() * 2 * size_of::<u32>() + self.seen_in_part.bytes()
    }

    fn visit(
        &mut self,
        trail: &mut Trail,
        evaluator: &mut dyn Evaluator,
        ignored: Option<&BitSet>,
        parent: u32,
        action: Move,
    ) {
        if trail.machine.is_terminal() {
            let last = (self.nodes.len() > 0).then_some(action);
            trail.finish(|| self.line_to(parent).into_iter().chain(last).collect());
        } else if !trail.is_hopeless()
            && ignored.is_none_or(|bits| self.seen_in_part.insert(key_without(bits, trail.machine.state()), ()))
            && self.nodes.insert_if_new(trail.machine.state(), Node { parent, action })
        {
            let estimate = evaluator.evaluate(&mut *trail.machine, SOLO, &mut trail.rng);
            self.push(((estimate * BUCKETS_A_POINT) as usize).min(BUCKETS - 1), self.nodes.len() as u32 - 1);
        }
    }

    fn push(&mut self, bucket: usize, node: u32) {
        self.open[bucket].push_back(node);
        self.top = self.top.max(bucket);
    }

    fn pop(&mut self) -> Option<(usize, u32)> {
        self.top = self.open[..=self.top].iter().rposition(|bucket| !bucket.is_empty())?;
        let bucket = &mut self.open[self.top];
        Some((self.top, if self.ties == Ties::Oldest { bucket.pop_front() } else { bucket.pop_back() }?))
    }

    fn line_to(&self, mut node: u32) -> Vec<Move> {
        let mut moves = Vec::new();
        while node != 0 {
            moves.push(self.nodes.value(node as usize).action);
            node = self.nodes.value(node as usize).parent;
        }
        moves.reverse();
        moves
    }
}
