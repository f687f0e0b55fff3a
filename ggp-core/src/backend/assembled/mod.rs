//! Assembles kernels to machine code, for x86-64 or AArch64.
//!
//! The code can reach only its frame, its move table and its own constants: [`assemble`] checks
//! every slot and offset, and [`Executable`] checks the lengths of what it is given.

#![allow(unsafe_code, reason = "calls machine code that was made at run time")]

#[cfg(target_arch = "aarch64")]
mod aarch64;
mod memory;
mod registers;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(target_arch = "aarch64")]
use self::aarch64::{Assembler, Class, Entry};
use self::memory::CodeMemory;
#[cfg(target_arch = "x86_64")]
use self::x86::{Assembler, Class, Entry};
use crate::Mask;
use crate::Simd;
use crate::program::{Block, Bounds, Kernel};

/// Keeps every displacement and jump within 32 bits.
const MOST_SLOTS_OR_OPS: usize = 1 << 24;
const MOST_TABLE_WORDS: usize = 1 << 27;

/// The number by which instructions name a register.
type Register = u8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operand {
    Register(Register),
    Slot(u32),
    Constant(u64),
    /// The table's word at a register plus an offset.
    Table(Register, u32),
}

/// What writes the code for one kind of processor. Each kernel becomes a function of a frame and a table.
trait Target {
    /// The registers that may hold values, the cheapest first.
    fn registers(&self) -> Vec<Register>;

    fn load(&mut self, target: Register, source: Operand);

    fn store(&mut self, slot: u32, source: Register);

    /// Starts a function, and returns its address.
    fn enter(&mut self) -> usize;

    /// Assembles `block`, spilling to slots from `first_spill` on. Returns the end of those slots, or `None` if it has no
    /// instruction for some operation.
    fn block(&mut self, block: &Block, first_spill: usize) -> Option<usize>;

    fn leave(&mut self);

    fn finish(self) -> Vec<u8>;
}

pub(super) struct Executable {
    memory: CodeMemory,
    entries: Vec<usize>,
    class: Class,
    slots: usize,
    table: usize,
}

/// Lanes code for `simd`, or else scalar code.
///
/// `None` if this machine lacks the instructions or refuses executable memory, or the code is out of bounds.
pub(super) fn assemble(kernels: &[&Kernel], bounds: Bounds, simd: Option<Simd>) -> Option<Executable> {
    let class = Class::supported(simd)?;
    let ops: usize = kernels.iter().map(|kernel| kernel.ops().count()).sum();
    let table = bounds.table.unwrap_or(0);
    let fits = bounds.slots.saturating_add(ops) < MOST_SLOTS_OR_OPS && table < MOST_TABLE_WORDS;
    let is_sound =
        bounds.table.is_some() == (class == Class::Word) && kernels.iter().all(|kernel| bounds.admit(kernel));
    (fits && is_sound).then_some(())?;
    let mut assembler = Assembler::new(class, kernels);
    let (mut entries, mut slots) = (Vec::new(), bounds.slots);
    for &kernel in kernels {
        entries.push(assembler.enter());
        for block in &kernel.0 {
            slots = slots.max(assembler.block(block, bounds.slots)?);
        }
        assembler.leave();
    }
    Some(Executable { memory: CodeMemory::new(&assembler.finish())?, entries, class, slots, table })
}

impl Executable {
    pub(super) fn slots(&self) -> usize {
        self.slots
    }

    #[inline]
    pub(super) fn run_words(&self, kernel: usize, frame: &mut [u64], table: &[u64]) {
        assert!(self.class == Class::Word && frame.len() >= self.slots && table.len() >= self.table);
        // SAFETY: the frame and the table are as long as the code expects, and hold words.
        unsafe { self.call(kernel, frame.as_mut_ptr(), table.as_ptr()) }
    }

    #[inline]
    pub(super) fn run_lanes(&self, kernel: usize, frame: &mut [Mask]) {
        assert!(self.class != Class::Word && frame.len() >= self.slots);
        let frame = frame.as_mut_ptr().cast::<u64>();
        for first in (0..Mask::WORDS).step_by(self.class.words()) {
            // SAFETY: the frame is as long as the code expects, and masks are aligned for vectors. Lanes code reads no
            // table. It touches only so many words of each mask, so it may start this far in.
            unsafe { self.call(kernel, frame.wrapping_add(first), std::ptr::null()) }
        }
    }

    /// # Safety
    ///
    /// `frame` must have `self.slots` slots of the class's kind, and `table` `self.table` words.
    #[inline]
    unsafe fn call(&self, kernel: usize, frame: *mut u64, table: *const u64) {
        // SAFETY: an entry is the start of a function with this convention, in executable memory that
        // lives as long as `self`. It uses only instructions that `assemble` found this machine to have.
        unsafe { std::mem::transmute::<*const u8, Entry>(self.memory.as_ptr().add(self.entries[kernel]))(frame, table) }
    }
}
