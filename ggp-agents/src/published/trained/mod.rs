//! Players that learn, in the start clock or beforehand.
//!
//! All but `chinook` are one `Learner`: random play suggests `features`, a method improves a `network` over them
//! by matches in a `gym`, and the standard alpha-beta plays with the result.

mod ants;
mod blondie;
mod chinook;
mod features;
mod gym;
mod learner;
mod neat;
mod network;
mod sample;
mod samuel;

use self::learner::Learner;
use crate::Entry;
use crate::parts::{Evaluators, Named};

const LEARNERS: [Learner; 4] = [samuel::LEARNER, blondie::LEARNER, neat::LEARNER, ants::LEARNER];

pub(crate) fn entries(evaluators: &'static Evaluators) -> Vec<Entry> {
    std::iter::once(chinook::entry(evaluators)).chain(LEARNERS.map(Learner::entry)).collect()
}

pub(crate) fn evaluators() -> Vec<Named> {
    LEARNERS.map(Learner::evaluator).into()
}
