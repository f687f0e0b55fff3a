//! Checks that a sheet has the parts that make it a game.

use super::clause::Program;
use super::limits;
use super::report::Report;
use crate::diagnostics::render::Diagnostic;
use crate::rules::{RelationId, Term};

/// Returns the roles.
pub(super) fn check(program: &Program<'_>, report: &mut Report) -> Vec<Term> {
    // What seems to be missing may be in a sentence that was skipped for its faults.
    if !report.has_faults() {
        check_presence(program, report);
    }
    let mut roles = Vec::new();
    for clause in program.clauses.iter().filter(|clause| clause.rule.head.relation == RelationId::ROLE) {
        if clause.is_fact() {
            if roles.len() == limits::ROLES {
                let message = format!("this game has more roles than the limit of {}", limits::ROLES);
                report.add(Diagnostic::error(message).at(clause.head.clone(), "one too many"));
            }
            roles.push(clause.rule.head.args[0].clone());
        } else {
            let fault = Diagnostic::error("`role` must be a plain fact, with no conditions or variables")
                .at(clause.head.clone(), "the order of these facts is the order of the players")
                .help("list the roles one by one, as in `(role white) (role black)`");
            report.add(fault.within(clause.rule.span.clone()));
        }
    }
    roles
}

fn check_presence(program: &Program<'_>, report: &mut Report) {
    if program.clauses.is_empty() {
        let help = "a game needs `role`, `init`, `legal`, `next`, `terminal` and `goal`";
        return report.add(Diagnostic::error("this sheet has no rules").help(help));
    }
    let lacks = |relation| program.clauses.iter().all(|clause| clause.rule.head.relation != relation);
    if lacks(RelationId::ROLE) {
        report.add(Diagnostic::error("this game has no `role`").help("name each player, as in `(role white)`"));
    }
    if lacks(RelationId::TERMINAL) {
        let fault = Diagnostic::error("no rule concludes `terminal`, so this game never ends");
        report.add(fault.help("say when it is over, as in `(<= terminal (true (step 50)))`"));
    }
    if lacks(RelationId::LEGAL) {
        report.add(Diagnostic::warning("no rule concludes `legal`, so no role can move"));
    }
    if lacks(RelationId::GOAL) {
        report.add(Diagnostic::warning("no rule concludes `goal`, so every role scores 0"));
    }
}
