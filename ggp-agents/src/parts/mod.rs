//! What several agents are built from.

pub(crate) mod alpha_beta;
mod degree;
mod evaluators;
pub(crate) mod explain;
pub(crate) mod limited;
mod sparring;
mod uncertainty;

pub(crate) use self::degree::{Cone, Operators};
pub(crate) use self::evaluators::{Evaluators, Named, SAMPLES};
pub(crate) use self::explain::{Explained, Explainer};
pub(crate) use self::sparring::{Quota, Sparring};
pub(crate) use self::uncertainty::require_no_chance;
