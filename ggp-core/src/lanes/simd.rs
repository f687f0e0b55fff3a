//! The choice of vector instructions.

use std::fmt;
use std::str::FromStr;

use super::vector::InstructionSet;

/// Vector instructions that this machine has: `avx512`, `avx2`, `neon` or `portable`.
///
/// All give the same results from the same seed.
///
/// ```
/// use ggp_core::Simd;
///
/// let portable: Simd = "portable".parse()?;
/// assert!(Simd::available().any(|simd| simd == portable));
/// # Ok::<(), ggp_core::UnknownSimd>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Simd(InstructionSet);

impl Simd {
    /// The fastest that this machine has.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self(InstructionSet::Portable))
    }

    /// All that this machine has, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        InstructionSet::ALL.into_iter().filter(|set| set.is_supported()).map(Self)
    }

    /// Runs `work` compiled for these instructions, so that its operations on [`Mask`](crate::Mask)s use them.
    ///
    /// That reaches only inlined code: mark the closure, and what it calls, `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.run(work)
    }

    pub(crate) fn instruction_set(self) -> InstructionSet {
        self.0
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self.0 {
            InstructionSet::Avx512 => "avx512",
            InstructionSet::Avx2 => "avx2",
            InstructionSet::Neon => "neon",
            InstructionSet::Portable => "portable",
        })
    }
}

impl FromStr for Simd {
    type Err = UnknownSimd;

    fn from_str(name: &str) -> Result<Self, UnknownSimd> {
        Self::available()
            .find(|simd| simd.to_string().eq_ignore_ascii_case(name))
            .ok_or_else(|| UnknownSimd(name.into()))
    }
}

/// A name that is not one of this machine's instruction sets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownSimd(String);

impl fmt::Display for UnknownSimd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let available: Vec<String> = Simd::available().map(|simd| simd.to_string()).collect();
        write!(f, "this machine has no instruction set `{}`; it has {}", self.0, available.join(", "))
    }
}

impl std::error::Error for UnknownSimd {}
