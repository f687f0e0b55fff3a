//! Trying evaluators in quick matches against a constant one.

use ggp_runtime::search::{Budget, Constant};
use ggp_runtime::{Machine, Role, Start};

use crate::parts::Sparring;

/// What is expected of an entrant counts for this many matches.
const PRIOR_MATCHES: f32 = 4.0;
/// No entrant plays more matches than this in one stage, however long the clock.
const MOST_ROUNDS: usize = 200;

/// An entrant's scores.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Record {
    sum: f32,
    matches: f32,
}

impl Record {
    /// For an entrant whose values have this correlation with the score in random play.
    pub fn seeded(correlation: f32) -> Self {
        Self { sum: PRIOR_MATCHES * (50.0 + 50.0 * correlation), matches: PRIOR_MATCHES }
    }

    pub fn mean(self) -> f32 {
        self.sum / self.matches
    }
}

/// Matches in the role of a [`Start`]. `judge` gives an entrant's value of a state, by the entrant's number.
pub(crate) struct Trials<J> {
    sparring: Sparring,
    role: Role,
    judge: J,
    pub records: Vec<Record>,
}

impl<J: FnMut(usize, &mut dyn Machine) -> f32 + Send> Trials<J> {
    pub fn new(start: &Start, records: Vec<Record>, judge: J) -> Self {
        Self { sparring: Sparring::new(start), role: start.role, judge, records }
    }

    /// Lets each of `entrants` play in turn, until the budget ends.
    pub fn play(&mut self, entrants: &[usize], budget: &mut Budget) {
        for &entrant in entrants.iter().cycle().take(MOST_ROUNDS * entrants.len()) {
            let mut own = |machine: &mut dyn Machine, _: Role| (self.judge)(entrant, machine);
            let Some([score, _]) = self.sparring.play(self.role, &mut own, &mut Constant, budget) else { return };
            self.records[entrant].sum += score;
            self.records[entrant].matches += 1.0;
        }
    }

    /// The best of `entrants`, by stages that each drop the worse half. Ties go to the earlier.
    pub fn knock_out(&mut self, mut entrants: Vec<usize>, budget: &mut Budget) -> Option<usize> {
        while entrants.len() > 1 {
            let stages = entrants.len().next_power_of_two().ilog2();
            let mut stage = budget.part(1.0 / f64::from(stages));
            self.play(&entrants, &mut stage);
            budget.spend(stage.spent());
            entrants.sort_by(|&a, &b| self.records[b].mean().total_cmp(&self.records[a].mean()));
            entrants.truncate(entrants.len().div_ceil(2));
        }
        entrants.pop()
    }

    /// Whether any match has ended.
    pub fn has_played(&self) -> bool {
        self.records.iter().any(|record| record.matches > PRIOR_MATCHES)
    }
}
