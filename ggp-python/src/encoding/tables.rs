//! The numbers of a game's actions, and the places of its facts or percepts in an observation.

use std::collections::HashMap;
use std::iter;

use ggp_compiler::{Allowance, Sheet};
use ggp_runtime::{Game, Move, Percept, Role, Stop, Term};
use pyo3::PyResult;

use super::conduct::Conduct;
use super::planes::Layout;
use crate::errors::{self, Unsupported};
use crate::terms;

pub struct Tables {
    /// Every role but chance.
    pub players: Vec<Role>,
    /// The moves of all players.
    pub actions: Terms,
    /// The moves of chance.
    pub outcomes: Terms,
    /// The percepts of all players.
    pub percepts: Terms,
    /// Every fact that grounding finds, or none in a game with percepts.
    pub facts: Terms,
    pub layout: Layout,
    pub conduct: Conduct,
    /// By role, the action or the outcome of each move.
    by_move: Vec<Vec<usize>>,
    /// By role, the place of each of its percepts among all. Chance has none.
    by_percept: Vec<Vec<usize>>,
}

/// Distinct terms, numbered in their order.
#[derive(Default)]
pub struct Terms {
    pub names: Vec<String>,
    places: HashMap<String, usize>,
}

impl Terms {
    fn new(terms: Vec<String>) -> Self {
        let names = terms::sorted(terms);
        Self { places: names.iter().cloned().zip(0..).collect(), names }
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn find(&self, term: &str) -> Option<usize> {
        self.places.get(term).copied()
    }

    fn places(&self, terms: &[String]) -> Vec<usize> {
        terms.iter().map(|term| self.places[term]).collect()
    }

    /// The term of a number, or else the number.
    pub fn describe(&self, number: i64) -> String {
        let term = usize::try_from(number).ok().and_then(|number| self.names.get(number));
        term.cloned().unwrap_or_else(|| number.to_string())
    }
}

impl Tables {
    pub fn new(game: &dyn Game, in_planes: bool, stop: Stop) -> PyResult<Self> {
        let (players, chance, roles) = (game.player_roles(), game.chance(), Role::all(game.roles().len()));
        if players.is_empty() {
            return Err(Unsupported::new_err("this game has no role but chance"));
        }
        let moves = listed(roles.clone(), |role| {
            (0..game.move_count(role)?).map(|index| game.move_name(role, Move::new(index))).collect()
        })?;
        let seen = listed(roles.clone(), |role| {
            let count = if Some(role) == chance { 0 } else { game.percept_count(role)? };
            (0..count).map(|index| game.percept_name(role, Percept::new(index))).collect()
        })?;
        let actions = Terms::new(players.iter().flat_map(|role| &moves[role.index()]).cloned().collect());
        let outcomes = chance.map(|role| Terms::new(moves[role.index()].clone())).unwrap_or_default();
        let numbers = |role: Role| if Some(role) == chance { &outcomes } else { &actions }.places(&moves[role.index()]);
        let by_move: Vec<_> = roles.map(numbers).collect();
        let percepts = Terms::new(seen.concat());
        let by_percept = seen.iter().map(|own| percepts.places(own)).collect();

        let facts = if game.has_percepts() { Vec::new() } else { ground_facts(game, stop.clone())? };
        let planes = (in_planes && !game.has_percepts()).then(|| Layout::planes(game, &facts, stop)).flatten();
        let facts = Terms::new(facts.iter().map(Term::to_string).collect());
        let layout = planes.unwrap_or_else(|| Layout::flat(facts.len()));
        let conduct = Conduct::sample(game, &by_move);
        Ok(Self { players, actions, outcomes, percepts, facts, layout, conduct, by_move, by_percept })
    }

    /// The place of a role among the players. Chance has none.
    pub fn player(&self, role: Role) -> Option<usize> {
        self.players.iter().position(|&player| player == role)
    }

    /// The number of a move: among the outcomes if it is of chance, and otherwise among the actions.
    pub fn action(&self, role: Role, played: Move) -> usize {
        self.by_move[role.index()][played.index()]
    }

    /// What one step shows a player, as columns of a [`Recall`](super::Recall).
    pub fn columns(&self, role: Role, played: Move, percepts: &[Percept]) -> impl Iterator<Item = usize> {
        let column = move |percept: &Percept| self.actions.len() + self.by_percept[role.index()][percept.index()];
        iter::once(self.action(role, played)).chain(percepts.iter().map(column))
    }

    /// From -1 to 1, so that goals with a sum of 100 make a zero-sum duel. A lone player's are from 0 to 1.
    pub fn reward(&self, goal: u32) -> f64 {
        if self.players.len() == 1 { f64::from(goal) / 100.0 } else { (f64::from(goal) - 50.0) / 50.0 }
    }
}

fn listed(roles: impl Iterator<Item = Role>, list: impl Fn(Role) -> Option<Vec<String>>) -> PyResult<Vec<Vec<String>>> {
    roles.map(list).collect::<Option<_>>().ok_or_else(|| {
        Unsupported::new_err(
            "action numbers need a list of all moves, and this game runs on the interpreter, which has none; \
             load it with engine=\"tape\" to learn why",
        )
    })
}

/// The engine lists only the facts that it stores, and which those are is its own affair.
fn ground_facts(game: &dyn Game, stop: Stop) -> PyResult<Vec<Term>> {
    let ground = Sheet::of(game)
        .and_then(|sheet| sheet.ground_rules(&Allowance::new().with_stop(stop)))
        .map_err(errors::from_compiler)?;
    Ok(terms::sorted(ground.facts().iter().map(|fact| fact.term.clone()).collect()))
}
