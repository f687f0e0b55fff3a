//! Two ant colonies that evolve against each other in a cultural framework (Sharma, Kobti and Goodwin, 2009).

use ggp_runtime::search::Evaluator;
use ggp_runtime::{Machine, Rng, Role};
use rustc_hash::FxHashSet;

use super::gym::{Champions, Gym};
use super::learner::Learner;
use super::network::{Judge, Network, signed, squash, uniform};
use crate::{Options, Setting};

pub(super) const LEARNER: Learner = Learner {
    name: "ants",
    about: "Alpha-beta over what two co-evolving ant colonies learn",
    inputs: 256,
    lookahead: 2,
    settings: || {
        vec![
            Setting::count("population", 8, 2..=1000, "The ants in each colony"),
            Setting::number("rate", 0.02, 0.0..=1.0, "The share of each error that an ant corrects"),
            Setting::number("evaporation", 0.01, 0.0..=1.0, "The share of the pheromone that each match replaces"),
            Setting::number("culture", 2.0, 0.0..=100.0, "The points for a state on the trail of a fit ant"),
            Setting::number("wander", 5.0, 0.0..=100.0, "The most points by which an ant misjudges a state at random"),
        ]
    },
    learn,
};

/// The matches of each ant in a generation.
const ROUNDS: usize = 4;
/// One ant in so many is among the fittest, whose trails become the culture and whose knowledge replaces the least fit's.
const ELITE: usize = 4;

type Trail = Vec<Vec<u64>>;

#[derive(Clone)]
struct Ant {
    /// Local knowledge: a weight for each input.
    knowledge: Network,
    /// The sum of its scores in this generation, and its best match.
    fitness: f32,
    best: (f32, Trail),
}

struct Colony {
    ants: Vec<Ant>,
    /// For each input, from 0 to 1. It multiplies the ants' weights by 1 more than itself.
    pheromone: Vec<f32>,
    culture: FxHashSet<Vec<u64>>,
}

impl Colony {
    fn new(size: usize, inputs: usize) -> Self {
        let ant = Ant { knowledge: Network::linear(vec![0.0; inputs]), fitness: 0.0, best: (0.0, Vec::new()) };
        Self { ants: vec![ant; size], pheromone: vec![0.0; inputs], culture: FxHashSet::default() }
    }

    /// What an ant goes by: its own weights, strengthened by the pheromone.
    fn outlook(&self, ant: usize) -> Network {
        Network::linear(
            self.ants[ant].knowledge.weights().zip(&self.pheromone).map(|(weight, scent)| weight * (1.0 + scent)),
        )
    }

    /// The mean outlook.
    fn consensus(&self) -> Network {
        let mut mean = Network::linear(vec![0.0; self.pheromone.len()]);
        for outlook in (0..self.ants.len()).map(|ant| self.outlook(ant)) {
            mean.weights_mut().zip(outlook.weights()).for_each(|(sum, weight)| *sum += weight / self.ants.len() as f32);
        }
        mean
    }

    /// Lays pheromone on each term by the share of a trail's states that had it, and by the colony's score.
    fn deposit(&mut self, shares: &[f32], score: f32, evaporation: f32) {
        for (scent, share) in self.pheromone.iter_mut().zip(shares) {
            *scent += evaporation * (share * score / 100.0 - *scent);
        }
    }

    /// Ends a generation.
    fn select(&mut self) {
        self.ants.sort_by(|a, b| b.fitness.total_cmp(&a.fitness));
        let (size, elite) = (self.ants.len(), self.ants.len().div_ceil(ELITE));
        self.culture = self.ants[..elite].iter_mut().flat_map(|ant| std::mem::take(&mut ant.best.1)).collect();
        for rank in 0..elite {
            self.ants[size - 1 - rank].knowledge = self.ants[rank].knowledge.clone();
        }
        self.ants.iter_mut().for_each(|ant| (ant.fitness, ant.best) = Default::default());
    }
}

/// An ant on its way.
struct Forager<'a> {
    judge: &'a mut Judge,
    culture: &'a FxHashSet<Vec<u64>>,
    habits: Habits,
}

#[derive(Clone, Copy)]
struct Habits {
    rate: f32,
    evaporation: f32,
    culture: f32,
    wander: f32,
}

impl Evaluator for Forager<'_> {
    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, rng: &mut Rng) -> f32 {
        let custom = if self.culture.contains(machine.state()) { self.habits.culture } else { 0.0 };
        self.judge.evaluate(machine, role, rng) + custom + uniform(rng, self.habits.wander)
    }
}

/// A match between an ant of each colony, from which both learn.
fn forage(gym: &mut Gym<'_>, colonies: &mut [Colony; 2], ants: [usize; 2], habits: Habits) -> Option<()> {
    let [own, rival] = &mut gym.judges;
    (own.network, rival.network) = (colonies[0].outlook(ants[0]), colonies[1].outlook(ants[1]));
    let mut own = Forager { judge: own, culture: &colonies[0].culture, habits };
    let mut rival = Forager { judge: rival, culture: &colonies[1].culture, habits };
    let mut trail = Trail::new();
    let watch = |_: &mut _, state: &[u64], _| trail.push(state.to_vec());
    let scores = gym.sparring.play_watched(gym.role, &mut own, &mut rival, &mut gym.budget, watch)?;

    let (empty, mut shares) = (own.judge.inputs.empty().to_vec(), vec![0.0; gym.inputs]);
    let mut outlooks = [own.judge.network.clone(), rival.judge.network.clone()];
    for state in &trail {
        gym.budget.has_more().then_some(())?;
        let inputs = own.judge.inputs.read(state);
        for ((share, input), empty) in shares.iter_mut().zip(&*inputs).zip(&empty) {
            *share += f32::from(input > empty) / trail.len() as f32;
        }
        for outlook in &mut outlooks {
            let error = signed(scores[0]) - squash(outlook.output(inputs));
            outlook.nudge(inputs, habits.rate * error);
        }
    }
    for (((colony, ant), outlook), score) in colonies.iter_mut().zip(ants).zip(outlooks).zip(scores) {
        let ant = &mut colony.ants[ant];
        ant.knowledge =
            Network::linear(outlook.weights().zip(&colony.pheromone).map(|(weight, scent)| weight / (1.0 + scent)));
        ant.fitness += score;
        if score > ant.best.0 {
            ant.best = (score, trail.clone());
        }
        colony.deposit(&shares, score, habits.evaporation);
    }
    Some(())
}

fn generation(gym: &mut Gym<'_>, colonies: &mut [Colony; 2], habits: Habits) -> Option<()> {
    let mut rivals: Vec<usize> = (0..colonies[1].ants.len()).collect();
    for _ in 0..ROUNDS {
        gym.rng.shuffle(&mut rivals);
        rivals.iter().enumerate().try_for_each(|(own, &rival)| forage(gym, colonies, [own, rival], habits))?;
    }
    colonies.iter_mut().for_each(Colony::select);
    Some(())
}

fn learn(gym: &mut Gym<'_>, options: &Options) -> Option<Champions> {
    let [rate, evaporation, culture, wander] =
        ["rate", "evaporation", "culture", "wander"].map(|name| options.number(name) as f32);
    let mut colonies = [(); 2].map(|()| Colony::new(options.count("population") as usize, gym.inputs));
    let mut generations = 0_u64;
    while generation(gym, &mut colonies, Habits { rate, evaporation, culture, wander }).is_some() {
        generations += 1;
        (gym.progress)(&format!("generation {generations}"));
    }
    let [own, rival] = colonies.each_ref().map(Colony::consensus);
    (generations > 0).then_some(Champions { own, rival })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pheromone_strengthens_the_terms_of_winning_trails_and_evaporates() {
        let mut colony = Colony::new(2, 3);
        colony.ants[0].knowledge = Network::linear([8.0, 8.0, -8.0]);
        colony.deposit(&[0.0, 1.0, 0.5], 100.0, 0.5);
        assert_eq!(colony.outlook(0), Network::linear([8.0, 12.0, -10.0]));
        colony.deposit(&[1.0; 3], 0.0, 0.5);
        assert_eq!(colony.outlook(0), Network::linear([8.0, 10.0, -9.0]));
    }

    #[test]
    fn the_fittest_ant_gives_its_trail_to_the_culture_and_its_knowledge_to_the_least_fit() {
        let ant = |number: u8| Ant {
            knowledge: Network::linear([f32::from(number)]),
            fitness: f32::from(number),
            best: (100.0, vec![vec![number.into()]]),
        };
        let mut colony = Colony { ants: [2, 4, 1, 3].map(ant).into(), ..Colony::new(0, 1) };
        colony.select();
        assert_eq!(Vec::from_iter(&colony.culture), [&[4]]);
        assert_eq!(colony.consensus(), Network::linear([(4.0 + 3.0 + 2.0 + 4.0) / 4.0]));
    }
}
