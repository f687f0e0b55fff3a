//! The ground rules as clauses for a SAT solver, for proofs by induction.

use ggp_core::Role;

use super::Steps;
use super::solver::Solver;
use crate::view::{GroundRules, Literal, Node};

/// A variable of a [`Formula`], or its negation.
pub type Lit = batsat::Lit;

/// What giving the solver a literal counts as, in steps of an analysis.
const STEPS_FOR_A_LITERAL: usize = 20;
/// The solver may go through a clause for each of its literals, so a long one would take quadratic time.
const LONGEST_CLAUSE: usize = 32;

/// Clauses about consecutive steps of a game.
///
/// A recursive rule is told only that its head holds just when a body does. That allows more than its least fixed point,
/// so it can spoil a proof but never make a false one.
pub struct Formula<'a> {
    rules: &'a GroundRules,
    exclusive: &'a [Vec<usize>],
    solver: Solver,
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

impl<'a> Formula<'a> {
    /// No clauses yet. Each of its steps will have at most one fact of each `exclusive` group.
    pub fn new(rules: &'a GroundRules, exclusive: &'a [Vec<usize>], steps: Steps) -> Self {
        let mut solver = Solver::new(steps);
        let truth = solver.variable();
        solver.require(vec![truth]);
        Self { rules, exclusive, solver, truth }
    }

    /// As [`Formula::is_possible`], within at most `most` of the `steps`, which it reduces by those that it took.
    pub(super) fn is_possible_within(&mut self, claims: &[Lit], most: usize, steps: &mut usize) -> Option<bool> {
        let allowed = most.min(*steps);
        self.solver.allow(Steps::new(allowed));
        let answer = self.is_possible(claims);
        *steps -= allowed - self.solver.steps_left();
        answer
    }

    /// Whether the clauses allow all of `claims` at once. `None` if the steps ran out.
    pub fn is_possible(&mut self, claims: &[Lit]) -> Option<bool> {
        self.solver.is_possible(claims)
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
        // Ruling out move after move would teach the solver clauses as long as the list, in a run that cannot be stopped.
        let played: Vec<Lit> = rules.moves().iter().map(|_| self.solver.choice()).collect();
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
                self.solver.charge(size * STEPS_FOR_A_LITERAL)?;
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
            let any = self.any(played.to_vec());
            self.require(vec![any]);
            self.require_at_most_one(played.iter().copied());
        }
        for (action, &is_played) in rules.moves().iter().zip(&step.played) {
            self.require(vec![!is_played, step.holds(action.legal)]);
        }
        rules.facts().iter().map(|fact| step.holds(fact.next)).collect()
    }

    /// A new unknown.
    pub fn variable(&mut self) -> Lit {
        self.solver.variable()
    }

    /// Adds a clause.
    pub fn require(&mut self, one_of: Vec<Lit>) {
        self.solver.require(one_of);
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
        if literals.len() > LONGEST_CLAUSE {
            let parts = literals.chunks(LONGEST_CLAUSE).map(|part| self.all(part.to_vec())).collect();
            return self.all(parts);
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
