//! What a view shows of a line of play: the state at its end, its steps, the reasons, and its record.

use ggp_arena::BaseRecord;
use ggp_compiler::why::Inquiry;
use ggp_runtime::Role;
use serde::Deserialize;
use serde_json::json;

use crate::Site;
use crate::cancel::Cancel;
use crate::http::{Refusal, Reply};
use crate::line::{Played, RequestedLine, View};

/// The levels of rules in an answer. The page asks again to unfold more.
const DEPTH: usize = 3;
/// The most facts and legal moves of one state, together.
const MOST_TERMS: usize = 50_000;

#[derive(Deserialize)]
pub struct Question {
    #[serde(flatten)]
    line: RequestedLine,
    question: String,
    step: usize,
}

#[derive(Deserialize)]
pub struct Seated {
    #[serde(flatten)]
    line: RequestedLine,
    /// By role: an agent, or nothing for a person or for chance.
    agents: Vec<Option<String>>,
}

pub fn position(site: &Site, line: &RequestedLine, cancel: &Cancel) -> Reply {
    let cached = site.games.find(&line.sheet)?;
    let study = cached.studied()?;
    let drawing = &study.drawing;
    let (position, _) = line.follow(cached.game(&cancel.stop)?, &site.hidden, cancel)?;
    let view = line.view(&**position.game())?;
    let is_whole = view == View::Everything;
    let goals: Option<Vec<Vec<u8>>> = (is_whole || position.is_terminal())
        .then(|| position.roles().map(|role| position.scores(role).iter().collect()).collect());
    position.failure().map_or(Ok(()), |reason| Err(view.fault(&**position.game(), reason)))?;

    let shown = || position.roles().filter(|&role| view.shows(role));
    let terms =
        if is_whole { position.fact_terms() } else { shown().flat_map(|it| position.percept_terms(it)).collect() };
    if terms.len() + shown().map(|role| position.legal(role).len()).sum::<usize>() > MOST_TERMS {
        return Err(Refusal::faulty(format_args!("this state has more than {MOST_TERMS} facts and moves to show")));
    }
    let placed = Vec::from_iter(terms.iter().map(|term| drawing.fact(term)));
    // What a move would change depends on the state, so a role's own view goes by the move's name alone.
    let moves = |role| if is_whole { drawing.moves(&position, role) } else { drawing.moves_by_name(&position, role) };
    Ok(json!({
        "turn": is_whole.then(|| study.turn(&terms)).flatten().map(Role::index),
        "deciding": (is_whole && position.is_terminal()).then(|| drawing.deciding(&terms)),
        "facts": is_whole.then_some(&placed),
        "percepts": (!is_whole).then_some(&placed),
        "legal": Vec::from_iter(position.roles().map(|role| view.shows(role).then(|| moves(role)))),
        "goals": goals,
        "invalid_score": position.invalid_score().map(|score| score.to_string()),
        "terminal": position.is_terminal(),
    }))
}

pub fn history(site: &Site, line: &RequestedLine, cancel: &Cancel) -> Reply {
    let game = site.games.find(&line.sheet)?.game(&cancel.stop)?;
    let view = line.view(&*game)?;
    let (position, steps) = line.follow(game, &site.hidden, cancel)?;
    let deed = |played: &Played, role: Role| {
        let percepts = played.percepts.iter().flat_map(|by_role| &by_role[role.index()]);
        let mut percepts = Vec::from_iter(percepts.filter_map(|&it| position.game().percept_name(role, it)));
        percepts.sort_unstable();
        json!({
            "move": position.move_name(role, played.joint[role.index()]),
            "forced": played.forced[role.index()],
            "lapsed": played.given.lapses.contains(&role.index()),
            "percepts": percepts,
            "thought": played.given.thoughts.iter().find(|thought| thought.role == role.index()),
        })
    };
    let deeds = |played| Vec::from_iter(position.roles().map(|role| view.shows(role).then(|| deed(played, role))));
    Ok(json!({ "steps": Vec::from_iter(steps.iter().map(deeds)), "terminal": position.is_terminal() }))
}

pub fn why(site: &Site, Question { line, question, step }: &Question, cancel: &Cancel) -> Reply {
    let cached = site.games.find(&line.sheet)?;
    line.view(&*cached.game(&cancel.stop)?)?.must_be_everything("an answer")?;
    let mut inquiry = Inquiry::new(&cached.sheet)?;
    line.joints(&site.hidden, cancel)?.take(step.saturating_add(1)).try_for_each(|joint| inquiry.play(&joint.moves))?;
    Ok(json!(inquiry.why(question, *step, DEPTH)?))
}

/// The line as `ggp match --record` writes a match.
pub fn record(site: &Site, Seated { line, agents }: &Seated, cancel: &Cancel) -> Reply {
    let game = site.games.find(&line.sheet)?.game(&cancel.stop)?;
    line.view(&*game)?.must_be_everything("a record")?;
    let (position, steps) = line.follow(game, &site.hidden, cancel)?;
    let joints = Vec::from_iter(steps.into_iter().map(|step| step.joint));
    let agent = |role: Role| agents.get(role.index())?.as_deref();
    let record = BaseRecord::of_moves(position.game().clone(), &joints, agent).map_err(Refusal::faulty)?;
    Ok(json!({ "record": record }))
}
