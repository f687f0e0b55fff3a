//! What the tree stores.

use std::ops::Range;

use crate::search::Samples;
use crate::{Move, Role};

/// A mean gives each new score at least this weight, which an `f32` can still register.
const SMALLEST_RATE: f32 = 1e-6;

/// Moves `mean` towards `score`, the last of `count` samples.
#[inline]
pub(super) fn average_in(mean: &mut f32, score: f32, count: u32) {
    *mean += (score - *mean) * (1.0 / count as f32).max(SMALLEST_RATE);
}

/// A run of items in one of the tree's vectors.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Span {
    pub start: u32,
    pub len: u32,
}

impl Span {
    #[inline]
    pub fn of(range: Range<usize>) -> Self {
        Self { start: range.start as u32, len: range.len() as u32 }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

/// A node of the young generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct NodeId(pub u32);

impl NodeId {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A stored reference: an index, and the parity of the generation that it points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Link(u32);

impl Link {
    pub const NONE: Self = Self(u32::MAX);

    #[inline]
    pub fn new(index: usize, generation: u64) -> Self {
        Self((index as u32) << 1 | generation as u32 & 1)
    }

    #[inline]
    pub fn index(self) -> Option<usize> {
        (self != Self::NONE).then_some(self.0 as usize >> 1)
    }

    #[inline]
    pub fn points_into(self, generation: u64) -> bool {
        self.0 & 1 == generation as u32 & 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Its moves are not listed yet, or the game is over.
    Leaf,
    /// At most this role has a choice. The arms are its moves, and each links to a node.
    Turn(Role),
    /// Several roles have a choice. The arms are each role's moves in turn, and those of the
    /// first role link to chains of [`Branch`]es.
    Joint,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub state: Span,
    pub arms: Span,
    pub kind: Kind,
    pub visits: u32,
    /// Simulations under way through this node.
    pub pending: u32,
    /// The last descent that passed, to notice a game that can repeat a state.
    pub descent: u32,
    /// In the old generation, its copy in the young one.
    pub copy: Link,
    /// Whether its values are exact.
    pub is_proved: bool,
}

/// A role's part of a node.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Side {
    pub value: f32,
    /// Its move, if it has no choice.
    pub first_move: Move,
    pub move_count: u32,
}

/// A joint move that was tried in a [`Kind::Joint`] node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Branch {
    /// The picks as the digits of one number, the first role's highest.
    pub code: u64,
    pub child: Link,
    pub next: Link,
}

/// One role's move in a node of the tree, with its statistics. Scores run from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Arm {
    mean: f32,
    uncertainty: f32,
    pub(super) prior: f32,
    action: Move,
    visits: u32,
    pending: u16,
    is_proved: bool,
    pub(super) link: Link,
    pub(super) amaf: Samples,
    /// A number for the [`Selection`](super::Selection) rule to keep. It starts at 0.
    pub note: f32,
}

impl Arm {
    const UNTRIED: f32 = 1e6;

    pub(super) fn new(action: Move, mean: f32, prior: f32) -> Self {
        Self {
            mean,
            prior,
            uncertainty: Self::UNTRIED,
            action,
            visits: 0,
            pending: 0,
            is_proved: false,
            link: Link::NONE,
            amaf: Samples::default(),
            note: 0.0,
        }
    }

    /// The move.
    #[inline]
    pub fn action(&self) -> Move {
        self.action
    }

    /// Its mean score. Before its first visit, that of its node.
    #[inline]
    pub fn mean(&self) -> f32 {
        self.mean
    }

    /// Its share of what a [`Predictor`](crate::search::Predictor) gave its node's moves. Without one, all are equal.
    #[inline]
    pub fn prior(&self) -> f32 {
        self.prior
    }

    /// The simulations through it that have ended.
    #[inline]
    pub fn visits(&self) -> u32 {
        self.visits
    }

    /// `1 / sqrt(n)`, where `n` also counts simulations under way. Huge if there are none, and 0 if the mean is proved.
    #[inline]
    pub fn uncertainty(&self) -> f32 {
        self.uncertainty
    }

    /// Whether no simulation has gone through it, or is on its way.
    #[inline]
    pub fn is_untried(&self) -> bool {
        self.uncertainty == Self::UNTRIED
    }

    /// Whether the mean is the exact value of the move.
    #[inline]
    pub fn is_proved(&self) -> bool {
        self.is_proved
    }

    /// Counts a simulation from when it starts, so that the next one of a batch tends elsewhere.
    #[inline]
    pub(super) fn begin_visit(&mut self) {
        self.pending = self.pending.saturating_add(1);
        self.measure_uncertainty();
    }

    /// Takes in a score. A child that other paths have visited too knows better, and gives its own mean.
    #[inline]
    pub(super) fn end_visit(&mut self, score: f32, child: Option<(u32, f32)>) {
        self.pending = self.pending.saturating_sub(1);
        self.visits = self.visits.saturating_add(1);
        match child {
            _ if self.is_proved => {}
            Some((visits, mean)) if visits >= self.visits => self.mean = mean,
            _ => average_in(&mut self.mean, score, self.visits),
        }
    }

    pub(super) fn cancel_visit(&mut self) {
        self.pending = self.pending.saturating_sub(1);
        self.measure_uncertainty();
    }

    pub(super) fn forget_pending(&mut self) {
        if std::mem::take(&mut self.pending) > 0 {
            self.measure_uncertainty();
        }
    }

    #[inline]
    fn measure_uncertainty(&mut self) {
        if !self.is_proved {
            self.uncertainty = (1.0 / (self.visits as f32 + f32::from(self.pending)).sqrt()).min(Self::UNTRIED);
        }
    }

    pub(super) fn prove(&mut self, value: f32) {
        (self.mean, self.uncertainty, self.is_proved) = (value, 0.0, true);
    }

    pub(super) fn forget_proof(&mut self) {
        self.is_proved = false;
        self.measure_uncertainty();
    }
}
