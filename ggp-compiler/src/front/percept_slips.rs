//! Heads that were meant to be `sees`. To leave one out would show every secret, or keep a percept from its role.

use rustc_hash::FxHashSet;

use super::clause::{Clause, Program};
use super::lints::arguments;
use super::percepts::{EXAMPLE, RolePlaces};
use super::report::Report;
use crate::diagnostics::render::Diagnostic;
use crate::rules::{RelationId, Term};

/// Other forms of the verb, and verbs that mean the same.
const VERBS: [&str; 8] = ["see", "seen", "saw", "seeing", "perceive", "perceives", "observe", "observes"];

/// How much a name looks like `sees`.
#[derive(Clone, Copy)]
enum Likeness {
    /// `sees` with another arity.
    Same,
    /// It can hardly mean anything else: `seen`, `sess`, `sees2`.
    Close,
    /// It is one letter away, as `seed` and `fees` are.
    Near,
}

impl Likeness {
    fn of(name: &str) -> Option<Self> {
        let is_near = name.len() <= 8 && strsim::osa_distance(name, "sees") == 1;
        let has_other_letter = name.contains(|letter: char| letter.is_alphabetic() && !"se".contains(letter));
        match name {
            "sees" => Some(Self::Same),
            _ if VERBS.contains(&name) || is_near && !has_other_letter => Some(Self::Close),
            _ => is_near.then_some(Self::Near),
        }
    }
}

pub(super) fn looks_like_sees(name: &str) -> bool {
    Likeness::of(name).is_some()
}

/// `is_gdl2` says whether the sheet has `random` or `sees`.
pub(super) fn check(program: &Program<'_>, roles: &[Term], is_gdl2: bool, report: &mut Report) {
    let mut read = FxHashSet::from_iter([RelationId::SEES]);
    for clause in &program.clauses {
        read.extend(clause.atoms().map(|(_, atom)| atom.relation).filter(|&it| it != clause.rule.head.relation));
    }
    let (mut places, mut warned) = (None, FxHashSet::default());
    for clause @ Clause { rule, head, .. } in &program.clauses {
        let (relation, args) = (rule.head.relation, &rule.head.args);
        let name = program.name(relation);
        let Some(likeness) = (!args.is_empty() && !read.contains(&relation)).then(|| Likeness::of(name)).flatten()
        else {
            continue;
        };
        let is_about_role = args.iter().any(places.get_or_insert_with(|| RolePlaces::new(program, roles)).test(clause));
        let is_slip = match likeness {
            Likeness::Same => true,
            Likeness::Close => is_about_role,
            Likeness::Near => is_about_role && !clause.is_fact(),
        };
        let diagnostic = match likeness {
            Likeness::Same => Diagnostic::error("nothing reads this `sees`, and it gives no percept")
                .at(head.clone(), format!("it has {}", arguments(args.len()))),
            _ if is_slip => Diagnostic::error(format!("nothing reads `{name}`, which looks like a slip for `sees`"))
                .at(head.clone(), "it gives no percept")
                .help("write `sees`, or else delete or rename this relation"),
            _ if is_gdl2 && args.len() == 2 => Diagnostic::warning(format!("nothing reads `{name}`"))
                .at(head.clone(), "it gives no percept")
                .help("did you mean `sees`?"),
            _ => continue,
        };
        // One message does for a relation, but a warning must not stand in for an error.
        if is_slip || warned.insert(relation) {
            report.add(if args.len() == 2 { diagnostic } else { diagnostic.help(EXAMPLE) }.about_percepts());
        }
        if is_slip {
            read.insert(relation);
        }
    }
}
