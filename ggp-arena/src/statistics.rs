//! Means and their 95% intervals.

/// The 97.5th percentile of the normal distribution.
pub(crate) const NORMAL_975: f64 = 1.959_964;

/// The sums from which a mean goal and its interval follow.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sample {
    count: usize,
    sum: f64,
    squares: f64,
    latest: f64,
    /// Whether any two goals differ, which the rounded sums cannot tell.
    varies: bool,
}

impl Sample {
    pub(crate) fn add(&mut self, goal: f64) {
        self.varies |= self.count > 0 && goal != self.latest;
        self.latest = goal;
        self.count += 1;
        self.sum += goal;
        self.squares += goal * goal;
    }

    pub(crate) fn mean(self) -> f64 {
        self.sum / self.count.max(1) as f64
    }

    pub(crate) fn ci95(self) -> f64 {
        if self.count < 2 {
            return 100.0;
        }
        if !self.varies {
            let unseen_chance = 1.0 - 0.025_f64.powf(1.0 / self.count as f64);
            return self.mean().max(100.0 - self.mean()) * unseen_chance;
        }
        let variance = (self.squares - self.sum * self.mean()).max(0.0) / (self.count - 1) as f64;
        (student_975(self.count - 1) * (variance / self.count as f64).sqrt()).min(100.0)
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
    use super::{Sample, student_975};

    #[test]
    fn percentiles_agree_with_the_printed_tables() {
        for (freedom, value) in [(5, 2.571), (10, 2.228), (30, 2.042), (120, 1.980)] {
            assert!((student_975(freedom) - value).abs() < 0.001, "{freedom}");
        }
    }

    #[test]
    fn equal_goals_leave_doubt() {
        // Clopper and Pearson's upper limit for no success in ten trials is 0.3085.
        for (goal, half_width) in [(100.0, 30.85), (0.0, 30.85), (50.0, 15.42), (100.0 / 3.0, 20.57)] {
            let mut sample = Sample::default();
            (0..10).for_each(|_| sample.add(goal));
            assert!((sample.ci95() - half_width).abs() < 0.01, "{goal}");
        }
    }
}
