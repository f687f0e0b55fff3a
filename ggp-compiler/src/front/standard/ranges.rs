//! Infix ranges: `row(1..8)` is short for `row(N) :- range(1,8,N)`.

use super::Context;
use super::survey::change_sentence;
use crate::front::tree::{RANGE, Tree};

pub(super) fn expand<'a>(sentences: &mut Vec<Tree<'a>>, context: &mut Context<'a, '_>) {
    if !context.text.contains(RANGE) {
        return;
    }
    for sentence in sentences {
        let mut ranges = Vec::new();
        change_sentence(sentence, false, &mut |atom| take_ranges(atom, &mut ranges, context));
        if let Some((head, body)) = sentence.split_rule().filter(|_| !ranges.is_empty()) {
            *sentence = Tree::rule(head.clone(), body.iter().cloned().chain(ranges), &sentence.span);
        }
    }
}

/// The conditions keep the operator, since the sheet may have a relation `range` of its own.
fn take_ranges<'a>(tree: &mut Tree<'a>, ranges: &mut Vec<Tree<'a>>, context: &mut Context<'a, '_>) {
    tree.args_mut().iter_mut().for_each(|arg| take_ranges(arg, ranges, context));
    if tree.is_operator(RANGE) {
        let value = context.new_variable("n", &tree.span);
        ranges.push(Tree::list(RANGE, tree.args().iter().chain([&value]).cloned(), &tree.span));
        *tree = value;
    }
}
