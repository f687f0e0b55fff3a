//! What only generated code uses. It may change in any release.

/// This crate, for macros to name. Rust 1.89 cannot import `$crate` itself.
pub use crate as runtime;

pub use ggp_core::native::*;
pub use ggp_core::program::{INTERFACE, Program};
pub use ggp_core::{GroundGame, Rng};

pub use crate::typed::cursor::{Cursor, Legal, OnStack, OnThread, Words};
pub use crate::typed::term::parse_role;
