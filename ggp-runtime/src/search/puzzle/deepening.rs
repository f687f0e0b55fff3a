//! Iterative deepening over a puzzle's states.

use super::Trail;
use crate::Move;
use crate::search::{Budget, DEEPEST, Frames, StateTable};

#[derive(Default)]
pub(super) struct Deepening {
    /// The depth of the pass under way. A pass that is interrupted starts again.
    horizon: u32,
    /// The fewest moves in which this pass has reached each state.
    reached: StateTable<u32>,
    met_horizon: bool,
    frames: Frames,
    path: Vec<Move>,
}

impl Deepening {
    /// Goes on searching, and says whether every state has been seen.
    pub fn run(&mut self, trail: &mut Trail, budget: &mut Budget, memory: usize) -> bool {
        loop {
            self.reached = StateTable::default();
            self.path.clear();
            self.met_horizon = false;
            trail.machine.load(&trail.root);
            if self.visit(trail, budget, memory).is_none() {
                return false;
            }
            if !self.met_horizon {
                return true;
            }
            self.horizon = (self.horizon + 1).min(DEEPEST);
        }
    }

    fn visit(&mut self, trail: &mut Trail, budget: &mut Budget, memory: usize) -> Option<()> {
        let depth = self.path.len() as u32;
        if self.reached.get(trail.machine.state()).is_some_and(|&before| before <= depth) {
            return Some(());
        }
        let Some(mut frame) = self.frames.open(&mut *trail.machine) else {
            trail.finish(|| self.path.clone());
            return Some(());
        };
        if self.reached.bytes() < memory {
            self.reached.insert(&frame.state, depth);
        }
        self.met_horizon |= depth == self.horizon;
        for number in 0..if depth < self.horizon { frame.width() } else { 0 } {
            trail.may_step(budget).then_some(())?;
            frame.play(&mut *trail.machine, number);
            self.path.push(frame.joint[0]);
            self.visit(trail, budget, memory)?;
            self.path.pop();
        }
        self.frames.close(frame);
        Some(())
    }
}
