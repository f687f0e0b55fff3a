//! Flat tables of variable bindings, indexed on demand.

use smallvec::SmallVec;

use super::terms::{TermId, Tuple, UNBOUND};
use super::tuples::Tuples;
use crate::cost::budget::{Budget, Exceeded};
use crate::rules::Variable;
use crate::support::id;

id! {
    /// A table of the [`Store`](super::store::Store).
    TableId
}

#[derive(Default)]
pub(super) struct Table {
    pub rows: Tuples,
    indexes: Vec<Index>,
}

struct Index {
    /// Bit `i` is set if column `i` is part of the key.
    columns: u64,
    keys: Tuples,
    rows: Vec<SmallVec<[u32; 4]>>,
    /// How many of the table's rows are in it: an index catches up only when it is used.
    covered: usize,
}

/// The rows that may agree with some bindings. Columns past the 64th are left to the caller.
#[derive(Clone, Copy)]
pub(super) struct Matches {
    pub count: u32,
    source: Source,
}

#[derive(Clone, Copy)]
enum Source {
    All,
    /// Every column was bound, and this row has those values.
    Exactly(u32),
    Indexed(u32, u32),
}

impl Matches {
    pub(super) const NONE: Self = Self { count: 0, source: Source::All };

    pub(super) fn exactly(row: u32) -> Self {
        Self { count: 1, source: Source::Exactly(row) }
    }

    pub(super) fn exact_row(self) -> Option<u32> {
        if let Source::Exactly(row) = self.source { Some(row) } else { None }
    }
}

impl Table {
    /// Looks up the rows that agree with the bound ones among `variables`, which name the columns.
    pub(super) fn matches(
        &mut self,
        variables: &[Variable],
        values: &[TermId],
        budget: &mut Budget,
    ) -> Result<Matches, Exceeded> {
        let (mut columns, mut key) = (0_u64, Tuple::new());
        for (column, variable) in variables.iter().enumerate() {
            let value = values[variable.index()];
            if value != UNBOUND {
                columns |= 1_u64.checked_shl(column as u32).unwrap_or(0);
                key.push(value);
            }
        }
        if key.len() == variables.len() {
            return Ok(self.rows.find(&key).map_or(Matches::NONE, Matches::exactly));
        }
        if columns == 0 {
            return Ok(Matches { count: self.rows.len() as u32, source: Source::All });
        }
        let number = self.index_on(columns, budget)?;
        let index = &self.indexes[number];
        Ok(index.keys.find(&key[..columns.count_ones() as usize]).map_or(Matches::NONE, |key| Matches {
            count: index.rows[key as usize].len() as u32,
            source: Source::Indexed(number as u32, key),
        }))
    }

    /// The number of the `nth` row of `matches`.
    #[inline]
    pub(super) fn row(&self, matches: Matches, nth: u32) -> u32 {
        match matches.source {
            Source::All => nth,
            Source::Exactly(row) => row,
            Source::Indexed(index, key) => self.indexes[index as usize].rows[key as usize][nth as usize],
        }
    }

    fn index_on(&mut self, columns: u64, budget: &mut Budget) -> Result<usize, Exceeded> {
        let number = self.indexes.iter().position(|index| index.columns == columns).unwrap_or_else(|| {
            self.indexes.push(Index { columns, keys: Tuples::default(), rows: Vec::new(), covered: 0 });
            self.indexes.len() - 1
        });
        let index = &mut self.indexes[number];
        for row in index.covered as u32..self.rows.len() as u32 {
            let values = self.rows.get(row).iter().take(64).enumerate();
            let key: Tuple = values.filter(|(column, _)| columns >> column & 1 == 1).map(|(_, &value)| value).collect();
            let (number, new) = index.keys.insert(&key);
            if new {
                budget.row(key.len())?;
                index.rows.push(SmallVec::new());
            }
            budget.step(1)?;
            index.rows[number as usize].push(row);
        }
        index.covered = self.rows.len();
        Ok(number)
    }
}
