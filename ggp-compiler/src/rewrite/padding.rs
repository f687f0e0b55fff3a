//! Drops the arguments that a rule only pads.
//!
//! In `(<= (attacked ?cell ?ignored) (knight-attacks ?cell) (coordinate ?ignored))` the last argument plays no part, but
//! multiplies the instances of this rule and of all that read it. So a relation becomes a union of *variants*, each of which
//! has only the arguments that its rules use. A rule that reads the relation gets a copy for each variant.

use super::draft::{Clause, Draft};
use crate::rules::{Atom, Literal, RelationId, Term, Variable, variables};
use crate::support::FxIndexMap;

/// Padding costs little in a relation of fewer arguments.
const LEAST_ARITY: usize = 4;
/// Past any of these the rules stay as they are.
const MOST_VARIANTS: usize = 6;
const MOST_COPIES_OF_A_RULE: usize = 16;
const MOST_ROUNDS: usize = 32;
const LONGEST_BODY: usize = 128;

/// For each argument: the static relations of one argument that it must be in, if it is only padded, and else nothing.
type Variant = Vec<Vec<RelationId>>;

/// For each relation that is wide enough, its variants so far, each with the relation that stands for it.
type Variants = Vec<Option<FxIndexMap<Variant, RelationId>>>;

pub(super) fn drop_padding(draft: &mut Draft) {
    let mut new = draft.clone();
    if rewrite(&mut new).is_some() {
        *draft = new;
    }
}

fn rewrite(draft: &mut Draft) -> Option<()> {
    let (definitions, old) = (draft.definitions(), draft.clauses.clone());
    let (mut variants, mut clauses): (Variants, _) = (vec![None; definitions.len()], Vec::new());
    for (members, _) in draft.live_components() {
        let rules: Vec<&Clause> =
            members.iter().flat_map(|&relation| &definitions[relation]).map(|&place| &old[place]).collect();
        let is_wide = |head: &Atom| head.args.len() >= LEAST_ARITY && !draft.is_static(head.relation);
        rules
            .iter()
            .filter(|rule| is_wide(&rule.head))
            .for_each(|rule| variants[rule.head.relation] = Some(FxIndexMap::default()));
        let count = |variants: &Variants| {
            members.iter().flat_map(|&relation| &variants[relation]).map(FxIndexMap::len).sum::<usize>()
        };
        // A recursive rule may give a new variant for each that it reads.
        let mut rounds = 0..MOST_ROUNDS;
        let copies = loop {
            rounds.next()?;
            let (before, mut copies) = (count(&variants), Vec::new());
            for rule in &rules {
                for copy in copies_of(rule, &variants)? {
                    copies.push(without_padding(copy, draft, &mut variants)?);
                }
            }
            if count(&variants) == before {
                break copies;
            }
        };
        clauses.extend(copies);
        // A negation reads the whole relation.
        for (&relation, variants) in
            members.iter().filter_map(|relation| Some((relation, variants[*relation].as_ref()?)))
        {
            for (variant, &part) in variants {
                let head =
                    Atom { relation, args: (0..variant.len()).map(|nth| Term::Variable(Variable::new(nth))).collect() };
                clauses.push(Clause {
                    body: read(&head, variant, part),
                    head,
                    origin: old[definitions[relation][0]].origin,
                });
            }
        }
    }
    let is_padded = |variant: &Variant| variant.iter().any(|domains| !domains.is_empty());
    variants.iter().flatten().flat_map(FxIndexMap::keys).any(is_padded).then(|| draft.clauses = clauses)
}

/// The conditions that say that `atom` holds by one variant.
fn read(atom: &Atom, variant: &Variant, relation: RelationId) -> Vec<Literal> {
    let args = || atom.args.iter().zip(variant);
    let kept = args().filter(|(_, domains)| domains.is_empty()).map(|(arg, _)| arg.clone()).collect();
    let domains =
        args().flat_map(|(arg, domains)| domains.iter().map(|&relation| Atom { relation, args: vec![arg.clone()] }));
    [Atom { relation, args: kept }].into_iter().chain(domains).map(Literal::Holds).collect()
}

/// A copy of `rule` for each choice of variants for its positive conditions.
fn copies_of(rule: &Clause, variants: &Variants) -> Option<Vec<Clause>> {
    (rule.body.len() <= LONGEST_BODY).then_some(())?;
    let mut bodies = vec![Vec::new()];
    for literal in &rule.body {
        let ways = match literal.positive().and_then(|atom| Some((atom, variants[atom.relation].as_ref()?))) {
            Some((atom, variants)) => variants.iter().map(|(variant, &part)| read(atom, variant, part)).collect(),
            None => vec![vec![literal.clone()]],
        };
        let extended = |body: &Vec<Literal>, way: &[Literal]| {
            body.iter().chain(way.iter().filter(|it| !body.contains(it))).cloned().collect()
        };
        bodies = bodies.iter().flat_map(|body| ways.iter().map(|way| extended(body, way))).collect();
        (bodies.len() <= MOST_COPIES_OF_A_RULE).then_some(())?;
    }
    Some(bodies.into_iter().map(|body| Clause { body, ..rule.clone() }).collect())
}

/// The rule for the variant that `rule` belongs to, which may be a new one.
fn without_padding(mut rule: Clause, draft: &mut Draft, variants: &mut Variants) -> Option<Clause> {
    let Some(variants) = &mut variants[rule.head.relation] else { return Some(rule) };
    let domain = |literal: &Literal, arg: &Term| {
        literal
            .positive()
            .filter(|atom| draft.is_static(atom.relation) && atom.args == std::slice::from_ref(arg))
            .map(|atom| atom.relation)
    };
    let domains = |arg: &Term| {
        let mut domains: Vec<_> = rule.body.iter().filter_map(|literal| domain(literal, arg)).collect();
        let uses = variables(rule.terms()).filter(|&variable| Term::Variable(variable) == *arg).count();
        if uses != 1 + domains.len() {
            domains.clear();
        }
        domains.sort_unstable();
        domains.dedup();
        domains
    };
    let variant: Variant = rule.head.args.iter().map(domains).collect();
    let (kept, padded): (Vec<_>, Vec<_>) =
        rule.head.args.iter().cloned().zip(&variant).partition(|(_, domains)| domains.is_empty());
    rule.body.retain(|literal| padded.iter().all(|(arg, _)| domain(literal, arg).is_none()));
    rule.head.args = kept.into_iter().map(|(arg, _)| arg).collect();
    rule.head.relation = *variants.entry(variant).or_insert_with(|| draft.new_relation(rule.head.args.len()));
    (variants.len() <= MOST_VARIANTS).then_some(rule)
}
