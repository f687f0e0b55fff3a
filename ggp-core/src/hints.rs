//! What a reader of the rules can tell a search, in terms of the bits of a state.

use crate::{BitSet, Role, Scores};

/// Structures of a game that save a search work. Bits are numbered as in [`Game::fact_bits`](crate::Game::fact_bits).
///
/// A search trusts them: a false hint can make it report a wrong value, though never play an illegal move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hints {
    pub(crate) counter: Option<StepCounter>,
    pub(crate) subgames: Vec<BitSet>,
    pub(crate) ceilings: Vec<Ceiling>,
    pub(crate) symmetries: Vec<BitSymmetry>,
    pub(crate) scopes: Vec<Scope>,
}

/// A few facts that one instance of a rule reads together, such as the cells of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scope {
    /// Scopes of the same kind come from rules for one relation.
    pub kind: usize,
    /// The facts. Of those that differ only in their last argument, one may stand for all.
    pub bits: Vec<usize>,
}

/// An exchange of bits and roles, after which each role's prospects belong to its image.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BitSymmetry {
    /// Each bit that moves, with its image.
    pub bits: Vec<(usize, usize)>,
    /// The image of each role.
    pub roles: Vec<Role>,
}

/// No score above `score` can follow a state that has one of the bits `set`, or lacks one of `clear`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ceiling {
    pub score: u8,
    pub set: BitSet,
    pub clear: BitSet,
}

impl Hints {
    /// Each bit of `steps` holds after its number of steps, and no rule but its own reads one before step `horizon`.
    ///
    /// Several counters make one, with the lowest horizon.
    #[must_use]
    pub fn with_counter(mut self, steps: impl IntoIterator<Item = (usize, u32)>, horizon: u32) -> Self {
        let counter = self.counter.get_or_insert(StepCounter { horizon, ..StepCounter::default() });
        counter.horizon = counter.horizon.min(horizon);
        for (bit, step) in steps {
            counter.bits.insert(bit);
            counter.steps.resize(counter.steps.len().max(bit + 1), 0);
            counter.steps[bit] = step;
        }
        self
    }

    /// These bits are a part of the game that the other such parts do not affect.
    #[must_use]
    pub fn with_subgame(mut self, bits: impl IntoIterator<Item = usize>) -> Self {
        self.subgames.push(bits.into_iter().collect());
        self
    }

    /// Once `bit` has `value`, the role of a puzzle can score no more than `score`.
    #[must_use]
    pub fn with_ceiling(mut self, bit: usize, value: bool, score: u8) -> Self {
        let place = self.ceilings.binary_search_by_key(&score, |ceiling| ceiling.score).unwrap_or_else(|place| {
            self.ceilings.insert(place, Ceiling { score, ..Ceiling::default() });
            place
        });
        let ceiling = &mut self.ceilings[place];
        if value { &mut ceiling.set } else { &mut ceiling.clear }.insert(bit);
        self
    }

    /// The game is the same when each of `bits` goes to its partner, and the first role to the first of `roles`, and so on.
    ///
    /// Only learning uses this, so a false one costs strength alone.
    #[must_use]
    pub fn with_symmetry(
        mut self,
        bits: impl IntoIterator<Item = (usize, usize)>,
        roles: impl IntoIterator<Item = Role>,
    ) -> Self {
        self.symmetries.push(BitSymmetry { bits: Vec::from_iter(bits), roles: Vec::from_iter(roles) });
        self
    }

    /// These bits matter together, in the same way as the other scopes of this `kind`. Only learning uses this.
    #[must_use]
    pub fn with_scope(mut self, kind: usize, bits: impl IntoIterator<Item = usize>) -> Self {
        self.scopes.push(Scope { kind, bits: Vec::from_iter(bits) });
        self
    }

    /// The scopes that were given.
    pub fn scopes(&self) -> &[Scope] {
        &self.scopes
    }

    /// The symmetries that were given. Doing one after another gives more.
    pub fn symmetries(&self) -> &[BitSymmetry] {
        &self.symmetries
    }

    /// The step counter, if there is one.
    pub fn counter(&self) -> Option<&StepCounter> {
        self.counter.as_ref()
    }

    /// The bits of each subgame.
    pub fn subgames(&self) -> &[BitSet] {
        &self.subgames
    }

    /// The highest score that may follow `state`.
    #[inline]
    pub fn ceiling(&self, state: &[u64]) -> u8 {
        let applies = |Ceiling { set, clear, .. }: &&Ceiling| {
            set.among(state.iter().copied()).chain(clear.among(state.iter().map(|word| !word))).next().is_some()
        };
        self.ceilings.iter().find(applies).map_or(Scores::MAX, |ceiling| ceiling.score)
    }
}

/// The facts that tell how many steps have been played.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StepCounter {
    /// Their bits.
    pub bits: BitSet,
    /// By bit.
    pub(crate) steps: Vec<u32>,
    pub(crate) horizon: u32,
}

impl StepCounter {
    /// How many more steps can be played from `state` before one reaches a state in which the counter is read.
    #[inline]
    pub fn room(&self, state: &[u64]) -> Option<u32> {
        // A position that was set up from facts may have several steps.
        let step = self.bits.among(state.iter().copied()).map(|bit| self.steps[bit]).max()?;
        self.horizon.checked_sub(step.saturating_add(1))
    }
}
