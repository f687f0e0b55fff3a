//! Players for games of hidden information.

mod equilibrium;
mod ismcts;
mod opponents;

pub use self::equilibrium::LinearProgram;
use crate::Entry;

pub(crate) fn entries() -> Vec<Entry> {
    [ismcts::entries(), equilibrium::entries(), opponents::entries()].concat()
}
