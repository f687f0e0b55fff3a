//! The order and the hash of terms. Action numbers and observations rest on the order, so it must never change.

use std::hash::{DefaultHasher, Hash, Hasher};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Symbol {
    /// Its length and its digits, without leading zeros.
    Numeral(usize, String),
    Word(String),
}

/// Orders terms symbol by symbol: numerals by value, and before words.
fn rank(term: &str) -> impl Ord + use<> {
    let symbol = |text: &str| {
        if !text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Symbol::Word(text.to_owned());
        }
        let digits = text.trim_start_matches('0');
        Symbol::Numeral(digits.len(), digits.to_owned())
    };
    let symbols: Vec<_> = term.split(['(', ')', ' ']).filter(|text| !text.is_empty()).map(symbol).collect();
    (symbols, term.to_owned())
}

/// The terms in the order of [`rank`], each once.
pub fn sorted<T: AsRef<str> + Eq>(mut terms: Vec<T>) -> Vec<T> {
    terms.sort_by_cached_key(|term| rank(term.as_ref()));
    terms.dedup();
    terms
}

/// A hash of some texts that ignores their order, and is the same in every process.
pub fn hash<'a>(texts: impl IntoIterator<Item = &'a str>) -> u64 {
    let of_one = |text: &str| {
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        hasher.finish()
    };
    texts.into_iter().map(of_one).fold(0, u64::wrapping_add)
}
