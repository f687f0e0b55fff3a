//! Text to trees. Infix sentences give the trees that their prefix forms would.

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::Pair;

use super::brackets::{self, Syntax};
use crate::diagnostics::render::Diagnostic;
use crate::rules::Span;
use grammar::{Grammar, Rule};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "front/gdl.pest"]
    pub(super) struct Grammar;
}

pub(super) struct Tree<'a> {
    pub node: Node<'a>,
    pub span: Span,
}

/// Names are as the sheet spells them.
pub(super) enum Node<'a> {
    Name(&'a str),
    Variable(&'a str),
    List(Vec<Tree<'a>>),
}

/// The sentences of a sheet.
pub(super) fn parse(text: &str) -> Result<Vec<Tree<'_>>, Vec<Diagnostic>> {
    if text.trim_start().get(..5).is_some_and(|start| ["<!doc", "<html", "<?xml"].contains(&&*start.to_lowercase())) {
        let fault = Diagnostic::error("this is a web page, not a rule sheet");
        return Err(vec![fault.help("download the raw file, not the page that shows it")]);
    }
    let syntax = Syntax::of(text);
    brackets::check(text, syntax)?;
    let start = match syntax {
        Syntax::Prefix => Rule::prefix,
        Syntax::Infix => Rule::infix,
    };
    let mut sentences = Vec::new();
    let mut offset = brackets::banner_length(text);
    loop {
        let mut pairs =
            Grammar::parse(start, &text[offset..]).map_err(|error| vec![unexpected(&error, text, offset)])?;
        let Some(pair) = pairs.next().filter(|pair| pair.as_rule() != Rule::EOI) else { return Ok(sentences) };
        let length = pair.as_span().end();
        push_sentences(tree(pair, offset), &mut sentences);
        offset += length;
    }
}

/// Opens an outer list, as the protocol puts round the rules.
fn push_sentences<'a>(tree: Tree<'a>, sentences: &mut Vec<Tree<'a>>) {
    match tree.node {
        Node::List(items) if matches!(items.first(), Some(Tree { node: Node::List(_), .. })) => sentences.extend(items),
        _ => sentences.push(tree),
    }
}

fn tree(pair: Pair<'_, Rule>, offset: usize) -> Tree<'_> {
    let (rule, text) = (pair.as_rule(), pair.as_str());
    let span = offset + pair.as_span().start()..offset + pair.as_span().end();
    let node = match rule {
        Rule::word | Rule::name if text.starts_with('?') => Node::Variable(text),
        Rule::name if text.starts_with(|first: char| first.is_uppercase() || first == '_') => Node::Variable(text),
        Rule::word | Rule::name => Node::Name(text),
        _ => {
            let (mut items, mut negated) = (Vec::new(), false);
            for inner in pair.into_inner() {
                match inner.as_rule() {
                    Rule::tilde => negated = !negated,
                    Rule::comma | Rule::close => {}
                    _ => items.push(tree(inner, offset)),
                }
            }
            let connective = match rule {
                Rule::list => None,
                _ if negated => Some("not"),
                _ if items.len() == 1 => return items.remove(0),
                Rule::sentence => Some("<="),
                Rule::disjunction => Some("or"),
                Rule::conjunction => Some("and"),
                _ => None,
            };
            if let Some(connective) = connective {
                items.insert(0, Tree { node: Node::Name(connective), span: span.clone() });
            }
            Node::List(items)
        }
    };
    Tree { node, span }
}

/// Only infix text can get here, since any balanced text is a list of prefix trees.
fn unexpected(error: &pest::error::Error<Rule>, text: &str, offset: usize) -> Diagnostic {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let expected = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } if positives.contains(&Rule::comma) => "`,` or `)`",
        ErrorVariant::ParsingError { positives, .. } if positives.contains(&Rule::condition) => "a condition",
        ErrorVariant::ParsingError { positives, .. } if positives.contains(&Rule::tilde) => "a condition",
        ErrorVariant::ParsingError { positives, .. } if positives.contains(&Rule::term) => "a term",
        ErrorVariant::ParsingError { positives, .. } if positives.contains(&Rule::close) => "`&`, `|` or `)`",
        ErrorVariant::ParsingError { .. } => "a fact or a rule",
        ErrorVariant::CustomError { message } => {
            return Diagnostic::error(format!("cannot parse the sheet: {message}"));
        }
    };
    let at = (offset + at).min(text.trim_end().len());
    let line = text[..at].rfind('\n').map_or(0, |end| end + 1);
    let fault = match starts_prefix_list(&text[line..]) || starts_prefix_list(&text[at..]) {
        true => Diagnostic::error("this is prefix syntax, but the sheet is in infix syntax"),
        false => Diagnostic::error(format!("expected {expected}")),
    };
    fault
        .at(at..at, "here")
        .help("this sheet is in infix syntax, where a rule looks like `legal(P,wait) :- role(P) & ~true(turn(P))`")
}

/// Whether a bracket opens on a word that is followed by another, or by a list, with no operator between them.
fn starts_prefix_list(text: &str) -> bool {
    let mut words = text.trim_start().strip_prefix('(').unwrap_or_default().split_whitespace();
    let is_name = |word: &str| !word.contains(['(', ')', ',', '&', '|', '~']);
    words.next().is_some_and(is_name) && words.next().is_some_and(|next| !next.starts_with([',', '&', '|', ')']))
}
