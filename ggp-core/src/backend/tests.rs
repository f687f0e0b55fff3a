//! Every way to run a tape against a direct reading of it, on random code.

use super::fuse::fuse;
use super::portable::{Cell, Listing};
use super::{Code, LaneTape, ScalarTape};
use crate::Mask;
use crate::program::{Binary, Block, Bounds, Kernel, Op, Unary};
use crate::{Rng, Simd};

const ROWS: u32 = 5;
/// Past what one instruction of AArch64 reaches, as the most slots are.
const WIDTH: u32 = 4_500;

fn random_block(rng: &mut Rng, slots: usize, scalar: bool) -> Block {
    let (mut ops, mut values, mut rows) = (vec![Op::Load(0)], vec![0], Vec::new());
    // A short reach keeps few values alive; a long one forces spills.
    let reach = [3, 20, 200][rng.below(3)];
    for _ in 0..rng.below(600) {
        let [a, b] = [0; 2].map(|_| values[values.len() - 1 - rng.below(reach.min(values.len()))]);
        let (slot, bits) = (rng.below(slots) as u32, rng.below(64) as u8);
        let op = match rng.below(if scalar { 16 } else { 12 }) {
            0..=2 => Op::Load(slot),
            3 | 4 => Op::Store(slot, a),
            5 if scalar => Op::Const(rng.next_u64()),
            5 => Op::Const([0, u64::MAX][rng.below(2)]),
            6 => Op::Unary(Unary::Not, a),
            7..=11 => Op::Binary([Binary::And, Binary::Or, Binary::Xor, Binary::AndNot][rng.below(4)], a, b),
            12 | 13 => {
                Op::Unary([Unary::Any, Unary::Spread(bits), Unary::Left(bits), Unary::Right(bits)][rng.below(4)], a)
            }
            14 if !rows.is_empty() => Op::Lookup(rows[rng.below(rows.len())], rng.below(WIDTH as usize) as u32),
            _ => Op::Row { slot, rows: ROWS, width: WIDTH },
        };
        rows.extend(matches!(op, Op::Row { .. }).then_some(ops.len() as u32));
        values.extend((!matches!(op, Op::Store(..))).then_some(ops.len() as u32));
        ops.push(op);
    }
    Block { ops, repeat_while: None }
}

/// Moves bits from slot 0 through slot 1 into slot 2, and so runs three times.
fn draining_loop() -> Block {
    let (or, zero) = (Binary::Or, Op::Const(0));
    let mut ops =
        vec![Op::Load(0), Op::Load(1), Op::Load(2), zero, Op::Binary(Binary::Xor, 1, 2), Op::Binary(or, 0, 1)];
    ops.extend([Op::Store(0, 3), Op::Store(1, 0), Op::Store(2, 4)]);
    Block { ops, repeat_while: Some(5) }
}

fn random_kernel(rng: &mut Rng, scalar: bool) -> (Kernel, usize) {
    let slots = [4, 40, 3000, 20_000][rng.below(4)];
    (Kernel(vec![random_block(rng, slots, scalar), draining_loop(), random_block(rng, slots, scalar)]), slots)
}

fn read_directly(kernel: &Kernel, frame: &mut [u64], table: &[u64]) {
    for block in &kernel.0 {
        loop {
            let mut values: Vec<u64> = Vec::new();
            for op in &block.ops {
                let at = |value: u32| values[value as usize];
                values.push(match *op {
                    Op::Load(slot) => frame[slot as usize],
                    Op::Store(slot, a) => std::mem::replace(&mut frame[slot as usize], at(a)),
                    Op::Const(word) => word,
                    Op::Unary(op, a) => op.apply(at(a)),
                    Op::Binary(op, a, b) => op.apply(at(a), at(b)),
                    Op::Row { slot, rows, width } => frame[slot as usize].min(u64::from(rows) - 1) * u64::from(width),
                    Op::Lookup(row, offset) => table[at(row) as usize + offset as usize],
                    Op::Ternary(..) | Op::Scan { .. } => unreachable!("none is generated"),
                });
            }
            if block.repeat_while.is_none_or(|value| values[value as usize] == 0) {
                break;
            }
        }
    }
}

fn after<C: Cell>(frame: &[C], slots: usize, run: impl FnOnce(&mut [C])) -> Vec<C> {
    let mut longer = frame.to_vec();
    longer.resize(slots, C::splat(0));
    run(&mut longer);
    longer[..frame.len()].to_vec()
}

fn is_assembled(code: &Code) -> bool {
    !matches!(code, Code::Listed(_))
}

fn has_bit_instructions() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2");
    #[cfg(not(target_arch = "x86_64"))]
    cfg!(target_arch = "aarch64")
}

#[test]
fn scalar_code_runs_as_written() {
    for seed in 0..300 {
        let mut rng = Rng::new(seed);
        let (kernel, slots) = random_kernel(&mut rng, true);
        let table: Vec<u64> = (0..ROWS * WIDTH).map(|_| rng.next_u64()).collect();
        let frame: Vec<u64> = (0..slots).map(|_| rng.next_u64() >> [0, 61][rng.below(2)]).collect();
        let expected = after(&frame, slots, |frame| read_directly(&kernel, frame, &table));
        let listing = Listing::new(&[&kernel], slots);
        assert_eq!(after(&frame, listing.slots(), |frame| listing.run(0, frame, &table)), expected, "seed {seed}");
        let tape = ScalarTape::new(&[&kernel], slots, table);
        assert_eq!(is_assembled(&tape.code), has_bit_instructions(), "seed {seed}");
        assert_eq!(after(&frame, tape.slots(), |frame| tape.run(0, frame)), expected, "seed {seed}");
    }
}

#[test]
fn lanes_code_runs_as_written_on_every_instruction_set() {
    for seed in 0..150 {
        let mut rng = Rng::new(seed);
        let (kernel, slots) = random_kernel(&mut rng, false);
        let frame: Vec<Mask> = (0..slots).map(|_| Mask(std::array::from_fn(|_| rng.next_u64()))).collect();
        let mut expected = frame.clone();
        for word in 0..Mask::WORDS {
            let mut column: Vec<u64> = frame.iter().map(|mask| mask.0[word]).collect();
            read_directly(&kernel, &mut column, &[]);
            expected.iter_mut().zip(column).for_each(|(mask, value)| mask.0[word] = value);
        }
        for simd in Simd::available() {
            let tape = LaneTape::new(&[&kernel], slots, simd);
            assert_eq!(is_assembled(&tape.code), simd.to_string() != "portable", "seed {seed}, {simd}");
            assert!(after(&frame, tape.slots(), |frame| tape.run(0, frame)) == expected, "seed {seed}, {simd}");
        }
        // AVX-512's three-input gates, emulated, so that machines without it test them too.
        let fused = Listing::new(&[&Kernel(kernel.0.iter().map(fuse).collect())], slots);
        assert!(after(&frame, fused.slots(), |frame| fused.run(0, frame, &[])) == expected, "seed {seed}, fused");
    }
}

#[test]
fn a_full_adder_takes_two_fused_gates() {
    let mut ops =
        vec![Op::Load(0), Op::Load(1), Op::Load(2), Op::Binary(Binary::Xor, 0, 1), Op::Binary(Binary::Xor, 3, 2)];
    ops.extend([Op::Binary(Binary::And, 0, 1), Op::Binary(Binary::And, 3, 2), Op::Binary(Binary::Or, 5, 6)]);
    ops.extend([Op::Store(3, 4), Op::Store(4, 7)]);
    let work: Vec<Op> = fuse(&Block { ops, repeat_while: None }).ops.into_iter().filter(Op::is_work).collect();
    assert_eq!(work, [Op::Ternary(0x96, [0, 1, 2]), Op::Ternary(0xe8, [0, 1, 2])]);
}

#[test]
fn code_that_leaves_its_frame_or_table_is_refused() {
    let row = Op::Row { slot: 0, rows: 2, width: 2 };
    let admits = |ops: &[Op]| {
        Bounds { slots: 2, table: Some(4) }.admit(&Kernel(vec![Block { ops: ops.to_vec(), repeat_while: None }]))
    };
    assert!(admits(&[row, Op::Lookup(0, 1), Op::Store(1, 1)]));
    assert!(!admits(&[row, Op::Lookup(0, 2)]));
    assert!(!admits(&[Op::Load(0), Op::Lookup(0, 0)]));
    assert!(!admits(&[Op::Load(2)]));
    assert!(!admits(&[Op::Store(0, 0)]));
}
