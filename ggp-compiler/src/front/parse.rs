//! Text to trees. Infix sentences give the trees that their prefix forms would.

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::Pair;

use super::brackets::{self, Syntax};
use super::hints;
use super::standard::CONSTANT;
use super::tree::{HEADLESS, Node, OPERATION, RANGE, Tree};
use crate::diagnostics::render::Diagnostic;
use grammar::{Grammar, Rule};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "front/gdl.pest"]
    pub(super) struct Grammar;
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
        let Some(pair) = pairs.next().filter(|pair| pair.as_rule() != Rule::EOI) else { break };
        let length = pair.as_span().end();
        push_sentences(tree(pair, offset), &mut sentences);
        offset += length;
    }
    // `and` is not in the GDL standard, so a sheet may have a relation of that name.
    if !sentences.iter().filter_map(|it| it.head()?.as_call()).any(|(name, _)| name == "and") {
        sentences.iter_mut().for_each(make_and_an_operator);
    }
    Ok(sentences)
}

fn make_and_an_operator(tree: &mut Tree<'_>) {
    tree.items_mut().iter_mut().for_each(make_and_an_operator);
    if let Node::List(items) = &mut tree.node
        && let Some(first) = items.first_mut().filter(|it| it.name().is_some_and(|it| it.eq_ignore_ascii_case("and")))
    {
        *first = Tree::word("and", &tree.span);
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
    match rule {
        Rule::word | Rule::name if text.starts_with('?') => return Tree::variable(text, &span),
        Rule::name | Rule::constant_name if text.starts_with(|first: char| first.is_uppercase() || first == '_') => {
            return Tree::variable(text, &span);
        }
        Rule::word | Rule::name | Rule::constant_name => return Tree::word(text, &span),
        _ => {}
    }
    let (mut items, mut operator, mut low) = (Vec::new(), None, None);
    for inner in pair.into_inner() {
        match inner.as_rule() {
            Rule::tilde => operator = operator.xor(Some("not")),
            Rule::colons => operator = Some(OPERATION),
            Rule::dots => low = items.pop(),
            Rule::comma | Rule::close => {}
            _ => items.push(up_to(low.take(), tree(inner, offset))),
        }
    }
    match (rule, operator) {
        (_, Some(operator)) => Tree::list(operator, items, &span),
        (Rule::headless, _) => Tree::list(HEADLESS, items, &span),
        (_, None) if items.len() == 1 && rule != Rule::list => items.remove(0),
        (Rule::sentence, _) => Tree::list("<=", items, &span),
        (Rule::disjunction, _) => Tree::list("or", items, &span),
        (Rule::conjunction, _) => Tree::list("and", items, &span),
        (Rule::tuple, _) => Tree::list("tuple", items, &span),
        (Rule::constant, _) => Tree::list(CONSTANT, items, &span),
        _ => Tree { node: Node::List(items), span },
    }
}

/// `high`, or the range that ends with it.
fn up_to<'a>(low: Option<Tree<'a>>, high: Tree<'a>) -> Tree<'a> {
    let Some(low) = low else { return high };
    let span = low.span.start..high.span.end;
    Tree::list(RANGE, [low, high], &span)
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
        false => match hints::foreign_syntax(&text[line..at], &text[at..]) {
            Some((message, help)) => return Diagnostic::error(message).at(at..at, "here").help(help),
            None => Diagnostic::error(format!("expected {expected}")),
        },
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
