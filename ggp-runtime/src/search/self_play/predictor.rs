//! A trained network as a [`Predictor`].

use std::sync::Arc;

use super::network::Network;
use super::search::Search;
use super::setup;
use crate::search::{Budget, Predictions, Predictor};
use crate::{Declined, Limits, Start, Weights};

/// A prior is this power of a little more than the move's value from 0 to 2. Unlike `exp`, that is rounded alike everywhere.
const SHARPNESS: usize = 8;

/// Gives values and priors from a network that [`SelfPlay`](super::SelfPlay) has trained, by judging every move's result.
///
/// Where players move at once, it takes the others to see the agent's move, and gives priors for that alone.
///
/// ```
/// use ggp_runtime::search::{Mcts, NetworkPredictor, Puct, SelfPlay};
/// use ggp_runtime::{Agent, Limits, Role, Start};
///
/// let game = ggp_compiler::Sheet::parse("nim.kif", ggp_games::find("nim").unwrap().rules)?.load(None)?;
/// let start = Start::new(game, Role::new(0)).with_limits(Limits::playouts(50_000));
/// let weights = SelfPlay::new().train(&start, None, |_| {})?.unwrap();
/// let mut agent = Mcts::new().with_selection(Puct::new(1.0)).with_predictor(NetworkPredictor::new(weights), 8);
/// agent.start(&start)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct NetworkPredictor {
    weights: Arc<Weights>,
    /// From the start of a match on.
    started: Option<(Start, Arc<Network>)>,
    /// Made when first needed, so that each copy has its own.
    search: Option<Search>,
}

impl Clone for NetworkPredictor {
    fn clone(&self) -> Self {
        Self { weights: Arc::clone(&self.weights), started: self.started.clone(), search: None }
    }
}

impl NetworkPredictor {
    /// It declines a match of a game that `weights` do not fit.
    pub fn new(weights: Weights) -> Self {
        Self { weights: Arc::new(weights), started: None, search: None }
    }
}

impl Predictor for NetworkPredictor {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        let network = setup::read(start, &self.weights)?;
        (self.started, self.search) = (Some((start.clone(), Arc::new(network))), None);
        Ok(())
    }

    fn predict(&mut self, batch: &mut Predictions) {
        let Some((Start { game, role, .. }, network)) = &self.started else { return };
        let (players, mut budget) = (game.player_roles(), Budget::new(&Limits::playouts(u64::MAX)));
        let search = self.search.get_or_insert_with(|| Search::new(&**game, *role, usize::MAX));
        let mut values = vec![0.0; players.len()];
        for position in 0..batch.len() {
            search.stepper.machine.load(batch.state(position));
            match search.plant(network, &mut budget) {
                Some(()) => _ = search.tree.verdict(0, &mut values),
                None if search.stepper.settle().is_none() => search.stepper.final_values(&mut values),
                None => continue,
            }
            players
                .iter()
                .zip(&values)
                .for_each(|(role, value)| batch.values_mut(position)[role.index()] = 50.0 + 50.0 * value);
            let tree = &search.tree;
            if let Some(root) = tree.nodes.first().filter(|_| tree.state(0) == batch.state(position)) {
                let arms = tree.arms[tree.places(0)].iter();
                batch
                    .priors_mut(position, root.mover)
                    .iter_mut()
                    .zip(arms)
                    .for_each(|(prior, arm)| *prior = [1.1 + arm.value; SHARPNESS].iter().product());
            }
        }
    }
}
