//! Moves that are never legal together, such as those of different pieces from one square.
//!
//! They can share one place in a list that is sampled. This errs towards giving each move its own.

use std::cmp::Reverse;

use ggp_core::Role;
use rustc_hash::FxHashMap;

use super::implied::Implied;
use super::{FactId, Lit, MoveId, Phased};
use crate::support::FxIndexMap;

/// Telling the moves of a place apart costs a gate each, so sharing must leave at most this share of the places.
const MOST_PLACES_KEPT: f64 = 0.7;

/// Moves of which at most one is legal. If there are several, each has a fact that it needs and the others rule out.
pub(crate) type Alternatives = Vec<(MoveId, Option<FactId>)>;

/// The moves that need a fact of one exclusive group, by that fact.
type Group = FxIndexMap<FactId, Vec<MoveId>>;

impl Phased {
    /// For each role, its possible moves in `phase`, each in one place.
    pub(crate) fn alternatives(&self, phase: usize) -> Vec<Vec<Alternatives>> {
        let logic = &self.phases[phase].logic;
        let implied = (!self.exclusive.is_empty()).then(|| Implied::of_moves(logic));
        let of_role = |role| {
            let moves = logic.sets.possible(role);
            let shared = implied.as_ref().map(|implied| self.shared_places(implied, role));
            let shared = shared.filter(|places| places.len() as f64 <= MOST_PLACES_KEPT * moves.len() as f64);
            shared.unwrap_or_else(|| moves.iter().map(|&action| vec![(action, None)]).collect())
        };
        logic.sets.roles().map(of_role).collect()
    }

    fn shared_places(&self, implied: &Implied, role: Role) -> Vec<Alternatives> {
        let moves = implied.logic.sets.possible(role);
        let needs = |action: MoveId| {
            let facts = implied.with_consequences(implied.logic.outputs.legal[action]).filter_map(Lit::holding_fact);
            facts.flat_map(|fact| self.exclusive.groups(fact).iter().map(move |&group| (group, fact)))
        };
        let mut offers: FxHashMap<u32, Group> = FxHashMap::default();
        for &action in moves {
            for (group, fact) in needs(action) {
                offers.entry(group).or_default().entry(fact).or_default().push(action);
            }
        }
        let saving = |group: &Group| group.values().map(Vec::len).sum::<usize>() - places_in(group);
        let savings: FxHashMap<u32, usize> = offers.iter().map(|(&number, group)| (number, saving(group))).collect();

        // Each move joins the group that would save most. The key of a move that needs none is the move itself.
        let mut groups: FxIndexMap<Result<u32, MoveId>, Group> = FxIndexMap::default();
        for &action in moves {
            let (key, fact) = match needs(action).max_by_key(|&(group, _)| (savings[&group], Reverse(group))) {
                Some((group, fact)) if savings[&group] > 0 => (Ok(group), fact),
                _ => (Err(action), FactId(0)),
            };
            groups.entry(key).or_default().entry(fact).or_default().push(action);
        }
        groups.values().flat_map(|group| arrange(implied, group)).collect()
    }
}

/// The places of a group. Moves that need the same besides their facts go together, so that it is tested once.
fn arrange(implied: &Implied, group: &Group) -> Vec<Alternatives> {
    let (mut places, mut homes) =
        (vec![Alternatives::new(); places_in(group)], FxHashMap::<Vec<Lit>, usize>::default());
    let mut facts = Vec::from_iter(group);
    facts.sort_by_key(|(_, moves)| Reverse(moves.len()));
    for (&fact, moves) in facts {
        let is_free = |place: &Alternatives| place.last().is_none_or(|&(_, other)| other != Some(fact));
        let mut strangers = Vec::new();
        for &action in moves {
            let needs = implied.with_consequences(implied.logic.outputs.legal[action]).skip(1);
            let needs: Vec<Lit> = needs.filter(|&lit| lit != fact.into()).collect();
            match homes.get(&needs).filter(|&&home| is_free(&places[home])) {
                Some(&home) => places[home].push((action, Some(fact))),
                None => strangers.push((action, needs)),
            }
        }
        let free = places.iter_mut().enumerate().filter(|(_, place)| is_free(place));
        for ((home, place), (action, needs)) in free.zip(strangers) {
            place.push((action, Some(fact)));
            homes.entry(needs).or_insert(home);
        }
    }
    places.iter_mut().filter(|place| place.len() == 1).for_each(|place| place[0].1 = None);
    places
}

fn places_in(group: &Group) -> usize {
    group.values().map(Vec::len).max().unwrap_or(0)
}
