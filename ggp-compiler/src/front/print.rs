//! Checked rules as prefix KIF.

use std::fmt;

use crate::rules::{Literal, RelationId, Rule, Rules};

impl Rules {
    pub(crate) fn name(&self, relation: RelationId) -> &str {
        &self.symbols[self.relations[relation].name]
    }

    /// Whether some rule has a condition on the keyword `sees`.
    pub(crate) fn reads_percepts(&self) -> bool {
        self.rules
            .iter()
            .flat_map(|rule| &rule.body)
            .filter_map(Literal::atom)
            .any(|it| it.relation == RelationId::SEES)
    }

    pub(crate) fn show_rule(&self, rule: &Rule) -> String {
        let atom = |atom| self.spelled_atom(atom, &rule.variables).to_string();
        let term = |term| self.spelled(term, &rule.variables);
        let distinct = |left, right| format!("(distinct {} {})", term(left), term(right));
        let body = rule.body.iter().map(|literal| match literal {
            Literal::Holds(holds) => atom(holds),
            Literal::Not(negated) => format!("(not {})", atom(negated)),
            Literal::Distinct(left, right) => distinct(left, right),
            Literal::Same(left, right) => format!("(not {})", distinct(left, right)),
        });
        let (head, body) = (atom(&rule.head), body.collect::<Vec<_>>().join(" "));
        if body.is_empty() { head } else { format!("(<= {head} {body})") }
    }
}

/// A sheet for the same game: one rule a line, each after those that it reads.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for stratum in &self.strata {
            let indent = if stratum.recursive { "  " } else { "" };
            if stratum.recursive {
                writeln!(f, "; recursive:")?;
            }
            for &rule in &stratum.rules {
                writeln!(f, "{indent}{}", self.show_rule(&self.rules[rule]))?;
            }
        }
        Ok(())
    }
}
