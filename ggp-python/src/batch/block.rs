//! Up to [`Mask::LANES`] games, with a mask for each bit of their rows.

use std::iter;

use ggp_analysis::encoding::{Home, Recall};
use ggp_runtime::{Lanes, Mask, Rng};

use super::Setup;
use super::rows::Trail;
use super::rules::{AGE, START};

/// It is plain data. The games of one [`Lanes`] must be in the same phase of the turn cycle, so each step loads them
/// phase by phase, and stores them again.
#[derive(Clone)]
pub struct Block {
    pub size: usize,
    pub bits: Vec<Mask>,
    pub trails: Vec<Trail>,
    /// The games in each phase.
    phases: Vec<Mask>,
    /// By player and then by action, the games in which that is legal.
    pub legal: Vec<Mask>,
    /// By player, the games in which it has the turn: see `Encoding::movers`.
    pub movers: Vec<Mask>,
    /// The games in which a player has a choice.
    choosing: Mask,
    /// The games in which several have.
    pub simultaneous: Mask,
    pub terminated: Mask,
    pub truncated: Mask,
    /// By game and player. Only those of the games that have terminated mean anything.
    pub goals: Vec<u8>,
}

impl Block {
    pub fn new(setup: &Setup, lanes: &mut Lanes, size: usize, bits: Vec<Mask>, trails: Vec<Trail>) -> Self {
        let players = setup.tables.players().len();
        let mut block = Self {
            size,
            bits,
            trails,
            phases: Vec::new(),
            legal: vec![Mask::NONE; players * setup.tables.actions().len()],
            movers: vec![Mask::NONE; players],
            choosing: Mask::NONE,
            simultaneous: Mask::NONE,
            terminated: Mask::NONE,
            truncated: Mask::NONE,
            goals: vec![0; size * players],
        };
        block.look(setup, lanes, block.all());
        block
    }

    pub fn all(&self) -> Mask {
        Mask::range(0..self.size)
    }

    pub fn ended(&self) -> Mask {
        self.terminated | self.truncated
    }

    pub fn running(&self) -> Mask {
        self.all() & !self.ended()
    }

    /// The games in which a fact holds.
    #[inline]
    pub fn holds(&self, home: Home) -> Mask {
        match home {
            Home::Bit(bit) => self.bits[bit],
            Home::Phases(own) => {
                let phases = self.phases.iter().enumerate().filter(|(phase, _)| own >> phase & 1 == 1);
                phases.fold(Mask::NONE, |any, (_, &games)| any | games)
            }
        }
    }

    /// Plays a joint move in every game that has not ended.
    ///
    /// `chosen` is laid out as [`Self::legal`], and must leave each player one of its legal actions in each game.
    /// `opening` is the seed that [`Self::restart`] was last given.
    pub fn step(&mut self, setup: &Setup, lanes: &mut Lanes, chosen: &[Mask], seed: u64, opening: u64) {
        let (running, mut rng) = (self.running(), Rng::new(seed));
        let waiting = if setup.skips() { running & !self.choosing } else { Mask::NONE };
        self.advance(setup, lanes, running & !waiting, Some(chosen), rng.next_u64());
        self.skip(setup, lanes, running & !waiting, rng.next_u64());
        self.skip(setup, lanes, waiting, opening);
    }

    /// Puts some games back at their starts.
    pub fn restart(&mut self, setup: &Setup, lanes: &mut Lanes, games: Mask, opening: u64) {
        self.rewind(setup, lanes, games);
        if setup.skips() {
            self.skip(setup, lanes, games, opening);
            // A match can end only in a step. So one without a choice waits at its start, for the same luck.
            self.rewind(setup, lanes, games & self.ended());
        }
    }

    fn rewind(&mut self, setup: &Setup, lanes: &mut Lanes, games: Mask) {
        if games.is_empty() {
            return;
        }
        let (starts, width) = (&setup.starts, setup.rules.width);
        let numbers = &self.bits[setup.rules.in_tally(START)];
        let number = |game| numbers.iter().rfold(0, |number, bit| 2 * number + usize::from(bit.contains(game)));
        let by_start: Vec<_> = match starts.words.len() / width {
            1 => vec![(0, games)],
            _ => games.iter().map(|game| (number(game), Mask::range(game..game + 1))).collect(),
        };
        self.bits.iter_mut().for_each(|bit| *bit &= !games);
        for (start, games) in by_start {
            for (&word, bits) in starts.words[start * width..].iter().zip(self.bits.chunks_mut(64)) {
                (0..64).filter(|bit| word >> bit & 1 == 1).for_each(|bit| bits[bit] |= games);
            }
            if let Some(trail) = starts.trails.get(start) {
                games.iter().for_each(|game| self.trails[game].clone_from(trail));
            }
        }
        self.look(setup, lanes, games);
    }

    /// Plays some games on until a player has a choice, if the batch does that.
    fn skip(&mut self, setup: &Setup, lanes: &mut Lanes, mut games: Mask, seed: u64) {
        let mut rng = Rng::new(seed);
        loop {
            games &= self.running() & !self.choosing;
            if !setup.skips() || games.is_empty() {
                return;
            }
            self.advance(setup, lanes, games, None, rng.next_u64());
        }
    }

    /// A game's luck depends only on `seed`, its lane and its phase, so that a copy of a batch goes on alike.
    fn advance(&mut self, setup: &Setup, lanes: &mut Lanes, games: Mask, chosen: Option<&[Mask]>, seed: u64) {
        let (Setup { tables, rules, .. }, mut rest) = (setup, games);
        let room = |role| vec![Mask::NONE; tables.moves_of(role).len()];
        let mut played: Vec<_> = setup.game.all_roles().filter(|_| tables.recall().is_some()).map(room).collect();
        lanes.reset(&mut Rng::new(seed));
        while let Some(first) = rest.iter().next() {
            if setup.game.core.chance().is_some() {
                let phase = self.phases.iter().position(|games| games.contains(first)).unwrap_or_default();
                lanes.reset(&mut Rng::new(seed.wrapping_add(phase as u64)));
            }
            rest &= !lanes.load(rest, &self.bits);
            lanes.look();
            // Lanes pick at random among the moves that are not forbidden, so all but the chosen one are.
            for (&role, chosen) in
                tables.players().iter().zip(chosen.unwrap_or_default().chunks(tables.actions().len()))
            {
                let (mut choices, actions) = (lanes.choices(role), &rules.actions[role.index()]);
                choices.possible().iter().for_each(|&own| choices.forbid(own, !chosen[actions[own.index()]]));
            }
            lanes.sample();
            for ((role, played), actions) in setup.game.all_roles().zip(&mut played).zip(&rules.actions) {
                let choices = lanes.choices(role);
                choices.possible().iter().for_each(|&own| played[actions[own.index()]] |= choices.played(own));
            }
            lanes.advance_every_fact();
            lanes.store(&mut self.bits);
        }
        let mut carry = games;
        for bit in &mut self.bits[rules.in_tally(AGE)] {
            (*bit, carry) = (*bit ^ carry, *bit & carry);
        }
        self.look(setup, lanes, games);
        if let Some(recall) = tables.recall() {
            self.remember(setup, recall, games, &played);
        }
    }

    /// Adds a step to the observations and the trails. `played` is by role and then by action.
    fn remember(&mut self, setup: &Setup, recall: Recall, games: Mask, played: &[Vec<Mask>]) {
        let (Setup { tables, rules, .. }, columns) = (setup, recall.columns);
        for (player, role) in tables.players().iter().enumerate() {
            let percepts = &rules.homes[player * tables.percepts().len()..][..tables.percepts().len()];
            let seen = percepts.iter().map(|&home| self.holds(home) & games);
            let new: Vec<_> = played[role.index()].iter().copied().chain(seen).collect();
            let observation = &mut self.bits[rules.recalled() + player * recall.entries()..][..recall.entries()];
            for entry in (columns..observation.len()).rev() {
                let younger = if entry < 2 * columns { new[entry - columns] } else { observation[entry - columns] };
                observation[entry] = (observation[entry] & !games) | (younger & games);
            }
            observation.iter_mut().zip(new).for_each(|(ever, new)| *ever |= new);
        }
        for (games, action) in played.iter().flat_map(|actions| iter::zip(actions, 0..)) {
            games.iter().for_each(|game| self.trails[game].actions.push(action));
        }
    }

    /// Works out all that follows from the bits of some games.
    fn look(&mut self, setup: &Setup, lanes: &mut Lanes, games: Mask) {
        let (Setup { tables, rules, .. }, players, mut rest) = (setup, self.movers.len(), games);
        let flags = [&mut self.terminated, &mut self.truncated];
        self.legal.iter_mut().chain(&mut self.phases).chain(flags).for_each(|mask| *mask &= !games);
        let has_digit = |(place, &bit): (usize, &Mask)| if setup.max_steps >> place & 1 == 1 { bit } else { !bit };
        let due = self.bits[rules.in_tally(AGE)].iter().enumerate().map(has_digit).fold(games, |all, bit| all & bit);
        while !rest.is_empty() {
            let loaded = lanes.load(rest, &self.bits);
            rest &= !loaded;
            self.phases.resize(self.phases.len().max(lanes.phase() + 1), Mask::NONE);
            self.phases[lanes.phase()] |= loaded;
            lanes.look();
            for role in setup.game.all_roles() {
                let choices = lanes.choices(role);
                let can_move = choices.possible().iter().fold(Mask::NONE, |any, &own| any | choices.legal(own));
                lanes.stop(!can_move);
            }
            let (ended, running) = (loaded & !lanes.running(), lanes.running() & !due);
            (self.terminated, self.truncated) = (self.terminated | ended, self.truncated | (lanes.running() & due));
            for (&role, legal) in tables.players().iter().zip(self.legal.chunks_mut(tables.actions().len())) {
                let (choices, actions) = (lanes.choices(role), &rules.actions[role.index()]);
                choices.possible().iter().for_each(|&own| legal[actions[own.index()]] |= choices.legal(own) & running);
            }
            if !ended.is_empty() {
                ended.iter().for_each(|game| self.goals[game * players..][..players].fill(0));
                lanes.goals(|role, goal, games| {
                    let Some(player) = tables.player(role) else { return };
                    (games & ended).iter().for_each(|game| self.goals[game * players + player] = goal);
                });
            }
        }
        self.find_movers(setup);
    }

    fn find_movers(&mut self, Setup { tables, .. }: &Setup) {
        let by_player = || self.legal.chunks(tables.actions().len());
        let mut open = self.running();
        self.simultaneous = Mask::NONE;
        for (mover, legal) in self.movers.iter_mut().zip(by_player()) {
            let count_to_two = |(one, two): (Mask, Mask), &mask| (one | mask, two | (one & mask));
            let (_, has_choice) = legal.iter().fold((Mask::NONE, Mask::NONE), count_to_two);
            self.simultaneous |= has_choice & !open;
            *mover = has_choice & open;
            open &= !has_choice;
        }
        self.choosing = self.running() & !open;
        // Who waits rests on the moves of others, which percepts may hide.
        if tables.recall().is_none() {
            for ((mover, legal), waiting) in self.movers.iter_mut().zip(by_player()).zip(tables.waiting()) {
                let waits = waiting.map_or(Mask::NONE, |action| legal[action]);
                *mover |= open & !waits;
                open &= waits;
            }
        }
        self.movers[0] |= open | self.terminated | self.truncated;
    }
}
