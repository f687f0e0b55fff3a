//! What several agents are built from.

pub(crate) mod alpha_beta;
pub(crate) mod degree;
pub(crate) mod evaluators;
pub(crate) mod explain;
pub(crate) mod limited;
pub(crate) mod shares;
pub(crate) mod sparring;
pub(crate) mod uncertainty;
