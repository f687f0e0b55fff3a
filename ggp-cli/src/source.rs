//! From the GAME argument to a rule sheet, and from there to a game.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use ggp_arena::hosting::{LoadOrder, Loader, Slots};
use ggp_compiler::{Allowance, Sheet};
use ggp_games::Bundled;
use ggp_runtime::{Engine, Game, Stop};

use crate::args::{EngineArg, GameArg};
use crate::failure::Failure;
use crate::output::note;
use crate::progress::Progress;

/// The game that the arguments name, ready to run.
pub fn load(game: &GameArg, engine: &EngineArg) -> Result<Arc<dyn Game>, Failure> {
    load_sheet(&sheet_for_play(game)?, engine)
}

/// The same, but if `auto` is not ready in a moment, this gives the interpreter, and the faster engine on its way.
pub fn load_at_once(game: &GameArg, engine: &EngineArg) -> Result<(Arc<dyn Game>, Option<Loader>), Failure> {
    const PATIENCE: Duration = Duration::from_millis(500);
    let sheet = sheet_for_play(game)?;
    if engine.get().is_some() || engine.verbose {
        return Ok((load_sheet(&sheet, engine)?, None));
    }
    let (allowance, stop, compilers) = (Allowance::new(), Stop::new(), Slots::new(1));
    let loader =
        Loader::start(LoadOrder { sheet: sheet.clone(), allowance, stop, compilers, simd: None }, |_| None, drop);
    Ok(match loader.wait(PATIENCE, || true) {
        Some(game) => (game, None),
        None => (sheet.load(Some(Engine::Interpreter))?, Some(loader)),
    })
}

fn sheet_for_play(game: &GameArg) -> Result<Sheet, Failure> {
    let sheet = sheet(game)?;
    for warning in sheet.warnings().iter().filter(|warning| warning.is_about_percepts()) {
        note(format_args!("{warning}\n"));
    }
    Ok(sheet)
}

/// The game of a sheet, with a word on progress if that takes long.
pub fn load_sheet(sheet: &Sheet, engine: &EngineArg) -> Result<Arc<dyn Game>, Failure> {
    let mut progress = Progress::new(engine.verbose);
    let game = sheet.load_with(engine.get(), &mut |event| progress.show(event))?;
    let reason = match (engine.get(), game.engine()) {
        (Some(_), _) if engine.is_for_lanes => "since the interpreter has no lanes",
        (Some(_), _) => "as asked",
        (None, Engine::Interpreter) => "since the game does not ground to faster code",
        (None, _) => "since the game grounds, and `compiled` would wait for rustc",
    };
    if engine.verbose {
        note(format_args!("engine: {}, {reason}", game.engine()));
    }
    Ok(game)
}

/// The checked rule sheet that GAME names.
pub fn sheet(GameArg { game, constants }: &GameArg) -> Result<Sheet, Failure> {
    let sheet = match bundled_as(game)? {
        Some(bundled) => Sheet::parse(&format!("{}.kif", bundled.name), bundled.rules)?,
        None => Sheet::read(game)?,
    };
    Ok(sheet.with_constants(constants.iter().cloned())?)
}

/// The bundled game that GAME names, or `None` if it names a file. A file wins over a bundled game, but a folder does not.
pub fn bundled_as(game: &Path) -> Result<Option<&'static Bundled>, Failure> {
    let is_bare_name = game.extension().is_none() && game.parent() == Some(Path::new(""));
    match game.to_str() {
        Some(name) if is_bare_name && (!game.exists() || game.is_dir() && ggp_games::find(name).is_some()) => {
            bundled(name).map(Some).map_err(|hint| Failure::input(format!("no file or bundled game {hint}")))
        }
        _ => Ok(None),
    }
}

/// The bundled game called `name`, or else the end of a sentence that says what there is instead.
pub fn bundled(name: &str) -> Result<&'static Bundled, String> {
    ggp_games::find(name).ok_or_else(|| {
        let names: Vec<_> = ggp_games::ALL.iter().map(|game| game.name).collect();
        let likeness = |known: &str| strsim::jaro_winkler(&name.to_lowercase(), known);
        let closest = names.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let help = match closest.filter(|known| likeness(known) > 0.8) {
            Some(known) => format!("did you mean `{known}`?"),
            None => format!("the bundled games are {}", names.join(", ")),
        };
        format!("is called `{name}`\n  = help: {help}")
    })
}
