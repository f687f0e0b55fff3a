//! Puts the body of a rule in place of a condition that it concludes.

use rustc_hash::FxHashMap;

use super::draft::Clause;
use crate::rules::{Atom, Term, Variable, variables};

/// `caller` with the body of `callee` for its positive condition at `place`, unless the head does not fit that.
pub(super) fn unfold(caller: &Clause, place: usize, callee: &Clause) -> Option<Clause> {
    let first = caller.first_free();
    let callee = callee.substitute(&mut |variable| Term::Variable(Variable::new(first + variable.index())));
    let mut bindings = Bindings::default();
    caller.body[place].atom()?.args.iter().zip(&callee.head.args).try_for_each(|(a, b)| bindings.unify(b, a))?;
    let mut joined = Clause { origin: callee.origin, ..caller.clone() };
    joined.body.remove(place);
    // Of equally narrow conditions a join takes the first, and these tend to bind the head.
    joined.body.splice(..0, callee.body);
    Some(joined.substitute(&mut |variable| bindings.resolve(&Term::Variable(variable))))
}

/// Whether no argument is a compound term with a variable. Joining such atoms cannot make their terms grow.
pub(super) fn is_flat(atom: &Atom) -> bool {
    atom.args.iter().all(|arg| variables(arg.args()).next().is_none())
}

#[derive(Default)]
struct Bindings(FxHashMap<Variable, Term>);

impl Bindings {
    fn resolve(&self, term: &Term) -> Term {
        term.substitute(&mut |variable| {
            self.0.get(&variable).map_or(Term::Variable(variable), |value| self.resolve(value))
        })
    }

    fn unify(&mut self, a: &Term, b: &Term) -> Option<()> {
        match (self.resolve(a), self.resolve(b)) {
            (a, b) if a == b => Some(()),
            (Term::Variable(variable), value) | (value, Term::Variable(variable)) => {
                let is_finite = variables([&value]).all(|inner| inner != variable);
                is_finite.then(|| _ = self.0.insert(variable, value))
            }
            (Term::Compound(f, xs), Term::Compound(g, ys)) if f == g && xs.len() == ys.len() => {
                xs.iter().zip(&ys).try_for_each(|(x, y)| self.unify(x, y))
            }
            _ => None,
        }
    }
}
