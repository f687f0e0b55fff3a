//! Checked rules as standard GDL, for a sheet that was written in more than that.

use rustc_hash::FxHashSet;

use crate::rules::{Literal, RelationId, Rule, Rules, Symbol, variables};
use crate::transcript::renaming::FreshNames;

/// The rules that play depends on, in the order of the sheet.
pub(crate) fn standard_sentences(rules: &Rules) -> Vec<String> {
    let (mut renamed, mut fresh) = (rules.clone(), FreshNames::besides(rules.symbols.iter().map(String::as_str)));
    let mut rename = |relation: RelationId, stem: &str| {
        let name = fresh.like(stem);
        renamed.relations[relation].name = Symbol::new(renamed.symbols.len());
        renamed.symbols.push(name.clone());
        name
    };
    // With no rule left for its name, a relation such as `and` or `plus` would be read as built in.
    let mut known: FxHashSet<_> = rules.rules.iter().map(|rule| rule.head.relation).collect();
    for atom in rules.rules.iter().flat_map(|rule| &rule.body).filter_map(Literal::atom) {
        if !atom.relation.is_keyword() && known.insert(atom.relation) {
            rename(atom.relation, "never");
        }
    }
    // No rule of GDL-II may read `sees`, so they read a relation that the keyword repeats.
    let percepts = rules.reads_percepts().then(|| rename(RelationId::SEES, "sees_helper"));
    let sentences = renamed.rules.iter().map(|rule| renamed.show_rule(&with_tests_last(rule)));
    sentences.chain(percepts.map(|own| format!("(<= (sees ?r ?x) ({own} ?r ?x))"))).collect()
}

/// Puts each `not` and `distinct` after the conditions that bind its variables, for provers that go from left to right.
fn with_tests_last(rule: &Rule) -> Rule {
    let (mut body, mut waiting, mut bound) = (Vec::new(), Vec::<&Literal>::new(), FxHashSet::default());
    for literal in &rule.body {
        match literal.positive() {
            Some(atom) => {
                bound.extend(variables(&atom.args));
                body.push(literal.clone());
            }
            None => waiting.push(literal),
        }
        body.extend(waiting.extract_if(.., |test| variables(test.terms()).all(|it| bound.contains(&it))).cloned());
    }
    Rule { body, head: rule.head.clone(), variables: rule.variables.clone(), span: rule.span.clone() }
}
