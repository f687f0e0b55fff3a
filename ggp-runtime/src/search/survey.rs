//! What a few random playouts show of a game.

use super::{Budget, Seat};
use crate::{MAX_PLAYOUT_LENGTH, Move, Role};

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
    /// The fewest steps after which the first player's goal value changed before the end.
    pub first_goal_change: Option<u32>,
    /// Whether that value moves before the end, through several values and in small steps.
    pub has_gradual_goals: bool,
}

impl Survey {
    /// The mean change of a goal value that still counts as gradual.
    const GRADUAL_STEP: u64 = 15;

    /// Runs up to `playouts` playouts from a state, or else the seat's, and spends one from `budget` for each.
    pub fn take(seat: &mut Seat, from: Option<&[u64]>, playouts: u32, budget: &mut Budget) -> Self {
        let Seat { game, state, machine, rng, .. } = seat;
        let (state, chance) = (from.unwrap_or(state), game.chance());
        let first = Role::new(usize::from(chance == Some(Role::new(0))));
        let is_duel = machine.role_count() == 2 && chance.is_none();
        let mut survey = Self { shortest: u32::MAX, is_duel, ..Self::default() };
        let mut joint = vec![Move::default(); machine.role_count()];
        let (mut steps, mut goal_changes, mut goal_travel) = (0_u64, 0_u64, 0);
        let mut sum = None;
        while survey.playouts < playouts && budget.has_more() {
            machine.load(state);
            let (mut length, mut goal) = (0, None);
            while length < MAX_PLAYOUT_LENGTH && !machine.is_terminal() && budget.has_more() {
                let now = machine.goal(first);
                if let Some(before) = goal.replace(now).filter(|&before| before != now) {
                    survey.first_goal_change = Some(survey.first_goal_change.map_or(length, |first| first.min(length)));
                    goal_changes += 1;
                    goal_travel += u64::from(now.abs_diff(before));
                }
                let mut width = 1.0;
                for (role, chosen) in Role::all(joint.len()).zip(&mut joint) {
                    let legal = machine.legal(role);
                    survey.is_duel &= width <= 1.0 || legal.len() <= 1;
                    width *= legal.len() as f32;
                    *chosen = rng.choose(legal).copied().unwrap_or_default();
                }
                if width == 0.0 {
                    break;
                }
                survey.log_tree_size += width.ln();
                machine.advance(&joint);
                length += 1;
            }
            survey.saw_an_end |= machine.is_terminal();
            if survey.is_duel && machine.is_terminal() {
                let found = machine.goal(Role::new(0)) + machine.goal(Role::new(1));
                survey.is_duel = *sum.get_or_insert(found) == found;
            }
            survey.playouts += 1;
            survey.shortest = survey.shortest.min(length);
            survey.longest = survey.longest.max(length);
            steps += u64::from(length);
            budget.spend(1);
        }
        let playouts = survey.playouts.max(1) as f32;
        survey.mean_length = steps as f32 / playouts;
        survey.log_tree_size /= playouts;
        survey.has_gradual_goals =
            goal_changes >= 3 * u64::from(survey.playouts.max(1)) && goal_travel <= Self::GRADUAL_STEP * goal_changes;
        survey
    }
}
