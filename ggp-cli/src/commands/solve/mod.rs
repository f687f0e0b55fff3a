//! `ggp solve`: the result of a game under best play.

mod line;
mod strategy;

use std::io::{Write, stdout};
use std::time::Duration;

use ggp_agents::LinearProgram;
use ggp_runtime::search::{Cfr, DEFAULT_MEMORY, Equilibrium, EquilibriumError};
use ggp_runtime::{Game, Limits};
use serde_json::{Value, json};

use crate::args::{EngineArg, GameArg, seconds};
use crate::failure::Failure;
use crate::position::PositionArg;
use crate::{narrate, output, source};

const NEEDS_FULL_STATE: &str =
    "this method needs the full state, and the game shows a role only its percepts; use --method cfr";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    position: PositionArg,
    #[command(flatten)]
    engine: EngineArg,
    /// How to solve it [default: cfr for a game with `sees`, and otherwise search]
    #[arg(long, value_enum)]
    method: Option<Method>,
    /// Give up after this long
    #[arg(long, value_name = "S", default_value = "60", value_parser = seconds)]
    seconds: Duration,
    /// Give up rather than use more memory than this
    #[arg(long, value_name = "MIB", default_value_t = (DEFAULT_MEMORY >> 20) as u32)]
    memory: u32,
    /// With cfr, stop when a best response would gain only so many points [default: 0.001]
    #[arg(long, value_name = "POINTS", value_parser = points)]
    exploitability: Option<f64>,
    /// With cfr or lp, print the strategy at every information set
    #[arg(long)]
    strategy: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Method {
    /// Exhaustive search with a table of states
    Search,
    /// Symbolic breadth-first search, for one role or two that take turns
    Bdd,
    /// Counterfactual regret minimisation, for constant-sum games that may hide information
    Cfr,
    /// The sequence-form linear program: exact, for the smaller of those games
    Lp,
}

fn points(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|points| (0.0..=100.0).contains(points)).ok_or("expected from 0 to 100, such as 0.01")
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let game = source::load(&args.game, &args.engine)?;
    let start = args.position.get(&game)?;
    let limits = Limits::time(args.seconds);
    let memory = usize::try_from(u64::from(args.memory) << 20).unwrap_or(usize::MAX);
    let method = args.method.unwrap_or(if game.has_percepts() { Method::Cfr } else { Method::Search });
    if args.exploitability.is_some() && method != Method::Cfr {
        return Err(Failure::usage("--exploitability needs --method cfr"));
    }
    if args.strategy && !matches!(method, Method::Cfr | Method::Lp) {
        return Err(Failure::usage("--strategy needs --method cfr or --method lp"));
    }
    let target = args.exploitability.unwrap_or(Cfr::DEFAULT_EXPLOITABILITY);
    let cfr = Cfr::new().with_memory(memory).with_exploitability(target);
    let lp = LinearProgram::new().with_memory(memory);
    match method {
        Method::Search | Method::Bdd if game.has_percepts() => refuse(NEEDS_FULL_STATE, None, None, args),
        Method::Search => line::by_search(&start, &limits, memory, args),
        Method::Bdd => line::by_bdd(&start, &limits, memory, args),
        Method::Cfr => answer_equilibrium(&*game, cfr.solve_from(&*game, start.state(), &limits), target, args),
        Method::Lp => answer_equilibrium(&*game, lp.solve_from(&*game, start.state(), &limits), target, args),
    }
}

fn answer_equilibrium(
    game: &dyn Game,
    outcome: Result<Equilibrium, EquilibriumError>,
    target: f64,
    args: &Args,
) -> Result<(), Failure> {
    let error = match outcome {
        Ok(equilibrium) => {
            let solved = equilibrium.exploitability() <= target;
            let answer = strategy::Answer { game, equilibrium, solved, in_full: args.strategy };
            return Ok(if args.json { answer.print_json() } else { answer.print() }?);
        }
        Err(error) => error,
    };
    let (by_lp, is_open) = (args.method == Some(Method::Lp), !game.has_percepts());
    let more = match error {
        EquilibriumError::Failure(reason) => return Err(Failure::limit(reason)),
        EquilibriumError::InvalidScore(fault) => return Err(Failure::input(fault)),
        EquilibriumError::OutOfBudget if is_open => Some("--seconds, or --method search"),
        EquilibriumError::OutOfMemory if is_open => Some("--memory, or --method search"),
        EquilibriumError::OutOfBudget if by_lp => Some("--seconds, or --method cfr"),
        EquilibriumError::OutOfMemory if by_lp => Some("--memory, or --method cfr"),
        EquilibriumError::OutOfBudget => Some("--seconds. The agent `ismcts` plays games of any size"),
        EquilibriumError::OutOfMemory => Some("--memory. The agent `ismcts` plays games of any size"),
        _ => None,
    };
    refuse(&error.to_string(), more, None, args)
}

/// Says why a method found nothing, and of which option `more` may help.
fn refuse(reason: &str, more: Option<&str>, states: Option<u64>, args: &Args) -> Result<(), Failure> {
    if args.json {
        output::json_line(&json!({"solved": false, "values": null, "line": [], "states": states, "reason": reason}))?;
    } else {
        let after = states.map(|states| format!(" after {states} states")).unwrap_or_default();
        let help = more.map(|option| format!(" Try more {option}.")).unwrap_or_default();
        writeln!(stdout(), "Not solved{after}: {reason}.{help}")?;
    }
    Ok(())
}

/// Each player with its value.
fn values_in_words(game: &dyn Game, values: &[impl Into<f64> + Copy]) -> String {
    narrate::goals(game, &values.iter().copied().map(rounded).collect::<Vec<_>>())
}

/// To the four decimals that an `f32` of up to 100 can vouch for.
fn rounded(number: impl Into<f64>) -> f64 {
    (number.into() * 1e4).round() / 1e4
}

/// Rounded, and with no point if it is whole.
fn score(value: impl Into<f64>) -> Value {
    let value = rounded(value);
    if value.fract() == 0.0 { json!(value as u8) } else { json!(value) }
}
