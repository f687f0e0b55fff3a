//! A first pass, with no recursion, that makes the text safe to parse.
//!
//! It bounds the nesting and the words. It also blames the bracket that was left open, where a parser would blame the end of the file.

use super::{limits, semicolons};
use crate::diagnostics::render::Diagnostic;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    Prefix,
    Infix,
}

impl Syntax {
    /// Infix if a name leads up to the first bracket, as in `role(`, or a `:-` comes before it.
    pub(super) fn of(text: &str) -> Self {
        let mut code = code(text, Self::Infix).map_while(Result::ok);
        let mut previous = ' ';
        let syntax = code.find_map(|(_, character)| match (std::mem::replace(&mut previous, character), character) {
            (':', '-') => Some(Self::Infix),
            (before, '(') => Some(if before.is_alphanumeric() { Self::Infix } else { Self::Prefix }),
            _ => None,
        });
        syntax.unwrap_or(Self::Prefix)
    }
}

/// The length of the comment lines that open a sheet. Even in a prefix sheet they may start with `%`.
pub(super) fn banner_length(text: &str) -> usize {
    let is_banner = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with(['%', ';']);
    text.split_inclusive('\n').take_while(is_banner).map(str::len).sum()
}

/// The characters outside comments, with their offsets.
fn code(text: &str, syntax: Syntax) -> impl Iterator<Item = Result<(usize, char), Diagnostic>> {
    let mut next = banner_length(text);
    std::iter::from_fn(move || {
        let (at, rest) = (next, &text[next..]);
        let first = rest.chars().next()?;
        let (length, character) = if first == ';' || (first == '%' && syntax == Syntax::Infix) {
            (rest.find('\n').unwrap_or(rest.len()), ' ')
        } else if let Some(comment) = rest.strip_prefix("#|") {
            let Some(length) = comment.find("|#") else {
                let fault = Diagnostic::error("this comment is never closed").at(at..at + 2, "opened here");
                return Some(Err(fault.help("end it with `|#`")));
            };
            (length + "#||#".len(), ' ')
        } else {
            (first.len_utf8(), first)
        };
        next += length;
        Some(Ok((at, character)))
    })
}

/// Where each comment below the banner starts.
pub(super) fn comments(text: &str, syntax: Syntax) -> impl Iterator<Item = usize> {
    code(text, syntax).map_while(Result::ok).filter(|&(at, code)| !text[at..].starts_with(code)).map(|(at, _)| at)
}

pub(super) fn check(text: &str, syntax: Syntax) -> Result<(), Vec<Diagnostic>> {
    let mut open = Vec::new();
    let mut faults = Vec::new();
    // In an outer list, a sentence that lacks a bracket takes the list's. A rule inside it gives it away.
    let mut holds_a_rule = None;
    for found in code(text, syntax) {
        match found.map_err(|fault| vec![fault])? {
            (at, '(') if open.len() == limits::NESTING => return Err(vec![too_deep(at)]),
            (at, '(') => {
                if let (None, [_, sentence, ..]) = (holds_a_rule, &open[..]) {
                    holds_a_rule = text[at..].starts_with("(<=").then_some(*sentence);
                }
                open.push(at);
            }
            (at, ')') if open.pop().is_none() && faults.len() < limits::NESTING => faults.push(unopened(at)),
            (at, character) if is_binary(character) => return Err(vec![binary(at, character)]),
            _ => {}
        }
    }
    if let ([outer], Some(sentence)) = (&mut open[..], holds_a_rule)
        && text[*outer + 1..].trim_start().starts_with(['(', ';'])
    {
        *outer = sentence;
    }
    // Later sentences nest inside an unclosed one and balance, so what stays open is what lacks a bracket.
    open.dedup_by(|later, earlier| !text[*earlier..*later].contains('\n'));
    faults.extend(open.into_iter().map(|at| unclosed(text, syntax, at)));
    if faults.is_empty() { check_words(text, syntax).map_err(|fault| vec![fault]) } else { Err(faults) }
}

fn check_words(text: &str, syntax: Syntax) -> Result<(), Diagnostic> {
    let (mut count, mut start) = (0, None);
    for (at, character) in code(text, syntax).map_while(Result::ok) {
        let is_operator = syntax == Syntax::Infix && ",&|~:".contains(character);
        let is_letter = !(is_operator || character.is_whitespace() || "()\u{feff}\u{200b}\u{1a}".contains(character));
        count += usize::from(character == '(' || (is_operator && character == '~') || (is_letter && start.is_none()));
        start = is_letter.then(|| start.unwrap_or(at));
        let message = match start {
            _ if count > limits::WORDS => {
                format!("this sheet has more names and lists than the limit of {}", limits::WORDS)
            }
            Some(start) if at + character.len_utf8() - start > limits::WORD_LENGTH => {
                format!("a name is longer than the limit of {} bytes", limits::WORD_LENGTH)
            }
            _ => continue,
        };
        let place = start.unwrap_or(at);
        return Err(Diagnostic::error(message).at(place..place, "here"));
    }
    Ok(())
}

/// DOS editors end a text file with 0x1a.
fn is_binary(character: char) -> bool {
    let is_control = character.is_control() && !character.is_whitespace() && character != '\u{1a}';
    is_control || character == char::REPLACEMENT_CHARACTER
}

fn too_deep(at: usize) -> Diagnostic {
    Diagnostic::error(format!("brackets nest deeper than the limit of {} levels", limits::NESTING))
        .at(at..at + 1, "this one is too deep")
}

fn unopened(at: usize) -> Diagnostic {
    Diagnostic::error("this `)` closes nothing")
        .at(at..at + 1, "no bracket is open here")
        .help("remove it, or the one that closes its sentence too early")
}

fn unclosed(text: &str, syntax: Syntax, at: usize) -> Diagnostic {
    let fault = Diagnostic::error("this `(` is never closed").at(at..at + 1, "opened here");
    let comment = text[at..].lines().next().and_then(|line| line.split_once(';'));
    if syntax == Syntax::Infix && comment.is_some_and(|(_, hidden)| hidden.contains(')')) {
        return fault.note("the `;` on this line starts a comment").help(semicolons::HELP);
    }
    fault.help("a `)` is missing from this sentence")
}

fn binary(at: usize, character: char) -> Diagnostic {
    let what = match character {
        char::REPLACEMENT_CHARACTER => "a byte of another encoding".to_owned(),
        _ => format!("control character U+{:04X}", u32::from(character)),
    };
    Diagnostic::error("this is not text in UTF-8")
        .at(at..at + character.len_utf8(), what)
        .help("save the rules as plain text, in the encoding UTF-8")
}
