//! The same game with a single name for each role, for players that cannot read a role such as `(seat 1)`.
//!
//! Rules may take such a role apart, so it cannot simply be replaced. The sheet keeps its terms, and the keywords
//! that speak of roles become relations of its own. New rules then join those to the real keywords, role by role:
//!
//! ```text
//! (role seat_1)
//! (<= (legal seat_1 ?x) (legal1 (seat 1) ?x))
//! (<= (does1 (seat 1) ?x) (does seat_1 ?x))
//! ```

use crate::rules::{Literal, RelationId, Rules, Symbol};
use crate::transcript::renaming::{FreshNames, words};

/// The sentences, and the roles that they declare. Moves, facts and percepts keep their names.
pub(crate) fn with_plain_roles(rules: &Rules) -> (Vec<String>, Vec<String>) {
    let mut fresh = FreshNames::besides(rules.symbols.iter().map(String::as_str));
    let terms = rules.role_terms();
    let names: Vec<String> = terms.iter().map(|term| single_name(term, &mut fresh)).collect();
    let mut sentences: Vec<String> = names.iter().map(|name| format!("(role {name})")).collect();

    let mut renamed = rules.clone();
    for relation in [RelationId::ROLE, RelationId::LEGAL, RelationId::DOES, RelationId::SEES, RelationId::GOAL] {
        let keyword = rules.name(relation);
        let own = fresh.numbered(keyword);
        let join = |(term, name)| match relation {
            RelationId::DOES => format!("(<= ({own} {term} ?x) (does {name} ?x))"),
            _ => format!("(<= ({keyword} {name} ?x) ({own} {term} ?x))"),
        };
        if relation != RelationId::ROLE && is_used(rules, relation) {
            sentences.extend(terms.iter().zip(&names).map(join));
        }
        renamed.relations[relation].name = Symbol::new(renamed.symbols.len());
        renamed.symbols.push(own);
    }
    sentences.extend(renamed.rules.iter().map(|rule| renamed.show_rule(rule)));
    (sentences, names)
}

fn single_name(role: &str, fresh: &mut FreshNames) -> String {
    let parts: Vec<&str> = words(role).map(|(word, _)| word).filter(|word| !word.is_empty()).collect();
    match parts[..] {
        // `(random)` is the role `random`, and must keep that name.
        [name] => name.to_owned(),
        _ => fresh.like(&parts.join("_")),
    }
}

fn is_used(rules: &Rules, relation: RelationId) -> bool {
    let atoms = rules.rules.iter().flat_map(|rule| rule.body.iter().filter_map(Literal::atom).chain([&rule.head]));
    atoms.map(|atom| atom.relation).any(|it| it == relation)
}
