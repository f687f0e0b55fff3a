//! One state of a ground game, in the frame that its scalar kernels work on.

use std::sync::Arc;

use super::perceiver::Perceiver;
use super::{Code, PADDING};
use crate::backend::ScalarTape;
use crate::native::{Bits, Dice, Run, ones, pick, with_best_bits};
use crate::program::{Choice, Frame, Program, ScalarProgram};
use crate::{Ending, MAX_PLAYOUT_LENGTH, Machine, Move, Percept, Playout, Rng, Role, Scores};

const LOOK: usize = 0;
const ADVANCE: usize = 1;
const SCORE: usize = 2;

pub(super) struct GroundMachine {
    code: Arc<Code>,
    layout: Frame,
    frame: Vec<u64>,
    looked: bool,
    scored: bool,
    legal: Vec<Move>,
    /// The frame of the last state that [`Machine::advance_from`] was given, as `look` left it.
    parent: Vec<u64>,
    /// Made when first needed.
    perceiver: Option<Box<Perceiver>>,
}

impl GroundMachine {
    pub(super) fn new(code: Arc<Code>) -> Self {
        let program = &code.program;
        let mut frame = program.initial.clone();
        frame.resize(code.scalar_tape().map_or(program.scalar.slots as usize, ScalarTape::slots) + PADDING, 0);
        let legal = Vec::with_capacity(program.moves.iter().map(Vec::len).max().unwrap_or(0));
        let (layout, parent) = (program.frame(), Vec::new());
        Self { layout, code, frame, looked: false, scored: false, legal, parent, perceiver: None }
    }

    #[inline]
    fn run(&mut self, stage: usize) {
        match self.code.scalar.get() {
            Some(tape) => {
                tape.run(self.code.program.phase_of(&self.frame) * ScalarProgram::STAGES + stage, &mut self.frame)
            }
            None => self.code.native.step(stage, &mut self.frame),
        }
    }

    #[inline]
    fn look(&mut self) {
        if !std::mem::replace(&mut self.looked, true) {
            self.run(LOOK);
        }
    }

    #[inline]
    fn forget(&mut self) {
        (self.looked, self.scored) = (false, false);
    }
}

impl Machine for GroundMachine {
    fn role_count(&self) -> usize {
        self.layout.roles
    }

    fn load(&mut self, state: &[u64]) {
        let length = state.len().min(self.layout.state);
        self.frame[..length].copy_from_slice(&state[..length]);
        self.forget();
    }

    fn state(&self) -> &[u64] {
        &self.frame[..self.layout.state]
    }

    fn is_terminal(&mut self) -> bool {
        self.look();
        self.frame[self.layout.terminal()] != 0
    }

    fn legal(&mut self, role: Role) -> &[Move] {
        self.look();
        let program = &self.code.program;
        self.legal.clear();
        match program.scalar.phases[program.phase_of(&self.frame)].choices.get(role.index()) {
            Some(Choice::Forced(action)) => self.legal.push(*action),
            Some(Choice::Among { slot, moves, .. }) => {
                for (&word, moves) in self.frame[*slot as usize..].iter().zip(moves) {
                    self.legal.extend(ones(word).map(|bit| Move::new(moves[bit] as usize)));
                }
            }
            None => {}
        }
        &self.legal
    }

    fn percepts(&mut self, role: Role, joint: &[Move]) -> &[Percept] {
        if self.perceiver.is_none() && self.code.program.percepts.is_some() {
            self.perceiver = Perceiver::new(&self.code);
        }
        let state = &self.frame[..self.layout.state];
        self.perceiver.as_mut().map_or(&[], |perceiver| perceiver.percepts(&self.code, state, role, joint))
    }

    fn advance(&mut self, joint: &[Move]) {
        self.look();
        for (slot, action) in self.frame[self.layout.played(0)..self.layout.terminal()].iter_mut().zip(joint) {
            *slot = action.index() as u64;
        }
        self.run(ADVANCE);
        self.forget();
    }

    fn advance_from(&mut self, state: &[u64], joint: &[Move]) {
        // For a few words, a loop is quicker than a call of `memcmp`.
        if self.parent.len() > state.len() && state.iter().zip(&self.parent).all(|(new, old)| new == old) {
            self.frame[..self.parent.len()].copy_from_slice(&self.parent);
            self.looked = true;
        } else {
            self.load(state);
            self.look();
            self.frame[..self.code.program.scalar.slots as usize].clone_into(&mut self.parent);
        }
        self.advance(joint);
    }

    #[inline]
    fn scores(&mut self, role: Role) -> Scores {
        if role.index() >= self.layout.roles {
            return Scores::default();
        }
        if !std::mem::replace(&mut self.scored, true) {
            self.run(SCORE);
        }
        let slot = self.layout.scores(role.index());
        Scores::from_words([self.frame[slot], self.frame[slot + 1]])
    }

    fn playout(&mut self, rng: &mut Rng) -> Playout {
        self.forget();
        let (code, frame, dice) = (&*self.code, &mut self.frame[..], Dice::new(rng.next_u64()));
        let Run { length, stuck } = match code.scalar.get() {
            Some(tape) => with_best_bits(
                false,
                #[inline(always)]
                |bits| playout_on_tape(&code.program, tape, frame, bits, dice),
            ),
            None => code.native.playout(frame, dice, MAX_PLAYOUT_LENGTH).unwrap_or(Run { length: 0, stuck: true }),
        };
        let ending = match length {
            _ if stuck => Ending::Stuck,
            MAX_PLAYOUT_LENGTH => Ending::TooLong,
            _ => Ending::Terminal,
        };
        Playout { length, ending }
    }
}

#[inline(always)]
fn playout_on_tape(program: &Program, tape: &ScalarTape, frame: &mut [u64], bits: Bits, mut dice: Dice) -> Run {
    let (layout, mut phase) = (program.frame(), program.phase_of(frame));
    for length in 0..MAX_PLAYOUT_LENGTH {
        tape.run(phase * ScalarProgram::STAGES + LOOK, frame);
        if frame[layout.terminal()] != 0 {
            return Run { length, stuck: false };
        }
        for (role, choice) in program.scalar.phases[phase].choices.iter().enumerate() {
            // The code of a phase does not read a forced move.
            if let Choice::Among { slot, moves, likely } = choice {
                match pick(bits, &frame[*slot as usize..][..moves.len()], likely, moves, &mut dice) {
                    Some(action) => frame[layout.played(role)] = action,
                    None => return Run { length, stuck: true },
                }
            }
        }
        tape.run(phase * ScalarProgram::STAGES + ADVANCE, frame);
        phase = if phase + 1 == program.period() { 0 } else { phase + 1 };
    }
    Run { length: MAX_PLAYOUT_LENGTH, stuck: false }
}
