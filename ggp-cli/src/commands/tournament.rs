//! `ggp tournament`: games by agents by matches.

use std::collections::HashSet;
use std::io::{IsTerminal, Write, stderr, stdout};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::value_parser;
use ggp_agents::Registry;
use ggp_arena::tournament::{self, By, Format, Plan, Progress, Results, Sprt};

use crate::args::SimdArg;
use crate::failure::Failure;
use crate::output::{self, note};

/// Between lines of progress, where standard error is no terminal.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Args {
    /// A tournament's TOML file, to play what is left of it; or a results file, to report on it
    file: PathBuf,
    /// A folder of rule sheets, where games' names are looked for before the bundled games
    #[arg(long, value_name = "DIR")]
    games: Option<PathBuf>,
    /// Where the results are kept [default: as the TOML file says, or beside it as NAME.sqlite]
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    /// How many matches to play at once [default: as many as the processor's threads and the free memory allow]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Where the random numbers start [default: as the TOML file says]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    simd: SimdArg,
    /// Report on the results so far, and play nothing
    #[arg(long)]
    report: bool,
    /// How to lay out the report
    #[arg(long, default_value = "table", value_parser = Format::names())]
    format: String,
    /// Give one table in place of the report, with the time and playouts used, and a row for each of these
    #[arg(long, value_name = "KEYS", value_delimiter = ',', value_parser = By::KEYS, conflicts_with = "sprt")]
    by: Vec<String>,
    /// Delete the matches of this agent or sweep, and play them again
    #[arg(long, value_name = "AGENT", conflicts_with_all = ["report", "sprt"])]
    redo: Vec<String>,
    /// Delete the matches of this agent or sweep, and play nothing
    #[arg(long, value_name = "AGENT", conflicts_with_all = ["redo", "sprt"])]
    drop: Vec<String>,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Report a sequential test of these two agents, in place of the file's
    #[arg(long, num_args = 2, value_names = ["AGENT", "OPPONENT"], action = clap::ArgAction::Set)]
    sprt: Vec<String>,
    /// The lead of that test's first agent under H0 [default: 0]
    #[arg(long, value_name = "ELO", requires = "sprt", allow_negative_numbers = true)]
    elo0: Option<f64>,
    /// Its lead under H1 [default: 20]
    #[arg(long, value_name = "ELO", requires = "sprt", allow_negative_numbers = true)]
    elo1: Option<f64>,
}

impl Args {
    fn format(&self) -> Format {
        if self.json { Format::Json } else { Format::named(&self.format).unwrap_or_default() }
    }

    fn test(&self) -> Option<Sprt> {
        let mut test = Sprt::default();
        test.agents = self.sprt.clone().try_into().ok()?;
        (test.elo0, test.elo1) = (self.elo0.unwrap_or(test.elo0), self.elo1.unwrap_or(test.elo1));
        Some(test)
    }
}

pub fn run(args: &Args) -> Result<(), Failure> {
    if Results::is_database(&args.file) {
        if !args.redo.is_empty() {
            return Err(Failure::usage("`--redo` needs the tournament's TOML file, and this is its results"));
        }
        return look_at(args, &args.file);
    }
    let registry = Registry::default();
    let mut plan = Plan::read_with_games(&args.file, &registry, args.games.as_deref())?;
    plan.set_simd(args.simd.simd);
    if let Some(seed) = args.seed {
        plan.set_seed(seed);
    }
    let path = args.results.as_deref().unwrap_or(plan.results_path());
    if args.report || !args.drop.is_empty() {
        return look_at(args, path);
    }
    let mut results = Results::prepare_to_redo(path, &plan, &args.redo)?;
    if let Some(test) = args.test() {
        // A wrong name should not wait for the end of the run.
        results.report(Some(&test))?;
    }
    plan.warnings().filter(|warning| warning.is_about_percepts()).for_each(|warning| note(format_args!("{warning}\n")));
    let jobs = args.jobs.and_then(|jobs| NonZeroUsize::new(jobs.into())).unwrap_or_else(|| plan.default_jobs());
    let mut meter = Meter { started: Instant::now(), logged: Instant::now(), warned: HashSet::new() };
    let finished = tournament::run(&plan, &mut results, &registry, jobs, &mut |progress| match progress.latest {
        None => note(format_args!("{} matches to play, {jobs} at a time, into {}", progress.total, path.display())),
        Some(_) => meter.show(progress),
    });
    output::status("");
    finished?;
    report(args, &results, true)
}

/// Reports without playing.
fn look_at(args: &Args, path: &Path) -> Result<(), Failure> {
    let mut results = Results::open(path)?;
    if !args.drop.is_empty() {
        note(format_args!("{} matches deleted from {}", results.drop_agents(&args.drop)?, path.display()));
    }
    report(args, &results, false)
}

fn report(args: &Args, results: &Results, expects_matches: bool) -> Result<(), Failure> {
    let report = results.report(args.test().as_ref())?;
    let (format, by) = (args.format(), By::named(&args.by).filter(|_| !args.by.is_empty()));
    let text = match by {
        Some(by) => results.breakdown(by)?.render(format),
        None => report.render(format),
    };
    stdout().write_all(text.as_bytes())?;
    let lists_problems = by.is_none() && !matches!(format, Format::Csv | Format::Latex | Format::Svg);
    if !(lists_problems || report.problems.is_empty() && report.warnings.is_empty()) {
        note("warning: there were problems or warnings, which the other formats list");
    }
    if expects_matches && report.played == 0 { Err(Failure::input("no match could be played")) } else { Ok(()) }
}

struct Meter {
    started: Instant,
    logged: Instant,
    warned: HashSet<String>,
}

impl Meter {
    fn show(&mut self, Progress { done, total, latest, .. }: Progress) {
        if let Some((job, outcome)) = latest
            && let Some(reason) = outcome.failure()
            && self.warned.insert(format!("{}\n{reason}", job.game()))
        {
            output::status("");
            note(format_args!("warning: {job} was not played: {}", reason.trim_end()));
        }
        let left = self.started.elapsed().mul_f64((total - done) as f64 / done.max(1) as f64).as_secs();
        let line =
            format!("{done} of {total} matches, about {}:{:02}:{:02} left", left / 3600, left / 60 % 60, left % 60);
        output::status(&line);
        if !stderr().is_terminal() && self.logged.elapsed() > LOG_INTERVAL {
            note(line);
            self.logged = Instant::now();
        }
    }
}
