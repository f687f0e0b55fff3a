//! Species, and breeding with explicit fitness sharing.

use ggp_runtime::Rng;

use super::genome::{Genome, Innovations};
use crate::published::trained::network::Network;

/// The share of a species that may breed, and the share of offspring that have two parents.
const BREEDERS: f32 = 0.3;
const CROSSOVER: f64 = 0.75;
/// A species with this many places keeps its champion unchanged.
const KEEPS_CHAMPION: usize = 5;
/// The distance within which genomes are of one species, and the factor by which it seeks the number of species wanted.
const FIRST_THRESHOLD: f32 = 3.0;
const THRESHOLD_STEP: f32 = 1.2;

pub(super) struct Population {
    genomes: Vec<Genome>,
    /// One genome for each species of the last generation.
    representatives: Vec<Genome>,
    threshold: f32,
    species_wanted: usize,
}

impl Population {
    pub fn new(genomes: Vec<Genome>, species_wanted: usize) -> Self {
        Self { genomes, representatives: Vec::new(), threshold: FIRST_THRESHOLD, species_wanted }
    }

    pub fn networks(&self, innovations: &Innovations) -> Vec<Network> {
        self.genomes.iter().map(|genome| genome.network(innovations)).collect()
    }

    pub fn species(&self) -> usize {
        self.representatives.len()
    }

    /// The members of each species. A genome joins the first whose representative is near, or else founds one.
    fn speciate(&mut self) -> Vec<Vec<usize>> {
        let mut species = vec![Vec::new(); self.representatives.len()];
        for (member, genome) in self.genomes.iter().enumerate() {
            match self.representatives.iter().position(|known| known.distance(genome) < self.threshold) {
                Some(found) => species[found].push(member),
                None => {
                    self.representatives.push(genome.clone());
                    species.push(vec![member]);
                }
            }
        }
        species.retain(|members| !members.is_empty());
        let step = THRESHOLD_STEP.powi(species.len().cmp(&self.species_wanted) as i32);
        self.threshold = (self.threshold * step).clamp(1e-3, 1e3);
        species
    }

    /// Replaces the genomes by their offspring.
    pub fn breed(&mut self, fitness: &[f32], innovations: &mut Innovations, rng: &mut Rng) {
        let (mut species, mut next) = (self.speciate(), Vec::new());
        let places = places(&species, fitness);
        for (members, places) in species.iter_mut().zip(places) {
            members.sort_by(|&a, &b| fitness[b].total_cmp(&fitness[a]));
            let breeders = (members.len() as f32 * BREEDERS).ceil() as usize;
            let kept = usize::from(places >= KEEPS_CHAMPION);
            next.extend(members[..kept].iter().map(|&champion| self.genomes[champion].clone()));
            for _ in kept..places {
                let ranks = [rng.below(breeders), rng.below(breeders)];
                let [fitter, other] =
                    [ranks[0].min(ranks[1]), ranks[0].max(ranks[1])].map(|rank| &self.genomes[members[rank]]);
                let mut child = if rng.fraction() < CROSSOVER { fitter.cross(other, rng) } else { fitter.clone() };
                child.mutate(innovations, rng);
                next.push(child);
            }
        }
        self.representatives = species.iter().map(|members| self.genomes[members[0]].clone()).collect();
        self.genomes = next;
    }
}

/// Each species' offspring, in proportion to the sum of its members' fitness, each divided by the size of the species.
fn places(species: &[Vec<usize>], fitness: &[f32]) -> Vec<usize> {
    let shared =
        |members: &Vec<usize>| members.iter().map(|&member| f64::from(fitness[member]) / members.len() as f64).sum();
    // A population that scores nothing still breeds.
    let shares: Vec<f64> = species.iter().map(shared).map(|share: f64| share.max(1e-6)).collect();
    let (total, mut sum, mut given) = (shares.iter().sum::<f64>(), 0.0, 0);
    let count = |share: f64| {
        sum += share;
        let due = (sum / total * fitness.len() as f64).round() as usize;
        due - std::mem::replace(&mut given, due)
    };
    shares.into_iter().map(count).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_species_gains_nothing_by_its_size() {
        // The means are 20, 20 and 40, so the eight places go 2, 2 and 4.
        let species = [vec![0, 1, 2, 3, 4], vec![5], vec![6, 7]];
        assert_eq!(places(&species, &[0.0, 10.0, 20.0, 30.0, 40.0, 20.0, 30.0, 50.0]), [2, 2, 4]);
        assert_eq!(places(&species, &[0.0; 8]), [3, 2, 3]);
    }

    #[test]
    fn copies_are_of_one_species_and_strangers_of_another() {
        let strangers = [0, 1].map(|seed| Genome::minimal(8, &mut Innovations::new(8), &mut Rng::new(seed)));
        let mut population = Population::new([0, 1, 0, 1, 1].map(|at| strangers[at].clone()).into(), 2);
        population.threshold = 1e-3;
        assert_eq!(population.speciate(), [vec![0, 2], vec![1, 3, 4]]);
    }
}
