//! Folds constants, and gathers the conditions on moves into sets.

use smallvec::SmallVec;

use super::exclusive::Exclusive;
use super::implied::Implied;
use super::{Body, Def, DefId, FactId, Lit, Lits, Logic, MoveId, MoveSets, Outputs, Subject};
use crate::support::FxIndexMap;

/// Only so many facts of a body are checked against the others, which keeps long bodies linear.
const MOST_COMPARED: usize = 8;

/// What is known, or renamed, going into a simplification.
pub(super) struct Given<'a> {
    /// What each fact becomes.
    pub facts: Vec<Lit>,
    /// What each move becomes, in the same order; `None` if it is never played.
    pub moves: Vec<Option<MoveId>>,
    /// The definitions whose value is known.
    pub defs: &'a [Option<bool>],
    pub exclusive: &'a Exclusive,
    /// No sets yet, over the new moves.
    pub sets: MoveSets,
}

struct Simplifier<'a> {
    old: &'a Logic,
    given: Given<'a>,
    implied: &'a Implied<'a>,
    sets: Vec<Option<Lit>>,
    defs: Vec<Lit>,
}

/// The logic for `outputs`, which are in the terms of the logic of `implied`.
///
/// A definition that is only another name for a literal stays, as the word layout goes by names.
pub(super) fn simplify(implied: &Implied, outputs: &Outputs, given: Given) -> Logic {
    let old = implied.logic;
    let known = given.defs.iter().enumerate();
    let defs = known.map(|(def, value)| value.map_or(DefId::new(def).into(), Lit::constant)).collect();
    let mut simplifier = Simplifier { old, given, implied, sets: vec![None; old.sets.len()], defs };
    let mut defs = Vec::with_capacity(old.defs.len());
    for (range, cyclic) in old.steps() {
        for number in range {
            let is_open = simplifier.defs[number].def().is_some();
            let bodies = if is_open { simplifier.bodies(&old.defs[number]) } else { Vec::new() };
            let def = Def { atom: old.defs[number].atom, bodies };
            // Earlier members of a cycle have already named this one, so it must stay.
            if is_open && !cyclic {
                simplifier.defs[number] = inlined(&def).unwrap_or(simplifier.defs[number]);
            }
            defs.push(def);
        }
    }
    let outputs = outputs.map(|lit| simplifier.lit(lit));
    Logic::new(defs, outputs, simplifier.given.sets)
}

fn inlined(def: &Def) -> Option<Lit> {
    match &def.bodies[..] {
        [] => Some(Lit::FALSE),
        [body] if body.lits.is_empty() => Some(Lit::TRUE),
        _ => def.alias().filter(|lit| lit.set().is_some()),
    }
}

impl Simplifier<'_> {
    fn lit(&mut self, lit: Lit) -> Lit {
        let positive = match lit.subject() {
            Subject::False => Lit::FALSE,
            Subject::Fact(fact) => self.given.facts[fact],
            Subject::Def(def) => self.defs[def],
            Subject::Moves(set) => *self.sets[set].get_or_insert_with(|| {
                let moves = self.old.sets.members(set).iter().filter_map(|&action| self.given.moves[action as usize]);
                self.given.sets.any_of(&moves.map(|action| action.0).collect::<Vec<_>>())
            }),
        };
        positive.negated_if(lit.is_negated())
    }

    /// The conditions on the state and those on the moves, or `None` if they cannot all hold.
    fn conjunction(&mut self, body: &Body) -> Option<(Lits, Lits)> {
        let (mut state, mut moves) = (Lits::new(), Lits::new());
        let played = body.lits.iter().filter(|lit| !lit.is_negated()).find_map(|lit| lit.set());
        let played = played.map(|set| self.old.sets.members(set).iter().map(|&action| MoveId(action)));
        let holding: SmallVec<[FactId; 4]> =
            body.lits.iter().filter_map(|&lit| self.old.resolve(lit).holding_fact()).take(MOST_COMPARED).collect();
        for &lit in &body.lits {
            let implied = played
                .clone()
                .filter(|_| lit.set().is_none())
                .and_then(|moves| self.implied.value(lit, moves, self.given.exclusive));
            let fact = self.old.resolve(lit).fact();
            let is_displaced =
                fact.is_some_and(|fact| holding.iter().any(|&other| self.given.exclusive.clash(fact, other)));
            let implied = if is_displaced { Some(self.old.resolve(lit).is_negated()) } else { implied };
            match implied.map_or_else(|| self.lit(lit), Lit::constant) {
                Lit::FALSE => return None,
                Lit::TRUE => {}
                lit if lit.set().is_some() => moves.push(lit),
                lit if state.contains(&!lit) => return None,
                lit if state.contains(&lit) => {}
                lit => state.push(lit),
            }
        }
        if moves.len() > 1 {
            moves = self.given.sets.and(&moves);
            moves.retain(|lit| *lit != Lit::TRUE);
        }
        (!moves.contains(&Lit::FALSE)).then_some((state, moves))
    }

    fn bodies(&mut self, def: &Def) -> Vec<Body> {
        let mut bodies = Vec::new();
        // Bodies that differ only in their one condition on moves become one.
        let mut alike: FxIndexMap<Lits, (Body, Lits)> = FxIndexMap::default();
        for body in &def.bodies {
            let Some((mut lits, moves)) = self.conjunction(body) else { continue };
            if moves.len() > 1 {
                lits.extend(moves);
                bodies.push(Body { clause: body.clause, lits });
                continue;
            }
            let mut key = lits.clone();
            key.sort_unstable();
            let (_, choices) = alike.entry(key).or_insert_with(|| (Body { clause: body.clause, lits }, Lits::new()));
            choices.push(moves.first().copied().unwrap_or(Lit::TRUE));
        }
        for (body, mut choices) in alike.into_values() {
            if choices.len() > 1 && !choices.contains(&Lit::TRUE) {
                choices = self.given.sets.or(&choices);
            }
            if !choices.contains(&Lit::TRUE) {
                let with = |choice| body.lits.iter().copied().chain([choice]).collect();
                bodies.extend(choices.iter().map(|&choice| Body { clause: body.clause, lits: with(choice) }));
            } else if body.lits.is_empty() {
                return vec![body];
            } else {
                bodies.push(body);
            }
        }
        bodies
    }
}
