//! What the server has to tell.

use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::time::Duration;
use std::{fmt, io, thread};

use ggp_compiler::Sheet;
use ggp_runtime::Engine;

use crate::protocol::Term;

/// The events that may wait for a slow log.
const BACKLOG: usize = 1024;
/// The most warnings shown for one sheet, so that they cannot crowd the match out of the backlog.
const MOST_WARNINGS: usize = 20;

/// Something that happened. It prints as a line for a log, or as several if it quotes a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The server began. This is the first event.
    #[non_exhaustive]
    Serving {
        /// Where the random numbers of all matches start.
        seed: u64,
    },
    /// A match began.
    #[non_exhaustive]
    Started {
        /// The match's id.
        id: String,
        /// The role played.
        role: Term,
    },
    /// Something in the rules of a match is doubtful. The match goes on.
    #[non_exhaustive]
    Warning {
        /// The match's id.
        id: String,
        /// The warning as `ggp check` prints it. Each rule of START counts as a line.
        text: String,
    },
    /// From here on the match runs on this engine.
    #[non_exhaustive]
    Engine {
        /// The match's id.
        id: String,
        /// The engine.
        engine: Engine,
        /// How many joint moves have been played.
        step: usize,
    },
    /// A PLAY was answered.
    #[non_exhaustive]
    Moved {
        /// The match's id.
        id: String,
        /// The move.
        action: Term,
        /// Whether it was picked at random, because the agent had given no legal move in time.
        at_random: bool,
        /// The time from the connection to the answer.
        took: Duration,
    },
    /// The match goes on, but worse than it might: the game does not compile, say, or the agent crashed.
    #[non_exhaustive]
    Trouble {
        /// The match's id.
        id: String,
        /// What went wrong.
        reason: String,
    },
    /// A match ended, or was set aside.
    #[non_exhaustive]
    Ended {
        /// The match's id.
        id: String,
        /// How.
        end: End,
    },
    /// A request was refused.
    #[non_exhaustive]
    Refused {
        /// Why.
        reason: String,
    },
}

/// How a match ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum End {
    /// The referee sent STOP.
    Stopped,
    /// The referee sent ABORT.
    Aborted,
    /// The referee fell silent. The match goes on if it speaks before another match starts.
    Deserted,
    /// No engine can play the rules, for this reason.
    Unplayable(String),
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Serving { seed } => write!(f, "serving with seed {seed}"),
            Self::Started { id, role } => write!(f, "{id}: playing {role:.80}"),
            Self::Warning { id, text } => write!(f, "{id}: {text}"),
            Self::Engine { id, engine, step } => write!(f, "{id}: on the {engine} engine from step {step}"),
            Self::Moved { id, action, at_random, took } => {
                let remark = if *at_random { ", at random" } else { "" };
                write!(f, "{id}: {action:.200} after {:.2} s{remark}", took.as_secs_f64())
            }
            Self::Trouble { id, reason } => write!(f, "{id}: {reason}"),
            Self::Ended { id, end: End::Stopped } => write!(f, "{id}: over"),
            Self::Ended { id, end: End::Aborted } => write!(f, "{id}: aborted"),
            Self::Ended { id, end: End::Deserted } => write!(f, "{id}: the referee is silent, so the player is free"),
            Self::Ended { id, end: End::Unplayable(reason) } => write!(f, "{id}: cannot be played: {reason}"),
            Self::Refused { reason } => write!(f, "refused a request: {reason}"),
        }
    }
}

/// Takes events without ever blocking, so that a full pipe cannot cost a clock.
#[derive(Clone)]
pub(super) struct Log(SyncSender<Event>);

impl Log {
    pub(super) fn new(write: Arc<dyn Fn(Event) + Send + Sync>) -> io::Result<Self> {
        let (events, backlog) = mpsc::sync_channel(BACKLOG);
        thread::Builder::new().name("log".to_owned()).spawn(move || backlog.into_iter().for_each(&*write))?;
        Ok(Self(events))
    }

    pub(super) fn note(&self, event: Event) {
        let _ = self.0.try_send(event);
    }

    /// Those about percepts come first, since they may mean that a secret is shown.
    pub(super) fn warnings(&self, id: &str, sheet: &Sheet) {
        let mut warnings: Vec<_> = sheet.warnings().iter().collect();
        warnings.sort_by_key(|warning| !warning.is_about_percepts());
        let left_out = warnings.len().saturating_sub(MOST_WARNINGS);
        let rest = (left_out > 0).then(|| format!("warning: the rules have {left_out} more warnings"));
        for text in warnings.iter().take(MOST_WARNINGS).map(ToString::to_string).chain(rest) {
            self.note(Event::Warning { id: id.to_owned(), text });
        }
    }

    pub(super) fn trouble(&self, id: &str, reason: impl fmt::Display) {
        self.note(Event::Trouble { id: id.to_owned(), reason: reason.to_string() });
    }
}
