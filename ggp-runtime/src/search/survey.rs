//! What a few random playouts show of a game.

use super::{Budget, RandomPlay, Seat};
use crate::Role;

/// A game's habits, as seen in random play from one state. These are samples, and prove nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Survey {
    pub playouts: u32,
    pub mean_length: f32,
    pub shortest: u32,
    pub longest: u32,
    /// The mean logarithm of the product of the numbers of joint moves along a playout.
    pub log_tree_size: f32,
    /// Whether any playout reached a terminal state. If not, the rest says little.
    pub saw_an_end: bool,
    /// Whether two players took turns, without chance, and their scores always had one sum.
    pub is_duel: bool,
    /// Whether several players had a choice in one step.
    pub is_simultaneous: bool,
    /// The fewest steps after which the first player's goal value changed before the end.
    pub first_goal_change: Option<u32>,
    /// Whether that value moves before the end, through several values and in small steps.
    pub has_gradual_goals: bool,
}

impl Survey {
    /// The mean change of a goal value that still counts as gradual.
    const GRADUAL_STEP: u64 = 15;

    /// Runs up to `playouts` playouts from a state, or else the seat's, within a `share` of `whole`. Each spends one.
    pub fn take(seat: &mut Seat, from: Option<&[u64]>, playouts: u32, whole: &mut Budget, share: f64) -> Self {
        let mut budget = whole.part(share);
        let Seat { game, state, machine, rng, .. } = seat;
        let first = Role::new(usize::from(game.chance() == Some(Role::new(0))));
        machine.load(from.unwrap_or(state));
        let mut play = RandomPlay::on(&mut **machine, &**game, rng.clone());
        let mut survey = Self { shortest: u32::MAX, ..Self::default() };
        let (mut steps, mut goal_changes, mut goal_travel) = (0_u64, 0_u64, 0);
        while survey.playouts < playouts && budget.has_more() {
            let (mut length, mut goal) = (0, None);
            loop {
                if play.machine().is_terminal() {
                    survey.saw_an_end = true;
                } else if !budget.has_more() {
                    break;
                } else {
                    let now = play.machine().goal(first);
                    if let Some(before) = goal.replace(now).filter(|&before| before != now) {
                        survey.first_goal_change = Some(survey.first_goal_change.map_or(length, |it| it.min(length)));
                        goal_changes += 1;
                        goal_travel += u64::from(now.abs_diff(before));
                    }
                }
                let mut width = 1.0_f32;
                let joint = play.advance_by(|_, legal, rng| {
                    width *= legal.len() as f32;
                    legal[rng.below(legal.len())]
                });
                if joint.is_none() {
                    break;
                }
                survey.log_tree_size += width.ln();
                length += 1;
            }
            survey.playouts += 1;
            survey.shortest = survey.shortest.min(length);
            survey.longest = survey.longest.max(length);
            steps += u64::from(length);
            budget.spend(1);
        }
        whole.spend(budget.spent());
        let habits = play.habits();
        survey.is_simultaneous = habits.is_simultaneous;
        survey.is_duel =
            game.roles().len() == 2 && game.chance().is_none() && !habits.is_simultaneous && !habits.sum_varies;
        *rng = play.rng;
        let playouts = survey.playouts.max(1) as f32;
        survey.mean_length = steps as f32 / playouts;
        survey.log_tree_size /= playouts;
        survey.has_gradual_goals =
            goal_changes >= 3 * u64::from(survey.playouts.max(1)) && goal_travel <= Self::GRADUAL_STEP * goal_changes;
        survey
    }
}
