//! The runtime's own searches, as agents with names and options.

pub(crate) mod depth_first;
pub(crate) mod equilibrium;
pub(crate) mod ismcts;
pub(crate) mod mcts;
pub(crate) mod simple;
pub(crate) mod solving;
pub(crate) mod strongest;
