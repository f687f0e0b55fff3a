//! The tape on any machine: three-address code over reused slots.

use crate::Mask;
use crate::program::{Binary, Block, Kernel, Op, Unary, ternary};

/// What a slot holds.
pub(super) trait Cell: Copy {
    /// Applies a function of three words to each word.
    fn zip(cells: [Self; 3], function: impl Fn([u64; 3]) -> u64) -> Self;
    fn splat(word: u64) -> Self;
    /// All its words, or-ed together.
    fn word(self) -> u64;
}

impl Cell for u64 {
    #[inline(always)]
    fn zip(cells: [Self; 3], function: impl Fn([u64; 3]) -> u64) -> Self {
        function(cells)
    }

    fn splat(word: u64) -> Self {
        word
    }

    fn word(self) -> u64 {
        self
    }
}

impl Cell for Mask {
    #[inline(always)]
    fn zip([a, b, c]: [Self; 3], function: impl Fn([u64; 3]) -> u64) -> Self {
        Self(std::array::from_fn(|word| function([a.0[word], b.0[word], c.0[word]])))
    }

    fn splat(word: u64) -> Self {
        Self([word; Self::WORDS])
    }

    fn word(self) -> u64 {
        self.0.iter().fold(0, |all, word| all | word)
    }
}

/// A block whose operands are slots. Each operation writes the slot beside it; a load is a copy.
struct Run {
    steps: Vec<(u32, Op)>,
    repeat_while: Option<u32>,
}

pub(super) struct Listing {
    kernels: Vec<Vec<Run>>,
    slots: usize,
}

impl Listing {
    pub(super) fn new(kernels: &[&Kernel], own_slots: usize) -> Self {
        let mut slots = own_slots;
        let mut list = |block| {
            let (run, end) = list(block, own_slots);
            slots = slots.max(end);
            run
        };
        let kernels = kernels.iter().map(|kernel| kernel.0.iter().map(&mut list).collect()).collect();
        Self { kernels, slots }
    }

    pub(super) fn slots(&self) -> usize {
        self.slots
    }

    pub(super) fn run<C: Cell>(&self, kernel: usize, frame: &mut [C], table: &[u64]) {
        for run in &self.kernels[kernel] {
            loop {
                for &(target, op) in &run.steps {
                    frame[target as usize] = evaluate(op, frame, table);
                }
                if run.repeat_while.is_none_or(|slot| frame[slot as usize].word() == 0) {
                    break;
                }
            }
        }
    }
}

#[inline(always)]
fn evaluate<C: Cell>(op: Op, frame: &[C], table: &[u64]) -> C {
    let at = |slot: u32| frame[slot as usize];
    let pair = |a, b| [at(a), at(b), at(b)];
    match op {
        Op::Load(slot) | Op::Store(_, slot) => at(slot),
        Op::Const(word) => C::splat(word),
        // Spelled out, so that each loop over a mask's words has its operation fixed.
        Op::Binary(Binary::And, a, b) => C::zip(pair(a, b), |[a, b, _]| a & b),
        Op::Binary(Binary::Or, a, b) => C::zip(pair(a, b), |[a, b, _]| a | b),
        Op::Binary(Binary::Xor, a, b) => C::zip(pair(a, b), |[a, b, _]| a ^ b),
        Op::Binary(Binary::AndNot, a, b) => C::zip(pair(a, b), |[a, b, _]| a & !b),
        Op::Unary(Unary::Not, a) => C::zip(pair(a, a), |[a, ..]| !a),
        Op::Unary(op, a) => C::splat(op.apply(at(a).word())),
        Op::Ternary(function, operands) => C::zip(operands.map(at), |words| ternary(function, words)),
        Op::Row { slot, rows, width } => C::splat(at(slot).word().min(u64::from(rows - 1)) * u64::from(width)),
        Op::Lookup(row, offset) => C::splat(table[at(row).word() as usize + offset as usize]),
        Op::Scan { .. } => unreachable!("a tape runs its scans itself"),
    }
}

/// Gives each value a slot, from `first_free` on. Also returns the end of those slots.
fn list(block: &Block, first_free: usize) -> (Run, usize) {
    let mut last_use: Vec<usize> = (0..block.ops.len()).collect();
    for (at, op) in block.ops.iter().enumerate() {
        op.operands().for_each(|value| last_use[value as usize] = at);
    }
    if let Some(value) = block.repeat_while {
        last_use[value as usize] = block.ops.len();
    }
    let mut stores: Vec<(u32, usize)> = block
        .ops
        .iter()
        .zip(0..)
        .filter_map(|(op, at)| if let Op::Store(slot, _) = op { Some((*slot, at)) } else { None })
        .collect();
    stores.sort_unstable();
    let is_written_between = |slot: u32, from: usize, to: usize| {
        stores.get(stores.partition_point(|&store| store < (slot, from))).is_some_and(|&store| store < (slot, to))
    };

    let (mut steps, mut places, mut free, mut end) = (Vec::new(), Vec::<u32>::new(), Vec::new(), first_free as u32);
    for (at, &op) in block.ops.iter().enumerate() {
        let step = op.map(|value| places[value as usize]);
        for value in op.operands().map(|value| value as usize) {
            if last_use[value] == at && places[value] as usize >= first_free {
                last_use[value] = 0;
                free.push(places[value]);
            }
        }
        places.push(match op {
            Op::Load(slot) if !is_written_between(slot, at, last_use[at]) => slot,
            Op::Store(slot, _) => {
                steps.push((slot, step));
                slot
            }
            _ => {
                let slot = free.pop().unwrap_or(end);
                end = end.max(slot + 1);
                steps.push((slot, step));
                slot
            }
        });
    }
    (Run { steps, repeat_while: block.repeat_while.map(|value| places[value as usize]) }, end as usize)
}
