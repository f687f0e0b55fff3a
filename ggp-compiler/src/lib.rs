//! A compiler from the Game Description Language (GDL) to Rust.
//!
//! | To | Use |
//! |---|---|
//! | Compile sheets from a build script | [`compile_dir`], [`Build`] |
//! | Play rules that arrive at run time | [`load()`], or [`Sheet::parse`] and [`Sheet::load`] |
//! | Write a sheet as Rust | [`Sheet::compile`] and [`Compilation::to_rust`] |
//! | Find the faults of a sheet | [`Sheet::warnings`], [`Sheet::examine`], [`explore()`], [`why`] |
//! | Reason about the rules | [`view`], [`structure`] |
//! | List a folder of games | [`folder`] |
//! | Read or write a trained network | [`network`] |
//! | Write a file without losing another | [`output`] |
//! | Send rules to a player, or know them again under other names | [`Transcript`], [`Repertoire`] |

mod compile;
mod cost;
mod diagnostics;
mod driver;
mod emit;
mod explore;
mod files;
mod front;
mod ground;
mod interpreter;
mod logic;
mod lower;
mod recognise;
mod rewrite;
mod rules;
mod sheet;
pub mod structure;
mod support;
#[cfg(test)]
mod testing;
mod transcript;
pub mod view;
pub mod why;

pub use compile::{Compilation, Stage};
pub use cost::budget::Allowance;
pub use cost::meter::Event;
pub use cost::stats::Stats;
pub use diagnostics::error::{Error, ErrorKind, Message, Warning};
pub use diagnostics::render::{Location, Severity};
pub use driver::build::{Build, compile_dir};
#[doc(hidden)]
pub use driver::expand::expand_macro;
pub use driver::load::load;
pub use driver::repertoire::compile_repertoire;
pub use explore::{Effort, Examination, Exploration, Finding, Flaw, explore};
pub use files::{folder, network, output, trained};
#[cfg(fuzzing)]
pub use front::fuzz_parser;
pub use recognise::Repertoire;
pub use sheet::Sheet;
pub use transcript::Transcript;
pub use transcript::renaming::Renaming;
