//! The opening book: the first positions that a role can meet, each searched for longer than a move allows.

use std::collections::VecDeque;

use ggp_runtime::search::{AlphaBeta, Budget};
use ggp_runtime::{Agent, Declined, Limits, Start};
use rustc_hash::FxHashSet;

use super::library::{Advice, Book, Choices, Lines};
use super::share_of;

/// Unless their number is given, each position gets about this many seconds, or states.
const SECONDS_EACH: f64 = 0.25;
const STATES_EACH: u64 = 200_000;
/// Where only a stop flag limits the start.
const POSITIONS_WITHOUT_LIMIT: u64 = 64;
/// The most states that are queued, on the way to the positions.
const MOST_STATES: usize = 200_000;
/// The depth of advice that is proved.
const TO_THE_END: u32 = 1000;

fn affordable(budget: &Budget) -> u64 {
    let by_time = budget.time_left().map(|time| (time.as_secs_f64() / SECONDS_EACH) as u64);
    let by_count = budget.count_left().map(|count| count / STATES_EACH);
    by_time.into_iter().chain(by_count).min().unwrap_or(POSITIONS_WITHOUT_LIMIT).max(1)
}

/// Goes breadth first through the role's best moves and all replies, for up to `positions` positions if that is not 0.
pub(super) fn build(
    start: &Start,
    search: &mut AlphaBeta,
    positions: u64,
    lines: &mut Lines,
    budget: &mut Budget,
    progress: &mut dyn FnMut(&str),
) -> Result<Book, Declined> {
    let positions = if positions == 0 { affordable(budget) } else { positions } as usize;
    let (mut book, mut machine) = (Book::default(), start.game.machine());
    let (mut queue, mut seen) = (VecDeque::from([(start.state.clone(), None)]), FxHashSet::default());
    while book.len() < positions
        && budget.has_more()
        && let Some((state, step)) = queue.pop_front()
    {
        machine.load(&state);
        let Some(choices) = Choices::new(&mut *machine, start.role) else { continue };
        let node = step.map_or(0, |(parent, joint): (_, Vec<_>)| lines.extend(parent, &joint));
        let mut action = choices.own()[0];
        if choices.own().len() > 1 {
            let mut limits = share_of(&start.limits, budget, 1.0 / (positions - book.len()) as f64);
            limits.playouts = limits.playouts.or(limits.time.is_none().then_some(STATES_EACH));
            search.start(&start.clone().with_state(&state).with_limits(Limits::default()))?;
            action = search.choose(&limits).unwrap_or(action);
            let report = search.report();
            budget.spend(report.playouts);
            let depth = if report.solved { TO_THE_END } else { report.depth.unwrap_or(0) };
            let advice =
                Advice { action, value: report.values.get(start.role.index()).copied().unwrap_or(50.0), depth };
            lines.book.push((node, advice));
            book.insert(state.clone(), advice);
            progress(&format!("{} book positions", book.len()));
        }
        for joint in choices.with(action) {
            if seen.len() >= MOST_STATES || !budget.has_more() {
                break;
            }
            budget.spend(1);
            machine.load(&state);
            machine.advance(&joint);
            if seen.insert(machine.state().to_vec()) {
                queue.push_back((machine.state().to_vec(), Some((node, joint))));
            }
        }
    }
    Ok(book)
}
