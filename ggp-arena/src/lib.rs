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

mod diagram;
pub mod hosting;
mod players;
pub mod protocol;
mod referee;
mod series;
pub mod server;
#[cfg(feature = "tournament")]
pub mod tournament;

pub use diagram::Diagram;
pub use hosting::EngineChoice;
pub use players::{Entrant, Halt, Player, PlayerError, release_remote_players_for_exit};
pub use referee::base_record::{BaseRecord, RecordError};
pub use referee::error::MatchError;
pub use referee::record::{Lapse, Play, Record, SheetFault};
pub use referee::settings::{Pace, Settings};
pub use referee::{Match, Mover, random_move};
pub use series::standing::Standing;
pub use series::{Notice, Series};
