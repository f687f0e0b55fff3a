//! Samuel's learning by generalisation (1959): Alpha corrects its polynomial after each move, and Beta holds it to account.

use super::gym::{Champions, Gym};
use super::learner::Learner;
use super::network::{Judge, Network, signed, squash};
use crate::{Options, Setting};

pub(super) const LEARNER: Learner = Learner {
    name: "samuel",
    about: "Alpha-beta over a linear evaluator, learned from backed-up values in self-play",
    inputs: 256,
    lookahead: 2,
    settings: || vec![Setting::number("rate", 0.05, 0.0..=1.0, "The share of each error that is corrected")],
    learn,
};

/// The meetings by which Alpha is judged against Beta.
const SERIES: u32 = 16;
/// A series lost by this many points a meeting is a black mark, and so many marks show that Alpha is on the wrong track.
const CLEAR_LOSS: f32 = -25.0;
const MOST_MARKS: u32 = 3;

struct Rivalry {
    alpha: Network,
    beta: Network,
    marks: u32,
    promotions: u32,
}

impl Rivalry {
    /// Acts on a series in which Alpha led by `lead` points a meeting.
    fn judge(&mut self, lead: f32) {
        if lead > 0.0 {
            (self.beta, self.marks, self.promotions) = (self.alpha.clone(), 0, self.promotions + 1);
        } else if lead <= CLEAR_LOSS {
            self.marks = (self.marks + 1) % MOST_MARKS;
            let terms = self.alpha.weights_mut().skip(1);
            if let (0, Some(leading)) = (self.marks, terms.max_by(|a, b| a.abs().total_cmp(&b.abs()))) {
                *leading = 0.0;
            }
        }
    }
}

/// Moves the estimate of an earlier state, which had `inputs`, towards the score that was backed up later.
fn correct(polynomial: &mut Network, inputs: &mut Vec<f32>, backed_up: f32, rate: f32) {
    let delta = signed(backed_up) - squash(polynomial.output(inputs));
    polynomial.nudge(inputs, rate * delta);
}

/// Alpha's score in a match against Beta, in which it learns.
fn lesson(gym: &mut Gym<'_>, rivalry: &mut Rivalry, rate: f32) -> Option<f32> {
    let [alpha, beta] = &mut gym.judges;
    (alpha.network, beta.network) = (rivalry.alpha.clone(), rivalry.beta.clone());
    let mut earlier = None;
    let watch = |alpha: &mut Judge, state: &[u64], backed_up: Option<f32>| {
        if let Some(backed_up) = backed_up
            && let Some(mut inputs) = earlier.replace(alpha.inputs.read(state).clone())
        {
            correct(&mut alpha.network, &mut inputs, backed_up, rate);
        }
    };
    let [score, _] = gym.sparring.play_watched(gym.role, alpha, beta, &mut gym.budget, watch)?;
    if let Some(mut inputs) = earlier {
        correct(&mut alpha.network, &mut inputs, score, rate);
    }
    rivalry.alpha = alpha.network.clone();
    Some(score)
}

fn series(gym: &mut Gym<'_>, rivalry: &mut Rivalry, rate: f32) -> Option<f32> {
    let meeting = |_| Some(lesson(gym, rivalry, rate)? - gym.play(&rivalry.beta, &rivalry.alpha)?[0]);
    Some((0..SERIES).map(meeting).sum::<Option<f32>>()? / SERIES as f32)
}

fn learn(gym: &mut Gym<'_>, options: &Options) -> Option<Champions> {
    let blank = Network::linear(vec![0.0; gym.inputs]);
    let mut rivalry = Rivalry { alpha: blank.clone(), beta: blank.clone(), marks: 0, promotions: 0 };
    for number in 1_u64.. {
        let Some(lead) = series(gym, &mut rivalry, options.number("rate") as f32) else { break };
        rivalry.judge(lead);
        (gym.progress)(&format!("{number} series of self-play, {} of which improved the weights", rivalry.promotions));
    }
    [rivalry.beta, rivalry.alpha].into_iter().find(|network| *network != blank).map(Champions::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backed_up_score_corrects_each_term_by_its_share() {
        // The sum is 1, which squashes to 1/2. A loss is -1, so delta is -3/2, and the inputs' squares add up to 6.
        let mut polynomial = Network::linear([0.0, 1.0, 1.0]);
        correct(&mut polynomial, &mut vec![1.0, 2.0, -1.0], 0.0, 0.5);
        assert_eq!(polynomial, Network::linear([-0.125, 0.75, 1.125]));
    }

    #[test]
    fn beta_adopts_a_winner_and_three_black_marks_cost_alpha_its_leading_term() {
        let (first, blank) = (Network::linear([9.0, 1.0, -2.0]), Network::linear([0.0; 3]));
        let mut rivalry = Rivalry { alpha: first.clone(), beta: blank.clone(), marks: 0, promotions: 0 };
        [-50.0, -50.0, 0.0].into_iter().for_each(|lead| rivalry.judge(lead));
        assert_eq!(rivalry.beta, blank);
        [10.0, -50.0, -50.0].into_iter().for_each(|lead| rivalry.judge(lead));
        assert_eq!([&rivalry.alpha, &rivalry.beta], [&first; 2]);
        rivalry.judge(-50.0);
        assert_eq!([rivalry.alpha, rivalry.beta], [Network::linear([9.0, 1.0, 0.0]), first]);
    }
}
