//! A role's history as one formula, in which the moves that it did not see are the unknowns.

use std::collections::BTreeMap;

use super::formula::{Bit, Formula};
use super::words::{Alternatives, Frame, Word};
use crate::search::belief::Seen;
use crate::{Move, Percept, Rng, Role};
use ggp_core::program::{Choice, Program};

/// The formula's solutions are exactly the lines of legal play on which the role does and sees what it did and saw.
pub(super) struct Unrolling {
    pub formula: Formula,
    role: Role,
    /// After the steps so far.
    state: Vec<Word>,
    phase: usize,
    /// For each step, and each role.
    steps: Vec<Vec<Alternatives>>,
}

impl Unrolling {
    pub fn new(program: &Program, state: &[u64], role: Role, rng: &mut Rng) -> Self {
        let (phase, state) = (program.phase_of(state), state.iter().copied().map(Word::Known).collect());
        Self { formula: Formula::new(rng), role, state, phase, steps: Vec::new() }
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    /// Adds one step. `None` if the allowance ends first, and then the same step may be given again.
    pub fn extend(&mut self, program: &Program, seen: &Seen) -> Option<()> {
        let code = &program.scalar.phases[self.phase];
        let (mut frame, is_terminal) = self.look(program)?;
        self.formula.require(&[!is_terminal]);
        let mut joint = Vec::new();
        for (role, choice) in Role::all(code.choices.len()).zip(&code.choices) {
            let mut legal = self.legal(choice, &frame);
            legal.retain(|&action, _| role != self.role || action == seen.action);
            joint.push(self.one_of(legal));
        }
        self.perceive(program, &joint, &seen.percepts)?;

        // Percepts often give a move away, and then the next state needs no gates for the others.
        self.formula.propagate();
        for moves in &mut joint {
            moves.iter_mut().for_each(|(_, made)| *made = self.formula.simplest(*made));
            moves.retain(|&(_, made)| made != Bit::FALSE);
        }
        frame.play(&joint, &mut self.formula);
        frame.run(&code.advance, &mut self.formula)?;
        self.state = frame.slots[..self.state.len()].to_vec();
        // Only what the solver knows of can be found to be forced.
        for bit in self.state.iter().flat_map(Word::bits) {
            self.formula.encode(bit);
        }
        self.phase = (self.phase + 1) % program.period();
        self.steps.push(joint);
        Some(())
    }

    /// Whether the game is over after the steps so far.
    pub fn is_terminal(&mut self, program: &Program) -> Option<Bit> {
        self.look(program).map(|(_, is_terminal)| is_terminal)
    }

    /// The joint moves of a line on which all of `assumed` hold, unless there is none or the allowance ends first.
    pub fn line(&mut self, assumed: &[Bit]) -> Option<Vec<Vec<Move>>> {
        self.formula.solve(assumed)?.then_some(())?;
        let made = |moves: &Alternatives| moves.iter().find(|&&(_, made)| self.formula.is_set(made)).map(|it| it.0);
        self.steps.iter().map(|joint| joint.iter().map(made).collect()).collect()
    }

    /// For each move that is not yet known to have been made or not, the condition that it was.
    pub fn open_moves(&self) -> Vec<Bit> {
        let moves = self.steps.iter().flatten().flatten().map(|&(_, made)| self.formula.simplest(made));
        moves.filter(|&made| made != Bit::TRUE && made != Bit::FALSE).collect()
    }

    fn look<'a>(&mut self, program: &'a Program) -> Option<(Frame<'a>, Bit)> {
        let mut frame = Frame::new(&self.state, program.scalar.slots, &program.scalar.table);
        frame.run(&program.scalar.phases[self.phase].look, &mut self.formula)?;
        let is_terminal = self.formula.any(frame.slots[program.frame().terminal()].bits());
        Some((frame, is_terminal))
    }

    /// The moves that may be legal, each with the condition that it is.
    fn legal(&mut self, choice: &Choice, frame: &Frame<'_>) -> BTreeMap<Move, Bit> {
        let (slot, moves) = match choice {
            Choice::Forced(action) => return BTreeMap::from([(*action, Bit::TRUE)]),
            Choice::Among { slot, moves, .. } => (*slot as usize, moves),
        };
        let mut legal = BTreeMap::new();
        let bits = frame.slots[slot..].iter().flat_map(Word::bits);
        for (&number, bit) in moves.iter().flatten().zip(bits).filter(|&(_, bit)| bit != Bit::FALSE) {
            let condition = legal.entry(Move::new(number as usize)).or_insert(Bit::FALSE);
            *condition = self.formula.or(*condition, bit);
        }
        legal
    }

    /// Requires that exactly one move is made, and that it is legal.
    fn one_of(&mut self, legal: BTreeMap<Move, Bit>) -> Alternatives {
        let (mut moves, mut is_earlier_made) = (Vec::new(), Bit::FALSE);
        for (action, is_legal) in legal {
            let made = self.formula.unknown();
            self.formula.require(&[!made, is_legal]);
            self.formula.require(&[!made, !is_earlier_made]);
            is_earlier_made = self.formula.or(is_earlier_made, made);
            moves.push((action, made));
        }
        self.formula.require(&[is_earlier_made]);
        if let [(_, made)] = &mut moves[..] {
            *made = Bit::TRUE;
        }
        moves
    }

    /// Requires that `joint` shows the role these percepts and no others.
    fn perceive(&mut self, program: &Program, joint: &[Alternatives], percepts: &[Percept]) -> Option<()> {
        let (code, slots) = (program.percepts.as_ref()?, program.percept_slots().nth(self.role.index())?);
        let mut frame = Frame::new(&self.state, code.slots, &code.table);
        frame.play(joint, &mut self.formula);
        frame.run(&code.phases[self.phase], &mut self.formula)?;
        for (number, shown) in frame.slots[slots].iter().flat_map(Word::bits).enumerate() {
            let was_seen = percepts.binary_search(&Percept::new(number)).is_ok();
            self.formula.require(&[if was_seen { shown } else { !shown }]);
        }
        Some(())
    }
}
