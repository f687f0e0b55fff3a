//! A list of terms that only grows, and whose copies share all but its end.

use std::sync::Arc;

use super::terms::TermId;
use crate::rules::Symbol;

/// The terms on a full page. Most games never fill one.
const PAGE_LENGTH: usize = 1 << 15;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub functor: Symbol,
    pub arity: u32,
    /// The number of symbols when printed.
    pub size: u32,
    pub fingerprint: u64,
    /// The place of its arguments on its page.
    first_arg: u32,
}

#[derive(Clone, Default)]
struct Page {
    entries: Vec<Entry>,
    args: Vec<TermId>,
}

/// A term's number is its place in the list.
#[derive(Clone, Default)]
pub(super) struct Pages {
    full: Vec<Arc<Page>>,
    last: Page,
}

impl Pages {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.full.len() * PAGE_LENGTH + self.last.entries.len()
    }

    #[inline]
    fn page_of(&self, term: TermId) -> &Page {
        self.full.get(term.index() / PAGE_LENGTH).map_or(&self.last, |page| page)
    }

    #[inline]
    pub(super) fn entry(&self, term: TermId) -> Entry {
        self.page_of(term).entries[term.index() % PAGE_LENGTH]
    }

    /// The name and the arguments of a term.
    #[inline]
    pub(super) fn parts(&self, term: TermId) -> (Symbol, &[TermId]) {
        let page = self.page_of(term);
        let entry = page.entries[term.index() % PAGE_LENGTH];
        (entry.functor, &page.args[entry.first_arg as usize..][..entry.arity as usize])
    }

    pub(super) fn push(&mut self, functor: Symbol, args: &[TermId], size: u32, fingerprint: u64) -> TermId {
        let (term, first_arg) = (TermId::new(self.len()), self.last.args.len() as u32);
        self.last.entries.push(Entry { functor, arity: args.len() as u32, size, fingerprint, first_arg });
        self.last.args.extend_from_slice(args);
        if self.last.entries.len() == PAGE_LENGTH {
            self.last.args.shrink_to_fit();
            self.full.push(Arc::new(std::mem::take(&mut self.last)));
        }
        term
    }

    /// Adds what `original` has gained since this was a copy of it.
    pub(super) fn catch_up(&mut self, original: &Self) {
        if self.full.len() < original.full.len() {
            self.full.extend_from_slice(&original.full[self.full.len()..]);
            self.last.entries.clear();
            self.last.args.clear();
        }
        let Page { entries, args } = &mut self.last;
        entries.extend_from_slice(&original.last.entries[entries.len()..]);
        args.extend_from_slice(&original.last.args[args.len()..]);
    }
}
