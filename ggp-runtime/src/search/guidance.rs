//! Asking for hints about a game's structure, within the start clock.

use std::sync::Arc;
use std::time::Duration;

use super::{Budget, Hints};
use crate::Start;

/// The share of the start clock in which hints are worked out.
const START_SHARE: f64 = 0.1;
/// A shorter start clock gets no hints, since an adviser cannot stop at every moment.
const SHORTEST_START: Duration = Duration::from_millis(100);

/// Works out [`Hints`] for the game of a start, within its limits.
pub(super) type Adviser = Arc<dyn Fn(&Start) -> Hints + Send + Sync>;

/// The adviser that asks the game itself.
pub(super) fn from_the_game() -> Adviser {
    Arc::new(|start| start.game.hints(&start.limits))
}

/// Asks `adviser` within a share of the start's time, and gives back the start with what is left of that.
pub(super) fn seek_hints(adviser: Option<&Adviser>, start: &Start) -> (Hints, Start) {
    let has_time = start.limits.is_set() && start.limits.time.is_none_or(|time| time >= SHORTEST_START);
    let Some(adviser) = adviser.filter(|_| has_time) else { return (Hints::default(), start.clone()) };
    let with_time = |time| {
        let mut limits = start.limits.clone();
        limits.time = time;
        start.clone().with_limits(limits)
    };
    let budget = Budget::new(&start.limits);
    let before = budget.time_left();
    let hints = adviser(&with_time(before.map(|time| time.mul_f64(START_SHARE))));
    let taken = before.zip(budget.time_left()).map(|(before, after)| before.saturating_sub(after));
    (hints, with_time(start.limits.time.map(|time| time.saturating_sub(taken.unwrap_or_default()))))
}
