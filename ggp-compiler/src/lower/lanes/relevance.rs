//! The facts that can affect play.

use crate::logic::{Lit, Phased, Subject};

/// Whether each fact can ever matter to `legal`, `terminal` or `goal`. Errs towards yes.
pub(super) fn relevant_facts(game: &Phased) -> Vec<bool> {
    let logics = || game.phases.iter().map(|phase| &phase.logic).enumerate();
    let mut relevant = vec![false; game.initial.len()];
    let mut seen: Vec<Vec<bool>> = logics().map(|(_, logic)| vec![false; logic.defs.len()]).collect();
    let mut open: Vec<(usize, Lit)> = Vec::new();
    for (phase, logic) in logics() {
        let outputs = &logic.outputs;
        open.extend(outputs.legal.iter().chain(&outputs.goals).chain([&outputs.terminal]).map(|&lit| (phase, lit)));
    }
    while let Some((phase, lit)) = open.pop() {
        match lit.subject() {
            Subject::Fact(fact) if !std::mem::replace(&mut relevant[fact], true) => {
                open.extend(logics().map(|(phase, logic)| (phase, logic.outputs.next[fact])));
            }
            Subject::Def(def) if !std::mem::replace(&mut seen[phase][def], true) => {
                open.extend(game.phases[phase].logic.defs[def].lits().map(|lit| (phase, lit)));
            }
            _ => {}
        }
    }
    relevant
}
