//! Packs a role's legal moves into as few words as will hold them, to be counted and chosen from.

use ggp_core::Role;
use rustc_hash::FxHashMap;

use super::terms::Place;
use crate::logic::{Frequencies, Logic, TruthTable};
use crate::support::FxIndexMap;

/// Only the latest words are searched for room.
const OPEN_WORDS: usize = 6;
/// Guessing a move pays if this share of the possible ones is legal: a wrong guess costs several right ones.
const LEAST_SHARE_TO_GUESS: f32 = 0.85;

/// How one role's moves are found and chosen in one phase. The default suits any.
#[derive(Clone, Copy, Default)]
pub(super) struct Choosing<'a> {
    /// For some of its moves, in place of their rules.
    pub tables: &'a [TruthTable],
    pub is_mostly_legal: bool,
}

pub(super) fn is_mostly_legal(logic: &Logic, role: Role, frequencies: &Frequencies) -> bool {
    let moves = logic.sets.possible(role);
    let legal: f32 = moves.iter().map(|&action| frequencies.of(logic.outputs.legal[action])).sum();
    moves.len() > 1 && legal >= LEAST_SHARE_TO_GUESS * moves.len() as f32
}

/// Moves that stay together, each with its bit.
type Group = Vec<(usize, u32)>;

/// A bit for each move, counted across words, given where its condition is and whether that is negated. After
/// those come the bits for `runs` of further moves, each of which gets neighbouring bits of one word.
///
/// Moves whose conditions share a word keep their distances, so that one shift places them all.
pub(super) fn pack(conditions: &[(Option<Place>, bool)], runs: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut groups: FxIndexMap<(usize, bool, u32), Group> = FxIndexMap::default();
    let (mut repeats, mut loose) = (FxHashMap::<_, u32>::default(), Vec::new());
    for (action, &(place, negated)) in conditions.iter().enumerate() {
        if let Some(Place::Bit(bit)) = place {
            let repeat = repeats.entry((bit, negated)).or_default();
            groups.entry((bit as usize / 64, negated, *repeat)).or_default().push((action, bit % 64));
            *repeat += 1;
        } else {
            loose.push(vec![(action, 0)]);
        }
    }
    let mut groups: Vec<_> = groups.into_values().chain(loose).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));

    let (mut words, mut bits) = (Vec::<u64>::new(), vec![0; conditions.len()]);
    for group in groups {
        let mask = group.iter().fold(0_u64, |mask, (_, bit)| mask | 1 << bit);
        let turns = (0..=mask.leading_zeros()).chain(64 - mask.trailing_zeros()..64);
        let open = words.len().saturating_sub(OPEN_WORDS)..words.len();
        let mut options = turns.flat_map(|turn| open.clone().map(move |word| (word, turn)));
        let (word, turn) =
            options.find(|&(word, turn)| words[word] & mask.rotate_left(turn) == 0).unwrap_or((words.len(), 0));
        words.resize(words.len().max(word + 1), 0);
        words[word] |= mask.rotate_left(turn);
        group.iter().for_each(|&(action, bit)| bits[action] = 64 * word as u32 + (bit + turn) % 64);
    }
    for length in runs.map(|length| length as u32) {
        let word = words.iter().position(|word| word.leading_zeros() >= length).unwrap_or(words.len());
        words.resize(words.len().max(word + 1), 0);
        let first = 64 - words[word].leading_zeros();
        words[word] |= 1 << (first + length - 1);
        bits.extend((first..first + length).map(|bit| 64 * word as u32 + bit));
    }
    bits
}
