//! Reads the facts that never change, such as the walls of a maze, from `init`.
//!
//! What depends only on them is then static, and the interpreter works it out once rather than in every state.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::rules::{Dependence, Literal, RelationId, Rule, Rules, Symbol, Term};

/// The name and the number of arguments of each kind of fact that every step keeps, and none makes.
pub(crate) fn fixed_kinds(sheet: &Rules) -> FxHashSet<(Symbol, usize)> {
    let mut is_fixed = FxHashMap::default();
    for rule in sheet.rules.iter().filter(|rule| rule.head.relation == RelationId::NEXT) {
        let Some(kind) = kind(&rule.head.args[0]) else { return FxHashSet::default() };
        *is_fixed.entry(kind).or_insert(true) &= keeps_every_fact(rule);
    }
    is_fixed.into_iter().filter_map(|(kind, is_fixed)| is_fixed.then_some(kind)).collect()
}

/// Rules with the same numbers and answers. `None` if no kind of fact is fixed.
pub(crate) fn with_fixtures_static(sheet: &Rules) -> Option<Rules> {
    let fixed = Some(fixed_kinds(sheet)).filter(|kinds| !kinds.is_empty())?;

    // `init` reads no state, so the strata have the same loops as before.
    let mut rules = sheet.clone();
    let mut readers = vec![Vec::new(); rules.relations.len()];
    for Rule { head, body, .. } in &mut rules.rules {
        for literal in body {
            let (Literal::Holds(atom) | Literal::Not(atom)) = literal else { continue };
            if atom.relation == RelationId::TRUE && kind(&atom.args[0]).is_some_and(|it| fixed.contains(&it)) {
                atom.relation = RelationId::INIT;
            }
            readers[atom.relation].push(head.relation);
        }
    }
    rules.relations.iter_mut().for_each(|relation| relation.dependence = Dependence::Static);
    for (source, level) in [(RelationId::DOES, Dependence::Moves), (RelationId::TRUE, Dependence::State)] {
        let mut open = vec![source];
        while let Some(relation) = open.pop() {
            if rules.relations[relation].dependence < level {
                rules.relations[relation].dependence = level;
                open.extend(&readers[relation]);
            }
        }
    }
    Some(rules)
}

/// The name and the number of arguments of a fact, unless it is a variable.
fn kind(fact: &Term) -> Option<(Symbol, usize)> {
    Some((fact.name()?, fact.args().len()))
}

fn keeps_every_fact(rule: &Rule) -> bool {
    let args = rule.head.args[0].args();
    let variables: FxHashSet<_> = args.iter().filter(|arg| matches!(arg, Term::Variable(_))).collect();
    let is_head = |literal: &Literal| {
        literal.positive().is_some_and(|it| it.relation == RelationId::TRUE && it.args == rule.head.args)
    };
    variables.len() == args.len() && rule.body.len() == 1 && is_head(&rule.body[0])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Sheet;

    #[test]
    fn only_a_fact_that_is_always_kept_and_never_made_is_fixed() {
        let keep = "(<= (next (wall ?x ?y)) (true (wall ?x ?y)))";
        for (next, is_fixed) in [
            (keep.to_owned(), true),
            (format!("{keep} (next (wall 2 2))"), false),
            (format!("{keep} (<= (next ?any) (does solo ?any))"), false),
            ("(<= (next (wall ?x ?x)) (true (wall ?x ?x)))".to_owned(), false),
            ("(<= (next (wall 1 ?y)) (true (wall 1 ?y)))".to_owned(), false),
            ("(<= (next (wall ?x ?y)) (true (wall ?x ?y)) (does solo stay))".to_owned(), false),
        ] {
            let text =
                format!("(role solo) (init (wall 1 2)) (<= (legal solo (go ?x)) (true (wall ?x ?y))) {next} terminal");
            let rules = with_fixtures_static(Sheet::parse("test.kif", &text).unwrap().rules());
            assert_eq!(
                rules.is_some_and(|rules| rules.relations[RelationId::LEGAL].dependence == Dependence::Static),
                is_fixed,
                "{next}"
            );
        }
    }
}
