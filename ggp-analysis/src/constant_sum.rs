//! A proof that two roles' scores have one sum wherever play ends.
//!
//! The goal rules alone seldom show it: in tic-tac-toe both roles would score 100 if both had a line. What rules that out
//! is that play went on a step earlier. So a SAT solver is asked for a few legal steps, from any state in which
//! exclusive facts exclude each other, that lead to an end with another sum. If there are none, and no shorter match
//! ends that way, the sum is proved.

use std::collections::HashSet;

use ggp_compiler::structure::{Formula, Lit, Step, Work};
use ggp_compiler::view::GroundRules;
use ggp_runtime::{Engine, Game, Limits, Rng, Role};

/// The most steps before the end that a proof looks at.
const MOST_STEPS_BACK: usize = 3;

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
    prove_constant_sum_from(game, game.initial(), limits)
}

/// The same for the matches that begin in `state`, which play need not be able to reach.
///
/// The interpreter takes positions of which the ground rules are not true, so there only the initial state has a proof.
pub fn prove_constant_sum_from(game: &dyn Game, state: &[u64], limits: &Limits) -> Option<u8> {
    (game.engine() != Engine::Interpreter || state == game.initial()).then_some(())?;
    let work = Work::new(limits);
    let sheet = work.sheet(game).filter(|_| game.roles().len() == 2)?;
    let rules = sheet.ground_rules(&work.allowance(0.5)).ok()?;
    let exclusive = work.exclusive_groups(&rules).unwrap_or_default();

    // One match tells which sum to prove.
    let mut machine = game.machine();
    machine.load(state);
    machine.playout(&mut Rng::new(0));
    let sum = machine.goal(Role::new(0)) + machine.goal(Role::new(1));

    let mut formula = Formula::new(&rules, &exclusive, work.steps(1.0));
    let facts: Vec<Lit> = rules.facts().iter().map(|_| formula.variable()).collect();
    let given: HashSet<_> = game.fact_terms(state).into_iter().collect();
    let starts = rules.facts().iter().zip(&facts).map(|(fact, &it)| if given.contains(&fact.term) { it } else { !it });
    let is_initial = formula.all(starts.collect());
    let mut step = formula.step(&facts)?;
    for _ in 0..MOST_STEPS_BACK {
        let facts = formula.play_on(&step);
        step = formula.step(&facts)?;
        let breaks_sum = ends_with_another_sum(&mut formula, &rules, &step, sum);
        if !formula.is_possible(&[breaks_sum])? {
            return Some(sum);
        }
        if formula.is_possible(&[breaks_sum, is_initial])? {
            return None;
        }
    }
    None
}

/// Play also ends where a role has no move.
fn ends_with_another_sum(formula: &mut Formula, rules: &GroundRules, step: &Step, sum: u8) -> Lit {
    let mut endings = vec![step.holds(rules.terminal())];
    for role in Role::all(rules.role_count()) {
        endings.push(formula.all(rules.moves()[rules.moves_of(role)].iter().map(|it| !step.holds(it.legal)).collect()));
    }
    let mut conditions = vec![formula.any(endings)];
    let [first, second] = [0, 1].map(|role| scores(formula, rules, step, Role::new(role)));
    for (value, counts) in first {
        for &(_, also_counts) in second.iter().filter(|(other, _)| value + other == sum) {
            conditions.push(!formula.all(vec![counts, also_counts]));
        }
    }
    formula.all(conditions)
}

/// Each value, with whether it is the one that counts: the highest that holds, or else 0.
fn scores(formula: &mut Formula, rules: &GroundRules, step: &Step, role: Role) -> Vec<(u8, Lit)> {
    let (mut scores, mut none_higher) = (Vec::new(), formula.all(Vec::new()));
    for goal in rules.goals().iter().rev().filter(|goal| goal.role == role) {
        scores.push((goal.value, formula.all(vec![none_higher, step.holds(goal.holds)])));
        none_higher = formula.all(vec![none_higher, !step.holds(goal.holds)]);
    }
    scores.push((0, none_higher));
    scores
}
