//! `ggp replay`: joint moves in, states out, as lines of JSON.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;
use ggp_arena::hosting::Loader;
use ggp_arena::{BaseRecord, RecordError};
use ggp_runtime::{PlayError, Position};
use serde::{Deserialize, Serialize};

use crate::args::{EngineArg, GameArg, Mode, ModeArg, SimdArg};
use crate::failure::Failure;
use crate::{output, source};

/// A trace is its own input, so a line may hold a whole state. Nothing real comes near this.
const LONGEST_LINE: u64 = 64 << 20;
const LARGEST_RECORDS: u64 = 1 << 30;

#[derive(clap::Args)]
#[command(
    after_help = r#"Each line of input is {"after":null} to start a match, or a joint move such as {"after":["(mark 1 1)","noop"]}."#
)]
pub struct Args {
    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    mode: ModeArg,
    #[command(flatten)]
    simd: SimdArg,
    /// Check and replay the matches in this file of GGP-Base's JSON, in place of standard input
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let simd = args.simd.get();
    if args.record.is_none() && args.mode.mode != Some(Mode::Lanes) {
        let (game, loader) = source::load_at_once(&args.game, &args.engine)?;
        return replay(&mut Position::new(game), loader);
    }
    let game = source::load(&args.game, &args.engine.for_mode(args.mode.mode))?;
    let no_lanes = Failure::no_lanes(game.engine());
    let mut position = Position::new(match args.mode.mode.unwrap_or_default() {
        Mode::Scalar => game,
        Mode::Lanes => simd.through_lanes(game).ok_or(no_lanes)?,
    });
    match &args.record {
        Some(path) => replay_records(&mut position, path),
        None => replay(&mut position, None),
    }
}

fn replay_records(position: &mut Position, path: &Path) -> Result<(), Failure> {
    let fault = |cause: &dyn Display| Failure::input(format_args!("{}: {:.600}", path.display(), cause.to_string()));
    let mut file =
        BufReader::new(DecodeReaderBytes::new(File::open(path).map_err(|error| fault(&error))?)).take(LARGEST_RECORDS);
    let mut count = 0;
    let replayed = serde_json::Deserializer::from_reader(&mut file).into_iter().try_for_each(|record| {
        let record: BaseRecord = record.map_err(|error| fault(&error))?;
        count += 1;
        record.check(position).map_err(|error| match error {
            RecordError::Move(_, PlayError::Failed { .. }) => Failure::limit(error),
            _ => fault(&format_args!("match {count}: {error}")),
        })?;
        position.restart();
        for joint in [None].into_iter().chain(record.moves().iter().map(Some)) {
            let after = joint.map(|joint| play(position, joint)).transpose().map_err(Failure::limit)?;
            output::json_line(&Answer::new(after, position).map_err(Failure::limit)?)?;
        }
        Ok(())
    });
    match replayed {
        _ if file.limit() == 0 => Err(fault(&format_args!("larger than the limit of {} GiB", LARGEST_RECORDS >> 30))),
        Ok(()) if count == 0 => Err(fault(&"it holds no match")),
        replayed => replayed,
    }
}

/// A line of a trace.
#[derive(Deserialize)]
pub(super) struct Request {
    // Naming the deserialiser makes a missing field an error, where it would otherwise mean `null`.
    #[serde(deserialize_with = "Option::deserialize")]
    pub after: Option<Vec<String>>,
}

#[derive(Serialize)]
struct Answer {
    after: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    percepts: Option<Vec<Vec<String>>>,
    state: Vec<String>,
    terminal: bool,
    #[serde(flatten)]
    by_role: ByRole,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum ByRole {
    Legal(Vec<Vec<String>>),
    Goals(Vec<Vec<String>>),
}

impl Answer {
    /// Describes the state that `after` led to. Lists are sorted, so that every engine prints the same bytes.
    fn new(after: Option<Vec<String>>, position: &Position) -> Result<Self, PlayError> {
        let sorted = |mut names: Vec<String>| {
            names.sort_unstable();
            names
        };
        let (roles, terminal) = (position.roles(), position.is_terminal());
        let percepts = (after.is_some() && position.game().has_percepts())
            .then(|| roles.clone().map(|role| sorted(position.percept_names(role))).collect());
        let by_role = if terminal {
            ByRole::Goals(roles.map(|role| position.scores(role).iter().map(|it| it.to_string()).collect()).collect())
        } else {
            ByRole::Legal(roles.map(|role| sorted(position.legal_names(role))).collect())
        };
        let answer = Self { after, percepts, state: sorted(position.facts()), terminal, by_role };
        position.failure().map_or(Ok(answer), |reason| Err(PlayError::Failed { reason }))
    }
}

/// Moves to the game of `loader` at the first start of a match after it has come.
fn replay(position: &mut Position, mut loader: Option<Loader>) -> Result<(), Failure> {
    let mut input = io::stdin().lock();
    let mut line = String::new();
    let (mut started, mut has_warned) = (false, false);
    for number in 1_u64.. {
        let fault = |cause: String| Failure::input(format_args!("line {number} of the input: {cause}"));
        let refusal = |error: PlayError| match error {
            PlayError::Failed { .. } => Failure::limit(format_args!("line {number} of the input: {error}")),
            _ => fault(error.to_string()),
        };
        line.clear();
        match input.by_ref().take(LONGEST_LINE).read_line(&mut line).map_err(|error| fault(error.to_string()))? as u64 {
            0 => break,
            LONGEST_LINE => return Err(fault(format!("longer than the limit of {} MiB", LONGEST_LINE >> 20))),
            _ if line.trim().is_empty() => continue,
            _ => {}
        }
        let Request { after } = serde_json::from_str(line.trim_end()).map_err(|error| fault(explain(&error)))?;
        let after = match &after {
            None => {
                let faster = loader.take_if(|loader| !loader.is_pending()).and_then(|loader| loader.outcome()?.ok());
                faster.into_iter().for_each(|game| *position = Position::new(game));
                position.restart();
                None
            }
            Some(joint) if started => Some(play(position, joint).map_err(refusal)?),
            Some(_) => return Err(fault(r#"no match has started; begin with {"after":null}"#.to_owned())),
        };
        started = true;
        output::json_line(&Answer::new(after, position).map_err(refusal)?)?;
        has_warned = has_warned || warn_of_invalid_score(position);
    }
    Ok(())
}

/// Says whether the match has ended with a score that is not what the rules give.
fn warn_of_invalid_score(position: &Position) -> bool {
    position.invalid_score().inspect(|score| output::note(format_args!("warning: {score}"))).is_some()
}

/// Returns the moves as the game spells them.
fn play(position: &mut Position, texts: &[String]) -> Result<Vec<String>, PlayError> {
    let joint = position.parse_joint(texts)?;
    position.play(&joint)?;
    Ok(position.roles().zip(joint).map(|(role, action)| position.move_name(role, action)).collect())
}

fn explain(error: &serde_json::Error) -> String {
    // Each line is parsed alone, so the parser's own line number would always be 1.
    let cause = error.to_string().replace(" at line 1 column ", " at column ");
    format!(
        "{cause:.300}\n  = help: write {{\"after\":null}} to start a match, or {{\"after\":[MOVE, ...]}} with a string for each role"
    )
}
