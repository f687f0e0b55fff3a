//! The entry points of generated code, in a form that can cross from one build of Rust to another.

#![allow(unsafe_code, reason = "slices cross the C calling convention as pointers")]

use super::pick::{Bits, Dice, with_best_bits};

/// The scalar code of a game. Each function finds the phase in the frame, and ignores a frame that is too short.
pub trait ScalarKernels {
    /// Whether a step is mostly the same work in several directions, which rustc can do at once.
    const WANTS_VECTORS: bool;

    /// Finds whether the state is terminal, and the legal moves.
    fn look(frame: &mut [u64]);
    /// After `look`, turns the state into the next one.
    fn advance(frame: &mut [u64]);
    /// Finds the goals.
    fn score(frame: &mut [u64]);
    /// Plays at most `limit` uniformly random joint moves. Only the state is left valid.
    fn playout(frame: &mut [u64], bits: Bits, dice: Dice, limit: u32) -> Run;
}

/// The code of a game's `sees`.
pub trait PerceptKernels {
    /// Finds every role's percepts. It finds the phase in the frame, and ignores a frame that is too short.
    fn perceive(frame: &mut [u64]);
}

/// How a playout went.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Run {
    /// The number of joint moves played.
    pub length: u32,
    /// Whether it stopped because a role had no move.
    pub stuck: bool,
}

type Step = unsafe extern "C" fn(*mut u64, usize);
type Playout = unsafe extern "C" fn(*mut u64, usize, Dice, u32) -> Run;

/// The kernels that rustc built for a game. The tape runs whatever is missing here, and the lanes.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Native {
    /// Changes whenever this layout or its meaning does.
    version: u32,
    steps: [Option<Step>; 3],
    playout: Option<Playout>,
    perceive: Option<Step>,
}

impl Native {
    /// No kernels.
    pub const NONE: Self = Self { version: 4, steps: [None; 3], playout: None, perceive: None };

    /// Adds scalar kernels.
    #[must_use]
    pub const fn with_scalar<K: ScalarKernels>(mut self) -> Self {
        unsafe extern "C" fn step<K: ScalarKernels, const STAGE: usize>(frame: *mut u64, length: usize) {
            // SAFETY: `Native::step` passes the parts of a slice.
            [K::look, K::advance, K::score][STAGE](unsafe { std::slice::from_raw_parts_mut(frame, length) });
        }
        unsafe extern "C" fn playout<K: ScalarKernels>(frame: *mut u64, length: usize, dice: Dice, limit: u32) -> Run {
            // SAFETY: `Native::playout` passes the parts of a slice.
            let frame = unsafe { std::slice::from_raw_parts_mut(frame, length) };
            with_best_bits(
                K::WANTS_VECTORS,
                #[inline(always)]
                |bits| K::playout(frame, bits, dice, limit),
            )
        }
        self.steps = [Some(step::<K, 0>), Some(step::<K, 1>), Some(step::<K, 2>)];
        self.playout = Some(playout::<K>);
        self
    }

    /// Adds the kernels for percepts.
    #[must_use]
    pub const fn with_percepts<K: PerceptKernels>(mut self) -> Self {
        unsafe extern "C" fn perceive<K: PerceptKernels>(frame: *mut u64, length: usize) {
            // SAFETY: `Native::perceive` passes the parts of a slice.
            K::perceive(unsafe { std::slice::from_raw_parts_mut(frame, length) });
        }
        self.perceive = Some(perceive::<K>);
        self
    }

    /// Whether a table from a library has the layout that this build expects.
    pub fn is_current(&self) -> bool {
        self.version == Self::NONE.version
    }

    pub(crate) fn has_scalar(&self) -> bool {
        self.playout.is_some()
    }

    pub(crate) fn has_percepts(&self) -> bool {
        self.perceive.is_some()
    }

    /// Runs `look`, `advance` or `score`, by number.
    #[inline]
    pub(crate) fn step(&self, stage: usize, frame: &mut [u64]) {
        if let Some(step) = self.steps[stage] {
            // SAFETY: the function only puts the slice together again.
            unsafe { step(frame.as_mut_ptr(), frame.len()) }
        }
    }

    #[inline]
    pub(crate) fn playout(&self, frame: &mut [u64], dice: Dice, limit: u32) -> Option<Run> {
        // SAFETY: the function only puts the slice together again.
        self.playout.map(|playout| unsafe { playout(frame.as_mut_ptr(), frame.len(), dice, limit) })
    }

    #[inline]
    pub(crate) fn perceive(&self, frame: &mut [u64]) {
        if let Some(perceive) = self.perceive {
            // SAFETY: the function only puts the slice together again.
            unsafe { perceive(frame.as_mut_ptr(), frame.len()) }
        }
    }
}
