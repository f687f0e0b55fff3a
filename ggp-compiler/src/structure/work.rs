//! Sharing an agent's [`Limits`] among the parts of an analysis.

use std::time::{Duration, Instant};

use crate::view::GroundRules;
use crate::{Allowance, Sheet};
use ggp_core::{Budget, Declined, Game, Limits, Stop};

/// The steps of grounding or proving that one playout of a count pays for.
const STEPS_FOR_A_PLAYOUT: u64 = 20_000;
/// No part takes more steps than this, whatever the limits.
const MOST_STEPS: u64 = 60_000_000;
/// The proofs that facts exclude each other cannot be cancelled, so they start only with this much to spare.
const EXCLUSION_STEPS: usize = 6_000_000;
const EXCLUSION_TIME: Duration = Duration::from_secs(1);
/// Reading the sheet of a generated game cannot be interrupted, and is taken to cost this much for each byte.
const TIME_FOR_A_BYTE: Duration = Duration::from_nanos(500);

/// The ground rules of `game`, if they can be had within `limits`.
///
/// A playout of a count pays for 20,000 steps of grounding, and the most is 60 million. The refusal is fit for
/// [`Agent::start`](ggp_core::Agent::start).
pub fn ground_rules(game: &dyn Game, limits: &Limits) -> Result<GroundRules, Declined> {
    let work = Work::new(limits);
    let rules = work.sheet(game).and_then(|sheet| sheet.ground_rules(&work.allowance(1.0)).ok());
    rules.ok_or_else(|| Declined::new("this agent needs the game's ground rules, which are too large for its limits"))
}

/// What is left of some limits. Only sampling uses up a count: each other part may take as much as the count pays for.
pub struct Work {
    /// What is left for sampling.
    pub budget: Budget,
    stop: Stop,
}

/// The steps that one part may still take.
pub struct Steps {
    left: usize,
    budget: Budget,
}

impl Work {
    /// The time starts now.
    pub fn new(limits: &Limits) -> Self {
        Self { budget: Budget::new(limits), stop: limits.stop.clone().unwrap_or_default() }
    }

    /// The sheet of `game`, if there is time to read it.
    pub fn sheet(&self, game: &dyn Game) -> Option<Sheet> {
        let needed = TIME_FOR_A_BYTE.saturating_mul(game.rules().len().try_into().ok()?);
        let needed = if game.sheet_slot().get().is_some() { Duration::ZERO } else { needed };
        self.affords(0, needed).then(|| Sheet::of(game).ok())?
    }

    /// For the compiler: a `share` of the time that is left, and of the steps.
    pub fn allowance(&self, share: f64) -> Allowance {
        let allowance = Allowance::new().with_stop(self.stop.clone()).with_work(self.steps(share).left);
        match self.budget.time_left() {
            Some(left) => allowance.with_deadline(Instant::now() + left.mul_f64(share)),
            None => allowance,
        }
    }

    /// Whether there is room for work that cannot be interrupted.
    fn affords(&self, steps: usize, time: Duration) -> bool {
        let has_time = self.budget.time_left().is_none_or(|left| left > time);
        has_time && !self.stop.is_raised() && self.steps(1.0).left >= steps
    }

    /// The groups of facts that exclude each other, if there is room to prove them.
    pub fn exclusive_groups(&self, rules: &GroundRules) -> Option<Vec<Vec<usize>>> {
        self.affords(EXCLUSION_STEPS, EXCLUSION_TIME).then(|| rules.exclusive_groups())
    }

    /// A `share` of the time that is left, and of the steps.
    pub fn steps(&self, share: f64) -> Steps {
        let paid = self.budget.count_left().map_or(MOST_STEPS, |count| count.saturating_mul(STEPS_FOR_A_PLAYOUT));
        Steps { left: (paid.min(MOST_STEPS) as f64 * share) as usize, budget: self.budget.part(share) }
    }
}

impl Steps {
    /// So many, with no clock.
    pub(super) fn new(count: usize) -> Self {
        Self { left: count, budget: Budget::new(&Limits::playouts(u64::MAX)) }
    }

    pub(super) fn left(&self) -> usize {
        self.left
    }

    /// Charges for `steps`. Gives `None` once the part must end.
    pub fn take(&mut self, steps: usize) -> Option<()> {
        self.left = self.left.saturating_sub(steps);
        (self.left > 0 && self.budget.has_more()).then_some(())
    }
}
