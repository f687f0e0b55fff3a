//! The next joint move of a line: from people, agents and chance.

use std::time::Duration;

use ggp_arena::{Lapse, MatchError, Mover, Play, random_move};
use ggp_runtime::{Position, Role};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::agents::{self, Turn};
use crate::cancel::Cancel;
use crate::hidden_moves::JointMove;
use crate::http::{Refusal, Reply, Status};
use crate::line::{RequestedLine, find_role};
use crate::{Site, lock};

#[derive(Deserialize)]
pub struct Step {
    #[serde(flatten)]
    line: RequestedLine,
    /// By role.
    players: Vec<Option<Player>>,
    seconds: f64,
    /// Whether a person's only move is waited for, unless it is a waiting move.
    #[serde(default)]
    patient: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Player {
    Move(String),
    Agent(String),
}

#[derive(Deserialize)]
pub struct Advice {
    #[serde(flatten)]
    line: RequestedLine,
    role: usize,
    agent: String,
    seconds: f64,
}

impl Step {
    /// The longest that its agents may take together.
    pub fn thinking_time(&self) -> Duration {
        let agents = self.players.iter().filter(|player| matches!(player, Some(Player::Agent(_))));
        agents.map(|_| agents::LONGEST).sum()
    }

    fn check(&self, position: &Position) -> Result<(), Refusal> {
        let game = position.game();
        let seats_chance = || game.chance().is_some_and(|chance| self.players[chance.index()].is_some());
        if self.players.len() != game.roles().len() || seats_chance() {
            return Err(Refusal::new(Status::BadRequest, "`players` has a place for each role, and null for `random`"));
        }
        if position.is_terminal() {
            return Err(Refusal::faulty("the game is over"));
        }
        let stuck = || position.stuck_role().map(|role| format!("{} has no legal move", position.role_name(role)));
        let view = self.line.view(&**game)?;
        position.failure().or_else(stuck).map_or(Ok(()), |reason| Err(view.fault(&**game, reason)))
    }
}

pub fn step(site: &Site, step: &Step, cancel: &Cancel) -> Reply {
    let Step { line, players, seconds, patient } = step;
    let cached = site.games.find(&line.sheet)?;
    let game = cached.game(&cancel.stop)?;
    let is_hidden = game.has_percepts();
    let (position, _) = line.follow(game, &site.hidden, cancel)?;
    step.check(&position)?;
    let mut known = Vec::new();
    for (role, player) in position.roles().zip(players) {
        let refuse = |error: MatchError| Refusal::faulty(error).of_role(role);
        let mover = match player {
            Some(Player::Move(text)) => Mover::Given(position.parse_move(role, text).map_err(|it| refuse(it.into()))?),
            Some(Player::Agent(_)) => Mover::Agent,
            None if position.game().chance() == Some(role) => Mover::Other,
            None if *patient && cached.studied()?.has_a_say(&position, role) => return Ok(waiting_for(role)),
            None => Mover::Person,
        };
        match mover.known_move(&position, role) {
            Err(MatchError::NoMoveGiven { .. }) => return Ok(waiting_for(role)),
            action => known.push(action.map_err(refuse)?),
        }
    }

    let mut made = JointMove::default();
    for ((role, player), known) in position.roles().zip(players).zip(known) {
        let draw = || random_move(&position, role, &mut lock(&site.rng));
        let (choice, thought) = match (known, player) {
            (Some(action), _) => (Ok(action), None),
            (None, Some(Player::Agent(agent))) => {
                let thought = agents::think(site, &Turn { line, role, agent, seconds: *seconds }, cancel)?;
                let action = thought.as_ref().and_then(|it| position.legal_move(role, &it.action).ok());
                // With nothing hidden, the person can see the fault and choose another agent.
                if action.is_none() && !is_hidden {
                    return Err(no_move(agent, role));
                }
                (action.ok_or(Lapse::Illegal), thought)
            }
            (None, _) => (Ok(draw()), None),
        };
        let play = Play::ruled(&position, role, choice, draw);
        made.lapses.extend(play.lapse.map(|_| role.index()));
        made.thoughts.extend(thought.filter(|_| play.lapse.is_none() && !play.forced));
        made.moves.push(position.move_name(role, play.action));
    }
    Ok(match is_hidden {
        true => json!({ "waiting": null, "joint": site.hidden.seal(made), "thoughts": [] }),
        false => json!({ "waiting": null, "joint": made.moves, "thoughts": made.thoughts }),
    })
}

/// What an agent would play, from all that the role knows and no more.
pub fn advise(site: &Site, Advice { line, role, agent, seconds }: &Advice, cancel: &Cancel) -> Reply {
    let role = find_role(&*site.games.find(&line.sheet)?.game(&cancel.stop)?, *role)?;
    let thought = agents::think(site, &Turn { line, role, agent, seconds: *seconds }, cancel)?;
    Ok(json!(thought.ok_or_else(|| no_move(agent, role))?))
}

fn waiting_for(role: Role) -> Value {
    json!({ "waiting": role.index(), "joint": null, "thoughts": [] })
}

fn no_move(agent: &str, role: Role) -> Refusal {
    Refusal::faulty(format_args!("`{agent}` gave no legal move")).of_role(role)
}
