//! What only the compiler and its generated code use. It may change in any release.

pub use crate::ground::GroundGame;
pub use crate::lanes::through_lanes;
pub use crate::native::*;
pub use crate::program::*;
pub use crate::rng::Rng;
pub use crate::scores::ADJUSTED_GOAL;
pub use crate::term::split_term;
pub use crate::term_budget::TermBudget;
pub use crate::typed::cursor::{Cursor, Legal, OnStack, OnThread, Words};
pub use crate::typed::term::parse_role;

/// The version of all that a generated module relies on: these items, `implement_game!`, and a program's bytes.
/// Raise it with any change that an older module would notice.
pub const INTERFACE: u32 = 3;

/// The files of the prelude for a game that is built as a library of its own, by path below its root.
pub const PRELUDE: &[(&str, &str)] = &[
    ("rng.rs", include_str!("rng.rs")),
    ("native/mod.rs", include_str!("native/mod.rs")),
    ("native/mask.rs", include_str!("native/mask.rs")),
    ("native/pick.rs", include_str!("native/pick.rs")),
    ("native/table.rs", include_str!("native/table.rs")),
    ("native/vector.rs", include_str!("native/vector.rs")),
];
