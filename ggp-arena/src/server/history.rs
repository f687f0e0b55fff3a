//! The match so far, on one engine. Its history is text, which any other engine can replay.

use std::sync::Arc;
use std::time::Duration;

use ggp_runtime::{Game, Move, PlayError, Position, Role, Start};

use super::hidden_steps::{HiddenSteps, Options};
use crate::players::StepSeen;
use crate::protocol::Term;

/// Joint moves for as long as they are known, and then the role's own moves and percepts.
pub(super) struct History {
    /// The last position that is known for certain.
    pub(super) position: Position,
    pub(super) role: Role,
    joints: Vec<Vec<Term>>,
    /// The steps after `position`, once there are any.
    hidden: Option<HiddenSteps>,
    /// The number of the current turn, from 0.
    pub(super) turn: usize,
    seed: u64,
}

impl History {
    pub(super) fn new(game: Arc<dyn Game>, role: &Term, seed: u64) -> Result<Self, String> {
        let role = find_role(game.role_terms(), role)?;
        let position = Position::new(game);
        position.failure().map_or(Ok(Self { position, role, joints: Vec::new(), hidden: None, turn: 0, seed }), Err)
    }

    /// The same match on another engine.
    pub(super) fn replay(&self, game: Arc<dyn Game>, role: &Term) -> Result<Self, String> {
        let mut history = Self::new(game, role, self.seed)?;
        for joint in &self.joints {
            history.play(joint).map_err(|error| error.to_string())?;
        }
        let hidden = self.hidden.as_ref().map(|hidden| hidden.replay(history.start())).transpose()?;
        Ok(Self { hidden, turn: self.turn, ..history })
    }

    /// Whether the agent is shown percepts. START does not tell, so until the first step the sheet decides.
    pub(super) fn percepts_only(&self) -> bool {
        self.hidden.is_some() || self.joints.is_empty() && self.position.game().has_percepts()
    }

    /// How an agent joins the match. It must then be shown [`History::seen`].
    pub(super) fn start(&self) -> Start {
        let start = Start::new(Arc::clone(self.position.game()), self.role).with_state(self.position.state());
        start.with_percepts_only(self.percepts_only()).with_seed(self.seed)
    }

    /// The steps since the last position that is known for certain.
    pub(super) fn seen(&self) -> &[StepSeen] {
        self.hidden.as_ref().map_or(&[], HiddenSteps::seen)
    }

    /// Why `joint` cannot be the next step, if it cannot.
    pub(super) fn objection(&self, joint: &[Term]) -> Option<String> {
        match self.hidden {
            Some(_) => Some("a joint move cannot follow percepts".to_owned()),
            None => self.position.parse_joint(joint).err().map(|error| error.to_string()),
        }
    }

    /// After an error the history is as it was.
    pub(super) fn play(&mut self, joint: &[Term]) -> Result<Vec<Move>, PlayError> {
        let moves = self.position.parse_joint(joint)?;
        self.position.play(&moves)?;
        self.joints.push(joint.to_vec());
        self.turn += 1;
        Ok(moves)
    }

    /// The joint move of the next step of a sheet without `sees`, if the role can tell it.
    ///
    /// That is so if the others had no choice, or if there is a percept `(NAME ROLE MOVE)` for each role, which is
    /// what Dresden's referee makes of such a sheet.
    pub(super) fn deduce(&self, action: &Term, percepts: &[Term]) -> Option<Vec<Term>> {
        let position = &self.position;
        if position.game().has_percepts() {
            return None;
        }
        let shown = |role: Role| {
            percepts.iter().find_map(|percept| {
                let [_, mover, action] = <[Term; 3]>::try_from(percept.items().ok()??).ok()?;
                (find_role(position.game().role_terms(), &mover) == Ok(role)).then_some(action)
            })
        };
        let known = |role| match position.legal(role) {
            _ if role == self.role => Some(action.clone()),
            &[only] => position.move_name(role, only).parse().ok(),
            _ => (percepts.len() == position.roles().len()).then(|| shown(role))?,
        };
        let joint: Vec<_> = position.roles().map(known).collect::<Option<_>>()?;
        self.objection(&joint).is_none().then_some(joint)
    }

    /// Notes the step that led to `turn`, which is a later one. Says what had to be guessed or left out.
    pub(super) fn perceive(&mut self, turn: usize, action: &Term, percepts: &[Term], time: Duration) -> Vec<String> {
        let (missed, start) = (turn - self.turn - 1, self.start());
        self.turn = turn;
        self.hidden.get_or_insert_with(|| HiddenSteps::new(start)).perceive(missed, action, percepts, time)
    }

    /// What the role may play, as far as can be told within `time`.
    pub(super) fn options(&mut self, time: Duration) -> Options {
        match &mut self.hidden {
            Some(hidden) => hidden.options(time),
            None => Options::certain(self.position.legal(self.role)),
        }
    }
}

pub(super) fn find_role(roles: &[ggp_runtime::Term], role: &Term) -> Result<Role, String> {
    let found = ggp_runtime::Term::parse(role.as_str()).and_then(|role| role.find_in(roles)).map(Role::new);
    found.ok_or_else(|| format!("`{role:.80}` is not one of the roles: {:.400}", roles.join(", ")))
}
