//! How [`Auto`](crate::search::Auto) spends a start clock on a network: it trains one, and tests whether to play with it.
//!
//! There are two tests. Forecasts are compared on thousands of states, but leave out the searches. A trial against tree
//! search leaves out nothing, but has time for few matches. Forecasts alone would pass a network that is too young to win.

use std::sync::Arc;

use super::NetworkPlayer;
use super::setup::begin_training;
use super::trial::{Trial, clocks};
use crate::search::{Budget, Hints, Survey};
use crate::{Agent, Rng, Start};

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
/// The lead in the trial, in standard errors, that it needs if it does not, and if it does.
const LEAST_EVIDENCE: [f64; 2] = [1.0, -1.5];
/// A trial of fewer matches could not show that a network loses.
const FEWEST_MATCHES: u64 = 4;
/// The trial ends at a lead of so many standard errors, either way.
const CLEAR: f64 = 2.0;

/// Trains a network within `budget`, which must have a time. Gives its player, not yet started, if it should play rather
/// than `rival`, and in any case the reason.
pub(in crate::search) fn train_and_try(
    start: &Start,
    hints: &Hints,
    survey: &Survey,
    memory: usize,
    rival: &dyn Fn(usize) -> Box<dyn Agent>,
    budget: &mut Budget,
) -> (Option<NetworkPlayer>, String) {
    let mut training = match begin_training(start, None, hints, memory / 2, budget) {
        Ok(training) => training,
        Err(reason) => return (None, reason.to_string()),
    };
    training.train(&mut budget.part(TRAINING_SHARE), [0.0, 1.0]);
    if training.has_met_a_wide_step() {
        return (None, "the roles have too many joint moves for a network's search".to_owned());
    }
    if training.network().matches == 0 {
        return (None, "no match of self-play ended in the start clock".to_owned());
    }

    let share = training.weigh_playouts(&mut budget.part(WEIGHING_SHARE));
    let foresees = share.is_some_and(|share| share < MOST_PLAYOUT_SHARE);
    let (mut part, network) = (budget.part(TRIAL_SHARE), &Arc::new(training.network().clone()));
    let limits = clocks(
        part.time_left().unwrap_or_default().div_f64(MATCHES * f64::from(survey.mean_length.max(1.0))),
        HANDICAP,
    );
    let trial = Trial { start, network, rival, limits, memory: memory / 2 };
    let leads = trial.run(&mut Rng::new(start.seed).fork(), &mut part, |leads| leads.evidence().abs() > CLEAR);
    let forecasts = if foresees {
        "foresaw results better than playouts"
    } else {
        "was not seen to beat playouts at foreseeing results"
    };
    let trial = leads.score().map(|score| format!(", and scored {score} against tree search")).unwrap_or_default();
    let reason = format!("the network that it learned in the start clock {forecasts}{trial}");
    // Where players move at once the search cannot mix its moves, and no forecast shows what that costs.
    let is_favoured = foresees && !survey.is_simultaneous && leads.0.count >= FEWEST_MATCHES;
    if leads.evidence() < LEAST_EVIDENCE[usize::from(is_favoured)] {
        return (None, reason);
    }
    training.train(&mut budget.part(LAST_SHARE), [1.0, 1.0]);
    (Some(NetworkPlayer::in_training(training, memory / 2)), reason)
}
