//! Whether a game suits a network, and the network to begin with.

use std::sync::Arc;

use super::NetworkPlayer;
use super::network::{Network, Row};
use super::optimiser::{Optimiser, untrained};
use super::steps::MOST_ROLES;
use super::training::Training;
use crate::search::{Budget, Hints, MOST_THREADS, RandomPlay};
use crate::{Declined, Engine, Rng, Start, Weights};

/// The random steps in which it looks for scores that do not add up to 100.
const SAMPLED_STEPS: usize = 2_000;
/// About the states that a thread visits in a second, by which a count is compared with a time.
const STATES_A_SECOND: f64 = 3e6;
/// A network has one block, and twice as many from each of these times of training on one thread, in seconds.
const SECONDS_TO_DOUBLE: [f64; 2] = [5.0, 300.0];
/// A new network has no more, so that its file keeps within the limit of 64 MiB.
const MOST_WEIGHTS: usize = 4_000_000;
pub(super) const TOO_WIDE: &str = "the roles of this game have too many joint moves for its search; try `mcts`";

fn check(start: &Start) -> Result<(), Declined> {
    let game = &*start.game;
    start.require_full_state()?;
    if game.player_roles().len() < 2 || game.roles().len() > MOST_ROLES {
        return Err(Declined::new(format!(
            "a network plays games of two or more players, and at most {MOST_ROLES} roles"
        )));
    }
    if game.engine() == Engine::Interpreter {
        return Err(Declined::new("a network reads the bits of a state, and the interpreter has none"));
    }
    Ok(())
}

fn read(start: &Start, weights: &Weights) -> Result<Network, Declined> {
    Network::from_weights(&*start.game, weights).ok_or_else(|| Declined::new("the network does not fit this game"))
}

/// A player for `weights`, which has not started.
pub(in crate::search) fn player_of(start: &Start, weights: &Weights, memory: usize) -> Result<NetworkPlayer, Declined> {
    check(start)?;
    Ok(NetworkPlayer::new(Arc::new(read(start, weights)?), memory))
}

/// Training that goes on from `weights`, or else starts from a network whose size suits `budget`.
pub(super) fn begin_training(
    start: &Start,
    weights: Option<&Weights>,
    hints: &Hints,
    memory: usize,
    budget: &mut Budget,
) -> Result<Training, Declined> {
    check(start)?;
    let game = &*start.game;
    let bits = 64 * game.initial().len();
    let (bytes_a_block, threads) = (bits * Optimiser::BYTES_A_BIT, start.limits.threads.clamp(1, MOST_THREADS));
    let network = match weights {
        Some(weights) => read(start, weights)?,
        None => {
            let outputs = if is_duel(start, budget) { 1 } else { game.player_roles().len() };
            let most_blocks = (memory / 2 / bytes_a_block).min(MOST_WEIGHTS / Weights::BLOCK / bits).max(1);
            untrained(
                game,
                blocks_for(budget, threads).min(1 << most_blocks.ilog2()),
                outputs,
                &mut Rng::new(start.seed),
            )
        }
    };
    if network.blocks.len() * bytes_a_block > memory / 2 {
        return Err(Declined::new("training a network for this game needs more `memory`"));
    }
    // Each thread may hold a copy of the network.
    let copies = memory / 4 / (network.blocks.len() * bits * size_of::<Row>());
    Ok(Training::new(start, network, hints, threads.min(copies), memory))
}

/// Whether two players' scores add up to 100, as far as some random play shows.
fn is_duel(start: &Start, budget: &mut Budget) -> bool {
    let mut play = RandomPlay::new(&*start.game, start.seed).starting_at(&start.state);
    for _ in (0..SAMPLED_STEPS).take_while(|_| budget.has_more()) {
        play.advance();
    }
    start.game.player_roles().len() == 2 && play.habits().first_sum == Some(100) && !play.habits().sum_varies
}

fn blocks_for(budget: &Budget, threads: usize) -> usize {
    let seconds = seconds_left(budget, threads);
    1 << SECONDS_TO_DOUBLE.iter().filter(|&&least| seconds >= least).count()
}

/// About the seconds of work that are left in `budget`, summed over so many threads.
pub(super) fn seconds_left(budget: &Budget, threads: usize) -> f64 {
    let by_time = budget.time_left().map(|time| time.as_secs_f64() * threads as f64);
    let by_count = budget.count_left().map(|count| count as f64 / STATES_A_SECOND);
    by_time.into_iter().chain(by_count).fold(f64::INFINITY, f64::min)
}
