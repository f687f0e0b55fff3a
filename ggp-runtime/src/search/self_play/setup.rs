//! Whether a game suits a network, and the network to begin with.

use std::sync::Arc;

use super::NetworkPlayer;
use super::network::{Network, period};
use super::optimiser::{Optimiser, untrained};
use super::patterns::{self, TableFitter};
use super::steps::MOST_ROLES;
use super::training::Training;
use crate::search::{Budget, Hints, MOST_THREADS, RandomPlay};
use crate::{Declined, Engine, Rng, Start, Weights};

/// The random steps in which it looks for scores that do not add up to 100, and for facts that exclude each other.
const SAMPLED_STEPS: usize = 2_000;
/// In a game of many facts it reads only some of those states, so that this takes a few milliseconds.
const MOST_FACTS_READ: usize = 2_000_000;
/// About the states that a thread visits in a second, by which a count is compared with a time.
const STATES_A_SECOND: f64 = 3e6;
/// A network has one block, and twice as many from each of these times of training on one thread, in seconds.
const SECONDS_TO_DOUBLE_BLOCKS: [f64; 2] = [40.0, 300.0];
/// The same for the expansions of a move in self-play. At first many matches teach more than well played ones.
const SECONDS_TO_DOUBLE_EXPANSIONS: [f64; 3] = [25.0, 200.0, 1_600.0];
/// A new network has no more, so that its file keeps within the limit of 64 MiB.
const MOST_WEIGHTS: usize = 3_000_000;
pub(super) const TOO_WIDE: &str = "the roles of this game have too many joint moves for its search; try `mcts`";

pub(in super::super) fn check(start: &Start) -> Result<(), Declined> {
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

pub(super) fn read(start: &Start, weights: &Weights) -> Result<Network, Declined> {
    check(start)?;
    Network::from_weights(&*start.game, weights).ok_or_else(|| Declined::new("the network does not fit this game"))
}

/// A player for `weights`, which has not started.
pub(in crate::search) fn player_of(start: &Start, weights: &Weights, memory: usize) -> Result<NetworkPlayer, Declined> {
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
    let seconds = seconds_left(budget, threads);
    let network = match weights {
        Some(weights) => read(start, weights)?,
        None => {
            let (samples, is_duel) = sample(start, budget);
            let outputs = if is_duel { 1 } else { game.player_roles().len() };
            let most_blocks = (memory / 4 / bytes_a_block).min(MOST_WEIGHTS / Weights::BLOCK / bits).max(1);
            let blocks = doubled(&SECONDS_TO_DOUBLE_BLOCKS, seconds).min(1 << most_blocks.ilog2());
            let (period, players) = (period(game), game.player_roles().len());
            let stages = (2..=Weights::MOST_STAGES).find(|stages| period == stages * players).unwrap_or(1);
            let (tables, most_numbers) =
                ((game.roles().len() + 1) * stages * outputs, memory / 4 / TableFitter::BYTES_A_NUMBER);
            let (facts, scopes) = (game.fact_bits(), if budget.has_more() { hints.scopes() } else { &[] });
            let samples =
                Vec::from_iter(samples.into_iter().step_by(1 + SAMPLED_STEPS * facts.len() / MOST_FACTS_READ));
            let patterns = patterns::choose(&facts, scopes, &samples, tables, most_numbers);
            untrained(game, blocks, [outputs, stages], &patterns, &mut Rng::new(start.seed))
        }
    };
    let numbers = network.tables.len() * network.layout.size;
    if network.blocks.len() * bytes_a_block + numbers * TableFitter::BYTES_A_NUMBER > memory / 2 {
        return Err(Declined::new("training a network for this game needs more `memory`"));
    }
    // Each thread may hold a copy of the network.
    let threads = threads.min(memory / 4 / network.bytes()).max(1);
    Ok(Training::new(start, network, hints, [threads, doubled(&SECONDS_TO_DOUBLE_EXPANSIONS, seconds)], memory))
}

/// States from some random play, and whether there are two players whose scores added up to 100 in it.
fn sample(start: &Start, budget: &mut Budget) -> (Vec<Vec<u64>>, bool) {
    let (mut play, mut states) = (RandomPlay::new(&*start.game, start.seed).starting_at(&start.state), Vec::new());
    while states.len() < SAMPLED_STEPS && budget.has_more() {
        states.push(play.state().to_vec());
        play.advance();
    }
    (states, start.game.player_roles().len() == 2 && play.habits().first_sum == Some(100) && !play.habits().sum_varies)
}

/// 1, doubled for each of `thresholds` that `seconds` reach.
fn doubled(thresholds: &[f64], seconds: f64) -> usize {
    1 << thresholds.iter().filter(|&&least| seconds >= least).count()
}

/// About the seconds of work that are left in `budget`, summed over so many threads.
pub(super) fn seconds_left(budget: &Budget, threads: usize) -> f64 {
    let by_time = budget.time_left().map(|time| time.as_secs_f64() * threads as f64);
    let by_count = budget.count_left().map(|count| count as f64 / STATES_A_SECOND);
    by_time.into_iter().chain(by_count).fold(f64::INFINITY, f64::min)
}
