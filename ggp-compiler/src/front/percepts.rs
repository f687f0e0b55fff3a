//! Whether `sees` gives percepts, or is an ordinary relation of a sheet that hides nothing.

use rustc_hash::FxHashSet;

use super::clause::{Clause, Program};
use super::lints::arguments;
use super::report::Report;
use crate::diagnostic::Diagnostic;
use crate::rules::{Atom, Literal, RelationId, Slot, Span, Term, Variable, slots};

/// Roles are followed through the rules for at most this many rounds. After that any variable may be one.
const MOST_ROUNDS: usize = 32;

const EXAMPLE: &str = "a percept is written `(sees white (card ace))`";

/// Makes `sees` an ordinary relation if play reads it, or if it can never be about a role.
pub(super) fn settle(program: &mut Program<'_>, roles: &[Term], report: &mut Report) {
    let has_chance =
        roles.iter().any(|role| matches!(role, Term::Constant(name) if program.symbols[name.index()] == "random"));
    // A sheet with chance is GDL-II, and a warning would let a referee show every card.
    let doubt =
        |message| if has_chance { Diagnostic::error(message) } else { Diagnostic::warning(message) }.about_percepts();
    let read: FxHashSet<_> = program.clauses.iter().flat_map(Clause::atoms).map(|(_, atom)| atom.relation).collect();
    let heads = || program.clauses.iter().filter(|clause| clause.rule.head.relation == RelationId::SEES);
    let is_gdl2 = has_chance || heads().next().is_some();
    for Clause { rule, head, .. } in program.clauses.iter().filter(|it| !read.contains(&it.rule.head.relation)) {
        let name = program.name(rule.head.relation);
        if is_gdl2 && rule.head.args.len() == 2 && name.len() <= 5 && strsim::osa_distance(name, "sees") == 1 {
            let warning = Diagnostic::warning(format!("nothing reads `{name}`")).about_percepts();
            report.add(warning.at(head.clone(), "it gives no percept").help("did you mean `sees`?"));
        } else if name == "sees" && rule.head.args.len() != 2 {
            let label = format!("it has {}", arguments(rule.head.args.len()));
            report
                .add(doubt("nothing reads this `sees`, and it gives no percept").at(head.clone(), label).help(EXAMPLE));
        }
    }

    let Some(first) = heads().next() else { return };
    let places = RolePlaces::new(program, roles);
    let is_about_role = |clause: &&Clause| places.test(clause)(&clause.rule.head.args[0]);
    let ordinary = doubt("`sees` can only be an ordinary relation here, so this game would hide nothing");
    match (heads().any(|clause| is_about_role(&clause)), reading_by_play(program)) {
        (true, None) => {
            for clause in heads().filter(|clause| !is_about_role(clause) && !read.contains(&RelationId::SEES)) {
                let warning = Diagnostic::warning("this `sees` gives no percept").about_percepts();
                report.add(warning.at(clause.head.clone(), "its first argument is never a role").help(EXAMPLE));
            }
            return;
        }
        (true, Some(span)) => report.add(
            ordinary
                .at(span, "play reads it here")
                .help("if it is meant to give percepts, let no rule of play read it"),
        ),
        (false, None) => {
            report.add(ordinary.at(first.head.clone(), "its first argument is never a role").help(EXAMPLE))
        }
        (false, Some(_)) => {}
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
