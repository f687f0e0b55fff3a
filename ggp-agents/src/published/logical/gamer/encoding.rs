//! The ground rules as BDDs.
//!
//! They are worked out anew for each layer, with the facts that it settles as constants. So the turn and a step
//! counter cost nothing, however many values they have.

use std::ops::Range;

use biodivine_lib_bdd::Bdd;
use ggp_compiler::view::{GroundRules, Literal, Node};
use ggp_runtime::Role;

use super::algebra::{Algebra, Outcome, Transition, Variables};

/// Some of [`GroundRules::steps`].
type Schedule = Vec<(Range<usize>, bool)>;

pub(super) struct Encoding<'a> {
    pub rules: &'a GroundRules,
    pub variables: &'a Variables,
    pub algebra: &'a Algebra<'a>,
    of_state: Schedule,
    of_move: Schedule,
    of_goals: Schedule,
    settled: Vec<Option<bool>>,
    /// By node, the states in which it holds.
    values: Vec<Bdd>,
}

impl<'a> Encoding<'a> {
    pub fn new(rules: &'a GroundRules, variables: &'a Variables, algebra: &'a Algebra<'a>) -> Self {
        let nodes = rules.nodes();
        let schedule = |cone: Vec<usize>| {
            rules.steps().filter(move |(step, _)| step.clone().any(|node| cone.binary_search(&node).is_ok()))
        };
        let legal = rules.moves().iter().map(|action| action.legal);
        let roots = rules.facts().iter().flat_map(|fact| [fact.now, fact.next]).chain(legal).chain([rules.terminal()]);
        let mut reads_moves: Vec<_> = nodes.iter().map(|node| matches!(node, Node::Played(_))).collect();
        let (of_move, of_state) = schedule(rules.cone(roots)).partition(|(step, _)| {
            let mut read = nodes[step.clone()].iter().flat_map(Node::reads).map(Literal::node).chain(step.clone());
            let found = read.any(|node| reads_moves[node]);
            reads_moves[step.clone()].fill(found);
            found
        });
        let goals = rules.goals().iter().map(|goal| goal.holds).chain(rules.adjusted_goals().iter().copied());
        let of_goals = schedule(rules.cone(goals)).collect();
        let values = nodes.iter().map(|_| algebra.hold(variables.constant(false))).collect();
        Self { rules, variables, algebra, of_state, of_move, of_goals, settled: Vec::new(), values }
    }

    /// Works out `terminal` and `legal`. Later answers hold only within `states`.
    pub fn enter(&mut self, states: &Bdd) -> Outcome<()> {
        self.settled = self.variables.settled(states);
        self.run(|this| &mut this.of_state, &[])
    }

    /// Those of `states` in which `literal` holds.
    pub fn filter(&self, states: &Bdd, literal: Literal) -> Outcome<Bdd> {
        let value = &self.values[literal.node()];
        match self.constant(literal) {
            Some(true) => Ok(states.clone()),
            Some(false) => Ok(self.variables.constant(false)),
            None if literal.is_negated() => self.algebra.minus(states, value),
            None => self.algebra.and(states, value),
        }
    }

    /// The transition of `joint`, whose moves are places in [`GroundRules::moves`], unless none of `states` allows it.
    pub fn transition(&mut self, states: &Bdd, joint: &[usize]) -> Outcome<Option<Transition>> {
        let (rules, algebra, all) = (self.rules, self.algebra, self.variables.constant(true));
        let mut relation = self.all_of(joint.iter().map(|&action| rules.moves()[action].legal))?;
        if algebra.and(states, &relation)?.is_false() {
            return Ok(None);
        }
        self.run(|this| &mut this.of_move, joint)?;
        let mut changed = Vec::new();
        for (number, fact) in rules.facts().iter().enumerate() {
            algebra.step()?;
            let next = self.filter(&all, fact.next)?;
            if next != self.values[fact.now.node()] {
                relation = algebra.and(&relation, &algebra.same(&self.variables.next(number), &next)?)?;
                changed.push(number);
            }
        }
        Ok(Some(Transition { relation: algebra.hold(relation), changed: self.variables.places(changed.into_iter()) }))
    }

    /// Splits `ends` by the roles' scores: the highest that holds, or 0. Call [`Self::enter`] again afterwards.
    pub fn by_scores(&mut self, ends: Bdd) -> Outcome<Vec<(Vec<u8>, Bdd)>> {
        if ends.is_false() {
            return Ok(Vec::new());
        }
        self.settled = self.variables.settled(&ends);
        self.run(|this| &mut this.of_goals, &[])?;
        let mut classes = vec![(Vec::new(), ends)];
        for role in Role::all(self.rules.role_count()) {
            let goals = self.rules.goals().iter().rev().filter(|goal| goal.role == role);
            let goals = goals.map(|goal| (goal.value, goal.holds)).chain([(0, Literal::TRUE)]);
            for (scores, mut rest) in std::mem::take(&mut classes) {
                for (value, holds) in goals.clone() {
                    let class = self.filter(&rest, holds)?;
                    if !class.is_false() {
                        rest = self.algebra.minus(&rest, &class)?;
                        classes.push(([&scores[..], &[value]].concat(), self.algebra.hold(class)));
                    }
                }
            }
        }
        Ok(classes)
    }

    /// Those of `ends` in which a score is invalid. Call [`Self::by_scores`] on them first.
    pub fn with_invalid_scores(&self, ends: &Bdd) -> Outcome<Bdd> {
        self.rules.adjusted_goals().iter().try_fold(self.variables.constant(false), |found, &is_adjusted| {
            self.algebra.or(&found, &self.filter(ends, is_adjusted)?)
        })
    }

    fn constant(&self, literal: Literal) -> Option<bool> {
        self.values[literal.node()].as_bool().map(|holds| holds != literal.is_negated())
    }

    fn all_of(&self, mut literals: impl Iterator<Item = Literal> + Clone) -> Outcome<Bdd> {
        self.algebra.step()?;
        if literals.clone().any(|literal| self.constant(literal) == Some(false)) {
            return Ok(self.variables.constant(false));
        }
        literals.try_fold(self.variables.constant(true), |states, literal| self.filter(&states, literal))
    }

    fn run(&mut self, schedule: fn(&mut Self) -> &mut Schedule, joint: &[usize]) -> Outcome<()> {
        let steps = std::mem::take(schedule(self));
        let outcome = steps.iter().try_for_each(|(nodes, is_cycle)| self.fix(nodes.clone(), *is_cycle, joint));
        *schedule(self) = steps;
        outcome
    }

    /// The least fixed point of one step.
    fn fix(&mut self, nodes: Range<usize>, is_cycle: bool, joint: &[usize]) -> Outcome<()> {
        for value in self.values[nodes.clone()].iter_mut().filter(|_| is_cycle) {
            self.algebra.replace(value, self.variables.constant(false));
        }
        let mut again = true;
        while std::mem::take(&mut again) {
            for node in nodes.clone() {
                let value = self.value(node, joint)?;
                again |= is_cycle && !self.algebra.minus(&value, &self.values[node])?.is_false();
                self.algebra.replace(&mut self.values[node], value);
            }
        }
        Ok(())
    }

    fn value(&self, node: usize, joint: &[usize]) -> Outcome<Bdd> {
        self.algebra.step()?;
        let constant = |holds| self.variables.constant(holds);
        match &self.rules.nodes()[node] {
            Node::True => Ok(constant(true)),
            &Node::Fact(fact) => Ok(self.settled[fact].map_or_else(|| self.variables.now(fact), constant)),
            Node::Played(moves) => Ok(constant(joint.iter().any(|action| moves.binary_search(action).is_ok()))),
            Node::Derived(bodies) => bodies.iter().try_fold(constant(false), |any, body| {
                let states = self.all_of(body.iter().copied())?;
                match (any.is_false(), states.is_false()) {
                    (true, _) => Ok(states),
                    (_, true) => Ok(any),
                    _ => self.algebra.or(&any, &states),
                }
            }),
        }
    }
}
