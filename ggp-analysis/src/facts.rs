//! Reading the facts of a state.

use ggp_runtime::Game;
use rustc_hash::FxHashMap;

/// A game's facts, numbered from 0, and a quick way to see which hold in a state.
///
/// Facts that have a bit of the state are numbered from the start, and others as they are met. So a table by fact may
/// have to grow, and two clones agree only on the facts that were known when they parted.
///
/// ```
/// use ggp_analysis::Facts;
///
/// let rules = ggp_games::find("breakthrough").unwrap().rules;
/// let game = ggp_compiler::Sheet::parse("breakthrough.kif", rules)?.load(None)?;
/// let mut facts = Facts::new(&*game);
/// assert_eq!(facts.read(&*game, game.initial()).len(), 33);
/// # Ok::<(), ggp_compiler::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Facts {
    terms: Vec<String>,
    numbers: FxHashMap<String, usize>,
    /// The bit of each of the first facts.
    bits: Vec<usize>,
    by_bit: Vec<usize>,
    stored: FactMask,
    /// The facts that have no bit, by what is left of a state without the bits of facts.
    implied: Vec<(Vec<u64>, Vec<usize>)>,
    holding: Vec<usize>,
}

/// Some facts, as bits of a state.
#[derive(Clone, Debug, Default)]
struct FactMask(Vec<u64>);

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
    pub fn terms(&self) -> &[String] {
        &self.terms
    }

    /// The number of a fact, if it is known.
    pub fn find(&self, term: &str) -> Option<usize> {
        self.numbers.get(term).copied()
    }

    /// The number of a fact, which is new if the fact is.
    pub fn number(&mut self, term: &str) -> usize {
        self.find(term).unwrap_or_else(|| {
            self.numbers.insert(term.to_owned(), self.terms.len());
            self.terms.push(term.to_owned());
            self.terms.len() - 1
        })
    }

    /// The known facts whose terms pass `test`.
    pub(crate) fn select(&self, mut test: impl FnMut(&str) -> bool) -> impl Iterator<Item = usize> {
        (0..self.terms.len()).filter(move |&fact| test(&self.terms[fact]))
    }

    /// A fact's bit in the state. Facts that follow from the turn cycle have none, nor has any on the interpreter.
    pub fn bit(&self, fact: usize) -> Option<usize> {
        self.bits.get(fact).copied()
    }

    /// The facts that hold in `state`, in no stated order.
    ///
    /// Once each phase of the turn cycle has been met this allocates nothing, except on the interpreter, where it
    /// goes through [`Game::facts`].
    pub fn read(&mut self, game: &dyn Game, state: &[u64]) -> &[usize] {
        self.without_bits(game, state);
        let loose = self.holding.len();
        self.holding.extend(self.stored.bits(state.iter().copied()).map(|bit| self.by_bit[bit]));
        self.holding.rotate_left(loose);
        &self.holding
    }

    /// The facts that hold in `state` and have no bit.
    pub fn without_bits(&mut self, game: &dyn Game, state: &[u64]) -> &[usize] {
        let known = self.implied.iter().find(|(rest, _)| self.stored.without(state).eq(rest.iter().copied()));
        if let Some((_, implied)) = known {
            self.holding.clone_from(implied);
            return &self.holding;
        }
        let stored = self.bits.len();
        self.holding = game.facts(state).iter().map(|term| self.number(term)).filter(|&fact| fact >= stored).collect();
        if stored > 0 {
            self.implied.push((self.stored.without(state).collect(), self.holding.clone()));
        }
        &self.holding
    }

    /// The facts with a bit that hold in `state` and not in `other`.
    #[inline]
    pub fn only_in(&self, state: &[u64], other: &[u64]) -> impl Iterator<Item = usize> {
        self.stored.bits(state.iter().zip(other).map(|(one, other)| one & !other)).map(|bit| self.by_bit[bit])
    }
}

impl FactMask {
    fn insert(&mut self, bit: usize) {
        self.0.resize(self.0.len().max(bit / 64 + 1), 0);
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    /// The bits of those that hold in `state`, in ascending order.
    #[inline]
    fn bits(&self, state: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
        self.0.iter().zip(state).enumerate().flat_map(|(nth, (mask, word))| {
            let mut left = mask & word;
            std::iter::from_fn(move || {
                let bit = (left != 0).then(|| 64 * nth + left.trailing_zeros() as usize)?;
                left &= left - 1;
                Some(bit)
            })
        })
    }

    /// The words of `state`, with these facts cleared.
    #[inline]
    fn without(&self, state: &[u64]) -> impl Iterator<Item = u64> {
        state.iter().zip(self.0.iter().chain(std::iter::repeat(&0))).map(|(word, mask)| word & !mask)
    }
}
