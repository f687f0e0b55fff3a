//! One cell of the hypercube: a population, and the hands by which its members are judged.

use std::collections::VecDeque;

use ggp_core::Moments;
use ggp_runtime::search::Budget;
use ggp_runtime::{Move, Rng};

use super::genome::Genome;
use super::strength::{Features, Scale, level};

const PARENTS: usize = 4;
const CHILDREN: usize = 12;
/// The hands that a cell remembers. Older ones were played with other policies in the other cells.
const HANDS: usize = 512;
/// A generation is bred when one hand in so many is new.
const RENEWAL: usize = 32;
/// The share of moves that are random, so that every move goes on being tried.
const EXPLORATION: f64 = 0.03;
/// What a genome pays for its drift, in standard deviations of a score. A few lucky hands cannot pay for much.
const CAUTION: f64 = 0.3;
/// Steps shrink to no less than this part of the first, since the opponents may change.
const LEAST_STEP: f64 = 0.25;

/// One choice made in a cell.
pub(super) struct Hand {
    strengths: Vec<f64>,
    level: f64,
    /// The place of the move that was made, and the probability that it had.
    place: usize,
    share: f64,
}

impl Hand {
    pub fn new(strengths: Vec<f64>, place: usize, share: f64) -> Self {
        Self { level: level(&strengths), strengths, place, share }
    }
}

/// A remembered hand, as a test of genomes.
struct Trial {
    features: Features,
    place: usize,
    /// By how much the score beat what such a hand usually gets, over the probability that the move had.
    gain: f64,
}

/// A (4 + 12) evolution strategy, whose steps adapt themselves.
pub(super) struct Cell {
    moves: Vec<Move>,
    population: Vec<Genome>,
    least_step: f64,
    /// With their scores, oldest first.
    hands: VecDeque<(Hand, f64)>,
    new_hands: usize,
    pub scale: Scale,
}

impl Cell {
    pub fn new(moves: Vec<Move>, step: f64) -> Self {
        Self {
            population: vec![Genome::new(moves.len(), step); PARENTS],
            moves,
            least_step: LEAST_STEP * step,
            hands: VecDeque::new(),
            new_hands: 0,
            scale: Scale::default(),
        }
    }

    /// What a full cell points to.
    pub fn most_bytes(moves: usize) -> usize {
        let list = moves * size_of::<f64>();
        HANDS * (size_of::<(Hand, f64)>() + list) + PARENTS * (size_of::<Genome>() + 3 * list) + list
    }

    /// The legal moves, in the order of all the cell's lists.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The probability of each move, when a member of the population is drawn to play.
    pub fn shares(&self, strengths: &[f64]) -> Vec<f64> {
        let (features, mut own) = (self.scale.features(strengths), Vec::new());
        let mut shares = vec![EXPLORATION / strengths.len() as f64; strengths.len()];
        for genome in &self.population {
            genome.shares(&features, &mut own);
            shares.iter_mut().zip(&own).for_each(|(share, own)| *share += (1.0 - EXPLORATION) * own / PARENTS as f64);
        }
        shares
    }

    pub fn record(&mut self, hand: Hand, score: f64) {
        if self.hands.len() == HANDS {
            self.hands.pop_front();
        }
        self.hands.push_back((hand, score));
        self.new_hands += 1;
    }

    /// Breeds a generation if one is due. The parents are judged again with their children, and the fittest stay.
    pub fn evolve(&mut self, rng: &mut Rng, budget: &mut Budget) {
        if self.least_step == 0.0 || self.new_hands * RENEWAL <= self.hands.len() || !budget.has_more() {
            return;
        }
        let trials = self.trials();
        let child = |_| {
            let [one, other] = [(); 2].map(|()| &self.population[rng.below(PARENTS)]);
            one.child(other, self.least_step, rng)
        };
        let genomes = self.population.iter().cloned().chain((0..CHILDREN).map(child));
        let mut ranked: Vec<_> =
            genomes.take_while(|_| budget.has_more()).map(|it| (fitness(&it, &trials), it)).collect();
        if ranked.len() > PARENTS {
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            self.population = ranked.drain(..PARENTS).map(|(_, genome)| genome).collect();
            self.new_hands = 0;
        }
    }

    /// The luck of the deal is taken out of the scores, by the straight line that best fits them to the levels.
    fn trials(&self) -> Vec<Trial> {
        let levels: Moments = self.hands.iter().map(|(hand, _)| hand.level).collect();
        let scores: Moments = self.hands.iter().map(|&(_, score)| score).collect();
        let centred = || self.hands.iter().map(|(hand, score)| (hand.level - levels.mean(), score - scores.mean()));
        let covariance = centred().map(|(level, score)| level * score).collect::<Moments>().mean();
        let slope = covariance / levels.deviation().powi(2).max(1.0);
        let unit = scores.deviation().max(1.0);
        let trial = |((hand, _), (level, score)): (&(Hand, f64), (f64, f64))| Trial {
            features: self.scale.features(&hand.strengths),
            place: hand.place,
            gain: (score - slope * level) / unit / hand.share,
        };
        self.hands.iter().zip(centred()).map(trial).collect()
    }
}

/// What `genome` would have gained in the remembered hands, by importance sampling: a hand counts as much as the genome
/// was likelier to make its move. So every hand judges every genome, and luck is the same for all.
fn fitness(genome: &Genome, trials: &[Trial]) -> f64 {
    let mut shares = Vec::new();
    let gain = |trial: &Trial| {
        genome.shares(&trial.features, &mut shares);
        shares[trial.place] * trial.gain
    };
    trials.iter().map(gain).sum::<f64>() - CAUTION * genome.drift()
}

#[cfg(test)]
mod tests {
    use ggp_runtime::Limits;

    use super::*;

    fn cell() -> Cell {
        let mut cell = Cell::new(vec![Move::new(0), Move::new(1)], 0.5);
        cell.scale.add(&Moments::from_iter([50.0]));
        cell
    }

    #[test]
    fn a_hand_counts_as_much_as_a_genome_is_likelier_to_make_its_move() {
        let mut cell = cell();
        cell.record(Hand::new(vec![50.0; 2], 0, 0.25), 80.0);
        cell.record(Hand::new(vec![50.0; 2], 1, 0.5), 20.0);
        let mut genome = Genome::new(2, 0.5);
        genome.genes[1] = 3_f64.ln();
        // The scores are one deviation up and one down, and the genome makes those moves 3 times and once in 4.
        let expected = 0.75 / 0.25 - 0.25 / 0.5 - CAUTION * 3_f64.ln().powi(2);
        assert!((fitness(&genome, &cell.trials()) - expected).abs() < 1e-9);
    }

    #[test]
    fn a_score_that_the_deal_explains_is_no_gain() {
        let mut cell = cell();
        for (level, place, score) in [(40.0, 0, 10.0), (50.0, 0, 40.0), (70.0, 1, 100.0)] {
            cell.record(Hand::new(vec![level; 2], place, 0.5), score);
        }
        assert!(cell.trials().iter().all(|trial| trial.gain.abs() < 1e-9));
    }

    #[test]
    fn the_population_follows_a_change_in_what_pays() {
        let (mut cell, mut rng) = (cell(), Rng::new(1));
        for paying in [0, 1] {
            for _ in 0..2 * HANDS {
                cell.evolve(&mut rng, &mut Budget::new(&Limits::default()));
                let shares = cell.shares(&[50.0; 2]);
                let place = usize::from(rng.fraction() >= shares[0]);
                cell.record(Hand::new(vec![50.0; 2], place, shares[place]), if place == paying { 100.0 } else { 0.0 });
            }
            assert!(cell.shares(&[50.0; 2])[paying] > 0.95);
            assert_eq!(cell.hands.len(), HANDS);
        }
    }
}
