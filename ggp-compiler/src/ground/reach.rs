//! The atoms that could ever hold.
//!
//! Static relations are computed exactly, stratum by stratum. The rest is one fixed point that errs
//! on the side of too many atoms: the negation of a changing atom is taken to be true, every `next`
//! and `init` becomes a `true`, and every `legal` a `does`. `base` and `input` play no part.
//!
//! Each new atom is published alone and joined with what was published before it, so a combination
//! of atoms is met once. The queue empties because atoms are finite within the budget.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Grounder;
use super::join::{Join, Source, Test};
use super::store::{AtomId, variables_of};
use super::table::TableId;
use super::terms::{TermId, Tuple};
use crate::cost::budget::Exceeded;
use crate::rules::{Atom, Dependence, Literal, RelationId, Rule, RuleId, Rules};

/// What a rule may spend before it has to wait.
const COSTLY: usize = 1_000_000;

/// A costly rule waits, once, until the others find nothing new. By then their counters have run their course, so if it
/// has too many instances, an estimate shows that.
#[derive(Clone, Copy, PartialEq)]
enum Pace {
    Keen,
    Waiting,
    Resumed,
}

impl<'r> Grounder<'r, '_> {
    /// Works in three stages, each of which knows more about what the next will be asked for: the static
    /// relations; those that lead to new facts and moves; and the rest, which only ever get negated or scored.
    pub(super) fn derive_atoms(&mut self, roles: &[TermId]) -> Result<(), Exceeded> {
        let Rules { relations, rules, .. } = self.rules;
        self.derive_static_atoms()?;

        let mut read = rules.iter().flat_map(|rule| &rule.body).filter_map(Literal::atom);
        let next_is_read = read.any(|atom| atom.relation == RelationId::NEXT);
        let changing = (0..rules.len()).map(RuleId::new).filter(|&rule| self.changes(rule));
        let changing = changing.filter(|&rule| next_is_read || !only_keeps_a_fact(&rules[rule]));
        let mut complete: Vec<bool> =
            relations.iter().map(|relation| relation.dependence == Dependence::Static).collect();
        let leading = leading_relations(self.rules);
        let (first, rest): (Vec<RuleId>, Vec<RuleId>) = changing.partition(|&rule| leading[rules[rule].head.relation]);
        self.find_demand(&complete)?;
        self.saturate(&first, roles)?;
        complete.iter_mut().zip(leading).for_each(|(complete, leading)| *complete |= leading);
        self.find_demand(&complete)?;
        self.saturate(&rest, &[])
    }

    pub(super) fn derive_static_atoms(&mut self) -> Result<(), Exceeded> {
        self.find_demand(&vec![false; self.rules.relations.len()])?;
        for stratum in &self.rules.strata {
            let rules: Vec<RuleId> = stratum.rules.iter().copied().filter(|&rule| !self.changes(rule)).collect();
            self.saturate(&rules, &[])?;
        }
        Ok(())
    }

    /// Applies `rules` until nothing is new. Given the `roles`, it also plays the game forward.
    fn saturate(&mut self, rules: &[RuleId], roles: &[TermId]) -> Result<(), Exceeded> {
        let all = &self.rules.rules;
        let mut joins = Vec::with_capacity(rules.len());
        let mut readers: FxHashMap<TableId, Vec<(usize, usize)>> = FxHashMap::default();
        for (number, &rule) in rules.iter().enumerate() {
            let join = self.charging(rule, |this| this.projected_join(&all[rule]))?;
            for (nth, source) in join.sources().iter().enumerate() {
                readers.entry(source.table).or_default().push((number, nth));
            }
            joins.push(join);
        }

        let mut queue = VecDeque::new();
        for relation in [RelationId::INIT, RelationId::NEXT, RelationId::LEGAL] {
            for nth in 0..if roles.is_empty() { 0 } else { self.store.published[relation].len() } {
                self.play_forward(self.store.published[relation][nth], roles, &mut queue)?;
            }
        }
        for (join, &rule) in joins.iter_mut().zip(rules) {
            self.apply(rule, join, None, &mut queue)?;
        }
        let (mut new_rows, mut paces) = (Vec::new(), vec![Pace::Keen; rules.len()]);
        loop {
            while let Some(atom) = queue.pop_front() {
                self.store.publish(atom, &mut new_rows)?;
                if !roles.is_empty() {
                    self.play_forward(atom, roles, &mut queue)?;
                }
                for (table, row) in new_rows.drain(..) {
                    for &(number, nth) in readers.get(&table).into_iter().flatten() {
                        if paces[number] == Pace::Keen && self.spent[rules[number]] > COSTLY && !roles.is_empty() {
                            paces[number] = Pace::Waiting;
                        }
                        if paces[number] != Pace::Waiting {
                            self.apply(rules[number], &mut joins[number], Some((nth, row)), &mut queue)?;
                        }
                    }
                }
            }
            let waiting: Vec<usize> = (0..rules.len()).filter(|&number| paces[number] == Pace::Waiting).collect();
            if waiting.is_empty() {
                return Ok(());
            }
            self.foresee_rules(waiting.iter().map(|&number| rules[number]))?;
            for number in waiting {
                paces[number] = Pace::Resumed;
                self.apply(rules[number], &mut joins[number], None, &mut queue)?;
            }
        }
    }

    fn apply(
        &mut self,
        rule: RuleId,
        join: &mut Join,
        through: Option<(usize, u32)>,
        queue: &mut VecDeque<AtomId>,
    ) -> Result<(), Exceeded> {
        let head = &self.rules.rules[rule].head;
        self.charging(rule, |this| {
            if through.is_none() && join.low_estimate(&mut this.store, &mut |_, _| Ok(1.0))? > COSTLY {
                let atoms = join.low_estimate_of_atoms(&mut this.store)?;
                this.store.budget.foresee_rows(atoms).map_err(|exceeded| Exceeded { rule: Some(rule), ..exceeded })?;
            }
            join.run(&mut this.store, through, &mut |store, solution| {
                let (atom, is_new) = store.derive(head, solution.values)?;
                if is_new {
                    queue.push_back(atom);
                }
                if head.relation == RelationId::GOAL {
                    this.goal_rules.entry(atom).and_modify(|first| *first = rule.min(*first)).or_insert(rule);
                }
                Ok(true)
            })
        })
    }

    fn play_forward(&mut self, atom: AtomId, roles: &[TermId], queue: &mut VecDeque<AtomId>) -> Result<(), Exceeded> {
        let args = self.store.args(atom);
        let relation = match self.store.relation(atom) {
            RelationId::INIT | RelationId::NEXT => RelationId::TRUE,
            RelationId::LEGAL if roles.contains(&args[0]) => RelationId::DOES,
            _ => return Ok(()),
        };
        let tuple: Tuple = std::iter::once(relation.0).chain(args.iter().copied()).collect();
        if let (atom, true) = self.store.insert(&tuple)? {
            queue.push_back(atom);
        }
        Ok(())
    }

    /// The join of a rule's body, over views that leave out the variables that nothing else reads.
    fn projected_join(&mut self, rule: &'r Rule) -> Result<Join<'r>, Exceeded> {
        let considered = |literal: &&Literal| !matches!(literal, Literal::Not(atom) if self.atom_changes(atom));
        let mut mentions = vec![0_u32; rule.variables.len()];
        let in_body = rule.body.iter().filter(considered).flat_map(|literal| Test::new(literal).variables);
        in_body.chain(variables_of(&rule.head.args)).for_each(|variable| mentions[variable] += 1);
        let (mut sources, mut tests) = (Vec::new(), Vec::new());
        for literal in rule.body.iter().filter(considered).collect::<Vec<_>>() {
            if let Literal::Holds(atom) = literal {
                let (table, variables) = self.store.view(atom, |variable| mentions[variable] > 1)?;
                sources.push(Source { table, variables });
            } else {
                tests.push(Test::new(literal));
            }
        }
        tests.extend(self.demand_tests(rule)?);
        Ok(Join::new(rule.variables.len(), sources, tests).wanting(&rule.head))
    }
}

/// The relations that `next` and `legal` read, directly or not, other than under a negation.
fn leading_relations(rules: &Rules) -> Vec<bool> {
    let mut reads = vec![Vec::new(); rules.relations.len()];
    for rule in &rules.rules {
        reads[rule.head.relation].extend(rule.body.iter().filter_map(Literal::positive).map(|atom| atom.relation));
    }
    let mut leading = vec![false; reads.len()];
    let mut open = vec![RelationId::NEXT, RelationId::LEGAL, RelationId::TRUE, RelationId::DOES];
    while let Some(relation) = open.pop() {
        leading[relation] = true;
        open.append(&mut reads[relation]);
    }
    leading
}

/// A frame rule makes no new fact reachable, and is often the largest join of a sheet.
fn only_keeps_a_fact(rule: &Rule) -> bool {
    let is_head = |atom: &Atom| atom.relation == RelationId::TRUE && atom.args == rule.head.args;
    rule.head.relation == RelationId::NEXT && rule.body.iter().filter_map(Literal::positive).any(is_head)
}
