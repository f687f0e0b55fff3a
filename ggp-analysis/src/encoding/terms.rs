//! The order of terms. Action numbers and observations rest on it, so it must never change.

use rustc_hash::FxHashMap;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Symbol {
    /// Its length and its digits, without leading zeros.
    Numeral(usize, String),
    Word(String),
}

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

/// The terms, each once, sorted symbol by symbol. Numerals sort by value, and before words.
pub fn sorted<T: AsRef<str> + Eq>(mut terms: Vec<T>) -> Vec<T> {
    terms.sort_by_cached_key(|term| rank(term.as_ref()));
    terms.dedup();
    terms
}

/// Distinct terms, numbered in the order of [`sorted`].
#[derive(Clone, Debug, Default)]
pub struct Terms {
    names: Vec<String>,
    numbers: FxHashMap<String, usize>,
}

impl Terms {
    pub(super) fn new(terms: Vec<String>) -> Self {
        let names = sorted(terms);
        Self { numbers: names.iter().cloned().zip(0..).collect(), names }
    }

    /// The term of each number.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The number of a term, spelled as ggp prints it.
    pub fn find(&self, term: &str) -> Option<usize> {
        self.numbers.get(term).copied()
    }

    pub(super) fn numbers(&self, terms: &[String]) -> Vec<usize> {
        terms.iter().map(|term| self.numbers[term]).collect()
    }
}
