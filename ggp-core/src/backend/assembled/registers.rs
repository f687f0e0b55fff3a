//! Keeps values in registers. A block's whole future is known, so the value that is needed last is
//! the one to give up its register (Belady's rule).

use std::collections::HashMap;

use super::{Operand, Register, Target};
use crate::program::{Block, Op, Value};

pub(super) struct Registers<'a, A> {
    pub assembler: &'a mut A,
    /// Where each value is read, latest first.
    uses: Vec<Vec<u32>>,
    held: Vec<(Register, Option<Value>)>,
    registers: Vec<Option<Register>>,
    /// Where else each value can be found.
    homes: Vec<Option<Operand>>,
    /// The values whose home is a slot that the block may overwrite.
    lodgers: HashMap<u32, Vec<Value>>,
    /// The operands of the current operation, which keep their registers.
    pinned: Vec<Value>,
    first_spill: u32,
    free_spills: Vec<u32>,
    pub end_of_spills: u32,
}

impl<'a, A: Target> Registers<'a, A> {
    pub(super) fn new(block: &Block, assembler: &'a mut A, first_spill: u32) -> Self {
        let mut uses = vec![Vec::new(); block.ops.len()];
        block.repeat_while.into_iter().for_each(|value| uses[value as usize].push(block.ops.len() as u32));
        for (at, op) in block.ops.iter().enumerate().rev() {
            op.operands().for_each(|value| uses[value as usize].push(at as u32));
        }
        Self {
            held: assembler.registers().into_iter().map(|register| (register, None)).collect(),
            assembler,
            uses,
            registers: vec![None; block.ops.len()],
            homes: vec![None; block.ops.len()],
            lodgers: HashMap::new(),
            pinned: Vec::new(),
            first_spill,
            free_spills: Vec::new(),
            end_of_spills: first_spill,
        }
    }

    /// Goes through `block`. It only moves values itself, and `compute` gives the register with the result of each other
    /// operation, or `None` to give up.
    pub(super) fn run(&mut self, block: &Block, compute: impl Fn(Op, &mut Self) -> Option<Register>) -> Option<()> {
        for (&op, result) in block.ops.iter().zip(0..) {
            self.begin(op.operands());
            let mut target = None;
            match op {
                Op::Load(slot) => self.lodge(result, Operand::Slot(slot)),
                Op::Const(word) => self.lodge(result, Operand::Constant(word)),
                Op::Store(slot, value) => {
                    let source = self.load(value);
                    self.vacate(slot);
                    self.assembler.store(slot, source);
                    self.lodge(value, Operand::Slot(slot));
                }
                Op::Lookup(row, offset) => {
                    let (row, register) = (self.load(row), self.target());
                    self.assembler.load(*target.insert(register), Operand::Table(row, offset));
                }
                _ => target = Some(compute(op, self)?),
            }
            self.end(result, target);
        }
        Some(())
    }

    /// Starts an operation that reads `operands`.
    fn begin(&mut self, operands: impl Iterator<Item = Value>) {
        self.pinned.extend(operands);
        for &value in &self.pinned {
            self.uses[value as usize].pop();
        }
    }

    /// Ends it, with its result in `target`.
    fn end(&mut self, result: Value, target: Option<Register>) {
        self.pinned.push(result);
        if let Some(target) = target {
            self.assign(target, Some(result));
        }
        while let Some(value) = self.pinned.pop() {
            if self.is_dead(value) {
                self.registers[value as usize].into_iter().for_each(|register| self.assign(register, None));
                if let Some(Operand::Slot(slot)) = self.homes[value as usize].take() {
                    self.free_spills.extend((slot >= self.first_spill).then_some(slot));
                }
            }
        }
    }

    pub(super) fn is_dead(&self, value: Value) -> bool {
        self.uses[value as usize].is_empty()
    }

    pub(super) fn register(&self, value: Value) -> Option<Register> {
        self.registers[value as usize]
    }

    pub(super) fn next_use(&self, value: Value) -> u32 {
        self.uses[value as usize].last().copied().unwrap_or(u32::MAX)
    }

    /// Notes that `value` can be read at `home`, unless it has a home already.
    fn lodge(&mut self, value: Value, home: Operand) {
        if self.homes[value as usize].is_none() {
            self.homes[value as usize] = Some(home);
            if let Operand::Slot(slot) = home {
                self.lodgers.entry(slot).or_default().push(value);
            }
        }
    }

    /// Rescues the values that live in `slot`, which is about to be written.
    fn vacate(&mut self, slot: u32) {
        for value in self.lodgers.remove(&slot).unwrap_or_default() {
            if !self.is_dead(value) {
                self.load(value);
                self.homes[value as usize] = None;
            }
        }
    }

    /// Where `value` is now.
    fn place(&self, value: Value) -> Operand {
        let register = self.register(value).map(Operand::Register);
        register.or(self.homes[value as usize]).expect("a live value is in a register or at home")
    }

    /// Where to read `value` from, for an instruction that accepts memory.
    #[cfg(target_arch = "x86_64")]
    pub(super) fn operand(&mut self, value: Value) -> Operand {
        /// A value in memory gets a register once it is to be read this many more times.
        const WORTH_LOADING: usize = 3;
        let uses = &self.uses[value as usize];
        if self.register(value).is_none()
            && let Some(soon) = uses.len().checked_sub(WORTH_LOADING - 1).map(|nth| uses[nth])
            && self.victim().1.is_none_or(|victim| self.next_use(victim) > soon)
        {
            self.load(value);
        }
        self.place(value)
    }

    pub(super) fn load(&mut self, value: Value) -> Register {
        self.register(value).unwrap_or_else(|| {
            let register = self.free();
            self.assembler.load(register, self.place(value));
            self.assign(register, Some(value));
            register
        })
    }

    /// A register for the result of an instruction that reads all its operands before it writes.
    pub(super) fn target(&mut self) -> Register {
        let dying = self.pinned.iter().filter(|&&value| self.is_dead(value)).find_map(|&value| self.register(value));
        dying.unwrap_or_else(|| self.free())
    }

    /// A register that holds `value` and may be overwritten. It must be the last register asked for.
    #[cfg(target_arch = "x86_64")]
    pub(super) fn copy(&mut self, value: Value) -> Register {
        self.register(value).filter(|_| self.is_dead(value)).unwrap_or_else(|| {
            let register = self.free();
            self.assembler.load(register, self.place(value));
            register
        })
    }

    fn free(&mut self) -> Register {
        let (register, victim) = self.victim();
        if let Some(value) = victim.filter(|&value| self.homes[value as usize].is_none()) {
            let slot = self.free_spills.pop().unwrap_or(self.end_of_spills);
            self.end_of_spills = self.end_of_spills.max(slot + 1);
            self.assembler.store(slot, register);
            self.homes[value as usize] = Some(Operand::Slot(slot));
        }
        self.assign(register, None);
        register
    }

    fn victim(&self) -> (Register, Option<Value>) {
        self.held.iter().copied().find(|(_, value)| value.is_none()).unwrap_or_else(|| {
            let others =
                self.held.iter().copied().filter(|(_, value)| value.is_some_and(|v| !self.pinned.contains(&v)));
            others
                .max_by_key(|(_, value)| value.map(|value| self.next_use(value)))
                .expect("more registers than operands")
        })
    }

    fn assign(&mut self, register: Register, value: Option<Value>) {
        for (_, holder) in self.held.iter_mut().filter(|(held, _)| *held == register) {
            std::mem::replace(holder, value).into_iter().for_each(|old| self.registers[old as usize] = None);
        }
        value.into_iter().for_each(|new| self.registers[new as usize] = Some(register));
    }
}
