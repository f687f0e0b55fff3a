//! Whether a trained network plays better than tree search, judged by quick matches between the two.

use std::time::Duration;

use ggp_core::Moments;

use super::{NetworkPlayer, begin_training};
use crate::search::{Budget, Mcts, RandomPlay};
use crate::{Agent, Limits, MAX_PLAYOUT_LENGTH, Observation, Position, Rng, Role, Start};

/// The share of the budget for training before the trial, and the most of the rest that the trial may take.
const TRAINING_SHARE: f64 = 0.7;
const TRIAL_SHARE: f64 = 0.75;
/// The trial's time is shared so that about this many matches fit in it.
const MATCHES: u32 = 16;
/// Tree search gets this many times the network's time, since it gains more from a real clock than the network does.
const HANDICAP: f64 = 2.0;
const SHORTEST_MOVE: Duration = Duration::from_micros(50);
const RANDOM_STEPS: usize = 2;

/// Trains a network within `budget`, which must have a time, and gives its player if that beats the search from `rival`.
pub(in crate::search) fn train_and_try(
    start: &Start,
    mean_length: u64,
    memory: usize,
    rival: impl Fn() -> Mcts,
    budget: &mut Budget,
) -> Option<NetworkPlayer> {
    let mut training = begin_training(start, memory / 2, budget).ok()?;
    training.train(&mut budget.part(TRAINING_SHARE), [0.0, 1.0]);
    (training.matches > 0 && !training.has_met_a_clash()).then_some(())?;

    let mut trial = budget.part(TRIAL_SHARE);
    // In play the network searches on one thread, and tree search on all.
    let handicap = HANDICAP * start.limits.threads.max(1) as f64;
    let time = trial.time_left()?.div_f64(f64::from(MATCHES) * mean_length as f64 * (1.0 + handicap) / 2.0);
    let mut player = NetworkPlayer::new(&*start.game, training.network().clone(), memory / 4);
    let limits = [time, time.mul_f64(handicap)].map(|time| Limits::time(time.max(SHORTEST_MOVE)));
    let leads = try_out(start, &mut player, || rival().with_memory(memory / 4), &limits, &mut trial);
    (leads.mean() > 0.0 && !player.has_met_a_clash()).then_some(())?;

    drop(player);
    training.train(&mut budget.part(1.0), [1.0, 1.0]);
    Some(NetworkPlayer::new(&*start.game, training.network().clone(), memory))
}

/// The network's lead in points, in each match that fits the budget. It takes each role in turn, after the same random
/// opening. `limits` are for one of its moves, and for one of the rival's.
fn try_out(
    start: &Start,
    player: &mut NetworkPlayer,
    rival: impl Fn() -> Mcts,
    limits: &[Limits; 2],
    budget: &mut Budget,
) -> Moments {
    let (mut leads, mut rng) = (Moments::default(), Rng::new(start.seed).fork());
    // Two standard errors, with one more match each way so that a few equal results do not end it.
    let is_clear = |leads: &Moments| {
        let count = leads.count as f64;
        leads.sum.abs() > 2.0 * (count * (leads.scatter(count) + 2.0 * 100.0 * 100.0) / (count + 2.0)).sqrt()
    };
    while !is_clear(&leads) {
        let mut opening = RandomPlay::new(&*start.game, rng.next_u64()).starting_at(&start.state);
        (0..RANDOM_STEPS).for_each(|_| _ = opening.advance());
        for own in Role::all(start.game.roles().len()) {
            let start = Start::new(start.game.clone(), own).with_state(opening.state()).with_seed(rng.next_u64());
            let Some(lead) = play(&start, player, &rival, limits, budget) else { return leads };
            leads.add(lead);
        }
    }
    leads
}

/// The score of the network, in the role of `start`, less the mean of the others. `None` if the budget ends first.
fn play(
    start: &Start,
    player: &mut NetworkPlayer,
    rival: impl Fn() -> Mcts,
    [own_limits, rival_limits]: &[Limits; 2],
    budget: &mut Budget,
) -> Option<f64> {
    let (mut position, mut rng) = (Position::at(start.game.clone(), &start.state), Rng::new(start.seed));
    let mut rivals: Vec<_> = position.roles().map(|role| (role != start.role).then(&rival)).collect();
    for (role, rival) in position.roles().zip(&mut rivals) {
        let start = Start::new(start.game.clone(), role).with_state(&start.state).with_seed(rng.next_u64());
        rival.iter_mut().try_for_each(|rival| rival.start(&start)).ok()?;
    }
    for _ in 0..MAX_PLAYOUT_LENGTH {
        budget.forget_pace();
        budget.has_more().then(|| budget.spend(1))?;
        if position.is_terminal() || position.stuck_role().is_some() {
            break;
        }
        let choose = |(role, rival): (Role, &mut Option<Mcts>)| match (position.legal(role), rival) {
            (&[forced], _) => Some(forced),
            (_, Some(rival)) => rival.choose(rival_limits),
            _ => Some(player.analyse(position.state(), &mut Budget::new(own_limits), &mut rng)?.candidates[0].action),
        };
        let joint: Vec<_> = position.roles().zip(&mut rivals).map(choose).collect::<Option<_>>()?;
        position.play(&joint).ok()?;
        rivals.iter_mut().flatten().for_each(|rival| rival.observe(Observation::Joint(&joint)));
    }
    let goals = position.goals();
    let (own, all) = (f64::from(goals[start.role.index()]), goals.iter().copied().map(f64::from).sum::<f64>());
    Some(own - (all - own) / (goals.len() - 1) as f64)
}

#[cfg(test)]
mod tests {
    use ggp_compiler::Sheet;

    use super::*;

    #[test]
    fn a_trial_ends_early_in_favour_of_whoever_may_think_far_longer() {
        let rules = ggp_games::find("connect-four").unwrap().rules;
        let start = Start::new(Sheet::parse("test.kif", rules).unwrap().load(None).unwrap(), Role::new(0));
        for (counts, sign) in [([5_000, 1], 1.0), ([1, 500], -1.0)] {
            let mut budget = Budget::new(&Limits::playouts(1_000));
            let untrained = begin_training(&start, 64 << 20, &mut budget).unwrap().network().clone();
            let mut player = NetworkPlayer::new(&*start.game, untrained, 1 << 20);
            let leads = try_out(&start, &mut player, Mcts::new, &counts.map(Limits::playouts), &mut budget);
            assert!(sign * leads.mean() > 50.0 && budget.has_more(), "{leads:?}");
        }
    }
}
