use crate::Entry;

pub(super) fn entries() -> Vec<Entry> {
    Vec::new()
}
