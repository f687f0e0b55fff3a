//! Values and priors for many positions at once, which is how a neural network serves a search.

use std::ops::Range;

use crate::{Declined, Machine, Move, Role, Start};

/// Judges positions in batches, for [`Mcts::with_predictor`](super::Mcts::with_predictor).
///
/// A closure over [`Predictions`] is one. This one knows nothing but that early moves in the list are worth trying first:
///
/// ```
/// use ggp_runtime::search::{Mcts, Predictions, Puct};
/// use ggp_runtime::{Agent, Limits, Role, Start};
///
/// let predictor = |batch: &mut Predictions| {
///     for position in 0..batch.len() {
///         batch.values_mut(position).fill(50.0);
///         for role in Role::all(2) {
///             batch.priors_mut(position, role).iter_mut().zip(1..).for_each(|(prior, n)| *prior = 1.0 / n as f32);
///         }
///     }
/// };
/// let mut agent = Mcts::new().with_selection(Puct::new(1.0)).with_predictor(predictor, 16).with_solver(true);
///
/// let game = ggp_compiler::Sheet::parse("nim.kif", ggp_games::find("nim").unwrap().rules)?.load(None)?;
/// agent.start(&Start::new(game, Role::new(0)))?;
/// assert!(agent.choose(&Limits::playouts(200)).is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Predictor: Send {
    /// Prepares for a match, and may study the game within `start.limits`.
    ///
    /// # Errors
    ///
    /// The predictor cannot judge this game, and says why. The agent that it serves then declines.
    fn start(&mut self, _start: &Start) -> Result<(), Declined> {
        Ok(())
    }

    /// Writes the values and the priors of each position. What it leaves alone is 50, or 1 for a prior.
    fn predict(&mut self, batch: &mut Predictions);
}

impl<F: FnMut(&mut Predictions) + Send> Predictor for F {
    fn predict(&mut self, batch: &mut Predictions) {
        self(batch);
    }
}

/// Positions that are not terminal, numbered from 0, with room for what a [`Predictor`] thinks of them.
///
/// Its methods panic if there is no such position or role.
#[derive(Clone, Debug, Default)]
pub struct Predictions {
    roles: usize,
    words: Vec<u64>,
    states: Vec<Range<usize>>,
    /// For each role of each position: its value, and where its moves and their priors are.
    values: Vec<f32>,
    choices: Vec<Range<usize>>,
    moves: Vec<Move>,
    priors: Vec<f32>,
}

impl Predictions {
    /// A batch of the one position that `machine` is in, with which to try a predictor.
    pub fn of(machine: &mut dyn Machine) -> Self {
        let mut batch = Self::default();
        batch.push(machine);
        batch
    }

    pub(super) fn push(&mut self, machine: &mut dyn Machine) {
        self.roles = machine.role_count();
        self.states.push(self.words.len()..self.words.len() + machine.state().len());
        self.words.extend_from_slice(machine.state());
        for role in Role::all(self.roles) {
            self.moves.extend_from_slice(machine.legal(role));
            self.choices.push(self.priors.len()..self.moves.len());
            self.priors.resize(self.moves.len(), 1.0);
            self.values.push(50.0);
        }
    }

    pub(super) fn clear(&mut self) {
        self.words.clear();
        self.states.clear();
        self.values.clear();
        self.choices.clear();
        self.moves.clear();
        self.priors.clear();
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.states.is_empty()
    }

    /// The state of a position.
    pub fn state(&self, position: usize) -> &[u64] {
        &self.words[self.states[position].clone()]
    }

    /// A role's legal moves there.
    pub fn legal(&self, position: usize, role: Role) -> &[Move] {
        &self.moves[self.choice(position, role)]
    }

    /// The score that each role can expect there, from 0 to 100.
    pub fn values(&self, position: usize) -> &[f32] {
        &self.values[position * self.roles..][..self.roles]
    }

    /// The same, to write.
    pub fn values_mut(&mut self, position: usize) -> &mut [f32] {
        &mut self.values[position * self.roles..][..self.roles]
    }

    /// How much each of those [legal](Predictions::legal) moves deserves to be tried. Only their proportions count.
    pub fn priors(&self, position: usize, role: Role) -> &[f32] {
        &self.priors[self.choice(position, role)]
    }

    /// The same, to write.
    pub fn priors_mut(&mut self, position: usize, role: Role) -> &mut [f32] {
        let choice = self.choice(position, role);
        &mut self.priors[choice]
    }

    fn choice(&self, position: usize, role: Role) -> Range<usize> {
        self.choices[position * self.roles..][..self.roles][role.index()].clone()
    }

    /// Makes each role's priors add up to 1. Puts right what no search could use, and says what the first such fault was.
    pub(super) fn normalise(&mut self) -> Option<String> {
        let mut fault = None;
        for value in self.values.iter_mut().filter(|value| !(0.0..=100.0).contains(*value)) {
            fault.get_or_insert_with(|| format!("its predictor gave the value {value}, which is not from 0 to 100"));
            *value = if value.is_nan() { 50.0 } else { value.clamp(0.0, 100.0) };
        }
        for choice in &self.choices {
            let priors = &mut self.priors[choice.clone()];
            let mut sum: f32 = priors.iter().sum();
            if !sum.is_normal() || priors.iter().any(|&prior| prior < 0.0) {
                if priors.len() > 1 {
                    fault
                        .get_or_insert("its predictor gave priors that are negative, all 0, or not numbers".to_owned());
                }
                priors.fill(1.0);
                sum = priors.len() as f32;
            }
            priors.iter_mut().for_each(|prior| *prior /= sum);
        }
        fault
    }
}
