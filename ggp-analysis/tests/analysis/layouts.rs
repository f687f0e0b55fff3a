//! Where cells lie in a drawing.

use std::collections::BTreeSet;
use std::env;
use std::sync::Arc;

use ggp_analysis::{Analysis, Board, EndingReader, Layout, Point, Shape, StrokeKind};
use ggp_compiler::{Allowance, Sheet};
use ggp_runtime::search::RandomPlay;
use ggp_runtime::{Game, Limits, Stop};

use crate::{analyse, bundled, sheet};

fn draw(sheet: &Sheet) -> (Board, Layout) {
    let board = analyse(sheet).boards.remove(0);
    let layout = Layout::find(&board, &*sheet.load(None).unwrap(), sheet, &Stop::new());
    (board, layout)
}

fn centre((board, layout): &(Board, Layout), fact: &str) -> Point {
    layout.cells[board.locate(fact).unwrap().cell].unwrap().at
}

/// Whether the points lie on one line, judged by areas and not as the layout judges it.
fn are_in_line(points: &[Point]) -> bool {
    let ([x, y], [to_x, to_y]) = (points[0], points[1]);
    points[0] != points[1] && points.iter().all(|[u, v]| ((to_x - x) * (v - y) - (to_y - y) * (u - x)).abs() < 0.01)
}

/// A game in which players claim places, and win with all three of a trio.
fn claiming(place: &str, places: &[String], trios: &[[String; 3]]) -> Sheet {
    let places: String = places.iter().map(|it| format!("(place {it})")).collect();
    let held = |trio: &[String; 3]| trio.iter().map(|it| format!("(true (held {it} ?p))")).collect::<String>();
    let trios: String = trios.iter().map(|trio| format!("(<= (won ?p) {})", held(trio))).collect();
    sheet(&format!(
        "(role a) (role b) (other a b) (other b a) (init (control a)) {places} {trios}
        (<= (taken {place}) (true (held {place} ?p))) (<= (free {place}) (place {place}) (not (taken {place})))
        (<= (legal ?p (take {place})) (true (control ?p)) (free {place}))
        (<= (legal ?p noop) (other ?p ?o) (true (control ?o))) (<= (next (control ?o)) (true (control ?p)) (other ?p ?o))
        (<= (next (held {place} ?p)) (does ?p (take {place}))) (<= (next (held {place} ?p)) (true (held {place} ?p)))
        (<= open (free {place})) (<= terminal (won ?p)) (<= terminal (not open))
        (<= (goal ?p 100) (won ?p)) (<= (goal ?p 0) (role ?p) (not (won ?p)))"
    ))
}

/// Plays three in a row in a cube of `axes` dimensions whose cells are called by `name`, and checks every line.
fn assert_lines_are_straight(axes: u32, variables: &str, name: impl Fn(&[i32]) -> String) {
    let digits = |number: i32| Vec::from_iter((0..axes).map(|axis| number / 3_i32.pow(axis) % 3));
    let cells = Vec::from_iter((0..3_i32.pow(axes)).map(digits));
    let mut trios = Vec::new();
    for (nth, first) in cells.iter().enumerate() {
        for last in cells[..nth].iter().filter(|last| first.iter().zip(*last).all(|(a, b)| (a + b) % 2 == 0)) {
            let middle = Vec::from_iter(first.iter().zip(last).map(|(a, b)| (a + b) / 2));
            trios.push([first, &middle, last].map(|cell| name(cell)));
        }
    }
    assert_eq!(trios.len(), (5_usize.pow(axes) - 3_usize.pow(axes)) / 2);
    let drawn = draw(&claiming(variables, &Vec::from_iter(cells.iter().map(|cell| name(cell))), &trios));
    for trio in trios {
        assert!(are_in_line(&trio.clone().map(|cell| centre(&drawn, &format!("(held {cell} a)")))), "{trio:?}");
    }
}

#[test]
fn lines_are_straight_through_the_planes_of_a_cube() {
    assert_lines_are_straight(3, "?x ?y ?z", |cell| format!("{} {} {}", cell[0], cell[1], cell[2]));
}

#[test]
fn lines_put_axes_in_order_where_no_relation_does() {
    let word = |at: i32| ["pear", "apple", "quince"][at as usize];
    assert_lines_are_straight(2, "?x ?y", |cell| format!("{} {}", word(cell[0]), word(cell[1])));
}

#[test]
fn numbers_that_must_add_up_to_fifteen_lie_in_a_magic_square() {
    let square = [[2, 7, 6], [9, 5, 1], [4, 3, 8]];
    assert_lines_are_straight(2, "?n", |cell| square[cell[0] as usize][cell[1] as usize].to_string());
}

#[test]
fn copies_of_a_board_whose_cells_have_single_names_are_squares() {
    let square = [["q", "w", "e"], ["r", "t", "y"], ["u", "i", "o"]];
    let rows = (0..3).flat_map(|nth| [square[nth], square.map(|row| row[nth])]);
    let diagonals = [[0, 1, 2].map(|nth| square[nth][nth]), [0, 1, 2].map(|nth| square[nth][2 - nth])];
    let on_both = |names: [&str; 3]| ["here", "there"].map(|copy| names.map(|name| format!("{name} {copy}")));
    let trios = Vec::from_iter(rows.chain(diagonals).flat_map(on_both));
    let places = Vec::from_iter(square.into_iter().flat_map(on_both).flatten());
    let drawn = draw(&claiming("?cell ?copy", &places, &trios));
    let centres = |trio: &[String; 3]| trio.clone().map(|place| centre(&drawn, &format!("(held {place} a)")));
    assert!(trios.iter().all(|trio| are_in_line(&centres(trio))));
    let count = |axis: usize| BTreeSet::from_iter(trios.iter().flat_map(centres).map(|at| at[axis].to_bits())).len();
    assert_eq!([count(0), count(1)], [6, 3]);
}

/// The nine lines of Pappus's theorem.
const PAPPUS: [[&str; 3]; 9] = [
    ["q", "w", "e"],
    ["r", "t", "y"],
    ["u", "i", "o"],
    ["q", "u", "t"],
    ["w", "u", "r"],
    ["q", "i", "y"],
    ["e", "i", "r"],
    ["w", "o", "y"],
    ["e", "o", "t"],
];

#[test]
fn lines_that_fit_no_grid_are_straight_and_no_other_point_is_on_them() {
    let trios = PAPPUS.map(|trio| trio.map(str::to_owned));
    let places = Vec::from_iter(BTreeSet::from_iter(trios.concat()));
    let drawn = draw(&claiming("?point", &places, &trios));
    let at = |place: &String| centre(&drawn, &format!("(held {place} a)"));
    for trio in &trios {
        let on_it = places.iter().filter(|place| are_in_line(&[at(&trio[0]), at(&trio[1]), at(place)]));
        assert_eq!(BTreeSet::from_iter(on_it), BTreeSet::from_iter(trio));
    }
    assert_eq!(drawn.1.strokes.len(), trios.len());
}

#[test]
fn a_win_by_two_lines_shows_each_straight_and_in_the_order_of_its_neighbours() {
    let sheet = sheet(include_str!("sheets/star.kif"));
    let drawn = draw(&sheet);
    let (board, layout) = &drawn;
    let facts = ["a", "q", "b", "r", "c"].map(|point| format!("(held {point} red)").as_str().into());
    let figures = EndingReader::new(&sheet).figures(board, &facts).unwrap();
    let name = |end: Point| &board.axes[0].values[layout.cells.iter().position(|it| it.unwrap().at == end).unwrap()];
    let ends = figures.iter().map(|cells| BTreeSet::from_iter(layout.line_through(cells)[0].map(name)));
    assert_eq!(Vec::from_iter(ends.flatten()), ["a", "b", "b", "c"]);
    for line in [["a", "q", "b"], ["b", "r", "c"], ["c", "s", "a"], ["a", "o", "r"], ["b", "o", "s"], ["c", "o", "q"]] {
        assert!(are_in_line(&line.map(|point| centre(&drawn, &format!("(held {point} red)")))), "{line:?}");
    }
}

#[test]
fn a_line_includes_the_cells_that_were_filled_from_the_start() {
    let places = Vec::from_iter((1..=3).flat_map(|x| (1..=3).map(move |y| format!("{x} {y}"))));
    let rules = claiming("?x ?y", &places, &[["1 1", "2 2", "3 3"].map(str::to_owned)]);
    let sheet = sheet(&format!("{} (init (held 1 1 a)) (init (held 3 3 a))", rules.text()));
    assert_eq!(figures(&sheet.load(None).unwrap(), &sheet, &draw(&sheet).0), [vec![], vec![0, 4, 8]].into());
}

#[test]
fn a_line_that_wraps_round_runs_to_the_edges_in_straight_pieces() {
    let (board, layout) = draw(&bundled("tictactoe"));
    let through = |cells: [[usize; 2]; 3]| layout.line_through(&cells.map(|at| board.cell(&at)));
    assert_eq!(through([[0, 1], [1, 2], [2, 0]]), [[[0.0, 1.0], [1.5, 2.5]], [[1.5, -0.5], [2.0, 0.0]]]);
    assert!(through([[0, 1], [1, 2], [2, 1]]).is_empty());
}

#[test]
fn marks_of_many_kinds_lie_on_the_board_that_lists_the_empty_cells() {
    let (board, _) = draw(&sheet(
        "(role solo) (n 1) (n 2) (n 3) (ink p) (ink q) (ink r) (ink s) (ink t) (<= (init (free ?x ?y)) (n ?x) (n ?y))
        (<= (legal solo (put ?x ?y ?i)) (true (free ?x ?y)) (ink ?i)) (<= (filled ?x ?y) (does solo (put ?x ?y ?i)))
        (<= (next (mark ?x ?y ?i)) (or (does solo (put ?x ?y ?i)) (true (mark ?x ?y ?i))))
        (<= (next (free ?x ?y)) (true (free ?x ?y)) (not (filled ?x ?y)))
        (<= open (true (free ?x ?y))) (<= terminal (not open)) (goal solo 100)",
    ));
    assert_eq!(["(free 2 1)", "(mark 2 1 q)"].map(|fact| board.locate(fact).map(|at| at.cell)), [Some(1); 2]);
}

#[test]
fn a_move_on_two_boards_at_once_names_one_cell_of_each() {
    let side = |name: &str, place: &str| {
        format!(
            "(<= (init ({name} ?x ?y b)) (n ?x) (n ?y)) (<= (hit_{name} {place}) (does solo (mark ?a ?b ?c ?d)))
            (<= (next ({name} ?x ?y x)) (hit_{name} ?x ?y))
            (<= (next ({name} ?x ?y ?m)) (true ({name} ?x ?y ?m)) (not (hit_{name} ?x ?y)))"
        )
    };
    let analysis = analyse(&sheet(&format!(
        "(role solo) (n 1) (n 2) (n 3) (goal solo 100) (<= open (true (left ?x ?y b))) (<= terminal (not open)) {} {}
        (<= (legal solo (mark ?a ?b ?c ?d)) (true (left ?a ?b b)) (true (right ?c ?d b)))",
        side("left", "?a ?b"),
        side("right", "?c ?d")
    )));
    assert_eq!(Vec::from_iter(analysis.boards.iter().map(|it| it.cells_named("(mark 2 1 3 3)"))), [[[1]], [[8]]]);
}

#[test]
fn quarters_touch_in_the_order_that_their_lines_give() {
    let drawn = draw(&sheet(include_str!("sheets/quadrants.kif")));
    let corners = [1, 2, 3, 4].map(|quarter| centre(&drawn, &format!("(holds {quarter} 1 1 white)")));
    assert_eq!(corners, [[2.0, 2.0], [0.0, 2.0], [0.0, 0.0], [2.0, 0.0]]);
    assert_eq!(drawn.1.strokes.iter().filter(|stroke| stroke.kind == StrokeKind::Border).count(), 2);
}

#[test]
fn a_grid_of_boards_runs_the_way_that_each_board_does() {
    let drawn = draw(&sheet(include_str!("sheets/nested.kif")));
    let step = |to| [0, 1].map(|axis| centre(&drawn, to)[axis] > centre(&drawn, "(cell 1 1 1 1 x)")[axis]);
    assert_eq!([step("(cell 2 1 1 1 x)"), step("(cell 1 2 1 1 x)")], [[true, false], [false, true]]);
    assert_eq!([step("(cell 1 1 2 1 x)"), step("(cell 1 1 1 2 x)")], [[true, false], [false, true]]);
}

#[test]
fn lines_lie_between_dots_and_boxes_between_lines() {
    let sheet = sheet(include_str!("sheets/boxes.kif"));
    let analysis = analyse(&sheet);
    let edges = &analysis.figures[0];
    let drawn = (edges.clone(), Layout::find(edges, &*sheet.load(None).unwrap(), &sheet, &Stop::new()));
    assert_eq!(drawn.1.strokes.iter().filter(|stroke| stroke.kind == StrokeKind::Dot).count(), 12);
    assert_eq!(drawn.1.cells[edges.cells_named("(draw 1 1 2 1)")[0][0]].unwrap().shape, Shape::Across);

    let (boxes, cells) = (&analysis.figures[1], Layout::inside(edges, &analysis.figures[1]).unwrap());
    let [x, y] = cells[boxes.locate("(box 3 2 red)").unwrap().cell].at;
    let [below, above, left, right] =
        ["3 2 4 2", "3 3 4 3", "3 2 3 3", "4 2 4 3"].map(|ends| centre(&drawn, &format!("(line {ends})")));
    assert_eq!([below[0], above[0], left[1], right[1]], [x, x, y, y]);
    assert!(below[1] < y && y < above[1] && left[0] < x && x < right[0]);
}

#[test]
fn pits_run_anticlockwise_to_their_stores() {
    let sheet = sheet(include_str!("sheets/sowing.kif"));
    let [pits, stores] = &analyse(&sheet).figures[..] else { panic!("expected pits and stores") };
    let drawn = (pits.clone(), Layout::find(pits, &*sheet.load(None).unwrap(), &sheet, &Stop::new()));
    let cells = Layout::inside(pits, stores).unwrap();
    let mut rows = ["near", "far"].map(|role| {
        let [first, last] = [1, 4].map(|pit| centre(&drawn, &format!("(pit {role} {pit} 3)")));
        (first[1], [first[0], last[0], cells[stores.locate(&format!("(store {role} 0)")).unwrap().cell].at[0]])
    });
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert_eq!(rows.map(|(_, places)| places), [[0.0, 3.0, 4.0], [3.0, 0.0, -1.0]]);
}

#[test]
fn named_points_lie_beside_their_neighbours() {
    let ring = ["q", "w", "e", "r", "t", "y"];
    let links = (0..6).map(|nth| format!("(near {0} {1}) (near hub {0})", ring[nth], ring[(nth + 1) % 6]));
    let drawn = draw(&sheet(&format!(
        "(role solo) {} (<= (road ?a ?b) (near ?a ?b)) (<= (road ?a ?b) (near ?b ?a)) (init (spot hub here))
        (<= (init (spot ?a new)) (near hub ?a)) (<= (legal solo (go ?b)) (true (spot ?a here)) (road ?a ?b))
        (<= (next (spot ?a here)) (does solo (go ?a))) (<= (next (spot ?a old)) (true (spot ?a here)))
        (<= (next (spot ?a ?s)) (true (spot ?a ?s)) (distinct ?s here) (not (does solo (go ?a))))
        (<= open (true (spot ?a new))) (<= terminal (not open)) (goal solo 100)",
        links.collect::<String>()
    )));
    let apart = |a: &str, b: &str| {
        let [a, b] = [a, b].map(|spot| centre(&drawn, &format!("(spot {spot} new)")));
        (a[0] - b[0]).hypot(a[1] - b[1])
    };
    for nth in 0..6 {
        let next = apart(ring[nth], ring[(nth + 1) % 6]);
        assert!(
            (next / apart(ring[nth], "hub") - 1.0).abs() < 0.05 && apart(ring[nth], ring[(nth + 3) % 6]) > 1.9 * next
        );
    }
}

#[test]
fn the_roles_of_hex_own_the_sides_that_they_join() {
    let (_, layout) = draw(&bundled("hex"));
    let is_level = |ends: [Point; 2]| ends[0][1] == ends[1][1];
    let sides = Vec::from_iter(layout.strokes.iter().map(|side| (side.role.unwrap().index(), is_level(side.ends))));
    // Red, the first role, joins the first row to the last.
    assert_eq!(sides, [(1, false), (1, false), (0, true), (0, true)]);
}

/// The sets of cells that decided some random matches, which are not those that the layout has seen.
fn figures(game: &Arc<dyn Game>, sheet: &Sheet, board: &Board) -> BTreeSet<Vec<usize>> {
    let reader = EndingReader::new(sheet);
    let (mut play, mut figures, mut matches) = (RandomPlay::new(&**game, 21), BTreeSet::new(), 0);
    while matches < 100 {
        if play.machine().is_terminal() {
            let parts = reader.figures(board, &game.fact_terms(play.state())).unwrap();
            figures.insert(Vec::from_iter(BTreeSet::from_iter(parts.concat())));
        }
        matches += usize::from(play.advance().is_none());
    }
    figures
}

#[test]
fn a_line_decides_connect_four_and_no_cells_decide_a_count() {
    let lengths = |name| {
        let sheet = bundled(name);
        BTreeSet::from_iter(figures(&sheet.load(None).unwrap(), &sheet, &draw(&sheet).0).iter().map(Vec::len))
    };
    assert_eq!([lengths("connect-four"), lengths("reversi")], [[4].into(), [0].into()]);
}

/// Some scores need two lines at once.
fn are_two_lines(points: &[Point]) -> bool {
    let pairs = || (0..points.len()).flat_map(|one| (0..one).map(move |other| [points[one], points[other]]));
    let on = |[a, b]: [Point; 2]| Vec::from_iter(points.iter().filter(|&&point| are_in_line(&[a, b, point])));
    let lines = Vec::from_iter(pairs().map(on).filter(|line| line.len() >= 3));
    lines.iter().any(|a| lines.iter().any(|b| points.iter().all(|point| a.contains(&point) || b.contains(&point))))
}

/// `GGP_SHEETS` names the files, with white space between them.
///
/// The page lays a game out on the interpreter if it is slow to compile, so each is laid out on both engines.
#[test]
#[ignore = "it needs published sheets that are won by a straight line"]
fn winning_lines_are_straight_in_published_games() {
    let mut bent = Vec::new();
    for path in env::var("GGP_SHEETS").unwrap().split_whitespace() {
        let sheet = Sheet::read(path).unwrap();
        let (interpreted, game) = (sheet.interpret_within(&Allowance::new()).unwrap(), sheet.load(None).unwrap());
        for engine in [&game, &interpreted] {
            let mut counts = [0; 2];
            for board in &Analysis::without_grounding(&**engine, &Limits::playouts(300)).boards {
                let layout = Layout::find(board, &**engine, &sheet, &Stop::new());
                for cells in figures(&game, &sheet, board).iter().filter(|cells| cells.len() >= 3) {
                    let points = Vec::from_iter(cells.iter().map(|&cell| layout.cells[cell].unwrap().at));
                    counts[usize::from(are_in_line(&points) || are_two_lines(&points))] += 1;
                }
            }
            println!("{path}, {}: {} straight, {} bent", engine.engine(), counts[1], counts[0]);
            bent.extend((counts[0] > 0 || counts[1] == 0).then(|| path.to_owned()));
        }
    }
    assert_eq!(bent, [""; 0]);
}
