//! One entrant's results.

use ggp_runtime::Role;

use crate::series::repeats::{self, Evidence, Trace};
use crate::series::statistics::GoalSums;
use crate::{Lapse, Record};

/// One entrant's results over some matches.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// Its goal in each match.
    pub goals: Vec<u8>,
    /// Its role in each match.
    pub roles: Vec<Role>,
    /// How often it overran a clock.
    pub late: usize,
    /// How many of its moves were illegal or missing.
    pub illegal: usize,
    /// In how many matches it panicked or stopped answering.
    pub crashes: usize,
    /// What tells each match from its repeats.
    pub(crate) traces: Vec<Trace>,
    /// Whether the matches of a round share a random opening.
    pub(crate) is_paired: bool,
}

impl Standing {
    pub(crate) fn count(&mut self, record: &Record, role: Role) {
        self.goals.push(record.goals[role.index()]);
        self.roles.push(role);
        self.late += usize::from(record.late_starts.contains(&role));
        self.crashes += usize::from(record.crashes.iter().any(|&(crashed, _)| crashed == role));
        for lapse in record.steps.iter().filter_map(|plays| plays[role.index()].lapse) {
            match lapse {
                Lapse::Late => self.late += 1,
                Lapse::Illegal | Lapse::Missing => self.illegal += 1,
            }
        }
    }

    /// The mean of its goals, or 0 before any match.
    pub fn mean_goal(&self) -> f64 {
        mean(&self.goals)
    }

    /// The mean of its goals in one role, if it has played that.
    pub fn mean_goal_as(&self, role: Role) -> Option<f64> {
        let in_role = self.goals.iter().zip(&self.roles).filter(|(_, it)| **it == role);
        self.roles.contains(&role).then(|| mean(in_role.map(|(goal, _)| goal)))
    }

    /// Half the width of Student's 95% interval for the mean goal. It is at most 100, the whole scale,
    /// which is also the answer for fewer than two matches.
    ///
    /// If all goals are equal, Student's interval has no width. This is then how far the mean would move if the
    /// farthest goal had the largest chance that so many matches miss one time in forty.
    ///
    /// It rests only on the [counted](Self::counted) matches, and those that share an opening are one observation.
    pub fn ci95(&self) -> f64 {
        let mut evidence = Evidence::default();
        for ((&goal, trace), novelty) in self.goals.iter().zip(&self.traces).zip(repeats::judge(&self.traces)) {
            if novelty.is_counted {
                evidence.add(goal.into(), self.is_paired.then_some((0, trace.round)));
            }
        }
        evidence.sample().ci95()
    }

    /// The number of its matches that differ in their seating or their moves.
    pub fn distinct(&self) -> usize {
        repeats::judge(&self.traces).iter().filter(|novelty| novelty.is_distinct).count()
    }

    /// The number of its matches that are evidence. The rest are rounds that players without chance only repeated.
    pub fn counted(&self) -> usize {
        repeats::judge(&self.traces).iter().filter(|novelty| novelty.is_counted).count()
    }
}

fn mean<'a>(goals: impl IntoIterator<Item = &'a u8>) -> f64 {
    let mut sums = GoalSums::default();
    goals.into_iter().for_each(|&goal| sums.add(goal.into()));
    sums.mean()
}

#[cfg(test)]
mod tests {
    use super::Standing;
    use crate::series::repeats::{Chance, Trace};

    #[test]
    fn the_interval_of_a_small_sample() {
        // The standard deviation is 47.87, so the interval is 3.182 * 47.87 / 2.
        let traces = (0..4).map(|round| Trace { round, setup: 0, moves: 0, chance: Chance::Dice }).collect();
        let standing = Standing { goals: vec![100, 100, 50, 0], traces, ..Standing::default() };
        assert_eq!(standing.mean_goal(), 62.5);
        assert!((standing.ci95() - 76.16).abs() < 0.01);
    }
}
