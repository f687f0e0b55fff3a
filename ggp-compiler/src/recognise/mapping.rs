//! A renaming of one sheet's rules, and the exact test that it gives another's.

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Item, Sheets};
use super::scores::possible_scores;
use crate::rules::{Atom, Literal, Rule, RuleId, Rules, Symbol, Term};
use crate::support::isomorphism::Vertex;

/// For each name and rule of the known sheet, its partner in the arriving one.
#[derive(Clone, Debug)]
pub(super) struct Mapping(pub FxHashMap<Item, Item>);

impl Mapping {
    pub(super) fn new(Sheets { items, .. }: &Sheets, partners: &[Vertex]) -> Self {
        Self(items.iter().zip(partners).filter_map(|(item, &partner)| item.zip(items[partner])).collect())
    }

    /// The names of constants and functions, each with its partner.
    pub(super) fn symbols(&self) -> impl Iterator<Item = (Symbol, Symbol)> {
        self.0.iter().filter_map(|pair| match pair {
            (&Item::Symbol(known), &Item::Symbol(arriving)) => Some((known, arriving)),
            _ => None,
        })
    }

    /// The partner of a rule of the known sheet.
    pub(super) fn rule(&self, known: RuleId) -> Option<RuleId> {
        if let Item::Rule(partner) = *self.0.get(&Item::Rule(known))? { Some(partner) } else { None }
    }

    /// Whether it turns `known` into `arriving`, so that they are one game. This relies on nothing that found it.
    pub(super) fn holds(&self, known: &Rules, arriving: &Rules) -> bool {
        let is_one_to_one = self.0.values().collect::<FxHashSet<_>>().len() == self.0.len();
        let keeps_keywords = self.0.iter().all(|pair| match pair {
            (Item::Relation(from), Item::Relation(to)) => from == to || !(from.is_keyword() || to.is_keyword()),
            _ => true,
        });
        let scores = [known, arriving].map(possible_scores);
        let keeps_scores = self.symbols().all(|(from, to)| scores[0].get(&from) == scores[1].get(&to));
        // A role has no variables, so any rule will do.
        let keeps_roles = self.terms(&known.roles, [RuleId::new(0); 2]).as_ref() == Some(&arriving.roles)
            && known.chance() == arriving.chance();
        let keeps_rules = known.rules.len() == arriving.rules.len()
            && (0..known.rules.len()).map(RuleId::new).all(|id| {
                self.rule(id)
                    .is_some_and(|partner| self.gives(&known.rules[id], &arriving.rules[partner], [id, partner]))
            });
        is_one_to_one && keeps_keywords && keeps_scores && keeps_roles && keeps_rules
    }

    /// `rules` are the numbers of the two.
    fn gives(&self, known: &Rule, arriving: &Rule, rules: [RuleId; 2]) -> bool {
        let body: Option<Vec<Literal>> = known.body.iter().map(|literal| self.literal(literal, rules)).collect();
        self.atom(&known.head, rules).as_ref() == Some(&arriving.head)
            && body.is_some_and(|body| conditions(&body) == conditions(&arriving.body))
    }

    fn literal(&self, literal: &Literal, rules: [RuleId; 2]) -> Option<Literal> {
        Some(match literal {
            Literal::Holds(atom) => Literal::Holds(self.atom(atom, rules)?),
            Literal::Not(atom) => Literal::Not(self.atom(atom, rules)?),
            Literal::Distinct(left, right) => Literal::Distinct(self.term(left, rules)?, self.term(right, rules)?),
            Literal::Same(left, right) => Literal::Same(self.term(left, rules)?, self.term(right, rules)?),
        })
    }

    fn atom(&self, atom: &Atom, rules: [RuleId; 2]) -> Option<Atom> {
        let &Item::Relation(relation) = self.0.get(&Item::Relation(atom.relation))? else { return None };
        Some(Atom { relation, args: self.terms(&atom.args, rules)? })
    }

    fn terms(&self, terms: &[Term], rules: [RuleId; 2]) -> Option<Vec<Term>> {
        terms.iter().map(|term| self.term(term, rules)).collect()
    }

    fn term(&self, term: &Term, rules @ [known, arriving]: [RuleId; 2]) -> Option<Term> {
        let item = match *term {
            Term::Variable(variable) => Item::Variable(known, variable),
            Term::Constant(name) | Term::Compound(name, _) => Item::Symbol(name),
        };
        match (term, *self.0.get(&item)?) {
            (Term::Variable(_), Item::Variable(rule, variable)) if rule == arriving => Some(Term::Variable(variable)),
            (Term::Constant(_), Item::Symbol(name)) => Some(Term::Constant(name)),
            (Term::Compound(_, args), Item::Symbol(name)) => Some(Term::Compound(name, self.terms(args, rules)?)),
            _ => None,
        }
    }
}

/// A body as a set, with each comparison both ways round.
fn conditions(body: &[Literal]) -> FxHashSet<Literal> {
    let mirrored = body.iter().filter_map(|literal| match literal {
        Literal::Distinct(left, right) => Some(Literal::Distinct(right.clone(), left.clone())),
        Literal::Same(left, right) => Some(Literal::Same(right.clone(), left.clone())),
        Literal::Holds(_) | Literal::Not(_) => None,
    });
    body.iter().cloned().chain(mirrored).collect()
}
