//! Where the cells of a board lie in a drawing.
//!
//! Most boards are a [`grid`], whose planes and unordered axes are arranged so that winning lines come out straight.
//! Static relations can make it one of [`hexagons`], or a [`network`] of named points, and lines that fit no grid make
//! it one of [`crossings`]. [`edges`] lie between dots, [`pits`] in two rows, and [`copies`] of a small grid side by side.

mod aligning;
mod copies;
mod crossings;
mod edges;
mod grid;
mod hexagons;
mod lines;
mod network;
mod pits;

use ggp_compiler::structure::role_number;
use ggp_compiler::{Allowance, Sheet};
use ggp_runtime::search::RandomPlay;
use ggp_runtime::{Engine, Game, Role, Stop, Term};
use serde::Serialize;

use self::grid::Grid;
use super::endings::Figures;
use super::{Board, EndingReader, Form};

/// The steps of grounding that the static relations may take.
const STATIC_WORK: usize = 2_000_000;
/// The random play that shows how matches end.
const MOST_ENDINGS: usize = 200;
const MOST_MOVES: usize = 20_000;
const MOST_INTERPRETED_MOVES: usize = 2_000;
/// The rules are read again for each ending. These are their bytes, over all endings.
const MOST_READING: usize = 4_000_000;
/// The interpreter's steps in proving all endings.
const MOST_PROVING: u64 = 1 << 26;
/// Fewer figures than this could be made straight by chance.
const FEWEST_LINES: usize = 4;

/// A place in a drawing, to the right and upwards. Neighbouring cells are about 1 apart.
pub type Point = [f32; 2];

/// How to draw a [`Board`]. It comes from the rules' relations and lines, and never from a name.
///
/// ```
/// use ggp_analysis::{Analysis, Layout, Shape};
/// use ggp_runtime::{Limits, Stop};
///
/// let sheet = ggp_compiler::Sheet::parse("hex.kif", ggp_games::find("hex").unwrap().rules)?;
/// let game = sheet.load(None)?;
/// let board = &Analysis::without_grounding(&*game, &Limits::playouts(100)).boards[0];
/// let layout = Layout::find(board, &*game, &sheet, &Stop::new());
/// assert_eq!(layout.cells[1].map(|cell| (cell.at, cell.shape)), Some(([1.0, 0.0], Shape::Hexagon)));
/// # Ok::<(), ggp_compiler::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Layout {
    /// By cell. Those that are no part of the board have none.
    pub cells: Vec<Option<DrawnCell>>,
    /// The values of the axes, and the names of planes.
    pub labels: Vec<Label>,
    /// What else is drawn.
    pub strokes: Vec<Stroke>,
}

/// One cell of a [`Layout`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DrawnCell {
    /// Its centre.
    pub at: Point,
    /// Its outline.
    pub shape: Shape,
}

/// The outline of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shape {
    /// A square.
    Square,
    /// A dark square of a chequered board.
    Dark,
    /// A hexagon with a corner at the top.
    Hexagon,
    /// A point of a network.
    Round,
    /// A round place that holds an amount.
    Pit,
    /// A line from the dot on its left to the dot on its right.
    Across,
    /// A line from the dot below it to the dot above.
    Upright,
    /// The space that four such lines enclose.
    Enclosure,
}

/// A word beside the cells.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Label {
    /// Its centre.
    pub at: Point,
    /// What it says.
    pub text: String,
}

/// A straight line in a [`Layout`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stroke {
    /// What it shows.
    pub kind: StrokeKind,
    /// Where it starts and ends.
    pub ends: [Point; 2],
    /// The role that it belongs to.
    #[serde(serialize_with = "role_number")]
    pub role: Option<Role>,
}

/// What a [`Stroke`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum StrokeKind {
    /// A side that its role must join to the opposite one.
    Side,
    /// The border between two planes that touch.
    Border,
    /// Two points of a network are neighbours.
    Link,
    /// A dot, whose ends are one point.
    Dot,
}

/// The best-placed role at the end of a random match, and the facts there.
type Ending = (Role, Vec<Term>);

impl Layout {
    /// Lays out a board of `game`, whose rules are `sheet`. The work is bounded, and ends early at `stop`.
    pub fn find(board: &Board, game: &dyn Game, sheet: &Sheet, stop: &Stop) -> Self {
        if board.form == Form::Edges {
            return edges::lay_out(board);
        }
        if board.form == Form::Amounts && board.axes.len() == 2 {
            return pits::lay_out(board);
        }
        let allowance = Allowance::new().with_work(STATIC_WORK).with_stop(stop.clone());
        let statics = || sheet.static_relations(&allowance).unwrap_or_default();
        if let [columns, rows] = &board.axes[..] {
            if let Some(slant) = hexagons::slant(board, &statics()) {
                return hexagons::lay_out(board, slant, &endings(game, stop));
            }
            if columns.ordered && rows.ordered {
                return Grid::usual(board).lay_out();
            }
        }
        let (reader, endings) = (EndingReader::new(sheet), endings(game, stop));
        let endings = endings.iter().take(MOST_READING / sheet.text().len()).take_while(|_| !stop.is_raised());
        let proved = endings.scan(0, |spent, (_, facts)| {
            let (figures, work) = (*spent < MOST_PROVING).then(|| reader.figures_and_work(board, facts))?.ok()?;
            *spent += work;
            Some(figures)
        });
        let lines: Figures = proved.flatten().collect();
        let as_points = || {
            let links = (board.axes.len() == 1).then(|| network::neighbours(board, &statics()))?;
            crossings::lay_out(board, &lines, &links).or_else(|| network::lay_out(board, &links))
        };
        copies::lay_out(board, &lines)
            .or_else(|| Some(Grid::straightening(board, &lines)?.lay_out()))
            .or_else(as_points)
            .unwrap_or_else(|| Grid::usual(board).lay_out())
    }

    /// The cells of `guest`, if they belong in the drawing of `host`: boxes between its lines, or stores beside its pits.
    pub fn inside(host: &Board, guest: &Board) -> Option<Vec<DrawnCell>> {
        edges::enclosed(host, guest).or_else(|| pits::stores(host, guest))
    }
}

fn distance(a: Point, b: Point) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn farthest_pair(points: &[Point]) -> Option<[Point; 2]> {
    let pairs = points.iter().flat_map(|&one| points.iter().map(move |&other| [other, one]));
    pairs.max_by(|a, b| distance(a[0], a[1]).total_cmp(&distance(b[0], b[1])))
}

/// Whether the points lie at equal steps along a line. It sorts them along that line.
fn is_straight(points: &mut [Point]) -> bool {
    points.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    points
        .windows(3)
        .all(|three| (0..2).all(|axis| (three[0][axis] + three[2][axis] - 2.0 * three[1][axis]).abs() < 0.01))
}

fn endings(game: &dyn Game, stop: &Stop) -> Vec<Ending> {
    let (mut play, mut endings) = (RandomPlay::new(game, 0), Vec::new());
    for _ in 0..if game.engine() == Engine::Interpreter { MOST_INTERPRETED_MOVES } else { MOST_MOVES } {
        let machine = play.machine();
        if machine.failure().is_some() || endings.len() == MOST_ENDINGS || stop.is_raised() {
            break;
        }
        if machine.is_terminal() {
            let winner = Role::all(game.roles().len()).max_by_key(|&role| machine.goal(role));
            endings.extend(winner.map(|role| (role, game.fact_terms(machine.state()))));
        }
        play.advance();
    }
    endings
}

/// The values of the first two axes, beneath and to the left of the cells that `place` places.
fn axis_labels(board: &Board, out: f32, place: impl Fn(f32, f32) -> Point) -> Vec<Label> {
    let along = |axis: usize| board.axes[axis].values.iter().cloned().zip(0_u16..).map(|(text, at)| (text, at.into()));
    let columns = along(0).map(|(text, column)| Label { at: place(column, -out), text });
    columns.chain(along(1).map(|(text, row)| Label { at: place(-out, row), text })).collect()
}
