//! Training ahead of time, in stages. After each, the network must hold its own against the best one so far.

mod audition;

use std::sync::Arc;
use std::time::Duration;

use super::network::Network;
use super::setup::{TOO_WIDE, begin_training, seconds_left};
use super::training::{Gauge, Training};
use super::trial::{Leads, MoveLimits, Trial, clocks};
use super::{NetworkPlayer, TrainingProgress};
use crate::search::multiplayer::tree_search;
use crate::search::{Budget, guidance};
use crate::{Agent, Declined, Limits, Rng, Start, Weights};

/// Each stage is twice as long as the last, from the first of these seconds up to the second.
const STAGE_SECONDS: [f64; 2] = [4.0, 128.0];
/// The share of a stage for training. The rest is for assessing.
const TRAINING_SHARE: f64 = 0.88;
/// The share of that rest in which to find out how far to trust playouts.
const WEIGHING_SHARE: f64 = 0.2;
/// Progress is shown about this often, in seconds.
const SLICE_SECONDS: f64 = 0.25;
/// What the last trials may take once the stop flag is raised.
const LAST_TRIALS: Duration = Duration::from_secs(1);
/// For a move of one network against another, and of a network against tree search.
const STATES_A_MOVE: u64 = 300;
const TIME_A_MOVE: Duration = Duration::from_millis(1);
const MOST_MATCHES: u64 = 2_000;
/// More training is likely to have helped, so a network is dropped only if it trails by so many standard errors.
const TOLERANCE: f64 = 1.0;
/// If no match of that trial could end, it must have learned from this many times the matches of the best one.
const UNTRIED_GROWTH: f64 = 1.5;

struct Course<'a> {
    start: &'a Start,
    memory: usize,
    training: Training,
    /// The whole course's budget, and what it had at first.
    budget: Budget,
    gauge: Gauge,
    best: Option<Best>,
    /// The matches that the network had learned from when it was last tried.
    tried_at: u64,
    rng: Rng,
    progress: &'a mut dyn FnMut(&TrainingProgress),
}

/// The best network so far, and how it did against the best one before it, and against tree search.
struct Best {
    network: Arc<Network>,
    against_last: Leads,
    against_search: Leads,
}

/// See [`SelfPlay::train`](super::SelfPlay::train).
pub(super) fn train(
    start: &Start,
    weights: Option<&Weights>,
    memory: usize,
    progress: &mut dyn FnMut(&TrainingProgress),
) -> Result<Option<Weights>, Declined> {
    train_with_shortest_attempt(audition::LEAST_SECONDS, start, weights, memory, progress)
}

/// It holds an audition if each attempt would get so many seconds.
fn train_with_shortest_attempt(
    least_seconds: f64,
    start: &Start,
    weights: Option<&Weights>,
    memory: usize,
    progress: &mut dyn FnMut(&TrainingProgress),
) -> Result<Option<Weights>, Declined> {
    let (hints, start) = &guidance::seek_hints(Some(&guidance::from_the_game()), start);
    let (mut budget, memory) = (Budget::new(&start.limits), memory / 2);
    let training = begin_training(start, weights, hints, memory, &mut budget)?;
    let (best, tried_at) = (weights.map(|_| Best::new(training.network())), training.network().matches);
    let (gauge, rng) = (Gauge::new(&budget), Rng::new(start.seed));
    let mut course = Course { start, memory, training, budget, gauge, best, tried_at, rng, progress };

    course.audition(least_seconds)?;
    let mut seconds = STAGE_SECONDS[0];
    while !course.is_stopped() && course.run_stage(seconds)? {
        seconds = STAGE_SECONDS[1].min(2.0 * seconds);
    }
    if course.is_stopped() {
        course.assess(&Budget::new(&Limits::time(LAST_TRIALS)));
    }
    Ok(course.best.as_ref().map(|best| {
        (course.progress)(&reached(best.network.matches, Some(best)));
        best.network.to_weights(&*start.game)
    }))
}

impl Course<'_> {
    fn is_stopped(&self) -> bool {
        self.start.limits.stop.as_ref().is_some_and(|stop| stop.is_raised())
    }

    /// Trains and assesses for about this long, and says whether another stage should follow.
    fn run_stage(&mut self, seconds: f64) -> Result<bool, Declined> {
        // A short last stage would teach little, and leave too little time for its trials.
        let is_last = seconds_left(&self.budget, 1) < 2.0 * seconds;
        let mut stage = if is_last { self.budget.part(1.0) } else { next_seconds(&self.budget, seconds) };
        let spent = self.learn(stage.part(TRAINING_SHARE), None)?;
        stage.spend(spent);
        if self.is_stopped() {
            return Ok(false);
        }
        let tried = self.assess(&stage);
        self.budget.spend(tried);
        Ok(!is_last && spent > 0)
    }

    /// Trains within `budget`, and gives the states spent. An `attempt` of the audition is a short course of its own.
    fn learn(&mut self, mut budget: Budget, attempt: Option<usize>) -> Result<u64, Declined> {
        let own = Gauge::new(&budget);
        while budget.has_more() {
            let mut slice = next_seconds(&budget, SLICE_SECONDS);
            let used = if attempt.is_some() { own.used(&budget) } else { self.gauge.used(&self.budget) };
            self.training.train(&mut slice, [used; 2]);
            let matches = self.training.network().matches;
            if matches == 0 && self.best.is_none() && self.training.has_met_a_wide_step() {
                return Err(Declined::new(TOO_WIDE));
            }
            // Nobody had a choice.
            if slice.spent() == 0 {
                break;
            }
            self.budget.spend(slice.spent());
            budget.spend(slice.spent());
            budget.forget_pace();
            (self.progress)(&TrainingProgress { attempt, ..reached(matches, self.best.as_ref()) });
        }
        Ok(budget.spent())
    }

    /// Makes the network the best one unless it is weaker, and tries the best against tree search. Gives the states spent.
    fn assess(&mut self, budget: &Budget) -> u64 {
        let Self { start, memory, training, best, tried_at, rng, .. } = self;
        let memory = *memory;
        // Only a clock can give tree search and a network the same effort, and under a count none is read.
        let is_timed = budget.count_left().is_none() && budget.is_timed();
        let mut weighing = budget.part(WEIGHING_SHARE);
        if training.network().matches > *tried_at {
            training.weigh_playouts(&mut weighing);
        }
        let (mut part, mut new) =
            (budget.part(if is_timed { 0.5 } else { 1.0 - WEIGHING_SHARE }), Best::new(training.network()));
        if new.network.matches > std::mem::replace(tried_at, new.network.matches) {
            let is_better = best.as_ref().is_none_or(|best| {
                let contest = Contest { start, networks: [&new.network, &best.network], memory };
                new.against_last = contest.run(None, rng, &mut part);
                match new.against_last.0.count {
                    0 => new.network.matches as f64 >= UNTRIED_GROWTH * best.network.matches as f64,
                    _ => new.against_last.evidence() > -TOLERANCE,
                }
            });
            if is_better {
                *best = Some(new);
            }
        }
        if let Some(best) = best.as_mut().filter(|best| is_timed && best.against_search.0.count == 0) {
            let rival = &|memory| Box::new(tree_search().with_memory(memory)) as Box<dyn Agent>;
            let trial = Trial { start, network: &best.network, rival, limits: clocks(TIME_A_MOVE, 1.0), memory };
            best.against_search = trial.run(rng, &mut budget.part(1.0), is_enough);
        }
        weighing.spent() + part.spent()
    }
}

/// Quick matches between two networks.
struct Contest<'a> {
    start: &'a Start,
    networks: [&'a Arc<Network>; 2],
    memory: usize,
}

impl Contest<'_> {
    /// The leads of the first, with this time for a move, or else a count.
    fn run(self, time: Option<Duration>, rng: &mut Rng, budget: &mut Budget) -> Leads {
        let Self { start, networks: [network, other], memory } = self;
        let rival = &|memory| Box::new(NetworkPlayer::new(Arc::clone(other), memory)) as Box<dyn Agent>;
        let each = time.map_or(Limits::playouts(STATES_A_MOVE), Limits::time);
        let limits = MoveLimits { network: each.clone(), rival: each };
        Trial { start, network, rival, limits, memory }.run(rng, budget, is_enough)
    }
}

fn is_enough(leads: &Leads) -> bool {
    leads.0.count >= MOST_MATCHES
}

impl Best {
    fn new(network: &Network) -> Self {
        Self { network: Arc::new(network.clone()), against_last: Leads::default(), against_search: Leads::default() }
    }
}

fn reached(matches: u64, best: Option<&Best>) -> TrainingProgress {
    TrainingProgress {
        matches,
        attempt: None,
        has_network: best.is_some(),
        against_search: best.and_then(|best| best.against_search.score()),
        against_last: best.and_then(|best| best.against_last.score()),
    }
}

/// A part of `budget` that lasts about this long.
fn next_seconds(budget: &Budget, seconds: f64) -> Budget {
    if budget.has_known_end() {
        budget.part(seconds / seconds_left(budget, 1))
    } else {
        Budget::new(&budget.limits_left().with_time(Duration::from_secs_f64(seconds)))
    }
}
