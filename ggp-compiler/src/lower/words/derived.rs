//! Sorts the defined atoms of a phase into families, in an order in which they can be laid out.

use super::family::{Columns, flatten};
use crate::ground::{Names, Tuples};
use crate::logic::{DefId, Lit, Logic};
use crate::support::for_each_component;

/// Families that read each other, never under a negation.
pub(super) struct Knot {
    pub families: Vec<Vec<DefId>>,
    pub is_recursive: bool,
}

pub(super) struct Derived {
    pub columns: Vec<Columns>,
    /// Each reads only itself and those before it.
    pub knots: Vec<Knot>,
}

impl Derived {
    pub(super) fn new(names: &Names, logic: &Logic) -> Self {
        let (mut shapes, mut family_of, mut columns) = (Tuples::default(), Vec::new(), Vec::new());
        for def in &logic.defs {
            let mut shape = vec![names.relation(def.atom).0];
            columns.push(flatten(&names.terms, names.args(def.atom), &mut shape));
            family_of.push(shapes.insert(&shape).0);
        }
        // One score may be the negation of another. Such a family is split by how many negations lie below.
        let mut knot_of = vec![0; logic.defs.len()];
        for (number, knot) in knots(logic, &family_of).iter().enumerate() {
            knot.families.iter().flatten().for_each(|&def| knot_of[def] = number);
        }
        let mut levels = vec![0; logic.defs.len()];
        for (range, _) in logic.steps() {
            let level = |lit: Lit| {
                lit.def()
                    .filter(|&def| knot_of[def] == knot_of[range.start])
                    .map(|def| levels[def] + u32::from(lit.is_negated()))
            };
            let level = logic.defs[range.clone()].iter().flat_map(|def| def.lits()).filter_map(level).max();
            levels[range].fill(level.unwrap_or(0));
        }
        let mut split = Tuples::default();
        let family_of: Vec<u32> =
            family_of.iter().zip(levels).map(|(&family, level)| split.insert(&[family, level]).0).collect();
        Self { columns, knots: knots(logic, &family_of) }
    }
}

fn knots(logic: &Logic, family_of: &[u32]) -> Vec<Knot> {
    let count = family_of.iter().max().map_or(0, |&last| last as usize + 1);
    let mut members = vec![Vec::new(); count];
    family_of.iter().zip(0..).for_each(|(&family, def)| members[family as usize].push(DefId(def)));
    let reads = |family: usize| {
        members[family]
            .iter()
            .flat_map(|&def| logic.defs[def].lits())
            .filter_map(Lit::def)
            .map(|def| family_of[def.index()] as usize)
    };
    let mut knots = Vec::new();
    for_each_component(count, 0..count, reads, |found, is_recursive| {
        let mut families: Vec<Vec<DefId>> = found.iter().map(|&family| members[family].clone()).collect();
        families.sort_by_key(|members| members[0]);
        knots.push(Knot { families, is_recursive });
    });
    knots
}
