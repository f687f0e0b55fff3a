//! How many leaves a batch has, and how many lanes each gets.

use std::time::{Duration, Instant};

use super::LanePlayouts;
use crate::Mask;
use crate::search::Budget;

/// The playouts for each leaf until costs have been measured, which takes a clock.
const UNTIMED_EACH: usize = 8;
/// The weight of the last batch in the running costs.
const COST_RATE: f32 = 0.1;
/// A small tree is given few leaves at once, since each result should steer the next descents.
const FEWEST_LEAVES: usize = 32;
const FEWEST_COUNTED_LEAVES: usize = 4;
const VISITS_FOR_A_LEAF: usize = 8;
/// However many playouts a leaf gets, they are worth about this many leaves of one playout.
const MOST_WORTH: f32 = 16.0;

pub(super) struct Pace {
    fixed_each: Option<usize>,
    /// The seconds that the playouts of a batch take.
    batch_cost: Option<f32>,
    /// The seconds that the tree takes for one leaf.
    leaf_cost: Option<f32>,
    began: Option<Instant>,
    /// When the last batch's playouts ended, and how many leaves it had.
    ended: Option<(Instant, usize)>,
}

fn average_in(cost: &mut Option<f32>, seconds: f32) {
    // A thread that was put to sleep would otherwise seem to have met one very dear batch.
    *cost = Some(cost.map_or(seconds, |cost| cost + COST_RATE * (seconds.min(4.0 * cost) - cost)).max(1e-9));
}

impl Pace {
    pub fn new(fixed_each: Option<usize>) -> Self {
        Self { fixed_each, batch_cost: None, leaf_cost: None, began: None, ended: None }
    }

    pub fn begin_search(&mut self) {
        self.ended = None;
        // Playouts shorten as the match goes on, so lanes that were too slow get another chance.
        self.batch_cost = self.batch_cost.map(|cost| cost * 0.9);
    }

    /// The leaves of the next batch and the lanes for each, or `None` if it would not fit in the budget.
    pub fn shape(&mut self, budget: &Budget, visits: u32, threads: usize) -> Option<(usize, usize)> {
        if budget.time_left().zip(self.batch_cost).is_some_and(|(left, cost)| left.as_secs_f32() < cost) {
            return None;
        }
        let (leaves, each) = if budget.count_left().is_some() {
            // Where playouts are counted, idle lanes cost nothing and a new leaf is worth most.
            ((visits as usize / VISITS_FOR_A_LEAF).max(FEWEST_COUNTED_LEAVES), 1)
        } else {
            // A batch takes as long however few its leaves, so the tree may double with each.
            let leaves = (visits as usize).max(FEWEST_LEAVES);
            (leaves, self.best_each(threads).max((Mask::LANES / leaves).next_power_of_two()))
        };
        let each = self.fixed_each.unwrap_or(each);
        let affordable =
            budget.count_left().map_or(usize::MAX, |left| (left / each as u64).min(Mask::LANES as u64) as usize);
        (affordable > 0).then(|| (leaves.min(Mask::LANES / each).min(affordable), each))
    }

    /// With `n` playouts worth `n / (1 + n / k)` leaves of one, the best `n` is the root of `k` times the ratio of costs.
    /// One thread walks the tree, so `n` is also large enough to keep the others busy.
    fn best_each(&self, threads: usize) -> usize {
        let Some((leaf, batch)) = self.leaf_cost.zip(self.batch_cost) else { return UNTIMED_EACH };
        let ratio = leaf * Mask::LANES as f32 / batch;
        let best = (MOST_WORTH * ratio).sqrt().max((threads - 1) as f32 * ratio);
        ((best / std::f32::consts::SQRT_2) as usize).clamp(1, LanePlayouts::MOST_EACH).next_power_of_two()
    }

    pub fn leave_out(&mut self, time: Duration) {
        self.ended.iter_mut().for_each(|(ended, _)| *ended += time);
    }

    pub fn begin_playouts(&mut self, budget: &Budget) {
        self.began = budget.is_timed().then(Instant::now);
        if let Some((now, (ended, leaves))) = self.began.zip(self.ended) {
            average_in(&mut self.leaf_cost, (now - ended).as_secs_f32() / leaves as f32);
        }
    }

    pub fn end_playouts(&mut self, leaves: usize, is_complete: bool) {
        let Some(began) = self.began else { return };
        let now = Instant::now();
        let seconds = (now - began).as_secs_f32();
        if is_complete {
            average_in(&mut self.batch_cost, seconds);
        } else if self.ended.is_none() {
            // Not even one batch fitted in the search.
            self.batch_cost = Some(2.0 * seconds);
        }
        self.ended = Some((now, leaves));
    }
}
