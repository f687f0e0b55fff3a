//! What generated kernels are written against, and the table through which they are called.
//!
//! These files and `rng.rs` need only `std`: they are also the prelude of a game that is built as a
//! library of its own, by plain `rustc`.

mod mask;
mod pick;
pub(crate) mod scan;
mod table;
pub(crate) mod vector;

pub use self::mask::{Mask, ones};
pub use self::pick::{Bits, any, pick, pick_bit, row, spread, with_best_bits};
pub use self::scan::scan;
pub use self::table::{LaneKernels, Native, PerceptKernels, Run, ScalarKernels};
pub use self::vector::{InstructionSet, Part, Vector};
