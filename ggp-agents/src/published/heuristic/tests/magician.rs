use ggp_runtime::{Limits, Position, Role};

use super::{assert_near, on_both_engines, start, studied};
use crate::published::heuristic::magician::{Component, Magician};
use crate::testing::{agent, load};

/// Eight cells are painted in order, and only the first counts.
const PAINTING: &str = "
    (role a) (init (brush 1)) (legal a (paint red)) (legal a (paint blue))
    (succ 1 2) (succ 2 3) (succ 3 4) (succ 4 5) (succ 5 6) (succ 6 7) (succ 7 8) (succ 8 9)
    (<= (next (brush ?n)) (true (brush ?m)) (succ ?m ?n))
    (<= (next (cell ?n ?colour)) (true (brush ?n)) (does a (paint ?colour)))
    (<= (next (cell ?n ?colour)) (true (cell ?n ?colour)))
    (<= terminal (true (brush 9)))
    (<= (goal a 100) (true (cell 1 red)))
    (<= (goal a 0) (not (true (cell 1 red))))";

#[test]
fn counts_that_no_rule_writes_are_found_and_weighed_as_worked_by_hand() {
    for game in on_both_engines(PAINTING) {
        let magician = studied(Magician::new(), &game, 0, 400);
        let components = magician.model.unwrap().components;
        let find = |pattern| components.iter().find(|it| it.pattern == pattern).expect(pattern);
        // Its variance is 1/4. It changes in one step of 16, so adjacent states vary by 1/32.
        let first = find("(cell 1 blue)");
        assert_near(first.correlation, -1.0, 1e-3);
        assert_near(first.stability, 8.0 / (8.0 + 10.0), 0.03);
        // After 1 to 8 steps its variance is 9/8 + 21/16, and it shares 1/4 with the first cell.
        let (all, variance) = (find("(cell ? red)"), 39.0_f32 / 16.0);
        assert_near(all.correlation, 0.25 / (0.25 * variance).sqrt(), 0.04);
        assert_near(all.stability, 4.0 * variance / (4.0 * variance + 10.0), 0.03);
        let weight = |it: &Component, deviation: f32| it.correlation * it.stability / deviation;
        assert_near(all.weight / first.weight, weight(all, variance.sqrt()) / weight(first, 0.5), 0.01);
    }
}

#[test]
fn the_function_guides_a_search_that_never_sees_the_end() {
    let game = load(PAINTING);
    let mut magician = agent("magician:steps=0");
    magician.start(&start(&game, 0, 100)).unwrap();
    let chosen = magician.choose(&Limits::playouts(6)).unwrap();
    assert_eq!(Position::new(game).move_name(Role::new(0), chosen), "(paint red)");
    let values: Vec<_> = magician.report().candidates.iter().map(|it| it.value).collect();
    assert!(60.0 < values[0] && values[0] < 100.0 && 0.0 < values[1] && values[1] < 40.0, "{values:?}");
}
