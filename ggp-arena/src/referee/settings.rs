//! The terms on which a match is played.

use std::time::Duration;

use ggp_runtime::{Limits, MAX_PLAYOUT_LENGTH, Simd};

use crate::protocol::limits;

/// How long agents may think.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pace {
    /// By the clock. A move that comes after it is replaced.
    Clocks {
        /// The time to study the game before the match.
        start: Duration,
        /// The time for each move.
        play: Duration,
    },
    /// This many playouts before the match, and for each move. With one thread, a seed then fixes the whole match.
    Playouts(u64),
}

/// The terms on which a match is played.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// How long agents may think.
    pub pace: Pace,
    /// Under [`Pace::Playouts`], a time to study the game in place of the count. A seed then no longer fixes the match.
    pub start_clock: Option<Duration>,
    /// How many random joint moves the referee plays before the players choose. They never end the game.
    ///
    /// A [`Series`](crate::Series) gives the same opening to every seating of a round.
    pub opening: usize,
    /// The threads that each agent may search on.
    pub threads: usize,
    /// The instructions for the agents' lanes. `None` leaves the choice to each agent.
    pub simd: Option<Simd>,
    /// The number of joint moves after which a match is cut off.
    pub max_steps: usize,
    /// How long past its clock the referee waits for an agent, before it counts the agent as crashed.
    pub patience: Duration,
    /// Whether remote players get the rules with made-up names.
    pub scramble: bool,
    /// The start and play clocks of remote players, in whole seconds.
    pub(crate) remote_clocks: [Duration; 2],
}

impl Settings {
    /// The start and play clocks of remote players, unless others are given.
    pub const REMOTE_CLOCKS: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(2)];

    /// One thread for each agent, matches as long as a playout may be, ten seconds of patience, and no scrambling.
    /// Remote players get the clocks of `pace`, if it has any.
    pub fn new(pace: Pace) -> Self {
        let settings = Self {
            pace,
            start_clock: None,
            opening: 0,
            threads: 1,
            simd: None,
            max_steps: MAX_PLAYOUT_LENGTH as usize,
            patience: Duration::from_secs(10),
            scramble: false,
            remote_clocks: Self::REMOTE_CLOCKS,
        };
        match pace {
            Pace::Clocks { start, play } => settings.with_remote_clocks(start, play),
            Pace::Playouts(_) => settings,
        }
    }

    /// Sets the clocks of remote players. The protocol has whole seconds, so they are rounded up.
    #[must_use]
    pub fn with_remote_clocks(self, start: Duration, play: Duration) -> Self {
        let whole = |clock: Duration| Duration::from_secs(clock.min(limits::CLOCK).as_secs_f64().ceil() as u64);
        Self { remote_clocks: [start, play].map(whole), ..self }
    }

    pub(crate) fn start_limits(&self) -> Limits {
        match (self.pace, self.start_clock) {
            (Pace::Clocks { start, .. }, _) | (Pace::Playouts(_), Some(start)) => {
                Limits::time(start).with_threads(self.threads)
            }
            (Pace::Playouts(_), None) => self.move_limits(),
        }
    }

    pub(crate) fn move_limits(&self) -> Limits {
        match self.pace {
            Pace::Clocks { play, .. } => Limits::time(play),
            Pace::Playouts(count) => Limits::playouts(count),
        }
        .with_threads(self.threads)
    }
}
