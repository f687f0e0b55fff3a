//! Which of the author's rules have been seen to fire. The interpreter is asked, about those that have not.

use std::time::Instant;

use ggp_core::{Game, Machine, Move, Rng, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::front::{self, limits};
use crate::interpreter::Inspector;
use crate::rules::{Dependence, Literal, RelationId, Rule, RuleId, Span, Symbol, Term};
use crate::support::FxIndexMap;
use crate::{Location, Sheet};

pub(super) struct Coverage<'a> {
    sheet: &'a Sheet,
    game: &'a dyn Game,
    machine: Box<dyn Machine>,
    /// `None` once it cannot go on.
    inspector: Option<Inspector>,
    symbols: FxHashMap<&'a str, Symbol>,
    /// The sentences that have not fired, each with its rules. A sentence fires if one of them does.
    idle: FxIndexMap<Span, Vec<(RuleId, Dependence)>>,
    /// Whether the state that the inspector has is the first, in which the static rules are tried too.
    is_first: bool,
}

impl<'a> Coverage<'a> {
    pub(super) fn new(sheet: &'a Sheet, game: &'a dyn Game) -> Self {
        let (rules, written) = (sheet.rules(), FxHashSet::from_iter(front::rule_spans(sheet.text())));
        let mut idle = FxIndexMap::<_, Vec<_>>::default();
        for (index, rule) in rules.rules.iter().enumerate().filter(|(_, rule)| written.contains(&rule.span)) {
            let read = rule.body.iter().filter_map(Literal::atom).map(|atom| rules.relations[atom.relation].dependence);
            idle.entry(rule.span.clone())
                .or_default()
                .push((RuleId::new(index), read.max().unwrap_or(Dependence::Static)));
        }
        let symbols = rules.symbols.iter().enumerate().map(|(index, name)| (&**name, Symbol::new(index))).collect();
        let inspector = Inspector::new(sheet).ok();
        let mut this = Self { sheet, game, machine: game.machine(), inspector, symbols, idle, is_first: true };
        this.look_at_state(game.initial());
        this.is_first = false;
        this
    }

    /// Whether looking at more states would change nothing.
    pub(super) fn is_done(&self) -> bool {
        !(self.waits_for(Dependence::State) || self.needs_moves())
    }

    pub(super) fn needs_moves(&self) -> bool {
        self.waits_for(Dependence::Moves)
    }

    fn waits_for(&self, dependence: Dependence) -> bool {
        self.is_sure() && self.idle.values().flatten().any(|&(_, it)| it == dependence)
    }

    /// Whether every look was made.
    pub(super) fn is_sure(&self) -> bool {
        self.inspector.is_some()
    }

    pub(super) fn idle_count(&self) -> usize {
        self.idle.len()
    }

    pub(super) fn idle_places(&self) -> Vec<Location> {
        let mut spans: Vec<_> = self.idle.keys().filter(|_| self.is_sure()).collect();
        spans.sort_by_key(|span| span.start);
        spans.into_iter().map(|span| self.sheet.source().location(span)).collect()
    }

    /// Something that a rule which has not fired asks of the state or the moves. It may have variables.
    pub(super) fn wanted(&self, rng: &mut Rng) -> Option<ggp_core::Term> {
        let (rules, count) = (self.sheet.rules(), self.idle.len());
        let (_, ways) = self.idle.get_index(rng.below(count.max(1)))?;
        let mut rule: &Rule = &rules.rules[rng.choose(ways)?.0];
        // A condition on a relation leads on to one of its rules.
        for _ in 0..8 {
            let positive = rule.body.iter().filter_map(Literal::positive);
            let changing: Vec<_> =
                positive.filter(|it| rules.relations[it.relation].dependence != Dependence::Static).collect();
            let atom = rng.choose(&changing)?;
            if matches!(atom.relation, RelationId::TRUE | RelationId::DOES) {
                return Some(rules.spelled(atom.args.last()?, &rule.variables));
            }
            rule = rng.choose(&Vec::from_iter(rules.rules.iter().filter(|it| it.head.relation == atom.relation)))?;
        }
        None
    }

    /// Looks at the states and moves of a line of play, from its joint move number `from` on.
    pub(super) fn look_along(&mut self, line: &[Move], from: usize, deadline: Option<Instant>) {
        self.machine.load(self.game.initial());
        for (step, joint) in line.chunks(self.game.roles().len()).map(Some).chain([None]).enumerate() {
            if step >= from {
                if self.is_done() || self.machine.failure().is_some() || deadline.is_some_and(|it| Instant::now() > it)
                {
                    return;
                }
                let state = self.machine.state().to_vec();
                self.look_at_state(&state);
                joint.into_iter().for_each(|joint| self.look_at_moves(joint));
            }
            joint.into_iter().for_each(|joint| self.machine.advance(joint));
        }
    }

    pub(super) fn look_at_state(&mut self, state: &[u64]) {
        let facts: Option<Vec<_>> =
            self.game.fact_terms(state).iter().map(|it| self.term(it, limits::NESTING)).collect();
        self.inspector.take_if(|inspector| facts.and_then(|facts| inspector.suppose_state(&facts)).is_none());
        let is_first = self.is_first;
        self.try_rules(|dependence| dependence == Dependence::State || is_first && dependence == Dependence::Static);
    }

    /// `joint` is legal in the state that was looked at last.
    pub(super) fn look_at_moves(&mut self, joint: &[Move]) {
        let term = |(role, &action)| self.term(&self.game.move_term(Role::new(role), action)?, limits::NESTING);
        let moves: Option<Vec<_>> = joint.iter().enumerate().map(term).collect();
        self.inspector.take_if(|inspector| moves.and_then(|moves| inspector.suppose_moves(&moves)).is_none());
        self.try_rules(|dependence| dependence == Dependence::Moves);
    }

    /// A rule that is too costly to try is not reported.
    fn try_rules(&mut self, is_due: impl Fn(Dependence) -> bool) {
        let Some(inspector) = &mut self.inspector else { return };
        self.idle.retain(|_, ways| ways.iter().all(|&(rule, it)| !is_due(it) || inspector.fires(rule) == Some(false)));
    }

    /// `None` for a term of more than `levels` levels.
    fn term(&self, term: &ggp_core::Term, levels: usize) -> Option<Term> {
        let (name, levels) = (*self.symbols.get(term.name())?, levels.checked_sub(1)?);
        let args: Vec<_> = term.args().iter().map(|arg| self.term(arg, levels)).collect::<Option<_>>()?;
        Some(if args.is_empty() { Term::Constant(name) } else { Term::Compound(name, args) })
    }
}
