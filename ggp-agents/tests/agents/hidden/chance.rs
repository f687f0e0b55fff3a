//! Search where chance moves in plain sight.

use std::collections::HashMap;
use std::sync::Arc;

use ggp_runtime::search::{Budget, GoalValue, Lookahead, Solution, SolveError, Solver};
use ggp_runtime::{Game, Limits, Role, Start};

use crate::support::{PENNIES, agent, load, started};

/// The player takes 50, or bets on the four-sided die that is thrown at step `decisive` and wins on `faces` of them.
/// Chance has a goal, which would lead it to make the worse choice look the better.
fn gamble(roles: &str, decisive: usize, faces: usize) -> Arc<dyn Game> {
    let lucky: String = (1..=faces).map(|face| format!("(lucky {face})")).collect();
    let (won, lost) = if faces < 2 { (100, 0) } else { (0, 100) };
    let quiet = if decisive == 0 { 9 } else { 0 };
    load(&format!(
        "{roles} {lucky} (init (step 0)) (face 1) (face 2) (face 3) (face 4)
         (succ 0 1) (succ 1 2) (succ 2 3) (succ 3 4) (succ 4 5) (succ 5 6)
         (<= (legal p take) (true (step 0))) (<= (legal p bet) (true (step 0))) (<= (legal p wait) (not (true (step 0))))
         (<= (legal random (throw ?f)) (face ?f) (not (true (step {quiet}))))
         (<= (legal random wait) (true (step {quiet})))
         (<= (next (step ?m)) (true (step ?n)) (succ ?n ?m))
         (<= (next took) (does p take)) (<= (next took) (true took))
         (<= (next won) (true (step {decisive})) (does random (throw ?f)) (lucky ?f)) (<= (next won) (true won))
         (<= terminal (true (step ?m)) (succ {decisive} ?m))
         (<= (goal p 50) (true took))
         (<= (goal p 100) (not (true took)) (true won)) (<= (goal p 0) (not (true took)) (not (true won)))
         (<= (goal random {won}) (true won)) (<= (goal random {lost}) (not (true won)))"
    ))
}

fn solve(game: &Arc<dyn Game>) -> Result<Solution, SolveError> {
    Solver::new(&**game).solve(game.initial(), &mut Budget::new(&Limits::playouts(1 << 20)))
}

#[test]
fn every_search_knows_the_odds_of_a_bet() {
    let specs = [
        "default",
        "default:level=5",
        "uct",
        "uct:threads=2",
        "ismcts",
        "montecarlo",
        "minimax",
        "alphabeta:reductions=true",
        "mtdf",
        "mcts:selection=tuned,policy=mast,epsilon=0.1,solver=true",
        "mcts:selection=grave,policy=ngrams,epsilon=0.1,simultaneous=regret",
        "mcts:selection=rave,policy=gibbs,transpositions=true",
        "mcts:replies=true,decisive=both",
        "mcts:lanes=true,policy=mast,epsilon=0.1",
        "mcts:lanes=true,solver=true,transpositions=true,reuse=true,simultaneous=regret",
    ];
    for roles in ["(role p) (role random)", "(role random) (role p)"] {
        for (decisive, faces) in [(0, 1), (0, 3), (1, 1), (1, 3), (5, 1), (5, 3)] {
            let game = gamble(roles, decisive, faces);
            let (role, (best, value)) =
                (game.player_roles()[0], if faces == 1 { ("take", 50.0) } else { ("bet", 75.0) });
            let case = format!("{roles}, step {decisive}, {faces} faces");
            assert_eq!(solve(&game).unwrap().values[role.index()], value, "{case}");
            for spec in specs {
                let mut agent = started(spec, &game, role.index(), 1);
                let chosen = agent.choose(&Limits::playouts(4_000)).unwrap();
                assert_eq!(game.move_name(role, chosen).unwrap(), best, "{spec}: {case}");
                let found = agent.report().candidates[0].value;
                assert!((found - value).abs() < 6.0, "{spec}: {case}: {found}");
                if decisive == 1 && spec.contains("solver=true") {
                    assert!(agent.report().solved && found == value, "{spec}: {case}: {found}");
                }
            }
            let (mut lookahead, mut budget) =
                (Lookahead::new(&Start::new(Arc::clone(&game), role)), Budget::new(&Limits::default()));
            assert_eq!(lookahead.best(game.initial(), role, 6, &mut GoalValue, &mut budget).unwrap().value, value);
        }
    }
}

const TARGET: u32 = 8;
const TURNS: u32 = 3;

/// What the player to choose in a short game of pig expects, by its rules in words.
fn pig_value(
    state @ (own, other, total, turns): (u32, u32, u32, u32),
    known: &mut HashMap<(u32, u32, u32, u32), f64>,
) -> f64 {
    if total >= TARGET {
        return 100.0;
    }
    if turns == TURNS {
        return 50.0 + 50.0 * f64::from(own.cmp(&other) as i8);
    }
    if let Some(&value) = known.get(&state) {
        return value;
    }
    let mut pass = |banked| 100.0 - pig_value((other, banked, other, turns + 1), known);
    let (bust, hold) = (pass(own), if total > own { pass(total) } else { 0.0 });
    let roll = (bust + (2..=6).map(|pips| pig_value((own, other, total + pips, turns), known)).sum::<f64>()) / 6.0;
    *known.entry(state).or_insert(roll.max(hold))
}

#[test]
fn a_short_game_of_pig_has_its_expected_value() {
    let rules = ggp_games::find("pig").unwrap().rules.replace("(less 29 ", &format!("(less {} ", TARGET - 1));
    let game = load(&rules.replace("(turns 40)", &format!("(turns {TURNS})")));
    let expected = pig_value((0, 0, 0, 0), &mut HashMap::new()) as f32;
    let is_right = |values: &[f32]| (values[0] - expected).abs() < 1e-3 && (values[1] + expected - 100.0).abs() < 1e-3;

    let Solution { values, line, mixes, .. } = solve(&game).unwrap();
    assert!(is_right(&values), "{values:?} against {expected}");
    assert_eq!((line.len(), Vec::from_iter(mixes.iter().map(Vec::len))), (1, vec![1, 1, 6]));

    for spec in ["default", "alphabeta"] {
        let mut agent = started(spec, &game, 0, 0);
        agent.ponder(&Limits::playouts(1 << 20));
        let report = agent.report();
        assert!(is_right(&report.values), "{spec}: {report:?} against {expected}");
        // Alpha-beta has pruned, and no proof of the sum covers chance.
        assert_eq!(report.solved, spec == "default");
    }
    let mut agent = started("mcts:solver=true,transpositions=true,reuse=true", &game, 0, 0);
    agent.ponder(&Limits::playouts(50_000));
    assert!((agent.report().values[0] - expected).abs() < 2.0, "{:?} against {expected}", agent.report());
}

#[test]
fn players_who_move_with_chance_mix() {
    // Half the time the round is void, and scores 50 each.
    let rules = PENNIES.replace("(role ?r) (side ?s)", "(role ?r) (side ?s) (distinct ?r random)").replace(
        "(does a ?s) (does b ?s))",
        "(does a ?s) (does b ?s) (does random count)) (<= (next (both tails)) (does random void))",
    );
    let game = load(&format!("(role random) (legal random count) (legal random void) {rules}"));
    let Solution { values, mixes, .. } = solve(&game).unwrap();
    assert!((values[1] - (100.0 / 3.0 + 50.0) / 2.0).abs() < 1e-3, "{values:?}");
    for role in game.player_roles() {
        let heads = game.find_move(role, "heads").unwrap();
        assert!(mixes[role.index()].iter().any(|&(action, odds)| action == heads && (odds - 1.0 / 3.0).abs() < 1e-3));
    }
}

#[test]
fn a_die_that_may_be_thrown_for_ever_is_refused_by_the_solver_but_played() {
    let game = load(
        "(role p) (role random) (init on) (legal p left) (legal p right) (legal random again) (legal random stop)
         (<= (next on) (does random again)) (<= (next good) (does p left)) (<= terminal (not (true on)))
         (<= (goal p 100) (true good)) (<= (goal p 0) (not (true good)))",
    );
    assert_eq!(solve(&game), Err(SolveError::TooDeep));
    assert_eq!(started("default", &game, 0, 0).choose(&Limits::playouts(2_000)), game.find_move(Role::new(0), "left"));
    let refusal = agent("puzzle").start(&Start::new(game, Role::new(0))).unwrap_err();
    assert!(refusal.to_string().starts_with("it plays games without chance"));
}
