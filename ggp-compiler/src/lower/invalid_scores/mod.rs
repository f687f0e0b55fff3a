//! Keeps the ground rules that lead to invalid goal values, so that a compiled game can name the value and its rule.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use ggp_core::program::{Definition, Home, InvalidScoreCase, InvalidScoreProgram};
use rustc_hash::FxHashMap;

use super::definitions::Definitions;
use crate::Sheet;
use crate::ground::{AtomId, Ground, TermId};
use crate::logic::{DefId, Lit};
use crate::rules::RuleId;

/// An [`InvalidScoreProgram`] whose facts have no homes yet.
pub(crate) struct InvalidScoreRules {
    facts: Vec<TermId>,
    program: InvalidScoreProgram,
}

impl InvalidScoreRules {
    /// `ground` must not be simplified yet, since that merges the instances of different rules.
    pub(crate) fn of(sheet: &Sheet, Ground { names, logic, .. }: &Ground) -> Option<Self> {
        if names.invalid_goals.is_empty() {
            return None;
        }
        let defs: FxHashMap<AtomId, DefId> =
            logic.defs.iter().zip(0..).map(|(def, id)| (def.atom, DefId(id))).collect();
        let goals = names.invalid_goals.iter().filter_map(|goal| Some(Lit::from(*defs.get(&goal.atom)?)));
        let cone = Definitions::of(logic, goals);

        let (mut cases, mut locations) = (Vec::new(), FxHashMap::default());
        for goal in &names.invalid_goals {
            let mut by_rule: BTreeMap<RuleId, Definition> = BTreeMap::new();
            match defs.get(&goal.atom) {
                Some(&def) => (logic.defs[def].bodies.iter())
                    .for_each(|body| by_rule.entry(names.clauses[body.clause]).or_default().push(cone.literals(body))),
                // A static goal has no instances, and always holds.
                None => by_rule.entry(goal.rule).or_default().push(Vec::new()),
            }
            let value = names.terms.spelled(names.args(goal.atom)[1], sheet.rules());
            for (rule, condition) in by_rule {
                let location = locations.entry(rule).or_insert_with(|| sheet.location(rule));
                cases.push(InvalidScoreCase {
                    role: goal.role.index() as u32,
                    value: value.clone(),
                    nearest: goal.value.score(),
                    line: location.line as u32,
                    column: location.column as u32,
                    condition,
                });
            }
        }
        cases.sort_by(|a, b| (a.role, &a.value, a.line, a.column).cmp(&(b.role, &b.value, b.line, b.column)));
        let program =
            InvalidScoreProgram { file: sheet.name().to_owned(), facts: Vec::new(), groups: cone.groups(), cases };
        Some(Self { facts: cone.facts.iter().map(|&fact| names.facts[fact]).collect(), program })
    }

    /// `facts` are those that are left after simplifying, and `homes` says where a state keeps each.
    pub(crate) fn placed(self, facts: &[TermId], homes: &[Home]) -> InvalidScoreProgram {
        const NEVER: Home = Home::Phases(0);
        let homes: FxHashMap<_, _> = facts.iter().zip(homes.iter().copied()).collect();
        let facts = self.facts.iter().map(|fact| homes.get(fact).copied().unwrap_or(NEVER)).collect();
        InvalidScoreProgram { facts, ..self.program }
    }
}
