//! Equilibria of constant-sum games with chance, percepts or simultaneous moves.

mod cfr;
mod error;
mod form;
mod ledger;
mod player;
mod probe;
mod side;
mod walk;

use std::fmt;
use std::sync::Arc;

pub use self::cfr::Cfr;
pub use self::error::EquilibriumError;
pub use self::form::SequenceForm;
pub use self::player::EquilibriumPlayer;
use self::side::{Options, Side};
use crate::{Move, Observation, Role};

/// A mixed strategy for each player, with its exact distance from an equilibrium. [`Cfr`] finds one.
///
/// Its moves and percepts are numbers of the [`Game`](crate::Game) that was solved.
#[derive(Clone)]
pub struct Equilibrium {
    form: Arc<SequenceForm>,
    /// By side and sequence: the probability of the sequence's last move, where that is on offer.
    mixes: [Vec<f64>; 2],
    values: Vec<f64>,
    exploitability: f64,
}

/// A point at which a player chooses, named by all that it knows there.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InformationSet<'a> {
    /// What the player has learned of each step so far.
    pub history: Vec<Observation<'a>>,
    /// Its legal moves, each with the probability of playing it.
    pub mix: Vec<(Move, f64)>,
}

impl Equilibrium {
    /// The strategies that play each sequence in proportion to its weight among its siblings.
    #[doc(hidden)]
    pub fn from_weights(form: Arc<SequenceForm>, mut mixes: [Vec<f64>; 2]) -> Self {
        form.sides.iter().zip(&mut mixes).for_each(|(side, weights)| side.normalize(weights));
        let mut plans = mixes.clone();
        form.sides.iter().zip(&mut plans).for_each(|(side, mixes)| side.realize(mixes));
        // What one player gains by its own strategy the other loses, so those terms cancel.
        let gains: f64 = (0..2).map(|side| form.best_response(side, &plans[1 - side]).0).sum();
        let exploitability = (gains / form.players.len() as f64).max(0.0);
        Self { values: form.values(&plans), form, mixes, exploitability }
    }

    /// Each role's expected score when these strategies meet. Chance has its place too.
    ///
    /// The players' values are within twice the [exploitability](Self::exploitability) of the value of the game.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The points that a player would gain by changing to its best response, as a mean over the players.
    pub fn exploitability(&self) -> f64 {
        self.exploitability
    }

    /// The states in the game's tree, each counted once for every way to reach it.
    pub fn states(&self) -> u64 {
        self.form.states
    }

    /// Every information set at which `role` has more than one move. Each comes after those that lead to it.
    pub fn strategy(&self, role: Role) -> impl Iterator<Item = InformationSet<'_>> {
        self.form.side_of(role).into_iter().flat_map(move |index| {
            let side = &self.form.sides[index];
            side.places.iter().filter(|place| matches!(place.options, Options::Choice(_))).map(move |place| {
                InformationSet { history: side.history(place), mix: self.mix_among(index, place.options) }
            })
        })
    }

    /// The legal moves of `role` after `history`, with their probabilities. `None` if no match goes on from there.
    pub fn mix(&self, role: Role, history: &[Observation<'_>]) -> Option<Vec<(Move, f64)>> {
        let side = self.side(role)?;
        self.mix_at(role, history.iter().try_fold(side.start()?, |place, &step| side.after(place, step))?)
    }

    fn side(&self, role: Role) -> Option<&Side> {
        Some(&self.form.sides[self.form.side_of(role)?])
    }

    fn mix_at(&self, role: Role, place: u32) -> Option<Vec<(Move, f64)>> {
        let index = self.form.side_of(role)?;
        Some(self.mix_among(index, self.form.sides[index].places[place as usize].options))
    }

    fn mix_among(&self, index: usize, options: Options) -> Vec<(Move, f64)> {
        let (side, mixes) = (&self.form.sides[index], &self.mixes[index]);
        match options {
            Options::Forced(action) => vec![(action, 1.0)],
            Options::Choice(choice) => {
                side.choices[choice as usize].sequences().map(|it| (side.moves[it], mixes[it])).collect()
            }
        }
    }
}

impl fmt::Debug for Equilibrium {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Equilibrium")
            .field("values", &self.values)
            .field("exploitability", &self.exploitability)
            .finish_non_exhaustive()
    }
}
