//! The next joint move of a line: from people, agents and chance.

use std::time::Duration;

use ggp_runtime::{Position, Role};
use serde::Deserialize;
use serde_json::json;

use super::cancel::Cancel;
use super::http::{Refusal, Status};
use super::line::{Line, find_role};
use super::routes::Reply;
use super::seats::{self, Turn};
use super::vault::Sealed;
use super::{Site, lock};

#[derive(Deserialize)]
pub struct Step {
    #[serde(flatten)]
    line: Line,
    /// By role.
    players: Vec<Option<Player>>,
    seconds: f64,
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
    line: Line,
    role: usize,
    agent: String,
    seconds: f64,
}

impl Step {
    /// The longest that its agents may take together.
    pub fn thinking_time(&self) -> Duration {
        let agents = self.players.iter().filter(|player| matches!(player, Some(Player::Agent(_))));
        agents.map(|_| seats::LONGEST).sum()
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
        position.failure().or_else(stuck).map_or(Ok(()), |reason| Err(Refusal::faulty(view.fault(reason))))
    }
}

pub fn step(site: &Site, step: &Step, cancel: &Cancel) -> Reply {
    let Step { line, players, seconds } = step;
    let game = site.shelf.find(&line.sheet)?.game(&cancel.stop)?;
    let (chance, is_hidden) = (game.chance(), game.has_percepts());
    let (position, _) = line.follow(game, &site.vault, cancel)?;
    step.check(&position)?;
    let has_choice = |role: Role| position.legal(role).len() > 1;
    let is_awaited = |role: &Role| players[role.index()].is_none() && Some(*role) != chance && has_choice(*role);
    if let Some(role) = position.roles().find(is_awaited) {
        return Ok(json!({ "waiting": role.index(), "joint": null, "thoughts": [] }));
    }

    let mut made = Sealed::default();
    for (role, player) in position.roles().zip(players) {
        // Sorted, so that a seed draws the same move on every engine.
        let mut legal = position.legal_names(role);
        legal.sort_unstable();
        let chosen = match player {
            Some(Player::Move(text)) => {
                let action = position.parse_move(role, text).map_err(|error| Refusal::faulty(error).of_role(role))?;
                Some(position.move_name(role, action))
            }
            // Whether a role has a choice may be hidden from it. So there its agent is asked at every step.
            Some(Player::Agent(agent)) if is_hidden || has_choice(role) => {
                let thought = seats::think(site, &Turn { line, role, agent, seconds: *seconds }, cancel)?;
                let chosen = thought.as_ref().map(|it| it.action.clone()).filter(|action| legal.contains(action));
                match chosen {
                    Some(_) => made.thoughts.extend(thought.filter(|_| has_choice(role))),
                    None if is_hidden => made.lapses.push(role.index()),
                    None => return Err(no_move(agent, role)),
                }
                chosen
            }
            _ => None,
        };
        made.moves.push(chosen.unwrap_or_else(|| legal.swap_remove(lock(&site.rng).below(legal.len()))));
    }
    Ok(match is_hidden {
        true => json!({ "waiting": null, "joint": site.vault.seal(made), "thoughts": [] }),
        false => json!({ "waiting": null, "joint": made.moves, "thoughts": made.thoughts }),
    })
}

/// What an agent would play, from all that the role knows and no more.
pub fn advise(site: &Site, Advice { line, role, agent, seconds }: &Advice, cancel: &Cancel) -> Reply {
    let role = find_role(&*site.shelf.find(&line.sheet)?.game(&cancel.stop)?, *role)?;
    let thought = seats::think(site, &Turn { line, role, agent, seconds: *seconds }, cancel)?;
    Ok(json!(thought.ok_or_else(|| no_move(agent, role))?))
}

fn no_move(agent: &str, role: Role) -> Refusal {
    Refusal::faulty(format_args!("`{agent}` gave no legal move")).of_role(role)
}
