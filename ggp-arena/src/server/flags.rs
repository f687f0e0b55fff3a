//! The command line of a player, for `ggp serve` and for [`run_player`](super::run_player).

use std::convert::Infallible;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::time::Duration;

use clap::value_parser;
use ggp_runtime::Simd;

use super::Server;
use crate::Entrant;
use crate::protocol::limits;

/// The flags of `ggp serve`. This needs the feature `clap`.
///
/// ```no_run
/// use clap::Parser;
/// use ggp_arena::{Entrant, server::Flags};
///
/// let flags = Flags::parse();
/// let server = flags.server(Entrant::new("mine", ggp_runtime::search::Random::default));
/// flags.serve(server)?;
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, clap::Parser)]
#[command(about = "Play in matches that a GGP referee runs over HTTP", long_about = None)]
pub struct Flags {
    /// The port to listen on; 0 takes any free one
    #[arg(long, value_name = "P", default_value = "9147")]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets in other machines
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The agent that plays, such as `default` or `uct:c=0.4`
    #[arg(long)]
    agent: Option<Entrant>,
    /// Threads for the agent
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// The instruction set for lanes: avx512, avx2, neon or portable [default: the best that this processor has]
    #[arg(long, value_name = "NAME")]
    simd: Option<Simd>,
    /// The name that referees are told
    #[arg(long, default_value = "ggp")]
    name: String,
    /// Seconds before the end of a clock at which to answer [default: a quarter of the clock, at most 1]
    #[arg(long, value_name = "S", value_parser = seconds)]
    margin: Option<Duration>,
    /// The memory limit of the whole process, in MiB
    #[arg(long, value_name = "MIB", default_value_t = Server::DEFAULT_MEMORY as u64 >> 20)]
    #[arg(value_parser = value_parser!(u64).range(64..=1 << 24))]
    memory: u64,
    /// Seconds past a clock after which a silent referee counts as gone [default: 30]
    #[arg(long, value_name = "S", value_parser = seconds)]
    patience: Option<Duration>,
    /// Do not think between messages
    #[arg(long)]
    no_ponder: bool,
    /// Where the random numbers start [default: a new seed each run]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Log nothing
    #[arg(short, long)]
    quiet: bool,
}

impl Flags {
    /// The server that the flags describe, which logs to standard error. `usual` plays unless `--agent` is given.
    pub fn server(&self, usual: Entrant) -> Server {
        let server = Server::new(self.agent.clone().unwrap_or(usual))
            .with_name(&self.name)
            .with_threads(self.threads.into())
            .with_memory(usize::try_from(self.memory << 20).unwrap_or(usize::MAX))
            .with_patience(self.patience.unwrap_or(Server::DEFAULT_PATIENCE))
            .with_pondering(!self.no_ponder)
            .with_seed(self.seed.unwrap_or_else(|| RandomState::new().hash_one(())));
        let server = Server { margin: self.margin, simd: self.simd, ..server };
        // A closed pipe is no reason to forfeit a match.
        if self.quiet { server } else { server.with_log(|event| _ = writeln!(io::stderr(), "{event}")) }
    }

    /// Listens where the flags say, prints `listening on http://HOST:PORT`, and serves until the process ends.
    pub fn serve(&self, server: Server) -> io::Result<Infallible> {
        let Self { host, port, .. } = self;
        let explain =
            |error: io::Error| io::Error::new(error.kind(), format!("cannot listen on {host}:{port}: {error}"));
        let running = server.listen((host.as_str(), *port)).map_err(explain)?;
        let _ = writeln!(io::stdout(), "listening on http://{}", running.address());
        running.wait()
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|&time| time <= limits::CLOCK).ok_or("expected a number of seconds from 0 up to a week, such as 0.5")
}
