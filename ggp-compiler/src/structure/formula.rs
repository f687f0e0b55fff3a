//! The ground rules as clauses for a SAT solver, for proofs by induction.

use batsat::{Callbacks, ClauseKind, Solver, SolverInterface, SolverOpts, lbool};
use ggp_core::Role;

use super::Steps;
use crate::view::{GroundRules, Literal, Node};

/// A variable of a [`Formula`], or its negation.
pub type Lit = batsat::Lit;

/// What the SAT solver's work counts as, in steps of an analysis: for each literal that it is given, and each conflict.
const STEPS_FOR_A_LITERAL: usize = 20;
const STEPS_FOR_A_CONFLICT: usize = 500;

/// Clauses about consecutive steps of a game.
///
/// A recursive rule is told only that its head holds just when a body does. That allows more than its least fixed point,
/// so it can spoil a proof but never make a false one.
pub struct Formula<'a> {
    rules: &'a GroundRules,
    exclusive: &'a [Vec<usize>],
    solver: Solver<Meter>,
    truth: Lit,
}

/// The variables of one step.
pub struct Step {
    nodes: Vec<Lit>,
    /// By move, whether it is played.
    played: Vec<Lit>,
}

impl Step {
    /// Whether something holds in this step.
    pub fn holds(&self, literal: Literal) -> Lit {
        let node = self.nodes[literal.node()];
        if literal.is_negated() { !node } else { node }
    }
}

/// Stops the SAT solver when the steps have run out.
struct Meter {
    steps: Steps,
    is_spent: bool,
}

impl Callbacks for Meter {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.is_spent |= self.steps.take(STEPS_FOR_A_CONFLICT).is_none();
        }
    }

    fn stop(&self) -> bool {
        self.is_spent
    }
}

impl<'a> Formula<'a> {
    /// No clauses yet. Each of its steps will have at most one fact of each `exclusive` group.
    pub fn new(rules: &'a GroundRules, exclusive: &'a [Vec<usize>], steps: Steps) -> Self {
        let mut solver = Solver::new(SolverOpts::default(), Meter { steps, is_spent: false });
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        Self { rules, exclusive, solver, truth }
    }

    /// Lets it take these steps from now on, in place of what was left.
    pub fn allow(&mut self, steps: Steps) {
        *self.solver.cb_mut() = Meter { steps, is_spent: false };
    }

    /// Whether the clauses allow all of `claims` at once. `None` if the steps ran out.
    pub fn is_possible(&mut self, claims: &[Lit]) -> Option<bool> {
        let answer = self.solver.solve_limited(claims);
        (answer != lbool::UNDEF).then_some(answer == lbool::TRUE)
    }

    /// A step in the state that has `facts`. `None` if the steps of work ran out.
    pub fn step(&mut self, facts: &[Lit]) -> Option<Step> {
        self.step_with(facts, &vec![true; self.rules.nodes().len()])
    }

    /// The same with only what [`Formula::play_on`] needs.
    pub(super) fn step_without_goals(&mut self, facts: &[Lit]) -> Option<Step> {
        let (rules, mut is_needed) = (self.rules, vec![false; self.rules.nodes().len()]);
        let outputs = rules.facts().iter().map(|fact| fact.next).chain(rules.moves().iter().map(|it| it.legal));
        let mut open: Vec<_> = outputs.chain([rules.terminal()]).collect();
        while let Some(literal) = open.pop() {
            if !std::mem::replace(&mut is_needed[literal.node()], true) {
                open.extend(rules.nodes()[literal.node()].reads());
            }
        }
        self.step_with(facts, &is_needed)
    }

    fn step_with(&mut self, facts: &[Lit], is_needed: &[bool]) -> Option<Step> {
        let rules = self.rules;
        for group in self.exclusive {
            self.require_at_most_one(group.iter().map(|&fact| facts[fact]));
        }
        let played: Vec<Lit> = rules.moves().iter().map(|_| self.variable()).collect();
        let mut step = Step { nodes: rules.nodes().iter().map(|_| self.truth).collect(), played };
        for (nodes, is_cycle) in rules.steps().filter(|(nodes, _)| is_needed[nodes.start]) {
            if is_cycle {
                step.nodes[nodes.clone()].fill_with(|| self.variable());
            }
            for node in nodes {
                let (value, size) = match &rules.nodes()[node] {
                    Node::True => (self.truth, 1),
                    Node::Fact(fact) => (facts[*fact], 1),
                    Node::Played(moves) => (self.any(moves.iter().map(|&it| step.played[it]).collect()), moves.len()),
                    Node::Derived(bodies) => {
                        let held = bodies.iter().map(|body| self.all(body.iter().map(|&it| step.holds(it)).collect()));
                        let held = held.collect();
                        (self.any(held), bodies.iter().map(Vec::len).sum())
                    }
                };
                if is_cycle {
                    self.require(vec![!step.nodes[node], value]);
                    self.require(vec![step.nodes[node], !value]);
                } else {
                    step.nodes[node] = value;
                }
                self.solver.cb_mut().steps.take(size * STEPS_FOR_A_LITERAL)?;
            }
        }
        Some(step)
    }

    /// Requires that play goes on in `step`, with one legal move for each role, and gives the facts that follow.
    pub fn play_on(&mut self, step: &Step) -> Vec<Lit> {
        let rules = self.rules;
        self.require(vec![!step.holds(rules.terminal())]);
        for role in Role::all(rules.role_count()) {
            let played = &step.played[rules.moves_of(role)];
            self.require(played.to_vec());
            self.require_at_most_one(played.iter().copied());
        }
        for (action, &is_played) in rules.moves().iter().zip(&step.played) {
            self.require(vec![!is_played, step.holds(action.legal)]);
        }
        rules.facts().iter().map(|fact| step.holds(fact.next)).collect()
    }

    /// A new unknown.
    pub fn variable(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    /// Adds a clause.
    pub fn require(&mut self, mut one_of: Vec<Lit>) {
        self.solver.add_clause_reuse(&mut one_of);
    }

    fn require_at_most_one(&mut self, literals: impl Iterator<Item = Lit>) {
        let mut any_earlier = !self.truth;
        for literal in literals {
            self.require(vec![!any_earlier, !literal]);
            any_earlier = self.any(vec![any_earlier, literal]);
        }
    }

    /// Whether no two of `literals` hold.
    pub fn at_most_one(&mut self, literals: impl Iterator<Item = Lit>) -> Lit {
        let (mut any_earlier, mut seconds) = (!self.truth, Vec::new());
        for literal in literals {
            seconds.push(self.all(vec![any_earlier, literal]));
            any_earlier = self.any(vec![any_earlier, literal]);
        }
        !self.any(seconds)
    }

    /// Whether all of `literals` hold.
    pub fn all(&mut self, literals: Vec<Lit>) -> Lit {
        if let [only] = literals[..] {
            return only;
        }
        let all = self.variable();
        literals.iter().for_each(|&literal| self.require(vec![!all, literal]));
        self.require(literals.into_iter().map(|literal| !literal).chain([all]).collect());
        all
    }

    /// Whether any of `literals` holds.
    pub fn any(&mut self, literals: Vec<Lit>) -> Lit {
        !self.all(literals.into_iter().map(|literal| !literal).collect())
    }
}
