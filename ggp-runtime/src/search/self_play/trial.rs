//! Quick matches between a network and a rival, to find out which plays better.

use std::sync::Arc;
use std::time::Duration;

use ggp_core::Moments;

use super::NetworkPlayer;
use super::network::Network;
use crate::search::{Budget, RandomPlay};
use crate::{Agent, Limits, MAX_PLAYOUT_LENGTH, Observation, Position, Rng, Role, Start};

const SHORTEST_MOVE: Duration = Duration::from_micros(50);
/// The fewest and the most random steps of an opening. With too few, players that use no chance would repeat matches.
const RANDOM_STEPS: [usize; 2] = [2, 8];

/// The network's lead in each match over what a rival scores in its place. In a duel that is its score less the other's.
#[derive(Clone, Copy, Default)]
pub(in crate::search) struct Leads(pub Moments);

impl Leads {
    /// The sum of the leads, in standard errors. One more match each way keeps a few equal results from settling it.
    pub fn evidence(&self) -> f64 {
        let count = self.0.count.max(1) as f64;
        self.0.sum / (count * (self.0.scatter(count) + 2.0 * 100.0 * 100.0) / (count + 2.0)).sqrt()
    }
}

/// The network takes each player's role in turn, after the same random opening, and rivals take the others.
pub(super) struct Trial<'a> {
    pub start: &'a Start,
    pub network: &'a Arc<Network>,
    /// Makes a rival that keeps to so many bytes.
    pub rival: &'a dyn Fn(usize) -> Box<dyn Agent>,
    pub limits: MoveLimits,
    /// For all the players together.
    pub memory: usize,
}

/// The limits of one move. Roles that choose in the same step share the time.
pub(super) struct MoveLimits {
    pub network: Limits,
    pub rival: Limits,
}

/// Limits for a trial in which each step takes about `time`, and a rival gets `handicap` times the network's share.
pub(super) fn clocks(time: Duration, handicap: f64) -> MoveLimits {
    let limits = |share: f64| Limits::time(time.mul_f64(2.0 * share / (1.0 + handicap)));
    MoveLimits { network: limits(1.0), rival: limits(handicap) }
}

impl Trial<'_> {
    /// Plays until the budget, which counts states, ends or the result `is_settled`.
    pub fn run(&self, rng: &mut Rng, budget: &mut Budget, is_settled: impl Fn(&Leads) -> bool) -> Leads {
        let (mut leads, game) = (Leads::default(), &self.start.game);
        while !is_settled(&leads) {
            let mut opening = RandomPlay::new(&**game, rng.next_u64()).starting_at(&self.start.state);
            let steps = RANDOM_STEPS[0] + rng.below(RANDOM_STEPS[1] - RANDOM_STEPS[0] + 1);
            (0..steps).for_each(|_| _ = opening.advance());
            let Some(round) = self.round(opening.state(), rng, budget) else { break };
            round.into_iter().for_each(|lead| leads.0.add(lead));
        }
        leads
    }

    /// The network's lead in each player's role. `None` if the budget ends first, since a part would favour some seats.
    fn round(&self, state: &[u64], rng: &mut Rng, budget: &mut Budget) -> Option<Vec<f64>> {
        let players = self.start.game.player_roles();
        let count = players.len() as f64;
        // Unless the scores add up to 100, only a match of the rivals alone tells what a seat is worth.
        let usual = if self.network.outputs == 1 {
            50.0
        } else {
            let goals = self.play(state, None, rng, budget)?;
            players.iter().map(|role| f64::from(goals[role.index()])).sum::<f64>() / count
        };
        let lead = |&own: &Role| {
            let goal = f64::from(self.play(state, Some(own), rng, budget)?[own.index()]);
            Some(((goal - usual) * count / (count - 1.0)).clamp(-100.0, 100.0))
        };
        players.iter().map(lead).collect()
    }

    /// The scores of a match with the network in the role `own`. `None` if the budget ends first.
    fn play(&self, state: &[u64], own: Option<Role>, rng: &mut Rng, budget: &mut Budget) -> Option<Vec<u8>> {
        let (game, players) = (&self.start.game, self.start.game.player_roles());
        let (mut position, mut agents) = (Position::at(Arc::clone(game), state), Vec::new());
        for &role in &players {
            let memory = self.memory / players.len();
            let mut agent: Box<dyn Agent> = if Some(role) == own {
                Box::new(NetworkPlayer::new(Arc::clone(self.network), memory))
            } else {
                (self.rival)(memory)
            };
            agent.start(&Start::new(Arc::clone(game), role).with_state(state).with_seed(rng.next_u64())).ok()?;
            agents.push((role, agent));
        }
        for _ in 0..MAX_PLAYOUT_LENGTH {
            budget.forget_pace();
            budget.has_more().then(|| budget.spend(1))?;
            if position.is_terminal() || position.stuck_role().is_some() {
                break;
            }
            let at_random = position.roles().map(|role| rng.choose(position.legal(role)).copied());
            let mut joint: Vec<_> = at_random.collect::<Option<_>>()?;
            let choosers = players.iter().filter(|&&role| position.legal(role).len() > 1).count() as u32;
            for (role, agent) in agents.iter_mut().filter(|(role, _)| position.legal(*role).len() > 1) {
                let mut limits = if Some(*role) == own { &self.limits.network } else { &self.limits.rival }.clone();
                limits.time = limits.time.map(|time| SHORTEST_MOVE.max(time / choosers));
                limits.stop = budget.limits_left().stop;
                joint[role.index()] = agent.choose(&limits)?;
                budget.spend(limits.playouts.unwrap_or(0));
            }
            position.play(&joint).ok()?;
            agents.iter_mut().for_each(|(_, agent)| agent.observe(Observation::Joint(&joint)));
        }
        Some(position.goals())
    }
}

#[cfg(test)]
mod tests {
    use ggp_compiler::Sheet;

    use super::super::optimiser::untrained;
    use super::*;
    use crate::search::Mcts;

    #[test]
    fn a_trial_ends_early_in_favour_of_whoever_may_think_far_longer() {
        let rules = ggp_games::find("connect-four").unwrap().rules;
        let start = &Start::new(Sheet::parse("test.kif", rules).unwrap().load(None).unwrap(), Role::new(0));
        let (mut rng, rival) = (Rng::new(1), &|_| Box::new(Mcts::new()) as _);
        let network = &Arc::new(untrained(&*start.game, 1, [1, 1], &[], &mut rng));
        for (own, other, sign) in [(5_000, 1, 1.0), (1, 500, -1.0)] {
            let limits = MoveLimits { network: Limits::playouts(own), rival: Limits::playouts(other) };
            let mut budget = Budget::new(&Limits::playouts(3_000_000));
            let trial = Trial { start, network, rival, limits, memory: 4 << 20 };
            let Leads(leads) = trial.run(&mut rng, &mut budget, |leads| leads.evidence().abs() > 2.0);
            assert!(sign * leads.mean() > 50.0 && budget.has_more(), "{leads:?}");
        }
    }
}
