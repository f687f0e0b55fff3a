//! What one machine knows: the state, the joint move, and the tables that are still valid for them.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Shared;
use super::limits::Limit;
use super::shape::{Node, Pattern, Shape, ShapeId, Source};
use super::tables::Tables;
use super::terms::{TermId, Terms};
use crate::rules::{Dependence, Relation, RelationId};
use crate::support::FxIndexSet;

/// The tables of one shape, and how to tell that they are stale.
pub(super) struct Memo {
    pub tables: Tables,
    pub dependence: Dependence,
    /// The tables are valid while this is the database's version for their dependence.
    version: u64,
    /// Present if the answers are stored, not derived. A key with no table then has no answers.
    pattern: Option<Pattern>,
}

impl Memo {
    #[inline]
    pub(super) fn is_stored(&self) -> bool {
        self.pattern.is_some()
    }

    pub(super) fn invalidate(&mut self) {
        self.version = 0;
    }
}

/// A state and a joint move, saved.
pub(super) struct Position {
    facts: Vec<TermId>,
    does: Vec<[TermId; 2]>,
}

pub(super) struct Database {
    shared: Arc<Shared>,
    pub terms: Terms,
    shapes: FxIndexSet<Shape>,
    pub memos: Vec<Memo>,
    /// By dependence. Raising one drops all such tables at once; each is emptied when next read.
    versions: [u64; 3],
    facts: Vec<TermId>,
    /// By symbol: the facts that start with it.
    facts_by_functor: Vec<Vec<TermId>>,
    /// By term: whether it is one of the facts. Terms past the end are not.
    holds: Vec<bool>,
    /// Roles, each with its move.
    does: Vec<[TermId; 2]>,
    /// Static relations that have rules but are known in full: the arguments of each fact in turn.
    extensions: FxHashMap<RelationId, Vec<TermId>>,
    scratch: Vec<TermId>,
    /// How many facts of states have been put in indexes, since this was last reset.
    pub filed: u64,
}

impl Database {
    pub(super) fn new(shared: &Arc<Shared>) -> Self {
        Self {
            shared: Arc::clone(shared),
            terms: Terms::new(&shared.terms),
            shapes: FxIndexSet::default(),
            memos: Vec::new(),
            versions: [1; 3],
            facts: Vec::new(),
            facts_by_functor: vec![Vec::new(); shared.rules().symbols.len()],
            holds: Vec::new(),
            does: Vec::new(),
            extensions: FxHashMap::default(),
            scratch: Vec::new(),
            filed: 0,
        }
    }

    /// Replaces the state, leaving out repeats and numbers that are no terms.
    pub(super) fn set_state(&mut self, facts: impl Iterator<Item = TermId>) {
        for fact in self.facts.drain(..) {
            self.holds[fact] = false;
            self.facts_by_functor[self.terms.functor(fact)].clear();
        }
        for fact in facts {
            if !self.terms.admit(fact) || self.holds(fact) {
                continue;
            }
            if fact.index() >= self.holds.len() {
                self.holds.resize(fact.index() + 1, false);
            }
            self.holds[fact] = true;
            self.facts.push(fact);
            self.facts_by_functor[self.terms.functor(fact)].push(fact);
        }
        self.versions[Dependence::State as usize] += 1;
        self.versions[Dependence::Moves as usize] += 1;
    }

    /// Replaces the joint move, leaving out numbers that are no terms.
    pub(super) fn set_moves(&mut self, moves: impl Iterator<Item = [TermId; 2]>) {
        self.does.clear();
        self.does.extend(moves.filter(|&[_, action]| self.terms.admit(action)));
        self.versions[Dependence::Moves as usize] += 1;
    }

    pub(super) fn position(&self) -> Position {
        Position { facts: self.facts.clone(), does: self.does.clone() }
    }

    pub(super) fn restore(&mut self, position: &Position) {
        self.set_state(position.facts.iter().copied());
        self.set_moves(position.does.iter().copied());
    }

    /// Drops every table and frees its memory.
    pub(super) fn release(&mut self) {
        for memo in &mut self.memos {
            memo.tables.release();
            memo.invalidate();
        }
    }

    #[inline]
    pub(super) fn holds(&self, fact: TermId) -> bool {
        self.holds.get(fact.index()).is_some_and(|&holds| holds)
    }

    pub(super) fn shape(&self, id: ShapeId) -> &Shape {
        &self.shapes[id.index()]
    }

    /// Where the answers for `relation` come from.
    pub(super) fn source(&self, relation: RelationId) -> Source {
        match relation {
            RelationId::TRUE => Source::True,
            RelationId::DOES => Source::Does,
            _ if self.shared.catalog.rules[relation].is_empty() => Source::Facts(relation),
            _ => Source::Rules(relation),
        }
    }

    pub(super) fn intern(&mut self, shape: Shape) -> ShapeId {
        let (index, is_new) = self.shapes.insert_full(shape);
        if is_new {
            let (rules, shape) = (self.shared.rules(), &self.shapes[index]);
            let (dependence, stored_arity) = match shape.source {
                Source::True => (Dependence::State, Some(1)),
                Source::Does => (Dependence::Moves, Some(2)),
                Source::Facts(relation) => (Dependence::Static, Some(rules.relations[relation].arity)),
                Source::Rules(relation) => {
                    let Relation { dependence, arity, .. } = rules.relations[relation];
                    (dependence, self.extensions.contains_key(&relation).then_some(arity))
                }
                Source::Rule(rule) => (rules.relations[rules.rules[rule].head.relation].dependence, None),
            };
            self.memos.push(Memo {
                tables: Tables::new(shape.count(Node::Given), shape.count(Node::Wanted)),
                dependence,
                version: 0,
                pattern: stored_arity.map(|arity| Pattern::new(&shape.nodes, arity)),
            });
        }
        ShapeId::new(index)
    }

    /// The static relations that are derived call by call, each with the words in its tables.
    pub(super) fn derived_statics(&self) -> BTreeMap<RelationId, usize> {
        let mut sizes = BTreeMap::new();
        for (shape, memo) in self.shapes.iter().zip(&self.memos) {
            if let Source::Rules(relation) = shape.source
                && memo.dependence == Dependence::Static
                && !memo.is_stored()
                && memo.tables.key_width() > 0
            {
                *sizes.entry(relation).or_default() += memo.tables.words();
            }
        }
        sizes
    }

    /// From now on, answers the calls to a static relation from the list of all its facts.
    pub(super) fn store(&mut self, relation: RelationId, extension: Vec<TermId>) {
        self.extensions.insert(relation, extension);
        let arity = self.shared.rules().relations[relation].arity;
        for (shape, memo) in self.shapes.iter().zip(&mut self.memos) {
            if shape.source == Source::Rules(relation) {
                memo.pattern = Some(Pattern::new(&shape.nodes, arity));
                memo.tables.release();
                memo.invalidate();
            }
        }
    }

    /// The tables of a shape, brought up to date.
    #[inline]
    pub(super) fn current(&mut self, id: ShapeId) -> Result<&mut Memo, Limit> {
        let memo = &self.memos[id];
        if memo.version != self.versions[memo.dependence as usize] {
            self.renew(id)?;
        }
        Ok(&mut self.memos[id])
    }

    #[inline(never)]
    fn renew(&mut self, id: ShapeId) -> Result<(), Limit> {
        let Memo { tables, dependence, version, pattern } = &mut self.memos[id];
        tables.clear();
        if let Some(pattern) = pattern {
            let shape = &self.shapes[id.index()];
            let may_repeat = matches!(shape.source, Source::Facts(_)) || shape.nodes.contains(&Node::Ignored);
            let mut file = |args: &[TermId], terms: &Terms| {
                let Some(picked) = pattern.split(args, terms, &mut self.scratch) else { return };
                let (key, answer) = picked.split_at(tables.key_width());
                let table = tables.find(key).unwrap_or_else(|| tables.create(key, None));
                if may_repeat {
                    tables.insert(table, answer);
                } else {
                    tables.append(table, answer);
                }
            };
            match shape.source {
                Source::True => {
                    let facts = match shape.nodes[0] {
                        Node::Apply(functor, _) => &self.facts_by_functor[functor],
                        _ => &self.facts,
                    };
                    self.filed += facts.len() as u64;
                    facts.iter().for_each(|&fact| file(&[fact], &self.terms));
                }
                Source::Does => self.does.iter().for_each(|pair| file(pair, &self.terms)),
                Source::Facts(relation) => {
                    let mut args = Vec::new();
                    for &fact in &self.shared.catalog.facts[relation] {
                        args.clear();
                        for arg in &self.shared.rules().rules[fact].head.args {
                            args.push(self.terms.intern(arg)?);
                        }
                        file(&args, &self.terms);
                    }
                }
                Source::Rules(relation) => {
                    let arity = self.shared.rules().relations[relation].arity;
                    self.extensions[&relation].chunks(arity).for_each(|args| file(args, &self.terms));
                }
                Source::Rule(_) => {}
            }
        }
        *version = self.versions[*dependence as usize];
        Ok(())
    }
}
