//! For each fact and move that play has shown, the shortest line that showed it. Further play starts from those.
//!
//! An early sighting leaves the most steps to build on it. So a count that random play raises once in a hundred
//! matches is raised again and again, at a cost that adds up and does not multiply.

use ggp_core::{Move, Rng, Term};

use crate::support::FxIndexMap;

/// The most moves in all lines. Those that are there can still be shortened.
const MOST_MOVES: usize = 1 << 24;
/// How many lines compete to be the next start.
const RIVALS: usize = 6;

/// A fact, or a move with the number of its role.
pub(super) type Sighting = (Term, Option<usize>);

struct Entry {
    /// Joint moves, end to end.
    line: Vec<Move>,
    /// How often play has started from this line.
    starts: usize,
}

#[derive(Default)]
pub(super) struct Archive {
    entries: FxIndexMap<Sighting, Entry>,
    moves: usize,
    /// The entries before this one have been given out by [`Archive::take_new`].
    taken: usize,
}

impl Archive {
    /// Keeps `line`, which has `length` moves, if no line as short has shown the same.
    pub(super) fn offer(&mut self, sighting: Sighting, length: usize, line: impl FnOnce() -> Vec<Move>) {
        match self.entries.get_mut(&sighting) {
            Some(known) if length < known.line.len() => {
                self.moves -= known.line.len() - length;
                *known = Entry { line: line(), starts: 0 };
            }
            None if self.moves < MOST_MOVES => {
                self.moves += length + sighting.0.len();
                self.entries.insert(sighting, Entry { line: line(), starts: 0 });
            }
            _ => {}
        }
    }

    /// A line for something that had none at the last call.
    pub(super) fn take_new(&mut self) -> Option<&[Move]> {
        let (_, entry) = self.entries.get_index(self.taken)?;
        self.taken += 1;
        Some(&entry.line)
    }

    /// A line that has been little used, and of such a long one. With `wanted`, it shows an instance of that.
    pub(super) fn pick(&mut self, wanted: Option<&Term>, rng: &mut Rng) -> Vec<Move> {
        let fits = |&index: &usize| {
            wanted.is_none_or(|it| self.entries.get_index(index).is_some_and(|((term, _), _)| it.matches(term)))
        };
        let candidates: Vec<usize> = (0..self.entries.len()).filter(fits).collect();
        let rivals = (0..RIVALS).filter_map(|_| rng.choose(&candidates).copied());
        let best =
            rivals.min_by_key(|&index| (self.entries[index].starts, std::cmp::Reverse(self.entries[index].line.len())));
        best.map_or_else(Vec::new, |index| {
            self.entries[index].starts += 1;
            self.entries[index].line.clone()
        })
    }
}
