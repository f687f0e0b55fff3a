//! Ground terms as numbers, the same on every machine of a game.
//!
//! The game's [`Registry`] only grows, and each machine reads a private copy of it, [`Terms`].
//! So a lock is taken only for a term that the machine has never met.

use std::hash::Hasher;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ggp_runtime::{Rng, normalize_term};
use hashbrown::HashTable;
use rustc_hash::FxHasher;
use smallvec::SmallVec;

use super::limits::{Limit, MAX_TERM_SIZE, MAX_TERM_WORDS};
use crate::ids::id;
use crate::rules::{Rules, Symbol, Term};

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

#[derive(Clone, Copy)]
struct Entry {
    functor: Symbol,
    first_arg: u32,
    arity: u32,
    /// The number of symbols when printed.
    size: u32,
    fingerprint: u64,
}

impl Entry {
    fn args(self, pool: &[TermId]) -> &[TermId] {
        &pool[self.first_arg as usize..][..self.arity as usize]
    }
}

#[derive(Clone)]
struct Store {
    entries: Vec<Entry>,
    args: Vec<TermId>,
    compounds: HashTable<TermId>,
}

impl Store {
    #[inline]
    fn find(&self, functor: Symbol, args: &[TermId]) -> Option<TermId> {
        let matches = |&term: &TermId| {
            let entry = self.entries[term];
            entry.functor == functor && same(entry.args(&self.args), args)
        };
        self.compounds.find(hash(functor.0, args), matches).copied()
    }

    fn push(&mut self, entry: Entry, args: &[TermId]) -> TermId {
        let term = TermId::new(self.entries.len());
        self.entries.push(entry);
        self.args.extend_from_slice(args);
        self.compounds.insert_unique(hash(entry.functor.0, args), term, |&term| {
            let entry = self.entries[term];
            hash(entry.functor.0, entry.args(&self.args))
        });
        term
    }

    fn add(&mut self, functor: Symbol, args: &[TermId]) -> Result<TermId, Limit> {
        let size = args.iter().fold(1_u32, |size, &arg| size.saturating_add(self.entries[arg].size));
        if size > MAX_TERM_SIZE {
            return Err(Limit::TermSize);
        }
        if self.entries.len() * (size_of::<Entry>() / 4) + self.args.len() + args.len() > MAX_TERM_WORDS {
            return Err(Limit::Terms);
        }
        let seed = self.entries[functor].fingerprint;
        let fingerprint = args.iter().fold(seed, |print, &arg| mix(mix(print) ^ self.entries[arg].fingerprint));
        let entry = Entry { functor, first_arg: self.args.len() as u32, arity: args.len() as u32, size, fingerprint };
        Ok(self.push(entry, args))
    }

    fn catch_up(&mut self, original: &Self) {
        for &entry in &original.entries[self.entries.len()..] {
            self.push(entry, entry.args(&original.args));
        }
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
        let constant = |index| Entry {
            functor: Symbol::new(index),
            first_arg: 0,
            arity: 0,
            size: 1,
            fingerprint: mix(index as u64),
        };
        let entries = (0..symbols).map(constant).collect();
        Self(Arc::new(Mutex::new(Store { entries, args: Vec::new(), compounds: HashTable::new() })))
    }

    fn lock(&self) -> MutexGuard<'_, Store> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The term that `text` spells, if the sheet has all its names and it is within the limits.
    pub(super) fn read(&self, text: &str, rules: &Rules) -> Option<TermId> {
        let spaced = normalize_term(text)?.replace(')', " )");
        let symbol = |name: &str| rules.symbols.iter().position(|known| known == name).map(Symbol::new);
        let (mut store, mut open) = (self.lock(), Vec::<(Symbol, Vec<TermId>)>::new());
        for token in spaced.split(' ').take(2 * MAX_TERM_SIZE as usize) {
            let term = if let Some(name) = token.strip_prefix('(') {
                open.push((symbol(name)?, Vec::new()));
                continue;
            } else if token == ")" {
                let (functor, args) = open.pop()?;
                store.find(functor, &args).or_else(|| store.add(functor, &args).ok())?
            } else {
                symbol(token)?.into()
            };
            let Some((_, args)) = open.last_mut() else { return Some(term) };
            args.push(term);
        }
        None
    }

    /// The text of `term`, if there is such a term.
    pub(super) fn print(&self, term: TermId, rules: &Rules) -> Option<String> {
        let store = self.lock();
        store.entries.get(term.index())?;
        let mut text = String::new();
        // `None` closes a bracket.
        let mut to_print = vec![Some(term)];
        while let Some(next) = to_print.pop() {
            let Some(term) = next else {
                text.push(')');
                continue;
            };
            let entry = store.entries[term];
            if !text.is_empty() {
                text.push(' ');
            }
            if entry.arity > 0 {
                text.push('(');
                to_print.push(None);
                to_print.extend(entry.args(&store.args).iter().rev().copied().map(Some));
            }
            let spellings = if entry.arity > 0 { &rules.symbols } else { &rules.constants };
            text.push_str(&spellings[entry.functor]);
        }
        Some(text)
    }
}

/// One machine's view of the [`Registry`].
pub(super) struct Terms {
    registry: Registry,
    copy: Store,
}

impl Terms {
    pub(super) fn new(registry: &Registry) -> Self {
        Self { registry: registry.clone(), copy: registry.lock().clone() }
    }

    /// Whether `term`, which comes from outside, is a term. Only then may other methods be given it.
    #[inline]
    pub(super) fn admit(&mut self, term: TermId) -> bool {
        if term.index() >= self.copy.entries.len() {
            self.copy.catch_up(&self.registry.lock());
        }
        term.index() < self.copy.entries.len()
    }

    /// The name of a function or of a constant.
    #[inline]
    pub(super) fn functor(&self, term: TermId) -> Symbol {
        self.copy.entries[term].functor
    }

    /// The arguments of `term`, if it applies `functor` to `arity` of them.
    #[inline]
    pub(super) fn unpack(&self, term: TermId, functor: Symbol, arity: u32) -> Option<&[TermId]> {
        let entry = self.copy.entries[term];
        (entry.functor == functor && entry.arity == arity).then(|| entry.args(&self.copy.args))
    }

    /// The arguments of `term`. A constant has none.
    pub(super) fn args(&self, term: TermId) -> &[TermId] {
        self.copy.entries[term].args(&self.copy.args)
    }

    /// The name of `term`, if it is a constant.
    pub(super) fn constant(&self, term: TermId) -> Option<Symbol> {
        let entry = self.copy.entries[term];
        (entry.arity == 0).then_some(entry.functor)
    }

    /// A hash of the term's structure. Unlike its number, this does not depend on what was met before it.
    pub(super) fn fingerprint(&self, term: TermId) -> u64 {
        self.copy.entries[term].fingerprint
    }

    /// The term that applies `functor` to at least one argument.
    #[inline]
    pub(super) fn pack(&mut self, functor: Symbol, args: &[TermId]) -> Result<TermId, Limit> {
        self.copy.find(functor, args).map_or_else(|| self.register(functor, args), Ok)
    }

    #[cold]
    fn register(&mut self, functor: Symbol, args: &[TermId]) -> Result<TermId, Limit> {
        let mut store = self.registry.lock();
        let term = store.find(functor, args).map_or_else(|| store.add(functor, args), Ok)?;
        self.copy.catch_up(&store);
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
