//! What the editor asks: the static checks, a game to play, and the faults that show in random play.

use std::time::{Duration, Instant};

use ggp_compiler::{Allowance, Error, Exploration, Finding, Sheet};
use ggp_runtime::{Position, Role, Stop};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::cancel::Cancel;
use crate::diagnostic::Diagnostic;
use crate::game_cache::{CachedGame, GameCache};
use crate::http::{Refusal, Reply};
use crate::line::View;
use crate::study::Study;

/// Most games compile in this time, and are then studied faster.
const WAIT_FOR_TAPE: Duration = Duration::from_millis(700);
const FIRST_STATE: Duration = Duration::from_secs(2);
const BLAMING_STEPS: usize = 500_000;
/// The defaults of `ggp check`.
const EXPLORED_MOVES: u64 = 200_000;
const EXPLORING: Duration = Duration::from_secs(3);

#[derive(Deserialize)]
pub struct Source {
    name: String,
    text: String,
}

#[derive(Deserialize)]
pub struct Loaded {
    pub sheet: String,
}

pub fn check(Source { name, text }: &Source) -> Value {
    let checked = Sheet::parse(name, text);
    let messages = checked.as_ref().map_or_else(Error::messages, Sheet::warnings);
    json!({ "diagnostics": Vec::from_iter(messages.iter().map(Diagnostic::from)) })
}

pub fn load(games: &GameCache, Source { name, text }: &Source, cancel: &Cancel) -> Reply {
    let cached = games.add(Sheet::parse(name, text)?);
    if cached.study.get().is_none() {
        cached.loader.wait(WAIT_FOR_TAPE, || !cancel.stop.is_raised());
        // The tape may have come while the interpreter was failing.
        begin(&cached, cancel).or_else(|refusal| cached.on_tape().map(drop).ok_or(refusal))?;
        let game = cached.game(&cancel.stop)?;
        let study = Study::new(&*game, &cached.sheet, &cancel.stop);
        if !cancel.stop.is_raised() {
            cached.study.get_or_init(|| study);
        }
    }
    let game = cached.game(&cancel.stop)?;
    Ok(json!({
        "sheet": cached.id,
        "roles": game.roles(),
        "chance": game.chance().map(Role::index),
        "has_percepts": game.has_percepts(),
        "boards": cached.study.get().map(|study| study.drawing.describe()),
        "waiting_moves": cached.study.get().map(|study| &study.waiting_moves),
    }))
}

/// Works out the first state, so that a sheet which explodes there says so soon.
fn begin(cached: &CachedGame, cancel: &Cancel) -> Result<(), Refusal> {
    let attempt = |stop: &Stop| {
        let position = Position::new(cached.game(stop)?);
        position.failure().map_or(Ok(()), |reason| Err(View::Everything.fault(&**position.game(), reason)))
    };
    cancel.within(FIRST_STATE, attempt).unwrap_or_else(|| {
        // An interpreter that is cancelled names no rule, but a grounder that runs out of work names the costliest.
        let allowance = Allowance::new().with_work(BLAMING_STEPS).with_stop(cancel.stop.clone());
        let mut blame = cached.sheet.ground_rules(&allowance).map_or_else(|it| (&it).into(), |_| Diagnostic::plain(""));
        blame.message = format!("the first state takes more than {FIRST_STATE:?} to work out");
        Err(blame.into())
    })
}

pub fn explore(games: &GameCache, Loaded { sheet }: &Loaded, cancel: &Cancel) -> Reply {
    let cached = games.find(sheet)?;
    let (game, deadline) = (cached.game(&cancel.stop)?, Instant::now() + EXPLORING);
    let is_enough = |it: &Exploration| {
        it.steps.max(it.matches) >= EXPLORED_MOVES || Instant::now() > deadline || cancel.stop.is_raised()
    };
    let explored = ggp_compiler::explore(&*game, 0, is_enough);
    let describe = |finding: &Finding| {
        let diagnostic = cached.sheet.explain(finding).map_or_else(|it| Diagnostic::from(&it), |it| (&it).into());
        json!({ "diagnostic": diagnostic, "line": finding.moves })
    };
    let refusal = cached.loader.outcome().and_then(Result::err);
    Ok(json!({
        "matches": explored.matches,
        "faults": Vec::from_iter(explored.findings.iter().map(describe)),
        "engine": game.engine().to_string(),
        "ungrounded": refusal.as_ref().map(Diagnostic::from),
    }))
}
