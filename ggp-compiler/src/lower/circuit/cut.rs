//! Cuts one run of operations into blocks, which pass values through slots.

use ggp_core::program::{Block, Kernel, Op, Value};
use rustc_hash::FxHashMap;

/// The operations from the end of the piece before, up to `end`.
pub(super) struct Piece {
    pub end: usize,
    pub repeat_while: Option<Value>,
}

/// The same kernel with no straight block much longer than `longest`.
pub(crate) fn split_long_blocks(kernel: &Kernel, longest: usize, free: &mut usize) -> Kernel {
    let first_free = *free;
    let split = |block: &Block| {
        if block.repeat_while.is_some() {
            return vec![block.clone()];
        }
        let (length, mut end) = (block.ops.len(), first_free);
        let count = length.div_ceil(longest);
        let pieces: Vec<Piece> =
            (1..=count).map(|nth| Piece { end: length * nth / count, repeat_while: None }).collect();
        let blocks = cut(&block.ops, &pieces, true, &mut end);
        *free = end.max(*free);
        blocks
    };
    Kernel(kernel.0.iter().flat_map(split).collect())
}

/// One block for each piece. The slots between them start at `free`, which moves past them.
///
/// If the pieces are `one_kernel`, nothing else writes the frame between them, so a value can wait where it is stored anyway.
pub(super) fn cut(ops: &[Op], pieces: &[Piece], one_kernel: bool, free: &mut usize) -> Vec<Block> {
    let last_use = last_uses(ops);
    let (mut stores, mut first_store) = (FxHashMap::<u32, Vec<usize>>::default(), FxHashMap::default());
    for (at, op) in ops.iter().enumerate() {
        if let Op::Store(slot, value) = *op {
            stores.entry(slot).or_default().push(at);
            first_store.entry(value as usize).or_insert((at, slot));
        }
    }
    let is_steady = |slot: u32, after: usize, until: usize| {
        let next = stores.get(&slot).and_then(|all| all.get(all.partition_point(|&store| store <= after)));
        next.is_none_or(|&store| store >= until)
    };
    // These are made again where they are needed, which costs no slot.
    let can_remake = |at: usize| match ops[at] {
        Op::Const(_) | Op::Row { .. } => true,
        Op::Load(slot) => is_steady(slot, at, last_use[at]),
        _ => false,
    };

    let (mut kept, mut spare) = (FxHashMap::<usize, u32>::default(), Vec::new());
    let (mut start, first_free) = (0, *free as u32);
    let block = |piece: &Piece| {
        let (mut block, mut local, mut done) = (Block::default(), FxHashMap::<usize, Value>::default(), Vec::new());
        for at in std::mem::replace(&mut start, piece.end)..piece.end {
            if can_remake(at) {
                continue;
            }
            let op = ops[at].map(|value| {
                let value = value as usize;
                *local.entry(value).or_insert_with(|| {
                    done.extend(kept.get(&value).filter(|&&slot| slot >= first_free && last_use[value] < piece.end));
                    block.ops.push(kept.get(&value).map_or(ops[value], |&slot| Op::Load(slot)));
                    block.ops.len() as Value - 1
                })
            });
            local.insert(at, block.ops.len() as Value);
            block.ops.push(op);
            let stored = first_store
                .get(&at)
                .filter(|&&(store, slot)| one_kernel && store < piece.end && is_steady(slot, store, last_use[at]));
            if let Some(&(_, slot)) = stored {
                kept.insert(at, slot);
            } else if last_use[at] >= piece.end {
                let slot = spare.pop().unwrap_or(*free as u32);
                *free = (slot as usize + 1).max(*free);
                kept.insert(at, slot);
                block.ops.push(Op::Store(slot, local[&at]));
            }
        }
        spare.append(&mut done);
        block.repeat_while = piece.repeat_while.map(|value| local[&(value as usize)]);
        block
    };
    pieces.iter().map(block).collect()
}

fn last_uses(ops: &[Op]) -> Vec<usize> {
    let mut last_use = vec![0; ops.len()];
    for (at, op) in ops.iter().enumerate() {
        op.operands().for_each(|value| last_use[value as usize] = at);
    }
    last_use
}
