//! The vectors of each instruction set, behind one trait.
//!
//! A vector can be had only from a [`Part`], and a `Part` only after its instruction set was
//! detected. That is what makes the intrinsics here sound, and lets the sampler be safe Rust.

#![allow(unsafe_code, reason = "instructions that are found at run time")]

#[cfg(target_arch = "aarch64")]
use std::arch::aarch64::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::marker::PhantomData;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::mask::Mask;

/// A kind of vector instructions, which this machine may or may not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum InstructionSet {
    /// x86-64, 512 bits.
    Avx512,
    /// x86-64, 256 bits.
    Avx2,
    /// AArch64, 128 bits.
    Neon,
    /// Plain Rust.
    Portable,
}

impl InstructionSet {
    /// Fastest first.
    pub(crate) const ALL: [Self; 4] = [Self::Avx512, Self::Avx2, Self::Neon, Self::Portable];

    /// Whether this machine has it.
    #[inline]
    pub(crate) fn is_supported(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => {
                is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw") && Self::Avx2.is_supported()
            }
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt"),
            Self::Neon => cfg!(all(target_arch = "aarch64", target_feature = "neon")),
            other => other == Self::Portable,
        }
    }

    /// Runs `work`, which should be `#[inline(always)]`, compiled for this set if the machine has it.
    #[inline(always)]
    pub(crate) fn run<R>(self, work: impl FnOnce() -> R) -> R {
        match self {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the guard detects the features.
            Self::Avx512 if self.is_supported() => unsafe { Avx512::apart(work) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the guard detects the features.
            Self::Avx2 if self.is_supported() => unsafe { Avx2::apart(work) },
            _ => work(),
        }
    }
}

/// As many lanes as one register holds: plain words, of a size that divides a [`Mask`].
pub(super) trait Vector:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    const SET: InstructionSet;

    /// Runs `work` in a function of its own, compiled for `SET`.
    ///
    /// # Safety
    ///
    /// The machine must have `SET`.
    unsafe fn apart<R>(work: impl FnOnce() -> R) -> R;
}

/// One vector's worth of every mask in a frame.
#[derive(Clone, Copy)]
pub(super) struct Part<V> {
    /// Less than the number of vectors in a mask.
    index: usize,
    vector: PhantomData<V>,
}

impl<V: Vector> Part<V> {
    /// Calls `work` with each part in turn, if the machine has the instruction set.
    #[inline(always)]
    pub(crate) fn each(mut work: impl FnMut(Self)) {
        if V::SET.is_supported() {
            for index in 0..size_of::<Mask>() / size_of::<V>() {
                work(Self { index, vector: PhantomData });
            }
        }
    }

    /// Runs `work`, which must be `#[inline(always)]`, in a function of its own that may use the vectors.
    #[inline(always)]
    pub(crate) fn apart(self, work: impl FnOnce()) {
        // SAFETY: a part exists only on a machine with its instruction set.
        unsafe { V::apart(work) }
    }

    /// This part of `mask`.
    #[inline(always)]
    pub(crate) fn get(self, mask: &Mask) -> V {
        // SAFETY: the index is in range, a mask is aligned for any vector, and any bits are a vector.
        unsafe { *(mask as *const Mask as *const V).add(self.index) }
    }

    /// Writes this part of `mask`.
    #[inline(always)]
    pub(crate) fn set(self, mask: &mut Mask, vector: V) {
        // SAFETY: as in `get`; and a vector has no padding.
        unsafe { *(mask as *mut Mask as *mut V).add(self.index) = vector }
    }

    /// Whether any lane of `vector` is set.
    #[inline(always)]
    pub(crate) fn any(self, vector: V) -> bool {
        let mut mask = Mask::NONE;
        Self { index: 0, ..self }.set(&mut mask, vector);
        !mask.is_empty()
    }
}

macro_rules! vector {
    ($(#[$features:meta])* $name:ident($register:ty): $and:path, $or:path, $xor:path) => {
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub(super) struct $name(pub(super) $register);

        impl Vector for $name {
            const SET: InstructionSet = InstructionSet::$name;

            #[inline(never)]
            $(#[$features])*
            unsafe fn apart<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
        }

        impl Not for $name {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self ^ Part { index: 0, vector: PhantomData }.get(&Mask::ALL)
            }
        }

        vector!(@binary $name BitAnd bitand $and);
        vector!(@binary $name BitOr bitor $or);
        vector!(@binary $name BitXor bitxor $xor);
    };
    (@binary $name:ident $trait:ident $method:ident $function:path) => {
        impl $trait for $name {
            type Output = Self;

            #[inline(always)]
            #[allow(unused_unsafe, reason = "the portable functions are safe")]
            fn $method(self, other: Self) -> Self {
                // SAFETY: a vector exists only on a machine with its instruction set.
                Self(unsafe { $function(self.0, other.0) })
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
vector!(#[target_feature(enable = "avx512f,avx512bw,popcnt")] Avx512(__m512i): _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512);
#[cfg(target_arch = "x86_64")]
vector!(#[target_feature(enable = "avx2,popcnt")] Avx2(__m256i): _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256);
#[cfg(target_arch = "aarch64")]
vector!(Neon(uint64x2_t): vandq_u64, vorrq_u64, veorq_u64);
vector!(Portable(u64): BitAnd::bitand, BitOr::bitor, BitXor::bitxor);
