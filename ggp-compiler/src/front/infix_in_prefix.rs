//! An infix sentence in a prefix sheet parses as loose words, which would count as facts.

use super::brackets::Syntax;
use super::tree::{Node, Tree};
use crate::diagnostics::render::Diagnostic;
use crate::rules::Span;

/// Refuses the first such sentence. It comes before other checks, which would only find its wreckage.
pub(super) fn check(text: &str, sentences: &[Tree<'_>]) -> Result<(), Vec<Diagnostic>> {
    if Syntax::of(text) == Syntax::Infix {
        return Ok(());
    }
    let found = (0..sentences.len()).find_map(|at| neck(&sentences[at]).or_else(|| call(text, sentences, at)));
    found.map_or(Ok(()), |span| {
        let fault = Diagnostic::error("this is infix syntax, but the sheet is in prefix syntax")
            .at(span, "a sheet's first sentence decides its syntax")
            .help("write `p(X) :- q(X) & ~r` as `(<= (p ?x) (q ?x) (not r))`, or put `;` before a comment");
        Err(vec![fault])
    })
}

/// A `:-` or `::` in a loose word, or after the head in a rule that was put in brackets.
fn neck(sentence: &Tree<'_>) -> Option<Span> {
    match &sentence.node {
        Node::Name(word) | Node::Variable(word) => (word.contains(":-") || word == "::").then(|| sentence.span.clone()),
        Node::List(items) => items.iter().skip(1).find(|item| item.name() == Some(":-")).map(|item| item.span.clone()),
    }
}

/// A name with its arguments, as in `succ(1,2)`. A word that follows another on its line is prose.
fn call(text: &str, sentences: &[Tree<'_>], at: usize) -> Option<Span> {
    let [Tree { node: Node::Name(_), span: name }, Tree { node: Node::List(_), span: list }, ..] = &sentences[at..]
    else {
        return None;
    };
    let follows_word = sentences[..at].last().is_some_and(|before| {
        !matches!(before.node, Node::List(_)) && !text[before.span.end..name.start].contains('\n')
    });
    let arguments = &text[list.clone()];
    let is_infix = arguments.contains(',') || !arguments.contains(char::is_whitespace);
    (name.end == list.start && is_infix && !follows_word).then_some(name.start..list.end)
}
