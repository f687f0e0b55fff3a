//! Finding rule sheets, and writing files.

pub mod folder;
pub mod network;
pub mod output;
#[doc(hidden)]
pub mod trained;
