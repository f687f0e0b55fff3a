//! The percepts of one step, in the frame that their kernels work on.

use std::ops::Range;

use super::Code;
use crate::backend::ScalarTape;
use crate::native::ones;
use crate::{Move, Percept, Role};

/// It runs the kernel once for a state and a joint move, however many roles are asked about.
pub(super) struct Perceiver {
    frame: Vec<u64>,
    /// Where each role's percepts are.
    slots: Vec<Range<usize>>,
    /// Whether they are those of the state and the moves in the frame.
    is_current: bool,
    found: Vec<Percept>,
}

impl Perceiver {
    /// `None` if the game has no `sees`.
    #[cold]
    pub(super) fn new(code: &Code) -> Option<Box<Self>> {
        let percepts = code.program.percepts.as_ref()?;
        Some(Box::new(Self {
            frame: vec![0; code.percept_tape().map_or(percepts.slots as usize, ScalarTape::slots) + super::PADDING],
            slots: code.program.percept_slots().collect(),
            is_current: false,
            found: Vec::with_capacity(percepts.terms.iter().map(Vec::len).max().unwrap_or(0)),
        }))
    }

    #[inline]
    pub(super) fn percepts(&mut self, code: &Code, state: &[u64], role: Role, joint: &[Move]) -> &[Percept] {
        let played = joint.iter().take(self.slots.len()).map(|action| action.index() as u64);
        for (slot, word) in self.frame.iter_mut().zip(state.iter().copied().chain(played)) {
            self.is_current &= std::mem::replace(slot, word) == word;
        }
        if !std::mem::replace(&mut self.is_current, true) {
            match code.percept_tape() {
                Some(tape) => tape.run(code.program.phase_of(state), &mut self.frame),
                None => code.native.perceive(&mut self.frame),
            }
        }
        self.found.clear();
        for (nth, &word) in self.frame[self.slots.get(role.index()).cloned().unwrap_or_default()].iter().enumerate() {
            self.found.extend(ones(word).map(|bit| Percept::new(64 * nth + bit)));
        }
        &self.found
    }
}
