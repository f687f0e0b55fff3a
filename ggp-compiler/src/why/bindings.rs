//! The values of a rule's variables, and of those of the claim that it is applied to.

use crate::front::limits::NESTING;
use crate::front::written::{Pattern, add_variable};
use crate::rules::{Atom, Term, Variable, variables};

/// The most symbols that unifying one head may visit. Shared variables can make terms exponentially large.
const MAX_VISITS: usize = 1 << 16;

/// By variable, the rule's first. No value mentions a variable that has one.
#[derive(Clone)]
pub(super) struct Bindings(Vec<Option<Term>>);

/// Unifying would build too large a term.
pub(super) struct TooLarge;

impl Bindings {
    /// The most general values that make `head` the same as `claim`, if there are any.
    pub(super) fn unify(head: &Pattern, claim: &Pattern) -> Result<Option<Self>, TooLarge> {
        let offset = head.variables.len();
        let mut bindings = Self(vec![None; offset + claim.variables.len()]);
        let shift = |term: &Term| term.substitute(&mut |old| Term::Variable(Variable::new(offset + old.index())));
        let mut pairs: Vec<_> = claim.atom.args.iter().map(shift).zip(head.atom.args.iter().cloned()).collect();
        while let Some((left, right)) = pairs.pop() {
            match (bindings.apply(&left), bindings.apply(&right)) {
                (left, right) if left == right => {}
                (Term::Variable(variable), value) | (value, Term::Variable(variable)) => {
                    if variables([&value]).any(|it| it == variable) {
                        return Ok(None);
                    }
                    bindings.bind(variable, value);
                    let mut room = MAX_VISITS;
                    if !bindings.0.iter().flatten().all(|value| fits(value, 2 * NESTING, &mut room)) {
                        return Err(TooLarge);
                    }
                }
                (Term::Compound(f, left), Term::Compound(g, right)) if f == g && left.len() == right.len() => {
                    pairs.extend(left.into_iter().zip(right));
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(bindings))
    }

    /// The values that an answer gives to the variables of `claim`.
    pub(super) fn of_answer(claim: &Pattern, answer: Vec<(Variable, Term)>) -> Self {
        let mut bindings = Self(vec![None; claim.variables.len()]);
        answer.into_iter().for_each(|(variable, value)| bindings.bind(variable, value));
        bindings
    }

    /// The names of the variables that [`Bindings::unify`] numbers.
    pub(super) fn names(head: &Pattern, claim: &Pattern) -> Vec<String> {
        let mut names = head.variables.clone();
        claim.variables.iter().for_each(|name| add_variable(&mut names, name));
        names
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn get(&self, variable: usize) -> Option<&Term> {
        self.0[variable].as_ref()
    }

    /// Gives a value to a variable that has none.
    pub(super) fn bind(&mut self, variable: Variable, value: Term) {
        for other in self.0.iter_mut().flatten().filter(|other| variables([&**other]).any(|it| it == variable)) {
            *other = other.substitute(&mut |it| if it == variable { value.clone() } else { Term::Variable(it) });
        }
        self.0[variable] = Some(value);
    }

    pub(super) fn apply(&self, term: &Term) -> Term {
        term.substitute(&mut |variable| self.0[variable].clone().unwrap_or(Term::Variable(variable)))
    }

    pub(super) fn instance(&self, atom: &Atom) -> Atom {
        Atom { relation: atom.relation, args: atom.args.iter().map(|arg| self.apply(arg)).collect() }
    }

    /// An instance of `atom` as a claim of its own, with only the variables that are left in it.
    pub(super) fn claim(&self, atom: &Atom, names: &[String]) -> Pattern {
        let mut left = indexmap::IndexSet::<Variable>::new();
        let mut renumber = |variable| Term::Variable(Variable::new(left.insert_full(variable).0));
        let args = atom.args.iter().map(|arg| self.apply(arg).substitute(&mut renumber)).collect();
        let variables = left.iter().map(|variable| names[variable.index()].clone()).collect();
        Pattern { atom: Atom { relation: atom.relation, args }, variables }
    }

    pub(super) fn is_ground(&self, term: &Term) -> bool {
        variables([term]).all(|it| self.0[it].as_ref().is_some_and(|value| variables([value]).next().is_none()))
    }
}

fn fits(term: &Term, depth: usize, room: &mut usize) -> bool {
    *room = room.saturating_sub(1);
    *room > 0 && depth > 0 && term.args().iter().all(|arg| fits(arg, depth - 1, room))
}
