//! Replies that won before.

use super::{Play, Policy, Turn};
use crate::search::mix;
use crate::{Move, Role, Start};

const SLOTS: usize = 1 << 16;

/// Last good reply, with forgetting: answers the last two choices, or else the last one, with the
/// move that last won after them. Another policy chooses when no such reply is legal.
///
/// From Baier and Drake, "The power of forgetting", 2010. A player wins when it scores at least half,
/// and no less than any other.
#[derive(Clone, Debug)]
pub struct LastGoodReply<P> {
    fallback: P,
    replies: Vec<Option<(u64, Move)>>,
    chance: Option<Role>,
}

impl<P> LastGoodReply<P> {
    /// A policy that leaves the choice to `fallback` when it knows no reply.
    pub fn new(fallback: P) -> Self {
        Self { fallback, replies: vec![None; SLOTS], chance: None }
    }
}

/// The keys of the last two choices and of the last one, as far as there are any.
fn contexts(history: &[Play], role: Role) -> impl Iterator<Item = u64> {
    let mut plays = history.iter().rev().map(|play| Play::code(play.role, play.action));
    let one = plays.next().map(|last| mix(mix(role.index() as u64) ^ last));
    let two = one.zip(plays.next()).map(|(key, before)| mix(key ^ before));
    two.into_iter().chain(one)
}

impl<P: Policy> Policy for LastGoodReply<P> {
    fn start(&mut self, start: &Start) {
        self.chance = start.game.chance();
        self.fallback.start(start);
    }

    fn choose(&mut self, turn: &mut Turn<'_>) -> Move {
        contexts(turn.history, turn.role)
            .filter_map(|key| self.replies[key as usize % SLOTS].filter(|&(owner, _)| owner == key))
            .map(|(_, reply)| reply)
            .find(|reply| turn.legal.contains(reply))
            .unwrap_or_else(|| self.fallback.choose(turn))
    }

    fn learn(&mut self, history: &[Play], scores: &[f32]) {
        let players = Role::all(scores.len()).filter(|&role| Some(role) != self.chance);
        let winning = players.map(|role| scores[role.index()]).fold(0.5, f32::max);
        for play in history {
            for key in contexts(&history[..play.seen], play.role) {
                let (slot, reply) = (&mut self.replies[key as usize % SLOTS], Some((key, play.action)));
                if scores[play.role.index()] >= winning {
                    *slot = reply;
                } else if *slot == reply {
                    *slot = None;
                }
            }
        }
        self.fallback.learn(history, scores);
    }

    fn age(&mut self) {
        self.fallback.age();
    }
}
