//! Up to [`Mask::LANES`] games, each in a lane of its own.

use ggp_runtime::{Lanes, Mask, Rng, Simd};

use super::Setup;
use super::deadlines::Deadlines;
use super::reader::FactReader;
use crate::encoding::Tables;

/// The games of one [`Lanes`] must be in the same phase of the turn cycle, but a game that ends starts again at once.
/// So a block has a cohort for each phase that is in use, and every game runs in its lane of exactly one of them.
pub struct Block {
    pub size: usize,
    pub cohorts: Vec<Lanes>,
    /// By player and then by action, the games in which that is legal.
    pub legal: Vec<Mask>,
    /// By player, the games in which it has the turn: see `Encoding::movers`.
    pub movers: Vec<Mask>,
    /// The games in which several players have a choice.
    pub simultaneous: Mask,
    /// How the last step ended games.
    pub endings: Endings,
    /// The last facts of those games, if the batch shows them.
    pub final_facts: Vec<Mask>,
    deadlines: Deadlines,
    rng: Rng,
}

#[derive(Default)]
pub struct Endings {
    pub terminated: Mask,
    pub truncated: Mask,
    /// Of the games that terminated, those in which a player has a goal value. It has 0 in the rest.
    pub goals: Vec<(usize, u8, Mask)>,
}

impl Block {
    /// The game must have lanes, and must not be over at its start.
    pub fn new(setup: &Setup, size: usize, rng: Rng) -> Self {
        let tables = &setup.tables;
        let mut block = Self {
            size,
            cohorts: Vec::new(),
            legal: vec![Mask::NONE; tables.players.len() * tables.actions.len()],
            movers: vec![Mask::NONE; tables.players.len()],
            simultaneous: Mask::NONE,
            endings: Endings::default(),
            final_facts: vec![Mask::NONE; if setup.shows_endings { tables.facts.len() } else { 0 }],
            deadlines: Deadlines::new(size, setup.max_steps),
            rng,
        };
        block.start(setup, Mask::range(0..size));
        block.find_movers(tables);
        block
    }

    /// Plays a joint move in every game, and starts again those that end.
    /// `chosen` is laid out as [`Self::legal`], and must leave each player one of its legal actions in each game.
    pub fn step(&mut self, setup: &Setup, chosen: &[Mask], reader: &mut FactReader) {
        let (tables, mut endings, due) = (&setup.tables, Endings::default(), self.deadlines.step());
        self.legal.fill(Mask::NONE);
        self.final_facts.fill(Mask::NONE);
        for lanes in self.cohorts.iter_mut().filter(|lanes| !lanes.running().is_empty()) {
            let before = lanes.running();
            play(lanes, tables, chosen);
            if setup.shows_endings {
                // Which games end is known only once they have stopped, and then their facts mean nothing.
                reader.add(&*setup.game.core, tables, lanes, &mut self.final_facts);
            }
            let expired = look(lanes, setup, due, &mut self.legal);
            let ended = before & !lanes.running();
            if !ended.is_empty() {
                endings.terminated |= ended & !expired;
                endings.truncated |= expired;
                lanes.goals(|role, value, mask| {
                    endings.goals.extend(tables.player(role).map(|player| (player, value, mask & ended & !expired)));
                });
                // Scoring may use the slots in which looking left its answers.
                lanes.look();
            }
        }
        let ended = endings.terminated | endings.truncated;
        self.final_facts.iter_mut().for_each(|games| *games &= ended);
        if !ended.is_empty() {
            self.start(setup, ended);
            self.deadlines.restart(ended);
        }
        self.endings = endings;
        self.find_movers(tables);
    }

    fn start(&mut self, setup: &Setup, games: Mask) {
        let game = &setup.game.core;
        let cohorts = self.cohorts.iter().enumerate().filter(|(_, lanes)| lanes.accepts(game.initial()));
        let busiest = cohorts.max_by_key(|(_, lanes)| lanes.running().count()).map(|(index, _)| index);
        let index = busiest.unwrap_or_else(|| {
            let mut lanes = game.lanes(Simd::best()).expect("an engine that lists its moves has lanes");
            lanes.reset(&mut self.rng);
            self.cohorts.push(lanes);
            self.cohorts.len() - 1
        });
        self.cohorts[index].start(&[(games, game.initial())]);
        look(&mut self.cohorts[index], setup, Mask::NONE, &mut self.legal);
    }

    fn find_movers(&mut self, tables: &Tables) {
        let by_player = || self.legal.chunks(tables.actions.len());
        let mut open = Mask::range(0..self.size);
        self.simultaneous = Mask::NONE;
        for (mover, legal) in self.movers.iter_mut().zip(by_player()) {
            let count_to_two = |(one, two): (Mask, Mask), &mask| (one | mask, two | (one & mask));
            let (_, has_choice) = legal.iter().fold((Mask::NONE, Mask::NONE), count_to_two);
            self.simultaneous |= has_choice & !open;
            *mover = has_choice & open;
            open &= !has_choice;
        }
        for ((mover, legal), waiting) in self.movers.iter_mut().zip(by_player()).zip(&tables.conduct.waiting) {
            let waits = waiting.map_or(Mask::NONE, |action| legal[action]);
            *mover |= open & !waits;
            open &= waits;
        }
        self.movers[0] |= open;
    }
}

/// Lanes pick at random among the moves that are not forbidden, so all but the chosen one are. Chance keeps all.
fn play(lanes: &mut Lanes, tables: &Tables, chosen: &[Mask]) {
    for (&role, chosen) in tables.players.iter().zip(chosen.chunks(tables.actions.len())) {
        let mut choices = lanes.choices(role);
        for &played in choices.possible() {
            choices.forbid(played, !chosen[tables.action(role, played)]);
        }
    }
    lanes.sample();
    lanes.advance_every_fact();
}

/// As [`Lanes::look`], but it also stops the games in which a role has no move, and adds the others to `legal`.
/// Those that are `due` and have not ended expire.
fn look(lanes: &mut Lanes, setup: &Setup, due: Mask, legal: &mut [Mask]) -> Mask {
    let (tables, expired) = (&setup.tables, lanes.look());
    for role in setup.game.all_roles() {
        let choices = lanes.choices(role);
        let can_move = choices.possible().iter().fold(Mask::NONE, |any, &played| any | choices.legal(played));
        lanes.stop(!can_move);
    }
    let expired = expired | (due & lanes.running());
    lanes.stop(due);
    let running = lanes.running();
    for (&role, legal) in tables.players.iter().zip(legal.chunks_mut(tables.actions.len())) {
        let choices = lanes.choices(role);
        for &played in choices.possible() {
            legal[tables.action(role, played)] |= choices.legal(played) & running;
        }
    }
    expired
}
