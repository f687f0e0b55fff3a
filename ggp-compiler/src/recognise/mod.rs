//! Knowing a game again when it arrives with other names and in another order.
//!
//! 1. [`graph`] draws both sheets as graphs in which names and order have no part.
//! 2. [`pair_vertices`] pairs their vertices.
//! 3. [`mapping`] renames every rule as the pairs say, and compares it with its partner. Only this is trusted.
//! 4. [`renamed`] runs the known game under the new names.
//!
//! It errs towards no: a game that is missed costs speed, and a wrong one would lose the match.

mod graph;
mod mapping;
mod renamed;
mod scores;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

use ggp_core::{Game, Term};

use self::graph::Sheets;
use self::mapping::Mapping;
use self::renamed::Renamed;
use crate::rules::Rules;
use crate::support::isomorphism::{Partition, pair_vertices};
use crate::{Error, Sheet};

/// The most vertices and edges to visit in comparing two sheets.
const STEPS: u64 = 20_000_000;

/// Games that are ready to run, to be recognised by their rules.
///
/// A sheet is a known game if renaming its symbols gives the same rules. The order of rules and conditions, the names
/// of variables, and rules that play does not depend on may all differ. Scores, the order of the roles and which is `random`
/// may not.
///
/// ```
/// use ggp_compiler::{Repertoire, Sheet};
///
/// let rules = "(role solo) (legal solo wait) (<= terminal (true done)) (next done) (goal solo 100)";
/// let mut known = Repertoire::new();
/// known.add("patience", Sheet::parse("wait.kif", rules)?.load(None)?)?;
///
/// let arriving = "(goal me 100) (next end) (<= terminal (true end)) (legal me nap) (role me)";
/// let (name, game) = known.recognise(&Sheet::parse("start", arriving)?).unwrap();
/// assert_eq!((name, game.roles()[0].as_str()), ("patience", "me"));
/// assert!(known.recognise(&Sheet::parse("start", &arriving.replace("100", "0"))?).is_none());
/// # Ok::<(), ggp_compiler::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Repertoire {
    games: Vec<(String, Sheet, Arc<dyn Game>)>,
}

impl Repertoire {
    /// No games.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a game on any engine. It fails only if [`Game::rules`] is no valid sheet.
    pub fn add(&mut self, name: &str, game: Arc<dyn Game>) -> Result<(), Error> {
        self.games.push((name.to_owned(), Sheet::of(&*game)?, game));
        Ok(())
    }

    /// The first game with the rules of `sheet`: its name here, and the game with the text and the names of `sheet`.
    ///
    /// `None` may also mean that the comparison passed its limit, which counts steps and not time.
    pub fn recognise(&self, sheet: &Sheet) -> Option<(&str, Arc<dyn Game>)> {
        self.games.iter().find_map(|(name, known, game)| {
            let mapping = find_mapping(known.rules(), sheet.rules(), STEPS)?;
            let renamed: Arc<dyn Game> = Arc::new(Renamed::new(Arc::clone(game), known, sheet, &mapping));
            Some((name.as_str(), renamed))
        })
    }
}

impl fmt::Debug for Repertoire {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.games.iter().map(|(name, ..)| name)).finish()
    }
}

/// What gives each term of `known` the names of `arriving`, if the two are one game.
pub(crate) fn renamer(known: &Sheet, arriving: &Sheet) -> Option<impl Fn(Term) -> Option<Term>> {
    let symbols = renamed::symbols(known, &find_mapping(known.rules(), arriving.rules(), STEPS)?);
    Some(move |term| renamed::rename(&symbols, arriving, &term))
}

fn find_mapping(known: &Rules, arriving: &Rules, mut steps: u64) -> Option<Mapping> {
    if known.rules.len() != arriving.rules.len() {
        return None;
    }
    let sheets = Sheets::new(known, arriving)?;
    let mut spend = |taken: usize| {
        steps = steps.saturating_sub(taken as u64);
        (steps > 0).then_some(())
    };
    let mapping = Mapping::new(&sheets, &pair_vertices(&mut Partition::new(&sheets.graph, &mut spend)?)?);
    mapping.holds(known, arriving).then_some(mapping)
}
