//! Players for games of hidden information.

mod equilibrium;
mod ismcts;
mod opponents;

use crate::Entry;

pub(crate) fn entries() -> Vec<Entry> {
    [ismcts::entries(), equilibrium::entries(), opponents::entries()].concat()
}
