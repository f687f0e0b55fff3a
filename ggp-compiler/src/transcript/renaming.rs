//! Two spellings of one game, and the way from each to the other.

use rustc_hash::{FxHashMap, FxHashSet};

/// Maps text between a sheet's own names and those of a [`Transcript`](crate::Transcript).
///
/// Both directions ignore letter case and give lower case. Brackets, spaces and unknown words stay as they are.
/// The default changes no name.
#[derive(Clone, Debug, Default)]
pub struct Renaming {
    forward: FxHashMap<String, String>,
    backward: FxHashMap<String, String>,
}

impl Renaming {
    /// Text in the sheet's names, such as a move or a role, in the new names.
    pub fn apply(&self, text: &str) -> String {
        translate(text, &self.forward)
    }

    /// Text in the new names, such as a player's reply, in the sheet's names.
    pub fn undo(&self, text: &str) -> String {
        translate(text, &self.backward)
    }

    /// Gives `old` the first of `candidates` that is free, unless it has a new name already.
    pub(crate) fn assign(&mut self, old: &str, mut candidates: impl Iterator<Item = String>) {
        if !self.forward.contains_key(old)
            && let Some(new) = candidates.find(|new| !self.backward.contains_key(new))
        {
            self.forward.insert(old.to_owned(), new.clone());
            self.backward.insert(new, old.to_owned());
        }
    }
}

/// A source of names that clash neither with a sheet's nor with each other.
#[derive(Default)]
pub(crate) struct FreshNames {
    taken: FxHashSet<String>,
    /// By stem: the last number that was tried.
    numbers: FxHashMap<String, usize>,
}

impl FreshNames {
    pub(crate) fn besides<'a>(taken: impl Iterator<Item = &'a str>) -> Self {
        Self { taken: taken.map(str::to_owned).collect(), numbers: FxHashMap::default() }
    }

    /// `name` if that is free, and otherwise the same with a number.
    pub(crate) fn like(&mut self, name: &str) -> String {
        if self.taken.insert(name.to_owned()) { name.to_owned() } else { self.numbered(name) }
    }

    /// `stem` with the first number that makes it free.
    pub(crate) fn numbered(&mut self, stem: &str) -> String {
        let number = self.numbers.entry(stem.to_owned()).or_default();
        loop {
            *number += 1;
            let name = format!("{stem}{number}");
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}

fn translate(text: &str, names: &FxHashMap<String, String>) -> String {
    let text = text.to_lowercase();
    let translated = words(&text).flat_map(|(word, end)| [names.get(word).map_or(word, String::as_str), end]);
    translated.collect()
}

/// Cuts text after each bracket and space. A piece is a word, which may be empty, and what ends it.
pub(crate) fn words(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let ends_word = |character: char| matches!(character, '(' | ')') || character.is_whitespace();
    text.split_inclusive(ends_word).map(move |piece| piece.split_at(piece.trim_end_matches(ends_word).len()))
}
