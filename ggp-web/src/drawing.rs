//! The boards that the page draws, and where on them facts and moves lie.

use ggp_analysis::{Analysis, Board, EndingReader, Layout};
use ggp_compiler::Sheet;
use ggp_runtime::{Game, Move, Position, Role, Stop, Term};
use serde::Serialize;
use serde_json::{Value, json};

use crate::sample::Sample;

const MOST_CELLS: usize = 2500;
/// The most moves of a role that are tried, to see which cells they change.
const MOST_TRIED: usize = 64;

/// The main board, and any other on which moves are made. The rest are bookkeeping, and show as facts.
pub struct Drawing {
    boards: Vec<Drawn>,
    endings: EndingReader,
}

struct Drawn {
    board: Board,
    /// A board that is drawn inside it, such as the boxes between its lines. Its cells are numbered after those of `board`.
    guest: Option<Board>,
    layout: Layout,
    /// Whether percepts name its cells, so that a role's own view has something to draw on it.
    is_perceived: bool,
}

/// A legal move, as clicks on a board.
#[derive(Serialize)]
pub struct Gesture {
    text: Term,
    board: usize,
    /// For each click, the cells that will do. A move that is not on a board has no clicks.
    places: Vec<Vec<usize>>,
    /// For a click that may go anywhere in a line: the cells of it that would change.
    lands: Vec<usize>,
}

impl Drawing {
    pub fn find(game: &dyn Game, sheet: &Sheet, analysis: &Analysis, sample: &Sample, stop: &Stop) -> Self {
        let is_replaced = |board: &Board| {
            analysis.figures.iter().flat_map(Board::relations).any(|own| board.relations().any(|it| it == own))
        };
        let plain = analysis.boards.iter().filter(|board| board.cell_count() <= MOST_CELLS && !is_replaced(board));
        let mut boards: Vec<&Board> = analysis.figures.iter().chain(plain).collect();
        let is_perceived = |board: &Board| sample.percepts.iter().any(|percept| board.locate_term(percept).is_some());
        // The main board had better be one that the players see.
        boards.sort_by_cached_key(|board| !is_perceived(board));
        // Bookkeeping, such as a record of visits, has the axes of a better board, and moves name the same cells of it.
        let is_played_on = |nth: usize, action: &Term| {
            let (own, places) = (boards[nth], boards[nth].cells_named_by(action));
            let is_named_by = |better: &&Board| {
                let theirs = better.cells_named_by(action);
                !theirs.is_empty()
                    && (own.axes.len() != better.axes.len() || own.axes == better.axes && theirs == places)
            };
            !places.is_empty() && !boards[..nth].iter().any(is_named_by)
        };
        let shown =
            boards.iter().enumerate().filter(|&(nth, _)| nth == 0 || sample.moves().any(|it| is_played_on(nth, it)));
        let draw = |(_, &board): (usize, &&Board)| {
            let mut layout = Layout::find(board, game, sheet, stop);
            let (guest, cells) = boards.iter().find_map(|&it| Some((it.clone(), Layout::inside(board, it)?))).unzip();
            layout.cells.extend(cells.into_iter().flatten().map(Some));
            Drawn { board: board.clone(), guest, layout, is_perceived: is_perceived(board) }
        };
        Self { boards: shown.map(draw).collect(), endings: EndingReader::new(sheet) }
    }

    pub fn describe(&self) -> Vec<Value> {
        self.boards.iter().map(Drawn::describe).collect()
    }

    pub fn fact(&self, text: &Term) -> Value {
        match self.boards.iter().enumerate().find_map(|(nth, drawn)| Some((nth, drawn.locate(text)?))) {
            Some((board, (cell, name))) => {
                json!({ "text": text, "at": { "board": board, "cell": cell, "content": name } })
            }
            None => json!({ "text": text }),
        }
    }

    /// For each board, the cells that decided a finished match, and the ends of any lines that they make.
    pub fn deciding(&self, facts: &[Term]) -> Vec<Value> {
        let describe = |Drawn { board, layout, .. }: &Drawn| {
            // The ending shows even if its proof costs too much to mark.
            let figures = self.endings.figures(board, facts).unwrap_or_default();
            let lines = Vec::from_iter(figures.iter().flat_map(|cells| layout.line_through(cells)));
            json!({ "cells": figures.concat(), "lines": lines })
        };
        self.boards.iter().map(describe).collect()
    }

    pub fn moves_by_name(&self, position: &Position, role: Role) -> Vec<Gesture> {
        // An interpreter numbers moves as it meets them, so their own order could tell what others have played.
        let mut names = position.legal_terms(role);
        names.sort_unstable();
        names.into_iter().map(|name| self.named(name, &position.role_name(role), &[])).collect()
    }

    pub fn moves(&self, position: &Position, role: Role) -> Vec<Gesture> {
        let (legal, name) = (position.legal(role), position.role_name(role));
        let facts = position.fact_terms();
        let is_in_use = |drawn: &Drawn| facts.iter().any(|fact| drawn.locate(fact).is_some());
        let in_use = Vec::from_iter(self.boards.iter().map(is_in_use));
        let mut gestures: Vec<_> =
            legal.iter().map(|&action| self.named(position.move_term(role, action), &name, &in_use)).collect();
        let is_vague = |gesture: &Gesture| gesture.places.first().is_none_or(|cells| cells.len() > 1);
        if (2..=MOST_TRIED).contains(&legal.len()) && !self.boards.is_empty() && gestures.iter().any(is_vague) {
            let changes = self.changes(position, role, &gestures);
            let is_telling = |cell: &&usize| !changes.iter().all(|cells| cells.contains(cell));
            for (gesture, changed) in gestures.iter_mut().zip(&changes) {
                match &gesture.places[..] {
                    // Without coordinates, a move is made by clicking what it would change and some other would not.
                    [] => {
                        let cells: Vec<usize> = changed.iter().filter(is_telling).copied().collect();
                        gesture.places.extend((1..=2).contains(&cells.len()).then_some(cells));
                    }
                    [line] => gesture.lands = changed.iter().filter(|cell| line.contains(cell)).copied().collect(),
                    _ => {}
                }
            }
        }
        gestures
    }

    fn boards(&self) -> impl Iterator<Item = (usize, &Board)> {
        self.boards.iter().map(|drawn| &drawn.board).enumerate()
    }

    /// Of several boards that a move names, it goes on the first that is `in_use`, if any is.
    fn named(&self, text: Term, role: &str, in_use: &[bool]) -> Gesture {
        let named = self.boards().map(|(nth, board)| (nth, board.cells_named_by(&text))).filter(|it| !it.1.is_empty());
        let (board, mut places) = named.min_by_key(|&(nth, _)| in_use.get(nth) != Some(&true)).unwrap_or_default();
        places.iter_mut().for_each(|cells| self.boards[board].keep_own(cells, role));
        Gesture { text, board, places, lands: Vec::new() }
    }

    /// The cells that each of a role's moves would change, if the other roles made their first.
    fn changes(&self, position: &Position, role: Role, gestures: &[Gesture]) -> Vec<Vec<usize>> {
        let firsts = position.roles().map(|role| position.legal(role).first().copied());
        let Some(mut joint) = firsts.collect::<Option<Vec<Move>>>() else { return Vec::new() };
        let (game, before) = (position.game(), position.fact_terms());
        let mut machine = game.machine();
        let change = |(&action, gesture): (&Move, &Gesture)| {
            joint[role.index()] = action;
            machine.load(position.state());
            machine.advance(&joint);
            self.boards[gesture.board].board.cells_changed(&before, &game.fact_terms(machine.state()))
        };
        position.legal(role).iter().zip(gestures).map(change).collect()
    }
}

impl Drawn {
    /// Its boards, each with the number of its first cell.
    fn parts(&self) -> impl Iterator<Item = (&Board, usize)> {
        [(&self.board, 0)].into_iter().chain(self.guest.iter().map(|guest| (guest, self.board.cell_count())))
    }

    /// Where each role has its own row, a move that names only a column means the mover's cell.
    fn keep_own(&self, cells: &mut Vec<usize>, role: &str) {
        let is_own = |&cell: &usize| address(&self.board, cell).any(|value| value == role);
        if cells.iter().any(is_own) {
            cells.retain(is_own);
        }
    }

    fn locate(&self, fact: &Term) -> Option<(usize, String)> {
        self.parts().find_map(|(board, first)| board.locate_term(fact).map(|at| (first + at.cell, at.name)))
    }

    fn describe(&self) -> Value {
        let describe_cells = |(board, first): (&Board, usize)| {
            let describe = |cell: usize| {
                let drawn = self.layout.cells[first + cell]?;
                let address = Vec::from_iter(address(board, cell));
                Some(json!({ "number": first + cell, "address": address, "at": drawn.at, "shape": drawn.shape }))
            };
            Vec::from_iter((0..board.cell_count()).filter_map(describe))
        };
        json!({
            "cells": Vec::from_iter(self.parts().flat_map(describe_cells)),
            "labels": self.layout.labels,
            "strokes": self.layout.strokes,
            "contents": Vec::from_iter(self.parts().flat_map(|(board, _)| &board.contents)),
            "perceived": self.is_perceived,
        })
    }
}

/// A cell's value on each axis.
fn address(board: &Board, cell: usize) -> impl Iterator<Item = &String> {
    board.axes.iter().zip(board.coordinates(cell)).map(|(axis, at)| &axis.values[at])
}
