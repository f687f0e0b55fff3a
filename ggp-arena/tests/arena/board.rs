use std::sync::Arc;
use std::time::Duration;

use ggp_arena::Diagram;
use ggp_runtime::{Game, Position};

use crate::{bundled, game};

fn draw(game: Arc<dyn Game>, joints: &[&[&str]]) -> Vec<String> {
    let board = Diagram::find(&*game, Duration::MAX);
    let mut position = Position::new(game);
    joints.iter().for_each(|joint| position.play_text(joint).unwrap());
    board.draw(&position.fact_terms()).lines().map(str::to_owned).collect()
}

/// A game that is over at once, in the state that `rules` give it.
fn still(rules: &str) -> Vec<String> {
    draw(game(&format!("(role solo) (legal solo wait) (next done) terminal (goal solo 0) {rules}")), &[])
}

#[test]
fn empty_cells_need_no_fact() {
    let lines = draw(bundled("connect-four"), &[&["(drop 4)", "noop"], &["noop", "(drop 4)"], &["(drop 7)", "noop"]]);
    let expected = [
        "6 | . . . . . . .",
        "5 | . . . . . . .",
        "4 | . . . . . . .",
        "3 | . . . . . . .",
        "2 | . . . y . . .",
        "1 | . . . r . . r",
        "    1 2 3 4 5 6 7",
        "r = red   y = yellow",
        "(control yellow)",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn numbered_tiles_are_not_taken_for_coordinates() {
    assert_eq!(draw(bundled("eight-puzzle"), &[]), ["3 | 7 2 4", "2 | 5 . 6", "1 | 8 3 1", "    1 2 3", "(moves 0)"]);
}

#[test]
fn a_content_may_have_several_words() {
    let lines = draw(bundled("checkers"), &[]);
    assert_eq!(lines[7], "1 | bm  . bm  . bm  . bm  .");
    assert_eq!(lines[9], "bm = black man   wm = white man");
}

#[test]
fn tables_are_not_boards() {
    assert_eq!(draw(bundled("nim"), &[]), ["(control first) (pile a 7) (unused b)"]);
    assert_eq!(draw(bundled("prisoners-dilemma"), &[]), ["(rounds 0) (score column 0) (score row 0)"]);
}

#[test]
fn scrambled_coordinates_follow_the_sheets_successor_table() {
    let scramble = |word: &str| {
        let names =
            [("1", "vole"), ("2", "ant"), ("3", "yak"), ("4", "moth"), ("5", "cod"), ("6", "pike"), ("7", "eel")];
        let others = [("cell", "gust"), ("succ", "lamp"), ("control", "fern"), ("red", "tin"), ("yellow", "oak")];
        names.iter().chain(&others).find(|(name, _)| *name == word).map_or(word, |(_, name)| name).to_owned()
    };
    let rules = ggp_games::find("connect-four").unwrap().rules.replace('(', "( ").replace(')', " )");
    let scrambled: Vec<_> = rules.split(' ').map(scramble).collect();
    let lines = draw(game(&scrambled.join(" ")), &[&["(drop moth)", "noop"], &["noop", "(drop moth)"]]);
    assert_eq!(lines[0], "pike | . . . . . . .");
    assert_eq!(lines[4..7], [" ant | . . . o . . .", "vole | . . . t . . .", "       v a y m c p e"]);
}

#[test]
fn relations_share_a_grid_and_no_fact_is_lost() {
    let lines = still(
        "(init (wall (at 1 1))) (init (wall (at 1 2))) (init (wall (at 2 3))) (init (wall (at 3 3))) (init (wall (at 3 1)))
         (init (gold 2 2)) (init (gold 2 3)) (init (gold 1 3)) (init (gold 3 2))",
    );
    assert_eq!(lines, ["3 | g w w", "2 | w g g", "1 | w . w", "    1 2 3", "g = gold   w = wall", "(gold 2 3)"]);
}

#[test]
fn a_row_that_play_never_visits_is_still_drawn() {
    let lines = still("(init (c 1 1 x)) (init (c 2 1 x)) (init (c 1 2 x)) (init (c 2 4 x))");
    assert_eq!(lines, ["4 | . x", "3 | . .", "2 | x .", "1 | x x", "    1 2"]);
}

#[test]
fn pieces_that_share_a_cell_stay_on_one_board() {
    let lines = still("(init (at 1 1 cat)) (init (at 1 1 mouse)) (init (at 2 2 mouse)) (init (at 3 3 mouse))");
    let rest = ["    1 2 3", "c = cat   m = mouse", "(at 1 1 mouse)"];
    assert_eq!(lines, [["3 | . . m", "2 | . m .", "1 | c . ."], rest].concat());
}

#[test]
fn four_coordinates_make_panels() {
    let lines = still(
        "(n 1) (n 2) (<= (init (c ?i ?j ?x ?y b)) (n ?i) (n ?j) (n ?x) (n ?y) (not (hit ?i ?j ?x ?y)))
         (hit 2 1 1 2) (init (c 2 1 1 2 x))",
    );
    assert_eq!(
        lines[5..],
        ["    [1 1]        [2 1]", "2 | . .      2 | x .", "1 | . .      1 | . .", "    1 2          1 2"]
    );
}
