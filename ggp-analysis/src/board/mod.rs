//! Boards.
//!
//! A relation is a board if some of its arguments act as coordinates: two facts of one state seldom agree on them.
//! [`reading`] chooses those arguments, [`merge`] lays relations over each other, [`contents`] sorts out what the cells
//! hold, and [`gestures`] finds the coordinates in moves. All of it is judged from random play, so it is a guess.
//!
//! For drawings, [`figures`] adds boards of other kinds, [`layout`] places the cells, and [`endings`] finds those that
//! decided a match.

mod contents;
mod endings;
mod figures;
mod gestures;
mod layout;
mod merge;
mod reading;

use std::collections::BTreeMap;

use ggp_compiler::structure::role_number;
use ggp_runtime::search::Budget;
use ggp_runtime::{Game, Role, Term};
use rustc_hash::FxHashSet;
use serde::Serialize;

pub use self::endings::EndingReader;
use self::figures::Form;
use self::gestures::{Spot, Spots};
pub use self::layout::{DrawnCell, Label, Layout, Point, Shape, Stroke, StrokeKind};
use self::merge::Stack;
use self::reading::Reading;
use crate::features::Facts;
use crate::players::Players;
use crate::relation::Relation;
use crate::sample::PlayRecord;
use crate::{Evidence, Successor};

/// A grid of cells with one to four axes, and the facts that fill them.
///
/// Cells are numbered with the first axis changing fastest. Now and then two facts of one state share a cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Board {
    /// Columns, rows, and then the axes that choose among planes.
    pub axes: Vec<Axis>,
    /// What a cell may hold.
    pub contents: Vec<Content>,
    /// Always sampled.
    pub evidence: Evidence,
    layers: Vec<Layer>,
    /// The coordinates in each shape of move.
    moves: BTreeMap<Term, Spots>,
    #[serde(skip)]
    form: Form,
}

/// One coordinate of a [`Board`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Axis {
    /// Its values, from first to last.
    pub values: Vec<String>,
    /// Whether numbers or a successor relation order them. If not, their order means nothing.
    pub ordered: bool,
}

/// Something that a cell may hold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Content {
    /// The arguments of its facts that are not coordinates, or else the name of their relation.
    pub name: String,
    /// How it is used.
    pub kind: ContentKind,
    /// The player that it names, or else the one whose moves put it on the board.
    #[serde(serialize_with = "role_number")]
    pub owner: Option<Role>,
}

/// How a [`Content`] is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ContentKind {
    /// It stands for an empty cell. Many boards have no fact for one instead.
    Blank,
    /// Several cells may hold it at once.
    Marker,
    /// At most one cell holds it.
    Piece,
    /// The engine has a fact for it, but random play never showed one.
    Unseen,
}

/// What a fact says of a [`Board`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement {
    /// The cell's number.
    pub cell: usize,
    /// The name of what it holds.
    pub name: String,
    /// The place of that in [`Board::contents`]. On the interpreter, play may bring one that is not there.
    pub content: Option<usize>,
}

/// A relation that lies on a board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Layer {
    relation: Term,
    /// For each axis, the argument that lies along it.
    coordinates: Vec<usize>,
    /// The arguments that say what the cell holds.
    content: Vec<usize>,
    /// What the name of each content starts with.
    #[serde(skip)]
    prefix: Option<String>,
}

impl Layer {
    fn content(&self, arguments: &[&str]) -> String {
        let words = self.prefix.as_deref().into_iter().chain(self.content.iter().map(|&place| arguments[place]));
        words.collect::<Vec<_>>().join(" ")
    }
}

impl Board {
    /// The length of each axis.
    pub fn size(&self) -> Vec<usize> {
        self.axes.iter().map(|axis| axis.values.len()).collect()
    }

    /// The number of cells, whether or not the game uses them all.
    pub fn cell_count(&self) -> usize {
        self.axes.iter().map(|axis| axis.values.len()).product()
    }

    /// A cell's place along each axis.
    pub fn coordinates(&self, mut cell: usize) -> Vec<usize> {
        let along = |axis: &Axis| {
            let place = cell % axis.values.len();
            cell /= axis.values.len();
            place
        };
        self.axes.iter().map(along).collect()
    }

    /// The cell with these places along the axes.
    pub fn cell(&self, coordinates: &[usize]) -> usize {
        self.axes.iter().zip(coordinates).rfold(0, |cell, (axis, place)| cell * axis.values.len() + place)
    }

    /// The shapes of the relations that lie on it, such as `(cell _ _ _)`, the main one first.
    pub fn relations(&self) -> impl Iterator<Item = &Term> {
        self.layers.iter().map(|layer| &layer.relation)
    }

    /// What `fact` puts where, if it lies on this board.
    pub fn locate(&self, fact: &str) -> Option<Placement> {
        self.locate_term(&fact.into())
    }

    /// The same, for a term.
    pub fn locate_term(&self, fact: &Term) -> Option<Placement> {
        let (shape, arguments) = (fact.shape(), fact.constants().collect::<Vec<_>>());
        let layer = self.layers.iter().find(|layer| layer.relation == shape)?;
        let along = |(axis, &place): (&Axis, &usize)| axis.place_of(arguments.get(place)?);
        let coordinates: Vec<_> = self.axes.iter().zip(&layer.coordinates).map(along).collect::<Option<_>>()?;
        let name = layer.content(&arguments);
        let content = self.contents.iter().position(|content| content.name == name);
        Some(Placement { cell: self.cell(&coordinates), name, content })
    }

    /// The cell and the content of each known fact, by its number. This is the table for reading many states.
    pub fn table(&self, facts: &Facts) -> Vec<Option<(usize, usize)>> {
        facts.terms().iter().map(|term| self.locate_term(term).and_then(|it| Some((it.cell, it.content?)))).collect()
    }

    /// The places that a move names, in the order of its arguments, each as its cells.
    ///
    /// A mark gives one cell, a step gives two, and a drop gives a whole column. A move without coordinates gives none.
    pub fn cells_named(&self, action: &str) -> Vec<Vec<usize>> {
        self.cells_named_by(&action.into())
    }

    /// The same, for a term.
    pub fn cells_named_by(&self, action: &Term) -> Vec<Vec<usize>> {
        let (shape, arguments) = (action.shape(), action.constants().collect::<Vec<_>>());
        self.moves
            .get(&shape)
            .into_iter()
            .flat_map(|spots| &spots.all)
            .filter_map(|spot| self.cells_at(spot, &arguments))
            .collect()
    }

    /// The cells that differ between two states, each given as its facts, in ascending order.
    pub fn cells_changed(&self, before: &[Term], after: &[Term]) -> Vec<usize> {
        let [before, after] = [before, after].map(FxHashSet::from_iter);
        let changed = before.symmetric_difference(&after);
        let mut cells: Vec<_> = changed.filter_map(|&fact| Some(self.locate_term(fact)?.cell)).collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    fn cells_at(&self, spot: &Spot, arguments: &[&str]) -> Option<Vec<usize>> {
        let mut cells = vec![0];
        for (axis, argument) in self.axes.iter().zip(spot).rev() {
            let length = axis.values.len();
            let places = match argument {
                Some(argument) => axis.place_of(arguments.get(*argument)?).map(|place| place..place + 1)?,
                None => 0..length,
            };
            cells = cells.iter().flat_map(|cell| places.clone().map(move |place| cell * length + place)).collect();
        }
        Some(cells)
    }
}

impl Axis {
    fn place_of(&self, value: &str) -> Option<usize> {
        self.values.iter().position(|own| own == value)
    }
}

/// What boards are found from.
pub(crate) struct Study<'a> {
    pub game: &'a dyn Game,
    pub players: &'a Players<'a>,
    pub sample: &'a PlayRecord,
    pub facts: &'a Facts,
    pub successors: &'a [Successor],
}

impl Study<'_> {
    /// Adds the boards among `relations`. Gives `None` if the time ran out first.
    pub(crate) fn find(&self, relations: &[Relation], budget: &mut Budget, boards: &mut Vec<Board>) -> Option<()> {
        let mut in_time = || budget.has_more().then_some(());
        let mut readings = Vec::new();
        for relation in relations {
            in_time()?;
            readings.extend(Reading::best(relation, self));
        }
        for stack in merge::stacks(readings, self) {
            in_time()?;
            boards.push(self.board(&stack));
        }
        gestures::tell_apart(boards);
        Some(())
    }

    fn board(&self, stack: &Stack) -> Board {
        let mut board = stack.board(self);
        let history = contents::History::new(&board, self);
        board.contents = history.contents(stack.blank(), self);
        board.moves = gestures::find(&board, &history, self);
        if let Some(blank) = contents::truer_blank(&board, self) {
            board.contents = history.contents(Some(blank), self);
        }
        board
    }
}
