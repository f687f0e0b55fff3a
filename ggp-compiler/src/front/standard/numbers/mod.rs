//! Built-in relations, as tables over the values that play can give them.
//!
//! ```text
//! (<= (next (step ?n)) (true (step ?m)) (plus ?m 1 ?n))      (<= (next (step ?n)) (true (step ?m)) (plus_1 ?m 1 ?n))
//! (init (step 1)) (<= terminal (true (step 3)))              (plus_1 1 1 2) (plus_1 2 1 3)
//! ```

mod endings;
mod expression;
mod extent;
mod flow;
mod goal;
mod messages;
mod modes;
mod tables;
mod values;

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use self::endings::Ending;
pub(super) use self::expression::constant_value;
pub(crate) use self::extent::Extent;
use self::flow::{Flow, Obstacle};
pub(super) use self::goal::is_built_in;
use self::goal::{Reader, Rule};
use self::modes::Modes;
use self::tables::Writer;
use super::Context;
use super::survey::{Survey, atoms};
use crate::diagnostics::render::{Diagnostic, Severity};
use crate::front::clause::Program;
use crate::front::limits;
use crate::front::tree::{Signature, Tree};
use crate::rules::{RelationId, Slot};

/// The part of [`limits::BOUNDING`] that rules get on which play does not depend.
const SPARE_BUDGET: usize = limits::BOUNDING / 16;

pub(super) fn tabulate<'a>(sentences: &mut Vec<Tree<'a>>, context: &mut Context<'a, '_>) {
    let survey = Survey::of(sentences);
    let has_built_ins = |sentence: &Tree<'_>| atoms(sentence.body(), false).any(|atom| is_built_in(atom, &survey));
    if !(context.is_stanford || sentences.iter().any(has_built_ins)) {
        return;
    }
    let needed = survey.needed();
    let (mut rules, mut places, mut faults) = (Vec::new(), Vec::new(), Vec::new());
    let mut reader = Reader::new(&survey, context);
    for (place, sentence) in sentences.iter().enumerate() {
        let Some((head, body)) = sentence.split_rule() else { continue };
        match reader.rule(head, body, &sentence.span) {
            Ok(rule) => {
                rules.push(rule);
                places.push(place);
            }
            Err(fault) => faults.push((place, head.signature().is_none_or(|it| needed.contains(&it)), *fault)),
        }
    }
    let names = reader.names;
    let mut tabulator =
        Tabulator { names: &names, sentences, places, context, made: Vec::new(), dropped: BTreeSet::new() };
    for (place, is_needed, fault) in faults {
        tabulator.refuse(place, is_needed, fault);
    }
    let modes = Modes::find(&mut rules, tabulator.context.is_stanford);
    if !tabulator.context.report.has_faults() && (rules.iter().any(|rule| rule.has_built_ins) || !modes.is_empty()) {
        let among = |relations: &FxHashSet<Signature>| -> BTreeSet<usize> {
            let signature = |rule: &Rule<'_>| (names.name(rule.head.relation).to_owned(), rule.head.args.len());
            (0..rules.len()).filter(|&index| relations.contains(&signature(&rules[index]))).collect()
        };
        tabulator.run(&rules, &modes, among(&needed), among(&survey.needed_by(vec![("base".to_owned(), 1)])));
    }
    let Tabulator { mut made, dropped, .. } = tabulator;
    let mut places = 0..;
    sentences.retain(|_| places.next().is_some_and(|place| !dropped.contains(&place)));
    sentences.append(&mut made);
}

struct Tabulator<'t, 'a, 'r> {
    names: &'t Program<'a>,
    sentences: &'t mut [Tree<'a>],
    /// The place of each rule among the sentences.
    places: Vec<usize>,
    context: &'t mut Context<'a, 'r>,
    made: Vec<Tree<'a>>,
    dropped: BTreeSet<usize>,
}

impl<'a> Tabulator<'_, 'a, '_> {
    /// A fault in a sentence that play does not need only leaves it out.
    fn refuse(&mut self, place: usize, is_needed: bool, mut fault: Diagnostic) {
        if !is_needed {
            fault.severity = Severity::Warning;
            fault = fault.note("play never depends on this rule, so it is left out");
        }
        self.context.report.add(fault.within(self.sentences[place].span.clone()));
        self.context.is_changed = true;
        self.dropped.insert(place);
    }

    fn run(&mut self, rules: &[Rule<'a>], modes: &Modes, needed: BTreeSet<usize>, for_base: BTreeSet<usize>) {
        let mut listed = Flow::new(self.names, modes, SPARE_BUDGET);
        let listed = listed.run(rules, for_base).map(|()| listed.slots()).unwrap_or_default();
        let numbered = listed.into_iter().filter(|(slot, values)| {
            matches!(slot, Slot::Function(..)) && values.iter().any(|value| value.number().is_some())
        });
        let bases: FxHashMap<_, _> = numbered.map(|(slot, values)| (slot, (values, false))).collect();
        let endings = endings::endings(rules, self.names);
        let mut flow = Flow::new(self.names, modes, limits::BOUNDING);
        let mut outcome = self.follow_play(rules, &needed, &endings, &mut flow);
        // A `base` may be wrong, so it bounds nothing while the rules of play can do without it.
        if outcome.is_err() && !bases.is_empty() {
            flow = Flow::new(self.names, modes, limits::BOUNDING);
            flow.bases = bases;
            outcome = self.follow_play(rules, &needed, &endings, &mut flow);
        }
        let mut write = |index| self.write(rules, index, &mut flow).map_err(|obstacle| (index, obstacle));
        if let Err((index, obstacle)) = outcome.and_then(|()| needed.iter().copied().try_for_each(&mut write)) {
            return self.context.report.add(messages::describe(obstacle, index, rules, &flow, self.names));
        }
        // Play reads no table, so any state will do.
        if !needed.iter().any(|&index| rules[index].is_rewritten()) {
            self.context.extent = None;
        }
        self.run_the_rest(rules, &needed, flow);
    }

    /// Finds the values that the `needed` rules meet, and notes their extent.
    fn follow_play<'f>(
        &mut self,
        rules: &[Rule<'a>],
        needed: &BTreeSet<usize>,
        endings: &'f [Ending<'f>],
        flow: &mut Flow<'f, 'a>,
    ) -> Result<(), (usize, Obstacle)> {
        // No state follows one that ends the game, but the other rules are asked about it.
        let at_the_end =
            || needed.iter().copied().filter(|&index| rules[index].head.relation != RelationId::NEXT).collect();
        let mut extent = Extent::default();
        loop {
            flow.endings = endings;
            let outcome = flow.run(rules, needed.clone());
            let in_states = flow.slots();
            flow.endings = &[];
            let Err((index, obstacle)) = outcome.and_then(|()| flow.run(rules, at_the_end())) else {
                extent.set_values(&in_states, self.names);
                self.context.extent = Some(extent);
                return Ok(());
            };
            let slot = match obstacle {
                Obstacle::BeyondBase(slot) => Some(slot),
                Obstacle::Overflow(_) => flow.furthest_beyond_base(),
                _ => None,
            };
            let slot = slot.ok_or((index, obstacle))?;
            self.context.report.add(messages::bounded_by_base(slot, &rules[index], self.names));
            extent.cut_off(slot, &flow.bases[&slot].0, &rules[index].span, self.names);
            flow.start_again_within_base(slot);
        }
    }

    /// Only `explain` reads the rules that play does not depend on. They come last, so that they lengthen no table of play.
    fn run_the_rest(&mut self, rules: &[Rule<'a>], needed: &BTreeSet<usize>, mut flow: Flow<'_, 'a>) {
        let mut rest: BTreeSet<usize> = (0..rules.len()).filter(|index| !needed.contains(index)).collect();
        flow.budget = SPARE_BUDGET;
        flow.bases.retain(|_, (_, is_applied)| *is_applied);
        let mut failures = Vec::new();
        // Each new start costs a step for each rule, so this ends.
        while let Err((index, obstacle)) =
            flow.spend(rest.len()).map_err(|it| (0, it)).and_then(|()| flow.run(rules, rest.clone()))
        {
            if matches!(obstacle, Obstacle::TooMany) {
                failures.extend(std::mem::take(&mut rest).into_iter().map(|index| (index, Obstacle::TooMany)));
                break;
            }
            rest.remove(&index);
            failures.push((index, obstacle));
        }
        failures.extend(rest.into_iter().filter_map(|index| Some((index, self.write(rules, index, &mut flow).err()?))));
        for (index, obstacle) in failures.into_iter().filter(|&(index, _)| rules[index].has_built_ins) {
            let fault = messages::describe(obstacle, 0, &rules[index..=index], &flow, self.names);
            self.refuse(self.places[index], false, fault);
        }
    }

    fn write(&mut self, rules: &[Rule<'a>], index: usize, flow: &mut Flow<'_, 'a>) -> Result<(), Obstacle> {
        let (rule, sentence) = (&rules[index], &mut self.sentences[self.places[index]]);
        if let Some(head) = sentence.head().filter(|_| rule.is_rewritten()) {
            let body = Writer { flow, names: self.names, context: self.context, rule, made: &mut self.made }.body()?;
            *sentence = Tree::rule(head.clone(), body, &rule.span);
            self.context.is_changed = true;
        }
        Ok(())
    }
}
