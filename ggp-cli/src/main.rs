//! The `ggp` command. It parses arguments and prints: the work is done by the libraries.

mod allocator;
mod args;
mod commands;
mod failure;
mod joint;
mod menu;
mod narrate;
mod output;
mod position;
mod progress;
mod signals;
mod source;
mod terminal_match;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::failure::Failure;
use crate::signals::Signals;

/// Check, compile, benchmark and play games written in the Game Description Language.
#[derive(Parser)]
#[command(name = "ggp", version, after_help = failure::EXIT_STATUSES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    run(Cli::parse().command).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn run(command: Command) -> Result<(), Failure> {
    if !matches!(command, Command::Match(_) | Command::Play(_) | Command::Tournament(_)) {
        return command.run();
    }
    let signals = Signals::catch().map_err(|error| Failure::input(format_args!("cannot catch signals: {error}")))?;
    let outcome = command.run();
    // Ctrl-C also closes the pipes of a pipeline, which may end the command before the signal is noticed.
    signals.exit_if_caught();
    outcome
}
