//! A proof that two roles' scores have one sum wherever play ends.
//!
//! The goal rules alone seldom show it: in tic-tac-toe both roles would score 100 if both had a line. What rules that out
//! is that play went on a step earlier. So a SAT solver is asked for a few legal steps, from any state in which
//! exclusive facts exclude each other, that lead to an end with another sum. If there are none, and no shorter match
//! ends that way, the sum is proved.

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use ggp_compiler::structure::{Steps, Work};
use ggp_compiler::view::{GroundRules, Literal, Node};
use ggp_runtime::{Game, Limits, Rng, Role};

/// The most steps before the end that a proof looks at.
const MOST_STEPS_BACK: usize = 3;
/// What the SAT solver's work counts as, in steps of an analysis: for each literal that it is given, and each conflict.
const STEPS_FOR_A_LITERAL: usize = 20;
const STEPS_FOR_A_CONFLICT: usize = 500;

/// The sum of the two roles' scores, if the rules prove within `limits` that every match ends with the same one.
///
/// `None` proves nothing. It is also the answer for any other number of roles. A count pays for steps as it does in
/// [`Analysis::new`](crate::Analysis::new).
///
/// ```
/// use ggp_runtime::Limits;
///
/// let game = ggp_compiler::Sheet::parse("tictactoe.kif", ggp_games::find("tictactoe").unwrap().rules)?.load(None)?;
/// assert_eq!(ggp_analysis::prove_constant_sum(&*game, &Limits::default()), Some(100));
/// # Ok::<(), ggp_compiler::Error>(())
/// ```
pub fn prove_constant_sum(game: &dyn Game, limits: &Limits) -> Option<u8> {
    let work = Work::new(limits);
    let sheet = work.sheet(game).filter(|_| game.roles().len() == 2)?;
    let rules = sheet.ground_rules(&work.allowance(0.5)).ok()?;
    let exclusive = work.exclusive_groups(&rules).unwrap_or_default();

    // One match tells which sum to prove.
    let mut machine = game.machine();
    machine.playout(&mut Rng::new(0));
    let sum = machine.goal(Role::new(0)) + machine.goal(Role::new(1));

    let mut formula = Formula::new(&rules, &exclusive, work.steps(1.0));
    let facts: Vec<Lit> = rules.facts().iter().map(|_| formula.variable()).collect();
    let is_initial = rules.facts().iter().zip(&facts).map(|(fact, &holds)| if fact.initial { holds } else { !holds });
    let is_initial = formula.all(is_initial.collect());
    let mut step = formula.step(&facts)?;
    for _ in 0..MOST_STEPS_BACK {
        step = formula.step_after(&step)?;
        let breaks_sum = formula.ends_with_another_sum(&step, sum);
        if !formula.is_possible(&[breaks_sum])? {
            return Some(sum);
        }
        if formula.is_possible(&[breaks_sum, is_initial])? {
            return None;
        }
    }
    None
}

/// Clauses about consecutive steps of a game.
///
/// A recursive rule is told only that its head holds just when a body does. That allows more than its least fixed point,
/// so it can spoil a proof but never make a false one.
struct Formula<'a> {
    rules: &'a GroundRules,
    exclusive: &'a [Vec<usize>],
    solver: Solver<Meter>,
    truth: Lit,
}

/// The variables of one step.
struct Step {
    nodes: Vec<Lit>,
    /// By move, whether it is played.
    played: Vec<Lit>,
}

impl Step {
    fn holds(&self, literal: Literal) -> Lit {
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
    fn new(rules: &'a GroundRules, exclusive: &'a [Vec<usize>], steps: Steps) -> Self {
        let mut solver = Solver::new(SolverOpts::default(), Meter { steps, is_spent: false });
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        Self { rules, exclusive, solver, truth }
    }

    /// Whether the clauses allow all of `claims` at once. `None` if the steps ran out.
    fn is_possible(&mut self, claims: &[Lit]) -> Option<bool> {
        let answer = self.solver.solve_limited(claims);
        (answer != lbool::UNDEF).then_some(answer == lbool::TRUE)
    }

    /// A step in the state that has `facts`. `None` if the steps of work ran out.
    fn step(&mut self, facts: &[Lit]) -> Option<Step> {
        let rules = self.rules;
        for group in self.exclusive {
            self.require_at_most_one(group.iter().map(|&fact| facts[fact]));
        }
        let played: Vec<Lit> = rules.moves().iter().map(|_| self.variable()).collect();
        let mut step = Step { nodes: rules.nodes().iter().map(|_| self.truth).collect(), played };
        for (nodes, is_cycle) in rules.steps() {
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

    /// Requires that play goes on in `step`, with one legal move for each role, and gives the step that follows.
    fn step_after(&mut self, step: &Step) -> Option<Step> {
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
        self.step(&rules.facts().iter().map(|fact| step.holds(fact.next)).collect::<Vec<_>>())
    }

    /// Play also ends where a role has no move.
    fn ends_with_another_sum(&mut self, step: &Step, sum: u8) -> Lit {
        let rules = self.rules;
        let mut endings = vec![step.holds(rules.terminal())];
        for role in Role::all(rules.role_count()) {
            endings
                .push(self.all(rules.moves()[rules.moves_of(role)].iter().map(|it| !step.holds(it.legal)).collect()));
        }
        let mut conditions = vec![self.any(endings)];
        let [first, second] = [0, 1].map(|role| self.scores(step, Role::new(role)));
        for (value, counts) in first {
            for &(_, also_counts) in second.iter().filter(|(other, _)| value + other == sum) {
                conditions.push(!self.all(vec![counts, also_counts]));
            }
        }
        self.all(conditions)
    }

    /// Each value, with whether it is the one that counts: the highest that holds, or else 0.
    fn scores(&mut self, step: &Step, role: Role) -> Vec<(u8, Lit)> {
        let (mut scores, mut none_higher) = (Vec::new(), self.truth);
        for goal in self.rules.goals().iter().rev().filter(|goal| goal.role == role) {
            scores.push((goal.value, self.all(vec![none_higher, step.holds(goal.holds)])));
            none_higher = self.all(vec![none_higher, !step.holds(goal.holds)]);
        }
        scores.push((0, none_higher));
        scores
    }

    fn variable(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    fn require(&mut self, mut one_of: Vec<Lit>) {
        self.solver.add_clause_reuse(&mut one_of);
    }

    fn require_at_most_one(&mut self, literals: impl Iterator<Item = Lit>) {
        let mut any_earlier = !self.truth;
        for literal in literals {
            self.require(vec![!any_earlier, !literal]);
            any_earlier = self.any(vec![any_earlier, literal]);
        }
    }

    fn all(&mut self, literals: Vec<Lit>) -> Lit {
        if let [only] = literals[..] {
            return only;
        }
        let all = self.variable();
        literals.iter().for_each(|&literal| self.require(vec![!all, literal]));
        self.require(literals.into_iter().map(|literal| !literal).chain([all]).collect());
        all
    }

    fn any(&mut self, literals: Vec<Lit>) -> Lit {
        !self.all(literals.into_iter().map(|literal| !literal).collect())
    }
}
