//! Checked rules as standard GDL, for a sheet that was written in more than that.

use rustc_hash::FxHashSet;

use crate::Sheet;
use crate::rules::{Literal, RelationId, Rule, Symbol, variables};
use crate::transcript::renaming::FreshNames;

/// The rules that play depends on, in the order of the sheet.
pub(crate) fn standard_sentences(sheet: &Sheet) -> Vec<String> {
    let listing = with_base_and_input(sheet);
    let rules = listing.as_ref().unwrap_or(sheet).rules();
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

/// Some players build their circuits from these. Tables have rows for play alone, and could leave their lists short.
fn with_base_and_input(sheet: &Sheet) -> Option<Sheet> {
    let rules = sheet.rules();
    let find = |name, arity| {
        let mut relations = (0..rules.relations.len()).map(RelationId::new);
        relations.find(|&it| rules.name(it) == name && rules.relations[it].arity == arity)
    };
    let lists = [find("base", 1)?, find("input", 2)?];
    sheet.extent().is_none().then(|| sheet.keeping(&lists).ok()).flatten()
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
