//! The subcommands. Each has a file with its `Args` and its `run`.

mod agents;
mod analyze;
mod bench;
mod best;
mod check;
mod compile;
mod explain;
mod games;
mod matches;
mod play;
mod player;
mod replay;
mod serve;
mod solve;
mod tournament;
mod train;
mod web;

use crate::failure::Failure;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the agents and their options
    Agents(agents::Args),
    /// Find the boards, counters, latches, subgames and symmetries of a game
    Analyze(analyze::Args),
    /// Measure random playouts a second
    Bench(bench::Args),
    /// Analyse one position, and print the best moves and line
    Best(best::Args),
    /// Check a rule sheet, then look for faults in random play
    Check(check::Args),
    /// Print a game as a Rust module
    Compile(compile::Args),
    /// Show why a fact, move, goal or ending holds in a state, or why not
    Explain(explain::Args),
    /// List the bundled games, or print one's rules
    Games(games::Args),
    /// Referee matches between agents, remote players and people
    Match(matches::Args),
    /// Play against an agent, in the terminal
    Play(play::Args),
    /// Make a crate that builds into a tournament player, with a folder of games compiled in
    Player(player::Args),
    /// Play the joint moves on standard input, and print each state as JSON
    Replay(replay::Args),
    /// Play in matches that a GGP referee runs over HTTP
    Serve(serve::Args),
    /// Find the result of a game under best play
    Solve(solve::Args),
    /// Play games by agents by matches, keep the results, and report on them
    Tournament(tournament::Args),
    /// Train a learning agent for a game, into a file
    Train(train::Args),
    /// Serve a page for playing, writing rules and reading results
    Web(web::Args),
}

impl Command {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Agents(args) => agents::run(&args),
            Self::Analyze(args) => analyze::run(&args),
            Self::Check(args) => check::run(&args),
            Self::Bench(args) => bench::run(&args),
            Self::Best(args) => best::run(&args),
            Self::Compile(args) => compile::run(&args),
            Self::Explain(args) => explain::run(&args),
            Self::Games(args) => games::run(&args),
            Self::Match(args) => matches::run(&args),
            Self::Play(args) => play::run(&args),
            Self::Player(args) => player::run(&args),
            Self::Replay(args) => replay::run(&args),
            Self::Serve(args) => serve::run(&args),
            Self::Solve(args) => solve::run(&args),
            Self::Tournament(args) => tournament::run(&args),
            Self::Train(args) => train::run(&args),
            Self::Web(args) => web::run(&args),
        }
    }
}
