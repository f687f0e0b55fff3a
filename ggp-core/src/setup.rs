//! Positions that are set up from facts, and not reached by play.

use std::{error, fmt};

use crate::Term;

/// Reads a list of facts in GDL, as a state prints them, in any case and spacing. A `;` starts a comment.
///
/// The list may stand in brackets, as it does in a match record. It may also be copied from a rule sheet, with every
/// fact inside an `init` or a `true`.
///
/// ```
/// let facts = ggp_core::parse_facts("(cell 1 1 X) ; the corner\n done")?;
/// assert_eq!(facts, ["(cell 1 1 x)", "done"]);
/// assert!(ggp_core::parse_facts("(cell 1 1 x").is_err());
/// # Ok::<(), ggp_core::PositionError>(())
/// ```
///
/// # Errors
///
/// Something in the text is no term.
pub fn parse_facts(text: &str) -> Result<Vec<Term>, PositionError> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let lines = text.split(['\n', '\r']).map(|line| line.split(';').next().unwrap_or_default());
    let text = lines.collect::<Vec<_>>().join("\n");
    let inside = |text: &str| Some(text.trim_end().strip_suffix(')')?.replacen('(', " ", 1));
    let is_list = text.trim_start().strip_prefix('(').is_some_and(|rest| rest.trim_start().starts_with(['(', ')']));
    let facts = split(&inside(&text).filter(|_| is_list).unwrap_or(text))?;
    let is_wrapped = facts.iter().all(|fact| matches!(fact.name(), "init" | "true") && fact.args().len() == 1);
    Ok(if is_wrapped { facts.iter().map(|fact| fact.args()[0].clone()).collect() } else { facts })
}

fn split(text: &str) -> Result<Vec<Term>, PositionError> {
    let (mut facts, mut rest) = (Vec::new(), text.trim_start());
    while !rest.is_empty() {
        let mut depth = 0;
        let closes = |character| {
            depth += i64::from(character == '(') - i64::from(character == ')');
            depth <= 0
        };
        let length = match rest.starts_with(['(', ')']) {
            true => rest.find(closes).map(|last| last + 1),
            false => rest.find(|character: char| character.is_whitespace() || "()".contains(character)),
        };
        let (fact, after) = rest.split_at(length.unwrap_or(rest.len()));
        facts.push(Term::parse(fact).ok_or_else(|| PositionError::Unreadable {
            line: 1 + text[..text.len() - rest.len()].matches('\n').count(),
            text: fact.lines().next().unwrap_or_default().trim().to_owned(),
        })?);
        rest = after.trim_start();
    }
    Ok(facts)
}

/// Why some facts make no state of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PositionError {
    /// Some text is no term.
    Unreadable {
        /// The line on which it starts, from 1.
        line: usize,
        /// The text, up to the end of that line.
        text: String,
    },
    /// No state of the game can have this fact.
    UnknownFact(Term),
    /// The engine relies on a proof that no state has all of some facts and none of some others.
    Impossible {
        /// Facts that were given.
        with: Vec<Term>,
        /// Facts that were not.
        without: Vec<Term>,
    },
    /// An ending holds that the last move cannot have brought about, so play would have stopped before it.
    AlreadyOver {
        /// The ending, in GDL.
        ending: String,
    },
}

impl fmt::Display for PositionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable { line, text } => write!(f, "line {line}: `{text:.200}` is not a fact in GDL"),
            Self::UnknownFact(fact) => write!(f, "`{fact:.200}` is not a fact that this game can have"),
            Self::Impossible { with, without } => match (&with[..], &without[..]) {
                ([_], []) => write!(f, "no state of this game has {}", list(with, "and")),
                (_, []) => write!(f, "no state of this game has {} together", list(with, "and")),
                ([], _) => write!(f, "every state of this game has {}", list(without, "or")),
                _ => write!(f, "every state that has {} also has {}", list(with, "and"), list(without, "or")),
            },
            Self::AlreadyOver { ending } => {
                write!(f, "`{ending:.200}` holds, so the game would have ended a step before this turn")
            }
        }
    }
}

impl error::Error for PositionError {}

fn list(facts: &[Term], conjunction: &str) -> String {
    const MOST_LISTED: usize = 6;
    let mut items: Vec<_> = facts.iter().take(MOST_LISTED).map(|fact| format!("`{fact:.200}`")).collect();
    items.extend((facts.len() > MOST_LISTED).then(|| format!("{} more", facts.len() - MOST_LISTED)));
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn facts_are_read_as_people_save_them() {
        for text in [
            "(at 1 (b c)) done",
            "\u{feff}; A puzzle.\r\n(AT 1\t(b c))\r\nDone\r\n",
            "; A puzzle.\r(at 1(b c))done",
            "( ( at 1 ( b c ) ) done )",
            "(init (at 1 (b c)))\n(init done)",
            "(true (at 1 (b c))) (true done)",
        ] {
            assert_eq!(parse_facts(text).unwrap(), ["(at 1 (b c))", "done"], "{text:?}");
        }
        assert_eq!([parse_facts(" \n"), parse_facts("( )")], [Ok(Vec::new()), Ok(Vec::new())]);
    }

    #[test]
    fn a_fault_has_its_line() {
        for (text, line, fault) in [("a\n(b c\n(d)", 2, "(b c"), ("(a))\n", 1, ")"), ("a\r\n\r\n()", 3, "()")] {
            assert_eq!(parse_facts(text), Err(PositionError::Unreadable { line, text: fault.to_owned() }));
        }
    }
}
