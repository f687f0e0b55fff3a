//! The methods that know the state, and answer with a line of best play.

use std::io::{Write, stdout};
use std::sync::Arc;

use ggp_agents::{SymbolicError, SymbolicSolution};
use ggp_arena::SheetFault;
use ggp_runtime::search::{Budget, SolveError};
use ggp_runtime::{Game, Limits, Move, Position, Role};
use serde_json::{Map, Value, json};

use super::{Refusal, rounded, score};
use crate::failure::Failure;
use crate::output::note;

/// What either method finds.
pub struct Solution {
    values: Vec<f32>,
    line: Vec<Vec<Move>>,
    mixes: Vec<Vec<(Move, f32)>>,
    states: u64,
}

pub fn by_search(game: &Arc<dyn Game>, limits: &Limits, memory: usize) -> Result<Result<Solution, Refusal>, Failure> {
    if let Err(refusal) = require_full_state(&**game) {
        return Ok(Err(refusal));
    }
    let mut budget = Budget::new(limits);
    let outcome = ggp_agents::solver(game).with_memory(memory).solve(game.initial(), &mut budget);
    let states = budget.spent();
    let (reason, more) = match outcome {
        Ok(found) => return Ok(Ok(Solution { values: found.values, line: found.line, mixes: found.mixes, states })),
        Err(SolveError::Failure(reason)) => return Err(Failure::limit(reason)),
        Err(fault @ SolveError::InvalidScore { .. }) => return Err(Failure::input(fault.describe(&**game))),
        Err(reason @ SolveError::OutOfBudget) => (reason, Some("--seconds")),
        Err(reason @ SolveError::OutOfMemory) => (reason, Some("--memory")),
        Err(reason) => (reason, None),
    };
    Ok(Err(Refusal { reason: reason.to_string(), more, states: Some(states) }))
}

pub fn by_bdd(game: &Arc<dyn Game>, limits: &Limits, memory: usize) -> Result<Result<Solution, Refusal>, Failure> {
    if let Err(refusal) = require_full_state(&**game) {
        return Ok(Err(refusal));
    }
    let (reason, more) = match SymbolicSolution::new(game, game.initial(), limits, memory) {
        Ok(found) => {
            let values = found.values().iter().copied().map(f32::from).collect();
            return Ok(Ok(Solution { values, line: found.line(), mixes: Vec::new(), states: found.states() }));
        }
        Err(fault @ SymbolicError::InvalidScore(_)) => return Err(Failure::input(fault)),
        Err(reason @ SymbolicError::OutOfBudget) => (reason, Some("--seconds")),
        Err(reason @ SymbolicError::OutOfMemory) => (reason, Some("--memory")),
        Err(reason) => (reason, None),
    };
    Ok(Err(Refusal { reason: reason.to_string(), more, states: None }))
}

/// Says what is wrong with the sheet where best play ends.
pub fn warn_of_faults(game: &Arc<dyn Game>, solution: &Solution) {
    let mut position = Position::new(Arc::clone(game));
    if solution.line.iter().all(|joint| position.play(joint).is_ok()) {
        SheetFault::all(&position)
            .iter()
            .for_each(|fault| note(format_args!("warning: where best play ends, {fault}")));
    }
}

fn require_full_state(game: &dyn Game) -> Result<(), Refusal> {
    if game.has_percepts() {
        let reason = "this method needs the full state, and the game shows a role only its percepts; use --method cfr";
        return Err(Refusal { reason: reason.to_owned(), more: None, states: None });
    }
    Ok(())
}

fn name(game: &dyn Game, role: usize, action: Move) -> String {
    game.move_name(Role::new(role), action).unwrap_or_default()
}

pub fn names(game: &dyn Game, joint: &[Move]) -> Vec<String> {
    joint.iter().enumerate().map(|(role, &action)| name(game, role, action)).collect()
}

/// The moves that each role plays with some probability.
fn mixes(game: &dyn Game, solution: &Solution) -> Vec<Vec<(String, f64)>> {
    let named = |(role, mix): (usize, &Vec<(Move, f32)>)| {
        mix.iter().map(|&(action, p)| (name(game, role, action), rounded(p))).filter(|&(_, p)| p > 0.0).collect()
    };
    solution.mixes.iter().enumerate().map(named).collect()
}

pub fn to_json(game: &dyn Game, solution: &Solution) -> Value {
    let values: Vec<_> = solution.values.iter().map(|&value| score(value)).collect();
    let line: Vec<_> = solution.line.iter().map(|joint| names(game, joint)).collect();
    let mut result = json!({"solved": true, "values": values, "line": line, "states": solution.states});
    if !solution.mixes.is_empty() {
        let object = |mix: Vec<(String, f64)>| mix.into_iter().map(|(name, p)| (name, json!(p))).collect::<Map<_, _>>();
        result["mixes"] = mixes(game, solution).into_iter().map(object).collect();
    }
    result
}

pub fn print(game: &dyn Game, solution: &Solution) -> std::io::Result<()> {
    let mut out = stdout().lock();
    let value = |role: Role| format!("{} {}", game.roles()[role.index()], rounded(solution.values[role.index()]));
    let values = game.player_roles().into_iter().map(value);
    writeln!(out, "Solved after {} states: {}", solution.states, values.collect::<Vec<_>>().join(", "))?;
    for (step, joint) in solution.line.iter().enumerate() {
        writeln!(out, "{:4}. {}", step + 1, names(game, joint).join("  "))?;
    }
    for (role, mix) in game.roles().iter().zip(mixes(game, solution)).filter(|(_, mix)| mix.len() > 1) {
        let mix: Vec<_> = mix.iter().map(|(name, p)| format!("{name} {p}")).collect();
        writeln!(out, "{:4}. {role} mixes: {}", solution.line.len() + 1, mix.join(", "))?;
    }
    Ok(())
}
