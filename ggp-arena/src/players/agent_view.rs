//! What an agent may know of a match.

use std::sync::Arc;

use ggp_compiler::Sheet;
use ggp_runtime::{Engine, Game, Move, Observation, Percept, Position, Role, Simd, Term};

/// All that a role may learn of one step.
#[derive(Clone)]
pub(crate) enum StepSeen {
    Joint(Vec<Move>),
    Percepts(Move, Vec<Percept>),
}

impl StepSeen {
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
pub(crate) struct AgentView {
    pub(crate) game: Arc<dyn Game>,
    has_own_numbers: bool,
}

impl AgentView {
    pub(crate) fn new(shared: &Arc<dyn Game>, simd: Option<Simd>) -> Self {
        let interpret = || Sheet::of(&**shared).ok()?.load(Some(Engine::Interpreter)).ok();
        let own = (shared.has_percepts() && shared.engine() == Engine::Interpreter).then(interpret).flatten();
        let has_own_numbers = own.is_some();
        let game = own.unwrap_or_else(|| Arc::clone(shared));
        Self { game: if let Some(simd) = simd { simd.pin(game) } else { game }, has_own_numbers }
    }

    /// The state in which the match of `position` began, as this agent numbers it.
    pub(crate) fn start(&self, position: &Position) -> Vec<u64> {
        if !self.has_own_numbers {
            return position.start().to_vec();
        }
        let facts = position.game().fact_terms(position.start());
        self.game.state_with_facts(&facts).expect("another interpreter of the same rules has this state")
    }

    /// What `role` learns of the step by which `joint` led to `position`.
    pub(crate) fn seen(&self, position: &Position, role: Role, joint: &[Move]) -> StepSeen {
        let action = joint[role.index()];
        if !position.game().has_percepts() {
            return StepSeen::Joint(joint.to_vec());
        }
        if !self.has_own_numbers {
            return StepSeen::Percepts(action, position.percepts(role).to_vec());
        }
        let action = self.game.move_with_term(role, &position.move_term(role, action)).unwrap_or(action);
        StepSeen::Percepts(action, find_percepts(&*self.game, role, &position.percept_terms(role)))
    }

    /// The legal move that the agent means by `action`, or else its name.
    pub(crate) fn vet(&self, position: &Position, role: Role, action: Move) -> Result<Move, String> {
        if !self.has_own_numbers && position.legal(role).contains(&action) {
            return Ok(action);
        }
        let term = self.game.move_term(role, action).ok_or_else(|| format!("#{}", action.index()))?;
        position.legal_move(role, &term).map_err(|_| term.to_string())
    }
}

/// Those of `terms` that the game knows, in ascending order and each once.
pub(crate) fn find_percepts(game: &dyn Game, role: Role, terms: &[Term]) -> Vec<Percept> {
    let mut percepts: Vec<_> = terms.iter().filter_map(|term| game.percept_with_term(role, term)).collect();
    percepts.sort_unstable();
    percepts.dedup();
    percepts
}
