//! Named constants: after `(#const size 8)`, the term `size` is `8` throughout the sheet.

use rustc_hash::FxHashMap;

use super::Context;
use super::numbers::constant_value;
use super::survey::change_sentence;
use crate::diagnostics::render::Diagnostic;
use crate::front::clause::fold_case;
use crate::front::lower::Lowered;
use crate::front::parse::parse;
use crate::front::tree::Tree;
use crate::rules::Span;
use crate::support::FxIndexMap;

pub(in crate::front) const CONSTANT: &str = "#const";

pub(crate) struct Constant {
    pub value: i32,
    /// Where its value is written.
    pub span: Span,
}

/// The constants of a checked sheet, by name, in the order written.
pub(crate) fn constants(text: &str) -> FxIndexMap<String, Constant> {
    declared(&mut parse(text).expect("a checked sheet parses")).unwrap_or_default()
}

pub(super) fn substitute<'a>(sentences: &mut Vec<Tree<'a>>, context: &mut Context<'a, '_>) {
    match declared(sentences) {
        Ok(constants) if constants.is_empty() => {}
        Ok(constants) => {
            let values = constants.into_iter().map(|(name, constant)| (name, constant.value)).collect();
            for sentence in sentences {
                change_sentence(sentence, false, &mut |atom| {
                    atom.args_mut().iter_mut().for_each(|it| replace(it, &values))
                });
            }
            context.is_changed = true;
        }
        Err(fault) => context.report.add(*fault),
    }
}

/// Takes the declarations out of `sentences`.
fn declared(sentences: &mut Vec<Tree<'_>>) -> Lowered<FxIndexMap<String, Constant>> {
    let (mut constants, mut values) = (FxIndexMap::<String, Constant>::default(), FxHashMap::default());
    let is_declaration = |sentence: &mut Tree<'_>| sentence.as_call().is_some_and(|(name, _)| name == CONSTANT);
    for mut declaration in sentences.extract_if(.., is_declaration) {
        let span = declaration.span.clone();
        let name = declaration.args().first().and_then(Tree::name).filter(|it| it.starts_with(char::is_alphabetic));
        let (Some(name), [_, value]) = (name.map(str::to_lowercase), declaration.args_mut()) else {
            let fault = Diagnostic::error("`#const` takes a name and a whole number").at(span, "here");
            return Err(Box::new(fault.help("write `(#const size 8)`, or in infix syntax `#const size = 8`")));
        };
        if let Some(first) = constants.get(&name) {
            let fault = Diagnostic::error(format!("the constant `{name}` is declared twice")).at(span, "again here");
            return Err(Box::new(fault.at(first.span.clone(), "its first value")));
        }
        replace(value, &values);
        let constant = Constant { value: constant_value(value)?, span: value.span.clone() };
        values.insert(name.clone(), constant.value);
        constants.insert(name, constant);
    }
    Ok(constants)
}

fn replace(term: &mut Tree<'_>, values: &FxHashMap<String, i32>) {
    match term.name().and_then(|name| values.get(&*fold_case(name))) {
        Some(value) => *term = Tree::word(value.to_string(), &term.span),
        None => term.args_mut().iter_mut().for_each(|arg| replace(arg, values)),
    }
}
