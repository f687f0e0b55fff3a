//! Many leaves in a batch, each played out in a block of lanes.

mod mast;
mod pace;
mod results;

use std::time::Duration;

use self::mast::LaneMast;
use self::pace::Pace;
use self::results::Results;
use super::batch::{Batch, Credits, Simulator};
use super::scalar::Scalar;
use crate::search::Budget;
use crate::{Game, Lanes, Mask, Rng, Role, Simd};

/// The share of a playout's variance that lies between leaves, and that no number of playouts averages away.
const LEAF_VARIANCE: f32 = 0.13;

/// How [`Mcts`](super::Mcts) plays out its leaves in lanes.
///
/// A leaf's playouts count as one visit, with their mean as its score. That varies less than one
/// playout does, so selection explores less: see [`Bandit::noise`](super::Bandit::noise).
#[derive(Clone, Copy, Debug, Default)]
pub struct LanePlayouts {
    each: Option<usize>,
    pub(super) epsilon: Option<f32>,
    simd: Option<Simd>,
}

impl LanePlayouts {
    /// The most playouts for one leaf.
    const MOST_EACH: usize = u64::BITS as usize;

    /// Uniform playouts. Under a clock, their number for each leaf follows what playouts and descents are seen to cost.
    pub fn new() -> Self {
        Self::default()
    }

    /// Fixes the playouts for each leaf, rounded up to a power of two and at most 64.
    #[must_use]
    pub fn with_each(self, playouts: usize) -> Self {
        Self { each: Some(playouts.clamp(1, Self::MOST_EACH).next_power_of_two()), ..self }
    }

    /// Plays [`Mast::greedy`](crate::search::Mast::greedy) in every lane.
    #[must_use]
    pub fn with_mast(self, epsilon: f32) -> Self {
        Self { epsilon: Some(epsilon), ..self }
    }

    /// Sets the instructions to use. The default is [`Simd::best`].
    #[must_use]
    pub fn with_simd(self, simd: Simd) -> Self {
        Self { simd: Some(simd), ..self }
    }
}

pub(super) struct InLanes {
    lanes: Lanes,
    /// For when a batch would take more than what is left of the time or the count.
    scalar: Scalar,
    mast: Option<LaneMast>,
    results: Results,
    pace: Pace,
    /// The playouts for each leaf of this batch, or `None` if it goes to `scalar`.
    each: Option<usize>,
    cutoff: Option<u32>,
    roles: usize,
}

impl InLanes {
    /// The simulator in lanes, or `scalar` itself if the engine has none.
    pub fn or_scalar(
        game: &dyn Game,
        options: LanePlayouts,
        scalar: Scalar,
        keeps_credits: bool,
    ) -> Box<dyn Simulator> {
        let Some(lanes) = game.lanes(options.simd.unwrap_or_else(Simd::best)) else { return Box::new(scalar) };
        let roles = game.roles().len();
        let move_counts: Vec<usize> = Role::all(roles).map(|role| game.move_count(role).unwrap_or(0)).collect();
        let mast = options.epsilon.map(|epsilon| LaneMast::new(&move_counts, game.chance(), epsilon));
        let results = Results::new(&move_counts, keeps_credits || mast.is_some());
        Box::new(Self { lanes, scalar, mast, results, pace: Pace::new(options.each), each: None, cutoff: None, roles })
    }

    /// Plays every leaf to its end, unless the budget ends first.
    #[inline(always)]
    fn play_out(&mut self, batch: &Batch, each: usize, budget: &mut Budget) -> bool {
        let block = |index: usize| Mask::range(index * each..(index + 1) * each);
        let mut waiting: Vec<_> =
            batch.leaves.iter().enumerate().map(|(i, leaf)| (block(i), batch.state(leaf))).collect();
        // The lanes that started together, by the step at which they did.
        let mut started = Vec::new();
        for step in 0_u32.. {
            if !waiting.is_empty() {
                let lanes = self.lanes.start(&waiting);
                waiting.retain(|&(block, _)| (block & lanes).is_empty());
                started.resize(step as usize, Mask::NONE);
                started.push(lanes);
            }
            self.lanes.look();
            if let Some(&lanes) = self.cutoff.and_then(|steps| started.get(step.checked_sub(steps)? as usize)) {
                self.lanes.stop(lanes);
            }
            if self.lanes.running().is_empty() && waiting.is_empty() {
                return true;
            }
            if !budget.has_more() {
                break;
            }
            if let Some(mast) = &mut self.mast {
                mast.narrow(&mut self.lanes);
            }
            self.lanes.sample();
            self.results.record_moves(&mut self.lanes);
            self.lanes.advance();
        }
        false
    }
}

impl Simulator for InLanes {
    fn leaves_wanted(&mut self, budget: &Budget, visits: u32, threads: usize) -> usize {
        let shape = self.pace.shape(budget, visits, threads);
        self.each = shape.map(|(_, each)| each);
        shape.map_or_else(|| self.scalar.leaves_wanted(budget, visits, threads), |(leaves, _)| leaves)
    }

    fn run(&mut self, batch: &mut Batch, rng: &mut Rng, budget: &mut Budget) {
        let Some(each) = self.each else { return self.scalar.run(batch, rng, budget) };
        let used = batch.leaves.len() * each;
        self.pace.begin_playouts(budget);
        self.lanes.reset(rng);
        let is_complete = self.lanes.simd().run(
            #[inline(always)]
            || {
                self.results.clear();
                if !self.play_out(batch, each, budget) {
                    return false;
                }
                self.results.record_goals(&mut self.lanes, Mask::range(0..used));
                for leaf in 0..batch.leaves.len() {
                    batch.scores.extend(Role::all(self.roles).map(|role| self.results.score(role, leaf, each)));
                }
                if let Some(mast) = &mut self.mast {
                    mast.learn(&self.results, rng);
                }
                true
            },
        );
        self.pace.end_playouts(batch.leaves.len(), is_complete);
        budget.spend(if is_complete { used as u64 } else { 0 });
    }

    fn credit(&self, batch: &Batch, leaf: usize, credits: &mut Credits) {
        let Some(each) = self.each else { return self.scalar.credit(batch, leaf, credits) };
        self.lanes.simd().run(
            #[inline(always)]
            || self.results.credit(leaf, each, credits),
        );
    }

    fn noise(&self) -> f32 {
        self.each.map_or(1.0, |each| (LEAF_VARIANCE + (1.0 - LEAF_VARIANCE) / each as f32).sqrt())
    }

    fn has_waited(&mut self, time: Duration) {
        self.pace.leave_out(time);
    }

    fn wants_plays(&self) -> bool {
        self.each.is_none() && self.scalar.wants_plays()
    }

    fn prepare(&mut self, cutoff: Option<u32>, has_moved: bool) {
        self.cutoff = cutoff;
        self.scalar.prepare(cutoff, has_moved);
        self.pace.begin_search();
    }
}
