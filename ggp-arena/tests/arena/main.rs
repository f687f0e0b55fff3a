//! The referee and the board finder, on real rule sheets.

mod base_record;
mod board;
mod evidence;
mod hidden;
mod mock;
mod protocol;
mod referee;
mod remote;
mod server;
mod spy;
#[cfg(feature = "tournament")]
mod tournament;

use std::sync::Arc;

use ggp_compiler::Sheet;
use ggp_runtime::Game;

fn game(rules: &str) -> Arc<dyn Game> {
    Sheet::parse("test.kif", rules).and_then(|sheet| sheet.load(None)).unwrap_or_else(|error| panic!("{error}"))
}

fn bundled(name: &str) -> Arc<dyn Game> {
    game(ggp_games::find(name).unwrap().rules)
}
