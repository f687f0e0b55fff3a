//! What to tell an author who writes the arithmetic or the syntax of another language.

use rustc_hash::FxHashSet;

use super::clause::{Clause, Program};
use super::report::Report;
use crate::diagnostics::render::Diagnostic;
use crate::rules::{Term, subterms};

pub(super) const NO_OPERATORS: &str = "in infix syntax a capital starts a variable, and there are no operators: \
    write `distinct(X,Y)`, `same(X,Y)`, `leq(X,Y)` or `evaluate(plus(X,1),Y)`";
pub(super) const COMPARISON: &str = "compare with `(leq ?x ?y)`, `(same ?x ?y)` or `(distinct ?x ?y)`";
pub(super) const ARITHMETIC: &str = "there are no operators: for `X+1`, write `evaluate(plus(X,1),Y)` and use `Y`";

/// How to write what the name of an undefined relation, or of a function, seems to mean.
pub(super) fn for_symbol(name: &str) -> Option<String> {
    let function = match name {
        "+" | "plus" => "plus",
        "-" | "minus" => "minus",
        "*" | "times" => "times",
        "/" | "quotient" => "quotient",
        "<" | ">" | ">=" | "=<" | "=" | "==" | "!=" | "/=" => return Some(COMPARISON.to_owned()),
        _ => return None,
    };
    Some(format!("to calculate, add the condition `(evaluate ({function} ?x 1) ?y)` and use `?y`"))
}

/// Whether an infix variable, such as `X+1`, was meant as arithmetic.
pub(super) fn looks_like_a_sum(variable: &str) -> bool {
    !variable.starts_with('?') && variable.contains(['+', '-', '*', '/'])
}

/// Warns once for each operator that makes a term of a number, as in `(+ ?x 1)`.
pub(super) fn check_terms(program: &Program<'_>, needed: &[&Clause], report: &mut Report) {
    let is_number =
        |term: &Term| matches!(term, Term::Constant(it) if program.symbols[it.index()].parse::<i32>().is_ok());
    let mut seen = FxHashSet::default();
    for clause in needed {
        let in_body = clause.rule.body.iter().zip(&clause.conditions);
        let in_body = in_body.flat_map(|(literal, span)| subterms(literal.terms()).map(move |term| (term, span)));
        for (term, span) in subterms(&clause.rule.head.args).map(|term| (term, &clause.head)).chain(in_body) {
            let Term::Compound(symbol, args) = term else { continue };
            let name = &program.symbols[symbol.index()];
            let is_sum = args.len() == 2 && args.iter().all(|arg| is_number(arg) || matches!(arg, Term::Variable(_)));
            if is_sum
                && (name.len() == 1 || args.iter().any(is_number) && !clause.is_fact())
                && let Some(help) = for_symbol(name).filter(|_| seen.insert(*symbol))
            {
                let warning = Diagnostic::warning(format!("`{name}` only builds a term here, and calculates nothing"));
                report.add(warning.at(span.clone(), "in this").help(help));
            }
        }
    }
    for (_, span) in &program.mentions {
        let name = &program.text[span.clone()];
        let number = name.rsplit(['+', '-', '*', '/']).next().unwrap_or_default();
        if name.starts_with(char::is_uppercase) && looks_like_a_sum(name) && number.parse::<u32>().is_ok() {
            let warning = Diagnostic::warning(format!("`{name}` is the name of one variable"));
            report.add(warning.at(span.clone(), "nothing is calculated").help(ARITHMETIC));
        }
    }
}

/// The message and the help for infix text that stops parsing between `before` and `rest`, if it is of a known kind.
pub(super) fn foreign_syntax(before: &str, rest: &str) -> Option<(&'static str, &'static str)> {
    let last_word = before.split_whitespace().next_back().unwrap_or_default();
    Some(match rest.trim_start() {
        rest if rest.starts_with(":=") => {
            ("ggp does not read Epilog's definitions of functions", "write a relation whose last argument is the value")
        }
        rest if rest.starts_with("==>") => {
            ("`==>` stands outside an operation", "an operation is written `MOVE :: CONDITIONS ==> EFFECTS`")
        }
        _ if before.contains('{') => (
            "ggp does not read clingo's choice rules and aggregates",
            "`legal` gives the choices, and `countofall(X,p(X),N)` counts",
        ),
        rest if rest.starts_with(['+', '-', '*', '/']) => ("this is an operator of arithmetic", ARITHMETIC),
        rest if rest.starts_with(['<', '>', '=', '!']) || ["=", "!=", "<", ">", ">="].contains(&last_word) => {
            ("this is an operator of comparison", NO_OPERATORS)
        }
        _ => return None,
    })
}
