//! Rules before they are checked, with the places that messages need.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::RuleGraph;
use crate::rules::{
    Atom, Dependence, Literal, Relation, RelationId, Rule, RuleId, Rules, Span, Stratum, Symbol, Term, Variable,
};
use crate::support::FxIndexSet;

/// The relations with a fixed meaning, in the order of [`RelationId`]'s constants, each with a use of it.
pub(super) const KEYWORDS: [(&str, usize, &str); 9] = [
    ("role", 1, "(role white)"),
    ("init", 1, "(init (cell 1 1 blank))"),
    ("true", 1, "(true (cell 1 1 blank))"),
    ("does", 2, "(does white (mark 1 1))"),
    ("next", 1, "(next (cell 1 1 x))"),
    ("legal", 2, "(legal white (mark 1 1))"),
    ("goal", 2, "(goal white 100)"),
    ("terminal", 0, "terminal"),
    ("sees", 2, "(sees white (card ace))"),
];

/// The keywords whose names a sheet cannot use for relations of its own: all but `sees`.
pub(super) const RESERVED: &[(&str, usize, &str)] = KEYWORDS.split_at(RelationId::SEES.0 as usize).0;

/// A rule with a plain conjunction for its body. It may be unsafe.
pub(super) struct Clause {
    pub rule: Rule,
    pub head: Span,
    /// The place of each literal of the body.
    pub conditions: Vec<Span>,
    /// Whether it is only one of the ways in which its sentence can fire.
    pub is_alternative: bool,
}

impl Clause {
    pub(super) fn is_fact(&self) -> bool {
        self.rule.body.is_empty() && self.rule.variables.is_empty()
    }

    /// The atoms of the body, negated or not, with their positions in it.
    pub(super) fn atoms(&self) -> impl Iterator<Item = (usize, &Atom)> {
        self.rule.body.iter().enumerate().filter_map(|(position, literal)| Some((position, literal.atom()?)))
    }
}

/// Every clause of a sheet, in the order written.
pub(super) struct Program<'a> {
    pub text: &'a str,
    pub symbols: FxIndexSet<String>,
    pub relations: FxIndexSet<(Symbol, usize)>,
    pub clauses: Vec<Clause>,
    /// Every use of a variable, by name.
    pub mentions: Vec<(Symbol, Span)>,
    /// For each constant, whether every use of it stands in brackets.
    pub bracketed: FxHashMap<Symbol, bool>,
    /// The names of the relations that the author did not write.
    pub made: FxHashSet<String>,
}

impl<'a> Program<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let (symbols, relations, clauses, mentions, bracketed, made) = Default::default();
        let mut program = Self { text, symbols, relations, clauses, mentions, bracketed, made };
        for (name, arity, _) in KEYWORDS {
            let name = program.symbol(name);
            program.relation(name, arity);
        }
        program
    }

    pub(super) fn symbol(&mut self, spelling: &str) -> Symbol {
        let name = fold_case(spelling);
        Symbol::new(self.symbols.get_index_of(&*name).unwrap_or_else(|| self.symbols.insert_full(name.into_owned()).0))
    }

    pub(super) fn relation(&mut self, name: Symbol, arity: usize) -> RelationId {
        RelationId::new(self.relations.insert_full((name, arity)).0)
    }

    pub(super) fn name(&self, relation: RelationId) -> &str {
        &self.symbols[self.relations[relation.index()].0.index()]
    }

    pub(super) fn numbered(&self) -> impl Iterator<Item = (RuleId, &Clause)> {
        self.clauses.iter().enumerate().map(|(index, clause)| (RuleId::new(index), clause))
    }

    /// The first use of a clause's variable inside `span`, or all of `span` if there is none.
    pub(super) fn mention(&self, clause: &Clause, variable: Variable, span: &Span) -> Span {
        let later = &self.mentions[self.mentions.partition_point(|(_, at)| at.start < span.start)..];
        let mut inside = later.iter().take_while(|(_, at)| at.end <= span.end);
        inside.find(|(name, _)| *name == clause.rule.variables[variable]).map_or(span, |(_, at)| at).clone()
    }

    /// Drops clauses that repeat an earlier one.
    pub(super) fn drop_repeats(&mut self) {
        let mut seen = FxHashSet::default();
        let fresh: Vec<bool> = self.clauses.iter().map(|it| seen.insert((&it.rule.head, &it.rule.body))).collect();
        let mut fresh = fresh.into_iter();
        self.clauses.retain(|_| fresh.next() == Some(true));
    }

    /// Keeps the clauses that play depends on.
    pub(super) fn into_rules(self, graph: &RuleGraph, dependence: Vec<Dependence>, roles: Vec<Term>) -> Rules {
        let (mut rules, mut renumbered) = (Vec::new(), Vec::new());
        for (index, clause) in self.clauses.into_iter().enumerate() {
            renumbered.push(RuleId::new(rules.len()));
            if graph.is_needed(RuleId::new(index)) {
                rules.push(clause.rule);
            }
        }
        let renumber = |Stratum { rules, recursive }: &Stratum| Stratum {
            rules: rules.iter().map(|&rule| renumbered[rule]).collect(),
            recursive: *recursive,
        };
        let relations = self.relations.into_iter().zip(dependence);
        let spell = |(index, name): (usize, &String)| match self.bracketed.get(&Symbol::new(index)) {
            Some(true) => format!("({name})"),
            _ => name.clone(),
        };
        Rules {
            constants: self.symbols.iter().enumerate().map(spell).collect(),
            symbols: self.symbols.into_iter().collect(),
            relations: relations.map(|((name, arity), dependence)| Relation { name, arity, dependence }).collect(),
            rules,
            strata: graph.strata.iter().map(renumber).collect(),
            roles,
        }
    }
}

pub(super) fn fold_case(spelling: &str) -> Cow<'_, str> {
    if spelling.bytes().any(|byte| byte.is_ascii_uppercase() || !byte.is_ascii()) {
        Cow::Owned(spelling.to_lowercase())
    } else {
        Cow::Borrowed(spelling)
    }
}

/// Numbers variables afresh, in the order of their first use.
#[derive(Default)]
pub(super) struct Renumbering {
    /// The old number of each new one.
    pub old: FxIndexSet<Variable>,
}

impl Renumbering {
    pub(super) fn term(&mut self, term: &mut Term) {
        match term {
            Term::Variable(variable) => *variable = Variable::new(self.old.insert_full(*variable).0),
            Term::Constant(_) => {}
            Term::Compound(_, args) => args.iter_mut().for_each(|arg| self.term(arg)),
        }
    }

    pub(super) fn atom(&mut self, atom: &mut Atom) {
        atom.args.iter_mut().for_each(|arg| self.term(arg));
    }

    pub(super) fn literal(&mut self, literal: &mut Literal) {
        match literal {
            Literal::Holds(atom) | Literal::Not(atom) => self.atom(atom),
            Literal::Distinct(left, right) | Literal::Same(left, right) => {
                self.term(left);
                self.term(right);
            }
        }
    }
}
