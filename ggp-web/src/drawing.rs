//! The boards that the page draws, and where on them facts and moves lie.

use std::time::Duration;

use ggp_analysis::{Analysis, Board};
use ggp_compiler::Sheet;
use ggp_runtime::search::RandomPlay;
use ggp_runtime::{Game, Limits, Move, Position, Role, Stop, Term};
use serde::Serialize;
use serde_json::{Value, json};

use crate::hexagons::Hexagons;

/// The analysis plays at random for a fifth of this, unless it has seen enough before.
const STUDY: Duration = Duration::from_secs(10);
const MOST_CELLS: usize = 2500;
/// The random moves that tell which boards are played on, and which are seen.
const SAMPLED_MOVES: usize = 100;
/// The most moves of a role that are tried, to see which cells they change.
const MOST_TRIED: usize = 64;

/// The main board, and any other on which moves are made. The rest are bookkeeping, and show as facts.
pub struct Drawing(Vec<Drawn>);

struct Drawn {
    board: Board,
    /// Whether percepts name its cells, so that a role's own view has something to draw on it.
    is_perceived: bool,
    hexagons: Option<Hexagons>,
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
    pub fn find(game: &dyn Game, sheet: &Sheet, stop: &Stop) -> Self {
        let (moves, percepts) = sample_terms(game);
        let mut boards = Analysis::without_grounding(game, &Limits::time(STUDY).with_stop(stop.clone())).boards;
        boards.retain(|board| board.cell_count() <= MOST_CELLS);
        let is_perceived = |board: &Board| percepts.iter().any(|percept| board.locate_term(percept).is_some());
        // The main board had better be one that the players see.
        boards.sort_by_cached_key(|board| !is_perceived(board));
        let first_named = |action: &Term| boards.iter().position(|board| !board.cells_named_by(action).is_empty());
        let played_on: Vec<usize> = moves.iter().filter_map(first_named).collect();
        let shown = boards.into_iter().enumerate().filter(|(nth, _)| *nth == 0 || played_on.contains(nth));
        let draw = |(_, board)| Drawn {
            hexagons: Hexagons::find(&board, game, sheet, stop),
            is_perceived: is_perceived(&board),
            board,
        };
        Self(shown.map(draw).collect())
    }

    pub fn describe(&self) -> Vec<Value> {
        let describe = |Drawn { board, is_perceived, hexagons }: &Drawn| {
            let Board { axes, contents, .. } = board;
            json!({ "axes": axes, "contents": contents, "perceived": is_perceived, "hexagons": hexagons })
        };
        self.0.iter().map(describe).collect()
    }

    pub fn fact(&self, text: &Term) -> Value {
        match self.boards().find_map(|(nth, board)| Some((nth, board.locate_term(text)?))) {
            Some((board, at)) => json!({ "text": text, "at": { "board": board, "cell": at.cell, "content": at.name } }),
            None => json!({ "text": text }),
        }
    }

    pub fn moves_by_name(&self, position: &Position, role: Role) -> Vec<Gesture> {
        // An interpreter numbers moves as it meets them, so their own order could tell what others have played.
        let mut names = position.legal_terms(role);
        names.sort_unstable();
        names.into_iter().map(|name| self.named(name)).collect()
    }

    pub fn moves(&self, position: &Position, role: Role) -> Vec<Gesture> {
        let legal = position.legal(role);
        let mut gestures: Vec<_> = legal.iter().map(|&action| self.named(position.move_term(role, action))).collect();
        let is_vague = |gesture: &Gesture| gesture.places.first().is_none_or(|cells| cells.len() > 1);
        if (2..=MOST_TRIED).contains(&legal.len()) && !self.0.is_empty() && gestures.iter().any(is_vague) {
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
        self.0.iter().map(|drawn| &drawn.board).enumerate()
    }

    fn named(&self, text: Term) -> Gesture {
        let mut named = self.boards().map(|(nth, board)| (nth, board.cells_named_by(&text)));
        let (board, places) = named.find(|(_, places)| !places.is_empty()).unwrap_or_default();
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
            self.0[gesture.board].board.cells_changed(&before, &game.fact_terms(machine.state()))
        };
        position.legal(role).iter().zip(gestures).map(change).collect()
    }
}

/// The moves and the percepts met in a little random play, which has nothing to do with any match on the page.
fn sample_terms(game: &dyn Game) -> (Vec<Term>, Vec<Term>) {
    let (mut play, mut before) = (RandomPlay::new(game, 0), game.machine());
    let (mut moves, mut percepts) = (Vec::new(), Vec::new());
    for _ in 0..SAMPLED_MOVES {
        before.load(play.machine().state());
        let joint = play.advance().unwrap_or_default();
        for (role, &action) in Role::all(joint.len()).zip(joint) {
            moves.extend(game.move_term(role, action));
            percepts.extend(before.percepts(role, joint).iter().filter_map(|&it| game.percept_term(role, it)));
        }
        if play.machine().failure().is_some() {
            break;
        }
    }
    (moves, percepts)
}
