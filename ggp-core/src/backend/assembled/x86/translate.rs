//! Picks the instructions for each operation.

use super::Class;
use super::encode::Assembler;
use crate::backend::assembled::{Register, registers};
use crate::program::{Binary, Block, Op, Value, ternary};

type Registers<'a> = registers::Registers<'a, Assembler>;

/// See `Target::block`.
pub(super) fn block(block: &Block, assembler: &mut Assembler, first_spill: usize) -> Option<usize> {
    assembler.choose_windows(block, first_spill);
    let start = assembler.here();
    let mut registers = Registers::new(block, assembler, first_spill as u32);
    registers.run(block, operation)?;
    if let Some(value) = block.repeat_while {
        let register = registers.load(value);
        registers.assembler.jump_unless_zero(register, start);
    }
    Some(registers.end_of_spills as usize)
}

/// Returns the register that holds the result, or `None` if the class has no such instruction.
fn operation(op: Op, registers: &mut Registers) -> Option<Register> {
    match op {
        Op::Unary(op, value) => {
            let (source, target) = (registers.operand(value), registers.target());
            registers.assembler.unary(op, target, source);
            Some(target)
        }
        Op::Binary(op, a, b) => Some(binary(op, a, b, registers)),
        Op::Ternary(table, operands) if registers.assembler.class == Class::Avx512 => {
            Some(three_inputs(table, operands, registers))
        }
        Op::Row { slot, rows, width } => {
            let target = registers.target();
            registers.assembler.row(target, slot, rows, width);
            Some(target)
        }
        _ => None,
    }
}

fn binary(op: Binary, a: Value, b: Value, registers: &mut Registers) -> Register {
    if registers.assembler.overwrites(op) {
        let (first, second) =
            if cost_to_overwrite(b, registers) < cost_to_overwrite(a, registers) { (b, a) } else { (a, b) };
        let (second, target) = (registers.operand(second), registers.copy(first));
        registers.assembler.binary(op, target, target, second);
        return target;
    }
    let swap = op == Binary::AndNot || cost_to_hold(b, registers) < cost_to_hold(a, registers);
    let (first, second) = if swap { (b, a) } else { (a, b) };
    let (first, second, target) = (registers.load(first), registers.operand(second), registers.target());
    registers.assembler.binary(op, target, first, second);
    target
}

/// `vpternlog` overwrites its first operand, and only its third may be in memory.
fn three_inputs(table: u8, operands: [Value; 3], registers: &mut Registers) -> Register {
    let mut order = [0, 1, 2];
    order.sort_by_key(|&nth| cost_to_overwrite(operands[nth], registers));
    order[1..].sort_by_key(|&nth| cost_to_hold(operands[nth], registers));
    let mut inputs = [0; 3];
    order.iter().zip([0xf0, 0xcc, 0xaa]).for_each(|(&nth, input)| inputs[nth] = input);
    let [first, second, third] = order.map(|nth| operands[nth]);
    let (second, third, target) = (registers.load(second), registers.operand(third), registers.copy(first));
    registers.assembler.ternary(ternary(table, inputs) as u8, target, second, third);
    target
}

/// A dying register is free. A value in memory has to be loaded anyway, while a live register needs a copy.
fn cost_to_overwrite(value: Value, registers: &Registers) -> (u8, std::cmp::Reverse<u32>) {
    let cost = match registers.register(value) {
        Some(_) if registers.is_dead(value) => 0,
        None => 1,
        Some(_) => 2,
    };
    (cost, std::cmp::Reverse(registers.next_use(value)))
}

fn cost_to_hold(value: Value, registers: &Registers) -> (bool, u32) {
    (registers.register(value).is_none(), registers.next_use(value))
}
