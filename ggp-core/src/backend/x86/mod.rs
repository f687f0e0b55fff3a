//! Assembles kernels to x86-64 machine code.
//!
//! The code can reach only its frame, its move table and its own constants: [`assemble`] checks
//! every slot and offset, and [`Executable`] checks the lengths of what it is given.

#![allow(unsafe_code, reason = "calls machine code that was made at run time")]

mod encode;
mod registers;
#[cfg(test)]
mod tests;
mod translate;

use memmap2::{Mmap, MmapMut};

use self::encode::Assembler;
use super::fuse::fuse;
use crate::Simd;
use crate::native::{InstructionSet, Mask};
use crate::program::{Bounds, Kernel};

/// The kind of register that holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Word,
    /// Half a mask: the kernel runs once for each half.
    Avx2,
    Avx512,
}

impl Class {
    pub(super) fn of(simd: Simd) -> Option<Self> {
        match simd.instruction_set() {
            InstructionSet::Avx512 => Some(Self::Avx512),
            InstructionSet::Avx2 => Some(Self::Avx2),
            InstructionSet::Neon | InstructionSet::Portable => None,
        }
    }

    fn is_supported(self) -> bool {
        match self {
            Self::Word => is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2"),
            Self::Avx2 => InstructionSet::Avx2.is_supported(),
            Self::Avx512 => InstructionSet::Avx512.is_supported(),
        }
    }
}

/// Keeps every displacement and jump within 32 bits.
const MOST_SLOTS_OR_OPS: usize = 1 << 24;
const MOST_TABLE_WORDS: usize = 1 << 27;

pub(super) struct Executable {
    memory: Mmap,
    entries: Vec<usize>,
    class: Class,
    slots: usize,
    table: usize,
}

/// `None` if this machine lacks the instructions or refuses executable memory, or the code is out of bounds.
pub(super) fn assemble(kernels: &[&Kernel], bounds: Bounds, class: Class) -> Option<Executable> {
    let ops: usize = kernels.iter().map(|kernel| kernel.ops().count()).sum();
    let table = bounds.table.unwrap_or(0);
    let fits = bounds.slots.saturating_add(ops) < MOST_SLOTS_OR_OPS && table < MOST_TABLE_WORDS;
    let is_sound =
        bounds.table.is_some() == (class == Class::Word) && kernels.iter().all(|kernel| bounds.admit(kernel));
    if !(fits && is_sound && class.is_supported()) {
        return None;
    }
    let mut assembler = Assembler::new(class, kernels);
    let (mut entries, mut slots) = (Vec::new(), bounds.slots);
    for &kernel in kernels {
        entries.push(assembler.enter());
        for block in &kernel.0 {
            let fused = (class == Class::Avx512).then(|| fuse(block));
            slots = slots.max(translate::block(fused.as_ref().unwrap_or(block), &mut assembler, bounds.slots)?);
        }
        assembler.leave();
    }
    let code = assembler.finish();
    let mut memory = MmapMut::map_anon(code.len()).ok()?;
    memory.copy_from_slice(&code);
    Some(Executable { memory: memory.make_exec().ok()?, entries, class, slots, table })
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
        // SAFETY: the frame is as long as the code expects, and masks are aligned for vectors. Lanes
        // code reads no table. AVX2 code touches 32 bytes of each 64, so it may start 32 bytes in.
        unsafe {
            self.call(kernel, frame, std::ptr::null());
            if self.class == Class::Avx2 {
                self.call(kernel, frame.wrapping_add(Mask::WORDS / 2), std::ptr::null());
            }
        }
    }

    /// # Safety
    ///
    /// `frame` must have `self.slots` slots of the class's kind, and `table` `self.table` words.
    #[inline]
    unsafe fn call(&self, kernel: usize, frame: *mut u64, table: *const u64) {
        type Entry = unsafe extern "sysv64" fn(*mut u64, *const u64);
        // SAFETY: an entry is the start of a function with this convention, in executable memory that
        // lives as long as `self`. It uses only instructions that `assemble` found this machine to have.
        unsafe { std::mem::transmute::<*const u8, Entry>(self.memory.as_ptr().add(self.entries[kernel]))(frame, table) }
    }
}
