//! Warnings about what published games get away with.

use rustc_hash::{FxHashMap, FxHashSet};

use super::clause::{Clause, KEYWORDS, Program, RESERVED, Renumbering};
use super::graph::RuleGraph;
use super::heads::Heads;
use super::hints;
use super::report::Report;
use crate::diagnostics::render::Diagnostic;
use crate::rules::{Atom, Literal, RelationId, Span, Symbol, Term, subterms, variables};

/// Longer names get no suggestion, as comparing two takes the product of their lengths.
const MAX_SUGGESTED_LENGTH: usize = 64;

pub(super) fn check(program: &Program<'_>, graph: &RuleGraph, heads: &Heads<'_>, report: &mut Report) {
    if report.has_faults() {
        return;
    }
    let mut defined = vec![false; program.relations.len()];
    program.clauses.iter().for_each(|clause| defined[clause.rule.head.relation] = true);
    defined[RelationId::TRUE] = true;
    defined[RelationId::DOES] = true;
    let needed: Vec<&Clause> = program.numbered().filter(|&(id, _)| graph.is_needed(id)).map(|(_, it)| it).collect();

    undefined_relations(program, &needed, &defined, report);
    unknown_roles(program, &needed, report);
    mixed_arities(program, &needed, report);
    impossible_conditions(&needed, &defined, heads, report);
    ignored_sentences(program, graph, report);
    hints::check_terms(program, &needed, report);
}

fn undefined_relations(program: &Program<'_>, needed: &[&Clause], defined: &[bool], report: &mut Report) {
    let mut seen = FxHashSet::default();
    for (clause, (position, atom)) in needed.iter().flat_map(|clause| clause.atoms().map(move |it| (clause, it))) {
        if defined[atom.relation.index()] || !seen.insert(atom.relation) || report.is_full_of_warnings() {
            continue;
        }
        let name = program.name(atom.relation);
        // A table of numbers may have no rows.
        if program.made.contains(name) {
            continue;
        }
        let mut warning = Diagnostic::warning(format!("nothing defines `{name}` with {}", arguments(atom.args.len())))
            .at(clause.conditions[position].clone(), "it is never true");
        if is_fact_of_states(program, atom) {
            warning = warning.help(format!("`{name}` is a fact of the state; read it through `true`"));
        } else if let Some(help) = hints::for_symbol(name) {
            warning = warning.help(help);
        } else if let Some(nearest) = nearest(program, defined, atom.relation) {
            let (other, arity) = (program.name(nearest), program.relations[nearest.index()].1);
            warning = warning.help(if other == name {
                format!("`{name}` is defined with {}", arguments(arity))
            } else {
                format!("did you mean `{other}`?")
            });
        }
        report.add(warning);
    }
}

/// Warns once for each name that is given a move or a goal, and is no role.
fn unknown_roles(program: &Program<'_>, needed: &[&Clause], report: &mut Report) {
    let named = |clause: &Clause, relations: &[RelationId]| match clause.rule.head.args.first() {
        Some(Term::Constant(name)) if relations.contains(&clause.rule.head.relation) => {
            Some(&*program.symbols[name.index()])
        }
        _ => None,
    };
    let roles: Vec<&str> = needed.iter().filter_map(|clause| named(clause, &[RelationId::ROLE])).collect();
    let mut known: FxHashSet<_> = roles.iter().copied().collect();
    for clause in needed {
        let Some(name) = named(clause, &[RelationId::LEGAL, RelationId::GOAL]) else { continue };
        if known.insert(name) && !report.is_full_of_warnings() {
            let is_near = |role: &&&str| {
                name.len().max(role.len()) <= MAX_SUGGESTED_LENGTH && strsim::osa_distance(name, role) <= name.len() / 3
            };
            let help = roles
                .iter()
                .find(is_near)
                .map_or(format!("declare it with `(role {name})`"), |role| format!("did you mean `{role}`?"));
            let warning = Diagnostic::warning(format!("`{name}` is not a role"));
            report.add(warning.at(clause.head.clone(), "no player gets this").help(help));
        }
    }
}

/// Whether `init` or `next` gives a fact with the name and the arity of `atom`.
fn is_fact_of_states(program: &Program<'_>, atom: &Atom) -> bool {
    let heads = program.clauses.iter().map(|clause| &clause.rule.head);
    let mut facts =
        heads.filter(|head| matches!(head.relation, RelationId::INIT | RelationId::NEXT)).map(|it| &it.args[0]);
    let (name, arity) = program.relations[atom.relation.index()];
    facts.any(|fact| fact.name() == Some(name) && fact.args().len() == arity)
}

/// The keyword or the arrow that a head which nothing reads may have been meant for.
fn slip_for(program: &Program<'_>, head: &Atom) -> Option<&'static str> {
    let name = Some(program.name(head.relation)).filter(|name| name.len() <= MAX_SUGGESTED_LENGTH)?;
    let is_keyword = |symbol: Symbol| KEYWORDS.iter().any(|keyword| keyword.0 == program.symbols[symbol.index()]);
    let heads_a_rule = head.args.first().and_then(Term::name).is_some_and(is_keyword);
    if heads_a_rule && name.chars().all(|character| "<=-:".contains(character)) {
        return Some("<=");
    }
    let is_near = |&(keyword, arity, _): &(&str, usize, &str)| {
        arity == head.args.len() && strsim::osa_distance(name, keyword) == 1
    };
    RESERVED.iter().copied().find(is_near).map(|(keyword, ..)| keyword)
}

/// The defined relation whose name is closest to that of `relation`, if any is close.
fn nearest(program: &Program<'_>, defined: &[bool], relation: RelationId) -> Option<RelationId> {
    let name = Some(program.name(relation)).filter(|name| name.len() <= MAX_SUGGESTED_LENGTH)?;
    let arity = |relation: RelationId| program.relations[relation.index()].1;
    let tolerance = name.len().div_ceil(3);
    let candidates = (0..defined.len()).filter(|&index| defined[index]).map(RelationId::new);
    // No hand-written sheet has this many, and a generated one should not wait for a hint.
    let similar = candidates.filter(|&other| program.name(other).len().abs_diff(name.len()) <= tolerance).take(2_000);
    let ranked = similar.map(|it| (strsim::osa_distance(name, program.name(it)), arity(it) != arity(relation), it));
    ranked.min().filter(|&(distance, ..)| distance <= tolerance && distance < name.len()).map(|(.., other)| other)
}

pub(crate) fn arguments(count: usize) -> String {
    format!("{count} argument{}", if count == 1 { "" } else { "s" })
}

/// Warns once for each name. Relations and functions are apart, and a constant may share its name with either.
fn mixed_arities(program: &Program<'_>, needed: &[&Clause], report: &mut Report) {
    let mut first_uses: FxHashMap<(&str, Symbol), Option<(usize, &Span)>> = FxHashMap::default();
    let mut record = |kind, name: Symbol, arity, span| {
        let first = first_uses.entry((kind, name)).or_insert(Some((arity, span)));
        if let Some((first_arity, first_span)) = first.take_if(|(first_arity, _)| *first_arity != arity) {
            let warning =
                Diagnostic::warning(format!("the {kind} `{}` has two arities", program.symbols[name.index()]))
                    .at(span.clone(), format!("{} here", arguments(arity)))
                    .at(first_span.clone(), format!("{} here", arguments(first_arity)));
            report.add(warning.help(format!("they count as different {kind}s")));
        }
    };
    for clause in needed {
        let (name, arity) = program.relations[clause.rule.head.relation.index()];
        record("relation", name, arity, &clause.head);
        let in_head = subterms(&clause.rule.head.args).map(|term| (term, &clause.head));
        let literals = clause.rule.body.iter().zip(&clause.conditions);
        let in_body = literals.flat_map(|(literal, span)| subterms(literal.terms()).map(move |term| (term, span)));
        for (term, span) in in_head.chain(in_body) {
            if let Term::Compound(name, args) = term {
                record("function", *name, args.len(), span);
            }
        }
    }
}

/// Errs towards silence: it looks at one condition at a time, and only at the shapes of heads.
fn impossible_conditions(needed: &[&Clause], defined: &[bool], heads: &Heads<'_>, report: &mut Report) {
    let mut known = FxHashMap::default();
    let mut concluded = |relation, atom: &Atom| {
        let mut pattern = Atom { relation, args: atom.args.clone() };
        Renumbering::default().atom(&mut pattern);
        *known.entry(pattern).or_insert_with_key(|pattern| heads.any(pattern).unwrap_or(true))
    };
    for clause in needed {
        let negated = clause.rule.body.iter().filter(|literal| matches!(literal, Literal::Not(_)));
        let negated: FxHashSet<&Atom> = negated.filter_map(Literal::atom).filter(|_| !clause.is_alternative).collect();
        for (literal, span) in clause.rule.body.iter().zip(&clause.conditions) {
            let reason = match literal {
                Literal::Holds(atom) if negated.contains(atom) => "the rule also negates this",
                Literal::Holds(atom) => match atom.relation {
                    RelationId::TRUE if concluded(RelationId::INIT, atom) || concluded(RelationId::NEXT, atom) => {
                        continue;
                    }
                    RelationId::TRUE => "no `init` or `next` matches this",
                    RelationId::DOES if concluded(RelationId::LEGAL, atom) => continue,
                    RelationId::DOES => "no `legal` matches this",
                    relation if !defined[relation.index()] || concluded(relation, atom) => continue,
                    _ => "no fact or rule matches this",
                },
                Literal::Distinct(a, b) if a == b => "the two sides are always the same",
                Literal::Same(a, b) if a != b && variables([a, b]).next().is_none() => "the two sides always differ",
                _ => continue,
            };
            let message =
                if clause.is_alternative { "this condition can never hold" } else { "this rule can never fire" };
            report.add(Diagnostic::warning(message).at(span.clone(), reason).within(clause.rule.span.clone()));
            break;
        }
    }
}

/// Sentences that are dropped although their author may expect them to count.
fn ignored_sentences(program: &Program<'_>, graph: &RuleGraph, report: &mut Report) {
    let dropped = || program.numbered().filter(|&(id, _)| !graph.is_needed(id)).map(|(_, clause)| clause);
    let mut is_read = vec![false; program.relations.len()];
    program.clauses.iter().flat_map(Clause::atoms).for_each(|(_, atom)| is_read[atom.relation] = true);
    let mut seen = FxHashSet::default();
    for clause in dropped().filter(|it| !is_read[it.rule.head.relation] && seen.insert(it.rule.head.relation)) {
        if let Some(meant) = slip_for(program, &clause.rule.head) {
            let warning = Diagnostic::warning(format!("nothing reads `{}`", program.name(clause.rule.head.relation)))
                .at(clause.head.clone(), "it has no effect on play");
            report.add(warning.help(format!("did you mean `{meant}`?")));
        }
    }
    let words = dropped().filter(|it| it.is_fact() && it.rule.head.args.is_empty() && !is_read[it.rule.head.relation]);
    let mut previous_end = None;
    for clause in words {
        // One warning does for a whole line of prose.
        let gap = previous_end.replace(clause.head.end).and_then(|end| program.text.get(end..clause.head.start));
        if gap.is_none_or(|gap| gap.contains('\n')) {
            let warning = Diagnostic::warning(format!("stray word `{}`", &program.text[clause.head.clone()]))
                .at(clause.head.clone(), "taken as a fact, which no rule reads");
            report.add(warning.help("if it is a comment, mark it as one"));
        }
    }
}
