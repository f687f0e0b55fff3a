//! Ratings on the Elo scale: the Bradley-Terry model, fitted to all matches at once.

use std::f64::consts::LN_10;

use crate::series::statistics::NORMAL_975;

const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

/// All the matches of two agents.
pub(super) struct Meeting {
    pub(super) agents: [usize; 2],
    pub(super) matches: f64,
    /// Of the first agent, with a half for each draw.
    pub(super) points: f64,
}

/// The share of the points that goes with a lead of `elo`.
pub(super) fn expected_score(elo: f64) -> f64 {
    logistic(elo / ELO_PER_LOGIT)
}

fn logistic(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}

/// Each agent's rating, and half the width of its 95% interval. The ratings have a mean of 0.
pub(super) fn rate(agents: usize, meetings: &[Meeting]) -> Vec<(f64, f64)> {
    let mut strengths = vec![0.0; agents];
    let mut covariance = Vec::new();
    // Newton's method. Short steps keep it from overshooting where the likelihood is flat.
    for _ in 0..200 {
        let (gradient, information) = derivatives(&strengths, meetings);
        covariance = invert(information);
        let step: Vec<f64> = covariance.iter().map(|row| row.iter().zip(&gradient).map(|(a, b)| a * b).sum()).collect();
        let longest = step.iter().fold(0.0, |longest: f64, change| longest.max(change.abs()));
        strengths.iter_mut().zip(step).for_each(|(strength, change)| *strength += change / longest.max(1.0));
        if longest < 1e-9 {
            break;
        }
    }
    let mean = |values: &[f64]| values.iter().sum::<f64>() / agents as f64;
    let with_mean: Vec<_> = covariance.iter().map(|row| mean(row)).collect();
    let rating = |agent: usize| {
        let variance = covariance[agent][agent] - 2.0 * with_mean[agent] + mean(&with_mean);
        (ELO_PER_LOGIT * (strengths[agent] - mean(&strengths)), ELO_PER_LOGIT * NORMAL_975 * variance.max(0.0).sqrt())
    };
    (0..agents).map(rating).collect()
}

/// The gradient of the log-likelihood, and the Fisher information.
fn derivatives(strengths: &[f64], meetings: &[Meeting]) -> (Vec<f64>, Vec<Vec<f64>>) {
    let mut gradient = vec![0.0; strengths.len()];
    let mut information = vec![gradient.clone(); strengths.len()];
    // One imagined draw against a strength of 0 keeps the rating of an unbeaten agent finite.
    for (agent, &strength) in strengths.iter().enumerate() {
        let expected = logistic(strength);
        gradient[agent] = 0.5 - expected;
        information[agent][agent] = expected * (1.0 - expected);
    }
    for &Meeting { agents: [first, second], matches, points } in meetings {
        let expected = logistic(strengths[first] - strengths[second]);
        let (surprise, weight) = (points - matches * expected, matches * expected * (1.0 - expected));
        for (one, other, sign) in [(first, second, 1.0), (second, first, -1.0)] {
            gradient[one] += sign * surprise;
            information[one][one] += weight;
            information[one][other] -= weight;
        }
    }
    (gradient, information)
}

/// Gauss-Jordan elimination in place. The matrix is positive definite, so no pivot is zero.
fn invert(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for pivot in 0..matrix.len() {
        let mut scaled = std::mem::take(&mut matrix[pivot]);
        let divisor = std::mem::replace(&mut scaled[pivot], 1.0);
        scaled.iter_mut().for_each(|value| *value /= divisor);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&scaled).for_each(|(value, scaled)| *value -= factor * scaled);
        }
        matrix[pivot] = scaled;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::{Meeting, rate};

    #[track_caller]
    fn assert_rates(meetings: &[(usize, usize, f64, f64)], expected: &[(f64, f64)]) {
        let meeting = |&(first, second, matches, points)| Meeting { agents: [first, second], matches, points };
        let ratings = rate(expected.len(), &meetings.iter().map(meeting).collect::<Vec<_>>());
        let is_close = |(a, b): (&(f64, f64), &(f64, f64))| (a.0 - b.0).abs() < 0.05 && (a.1 - b.1).abs() < 0.05;
        assert!(ratings.iter().zip(expected).all(is_close), "{ratings:?}");
    }

    #[test]
    fn three_points_in_four_are_a_lead_of_191() {
        // The lead is 400 log10(3), and its standard error 173.7 / sqrt(1,000,000 * 0.75 * 0.25).
        assert_rates(&[(0, 1, 1e6, 7.5e5)], &[(95.42, 0.39), (-95.42, 0.39)]);
    }

    /// The expected values are from SciPy's BFGS, with the Hessian by finite differences.
    #[test]
    fn ratings_agree_with_a_general_optimiser() {
        assert_rates(
            &[(0, 1, 40.0, 28.5), (0, 2, 20.0, 19.0), (1, 2, 30.0, 17.5)],
            &[(166.06, 73.87), (-31.45, 59.86), (-134.61, 75.24)],
        );
        assert_rates(&[(0, 1, 10.0, 10.0)], &[(290.25, 270.31), (-290.25, 270.31)]);
    }
}
