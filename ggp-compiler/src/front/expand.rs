//! Removes `or`, by writing a rule for each way in which a sentence can fire.
//!
//! Several `or`s in one body multiply. Where that would give many rules, an `or` becomes a relation of its own.

use std::collections::{BTreeMap, BTreeSet};

use super::clause::{Clause, Program, Renumbering};
use super::limits;
use crate::diagnostics::render::Diagnostic;
use crate::rules::{Atom, Literal, Rule, Span, Symbol, Term, Variable, subterms, variables};

/// The most rules that the `or`s of a body are multiplied into, where there is a choice.
const MAX_PRODUCT: usize = 64;

/// What a rule itself counts for against [`limits::EXPANSION`], in terms.
const RULE_SIZE: usize = 8;

type Variables = BTreeSet<Variable>;

/// A condition, with each `not` pushed down to an atom.
#[derive(Clone)]
pub(crate) enum Condition {
    Literal(Literal, Span),
    /// One of several conjunctions.
    Any(Vec<Vec<Condition>>, Span),
}

#[derive(Clone)]
pub(super) struct Sentence {
    pub head: Atom,
    pub head_span: Span,
    pub body: Vec<Condition>,
    pub variables: Vec<Symbol>,
    pub span: Span,
}

/// How many plain conjunctions `body` multiplies out to.
fn ways(body: &[Condition]) -> usize {
    let factors = body.iter().map(|condition| match condition {
        Condition::Literal(..) => 1,
        Condition::Any(branches, _) => branches.iter().map(|branch| ways(branch)).fold(0, usize::saturating_add),
    });
    factors.fold(1, usize::saturating_mul)
}

impl Condition {
    fn is_any(&self) -> bool {
        matches!(self, Self::Any(..))
    }

    /// Its literals, in every branch.
    pub(crate) fn literals(&self) -> impl Iterator<Item = &Literal> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    Self::Literal(literal, _) => return Some(literal),
                    Self::Any(branches, _) => pending.extend(branches.iter().flatten()),
                }
            }
        })
    }

    fn size(&self) -> usize {
        1 + self.literals().map(|literal| 1 + subterms(literal.terms()).count()).sum::<usize>()
    }

    fn mentioned(&self) -> Variables {
        variables(self.literals().flat_map(Literal::terms)).collect()
    }

    /// The variables that it gives a value, whichever way it holds.
    fn bound(&self) -> Variables {
        match self {
            Self::Literal(Literal::Holds(atom), _) => variables(&atom.args).collect(),
            Self::Literal(..) => Variables::new(),
            Self::Any(branches, _) => {
                let each = branches.iter().map(|branch| branch.iter().flat_map(Self::bound).collect::<Variables>());
                each.reduce(|common, bound| &common & &bound).unwrap_or_default()
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Expander {
    copied: usize,
    helpers: usize,
    prefix: Option<String>,
    /// Rules of the current sentence that may still hold an `or`. The last comes first.
    pending: Vec<Sentence>,
}

impl Expander {
    /// Adds the clauses of a sentence to `program`.
    pub(super) fn expand(&mut self, sentence: Sentence, program: &mut Program<'_>) -> Result<(), Box<Diagnostic>> {
        let is_alternative = sentence.body.iter().any(Condition::is_any);
        self.pending.clear();
        self.pending.push(sentence);
        while let Some(mut sentence) = self.pending.pop() {
            if sentence.body.len() > limits::CONDITIONS {
                let message = format!("this rule has more conditions than the limit of {}", limits::CONDITIONS);
                let fault =
                    Diagnostic::error(message).at(sentence.head_span, format!("it has {}", sentence.body.len()));
                return Err(Box::new(fault.help("move some of them to a rule of their own")));
            }
            if sentence.body.iter().filter(|it| it.is_any()).count() > 1 && ways(&sentence.body) > MAX_PRODUCT {
                self.name_choices(&mut sentence, program)?;
            }
            match sentence.body.iter().position(Condition::is_any) {
                Some(position) => self.split(sentence, position)?,
                None => program.clauses.push(plain(sentence, is_alternative)),
            }
        }
        Ok(())
    }

    /// Queues a copy of `sentence` for each branch of the `or` at `position`.
    fn split(&mut self, mut sentence: Sentence, position: usize) -> Result<(), Box<Diagnostic>> {
        let Condition::Any(branches, _) = sentence.body.remove(position) else { return Ok(()) };
        let shared = RULE_SIZE
            + sentence.body.iter().map(Condition::size).sum::<usize>()
            + subterms(&sentence.head.args).count()
            + sentence.variables.len();
        self.copied = self.copied.saturating_add(shared.saturating_mul(branches.len()));
        if self.copied > limits::EXPANSION {
            let message = format!("expanding `or` copies more terms than the limit of {}", limits::EXPANSION);
            let fault = Diagnostic::error(message).at(sentence.head_span, "in this rule");
            return Err(Box::new(fault.help("give each `or` a relation of its own")));
        }
        for branch in branches.into_iter().rev() {
            let mut copy = sentence.clone();
            copy.body.splice(position..position, branch);
            self.pending.push(copy);
        }
        Ok(())
    }

    /// Replaces each `or` by a new relation, unless it shares a variable that nothing else is sure to bind.
    fn name_choices(&mut self, sentence: &mut Sentence, program: &mut Program<'_>) -> Result<(), Box<Diagnostic>> {
        let mut choices: Vec<usize> = (0..sentence.body.len()).filter(|&at| sentence.body[at].is_any()).collect();
        choices.sort_by_cached_key(|&at| sentence.body[at].bound().is_empty());

        let mut users = vec![0; sentence.variables.len()];
        let mentioned = sentence.body.iter().flat_map(Condition::mentioned);
        mentioned.chain(variables(&sentence.head.args)).for_each(|variable| users[variable] += 1);
        let mut binders = BTreeMap::new();
        for (position, condition) in sentence.body.iter().enumerate().rev() {
            if let Condition::Literal(..) = condition {
                binders.extend(condition.bound().into_iter().map(|variable| (variable, position)));
            }
        }

        for position in choices {
            let choice = &sentence.body[position];
            let shared: Variables = choice.mentioned().into_iter().filter(|&variable| users[variable] > 1).collect();
            // To be safe, the new rules repeat the atoms that bind what the `or` only tests.
            let needed = &shared - &choice.bound();
            let guards: Option<BTreeSet<usize>> =
                needed.iter().map(|variable| binders.get(variable).copied()).collect();
            let Some(guards) = guards else { continue };

            let head = self.helper(&shared, program);
            let call = Condition::Literal(Literal::Holds(head.clone()), sentence.head_span.clone());
            let mut body: Vec<Condition> = guards.into_iter().map(|guard| sentence.body[guard].clone()).collect();
            let last = body.len();
            body.push(std::mem::replace(&mut sentence.body[position], call));
            let (head_span, span) = (sentence.head_span.clone(), sentence.span.clone());
            self.split(Sentence { head, head_span, body, variables: sentence.variables.clone(), span }, last)?;
            for variable in shared {
                binders.entry(variable).or_insert(position);
            }
        }
        Ok(())
    }

    /// An atom of a new relation. Its name is one that the sheet lacks.
    fn helper(&mut self, args: &Variables, program: &mut Program<'_>) -> Atom {
        self.helpers += 1;
        let prefix = self.prefix.get_or_insert_with(|| {
            let marked = program.text.split('#').skip(1);
            let taken: BTreeSet<usize> = marked.filter_map(|rest| rest.split('.').next()?.parse().ok()).collect();
            format!("or#{}.", (0..).find(|number| !taken.contains(number)).unwrap_or_default())
        });
        let name = program.symbol(&format!("{prefix}{}", self.helpers));
        Atom { relation: program.relation(name, args.len()), args: args.iter().copied().map(Term::Variable).collect() }
    }
}

/// The clause for a sentence that has no `or` left, without the variables that only other branches used.
fn plain(sentence: Sentence, is_alternative: bool) -> Clause {
    let Sentence { mut head, head_span, body, variables, span } = sentence;
    let literals = body.into_iter().filter_map(|condition| match condition {
        Condition::Literal(literal, span) => Some((literal, span)),
        Condition::Any(..) => None,
    });
    let (mut body, conditions): (Vec<_>, _) = literals.unzip();
    let mut renumbering = Renumbering::default();
    renumbering.atom(&mut head);
    body.iter_mut().for_each(|literal| renumbering.literal(literal));
    let variables = renumbering.old.into_iter().map(|old| variables[old]).collect();
    Clause { rule: Rule { head, body, variables, span }, head: head_span, conditions, is_alternative }
}
