//! Writes the steps of one clause, for literals in the order given.

use std::cell::Cell;

use crate::interpreter::Shared;
use crate::interpreter::database::Database;
use crate::interpreter::limits::Limit;
use crate::interpreter::program::{Clause, END, Label, Op, Operand, Register, Step};
use crate::interpreter::shape::{Node, Shape, Source};
use crate::interpreter::unify::{Class, Unifier};
use crate::rules::{Atom, Literal, RuleId, Symbol, Term, variables};

/// An atom as a call, given what is known so far.
pub(super) struct Call<'a> {
    pub shape: Shape,
    key: Vec<&'a Term>,
    answer: Vec<Class>,
}

/// What the steps so far have done for a class.
#[derive(Clone, Default)]
struct Progress {
    value: Option<Operand>,
    /// It has a value, or one can be built from its arguments.
    known: bool,
    /// Its value occurs in an answer to the body, and not only in the key.
    supported: bool,
    /// The answer or another class needs its value.
    pinned: bool,
    /// How many of the literals yet to be placed mention it.
    readers: u32,
}

pub(super) struct Builder<'a> {
    rule: RuleId,
    unifier: &'a Unifier,
    shared: &'a Shared,
    pub database: &'a mut Database,
    classes: Vec<Progress>,
    order: Vec<usize>,
    steps: Vec<Step>,
    /// By register: the innermost loop that its value depends on.
    origins: Vec<Label>,
    innermost: Label,
}

impl<'a> Builder<'a> {
    /// Starts a clause with the steps that match the key against the head.
    pub(super) fn new(rule: RuleId, unifier: &'a Unifier, shared: &'a Shared, database: &'a mut Database) -> Self {
        let classes = vec![Progress::default(); unifier.forms.len()];
        let (order, steps, origins) = (Vec::new(), Vec::new(), Vec::new());
        let mut this = Self { rule, unifier, shared, database, classes, order, steps, origins, innermost: END };

        for literal in &shared.rules().rules[rule].body {
            this.mentioned(literal).into_iter().for_each(|class| this.classes[class].readers += 1);
        }
        unifier.answer.iter().for_each(|&class| this.classes[class].pinned = true);
        for &class in unifier.bottom_up.iter().rev() {
            let progress = &mut this.classes[class];
            match &unifier.forms[class] {
                Some((name, args)) if args.is_empty() => progress.value = Some(Operand::Term((*name).into())),
                Some((_, args)) if progress.pinned || progress.readers > 0 => {
                    progress.pinned = true;
                    args.iter().for_each(|&arg| this.classes[arg].pinned = true);
                }
                _ => {}
            }
        }

        let first = this.allocate(unifier.key.len(), END);
        this.bind(&unifier.key, first);
        this
    }

    /// Whether `literal` can be placed now, and would bind nothing that is needed.
    pub(super) fn is_test(&self, literal: &Literal) -> bool {
        let may_ignore = matches!(literal, Literal::Holds(_));
        self.mentioned(literal)
            .into_iter()
            .all(|class| self.classes[class].known || may_ignore && !self.is_wanted(class))
    }

    /// Whether a class is needed beyond the literal that is about to be placed.
    fn is_wanted(&self, class: Class) -> bool {
        self.classes[class].pinned || self.classes[class].readers > 1
    }

    /// The classes of a literal's variables, without repeats. The unifier has dealt with equalities.
    fn mentioned(&self, literal: &Literal) -> Vec<Class> {
        let terms = literal.terms().filter(|_| !matches!(literal, Literal::Same(..)));
        let mut classes: Vec<Class> = variables(terms).map(|variable| self.unifier.variables[variable]).collect();
        classes.sort_unstable();
        classes.dedup();
        classes
    }

    pub(super) fn call<'t>(&self, atom: &'t Atom, negated: bool) -> Call<'t> {
        let shape = Shape { source: self.database.source(atom.relation), nodes: Vec::new() };
        let mut call = Call { shape, key: Vec::new(), answer: Vec::new() };
        let recurs = !negated && self.shared.catalog.may_recur(self.rule, atom.relation);
        let mut free: Vec<(Class, usize)> = Vec::new();
        let mut terms: Vec<(&Term, bool)> = atom.args.iter().rev().map(|arg| (arg, false)).collect();
        while let Some((term, nested)) = terms.pop() {
            let node = match term {
                Term::Constant(_) => Node::Given,
                Term::Compound(functor, args) => {
                    terms.extend(args.iter().rev().map(|arg| (arg, true)));
                    Node::Apply(*functor, args.len() as u32)
                }
                Term::Variable(variable) => {
                    let class = self.unifier.variables[*variable];
                    let Progress { known, supported, .. } = self.classes[class];
                    // `(<= (p ?x) (p (s ?x)))` has few answers, but would ask about ever larger terms.
                    if known && (supported || !(recurs && nested)) {
                        Node::Given
                    } else if let Some(&(_, position)) = free.iter().find(|&&(other, _)| other == class) {
                        Node::Again(position as u32)
                    } else {
                        free.push((class, call.shape.nodes.len()));
                        if known || self.is_wanted(class) {
                            call.answer.push(class);
                            Node::Wanted
                        } else {
                            Node::Ignored
                        }
                    }
                }
            };
            if node == Node::Given {
                call.key.push(term);
            }
            call.shape.nodes.push(node);
        }
        call
    }

    /// Writes the steps for the literal at `index` in the body, which is positive or a test.
    pub(super) fn place(&mut self, index: usize) -> Result<(), Limit> {
        let literal = &self.shared.rules().rules[self.rule].body[index];
        self.order.push(index);
        match literal {
            Literal::Holds(atom) => self.place_atom(atom, false)?,
            Literal::Not(atom) => self.place_atom(atom, true)?,
            Literal::Distinct(left, right) => self.place_distinct(left, right)?,
            Literal::Same(..) => {}
        }
        for class in self.mentioned(literal) {
            self.classes[class].readers -= 1;
            self.classes[class].supported |= matches!(literal, Literal::Holds(_));
        }
        Ok(())
    }

    fn place_atom(&mut self, atom: &Atom, negated: bool) -> Result<(), Limit> {
        let Call { shape, key, answer } = self.call(atom, negated);
        let key = key.into_iter().map(|term| self.operand(term)).collect::<Result<Box<[_]>, _>>()?;
        let origin = self.origin(key.iter().copied());

        // A fact that exists as a term needs no index. Building one just to ask would fill the registry.
        let is_whole = shape.nodes.iter().all(|node| matches!(node, Node::Given | Node::Apply(..)));
        let needs_no_building = shape.nodes.len() == 1 || key.iter().all(|term| matches!(term, Operand::Term(_)));
        if shape.source == Source::True && is_whole && needs_no_building {
            let fact = self.operand(&atom.args[0])?;
            self.push(Op::Holds { fact, negated }, origin);
            return Ok(());
        }

        let shape = self.database.intern(shape);
        self.push(Op::Call { shape, key, negated, meanwhile: self.innermost }, origin);
        if !answer.is_empty() {
            let label = self.steps.len() as Label;
            let into = self.allocate(answer.len(), label);
            self.push(Op::Next { shape, into }, self.innermost);
            self.innermost = label;
            self.bind(&answer, into);
        }
        Ok(())
    }

    fn place_distinct(&mut self, left: &Term, right: &Term) -> Result<(), Limit> {
        let (mut terms, mut pairs) = (vec![(left, right)], Vec::new());
        while let Some(pair) = terms.pop() {
            match pair {
                (Term::Compound(f, left), Term::Compound(g, right)) if f == g && left.len() == right.len() => {
                    terms.extend(left.iter().zip(right));
                }
                (left, right) => pairs.push((self.operand(left)?, self.operand(right)?)),
            }
        }
        let origin = self.origin(pairs.iter().flat_map(|&(left, right)| [left, right]));
        self.push(Op::Distinct(pairs.into()), origin);
        Ok(())
    }

    /// Ends the clause with its answer, once every literal is placed.
    pub(super) fn finish(mut self) -> Result<Clause, Limit> {
        let unifier = self.unifier;
        let answer = unifier.answer.iter().map(|&class| self.value(class)).collect::<Result<Box<[_]>, _>>()?;
        // Loops inside the last one that the answer depends on could only find it again.
        let origin = self.origin(answer.iter().copied());
        self.push(Op::Answer(answer), origin);
        let functors = unifier.key.iter().map(|&class| unifier.forms[class].as_ref().map(|form| form.0)).collect();
        let Self { rule, order, steps, origins, .. } = self;
        Ok(Clause { rule, order, steps, registers: origins.len(), functors, heat: Cell::new(0) })
    }

    fn push(&mut self, op: Op, on_failure: Label) {
        self.steps.push(Step { op, on_failure });
    }

    fn allocate(&mut self, count: usize, origin: Label) -> Register {
        let first = self.origins.len();
        self.origins.resize(first + count, origin);
        first as Register
    }

    /// The innermost loop that can change any of `operands`: where a test of them goes when it fails.
    fn origin(&self, operands: impl IntoIterator<Item = Operand>) -> Label {
        let origins = operands.into_iter().map(|operand| match operand {
            Operand::Register(register) => self.origins[register as usize],
            Operand::Term(_) => END,
        });
        origins.max().unwrap_or(END)
    }

    /// Gives `classes` the values in the registers from `first`, and writes the checks that this needs.
    fn bind(&mut self, classes: &[Class], first: Register) {
        let unifier = self.unifier;
        let mut bindings: Vec<(Class, Register)> = classes.iter().copied().zip(first..).collect();
        let mut done = 0;
        while let Some(&(class, register)) = bindings.get(done) {
            done += 1;
            let found = Operand::Register(register);
            if let Some(value) = self.classes[class].value {
                self.push(Op::Same(found, value), self.origin([found, value]));
                continue;
            }
            self.classes[class].value = Some(found);
            if let Some((functor, args)) = &unifier.forms[class] {
                let origin = self.origin([found]);
                let into = self.allocate(args.len(), origin);
                self.push(Op::Unpack { term: found, functor: *functor, arity: args.len() as u32, into }, origin);
                bindings.extend(args.iter().copied().zip(into..));
            }
        }
        for &class in &unifier.bottom_up {
            let buildable = |(_, args): &(_, Vec<Class>)| args.iter().all(|&arg| self.classes[arg].known);
            let known = self.classes[class].value.is_some() || unifier.forms[class].as_ref().is_some_and(buildable);
            self.classes[class].known = known;
        }
    }

    /// The value of a known class. It is built only now, when most tests have had their chance to fail.
    fn value(&mut self, class: Class) -> Result<Operand, Limit> {
        let unifier = self.unifier;
        let mut needed = vec![class];
        while let Some(&next) = needed.last() {
            if self.classes[next].value.is_some() {
                needed.pop();
                continue;
            }
            let (functor, args) = unifier.forms[next].as_ref().expect("a safe rule binds its variables");
            match args.iter().map(|&arg| self.classes[arg].value).collect() {
                Some(args) => self.classes[next].value = Some(self.pack(*functor, args)?),
                None => needed.extend(args),
            }
        }
        Ok(self.classes[class].value.expect("it has just been built"))
    }

    /// The value of a term whose variables are known.
    fn operand(&mut self, term: &Term) -> Result<Operand, Limit> {
        match term {
            Term::Variable(variable) => self.value(self.unifier.variables[*variable]),
            Term::Constant(name) => Ok(Operand::Term((*name).into())),
            Term::Compound(functor, args) => {
                let args = args.iter().map(|arg| self.operand(arg)).collect::<Result<_, _>>()?;
                self.pack(*functor, args)
            }
        }
    }

    fn pack(&mut self, functor: Symbol, args: Box<[Operand]>) -> Result<Operand, Limit> {
        let ground = args.iter().map(|&arg| if let Operand::Term(term) = arg { Some(term) } else { None });
        if let Some(args) = ground.collect::<Option<Vec<_>>>() {
            return self.database.terms.pack(functor, &args).map(Operand::Term);
        }
        let origin = self.origin(args.iter().copied());
        let into = self.allocate(1, origin);
        self.push(Op::Pack { functor, args, into }, origin);
        Ok(Operand::Register(into))
    }
}
