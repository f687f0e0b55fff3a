//! Vectors as numbers, for the sampler.

#![allow(unsafe_code, reason = "instructions that are found at run time")]

#[cfg(target_arch = "aarch64")]
use std::arch::aarch64::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

#[cfg(target_arch = "aarch64")]
use super::vector::Neon;
use super::vector::Portable;
#[cfg(target_arch = "x86_64")]
use super::vector::{Avx2, Avx512};
use super::vector::{InstructionSet, Part, Vector};
use crate::Simd;

/// A vector as words of 64 bits, or as *fields* of 16.
pub(super) trait Arithmetic: Vector {
    /// Shifts each word by less than 64.
    fn left(self, bits: i32) -> Self;
    fn right(self, bits: i32) -> Self;
    /// Adds word to word.
    fn plus(self, other: Self) -> Self;
    /// The upper byte of each field, as a field.
    fn upper_bytes(self) -> Self;
    /// The lower 16 bits of each product of fields.
    fn times_low(self, other: Self) -> Self;
    fn times_high(self, other: Self) -> Self;
}

/// Work that is written once for all vectors.
pub(super) trait VectorWork {
    /// It must be `#[inline(always)]`.
    fn run<V: Arithmetic>(&mut self, part: Part<V>);

    /// Runs on each part of the masks in turn.
    #[inline(always)]
    fn run_with(&mut self, simd: Simd) {
        match simd.instruction_set() {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => each_part::<Avx512>(self),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => each_part::<Avx2>(self),
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon => each_part::<Neon>(self),
            _ => each_part::<Portable>(self),
        }
    }
}

#[inline(always)]
fn each_part<V: Arithmetic>(work: &mut (impl VectorWork + ?Sized)) {
    Part::<V>::each(|part| {
        part.apart(
            #[inline(always)]
            || work.run(part),
        );
    });
}

macro_rules! arithmetic {
    ($name:ident: $($method:ident($a:ident $(, $b:ident)? $(; $bits:ident)?) = $body:expr;)*) => {
        impl Arithmetic for $name {$(
            #[inline(always)]
            #[allow(unused_unsafe, reason = "the portable functions are safe")]
            fn $method(self $(, $b: Self)? $(, $bits: i32)?) -> Self {
                let $a = self.0;
                $(let $b = $b.0;)?
                // SAFETY: a vector exists only on a machine with its instruction set.
                Self(unsafe { $body })
            }
        )*}
    };
}

#[cfg(target_arch = "x86_64")]
arithmetic! { Avx512:
    left(a; bits) = _mm512_sll_epi64(a, _mm_cvtsi32_si128(bits));
    right(a; bits) = _mm512_srl_epi64(a, _mm_cvtsi32_si128(bits));
    plus(a, b) = _mm512_add_epi64(a, b);
    upper_bytes(a) = _mm512_srli_epi16::<8>(a);
    times_low(a, b) = _mm512_mullo_epi16(a, b);
    times_high(a, b) = _mm512_mulhi_epu16(a, b);
}

#[cfg(target_arch = "x86_64")]
arithmetic! { Avx2:
    left(a; bits) = _mm256_sll_epi64(a, _mm_cvtsi32_si128(bits));
    right(a; bits) = _mm256_srl_epi64(a, _mm_cvtsi32_si128(bits));
    plus(a, b) = _mm256_add_epi64(a, b);
    upper_bytes(a) = _mm256_srli_epi16::<8>(a);
    times_low(a, b) = _mm256_mullo_epi16(a, b);
    times_high(a, b) = _mm256_mulhi_epu16(a, b);
}

#[cfg(target_arch = "aarch64")]
arithmetic! { Neon:
    left(a; bits) = vshlq_u64(a, vdupq_n_s64(bits.into()));
    right(a; bits) = vshlq_u64(a, vdupq_n_s64((-bits).into()));
    plus(a, b) = vaddq_u64(a, b);
    upper_bytes(a) = vreinterpretq_u64_u16(vshrq_n_u16::<8>(vreinterpretq_u16_u64(a)));
    times_low(a, b) = vreinterpretq_u64_u16(vmulq_u16(vreinterpretq_u16_u64(a), vreinterpretq_u16_u64(b)));
    times_high(a, b) = {
        let (a, b) = (vreinterpretq_u16_u64(a), vreinterpretq_u16_u64(b));
        let (first, second) = (vmull_u16(vget_low_u16(a), vget_low_u16(b)), vmull_high_u16(a, b));
        vreinterpretq_u64_u16(vuzp2q_u16(vreinterpretq_u16_u32(first), vreinterpretq_u16_u32(second)))
    };
}

arithmetic! { Portable:
    left(a; bits) = a << bits;
    right(a; bits) = a >> bits;
    plus(a, b) = a.wrapping_add(b);
    upper_bytes(a) = a >> 8 & 0x00ff_00ff_00ff_00ff;
    times_low(a, b) = products(a, b, 0);
    times_high(a, b) = products(a, b, 16);
}

/// The 16 bits from `first` on of each product of fields.
#[inline(always)]
fn products(a: u64, b: u64, first: u32) -> u64 {
    let field = |at: u32| (((a >> at & 0xffff) * (b >> at & 0xffff)) >> first & 0xffff) << at;
    field(0) | field(16) | field(32) | field(48)
}
