//! The expressions that messages are made of.
//!
//! They stay text. With no tree there is no recursion, and a message takes little more memory than its bytes.

use std::fmt;
use std::str::FromStr;

use super::limits;

/// A name, or a list of terms in brackets: a move, a role or a rule.
///
/// It has single spaces and no comments, and names keep their case.
///
/// ```
/// use ggp_arena::protocol::Term;
///
/// let term: Term = "( Mark 1(row  2) )".parse()?;
/// assert_eq!(term.as_str(), "(Mark 1 (row 2))");
/// # Ok::<(), ggp_arena::protocol::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Term(String);

/// Why text is no term, message or reply.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseError {
    /// There is nothing but spaces and comments.
    #[error("there is no term")]
    Empty,
    /// The text ends inside a list.
    #[error("the bracket at byte {0} is never closed")]
    Unclosed(usize),
    /// A closing bracket, a control character or a second term.
    #[error("unexpected {found:?} at byte {at}")]
    #[non_exhaustive]
    Unexpected {
        /// Its first character.
        found: char,
        /// Where it starts.
        at: usize,
    },
    /// Brackets nest too deeply, at this byte.
    #[error("brackets nest more than {} deep at byte {}", limits::NESTING, .0)]
    TooDeep(usize),
    /// A list has too many items.
    #[error("a list has more than {} items", limits::ITEMS)]
    TooLong,
    /// The term does not have the form that the protocol gives it here.
    #[error("expected {expected}, found `{found}`")]
    #[non_exhaustive]
    Form {
        /// The right form.
        expected: &'static str,
        /// The start of what was there.
        found: String,
    },
}

impl ParseError {
    pub(super) fn form(expected: &'static str, found: &str) -> Self {
        Self::Form { expected, found: format!("{found:.80}") }
    }
}

impl Term {
    /// Reads one term and stops. What follows it may be anything.
    pub(super) fn first(text: &str) -> Result<Self, ParseError> {
        Tokens::new(text).term()?.ok_or(ParseError::Empty)
    }

    /// Reads every term, such as the sentences of a sheet in prefix syntax. `;` starts a comment.
    pub fn all(text: &str) -> Result<Vec<Self>, ParseError> {
        let mut tokens = Tokens::new(text);
        let mut terms = Vec::new();
        while let Some(term) = tokens.term()? {
            if terms.len() == limits::ITEMS {
                return Err(ParseError::TooLong);
            }
            terms.push(term);
        }
        Ok(terms)
    }

    /// The term as it is sent.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The names and variables in the term, from left to right.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.split(['(', ')', ' ']).filter(|name| !name.is_empty())
    }

    /// The same term with each name and variable replaced. `rename` must return a single name.
    #[must_use]
    pub(crate) fn rename<'a, S: AsRef<str>>(&'a self, mut rename: impl FnMut(&'a str) -> S) -> Self {
        let mut text = String::with_capacity(self.0.len());
        for (_, token) in Tokens::new(&self.0) {
            match token {
                "(" | ")" => push_token(&mut text, token),
                name => push_token(&mut text, rename(name).as_ref()),
            }
        }
        Self(text)
    }

    /// The items of a list, or `None` for a name.
    pub(crate) fn items(&self) -> Result<Option<Vec<Self>>, ParseError> {
        self.0.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).map(Self::all).transpose()
    }

    pub(super) fn is_list(&self) -> bool {
        self.0.starts_with('(')
    }

    /// Whether this is `word`, in any case.
    pub(super) fn is(&self, word: &str) -> bool {
        self.0.eq_ignore_ascii_case(word)
    }
}

impl FromStr for Term {
    type Err = ParseError;

    /// Reads exactly one term.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut tokens = Tokens::new(text);
        let term = tokens.term()?.ok_or(ParseError::Empty)?;
        tokens.next().map_or(Ok(term), |(at, token)| Err(unexpected(at, token)))
    }
}

impl AsRef<str> for Term {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

fn push_token(text: &mut String, token: &str) {
    if !(text.is_empty() || text.ends_with('(') || token == ")") {
        text.push(' ');
    }
    text.push_str(token);
}

fn unexpected(at: usize, token: &str) -> ParseError {
    ParseError::Unexpected { found: token.chars().next().unwrap_or_default(), at }
}

/// Brackets, names and control characters, each with its offset.
struct Tokens<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Tokens<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    /// The next term, or `None` at the end of the text.
    fn term(&mut self) -> Result<Option<Term>, ParseError> {
        let (mut text, mut open) = (String::new(), Vec::new());
        for (at, token) in self {
            match token {
                "(" if open.len() == limits::NESTING => return Err(ParseError::TooDeep(at)),
                "(" => open.push(at),
                ")" => _ = open.pop().ok_or_else(|| unexpected(at, token))?,
                _ if token.starts_with(char::is_control) => return Err(unexpected(at, token)),
                _ => {}
            }
            push_token(&mut text, token);
            if open.is_empty() {
                return Ok(Some(Term(text)));
            }
        }
        open.pop().map_or(Ok(None), |at| Err(ParseError::Unclosed(at)))
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = (usize, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        let mut rest = self.text[self.at..].trim_start();
        while rest.starts_with(';') {
            rest = rest.trim_start_matches(|character| !matches!(character, '\n' | '\r')).trim_start();
        }
        let ends_name = |c: char| matches!(c, '(' | ')' | ';') || c.is_whitespace() || c.is_control();
        let length = rest.find(ends_name).unwrap_or(rest.len()).max(rest.chars().next()?.len_utf8());
        let start = self.text.len() - rest.len();
        self.at = start + length;
        Some((start, &rest[..length]))
    }
}
