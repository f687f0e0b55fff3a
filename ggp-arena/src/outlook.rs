//! What an agent may know of a match.

use std::sync::Arc;

use ggp_compiler::Sheet;
use ggp_runtime::{Engine, Game, Move, Observation, Percept, Position, Role, Simd};

use crate::fixed_simd::FixedSimd;

/// All that a role may learn of one step.
#[derive(Clone)]
pub(crate) enum News {
    Joint(Vec<Move>),
    Percepts(Move, Vec<Percept>),
}

impl News {
    pub(crate) fn observation(&self) -> Observation<'_> {
        match self {
            Self::Joint(joint) => Observation::Joint(joint),
            Self::Percepts(action, percepts) => Observation::Percepts(*action, percepts),
        }
    }
}

/// The game as one agent has it.
///
/// The interpreter numbers terms as it meets them, so a shared one would tell what the referee and the opponents have
/// been thinking about. Where anything is hidden, each agent gets its own, and only names pass between them.
pub(crate) struct Outlook {
    pub(crate) game: Arc<dyn Game>,
    has_own_numbers: bool,
}

impl Outlook {
    pub(crate) fn new(shared: &Arc<dyn Game>, simd: Option<Simd>) -> Self {
        let interpret = || Sheet::parse("the rules", shared.rules()).ok()?.load(Some(Engine::Interpreter)).ok();
        let own = (shared.has_percepts() && shared.engine() == Engine::Interpreter).then(interpret).flatten();
        let has_own_numbers = own.is_some();
        Self { game: FixedSimd::wrap(own.unwrap_or_else(|| Arc::clone(shared)), simd), has_own_numbers }
    }

    /// What `role` learns of the step by which `joint` led to `position`.
    pub(crate) fn news(&self, position: &Position, role: Role, joint: &[Move]) -> News {
        let action = joint[role.index()];
        if !position.game().has_percepts() {
            return News::Joint(joint.to_vec());
        }
        if !self.has_own_numbers {
            return News::Percepts(action, position.percepts(role).to_vec());
        }
        let action = self.game.find_move(role, &position.move_name(role, action)).unwrap_or(action);
        News::Percepts(action, find_percepts(&*self.game, role, &position.percept_names(role)))
    }

    /// The legal move that the agent means by `action`, or else its name.
    pub(crate) fn vet(&self, position: &Position, role: Role, action: Move) -> Result<Move, String> {
        if !self.has_own_numbers && position.legal(role).contains(&action) {
            return Ok(action);
        }
        let name = self.game.move_name(role, action).ok_or_else(|| format!("#{}", action.index()))?;
        position.parse_move(role, &name).map_err(|_| name)
    }
}

/// Those of `names` that the game knows, in ascending order and each once.
pub(crate) fn find_percepts(game: &dyn Game, role: Role, names: &[impl AsRef<str>]) -> Vec<Percept> {
    let mut percepts: Vec<_> = names.iter().filter_map(|name| game.find_percept(role, name.as_ref())).collect();
    percepts.sort_unstable();
    percepts.dedup();
    percepts
}
