//! Words that depend only on the joint move. They are looked up, which specialises `next` on the move.

use std::collections::BTreeMap;

use ggp_core::Role;
use ggp_core::program::{Frame, Op, Unary};

use crate::cost::budget::{Exceeded, Limit};
use crate::logic::{Lit, MoveSets};
use crate::lower::circuit::{Circuit, Signal, Signals, Table, TableRead};
use crate::support::FxIndexSet;

/// A word for each move of one role.
#[derive(PartialEq, Eq, Hash)]
struct Column {
    role: Role,
    /// The word for a move is this, flipped by its entry in `flips`.
    usual: u64,
    flips: Vec<(u32, u64)>,
}

pub(super) struct Tables<'a> {
    sets: &'a MoveSets,
    frame: Frame,
    /// The number of the move that each role plays.
    played: Vec<Signal>,
    columns: FxIndexSet<Column>,
}

impl<'a> Tables<'a> {
    pub(super) fn new(sets: &'a MoveSets, frame: Frame, circuit: &mut Circuit) -> Self {
        let played = sets.roles().map(|role| circuit.input(frame.played(role.index()), !0)).collect();
        Self { sets, frame, played, columns: FxIndexSet::default() }
    }

    /// A word in which some bits say whether a literal holds. The literals are all negated, or none is.
    pub(super) fn word(&mut self, circuit: &mut Circuit, conditions: impl Iterator<Item = (u64, Lit)>) -> Signal {
        let (mut flips, mut lanes, mut negated) = (BTreeMap::<Role, Vec<(u32, u64)>>::new(), 0, false);
        for (bits, lit) in conditions {
            (lanes, negated) = (lanes | bits, lit.is_negated());
            for (role, moves) in lit.set().into_iter().flat_map(|set| self.sets.by_role(set)) {
                flips.entry(role).or_default().extend(moves.iter().map(|&action| (action, bits)));
            }
        }
        let by_role: Signals = (flips.into_iter())
            .map(|(role, mut flips)| {
                flips.sort_by_key(|&(action, _)| action);
                let moves = flips.chunk_by(|a, b| a.0 == b.0);
                let flips = moves.map(|same| (same[0].0, same.iter().fold(0, |all, (_, bits)| all | bits))).collect();
                let column = Column { role, usual: if negated { lanes } else { 0 }, flips };
                let ones = column.flips.iter().fold(column.usual, |all, (_, bits)| all | bits);
                circuit.column(self.columns.insert_full(column).0, ones)
            })
            .collect();
        if negated { circuit.and(by_role) } else { circuit.or(by_role) }
    }

    /// All ones if `lit` holds.
    pub(super) fn whole(&mut self, circuit: &mut Circuit, lit: Lit) -> Signal {
        match lit.set().map(|set| self.sets.members(set)) {
            // A comparison saves a column, of which a game may need as many as it has moves.
            Some(&[action]) => {
                let role = self.sets.owners()[action as usize];
                let number = circuit.constant(u64::from(action) - self.sets.range(role).start as u64);
                let difference = circuit.xor(self.played[role.index()], number);
                circuit.unary(Unary::Any, difference).negated_if(!lit.is_negated())
            }
            _ => self.word(circuit, std::iter::once((!0, lit))),
        }
    }

    /// Appends the rows of the `live` columns to a table, and notes how to read each.
    pub(super) fn write(
        &self,
        live: &[usize],
        Table { words: table, columns: reads }: &mut Table,
    ) -> Result<(), Exceeded> {
        reads.clear();
        for role in self.sets.roles() {
            let columns: Vec<usize> =
                live.iter().copied().filter(|&column| self.columns[column].role == role).collect();
            let (moves, start, width) = (self.sets.range(role), table.len(), columns.len());
            Limit::TableWords.check(start + moves.len() * width)?;
            table.extend(moves.clone().flat_map(|_| columns.iter().map(|&column| self.columns[column].usual)));
            let slot = self.frame.played(role.index()) as u32;
            for (nth, &column) in columns.iter().enumerate() {
                for &(action, bits) in &self.columns[column].flips {
                    table[start + (action as usize - moves.start) * width + nth] ^= bits;
                }
                let row = Op::Row { slot, rows: moves.len() as u32, width: width as u32 };
                reads.insert(column, TableRead { row, offset: (start + nth) as u32 });
            }
        }
        Ok(())
    }
}
