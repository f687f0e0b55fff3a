//! One match under the referee.

use std::sync::{Arc, Mutex};

use ggp_arena::{Entrant, Halt, Lapse, Match, MatchError, Pace, Player, Settings};
use ggp_runtime::{Ending, Position, Role};
use pyo3::prelude::*;

use crate::errors::{self, Declined, Error, bad_value};
use crate::game::Game;
use crate::interrupt::{interruptible, lock};
use crate::limits::Limits;
use crate::party::Party;
use crate::python_agent::Factory;
use crate::state::State;

/// The fields of a `ggp.MatchRecord`.
#[derive(IntoPyObject)]
pub struct MatchRecord {
    state: State,
    goals: Vec<u32>,
    ending: &'static str,
    /// The step, the role and the kind of each.
    lapses: Vec<(usize, String, &'static str)>,
    problems: Vec<String>,
}

#[derive(FromPyObject)]
pub enum Participant {
    /// An agent with its options, or an address.
    Named(String),
    /// A name and a factory.
    Python(String, Py<PyAny>),
}

/// The first exception of any Python agent. It ends the match.
type Mishap = Arc<Mutex<Option<PyErr>>>;

#[pyfunction]
pub fn play_match(
    py: Python<'_>,
    first: &State,
    seats: Vec<Participant>,
    limits: (PyRef<'_, Limits>, PyRef<'_, Limits>),
    seed: u64,
    max_steps: usize,
    opening: usize,
) -> PyResult<MatchRecord> {
    let game = first.owner();
    if game.core.has_percepts() && !first.joints().is_empty() {
        let help = "give `game.state(state.facts)` to show them all";
        return Err(bad_value(format_args!(
            "every player is told the first state, and this one may hide facts; {help}"
        )));
    }
    let has_python = seats.iter().any(|seat| matches!(seat, Participant::Python(..)));
    if game.core.has_percepts() && has_python && first.words() != game.core.initial() {
        return Err(bad_value("a Python agent is given views, and those always go from the initial state"));
    }
    let (first, (start, play)) = (first.words().to_vec(), limits);
    let clocks = start.0.time.zip(play.0.time).map(|(start, play)| Pace::Clocks { start, play });
    let pace = clocks.or(play.0.playouts.map(Pace::Playouts)).ok_or_else(|| bad_value("a match needs two clocks"))?;
    let mut settings = Settings::new(pace);
    (settings.threads, settings.max_steps) = (play.0.threads, max_steps);
    (settings.start_clock, settings.opening) = (start.0.time, opening);
    let (game, party) = (game.clone(), Party::new()?);
    let record = interruptible(py, move |halt| {
        let mishap = Mishap::default();
        let players = seats.into_iter().map(|seat| Ok(halt.guard(player(seat, &game, party, &mishap, halt)?)));
        let result = referee(
            &Position::at(Arc::clone(&game.core), &first),
            players.collect::<PyResult<_>>()?,
            settings,
            seed,
            halt,
        );
        let mishap = lock(&mishap).take();
        mishap.map_or_else(|| describe(&game, party, &result?), Err)
    });
    party.dismiss(py).and(record)
}

fn player(seat: Participant, game: &Game, party: Party, mishap: &Mishap, halt: &Halt) -> PyResult<Player> {
    let (name, make) = match seat {
        Participant::Named(text) => return text.parse().map_err(bad_value),
        Participant::Python(name, make) => (name, make),
    };
    let (mishap, halt, game_name) = (Arc::clone(mishap), halt.clone(), game.name.clone());
    let factory = Factory::new(make, party, Some(game.clone()), move |error| {
        lock(&mishap).get_or_insert(error);
        halt.raise();
    });
    Ok(Entrant::new(name, move || factory.agent(&game_name)).into())
}

fn referee(first: &Position, players: Vec<Player>, settings: Settings, seed: u64, halt: &Halt) -> PyResult<Match> {
    let mut contest = Match::start_at(first, players, settings, seed).map_err(from_match)?;
    while contest.ending().is_none() && !halt.is_raised() {
        contest.step(&[]).map_err(from_match)?;
    }
    Ok(contest)
}

fn describe(game: &Game, party: Party, contest: &Match) -> PyResult<MatchRecord> {
    let record = contest.record().map_err(from_match)?;
    let mut joints = record.steps.iter().map(|plays| plays.iter().map(|play| play.action).collect::<Vec<_>>());
    let state = party.attach(|py| {
        joints.try_fold(State::at(py, game, contest.position().start())?, |state, joint| state.play(py, &joint))
    })?;

    let name = |role: Role| game.role_name(role).to_owned();
    let word = |lapse| match lapse {
        Lapse::Late => "late",
        Lapse::Illegal => "illegal",
        _ => "missing",
    };
    let lapses = record.steps.iter().enumerate().flat_map(|(step, plays)| {
        game.all_roles().zip(plays).filter_map(move |(role, play)| Some((step, name(role), word(play.lapse?))))
    });
    let crashes = record.crashes.iter().map(|(role, reason)| format!("{} crashed: {reason}", name(*role)));
    let late_starts = record.late_starts.iter().map(|&role| format!("{} overran the start clock", name(role)));
    let shortfalls = record.shortfalls.iter().map(|(role, reason)| format!("{} fell short: {reason}", name(*role)));
    Ok(MatchRecord {
        state,
        goals: record.goals.iter().copied().map(u32::from).collect(),
        ending: match record.ending {
            Ending::Terminal => "terminal",
            Ending::Stuck => "stuck",
            _ => "cut off",
        },
        lapses: lapses.collect(),
        problems: crashes
            .chain(late_starts)
            .chain(shortfalls)
            .chain(record.faults.iter().map(ToString::to_string))
            .collect(),
    })
}

fn from_match(error: MatchError) -> PyErr {
    match error {
        MatchError::Declined { .. } => Declined::new_err(error.to_string()),
        MatchError::Absent { .. } => Error::new_err(error.to_string()),
        MatchError::Play(error) => errors::from_play(error),
        _ => bad_value(error),
    }
}
