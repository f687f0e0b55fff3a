//! Players from the literature, by family.

pub mod heuristic;
pub(crate) mod logical;
pub(crate) mod poker;
pub(crate) mod repeated;
pub(crate) mod simulation;
pub(crate) mod trained;
