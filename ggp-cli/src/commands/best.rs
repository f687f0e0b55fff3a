//! `ggp best`: what an agent makes of one position.

use std::io::{self, Write, stdout};
use std::sync::Arc;
use std::time::Duration;

use clap::value_parser;
use ggp_agents::Spec;
use ggp_runtime::{Limits, Move, Position, Role, Start};
use serde::Serialize;

use crate::args::{EngineArg, GameArg, SeedArg, seconds};
use crate::failure::Failure;
use crate::position::PositionArg;
use crate::{joint, narrate, output, source};

#[derive(clap::Args)]
// `--after` takes all the words that follow it, so the options must come last.
#[command(override_usage = "ggp best <GAME> [AGENT] [OPTIONS]")]
#[command(after_help = "Examples:
  ggp best connect-four --after '(drop 4)' '(drop 4)'
  ggp best connect-four --position '(cell 3 1 red) (cell 4 1 red) (cell 4 2 yellow) (control yellow)'")]
pub struct Args {
    #[command(flatten)]
    game: GameArg,
    /// The agent that searches (see `ggp agents`)
    #[arg(default_value = "default")]
    agent: Spec,
    #[command(flatten)]
    position: PositionArg,
    /// Play these joint moves first, such as '(mark 1 1) noop'. Roles with one legal move may be left out
    #[arg(long, value_name = "JOINT", num_args = 1..)]
    after: Vec<String>,
    /// Whose moves to judge [default: each player that has a choice]
    #[arg(long, value_name = "ROLE")]
    role: Option<String>,
    /// How many moves to list
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u32).range(1..))]
    moves: u32,
    /// How long to search for each role
    #[arg(long, value_name = "S", default_value = "2", value_parser = seconds)]
    seconds: Duration,
    /// Limit the search by a count of playouts instead. With one thread, a seed then repeats a run
    #[arg(long, value_name = "N", conflicts_with = "seconds", value_parser = value_parser!(u64).range(1..))]
    playouts: Option<u64>,
    /// Seconds to study the game first [default: the same as for the search]
    #[arg(long, value_name = "S", value_parser = seconds)]
    start_clock: Option<Duration>,
    /// Threads to search on
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    seed: SeedArg,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Answer {
    state: Vec<String>,
    terminal: bool,
    /// Once the game is over.
    goals: Option<Vec<u8>>,
    roles: Vec<Opinion>,
    seed: u64,
}

/// What the agent found for one role.
#[derive(Serialize)]
struct Opinion {
    role: String,
    best: String,
    moves: Vec<Judged>,
    values: Option<Vec<f64>>,
    solved: bool,
    line: Vec<Vec<String>>,
    playouts: u64,
    depth: Option<u32>,
    method: Option<String>,
}

#[derive(Serialize)]
struct Judged {
    #[serde(rename = "move")]
    action: String,
    value: f64,
    visits: u64,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let game = source::load(&args.game, &args.engine)?;
    let start = args.position.get(&game)?;
    let (mut position, mut steps) = (start.clone(), Vec::new());
    for (text, number) in args.after.iter().zip(1..) {
        let refusal = |error| Failure::input(format_args!("move {number}: {error}"));
        let joint = position.parse_joint(&joint::complete(&position, joint::split(text)?, number)?).map_err(refusal)?;
        position.play(&joint).map_err(refusal)?;
        steps.push(joint);
    }
    let seed = args.seed.get();
    let opinions = roles(&position, args)?.into_iter().map(|role| ask(args, &start, &steps, role, seed));
    let answer = Answer {
        state: position.facts(),
        terminal: position.is_terminal(),
        goals: position.is_terminal().then(|| position.goals()),
        roles: opinions.collect::<Result<_, _>>()?,
        seed,
    };
    Ok(if args.json { output::json_line(&answer) } else { print(&position, &answer) }?)
}

/// The roles to judge for: none if the game is over.
fn roles(position: &Position, args: &Args) -> Result<Vec<Role>, Failure> {
    let (game, players) = (position.game(), position.game().player_roles());
    let named = args.role.as_ref().map(|name| {
        let known: Vec<_> = players.iter().map(|&role| position.role_name(role)).collect();
        let unknown = || Failure::usage(format!("there is no player `{name}`; the players are {}", known.join(", ")));
        game.find_role(name).filter(|role| players.contains(role)).ok_or_else(unknown)
    });
    let (named, has_choice) = (named.transpose()?, |role: &Role| position.legal(*role).len() > 1);
    if let Some(reason) = position.failure() {
        return Err(Failure::limit(reason));
    } else if let Some(role) = position.stuck_role() {
        return Err(Failure::input(format_args!("{} has no legal move in this position", position.role_name(role))));
    }
    let choosers: Vec<_> = players.iter().copied().filter(has_choice).collect();
    match named {
        _ if position.is_terminal() => Ok(Vec::new()),
        Some(role) => Ok(vec![role]),
        None if !choosers.is_empty() => Ok(choosers),
        None if game.chance().is_some_and(|role| has_choice(&role)) => {
            Err(Failure::input("only `random` has a choice in this position\n  = help: give its move with --after"))
        }
        None => Ok(players),
    }
}

/// The agent begins at `start` and is shown `steps` as its role would be, so it knows nothing that the rules hide.
fn ask(args: &Args, start: &Position, steps: &[Vec<Move>], role: Role, seed: u64) -> Result<Opinion, Failure> {
    let limits = args.playouts.map_or(Limits::time(args.seconds), Limits::playouts).with_threads(args.threads.into());
    let study = args.start_clock.map_or(limits.clone(), |time| Limits::time(time).with_threads(limits.threads));
    let (game, mut position, mut agent) = (start.game(), start.clone(), args.agent.build());
    let has_percepts = game.has_percepts();
    if !has_percepts {
        steps.iter().try_for_each(|joint| position.play(joint)).map_err(Failure::limit)?;
    }
    let seat = Start::new(Arc::clone(game), role).with_state(position.state()).with_seed(seed).with_limits(study);
    agent.start(&seat).map_err(|reason| Failure::input(format_args!("`{}` declines: {reason}", args.agent)))?;
    for joint in steps.iter().filter(|_| has_percepts) {
        position.play(joint).map_err(Failure::limit)?;
        agent.observe(ggp_runtime::Observation::Percepts(joint[role.index()], position.percepts(role)));
    }
    let best = agent.choose(&limits).filter(|action| position.legal(role).contains(action));
    let best = best.ok_or_else(|| Failure::input(format_args!("`{}` gave no legal move", args.agent)))?;
    if let Some(reason) = agent.shortfall() {
        output::note(format_args!("warning: `{}` fell short: {reason}", args.agent));
    }

    let report = agent.report();
    let rounded = |value: f32| (f64::from(value) * 100.0).round() / 100.0;
    let moves = report.candidates.iter().take(args.moves as usize).map(|candidate| Judged {
        action: position.move_name(role, candidate.action),
        value: rounded(candidate.value),
        visits: candidate.visits,
    });
    let names =
        |joint: &Vec<Move>| position.roles().zip(joint).map(|(role, &it)| position.move_name(role, it)).collect();
    Ok(Opinion {
        role: position.role_name(role),
        best: position.move_name(role, best),
        moves: moves.collect(),
        values: (!report.values.is_empty()).then(|| report.values.iter().copied().map(rounded).collect()),
        solved: report.solved,
        line: report.line.iter().map(names).collect(),
        playouts: report.playouts,
        depth: report.depth,
        method: report.method,
    })
}

fn print(position: &Position, answer: &Answer) -> io::Result<()> {
    let (game, mut out) = (position.game(), stdout().lock());
    writeln!(out, "{}", narrate::board(game).draw(&position.fact_terms()).trim_end())?;
    if let Some(goals) = &answer.goals {
        writeln!(out, "\nThe game is over: {}", narrate::goals(&**game, goals))?;
    }
    for Opinion { role, best, moves, values, solved, line, playouts, method, .. } in &answer.roles {
        writeln!(out, "\nBest for {role}: {best}")?;
        if let Some(values) = values {
            writeln!(out, "{}: {}", if *solved { "Proved" } else { "Expected" }, narrate::goals(&**game, values))?;
        }
        if let Some(method) = method {
            writeln!(out, "Found by {method} ({playouts} playouts)")?;
        }
        let width = moves.iter().map(|it| it.action.chars().count()).fold("move".len(), usize::max);
        if !moves.is_empty() {
            writeln!(out, "\n{:width$}  value     visits", "move")?;
        }
        for Judged { action, value, visits } in moves {
            writeln!(out, "{}  {value:5.1}  {visits:9}", output::padded(action, width))?;
        }
        if !line.is_empty() {
            writeln!(out)?;
        }
        for (joint, step) in line.iter().zip(1..) {
            writeln!(out, "{step:4}. {}", joint.join("  "))?;
        }
    }
    Ok(())
}
