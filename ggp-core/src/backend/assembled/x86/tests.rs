//! The encoder's bytes, as an independent decoder reads them. This needs no particular processor, so every machine
//! checks the code for AVX-512.

use std::collections::HashMap;

use iced_x86::{Decoder, DecoderOptions, Instruction, Mnemonic, OpKind};

use super::Class;
use super::encode::Assembler;
use crate::backend::assembled::{Operand, Register, Target};
use crate::program::{Binary, Block, Kernel, Op, Unary};

const CLASSES: [Class; 3] = [Class::Word, Class::Avx2, Class::Avx512];
const CONSTANT: u64 = 0x0123_4567_89ab_cdef;
const ROWS: u32 = 9;
/// Both sides of each limit of a short displacement, in the first window and in others.
const SLOTS: [u32; 12] = [0, 1, 3, 4, 15, 31, 32, 255, 256, 700, 3000, 1 << 20];

/// The instructions that `write` adds to a function, each as text with its addresses worked out.
fn decoded(class: Class, write: impl FnOnce(&mut Assembler)) -> Vec<String> {
    // The loads make AVX-512 code point registers at two further windows.
    let loads = [700, 3000].into_iter().flat_map(|slot| [Op::Load(slot); 3]);
    let ops = loads.chain([Op::Const(CONSTANT), Op::Row { slot: 0, rows: ROWS, width: 1 }]).collect();
    let kernel = Kernel(vec![Block { ops, repeat_while: None }]);
    let mut assembler = Assembler::new(class, &[&kernel]);
    let entry = assembler.enter();
    assembler.choose_windows(&kernel.0[0], 0);
    let start = assembler.here();
    write(&mut assembler);
    let code = assembler.finish();

    let mut reader = Reader { code: &code, start, into_frame: HashMap::from([(iced_x86::Register::RDI, 0)]) };
    let instructions = Decoder::with_ip(64, &code[entry..], entry as u64, DecoderOptions::NONE);
    instructions.into_iter().filter_map(|instruction| reader.read(&instruction)).collect()
}

struct Reader<'a> {
    code: &'a [u8],
    start: usize,
    /// How far into the frame each register points.
    into_frame: HashMap<iced_x86::Register, i64>,
}

impl Reader<'_> {
    fn read(&mut self, instruction: &Instruction) -> Option<String> {
        if instruction.mnemonic() == Mnemonic::Lea {
            self.into_frame.insert(instruction.op0_register(), self.offset(instruction));
        }
        (instruction.ip() >= self.start as u64).then(|| {
            let operands = (0..instruction.op_count()).map(|nth| format!(" {}", self.operand(instruction, nth)));
            format!("{:?}{}", instruction.mnemonic(), operands.collect::<String>()).to_lowercase()
        })
    }

    fn offset(&self, instruction: &Instruction) -> i64 {
        self.into_frame[&instruction.memory_base()] + instruction.memory_displacement64() as i64
    }

    fn operand(&self, instruction: &Instruction, nth: u32) -> String {
        let displacement = instruction.memory_displacement64() as usize;
        match instruction.op_kind(nth) {
            OpKind::Register => format!("{:?}", instruction.op_register(nth)),
            OpKind::NearBranch64 => format!("start{:+}", instruction.near_branch64() as i64 - self.start as i64),
            OpKind::Memory if instruction.is_ip_rel_memory_operand() => {
                format!("{:#x}", u64::from_le_bytes(*self.code[displacement..].first_chunk().unwrap()))
            }
            OpKind::Memory if instruction.memory_index() != iced_x86::Register::None => {
                let (base, index) = (instruction.memory_base(), instruction.memory_index());
                format!("[{base:?}+{}*{index:?}+{displacement}]", instruction.memory_index_scale())
            }
            OpKind::Memory => format!("[frame+{}]", self.offset(instruction)),
            _ => instruction.immediate(nth).to_string(),
        }
    }
}

fn register(class: Class, number: Register) -> String {
    match (class, ["rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"].get(usize::from(number))) {
        (Class::Word, Some(name)) => (*name).to_owned(),
        (Class::Word, None) => format!("r{number}"),
        (Class::Avx2, _) => format!("ymm{number}"),
        (Class::Avx512, _) => format!("zmm{number}"),
    }
}

fn spelled(class: Class, operand: Operand) -> String {
    match operand {
        Operand::Register(number) => register(class, number),
        Operand::Slot(slot) => format!("[frame+{}]", u64::from(slot) * if class == Class::Word { 8 } else { 64 }),
        Operand::Constant(word) => format!("{word:#x}"),
        Operand::Table(index, offset) => format!("[rsi+8*{}+{}]", register(class, index), 8 * offset),
    }
}

/// Every register of a class with every kind of operand, and another register that varies with them.
fn cases(class: Class) -> Vec<(Register, Register, Operand)> {
    let registers = Assembler::new(class, &[]).registers();
    let mut operands: Vec<_> = registers.iter().copied().map(Operand::Register).collect();
    operands.extend(SLOTS.map(Operand::Slot).into_iter().chain([Operand::Constant(CONSTANT)]));
    operands.extend(registers.iter().filter(|_| class == Class::Word).map(|&index| Operand::Table(index, 1000)));
    let pairs = registers.iter().flat_map(|&target| operands.iter().map(move |&operand| (target, operand)));
    let others = registers.iter().cycle();
    pairs.zip(others).map(|((target, operand), &other)| (target, other, operand)).collect()
}

#[test]
fn moves_and_gates_are_the_instructions_that_they_mean() {
    for (class, [load, and, or, xor, and_not]) in CLASSES.into_iter().zip([
        ["mov", "and", "or", "xor", "andn"],
        ["vmovdqa", "vpand", "vpor", "vpxor", "vpandn"],
        ["vmovdqa64", "vpandq", "vporq", "vpxorq", "vpandnq"],
    ]) {
        for (target, other, operand) in cases(class) {
            let (to, first, second) = (register(class, target), register(class, other), spelled(class, operand));
            let mut expected = Vec::from_iter((to != second).then(|| format!("{load} {to} {second}")));
            let found = decoded(class, |assembler| {
                assembler.load(target, operand);
                if let Operand::Slot(slot) = operand {
                    assembler.store(slot, target);
                    expected.push(format!("{load} {second} {to}"));
                }
                for (op, name) in [(Binary::And, and), (Binary::Or, or), (Binary::Xor, xor), (Binary::AndNot, and_not)]
                {
                    assembler.binary(op, target, other, operand);
                    let first = if class == Class::Word && name != and_not { "" } else { &format!(" {first}") };
                    expected.push(format!("{name} {to}{first} {second}"));
                }
                if class == Class::Avx512 {
                    assembler.ternary(0x96, target, other, operand);
                    expected.push(format!("vpternlogq {to} {first} {second} 150"));
                }
            });
            assert_eq!(found, expected);
        }
    }
}

#[test]
fn operations_on_words_are_the_instructions_that_they_mean() {
    for (target, _, operand) in cases(Class::Word) {
        let (it, source) = (register(Class::Word, target), spelled(Class::Word, operand));
        let found = decoded(Class::Word, |assembler| {
            assembler.unary(Unary::Spread(5), target, operand);
            for op in [Unary::Not, Unary::Left(3), Unary::Right(60), Unary::Any] {
                assembler.unary(op, target, Operand::Register(target));
            }
            assembler.row(target, 2, ROWS, 70_000);
        });
        let expected = format!(
            "rorx {it} {source} 6; sar {it} 63; not {it}; shl {it} 3; shr {it} 60; neg {it}; sbb {it} {it}; \
             mov {it} [frame+16]; cmp {it} 0x8; cmova {it} 0x8; imul {it} {it} 70000"
        );
        assert_eq!(found.join("; "), expected);
    }
}

#[test]
fn a_function_loops_and_returns() {
    let expected = [
        "test r9 r9; jne start+0; pop rbx; pop rbp; pop r12; pop r13; pop r14; pop r15; ret",
        "vptest ymm9 ymm9; jne start+0; vzeroupper; ret",
        "vptestmq k1 zmm9 zmm9; kortestw k1 k1; jne start+0; vzeroupper; ret",
    ];
    for (class, expected) in CLASSES.into_iter().zip(expected) {
        let found = decoded(class, |assembler| {
            assembler.jump_unless_zero(9, assembler.here());
            assembler.leave();
        });
        assert_eq!(found.join("; "), expected);
    }
}
