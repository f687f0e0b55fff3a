//! A state as a set of bits.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use ggp_core::native::ones;

use super::cursor::Words;
use super::{Fact, Generated};
use crate::{Game, Position, PositionError, Term};

/// The facts that hold at one point of a match, in a few words. It prints and parses as those facts, in GDL.
///
/// It also has the methods of its module's `Relations`: one for each kind of fact.
///
/// The compiled rules rely on what was proved about play, such as that a cell holds one piece. Every way to set up a
/// state checks all of that, so play from it is right even if no match could reach it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State<G: Generated>(pub(super) G::Relations);

impl<G: Generated> State<G> {
    /// The state in which just these facts hold. They may be the module's `Fluent`s, or [`Fact`]s.
    ///
    /// # Errors
    ///
    /// The game has no such fact, or the facts break something that the compiled rules rely on.
    pub fn from_facts(facts: impl IntoIterator<Item = impl Into<G::Fluent>>) -> Result<Self, PositionError> {
        let mut holds = vec![false; Fact::<G>::all().len()];
        Self::numbers(facts)?.into_iter().for_each(|fact| holds[fact] = true);
        Self::checked(&holds)
    }

    /// This state with `facts` added. Each takes the place of the facts that it excludes, such as a cell's old piece.
    ///
    /// # Errors
    ///
    /// As for [`State::from_facts`].
    pub fn with(&self, facts: impl IntoIterator<Item = impl Into<G::Fluent>>) -> Result<Self, PositionError> {
        let (added, mut holds) = (Self::numbers(facts)?, self.holds());
        for group in &G::ground().program().invariants.exclusive {
            if group.iter().any(|&fact| added.contains(&(fact as usize))) {
                group.iter().for_each(|&fact| holds[fact as usize] = false);
            }
        }
        added.into_iter().for_each(|fact| holds[fact] = true);
        Self::checked(&holds)
    }

    /// This state without `facts`.
    ///
    /// # Errors
    ///
    /// As for [`State::from_facts`].
    pub fn without(&self, facts: impl IntoIterator<Item = impl Into<G::Fluent>>) -> Result<Self, PositionError> {
        let mut holds = self.holds();
        Self::numbers(facts)?.into_iter().for_each(|fact| holds[fact] = false);
        Self::checked(&holds)
    }

    /// Whether `fact` holds.
    pub fn contains(&self, fact: Fact<G>) -> bool {
        let program = G::ground().program();
        program.holds(self.as_words(), program.facts[fact.index()].1)
    }

    /// The facts that hold, in the order of [`Fact::all`]. It does not look at the others.
    #[inline]
    pub fn facts(&self) -> impl Iterator<Item = Fact<G>> + use<G> {
        let (tables, words) = (G::tables(), self.as_words());
        let phase = words[words.len() - 1].min(tables.facts_of_phase.len() as u64 - 1);
        let mut holding = tables.facts_of_phase[phase as usize];
        for (&word, facts) in words.iter().zip(tables.fact_of_bit.as_chunks::<64>().0) {
            for fact in ones(word).filter_map(|bit| facts[bit % 64]) {
                holding.as_mut()[fact as usize / 64] |= 1 << (fact % 64);
            }
        }
        let (mut next, mut word) = (0, 0_u64);
        std::iter::from_fn(move || {
            while word == 0 {
                (word, next) = (*holding.as_ref().get(next)?, next + 1);
            }
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            Some(Fact::new(64 * (next - 1) + bit))
        })
    }

    /// The same facts as the module's `Fluent`s, to match on.
    #[inline]
    pub fn fluents(&self) -> impl Iterator<Item = G::Fluent> + use<G> {
        self.facts().map(Fact::fluent)
    }

    /// The state as machines, lanes and agents of [`to_dyn`](Generated::to_dyn) take it.
    #[inline]
    pub fn as_words(&self) -> &[u64] {
        G::words(&self.0).as_ref()
    }

    /// A state that a machine or a [`Position`] of [`to_dyn`](Generated::to_dyn) has reached.
    ///
    /// Only the length is checked. Other words give meaningless answers, and that includes words
    /// from another engine or another version of the compiler.
    #[inline]
    pub fn from_words(words: &[u64]) -> Option<Self> {
        (words.len() == G::StateWords::LENGTH).then(|| Self::of(Words::from_prefix(words)))
    }

    #[inline(always)]
    pub(super) fn of(words: G::StateWords) -> Self {
        Self(G::relations(words))
    }

    #[inline(always)]
    pub(super) fn words(&self) -> G::StateWords {
        *G::words(&self.0)
    }

    pub(super) fn from_terms(facts: &[Term]) -> Result<Self, PositionError> {
        G::ground().state_with_facts(facts).map(|words| Self::of(Words::from_prefix(&words)))
    }

    fn holds(&self) -> Vec<bool> {
        Fact::all().map(|fact| self.contains(fact)).collect()
    }

    fn numbers(facts: impl IntoIterator<Item = impl Into<G::Fluent>>) -> Result<Vec<usize>, PositionError> {
        let unknown = |fluent: G::Fluent| PositionError::UnknownFact(Term::from(&fluent.to_string()));
        facts.into_iter().map(Into::into).map(|it| G::tables().fluents.number(it).ok_or_else(|| unknown(it))).collect()
    }

    fn checked(holds: &[bool]) -> Result<Self, PositionError> {
        G::ground().program().state_where(holds).map(|words| Self::of(Words::from_prefix(&words)))
    }
}

impl<G: Generated> Deref for State<G> {
    type Target = G::Relations;

    #[inline(always)]
    fn deref(&self) -> &G::Relations {
        &self.0
    }
}

/// Reads the facts as [`Game::parse_state`] does.
impl<G: Generated> FromStr for State<G> {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        G::ground().parse_state(text).map(|words| Self::of(Words::from_prefix(&words)))
    }
}

impl<G: Generated> From<State<G>> for Position {
    fn from(state: State<G>) -> Self {
        Self::at(G::default().to_dyn(), state.as_words())
    }
}

impl<G: Generated> fmt::Display for State<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.facts().enumerate().try_for_each(|(index, fact)| write!(f, "{}{fact}", if index > 0 { " " } else { "" }))
    }
}

impl<G: Generated> fmt::Debug for State<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.facts()).finish()
    }
}
