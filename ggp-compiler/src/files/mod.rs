//! Finding rule sheets, and writing files.

pub mod folder;
pub mod output;
