use super::{after, assert_near, studied, value};
use crate::published::heuristic::Linear;
use crate::testing::{bundled, load};

#[test]
fn each_heuristic_has_its_value_worked_by_hand() {
    // Four of five moves are legal at first, they lead to two states, and the goal value is 30.
    let game = load(
        "(role a) (init (at home)) (road 1 left) (road 2 left) (road 3 right) (road 4 right)
         (<= (legal a (take ?n)) (true (at home)) (road ?n ?to))
         (<= (legal a rest) (not (true (at home))))
         (<= (next (at ?to)) (does a (take ?n)) (road ?n ?to))
         (<= (next (at bed)) (does a rest))
         (<= terminal (true (at bed))) (goal a 30)",
    );
    let worth = |weights| value(&mut studied(Linear::new(), &game, 0, 1).with_weights(weights), game.machine(), 0);
    for (nth, expected) in [80.0, 40.0, 20.0, 60.0, 30.0].into_iter().enumerate() {
        assert_near(worth(std::array::from_fn(|other| f32::from(other == nth))), expected, 1e-3);
    }
    assert_near(worth([2.0, 0.0, 0.0, 1.0, 1.0]), (2.0 * 80.0 + 60.0 + 30.0) / 4.0, 1e-3);
}

#[test]
fn a_role_that_waits_has_the_mobility_of_its_next_turn() {
    let game = bundled("tictactoe");
    let mut mobility = studied(Linear::new(), &game, 0, 1).with_weights([1.0, 0.0, 0.0, 0.0, 0.0]);
    // Seven cells will be free, and a role has nine marks and `noop`.
    assert_near(value(&mut mobility, after(&game, &[["(mark 2 2)", "noop"]]), 0), 70.0, 1e-3);
}

#[test]
fn matches_choose_mobility_or_focus_as_the_game_rewards() {
    // A wide room has four doors and a narrow one has one. The score shows only after a door.
    let rooms = |best: &str| {
        load(&format!(
            "(role a) (init (at 0)) (succ 0 1) (succ 1 2) (succ 2 3) (succ 3 4)
             (door wide 1) (door wide 2) (door wide 3) (door wide 4) (door narrow 1)
             (<= (legal a (enter ?room)) (not (true (at 3))) (door ?room 1))
             (<= (legal a (leave ?n)) (true (at 3)) (true (in ?room)) (door ?room ?n))
             (<= (next (at ?n)) (true (at ?m)) (succ ?m ?n))
             (<= (next (in ?room)) (does a (enter ?room)))
             (<= (next (left ?room ?n)) (does a (leave ?n)) (true (in ?room)))
             (<= terminal (true (at 4)))
             (<= won (true (left {best} ?n))) (<= (goal a 100) won) (<= (goal a 0) (not won))"
        ))
    };
    for (best, worst) in [("wide", "narrow"), ("narrow", "wide")] {
        let game = rooms(best);
        let mut linear = studied(Linear::new(), &game, 0, 200);
        let [best, worst] =
            [best, worst].map(|room| value(&mut linear, after(&game, &[[&*format!("(enter {room})")]; 3]), 0));
        assert!(best > worst, "{linear}");
    }
}
