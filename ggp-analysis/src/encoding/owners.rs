//! Whose a part of an observation is, and which parts of the other players match it.

use std::collections::BTreeMap;

use ggp_runtime::{Game, Role, Term};

use crate::players::Players;
use crate::{Analysis, Board, Content};

/// Parts of one `kind` differ only in their owners, as `(score red _)` and `(score blue _)` do.
#[derive(Clone)]
pub(super) struct Ownership {
    pub kind: String,
    pub owner: Role,
}

pub(super) struct Owners<'a> {
    game: &'a dyn Game,
    players: Players<'a>,
    analysis: &'a Analysis,
    initial: Vec<Term>,
}

impl<'a> Owners<'a> {
    pub(super) fn new(game: &'a dyn Game, analysis: &'a Analysis) -> Self {
        Self { game, players: Players::of(game), analysis, initial: game.fact_terms(game.initial()) }
    }

    /// A fact off the board belongs to the player that it names, or whose turn it gives.
    pub(super) fn of_fact(&self, fact: &Term) -> Option<Ownership> {
        if let Some(owner) = self.players.named(fact.constants()) {
            let name = &self.game.roles()[owner.index()];
            let kind = fact.with_constants(|_, constant| if constant == name { Term::GAP } else { constant });
            return Some(Ownership { kind: kind.to_string(), owner });
        }
        self.analysis.turns.iter().enumerate().find_map(|(nth, turn)| {
            let owner = turn.facts.iter().find(|it| it.fact == *fact)?.role;
            let rank = turn.facts.iter().filter(|it| it.role == owner).position(|it| it.fact == *fact)?;
            Some(Ownership { kind: format!("turn {nth} {rank}"), owner })
        })
    }

    /// By name, the contents of a board that have an owner. Those that do not name it, such as `wk` and `bk`, are
    /// matched by how many there are at the start.
    pub(super) fn of_contents(&self, board: &Board) -> BTreeMap<String, Ownership> {
        let placed: Vec<_> = self.initial.iter().filter_map(|fact| board.locate_term(fact)).collect();
        let mut contents: Vec<&Content> = board.contents.iter().collect();
        contents.sort_by_cached_key(|content| placed.iter().filter(|it| it.name == content.name).count());
        let mut ranks = vec![0; self.game.roles().len()];
        let own = |content: &Content| {
            let owner = content.owner?;
            let (name, words) = (&self.game.roles()[owner.index()], content.name.split(' '));
            let kind = if words.clone().any(|word| word == name) {
                words.map(|word| if word == name { Term::GAP } else { word }).collect::<Vec<_>>().join(" ")
            } else {
                ranks[owner.index()] += 1;
                ranks[owner.index()].to_string()
            };
            Some((content.name.clone(), Ownership { kind, owner }))
        };
        contents.into_iter().filter_map(own).collect()
    }
}

/// For each player, the part that it sees in each place. Where every player has one part of a kind, it sees its own
/// first, and then those of the players after it.
pub(super) fn rotations(parts: &[Option<Ownership>], players: &[Role]) -> Vec<Vec<usize>> {
    let mut kinds = BTreeMap::<&str, Vec<(usize, Role)>>::new();
    for (place, part) in parts.iter().enumerate().filter_map(|(place, part)| Some((place, part.as_ref()?))) {
        kinds.entry(&part.kind).or_default().push((place, part.owner));
    }
    let mut orders = vec![Vec::from_iter(0..parts.len()); players.len()];
    for members in kinds.values().filter(|members| members.len() == players.len()) {
        let part_of = |player: &Role| members.iter().find(|(_, owner)| owner == player).map(|&(place, _)| place);
        let Some(by_player) = players.iter().map(part_of).collect::<Option<Vec<_>>>() else { continue };
        for (viewer, order) in orders.iter_mut().enumerate() {
            for (nth, &(place, _)) in members.iter().enumerate() {
                order[place] = by_player[(viewer + nth) % players.len()];
            }
        }
    }
    orders
}
