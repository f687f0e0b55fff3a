//! Random games given as graphs, with many transpositions, and their values by brute force.

use std::sync::Arc;

use ggp_runtime::{Engine, Game, Machine, Move, Rng, Role, Scores};
use ggp_runtime::{SheetSlot, Term};

const MOVES: [Move; 4] = [Move::new(0), Move::new(1), Move::new(2), Move::new(3)];
const WIDTH: usize = 6;

#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub roles: usize,
    pub depth: usize,
    pub simultaneous: bool,
    pub constant_sum: bool,
}

impl Shape {
    pub const DUEL: Self = Self { roles: 2, depth: 6, simultaneous: false, constant_sum: true };
}

pub struct Node {
    /// Each role's number of moves.
    pub moves: Vec<usize>,
    /// By joint move, the first role's as the highest digit. None at the end of the game.
    pub children: Vec<usize>,
    pub goals: Vec<u8>,
}

#[derive(Clone)]
pub struct Graph {
    pub nodes: Arc<Vec<Node>>,
    roles: Vec<String>,
    terms: Vec<Term>,
    state: [u64; 1],
}

impl Graph {
    pub fn random(shape: Shape, seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        // Without a constant sum no two ends are alike for any role, so that best play is unique.
        let mut scores: Vec<Vec<u8>> = vec![(0..=100).collect(); shape.roles];
        scores.iter_mut().for_each(|scores| rng.shuffle(scores));
        let node = |index: usize| {
            let layer = index / WIDTH;
            let mover = rng.below(shape.roles);
            let count = |role| if shape.simultaneous || role == mover { 1 + rng.below(MOVES.len()) } else { 1 };
            let moves: Vec<_> = (0..shape.roles).map(count).collect();
            let ends = layer == shape.depth || (layer > 1 && rng.below(5) == 0);
            let joint_moves = if ends { 0 } else { moves.iter().product() };
            let children = (0..joint_moves).map(|_| (layer + 1) * WIDTH + rng.below(WIDTH)).collect();
            let first = 25 * rng.below(5) as u8;
            let goals =
                if shape.constant_sum { vec![first, 100 - first] } else { scores.iter().map(|s| s[index]).collect() };
            Node { moves, children, goals }
        };
        Self::new((0..(shape.depth + 1) * WIDTH).map(node).collect())
    }

    pub fn new(nodes: Vec<Node>) -> Self {
        let roles: Vec<_> = (0..nodes[0].moves.len()).map(|role| format!("role{role}")).collect();
        Self { nodes: Arc::new(nodes), terms: roles.iter().map(Term::from).collect(), roles, state: [0] }
    }

    pub fn game(&self) -> Arc<dyn Game> {
        Arc::new(self.clone())
    }

    /// The scores when each mover does the best for itself, in a game of turns.
    pub fn values(&self, at: usize) -> Vec<f32> {
        let node = &self.nodes[at];
        let mover = node.moves.iter().position(|&count| count > 1).unwrap_or(0);
        let best = node.children.iter().map(|&child| self.values(child)).max_by(|a, b| a[mover].total_cmp(&b[mover]));
        best.unwrap_or_else(|| node.goals.iter().copied().map(f32::from).collect())
    }

    /// What `role` can guarantee against all the others, who see its move, looking `depth` moves ahead.
    pub fn guarantee(&self, at: usize, role: usize, depth: usize) -> f32 {
        let node = &self.nodes[at];
        let goal = f32::from(node.goals[role]);
        if node.children.is_empty() || depth == 0 {
            return if node.children.is_empty() { goal } else { goal.clamp(0.5, 99.5) };
        }
        let place: usize = node.moves[role + 1..].iter().product();
        let mut worst = vec![100.0_f32; node.moves[role]];
        for (number, &child) in node.children.iter().enumerate() {
            let own = &mut worst[number / place % node.moves[role]];
            *own = own.min(self.guarantee(child, role, depth - 1));
        }
        worst.into_iter().fold(0.0, f32::max)
    }

    fn node(&self) -> &Node {
        &self.nodes[self.state[0] as usize]
    }
}

impl Game for Graph {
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
        &[0]
    }

    fn sheet_slot(&self) -> &SheetSlot {
        static EMPTY: SheetSlot = SheetSlot::new();
        &EMPTY
    }

    fn role_terms(&self) -> &[Term] {
        &self.terms
    }

    fn state_with_facts(&self, _: &[Term]) -> Result<Vec<u64>, ggp_runtime::PositionError> {
        unimplemented!("the searches set up no positions")
    }

    fn fact_terms(&self, state: &[u64]) -> Vec<Term> {
        vec![Term::from(&format!("(at {})", state[0]))]
    }

    fn move_term(&self, _: Role, action: Move) -> Option<Term> {
        Some(Term::from(&action.index().to_string()))
    }

    fn move_with_term(&self, _: Role, term: &Term) -> Option<Move> {
        term.parse().ok().map(Move::new)
    }

    fn move_count(&self, _: Role) -> Option<usize> {
        None
    }

    fn machine(&self) -> Box<dyn Machine> {
        Box::new(self.clone())
    }
}

impl Machine for Graph {
    fn role_count(&self) -> usize {
        self.roles.len()
    }

    fn load(&mut self, state: &[u64]) {
        self.state = [state[0]];
    }

    fn state(&self) -> &[u64] {
        &self.state
    }

    fn is_terminal(&mut self) -> bool {
        self.node().children.is_empty()
    }

    fn legal(&mut self, role: Role) -> &[Move] {
        &MOVES[..self.node().moves[role.index()]]
    }

    fn advance(&mut self, joint: &[Move]) {
        let node = self.node();
        let number = joint.iter().zip(&node.moves).fold(0, |number, (action, &count)| {
            assert!(action.index() < count, "an illegal move");
            number * count + action.index()
        });
        self.state = [node.children[number] as u64];
    }

    fn scores(&mut self, role: Role) -> Scores {
        [self.node().goals[role.index()]].into_iter().collect()
    }
}
