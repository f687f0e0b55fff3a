//! Two NEAT populations that evolve against each other, as in Reisinger and others' general game player (2007).

mod genome;
mod population;

use self::genome::{Genome, Innovations};
use self::population::Population;
use super::gym::{Champions, Gym};
use super::learner::Learner;
use super::network::Network;
use crate::{Options, Setting};

pub(super) const LEARNER: Learner = Learner {
    name: "neat",
    about: "Alpha-beta over a network from two co-evolving NEAT populations",
    inputs: 40,
    lookahead: 2,
    settings: || {
        vec![
            Setting::count("population", 30, 2..=1000, "The networks in each population"),
            Setting::count("species", 4, 1..=100, "The number of species to aim for"),
            Setting::count("opponents", 6, 1..=100, "The matches of each network in a generation"),
        ]
    },
    learn,
};

/// The first networks see the counts of pieces, or this many features in a game that has none.
const FIRST_FEATURES: usize = 8;

/// The mean score of each network. The first population plays the gym's role, and the second plays against it.
fn contest(gym: &mut Gym<'_>, networks: &[Vec<Network>; 2], rounds: u64) -> Option<[Vec<f32>; 2]> {
    let size = networks[0].len();
    let (mut fitness, mut rivals) = ([vec![0.0; size], vec![0.0; size]], (0..size).collect::<Vec<_>>());
    for _ in 0..rounds {
        gym.rng.shuffle(&mut rivals);
        for (own, &rival) in rivals.iter().enumerate() {
            let scores = gym.play(&networks[0][own], &networks[1][rival])?;
            fitness[0][own] += scores[0] / rounds as f32;
            fitness[1][rival] += scores[1] / rounds as f32;
        }
    }
    Some(fitness)
}

fn learn(gym: &mut Gym<'_>, options: &Options) -> Option<Champions> {
    let [size, species] = ["population", "species"].map(|name| options.count(name) as usize);
    let mut innovations = Innovations::new(gym.inputs);
    let linked = 1 + if gym.totals == 0 { FIRST_FEATURES } else { gym.totals };
    let mut founder = || Genome::minimal(linked, &mut innovations, &mut gym.rng);
    let mut populations = [(); 2].map(|()| Population::new((0..size).map(|_| founder()).collect(), species));
    let mut champions = None;
    for number in 1_u64.. {
        let networks = populations.each_ref().map(|population| population.networks(&innovations));
        let Some(fitness) = contest(gym, &networks, options.count("opponents")) else { break };
        champions = Some([0, 1].map(|side| {
            let fittest = (0..size).max_by(|&a, &b| fitness[side][a].total_cmp(&fitness[side][b]));
            networks[side][fittest.unwrap_or(0)].clone()
        }));
        for (population, fitness) in populations.iter_mut().zip(&fitness) {
            population.breed(fitness, &mut innovations, &mut gym.rng);
        }
        let [own, rival] = populations.each_ref().map(Population::species);
        (gym.progress)(&format!("generation {number}, with {own} and {rival} species"));
    }
    let [own, rival] = champions?.map(|network| gym.calibrate(network));
    Some(Champions { own, rival })
}
