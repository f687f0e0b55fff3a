//! What random play shows of a game's turns and scores.

use std::collections::BTreeMap;

use ggp_runtime::{Game, Machine, Move, Rng, Role};

const MOST_MATCHES: usize = 500;
const MOST_STEPS: usize = 20_000;

/// The sample chooses by action number, so it is the same on every engine.
pub struct Conduct {
    /// No state had two players with a choice.
    pub takes_turns: bool,
    /// There are several players, and their goals had a mean of 50 at every end.
    pub is_zero_sum: bool,
    /// By player, the action with which it usually waits while another has a choice.
    pub waiting: Vec<Option<usize>>,
}

impl Conduct {
    /// `by_move` has the action of each move, by role.
    pub fn sample(game: &dyn Game, by_move: &[Vec<usize>]) -> Self {
        let (players, mut machine, mut rng) = (game.player_roles(), game.machine(), Rng::new(0));
        let (mut takes_turns, mut totals, mut waits) = (true, Vec::new(), vec![BTreeMap::new(); players.len()]);
        for _ in 0..MOST_STEPS {
            let Some(legal) = legal(&mut *machine, by_move) else {
                totals.push(players.iter().map(|&role| usize::from(machine.goal(role))).sum::<usize>());
                if totals.len() == MOST_MATCHES {
                    break;
                }
                machine.load(game.initial());
                continue;
            };
            let of_players = || players.iter().map(|role| &legal[role.index()]);
            takes_turns &= of_players().filter(|moves| moves.len() > 1).count() <= 1;
            let has_choice = legal.iter().any(|moves| moves.len() > 1);
            for (counts, moves) in waits.iter_mut().zip(of_players()) {
                if let ([(action, _)], true) = (&moves[..], has_choice) {
                    *counts.entry(*action).or_insert(0_usize) += 1;
                }
            }
            machine.advance(&legal.iter().map(|moves| moves[rng.below(moves.len())].1).collect::<Vec<_>>());
        }
        let usual =
            |counts: BTreeMap<_, _>| counts.into_iter().max_by_key(|&(_, count)| count).map(|(action, _)| action);
        Self {
            takes_turns,
            is_zero_sum: players.len() > 1
                && !totals.is_empty()
                && totals.iter().all(|&total| total == 50 * players.len()),
            waiting: waits.into_iter().map(usual).collect(),
        }
    }
}

/// Each role's moves with their actions, in the order of those. `None` once play has ended.
fn legal(machine: &mut dyn Machine, by_move: &[Vec<usize>]) -> Option<Vec<Vec<(usize, Move)>>> {
    if machine.is_terminal() {
        return None;
    }
    let of_role = |(role, actions): (Role, &Vec<usize>)| {
        let mut moves: Vec<_> = machine.legal(role).iter().map(|&played| (actions[played.index()], played)).collect();
        moves.sort_unstable();
        (!moves.is_empty()).then_some(moves)
    };
    Role::all(by_move.len()).zip(by_move).map(of_role).collect()
}
