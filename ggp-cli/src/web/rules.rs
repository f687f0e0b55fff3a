//! What the editor asks: the static checks, a game to play, and the faults that show in random play.

use std::time::{Duration, Instant};

use ggp_compiler::{Allowance, Exploration, Finding, Sheet};
use ggp_runtime::{Position, Role, Stop};
use serde::Deserialize;
use serde_json::{Value, json};

use super::cancel::Cancel;
use super::diagnostic::Diagnostic;
use super::drawing::Drawing;
use super::http::Refusal;
use super::routes::Reply;
use super::shelf::{Shelf, Shelved};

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
    sheet: String,
}

pub fn check(Source { name, text }: &Source) -> Value {
    let rendered: Vec<String> = match Sheet::parse(name, text) {
        Ok(sheet) => sheet.warnings().iter().map(ToString::to_string).collect(),
        Err(error) => error.to_string().split("\n\n").map(str::to_owned).collect(),
    };
    json!({ "diagnostics": Vec::from_iter(rendered.iter().map(|it| Diagnostic::of(it))) })
}

pub fn load(shelf: &Shelf, Source { name, text }: &Source, cancel: &Cancel) -> Reply {
    let shelved = shelf.add(Sheet::parse(name, text)?);
    if shelved.drawing.get().is_none() {
        shelved.wait_for_tape(WAIT_FOR_TAPE, &cancel.stop);
        // The tape may have come while the interpreter was failing.
        begin(&shelved, cancel).or_else(|refusal| shelved.on_tape().map(drop).ok_or(refusal))?;
        let game = shelved.game(&cancel.stop)?;
        let drawing = Drawing::find(&*game, &shelved.sheet, &cancel.stop);
        if !cancel.stop.is_raised() {
            shelved.drawing.get_or_init(|| drawing);
        }
    }
    let game = shelved.game(&cancel.stop)?;
    Ok(json!({
        "sheet": shelved.id,
        "roles": game.roles(),
        "chance": game.chance().map(Role::index),
        "has_percepts": game.has_percepts(),
        "boards": shelved.drawing.get().map(Drawing::describe),
    }))
}

/// Works out the first state, so that a sheet which explodes there says so soon.
fn begin(shelved: &Shelved, cancel: &Cancel) -> Result<(), Refusal> {
    let attempt = |stop: &Stop| Position::new(shelved.game(stop)?).failure().map(Refusal::faulty).map_or(Ok(()), Err);
    cancel.within(FIRST_STATE, attempt).unwrap_or_else(|| {
        // An interpreter that is cancelled names no rule, but a grounder that runs out of work names the costliest.
        let allowance = Allowance::new().with_work(BLAMING_STEPS).with_stop(cancel.stop.clone());
        let blame = shelved.sheet.ground_rules(&allowance).err().map(|error| error.to_string()).unwrap_or_default();
        let place = blame.split_once('\n').unwrap_or_default().1;
        Err(Refusal::faulty(format_args!("the first state takes more than {FIRST_STATE:?} to work out\n{place}")))
    })
}

pub fn explore(shelf: &Shelf, Loaded { sheet }: &Loaded, cancel: &Cancel) -> Reply {
    let shelved = shelf.find(sheet)?;
    let (game, deadline) = (shelved.game(&cancel.stop)?, Instant::now() + EXPLORING);
    let is_enough = |it: &Exploration| {
        it.steps.max(it.matches) >= EXPLORED_MOVES || Instant::now() > deadline || cancel.stop.is_raised()
    };
    let explored = ggp_compiler::explore(&*game, 0, is_enough);
    let describe = |finding: &Finding| {
        let rendered = shelved.sheet.explain(finding).map_or_else(|it| it.to_string(), |it| it.to_string());
        json!({ "diagnostic": Diagnostic::of(&rendered), "line": finding.moves })
    };
    let refusal = shelved.tape.get().and_then(|tape| Some(tape.as_ref().err()?.to_string()));
    Ok(json!({
        "matches": explored.matches,
        "faults": Vec::from_iter(explored.findings.iter().map(describe)),
        "engine": game.engine().to_string(),
        "ungrounded": refusal.as_deref().map(Diagnostic::of),
    }))
}
