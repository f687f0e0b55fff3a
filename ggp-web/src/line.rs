//! A line of play as a request gives it, and how much of it the reply may show.

use std::fmt::Display;
use std::sync::Arc;

use ggp_compiler::Error;
use ggp_runtime::{Game, MAX_PLAYOUT_LENGTH, Move, Observation, Percept, Position, Role};
use serde::Deserialize;

use crate::cancel::Cancel;
use crate::hidden_moves::{HiddenMoves, JointMove};
use crate::http::{Refusal, Status};

/// A sheet, the joint moves played by it, and whose eyes they are for.
#[derive(Deserialize)]
pub struct RequestedLine {
    pub sheet: String,
    line: Vec<Joint>,
    #[serde(default)]
    view: View,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a joint move is a list of terms, or a token")]
enum Joint {
    Open(Vec<String>),
    Token(String),
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum View {
    #[default]
    Nothing,
    Everything,
    #[serde(untagged)]
    Role(usize),
}

impl View {
    /// Whether it has the role's moves, percepts and thoughts.
    pub fn shows(self, role: Role) -> bool {
        self == Self::Everything || self == Self::Role(role.index())
    }

    pub fn must_be_everything(self, reply: &str) -> Result<(), Refusal> {
        let reason = format!("{reply} may tell what is hidden, so ask for it with everything in view");
        (self == Self::Everything).then_some(()).ok_or_else(|| Refusal::new(Status::Forbidden, reason))
    }

    /// What the rules of `game` did wrong. The reason may quote facts and moves, and so needs the view of everything.
    pub fn fault(self, game: &dyn Game, reason: impl Display) -> Refusal {
        match self {
            Self::Everything => Error::last_of(game).map_or_else(|| Refusal::faulty(reason), Refusal::from),
            _ => Refusal::faulty("the rules allow no more play, for a reason that only the view of everything gives"),
        }
    }
}

/// One step of a line that has been followed.
pub struct Played {
    pub given: Arc<JointMove>,
    pub joint: Vec<Move>,
    /// By role: whether it had just one legal move.
    pub forced: Vec<bool>,
    /// By role, in a game that has any.
    pub percepts: Option<Vec<Vec<Percept>>>,
}

impl Played {
    pub fn observation(&self, role: Role) -> Observation<'_> {
        match &self.percepts {
            Some(percepts) => Observation::Percepts(self.joint[role.index()], &percepts[role.index()]),
            None => Observation::Joint(&self.joint),
        }
    }
}

impl RequestedLine {
    /// The view asked for. A game without percepts hides nothing.
    pub fn view(&self, game: &dyn Game) -> Result<View, Refusal> {
        if let View::Role(role) = self.view {
            find_role(game, role)?;
        }
        Ok(if game.has_percepts() { self.view } else { View::Everything })
    }

    /// The joint moves, with tokens opened. They end early if the request is cancelled.
    pub fn joints(
        &self,
        hidden: &HiddenMoves,
        cancel: &Cancel,
    ) -> Result<impl Iterator<Item = Arc<JointMove>>, Refusal> {
        if self.line.len() > MAX_PLAYOUT_LENGTH as usize {
            return Err(Refusal::new(Status::TooLarge, format!("a line has at most {MAX_PLAYOUT_LENGTH} moves")));
        }
        let open = |(joint, step): (&Joint, usize)| match joint {
            Joint::Open(moves) => Ok(Arc::new(JointMove { moves: moves.clone(), ..JointMove::default() })),
            Joint::Token(token) => hidden.open(token).ok_or_else(|| {
                Refusal::faulty("it was hidden from the page, and this run of ggp web does not have it").at_step(step)
            }),
        };
        let joints: Vec<_> = self.line.iter().zip(1..).map(open).collect::<Result<_, _>>()?;
        Ok(joints.into_iter().take_while(|_| !cancel.stop.is_raised()))
    }

    /// The position at its end, and the steps that lead there.
    pub fn follow(
        &self,
        game: Arc<dyn Game>,
        hidden: &HiddenMoves,
        cancel: &Cancel,
    ) -> Result<(Position, Vec<Played>), Refusal> {
        let (view, has_percepts) = (self.view(&*game)?, game.has_percepts());
        let mut position = Position::new(game);
        let play = |(given, step): (Arc<JointMove>, usize)| {
            let forced = position.roles().map(|role| position.legal(role).len() == 1).collect();
            let joint = position.parse_joint(&given.moves).and_then(|joint| position.play(&joint).map(|()| joint));
            let joint = joint.map_err(|error| view.fault(&**position.game(), error).at_step(step))?;
            let percepts = has_percepts.then(|| position.roles().map(|it| position.percepts(it).to_vec()).collect());
            Ok(Played { given, joint, forced, percepts })
        };
        let steps = self.joints(hidden, cancel)?.zip(1..).map(play).collect::<Result<_, Refusal>>()?;
        Ok((position, steps))
    }
}

pub fn find_role(game: &dyn Game, number: usize) -> Result<Role, Refusal> {
    let unknown = || Refusal::new(Status::BadRequest, format_args!("this game has no role number {number}"));
    Role::all(game.roles().len()).nth(number).ok_or_else(unknown)
}
