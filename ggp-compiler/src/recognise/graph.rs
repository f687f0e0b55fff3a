//! Two sheets as one coloured graph. Its halves are isomorphic if the rules are the same but for names and order.

use rustc_hash::{FxHashMap, FxHashSet};

use super::scores::possible_scores;
use crate::rules::{Atom, GoalValue, Literal, RelationId, RuleId, Rules, Symbol, Term, Variable};
use crate::support::isomorphism::{Graph, Vertex};

/// What a vertex must have in common with its partner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Colour {
    Keyword(RelationId),
    Relation,
    /// With its value, if it may be a score.
    Symbol(Option<GoalValue>),
    Variable,
    /// A place in the order of the roles.
    Role(u32),
    Rule,
    Head,
    Holds,
    Not,
    Distinct,
    Same,
    Compound,
}

/// What a vertex stands for, if a renaming must know its partner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Item {
    Relation(RelationId),
    Symbol(Symbol),
    Rule(RuleId),
    Variable(RuleId, Variable),
}

/// The known sheet is the first half of the graph.
pub(super) struct Sheets {
    pub graph: Graph<Colour>,
    pub items: Vec<Option<Item>>,
}

impl Sheets {
    /// `None` if the halves differ in size.
    pub(super) fn new(known: &Rules, arriving: &Rules) -> Option<Self> {
        let mut sheets = Self { graph: Graph::new(), items: Vec::new() };
        let sizes = [known, arriving].map(|rules| {
            Drawing { sheets: &mut sheets, scores: possible_scores(rules), drawn: FxHashMap::default() }.sheet(rules);
            sheets.items.len()
        });
        (2 * sizes[0] == sizes[1]).then_some(sheets)
    }

    /// A new vertex, joined to each of `parts` at the place that is given with it.
    fn add(&mut self, colour: Colour, item: Option<Item>, parts: impl IntoIterator<Item = (u32, Vertex)>) -> Vertex {
        let whole = self.graph.add(colour);
        parts.into_iter().for_each(|(place, part)| self.graph.join(whole, place, part));
        self.items.push(item);
        whole
    }
}

/// Adds one sheet to a graph.
struct Drawing<'a> {
    sheets: &'a mut Sheets,
    scores: FxHashMap<Symbol, GoalValue>,
    drawn: FxHashMap<Item, Vertex>,
}

impl Drawing<'_> {
    fn sheet(mut self, rules: &Rules) {
        for (index, rule) in rules.rules.iter().enumerate() {
            let id = RuleId::new(index);
            let mut parts = vec![self.atom(Colour::Head, &rule.head, id)];
            let mut seen = FxHashSet::default();
            let conditions = rule.body.iter().filter(|&literal| seen.insert(literal));
            parts.extend(conditions.map(|literal| self.literal(literal, id)));
            self.sheets.add(Colour::Rule, Some(Item::Rule(id)), parts.into_iter().map(|part| (0, part)));
        }
        for (place, role) in (0..).zip(&rules.roles) {
            // A role has no variables, so any rule will do.
            let term = self.term(role, RuleId::new(0));
            self.sheets.add(Colour::Role(place), None, [(0, term)]);
        }
    }

    fn literal(&mut self, literal: &Literal, rule: RuleId) -> Vertex {
        let (colour, sides) = match literal {
            Literal::Holds(atom) => return self.atom(Colour::Holds, atom, rule),
            Literal::Not(atom) => return self.atom(Colour::Not, atom, rule),
            Literal::Distinct(left, right) => (Colour::Distinct, [left, right]),
            Literal::Same(left, right) => (Colour::Same, [left, right]),
        };
        let sides = sides.map(|side| (0, self.term(side, rule)));
        self.sheets.add(colour, None, sides)
    }

    fn atom(&mut self, colour: Colour, Atom { relation, args }: &Atom, rule: RuleId) -> Vertex {
        let kind = if relation.is_keyword() { Colour::Keyword(*relation) } else { Colour::Relation };
        let name = self.name(kind, Item::Relation(*relation));
        self.call(colour, name, args, rule)
    }

    fn term(&mut self, term: &Term, rule: RuleId) -> Vertex {
        match term {
            Term::Variable(variable) => self.name(Colour::Variable, Item::Variable(rule, *variable)),
            Term::Constant(symbol) => self.symbol(*symbol),
            Term::Compound(symbol, args) => {
                let name = self.symbol(*symbol);
                self.call(Colour::Compound, name, args, rule)
            }
        }
    }

    fn call(&mut self, colour: Colour, name: Vertex, args: &[Term], rule: RuleId) -> Vertex {
        let parts: Vec<Vertex> = std::iter::once(name).chain(args.iter().map(|arg| self.term(arg, rule))).collect();
        self.sheets.add(colour, None, (0..).zip(parts))
    }

    fn symbol(&mut self, symbol: Symbol) -> Vertex {
        self.name(Colour::Symbol(self.scores.get(&symbol).copied()), Item::Symbol(symbol))
    }

    /// The one vertex that all uses of a name share.
    fn name(&mut self, colour: Colour, item: Item) -> Vertex {
        *self.drawn.entry(item).or_insert_with(|| self.sheets.add(colour, Some(item), []))
    }
}
