//! An evaluator that reads the goal rules in a logic of degrees.

use std::fmt;
use std::sync::Arc;

use ggp_compiler::view::{Goal, GroundRules};
use ggp_runtime::search::{Budget, Evaluator, GoalValue};
use ggp_runtime::{Declined, Game, Limits, Machine, Rng, Role, Start};

use super::nearness::{Level, Nearness};
use crate::parts::{Cone, Operators};

/// The share of the start clock for grounding, and of what is left for distances.
const START_SHARE: f64 = 0.8;
/// However low a count is, it pays for this many playouts' worth of grounding.
const LEAST_COUNT: u64 = 500;
/// Goals that read more conditions than this would take much of a short clock for one estimate.
const MOST_CONDITIONS: usize = 200_000;

/// What sets one such evaluator apart.
pub(super) trait Logic: Operators<Value: Send> + Send {
    /// Whether [`Logic::promise`] needs the degree of `terminal`.
    const READS_TERMINAL: bool;

    /// Suits itself to the rules at `nodes`.
    fn fit(&mut self, _rules: &GroundRules, _nodes: &[usize]) {}

    /// The degree of a fact.
    fn fact(&self, level: Level) -> Self::Value;

    /// How well things stand for a goal, from 0 to 1.
    fn promise(&self, goal: Self::Value, terminal: Self::Value) -> f64;

    /// Spreads changes of promise, from -1 to 1, over the same range.
    fn stretch(change: f64) -> f64 {
        change
    }
}

/// Adds distances to facts that would otherwise only hold or not.
pub(super) type Refinement = fn(&dyn Game, &GroundRules, &mut Nearness, &Limits);

/// It is [`GoalValue`] if the ground rules cannot be had within the limits of the start.
pub(super) struct Graded<L: Logic> {
    logic: L,
    refinement: Option<Refinement>,
    rivalry: f64,
    model: Option<Model<L::Value>>,
}

struct Model<V> {
    game: Arc<dyn Game>,
    /// Its roots are `terminal` if that is read, and then `goals`.
    cone: Cone,
    /// The players' goals that are worth more than 0.
    goals: Vec<Goal>,
    nearness: Nearness,
    by_level: Vec<V>,
    values: Vec<V>,
    rivals: f64,
    /// By role, the sum of its goal values, and its lead in the first state.
    totals: Vec<f64>,
    first: Vec<f64>,
}

impl<L: Logic> Graded<L> {
    /// The promise of the other players counts against a role's own, with the weight `rivalry`.
    pub fn new(logic: L, refinement: Option<Refinement>, rivalry: f64) -> Self {
        Self { logic, refinement, rivalry, model: None }
    }

    fn build(&mut self, start: &Start) -> Option<Model<L::Value>> {
        let (game, budget, mut limits) = (&*start.game, Budget::new(&start.limits), start.limits.clone());
        limits.playouts = limits.time.is_none().then(|| limits.playouts.unwrap_or(0).max(LEAST_COUNT));
        let rules = ggp_analysis::ground_rules(game, &budget.part(START_SHARE).rest_of(&limits)).ok()?;
        let players = game.player_roles();
        let matters = |goal: &Goal| goal.value > 0 && players.contains(&goal.role);
        let goals: Vec<Goal> = rules.goals().iter().copied().filter(matters).collect();
        let terminal = L::READS_TERMINAL.then(|| rules.terminal());
        let roots: Vec<_> = terminal.into_iter().chain(goals.iter().map(|goal| goal.holds)).collect();
        let cone = Some(Cone::new(&rules, &roots)).filter(|cone| cone.cost() <= MOST_CONDITIONS)?;
        self.logic.fit(&rules, &rules.cone(roots));
        let mut nearness = Nearness::new(game, rules.facts().iter().map(|fact| &fact.term), cone.facts());
        if let Some(refine) = self.refinement {
            refine(game, &rules, &mut nearness, &budget.part(START_SHARE).rest_of(&limits));
        }
        let mut totals = vec![0.0; rules.role_count()];
        goals.iter().for_each(|goal| totals[goal.role.index()] += f64::from(goal.value));
        let by_level = Level::all().map(|level| self.logic.fact(level)).collect();
        let (game, values, first) = (Arc::clone(&start.game), Vec::new(), Vec::new());
        let rivals = players.len().saturating_sub(1) as f64;
        let mut model = Model { game, cone, goals, nearness, by_level, values, rivals, totals, first };
        let lead = |role| model.lead(&self.logic, &start.state, role, self.rivalry);
        model.first = Role::all(rules.role_count()).map(lead).collect();
        Some(model)
    }
}

impl<V: Copy> Model<V> {
    /// The mean promise of the role's goals, weighted by their values, less that of its rivals. It spans at most 1.
    fn lead<L: Logic<Value = V>>(&mut self, logic: &L, state: &[u64], role: Role, rivalry: f64) -> f64 {
        let facts = self.nearness.read(&*self.game, state).iter().map(|level| self.by_level[level.index()]);
        let mut degrees = self.cone.evaluate(logic, facts, &mut self.values);
        let terminal = L::READS_TERMINAL.then(|| degrees.next()).flatten().unwrap_or_else(|| logic.constant(false));
        let rivals = self.rivals;
        let share = |(goal, degree): (&Goal, V)| {
            let side = if goal.role == role { 1.0 } else { -rivalry / rivals.max(1.0) };
            side * logic.promise(degree, terminal) * f64::from(goal.value) / self.totals[goal.role.index()]
        };
        self.goals.iter().zip(degrees).map(share).sum::<f64>() / (1.0 + rivalry * rivals.min(1.0))
    }
}

impl<L: Logic> Evaluator for Graded<L> {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        self.model = self.build(start);
        Ok(())
    }

    fn evaluate(&mut self, machine: &mut dyn Machine, role: Role, rng: &mut Rng) -> f32 {
        let Some(model) = &mut self.model else { return GoalValue.evaluate(machine, role, rng) };
        let change = model.lead(&self.logic, machine.state(), role, self.rivalry) - model.first[role.index()];
        (50.0 + 50.0 * L::stretch(change)) as f32
    }

    fn shortfall(&self) -> Option<String> {
        let reason = "it judged by the goal values, since the ground goal rules are past its limits or its start clock";
        self.model.is_none().then(|| reason.to_owned())
    }
}

impl<L: Logic> fmt::Display for Graded<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.model {
            Some(model) => write!(f, "{} goals, over {} facts", model.goals.len(), model.cone.facts().len()),
            None => f.write_str("the ground goal rules are past the limits, so the goal value"),
        }
    }
}

#[cfg(test)]
mod tests {
    use ggp_runtime::Position;

    use super::*;
    use crate::catalogue::EVALUATORS;
    use crate::testing::{load, options};

    #[test]
    fn chance_is_no_rival_even_if_it_has_goals() {
        let rules = ggp_games::find("tictactoe").unwrap().rules;
        let with_chance = format!("{rules} (role random) (legal random rest) (<= (goal random 9) (true (cell 2 2 x)))");
        for name in ["flux", "distance", "cilp"] {
            let value = |rules: &str| {
                let (game, role) = (load(rules), Role::new(0));
                let (mut position, mut machine) = (Position::new(Arc::clone(&game)), game.machine());
                position.play_text(&["(mark 2 2)", "noop", "rest"][..game.roles().len()]).unwrap();
                machine.load(position.state());
                let mut evaluator = EVALUATORS.chosen(&options(&format!("alphabeta:evaluator={name}")));
                evaluator.start(&Start::new(game, role)).unwrap();
                evaluator.evaluate(&mut *machine, role, &mut Rng::new(0))
            };
            assert!(value(rules) > 50.0 && (value(rules) - value(&with_chance)).abs() < 1e-3, "{name}");
        }
    }
}
