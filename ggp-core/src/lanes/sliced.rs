//! A different state in every lane, kept outside as one mask for each bit of a state.

use super::Lanes;
use crate::Mask;
use crate::program::LaneFrame;

impl Lanes {
    /// Stops every lane, and starts those of `lanes` that are in the same phase as the first of them. Returns those.
    ///
    /// `bits` has a mask for each bit of a state's words, with the lanes in which it is set. If it has too few, no lane
    /// starts.
    pub fn load(&mut self, lanes: Mask, bits: &[Mask]) -> Mask {
        let (program, phase_bits) = (&self.code.program, self.phase_bits());
        self.frame[LaneFrame::RUNNING] = Mask::NONE;
        let (Some(first), Some(phases)) = (lanes.iter().next(), bits.get(phase_bits)) else { return Mask::NONE };
        let phase = phases.iter().rev().fold(0, |phase, bit| 2 * phase + usize::from(bit.contains(first)));
        let started = phases.iter().fold(lanes, |alike, &bit| alike & if bit.contains(first) { bit } else { !bit });
        self.phase = phase.min(program.period() - 1);
        for (fact, &bit) in self.frame[self.layout.facts()].iter_mut().zip(&program.lanes.fact_bits) {
            *fact = bits[bit as usize] & started;
        }
        self.frame[LaneFrame::RUNNING] = started;
        self.ages.start(started, Mask::NONE);
        started
    }

    /// Writes the [state](Lanes::state) of each running lane into `bits`, which are as [`Lanes::load`] takes them.
    pub fn store(&self, bits: &mut [Mask]) {
        let running = self.running();
        let mut write = |bit: usize, value: Mask| {
            bits.get_mut(bit).into_iter().for_each(|mask| *mask = (*mask & !running) | (value & running));
        };
        for (&fact, &bit) in self.frame[self.layout.facts()].iter().zip(&self.code.program.lanes.fact_bits) {
            write(bit as usize, fact);
        }
        for (place, bit) in self.phase_bits().enumerate() {
            write(bit, if self.phase >> place & 1 == 1 { Mask::ALL } else { Mask::NONE });
        }
    }

    /// The last word of a state is its phase.
    fn phase_bits(&self) -> std::ops::Range<usize> {
        let (program, first) = (&self.code.program, 64 * (self.code.program.initial.len() - 1));
        first..first + program.period().next_power_of_two().ilog2() as usize
    }
}
