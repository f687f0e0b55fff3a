//! Arguments that several subcommands share. Add one to a subcommand with `#[command(flatten)]`.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum, value_parser};
use ggp_arena::{EngineChoice, Pace, Player, Settings};
use ggp_runtime::{Engine, Simd};

use crate::failure::Failure;
use crate::output::note;

#[derive(Args)]
pub struct GameArg {
    /// A rule sheet's file, or the name of a bundled game (see `ggp games`)
    pub game: PathBuf,
    /// Give one of the sheet's `#const`s another value. It may be repeated
    #[arg(long = "set", value_name = "NAME=N", value_parser = constant)]
    pub constants: Vec<(String, i32)>,
}

fn constant(text: &str) -> Result<(String, i32), &'static str> {
    let parsed =
        text.split_once('=').and_then(|(name, value)| Some((name.trim().to_owned(), value.trim().parse().ok()?)));
    parsed.ok_or("expected a name and a whole number, such as size=8")
}

#[derive(Args)]
pub struct EngineArg {
    /// How to run the rules
    #[arg(long, value_enum, default_value_t)]
    engine: EngineChoice,
    /// Say which engine runs the game, and why
    #[arg(short, long)]
    pub verbose: bool,
    /// Whether the engine was chosen by [`EngineArg::for_mode`].
    #[arg(skip)]
    pub is_for_lanes: bool,
}

impl EngineArg {
    /// The engine asked for, or `None` for `auto`.
    pub fn get(&self) -> Option<Engine> {
        self.engine.engine()
    }

    /// The same, but `auto` is the tape if lanes are asked for, since the interpreter has none.
    pub fn for_mode(&self, mode: Option<Mode>) -> Self {
        let is_for_lanes = self.engine == EngineChoice::Auto && mode == Some(Mode::Lanes);
        Self { engine: if is_for_lanes { EngineChoice::Tape } else { self.engine }, is_for_lanes, ..*self }
    }
}

#[derive(Args)]
pub struct ModeArg {
    /// How many states to run at a time
    #[arg(long, value_enum)]
    pub mode: Option<Mode>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Mode {
    /// One state
    #[default]
    Scalar,
    /// Hundreds, one for each bit of a vector
    Lanes,
}

#[derive(Args)]
pub struct SimdArg {
    /// The instruction set for lanes: avx512, avx2, neon or portable [default: the best that this processor has]
    #[arg(long, value_name = "NAME")]
    pub simd: Option<Simd>,
}

impl SimdArg {
    pub fn get(&self) -> Simd {
        self.simd.unwrap_or_else(Simd::best)
    }
}

#[derive(Args)]
pub struct SeedArg {
    /// Where the random numbers start [default: a new seed each run]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl SeedArg {
    /// The seed given, or else a new one on each call, short enough to type and to survive JSON.
    pub fn get(&self) -> u64 {
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32)
    }
}

#[derive(Args)]
pub struct PaceArgs {
    /// Seconds for each agent to study the game before a match [default: 1, or 5 with a remote player, or else the count of --playouts]
    #[arg(long, value_name = "S", value_parser = seconds)]
    start_clock: Option<Duration>,
    /// Seconds for each move [default: 0.5, or 2 with a remote player]
    #[arg(long, value_name = "S", value_parser = seconds)]
    play_clock: Option<Duration>,
    /// Limit each move by a count of playouts, and leave the play clock to remote players. With one thread and no --start-clock, a seed then repeats a run
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    playouts: Option<u64>,
    /// Threads for each agent
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
    #[command(flatten)]
    simd: SimdArg,
}

impl PaceArgs {
    pub fn settings(&self, players: &[Player]) -> Result<Settings, Failure> {
        const LOCAL_CLOCKS: [Duration; 2] = [Duration::from_secs(1), Duration::from_millis(500)];
        let has_remote = players.iter().any(|player| player.address().is_some());
        let [start, play] = if has_remote { Settings::REMOTE_CLOCKS } else { LOCAL_CLOCKS };
        let (start, play) = (self.start_clock.unwrap_or(start), self.play_clock.unwrap_or(play));
        if has_remote && [start, play].iter().any(|clock| clock.subsec_nanos() > 0) {
            return Err(Failure::usage("a remote player needs clocks in whole seconds"));
        }
        if self.playouts.is_some() && self.play_clock.is_some() && !has_remote {
            note("warning: beside --playouts, --play-clock binds only remote players, and there is none");
        }
        let mut settings = Settings::new(self.playouts.map_or(Pace::Clocks { start, play }, Pace::Playouts));
        settings.start_clock = self.start_clock;
        settings.threads = self.threads.into();
        settings.simd = self.simd.simd;
        Ok(settings.with_remote_clocks(start, play))
    }
}

/// Parses a positive number of seconds, for `value_parser`.
pub fn seconds(text: &str) -> Result<Duration, String> {
    // Far below the point where adding it to an `Instant` overflows.
    const MOST: f64 = 1e8;
    match text.parse() {
        Ok(seconds) if seconds > 0.0 && seconds <= MOST => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(format!("expected a number of seconds above 0 and up to {MOST}, such as 0.5")),
    }
}
