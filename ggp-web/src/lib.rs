//! The server behind `ggp web`, with the files of its page.
//!
//! The page holds the editor's text and the tree of moves, and each request names a sheet and a line of play. So the
//! games and agents that the server keeps are only caches, and can be lost at any time. The exceptions are a game with
//! percepts, whose joint moves stay on the server, and a network that it has trained.

mod agents;
mod assets;
mod cancel;
mod changes;
mod diagnostic;
mod document;
mod drawing;
mod game_cache;
mod hidden_moves;
mod http;
mod line;
mod listener;
mod play;
mod referee;
mod results;
mod routes;
mod rules;
mod sample;
mod site;
mod study;
mod thought;
mod training;

use ggp_arena::hosting::lock;

pub use self::document::Document;
pub use self::site::{Opening, Site};
