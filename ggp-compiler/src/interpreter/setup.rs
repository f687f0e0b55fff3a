//! A state from facts. The interpreter assumes only that the facts which never change are those of `init`.

use ggp_core::{Game, PositionError, Term};
use rustc_hash::FxHashSet;

use super::{Interpreter, state};
use crate::rewrite::fixed_kinds;
use crate::rules::{RelationId, Symbol};

pub(super) fn state_with_facts(game: &Interpreter, facts: &[Term]) -> Result<Vec<u64>, PositionError> {
    let rules = game.shared.sheet.rules();
    let spelled = |(name, arity): (Symbol, usize)| (rules.symbols[name].as_str(), arity);
    let makers = rules.rules.iter().filter(|rule| [RelationId::INIT, RelationId::NEXT].contains(&rule.head.relation));
    let made = makers.map(|rule| &rule.head.args[0]).map(|fact| Some(spelled((fact.name()?, fact.args().len()))));
    // A rule whose fact is a variable may make any.
    let made: Option<FxHashSet<_>> = made.collect();
    let fixed: FxHashSet<_> = fixed_kinds(rules).into_iter().map(spelled).collect();
    let initial: FxHashSet<_> = state::decode(&game.initial).collect();

    let mut numbers = FxHashSet::default();
    for fact in facts {
        let kind = (fact.name(), fact.args().len());
        let is_made = made.as_ref().is_none_or(|kinds| kinds.contains(&kind))
            && game.shared.sheet.extent().is_none_or(|extent| extent.has(fact));
        let number = is_made.then(|| game.shared.terms.number(fact, game.shared.rules())).flatten();
        let number = number.ok_or_else(|| PositionError::UnknownFact(fact.clone()))?;
        if fixed.contains(&kind) && !initial.contains(&number) {
            return Err(PositionError::Impossible { with: vec![fact.clone()], without: Vec::new() });
        }
        numbers.insert(number);
    }
    let mut first = state::decode(&game.initial).zip(game.fact_terms(&game.initial));
    let is_fixed = |fact: &Term| fixed.contains(&(fact.name(), fact.args().len()));
    if let Some((_, fact)) = first.find(|(number, fact)| is_fixed(fact) && !numbers.contains(number)) {
        return Err(PositionError::Impossible { with: Vec::new(), without: vec![fact] });
    }
    let mut words = Vec::new();
    state::encode(&mut Vec::from_iter(numbers), &mut words);
    Ok(words)
}
