//! Whether `sees` gives percepts, or is an ordinary relation of a sheet that hides nothing.

use rustc_hash::FxHashSet;

use super::clause::{Clause, Program};
use super::percept_slips;
use super::report::Report;
use crate::diagnostics::render::Diagnostic;
use crate::rules::{Atom, Literal, RelationId, Rule, Slot, Span, Term, Variable, slots};

/// Roles are followed through the rules for at most this many rounds. After that any variable may be one.
const MOST_ROUNDS: usize = 32;

pub(super) const EXAMPLE: &str = "a percept is written `(sees white (card ace))`";

/// How a sheet with `random` says that it hides nothing. It means the same in GDL-II.
const SHOWS_EVERY_MOVE: &str = "(<= (sees ?r (does ?p ?m)) (role ?r) (does ?p ?m))";

/// Makes `sees` an ordinary relation if play reads it in a game without chance, if it can never be about a role, or if
/// it only says that every move is seen.
pub(super) fn settle(program: &mut Program<'_>, roles: &[Term], report: &mut Report) {
    let is_chance = |role: &Term| matches!(role, Term::Constant(name) if program.symbols[name.index()] == "random");
    let chance = (program.clauses.iter())
        .find(|clause| clause.rule.head.relation == RelationId::ROLE && is_chance(&clause.rule.head.args[0]));
    let read: FxHashSet<_> = program.clauses.iter().flat_map(Clause::atoms).map(|(_, atom)| atom.relation).collect();
    let heads = || program.clauses.iter().filter(|clause| clause.rule.head.relation == RelationId::SEES);
    percept_slips::check(program, roles, chance.is_some() || heads().next().is_some(), report);

    let two_readings = chance.filter(|_| roles.len() > 1).map(two_readings);
    let Some(first) = heads().next() else { return two_readings.into_iter().for_each(|it| report.add(it)) };
    if chance.is_some() && !read.contains(&RelationId::SEES) && heads().all(|it| shows_every_move(program, &it.rule)) {
        return make_ordinary(program);
    }
    let places = RolePlaces::new(program, roles);
    let is_about_role = |clause: &&Clause| places.test(clause)(&clause.rule.head.args[0]);
    // A warning would let a referee show every secret. Only a sheet with no chance, and a use for it, can mean that.
    let may_be_meant = chance.is_none() && read.contains(&RelationId::SEES);
    let message = "`sees` can only be an ordinary relation here, so this game would hide nothing";
    let ordinary =
        if may_be_meant { Diagnostic::warning(message) } else { Diagnostic::error(message) }.about_percepts();
    match (heads().any(|clause| is_about_role(&clause)), reading_by_play(program)) {
        (true, None) => {
            for clause in heads().filter(|clause| !is_about_role(clause) && !read.contains(&RelationId::SEES)) {
                let warning = Diagnostic::warning("this `sees` gives no percept").about_percepts();
                report.add(warning.at(clause.head.clone(), "its first argument is never a role").help(EXAMPLE));
            }
            return;
        }
        (true, Some(span)) if chance.is_some() => {
            let warning = Diagnostic::warning("play reads `sees`, which GDL-II does not allow")
                .at(span, "it is taken as a relation here, and gives percepts too")
                .help("give these conditions a relation of their own, and let both rules read that");
            return report.add(warning);
        }
        (true, Some(span)) => report.add(
            ordinary
                .at(span, "play reads it here")
                .help("if it is meant to give percepts, let no rule of play read it"),
        ),
        (false, None) => {
            report.add(ordinary.at(first.head.clone(), "its first argument is never a role").help(EXAMPLE))
        }
        (false, Some(_)) => two_readings
            .into_iter()
            .for_each(|it| report.add(it.help("in either case, first rename this sheet's own relation `sees`"))),
    }
    make_ordinary(program);
}

/// The warning for a sheet that has `random` and no percepts.
fn two_readings(chance: &Clause) -> Diagnostic {
    Diagnostic::warning("this game has `random` and no `sees`, so every role is shown every move")
        .about_percepts()
        .at(chance.head.clone(), "this role's moves are shown too")
        .note("GGP-Base reads such a sheet in the same way, but in GDL-II nobody is shown another role's move")
        .help(format!("to show every move, add `{SHOWS_EVERY_MOVE}`"))
        .help("to show each role only its own move, add `(sees random nothing)`")
}

/// Whether `rule` is [`SHOWS_EVERY_MOVE`], but for the names of its variables and the order of its conditions.
fn shows_every_move(program: &Program<'_>, rule: &Rule) -> bool {
    let [viewer @ Term::Variable(_), Term::Compound(name, shown)] = &rule.head.args[..] else { return false };
    let [mover @ Term::Variable(_), action @ Term::Variable(_)] = &shown[..] else { return false };
    let has = |relation, args: &[Term]| rule.body.contains(&Literal::Holds(Atom { relation, args: args.to_vec() }));
    program.symbols[name.index()] == "does"
        && (viewer != mover && viewer != action && mover != action)
        && rule.body.len() == 2
        && has(RelationId::ROLE, &rule.head.args[..1])
        && has(RelationId::DOES, shown)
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
pub(super) struct RolePlaces<'a> {
    roles: &'a [Term],
    /// `None` for all.
    slots: Option<FxHashSet<Slot>>,
}

impl<'a> RolePlaces<'a> {
    pub(super) fn new(program: &Program<'_>, roles: &'a [Term]) -> Self {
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
    pub(super) fn test(&self, clause: &Clause) -> impl Fn(&Term) -> bool + use<'a> {
        let read = clause.rule.body.iter().filter_map(Literal::positive);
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
