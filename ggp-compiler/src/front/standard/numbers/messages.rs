//! Why a number has no table, and what its author can do.

use super::flow::{Flow, Obstacle};
use super::goal::{Calculation, Goal, Rule};
use crate::diagnostics::render::Diagnostic;
use crate::front::clause::Program;
use crate::front::tree::Node;
use crate::front::{hints, limits};
use crate::rules::{RelationId, Slot, Variable};

const HOW_TO_BOUND: &str = "bound the result in this rule, as with `(leq ?n 100)` or `(range 0 100 ?n)`";
const OTHER_BOUNDS: &str = "a counter is also bounded by a rule such as `(<= terminal (true (step ?n)) (leq 100 ?n))`";

/// A table that got longer this often is taken to feed itself.
const MANY_GROWTHS: usize = 12;

/// `index` is that of the rule in which the obstacle was met.
pub(super) fn describe(
    obstacle: Obstacle,
    index: usize,
    rules: &[Rule<'_>],
    flow: &Flow<'_, '_>,
    names: &Program<'_>,
) -> Diagnostic {
    let rule = &rules[index];
    let fault = match obstacle {
        Obstacle::Unbound(variable, span) => {
            let name = spelling(rule, variable);
            let help = match hints::looks_like_a_sum(name) {
                true => hints::ARITHMETIC.to_owned(),
                false => format!("add a positive condition that lists its values, such as `(range 1 8 {name})`"),
            };
            Diagnostic::error(format!("`{name}` is never bound in this rule"))
                .at(span, format!("this needs the value of `{name}`"))
                .help(help)
        }
        Obstacle::Overflow(span) => Diagnostic::error("this number has no bound within 32 bits")
            .at(span, "its value can be too large")
            .help(HOW_TO_BOUND),
        Obstacle::NotWhole(name, span) => {
            Diagnostic::error(format!("`{}` is not a number", names.symbols[name.index()]))
                .at(span, "this may have to calculate with it")
                .help("numbers are whole, have 32 bits, and are written without a `+` or a leading zero")
        }
        Obstacle::TooManyToCount(span) => {
            Diagnostic::error(format!("this may have to count more things than the limit of {}", limits::COUNTED))
                .at(span, "every combination of its template's values is a candidate")
                .help("count fewer kinds of things at once, or bound their numbers with `range`")
        }
        Obstacle::TooManyToList(span) => {
            Diagnostic::error(format!("this can have more values than the limit of {}", limits::TABLE_ROWS))
                .at(span, "they have to be listed")
                .help("add a positive condition that lists the values that matter")
        }
        Obstacle::TooMany | Obstacle::BeyondBase(_) => return too_many(rule, rules, flow, names),
    };
    fault.within(rule.span.clone())
}

/// Blames a calculation that kept growing, or else the one with the longest table.
fn too_many(in_hand: &Rule<'_>, rules: &[Rule<'_>], flow: &Flow<'_, '_>, names: &Program<'_>) -> Diagnostic {
    let all = rules.iter().flat_map(|rule| calculations(&rule.body).into_iter().map(move |it| (rule, it)));
    let tables = all.filter_map(|(rule, it)| Some((rule, it, flow.tables.get(&it.site)?)));
    let worst = tables.max_by_key(|(rule, it, table)| {
        let grows = it.result.is_some() && table.growths >= MANY_GROWTHS;
        (grows, grows && rule.head.relation == RelationId::NEXT, if grows { table.growths } else { table.rows.len() })
    });
    let limit = format!(
        "the limits are {} rows in all tables, and {} steps to find them",
        limits::TABLE_ROWS,
        limits::BOUNDING
    );
    let (fault, rule) = match worst {
        Some((rule, calculation, table)) if table.growths >= MANY_GROWTHS => {
            let fault =
                Diagnostic::error(format!("a number in `{}` has no bound within the limits", concluded(rule, names)));
            (
                fault
                    .at(calculation.span.clone(), "this keeps giving new values")
                    .note(limit)
                    .help(HOW_TO_BOUND)
                    .help(OTHER_BOUNDS),
                rule,
            )
        }
        Some((rule, calculation, _)) => {
            let fault = Diagnostic::error("this calculation has too many values").at(calculation.span.clone(), "here");
            (fault.note(limit).help("bound its numbers more closely, as with `(leq ?n 100)`"), rule)
        }
        None => {
            (Diagnostic::error("this rule has too many values").at(in_hand.span.clone(), "here").note(limit), in_hand)
        }
    };
    fault.within(rule.span.clone())
}

pub(super) fn bounded_by_base(slot: Slot, rule: &Rule<'_>, names: &Program<'_>) -> Diagnostic {
    let name = match slot {
        Slot::Function(name, _) => &names.symbols[name.index()],
        Slot::Relation(relation, _) => names.name(relation),
    };
    Diagnostic::warning(format!("only `base` bounds the number in `{name}`"))
        .at(rule.span.clone(), "this can give values that `base` does not list")
        .note("if play reaches such a value, calculations with it have no result; `ggp check` looks for that")
        .help(HOW_TO_BOUND)
}

/// The fact that a rule for `next` gives, or else its relation.
fn concluded<'n>(rule: &Rule<'_>, names: &'n Program<'_>) -> &'n str {
    let fact = rule.head.args.first().filter(|_| rule.head.relation == RelationId::NEXT).and_then(|fact| fact.name());
    fact.map_or(names.name(rule.head.relation), |name| &names.symbols[name.index()])
}

fn spelling<'r>(rule: &'r Rule<'_>, variable: Variable) -> &'r str {
    if let Node::Variable(name) = &rule.variables[variable.index()].node { name } else { "" }
}

fn calculations<'g>(goals: &'g [Goal<'_>]) -> Vec<&'g Calculation> {
    let inside = |goal: &'g Goal<'_>| match goal {
        Goal::Calculation(calculation) => vec![calculation],
        Goal::Not(inner, _) => calculations(inner),
        Goal::Any(branches, _) => branches.iter().flat_map(|branch| calculations(branch)).collect(),
        Goal::Count(count) => calculations(&count.condition),
        Goal::Atom(..) | Goal::Distinct(..) | Goal::Same(..) => Vec::new(),
    };
    goals.iter().flat_map(inside).collect()
}
