use super::{after, assert_near, on_both_engines, studied, value};
use crate::published::heuristic::clune::{AbstractState, Clune};

#[test]
fn the_parts_combine_by_the_formula_of_the_survey() {
    let state = AbstractState { payoff: 80.0, control: -0.5, termination: 0.25, payoff_stability: 0.6 };
    // 0.25 × 80 + 0.75 × (25 × 0.4 + 0.6 × 80)
    assert_near(state.value(), 63.5, 1e-4);
}

#[test]
fn the_payoff_is_the_expected_score_and_ignores_a_feature_that_flickers() {
    // Ten times, take ten points or leave them. Random play takes half of those that remain.
    let counting: String = (0..10).map(|n| format!("(succ {n} {}) (worth {} {})", n + 1, n + 1, 10 * n + 10)).collect();
    let rules = format!(
        "(role a) (init (step 0)) (init (taken 0)) (legal a take) (legal a leave) (worth 0 0) {counting}
         (<= (next (step ?n)) (true (step ?m)) (succ ?m ?n))
         (<= (next (taken ?n)) (does a take) (true (taken ?m)) (succ ?m ?n))
         (<= (next (taken ?n)) (does a leave) (true (taken ?n)))
         (<= (next glad) (does a take))
         (<= terminal (true (step 10)) (or (true glad) (not (true glad))))
         (<= (goal a ?score) (true (taken ?n)) (worth ?n ?score))"
    );
    // Chance has more moves than the player, and is no rival for all that.
    let with_chance = format!("{rules} (role random) (<= (legal random (blow ?m)) (succ ?m ?n))");
    let [game, _] = on_both_engines(&with_chance);
    assert_eq!(studied(Clune::new(), &game, 0, 20).model.as_mut().unwrap().abstracted(game.initial()).control, 1.0);
    for game in on_both_engines(&rules) {
        let mut clune = studied(Clune::new(), &game, 0, 300);
        let mut model = |line: &[[&str; 1]]| clune.model.as_mut().unwrap().abstracted(after(&game, line).state());
        let (early, late) = (model(&[["take"]; 3]), model(&[[["leave"], ["leave"], ["take"]]; 3].concat()));
        assert_near(early.payoff, 30.0 + 35.0, 3.0);
        assert_near(late.payoff, 30.0 + 5.0, 3.0);
        assert!(early.termination < late.termination, "{clune}");
        // There are always two moves, so control tells nothing and the payoff is all.
        assert_eq!((early.control, early.payoff_stability), (1.0, 1.0));
        assert_near(value(&mut clune, after(&game, &[["take"]; 3]), 0), early.payoff, 1e-3);
        assert!(!clune.to_string().contains("glad"), "{clune}");
    }
}
