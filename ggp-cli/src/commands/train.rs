//! `ggp train`: what an agent learns of a game, in a file.

use std::io::{self, IsTerminal, Write, stdout};
use std::path::PathBuf;
use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use clap::value_parser;
use ggp_agents::{Registry, TrainError};
use ggp_compiler::output::{FileKind, OutputFile};
use ggp_runtime::Limits;

use crate::args::{EngineArg, GameArg, SeedArg, seconds};
use crate::failure::Failure;
use crate::{output, signals, source};

const TRAINED: FileKind = FileKind::new("a file that `ggp train` wrote", |text| {
    text.lines().next().is_some_and(|first| first.contains(r#""format":"ggp-trained""#))
});

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArg,
    /// An agent that learns, with its options, such as `default`, `samuel` or `blondie:form=weights`
    agent: String,
    /// The file to write. Play with it as `AGENT:file=FILE`
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Train for this long
    #[arg(long, value_name = "S", default_value = "10", value_parser = seconds)]
    seconds: Duration,
    /// Train until this many states have been visited. A seed then gives the same file on every run
    #[arg(long, value_name = "N", conflicts_with = "seconds", value_parser = value_parser!(u64).range(1..))]
    playouts: Option<u64>,
    #[command(flatten)]
    seed: SeedArg,
    #[command(flatten)]
    engine: EngineArg,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let registry = Registry::default();
    let spec = registry.parse(&args.agent).map_err(Failure::usage)?;
    let game = source::load(&args.game, &args.engine)?;
    let mut file = OutputFile::claim(&args.output, TRAINED, &[&args.game.game])?;

    // Only one thread gives the same file on every run.
    let on_all_cores = || Limits::time(args.seconds).with_threads(available_parallelism().map_or(1, usize::from));
    let mut limits = args.playouts.map_or_else(on_all_cores, Limits::playouts);
    limits.stop = spec.can_resume_training().then(signals::stop_flag).transpose()?;
    let (seed, mut progress) = (args.seed.get(), Progress::new());
    let trained = spec.train(game, &limits, seed, |line| progress.show(line));
    output::status("");
    let text = trained.map_err(|error| match error {
        TrainError::NotTrainable => {
            let names: Vec<_> = registry.entries().iter().filter(|it| it.is_trainable()).map(|it| it.name).collect();
            Failure::usage(format_args!("`{spec}` cannot be trained; the agents that can are {}", names.join(", ")))
        }
        TrainError::HasFile | TrainError::IdleOption(_) | TrainError::ThreadsWithCount => Failure::usage(error),
        _ => Failure::input(error),
    })?;
    let mut path = args.output.clone();
    let goes_on_from_it = spec.files().any(|file| file.canonicalize().ok() == path.canonicalize().ok());
    // Someone who forgot `file=` and pressed Ctrl-C wants to keep what is there.
    let was_interrupted = limits.stop.is_some_and(|stop| stop.is_raised());
    if was_interrupted && path.exists() && !goes_on_from_it {
        output::note(format_args!("Training was interrupted, so {} is left as it was.", path.display()));
        let beside = |nth: usize| {
            let mut path = args.output.clone();
            path.as_mut_os_string().push(if nth == 1 { ".interrupted".into() } else { format!(".interrupted-{nth}") });
            path
        };
        path = (1..).map(beside).find(|path| !path.exists()).expect("a folder has an end");
        file = OutputFile::claim(&path, TRAINED, &[&args.game.game])?;
    } else if was_interrupted {
        output::note(format_args!("Training was interrupted."));
    }
    file.write(text)?;
    let reached = if progress.line.is_empty() { String::new() } else { format!(" ({})", progress.line) };
    Ok(writeln!(stdout(), "Wrote {} with seed {seed}{reached}", path.display())?)
}

/// One line that changes on a terminal, and a line now and then in a log.
struct Progress {
    started: Instant,
    shown: Instant,
    is_terminal: bool,
    line: String,
}

impl Progress {
    fn new() -> Self {
        let now = Instant::now();
        Self { started: now, shown: now, is_terminal: io::stderr().is_terminal(), line: String::new() }
    }

    fn show(&mut self, line: &str) {
        line.clone_into(&mut self.line);
        if self.shown.elapsed() >= Duration::from_millis(if self.is_terminal { 100 } else { 1000 }) {
            self.shown = Instant::now();
            let text = format!("{:.0} s: {line}", self.started.elapsed().as_secs_f64());
            if self.is_terminal { output::status(&text) } else { output::note(text) }
        }
    }
}
