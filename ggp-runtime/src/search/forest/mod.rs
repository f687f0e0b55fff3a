//! AlphaZero's search in many positions at once, so that a network gets large batches.

mod tree;

use self::tree::{Descent, Tree};
use super::{DEFAULT_MEMORY, Predictions, Predictor};
use crate::{Declined, Game, Machine, Move, Rng, Role};

/// A tree makes at most so many simulations in a row that need no prediction, so that each batch comes soon.
const MOST_IN_A_ROW: usize = 64;

/// A tree for each of many positions. They grow side by side, by the rule of [`Puct`](super::Puct), and their leaves are
/// judged together.
///
/// Chance is sampled, and roles that move at once each choose by their own statistics. A position in which no player
/// has a choice is played through without a prediction. A tree stops growing once the value of its root is proved.
///
/// ```
/// use ggp_runtime::Role;
/// use ggp_runtime::search::{Forest, Predictions};
///
/// let game = ggp_compiler::Sheet::parse("nim.kif", ggp_games::find("nim").unwrap().rules)?.load(None)?;
/// let mut forest = Forest::new(&*game, [game.initial(); 8], 2000)?;
/// forest.search(&mut |_: &mut Predictions| {});
/// assert!(forest.is_solved(7));
/// assert_eq!(forest.value(7, Role::new(1)), 100.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Forest {
    trees: Vec<Tree>,
    walker: Walker,
    simulations: u32,
    leaves: usize,
    memory: usize,
    batch: Predictions,
    /// For each position of the batch, its tree and the way to it.
    waiting: Vec<(usize, Descent)>,
    has_begun: bool,
    fault: Option<String>,
}

/// What all trees descend with.
struct Walker {
    machine: Box<dyn Machine>,
    chance: Option<Role>,
    exploration: f32,
    rng: Rng,
    joint: Vec<Move>,
}

/// What a [`Forest`] found out about one move in a root.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Target {
    /// The move.
    pub action: Move,
    /// The simulations that began with it.
    pub visits: u32,
    /// Its share of the visits, leaving out moves that are proved worse than another. A role's shares add up to 1.
    pub share: f32,
}

impl Forest {
    /// The trees for `states`, each of which will get `simulations`.
    ///
    /// # Errors
    ///
    /// The game has percepts, so its players do not know the state.
    pub fn new<'s>(
        game: &dyn Game,
        states: impl IntoIterator<Item = &'s [u64]>,
        simulations: u32,
    ) -> Result<Self, Declined> {
        if game.has_percepts() {
            return Err(Declined::new("it needs the full state, and this game shows a role only its percepts"));
        }
        let (machine, joint) = (game.machine(), Vec::new());
        let mut walker = Walker { machine, chance: game.chance(), exploration: 1.25, rng: Rng::new(0), joint };
        Ok(Self {
            trees: states.into_iter().map(|state| Tree::new(&mut walker, state)).collect(),
            walker,
            simulations,
            leaves: 1,
            memory: DEFAULT_MEMORY,
            batch: Predictions::default(),
            waiting: Vec::new(),
            has_begun: false,
            fault: None,
        })
    }

    /// Sets the constant `c` of PUCT, for scores from 0 to 1. The default is 1.25.
    #[must_use]
    pub fn with_exploration(mut self, exploration: f32) -> Self {
        self.walker.exploration = exploration;
        self
    }

    /// Lets each tree put up to so many leaves in one batch, in place of one. That helps where there are few trees.
    #[must_use]
    pub fn with_leaves(self, leaves: usize) -> Self {
        Self { leaves: leaves.max(1), ..self }
    }

    /// Sets the bytes at which all trees together stop growing. The default is [`DEFAULT_MEMORY`].
    #[must_use]
    pub fn with_memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }

    /// Sets the seed for chance and for ties.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.walker.rng = Rng::new(seed);
        self
    }

    /// Runs the whole search. The predictor must have been started already, if it needs that.
    pub fn search(&mut self, predictor: &mut dyn Predictor) {
        while let Some(batch) = self.next_batch() {
            predictor.predict(batch);
        }
    }

    /// Takes in what was written into the last batch, and gives the next, which may be empty. `None` ends the search.
    ///
    /// The first batch has only roots: those in which a player has a choice. That is the place to add noise.
    ///
    /// # Panics
    ///
    /// The last batch was replaced by one of another length.
    pub fn next_batch(&mut self) -> Option<&mut Predictions> {
        self.absorb();
        if self.is_out_of_memory() {
            return None;
        }
        let (is_first, mut goes_on) = (!std::mem::replace(&mut self.has_begun, true), false);
        for (index, tree) in self.trees.iter_mut().enumerate() {
            // A small tree gets few leaves at once, since each result should steer the next descents.
            let mut room = self.leaves.min(1 + tree.simulations() as usize / 4);
            for _ in 0..MOST_IN_A_ROW.max(room) {
                if room == 0 || !tree.is_root_unjudged() && (tree.is_solved() || tree.simulations() >= self.simulations)
                {
                    break;
                }
                goes_on = true;
                if is_first && !tree.is_root_unjudged() {
                    break;
                }
                match tree.descend(&mut self.walker) {
                    Err(Blocked) => break,
                    Ok(None) => {}
                    Ok(Some(descent)) => {
                        self.batch.push(&mut *self.walker.machine);
                        self.waiting.push((index, descent));
                        room -= 1;
                    }
                }
            }
        }
        goes_on.then_some(&mut self.batch)
    }

    /// The batch that [`Forest::next_batch`] gave last.
    pub fn batch(&mut self) -> &mut Predictions {
        &mut self.batch
    }

    /// Takes in the last batch. [`Forest::next_batch`] does this too, so call it only to end a search early.
    pub fn absorb(&mut self) {
        assert_eq!(self.batch.len(), self.waiting.len(), "a predictor must not replace its batch");
        self.fault = self.fault.take().or(self.batch.normalise());
        for (position, (tree, descent)) in self.waiting.drain(..).enumerate() {
            self.trees[tree].judge(&descent, &self.batch, position, self.walker.chance);
        }
        self.batch.clear();
    }

    /// Whether the trees have filled their memory, which ends the search.
    pub fn is_out_of_memory(&self) -> bool {
        self.trees.iter().map(Tree::bytes).sum::<usize>() > self.memory
    }

    /// The first prediction that no search could use, and that was put right, or why the engine gave up.
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref().or(self.trees.iter().find_map(Tree::failure))
    }

    /// The simulations that a tree has had.
    pub fn simulations(&self, tree: usize) -> u32 {
        self.trees[tree].simulations()
    }

    /// Whether a tree's values are proved. Each player is taken to choose what is best for itself.
    pub fn is_solved(&self, tree: usize) -> bool {
        self.trees[tree].is_solved()
    }

    /// The score that `role` can expect in a tree's root, from 0 to 100.
    pub fn value(&self, tree: usize, role: Role) -> f32 {
        100.0 * self.trees[tree].root_value(role)
    }

    /// The legal moves of `role` in a tree's root. There are none if play has ended there.
    pub fn targets(&self, tree: usize, role: Role) -> Vec<Target> {
        self.trees[tree].targets(role)
    }
}

/// A descent met a leaf that is still waiting for its prediction.
struct Blocked;
