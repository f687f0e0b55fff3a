//! The methods that know the state, and answer with a line of best play.

use std::io::{Write, stdout};

use ggp_agents::{SymbolicError, SymbolicSolution};
use ggp_arena::SheetFault;
use ggp_runtime::search::{Budget, SolveError};
use ggp_runtime::{Game, Limits, Move, Position, Role};
use serde_json::{Map, Value, json};

use super::{Args, refuse, rounded, score, values_in_words};
use crate::failure::Failure;
use crate::output::{json_line, note};

/// What either method finds.
struct Solution {
    values: Vec<f32>,
    line: Vec<Vec<Move>>,
    mixes: Vec<Vec<(Move, f32)>>,
    states: u64,
}

pub fn by_search(start: &Position, limits: &Limits, memory: usize, args: &Args) -> Result<(), Failure> {
    let (game, mut budget) = (start.game(), Budget::new(limits));
    let outcome = ggp_agents::solver(game).with_memory(memory).solve(start.state(), &mut budget);
    let states = budget.spent();
    let unsolved = |reason: SolveError, more| refuse(&reason.to_string(), more, Some(states), args);
    match outcome {
        Ok(it) => answer(start, &Solution { values: it.values, line: it.line, mixes: it.mixes, states }, args),
        Err(SolveError::Failure(reason)) => Err(Failure::limit(reason)),
        Err(fault @ SolveError::InvalidScore { .. }) => Err(Failure::input(fault.describe(&**game))),
        Err(reason @ SolveError::OutOfBudget) => unsolved(reason, Some("--seconds")),
        Err(reason @ SolveError::OutOfMemory) => unsolved(reason, Some("--memory")),
        Err(reason) => unsolved(reason, None),
    }
}

pub fn by_bdd(start: &Position, limits: &Limits, memory: usize, args: &Args) -> Result<(), Failure> {
    let unsolved = |reason: SymbolicError, more| refuse(&reason.to_string(), more, None, args);
    match SymbolicSolution::new(start.game(), start.state(), limits, memory) {
        Ok(found) => {
            let values = found.values().iter().copied().map(f32::from).collect();
            answer(start, &Solution { values, line: found.line(), mixes: Vec::new(), states: found.states() }, args)
        }
        Err(fault @ SymbolicError::InvalidScore(_)) => Err(Failure::input(fault)),
        Err(reason @ SymbolicError::OutOfBudget) => unsolved(reason, Some("--seconds")),
        Err(reason @ SymbolicError::OutOfMemory) => unsolved(reason, Some("--memory")),
        Err(reason) => unsolved(reason, None),
    }
}

/// Prints the solution, after saying what is wrong with the sheet where best play ends.
fn answer(start: &Position, solution: &Solution, args: &Args) -> Result<(), Failure> {
    let (game, mut position) = (start.game(), start.clone());
    if solution.line.iter().all(|joint| position.play(joint).is_ok()) {
        for fault in SheetFault::all(&position) {
            note(format_args!("warning: where best play ends, {fault}"));
        }
    }
    Ok(if args.json { json_line(&to_json(&**game, solution)) } else { print(&**game, solution) }?)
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

fn to_json(game: &dyn Game, solution: &Solution) -> Value {
    let values: Vec<_> = solution.values.iter().map(|&value| score(value)).collect();
    let line: Vec<_> = solution.line.iter().map(|joint| names(game, joint)).collect();
    let mut result = json!({"solved": true, "values": values, "line": line, "states": solution.states});
    if !solution.mixes.is_empty() {
        let object = |mix: Vec<(String, f64)>| mix.into_iter().map(|(name, p)| (name, json!(p))).collect::<Map<_, _>>();
        result["mixes"] = mixes(game, solution).into_iter().map(object).collect();
    }
    result
}

fn print(game: &dyn Game, solution: &Solution) -> std::io::Result<()> {
    let mut out = stdout().lock();
    writeln!(out, "Solved after {} states: {}", solution.states, values_in_words(game, &solution.values))?;
    for (step, joint) in solution.line.iter().enumerate() {
        writeln!(out, "{:4}. {}", step + 1, names(game, joint).join("  "))?;
    }
    for (role, mix) in game.roles().iter().zip(mixes(game, solution)).filter(|(_, mix)| mix.len() > 1) {
        let mix: Vec<_> = mix.iter().map(|(name, p)| format!("{name} {p}")).collect();
        writeln!(out, "{:4}. {role} mixes: {}", solution.line.len() + 1, mix.join(", "))?;
    }
    Ok(())
}
