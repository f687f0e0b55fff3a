//! Ground terms as numbers, the same on every machine of a game.
//!
//! The game's [`Registry`] only grows, and each machine reads it through a view of its own, [`Terms`].
//! A view takes the lock only for a term that it has not met lately, and its size does not grow with the registry's.

use std::hash::Hasher;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ggp_core::{Rng, TermBudget};
use hashbrown::HashTable;
use rustc_hash::FxHasher;
use smallvec::SmallVec;

use super::limits::{Limit, MAX_TERM_SIZE, MAX_TERM_WORDS};
use super::pages::{Entry, Pages};
use crate::rules::{Rules, Symbol, Term};
use crate::support::id;

/// A machine forgets its index of terms when that has this many, which fill a little over two megabytes.
const MOST_REMEMBERED: usize = 200_000;

/// What a term costs besides its arguments: its entry, its place in the index, its number as a move, and a search's
/// statistics for that move, with the room that tables keep for growing.
const BYTES_FOR_A_TERM: usize = 120;

id! {
    /// A ground term. A constant has the number of its symbol.
    TermId
}

impl From<Symbol> for TermId {
    fn from(symbol: Symbol) -> Self {
        Self(symbol.0)
    }
}

/// Hashes a tuple of terms, and what it belongs to.
#[inline]
pub(super) fn hash(owner: u32, terms: &[TermId]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write_u32(owner);
    terms.iter().for_each(|term| hasher.write_u32(term.0));
    hasher.finish()
}

/// Compares tuples in line: they are too short to repay a call to `memcmp`.
#[inline]
pub(super) fn same(left: &[TermId], right: &[TermId]) -> bool {
    left.len() == right.len() && left.iter().zip(right).all(|(left, right)| left == right)
}

/// Finds compound terms by their parts. Each is kept with its hash, so that growing does not visit every term.
#[derive(Clone, Default)]
struct Index(HashTable<(u32, TermId)>);

impl Index {
    #[inline]
    fn find(&self, pages: &Pages, functor: Symbol, args: &[TermId]) -> Option<TermId> {
        let own = hash(functor.0, args) as u32;
        let matches = |&(hash, term): &(u32, TermId)| {
            hash == own && {
                let parts = pages.parts(term);
                parts.0 == functor && same(parts.1, args)
            }
        };
        self.0.find(widen(own), matches).map(|&(_, term)| term)
    }

    fn insert(&mut self, pages: &Pages, term: TermId) {
        let (functor, args) = pages.parts(term);
        let own = hash(functor.0, args) as u32;
        self.0.insert_unique(widen(own), (own, term), |&(hash, _)| widen(hash));
    }
}

/// The table reads both ends of a hash.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

struct Store {
    pages: Pages,
    index: Index,
    /// The words that new terms may still take.
    words_left: usize,
    /// Is charged for each new term.
    budget: Option<Arc<TermBudget>>,
}

impl Store {
    fn find_or_add(&mut self, functor: Symbol, args: &[TermId]) -> Result<TermId, Limit> {
        if let Some(term) = self.index.find(&self.pages, functor, args) {
            return Ok(term);
        }
        let size = args.iter().fold(1_u32, |size, &arg| size.saturating_add(self.pages.entry(arg).size));
        if size > MAX_TERM_SIZE {
            return Err(Limit::TermSize);
        }
        self.words_left = self.words_left.checked_sub(size_of::<Entry>() / 4 + args.len()).ok_or(Limit::Terms)?;
        self.budget.iter().for_each(|budget| budget.spend(BYTES_FOR_A_TERM + size_of_val(args)));
        let seed = self.pages.entry(functor.into()).fingerprint;
        let fingerprint = args.iter().fold(seed, |print, &arg| mix(mix(print) ^ self.pages.entry(arg).fingerprint));
        let term = self.pages.push(functor, args, size, fingerprint);
        self.index.insert(&self.pages, term);
        Ok(term)
    }
}

fn mix(bits: u64) -> u64 {
    Rng::new(bits).next_u64()
}

/// Every term that any machine of a game has met.
#[derive(Clone)]
pub(super) struct Registry(Arc<Mutex<Store>>);

impl Registry {
    pub(super) fn new(symbols: usize) -> Self {
        let mut pages = Pages::default();
        for index in 0..symbols {
            pages.push(Symbol::new(index), &[], 1, mix(index as u64));
        }
        Self(Arc::new(Mutex::new(Store { pages, index: Index::default(), words_left: MAX_TERM_WORDS, budget: None })))
    }

    /// A registry that starts with the same terms, and charges `budget` for its own.
    ///
    /// Its limit lies well past the budget, so that a search can finish its step once that is spent.
    pub(super) fn fork(&self, budget: Arc<TermBudget>) -> Self {
        let Store { pages, index, .. } = &*self.lock();
        let words_left = MAX_TERM_WORDS + budget.left() / 4;
        Self(Arc::new(Mutex::new(Store {
            pages: pages.clone(),
            index: index.clone(),
            words_left,
            budget: Some(budget),
        })))
    }

    fn lock(&self) -> MutexGuard<'_, Store> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The number of `term`, if the sheet has all its names and it is within the limits.
    pub(super) fn number(&self, term: &ggp_core::Term, rules: &Rules) -> Option<TermId> {
        let parts: Vec<_> = term.parts().take(MAX_TERM_SIZE as usize + 1).collect();
        (parts.len() <= MAX_TERM_SIZE as usize).then_some(())?;
        // From the right, each function finds its arguments on top of the stack.
        let (mut store, mut stack) = (self.lock(), Vec::new());
        for part in parts.into_iter().rev() {
            let symbol = Symbol::new(rules.symbols.iter().position(|known| known == part.name())?);
            let args: Vec<TermId> = stack.drain(stack.len() - part.args().len()..).rev().collect();
            stack.push(match args[..] {
                [] => symbol.into(),
                _ => store.find_or_add(symbol, &args).ok()?,
            });
        }
        stack.pop()
    }

    /// The term with this number, if there is one.
    pub(super) fn spelled(&self, term: TermId, rules: &Rules) -> Option<ggp_core::Term> {
        let (store, mut pending) = (self.lock(), vec![term]);
        (term.index() < store.pages.len()).then_some(())?;
        Some(rules.term_of(std::iter::from_fn(|| {
            let (functor, args) = store.pages.parts(pending.pop()?);
            pending.extend(args.iter().rev());
            Some((functor, args.len()))
        })))
    }
}

/// One machine's view of the [`Registry`].
pub(super) struct Terms {
    registry: Registry,
    pages: Pages,
    /// The terms that this machine has built lately.
    remembered: Index,
}

impl Terms {
    pub(super) fn new(registry: &Registry) -> Self {
        Self { registry: registry.clone(), pages: registry.lock().pages.clone(), remembered: Index::default() }
    }

    /// Whether `term`, which comes from outside, is a term. Only then may other methods be given it.
    #[inline]
    pub(super) fn admit(&mut self, term: TermId) -> bool {
        if term.index() >= self.pages.len() {
            self.pages.catch_up(&self.registry.lock().pages);
        }
        term.index() < self.pages.len()
    }

    /// The name of a function or of a constant.
    #[inline]
    pub(super) fn functor(&self, term: TermId) -> Symbol {
        self.pages.entry(term).functor
    }

    /// The arguments of `term`, if it applies `functor` to `arity` of them.
    #[inline]
    pub(super) fn unpack(&self, term: TermId, functor: Symbol, arity: u32) -> Option<&[TermId]> {
        let (name, args) = self.pages.parts(term);
        (name == functor && args.len() == arity as usize).then_some(args)
    }

    /// The arguments of `term`. A constant has none.
    pub(super) fn args(&self, term: TermId) -> &[TermId] {
        self.pages.parts(term).1
    }

    /// The name of `term`, if it is a constant.
    pub(super) fn constant(&self, term: TermId) -> Option<Symbol> {
        let entry = self.pages.entry(term);
        (entry.arity == 0).then_some(entry.functor)
    }

    /// A hash of the term's structure. Unlike its number, this does not depend on what was met before it.
    pub(super) fn fingerprint(&self, term: TermId) -> u64 {
        self.pages.entry(term).fingerprint
    }

    /// The term that applies `functor` to at least one argument.
    #[inline]
    pub(super) fn pack(&mut self, functor: Symbol, args: &[TermId]) -> Result<TermId, Limit> {
        self.remembered.find(&self.pages, functor, args).map_or_else(|| self.register(functor, args), Ok)
    }

    #[cold]
    fn register(&mut self, functor: Symbol, args: &[TermId]) -> Result<TermId, Limit> {
        let mut store = self.registry.lock();
        let term = store.find_or_add(functor, args)?;
        self.pages.catch_up(&store.pages);
        drop(store);
        if self.remembered.0.len() == MOST_REMEMBERED {
            self.remembered.0.clear();
        }
        self.remembered.insert(&self.pages, term);
        Ok(term)
    }

    /// The number of a ground term of the sheet.
    pub(super) fn intern(&mut self, term: &Term) -> Result<TermId, Limit> {
        match term {
            Term::Variable(_) => unreachable!("facts and roles are ground"),
            Term::Constant(symbol) => Ok((*symbol).into()),
            Term::Compound(functor, args) => {
                let args = args.iter().map(|arg| self.intern(arg)).collect::<Result<SmallVec<[_; 8]>, _>>()?;
                self.pack(*functor, &args)
            }
        }
    }
}
