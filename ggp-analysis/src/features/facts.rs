//! Reading the facts of a state.

use ggp_core::BitSet;
use ggp_runtime::{Game, Term};
use rustc_hash::FxHashMap;

/// A game's facts, numbered from 0, and a quick way to see which hold in a state.
///
/// Facts that have a bit of the state are numbered from the start, and others as they are met. So a table by fact may
/// have to grow, and two clones agree only on the facts that were known when they parted.
///
/// ```
/// use ggp_analysis::features::Facts;
///
/// let rules = ggp_games::find("breakthrough").unwrap().rules;
/// let game = ggp_compiler::Sheet::parse("breakthrough.kif", rules)?.load(None)?;
/// let mut facts = Facts::new(&*game);
/// assert_eq!(facts.read(&*game, game.initial()).len(), 33);
/// # Ok::<(), ggp_compiler::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Facts {
    terms: Vec<Term>,
    numbers: FxHashMap<Term, usize>,
    /// The bit of each of the first facts.
    bits: Vec<usize>,
    by_bit: Vec<usize>,
    stored: BitSet,
    /// The facts that have no bit, by what is left of a state without the bits of facts.
    implied: Vec<(Vec<u64>, Vec<usize>)>,
    holding: Vec<usize>,
}

impl Facts {
    /// The facts of `game` that have a bit. The other methods must be given the same game.
    pub fn new(game: &dyn Game) -> Self {
        let mut facts = Self::default();
        for (bit, term) in game.fact_bits() {
            facts.by_bit.resize(facts.by_bit.len().max(bit + 1), 0);
            facts.by_bit[bit] = facts.number(&term);
            facts.bits.push(bit);
            facts.stored.insert(bit);
        }
        facts
    }

    /// The terms of the facts known so far, by number.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// The number of a fact, if it is known.
    pub fn find(&self, term: &str) -> Option<usize> {
        self.numbers.get(term).copied()
    }

    /// The number of a fact, which is new if the fact is.
    pub fn number(&mut self, term: &Term) -> usize {
        self.find(term).unwrap_or_else(|| {
            self.numbers.insert(term.clone(), self.terms.len());
            self.terms.push(term.clone());
            self.terms.len() - 1
        })
    }

    /// The known facts whose terms pass `test`.
    pub(crate) fn select(&self, mut test: impl FnMut(&Term) -> bool) -> impl Iterator<Item = usize> {
        (0..self.terms.len()).filter(move |&fact| test(&self.terms[fact]))
    }

    /// A fact's bit in the state. Facts that follow from the turn cycle have none, nor has any on the interpreter.
    pub fn bit(&self, fact: usize) -> Option<usize> {
        self.bits.get(fact).copied()
    }

    /// The facts that hold in `state`, in no stated order.
    ///
    /// Once each phase of the turn cycle has been met this allocates nothing, except on the interpreter, where it
    /// goes through [`Game::fact_terms`].
    pub fn read(&mut self, game: &dyn Game, state: &[u64]) -> &[usize] {
        self.without_bits(game, state);
        let loose = self.holding.len();
        self.holding.extend(self.stored.among(state.iter().copied()).map(|bit| self.by_bit[bit]));
        self.holding.rotate_left(loose);
        &self.holding
    }

    /// The facts that hold in `state` and have no bit.
    pub fn without_bits(&mut self, game: &dyn Game, state: &[u64]) -> &[usize] {
        let known = self.implied.iter().find(|(rest, _)| self.stored.cleared_in(state).eq(rest.iter().copied()));
        if let Some((_, implied)) = known {
            self.holding.clone_from(implied);
            return &self.holding;
        }
        let stored = self.bits.len();
        self.holding =
            game.fact_terms(state).iter().map(|term| self.number(term)).filter(|&fact| fact >= stored).collect();
        if stored > 0 {
            self.implied.push((self.stored.cleared_in(state).collect(), self.holding.clone()));
        }
        &self.holding
    }

    /// The facts with a bit that hold in `state` and not in `other`.
    #[inline]
    pub fn only_in(&self, state: &[u64], other: &[u64]) -> impl Iterator<Item = usize> {
        self.stored.among(state.iter().zip(other).map(|(one, other)| one & !other)).map(|bit| self.by_bit[bit])
    }
}
