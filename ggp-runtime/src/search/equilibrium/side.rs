//! One player's information sets and sequences.

use std::collections::HashMap;
use std::ops::Range;

use super::EquilibriumError;
use super::ledger::Ledger;
use crate::search::table::key_of_words;
use crate::{Move, Observation, Percept};

/// The vectors by sequence that a method holds at once, of which the ledger is told in advance.
const VECTORS: usize = 7;

/// A sequence is the list of a player's own choices so far. Number 0 is the empty one.
pub(super) struct Side {
    /// Every history that the player can have while play goes on. The first is the start.
    pub places: Vec<Place>,
    /// Each comes after the one that ends its parent.
    pub choices: Vec<Choice>,
    /// By sequence: its last move.
    pub moves: Vec<Move>,
    /// The places after the first, by the hash of the step to each. One whose hash is taken has the next that is free.
    by_step: HashMap<u64, u32>,
    percepts: Vec<Percept>,
    joints: Vec<Move>,
}

pub(super) struct Place {
    before: u32,
    /// The step that led here, of which the rest is at `shown`: in `percepts` if this is known, and else in `joints`.
    action: Option<Move>,
    shown: Range<u32>,
    pub options: Options,
}

#[derive(Clone, Copy)]
pub(super) enum Options {
    Forced(Move),
    Choice(u32),
}

/// An information set with several moves, which extend the sequence `parent`.
pub(super) struct Choice {
    pub parent: u32,
    pub first: u32,
    count: u32,
}

impl Choice {
    pub fn sequences(&self) -> Range<usize> {
        self.first as usize..self.first as usize + self.count as usize
    }
}

/// How a player came to a state.
#[derive(Clone, Copy)]
pub(super) struct Arrival<'a> {
    pub sequence: u32,
    /// The place before, and what was learned on leaving it.
    pub step: Option<(u32, Observation<'a>)>,
}

fn key_of_step(before: u32, observation: Observation<'_>) -> u64 {
    let (moves, percepts) = match &observation {
        Observation::Percepts(action, percepts) => (std::slice::from_ref(action), *percepts),
        Observation::Joint(joint) => (*joint, &[][..]),
        _ => (&[][..], &[][..]),
    };
    let numbers = moves.iter().map(|action| action.index()).chain(percepts.iter().map(|percept| percept.index()));
    key_of_words([before as usize].into_iter().chain(numbers).map(|number| number as u64))
}

impl Side {
    pub fn new() -> Self {
        Self {
            places: Vec::new(),
            choices: Vec::new(),
            moves: vec![Move::default()],
            by_step: HashMap::new(),
            percepts: Vec::new(),
            joints: Vec::new(),
        }
    }

    /// The first place, unless the game is over before it begins.
    pub fn start(&self) -> Option<u32> {
        (!self.places.is_empty()).then_some(0)
    }

    /// The place that `observation` leads to from `before`, if play goes on there.
    pub fn after(&self, before: u32, observation: Observation<'_>) -> Option<u32> {
        self.find(before, observation).ok()
    }

    /// The place after a step, or else the key that is free for it.
    fn find(&self, before: u32, observation: Observation<'_>) -> Result<u32, u64> {
        let mut key = key_of_step(before, observation);
        while let Some(&number) = self.by_step.get(&key) {
            let place = &self.places[number as usize];
            if place.before == before && self.last_step(place) == observation {
                return Ok(number);
            }
            key = key.wrapping_add(1);
        }
        Err(key)
    }

    fn last_step(&self, place: &Place) -> Observation<'_> {
        let shown = place.shown.start as usize..place.shown.end as usize;
        match place.action {
            Some(action) => Observation::Percepts(action, &self.percepts[shown]),
            None => Observation::Joint(&self.joints[shown]),
        }
    }

    /// The number of the place for `arrival`. If it is new, `legal` are its moves.
    pub fn enter(&mut self, arrival: Arrival, legal: &[Move], ledger: &mut Ledger) -> Result<u32, EquilibriumError> {
        let key = match arrival.step.map(|(before, observation)| self.find(before, observation)) {
            Some(Ok(known)) => return Ok(known),
            Some(Err(free)) => Some(free),
            None => None,
        };
        let options = if let [action] = *legal {
            Options::Forced(action)
        } else {
            let choice = Choice { parent: arrival.sequence, first: self.moves.len() as u32, count: legal.len() as u32 };
            ledger.take(legal.len() * VECTORS * size_of::<f64>())?;
            ledger.extend(&mut self.moves, legal)?;
            ledger.push(&mut self.choices, choice)?;
            Options::Choice(self.choices.len() as u32 - 1)
        };
        let (before, action, shown) = match arrival.step {
            Some((before, Observation::Percepts(action, percepts))) => {
                (before, Some(action), append(&mut self.percepts, percepts, ledger)?)
            }
            Some((before, Observation::Joint(joint))) => (before, None, append(&mut self.joints, joint, ledger)?),
            _ => (0, None, 0..0),
        };
        let number = self.places.len() as u32;
        ledger.push(&mut self.places, Place { before, action, shown, options })?;
        if let Some(key) = key {
            ledger.insert(&mut self.by_step, key, number)?;
        }
        Ok(number)
    }

    /// The legal moves at a place, in ascending order.
    pub fn legal(&self, place: u32) -> &[Move] {
        match &self.places[place as usize].options {
            Options::Forced(action) => std::slice::from_ref(action),
            Options::Choice(choice) => &self.moves[self.choices[*choice as usize].sequences()],
        }
    }

    /// The sequence after the legal move numbered `pick` at `place`, which was reached by `sequence`.
    pub fn extended(&self, sequence: u32, place: u32, pick: usize) -> u32 {
        match self.places[place as usize].options {
            Options::Forced(_) => sequence,
            Options::Choice(choice) => self.choices[choice as usize].first + pick as u32,
        }
    }

    pub fn history<'a>(&'a self, mut place: &'a Place) -> Vec<Observation<'a>> {
        let mut history = Vec::new();
        while !std::ptr::eq(place, &self.places[0]) {
            history.push(self.last_step(place));
            place = &self.places[place.before as usize];
        }
        history.reverse();
        history
    }

    /// Turns weights by sequence into probabilities at each choice. Where none is positive, all are equal.
    pub fn normalize(&self, weights: &mut [f64]) {
        for choice in &self.choices {
            let weights = &mut weights[choice.sequences()];
            let (total, even) = (weights.iter().map(|weight| weight.max(0.0)).sum::<f64>(), 1.0 / weights.len() as f64);
            weights.iter_mut().for_each(|weight| *weight = if total > 0.0 { weight.max(0.0) / total } else { even });
        }
    }

    /// Turns those probabilities into a plan: the probability of playing all the moves of each sequence.
    pub fn realize(&self, mixes: &mut [f64]) {
        mixes[0] = 1.0;
        for choice in &self.choices {
            let reach = mixes[choice.parent as usize];
            mixes[choice.sequences()].iter_mut().for_each(|probability| *probability *= reach);
        }
    }
}

fn append<T: Copy>(list: &mut Vec<T>, items: &[T], ledger: &mut Ledger) -> Result<Range<u32>, EquilibriumError> {
    let start = list.len() as u32;
    ledger.extend(list, items)?;
    Ok(start..list.len() as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_histories_with_one_hash_are_two_information_sets() {
        let (mut side, mut ledger) = (Side::new(), Ledger { left: usize::MAX / 2 });
        let (legal, cards) = ([Move::new(0), Move::new(1)], [[Percept::new(0)], [Percept::new(1)]]);
        let [low, high] = cards.each_ref().map(|card| Observation::Percepts(legal[0], card));
        let mut enter = |side: &mut Side, step| side.enter(Arrival { sequence: 0, step }, &legal, &mut ledger).unwrap();
        assert_eq!([enter(&mut side, None), enter(&mut side, Some((0, low)))], [0, 1]);
        side.by_step.insert(key_of_step(0, high), 1);
        assert_eq!(side.after(0, high), None);
        assert_eq!(enter(&mut side, Some((0, high))), 2);
        assert_eq!([side.after(0, low), side.after(0, high)], [Some(1), Some(2)]);
    }
}
