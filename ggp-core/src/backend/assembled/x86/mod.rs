//! The back end for x86-64.

mod encode;
#[cfg(test)]
mod tests;
mod translate;

pub(super) use self::encode::Assembler;
use crate::Simd;
use crate::lanes::InstructionSet;

pub(super) type Entry = unsafe extern "sysv64" fn(*mut u64, *const u64);

/// The kind of register that holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Word,
    Avx2,
    Avx512,
}

impl Class {
    /// The class for `simd`, or else for scalar code, if this machine has its instructions.
    pub(super) fn supported(simd: Option<Simd>) -> Option<Self> {
        match simd.map(Simd::instruction_set) {
            None => (is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2")).then_some(Self::Word),
            Some(InstructionSet::Avx512) => Some(Self::Avx512),
            Some(InstructionSet::Avx2) => Some(Self::Avx2),
            Some(InstructionSet::Neon | InstructionSet::Portable) => None,
        }
    }

    /// The words in a register.
    pub(super) fn words(self) -> usize {
        match self {
            Self::Word => 1,
            Self::Avx2 => 4,
            Self::Avx512 => 8,
        }
    }
}
