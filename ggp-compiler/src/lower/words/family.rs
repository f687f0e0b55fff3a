//! Families of atoms, and the grids that they are laid out on.
//!
//! A family is the atoms of one shape, such as all `(legal _ (move _ _ _ _))`; the blanks are its
//! columns. A grid makes some columns into axes. The others pick a plane, which has words of its own.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::order::Ranks;
use crate::ground::{TermId, Terms, Tuples};

pub(super) type Columns = SmallVec<[TermId; 8]>;

/// Terms below this depth are values, and no longer part of the shape.
const SHAPE_DEPTH: usize = 2;

/// Splits the arguments of an atom into its shape and its columns.
pub(super) fn flatten(terms: &Terms, args: &[TermId], shape: &mut Vec<u32>) -> Columns {
    fn walk(terms: &Terms, args: &[TermId], depth: usize, shape: &mut Vec<u32>, columns: &mut Columns) {
        for &term in args {
            let inner = if depth < SHAPE_DEPTH { terms.args(term) } else { &[] };
            shape.push(inner.len() as u32);
            if inner.is_empty() {
                columns.push(term);
            } else {
                shape.push(terms.symbol(term).0);
                walk(terms, inner, depth + 1, shape, columns);
            }
        }
    }
    let mut columns = Columns::new();
    walk(terms, args, 0, shape, &mut columns);
    columns
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Axis {
    pub column: usize,
    pub ranks: Arc<Ranks>,
    pub stride: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Grid {
    pub axes: Vec<Axis>,
    /// Columns that pick the plane by their distance from an axis, given by its number. Moves from
    /// one cell to another then share a plane when they go the same way.
    pub relative: Vec<(usize, usize)>,
}

/// Where the members of a family fall on a grid.
pub(super) struct Planes {
    /// Each member's plane, and its bit within that.
    pub cells: Vec<(u32, u32)>,
    pub count: usize,
    /// The bits in a plane.
    pub size: u32,
}

impl Planes {
    /// Whether the planes leave so many bits unused that a word for each member would take less.
    pub(super) fn is_sparse(&self) -> bool {
        self.count.saturating_mul(self.size.div_ceil(64) as usize) > 2 * self.cells.len() + 16
    }
}

impl Grid {
    /// A grid with these axes, the last of which has neighbouring bits.
    pub(super) fn dense(axes: &[(usize, Arc<Ranks>)]) -> Self {
        let stride = |nth: usize| axes[nth + 1..].iter().map(|(_, ranks)| ranks.len() as u32).product();
        let axes = axes.iter().enumerate().map(|(nth, (column, ranks))| Axis {
            column: *column,
            ranks: ranks.clone(),
            stride: stride(nth),
        });
        Self { axes: axes.collect(), relative: Vec::new() }
    }

    /// The same grid, with each other column that has an axis's values measured from that axis.
    pub(super) fn with_relative_columns(&self, members: &[&Columns]) -> Self {
        let distances = |column: usize, axis: &Axis| {
            let distance = |member: &&Columns| {
                Some(axis.ranks.of(member[column])?.wrapping_sub(axis.ranks.of(member[axis.column])?))
            };
            members.iter().map(distance).collect::<Option<FxHashSet<u32>>>().map(|all| all.len())
        };
        let free = (0..members[0].len()).filter(|&column| self.axes.iter().all(|axis| axis.column != column));
        let mut relative: Vec<(usize, usize)> = Vec::new();
        for column in free {
            let is_taken = |nth: usize| relative.iter().any(|&(_, axis)| axis == nth);
            let options = self
                .axes
                .iter()
                .enumerate()
                .filter_map(|(nth, axis)| Some((distances(column, axis)?, is_taken(nth), nth)));
            relative.extend(options.min().map(|(_, _, nth)| (column, nth)));
        }
        Self { axes: self.axes.clone(), relative }
    }

    /// Distinct members get distinct cells.
    pub(super) fn planes(&self, members: &[&Columns]) -> Planes {
        let mut planes = Tuples::default();
        let cell = |member: &&Columns| {
            let (mut key, mut bit) = (Columns::clone(member), 0);
            for axis in &self.axes {
                // A value that is off the axis picks a plane instead.
                if let Some(rank) = axis.ranks.of(member[axis.column]) {
                    key[axis.column] = TermId::MAX;
                    bit += rank * axis.stride;
                }
            }
            for &(column, axis) in &self.relative {
                let rank = |column: usize| self.axes[axis].ranks.of(member[column]).unwrap_or(0);
                key[column] = rank(column).wrapping_sub(rank(self.axes[axis].column));
            }
            (planes.insert(&key).0, bit)
        };
        let cells: Vec<(u32, u32)> = members.iter().map(cell).collect();
        Planes { size: cells.iter().map(|&(_, bit)| bit + 1).max().unwrap_or(1), cells, count: planes.len() }
    }
}
