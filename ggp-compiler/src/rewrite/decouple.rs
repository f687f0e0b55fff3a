//! Takes out of a rule the variables that one fact, or a role's move, gives their values.
//!
//! In `(<= (legal ?move) (true (king ?k)) (not (exposes ?move ?k)))` every move has an instance for every `?k`. With at most
//! one king, the second condition can ask whether the move exposes *the* king, which needs no `?k`. That question becomes a
//! relation, and goes down into the rules for `exposes` in the same way.
//!
//! The condition that gives the values is a *source*. If only one other condition reads them, and is positive, nothing has
//! to be unique. A role has only one move. Any other source needs a proved [`Claim`].

use rustc_hash::FxHashMap;

use super::draft::{Clause, Draft};
use super::unify::{is_flat, unfold};
use super::uniqueness::Claim;
use crate::rules::{Atom, Literal, RelationId, Term, Variable, variables};
use crate::support::FxIndexSet;

/// A fact is worth taking out if a rule's relation of this many arguments reads its values, and a move if it has this many.
const LEAST_ARITY: usize = 4;
const LEAST_VALUES_OF_A_MOVE: usize = 2;
/// A relation with more rules is not gone into, and none is once there are this many new ones.
const MOST_UNFOLDED: usize = 16;
const MOST_NEW_RELATIONS: usize = 512;
/// Finding a rule's sources takes quadratic time.
const LONGEST_BODY: usize = 64;

struct Source {
    place: usize,
    /// The variables to take out.
    hidden: Vec<Variable>,
}

struct Decoupler<'d, 'r> {
    draft: &'d mut Draft<'r>,
    /// The rules of each relation that the draft had at first, whether any has a condition, and whether it reads itself.
    definitions: Vec<Vec<Clause>>,
    has_conditions: Vec<bool>,
    is_recursive: Vec<bool>,
    /// The relation for each question, which is known by its head's arguments and its body.
    questions: FxHashMap<(Vec<Term>, Vec<Literal>), RelationId>,
    /// Rules that are still to be looked at.
    waiting: Vec<Clause>,
}

pub(super) fn from_moves(draft: &mut Draft) {
    Decoupler::new(draft).run(&mut |_, rule| {
        rule.body.iter().enumerate().find_map(|(place, _)| move_source(rule, place)).into_iter().collect()
    });
}

pub(super) fn from_facts(draft: &mut Draft, is_proved: &mut dyn FnMut(&Claim) -> bool) {
    Decoupler::new(draft).run(&mut |this, rule| {
        (0..rule.body.len()).filter_map(|place| this.fact_source(rule, place, is_proved)).collect()
    });
}

fn is_move(literal: &Literal) -> bool {
    literal.positive().is_some_and(|atom| atom.relation == RelationId::DOES)
}

fn mentions(literal: &Literal, wanted: &[Variable]) -> bool {
    variables(literal.terms()).any(|variable| wanted.contains(&variable))
}

/// The other conditions that read the values of a source.
fn readers<'c>(rule: &'c Clause, source: &Source) -> Vec<&'c Literal> {
    let others = rule.body.iter().enumerate().filter(|(place, _)| *place != source.place).map(|(_, literal)| literal);
    others.filter(|literal| mentions(literal, &source.hidden)).collect()
}

/// The variables of `term` that neither the head has, nor any condition that `pins` them.
fn free_variables(rule: &Clause, term: &Term, pins: impl Fn(&Literal) -> bool) -> Vec<Variable> {
    // A `distinct` could not give its other variables values in a rule of its own.
    let pinning = rule.body.iter().filter(|literal| literal.atom().is_none() || pins(literal));
    let pinned: FxIndexSet<_> = variables(pinning.flat_map(Literal::terms).chain(&rule.head.args)).collect();
    variables([term]).filter(|variable| !pinned.contains(variable)).collect::<FxIndexSet<_>>().into_iter().collect()
}

fn move_source(rule: &Clause, place: usize) -> Option<Source> {
    let does = Some(&rule.body[place]).filter(|literal| is_move(literal))?.atom()?;
    let mut hidden = free_variables(rule, &does.args[1], |_| false);
    hidden.retain(|&variable| variables([&does.args[0]]).all(|of_role| of_role != variable));
    let source = Source { place, hidden };
    let readers = readers(rule, &source);
    let read = source.hidden.iter().filter(|&&variable| readers.iter().any(|literal| mentions(literal, &[variable])));
    // One reader is split off by the grounder, unless the head ties the rest of the move to it.
    let is_tied = readers.len() > 1
        || variables([&does.args[1]]).any(|variable| variables(&rule.head.args).any(|it| it == variable));
    (read.count() >= LEAST_VALUES_OF_A_MOVE && is_tied).then_some(source)
}

impl<'d, 'r> Decoupler<'d, 'r> {
    fn new(draft: &'d mut Draft<'r>) -> Self {
        let rules = |places: Vec<usize>| places.into_iter().map(|place| draft.clauses[place].clone()).collect();
        let definitions: Vec<_> = draft.definitions().into_iter().map(rules).collect();
        let mut is_recursive = vec![false; definitions.len()];
        for (members, recursive) in draft.live_components() {
            members.iter().for_each(|&relation| is_recursive[relation] = recursive);
        }
        let has_conditions =
            definitions.iter().map(|rules: &Vec<Clause>| rules.iter().any(|rule| !rule.body.is_empty())).collect();
        Self { draft, definitions, has_conditions, is_recursive, questions: FxHashMap::default(), waiting: Vec::new() }
    }

    fn run(mut self, sources: &mut dyn FnMut(&Self, &Clause) -> Vec<Source>) {
        self.waiting = self.draft.clauses.drain(..).rev().collect();
        while let Some(rule) = self.waiting.pop() {
            let has_room = self.questions.len() < MOST_NEW_RELATIONS && rule.body.len() <= LONGEST_BODY;
            let sources = if has_room { sources(&self, &rule) } else { Vec::new() };
            let rule = if sources.is_empty() { rule } else { self.decouple(&rule, &sources) };
            self.draft.clauses.push(rule);
        }
    }

    /// Whether `literal` asks for a row of a relation that only lists its rows.
    fn is_table(&self, literal: &Literal) -> bool {
        literal
            .positive()
            .is_some_and(|atom| self.draft.is_static(atom.relation) && !self.has_conditions[atom.relation])
    }

    fn is_wide(&self, literal: &Literal) -> bool {
        let has_rules = |atom: &Atom| self.has_conditions.get(atom.relation.index()) == Some(&true);
        literal.atom().is_some_and(|atom| atom.args.len() >= LEAST_ARITY && has_rules(atom))
    }

    fn fact_source(&self, rule: &Clause, place: usize, is_proved: &mut dyn FnMut(&Claim) -> bool) -> Option<Source> {
        let is_fact = |literal: &Literal| literal.positive().is_some_and(|atom| atom.relation == RelationId::TRUE);
        let fact = &rule.body[place].atom().filter(|_| is_fact(&rule.body[place]))?.args[0];
        let pins =
            |literal: &Literal| self.is_table(literal) || is_fact(literal) && !std::ptr::eq(literal, &rule.body[place]);
        let source = Source { place, hidden: free_variables(rule, fact, pins) };
        let readers = readers(rule, &source);
        readers.iter().any(|literal| self.is_wide(literal)).then_some(())?;
        if let [Literal::Holds(_)] = readers[..] {
            return Some(source);
        }
        let tables = || rule.body.iter().filter(|literal| self.is_table(literal)).filter_map(Literal::atom);
        let rows = |relation: RelationId| self.definitions[relation].iter().map(|rule| &rule.head);
        is_proved(&Claim::new(fact, &source.hidden, |variable| Claim::values(variable, tables(), rows))?)
            .then_some(source)
    }

    fn decouple(&mut self, rule: &Clause, sources: &[Source]) -> Clause {
        let mut body = Vec::new();
        for (place, literal) in rule.body.iter().enumerate() {
            if let Some(source) = sources.iter().find(|source| source.place == place) {
                // A positive question implies its facts. A move may have further arguments that the rule reads.
                let is_implied =
                    !is_move(literal) && readers(rule, source).iter().any(|reader| reader.positive().is_some());
                body.extend((!is_implied).then(|| literal.clone()));
                continue;
            }
            let read: Vec<_> = sources.iter().filter(|source| mentions(literal, &source.hidden)).collect();
            body.push(match literal {
                Literal::Holds(atom) if !read.is_empty() => Literal::Holds(self.question(rule, atom, &read)),
                Literal::Not(atom) if !read.is_empty() => Literal::Not(self.question(rule, atom, &read)),
                _ => literal.clone(),
            });
        }
        Clause { body, ..rule.clone() }
    }

    /// The atom that says that `atom` holds for the values of `sources`.
    fn question(&mut self, rule: &Clause, atom: &Atom, sources: &[&Source]) -> Atom {
        let hidden: Vec<_> = sources.iter().flat_map(|source| &source.hidden).copied().collect();
        let mut body: Vec<_> = sources.iter().map(|source| rule.body[source.place].clone()).collect();
        let is_move = is_move(&body[0]);
        // A move is one of its role, whatever else the rule asks of it.
        let keys = body.iter().flat_map(|source| source.terms().take(1));
        let keys: Vec<_> = variables(keys).filter(|variable| !hidden.contains(variable)).collect();
        // These keep the question to the facts that the rule means.
        body.extend(rule.body.iter().filter(|it| !is_move && self.is_table(it) && mentions(it, &keys)).cloned());

        let open = keys.iter().copied().chain(variables(&atom.args).filter(|variable| !hidden.contains(variable)));
        let mut given: Vec<_> = open.collect::<FxIndexSet<_>>().into_iter().map(Term::Variable).collect();
        let (mut args, mut inner) = (given.clone(), atom.clone());
        // Questions that differ only in constants share a relation.
        for (arg, nth) in
            inner.args.iter_mut().zip(rule.first_free()..).filter(|(arg, _)| matches!(arg, Term::Constant(_)))
        {
            args.push(Term::Variable(Variable::new(nth)));
            given.push(std::mem::replace(arg, Term::Variable(Variable::new(nth))));
        }
        body.push(Literal::Holds(inner));
        let mut asked = Clause { head: Atom { relation: atom.relation, args }, body, origin: rule.origin }.renumbered();
        let key = (asked.head.args.clone(), asked.body.clone());
        let relation = self.questions.get(&key).copied().unwrap_or_else(|| {
            asked.head.relation = self.draft.new_relation(given.len());
            self.questions.insert(key, asked.head.relation);
            self.define(asked, !is_move)
        });
        Atom { relation, args: given }
    }

    /// Adds the rules for a question, whose last condition is what it asks.
    fn define(&mut self, question: Clause, may_unfold: bool) -> RelationId {
        let (relation, last) = (question.head.relation, question.body.len() - 1);
        let asked = question.body[last]
            .atom()
            .filter(|atom| may_unfold && self.is_wide(&question.body[last]) && is_flat(atom))
            .map(|atom| atom.relation);
        let is_simple = |rules: &[Clause]| rules.len() <= MOST_UNFOLDED && rules.iter().all(|rule| is_flat(&rule.head));
        match asked.filter(|&asked| !self.is_recursive[asked] && is_simple(&self.definitions[asked])) {
            Some(asked) => {
                self.waiting.extend(self.definitions[asked].iter().filter_map(|rule| unfold(&question, last, rule)))
            }
            None => self.draft.clauses.push(question),
        }
        relation
    }
}
