//! `ggp check`: the static checks, then a short random exploration.

use std::io::{Write, stdout};
use std::time::{Duration, Instant};

use ggp_compiler::{Finding, explore};
use serde_json::json;

use crate::args::{EngineArg, GameArg, seconds};
use crate::failure::Failure;
use crate::{output, source};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    engine: EngineArg,
    /// Stop exploring after this many joint moves; 0 leaves only the static checks
    #[arg(long, value_name = "N", default_value_t = 200_000)]
    steps: u64,
    /// Stop exploring after this many seconds, if that comes first
    #[arg(long, value_name = "S", default_value = "3", value_parser = seconds)]
    seconds: Duration,
    /// Where the random numbers start
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print the moves that lead to each flaw, as input for `ggp replay`
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let sheet = source::sheet(&args.game)?;
    sheet.warnings().iter().for_each(|warning| output::note(format_args!("{warning}\n")));
    let mut warnings = sheet.warnings().len();
    let mut extent = "with no play".to_owned();
    if args.steps > 0 {
        let game = source::load_sheet(&sheet, &args.engine)?;
        let deadline = Instant::now() + args.seconds;
        // Matches count too, for a game that is over at once.
        let explored =
            explore(&*game, args.seed, |it| it.steps.max(it.matches) >= args.steps || Instant::now() > deadline);
        for finding in &explored.findings {
            if args.json {
                print_moves(finding)?;
            }
            output::note(format_args!("{}\n", sheet.explain(finding)?));
        }
        if !(args.json || explored.findings.is_empty()) {
            output::note("help: to see each state, add `--json` and pipe the output into `ggp replay`\n");
        }
        warnings += explored.findings.len();
        extent = format!(
            "after {} in {}",
            counted(explored.steps, "move", "s"),
            counted(explored.matches, "random match", "es")
        );
    }
    if !args.json {
        writeln!(stdout(), "{}: no errors and {}, {extent}", sheet.name(), counted(warnings as u64, "warning", "s"))?;
    }
    Ok(())
}

/// A match in the form that `ggp replay` reads, and then its lookalike. Each first line also names the flaw.
fn print_moves(finding: &Finding) -> Result<(), Failure> {
    for moves in std::iter::once(&finding.moves).chain(&finding.lookalike) {
        output::json_line(&json!({ "after": null, "flaw": finding.flaw.to_string() }))?;
        moves.iter().try_for_each(|joint| output::json_line(&json!({ "after": joint })))?;
    }
    Ok(())
}

fn counted(count: u64, noun: &str, plural_ending: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { plural_ending })
}
