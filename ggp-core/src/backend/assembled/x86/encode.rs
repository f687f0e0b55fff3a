//! The bytes of the few instructions that kernels need.
//!
//! The frame arrives in `rdi` and the table in `rsi`. Constants precede the code.

use std::collections::{BTreeMap, HashMap};

use super::{Class, translate};
use crate::backend::assembled::{Operand, Register, Target};
use crate::backend::fuse::fuse;
use crate::program::{Binary, Block, Kernel, Op, Unary};

const RSI: Register = 6;
const RDI: Register = 7;
/// The registers for words. Those that a function must restore come last.
const WORD_REGISTERS: [Register; 13] = [0, 1, 2, 8, 9, 10, 11, 3, 5, 12, 13, 14, 15];
const RESTORED: usize = 6;
/// AVX-512 code points these at windows of the frame, within which a displacement takes one byte.
const WINDOWS: [Register; 9] = [RDI, RSI, 0, 1, 2, 8, 9, 10, 11];
const WINDOW_SLOTS: usize = 256;

/// An opcode with its map: 1 for `0F`, 2 for `0F38`, 3 for `0F3A`; and its prefix: 1 for `66`, 3 for `F2`.
#[derive(Clone, Copy)]
struct Opcode {
    prefix: u8,
    map: u8,
    byte: u8,
}

const fn packed(map: u8, byte: u8) -> Opcode {
    Opcode { prefix: 1, map, byte }
}

pub(in super::super) struct Assembler {
    pub(super) class: Class,
    code: Vec<u8>,
    constants: HashMap<u64, usize>,
    /// The window that each of [`WINDOWS`] points at. The first is always window 0.
    windows: Vec<usize>,
}

impl Target for Assembler {
    fn registers(&self) -> Vec<Register> {
        match self.class {
            Class::Word => WORD_REGISTERS.to_vec(),
            Class::Avx2 => (0..16).collect(),
            Class::Avx512 => (0..32).collect(),
        }
    }

    fn finish(self) -> Vec<u8> {
        self.code
    }

    fn enter(&mut self) -> usize {
        self.code.resize(self.here().next_multiple_of(64), 0xcc);
        let entry = self.here();
        if self.class == Class::Word {
            WORD_REGISTERS.iter().rev().take(RESTORED).for_each(|&register| self.stack(0x50, register));
        }
        self.point(RDI, self.centre(0));
        entry
    }

    fn leave(&mut self) {
        if self.class == Class::Word {
            WORD_REGISTERS[WORD_REGISTERS.len() - RESTORED..].iter().for_each(|&register| self.stack(0x58, register));
        } else {
            // vzeroupper
            self.code.extend([0xc5, 0xf8, 0x77]);
        }
        self.code.push(0xc3);
    }

    fn load(&mut self, target: Register, source: Operand) {
        match self.class {
            _ if source == Operand::Register(target) => {}
            Class::Word => self.legacy(&[0x8b], target, source, &[]),
            _ => self.vector(packed(1, 0x6f), target, 0, source, &[]),
        }
    }

    fn store(&mut self, slot: u32, source: Register) {
        match self.class {
            Class::Word => self.legacy(&[0x89], source, Operand::Slot(slot), &[]),
            _ => self.vector(packed(1, 0x7f), source, 0, Operand::Slot(slot), &[]),
        }
    }

    fn block(&mut self, block: &Block, first_spill: usize) -> Option<usize> {
        let fused = (self.class == Class::Avx512).then(|| fuse(block));
        translate::block(fused.as_ref().unwrap_or(block), self, first_spill)
    }
}

impl Assembler {
    pub(in super::super) fn new(class: Class, kernels: &[&Kernel]) -> Self {
        let mut this = Self { class, code: Vec::new(), constants: HashMap::new(), windows: vec![0] };
        let words = kernels.iter().flat_map(|kernel| kernel.ops()).filter_map(|op| match *op {
            Op::Const(word) => Some(word),
            Op::Row { rows, .. } => Some(u64::from(rows - 1)),
            _ => None,
        });
        for word in words.chain([u64::MAX]) {
            this.constants.entry(word).or_insert_with(|| {
                let at = this.code.len();
                this.code.extend(word.to_le_bytes().repeat(if class == Class::Word { 1 } else { 8 }));
                at
            });
        }
        this
    }

    pub(super) fn here(&self) -> usize {
        self.code.len()
    }

    /// Points the spare registers at the windows that `block` uses most. Short code is fetched faster.
    pub(super) fn choose_windows(&mut self, block: &Block, first_spill: usize) {
        /// Pointing a register costs as many bytes as this many short displacements save.
        const LEAST_USES: usize = 3;
        if self.class != Class::Avx512 {
            return;
        }
        let mut uses = BTreeMap::from([(first_spill / WINDOW_SLOTS, block.ops.len() / 16)]);
        for op in &block.ops {
            if let Op::Load(slot) | Op::Store(slot, _) = op {
                *uses.entry(*slot as usize / WINDOW_SLOTS).or_default() += 1;
            }
        }
        let mut busiest: Vec<_> = uses.into_iter().filter(|&(window, uses)| window > 0 && uses >= LEAST_USES).collect();
        busiest.sort_by_key(|&(_, uses)| std::cmp::Reverse(uses));
        self.windows.truncate(1);
        for (&register, (window, _)) in WINDOWS[1..].iter().zip(busiest) {
            self.point(register, self.centre(window) - self.centre(0));
            self.windows.push(window);
        }
    }

    /// lea register, [rdi + distance]
    fn point(&mut self, register: Register, distance: i64) {
        self.code.extend([0x48 | (register >> 3) << 2, 0x8d, 0x80 | (register & 7) << 3 | RDI]);
        self.code.extend((distance as i32).to_le_bytes());
    }

    /// Whether [`Self::binary`] needs its target to be its first operand.
    pub(super) fn overwrites(&self, op: Binary) -> bool {
        self.class == Class::Word && op != Binary::AndNot
    }

    /// `target = first op second`, except that `AndNot` negates `first`, as the hardware does.
    pub(super) fn binary(&mut self, op: Binary, target: Register, first: Register, second: Operand) {
        let (word, vector) = match op {
            Binary::And => (0x23, 0xdb),
            Binary::Or => (0x0b, 0xeb),
            Binary::Xor => (0x33, 0xef),
            Binary::AndNot => (0xf2, 0xdf),
        };
        match self.class {
            _ if self.overwrites(op) => self.legacy(&[word], target, second, &[]),
            Class::Word => self.vex(Opcode { prefix: 0, map: 2, byte: word }, target, first, second, &[]),
            _ => self.vector(packed(1, vector), target, first, second, &[]),
        }
    }

    pub(super) fn ternary(&mut self, table: u8, first: Register, second: Register, third: Operand) {
        self.vector(packed(3, 0x25), first, second, third, &[table]);
    }

    pub(super) fn unary(&mut self, op: Unary, target: Register, source: Operand) {
        let itself = Operand::Register(target);
        if !matches!(op, Unary::Spread(_)) {
            self.load(target, source);
        }
        match op {
            Unary::Not if self.class != Class::Word => self.binary(Binary::Xor, target, target, Operand::Constant(!0)),
            Unary::Not => self.legacy(&[0xf7], 2, itself, &[]),
            Unary::Left(bits) => self.legacy(&[0xc1], 4, itself, &[bits]),
            Unary::Right(bits) => self.legacy(&[0xc1], 5, itself, &[bits]),
            Unary::Any => {
                // neg sets the carry unless the word is zero, and sbb spreads the carry.
                self.legacy(&[0xf7], 3, itself, &[]);
                self.legacy(&[0x1b], target, itself, &[]);
            }
            Unary::Spread(bit) => {
                // rorx brings the bit to the top, and sar spreads it.
                self.vex(Opcode { prefix: 3, map: 3, byte: 0xf0 }, target, 0, source, &[(bit + 1) % 64]);
                self.legacy(&[0xc1], 7, itself, &[63]);
            }
        }
    }

    /// mov, cmp, cmova, imul
    pub(super) fn row(&mut self, target: Register, slot: u32, rows: u32, width: u32) {
        let last = Operand::Constant(u64::from(rows - 1));
        self.load(target, Operand::Slot(slot));
        self.legacy(&[0x3b], target, last, &[]);
        self.legacy(&[0x0f, 0x47], target, last, &[]);
        self.legacy(&[0x69], target, Operand::Register(target), &width.to_le_bytes());
    }

    pub(super) fn jump_unless_zero(&mut self, value: Register, address: usize) {
        let itself = Operand::Register(value);
        match self.class {
            Class::Word => self.legacy(&[0x85], value, itself, &[]),
            Class::Avx2 => self.vector(packed(2, 0x17), value, 0, itself, &[]),
            Class::Avx512 => {
                // vptestmq k1, then kortestw k1, k1
                self.vector(packed(2, 0x27), 1, value, itself, &[]);
                self.code.extend([0xc5, 0xf8, 0x98, 0xc9]);
            }
        }
        let distance = address as i64 - (self.here() as i64 + 6);
        self.code.extend([0x0f, 0x85]);
        self.code.extend((distance as i32).to_le_bytes());
    }

    fn stack(&mut self, opcode: u8, register: Register) {
        self.code.extend((register >= 8).then_some(0x41));
        self.code.push(opcode | register & 7);
    }

    fn legacy(&mut self, opcode: &[u8], register: Register, operand: Operand, immediate: &[u8]) {
        self.code.push(0x48 | self.extensions(register, operand));
        self.code.extend(opcode);
        self.operands(register, operand, immediate);
    }

    /// With 64-bit operands for words, and 256-bit ones for vectors.
    fn vex(&mut self, opcode: Opcode, register: Register, other: Register, operand: Operand, immediate: &[u8]) {
        let (extensions, is_word) = (self.extensions(register, operand), self.class == Class::Word);
        let last = (!other & 15) << 3 | u8::from(!is_word) << 2 | opcode.prefix;
        if !is_word && opcode.map == 1 && extensions & 3 == 0 {
            self.code.extend([0xc5, (!extensions & 4) << 5 | last]);
        } else {
            self.code.extend([0xc4, !extensions << 5 | opcode.map, u8::from(is_word) << 7 | last]);
        }
        self.code.push(opcode.byte);
        self.operands(register, operand, immediate);
    }

    fn vector(&mut self, opcode: Opcode, register: Register, other: Register, operand: Operand, immediate: &[u8]) {
        if self.class != Class::Avx512 {
            return self.vex(opcode, register, other, operand, immediate);
        }
        self.code.extend([
            0x62,
            !self.extensions(register, operand) << 5 | !register & 16 | opcode.map,
            0x84 | (!other & 15) << 3 | opcode.prefix,
            0x40 | (!other & 16) >> 1,
            opcode.byte,
        ]);
        self.operands(register, operand, immediate);
    }

    /// The bits R, X and B, which extend the register numbers.
    fn extensions(&self, register: Register, operand: Operand) -> u8 {
        let of_operand = match operand {
            Operand::Register(other) => other >> 3,
            Operand::Slot(slot) => self.address(slot).0 >> 3,
            Operand::Constant(_) => 0,
            Operand::Table(index, _) => (index >> 3) << 1,
        };
        (register & 8) >> 1 | of_operand
    }

    fn operands(&mut self, register: Register, operand: Operand, immediate: &[u8]) {
        let register = (register & 7) << 3;
        match operand {
            Operand::Register(other) => self.code.push(0xc0 | register | other & 7),
            Operand::Slot(slot) => {
                let (base, displacement) = self.address(slot);
                match i8::try_from(displacement / self.displacement_unit()) {
                    Ok(short) => self.code.extend([0x40 | register | base & 7, short as u8]),
                    Err(_) => {
                        self.code.push(0x80 | register | base & 7);
                        self.code.extend((displacement as i32).to_le_bytes());
                    }
                }
            }
            Operand::Constant(word) => {
                let end = self.here() + 5 + immediate.len();
                self.code.push(register | 5);
                self.code.extend(((self.constants[&word] as i64 - end as i64) as i32).to_le_bytes());
            }
            Operand::Table(index, offset) => {
                self.code.extend([0x84 | register, 0xc0 | (index & 7) << 3 | RSI]);
                self.code.extend((offset * 8).to_le_bytes());
            }
        }
        self.code.extend(immediate);
    }

    fn address(&self, slot: u32) -> (Register, i64) {
        let nth = self.windows.iter().position(|&window| window == slot as usize / WINDOW_SLOTS).unwrap_or(0);
        (
            WINDOWS[nth],
            i64::from(slot) * if self.class == Class::Word { 8 } else { 64 } - self.centre(self.windows[nth]),
        )
    }

    /// How far into the frame a window's register points, in bytes.
    fn centre(&self, window: usize) -> i64 {
        (window * WINDOW_SLOTS + WINDOW_SLOTS / 2) as i64 * self.displacement_unit()
    }

    fn displacement_unit(&self) -> i64 {
        if self.class == Class::Avx512 { 64 } else { 1 }
    }
}
