//! What GDL forbids, where it is plain what the author meant. Each kind gets one warning for a relation.

use rustc_hash::{FxHashMap, FxHashSet};

use super::survey::{Survey, rename};
use super::{Context, numbers};
use crate::diagnostics::render::{Diagnostic, Severity};
use crate::front::clause::{KEYWORDS, Program, RESERVED};
use crate::front::lints::arguments;
use crate::front::lower::malformation;
use crate::front::percept_slips::looks_like_sees;
use crate::front::tree::{HEADLESS, Shape, Tree, conjuncts};

/// Epilog passes over conditions that belong to no rule. Elsewhere they are the rest of a rule, or a constraint.
pub(super) fn drop_headless(sentences: &mut Vec<Tree<'_>>, context: &mut Context<'_, '_>) {
    for headless in sentences.extract_if(.., |sentence| sentence.is_operator(HEADLESS)) {
        let (span, message) = (headless.span, "these conditions belong to no rule");
        let help = "if they go on with the rule before them, join them to it with `&`";
        context.report.add(if context.text[span.clone()].starts_with(HEADLESS) {
            Diagnostic::error("this is a constraint, which GDL does not have")
                .at(span, "a rule with no head")
                .help("to forbid a move, add a condition to its rule for `legal`")
        } else if context.is_stanford {
            Diagnostic::warning(message).at(span, "they are left out").help(help)
        } else {
            Diagnostic::error(message).at(span, "there is no head before them").help(help)
        });
    }
}

pub(super) fn accept_what_is_plain<'a>(sentences: &mut Vec<Tree<'a>>, context: &mut Context<'a, '_>) {
    drop_distinct_facts(sentences, context);
    let survey = Survey::of(sentences);
    drop_malformed(sentences, &survey, context);
    rename_helpers(sentences, &survey, context);
}

fn drop_distinct_facts(sentences: &mut Vec<Tree<'_>>, context: &mut Context<'_, '_>) {
    let is_restated = |sentence: &mut Tree<'_>| {
        let words = |term: &Tree<'_>| term.parts().filter_map(Tree::name).map(str::to_lowercase).collect::<Vec<_>>();
        sentence.calls("distinct", 2)
            && sentence.variables().next().is_none()
            && words(&sentence.args()[0]) != words(&sentence.args()[1])
    };
    let dropped: Vec<_> = sentences.extract_if(.., is_restated).collect();
    if let Some(first) = dropped.first() {
        let warning = Diagnostic::warning("`distinct` is built in, and needs no facts");
        context.report.add(warning.at(first.span.clone(), "this and any like it are left out"));
        context.is_changed = true;
    }
}

/// Leaves out each malformed sentence that can have no effect on play.
fn drop_malformed<'a>(sentences: &mut Vec<Tree<'a>>, survey: &Survey, context: &mut Context<'a, '_>) {
    let (needed, mut scratch, mut warned) = (survey.needed(), Program::new(context.text), FxHashSet::default());
    let is_undefined = |condition: &&Tree<'_>| {
        matches!(condition.shape(), Shape::Atom(name, args)
            if !(is_keyword(&name) || survey.defines(&(name.to_string(), args.len())) || numbers::is_built_in(condition, survey)))
    };
    sentences.retain(|sentence| {
        let Some(relation) = sentence.head().and_then(Tree::signature) else { return true };
        // Epilog stops at the first condition that fails, and never looks at the others.
        let help = if context.is_stanford && conjuncts(sentence.body()).first().is_some_and(is_undefined) {
            "its first condition never holds, so this rule is left out"
        } else if needed.contains(&relation) || is_keyword(&relation.0) || looks_like_sees(&relation.0) {
            return true;
        } else {
            "play never depends on this rule, so it is left out"
        };
        let Some(mut fault) = malformation(sentence, &mut scratch) else { return true };
        // A missing bracket puts later sentences inside this one, and they may matter.
        let is_sentence = |part: &Tree<'_>| {
            let concludes = |name: &str| matches!(name, "<=" | "=>" | "init" | "legal" | "next" | "goal" | "sees");
            part.items().first().and_then(Tree::name).is_some_and(concludes)
        };
        if !context.is_stanford && sentence.parts().skip(1).any(is_sentence) {
            return true;
        }
        fault.severity = Severity::Warning;
        if warned.insert(relation) {
            context.report.add(fault.help(help).within(sentence.span.clone()));
        }
        context.is_changed = true;
        false
    });
}

fn is_keyword(name: &str) -> bool {
    matches!(name, "not" | "or" | "distinct" | "<=" | "=>") || KEYWORDS.iter().any(|keyword| keyword.0 == name)
}

/// A relation with a keyword's name and another arity is a helper if rules both conclude and read it, and else a slip.
fn rename_helpers(sentences: &mut [Tree<'_>], survey: &Survey, context: &mut Context<'_, '_>) {
    let (read, mut names) = (survey.read(), FxHashMap::default());
    for head in sentences.iter().filter_map(Tree::head) {
        let Some((name, args)) = head.as_call() else { continue };
        let Some(&(name, arity, _)) = RESERVED.iter().find(|it| it.0 == name && it.1 != args.len()) else { continue };
        let relation = (name.to_owned(), args.len());
        if read.contains(&relation) && !names.contains_key(&relation) {
            let new = context.unused(&format!("{name}_helper"));
            let warning = Diagnostic::warning(format!("`{name}` with {} is not the keyword", arguments(args.len())))
                .at(head.span.clone(), format!("taken as an ordinary relation, which ggp calls `{new}`"))
                .help(format!("the keyword has {}: give this relation another name", arguments(arity)));
            context.report.add(warning);
            names.insert(relation, new);
        }
    }
    rename(sentences, survey.counts(), &names);
}
