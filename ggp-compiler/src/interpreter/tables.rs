//! The answers to the calls of one shape: a table for each key.

use hashbrown::HashTable;

use super::terms::{TermId, hash, same};
use crate::support::id;

id! {
    /// The table of one key, among those of its shape.
    TableId
}
id! {
    /// One answer, among those of its shape.
    RowId
}
id! {
    /// The place of an unfinished table on the solver's stack of them. Older tables are lower.
    OpenId
}

#[derive(Clone, Copy)]
pub(super) struct Table {
    pub first: Option<RowId>,
    last: Option<RowId>,
    /// `None` once the table has all its answers.
    pub open: Option<OpenId>,
}

#[derive(Clone, Copy)]
struct Row {
    table: TableId,
    next: Option<RowId>,
}

/// Tables fill in any order, so the rows of all share one array, and each table links its own.
#[derive(Default)]
pub(super) struct Tables {
    key_width: usize,
    answer_width: usize,
    tables: Vec<Table>,
    keys: Vec<TermId>,
    by_key: HashTable<TableId>,
    rows: Vec<Row>,
    answers: Vec<TermId>,
    by_answer: HashTable<RowId>,
}

#[inline]
fn tuple(terms: &[TermId], index: usize, width: usize) -> &[TermId] {
    &terms[index * width..][..width]
}

impl Tables {
    /// The words that a table or a row costs besides its terms.
    pub(super) const OVERHEAD: usize = 8;

    pub(super) fn new(key_width: usize, answer_width: usize) -> Self {
        Self { key_width, answer_width, ..Self::default() }
    }

    pub(super) fn key_width(&self) -> usize {
        self.key_width
    }

    /// Forgets every table, but keeps the memory.
    pub(super) fn clear(&mut self) {
        self.tables.clear();
        self.keys.clear();
        self.by_key.clear();
        self.rows.clear();
        self.answers.clear();
        self.by_answer.clear();
    }

    /// Forgets every table, and frees the memory.
    pub(super) fn release(&mut self) {
        *self = Self::new(self.key_width, self.answer_width);
    }

    /// The memory in use, in words.
    pub(super) fn words(&self) -> usize {
        (self.tables.len() + self.rows.len()) * Self::OVERHEAD + self.keys.len() + self.answers.len()
    }

    /// The mean number of answers in a table, if there is a table.
    pub(super) fn mean_length(&self) -> Option<f64> {
        (!self.tables.is_empty()).then(|| self.rows.len() as f64 / self.tables.len() as f64)
    }

    #[inline]
    pub(super) fn find(&self, key: &[TermId]) -> Option<TableId> {
        if key.is_empty() {
            return (!self.tables.is_empty()).then_some(TableId(0));
        }
        self.by_key.find(hash(0, key), |table| same(tuple(&self.keys, table.index(), key.len()), key)).copied()
    }

    /// Adds an empty table for a key that has none.
    #[inline]
    pub(super) fn create(&mut self, key: &[TermId], open: Option<OpenId>) -> TableId {
        let table = TableId::new(self.tables.len());
        self.tables.push(Table { first: None, last: None, open });
        if !key.is_empty() {
            key.iter().for_each(|&term| self.keys.push(term));
            self.by_key
                .insert_unique(hash(0, key), table, |table| hash(0, tuple(&self.keys, table.index(), key.len())));
        }
        table
    }

    #[inline]
    pub(super) fn table(&self, table: TableId) -> Table {
        self.tables[table]
    }

    #[inline]
    pub(super) fn close(&mut self, table: TableId) {
        self.tables[table].open = None;
    }

    /// Adds an answer to a table, and says whether it is new there.
    #[inline]
    pub(super) fn insert(&mut self, table: TableId, answer: &[TermId]) -> bool {
        if answer.is_empty() {
            let is_new = self.tables[table].first.is_none();
            if is_new {
                self.append(table, answer);
            }
            return is_new;
        }
        let (rows, answers) = (&self.rows, &self.answers);
        let stored = |row: RowId| tuple(answers, row.index(), answer.len());
        let code = hash(table.0, answer);
        if self.by_answer.find(code, |&row| rows[row].table == table && same(stored(row), answer)).is_some() {
            return false;
        }
        self.by_answer.insert_unique(code, RowId::new(rows.len()), |&row| hash(rows[row].table.0, stored(row)));
        self.append(table, answer);
        true
    }

    /// Adds an answer that is known to be new. A shape uses either this or [`Tables::insert`].
    #[inline]
    pub(super) fn append(&mut self, table: TableId, answer: &[TermId]) {
        let row = RowId::new(self.rows.len());
        self.rows.push(Row { table, next: None });
        answer.iter().for_each(|&term| self.answers.push(term));
        let table = &mut self.tables[table];
        match table.last.replace(row) {
            Some(last) => self.rows[last].next = Some(row),
            None => table.first = Some(row),
        }
    }

    #[inline]
    pub(super) fn answer(&self, row: RowId) -> &[TermId] {
        tuple(&self.answers, row.index(), self.answer_width)
    }

    /// The row that follows `row` in its table, so far.
    #[inline]
    pub(super) fn after(&self, row: RowId) -> Option<RowId> {
        self.rows[row].next
    }
}
