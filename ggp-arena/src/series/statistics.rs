//! Means and their 95% intervals.

use ggp_core::Moments;

/// The 97.5th percentile of the normal distribution.
pub(crate) const NORMAL_975: f64 = 1.959_964;

/// The sums from which a mean goal and its interval follow. Goals come in groups, which are independent of each other.
#[derive(Clone, Copy, Default)]
pub(crate) struct GoalSums {
    /// Of the groups: their totals, their sizes, and the sum of total × size.
    totals: Moments,
    sizes: Moments,
    products: f64,
    latest_mean: f64,
    /// Whether any two groups differ in their means, which the rounded sums cannot tell.
    varies: bool,
}

impl GoalSums {
    pub(crate) fn add(&mut self, goal: f64) {
        self.add_group(goal, 1);
    }

    /// Adds `count` goals that may depend on each other, and have this `total`.
    pub(crate) fn add_group(&mut self, total: f64, count: usize) {
        let size = count as f64;
        self.varies |= self.totals.count > 0 && total / size != self.latest_mean;
        self.latest_mean = total / size;
        self.totals.add(total);
        self.sizes.add(size);
        self.products += total * size;
    }

    pub(crate) fn mean(self) -> f64 {
        self.totals.sum / self.sizes.sum.max(1.0)
    }

    pub(crate) fn ci95(self) -> f64 {
        if self.totals.count < 2 {
            return 100.0;
        }
        if !self.varies {
            let unseen_chance = 1.0 - 0.025_f64.powf(1.0 / self.totals.count as f64);
            return self.mean().max(100.0 - self.mean()) * unseen_chance;
        }
        let variance_of_sum = self.scatter() * self.totals.count as f64 / (self.totals.count - 1) as f64;
        (student_975(self.totals.count as usize - 1) * variance_of_sum.sqrt() / self.sizes.sum).min(100.0)
    }

    /// For scores from 0 to 1: their number, or fewer if the scores of a group are more alike than tosses of a coin.
    #[cfg(any(feature = "tournament", test))]
    pub(crate) fn worth_in_coin_tosses(self) -> f64 {
        let (count, mean) = (self.sizes.sum, self.mean());
        let scatter_of_coins = count * mean * (1.0 - mean);
        // Straight wins or losses cannot show how alike a group is, so each counts as one toss.
        if scatter_of_coins == 0.0 {
            self.totals.count as f64
        } else {
            count / (self.scatter() / scatter_of_coins).max(1.0)
        }
    }

    /// The sum of the squared distances of the groups' totals from what the mean predicts.
    fn scatter(self) -> f64 {
        let mean = self.mean();
        (self.totals.squares - 2.0 * mean * self.products + mean * mean * self.sizes.squares).max(0.0)
    }
}

/// The 97.5th percentile of Student's t, to within 0.001.
fn student_975(freedom: usize) -> f64 {
    match freedom {
        1 => 12.706,
        2 => 4.303,
        3 => 3.182,
        4 => 2.776,
        // The Cornish-Fisher expansion about the normal percentile.
        _ => [1.5895, 2.5558, 2.8225, 2.3723, NORMAL_975].iter().fold(0.0, |sum, term| sum / freedom as f64 + term),
    }
}

#[cfg(test)]
mod tests {
    use super::{GoalSums, student_975};

    #[test]
    fn percentiles_agree_with_the_printed_tables() {
        for (freedom, value) in [(5, 2.571), (10, 2.228), (30, 2.042), (120, 1.980)] {
            assert!((student_975(freedom) - value).abs() < 0.001, "{freedom}");
        }
    }

    #[test]
    fn a_group_is_one_observation() {
        let (mut goals, mut scores) = (GoalSums::default(), GoalSums::default());
        // The means are 100, 100, 50 and 0, whose standard deviation is 47.87. So the interval is 3.182 * 47.87 / 2.
        [200.0, 200.0, 100.0, 0.0].into_iter().for_each(|total| goals.add_group(total, 2));
        assert!((goals.ci95() - 76.16).abs() < 0.01);
        [2.0, 2.0, 2.0, 0.0].into_iter().for_each(|total| scores.add_group(total, 2));
        assert_eq!(scores.worth_in_coin_tosses(), 4.0);
    }

    #[test]
    fn equal_goals_leave_doubt() {
        // Clopper and Pearson's upper limit for no success in ten trials is 0.3085.
        for (goal, half_width) in [(100.0, 30.85), (0.0, 30.85), (50.0, 15.42), (100.0 / 3.0, 20.57)] {
            let mut sample = GoalSums::default();
            (0..10).for_each(|_| sample.add(goal));
            assert!((sample.ci95() - half_width).abs() < 0.01, "{goal}");
        }
    }
}
