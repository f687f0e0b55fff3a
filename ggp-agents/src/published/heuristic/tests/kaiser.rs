use super::{RACE, after, start, studied, value};
use crate::published::heuristic::kaiser::{Council, Kaiser};
use crate::testing::{bundled, load};

#[track_caller]
fn assert_advises(advice: &[(&str, f32)], expected: &[(&str, f32)]) {
    assert!(expected.iter().all(|it| advice.contains(it)), "{advice:?}");
}

#[test]
fn distances_are_as_counted_on_the_board() {
    let game = load(RACE);
    let mut kaiser = studied(Kaiser::new(), &game, 0, 500);
    let line =
        [["(go 2 1)", "stay"], ["stay", "(go 9 2)"], ["(go 3 1)", "stay"], ["stay", "stay"], ["(go 3 2)", "stay"]];
    // East is 3 steps from its start and 6 from its target. West is 1 and 8.
    let expected = [("distance from the start", 3.0 - 1.0), ("distance to the target", 6.0 - 8.0)];
    assert_advises(&kaiser.model.as_mut().unwrap().advice(&mut *after(&game, &line)), &expected);
    assert!(value(&mut kaiser, after(&game, &line), 0) > value(&mut kaiser, game.machine(), 0), "{kaiser}");
}

#[test]
fn pieces_and_columns_are_as_counted_on_the_board() {
    let game = bundled("connect-four");
    let mut council = Council::convene(&start(&game, 0, 50), Default::default()).unwrap();
    let line =
        [["(drop 1)", "noop"], ["noop", "(drop 4)"], ["(drop 2)", "noop"], ["noop", "(drop 4)"], ["(drop 3)", "noop"]];
    let expected = [("pieces", 3.0 - 2.0), ("occupied columns", 3.0 - 1.0), ("moves", 7.0)];
    assert_advises(&council.advice(&mut *after(&game, &line)), &expected);
}
