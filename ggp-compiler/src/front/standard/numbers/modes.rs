//! Which arguments of a relation its callers must give.
//!
//! In `(<= (after ?x ?y) (evaluate (plus ?x 1) ?y))` nothing lists the values of `?x`. A prover that works from the top
//! down gets them from the caller, and Epilog lets any rule rely on that.

use rustc_hash::FxHashSet;

use super::expression::variables_in;
use super::goal::{Goal, Rule};
use crate::front::safety::role_variable;
use crate::front::tree::Tree;
use crate::rules::{Atom, RelationId, Term, Variable, variables};

/// Each round follows one more level of callers. A variable that is still unbound after these is refused.
const MOST_ROUNDS: usize = 32;

type Variables = FxHashSet<Variable>;

/// The arguments that callers give, each as a relation and a place.
#[derive(Default)]
pub(super) struct Modes(FxHashSet<(RelationId, usize)>);

impl Modes {
    /// Also sets [`Rule::given`]. Unless `is_liberal`, only a variable that leads to a built-in relation can be given.
    pub(super) fn find(rules: &mut [Rule<'_>], is_liberal: bool) -> Self {
        let mut modes = Self::default();
        for _ in 0..MOST_ROUNDS {
            let before = modes.0.len();
            rules.iter_mut().filter(|rule| !rule.variables.is_empty()).for_each(|rule| modes.follow(rule, is_liberal));
            if modes.0.len() == before {
                break;
            }
        }
        modes
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn is_given(&self, relation: RelationId, place: usize) -> bool {
        self.0.contains(&(relation, place))
    }

    pub(super) fn has_given(&self, atom: &Atom) -> bool {
        (0..atom.args.len()).any(|place| self.is_given(atom.relation, place))
    }

    fn follow(&mut self, rule: &mut Rule<'_>, is_liberal: bool) {
        let mut wanted = Variables::default();
        let bound = self.bound(&rule.body, Variables::default(), &mut wanted);
        if let Some(role) = role_variable(&rule.head).filter(|role| wanted.contains(role) && !bound.contains(role)) {
            let variable = rule.variables[role.index()].clone();
            let (span, atom) =
                (variable.span.clone(), Atom { relation: RelationId::ROLE, args: vec![Term::Variable(role)] });
            rule.body.insert(0, Goal::Atom(atom, Tree::apply("role", [variable], &span)));
            rule.has_new_role = true;
        }
        for (place, arg) in rule.head.args.iter().enumerate().filter(|_| !rule.head.relation.is_keyword()) {
            for variable in variables([arg]).filter(|it| !bound.contains(it) && (is_liberal || wanted.contains(it))) {
                // One place is enough to give it, and the others then have it as a result.
                if !rule.given.contains(&variable) {
                    self.0.insert((rule.head.relation, place));
                    rule.given.push(variable);
                }
            }
        }
    }

    /// Adds to `bound` what `goals` give values, supposing that they get those that they add to `wanted`.
    fn bound(&self, goals: &[Goal<'_>], mut bound: Variables, wanted: &mut Variables) -> Variables {
        for goal in goals {
            match goal {
                Goal::Atom(atom, _) => {
                    for (place, arg) in atom.args.iter().enumerate() {
                        if self.is_given(atom.relation, place) { &mut *wanted } else { &mut bound }
                            .extend(variables([arg]));
                    }
                }
                Goal::Calculation(calculation) => {
                    wanted.extend(&calculation.inputs);
                    bound.extend(variables_in(&calculation.result));
                }
                Goal::Count(count) => {
                    wanted.extend(&count.shared);
                    bound.extend(variables_in([&count.result]));
                }
                Goal::Distinct(..) | Goal::Not(..) | Goal::Any(..) | Goal::Same(..) => {}
            }
        }
        for goal in goals {
            match goal {
                Goal::Not(inner, _) => _ = self.bound(inner, Variables::default(), wanted),
                Goal::Any(branches, _) => {
                    let each = branches.iter().map(|branch| self.bound(branch, bound.clone(), wanted));
                    bound = each.reduce(|a, b| &a & &b).unwrap_or(bound);
                }
                Goal::Same(_, sides, _) if sides.iter().any(|side| variables([side]).all(|it| bound.contains(&it))) => {
                    bound.extend(variables(sides));
                }
                Goal::Same(_, sides, _) => wanted.extend(variables(sides)),
                _ => {}
            }
        }
        bound
    }
}
