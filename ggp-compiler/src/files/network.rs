//! The file of a network that `default` has learned.
//!
//! Its weights are keyed by the terms of facts, so it outlives any layout of a state. It holds the rules too, by which it
//! knows its game under other names.

use std::collections::BTreeMap;
use std::path::Path;

use ggp_core::{Game, Term, Weights};
use rustc_hash::FxHashMap;
use serde_json::{Value, from_value, to_string};

use super::trained::{TrainedFile, contents, damaged};
use crate::{Compilation, Error, ErrorKind, Sheet, recognise};

const AGENT: &str = "default";
/// Of the knowledge, and of what its weights mean.
const VERSION: u64 = 1;

/// The weights in a file from `ggp train GAME default`, for `Auto::with_network`.
///
/// # Errors
///
/// The file cannot be read, is damaged, or is for another game. The names of the game's symbols may differ.
pub fn read(path: impl AsRef<Path>, game: &dyn Game) -> Result<Weights, Error> {
    Ok(on_bits(read_for(path.as_ref(), &Sheet::of(game)?)?, game.fact_bits()))
}

/// The same from the bytes of a file. A fault is the end of a sentence that begins with the file's name.
pub fn from_bytes(bytes: &[u8], game: &dyn Game) -> Result<Weights, String> {
    let sheet = Sheet::of(game).map_err(|error| format!("cannot be checked against the rules: {}", error.reason()))?;
    Ok(on_bits(parse(bytes, &sheet)?, game.fact_bits()))
}

/// The weights in a file, keyed by the facts of `sheet`. The errors are those of [`read`].
pub fn read_for(path: &Path, sheet: &Sheet) -> Result<Weights<Term>, Error> {
    let bytes = contents(path).map_err(|error| format!("cannot be read: {error}"));
    let refuse = |fault| Error::plain(ErrorKind::Fault, format_args!("the file `{}` {fault}", path.display()));
    bytes.and_then(|bytes| parse(&bytes, sheet)).map_err(refuse)
}

/// The text of a file, or `None` if it would be larger than [the limit](super::trained::LARGEST).
pub fn to_text(weights: &Weights, game: &dyn Game) -> Option<String> {
    let terms: FxHashMap<_, _> = game.fact_bits().into_iter().collect();
    let facts: BTreeMap<_, _> =
        weights.facts.iter().filter_map(|(bit, list)| Some((terms.get(bit)?.as_str(), list))).collect();
    let [rules, bias, outputs, facts] =
        [to_string(game.rules()), to_string(&weights.bias), to_string(&weights.outputs), to_string(&facts)]
            .map(Result::ok);
    let knowledge = format!(
        r#"{{"version":{VERSION},"matches":{},"rules":{},"bias":{},"outputs":{},"facts":{}}}"#,
        weights.matches, rules?, bias?, outputs?, facts?
    );
    TrainedFile::write(AGENT, game.rules(), &knowledge)
}

fn parse(bytes: &[u8], sheet: &Sheet) -> Result<Weights<Term>, String> {
    let file = TrainedFile::open(AGENT, bytes)?;
    let mut all: Value = serde_json::from_str(&file.text).map_err(damaged)?;
    let mut take = |key: &str| {
        let value = all.pointer_mut(&format!("/knowledge/{key}")).map(Value::take);
        value.ok_or_else(|| damaged(format_args!("missing field `{key}`")))
    };
    match from_value(take("version")?).map_err(damaged)? {
        VERSION => {}
        version => return Err(format!("has a network of version {version}, and this release reads version {VERSION}")),
    }
    let facts: BTreeMap<String, Vec<f32>> = from_value(take("facts")?).map_err(damaged)?;
    let mut weights = Weights {
        matches: from_value(take("matches")?).map_err(damaged)?,
        facts: facts.into_iter().map(|(fact, list)| (Term::from(&fact), list)).collect(),
        bias: from_value(take("bias")?).map_err(damaged)?,
        outputs: from_value(take("outputs")?).map_err(damaged)?,
    };
    if let Err(other_game) = file.is_for(sheet.text()) {
        let rules: String = from_value(take("rules")?).map_err(damaged)?;
        let known = Sheet::parse("its rules", &rules).map_err(|error| damaged(error.reason()))?;
        weights = weights.rekeyed(recognise::renamer(&known, sheet).ok_or(other_game)?);
    }
    let roles = sheet.rules().roles.len();
    let is_sound = weights.is_sound(roles, roles - usize::from(sheet.rules().chance().is_some()));
    is_sound
        .then_some(weights)
        .ok_or_else(|| damaged("its lists of weights have the wrong lengths, or a number beyond 10^6"))
}

fn on_bits(weights: Weights<Term>, fact_bits: Vec<(usize, Term)>) -> Weights {
    let bits: FxHashMap<_, _> = fact_bits.into_iter().map(|(bit, fact)| (fact, bit)).collect();
    weights.rekeyed(|fact| bits.get(&fact).copied())
}

impl Compilation {
    /// Builds a trained network into the game, so that the agent `default` plays with it. The errors are those of [`read`].
    pub fn with_network(mut self, path: impl AsRef<Path>) -> Result<Self, Error> {
        self.program.network = Some(on_bits(read_for(path.as_ref(), &self.sheet)?, self.program.fact_bits()));
        Ok(self)
    }
}
