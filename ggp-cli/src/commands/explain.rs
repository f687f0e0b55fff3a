//! `ggp explain`: why something holds in a state, or why not.

use std::fs::File;
use std::io::{self, Read, Write, stdout};
use std::path::{Path, PathBuf};

use clap::value_parser;
use encoding_rs_io::DecodeReaderBytes;
use ggp_compiler::why::{Inquiry, MAX_DEPTH};
use ggp_runtime::{Engine, Term};

use super::replay::Request;
use crate::args::GameArg;
use crate::failure::Failure;
use crate::position::PositionArg;
use crate::{joint, output, source};

const LARGEST_TRACE: u64 = 256 << 20;

#[derive(clap::Args)]
// `--after` takes all the words that follow it, so the options must come last.
#[command(override_usage = "ggp explain <GAME> <QUESTION> [OPTIONS]")]
#[command(after_help = "Examples:
  ggp explain tictactoe '(legal o (mark 2 2))' --after '(mark 2 2)'
  ggp explain tictactoe '(next (cell 1 1 x))' --does '(mark 1 1)'
  ggp check game.kif --json | ggp explain game.kif '(goal white ?score)' --trace -")]
pub struct Args {
    #[command(flatten)]
    game: GameArg,
    /// Any relation of the sheet, such as `terminal` or `(legal x (mark 1 1))`. It may have variables
    question: String,
    #[command(flatten)]
    position: PositionArg,
    /// The joint moves that lead to the state, such as '(mark 1 1) noop'. Roles with one legal move may be left out
    #[arg(long, value_name = "JOINT", num_args = 1..)]
    after: Vec<String>,
    /// Take the first moves from this file, in the form that `ggp replay` reads; `-` is standard input
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Which match of the trace to take, from 1 [default: 1]
    #[arg(long = "match", value_name = "N", requires = "trace", value_parser = value_parser!(u32).range(1..))]
    number: Option<u32>,
    /// The joint move made from the state, for a question about `next`, `sees` or `does`
    #[arg(long, value_name = "JOINT")]
    does: Option<String>,
    /// Ask about the state after only this many of the moves
    #[arg(long, value_name = "N", conflicts_with = "does")]
    at: Option<usize>,
    /// How many levels of rules to show
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u8).range(0..=MAX_DEPTH as i64))]
    depth: u8,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let sheet = source::sheet(&args.game)?;
    let mut position = args.position.get(&sheet.load(Some(Engine::Interpreter))?)?;
    let mut inquiry = Inquiry::starting_at(&sheet, &position.fact_terms())?;
    let mut play = |joint: Vec<Term>| -> Result<(), Failure> {
        let joint = joint::complete(&position, joint, inquiry.steps() + 1)?;
        inquiry.play(&joint)?;
        let moves = position.parse_joint(&joint).map_err(Failure::limit)?;
        position.play(&moves).map_err(Failure::limit)
    };
    if let Some(path) = &args.trace {
        read_trace(path, args.number.unwrap_or(1))?.into_iter().try_for_each(&mut play)?;
    }
    args.after.iter().chain(&args.does).try_for_each(|text| play(joint::split(text)?))?;

    let step = args.at.unwrap_or(inquiry.steps() - usize::from(args.does.is_some()));
    let answer = inquiry.why(&args.question, step, args.depth.into())?;
    if args.json {
        return Ok(output::json_line(&answer)?);
    }
    Ok(write!(stdout(), "{answer}")?)
}

/// The joint moves of one match of a trace, counted from 1.
fn read_trace(path: &Path, wanted: u32) -> Result<Vec<Vec<Term>>, Failure> {
    let is_stdin = path == Path::new("-");
    let name = if is_stdin { "standard input".to_owned() } else { path.display().to_string() };
    let fault = |cause: String| Failure::input(format_args!("{name}: {cause:.600}"));
    let input: io::Result<Box<dyn Read>> =
        if is_stdin { Ok(Box::new(io::stdin())) } else { File::open(path).map(|file| Box::new(file) as _) };
    let mut input = io::BufReader::new(DecodeReaderBytes::new(input.map_err(|error| fault(error.to_string()))?))
        .take(LARGEST_TRACE);
    let lines: Result<Vec<Request>, _> = serde_json::Deserializer::from_reader(&mut input).into_iter().collect();
    if input.limit() == 0 {
        return Err(fault(format!("larger than the limit of {} MiB", LARGEST_TRACE >> 20)));
    }
    let (mut joints, mut matches) = (Vec::new(), 0);
    for Request { after } in lines.map_err(|error| fault(error.to_string()))? {
        match after {
            None => matches += 1,
            Some(_) if matches == 0 => return Err(fault(r#"no match has started; begin with {"after":null}"#.into())),
            Some(joint) => joints.extend((matches == wanted).then(|| joint.iter().map(Term::from).collect())),
        }
    }
    if matches < wanted {
        return Err(fault(format!("it has no match {wanted}, as it holds {matches}")));
    }
    Ok(joints)
}
