//! Runs kernels without rustc: as machine code assembled on the spot where that is possible, and
//! otherwise one operation at a time.

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod assembled;
#[cfg(any(target_arch = "x86_64", test))]
mod fuse;
mod portable;
#[cfg(test)]
mod tests;

use std::ops::Range;

use self::portable::Listing;
use crate::native::scan;
use crate::program::{Block, Bounds, Kernel, Op};
use crate::{Mask, Simd};

/// Scalar kernels with their move table, ready to run.
pub(crate) struct ScalarTape {
    code: Code,
    table: Vec<u64>,
    /// The stages of each kernel. Empty if there are no scans, and `code` has the kernels whole.
    stages: Vec<Vec<Stage>>,
}

#[derive(Clone, Copy)]
enum Stage {
    /// The number of a kernel of the tape's code.
    Code(usize),
    /// A place in the table.
    Scan(usize),
}

/// Lanes kernels, ready to run.
pub(crate) struct LaneTape {
    /// Each block is a kernel of its own here. So it runs on all parts of the masks while it is in the cache.
    code: Code,
    /// The blocks of each kernel.
    kernels: Vec<Range<usize>>,
}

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
        let (mut pieces, mut stages) = (Vec::new(), Vec::new());
        if kernels.iter().flat_map(|kernel| kernel.ops()).any(|op| op.scan().is_some()) {
            stages = kernels.iter().map(|kernel| between_scans(kernel, &mut pieces)).collect();
        }
        let pieces: Vec<&Kernel> = pieces.iter().collect();
        let kernels = if stages.is_empty() { kernels } else { &pieces };
        let bounds = Bounds { slots, table: Some(table.len()) };
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        if let Some(executable) = assembled::assemble(kernels, bounds, None) {
            return Self { code: Code::Assembled(executable), table, stages };
        }
        Self { code: Code::Listed(Listing::new(kernels, bounds.slots)), table, stages }
    }

    /// The length of the frame that it needs, which includes its own scratch space.
    pub(crate) fn slots(&self) -> usize {
        self.code.slots()
    }

    #[inline]
    pub(crate) fn run(&self, kernel: usize, frame: &mut [u64]) {
        let Some(stages) = self.stages.get(kernel) else { return self.run_code(kernel, frame) };
        for &stage in stages {
            match stage {
                Stage::Code(piece) => self.run_code(piece, frame),
                Stage::Scan(start) => _ = scan(frame, &self.table, start),
            }
        }
    }

    #[inline]
    fn run_code(&self, kernel: usize, frame: &mut [u64]) {
        match &self.code {
            Code::Listed(listing) => listing.run(kernel, frame, &self.table),
            #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
            Code::Assembled(executable) => executable.run_words(kernel, frame, &self.table),
        }
    }
}

/// The stages of `kernel`. Its code between the scans is added to `pieces`.
fn between_scans(kernel: &Kernel, pieces: &mut Vec<Kernel>) -> Vec<Stage> {
    let scans = |block: &Block| block.ops.first().and_then(Op::scan).is_some();
    let (blocks, mut stages) = (Vec::from_iter(kernel.0.iter().filter(|block| !block.ops.is_empty())), Vec::new());
    for run in blocks.chunk_by(|a, b| scans(a) == scans(b)) {
        if scans(run[0]) {
            stages.extend(run.iter().flat_map(|block| &block.ops).filter_map(Op::scan).map(Stage::Scan));
        } else {
            stages.push(Stage::Code(pieces.len()));
            pieces.push(Kernel(run.iter().copied().cloned().collect()));
        }
    }
    stages
}

impl LaneTape {
    /// The kernels must be within `slots`.
    pub(crate) fn new(kernels: &[&Kernel], slots: usize, simd: Simd) -> Self {
        let mut blocks = Vec::new();
        let split = |kernel: &&Kernel| {
            blocks.extend(kernel.0.iter().map(|block| Kernel(vec![block.clone()])));
            blocks.len() - kernel.0.len()..blocks.len()
        };
        let kernels = kernels.iter().map(split).collect();
        let blocks: Vec<&Kernel> = blocks.iter().collect();
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        if let Some(executable) = assembled::assemble(&blocks, Bounds { slots, table: None }, Some(simd)) {
            return Self { code: Code::Assembled(executable), kernels };
        }
        // Rust compiles the listing's masks to the target's baseline vectors.
        let _ = simd;
        Self { code: Code::Listed(Listing::new(&blocks, slots)), kernels }
    }

    /// The length of the frame that it needs, which includes its own scratch space.
    pub(crate) fn slots(&self) -> usize {
        self.code.slots()
    }

    #[inline]
    pub(crate) fn run(&self, kernel: usize, frame: &mut [Mask]) {
        for block in self.kernels[kernel].clone() {
            match &self.code {
                Code::Listed(listing) => listing.run(block, frame, &[]),
                #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
                Code::Assembled(executable) => executable.run_lanes(block, frame),
            }
        }
    }
}
