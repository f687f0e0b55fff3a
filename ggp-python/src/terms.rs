//! The order and the hash of terms.

use std::hash::{DefaultHasher, Hash, Hasher};

pub use ggp_analysis::encoding::sorted;

/// A hash of some texts that ignores their order, and is the same in every process.
pub fn hash<'a>(texts: impl IntoIterator<Item = &'a str>) -> u64 {
    let of_one = |text: &str| {
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        hasher.finish()
    };
    texts.into_iter().map(of_one).fold(0, u64::wrapping_add)
}
