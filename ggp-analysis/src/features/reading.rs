//! States as bits on every engine, and sets of facts as masks over them.

use std::sync::Arc;

use ggp_core::BitSet;
use ggp_runtime::{Game, Term};

use super::Facts;

/// On the interpreter terms can grow without end, so only this many are learned, and none longer than this.
const MOST_FACTS: usize = 50_000;
const LONGEST_FACT: usize = 200;
/// No budget counts the spelling of a state, so after one with a fact of this length no more are read.
const OVERGROWN_FACT: usize = 10_000;

/// Gives a state as words with a bit for each known fact. Except on the interpreter, that is the state itself.
#[derive(Clone)]
pub struct Reader {
    game: Arc<dyn Game>,
    facts: Arc<Facts>,
    has_bits: bool,
    is_overgrown: bool,
    bits: BitSet,
}

impl Reader {
    /// A reader that knows `facts`, which are those of `game`.
    pub fn new(game: Arc<dyn Game>, facts: Facts) -> Self {
        let has_bits = facts.bit(0).is_some();
        Self { game, has_bits, is_overgrown: false, facts: Arc::new(facts), bits: BitSet::default() }
    }

    /// The facts that it knows.
    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    /// The words of `state`. Facts that it does not know are left out.
    #[inline]
    pub fn read<'a>(&'a mut self, state: &'a [u64]) -> &'a [u64] {
        if self.has_bits {
            return state;
        }
        let terms = self.terms(state);
        self.spell(&terms)
    }

    /// Like [`Self::read`], but facts that are new become known.
    pub fn learn(&mut self, state: &[u64]) -> Vec<u64> {
        if self.has_bits {
            return state.to_vec();
        }
        let (terms, facts) = (self.terms(state), Arc::make_mut(&mut self.facts));
        for term in &terms {
            if term.len() <= LONGEST_FACT && facts.terms().len() < MOST_FACTS {
                facts.number(term);
            }
        }
        self.spell(&terms).to_vec()
    }

    fn terms(&mut self, state: &[u64]) -> Vec<Term> {
        let terms = if self.is_overgrown { Vec::new() } else { self.game.fact_terms(state) };
        self.is_overgrown |= terms.iter().any(|term| term.len() >= OVERGROWN_FACT);
        terms
    }

    fn spell(&mut self, terms: &[Term]) -> &[u64] {
        self.bits = terms.iter().filter_map(|term| self.facts.find(term)).collect();
        self.bits.words()
    }

    /// Some facts, each with a value. Those that follow from the turn cycle have no bit, and are left out.
    pub fn map<T>(&self, values: impl IntoIterator<Item = (usize, T)>) -> FactMap<T> {
        let bit = |fact| if self.has_bits { self.facts.bit(fact) } else { Some(fact) };
        let mut bits: Vec<_> = values.into_iter().filter_map(|(fact, value)| Some((bit(fact)?, value))).collect();
        bits.sort_by_key(|&(bit, _)| bit);
        bits.dedup_by_key(|&mut (bit, _)| bit);
        let mut words = Vec::<Word<T>>::new();
        for (bit, value) in bits {
            match words.last_mut().filter(|word| word.index == bit / 64) {
                Some(word) => {
                    word.mask |= 1 << (bit % 64);
                    word.values.push(value);
                }
                None => words.push(Word { index: bit / 64, mask: 1 << (bit % 64), values: vec![value] }),
            }
        }
        FactMap(words)
    }

    /// Some facts, on the same terms as in [`Self::map`].
    pub fn set(&self, facts: impl IntoIterator<Item = usize>) -> FactSet {
        self.map(facts.into_iter().map(|fact| (fact, ())))
    }
}

/// A value for each of some facts, arranged by the words that a [`Reader`] gives.
#[derive(Clone, Debug)]
pub struct FactMap<T>(Vec<Word<T>>);

/// Some facts, arranged in the same way.
pub type FactSet = FactMap<()>;

#[derive(Clone, Debug)]
struct Word<T> {
    index: usize,
    mask: u64,
    /// One for each bit of the mask, from the lowest.
    values: Vec<T>,
}

impl<T> Word<T> {
    #[inline]
    fn holding(&self, words: &[u64]) -> u64 {
        words.get(self.index).map_or(0, |word| word & self.mask)
    }
}

impl<T: Copy> FactMap<T> {
    /// How many of the facts hold.
    #[inline]
    pub fn count(&self, words: &[u64]) -> u32 {
        self.0.iter().map(|word| word.holding(words).count_ones()).sum()
    }

    /// The values of those that hold.
    #[inline]
    pub fn values(&self, words: &[u64]) -> impl Iterator<Item = T> {
        self.0.iter().flat_map(|word| {
            let mut left = word.holding(words);
            std::iter::from_fn(move || {
                let below = left.checked_sub(1)? & !left;
                left &= left - 1;
                Some(word.values[(word.mask & below).count_ones() as usize])
            })
        })
    }
}
