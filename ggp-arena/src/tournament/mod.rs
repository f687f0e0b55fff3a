//! Tournaments: games by agents by matches, with the results in one SQLite file.
//!
//! [`run`] repeats three steps, which a driver for many machines can also take itself: [`Results::pending`] lists
//! the [`Job`]s, a [`Venue`] plays one, and [`Results::record`] keeps its [`Outcome`]. Jobs and outcomes are
//! self-contained, and serialise. A [`Schedule`] hands the jobs out with regard to remote players and sequential tests.
//!
//! ```
//! use ggp_agents::Registry;
//! use ggp_arena::tournament::{Plan, Results, Venue};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("trial.toml");
//! std::fs::write(&path, "games = ['nim']\nagents = ['uct', 'random']\nmatches = 4\nplayouts = 100")?;
//! let plan = Plan::read(&path, &Registry::default())?;
//! let mut results = Results::prepare(plan.results_path(), &plan)?;
//! let venue = Venue::new(Registry::default(), 1);
//! for job in results.pending(&plan)? {
//!     results.record(&job, &venue.play(&job))?;
//! }
//! assert_eq!(results.report(None)?.played, 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod archive;
mod breakdown;
mod capacity;
mod editions;
mod enrol;
mod entrants;
mod error;
mod figure;
mod file;
mod html;
mod job;
mod latex;
mod plan;
mod ratings;
mod render;
mod report;
mod results;
mod run;
mod schedule;
mod schema;
mod sheets;
mod sprt;
mod sql;
mod tally;
mod traces;
mod venue;
mod withdraw;

pub use archive::{FoundMatches, ListedOutcome, ListedSeat, Listing, MatchFilter, Replay};
pub use breakdown::{Breakdown, Detail};
pub use error::Error;
pub use job::{Job, Outcome};
pub use plan::Plan;
pub use render::Format;
pub use report::{Problem, Report, Variant};
pub use results::Results;
pub use run::{run, run_until};
pub use schedule::{Progress, Schedule};
pub use sprt::{Sprt, SprtResult, Verdict};
pub use tally::{By, Row};
pub use venue::Venue;
