//! From ground logic to the code of a program: [`words`] for one state at a time, and [`lanes`] for many.

pub(crate) mod circuit;
mod definitions;
pub(crate) mod invalid_scores;
pub(crate) mod invariants;
pub(crate) mod lanes;
pub(crate) mod words;
