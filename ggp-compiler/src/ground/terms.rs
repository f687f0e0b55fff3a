//! Ground terms, each stored once, so that equal terms have equal numbers.

use smallvec::SmallVec;

use super::tuples::Tuples;
use crate::cost::budget::{Budget, Exceeded, Limit};
use crate::rules::{Rules, Symbol, Term};

/// A ground term. It is a bare number because tables hold it in [`Tuples`].
pub(crate) type TermId = u32;

/// The value of a variable that has none yet.
pub(super) const UNBOUND: TermId = TermId::MAX;

pub(super) type Tuple = SmallVec<[u32; 12]>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Terms {
    /// A symbol, then the arguments.
    tuples: Tuples,
    /// The depth and the size of each term.
    measures: Vec<(u32, u32)>,
}

impl Terms {
    pub(crate) fn symbol(&self, term: TermId) -> Symbol {
        Symbol(self.tuples.get(term)[0])
    }

    pub(crate) fn args(&self, term: TermId) -> &[TermId] {
        &self.tuples.get(term)[1..]
    }

    /// The term with its names, as a game gives it out.
    pub(crate) fn spelled(&self, term: TermId, rules: &Rules) -> ggp_core::Term {
        let mut pending = vec![term];
        rules.term_of(std::iter::from_fn(|| {
            let term = pending.pop()?;
            pending.extend(self.args(term).iter().rev());
            Some((self.symbol(term), self.args(term).len()))
        }))
    }

    /// The term that applies `name` to `args`.
    pub(crate) fn spelled_call(&self, name: &str, args: &[TermId], rules: &Rules) -> ggp_core::Term {
        ggp_core::Term::new(name, &args.iter().map(|&arg| self.spelled(arg, rules)).collect::<Vec<_>>())
    }

    /// The term that `pattern` stands for, stored if it is new.
    pub(super) fn build(&mut self, pattern: &Term, values: &[TermId], budget: &mut Budget) -> Result<TermId, Exceeded> {
        let symbol = match pattern {
            Term::Variable(variable) => return Ok(values[variable.index()]),
            Term::Constant(symbol) | Term::Compound(symbol, _) => symbol,
        };
        let mut tuple = Tuple::new();
        tuple.push(symbol.0);
        for arg in pattern.args() {
            tuple.push(self.build(arg, values, budget)?);
        }
        let (term, new) = self.tuples.insert(&tuple);
        if new {
            let below = tuple[1..].iter().map(|&arg| self.measures[arg as usize]);
            let (depth, size) =
                below.fold((1, 1_u32), |(depth, size), (d, s)| (depth.max(d + 1), size.saturating_add(s)));
            self.measures.push((depth, size));
            Limit::TermDepth.check(depth as usize)?;
            Limit::TermSize.check(size as usize)?;
            budget.row(tuple.len())?;
        }
        Ok(term)
    }

    /// The term that `pattern` stands for, if it is stored.
    pub(super) fn find(&self, pattern: &Term, values: &[TermId]) -> Option<TermId> {
        match pattern {
            Term::Variable(variable) => Some(values[variable.index()]),
            Term::Constant(symbol) => self.tuples.find(&[symbol.0]),
            Term::Compound(symbol, args) => self.tuples.find(&self.find_all(symbol.0, args, values)?),
        }
    }

    /// `first`, followed by the terms that `patterns` stand for, if all are stored.
    pub(super) fn find_all(&self, first: u32, patterns: &[Term], values: &[TermId]) -> Option<Tuple> {
        let mut tuple = Tuple::new();
        tuple.push(first);
        for pattern in patterns {
            tuple.push(self.find(pattern, values)?);
        }
        Some(tuple)
    }

    /// Whether `term` has the form of `pattern`. Binds the variables that were unbound.
    pub(super) fn matches(&self, pattern: &Term, term: TermId, values: &mut [TermId]) -> bool {
        match pattern {
            Term::Variable(variable) => {
                let value = &mut values[variable.index()];
                if *value == UNBOUND {
                    *value = term;
                }
                *value == term
            }
            Term::Constant(symbol) => matches!(self.tuples.get(term), [only] if *only == symbol.0),
            Term::Compound(symbol, patterns) => {
                let tuple = self.tuples.get(term);
                tuple[0] == symbol.0 && self.all_match(patterns, &tuple[1..], values)
            }
        }
    }

    pub(super) fn all_match(&self, patterns: &[Term], terms: &[TermId], values: &mut [TermId]) -> bool {
        patterns.len() == terms.len()
            && patterns.iter().zip(terms).all(|(pattern, &term)| self.matches(pattern, term, values))
    }

    /// Whether two patterns, whose variables are all bound, stand for the same term.
    pub(super) fn equal(&self, left: &Term, right: &Term, values: &mut [TermId]) -> bool {
        match (left, right) {
            (Term::Variable(variable), other) | (other, Term::Variable(variable)) => {
                self.matches(other, values[variable.index()], values)
            }
            (Term::Compound(f, left), Term::Compound(g, right)) => {
                f == g && left.len() == right.len() && left.iter().zip(right).all(|(l, r)| self.equal(l, r, values))
            }
            _ => left == right,
        }
    }
}
