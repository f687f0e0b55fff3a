//! Stopping playouts before the game ends.

use crate::search::Survey;

/// A playout that is cut off early still makes this many steps.
const FEWEST_STEPS: u32 = 10;

/// When a playout stops and the evaluator gives the scores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cutoff {
    /// Playouts run to the end.
    #[default]
    Never,
    /// After this many joint moves. With 0 the evaluator judges each leaf itself.
    After(u32),
    /// The early cut-offs of Finnsson, "Generalized Monte-Carlo tree search extensions for general
    /// game playing", 2012, placed by random playouts at the start of the match.
    ///
    /// If goal values change gradually, a playout stops one round after they could first have changed.
    /// Otherwise, if the length of games varies, it may be as long as the shortest game and a third of
    /// the way to the longest. Both count from the leaf, so late in a match playouts reach the end.
    Early,
}

impl Cutoff {
    /// The steps that a playout may make.
    pub(super) fn steps(self, survey: Option<&Survey>, roles: usize) -> Option<u32> {
        match self {
            Self::Never => None,
            Self::After(steps) => Some(steps),
            Self::Early => {
                let survey = survey?;
                let steps = match survey.first_goal_change.filter(|_| survey.has_gradual_goals) {
                    Some(first_change) => first_change + roles as u32,
                    None => {
                        let interval = survey.longest.checked_sub(survey.shortest).filter(|&steps| steps >= 3)?;
                        survey.shortest + interval / 3
                    }
                };
                Some(steps.max(FEWEST_STEPS))
            }
        }
    }
}
