//! The part of a network that looks up what a few cells hold, in a table for each such pattern.
//!
//! A hidden layer needs many matches to find out which facts belong together, and the rules say so at once.

mod cells;
mod fitting;
mod shapes;

use std::ops::Range;

pub(super) use self::fitting::TableFitter;
pub(super) use self::shapes::choose;
use super::changes::Change;
use crate::Pattern;

/// The patterns of a group, whose offsets fill one vector register.
const GROUP: usize = 16;

/// An offset into the table of each pattern of a group.
pub(super) type Offsets = [u16; GROUP];

/// Where a state finds its numbers. All patterns' tables for one output lie end to end, after a 0 that idle places read.
#[derive(Default)]
pub(super) struct Layout {
    /// Without their tables.
    patterns: Vec<Pattern>,
    /// For each group: where each pattern's table starts, and its last offset.
    groups: Vec<([u32; GROUP], Offsets)>,
    /// For each bit of a state: the groups that read it, and how far it moves each pattern of theirs.
    readers: Vec<Vec<(usize, Offsets)>>,
    /// The length of the tables for one output.
    pub size: usize,
}

impl Layout {
    /// `None` if a pattern reads a bit past those of a state.
    pub fn new(patterns: &[Pattern], bits: usize) -> Option<Self> {
        let mut layout = Self { readers: vec![Vec::new(); bits], size: 1, ..Self::default() };
        layout.groups.resize(patterns.len().div_ceil(GROUP), Default::default());
        for (nth, pattern) in patterns.iter().enumerate() {
            let (group, place) = (nth / GROUP, nth % GROUP);
            (layout.groups[group].0[place], layout.groups[group].1[place]) =
                (layout.size as u32, pattern.size() as u16 - 1);
            layout.size += pattern.size();
            for &(bit, offset) in &pattern.facts {
                let readers = layout.readers.get_mut(bit)?;
                if readers.last().is_none_or(|last| last.0 != group) {
                    readers.push((group, Offsets::default()));
                }
                readers.last_mut()?.1[place] = offset;
            }
            layout.patterns.push(Pattern { family: pattern.family, facts: pattern.facts.clone(), tables: Vec::new() });
        }
        Some(layout)
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// Each pattern, with its part of the tables.
    fn spans(&self) -> impl Iterator<Item = (&Pattern, Range<usize>)> {
        let ends = self.groups.iter().flat_map(|(firsts, lasts)| firsts.iter().zip(lasts));
        self.patterns.iter().zip(ends.map(|(&first, &last)| first as usize..first as usize + usize::from(last) + 1))
    }

    /// The tables of `patterns`, from which it was made, joined for each of so many outputs.
    pub fn join(&self, patterns: &[Pattern], outputs: usize) -> Vec<Vec<i16>> {
        let mut joined = vec![Vec::new(); outputs];
        for (pattern, (_, span)) in patterns.iter().zip(self.spans()) {
            for (table, joined) in pattern.tables.iter().zip(&mut joined).filter(|(table, _)| !table.is_empty()) {
                joined.resize(self.size, 0);
                joined[span.clone()].copy_from_slice(table);
            }
        }
        joined
    }

    /// The reverse of [`Layout::join`].
    pub fn split(&self, joined: &[Vec<i16>]) -> Vec<Pattern> {
        let with_tables = |(pattern, span): (&Pattern, Range<usize>)| {
            let tables = joined.iter().map(|table| table.get(span.clone()).unwrap_or_default().to_vec()).collect();
            Pattern { tables, ..pattern.clone() }
        };
        self.spans().map(with_tables).collect()
    }

    /// Writes the offsets in `state`.
    #[inline(always)]
    pub fn locate(&self, state: &[u64], offsets: &mut Vec<Offsets>) {
        offsets.clear();
        offsets.resize(self.groups.len(), Offsets::default());
        for (&word, readers) in state.iter().zip(self.readers.as_chunks::<64>().0) {
            for bit in ggp_core::native::ones(word) {
                shift(&readers[bit], true, offsets);
            }
        }
    }

    /// Brings the offsets up to date with some changes.
    #[inline(always)]
    pub fn relocate(&self, changes: &[Change], offsets: &mut [Offsets]) {
        for change in changes {
            shift(&self.readers[change.bit as usize], change.sign > 0.0, offsets);
        }
    }

    /// For each group, where each pattern reads the joined tables.
    #[inline(always)]
    fn places(&self, offsets: &[Offsets]) -> impl Iterator<Item = [u32; GROUP]> {
        self.groups.iter().zip(offsets).map(
            #[inline(always)]
            |((firsts, lasts), offsets)| std::array::from_fn(|at| firsts[at] + u32::from(offsets[at].min(lasts[at]))),
        )
    }

    /// What the patterns add to the output that has these tables.
    #[inline(always)]
    pub fn total(&self, joined: &[i16], offsets: &[Offsets]) -> f32 {
        let Some(last) = joined.len().checked_sub(1) else { return 0.0 };
        let mut total = 0;
        for places in self.places(offsets) {
            for place in places {
                total += i32::from(joined[(place as usize).min(last)]);
            }
        }
        total as f32 / Pattern::ONE
    }
}

/// The sums wrap, so that the order of gains and losses makes no difference.
#[inline(always)]
fn shift(readers: &[(usize, Offsets)], is_gained: bool, offsets: &mut [Offsets]) {
    let sign = if is_gained { 1 } else { u16::MAX };
    for (group, steps) in readers {
        let before = offsets[*group];
        offsets[*group] = std::array::from_fn(|at| before[at].wrapping_add(steps[at].wrapping_mul(sign)));
    }
}

#[cfg(test)]
mod tests {
    use super::super::changes::Changes;
    use super::*;
    use crate::Rng;

    #[test]
    fn totals_are_those_of_plain_lookups_after_any_change() {
        let mut rng = Rng::new(1);
        let pattern = |family| {
            let facts = (0..3).map(|nth| (40 * nth + rng.below(40), 1 << nth)).collect();
            // Too short for all three facts at once.
            Pattern { family, facts, tables: vec![Vec::new(), (0..7).map(|_| rng.below(999) as i16 - 500).collect()] }
        };
        let patterns: Vec<_> = (0..37).map(pattern).collect();
        let (layout, mut offsets) = (Layout::new(&patterns, 128).unwrap(), Vec::new());
        let joined = layout.join(&patterns, 2);
        assert_eq!(layout.split(&joined), patterns);
        for _ in 0..50 {
            let [from, to] = [(); 2].map(|()| [rng.next_u64(), rng.next_u64()]);
            layout.locate(&from, &mut offsets);
            let mut changes = Changes::default();
            changes.list(&from, &to);
            layout.relocate(changes.all(), &mut offsets);
            let number = |pattern: &Pattern| {
                let holding = pattern.facts.iter().filter(|(bit, _)| to[bit / 64] >> (bit % 64) & 1 == 1);
                f32::from(pattern.tables[1][holding.map(|&(_, offset)| usize::from(offset)).sum::<usize>().min(6)])
            };
            assert_eq!(layout.total(&joined[1], &offsets), patterns.iter().map(number).sum::<f32>() / Pattern::ONE);
            assert_eq!(layout.total(&joined[0], &offsets), 0.0);
        }
    }
}
