//! The two passes: forwards to the states after each number of steps, and backwards to their values.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use biodivine_lib_bdd::Bdd;
use ggp_runtime::Role;

use super::SymbolicError;
use super::algebra::{Outcome, Transition};
use super::encoding::Encoding;

pub(super) const MOST_LAYERS: usize = 1000;

/// The states of one layer, by each role's score under best play.
pub(super) type Classes = BTreeMap<Vec<u8>, Bdd>;

struct Layer {
    states: Bdd,
    /// The states in which play ends, by their scores.
    ends: Vec<(Vec<u8>, Bdd)>,
    /// Those of them in which a score is invalid.
    invalid_ends: Bdd,
    /// By role, the states in which it chooses. The first role has those in which nobody does.
    turns: Vec<Bdd>,
    transitions: Vec<Transition>,
}

/// A role likes its own score high, and then the other's low.
pub(super) fn preference(scores: &[u8], role: usize) -> (u8, Reverse<u8>) {
    (scores[role], Reverse(scores[scores.len() - 1 - role]))
}

/// What to do about a score that is not a whole number from 0 to 100.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum InvalidScores {
    Refuse,
    CountTheNearest,
}

/// A list by layer, from that of the first state on.
pub(super) enum Found {
    Values(Vec<Classes>),
    /// The states from which play can reach an invalid score, in the first layer that has one.
    WayToInvalidScore(Vec<Bdd>),
}

/// Solves the game from the states `first`.
pub(super) fn classify(encoding: &mut Encoding, first: Bdd, invalid_scores: InvalidScores) -> Outcome<Found> {
    let (mut layers, mut states) = (Vec::<Layer>::new(), first);
    while !states.is_false() {
        if layers.len() > MOST_LAYERS || layers.iter().any(|layer| layer.states == states) {
            return Err(SymbolicError::TooDeep);
        }
        let (layer, next) = Layer::expand(encoding, states)?;
        if invalid_scores == InvalidScores::Refuse && !layer.invalid_ends.is_false() {
            return way_to(encoding, layer.invalid_ends, &layers).map(Found::WayToInvalidScore);
        }
        layers.push(layer);
        states = next;
    }
    let mut solved = vec![Classes::new()];
    for layer in layers.into_iter().rev() {
        solved.push(layer.classify(encoding, &solved[solved.len() - 1])?);
    }
    solved.reverse();
    Ok(Found::Values(solved))
}

/// The states of each of `layers` that can lead to `targets` in the layer after them all, and then `targets`.
fn way_to(encoding: &Encoding, targets: Bdd, layers: &[Layer]) -> Outcome<Vec<Bdd>> {
    let (algebra, mut way) = (encoding.algebra, vec![targets]);
    for layer in layers.iter().rev() {
        let mut before = encoding.variables.constant(false);
        for transition in &layer.transitions {
            before = algebra.or(&before, &algebra.preimage(&way[way.len() - 1], transition)?)?;
        }
        let before = algebra.and(&before, &layer.states)?;
        way.push(layer.ends.iter().try_fold(before, |open, (_, ends)| algebra.minus(&open, ends))?);
    }
    way.reverse();
    Ok(way)
}

impl Layer {
    /// The layer of `states`, and the states of the next.
    fn expand(encoding: &mut Encoding, states: Bdd) -> Outcome<(Self, Bdd)> {
        let (rules, algebra, none) = (encoding.rules, encoding.algebra, encoding.variables.constant(false));
        encoding.enter(&states)?;
        let mut open = encoding.filter(&states, !rules.terminal())?;
        let (mut moves, mut turns) = (Vec::new(), Vec::new());
        for role in Role::all(rules.role_count()) {
            let (mut legal, mut one, mut several) = (Vec::new(), none.clone(), none.clone());
            for action in rules.moves_of(role) {
                algebra.step()?;
                let allowing = encoding.filter(&open, rules.moves()[action].legal)?;
                if !allowing.is_false() {
                    several = algebra.or(&several, &algebra.and(&one, &allowing)?)?;
                    one = algebra.or(&one, &allowing)?;
                    legal.push(action);
                }
            }
            // Play also ends where a role has no move.
            open = one;
            moves.push(legal);
            turns.push(several);
        }
        turns[0] = match &turns[..] {
            [first, second] if algebra.and(first, second)?.is_false() => algebra.minus(&open, second)?,
            [_, _] => return Err(SymbolicError::Simultaneous),
            _ => open.clone(),
        };

        let (mut transitions, mut next) = (Vec::new(), none);
        for mut number in 0..moves.iter().map(Vec::len).product() {
            let digit = |legal: &Vec<usize>| {
                let action = legal[number % legal.len()];
                number /= legal.len();
                action
            };
            if let Some(transition) = encoding.transition(&open, &moves.iter().map(digit).collect::<Vec<_>>())? {
                next = algebra.or(&next, &algebra.image(&open, &transition)?)?;
                transitions.push(transition);
            }
        }
        let all_ends = algebra.minus(&states, &open)?;
        let ends = encoding.by_scores(all_ends.clone())?;
        let invalid_ends = encoding.with_invalid_scores(&all_ends)?;
        let turns = turns.into_iter().map(|turn| algebra.hold(turn)).collect();
        Ok((Self { states: algebra.hold(states), ends, invalid_ends, turns, transitions }, next))
    }

    /// Each mover takes the class that it likes best among those that it can reach in the `next` layer.
    fn classify(self, encoding: &Encoding, next: &Classes) -> Outcome<Classes> {
        let (algebra, none) = (encoding.algebra, encoding.variables.constant(false));
        let mut classes = Classes::new();
        let mut add = |scores: &Vec<u8>, states: &Bdd| {
            if !states.is_false() {
                let class = classes.entry(scores.clone()).or_insert_with(|| algebra.hold(none.clone()));
                algebra.replace(class, algebra.or(class, states)?);
            }
            Outcome::Ok(())
        };
        self.ends.iter().try_for_each(|(scores, states)| add(scores, states))?;
        for (role, mut rest) in self.turns.into_iter().enumerate() {
            let mut wishes: Vec<_> = next.iter().collect();
            wishes.sort_by_key(|(scores, _)| Reverse(preference(scores, role)));
            let Some((worst, _)) = wishes.pop() else { continue };
            for (scores, class) in wishes {
                let before = rest.clone();
                for transition in &self.transitions {
                    if !rest.is_false() {
                        rest = algebra.minus(&rest, &algebra.preimage(class, transition)?)?;
                    }
                }
                add(scores, &algebra.minus(&before, &rest)?)?;
            }
            add(worst, &rest)?;
        }
        Ok(classes)
    }
}
