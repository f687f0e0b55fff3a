//! The book and the table, in memory and in a file.
//!
//! A file names a state by the moves that reach it, so it depends on no engine's way of holding states.

use ggp_runtime::search::Budget;
use ggp_runtime::{Game, Machine, Move, Role};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// The score that one role can guarantee, by state.
pub(super) type Table = FxHashMap<Vec<u64>, u8>;
pub(super) type Book = FxHashMap<Vec<u64>, Advice<Move>>;

/// What a search found in a position of the book.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Advice<M> {
    #[serde(rename = "move")]
    pub action: M,
    pub value: f32,
    pub depth: u32,
}

/// A tree of play, and what is known of its nodes. Node 0 is the start, and step `n` leads to node `n + 1`.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Tree<M> {
    /// An earlier node, and a joint move.
    steps: Vec<(usize, Vec<M>)>,
    pub book: Vec<(usize, Advice<M>)>,
    pub table: Vec<(usize, u8)>,
}

pub(super) type Lines = Tree<Move>;

/// One role's lines, with each move as a place in `moves`.
#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    moves: Vec<String>,
    lines: Tree<usize>,
}

impl Lines {
    /// The new node that `joint` leads to from `node`.
    pub fn extend(&mut self, node: usize, joint: &[Move]) -> usize {
        self.steps.push((node, joint.to_vec()));
        self.steps.len()
    }

    pub fn store(&self, game: &dyn Game, own: Role) -> Stored {
        let (mut moves, mut places) = (Vec::new(), FxHashMap::default());
        let mut place = |role: Role, action: Move| {
            *places.entry((role, action)).or_insert_with(|| {
                moves.push(game.move_name(role, action).unwrap_or_default());
                moves.len() - 1
            })
        };
        let mut lines = Tree { table: self.table.clone(), ..Tree::default() };
        for (node, joint) in &self.steps {
            lines
                .steps
                .push((*node, Role::all(joint.len()).zip(joint).map(|(role, &action)| place(role, action)).collect()));
        }
        for &(node, Advice { action, value, depth }) in &self.book {
            lines.book.push((node, Advice { action: place(own, action), value, depth }));
        }
        Stored { moves, lines }
    }
}

impl Stored {
    pub fn is_empty(&self) -> bool {
        self.lines.book.is_empty() && self.lines.table.is_empty()
    }

    /// The book and up to `most` states of the table, as far as the budget lets their lines be played.
    pub fn replay(
        &self,
        game: &dyn Game,
        own: Role,
        most: usize,
        budget: &mut Budget,
    ) -> Result<(Table, Book), &'static str> {
        let (mut machine, mut found) = (game.machine(), FxHashMap::default());
        let mut legal_move = |machine: &mut dyn Machine, role: Role, place: usize| {
            let (legal, name) = (machine.legal(role), self.moves.get(place));
            let is_named = |&action: &Move| game.move_name(role, action).as_ref() == name;
            let action = found.entry((role, place)).or_insert_with(|| legal.iter().copied().find(is_named));
            action.filter(|action| legal.contains(action)).ok_or("it has a move that is not legal")
        };
        let (mut states, mut joint) = (vec![game.initial().to_vec()], Vec::new());
        for (node, places) in self.lines.steps.iter().take_while(|_| budget.has_more()) {
            machine.load(states.get(*node).filter(|_| places.len() == game.roles().len()).ok_or("a line is broken")?);
            joint.clear();
            for (role, &place) in Role::all(places.len()).zip(places) {
                joint.push(legal_move(&mut *machine, role, place)?);
            }
            machine.advance(&joint);
            states.push(machine.state().to_vec());
        }
        let mut book = Book::default();
        for &(node, Advice { action, value, depth }) in self.lines.book.iter().filter(|(node, _)| *node < states.len())
        {
            machine.load(&states[node]);
            book.insert(states[node].clone(), Advice { action: legal_move(&mut *machine, own, action)?, value, depth });
        }
        let entry = |&(node, score): &(usize, u8)| Some((std::mem::take(states.get_mut(node)?), score.min(100)));
        Ok((self.lines.table.iter().take(most).filter_map(entry).collect(), book))
    }
}

/// The joint moves in one state, grouped by one role's move.
pub(super) struct Choices {
    legal: Vec<Vec<Move>>,
    role: usize,
}

impl Choices {
    /// `None` if play ends in the machine's state.
    pub fn new(machine: &mut dyn Machine, role: Role) -> Option<Self> {
        (!machine.is_terminal()).then_some(())?;
        let legal: Vec<_> = Role::all(machine.role_count()).map(|role| machine.legal(role).to_vec()).collect();
        legal.iter().all(|moves| !moves.is_empty()).then_some(Self { legal, role: role.index() })
    }

    pub fn own(&self) -> &[Move] {
        &self.legal[self.role]
    }

    /// Every joint move in which the role plays `action`.
    pub fn with(&self, action: Move) -> impl Iterator<Item = Vec<Move>> {
        let others = self.legal.iter().enumerate().filter(|&(role, _)| role != self.role);
        (0..others.fold(1_usize, |count, (_, moves)| count.saturating_mul(moves.len()))).map(move |mut number| {
            let pick = |(role, moves): (usize, &Vec<Move>)| {
                if role == self.role {
                    return action;
                }
                let pick = number % moves.len();
                number /= moves.len();
                moves[pick]
            };
            self.legal.iter().enumerate().map(pick).collect()
        })
    }
}
