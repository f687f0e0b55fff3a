//! `ggp bench`: uniformly random playouts a second.

mod runner;

use std::io::{self, Write};
use std::time::{Duration, Instant};

use ggp_runtime::{Engine, MAX_PLAYOUT_LENGTH};
use serde::Serialize;

use self::runner::Benchmark;
use crate::args::{EngineArg, GameArg, Mode, ModeArg, SeedArg, SimdArg, seconds};
use crate::failure::Failure;
use crate::{output, source};

#[derive(clap::Args)]
#[command(after_help = "Without --mode, it measures each mode that the engine has.")]
pub struct Args {
    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    mode: ModeArg,
    #[command(flatten)]
    simd: SimdArg,
    /// How many threads play
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// How long to measure each mode
    #[arg(long, value_name = "S", default_value = "1", value_parser = seconds)]
    seconds: Duration,
    #[command(flatten)]
    seed: SeedArg,
    /// Print a line of JSON for each mode
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Measurement {
    engine: String,
    mode: &'static str,
    simd: String,
    threads: u16,
    setup_s: f64,
    playouts: u64,
    playouts_per_s: f64,
    states_per_s: f64,
    mean_length: f64,
    mean_goals: Vec<f64>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (simd, started) = (args.simd.get(), Instant::now());
    let game = source::load(&args.game, &args.engine.for_mode(args.mode.mode))?;
    let loading = started.elapsed();
    let modes = match args.mode.mode {
        Some(mode) => vec![mode],
        None if game.engine() == Engine::Interpreter => vec![Mode::Scalar],
        None => vec![Mode::Scalar, Mode::Lanes],
    };
    let mut has_warned = false;
    for mode in modes {
        let simd = (mode == Mode::Lanes).then_some(simd);
        let result = Benchmark::run(&*game, simd, args.threads.into(), args.seconds, args.seed.get())?;
        let (tally, time) = (&result.tally, result.time.as_secs_f64());
        let mean = |sum: u64| sum as f64 / tally.playouts as f64;
        let line = Measurement {
            engine: game.engine().to_string(),
            mode: if simd.is_some() { "lanes" } else { "scalar" },
            simd: simd.map_or("portable".to_owned(), |simd| simd.to_string()),
            threads: args.threads,
            setup_s: (loading + result.setup).as_secs_f64(),
            playouts: tally.playouts,
            playouts_per_s: tally.playouts as f64 / time,
            states_per_s: tally.steps as f64 / time,
            mean_length: mean(tally.steps),
            mean_goals: tally.goals.iter().copied().map(mean).collect(),
        };
        if args.json { output::json_line(&line) } else { print(&line) }?;
        let too_long = format!("were cut off after {MAX_PLAYOUT_LENGTH} moves");
        let faults = [(tally.stuck, "ended because a role had no legal move"), (tally.too_long, &too_long)];
        for (count, fault) in faults.into_iter().filter(|(count, _)| *count > 0 && !has_warned) {
            output::note(format_args!("warning: {count} playouts {fault}; `ggp check` shows how"));
        }
        has_warned |= tally.stuck + tally.too_long > 0;
    }
    Ok(())
}

fn print(line: &Measurement) -> io::Result<()> {
    let simd = if line.mode == "lanes" { format!(" on {}", line.simd) } else { String::new() };
    let threads = if line.threads == 1 { "1 thread".to_owned() } else { format!("{} threads", line.threads) };
    let goals: Vec<String> = line.mean_goals.iter().map(|goal| format!("{goal:.2}")).collect();
    let mut out = io::stdout().lock();
    writeln!(out, "{}, {}{simd}, {threads}, ready in {:.2} s", line.engine, line.mode, line.setup_s)?;
    writeln!(
        out,
        "  {} playouts a second, {} states a second",
        rounded(line.playouts_per_s),
        rounded(line.states_per_s)
    )?;
    writeln!(out, "  mean length {:.2}, mean goals {}", line.mean_length, goals.join(" "))
}

fn rounded(rate: f64) -> String {
    let units = [(1e9, " billion"), (1e6, " million"), (1e3, " thousand")];
    let (size, unit) = units.into_iter().find(|(size, _)| rate >= *size).unwrap_or((1.0, ""));
    format!("{:.1}{unit}", rate / size)
}
