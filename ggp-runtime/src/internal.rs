//! What only generated code uses. It may change in any release.

/// This crate, for macros to name. Rust 1.89 cannot import `$crate` itself.
pub use crate as runtime;

pub use ggp_core::GroundGame;
pub use ggp_core::native::*;
pub use ggp_core::program::{INTERFACE, Program};
#[cfg(feature = "serde")]
pub use serde;

pub use crate::typed::cursor::{Cursor, Legal, OnStack, OnThread, Words};
pub use crate::typed::reading::{Group, fluents, holds, in_phase, outside, rank, set_bit};
#[cfg(feature = "serde")]
pub use crate::typed::serial::deserialize_text;
pub use crate::typed::view::{Tables, parse_action, parse_sight, parse_value, write_term};
