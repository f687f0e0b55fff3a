//! Rules that are being rewritten.

use std::sync::Arc;

use super::Premises;
use crate::rules::{
    Atom, Dependence, Literal, Relation, RelationId, Rule, RuleId, Rules, Stratum, Symbol, Term, Variable, variables,
};
use crate::support::{FxIndexSet, for_each_component};

/// A rule, with the one of the sheet that it came from. It is safe, but its variables may have any numbers.
#[derive(Clone, PartialEq)]
pub(super) struct Clause {
    pub head: Atom,
    pub body: Vec<Literal>,
    pub origin: RuleId,
}

/// The rules for static relations stay as the sheet has them, though some may be dropped. Every new relation changes.
#[derive(Clone)]
pub(crate) struct Draft<'r> {
    pub(super) sheet: &'r Rules,
    relations: Vec<Relation>,
    pub(super) clauses: Vec<Clause>,
    /// What must hold of a state for these rules to mean what the sheet does, if anything.
    pub premises: Option<Arc<Premises>>,
}

impl Clause {
    pub(super) fn terms(&self) -> impl Iterator<Item = &Term> {
        self.head.args.iter().chain(self.body.iter().flat_map(Literal::terms))
    }

    /// A number from which on no variable is in use.
    pub(super) fn first_free(&self) -> usize {
        variables(self.terms()).map(|variable| variable.index() + 1).max().unwrap_or(0)
    }

    pub(super) fn substitute(&self, value: &mut impl FnMut(Variable) -> Term) -> Self {
        let head = self.head.substitute(value);
        Self { head, body: self.body.iter().map(|literal| literal.substitute(value)).collect(), origin: self.origin }
    }

    /// The same with its variables numbered from 0, in the order of their first use.
    pub(super) fn renumbered(&self) -> Self {
        let mut old = FxIndexSet::default();
        self.substitute(&mut |variable| Term::Variable(Variable::new(old.insert_full(variable).0)))
    }
}

impl<'r> Draft<'r> {
    pub(super) fn new(sheet: &'r Rules) -> Self {
        let clause = |(rule, origin): (&Rule, _)| Clause {
            head: rule.head.clone(),
            body: rule.body.clone(),
            origin: RuleId(origin),
        };
        let clauses = sheet.rules.iter().zip(0..).map(clause).collect();
        Self { sheet, relations: sheet.relations.clone(), clauses, premises: None }
    }

    pub(super) fn is_changed(&self) -> bool {
        self.relations.len() > self.sheet.relations.len()
    }

    pub(super) fn relation_count(&self) -> usize {
        self.relations.len()
    }

    pub(super) fn is_static(&self, relation: RelationId) -> bool {
        self.relations[relation].dependence == Dependence::Static
    }

    /// It has no name of its own, and is taken to read the moves, which grounding does not tell from the state.
    pub(super) fn new_relation(&mut self, arity: usize) -> RelationId {
        self.relations.push(Relation { name: Symbol(0), arity, dependence: Dependence::Moves });
        RelationId::new(self.relations.len() - 1)
    }

    /// The places of each relation's clauses.
    pub(super) fn definitions(&self) -> Vec<Vec<usize>> {
        let mut definitions = vec![Vec::new(); self.relations.len()];
        self.clauses.iter().enumerate().for_each(|(place, clause)| definitions[clause.head.relation].push(place));
        definitions
    }

    /// The sets of relations that `roots` read, each after those that it reads, and whether it reads itself.
    pub(super) fn components(&self, roots: impl IntoIterator<Item = RelationId>) -> Vec<(Vec<RelationId>, bool)> {
        let (definitions, mut components) = (self.definitions(), Vec::new());
        let reads = |relation: usize| {
            let literals = definitions[relation].iter().flat_map(|&place| &self.clauses[place].body);
            literals.filter_map(Literal::atom).map(|atom| atom.relation.index())
        };
        for_each_component(
            definitions.len(),
            roots.into_iter().map(RelationId::index),
            reads,
            |members, is_recursive| {
                components.push((members.iter().copied().map(RelationId::new).collect(), is_recursive));
            },
        );
        components
    }

    /// The components that some keyword reads.
    pub(super) fn live_components(&self) -> Vec<(Vec<RelationId>, bool)> {
        self.components((0..=RelationId::SEES.0).map(RelationId))
    }

    pub(super) fn drop_unread(&mut self) {
        let mut is_read = vec![false; self.relations.len()];
        self.live_components().iter().flat_map(|(members, _)| members).for_each(|&relation| is_read[relation] = true);
        self.clauses.retain(|clause| is_read[clause.head.relation]);
    }

    /// Rules for the grounder alone, and the rule of the sheet behind each.
    ///
    /// The strata of changing relations are by relation, so one may hold a negation. The grounder needs only their order.
    pub(crate) fn to_rules(&self) -> (Rules, Vec<RuleId>) {
        let mut draft = self.clone();
        draft.clauses.sort_by_key(|clause| clause.origin);
        let mut kept = vec![None; self.sheet.rules.len()];
        for (place, clause) in
            draft.clauses.iter().enumerate().filter(|(_, clause)| self.is_static(clause.head.relation))
        {
            kept[clause.origin] = Some(RuleId::new(place));
        }
        let of_sheet = self
            .sheet
            .strata
            .iter()
            .map(|stratum| (stratum.rules.iter().filter_map(|&rule| kept[rule]).collect(), stratum.recursive));
        let definitions = draft.definitions();
        let changing = draft.live_components().into_iter().filter(|(members, _)| !self.is_static(members[0])).map(
            |(members, recursive)| {
                (
                    members.iter().flat_map(|&relation| &definitions[relation]).copied().map(RuleId::new).collect(),
                    recursive,
                )
            },
        );
        let strata = of_sheet.chain(changing).map(|(rules, recursive)| Stratum { rules, recursive }).collect();
        let rule = |clause: &Clause| {
            let clause = clause.renumbered();
            let (variables, span) =
                (vec![Symbol(0); clause.first_free()], self.sheet.rules[clause.origin].span.clone());
            Rule { head: clause.head, body: clause.body, variables, span }
        };
        let (rules, origins) = draft.clauses.iter().map(|clause| (rule(clause), clause.origin)).unzip();
        let Rules { symbols, constants, roles, .. } = self.sheet;
        let (symbols, constants, roles) = (symbols.clone(), constants.clone(), roles.clone());
        (Rules { symbols, constants, relations: draft.relations, rules, strata, roles }, origins)
    }
}
