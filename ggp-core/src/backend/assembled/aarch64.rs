//! The back end for AArch64, with NEON for lanes.
//!
//! The frame arrives in `x0` and the table in `x1`. Constants precede the code. No code touches `x18`, which Apple and
//! Windows reserve.

use std::collections::HashMap;

use super::registers::Registers;
use super::{Operand, Register, Target};
use crate::Simd;
use crate::lanes::{InstructionSet, Mask};
use crate::program::{Binary, Block, Kernel, Op, Unary};

pub(super) type Entry = unsafe extern "C" fn(*mut u64, *const u64);

const FRAME: Register = 0;
const TABLE: Register = 1;
const SCRATCH: Register = 16;
const CONSTANTS: Register = 17;
const ZERO: Register = 31;
const SCRATCH_VECTOR: Register = 31;
/// A load reaches this many words, or vectors, past its base register.
const REACH: u32 = 4096;
/// A branch reaches this many bytes back.
const LONGEST_BRANCH: usize = 1 << 27;

/// Instructions, with 0 in each field for a register or a number.
mod opcode {
    pub const ADD: u32 = 0x8b00_0000;
    pub const SUB: u32 = 0xcb00_0000;
    pub const SUBS: u32 = 0xeb00_0000;
    pub const MUL: u32 = 0x9b00_7c00;
    pub const ORN: u32 = 0xaa20_0000;
    pub const CSEL_LOWER: u32 = 0x9a80_3000;
    pub const CSINV_EQUAL: u32 = 0xda80_0000;
    pub const SBFM: u32 = 0x9340_0000;
    pub const UBFM: u32 = 0xd340_0000;
    pub const MOVZ: u32 = 0xd280_0000;
    pub const MOVK: u32 = 0xf280_0000;
    pub const ADR: u32 = 0x1000_0000;
    pub const LOAD_INDEXED: u32 = 0xf860_7800;
    pub const SKIP_ONE_IF_ZERO: u32 = 0xb400_0040;
    pub const BRANCH: u32 = 0x1400_0000;
    pub const RETURN: u32 = 0xd65f_03c0;
    pub const VECTOR_NOT: u32 = 0x6e20_5800;
    pub const VECTOR_ZEROS: u32 = 0x6f00_e400;
    pub const VECTOR_ONES: u32 = 0x6f07_e7e0;
    pub const UMAXP: u32 = 0x6ea0_a400;
    pub const WORD_OF_VECTOR: u32 = 0x9e66_0000;
    /// Each of these is for words, and then for vectors.
    pub const AND: [u32; 2] = [0x8a00_0000, 0x4e20_1c00];
    pub const ORR: [u32; 2] = [0xaa00_0000, 0x4ea0_1c00];
    pub const EOR: [u32; 2] = [0xca00_0000, 0x6e20_1c00];
    pub const BIC: [u32; 2] = [0x8a20_0000, 0x4e60_1c00];
    pub const LOAD: [u32; 2] = [0xf940_0000, 0x3dc0_0000];
    pub const STORE: [u32; 2] = [0xf900_0000, 0x3d80_0000];
    pub const PUSH_PAIR: [u32; 2] = [0xa9bf_03e0, 0x6dbf_03e0];
    pub const POP_PAIR: [u32; 2] = [0xa8c1_03e0, 0x6cc1_03e0];
}

/// The kind of register that holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Word,
    Neon,
}

impl Class {
    /// The class for `simd`, or else for scalar code.
    pub(super) fn supported(simd: Option<Simd>) -> Option<Self> {
        cfg!(target_endian = "little").then_some(())?;
        simd.map_or(Some(Self::Word), |simd| (simd.instruction_set() == InstructionSet::Neon).then_some(Self::Neon))
    }

    /// The words in a register.
    pub(super) fn words(self) -> usize {
        [1, 2][self as usize]
    }

    /// The registers that a function must restore.
    fn restored(self) -> std::ops::Range<Register> {
        if self == Self::Word { 19..29 } else { 8..16 }
    }

    /// The registers that point at windows of the frame past the first.
    fn bases(self) -> std::ops::Range<Register> {
        if self == Self::Word { 15..16 } else { 1..16 }
    }
}

pub(super) struct Assembler {
    class: Class,
    code: Vec<u32>,
    /// The place of each among the words before the code.
    constants: HashMap<u64, u32>,
    /// The window that each register of [`Class::bases`] points at, or 0.
    windows: Vec<u32>,
}

impl Assembler {
    pub(super) fn new(class: Class, kernels: &[&Kernel]) -> Self {
        let mut this =
            Self { class, code: Vec::new(), constants: HashMap::new(), windows: vec![0; class.bases().len()] };
        for op in kernels.iter().flat_map(|kernel| kernel.ops()).filter(|_| class == Class::Word) {
            let next = this.constants.len() as u32;
            if let Op::Const(word @ 0x1_0000..) = *op
                && next < REACH
                && *this.constants.entry(word).or_insert(next) == next
            {
                this.code.extend([word as u32, (word >> 32) as u32]);
            }
        }
        this
    }

    /// Most instructions have their target and two sources in these fields.
    fn emit(&mut self, opcode: u32, target: Register, first: Register, second: Register) {
        self.code.push(opcode | u32::from(second) << 16 | u32::from(first) << 5 | u32::from(target));
    }

    fn set(&mut self, target: Register, word: u64) {
        for part in (0..4).filter(|part| *part == 0 || (word >> (16 * part)) as u16 != 0) {
            let opcode = if part == 0 { opcode::MOVZ } else { opcode::MOVK };
            self.emit(opcode | part << 21 | u32::from((word >> (16 * part)) as u16) << 5, target, 0, 0);
        }
    }

    /// Loads or stores a slot.
    fn access(&mut self, opcodes: [u32; 2], register: Register, slot: u32) {
        let offset = if self.class == Class::Word { slot } else { (Mask::WORDS / self.class.words()) as u32 * slot };
        let (window, mut base) = (offset / REACH, FRAME);
        if window > 0 {
            let nth = window as usize % self.windows.len();
            base = self.class.bases().start + nth as Register;
            if std::mem::replace(&mut self.windows[nth], window) != window {
                self.set(base, u64::from(window * REACH) * 8 * self.class.words() as u64);
                self.emit(opcode::ADD, base, FRAME, base);
            }
        }
        self.emit(opcodes[self.class as usize] | (offset % REACH) << 10, register, base, 0);
    }

    fn unary(&mut self, op: Unary, target: Register, source: Register) {
        // These move a field of bits, which they rotate right by the first number, and which ends at the second.
        let field = |opcode: u32, rotation: u8, last: u8| opcode | u32::from(rotation) << 16 | u32::from(last) << 10;
        match op {
            Unary::Not if self.class == Class::Neon => self.emit(opcode::VECTOR_NOT, target, source, 0),
            Unary::Not => self.emit(opcode::ORN, target, ZERO, source),
            Unary::Any => {
                self.emit(opcode::SUBS, ZERO, source, ZERO);
                self.emit(opcode::CSINV_EQUAL, target, ZERO, ZERO);
            }
            Unary::Spread(bit) => self.emit(field(opcode::SBFM, bit, bit), target, source, 0),
            Unary::Left(bits) => self.emit(field(opcode::UBFM, (64 - bits) % 64, 63 - bits), target, source, 0),
            Unary::Right(bits) => self.emit(field(opcode::UBFM, bits, 63), target, source, 0),
        }
    }

    fn row(&mut self, target: Register, slot: u32, rows: u32, width: u32) {
        self.load(target, Operand::Slot(slot));
        self.set(SCRATCH, (rows - 1).into());
        self.emit(opcode::SUBS, ZERO, target, SCRATCH);
        self.emit(opcode::CSEL_LOWER, target, target, SCRATCH);
        self.set(SCRATCH, width.into());
        self.emit(opcode::MUL, target, target, SCRATCH);
    }

    /// `None` if the instruction at `start` is too far back.
    fn jump_unless_zero(&mut self, mut value: Register, start: usize) -> Option<()> {
        if self.class == Class::Neon {
            self.emit(opcode::UMAXP, SCRATCH_VECTOR, value, value);
            self.emit(opcode::WORD_OF_VECTOR, SCRATCH, SCRATCH_VECTOR, 0);
            value = SCRATCH;
        }
        self.emit(opcode::SKIP_ONE_IF_ZERO, value, 0, 0);
        let distance = Some(self.code.len() - start).filter(|distance| 4 * distance <= LONGEST_BRANCH)?;
        self.code.push(opcode::BRANCH | (distance as u32).wrapping_neg() & 0x03ff_ffff);
        Some(())
    }

    fn stack(&mut self, opcodes: [u32; 2], first: Register) {
        self.emit(opcodes[self.class as usize] | u32::from(first + 1) << 10, first, 0, 0);
    }
}

/// Returns the register that holds the result, or `None` if there is no such instruction.
fn operation(op: Op, registers: &mut Registers<'_, Assembler>) -> Option<Register> {
    let mut sources = [0; 3];
    sources.iter_mut().zip(op.operands()).for_each(|(source, value)| *source = registers.load(value));
    let (target, assembler) = (registers.target(), &mut *registers.assembler);
    match op {
        Op::Unary(op, _) => assembler.unary(op, target, sources[0]),
        Op::Binary(op, ..) => {
            let opcodes = match op {
                Binary::And => opcode::AND,
                Binary::Or => opcode::ORR,
                Binary::Xor => opcode::EOR,
                Binary::AndNot => opcode::BIC,
            };
            assembler.emit(opcodes[assembler.class as usize], target, sources[0], sources[1]);
        }
        Op::Row { slot, rows, width } => assembler.row(target, slot, rows, width),
        _ => return None,
    }
    Some(target)
}

impl Target for Assembler {
    fn registers(&self) -> Vec<Register> {
        let free = if self.class == Class::Word { [2..15, 0..0] } else { [0..8, 16..SCRATCH_VECTOR] };
        free.into_iter().flatten().chain(self.class.restored()).collect()
    }

    fn load(&mut self, target: Register, source: Operand) {
        match source {
            Operand::Register(source) => self.emit(opcode::ORR[self.class as usize], target, source, source),
            Operand::Slot(slot) => self.access(opcode::LOAD, target, slot),
            Operand::Constant(0) if self.class == Class::Neon => self.emit(opcode::VECTOR_ZEROS, target, 0, 0),
            Operand::Constant(_) if self.class == Class::Neon => self.emit(opcode::VECTOR_ONES, target, 0, 0),
            Operand::Constant(word) => match self.constants.get(&word) {
                Some(place) => self.emit(opcode::LOAD[0] | place << 10, target, CONSTANTS, 0),
                None => self.set(target, word),
            },
            Operand::Table(row, offset @ ..REACH) => {
                self.emit(opcode::ADD | 3 << 10, SCRATCH, TABLE, row);
                self.emit(opcode::LOAD[0] | offset << 10, target, SCRATCH, 0);
            }
            Operand::Table(row, offset) => {
                self.set(SCRATCH, offset.into());
                self.emit(opcode::ADD, SCRATCH, SCRATCH, row);
                self.emit(opcode::LOAD_INDEXED, target, TABLE, SCRATCH);
            }
        }
    }

    fn store(&mut self, slot: u32, source: Register) {
        self.access(opcode::STORE, source, slot);
    }

    fn enter(&mut self) -> usize {
        // Zeros are no instruction.
        self.code.resize(self.code.len().next_multiple_of(16), 0);
        let entry = 4 * self.code.len();
        if !self.constants.is_empty() {
            self.emit(opcode::ADR, CONSTANTS, 0, 0);
            self.set(SCRATCH, entry as u64);
            self.emit(opcode::SUB, CONSTANTS, CONSTANTS, SCRATCH);
        }
        self.class.restored().step_by(2).for_each(|first| self.stack(opcode::PUSH_PAIR, first));
        entry
    }

    fn block(&mut self, block: &Block, first_spill: usize) -> Option<usize> {
        // A block may be entered from its own end.
        self.windows.fill(0);
        let start = self.code.len();
        let mut registers = Registers::new(block, self, first_spill as u32);
        registers.run(block, operation)?;
        if let Some(value) = block.repeat_while {
            let register = registers.load(value);
            registers.assembler.jump_unless_zero(register, start)?;
        }
        Some(registers.end_of_spills as usize)
    }

    fn leave(&mut self) {
        self.class.restored().step_by(2).rev().for_each(|first| self.stack(opcode::POP_PAIR, first));
        self.code.push(opcode::RETURN);
    }

    fn finish(self) -> Vec<u8> {
        self.code.into_iter().flat_map(u32::to_le_bytes).collect()
    }
}
