//! Connect four against an opponent, for `wasm32-unknown-unknown`. The caller is red, and moves first.
//!
//! The exports take and give only numbers, so no bindings need generating. Columns and rows count from 1.

use std::cell::RefCell;

use connect_four::{Action, Game, Role, State};
use ggp::search::{Auto, Mcts};
use ggp::typed::Player;
use ggp::{Agent, Limits};

ggp::ggp!("../../games/connect-four.kif");

/// A page never gets memory back, so the search takes less than its usual 512 MiB.
const MEMORY: usize = 64 << 20;

struct Match {
    state: State,
    opponent: Player<Game, Box<dyn Agent>>,
}

thread_local! {
    static MATCH: RefCell<Option<Match>> = const { RefCell::new(None) };
}

fn with_match<T>(action: impl FnOnce(&mut Match) -> Option<T>) -> Option<T> {
    MATCH.with_borrow_mut(|current| action(current.as_mut()?))
}

/// Starts a match against the `default` agent if `strongest` is not 0, and otherwise against plain tree search.
#[unsafe(no_mangle)]
pub extern "C" fn start(seed: u32, strongest: u32) {
    let agent: Box<dyn Agent> = match strongest {
        0 => Box::new(Mcts::new().with_memory(MEMORY)),
        _ => Box::new(Auto::new().with_memory(MEMORY)),
    };
    let opponent = Game.player(Role::Yellow, agent, seed.into()).ok();
    MATCH.set(opponent.map(|opponent| Match { state: Game.initial(), opponent }));
}

/// Drops a red disc, and says whether that was legal.
#[unsafe(no_mangle)]
pub extern "C" fn play(column: u32) -> bool {
    with_match(|current| {
        (Game.mover(&current.state)? == Role::Red).then_some(())?;
        Game.play_turn(&mut current.state, Action::Drop(column.try_into().ok()?)).ok()
    })
    .is_some()
}

/// Lets the opponent move after so many playouts. Gives its column, or 0 if it is not its turn.
#[unsafe(no_mangle)]
pub extern "C" fn reply(playouts: u32) -> u32 {
    let column = with_match(|current| {
        let action = current.opponent.choose(&current.state, &Limits::playouts(playouts.into()))?.action();
        let Action::Drop(column) = action else { return None };
        Game.play_turn(&mut current.state, action).ok().map(|_| column.into())
    });
    column.unwrap_or(0)
}

/// What is in a cell: 0 for nothing, 1 for red, 2 for yellow. Row 1 is the lowest.
#[unsafe(no_mangle)]
pub extern "C" fn cell(column: u32, row: u32) -> u32 {
    let disc = with_match(|current| current.state.cell(column.try_into().ok()?, row.try_into().ok()?));
    disc.map_or(0, |role| role as u32 + 1)
}

/// Red's score from 0 to 100, or -1 until the match is over.
#[unsafe(no_mangle)]
pub extern "C" fn score() -> i32 {
    with_match(|Match { state, .. }| Game.is_terminal(state).then(|| Game.goals(state)[Role::Red]))
        .map_or(-1, i32::from)
}
