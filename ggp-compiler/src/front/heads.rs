//! Finds the clauses whose head may unify with an atom, without trying them all.

use std::cell::Cell;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::clause::{Clause, Program};
use super::limits;
use crate::rules::{Atom, RuleId, Term, Variable, variables};

/// How often one unification may follow a variable. It has no occurs check, so it could go round for ever.
const MAX_LOOKUPS: usize = 4 * limits::VARIABLES;

/// Facts are apart because they cannot be on a cycle, and ground heads because one look-up finds them.
#[derive(Clone, Copy, Hash)]
enum Class {
    Fact,
    Ground,
    Open,
}

/// A path index: each head is listed under every symbol that it has, keyed by the way there from the root.
///
/// Keys are hashes. A collision only adds candidates, and each candidate is unified.
pub(super) struct Heads<'p> {
    clauses: &'p Vec<Clause>,
    lists: FxHashMap<u64, SmallVec<[RuleId; 4]>>,
    steps: Cell<usize>,
}

/// [`limits::MATCHING`] is spent.
pub(super) struct TooMuchMatching;

fn key(parts: impl Hash) -> u64 {
    FxBuildHasher.hash_one(parts)
}

/// The key of the heads that have the outermost symbol of `term` at `path`. All variables look alike.
fn symbol_key(path: u64, term: &Term) -> u64 {
    term.name().map_or(path, |name| key((path, name, term.args().len())))
}

fn is_ground(atom: &Atom) -> bool {
    variables(&atom.args).next().is_none()
}

impl<'p> Heads<'p> {
    pub(super) fn new(program: &'p Program<'_>) -> Self {
        let mut heads = Self { clauses: &program.clauses, lists: FxHashMap::default(), steps: Cell::new(0) };
        for (id, clause) in program.numbered() {
            let head = &clause.rule.head;
            let class = match (clause.is_fact(), is_ground(head)) {
                (true, _) => Class::Fact,
                (false, true) => Class::Ground,
                (false, false) => Class::Open,
            };
            heads.lists.entry(key((class, head))).or_default().push(id);
            heads.insert(id, key((class, head.relation)), &head.args);
        }
        heads
    }

    fn insert(&mut self, id: RuleId, parent: u64, args: &[Term]) {
        self.lists.entry(parent).or_default().push(id);
        for (position, arg) in args.iter().enumerate() {
            self.insert(id, symbol_key(key((parent, position)), arg), arg.args());
        }
    }

    /// The clauses, other than facts, that may conclude an instance of `atom`.
    pub(super) fn rules(&self, atom: &Atom) -> Result<Vec<RuleId>, TooMuchMatching> {
        let mut found = Vec::new();
        for id in self.candidates(Class::Ground, atom).chain(self.candidates(Class::Open, atom)) {
            if self.unifies(atom, id)? {
                found.push(id);
            }
        }
        Ok(found)
    }

    /// Whether any fact or rule may conclude an instance of `atom`.
    pub(super) fn any(&self, atom: &Atom) -> Result<bool, TooMuchMatching> {
        for id in [Class::Fact, Class::Ground, Class::Open].into_iter().flat_map(|class| self.candidates(class, atom)) {
            if self.unifies(atom, id)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn list(&self, key: u64) -> &[RuleId] {
        self.lists.get(&key).map_or(&[], |list| list)
    }

    fn candidates(&self, class: Class, atom: &Atom) -> impl Iterator<Item = RuleId> + use<'_> {
        let root = key((class, atom.relation));
        let lists = match class {
            Class::Fact | Class::Ground if is_ground(atom) => vec![self.list(key((class, atom)))],
            _ => self.narrowest(root, &atom.args),
        };
        lists.into_iter().flatten().copied()
    }

    /// Of the heads under `parent`, those that pass the most selective symbol in `args`, or have a variable above it.
    fn narrowest(&self, parent: u64, args: &[Term]) -> Vec<&[RuleId]> {
        let total = |lists: &[&[RuleId]]| lists.iter().map(|list| list.len()).sum::<usize>();
        let mut best = vec![self.list(parent)];
        for (position, arg) in args.iter().enumerate().filter(|(_, arg)| arg.name().is_some()) {
            let path = key((parent, position));
            let mut lists = self.narrowest(symbol_key(path, arg), arg.args());
            lists.push(self.list(path));
            if total(&lists) < total(&best) {
                best = lists;
            }
        }
        best
    }

    /// Errs towards yes: a needless edge between rules is harmless, and a missing one gives wrong answers.
    fn unifies(&self, atom: &Atom, id: RuleId) -> Result<bool, TooMuchMatching> {
        /// A term of the atom (`false`) or of the head (`true`), whose variables are apart.
        type Sided<'t> = (bool, &'t Term);
        fn pairs<'t>(left: (bool, &'t [Term]), right: (bool, &'t [Term])) -> impl Iterator<Item = [Sided<'t>; 2]> {
            left.1.iter().zip(right.1).map(move |(a, b)| [(left.0, a), (right.0, b)])
        }

        let head = &self.clauses[id].rule.head;
        if head.relation != atom.relation {
            return Ok(false);
        }
        let mut pending: SmallVec<[_; 16]> = pairs((false, &atom.args), (true, &head.args)).collect();
        let mut bindings: SmallVec<[((bool, Variable), Sided<'_>); 16]> = SmallVec::new();
        let mut lookups = 0;
        self.spend(1 + pending.len())?;
        while let Some(pair) = pending.pop() {
            match pair {
                [(a, Term::Variable(x)), (b, Term::Variable(y))] if (a, x) == (b, y) => {}
                [(side, &Term::Variable(variable)), other] | [other, (side, &Term::Variable(variable))] => {
                    match bindings.iter().find(|(bound, _)| *bound == (side, variable)) {
                        Some(_) if lookups == MAX_LOOKUPS => return Ok(true),
                        Some(&(_, value)) => {
                            lookups += 1;
                            self.spend(1)?;
                            pending.push([other, value]);
                        }
                        None => bindings.push(((side, variable), other)),
                    }
                }
                [(_, Term::Constant(a)), (_, Term::Constant(b))] if a == b => {}
                [(a, Term::Compound(f, xs)), (b, Term::Compound(g, ys))] if f == g && xs.len() == ys.len() => {
                    self.spend(xs.len())?;
                    pending.extend(pairs((a, xs), (b, ys)));
                }
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    fn spend(&self, steps: usize) -> Result<(), TooMuchMatching> {
        self.steps.set(self.steps.get().saturating_add(steps));
        if self.steps.get() > limits::MATCHING { Err(TooMuchMatching) } else { Ok(()) }
    }
}
