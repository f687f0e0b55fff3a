//! A match in words, for `match` and `play`.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use ggp_arena::{Diagram, Lapse, Match, Notice, Play, Player};
use ggp_runtime::{Game, Role};

use crate::output::note;

/// The game's board. Nobody should wait long for it on a slow engine.
pub fn board(game: &Arc<dyn Game>) -> Diagram {
    Diagram::find(&**game, Duration::from_secs(1))
}

/// Who plays which role.
pub fn seating(contest: &Match) -> String {
    let position = contest.position();
    let seat = |(role, player): (Role, &Player)| match player {
        Player::Human => format!("{}: you", position.role_name(role)),
        _ => format!("{}: {player}", position.role_name(role)),
    };
    position.roles().zip(contest.players()).map(seat).collect::<Vec<_>>().join(", ")
}

/// The roles that people play.
pub fn people(contest: &Match) -> impl Iterator<Item = Role> {
    contest.position().roles().filter(|role| contest.players()[role.index()].is_human())
}

/// Whether a person is playing who may see only their own moves and percepts.
pub fn has_secrets(contest: &Match) -> bool {
    contest.position().game().has_percepts() && people(contest).next().is_some()
}

/// Each person's own move and percepts in the latest step.
pub fn seen(contest: &Match) -> String {
    let (position, steps) = (contest.position(), contest.steps());
    let Some(plays) = steps.last() else { return String::new() };
    let describe = |role: Role| {
        let (action, percepts) = (position.move_name(role, plays[role.index()].action), position.percept_names(role));
        let percepts = if percepts.is_empty() { "nothing".to_owned() } else { percepts.join(" ") };
        format!("{} {action}, sees {percepts}", position.role_name(role))
    };
    let seen = people(contest).map(describe).collect::<Vec<_>>().join("; ");
    format!("{:>3}. {seen}{}", steps.len(), opening_mark(contest, steps.len()))
}

/// Joint move `number`, from 1, without the roles that only waited.
pub fn step(contest: &Match, number: usize) -> String {
    let plays = &contest.steps()[number - 1];
    let position = contest.position();
    let waits = |&(role, play): &(Role, &Play)| {
        play.forced && play.lapse.is_none() && !position.move_name(role, play.action).starts_with('(')
    };
    let all_wait = position.roles().zip(plays).all(|play| waits(&play));
    let describe = |(role, play): (Role, &Play)| {
        let remark = match play.lapse {
            None => "",
            Some(Lapse::Late) => " [at random: the agent was late]",
            Some(Lapse::Illegal) => " [at random: the agent's move was illegal]",
            Some(_) => " [at random: the agent gave no move]",
        };
        format!("{} {}{remark}", position.role_name(role), position.move_name(role, play.action))
    };
    let moves: Vec<_> = position.roles().zip(plays).filter(|play| all_wait || !waits(play)).map(describe).collect();
    format!("{number:>3}. {}{}", moves.join(", "), opening_mark(contest, number))
}

fn opening_mark(contest: &Match, number: usize) -> &'static str {
    if number <= contest.opening_length() { " [random opening]" } else { "" }
}

/// Each role but chance with its goal.
pub fn goals(game: &dyn Game, goals: &[impl Display]) -> String {
    let describe = |role: Role| format!("{} {}", game.roles()[role.index()], goals[role.index()]);
    game.player_roles().into_iter().map(describe).collect::<Vec<_>>().join(", ")
}

/// Says on standard error what went wrong.
pub fn warn(notices: &[Notice]) {
    notices.iter().for_each(|notice| note(format_args!("warning: {notice}")));
}
