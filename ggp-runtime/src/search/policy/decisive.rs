//! Looking one or two moves ahead in playouts.

use super::{Play, Policy, Turn};
use crate::{Machine, Move, Rng, Role, Scores, Start};

/// Decisive moves: plays a move that wins at once, if there is one. With anti-decisive moves it also
/// avoids one that loses at once or lets another role win at once.
///
/// From Teytaud and Teytaud, "On the huge benefit of decisive moves in Monte-Carlo tree search
/// algorithms", 2010. Where roles move together, the others' moves are drawn at random.
#[derive(Clone, Debug)]
pub struct Decisive<P> {
    fallback: P,
    avoids_losses: bool,
    chance: Option<Role>,
    here: Lookahead,
    after: Lookahead,
    candidates: Vec<Move>,
}

impl<P> Decisive<P> {
    /// Takes wins, and otherwise leaves the choice to `fallback`.
    pub fn new(fallback: P) -> Self {
        let (here, after) = Default::default();
        Self { fallback, avoids_losses: false, chance: None, here, after, candidates: Vec::new() }
    }

    /// Takes wins, and asks `fallback` again for as long as its choice loses.
    pub fn and_anti_decisive(fallback: P) -> Self {
        Self { avoids_losses: true, ..Self::new(fallback) }
    }

    fn loses(&mut self, turn: &mut Turn<'_>, action: Move) -> bool {
        let (machine, chance) = (&mut *turn.machine, self.chance);
        let mut rivals = Role::all(machine.role_count()).filter(|&role| role != turn.role && Some(role) != chance);
        self.here.play(machine, turn.role, action);
        if machine.is_terminal() {
            return rivals.any(|rival| has_won(machine, rival, chance));
        }
        self.after.enter(machine, turn.rng)
            && rivals.any(|rival| self.after.winning_move(machine, rival, chance).is_some())
    }
}

impl<P: Policy> Policy for Decisive<P> {
    fn start(&mut self, start: &Start) {
        self.chance = start.game.chance();
        self.fallback.start(start);
    }

    fn choose(&mut self, turn: &mut Turn<'_>) -> Move {
        if !self.here.enter(turn.machine, turn.rng) {
            return turn.random_move();
        }
        if let Some(action) = self.here.winning_move(turn.machine, turn.role, self.chance) {
            return action;
        }
        turn.legal.clone_into(&mut self.candidates);
        while self.candidates.len() > 1 {
            let action = self.fallback.choose(&mut turn.among(&self.candidates));
            if !self.avoids_losses {
                return action;
            }
            let loses = self.loses(turn, action);
            turn.machine.load(&self.here.state);
            match self.candidates.iter().position(|&candidate| candidate == action) {
                Some(index) if loses => self.candidates.swap_remove(index),
                _ => return action,
            };
        }
        self.candidates[0]
    }

    fn learn(&mut self, history: &[Play], scores: &[f32]) {
        self.fallback.learn(history, scores);
    }

    fn age(&mut self) {
        self.fallback.age();
    }
}

/// A position in which to try one role's moves.
#[derive(Clone, Debug, Default)]
struct Lookahead {
    state: Vec<u64>,
    joint: Vec<Move>,
    legal: Vec<Move>,
}

impl Lookahead {
    /// Takes the machine's position, and says whether every role has a move there.
    fn enter(&mut self, machine: &mut dyn Machine, rng: &mut Rng) -> bool {
        machine.state().clone_into(&mut self.state);
        self.joint.clear();
        let roles = machine.role_count();
        self.joint.extend(Role::all(roles).map_while(|role| rng.choose(machine.legal(role)).copied()));
        self.joint.len() == roles
    }

    fn play(&mut self, machine: &mut dyn Machine, role: Role, action: Move) {
        let drawn = std::mem::replace(&mut self.joint[role.index()], action);
        machine.advance(&self.joint);
        self.joint[role.index()] = drawn;
    }

    /// The machine is in this position before and after.
    fn winning_move(&mut self, machine: &mut dyn Machine, role: Role, chance: Option<Role>) -> Option<Move> {
        machine.legal(role).clone_into(&mut self.legal);
        (0..self.legal.len()).find_map(|index| {
            let action = self.legal[index];
            self.play(machine, role, action);
            let wins = machine.is_terminal() && has_won(machine, role, chance);
            machine.load(&self.state);
            wins.then_some(action)
        })
    }
}

/// Whether `role` has the top score, or more than half and more than every other player.
fn has_won(machine: &mut dyn Machine, role: Role, chance: Option<Role>) -> bool {
    let (score, roles) = (machine.goal(role), machine.role_count());
    score == Scores::MAX
        || (roles > 1 + usize::from(chance.is_some())
            && score > Scores::MAX / 2
            && Role::all(roles).all(|other| other == role || Some(other) == chance || machine.goal(other) < score))
}
