//! A saved match. As text it is a list of terms, and `serde` gives the same fields:
//!
//! ```text
//! (ggp-match 1)
//! (rules 5d1e6a0c9b7f3e21)
//! (start (control x))
//! (step (mark 2 2) noop)
//! (end (cell 2 2 x) (control o))
//! ```
//!
//! Loading plays the steps from the start, and they must lead to the end. That shows most damage, and any truncation.

use std::fmt;
use std::str::FromStr;

use super::{Generated, Match, State};
use crate::{PlayError, PositionError, Term, parse_facts};

const VERSION: u32 = 1;

/// Why a saved [`Match`] was not loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// It is something else.
    #[error("this is not a saved match")]
    NotAMatch,
    /// A later ggp saved it, in this version of the format.
    #[error("the match was saved in version {0} of the format, and this ggp knows only version {VERSION}")]
    Version(u32),
    /// It was saved under other rules. See [`Match::parse_under_new_rules`].
    #[error("the match was saved from another game, or under other rules")]
    OtherRules,
    /// A part is missing, or cannot be read.
    #[error("the saved match is damaged: {0}")]
    Damaged(String),
    /// The state in which it begins is refused.
    #[error("the saved match cannot start: {0}")]
    Start(PositionError),
    /// A joint move, counted from 1, cannot be played.
    #[error("step {0} of the saved match cannot be played: {1}")]
    Step(usize, PlayError),
    /// Its moves lead to another state than the one that was saved.
    #[error("the moves of the saved match do not lead to its last state")]
    End,
}

#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Save {
    version: u32,
    rules: String,
    start: Vec<Term>,
    steps: Vec<Vec<Term>>,
    end: Vec<Term>,
}

impl Save {
    pub(super) fn of<G: Generated>(saved: &Match<G>) -> Self {
        let facts = |state: &State<G>| state.facts().map(|fact| fact.term().clone()).collect();
        let steps = saved.history().iter().map(|joint| joint.as_ref().iter().map(|it| it.term().clone()).collect());
        Self {
            version: VERSION,
            rules: fingerprint(G::default().rules()),
            start: facts(&saved.states()[0]),
            steps: steps.collect(),
            end: facts(saved.state()),
        }
    }

    fn parse(text: &str) -> Result<Self, LoadError> {
        let first = text.find(')').and_then(|end| parse_facts(&text[..=end]).ok()?.pop());
        let version = first.filter(|term| term.name() == "ggp-match").and_then(|it| it.args().first()?.parse().ok());
        let version = known_version(version.ok_or(LoadError::NotAMatch)?)?;
        let terms = parse_facts(text).map_err(|error| LoadError::Damaged(error.to_string()))?;
        let [_, rules, start, steps @ .., end] = &terms[..] else {
            return Err(LoadError::Damaged("it is cut short".to_owned()));
        };
        let args = |term: &Term, name: &str| match term.name() == name {
            true => Ok(term.args().to_vec()),
            false => Err(LoadError::Damaged(format!("it has `{term:.80}` where `{name}` belongs"))),
        };
        Ok(Self {
            version,
            rules: args(rules, "rules")?.iter().map(Term::as_str).collect(),
            start: args(start, "start")?,
            steps: steps.iter().map(|step| args(step, "step")).collect::<Result<_, _>>()?,
            end: args(end, "end")?,
        })
    }

    pub(super) fn load<G: Generated>(&self) -> Result<Match<G>, LoadError> {
        known_version(self.version)?;
        if self.rules == fingerprint(G::default().rules()) { self.replay() } else { Err(LoadError::OtherRules) }
    }

    fn replay<G: Generated>(&self) -> Result<Match<G>, LoadError> {
        let mut loaded = Match::starting_at(State::from_terms(&self.start).map_err(LoadError::Start)?);
        for (step, number) in self.steps.iter().zip(1..) {
            let joint = G::default().play_text(&mut { *loaded.state() }, step);
            joint.and_then(|joint| loaded.play(&joint)).map_err(|error| LoadError::Step(number, error))?;
        }
        if State::from_terms(&self.end).as_ref() == Ok(loaded.state()) { Ok(loaded) } else { Err(LoadError::End) }
    }
}

fn known_version(version: u32) -> Result<u32, LoadError> {
    if version == VERSION { Ok(version) } else { Err(LoadError::Version(version)) }
}

/// FNV-1a over the words and brackets of a sheet, whatever their case and spacing, and without its comments.
///
/// Saves hold it, so it must never change.
fn fingerprint(rules: &str) -> String {
    let code = rules.lines().map(|line| line.split([';', '%']).next().unwrap_or_default().to_lowercase());
    let spaced = code.collect::<Vec<_>>().join(" ").replace('(', " ( ").replace(')', " ) ");
    let bytes = spaced.split_whitespace().flat_map(|word| word.bytes().chain([b' ']));
    let hash =
        bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("{hash:016x}")
}

impl<G: Generated> Match<G> {
    /// Loads a match that was saved before the rule sheet was edited, if its moves are still legal and lead to the same
    /// state. `parse` would refuse it, unless only comments and spacing have changed.
    ///
    /// # Errors
    ///
    /// The text is no saved match, or these rules play it differently.
    pub fn parse_under_new_rules(text: &str) -> Result<Self, LoadError> {
        Save::parse(text)?.replay()
    }
}

impl<G: Generated> FromStr for Match<G> {
    type Err = LoadError;

    fn from_str(text: &str) -> Result<Self, LoadError> {
        Save::parse(text)?.load()
    }
}

impl<G: Generated> fmt::Display for Match<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Save { version, rules, start, steps, end } = Save::of(self);
        writeln!(f, "(ggp-match {version})\n(rules {rules})")?;
        let lines = [("start", start)].into_iter().chain(steps.into_iter().map(|step| ("step", step)));
        lines.chain([("end", end)]).try_for_each(|(name, terms)| {
            writeln!(f, "({name}{})", terms.iter().map(|term| format!(" {term}")).collect::<String>())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::fingerprint;

    #[test]
    fn a_fingerprint_follows_the_rules_and_not_their_layout() {
        // FNV-1a of "( role a ) ", from another implementation.
        assert_eq!(fingerprint("(role a)"), "b2773f8b70c5988b");
        assert_eq!(fingerprint("; Mine.\n( ROLE\n\ta ) ; The only one."), fingerprint("(role a)"));
        assert_ne!(fingerprint("(role a b)"), fingerprint("(role ab)"));
    }
}
