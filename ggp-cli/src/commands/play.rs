//! `ggp play`: a person against an agent, in the terminal.

use std::io::{Write, stdout};

use ggp_arena::{Player, Series};
use ggp_runtime::{Game, Role};

use crate::args::{EngineArg, GameArg, PaceArgs, SeedArg};
use crate::failure::Failure;
use crate::position::PositionArg;
use crate::terminal_match::{HELP, TerminalMatch};
use crate::{narrate, source};

#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    #[command(flatten)]
    game: GameArg,
    /// The agent that plays the other roles (see `ggp agents`), or a remote player's http://host:port
    #[arg(default_value = "default")]
    agent: Player,
    /// The role that you play; repeat it to play several [default: the first]
    #[arg(long = "role", value_name = "ROLE")]
    roles: Vec<String>,
    #[command(flatten)]
    position: PositionArg,
    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    pace: PaceArgs,
    #[command(flatten)]
    seed: SeedArg,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let game = source::load(&args.game, &args.engine)?;
    let yours = your_roles(&*game, &args.roles)?;
    let player = |role| if yours.contains(&role) { Player::Human } else { args.agent.clone() };
    let players: Vec<_> = game.player_roles().into_iter().map(player).collect();
    let (board, settings) = (narrate::board(&game), args.pace.settings(&players)?);
    let mut series = Series::starting_at(args.position.get(&game)?, players, settings, args.seed.get())?;
    let mut contest = series.start_match()?;
    writeln!(stdout(), "{}. Type `help` for help.", narrate::seating(&contest))?;
    TerminalMatch::new(&mut contest, &board, &mut stdout(), args.engine.verbose).play()?;
    if contest.ending().is_some() {
        series.finish_match(contest)?;
        narrate::warn(series.notices());
    }
    Ok(())
}

fn your_roles(game: &dyn Game, names: &[String]) -> Result<Vec<Role>, Failure> {
    let roles = game.player_roles();
    let first = *roles.first().ok_or_else(|| Failure::input("the only role is `random`, which the referee plays"))?;
    let known: Vec<_> = roles.iter().map(|role| game.roles()[role.index()].as_str()).collect();
    let find = |name: &String| {
        let unknown = || format!("there is no role `{name}` to play; the roles are {}", known.join(", "));
        game.find_role(name).filter(|role| roles.contains(role)).ok_or_else(|| Failure::usage(unknown()))
    };
    if names.is_empty() { Ok(vec![first]) } else { names.iter().map(find).collect() }
}
