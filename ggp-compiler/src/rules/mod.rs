//! Checked rules: what the front end gives to the grounder and the interpreter.

mod goal_value;

use std::ops::Range;

pub(crate) use self::goal_value::GoalValue;
use crate::support::id;

id! {
    /// A name from the sheet, in lower case.
    Symbol
}
id! {
    /// A variable, numbered from 0 within its rule.
    Variable
}
id! {
    /// A relation: a name with an arity.
    RelationId
}
id! {
    /// A rule of [`Rules::rules`].
    RuleId
}

/// A range of bytes in the sheet's decoded text.
pub(crate) type Span = Range<usize>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    Variable(Variable),
    Constant(Symbol),
    /// A function with at least one argument.
    Compound(Symbol, Vec<Term>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Atom {
    pub relation: RelationId,
    pub args: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Literal {
    Holds(Atom),
    Not(Atom),
    Distinct(Term, Term),
    /// A negated `distinct`.
    Same(Term, Term),
}

impl Term {
    /// The arguments of its function. A constant or a variable has none.
    pub(crate) fn args(&self) -> &[Self] {
        if let Self::Compound(_, args) = self { args } else { &[] }
    }

    /// The name of the constant or function, unless it is a variable.
    pub(crate) fn name(&self) -> Option<Symbol> {
        if let Self::Constant(name) | Self::Compound(name, _) = *self { Some(name) } else { None }
    }

    /// The same term with `value` in place of each variable.
    pub(crate) fn substitute(&self, value: &mut impl FnMut(Variable) -> Self) -> Self {
        match self {
            Self::Variable(variable) => value(*variable),
            Self::Constant(_) => self.clone(),
            Self::Compound(name, args) => Self::Compound(*name, args.iter().map(|arg| arg.substitute(value)).collect()),
        }
    }
}

impl Atom {
    /// See [`Term::substitute`].
    pub(crate) fn substitute(&self, value: &mut impl FnMut(Variable) -> Term) -> Self {
        Self { relation: self.relation, args: self.args.iter().map(|arg| arg.substitute(value)).collect() }
    }
}

impl Literal {
    /// See [`Term::substitute`].
    pub(crate) fn substitute(&self, value: &mut impl FnMut(Variable) -> Term) -> Self {
        match self {
            Self::Holds(atom) => Self::Holds(atom.substitute(value)),
            Self::Not(atom) => Self::Not(atom.substitute(value)),
            Self::Distinct(left, right) => Self::Distinct(left.substitute(value), right.substitute(value)),
            Self::Same(left, right) => Self::Same(left.substitute(value), right.substitute(value)),
        }
    }

    /// The atom that it reads, negated or not.
    pub(crate) fn atom(&self) -> Option<&Atom> {
        if let Self::Holds(atom) | Self::Not(atom) = self { Some(atom) } else { None }
    }

    /// The atom, if it must hold.
    pub(crate) fn positive(&self) -> Option<&Atom> {
        if let Self::Holds(atom) = self { Some(atom) } else { None }
    }

    /// Its arguments.
    pub(crate) fn terms(&self) -> impl Iterator<Item = &Term> {
        let (args, pair) = match self {
            Self::Holds(atom) | Self::Not(atom) => (&atom.args[..], None),
            Self::Distinct(left, right) | Self::Same(left, right) => (&[][..], Some([left, right])),
        };
        args.iter().chain(pair.into_iter().flatten())
    }
}

/// Each of `terms` and everything inside it, from left to right.
pub(crate) fn subterms<'t>(terms: impl IntoIterator<Item = &'t Term>) -> impl Iterator<Item = &'t Term> {
    let (mut terms, mut pending) = (terms.into_iter(), Vec::new());
    std::iter::from_fn(move || {
        let term = pending.pop().or_else(|| terms.next())?;
        pending.extend(term.args().iter().rev());
        Some(term)
    })
}

/// The variables in `terms`, with repeats.
pub(crate) fn variables<'t>(terms: impl IntoIterator<Item = &'t Term>) -> impl Iterator<Item = Variable> {
    subterms(terms).filter_map(|term| match term {
        Term::Variable(variable) => Some(*variable),
        _ => None,
    })
}

/// A fact, or a rule whose body is a plain conjunction, in the order written.
///
/// It is safe: every variable occurs in a [`Literal::Holds`].
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub head: Atom,
    pub body: Vec<Literal>,
    /// The names of the variables, with their `?`.
    pub variables: Vec<Symbol>,
    /// The sentence that it came from. One with `or` gives several rules.
    pub span: Span,
}

/// The most changeable thing that a relation reads, through any of its rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Dependence {
    Static,
    State,
    Moves,
}

#[derive(Clone, Debug)]
pub(crate) struct Relation {
    pub name: Symbol,
    pub arity: usize,
    pub dependence: Dependence,
}

/// The keywords are the first relations of every sheet.
impl RelationId {
    pub(crate) const ROLE: Self = Self(0);
    pub(crate) const INIT: Self = Self(1);
    pub(crate) const TRUE: Self = Self(2);
    pub(crate) const DOES: Self = Self(3);
    pub(crate) const NEXT: Self = Self(4);
    pub(crate) const LEGAL: Self = Self(5);
    pub(crate) const GOAL: Self = Self(6);
    pub(crate) const TERMINAL: Self = Self(7);
    pub(crate) const SEES: Self = Self(8);

    pub(crate) fn is_keyword(self) -> bool {
        self <= Self::SEES
    }
}

/// An argument of a relation or a function, wherever that is written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Slot {
    Relation(RelationId, usize),
    Function(Symbol, usize),
}

impl Slot {
    /// Where play shows a value that was concluded here: `true` for `init` and `next`, and `does` for `legal`.
    pub(crate) fn as_read(self) -> Self {
        match self {
            Self::Relation(RelationId::INIT | RelationId::NEXT, place) => Self::Relation(RelationId::TRUE, place),
            Self::Relation(RelationId::LEGAL, place) => Self::Relation(RelationId::DOES, place),
            _ => self,
        }
    }
}

/// Every term in `atom`, at any depth, with the argument that it is.
pub(crate) fn slots(atom: &Atom) -> impl Iterator<Item = (Slot, &Term)> {
    let outermost = atom.args.iter().enumerate().map(|(place, arg)| (Slot::Relation(atom.relation, place), arg));
    let mut pending: Vec<_> = outermost.collect();
    std::iter::from_fn(move || {
        let (slot, term) = pending.pop()?;
        if let Term::Compound(name, args) = term {
            pending.extend(args.iter().enumerate().map(|(place, arg)| (Slot::Function(*name, place), arg)));
        }
        Some((slot, term))
    })
}

/// Rules that depend on each other: a strongly connected component of the graph in which a rule
/// points to every rule whose head unifies with one of its atoms. No edge inside it is negative.
#[derive(Clone, Debug)]
pub(crate) struct Stratum {
    pub rules: Vec<RuleId>,
    pub recursive: bool,
}

/// A sheet that passed every static check.
///
/// Only the rules that play depends on are here. `role` and `init` are static, and `legal`, `goal`
/// and `terminal` do not depend on moves. No rule concludes `true` or `does`.
#[derive(Clone, Debug)]
pub(crate) struct Rules {
    pub symbols: Vec<String>,
    /// How each symbol prints as a constant: `(c)` if the sheet never writes that term as `c`.
    pub constants: Vec<String>,
    pub relations: Vec<Relation>,
    pub rules: Vec<Rule>,
    /// Each rule is in one stratum, and reads only that one and those before it.
    pub strata: Vec<Stratum>,
    /// Ground terms without repeats, in the order of the `role` facts. There is at least one.
    pub roles: Vec<Term>,
}

impl Rules {
    /// Whether some rule concludes `sees`.
    pub(crate) fn has_percepts(&self) -> bool {
        self.rules.iter().any(|rule| rule.head.relation == RelationId::SEES)
    }

    /// The facts and rules that conclude `goal`.
    pub(crate) fn goal_rules(&self) -> impl Iterator<Item = RuleId> {
        (0..self.rules.len()).map(RuleId::new).filter(|&rule| self.rules[rule].head.relation == RelationId::GOAL)
    }

    /// The term that has these symbols, each with its number of arguments, in the order in which they are written.
    pub(crate) fn term_of(&self, symbols: impl Iterator<Item = (Symbol, usize)>) -> ggp_core::Term {
        let spell = |(symbol, arity)| (if arity == 0 { &self.constants[symbol] } else { &self.symbols[symbol] }, arity);
        ggp_core::Term::from_symbols(symbols.map(spell)).expect("the symbols are those of one term")
    }

    /// A term of a rule whose variables have the names `variables`, as a game gives it out.
    pub(crate) fn spelled(&self, term: &Term, variables: &[Symbol]) -> ggp_core::Term {
        self.term_of(subterms([term]).map(|part| match part {
            Term::Variable(variable) => (variables[variable.index()], 0),
            Term::Constant(name) | Term::Compound(name, _) => (*name, part.args().len()),
        }))
    }

    /// The same for an atom.
    pub(crate) fn spelled_atom(&self, atom: &Atom, variables: &[Symbol]) -> ggp_core::Term {
        let args: Vec<_> = atom.args.iter().map(|arg| self.spelled(arg, variables)).collect();
        ggp_core::Term::new(self.name(atom.relation), &args)
    }

    /// The terms of the roles.
    pub(crate) fn role_terms(&self) -> Vec<ggp_core::Term> {
        self.roles.iter().map(|role| self.spelled(role, &[])).collect()
    }

    /// The place of the role named `random`.
    pub(crate) fn chance(&self) -> Option<usize> {
        self.roles.iter().position(|role| matches!(role, Term::Constant(name) if self.symbols[*name] == "random"))
    }
}
