//! Runs kernels without rustc: as machine code assembled on the spot where that is possible, and
//! otherwise one operation at a time.

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod assembled;
#[cfg(any(target_arch = "x86_64", test))]
mod fuse;
mod portable;
#[cfg(test)]
mod tests;

use self::portable::Listing;
use crate::Simd;
use crate::native::Mask;
use crate::program::{Bounds, Kernel};

/// Scalar kernels with their move table, ready to run.
pub(crate) struct ScalarTape {
    code: Code,
    table: Vec<u64>,
}

/// Lanes kernels, ready to run.
pub(crate) struct LaneTape(Code);

enum Code {
    Listed(Listing),
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    Assembled(assembled::Executable),
}

impl Code {
    fn slots(&self) -> usize {
        match self {
            Self::Listed(listing) => listing.slots(),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            Self::Assembled(executable) => executable.slots(),
        }
    }
}

impl ScalarTape {
    /// The kernels must be within `slots` and the table.
    pub(crate) fn new(kernels: &[&Kernel], slots: usize, table: Vec<u64>) -> Self {
        let bounds = Bounds { slots, table: Some(table.len()) };
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        if let Some(executable) = assembled::assemble(kernels, bounds, None) {
            return Self { code: Code::Assembled(executable), table };
        }
        Self { code: Code::Listed(Listing::new(kernels, bounds.slots)), table }
    }

    /// The length of the frame that it needs, which includes its own scratch space.
    pub(crate) fn slots(&self) -> usize {
        self.code.slots()
    }

    #[inline]
    pub(crate) fn run(&self, kernel: usize, frame: &mut [u64]) {
        match &self.code {
            Code::Listed(listing) => listing.run(kernel, frame, &self.table),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            Code::Assembled(executable) => executable.run_words(kernel, frame, &self.table),
        }
    }
}

impl LaneTape {
    /// The kernels must be within `slots`.
    pub(crate) fn new(kernels: &[&Kernel], slots: usize, simd: Simd) -> Self {
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        if let Some(executable) = assembled::assemble(kernels, Bounds { slots, table: None }, Some(simd)) {
            return Self(Code::Assembled(executable));
        }
        // Rust compiles the listing's masks to the target's baseline vectors.
        let _ = simd;
        Self(Code::Listed(Listing::new(kernels, slots)))
    }

    /// The length of the frame that it needs, which includes its own scratch space.
    pub(crate) fn slots(&self) -> usize {
        self.0.slots()
    }

    #[inline]
    pub(crate) fn run(&self, kernel: usize, frame: &mut [Mask]) {
        match &self.0 {
            Code::Listed(listing) => listing.run(kernel, frame, &[]),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            Code::Assembled(executable) => executable.run_lanes(kernel, frame),
        }
    }
}
