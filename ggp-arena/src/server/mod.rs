//! A player that referees drive over HTTP.
//!
//! ```
//! use std::time::{Duration, Instant};
//! use ggp_arena::protocol::{Message, Reply, send};
//! use ggp_arena::{Entrant, server::Server};
//!
//! let mine = Entrant::new("mine", ggp_runtime::search::Random::default);
//! let running = Server::new(mine).with_name("ada").listen("127.0.0.1:0")?;
//!
//! let reply = send(&running.address().into(), &Message::Info, Instant::now() + Duration::from_secs(60))?;
//! assert_eq!(reply.to_string(), "((name ada) (status available))");
//! // A real player would now call `running.wait()`.
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Anything that rules or an agent can make slow runs on a thread that owes nobody an answer:
//!
//! | Thread | Job |
//! |---|---|
//! | One for each connection | Reads the message, and answers by the deadline with the best that it has been offered |
//! | One for the match | Checks the rules, follows the moves or percepts, and offers a random legal move at once |
//! | The loader | Finds or compiles the fast engine |
//! | The agent's | Offers the move that counts |

mod agent_worker;
mod dispatcher;
mod event;
#[cfg(feature = "clap")]
mod flags;
mod handover;
mod hidden_steps;
mod history;
mod listener;
mod player;
mod queue;
mod session;
mod shared;
mod spelling;
#[cfg(feature = "clap")]
mod standalone;
mod turn;

use std::io;
use std::net::{TcpListener, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use ggp_compiler::Sheet;
use ggp_runtime::{Engine, Game, Simd};

pub use self::event::{End, Event};
#[cfg(feature = "clap")]
pub use self::flags::Flags;
pub use self::listener::Running;
#[cfg(feature = "clap")]
pub use self::standalone::run_player;
use crate::Entrant;
use crate::hosting::memory;
use crate::protocol::Term;

type Games = Box<dyn Fn(&Sheet) -> Option<Arc<dyn Game>> + Send + Sync>;

/// How a player plays. It takes one match at a time.
///
/// Each gets a new agent, except that one that [remembers](ggp_runtime::Agent::remembers) is kept from a STOP to a
/// START with the same rules.
pub struct Server {
    entrant: Entrant,
    name: Option<Term>,
    threads: usize,
    simd: Option<Simd>,
    margin: Option<Duration>,
    memory: usize,
    patience: Duration,
    ponders: bool,
    seed: u64,
    games: Games,
    log: Arc<dyn Fn(Event) + Send + Sync>,
}

impl Server {
    /// The memory limit, in bytes, unless [`Server::with_memory`] sets another.
    pub const DEFAULT_MEMORY: usize = usize::saturating_mul(4096, 1 << 20);

    /// The patience, unless [`Server::with_patience`] sets another.
    const DEFAULT_PATIENCE: Duration = Duration::from_secs(30);

    /// A player called `ggp` that searches on one thread, also in its opponents' time, and logs nothing.
    pub fn new(entrant: Entrant) -> Self {
        Self {
            entrant,
            name: "ggp".parse().ok(),
            threads: 1,
            simd: None,
            margin: None,
            memory: Self::DEFAULT_MEMORY,
            patience: Self::DEFAULT_PATIENCE,
            ponders: true,
            seed: 0,
            games: Box::new(|_| None),
            log: Arc::new(drop),
        }
    }

    /// Sets the name in the answer to INFO. Whatever cannot be in a GDL name becomes `_`.
    #[must_use]
    pub fn with_name(self, name: &str) -> Self {
        Self { name: name.replace(|c: char| !c.is_ascii_graphic() || "();".contains(c), "_").parse().ok(), ..self }
    }

    /// Sets the threads that the agent may search on. On the interpreter it gets at most one for each GiB of memory.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets how long before the end of a clock the answer leaves, up to nine tenths of the clock.
    ///
    /// The default is a quarter of the clock, and at most a second.
    #[must_use]
    pub fn with_margin(self, margin: Duration) -> Self {
        Self { margin: Some(margin), ..self }
    }

    /// Sets the memory limit of the whole process, in bytes. Compiling may take half of it.
    ///
    /// On Linux the server also watches its size. At three quarters of the limit it stops compiling and drops the
    /// agent, which a new one replaces at the next move.
    #[must_use]
    pub fn with_memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }

    /// Sets how long after the end of a clock a silent referee counts as gone. The default is 30 s.
    ///
    /// The server then stops thinking and is free for another match. Until one starts, the old match can go on.
    #[must_use]
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience: patience.min(crate::protocol::limits::CLOCK), ..self }
    }

    /// Sets whether the agent thinks between its answer and the next message.
    #[must_use]
    pub fn with_pondering(self, ponders: bool) -> Self {
        Self { ponders, ..self }
    }

    /// Sets where the random numbers of all matches start.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Asks `games` for each match's game, before compiling it. The game must use the names of the sheet.
    ///
    /// It runs beside the match, which starts on the interpreter if this takes long.
    #[must_use]
    pub fn with_games(self, games: impl Fn(&Sheet) -> Option<Arc<dyn Game>> + Send + Sync + 'static) -> Self {
        Self { games: Box::new(games), ..self }
    }

    /// Tells `log` what happens. It runs on a thread of its own, and loses events if it falls far behind.
    #[must_use]
    pub fn with_log(self, log: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { log: Arc::new(log), ..self }
    }

    /// Starts to serve, on other threads. Port 0 takes any free port.
    pub fn listen(self, address: impl ToSocketAddrs) -> io::Result<Running> {
        Running::new(TcpListener::bind(address)?, dispatcher::Dispatcher::new(self)?)
    }

    fn margin(&self, clock: Duration) -> Duration {
        self.margin.map_or((clock / 4).min(Duration::from_secs(1)), |margin| margin.min(clock / 10 * 9))
    }

    /// What the interpreter may take for one question. A shortage of memory does not interrupt that.
    fn question_bytes(&self) -> usize {
        (self.memory / 4).clamp(16 << 20, 256 << 20)
    }

    /// A question on each thread must fit into the quarter of the memory that is left when it counts as short.
    fn threads_on(&self, engine: Engine) -> usize {
        match engine {
            Engine::Interpreter => self.threads.min(self.memory / 4 / self.question_bytes()).max(1),
            _ => self.threads,
        }
    }

    fn is_short_of_memory(&self) -> bool {
        memory::resident().is_some_and(|resident| resident > self.memory / 4 * 3)
    }
}
