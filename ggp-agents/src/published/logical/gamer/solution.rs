//! A game solved with BDDs.

use std::sync::Arc;

use ggp_runtime::search::Budget;
use ggp_runtime::{Engine, Game, InvalidScore, Limits, Machine, Move, PositionError, Role};

use super::algebra::{Algebra, Variables};
use super::encoding::Encoding;
use super::layers::{self, Classes, Found, InvalidScores, MOST_LAYERS, preference};

/// The value of every state that play can reach, found by symbolic breadth-first search.
///
/// It takes games of one role, and of two that take turns, with no chance and no percepts. A role makes its own score
/// high, and then the other's low.
///
/// ```
/// use ggp_agents::SymbolicSolution;
/// use ggp_runtime::Limits;
///
/// let game = ggp_compiler::Sheet::parse("nim.kif", ggp_games::find("nim").unwrap().rules)?.load(None)?;
/// let solution = SymbolicSolution::new(&game, game.initial(), &Limits::playouts(100_000), 1 << 28)?;
/// assert_eq!(solution.values(), [0, 100]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct SymbolicSolution {
    game: Arc<dyn Game>,
    first: Vec<u64>,
    values: Vec<u8>,
    variables: Variables,
    layers: Vec<Classes>,
}

/// Why a game was not solved with BDDs.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SymbolicError {
    /// The time or the count ran out, or the search was stopped.
    #[error("the search reached its limit")]
    OutOfBudget,
    /// The BDDs do not fit in the memory allowed.
    #[error("the states do not fit in the memory allowed")]
    OutOfMemory,
    /// Grounding passed its limits, or gave more than 30,000 facts.
    #[error("the ground rules are too large for the limits")]
    TooLarge,
    /// A state can repeat, or there are too many layers.
    #[error("play can last more than {MOST_LAYERS} steps, and may never end")]
    TooDeep,
    /// The game has this many roles, which is more than two.
    #[error("symbolic search takes games of one or two roles, and this game has {0}")]
    TooManyRoles(usize),
    /// In some state both roles have a choice.
    #[error("symbolic search takes games of turns, and in this game both roles choose at once")]
    Simultaneous,
    /// The game has the role `random`.
    #[error("symbolic search takes games without chance, and this game has the role `random`")]
    Chance,
    /// The interpreter took a position of which the ground rules are not true.
    #[error("the ground rules do not cover this position: {0}")]
    Position(PositionError),
    /// The game has `sees`.
    #[error("symbolic search takes games that show every move, and this game has `sees`")]
    Percepts,
    /// Play can end with a score that is not a whole number from 0 to 100: a fault of the sheet. It comes with its
    /// rule, if the game can name that.
    #[error("{}", .0.as_ref().map_or("the rules give a score that is not valid".to_owned(), ToString::to_string))]
    InvalidScore(Option<Box<InvalidScore>>),
}

impl SymbolicSolution {
    /// Solves `game` from `state`, within `limits` and about `memory` bytes.
    ///
    /// A playout of a count pays for 1,000 steps of the operations on BDDs.
    ///
    /// # Errors
    ///
    /// The game is beyond the limits, is of a kind that this search does not take, or gives an invalid score.
    pub fn new(game: &Arc<dyn Game>, state: &[u64], limits: &Limits, memory: usize) -> Result<Self, SymbolicError> {
        if game.has_percepts() {
            return Err(SymbolicError::Percepts);
        }
        Self::in_plain_sight(game, state, limits, memory, InvalidScores::Refuse)
    }

    /// Solves `game` for a player that knows the state whatever the percepts are.
    pub(super) fn in_plain_sight(
        game: &Arc<dyn Game>,
        state: &[u64],
        limits: &Limits,
        memory: usize,
        invalid_scores: InvalidScores,
    ) -> Result<Self, SymbolicError> {
        let mut budget = Budget::new(limits);
        if game.chance().is_some() {
            return Err(SymbolicError::Chance);
        }
        if let roles @ 3.. = game.roles().len() {
            return Err(SymbolicError::TooManyRoles(roles));
        }
        let rules = ggp_analysis::ground_rules(&**game, limits).map_err(|_| SymbolicError::TooLarge)?;
        if game.engine() == Engine::Interpreter && state != game.initial() {
            let ground = game.grounded(budget.time_left()).ok_or(SymbolicError::TooLarge)?;
            ground.state_with_facts(&game.fact_terms(state)).map_err(SymbolicError::Position)?;
        }
        let variables = Variables::new(&rules)?;
        let algebra = Algebra::new(&mut budget, memory);
        let first = variables.singleton(&variables.valuation(&game.fact_terms(state)));
        let found = layers::classify(&mut Encoding::new(&rules, &variables, &algebra), first, invalid_scores)?;
        let solution =
            |values, layers| Self { game: Arc::clone(game), first: state.to_vec(), values, variables, layers };
        match found {
            Found::Values(layers) => {
                Ok(solution(layers[0].keys().next().expect("the first layer has one state").clone(), layers))
            }
            Found::WayToInvalidScore(way) => {
                // Only an engine's state can name the rule. With one class in each layer, best play follows the way.
                let scores = vec![0; game.roles().len()];
                let layers = way.into_iter().map(|states| Classes::from([(scores.clone(), states)])).collect();
                let mut machine = game.machine();
                machine.load(state);
                solution(scores, layers).line().iter().for_each(|joint| machine.advance(joint));
                Err(SymbolicError::InvalidScore(game.invalid_scores(machine.state()).into_iter().next().map(Box::new)))
            }
        }
    }

    /// Each role's score under best play.
    pub fn values(&self) -> &[u8] {
        &self.values
    }

    /// Best play to the end of the game.
    pub fn line(&self) -> Vec<Vec<Move>> {
        let (mut machine, mut line) = (self.game.machine(), Vec::new());
        machine.load(&self.first);
        while let Some((joint, _)) = self.best(&mut *machine, line.len()) {
            machine.advance(&joint);
            line.push(joint);
        }
        line
    }

    /// The number of states that play can reach. One that comes after different numbers of steps counts for each.
    pub fn states(&self) -> u64 {
        self.layers
            .iter()
            .flat_map(Classes::values)
            .map(|class| self.variables.count(class))
            .fold(0, u64::saturating_add)
    }

    /// A best joint move in the machine's state, which lies `depth` steps into the game, with the scores that follow.
    pub(super) fn best(&self, machine: &mut dyn Machine, depth: usize) -> Option<(Vec<Move>, &[u8])> {
        if machine.is_terminal() {
            return None;
        }
        let (state, classes) = (machine.state().to_vec(), self.layers.get(depth + 1)?);
        let legal: Vec<_> = Role::all(machine.role_count()).map(|role| machine.legal(role).to_vec()).collect();
        let mover = legal.iter().position(|moves| moves.len() > 1).unwrap_or(0);
        let forced: Vec<Move> = legal.iter().map(|moves| moves.first().copied()).collect::<Option<_>>()?;
        let outcomes = legal[mover].iter().filter_map(|&action| {
            let mut joint = forced.clone();
            joint[mover] = action;
            machine.advance(&joint);
            let after = self.variables.valuation(&self.game.fact_terms(machine.state()));
            machine.load(&state);
            classes.iter().find(|(_, class)| class.eval_in(&after)).map(|(scores, _)| (joint, &scores[..]))
        });
        outcomes.max_by_key(|(_, scores)| preference(scores, mover))
    }
}
