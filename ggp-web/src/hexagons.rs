//! Boards of hexagons, which sheets write as square grids whose cells also touch along one diagonal.

use std::collections::BTreeSet;

use ggp_analysis::Board;
use ggp_compiler::view::StaticRelation;
use ggp_compiler::{Allowance, Sheet};
use ggp_runtime::search::RandomPlay;
use ggp_runtime::{Game, Role, Stop, Term};
use serde::Serialize;

/// The steps of grounding that the static relations may take.
const WORK: usize = 2_000_000;
/// The random moves that tell who joins which sides.
const SAMPLED_MOVES: usize = 2000;
const FEWEST_WINS: usize = 4;

#[derive(Serialize)]
pub struct Hexagons {
    /// 1 if each row lies half a cell to the right of the one before, and -1 if to the left.
    slant: isize,
    /// For each axis, the role that had a chain from end to end of it in every random match that it won.
    sides: [Option<usize>; 2],
}

impl Hexagons {
    /// Looks for a static relation between two cells that holds for just the six neighbours, or for half of them.
    pub fn find(board: &Board, game: &dyn Game, sheet: &Sheet, stop: &Stop) -> Option<Self> {
        let [_, _] = &board.axes[..] else { return None };
        let statics = sheet.static_relations(&Allowance::new().with_work(WORK).with_stop(stop.clone())).ok()?;
        let steps: Vec<_> = statics.iter().filter_map(|relation| steps(relation, board)).collect();
        let slant = [1, -1].into_iter().find(|&slant| steps.contains(&neighbours(slant).into()))?;
        let endings = endings(game);
        let joiner = |axis| {
            Role::all(game.roles().len()).position(|role| {
                let mut wins = endings.iter().filter(|(winner, _)| *winner == role);
                wins.clone().count() >= FEWEST_WINS && wins.all(|(_, facts)| joins(board, slant, facts, role, axis))
            })
        };
        Some(Self { slant, sides: [0, 1].map(joiner) })
    }
}

fn neighbours(slant: isize) -> [[isize; 2]; 6] {
    [[1, 0], [-1, 0], [0, 1], [0, -1], [slant, -1], [-slant, 1]]
}

/// The steps between the two cells of each row, in both directions.
fn steps(relation: &StaticRelation, board: &Board) -> Option<BTreeSet<[isize; 2]>> {
    let place =
        |axis: usize, value: &Term| board.axes[axis].values.iter().position(|own| value == own).map(|it| it as isize);
    let mut steps = BTreeSet::new();
    for row in &relation.rows {
        let [x, y, to_x, to_y] = &row[..] else { return None };
        let [across, up] = [place(0, to_x)? - place(0, x)?, place(1, to_y)? - place(1, y)?];
        steps.extend([[across, up], [-across, -up]]);
    }
    Some(steps)
}

/// The winners of some random matches, with the facts at the end.
fn endings(game: &dyn Game) -> Vec<(Role, Vec<Term>)> {
    let (mut play, mut endings) = (RandomPlay::new(game, 0), Vec::new());
    for _ in 0..SAMPLED_MOVES {
        let machine = play.machine();
        if machine.failure().is_some() {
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

/// Whether the cells of `role` make a chain from one end of `axis` to the other.
fn joins(board: &Board, slant: isize, facts: &[Term], role: Role, axis: usize) -> bool {
    let placed = facts.iter().filter_map(|fact| board.locate_term(fact));
    let own = placed.filter(|at| at.content.is_some_and(|content| board.contents[content].owner == Some(role)));
    let mut unreached: BTreeSet<_> =
        own.map(|at| board.coordinates(at.cell)).map(|at| [at[0] as isize, at[1] as isize]).collect();
    let mut open: Vec<_> = unreached.iter().copied().filter(|cell| cell[axis] == 0).collect();
    while let Some(cell) = open.pop() {
        if cell[axis] + 1 == board.axes[axis].values.len() as isize {
            return true;
        }
        let around = neighbours(slant).map(|[across, up]| [cell[0] + across, cell[1] + up]);
        open.extend(around.into_iter().filter(|next| unreached.remove(next)));
    }
    false
}
