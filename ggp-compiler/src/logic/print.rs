//! The ground program as text.

use std::fmt::{self, Write};

use ggp_core::program::ADJUSTED_GOAL;

use super::{Lit, Logic, Phased, Subject};
use crate::ground::Names;
use crate::rules::Rules;

impl Phased {
    pub(crate) fn print(&self, rules: &Rules, out: &mut impl Write) -> fmt::Result {
        for (number, phase) in self.phases.iter().enumerate() {
            writeln!(out, "; phase {} of {}", number + 1, self.phases.len())?;
            Printer { rules, names: &self.names, logic: &phase.logic }.print_play(out)?;
            if let Some(logic) = self.percepts.get(number) {
                writeln!(out, "; its percepts")?;
                Printer { rules, names: &self.names, logic }.print_percepts(out)?;
            }
        }
        Ok(())
    }
}

struct Printer<'a> {
    rules: &'a Rules,
    names: &'a Names,
    logic: &'a Logic,
}

impl Printer<'_> {
    fn print_play(&self, out: &mut impl Write) -> fmt::Result {
        let (outputs, names) = (&self.logic.outputs, self.names);
        let next = names.facts.iter().map(|&fact| format!("(next {})", self.term(fact)));
        let legal = (0..names.moves.len()).map(|action| format!("(legal {})", self.action(action)));
        let goals = names.goals.iter().map(|&(role, score)| match (self.term(names.roles[role.index()]), score) {
            (role, ADJUSTED_GOAL) => format!("(invalid-score {role})"),
            (role, score) => format!("(goal {role} {score})"),
        });
        self.print(std::iter::once("terminal".to_owned()).chain(legal).chain(next).chain(goals).zip(outputs.all()), out)
    }

    fn print_percepts(&self, out: &mut impl Write) -> fmt::Result {
        let heads = (self.names.percepts.iter()).map(|&(role, percept)| {
            format!("(sees {} {})", self.term(self.names.roles[role.index()]), self.term(percept))
        });
        self.print(heads.zip(self.logic.outputs.percepts.iter().copied()), out)
    }

    fn print(&self, heads: impl Iterator<Item = (String, Lit)>, out: &mut impl Write) -> fmt::Result {
        for (def, number) in self.logic.defs.iter().zip(0..) {
            for body in &def.bodies {
                write!(out, "(<= {}", self.lit(super::DefId(number).into()))?;
                body.lits.iter().try_for_each(|&lit| write!(out, " {}", self.lit(lit)))?;
                writeln!(out, ")")?;
            }
        }
        // Outputs that are defined above under their own name need no more.
        for (head, lit) in heads {
            match lit {
                Lit::TRUE => writeln!(out, "{head}")?,
                _ if lit.set().is_some() => writeln!(out, "(<= {head} {})", self.lit(lit))?,
                _ => {}
            }
        }
        Ok(())
    }

    fn term(&self, term: u32) -> String {
        self.names.terms.spelled(term, self.rules).to_string()
    }

    fn action(&self, action: usize) -> String {
        let role = self.names.roles[self.logic.sets.owners()[action].index()];
        format!("{} {}", self.term(role), self.term(self.names.moves[action]))
    }

    fn lit(&self, lit: Lit) -> String {
        let text = match lit.subject() {
            Subject::False => "(or)".to_owned(),
            Subject::Fact(fact) => format!("(true {})", self.term(self.names.facts[fact])),
            Subject::Moves(set) => {
                let moves = self.logic.sets.members(set).iter();
                let moves: Vec<String> =
                    moves.map(|&action| format!("(does {})", self.action(action as usize))).collect();
                if let [only] = &moves[..] { only.clone() } else { format!("(or {})", moves.join(" ")) }
            }
            Subject::Def(def) => {
                let atom = self.logic.defs[def].atom;
                let relation = self.names.relation(atom);
                let name = match relation.index().checked_sub(self.rules.relations.len()) {
                    Some(part) => format!("part#{part}"),
                    None => self.rules.name(relation).to_owned(),
                };
                self.names.terms.spelled_call(&name, self.names.args(atom), self.rules).to_string()
            }
        };
        if lit.is_negated() { format!("(not {text})") } else { text }
    }
}
