//! What compiling may cost, and what it did cost.

pub(crate) mod budget;
pub(crate) mod meter;
pub(crate) mod stats;
