//! How [`Auto`](crate::search::Auto) spends a start clock on a network: it trains one, and tries it against tree search.

use std::sync::Arc;

use super::NetworkPlayer;
use super::setup::begin_training;
use super::trial::{Leads, Trial, clocks};
use crate::search::{Budget, Hints};
use crate::{Agent, Rng, Start};

/// The share of the budget for training before the trial, and the most of the rest that the trial may take.
const TRAINING_SHARE: f64 = 0.7;
const TRIAL_SHARE: f64 = 0.75;
/// The share of what is then left for more training. The rest is for steps that cannot be interrupted.
const LAST_SHARE: f64 = 0.8;
/// The trial's time is shared so that about this many matches fit in it.
const MATCHES: f64 = 16.0;
/// Tree search gets this many times the network's time, since it gains more from a real clock than the network does.
/// In a game that turns on exact endings, a network can win at one millisecond a move and lose badly at a hundred.
const HANDICAP: f64 = 10.0;
/// The network must lead by so many standard errors, since a wrong yes costs more than a wrong no.
const LEAST_EVIDENCE: f64 = 0.5;
/// The trial ends at a lead of so many standard errors, either way.
const CLEAR: f64 = 2.0;

/// Trains a network within `budget`, which must have a time. Gives its player, not yet started, if it beats `rival`, and
/// in any case the result of the trial. The error says why there was no trial.
pub(in crate::search) fn train_and_try(
    start: &Start,
    hints: &Hints,
    mean_length: u64,
    memory: usize,
    rival: &dyn Fn(usize) -> Box<dyn Agent>,
    budget: &mut Budget,
) -> Result<(Option<NetworkPlayer>, Leads), String> {
    let mut training = begin_training(start, None, hints, memory / 2, budget).map_err(|reason| reason.to_string())?;
    training.train(&mut budget.part(TRAINING_SHARE), [0.0, 1.0]);
    if training.has_met_a_wide_step() {
        return Err("the roles have too many joint moves for a network's search".to_owned());
    }
    if training.network().matches == 0 {
        return Err("no match of self-play ended in the start clock".to_owned());
    }

    let (mut part, network) = (budget.part(TRIAL_SHARE), &Arc::new(training.network().clone()));
    let limits = clocks(part.time_left().unwrap_or_default().div_f64(MATCHES * mean_length as f64), HANDICAP);
    let trial = Trial { start, network, rival, limits, memory: memory / 2 };
    let leads = trial.run(&mut Rng::new(start.seed).fork(), &mut part, |leads| leads.evidence().abs() > CLEAR);
    if leads.0.count == 0 {
        return Err("the start clock was too short for a trial of its network".to_owned());
    }
    if leads.evidence() < LEAST_EVIDENCE {
        return Ok((None, leads));
    }
    training.train(&mut budget.part(LAST_SHARE), [1.0, 1.0]);
    Ok((Some(NetworkPlayer::new(Arc::new(training.network().clone()), memory)), leads))
}
