//! A copy of a game's rules that keeps its percepts as facts, since lanes have no percepts.

use std::collections::BTreeSet;
use std::sync::Arc;

use ggp_compiler::view::{Condition, GroundRules};
use ggp_compiler::{Allowance, Error, Sheet};
use ggp_runtime::{Game, Stop, Term};

/// The same game, but what `(sees ROLE PERCEPT)` would show is a fact of the next state. Gives the name of those facts.
pub fn with_percepts_as_facts(game: &dyn Game, stop: Stop) -> Result<(Arc<dyn Game>, String), Error> {
    let (sheet, allowance) = (Sheet::of(game)?, Allowance::new().with_stop(stop));
    let (mut name, taken) = ("perceived".to_owned(), sheet.to_string());
    while taken.contains(&name) {
        name.push('_');
    }
    let own_fact = format!("not_{name}");
    let atom = |atom: &Term| match atom.args() {
        args @ [_, _] if atom.name() == "sees" => Term::new(&name, args),
        // `(true ?fact)` would also read the facts that the copy adds.
        args if reads_any_fact(atom) => Term::new(&own_fact, args),
        _ => atom.clone(),
    };
    let condition = |condition: &Condition| match condition {
        Condition::Holds(holds) => format!(" {}", atom(holds)),
        Condition::Not(fails) => format!(" (not {})", atom(fails)),
        Condition::Distinct(left, right) => format!(" (distinct {left} {right})"),
        Condition::Same(left, right) => format!(" (not (distinct {left} {right}))"),
    };
    // The roles come first, since their order counts.
    let mut text: String = game.roles().iter().map(|role| format!("(role {role})\n")).collect();
    let clauses = sheet.clauses();
    for clause in clauses.iter().filter(|clause| clause.head.name() != "role") {
        text += &format!("(<= {}{})\n", atom(&clause.head), clause.body.iter().map(condition).collect::<String>());
    }
    if clauses.iter().flat_map(|clause| &clause.body).filter_map(Condition::atom).any(reads_any_fact) {
        for fact in fact_patterns(&sheet.ground_rules(&allowance)?) {
            text += &format!("(<= ({own_fact} {fact}) (true {fact}))\n");
        }
    }
    text += &format!("(<= (next ({name} ?role ?percept)) ({name} ?role ?percept))\n");
    let compiled = Sheet::parse(sheet.name(), &text)?.compile_within(&allowance, &mut |_| {})?;
    Ok((compiled.into_game(), name))
}

fn reads_any_fact(atom: &Term) -> bool {
    atom.name() == "true" && matches!(atom.args(), [fact] if fact.is_variable())
}

/// Each relation of facts, with a variable for each argument.
fn fact_patterns(rules: &GroundRules) -> BTreeSet<Term> {
    let pattern = |fact: &Term| {
        let variables = Vec::from_iter((0..fact.args().len()).map(|nth| Term::new(&format!("?part{nth}"), [])));
        Term::new(fact.name(), &variables)
    };
    rules.facts().iter().map(|fact| pattern(&fact.term)).collect()
}
