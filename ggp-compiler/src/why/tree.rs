//! Grows an [`Answer`] from the claim downwards, within bounds.

use rustc_hash::FxHashSet;

use super::answer::{Answer, Attempt, Condition, Reason};
use super::bindings::Bindings;
use super::book::Book;
use super::search::{Aim, Failure, Progress, Search};
use super::shortest;
use crate::Error;
use crate::front::written::{self, Pattern, Sentence};
use crate::rules::{Atom, Literal, RelationId, Span, Term, Variable};

/// The conditions in a tree, past which no more of them are unfolded.
const MAX_CONDITIONS: usize = 500;
/// The rules that are shown for one claim.
const MAX_RULES: usize = 100;
/// The characters that are quoted of one rule.
const MAX_QUOTE: usize = 4_000;
/// The most things that are named as holding instead of a claim.
const MAX_INSTEAD: usize = 3;

/// An atom at a step.
type Key = (Atom, usize);

pub(super) struct Grower<'a> {
    book: &'a Book,
    search: Search<'a>,
    conditions: usize,
    unfolded: FxHashSet<Key>,
    /// The claims that are being unfolded, from the root down.
    path: Vec<Key>,
}

/// What the conditions of one attempt share.
#[derive(Clone, Copy)]
struct Scope<'a> {
    names: &'a [String],
    step: usize,
    /// The levels of rules that may be shown below them.
    depth: usize,
}

impl<'a> Grower<'a> {
    pub(super) fn new(book: &'a Book, search: Search<'a>) -> Self {
        Self { book, search, conditions: 0, unfolded: FxHashSet::default(), path: Vec::new() }
    }

    /// Answers for the first instance of `claim` that holds, or else for all of it.
    pub(super) fn root(&mut self, claim: &Pattern, step: usize, depth: usize) -> Result<Answer, Error> {
        let first = self.search.answers(step, &claim.atom)?.into_iter().next();
        let instance = first.map(|answer| Bindings::of_answer(claim, answer).claim(&claim.atom, &[]));
        let claim = instance.as_ref().unwrap_or(claim);
        let mut answer = self.leaf(claim, step, instance.is_some());
        if answer.reason == Reason::Folded && depth > 0 {
            self.unfold(&mut answer, claim, depth)?;
        }
        Ok(answer)
    }

    fn leaf(&mut self, claim: &Pattern, step: usize, holds: bool) -> Answer {
        let relation = claim.atom.relation;
        let is_fact = relation == RelationId::TRUE && claim.variables.is_empty();
        Answer {
            claim: self.book.vocabulary.show_atom(&claim.atom, &claim.variables),
            step,
            holds,
            since: is_fact.then(|| self.search.inspector.since(step, &claim.atom.args[0])),
            instead: if holds { Vec::new() } else { self.instead(claim, step).unwrap_or_default() },
            reason: if relation == RelationId::DOES { Reason::Played } else { Reason::Folded },
            rules: Vec::new(),
            omitted: 0,
        }
    }

    fn instead(&mut self, claim: &Pattern, step: usize) -> Option<Vec<String>> {
        let mut wider = claim.clone();
        let last = match (wider.atom.relation, wider.atom.args.last_mut()?) {
            (RelationId::TRUE, Term::Compound(_, args)) => args.last_mut()?,
            (RelationId::DOES | RelationId::GOAL, last) => last,
            _ => return None,
        };
        *last = Term::Variable(Variable::new(wider.variables.len()));
        wider.variables.push(String::new());
        let answers = self.search.answers(step, &wider.atom).ok().filter(|answers| answers.len() <= MAX_INSTEAD)?;
        let instances = answers.into_iter().map(|answer| Bindings::of_answer(&wider, answer).instance(&wider.atom));
        Some(instances.map(|atom| self.book.vocabulary.show_atom(&atom, &[])).collect())
    }

    /// Gives a folded answer its rules.
    fn unfold(&mut self, answer: &mut Answer, claim: &Pattern, depth: usize) -> Result<(), Error> {
        let key = (claim.atom.clone(), answer.step);
        let (reason, relation, step) = match (claim.atom.relation, answer.step) {
            (RelationId::TRUE, 0) => (Reason::Init, RelationId::INIT, 0),
            (RelationId::TRUE, step) => (Reason::Next, RelationId::NEXT, step - 1),
            (relation, step) => (Reason::Rules, relation, step),
        };
        let mut claim = claim.clone();
        claim.atom.relation = relation;
        self.path.push(key.clone());
        let rules = if answer.holds { self.proof(&claim, step, depth) } else { self.failures(&claim, step, depth) };
        self.path.pop();
        (answer.rules, answer.omitted) = rules?;
        answer.reason = reason;
        self.unfolded.insert(key);
        Ok(())
    }

    fn proof(&mut self, claim: &Pattern, step: usize, depth: usize) -> Result<(Vec<Attempt>, usize), Error> {
        let proof = shortest::prove(self.book, &mut self.search, step, &claim.atom)?;
        let attempt = proof.map(|(sentence, progress)| {
            let scope = Scope { names: &sentence.head.variables, step, depth: depth - 1 };
            let conditions = self.met(&progress, scope);
            self.attempt(sentence, &progress.bindings, scope, conditions)
        });
        Ok((attempt.into_iter().collect(), 0))
    }

    fn failures(&mut self, claim: &Pattern, step: usize, depth: usize) -> Result<(Vec<Attempt>, usize), Error> {
        // Every rule is tried before any condition is unfolded, which might spend the steps that the others need.
        let (mut failures, mut omitted) = (Vec::new(), 0);
        for sentence in self.book.sentences(claim.atom.relation) {
            match self.search.start(sentence, claim)? {
                Some(_) if failures.len() == MAX_RULES => omitted += 1,
                Some(start) => {
                    let outcome = self.search.run(step, start, Aim::FurthestFailure)?;
                    failures.extend(outcome.furthest.map(|failure| (sentence, failure, outcome.cut_short)));
                }
                None => {}
            }
        }
        let attempts = failures.into_iter().map(|(sentence, failure, cut_short)| {
            let scope = Scope { names: &Bindings::names(&sentence.head, claim), step, depth: depth - 1 };
            let conditions = self.failed(&failure, scope);
            Attempt { cut_short, ..self.attempt(sentence, &failure.progress.bindings, scope, conditions) }
        });
        Ok((attempts.collect(), omitted))
    }

    fn attempt(&self, sentence: &Sentence, values: &Bindings, scope: Scope<'_>, conditions: Vec<Condition>) -> Attempt {
        let (book, span) = (self.book, &sentence.span);
        let binding = |(variable, name): (usize, &String)| {
            Some((name.clone(), book.vocabulary.show_term(values.get(variable)?, scope.names)))
        };
        let text = book.sheet.text()[span.clone()].trim_end();
        Attempt {
            line: book.sheet.source().line(span.start),
            column: book.sheet.source().location(span).column,
            last_line: book.sheet.source().line(span.start + text.len() - 1),
            text: text.chars().take(MAX_QUOTE).collect(),
            bindings: sentence.head.variables.iter().enumerate().filter_map(binding).collect(),
            conditions,
            cut_short: false,
        }
    }

    fn met(&mut self, progress: &Progress<'_>, scope: Scope<'_>) -> Vec<Condition> {
        let mut met = progress.met.clone();
        met.sort_by_key(|(_, span)| span.start);
        met.into_iter().map(|(literal, span)| self.literal(literal, span, true, &progress.bindings, scope)).collect()
    }

    /// Only the condition that fails is unfolded, since the others are not what was asked about.
    fn failed(&mut self, failure: &Failure<'_>, scope: Scope<'_>) -> Vec<Condition> {
        let mut conditions = self.met(&failure.progress, Scope { depth: 0, ..scope });
        conditions.push(match failure.condition {
            written::Condition::Literal(literal, span) => {
                self.literal(literal, span, false, &failure.progress.bindings, scope)
            }
            written::Condition::Any(_, span) => Condition {
                line: self.book.sheet.source().line(span.start),
                text: "or".to_owned(),
                met: false,
                answer: None,
                branches: failure.branches.iter().map(|branch| self.failed(branch, scope)).collect(),
            },
        });
        conditions
    }

    fn literal(&mut self, literal: &Literal, span: &Span, met: bool, values: &Bindings, scope: Scope<'_>) -> Condition {
        self.conditions += 1;
        let is_negated = matches!(literal, Literal::Not(_) | Literal::Same(..));
        let (text, answer) = match literal {
            Literal::Holds(atom) | Literal::Not(atom) => {
                let answer = self.premise(&values.claim(atom, scope.names), met != is_negated, scope);
                (answer.claim.clone(), Some(answer))
            }
            Literal::Distinct(left, right) | Literal::Same(left, right) => {
                (self.book.vocabulary.show_call("distinct", &[values.apply(left), values.apply(right)], &[]), None)
            }
        };
        let text = if is_negated { format!("(not {text})") } else { text };
        Condition { line: self.book.sheet.source().line(span.start), text, met, answer, branches: Vec::new() }
    }

    /// A fact of the state stays folded, or every answer would tell the story of the whole match.
    fn premise(&mut self, claim: &Pattern, holds: bool, Scope { step, depth, .. }: Scope<'_>) -> Answer {
        let mut answer = self.leaf(claim, step, holds);
        let key = (claim.atom.clone(), step);
        if matches!(claim.atom.relation, RelationId::TRUE | RelationId::DOES) {
            return answer;
        }
        if self.path.contains(&key) {
            answer.reason = Reason::Circular;
        } else if self.unfolded.contains(&key) {
            answer.reason = Reason::Repeated;
        } else if depth > 0 && self.conditions < MAX_CONDITIONS {
            // Past a limit it stays folded. Asked about in turn, it gets a budget of its own.
            self.unfold(&mut answer, claim, depth).ok();
        }
        answer
    }
}
