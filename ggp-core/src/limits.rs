//! What ends a search: a time, a count or a flag.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// How long an agent may think. The first limit reached ends the search.
///
/// With no limit set, a move gets [`Limits::DEFAULT_PLAYOUTS`]. Without `time` the clock is never
/// read, and on one thread a seed then gives the same moves on every run.
///
/// `wasm32-unknown-unknown` has no clock. There `time` is ignored, and a search without a count gets the default.
///
/// ```
/// use ggp_core::Limits;
///
/// let limits = Limits::time(std::time::Duration::from_millis(50)).with_threads(2);
/// assert!(limits.is_set());
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The time from the call to its return. Agents keep a small margin of their own.
    pub time: Option<Duration>,
    /// A count of playouts. A search that has none counts the states it visits.
    pub playouts: Option<u64>,
    /// A flag by which another thread ends the search.
    pub stop: Option<Stop>,
    /// How many threads may search, the caller's included.
    pub threads: usize,
    pub(crate) count_is_default: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: None, playouts: None, stop: None, threads: 1, count_is_default: false }
    }
}

impl Limits {
    /// The playouts for a move when no limit is set.
    pub const DEFAULT_PLAYOUTS: u64 = 10_000;

    /// A limit by the clock.
    pub fn time(time: Duration) -> Self {
        Self::default().with_time(time)
    }

    /// A limit by count.
    pub fn playouts(playouts: u64) -> Self {
        Self::default().with_playouts(playouts)
    }

    /// Sets the time.
    #[must_use]
    pub fn with_time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Sets the count.
    #[must_use]
    pub fn with_playouts(self, playouts: u64) -> Self {
        Self { playouts: Some(playouts), count_is_default: false, ..self }
    }

    /// Sets the stop flag.
    #[must_use]
    pub fn with_stop(self, stop: Stop) -> Self {
        Self { stop: Some(stop), ..self }
    }

    /// Sets the number of threads.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Writes out the default count if no limit is set, so that a flag can be added without lifting it.
    #[must_use]
    pub fn or_default_count(self) -> Self {
        if self.is_set() {
            self
        } else {
            Self { playouts: Some(Self::DEFAULT_PLAYOUTS), count_is_default: true, ..self }
        }
    }

    /// Whether the search is bounded by a count that nobody chose. An agent with a bound of its own may ignore that.
    pub fn has_default_count(&self) -> bool {
        !self.is_set() || self.count_is_default && self.playouts == Some(Self::DEFAULT_PLAYOUTS)
    }

    /// Whether there is a time, a count or a stop flag.
    pub fn is_set(&self) -> bool {
        self.time.is_some() || self.playouts.is_some() || self.stop.is_some()
    }
}

/// A flag that ends a search from another thread. Its clones are the same flag.
#[derive(Clone, Debug, Default)]
pub struct Stop {
    flag: Arc<AtomicBool>,
    /// Another flag, which counts as this one when it is raised.
    other: Option<Arc<Stop>>,
}

/// The flag that this one is, which a signal handler can raise too.
impl From<Arc<AtomicBool>> for Stop {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self { flag, other: None }
    }
}

impl Stop {
    /// A flag that is not raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks every search that holds this flag to return its best move so far.
    pub fn raise(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    /// Whether the flag was raised.
    pub fn is_raised(&self) -> bool {
        self.flag.load(Ordering::Relaxed) || self.other.as_ref().is_some_and(|other| other.is_raised())
    }

    /// The same flag, which also counts as raised once `other` is. Raising it leaves `other` as it was.
    #[must_use]
    pub fn or(&self, other: &Self) -> Self {
        let other = self.other.as_ref().map_or_else(|| other.clone(), |earlier| earlier.or(other));
        Self { flag: Arc::clone(&self.flag), other: Some(Arc::new(other)) }
    }
}
