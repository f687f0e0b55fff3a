//! A compiler from the Game Description Language (GDL) to Rust.
//!
//! | To | Use |
//! |---|---|
//! | Compile sheets from a build script | [`compile_dir`], [`Build`] |
//! | Play rules that arrive at run time | [`load()`], or [`Sheet::parse`] and [`Sheet::load`] |
//! | Write a sheet as Rust | [`Sheet::compile`] and [`Compilation::to_rust`] |
//! | Find the faults of a sheet | [`Sheet::warnings`], [`explore()`], [`why`] |
//! | Reason about the rules | [`view`] |
//! | List a folder of games | [`folder`] |
//! | Write a file without losing another | [`output`] |
//! | Send rules to a player, or know them again under other names | [`Transcript`], [`Repertoire`] |

mod budget;
mod build;
mod build_repertoire;
mod circuit;
mod compile;
mod components;
mod diagnostic;
mod emit;
mod error;
mod expand;
mod explain;
mod explore;
pub mod folder;
mod front;
mod goal_value;
mod ground;
mod ids;
mod interpreter;
mod invalid_scores;
mod lanes;
#[cfg(feature = "rustc")]
mod library;
mod load;
mod logic;
pub mod output;
mod plain_roles;
mod recognise;
mod renaming;
mod rules;
mod sheet;
mod stats;
#[cfg(test)]
mod testing;
mod transcript;
pub mod view;
pub mod why;
mod words;

pub use budget::Allowance;
pub use build::{Build, compile_dir};
pub use build_repertoire::compile_repertoire;
pub use compile::{Compilation, Stage};
pub use error::{Error, ErrorKind, Location, Warning};
#[doc(hidden)]
pub use expand::expand_macro;
pub use explore::{Exploration, Finding, Flaw, explore};
#[cfg(fuzzing)]
pub use front::fuzz_parser;
pub use load::{Event, load};
pub use recognise::Repertoire;
pub use renaming::Renaming;
pub use sheet::Sheet;
pub use stats::Stats;
pub use transcript::Transcript;
