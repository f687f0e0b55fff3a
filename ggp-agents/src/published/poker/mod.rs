//! Players that adapt to their opponents from match to match, as the poker programs of the 1990s did.

mod barone;
mod loki;
mod percept_match;
mod recent;
mod simulator;

use self::percept_match::{Menu, PerceptMatch};
use self::recent::Recent;
use self::simulator::{Turn, draw, normalise, softmax};
use crate::Entry;

pub(crate) fn entries() -> Vec<Entry> {
    vec![loki::entry(), barone::entry()]
}
