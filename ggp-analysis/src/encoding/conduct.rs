//! What random play shows of a game's turns and scores.

use std::collections::BTreeMap;

use ggp_runtime::Game;
use ggp_runtime::search::RandomPlay;

const MOST_MATCHES: usize = 500;
const MOST_STEPS: usize = 20_000;

/// The sample chooses by action number, so it is the same on every engine.
pub(super) struct Conduct {
    /// No state had two players with a choice.
    pub takes_turns: bool,
    /// There are several players, and their goals had a mean of 50 at every end.
    pub is_zero_sum: bool,
    /// By player, the action with which it usually waits while another has a choice.
    pub waiting: Vec<Option<usize>>,
}

impl Conduct {
    /// `by_move` has the action of each move, by role.
    pub(super) fn sample(game: &dyn Game, by_move: &[Vec<usize>]) -> Self {
        let (players, mut play) = (game.player_roles(), RandomPlay::new(game, 0));
        let mut waits = vec![BTreeMap::new(); by_move.len()];
        for _ in 0..MOST_STEPS {
            if play.habits().matches == MOST_MATCHES {
                break;
            }
            let mut forced = Vec::new();
            let joint = play.advance_by(|role, legal, rng| {
                let (actions, mut legal) = (&by_move[role.index()], legal.to_vec());
                legal.sort_unstable_by_key(|played| actions[played.index()]);
                forced.extend((legal.len() == 1).then(|| (role.index(), actions[legal[0].index()])));
                legal[rng.below(legal.len())]
            });
            if joint.is_some_and(|joint| forced.len() < joint.len()) {
                forced.into_iter().for_each(|(role, action)| *waits[role].entry(action).or_insert(0_usize) += 1);
            }
        }
        let usual =
            |counts: &BTreeMap<usize, _>| counts.iter().max_by_key(|&(_, count)| count).map(|(&action, _)| action);
        let habits = play.habits();
        Self {
            takes_turns: !habits.is_simultaneous,
            is_zero_sum: players.len() > 1 && !habits.sum_varies && habits.first_sum == Some(50 * players.len() as u32),
            waiting: players.iter().map(|role| usual(&waits[role.index()])).collect(),
        }
    }
}
