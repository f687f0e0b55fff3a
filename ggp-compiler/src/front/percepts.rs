//! Whether `sees` gives percepts, or is an ordinary relation of a sheet that hides nothing.

use rustc_hash::FxHashSet;

use super::clause::{Clause, Program};
use super::report::Report;
use crate::diagnostic::Diagnostic;
use crate::rules::{Atom, Literal, RelationId, Slot, Span, Term, Variable, slots};

/// Roles are followed through the rules for at most this many rounds. After that any variable may be one.
const MOST_ROUNDS: usize = 32;

/// Makes `sees` an ordinary relation if play reads it, or if it can never be about a role.
pub(super) fn settle(program: &mut Program<'_>, roles: &[Term], report: &mut Report) {
    let heads = || program.clauses.iter().filter(|clause| clause.rule.head.relation == RelationId::SEES);
    let Some(first) = heads().next() else { return };
    let places = RolePlaces::new(program, roles);
    let about_role = heads().find(|clause| places.test(clause)(&clause.rule.head.args[0]));
    let warning = Diagnostic::warning("`sees` is taken as an ordinary relation, so this game hides nothing");
    let has_chance =
        roles.iter().any(|role| matches!(role, Term::Constant(name) if program.symbols[name.index()] == "random"));
    match (about_role, reading_by_play(program)) {
        (Some(_), None) => return,
        // The sheet is GDL-II, and a warning would let a referee show every card.
        (Some(_), Some(span)) if has_chance => report.add(
            (Diagnostic::error("play depends on `sees`").at(span, "play reads it here"))
                .help("derive this rule and the percept from a relation of your own"),
        ),
        (Some(_), Some(span)) => report.add(
            warning.at(span, "play reads it here").help("if it is meant to give percepts, let no rule of play read it"),
        ),
        (None, None) => report.add(
            (warning.at(first.head.clone(), "its first argument is never a role"))
                .help("a percept is written `(sees white (card ace))`"),
        ),
        (None, Some(_)) => {}
    }
    make_ordinary(program);
}

/// A condition on `sees` that a keyword other than `sees` depends on.
fn reading_by_play(program: &Program<'_>) -> Option<Span> {
    let mut clauses_for = vec![Vec::new(); program.relations.len()];
    program.clauses.iter().for_each(|clause| clauses_for[clause.rule.head.relation].push(clause));
    let mut open: Vec<RelationId> = (0..RelationId::SEES.index()).map(RelationId::new).collect();
    while let Some(relation) = open.pop() {
        for clause in std::mem::take(&mut clauses_for[relation]) {
            for (position, atom) in clause.atoms() {
                if atom.relation == RelationId::SEES {
                    return Some(clause.conditions[position].clone());
                }
                open.push(atom.relation);
            }
        }
    }
    None
}

fn make_ordinary(program: &mut Program<'_>) {
    // The keyword keeps its number, under a name that no sheet can write.
    let unused = (program.symbol("unused keyword"), 2);
    let (name, arity) = program.relations.replace_index(RelationId::SEES.index(), unused).expect("the name is new");
    let ordinary = program.relation(name, arity);
    for rule in program.clauses.iter_mut().map(|clause| &mut clause.rule) {
        let read = rule.body.iter_mut().filter_map(|literal| match literal {
            Literal::Holds(atom) | Literal::Not(atom) => Some(atom),
            Literal::Distinct(..) | Literal::Same(..) => None,
        });
        for Atom { relation, .. } in read.chain([&mut rule.head]).filter(|atom| atom.relation == RelationId::SEES) {
            *relation = ordinary;
        }
    }
}

/// The arguments that may hold a role. It errs towards more, which only keeps `sees` a keyword.
struct RolePlaces<'a> {
    roles: &'a [Term],
    /// `None` for all.
    slots: Option<FxHashSet<Slot>>,
}

impl<'a> RolePlaces<'a> {
    fn new(program: &Program<'_>, roles: &'a [Term]) -> Self {
        let mut places = Self { roles, slots: Some(FxHashSet::default()) };
        for _ in 0..MOST_ROUNDS {
            let mut found = FxHashSet::default();
            for clause in &program.clauses {
                let may_be_role = places.test(clause);
                let filled = slots(&clause.rule.head).filter(|(_, term)| may_be_role(term));
                found.extend(filled.flat_map(|(slot, _)| [slot, slot.as_read()]));
            }
            if places.slots.as_ref() == Some(&found) {
                return places;
            }
            places.slots = Some(found);
        }
        Self { roles, slots: None }
    }

    /// Says whether a term in the head of `clause` may be a role.
    fn test(&self, clause: &Clause) -> impl Fn(&Term) -> bool + use<'a> {
        let read =
            clause.rule.body.iter().filter_map(|it| if let Literal::Holds(atom) = it { Some(atom) } else { None });
        let is_barred = |slot| self.slots.as_ref().is_some_and(|filled| !filled.contains(&slot));
        let barred: FxHashSet<Variable> = (read.flat_map(slots))
            .filter_map(|(slot, term)| match *term {
                Term::Variable(variable) if is_barred(slot) => Some(variable),
                _ => None,
            })
            .collect();
        let roles = self.roles;
        move |term| match term {
            Term::Variable(variable) => !barred.contains(variable),
            Term::Constant(_) => roles.contains(term),
            Term::Compound(name, _) => roles.iter().any(|role| matches!(role, Term::Compound(it, _) if it == name)),
        }
    }
}
