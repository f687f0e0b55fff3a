//! Games with percepts. Lanes have none, so these are played one by one.

use ggp_runtime::{Machine, Move, Rng, Role};
use pyo3::PyResult;

use super::arrays::{Arrays, grow};
use super::{Action, Games, Setup, simultaneous};
use crate::encoding::Recall;

pub struct HiddenGames {
    recall: Recall,
    matches: Vec<Match>,
}

struct Match {
    state: Vec<u64>,
    /// By role. One is empty once play has ended.
    legal: Vec<Vec<Move>>,
    /// Each player's, one after the other.
    observations: Vec<u8>,
    steps: u64,
    rng: Rng,
    /// Of the match before, if the last step ended that.
    ending: Option<Ending>,
}

struct Ending {
    /// By player, or `None` if it was cut off.
    goals: Option<Vec<u8>>,
    /// Empty unless they were asked for.
    observations: Vec<u8>,
}

/// Plays any match of a batch.
struct Dealer<'s> {
    setup: &'s Setup,
    recall: Recall,
    machine: Box<dyn Machine>,
    joint: Vec<Move>,
}

impl HiddenGames {
    pub fn new(recall: Recall) -> Self {
        Self { recall, matches: Vec::new() }
    }
}

impl Games for HiddenGames {
    fn restart(&mut self, setup: &Setup, rng: &mut Rng) {
        let mut dealer = Dealer::new(setup, self.recall);
        let begin = |_| {
            let legal = vec![Vec::new(); setup.game.all_roles().len()];
            let observations = vec![0; setup.tables.players.len() * self.recall.entries()];
            let mut game = Match { state: Vec::new(), legal, observations, steps: 0, rng: rng.fork(), ending: None };
            dealer.begin(&mut game);
            game
        };
        self.matches = (0..setup.size).map(begin).collect();
    }

    fn step(&mut self, setup: &Setup, actions: &[Action]) -> PyResult<()> {
        let mut chosen = Vec::with_capacity(actions.len());
        for (index, (game, actions)) in self.matches.iter().zip(actions.chunks(setup.seats())).enumerate() {
            if !setup.is_joint && game.choosers(setup).count() > 1 {
                return Err(simultaneous(index));
            }
            for (player, &action) in game.asked(setup).zip(actions) {
                let (role, number) = (setup.tables.players[player], usize::try_from(i64::from_ne_bytes(action)));
                let played = game.legal[role.index()].iter().find(|&&it| number == Ok(setup.tables.action(role, it)));
                chosen.push((role, *played.ok_or_else(|| setup.illegal(index, player, action))?));
            }
        }
        let mut dealer = Dealer::new(setup, self.recall);
        self.matches.iter_mut().zip(chosen.chunks(setup.seats())).for_each(|(game, given)| dealer.step(game, given));
        Ok(())
    }

    fn show(&mut self, setup: &Setup, arrays: &mut Arrays) {
        let (tables, size) = (&setup.tables, self.recall.entries());
        for game in &self.matches {
            for player in game.asked(setup) {
                arrays.observations.extend_from_slice(&game.observations[player * size..][..size]);
                let (role, mask) = (tables.players[player], grow(&mut arrays.masks, tables.actions.len()));
                game.legal[role.index()].iter().for_each(|&played| mask[tables.action(role, played)] = 1);
            }
            arrays.movers.push((game.mover(setup) as i32).to_ne_bytes());
            let goals = game.ending.as_ref().and_then(|ending| ending.goals.as_ref());
            arrays.terminated.push(goals.is_some().into());
            arrays.truncated.push((game.ending.is_some() && goals.is_none()).into());
            let rewards = grow(&mut arrays.rewards, tables.players.len());
            for (reward, &goal) in rewards.iter_mut().zip(goals.into_iter().flatten()) {
                *reward = (tables.reward(goal.into()) as f32).to_ne_bytes();
            }
            if setup.shows_endings {
                let observations = grow(&mut arrays.final_observations, game.observations.len());
                game.ending.iter().for_each(|ending| observations.copy_from_slice(&ending.observations));
            }
        }
    }
}

impl Match {
    fn choosers(&self, setup: &Setup) -> impl Iterator<Item = usize> {
        let players = &setup.tables.players;
        (0..players.len()).filter(move |&player| self.legal[players[player].index()].len() > 1)
    }

    fn mover(&self, setup: &Setup) -> usize {
        self.choosers(setup).next().unwrap_or(0)
    }

    /// The players that are shown their observations, and give an action.
    fn asked(&self, setup: &Setup) -> impl Iterator<Item = usize> + use<> {
        let first = if setup.is_joint { 0 } else { self.mover(setup) };
        first..first + setup.seats()
    }

    fn is_terminal(&self) -> bool {
        self.legal.iter().any(Vec::is_empty)
    }

    fn is_over(&self, setup: &Setup) -> bool {
        self.is_terminal() || self.steps == setup.max_steps
    }
}

impl<'s> Dealer<'s> {
    fn new(setup: &'s Setup, recall: Recall) -> Self {
        Self { setup, recall, machine: setup.game.core.machine(), joint: Vec::new() }
    }

    fn begin(&mut self, game: &mut Match) {
        let rng = game.rng.clone();
        self.rewind(game);
        self.skip(game);
        // A match can end only in a step. So one without a choice waits at its start, for the same luck.
        if game.is_over(self.setup) {
            game.rng = rng;
            self.rewind(game);
        }
    }

    fn step(&mut self, game: &mut Match, given: &[(Role, Move)]) {
        self.machine.load(&game.state);
        self.play(game, given);
        self.skip(game);
        game.ending = game.is_over(self.setup).then(|| {
            let goals = || self.setup.tables.players.iter().map(|&role| self.machine.goal(role)).collect();
            let observations = if self.setup.shows_endings { game.observations.clone() } else { Vec::new() };
            Ending { goals: game.is_terminal().then(goals), observations }
        });
        if game.ending.is_some() {
            self.begin(game);
        }
    }

    fn rewind(&mut self, game: &mut Match) {
        game.steps = 0;
        game.observations.fill(0);
        self.machine.load(self.setup.game.core.initial());
        self.read(game);
    }

    /// Plays on until a player has a choice. A joint batch does not, or all would learn whether any has one.
    fn skip(&mut self, game: &mut Match) {
        while !self.setup.is_joint && !game.is_over(self.setup) && game.choosers(self.setup).next().is_none() {
            self.play(game, &[]);
        }
    }

    /// The machine must be at the match's state. Of the roles that are not given a move, only chance may have a choice.
    fn play(&mut self, game: &mut Match, given: &[(Role, Move)]) {
        let tables = &self.setup.tables;
        self.joint.clear();
        self.joint.extend(game.legal.iter().map(|moves| moves[game.rng.below(moves.len())]));
        given.iter().for_each(|&(role, played)| self.joint[role.index()] = played);
        for (&role, observation) in tables.players.iter().zip(game.observations.chunks_mut(self.recall.entries())) {
            let percepts = self.machine.percepts(role, &self.joint);
            self.recall.push(observation, tables.columns(role, self.joint[role.index()], percepts));
        }
        self.machine.advance(&self.joint);
        game.steps += 1;
        self.read(game);
    }

    fn read(&mut self, game: &mut Match) {
        self.machine.state().clone_into(&mut game.state);
        let is_terminal = self.machine.is_terminal();
        for (role, moves) in self.setup.game.all_roles().zip(&mut game.legal) {
            moves.clear();
            if !is_terminal {
                moves.extend(self.machine.legal(role));
            }
        }
    }
}
