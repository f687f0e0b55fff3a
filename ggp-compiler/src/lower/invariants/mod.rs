//! Keeps all that was proved about play, so that a compiled game can refuse a position on which its code would be wrong.
//!
//! A pass that relies on anything new about reachable states must add it here.

#[cfg(test)]
mod tests;

use ggp_core::Term;
use ggp_core::program::{FixedFacts, Invariants, StaleEndings};
use rustc_hash::{FxHashMap, FxHashSet};

use super::definitions::Definitions;
use crate::Sheet;
use crate::front::Extent;
use crate::ground::Ground;
use crate::logic::{Lit, Phased};
use crate::rewrite::Premises;
use crate::rules::Rules;

/// `game` is `ground` in phases, and `facts` are the terms of its facts.
pub(crate) fn lower(sheet: &Sheet, ground: &Ground, game: &Phased, facts: &[Term]) -> Invariants {
    let mut invariants = Invariants {
        phases: game.phases.iter().map(|phase| Some(fixed_facts(phase.premises(ground)?.into_iter()))).collect(),
        exclusive: game.exclusive_groups().iter().map(|group| group.iter().map(|fact| fact.0).collect()).collect(),
        endings: endings(sheet.rules(), ground, game),
        ..Invariants::default()
    };
    if let Some(premises) = &ground.premises {
        add_premises(&mut invariants, premises, facts);
    }
    // Play may go past a cutoff, and every state that it reaches must be accepted.
    if let Some(extent) = sheet.extent().filter(|extent| !extent.has_cutoffs()) {
        add_extent(&mut invariants, extent, facts);
    }
    invariants
}

/// Grounding lets through facts that play never reaches, and the tables of numbers have no rows for those.
fn add_extent(invariants: &mut Invariants, extent: &Extent, facts: &[Term]) {
    for fact in (0..facts.len()).filter(|&fact| !extent.has(&facts[fact])) {
        if invariants.rewrite_phases.is_empty() {
            invariants.rewrite_phases.push(Some(FixedFacts::default()));
        }
        invariants.rewrite_phases.iter_mut().flatten().for_each(|phase| phase.absent.insert(fact));
    }
}

fn fixed_facts(values: impl Iterator<Item = Option<bool>> + Clone) -> FixedFacts {
    let with = |wanted| values.clone().enumerate().filter(|(_, value)| *value == Some(wanted)).map(|it| it.0).collect();
    FixedFacts { holding: with(true), absent: with(false) }
}

fn endings(rules: &Rules, Ground { names, logic, .. }: &Ground, game: &Phased) -> StaleEndings {
    let definitions = Definitions::of(logic, game.stale_endings.iter().flatten().copied());
    let describe = |&lit: &Lit| {
        let atom = logic.defs[lit.def().expect("only a definition is taken for an ending")].atom;
        let relation = names.relation(atom);
        // The relations that the compiler made up have no names.
        let text = (relation.index() < rules.relations.len()).then(|| {
            let atom = names.terms.spelled_call(rules.name(relation), names.args(atom), rules);
            if lit.is_negated() { format!("(not {atom})") } else { atom.to_string() }
        });
        (definitions.literal(lit), text.unwrap_or_else(|| "terminal".to_owned()))
    };
    StaleEndings {
        facts: definitions.facts.iter().map(|fact| fact.0).collect(),
        groups: definitions.groups(),
        by_phase: game.stale_endings.iter().map(|endings| endings.iter().map(describe).collect()).collect(),
    }
}

/// The proof was about another grounding, so its facts are matched with ours by their terms.
fn add_premises(invariants: &mut Invariants, premises: &Premises, facts: &[Term]) {
    let ours: FxHashMap<&Term, u32> = facts.iter().zip(0..).collect();
    let theirs: FxHashMap<&Term, usize> = premises.facts.iter().zip(0..).collect();
    let can_occur = |phase: &&Vec<Option<bool>>| {
        phase.iter().zip(&premises.facts).all(|(&value, fact)| value != Some(true) || ours.contains_key(fact))
    };
    for phase in premises.phases.iter().filter(can_occur) {
        let values = facts.iter().map(|fact| theirs.get(fact).map_or(Some(false), |&place| phase[place]));
        invariants.rewrite_phases.push(Some(fixed_facts(values)));
    }
    let known: FxHashSet<Vec<u32>> = invariants.exclusive.iter().cloned().collect();
    let groups = premises
        .groups
        .iter()
        .map(|group| group.iter().filter_map(|&fact| ours.get(&premises.facts[fact]).copied()).collect::<Vec<_>>());
    invariants.exclusive.extend(groups.filter(|group| group.len() > 1 && !known.contains(group)));
}
