//! What a referee says.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use super::{ParseError, Step, Term, limits};

/// A request from a referee to a player.
///
/// Clocks are read and printed to the millisecond, but other programs know only whole seconds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Message {
    /// Asks for the player's name, and whether it is free.
    Info,
    /// Asks whether the player is free.
    Ping,
    /// Begins a match.
    Start {
        /// The match's id: one name.
        id: String,
        /// The role to play.
        role: Term,
        /// The sentences of the rule sheet.
        rules: Vec<Term>,
        /// The time to answer this message.
        start_clock: Duration,
        /// The time to answer each [`Message::Play`].
        play_clock: Duration,
    },
    /// Asks for a move.
    Play {
        /// The match's id.
        id: String,
        /// What the player is told of the step before this turn.
        step: Step,
    },
    /// Ends a match that is over.
    Stop {
        /// The match's id.
        id: String,
        /// What the player is told of the last step.
        step: Step,
    },
    /// Ends a match early.
    Abort {
        /// The match's id.
        id: String,
    },
    /// Shows a game that may be played later.
    Preview {
        /// The sentences of the rule sheet.
        rules: Vec<Term>,
        /// The time to answer.
        clock: Duration,
    },
}

const COMMANDS: &str = "a list that starts with info, ping, start, play, stop, abort or preview";
const PLAY: &str = "(play ID (MOVE...)), (play ID nil) or (play ID TURN MOVE (PERCEPT...))";
const STOP: &str = "(stop ID (MOVE...)), (stop ID nil) or (stop ID TURN MOVE (PERCEPT...))";

impl FromStr for Message {
    type Err = ParseError;

    /// Reads one term and stops. No text at all is [`Message::Info`], which is how some hosts ask for it.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let term = match Term::first(text) {
            Err(ParseError::Empty) => return Ok(Self::Info),
            term => term?,
        };
        let wrong = |form| Err(ParseError::form(form, term.as_str()));
        let items = term.items()?.unwrap_or_default();
        let Some((command, arguments)) = items.split_first() else { return wrong(COMMANDS) };
        match (command.as_str().to_ascii_lowercase().as_str(), arguments) {
            ("info", []) => Ok(Self::Info),
            ("info", _) => wrong("(info)"),
            ("ping", []) => Ok(Self::Ping),
            ("ping", _) => wrong("(ping)"),
            ("start", [name, role, rules, start_clock, play_clock, ..]) => Ok(Self::Start {
                id: id(name)?,
                role: role.clone(),
                rules: sentences(rules)?,
                start_clock: seconds(start_clock)?,
                play_clock: seconds(play_clock)?,
            }),
            ("start", _) => wrong("(start ID ROLE (RULE...) SECONDS SECONDS)"),
            ("play", [name, rest @ ..]) => match Step::parse(rest)? {
                Some(step) => Ok(Self::Play { id: id(name)?, step }),
                None => wrong(PLAY),
            },
            ("play", _) => wrong(PLAY),
            ("stop", [name, rest @ ..]) => match Step::parse(rest)? {
                Some(step) => Ok(Self::Stop { id: id(name)?, step }),
                None => wrong(STOP),
            },
            ("stop", _) => wrong(STOP),
            ("abort", [name]) => Ok(Self::Abort { id: id(name)? }),
            ("abort", _) => wrong("(abort ID)"),
            ("preview", [rules, clock]) => Ok(Self::Preview { rules: sentences(rules)?, clock: seconds(clock)? }),
            ("preview", _) => wrong("(preview (RULE...) SECONDS)"),
            _ => wrong(COMMANDS),
        }
    }
}

fn id(term: &Term) -> Result<String, ParseError> {
    if term.is_list() || term.as_str().len() > limits::ID_BYTES {
        return Err(ParseError::form("a match's id, which is one name of at most 256 bytes", term.as_str()));
    }
    Ok(term.to_string())
}

fn sentences(term: &Term) -> Result<Vec<Term>, ParseError> {
    term.items()?.ok_or_else(|| ParseError::form("a list of rules", term.as_str()))
}

fn seconds(term: &Term) -> Result<Duration, ParseError> {
    let seconds = term.as_str().parse().ok().filter(|seconds| (0.0..=limits::CLOCK.as_secs_f64()).contains(seconds));
    let seconds = seconds.ok_or_else(|| ParseError::form("a clock in seconds, of at most a week", term.as_str()))?;
    Ok(Duration::from_millis((seconds * 1000.0).round() as u64))
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |clock: &Duration| clock.as_millis() as f64 / 1000.0;
        match self {
            Self::Info => f.write_str("(INFO)"),
            Self::Ping => f.write_str("(PING)"),
            Self::Start { id, role, rules, start_clock, play_clock } => {
                write!(f, "(START {id} {role} {} {} {})", bracketed(rules), seconds(start_clock), seconds(play_clock))
            }
            Self::Play { id, step } => write!(f, "(PLAY {id} {step})"),
            Self::Stop { id, step } => write!(f, "(STOP {id} {step})"),
            Self::Abort { id } => write!(f, "(ABORT {id})"),
            Self::Preview { rules, clock } => write!(f, "(PREVIEW {} {})", bracketed(rules), seconds(clock)),
        }
    }
}

pub(super) fn bracketed(terms: &[Term]) -> String {
    format!("({})", terms.iter().map(Term::as_str).collect::<Vec<_>>().join(" "))
}
