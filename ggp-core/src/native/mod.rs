//! What generated kernels are written against, and the table through which they are called.
//!
//! These files need only `std`: they are also the prelude of a game that is built as a
//! library of its own, by plain `rustc`.

mod pick;
pub(crate) mod scan;
mod table;

pub use self::pick::{Bits, Dice, any, ones, pick, pick_bit, row, spread, with_best_bits};
pub use self::scan::scan;
pub use self::table::{Native, PerceptKernels, Run, ScalarKernels};
