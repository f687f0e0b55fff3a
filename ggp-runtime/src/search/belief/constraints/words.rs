//! Runs a game's scalar code on words whose bits may be unknown.

use std::array;
use std::sync::Arc;

use super::formula::{Bit, Formula};
use crate::Move;
use ggp_core::program::{Binary, Block, Kernel, Op, Unary};

/// The moves that a role may have made in one step. Exactly one of their bits is set.
pub(super) type Alternatives = Vec<(Move, Bit)>;

#[derive(Clone)]
pub(super) enum Word {
    Known(u64),
    Partial(Arc<[Bit; 64]>),
}

impl Word {
    fn of(bit: impl FnMut(usize) -> Bit) -> Self {
        let bits: [Bit; 64] = array::from_fn(bit);
        if bits.iter().any(|&bit| bit != Bit::TRUE && bit != Bit::FALSE) {
            return Self::Partial(Arc::new(bits));
        }
        Self::Known(bits.iter().rev().fold(0, |word, &bit| word << 1 | u64::from(bit == Bit::TRUE)))
    }

    /// The word that `word_of` gives for whichever move was made.
    pub fn by_move(formula: &mut Formula, moves: &Alternatives, word_of: impl Fn(Move) -> u64) -> Self {
        let words: Vec<(u64, Bit)> = moves.iter().map(|&(action, made)| (word_of(action), made)).collect();
        Self::of(|nth| {
            let having = |value| words.iter().filter(move |(word, _)| word >> nth & 1 == value).map(|&(_, made)| made);
            // Either list decides the bit, so the shorter one serves.
            if 2 * having(1).count() <= words.len() { formula.any(having(1)) } else { !formula.any(having(0)) }
        })
    }

    /// Bits past the end are clear.
    pub fn bit(&self, nth: usize) -> Bit {
        match self {
            _ if nth >= 64 => Bit::FALSE,
            Self::Known(word) => Bit::known(word >> nth & 1 == 1),
            Self::Partial(bits) => bits[nth],
        }
    }

    pub fn bits(&self) -> impl Iterator<Item = Bit> {
        (0..64).map(|nth| self.bit(nth))
    }

    fn simplest(&self, formula: &Formula) -> Self {
        match self {
            Self::Known(_) => self.clone(),
            Self::Partial(bits) => Self::of(|nth| formula.simplest(bits[nth])),
        }
    }

    fn unary(&self, op: Unary, formula: &mut Formula) -> Self {
        match (self, op) {
            (&Self::Known(word), _) => Self::Known(op.apply(word)),
            (_, Unary::Not) => Self::of(|nth| !self.bit(nth)),
            (_, Unary::Any) => {
                let any = formula.any(self.bits());
                Self::of(|_| any)
            }
            (_, Unary::Spread(bit)) => Self::of(|_| self.bit(bit.into())),
            (_, Unary::Left(by)) => Self::of(|nth| self.bit(nth.wrapping_sub(by.into()))),
            (_, Unary::Right(by)) => Self::of(|nth| self.bit(nth + usize::from(by))),
        }
    }

    fn binary(&self, op: Binary, other: &Self, formula: &mut Formula) -> Self {
        if let (&Self::Known(a), &Self::Known(b)) = (self, other) {
            return Self::Known(op.apply(a, b));
        }
        Self::of(|nth| {
            let (a, b) = (self.bit(nth), other.bit(nth));
            match op {
                Binary::And => formula.and(a, b),
                Binary::Or => formula.or(a, b),
                Binary::Xor => formula.xor(a, b),
                Binary::AndNot => formula.and(a, !b),
            }
        })
    }
}

/// What kernels work on: a state, then a joint move, then their own slots.
pub(super) struct Frame<'a> {
    pub slots: Vec<Word>,
    state_words: usize,
    table: &'a [u64],
    /// By role. It is empty until the moves are made.
    joint: Vec<Alternatives>,
}

impl<'a> Frame<'a> {
    pub fn new(state: &[Word], slots: u32, table: &'a [u64]) -> Self {
        let mut words = state.to_vec();
        words.resize(slots as usize, Word::Known(0));
        Self { slots: words, state_words: state.len(), table, joint: Vec::new() }
    }

    pub fn play(&mut self, joint: &[Alternatives], formula: &mut Formula) {
        for (slot, moves) in self.slots.iter_mut().skip(self.state_words).zip(joint) {
            *slot = Word::by_move(formula, moves, |action| action.index() as u64);
        }
        self.joint = joint.to_vec();
    }

    /// `None` if the formula's allowance ends first.
    pub fn run(&mut self, kernel: &Kernel, formula: &mut Formula) -> Option<()> {
        for block in &kernel.0 {
            // Recursive rules are unrolled until no world needs another round. In the others a round changes nothing.
            while let again = self.run_once(block, formula)?
                && again != Bit::FALSE
                && formula.solve(&[again])?
            {}
        }
        Some(())
    }

    /// Gives the condition on which the block runs again.
    fn run_once(&mut self, block: &Block, formula: &mut Formula) -> Option<Bit> {
        let mut values: Vec<Word> = Vec::with_capacity(block.ops.len());
        for &op in &block.ops {
            formula.has_more().then_some(())?;
            let value = match op {
                Op::Load(slot) => self.slots[slot as usize].simplest(formula),
                Op::Store(slot, value) => {
                    self.slots[slot as usize] = values[value as usize].clone();
                    Word::Known(0)
                }
                Op::Const(word) => Word::Known(word),
                Op::Unary(op, a) => values[a as usize].unary(op, formula),
                Op::Binary(op, a, b) => values[a as usize].binary(op, &values[b as usize], formula),
                // A lookup reads the operation itself.
                Op::Row { .. } => Word::Known(0),
                Op::Lookup(row, offset) => self.look_up(block.ops[row as usize], offset, formula)?,
                // Only games without percepts have scans, and of those nothing is inferred.
                Op::Scan { .. } => return None,
                Op::Ternary(..) => unreachable!("scalar code is checked to have no operation of lanes"),
            };
            values.push(value);
        }
        Some(block.repeat_while.map_or(Bit::FALSE, |value| formula.any(values[value as usize].bits())))
    }

    fn look_up(&self, row: Op, offset: u32, formula: &mut Formula) -> Option<Word> {
        let Op::Row { slot, rows, width } = row else { return None };
        let moves = self.joint.get((slot as usize).checked_sub(self.state_words)?)?;
        let place = |action: Move| action.index().min(rows as usize - 1) * width as usize + offset as usize;
        Some(Word::by_move(formula, moves, |action| self.table[place(action)]))
    }
}
