//! Games one by one, which is the form in which they are chosen, read and stored.

use ggp_runtime::{Move, Role};
use pyo3::prelude::*;

use super::Setup;
use super::rules::{AGE, START};
use crate::errors::Unsupported;
use crate::state::State;

#[derive(Clone, Default)]
pub struct Rows {
    /// [`Rules::width`](super::Rules::width) for each game.
    pub words: Vec<u64>,
    /// One for each game if there are percepts, and otherwise none.
    pub trails: Vec<Trail>,
}

/// How a game with percepts went. Its views rest on that, and not on its state.
#[derive(Clone)]
pub struct Trail {
    origin: State,
    /// Each role's action in each step since.
    pub actions: Vec<u32>,
}

impl Rows {
    /// Each game is at the age 0, and has its own number as that of its start.
    pub fn of(py: Python<'_>, setup: &Setup, states: &[State]) -> PyResult<Self> {
        let (rules, mut rows) = (&setup.rules, Self::default());
        rows.words.resize(states.len() * rules.width, 0);
        for ((row, state), start) in rows.words.chunks_mut(rules.width).zip(states).zip(0_u64..) {
            py.check_signals()?;
            let state = setup.game.adopt(py, state)?;
            row[rules.tally] = start << START.start;
            if setup.tables.recall().is_none() {
                row[..rules.tally].copy_from_slice(state.words());
                continue;
            }
            row[..rules.tally].copy_from_slice(&replayed(setup, &state)?);
            let seen =
                setup.tables.players().iter().flat_map(|&role| setup.tables.observe_steps(role, state.seen_by(role)));
            for (bit, entry) in (rules.recalled()..).zip(seen) {
                row[bit / 64] |= u64::from(entry > 0.0) << (bit % 64);
            }
            rows.trails.push(Trail { origin: state, actions: Vec::new() });
        }
        Ok(rows)
    }

    pub fn gather(&self, width: usize, games: &[usize]) -> Self {
        let mut words = vec![0; games.len() * width];
        for (row, &game) in words.chunks_exact_mut(width).zip(games) {
            // For a few words, a loop is quicker than a call of `memcpy`.
            row.iter_mut().zip(&self.words[game * width..]).for_each(|(place, &word)| *place = word);
        }
        Self { words, trails: games.iter().map_while(|&game| self.trails.get(game).cloned()).collect() }
    }

    /// Puts the games of `other` in the places `games`. Each place keeps its start.
    pub fn scatter(&mut self, setup: &Setup, games: &[usize], other: &Self) {
        let (width, tally) = (setup.rules.width, setup.rules.tally);
        for (&game, new) in games.iter().zip(other.words.chunks(width)) {
            let row = &mut self.words[game * width..][..width];
            let (_, start) = split(row[tally]);
            row.copy_from_slice(new);
            row[tally] = join(split(new[tally]).0, start);
        }
        games.iter().zip(&other.trails).for_each(|(&game, trail)| self.trails[game].clone_from(trail));
    }

    /// The age of each game, and the number of its start.
    pub fn tallies(&self, setup: &Setup) -> Vec<(u64, u64)> {
        self.words.chunks(setup.rules.width).map(|row| split(row[setup.rules.tally])).collect()
    }

    pub fn set_tallies(&mut self, setup: &Setup, tallies: &[(u64, u64)]) {
        let rows = self.words.chunks_mut(setup.rules.width);
        rows.zip(tallies).for_each(|(row, &(age, start))| row[setup.rules.tally] = join(age, start));
    }

    /// The words of each state, in a game without percepts.
    pub fn state_words<'r>(&'r self, setup: &'r Setup) -> impl Iterator<Item = &'r [u64]> {
        self.words.chunks(setup.rules.width).map(|row| &row[..setup.rules.tally])
    }

    pub fn states(&self, py: Python<'_>, setup: &Setup) -> PyResult<Vec<State>> {
        let read = |(game, words)| {
            py.check_signals()?;
            match self.trails.get(game) {
                Some(trail) => Trail::state(trail, py, setup),
                None => State::at(py, &setup.game, words),
            }
        };
        self.state_words(setup).enumerate().map(read).collect()
    }
}

impl Trail {
    fn state(&self, py: Python<'_>, Setup { game, tables, .. }: &Setup) -> PyResult<State> {
        self.actions.chunks(game.all_roles().len()).try_fold(self.origin.clone(), |state, actions| {
            let find = |(role, &action): (Role, &u32)| {
                state.moves(role).iter().copied().find(|&played| tables.action(role, played) == action as usize)
            };
            state.play(py, &game.all_roles().zip(actions).map(find).collect::<Option<Vec<_>>>().ok_or_else(diverged)?)
        })
    }
}

/// The words of a state in the copy of its game that keeps percepts as facts.
fn replayed(Setup { tables, rules, .. }: &Setup, state: &State) -> PyResult<Vec<u64>> {
    let mut machine = rules.game.machine();
    machine.load(&state.origin_in(&*rules.game)?);
    for joint in state.joints() {
        let find = |(role, &played): (Role, &Move)| {
            let action = tables.action(role, played);
            machine.legal(role).iter().copied().find(|own| rules.actions[role.index()][own.index()] == action)
        };
        let joint = Role::all(joint.len()).zip(joint).map(find).collect::<Option<Vec<_>>>().ok_or_else(diverged)?;
        machine.advance(&joint);
    }
    Ok(machine.state().to_vec())
}

fn diverged() -> PyErr {
    Unsupported::new_err("the moves of this game differ on lanes")
}

fn split(tally: u64) -> (u64, u64) {
    (tally & ((1 << AGE.end) - 1), tally >> START.start)
}

fn join(age: u64, start: u64) -> u64 {
    age | start << START.start
}
