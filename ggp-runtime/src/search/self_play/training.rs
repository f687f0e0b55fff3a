//! Threads play matches against themselves, and whichever is free fits the network to their examples.

use std::sync::{Arc, Mutex};

use super::blend::Forecasts;
use super::examples::Examples;
use super::mirrors::Mirror;
use super::network::Network;
use super::optimiser::Optimiser;
use super::sparring::Sparring;
use crate::search::{Budget, Hints, run_all};
use crate::{Game, Rng, Simd, Start};

/// How often an example is learned from, on average.
const USES: usize = 4;
const BATCH: usize = 256;
/// If matches come faster than one thread can learn from them, it uses each less often.
const MOST_OWED: usize = 256 * BATCH;
/// A batch is drawn from the later half of the examples, and this many more.
const LEAST_WINDOW: usize = 2_000;
/// The players get a new network after one use for so many numbers of a table, since that takes a copy of them all.
const NUMBERS_A_USE: usize = 64;
/// The states of one match, and of all, on which forecasts are compared. Those of one match are much alike.
const TESTED_STATES: [usize; 2] = [4, 4_096];
const MOST_EXAMPLES: usize = 1 << 22;
/// The size of a step falls from the first to the second in the course of training.
const RATES: [f32; 2] = [0.002, 0.0001];

/// The settings whose best values differ most from game to game.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    /// See [`Sparring::finish_match`]. More tells of late results sooner, and less keeps out the noise of blunders.
    pub lambda: f32,
    /// A factor for the size of each step.
    pub step_factor: f32,
}

impl Recipe {
    pub const USUAL: Self = Self { lambda: 0.9, step_factor: 1.0 };
}

pub(super) struct Training {
    game: Arc<dyn Game>,
    recipe: Recipe,
    fitting: Fitting,
    threads: Vec<Sparring>,
}

/// The network, and the examples that it learns from.
struct Fitting {
    optimiser: Optimiser,
    mirrors: Vec<Mirror>,
    rng: Rng,
    /// The latest examples, in a ring.
    examples: Examples,
    capacity: usize,
    seen: usize,
    /// The uses of examples that are still owed.
    owed: usize,
    /// The uses since the network's tables were written.
    unwritten: usize,
}

/// What passes between the threads.
struct Exchange {
    network: Arc<Network>,
    matches: Vec<Examples>,
}

impl Training {
    /// Goes on from `network`, with matches from the state of `start`, on so many threads, and with so many expansions a move.
    pub fn new(
        start: &Start,
        network: Network,
        hints: &Hints,
        [threads, expansions]: [usize; 2],
        memory: usize,
    ) -> Self {
        let (game, mut rng) = (&*start.game, Rng::new(start.seed).fork());
        let threads = (0..threads).map(|_| Sparring::new(start, network.outputs, expansions, rng.fork())).collect();
        let examples = Examples::new(start.state.len(), network.outputs);
        // Vectors double as they grow.
        let capacity = (memory / 4 / examples.bytes_each()).clamp(1, MOST_EXAMPLES);
        let (optimiser, mirrors) = (Optimiser::new(game, network), Mirror::all(game, hints));
        let fitting = Fitting { optimiser, mirrors, rng, examples, capacity, seen: 0, owed: 0, unwritten: 0 };
        Self { game: Arc::clone(&start.game), recipe: Recipe::USUAL, fitting, threads }
    }

    /// Forgets its examples, and goes on from another network for the same game.
    pub fn restart(&mut self, network: Network, recipe: Recipe) {
        let Fitting { optimiser, examples, seen, owed, unwritten, .. } = &mut self.fitting;
        examples.take();
        (*optimiser, self.recipe) = (Optimiser::new(&*self.game, network), recipe);
        (*seen, *owed, *unwritten) = (0, 0, 0);
        self.threads.iter_mut().for_each(Sparring::give_up);
    }

    /// The mean number of choices in its matches, if its network has learned from no others.
    pub fn match_length(&self) -> f64 {
        self.fitting.seen as f64 / self.network().matches.max(1) as f64
    }

    pub fn network(&self) -> &Network {
        &self.fitting.optimiser.network
    }

    /// Whether a step had too many joint moves to search. A match that reaches one is dropped.
    pub fn has_met_a_wide_step(&self) -> bool {
        self.threads.iter().any(|thread| thread.search.stepper.has_met_a_wide_step)
    }

    /// Has the matches that begin from now on begin in `state`.
    pub fn move_to(&mut self, state: &[u64]) {
        self.threads.iter_mut().for_each(|thread| state.clone_into(&mut thread.start));
    }

    pub fn set_playout_share(&mut self, share: f32) {
        self.fitting.optimiser.network.playout_share = share;
    }

    /// Sets the network's share of playouts, by new matches for which `budget` is enough. Gives it, if there were any.
    pub fn weigh_playouts(&mut self, budget: &mut Budget) -> Option<f32> {
        let (Fitting { optimiser: Optimiser { network, .. }, rng, .. }, game) = (&mut self.fitting, &*self.game);
        let (mut forecasts, mut lanes) = (Forecasts::default(), game.lanes(Simd::best())?);
        let mut results = Examples::new(network.origin.len(), network.outputs);
        while forecasts.states < TESTED_STATES[1]
            && let Some(line) = self.threads[0].finish_match(1.0, network, budget)
        {
            for _ in 0..TESTED_STATES[0].min(line.len()).min(Forecasts::BATCH - results.len()) {
                results.put(results.len(), line.get(rng.below(line.len())));
            }
            if results.len() == Forecasts::BATCH {
                forecasts.add(game, &mut lanes, network, &results.take(), rng, budget);
            }
        }
        forecasts.playout_share().inspect(|&share| network.playout_share = share)
    }

    /// Trains until `budget`, which counts states, ends. That takes it from `from` to `to` of the whole course, which
    /// runs from 0 to 1.
    pub fn train(&mut self, budget: &mut Budget, [from, to]: [f32; 2]) {
        let exchange = &Mutex::new(Exchange { network: Arc::new(self.network().clone()), matches: Vec::new() });
        let (fitting, threads, recipe) = (&Mutex::new(&mut self.fitting), self.threads.len(), self.recipe);
        let jobs = self.threads.iter_mut().enumerate().map(|(nth, sparring)| {
            let mut share = budget.for_thread(nth, threads);
            move || {
                let gauge = Gauge::new(&share);
                while take_turn(sparring, exchange, fitting, recipe, &mut share, |it| {
                    from + (to - from) * gauge.used(it)
                })
                .is_some()
                {}
                share.spent()
            }
        });
        let spent = run_all(jobs).into_iter().sum();
        // The last matches may have ended while another thread was learning.
        exchange.lock().iter().flat_map(|exchange| &exchange.matches).for_each(|examples| self.fitting.add(examples));
        if self.fitting.unwritten > 0 {
            self.fitting.write_tables();
        }
        budget.spend(spent);
        budget.forget_pace();
    }
}

/// Plays a match, and then learns from all that wait, unless another thread is at that. `None` when training is over.
fn take_turn(
    sparring: &mut Sparring,
    exchange: &Mutex<Exchange>,
    fitting: &Mutex<&mut Fitting>,
    recipe: Recipe,
    budget: &mut Budget,
    progress: impl Fn(&Budget) -> f32,
) -> Option<()> {
    let network = Arc::clone(&exchange.lock().ok()?.network);
    let examples = sparring.finish_match(recipe.lambda, &network, budget)?;
    exchange.lock().ok()?.matches.push(examples);
    if let Ok(mut fitting) = fitting.try_lock() {
        let matches = std::mem::take(&mut exchange.lock().ok()?.matches);
        matches.iter().for_each(|examples| fitting.add(examples));
        fitting.learn(recipe.step_factor * (RATES[0] + (RATES[1] - RATES[0]) * progress(budget)), budget);
        if fitting.unwritten > fitting.optimiser.network.layout.size / NUMBERS_A_USE {
            fitting.write_tables();
            let network = Arc::new(fitting.optimiser.network.clone());
            exchange.lock().ok()?.network = network;
        }
    }
    budget.has_more().then_some(())
}

/// What a budget had at first.
pub(super) struct Gauge {
    seconds: Option<f32>,
    count: Option<f32>,
}

impl Gauge {
    pub fn new(budget: &Budget) -> Self {
        Self {
            seconds: budget.time_left().map(|time| time.as_secs_f32()),
            count: budget.count_left().map(|count| count as f32),
        }
    }

    /// The share of it that is gone.
    pub fn used(&self, budget: &Budget) -> f32 {
        let (left, share) = (Self::new(budget), |left: Option<f32>, all: Option<f32>| Some(left? / all?));
        1.0 - share(left.seconds, self.seconds).into_iter().chain(share(left.count, self.count)).fold(1.0, f32::min)
    }
}

impl Fitting {
    fn add(&mut self, examples: &Examples) {
        for at in 0..examples.len() {
            self.examples.put(self.seen % self.capacity, examples.get(at));
            self.seen += 1;
        }
        self.owed = MOST_OWED.min(self.owed + USES * examples.len());
        self.optimiser.network.matches = self.optimiser.network.matches.saturating_add((examples.len() > 0).into());
    }

    fn write_tables(&mut self) {
        self.unwritten = 0;
        Simd::best().run(
            #[inline(always)]
            || self.optimiser.write_tables(),
        );
    }

    /// Makes the uses that are owed, as far as they fill batches.
    fn learn(&mut self, rate: f32, budget: &mut Budget) {
        while self.owed >= BATCH && budget.has_more() {
            (self.owed, self.unwritten) = (self.owed - BATCH, self.unwritten + BATCH);
            Simd::best().run(
                #[inline(always)]
                || self.learn_from_batch(rate),
            );
        }
    }

    #[inline(always)]
    fn learn_from_batch(&mut self, rate: f32) {
        let network = &self.optimiser.network;
        let (mut state, mut targets) = (network.origin.clone(), vec![0.0; network.outputs]);
        let window = self.examples.len().min(LEAST_WINDOW + self.seen / 2);
        for _ in 0..BATCH {
            let example = self.examples.get((self.seen - 1 - self.rng.below(window)) % self.capacity);
            let turn = self.mirrors[self.rng.below(self.mirrors.len())].reflect(example, &mut state, &mut targets);
            self.optimiser.learn(&state, turn, &targets, rate);
        }
        self.optimiser.step(rate);
    }
}
