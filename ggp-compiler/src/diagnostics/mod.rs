//! Faults and warnings. They stay data until [`render`] turns them into text.

pub(crate) mod error;
pub(crate) mod render;
