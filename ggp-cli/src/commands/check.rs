//! `ggp check`: the static checks, then a search for the faults that show in play.

use std::io::{Write, stdout};
use std::time::Duration;

use ggp_compiler::{Effort, Examination, Finding, Sheet};
use serde_json::json;

use crate::args::{EngineArg, GameArg, SimdArg, seconds};
use crate::failure::Failure;
use crate::{output, source};

/// The most rules that are listed as never firing.
const LISTED_RULES: usize = 20;
/// The most characters that are quoted of each.
const QUOTED: usize = 80;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    simd: SimdArg,
    /// Stop searching after this many joint moves, where a step of all lanes counts as 16; 0 leaves only the static checks
    #[arg(long, value_name = "N", default_value_t = Effort::default().steps)]
    steps: u64,
    /// Stop searching after this many seconds, if that comes first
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
        let mut effort = Effort::default();
        (effort.steps, effort.time, effort.seed, effort.simd) =
            (args.steps, Some(args.seconds), args.seed, args.simd.get());
        let explored = sheet.examine(&*game, &effort);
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
        note_idle_rules(&sheet, &explored);
        extent = match explored.all_states.map(|count| counted(count as u64, "state", "s")) {
            Some(states) if explored.is_proved_sound => format!("and proved sound by a search of all its {states}"),
            Some(states) if explored.findings.is_empty() => {
                format!("after a search of all its {states}, but only some of the histories that roles tell apart")
            }
            Some(states) => format!("after a search of all its {states}"),
            None => format!("after {}, which reached only some of its states", counted(explored.moves, "move", "s")),
        };
    }
    if !args.json {
        writeln!(stdout(), "{}: no errors and {}, {extent}", sheet.name(), counted(warnings as u64, "warning", "s"))?;
    }
    Ok(())
}

fn note_idle_rules(sheet: &Sheet, Examination { idle_rules, is_idleness_proved, .. }: &Examination) {
    if idle_rules.is_empty() {
        return;
    }
    let verdict = if *is_idleness_proved { "can never fire" } else { "never fired in the states that were examined" };
    output::note(format_args!("note: {} {verdict}", counted(idle_rules.len() as u64, "rule", "s")));
    for place in idle_rules.iter().take(LISTED_RULES) {
        let line = sheet.text().lines().nth(place.line - 1).unwrap_or_default();
        // A comment may hold characters that a terminal would obey.
        let quoted: String = line.chars().skip(place.column - 1).take(QUOTED).filter(|it| !it.is_control()).collect();
        output::note(format_args!("  {place}  {}", quoted.trim_end()));
    }
    match idle_rules.len().saturating_sub(LISTED_RULES) {
        0 => output::note(""),
        more => output::note(format_args!("  and {more} more\n")),
    }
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
