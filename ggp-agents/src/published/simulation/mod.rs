//! Players that guide the playouts of a tree search.

mod cadia;
mod mini;

use crate::Entry;

pub(crate) fn entries() -> Vec<Entry> {
    vec![cadia::entry(), mini::entry()]
}
