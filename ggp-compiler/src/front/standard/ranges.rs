//! Infix ranges: `row(1..8)` is short for `row(N) :- range(1,8,N)`.

use super::Context;
use super::survey::{COUNT, Survey, change_sentence};
use crate::front::tree::{RANGE, Tree};

pub(super) fn expand<'a>(sentences: &mut Vec<Tree<'a>>, context: &mut Context<'a, '_>) {
    if !context.text.contains(RANGE) {
        return;
    }
    let counts = Survey::of(sentences).counts();
    for sentence in sentences {
        let mut ranges = Vec::new();
        change_sentence(sentence, false, &mut |atom| take_ranges(atom, counts, &mut ranges, context));
        if let Some((head, body)) = sentence.split_rule().filter(|_| !ranges.is_empty()) {
            *sentence = Tree::rule(head.clone(), body.iter().cloned().chain(ranges), &sentence.span);
        }
    }
}

/// The conditions keep the operator, since the sheet may have a relation `range` of its own.
fn take_ranges<'a>(tree: &mut Tree<'a>, counts: bool, ranges: &mut Vec<Tree<'a>>, context: &mut Context<'a, '_>) {
    let is_count = counts && tree.calls(COUNT, 3);
    // A range among what is counted belongs to that one count. In the rule, it would give a count for each number.
    let (counted, others) = tree.args_mut().split_at_mut(if is_count { 2 } else { 0 });
    let mut own = Vec::new();
    counted.iter_mut().for_each(|arg| take_ranges(arg, counts, &mut own, context));
    if let Some(condition) = counted.last_mut().filter(|_| !own.is_empty()) {
        *condition = Tree::list("and", [condition.clone()].into_iter().chain(own), &condition.span);
    }
    others.iter_mut().for_each(|arg| take_ranges(arg, counts, ranges, context));
    if tree.is_operator(RANGE) {
        let value = context.new_variable("n", &tree.span);
        ranges.push(Tree::list(RANGE, tree.args().iter().chain([&value]).cloned(), &tree.span));
        *tree = value;
    }
}
