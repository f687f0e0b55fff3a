//! The part of a match of which the role has seen only its own moves and percepts.

use std::time::Duration;

use ggp_runtime::search::{Belief, Budget};
use ggp_runtime::{Limits, Machine, Move, Percept, Rng, Role, Start};

use crate::players::{StepSeen, find_percepts};
use crate::protocol::Term;

/// Enough to know the legal moves. The agent has a belief of its own.
const WORLDS: usize = 64;
/// The random lines that are tried in place of steps that were missed, and the most steps in one.
const GUESSES: usize = 256;
const LONGEST_GAP: usize = 256;

pub(super) struct HiddenSteps {
    /// At the last state that is known for certain.
    start: Start,
    seen: Vec<StepSeen>,
    belief: Belief,
    machine: Box<dyn Machine>,
    rng: Rng,
}

/// What a role may play.
pub(super) struct Options {
    /// The moves that are the likeliest to be legal.
    pub(super) likely: Vec<Move>,
    /// Every move that may be legal, if that is known.
    pub(super) possible: Option<Vec<Move>>,
}

impl Options {
    pub(super) fn certain(legal: &[Move]) -> Self {
        Self { likely: legal.to_vec(), possible: Some(legal.to_vec()) }
    }
}

impl HiddenSteps {
    pub(super) fn new(start: Start) -> Self {
        let (belief, machine) = (Belief::new(&start).with_capacity(WORLDS), start.game.machine());
        Self { belief, machine, rng: Rng::new(start.seed), seen: Vec::new(), start }
    }

    /// The same steps on the engine of `start`.
    pub(super) fn replay(&self, start: Start) -> Result<Self, String> {
        let (old, role, mut hidden) = (&self.start.game, self.start.role, Self::new(start));
        for seen in &self.seen {
            let StepSeen::Percepts(action, percepts) = seen else { continue };
            let term = old.move_term(role, *action).ok_or("a move was lost")?;
            let action =
                hidden.start.game.move_with_term(role, &term).ok_or(format!("`{term:.80}` is no move there"))?;
            let terms: Vec<_> = percepts.iter().filter_map(|&percept| old.percept_term(role, percept)).collect();
            hidden.note(StepSeen::Percepts(action, find_percepts(&*hidden.start.game, role, &terms)));
        }
        Ok(hidden)
    }

    pub(super) fn seen(&self) -> &[StepSeen] {
        &self.seen
    }

    /// Notes a step, which came after `missed` others. Says what had to be guessed or left out.
    pub(super) fn perceive(&mut self, missed: usize, action: &Term, names: &[Term], time: Duration) -> Vec<String> {
        let (game, role) = (&*self.start.game, self.start.role);
        let terms: Vec<_> = names.iter().filter_map(|name| ggp_runtime::Term::parse(name.as_str())).collect();
        let (known, percepts) = (game.find_move(role, action.as_str()), find_percepts(game, role, &terms));
        let remarks = [
            (missed > 0).then(|| format!("{missed} PLAY messages never came, so their steps are guessed")),
            known.is_none().then(|| format!("`{action:.80}` is no move of this role, so its move is guessed")),
            (percepts.len() < names.len()).then(|| "unknown or repeated percepts are left out".to_owned()),
        ];
        let steps = match known {
            Some(action) if missed == 0 => vec![StepSeen::Percepts(action, percepts)],
            _ => self.guess(missed.min(LONGEST_GAP), known, &percepts, Budget::new(&Limits::time(time))),
        };
        steps.into_iter().for_each(|seen| self.note(seen));
        remarks.into_iter().flatten().collect()
    }

    pub(super) fn options(&mut self, time: Duration) -> Options {
        self.belief.update(&mut Budget::new(&Limits::time(time)));
        let mut likely = self.belief.legal();
        let possible = (self.belief.is_exact() && !likely.is_empty()).then(|| {
            let mut moves = Vec::new();
            for world in self.belief.worlds() {
                self.machine.load(&world.state);
                moves.extend_from_slice(self.machine.legal(self.start.role));
            }
            moves.sort_unstable();
            moves.dedup();
            moves
        });
        // A guess may have run into a dead end. The role's last move is then a better answer than none.
        if let (true, Some(&StepSeen::Percepts(action, _))) = (likely.is_empty(), self.seen.last()) {
            likely.push(action);
        }
        Options { likely, possible }
    }

    fn note(&mut self, seen: StepSeen) {
        self.belief.observe(seen.observation());
        self.seen.push(seen);
    }

    /// What the role might have seen in `missed` steps, and in one more of which the percepts are known.
    fn guess(
        &mut self,
        missed: usize,
        action: Option<Move>,
        percepts: &[Percept],
        mut budget: Budget,
    ) -> Vec<StepSeen> {
        self.belief.update(&mut budget.part(0.5));
        let mut longest = Vec::new();
        for _ in 0..GUESSES {
            self.machine.load(&self.belief.sample(&mut self.rng).state);
            let mut steps: Vec<_> = (0..missed).map_while(|_| self.random_step(None)).collect();
            if let Some(last) = self.random_step(action) {
                let fits = matches!(&last, StepSeen::Percepts(_, seen) if seen == percepts);
                steps.push(last);
                if fits && !self.machine.is_terminal() {
                    return steps;
                }
            }
            if steps.len() > longest.len() {
                longest = steps;
            }
            if !budget.has_more() {
                break;
            }
        }
        longest
    }

    /// Plays a random joint move, with the role's own if that is given and legal.
    fn random_step(&mut self, own: Option<Move>) -> Option<StepSeen> {
        let (machine, rng, role) = (&mut self.machine, &mut self.rng, self.start.role);
        if machine.is_terminal() {
            return None;
        }
        let roles = Role::all(machine.role_count());
        let mut joint: Vec<_> = roles.map(|role| rng.choose(machine.legal(role)).copied()).collect::<Option<_>>()?;
        if let Some(own) = own {
            joint[role.index()] = machine.legal(role).contains(&own).then_some(own)?;
        }
        let seen = StepSeen::Percepts(joint[role.index()], machine.percepts(role, &joint).to_vec());
        machine.advance(&joint);
        Some(seen)
    }
}
