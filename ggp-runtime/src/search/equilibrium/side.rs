//! One player's information sets and sequences.

use std::collections::HashMap;
use std::ops::Range;

use super::EquilibriumError;
use super::ledger::Ledger;
use crate::search::View;
use crate::{Move, Observation, Percept};

/// The vectors by sequence that a method holds at once, of which the ledger is told in advance.
const VECTORS: usize = 7;

/// A sequence is the list of a player's own choices so far. Number 0 is the empty one.
pub(super) struct Side {
    /// Every view that the player has while play goes on. The first is the start.
    pub places: Vec<Place>,
    /// Each comes after the one that ends its parent.
    pub choices: Vec<Choice>,
    /// By sequence: its last move.
    pub moves: Vec<Move>,
    by_view: HashMap<View, u32>,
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
    pub view: View,
    pub sequence: u32,
    /// The place before, and what was learned on leaving it.
    pub step: Option<(u32, Observation<'a>)>,
}

pub(super) fn view_after(view: View, observation: Observation<'_>) -> View {
    match observation {
        Observation::Percepts(action, percepts) => view.after(action, percepts),
        Observation::Joint(joint) => joint.iter().fold(view, |view, &action| view.after(action, &[])),
    }
}

impl Side {
    pub fn new() -> Self {
        Self {
            places: Vec::new(),
            choices: Vec::new(),
            moves: vec![Move::default()],
            by_view: HashMap::new(),
            percepts: Vec::new(),
            joints: Vec::new(),
        }
    }

    pub fn find(&self, view: View) -> Option<&Place> {
        self.by_view.get(&view).map(|&index| &self.places[index as usize])
    }

    /// The number of the place for `arrival`. If it is new, `legal` are its moves.
    pub fn enter(&mut self, arrival: Arrival, legal: &[Move], ledger: &mut Ledger) -> Result<u32, EquilibriumError> {
        if let Some(&known) = self.by_view.get(&arrival.view) {
            return Ok(known);
        }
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
            None => (0, None, 0..0),
            Some((before, Observation::Percepts(action, percepts))) => {
                (before, Some(action), append(&mut self.percepts, percepts, ledger)?)
            }
            Some((before, Observation::Joint(joint))) => (before, None, append(&mut self.joints, joint, ledger)?),
        };
        let number = self.places.len() as u32;
        ledger.push(&mut self.places, Place { before, action, shown, options })?;
        ledger.insert(&mut self.by_view, arrival.view, number)?;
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
            let shown = place.shown.start as usize..place.shown.end as usize;
            history.push(match place.action {
                Some(action) => Observation::Percepts(action, &self.percepts[shown]),
                None => Observation::Joint(&self.joints[shown]),
            });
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
