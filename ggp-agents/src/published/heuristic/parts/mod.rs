//! What the players of this module are built from.

mod board;
mod feature;
mod mobility;
mod sample;
mod statistics;
mod study;
mod trials;

pub(super) use self::board::{Layout, Place, manhattan};
pub(super) use self::feature::Feature;
pub(super) use self::mobility::Mobility;
pub(super) use self::sample::{Row, SampledSteps};
pub(super) use self::statistics::{Column, Weighted, soften};
pub(super) use self::study::{Effort, Study, read_by};
pub(super) use self::trials::{Record, Trials};
