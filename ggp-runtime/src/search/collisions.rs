//! Every search that claims a proof, on a game whose states all have one hash.

use std::sync::Arc;

use super::table::{key_of, word_that_collides};
use super::{AlphaBeta, Auto, Budget, Mcts, Puzzle, PuzzleMethod, Solver};
use crate::{Agent, Engine, Game, Limits, Machine, Move, Role, Scores, SheetSlot, Start, Term};

const TAKES: [Move; 2] = [Move::new(0), Move::new(1)];

/// The roles in turn take one or two from a heap. Whoever takes the last scores 100, and the others 0.
#[derive(Clone)]
struct Heap {
    roles: Vec<String>,
    terms: Vec<Term>,
    /// The heap times four plus the mover, and a word that makes the hash the same.
    state: [u64; 2],
}

impl Heap {
    fn game(roles: &[&str], heap: u64) -> Arc<dyn Game> {
        let (roles, terms) = roles.iter().map(|&role| (String::from(role), Term::from(role))).unzip();
        Arc::new(Self { roles, terms, state: Self::words(heap, 0) })
    }

    fn words(heap: u64, mover: usize) -> [u64; 2] {
        let first = 4 * heap + mover as u64;
        [first, word_that_collides(first)]
    }

    fn heap(&self) -> u64 {
        self.state[0] / 4
    }

    fn mover(&self) -> usize {
        self.state[0] as usize % 4
    }

    fn players(&self) -> usize {
        self.roles.iter().filter(|role| *role != "random").count()
    }
}

impl Game for Heap {
    fn rules(&self) -> &str {
        ""
    }

    fn engine(&self) -> Engine {
        Engine::Interpreter
    }

    fn roles(&self) -> &[String] {
        &self.roles
    }

    fn initial(&self) -> &[u64] {
        &self.state
    }

    fn sheet_slot(&self) -> &SheetSlot {
        static EMPTY: SheetSlot = SheetSlot::new();
        &EMPTY
    }

    fn role_terms(&self) -> &[Term] {
        &self.terms
    }

    fn state_with_facts(&self, _: &[Term]) -> Result<Vec<u64>, crate::PositionError> {
        unimplemented!("the searches set up no positions")
    }

    fn fact_terms(&self, _: &[u64]) -> Vec<Term> {
        Vec::new()
    }

    fn move_term(&self, _: Role, action: Move) -> Option<Term> {
        Some(Term::from(&action.index().to_string()))
    }

    fn move_with_term(&self, _: Role, term: &Term) -> Option<Move> {
        term.parse().ok().map(Move::new)
    }

    fn move_count(&self, _: Role) -> Option<usize> {
        Some(TAKES.len())
    }

    fn machine(&self) -> Box<dyn Machine> {
        Box::new(self.clone())
    }
}

impl Machine for Heap {
    fn role_count(&self) -> usize {
        self.roles.len()
    }

    fn load(&mut self, state: &[u64]) {
        self.state.copy_from_slice(state);
    }

    fn state(&self) -> &[u64] {
        &self.state
    }

    fn is_terminal(&mut self) -> bool {
        self.heap() == 0
    }

    fn legal(&mut self, role: Role) -> &[Move] {
        &TAKES[..if role.index() == self.mover() && self.heap() > 1 { 2 } else { 1 }]
    }

    fn advance(&mut self, joint: &[Move]) {
        let taken = 1 + joint[self.mover()].index() as u64;
        self.state = Self::words(self.heap() - taken, (self.mover() + 1) % self.players());
    }

    fn scores(&mut self, role: Role) -> Scores {
        let took_last = role.index() < self.players() && (role.index() + 1) % self.players() == self.mover();
        [if self.heap() == 0 { 100 * u8::from(took_last) } else { 50 }].into_iter().collect()
    }
}

/// The first of two players loses just when the heap is a multiple of three.
fn value_for_first(heap: u64) -> f32 {
    if heap.is_multiple_of(3) { 0.0 } else { 100.0 }
}

fn proved_by(mut agent: impl Agent, game: &Arc<dyn Game>) -> Option<f32> {
    agent.start(&Start::new(Arc::clone(game), Role::new(0))).unwrap();
    agent.choose(&Limits::playouts(100_000));
    let report = agent.report();
    report.solved.then(|| report.values[0])
}

#[test]
fn the_solver_tells_apart_states_with_one_hash() {
    assert_eq!(key_of(&Heap::words(7, 0)), key_of(&Heap::words(3, 1)));
    let solve = |roles: &[&str], heap| {
        let game = Heap::game(roles, heap);
        Solver::new(&*game).solve(game.initial(), &mut Budget::new(&Limits::playouts(100_000))).unwrap().values
    };
    for heap in 2..14 {
        assert_eq!(solve(&["a", "b"], heap)[0], value_for_first(heap), "{heap}");
        assert_eq!(solve(&["a", "b", "random"], heap)[0], value_for_first(heap), "{heap}");
    }
    // Whatever the first takes from three, the second takes the rest.
    assert_eq!(solve(&["a", "b", "c"], 3), [0.0, 100.0, 0.0]);
    assert_eq!(solve(&["a", "b", "c"], 2), [100.0, 0.0, 0.0]);
}

#[test]
fn agents_tell_apart_states_with_one_hash() {
    for heap in 2..14 {
        let (game, value) = (Heap::game(&["a", "b"], heap), Some(value_for_first(heap)));
        // Estimates are shared by hash alone, which can keep alpha-beta from a proof but not lead it to a false one.
        for agent in [AlphaBeta::new(), AlphaBeta::new().with_mtdf(1.0)] {
            let proved = proved_by(agent, &game);
            assert!(proved == value || heap > 3 && proved.is_none(), "{heap}");
        }
        assert_eq!(proved_by(Mcts::new().with_solver(true).with_transpositions(true), &game), value, "{heap}");
        assert_eq!(proved_by(Auto::new(), &game), value, "{heap}");
    }
}

#[test]
fn a_puzzle_does_not_skip_a_state_for_its_hash() {
    for method in [PuzzleMethod::BestFirst, PuzzleMethod::Deepening] {
        let mut agent = Puzzle::new(method);
        // The heap is too high for a line to end within the count, so nothing can be proved.
        agent.start(&Start::new(Heap::game(&["a"], 1 << 20), Role::new(0))).unwrap();
        agent.choose(&Limits::playouts(500));
        assert_eq!(agent.report().playouts, 500, "{method:?} took the puzzle for exhausted");
    }
}
