//! Covers gates of two inputs with gates of three, which AVX-512 runs at the same cost.

use crate::program::{Binary, Block, Op, Value, ternary};

/// The truth tables of the three inputs.
const INPUTS: [u8; 3] = [0xf0, 0xcc, 0xaa];
const CUTS_KEPT: usize = 6;

/// A value as a function of at most three earlier ones.
#[derive(Clone, Copy)]
struct Cut {
    /// In ascending order; only the first `count` matter.
    leaves: [Value; 3],
    count: u8,
    table: u8,
    /// The gates that exist only for this value, if it is computed in this way.
    cost: u32,
}

impl Cut {
    fn of(value: Value) -> Self {
        Self { leaves: [value; 3], count: 1, table: INPUTS[0], cost: 0 }
    }

    fn leaves(&self) -> &[Value] {
        &self.leaves[..self.count.into()]
    }

    fn join(a: &Self, b: &Self, gate: impl Fn(u64, u64) -> u64) -> Option<Self> {
        let mut joined = *a;
        for leaf in b.leaves().iter().filter(|leaf| !a.leaves().contains(leaf)) {
            *joined.leaves.get_mut(usize::from(joined.count))? = *leaf;
            joined.count += 1;
        }
        joined.leaves[..joined.count.into()].sort_unstable();
        let table = |cut: &Self| {
            let input =
                |leaf| joined.leaves().iter().position(|other| *other == leaf).map_or(0, |at| INPUTS[at].into());
            ternary(cut.table, cut.leaves.map(input))
        };
        Some(Self { table: gate(table(a), table(b)) as u8, ..joined })
    }

    fn op(&self) -> Op {
        let [a, b, _] = self.leaves;
        for gate in [Binary::And, Binary::Or, Binary::Xor, Binary::AndNot] {
            for (x, y, left, right) in [(0, 1, a, b), (1, 0, b, a)] {
                if self.count == 2 && gate.apply(INPUTS[x].into(), INPUTS[y].into()) as u8 == self.table {
                    return Op::Binary(gate, left, right);
                }
            }
        }
        Op::Ternary(self.table, [0, 1, 2].map(|at| *self.leaves().get(at).unwrap_or(&a)))
    }
}

/// The same lanes block, in fewer operations.
pub(super) fn fuse(block: &Block) -> Block {
    let cuts = best_cuts(block);
    let mut chosen: Vec<Option<Cut>> = cuts.iter().map(|cuts| cuts.first().copied()).collect();
    // Ties went to the deepest cut, in the hope of skipping a shared gate. Where that gate stayed, use it.
    let needed = needed(block, &chosen);
    for (cut, all) in chosen.iter_mut().zip(&cuts) {
        let available = all.iter().filter(|cut| cut.leaves().iter().all(|&leaf| needed[leaf as usize]));
        *cut = available.min_by_key(|cut| (cut.cost, cut.count)).copied().or(*cut);
    }
    let needed = self::needed(block, &chosen);
    let (mut ops, mut places) = (Vec::new(), Vec::new());
    for (at, op) in block.ops.iter().enumerate() {
        places.push(ops.len() as Value);
        if needed[at] {
            ops.push(chosen[at].map_or(*op, |cut| cut.op()).map(|value| places[value as usize]));
        }
    }
    Block { ops, repeat_while: block.repeat_while.map(|value| places[value as usize]) }
}

/// For each gate its cheapest cuts, best first. That is exact on trees; a shared gate counts as free.
fn best_cuts(block: &Block) -> Vec<Vec<Cut>> {
    let mut uses = vec![0_u32; block.ops.len()];
    block.ops.iter().flat_map(Op::operands).chain(block.repeat_while).for_each(|value| uses[value as usize] += 1);
    let mut cuts: Vec<Vec<Cut>> = Vec::with_capacity(block.ops.len());
    for op in &block.ops {
        let ways = |value: Value| cuts[value as usize].iter().copied().chain([Cut::of(value)]);
        let mut found: Vec<Cut> = match *op {
            Op::Unary(_, a) => ways(a).map(|cut| Cut { table: !cut.table, ..cut }).collect(),
            Op::Binary(gate, a, b) => {
                ways(a).flat_map(|a| ways(b).filter_map(move |b| Cut::join(&a, &b, |a, b| gate.apply(a, b)))).collect()
            }
            _ => Vec::new(),
        };
        for cut in &mut found {
            let own = cut.leaves().iter().filter(|&&leaf| uses[leaf as usize] == 1);
            cut.cost =
                own.filter_map(|&leaf| cuts[leaf as usize].first()).fold(1, |sum, cut| sum.saturating_add(cut.cost));
        }
        found.sort_by_key(|cut| (cut.cost, cut.leaves().last().copied()));
        found.dedup_by(|a, b| a.leaves() == b.leaves());
        found.truncate(CUTS_KEPT);
        cuts.push(found);
    }
    cuts
}

fn needed(block: &Block, chosen: &[Option<Cut>]) -> Vec<bool> {
    let mut needed: Vec<bool> = block.ops.iter().map(|op| matches!(op, Op::Store(..))).collect();
    block.repeat_while.into_iter().for_each(|value| needed[value as usize] = true);
    for (at, op) in block.ops.iter().enumerate().rev() {
        if needed[at] {
            match &chosen[at] {
                Some(cut) => cut.leaves().iter().for_each(|&leaf| needed[leaf as usize] = true),
                None => op.operands().for_each(|value| needed[value as usize] = true),
            }
        }
    }
    needed
}
