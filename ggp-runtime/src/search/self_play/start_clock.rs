//! How [`Auto`](crate::search::Auto) spends a start clock on a network: it trains one, and tests whether to play with it.
//!
//! There are two tests. Forecasts are compared on thousands of states, but leave out the searches. A trial against tree
//! search leaves out nothing, but has time for few matches. Forecasts alone would pass a network that is too young to win.
//!
//! A short start clock has no time for a trial. It goes to a network only in the kind of game where a young one wins.

use std::sync::Arc;
use std::time::Duration;

use super::NetworkPlayer;
use super::setup::begin_training;
use super::training::Training;
use super::trial::{Trial, clocks};
use crate::search::learned::Learner;
use crate::search::{Budget, Hints, Survey};
use crate::{Agent, Rng, Start};

/// With less time than this there is no trial.
const LEAST_FOR_A_TRIAL: Duration = Duration::from_secs(2);
/// The shares of what is left for training, for comparing forecasts, for the trial, and for more training.
const TRAINING_SHARE: f64 = 0.82;
const WEIGHING_SHARE: f64 = 0.2;
const TRIAL_SHARE: f64 = 0.85;
const LAST_SHARE: f64 = 0.7;
/// The trial's time is shared so that about this many matches fit in it.
const MATCHES: f64 = 24.0;
/// Tree search gets this many times the network's time, since it needs some to fill its lanes.
const HANDICAP: f64 = 2.0;
/// The network forecasts clearly better than playouts if they deserve a smaller share than this.
const MOST_PLAYOUT_SHARE: f32 = 0.5;
/// The lead in the trial, in standard errors, that it needs if it does not, if it does, and if it does but players move
/// at once. There the search cannot mix its moves, and no forecast shows what that costs.
const LEAST_EVIDENCE: [f64; 3] = [1.0, -1.5, 0.0];
/// A trial of fewer matches could not show that a network loses.
const FEWEST_MATCHES: u64 = 4;
/// The trial ends at a lead of so many standard errors, either way.
const CLEAR: f64 = 2.0;

/// A network learns at once what a weight for each fact can say. Such weights get this share of a short clock, in which
/// they must make from the fewest to the most steps, and must then fit random play this well.
const FITTING_SHARE: f64 = 0.15;
const FITTING_STEPS: [u32; 2] = [30, 150];
const LEAST_FIT: f32 = 0.4;
/// The first share of what is left shows whether the rest would bring enough matches.
const FIRST_SHARE: f32 = 0.2;
const FEWEST_UNTRIED_MATCHES: f32 = 150.0;
const UNTRIED_TRAINING_SHARE: f64 = 0.92;
/// About what forecasts give for young networks.
const UNTRIED_PLAYOUT_SHARE: f32 = 0.3;

/// Trains a network within `budget`, which must have a time. Gives its player, not yet started, if it should play rather
/// than `rival`, and in any case the reason.
pub(in crate::search) fn train_and_try(
    start: &Start,
    hints: impl FnOnce(&Budget) -> Hints,
    survey: &Survey,
    memory: usize,
    rival: &dyn Fn(usize) -> Box<dyn Agent>,
    budget: &mut Budget,
) -> (Option<NetworkPlayer>, String) {
    let (time, memory) = (budget.time_left().unwrap_or_default(), memory / 2);
    let begin = |budget: &mut Budget| {
        begin_training(start, None, &hints(budget), memory, budget).map_err(|reason| reason.to_string())
    };
    let outcome = if time >= LEAST_FOR_A_TRIAL {
        begin(budget).and_then(|training| with_trial(training, start, survey, memory, rival, budget))
    } else {
        suits_a_young_network(start, survey, budget).and_then(|()| without_trial(begin(budget)?, budget))
    };
    match outcome {
        Ok((training, reason)) => (Some(NetworkPlayer::in_training(training, time, memory)), reason),
        Err(reason) => (None, reason),
    }
}

/// Each gives the training if its network should play, and the reason either way.
type Outcome = Result<(Training, String), String>;

fn with_trial(
    mut training: Training,
    start: &Start,
    survey: &Survey,
    memory: usize,
    rival: &dyn Fn(usize) -> Box<dyn Agent>,
    budget: &mut Budget,
) -> Outcome {
    train(&mut training, budget.part(TRAINING_SHARE), [0.0, 1.0])?;
    let share = training.weigh_playouts(&mut budget.part(WEIGHING_SHARE));
    let foresees = share.is_some_and(|share| share < MOST_PLAYOUT_SHARE);
    let (mut part, network) = (budget.part(TRIAL_SHARE), &Arc::new(training.network().clone()));
    // Random play may end far sooner than good play does.
    let length = training.match_length().max(survey.mean_length.into()).max(1.0);
    let limits = clocks(part.time_left().unwrap_or_default().div_f64(MATCHES * length), HANDICAP);
    let trial = Trial { start, network, rival, limits, memory };
    let leads = trial.run(&mut Rng::new(start.seed).fork(), &mut part, |leads| leads.evidence().abs() > CLEAR);
    let forecasts = if foresees {
        "foresaw results better than playouts"
    } else {
        "was not seen to beat playouts at foreseeing results"
    };
    let trial = leads.score().map(|score| format!(", and scored {score} against tree search")).unwrap_or_default();
    let reason = format!("the network that it learned in the start clock {forecasts}{trial}");
    let is_favoured = foresees && leads.0.count >= FEWEST_MATCHES;
    if leads.evidence() < LEAST_EVIDENCE[if is_favoured { 1 + usize::from(survey.is_simultaneous) } else { 0 }] {
        return Err(reason);
    }
    training.train(&mut budget.part(LAST_SHARE), [1.0, 1.0]);
    Ok((training, reason))
}

fn suits_a_young_network(start: &Start, survey: &Survey, budget: &mut Budget) -> Result<(), String> {
    let learner = survey.is_duel.then(|| Learner::new(&*start.game, start.role)).flatten();
    let fits = learner.is_some_and(|mut learner| {
        let (mut part, mut rng) = (budget.part(FITTING_SHARE), Rng::new(start.seed).fork());
        while learner.steps < FITTING_STEPS[1] && learner.step(&start.state, &mut rng, &mut part).is_some() {}
        learner.steps >= FITTING_STEPS[0] && learner.fit() >= LEAST_FIT
    });
    fits.then_some(()).ok_or_else(|| "a network for this game needs a trial, and that needs two seconds".to_owned())
}

fn without_trial(mut training: Training, budget: &mut Budget) -> Outcome {
    let rest = budget.part(UNTRIED_TRAINING_SHARE);
    train(&mut training, rest.part(FIRST_SHARE.into()), [0.0, FIRST_SHARE])?;
    if (training.network().matches as f32) < FIRST_SHARE * FEWEST_UNTRIED_MATCHES {
        return Err("too few matches of self-play would fit in the start clock".to_owned());
    }
    train(&mut training, rest, [FIRST_SHARE, 1.0])?;
    training.set_playout_share(UNTRIED_PLAYOUT_SHARE);
    Ok((training, "single facts say much about who will win, and a network learns that quickly".to_owned()))
}

/// An error says why the network cannot play.
fn train(training: &mut Training, mut budget: Budget, course: [f32; 2]) -> Result<(), String> {
    training.train(&mut budget, course);
    if training.has_met_a_wide_step() {
        return Err("the roles have too many joint moves for a network's search".to_owned());
    }
    if training.network().matches == 0 {
        return Err("no match of self-play ended in the start clock".to_owned());
    }
    Ok(())
}
