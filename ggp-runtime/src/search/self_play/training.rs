//! Self-play: short searches play both sides, and the network is fitted to what they find.

use super::network::Network;
use super::optimiser::Optimiser;
use super::tree::{Pause, Tree, final_values};
use crate::search::Budget;
use crate::{MAX_PLAYOUT_LENGTH, Rng, Role, Simd, Start};

/// The nodes that a search expands for one move.
const EXPANSIONS: usize = 16;
/// The share of random moves among the first few of a match, and among the rest. They make matches differ.
const OPENING_MOVES: usize = 4;
const RANDOM_MOVE_SHARES: [f64; 2] = [0.5, 0.04];
const NOISE: f32 = 0.05;
/// A state's target is this much of the next state's, and the rest is what its own search found.
const LAMBDA: f32 = 0.7;
/// How often an example is learned from, on average.
const USES: usize = 6;
const BATCH: usize = 256;
/// A batch is drawn from the later half of the examples, and this many more.
const LEAST_WINDOW: usize = 2_000;
const MOST_EXAMPLES: usize = 1 << 20;
/// The size of a step falls from the first to the second in the course of training.
const RATES: [f32; 2] = [0.003, 0.00045];

/// States, each with its mover and its targets.
#[derive(Default)]
struct Examples {
    states: Vec<u64>,
    movers: Vec<Role>,
    targets: Vec<f32>,
}

pub(super) struct Training {
    optimiser: Optimiser,
    tree: Tree,
    start: Vec<u64>,
    rng: Rng,
    /// The latest examples, in a ring.
    examples: Examples,
    capacity: usize,
    seen: usize,
    /// The uses of examples that are still owed.
    owed: usize,
    /// The matches that have been played to their end.
    pub matches: u64,
}

impl Training {
    /// An untrained network for matches from the state of `start`. In a `duel`, two roles' scores add up to 100.
    pub fn new(start: &Start, is_duel: bool, memory: usize) -> Self {
        let (game, mut rng) = (&*start.game, Rng::new(start.seed).fork());
        let outputs = if is_duel { 1 } else { game.roles().len() };
        let bytes_an_example = size_of_val(&*start.state) + size_of::<Role>() + outputs * size_of::<f32>();
        Self {
            optimiser: Optimiser::new(game, outputs, &mut rng),
            tree: Tree::new(game.machine(), memory / 4),
            start: start.state.clone(),
            rng,
            examples: Examples::default(),
            capacity: (memory / 4 / bytes_an_example).clamp(1, MOST_EXAMPLES),
            seen: 0,
            owed: 0,
            matches: 0,
        }
    }

    pub fn network(&self) -> &Network {
        &self.optimiser.network
    }

    /// Whether several roles have had to choose at once, which ends training.
    pub fn has_met_a_clash(&self) -> bool {
        self.tree.has_met_a_clash
    }

    /// Trains until `budget`, which counts states, ends. That takes it from `progress[0]` to `progress[1]` of the whole
    /// course, which runs from 0 to 1.
    pub fn train(&mut self, budget: &mut Budget, [from, to]: [f32; 2]) {
        let whole = (budget.time_left(), budget.count_left());
        while self.play_match(budget).is_some() {
            let by_time = budget.time_left().zip(whole.0).map(|(left, all)| left.as_secs_f32() / all.as_secs_f32());
            let by_count = budget.count_left().zip(whole.1).map(|(left, all)| left as f32 / all as f32);
            let left = by_time.into_iter().chain(by_count).fold(1.0, f32::min);
            let rate = RATES[0] + (RATES[1] - RATES[0]) * (to - (to - from) * left);
            while self.owed >= BATCH && budget.has_more() {
                self.owed -= BATCH;
                Simd::best().run(
                    #[inline(always)]
                    || self.learn_from_batch(rate),
                );
            }
        }
    }

    /// Plays one match and keeps its examples. `None` if it could not be finished, or had no choice in it.
    fn play_match(&mut self, budget: &mut Budget) -> Option<()> {
        let (outputs, words) = (self.network().outputs, self.start.len());
        let (mut state, mut line, mut ignores_rest) = (self.start.clone(), Examples::default(), Vec::new());
        while line.movers.len() < MAX_PLAYOUT_LENGTH as usize
            && let Pause::Choice(mover) = self.tree.plant(&state, &self.optimiser.network, budget)
        {
            self.tree.grow(EXPANSIONS, &self.optimiser.network, budget);
            (budget.has_more() && !self.has_met_a_clash()).then_some(())?;
            let (values, is_certain) = self.tree.verdict();
            line.states.extend_from_slice(self.tree.state(0));
            line.movers.push(mover);
            line.targets.extend_from_slice(&values[..outputs]);
            let is_random = self.rng.fraction() < RANDOM_MOVE_SHARES[usize::from(line.movers.len() > OPENING_MOVES)];
            // What follows a random move says nothing about the state before it.
            ignores_rest.push(is_random || is_certain);
            let place = if is_random {
                self.rng.below(self.tree.root_arms().len())
            } else {
                self.tree.choice(NOISE, &mut self.rng)
            };
            self.tree.play(0, place);
            self.tree.machine.state().clone_into(&mut state);
        }
        let mut targets = vec![0.0; outputs];
        final_values(&mut *self.tree.machine, &mut targets);
        for step in (0..line.movers.len()).rev() {
            let lambda = if ignores_rest[step] { 0.0 } else { LAMBDA };
            let found = &line.targets[step * outputs..];
            targets
                .iter_mut()
                .zip(found)
                .for_each(|(target, found)| *target = lambda * *target + (1.0 - lambda) * found);
            self.examples.put(
                self.seen % self.capacity,
                &line.states[step * words..][..words],
                line.movers[step],
                &targets,
            );
            (self.seen, self.owed) = (self.seen + 1, self.owed + USES);
        }
        line.movers.first().map(|_| self.matches += 1)
    }

    #[inline(always)]
    fn learn_from_batch(&mut self, rate: f32) {
        let (outputs, words) = (self.network().outputs, self.start.len());
        let Examples { states, movers, targets } = &self.examples;
        let window = movers.len().min(LEAST_WINDOW + self.seen / 2);
        for _ in 0..BATCH {
            let at = (self.seen - 1 - self.rng.below(window)) % self.capacity;
            self.optimiser.learn(&states[at * words..][..words], movers[at], &targets[at * outputs..][..outputs]);
        }
        self.optimiser.step(rate);
    }
}

impl Examples {
    /// Replaces the example at a place, or adds one after the last.
    fn put(&mut self, at: usize, state: &[u64], mover: Role, targets: &[f32]) {
        if at == self.movers.len() {
            self.states.extend_from_slice(state);
            self.movers.push(mover);
            self.targets.extend_from_slice(targets);
        } else {
            self.states[at * state.len()..][..state.len()].copy_from_slice(state);
            self.movers[at] = mover;
            self.targets[at * targets.len()..][..targets.len()].copy_from_slice(targets);
        }
    }
}
