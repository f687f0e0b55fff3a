//! The whole of a tournament binary.

use std::convert::Infallible;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{CommandFactory, FromArgMatches};
use ggp_compiler::Repertoire;
use ggp_runtime::Game;

use super::Flags;
use crate::Entrant;

/// Reads the flags of `ggp serve` from the command line, and serves until the process ends. This needs the feature
/// `clap`.
///
/// `usual` plays unless `--agent` is given. A match with the rules of one of `games`, under any names and in any
/// order, runs on that game. It returns only if it cannot serve, after saying why on standard error.
///
/// ```no_run
/// use ggp_arena::{Entrant, server::run_player};
///
/// fn main() -> std::process::ExitCode {
///     let hex = ggp_compiler::load("hex.kif").unwrap();
///     run_player(Entrant::new("default", ggp_runtime::search::Auto::new), vec![("hex", hex)])
/// }
/// ```
pub fn run_player(usual: Entrant, games: Vec<(&str, Arc<dyn Game>)>) -> ExitCode {
    let names: Vec<&str> = games.iter().map(|&(name, _)| name).collect();
    let command = Flags::command().after_help(format!("Compiled games: {names:?}"));
    let flags = Flags::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit());
    let Err(message) = serve(&flags, usual, games);
    let _ = writeln!(io::stderr(), "{message}");
    ExitCode::FAILURE
}

fn serve(flags: &Flags, usual: Entrant, games: Vec<(&str, Arc<dyn Game>)>) -> Result<Infallible, String> {
    let mut known = Repertoire::new();
    games.into_iter().try_for_each(|(name, game)| known.add(name, game)).map_err(|error| error.to_string())?;
    let server = flags.server(usual).with_games(move |sheet| known.recognise(sheet).map(|(_, game)| game));
    flags.serve(server).map_err(|error| format!("error: {error}"))
}
