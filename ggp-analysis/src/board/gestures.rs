//! The coordinates in moves: arguments that name cells which the move then changes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ggp_runtime::{Role, Term};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::contents::History;
use super::{Board, ContentKind, Study};

/// For each axis, the argument of a move that lies along it. Without one, the move names the whole length.
pub(super) type Spot = Vec<Option<usize>>;

const MOST_ARGUMENTS: usize = 12;
/// So many plays of one shape of move are enough to judge by.
const MOST_PLAYS: usize = 200;

/// The plays of one shape of move: the arguments, and the coordinates of the cells that changed.
struct Plays<'a> {
    board: &'a Board,
    all: Vec<(Vec<&'a str>, Vec<Vec<usize>>)>,
}

/// The coordinates in one shape of move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub(super) struct Spots {
    pub all: Vec<Spot>,
    /// Those of them whose cells the move seldom changes.
    #[serde(skip)]
    passed: Vec<Spot>,
}

/// Where a move changes one cell on each of two like boards, the other board's coordinates are not a cell that it passes.
pub(super) fn tell_apart(boards: &mut [Board]) {
    for split in 1..boards.len() {
        let (earlier, [board, ..]) = boards.split_at_mut(split) else { continue };
        for (shape, own) in &mut board.moves {
            for theirs in earlier.iter_mut().filter_map(|other| other.moves.get_mut(shape)) {
                let takes = |one: &Spots, other: &Spots| {
                    other.passed.iter().any(|it| one.all.contains(it) && !one.passed.contains(it))
                };
                if takes(own, theirs) && takes(theirs, own) {
                    [&mut *own, theirs].into_iter().for_each(|it| it.all.retain(|spot| !it.passed.contains(spot)));
                }
            }
        }
    }
}

pub(super) fn find(board: &Board, history: &History, study: &Study) -> BTreeMap<Term, Spots> {
    // A board that has a fact for every cell is not in play while it has none, and the moves are then for another.
    let is_full = board.contents.iter().any(|content| content.kind == ContentKind::Blank)
        || history.changes.iter().any(|change| change.was_bare && change.cells.len() >= board.cell_count());
    let played = || {
        let changes = history.changes.iter().filter(|change| !(is_full && change.was_bare));
        changes.flat_map(|change| Role::all(change.joint.len()).zip(change.joint).map(move |it| (it, &change.cells)))
    };
    let mut terms = FxHashMap::default();
    for (key @ (role, &action), _) in played() {
        terms.entry(key).or_insert_with(|| study.game.move_term(role, action).map(|term| (term.shape(), term)));
    }
    let mut by_shape = BTreeMap::new();
    for (key, cells) in played() {
        let Some((shape, term)) = &terms[&key] else { continue };
        let arguments: Vec<_> = term.constants().collect();
        if (1..=MOST_ARGUMENTS).contains(&arguments.len()) {
            let plays = by_shape.entry(shape).or_insert_with(|| Plays { board, all: Vec::new() });
            if plays.all.len() < MOST_PLAYS {
                plays.all.push((arguments, cells.iter().map(|&cell| board.coordinates(cell)).collect()));
            }
        }
    }
    let spots = by_shape.into_iter().map(|(shape, plays)| (shape.clone(), plays.spots()));
    spots.filter(|(_, spots)| !spots.all.is_empty()).collect()
}

impl Plays<'_> {
    fn arity(&self) -> usize {
        self.all[0].0.len()
    }

    fn spots(&self) -> Spots {
        let runs = self.runs();
        let mut scored: Vec<_> = runs.iter().cloned().chain(self.pairs()).map(|it| (self.hits(&it), it)).collect();
        scored.sort_by_key(|(hits, _)| Reverse(*hits));
        let sure = scored.into_iter().filter(|(hits, _)| hits * 3 >= self.all.len() * 2).map(|(_, spot)| spot);
        // A jump passes through cells that it leaves as they were.
        let passed =
            runs.into_iter().filter(|run| self.all.iter().all(|(arguments, _)| self.fits(run, arguments, None)));

        let mut spots = Vec::new();
        sure.for_each(|spot| add_if_apart(&mut spots, spot));
        if spots.is_empty() {
            return Spots { all: Vec::from_iter(self.line()), passed: Vec::new() };
        }
        let changed = spots.len();
        passed.for_each(|spot| add_if_apart(&mut spots, spot));
        let passed = spots[changed..].to_vec();
        spots.sort_by_key(|spot| spot.iter().min().copied());
        Spots { all: spots, passed }
    }

    /// Neighbouring arguments, in the order that the facts give the coordinates.
    fn runs(&self) -> Vec<Spot> {
        let places = &self.board.layers[0].coordinates;
        let rank = |place: &usize| places.iter().filter(|&other| other < place).count();
        let starts = 0..(self.arity() + 1).saturating_sub(places.len());
        starts.map(|start| places.iter().map(|place| Some(start + rank(place))).collect()).collect()
    }

    /// On a plane, any two arguments.
    fn pairs(&self) -> impl Iterator<Item = Spot> {
        let arity = if self.board.axes.len() == 2 { self.arity() } else { 0 };
        (0..arity).flat_map(move |x| (0..arity).filter(move |&y| y != x).map(move |y| vec![Some(x), Some(y)]))
    }

    /// The axes that some argument fixes, if not all are.
    fn line(&self) -> Option<Spot> {
        let mut line: Spot = vec![None; self.board.axes.len()];
        for axis in 0..line.len() {
            let with = |argument| [&line[..axis], &[Some(argument)], &line[axis + 1..]].concat();
            let mut free = (0..self.arity()).filter(|&argument| !line.contains(&Some(argument)));
            line[axis] = free.find(|&argument| self.hits(&with(argument)) * 5 >= self.all.len() * 4);
        }
        line.iter().any(Option::is_some).then_some(line)
    }

    /// In how many plays a cell at `spot` changed.
    fn hits(&self, spot: &Spot) -> usize {
        let plays = self.all.iter();
        plays.filter(|(arguments, changed)| changed.iter().any(|cell| self.fits(spot, arguments, Some(cell)))).count()
    }

    /// Whether `arguments` name `cell` at `spot`, or any cell.
    fn fits(&self, spot: &Spot, arguments: &[&str], cell: Option<&Vec<usize>>) -> bool {
        self.board.axes.iter().zip(spot).enumerate().all(|(nth, (axis, argument))| match (argument, cell) {
            (Some(argument), Some(cell)) => axis.values[cell[nth]] == arguments[*argument],
            (Some(argument), None) => axis.place_of(arguments[*argument]).is_some(),
            (None, _) => true,
        })
    }
}

fn add_if_apart(spots: &mut Vec<Spot>, spot: Spot) {
    if !spots.iter().flatten().any(|argument| spot.contains(argument)) {
        spots.push(spot);
    }
}
