//! The file of a network that `default` has learned.
//!
//! Its weights are keyed by the terms of facts, so it outlives any layout of a state. It holds the rules too, by which it
//! knows its game under other names.

use std::collections::BTreeMap;
use std::path::Path;

use ggp_core::{Game, Pattern, Term, Weights};
use rustc_hash::FxHashMap;
use serde_json::{Value, from_value, to_string};

use super::trained::{TrainedFile, contents, damaged};
use crate::{Compilation, Error, ErrorKind, Sheet, recognise};

const AGENT: &str = "default";
/// Of the knowledge, and of what its weights mean.
const VERSION: u64 = 2;

/// A pattern in a file: its family, each fact with its offset, and its tables.
type StoredPattern = (usize, Vec<(String, u16)>, Vec<Vec<i16>>);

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
pub fn to_text<'a>(weights: &'a Weights, game: &dyn Game) -> Option<String> {
    let terms: FxHashMap<_, _> = game.fact_bits().into_iter().collect();
    let facts: BTreeMap<_, _> =
        weights.facts.iter().filter_map(|(bit, list)| Some((terms.get(bit)?.as_str(), list))).collect();
    let pattern = |Pattern { family, facts, tables }: &'a Pattern| {
        let named = facts.iter().filter_map(|(bit, offset)| Some((terms.get(bit)?.as_str(), offset)));
        (family, Vec::from_iter(named), tables)
    };
    let fields = [
        ("version", to_string(&VERSION)),
        ("matches", to_string(&weights.matches)),
        ("rules", to_string(game.rules())),
        ("playout_share", to_string(&weights.playout_share)),
        ("bias", to_string(&weights.bias)),
        ("outputs", to_string(&weights.outputs)),
        ("facts", to_string(&facts)),
        ("patterns", to_string(&Vec::from_iter(weights.patterns.iter().map(pattern)))),
    ];
    let fields = fields.into_iter().map(|(key, json)| Some(format!(r#""{key}":{}"#, json.ok()?)));
    let knowledge = format!("{{{}}}", fields.collect::<Option<Vec<_>>>()?.join(","));
    TrainedFile::write(AGENT, game.rules(), &knowledge)
}

fn parse(bytes: &[u8], sheet: &Sheet) -> Result<Weights<Term>, String> {
    let file = TrainedFile::open(AGENT, bytes)?;
    let mut all: Value = serde_json::from_str(&file.text).map_err(damaged)?;
    let mut take = |key: &str| {
        let value = all.pointer_mut(&format!("/knowledge/{key}")).map(Value::take);
        value.ok_or_else(|| damaged(format_args!("missing field `{key}`")))
    };
    let (patterns, playout_share): (Vec<StoredPattern>, _) = match from_value(take("version")?).map_err(damaged)? {
        1 => Default::default(),
        VERSION => {
            (from_value(take("patterns")?).map_err(damaged)?, from_value(take("playout_share")?).map_err(damaged)?)
        }
        version => {
            return Err(format!("has a network of version {version}, and this release reads up to version {VERSION}"));
        }
    };
    let pattern = |(family, facts, tables): StoredPattern| Pattern {
        family,
        facts: facts.iter().map(|(fact, offset)| (Term::from(fact), *offset)).collect(),
        tables,
    };
    let facts: BTreeMap<String, Vec<f32>> = from_value(take("facts")?).map_err(damaged)?;
    let mut weights = Weights {
        matches: from_value(take("matches")?).map_err(damaged)?,
        facts: facts.into_iter().map(|(fact, list)| (Term::from(&fact), list)).collect(),
        bias: from_value(take("bias")?).map_err(damaged)?,
        outputs: from_value(take("outputs")?).map_err(damaged)?,
        patterns: patterns.into_iter().map(pattern).collect(),
        playout_share,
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
        let weights = on_bits(read_for(path.as_ref(), &self.sheet)?, self.program.fact_bits());
        if !self.program.period().is_multiple_of(weights.outputs.len() / (self.program.roles.len() + 1)) {
            let fault = damaged("its outputs do not fit the steps of a turn");
            return Err(Error::plain(ErrorKind::Fault, format_args!("the file `{}` {fault}", path.as_ref().display())));
        }
        self.program.network = Some(weights);
        Ok(self)
    }
}
