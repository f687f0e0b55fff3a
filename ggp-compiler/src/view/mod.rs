//! Read-only views of a sheet's rules, for analysis and for players that reason about them.
//!
//! | View | From | Cost |
//! |---|---|---|
//! | The rules with their variables | [`Sheet::clauses`] | Linear in the sheet |
//! | The relations that never change | [`Sheet::static_relations`] | Part of grounding |
//! | The rules without variables, as a graph | [`Sheet::ground_rules`] | Grounding |
//!
//! Terms are spelled as a [`Game`](ggp_core::Game) prints them.
//!
//! What a view means is stable. Its shape is not: a later compiler may fold, split or order the rules in another way.

mod clause;
mod graph;
mod lower;

pub use ggp_core::Term;

pub use self::clause::{Clause, Condition, StaticRelation};
pub use self::graph::{Goal, GroundFact, GroundMove, GroundRules, Literal, Node};
#[cfg(doc)]
use crate::Sheet;
