//! What the tests share.

use std::sync::Arc;

use ggp_compiler::Sheet;
use ggp_runtime::typed::Generated;
use ggp_runtime::{Engine, Game, Move, Position, Rng};

/// The engines that need no toolchain.
pub const ENGINES: &[Engine] = &[Engine::Tape, Engine::Interpreter];

pub fn sheet(name: &str) -> Sheet {
    let rules = ggp_games::find(name).expect("a bundled game").rules;
    Sheet::parse(name, rules).unwrap_or_else(|error| panic!("{error}"))
}

/// Calls a generic function with the `Game` of each module of `ggp_generated`.
macro_rules! for_each_generated {
    ($function:expr) => {
        for_each_generated!(
            $function; breakthrough checkers chess connect_four eight_puzzle hex kalah kuhn_poker leduc_poker liars_dice
            light_cycles monty_hall nim pig prisoners_dilemma reversi tictactoe
        )
    };
    ($function:expr; $($module:ident)*) => {
        [$($function(ggp_generated::$module::Game)),*]
    };
}
pub(crate) use for_each_generated;

/// A bundled game, once for each engine.
pub fn on_each_engine(name: &str) -> impl Iterator<Item = Arc<dyn Game>> {
    let sheet = sheet(name);
    let compiled = for_each_generated!(Generated::to_dyn).into_iter().find(|game| game.rules() == sheet.text());
    let load = move |&engine| sheet.load(Some(engine)).unwrap_or_else(|error| panic!("{error}"));
    ENGINES.iter().map(load).chain([compiled.expect("a feature of ggp-generated")])
}

/// Plays random matches on each engine, and shows every position to `check`.
pub fn in_random_matches(name: &str, matches: u64, mut check: impl FnMut(&Position)) {
    for game in on_each_engine(name) {
        let mut position = Position::new(game);
        for seed in 0..matches {
            println!("{name} on {}, seed {seed}", position.game().engine());
            let mut rng = Rng::new(seed);
            position.restart();
            check(&position);
            while !position.is_terminal() {
                let choose = |role| *rng.choose(position.legal(role)).expect("every role has a move");
                let joint: Vec<Move> = position.roles().map(choose).collect();
                position.play(&joint).unwrap();
                check(&position);
            }
        }
    }
}
