//! Players that adapt to their opponents from match to match, as the poker programs of the 1990s did.

mod barone;
mod loki;
mod recent;
mod simulator;
mod sitting;

use crate::Entry;

pub(super) fn entries() -> Vec<Entry> {
    vec![loki::entry(), barone::entry()]
}
