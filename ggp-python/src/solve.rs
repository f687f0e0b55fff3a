//! The result of a game under best play.

use std::collections::BTreeMap;
use std::fmt::Display;

use ggp_agents::{LinearProgram, SymbolicSolution};
use ggp_runtime::search::{Budget, Cfr, DEFAULT_MEMORY, Equilibrium};
use ggp_runtime::{Move, Observation, Role};
use pyo3::prelude::*;

use crate::errors::{Unsolved, Unsupported, bad_value};
use crate::game::Game;
use crate::interrupt::interruptible;
use crate::limits::Limits;
use crate::state::State;

/// The fields of a `ggp.Solution`.
#[derive(Default, IntoPyObject)]
pub struct Solution {
    values: Vec<f64>,
    line: Vec<Vec<String>>,
    mixes: Vec<BTreeMap<String, f64>>,
    states: u64,
    exploitability: Option<f64>,
    strategy: Option<Vec<InformationSet>>,
}

/// What a `ggp.InformationSet` is made of.
#[derive(Default, IntoPyObject)]
struct InformationSet {
    role: String,
    /// In a game without percepts.
    history: Vec<Vec<String>>,
    /// These two are for a game with percepts.
    moves: Vec<String>,
    percepts: Vec<Vec<String>>,
    legal: Vec<String>,
    mix: BTreeMap<String, f64>,
}

#[pyfunction]
pub fn solve(
    py: Python<'_>,
    state: &State,
    method: String,
    limits: &Limits,
    mebibytes: Option<usize>,
    exploitability: Option<f64>,
    strategy: bool,
) -> PyResult<Solution> {
    let (state, limits) = (state.clone(), limits.0.clone());
    let memory = mebibytes.map_or(DEFAULT_MEMORY, |mebibytes| mebibytes.saturating_mul(1 << 20));
    let target = exploitability.unwrap_or(Cfr::DEFAULT_EXPLOITABILITY);
    interruptible(py, move |halt| {
        let game = state.owner();
        let report = |found: Result<Equilibrium, _>| describe(game, &found.map_err(unsolved)?, target, strategy);
        halt.cover(&limits, |limits| match &*method {
            "search" | "bdd" if game.core.has_percepts() => Err(Unsupported::new_err(format!(
                "`{method}` needs the full state, and this game shows a role only its percepts; use method=\"cfr\""
            ))),
            "search" => by_search(&state, limits, memory),
            "bdd" => by_bdd(&state, limits, memory),
            "cfr" | "lp" if !state.joints().is_empty() => Err(Unsupported::new_err(format!(
                "`{method}` solves a game only from its start, or from `game.state(facts)`"
            ))),
            "cfr" => report(Cfr::new().with_memory(memory).with_exploitability(target).solve_from(
                &*game.core,
                state.words(),
                limits,
            )),
            "lp" => report(LinearProgram::new().with_memory(memory).solve_from(&*game.core, state.words(), limits)),
            _ => Err(bad_value(format_args!("there is no method `{method}`; the methods are search, bdd, cfr, lp"))),
        })
    })
}

fn by_search(state: &State, limits: &ggp_runtime::Limits, memory: usize) -> PyResult<Solution> {
    let (game, mut budget) = (state.owner(), Budget::new(limits));
    let found = ggp_agents::solver(&game.core).with_memory(memory).solve(state.words(), &mut budget);
    let states = budget.spent();
    let found = found.map_err(|reason| reason.describe(&*game.core));
    let found = found.map_err(|reason| Unsolved::new_err(format!("not solved after {states} states: {reason}")))?;
    Ok(Solution {
        values: found.values.into_iter().map(f64::from).collect(),
        line: found.line.iter().map(|joint| game.joint_names(joint)).collect(),
        mixes: game.all_roles().zip(&found.mixes).map(|(role, mix)| named(game, role, mix)).collect(),
        states,
        ..Solution::default()
    })
}

fn by_bdd(state: &State, limits: &ggp_runtime::Limits, memory: usize) -> PyResult<Solution> {
    let game = state.owner();
    let found = SymbolicSolution::new(&game.core, state.words(), limits, memory).map_err(unsolved)?;
    Ok(Solution {
        values: found.values().iter().copied().map(f64::from).collect(),
        line: found.line().iter().map(|joint| game.joint_names(joint)).collect(),
        states: found.states(),
        ..Solution::default()
    })
}

fn describe(game: &Game, found: &Equilibrium, target: f64, with_strategy: bool) -> PyResult<Solution> {
    let exploitability = found.exploitability();
    if exploitability > target {
        return Err(unsolved(format_args!("the time ran out at an exploitability of {exploitability:.6} points")));
    }
    let of_role = |role| found.strategy(role).map(move |set| information_set(game, role, &set.history, &set.mix));
    Ok(Solution {
        values: found.values().to_vec(),
        states: found.states(),
        exploitability: Some(exploitability),
        strategy: with_strategy.then(|| game.core.player_roles().into_iter().flat_map(of_role).collect()),
        ..Solution::default()
    })
}

fn information_set(game: &Game, role: Role, history: &[Observation<'_>], mix: &[(Move, f64)]) -> InformationSet {
    let mut set = InformationSet {
        role: game.role_name(role).to_owned(),
        legal: game.move_names(role, &mix.iter().map(|&(action, _)| action).collect::<Vec<_>>()),
        mix: named(game, role, mix),
        ..InformationSet::default()
    };
    for &observation in history {
        match observation {
            Observation::Joint(joint) => set.history.push(game.joint_names(joint)),
            Observation::Percepts(action, percepts) => {
                set.moves.push(game.move_name(role, action));
                set.percepts.push(game.percept_names(role, percepts));
            }
            _ => {}
        }
    }
    set
}

fn named(game: &Game, role: Role, mix: &[(Move, impl Into<f64> + Copy)]) -> BTreeMap<String, f64> {
    mix.iter().map(|&(action, probability)| (game.move_name(role, action), probability.into())).collect()
}

fn unsolved(reason: impl Display) -> PyErr {
    Unsolved::new_err(format!("not solved: {reason}"))
}
