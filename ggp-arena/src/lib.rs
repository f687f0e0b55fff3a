//! Matches between agents and people: the referee, series of matches, and boards drawn as text.
//!
//! ```
//! use ggp_arena::{Entrant, Pace, Series, Settings};
//!
//! let rules = ggp_games::find("tictactoe").unwrap().rules;
//! let game = ggp_compiler::Sheet::parse("tictactoe.kif", rules)?.load(None)?;
//! let entrants: Vec<Entrant> = vec!["uct".parse()?, "random".parse()?];
//! let mut series = Series::new(game, entrants, Settings::new(Pace::Playouts(200)), 1)?;
//! for _ in 0..4 {
//!     series.play_match()?;
//! }
//! assert!(series.standings()[0].mean_goal() > 50.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod base_record;
mod benchmark;
mod board;
mod engagement;
mod engine_choice;
mod entrant;
mod fixed_simd;
mod halt;
mod match_error;
mod menu;
mod outlook;
mod player;
pub mod protocol;
mod record;
mod referee;
mod remote;
mod repeats;
mod seat;
mod series;
pub mod server;
mod settings;
mod standing;
mod statistics;
#[cfg(feature = "tournament")]
pub mod tournament;

pub use base_record::{BaseRecord, RecordError};
#[doc(hidden)]
pub use benchmark::{Benchmark, BenchmarkError, Runner};
pub use board::Diagram;
pub use engagement::release_remote_players_for_exit;
#[doc(hidden)]
pub use engine_choice::EngineChoice;
pub use entrant::Entrant;
pub use halt::Halt;
pub use match_error::MatchError;
#[doc(hidden)]
pub use menu::{Menu, MenuError};
pub use player::{Player, PlayerError};
pub use record::{Lapse, Play, Record, SheetFault};
pub use referee::Match;
pub use series::{Notice, Series};
pub use settings::{Pace, Settings};
pub use standing::Standing;
