//! The ground rules as a graph.

use std::fmt;
use std::ops::{Not, Range};
use std::sync::Arc;

use ggp_core::{Move, Role, Term};

use crate::Sheet;
use crate::ground::Ground;
use crate::logic::{exclusive_groups, steps};

/// A game without variables: a graph of [`Node`]s, with roots for `next`, `legal`, `goal` and `terminal`.
///
/// It is exact for every state that play reaches and every joint move that is legal there. It stays near the rules
/// as written, with these changes:
///
/// - Static conditions, facts that never change and moves that are never legal are folded away.
/// - Instances that differ only in the move that they ask for share one [`Node::Played`].
/// - A rule does not test again what the legality of its move implies.
/// - `sees` is left out, with what only it reads.
/// - A costly rule is split, through atoms that have no term.
///
/// ```
/// use ggp_compiler::{Allowance, Sheet};
///
/// let rules = "(role solo) (legal solo wait) (<= terminal (true done)) (next done) (goal solo 100)";
/// let rules = Sheet::parse("wait.kif", rules)?.ground_rules(&Allowance::new())?;
/// assert_eq!(rules.facts()[0].term, "done");
/// assert!(rules.terminal().holds(&rules.evaluate(|_fact| true, &[])));
/// # Ok::<(), ggp_compiler::Error>(())
/// ```
pub struct GroundRules {
    pub(super) nodes: Vec<Node>,
    pub(super) cycles: Vec<Range<usize>>,
    pub(super) facts: Vec<GroundFact>,
    pub(super) moves: Vec<GroundMove>,
    pub(super) goals: Vec<Goal>,
    pub(super) adjusted_goals: Vec<Literal>,
    pub(super) terminal: Literal,
    /// The definitions of its logic are the last nodes.
    pub(super) ground: Arc<Ground>,
    pub(super) sheet: Sheet,
}

/// Something that is true or false in one step of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    /// It always holds. This is node 0.
    True,
    /// This one of [`GroundRules::facts`] holds in the state.
    Fact(usize),
    /// Some role plays one of these [`GroundRules::moves`], which are in ascending order.
    ///
    /// "Any move but a few" is often the negation of those few.
    Played(Vec<usize>),
    /// A derived atom: all the literals of one of these bodies hold.
    Derived(Vec<Vec<Literal>>),
}

/// A node or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal(u32);

/// A fact that some state may hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GroundFact {
    /// Such as `(cell 1 1 b)`.
    pub term: Term,
    /// Whether it holds at the start.
    pub initial: bool,
    /// Whether it holds now.
    pub now: Literal,
    /// Whether it holds after this step.
    pub next: Literal,
}

/// A move that may be legal for a role.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GroundMove {
    /// Whose move it is.
    pub role: Role,
    /// Its number in this sheet's compilation. The interpreter, and a game recognised under other names, have
    /// numbers of their own: go by the term there.
    pub action: Move,
    /// Such as `(mark 1 1)`.
    pub term: Term,
    /// Whether it is legal.
    pub legal: Literal,
}

/// A score that a role may have.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Goal {
    /// Whose score it is.
    pub role: Role,
    /// From 0 to 100.
    pub value: u8,
    /// Whether the role has it.
    pub holds: Literal,
}

impl fmt::Debug for GroundRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GroundRules")
            .field("sheet", &self.sheet)
            .field("nodes", &self.nodes.len())
            .finish_non_exhaustive()
    }
}

impl Literal {
    /// It always holds.
    pub const TRUE: Self = Self(0);
    /// It never holds.
    pub const FALSE: Self = Self(1);

    pub(super) fn new(node: usize, negated: bool) -> Self {
        Self((node as u32) << 1 | u32::from(negated))
    }

    /// Its place in [`GroundRules::nodes`].
    pub fn node(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// Whether it says that the node does not hold.
    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    /// Its value, given that of every node.
    pub fn holds(self, values: &[bool]) -> bool {
        values[self.node()] != self.is_negated()
    }

    /// The same for 64 steps at once.
    pub(crate) fn lanes(self, values: &[u64]) -> u64 {
        values[self.node()] ^ u64::from(self.is_negated()).wrapping_neg()
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl Node {
    /// The literals of all its bodies.
    pub fn reads(&self) -> impl Iterator<Item = Literal> {
        let bodies = if let Self::Derived(bodies) = self { &bodies[..] } else { &[] };
        bodies.iter().flatten().copied()
    }
}

impl GroundRules {
    /// Every node. Each reads only those before it and those in its cycle.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The runs of nodes that read each other, never under a negation. Each means its least fixed point.
    pub fn cycles(&self) -> &[Range<usize>] {
        &self.cycles
    }

    /// The nodes in order: one at a time, or a whole cycle, which is marked `true`.
    pub fn steps(&self) -> impl Iterator<Item = (Range<usize>, bool)> {
        steps(self.nodes.len(), &self.cycles)
    }

    /// The facts that a state may hold. Some may never come up in play.
    pub fn facts(&self) -> &[GroundFact] {
        &self.facts
    }

    /// The first role's moves, then the second's, and so on.
    pub fn moves(&self) -> &[GroundMove] {
        &self.moves
    }

    /// The places of a role's moves in [`Self::moves`].
    pub fn moves_of(&self, role: Role) -> Range<usize> {
        self.moves.partition_point(|it| it.role < role)..self.moves.partition_point(|it| it.role <= role)
    }

    /// The number of roles.
    pub fn role_count(&self) -> usize {
        self.ground.names.roles.len()
    }

    /// The scores, by role and then by value.
    pub fn goals(&self) -> &[Goal] {
        &self.goals
    }

    /// One of these holds just when some role's scores are [adjusted](ggp_core::Scores::is_adjusted).
    pub fn adjusted_goals(&self) -> &[Literal] {
        &self.adjusted_goals
    }

    /// Whether the game is over.
    pub fn terminal(&self) -> Literal {
        self.terminal
    }

    /// The term of a fact or of a derived atom, unless that comes from splitting a rule.
    pub fn term(&self, node: usize) -> Option<Term> {
        if let Node::Fact(fact) = *self.nodes.get(node)? {
            return Some(self.facts[fact].term.clone());
        }
        let (defs, rules) = (&self.ground.logic.defs, self.sheet.rules());
        let atom = defs[(node + defs.len()).checked_sub(self.nodes.len())?].atom;
        let relation = rules.relations.get(self.ground.names.relation(atom).index())?;
        Some(self.ground.names.terms.spelled_call(&rules.symbols[relation.name], self.ground.names.args(atom), rules))
    }

    /// A number for the relation of a node, which must be derived.
    pub(crate) fn relation(&self, node: usize) -> usize {
        let defs = &self.ground.logic.defs;
        self.ground.names.relation(defs[node + defs.len() - self.nodes.len()].atom).index()
    }

    /// Proves groups of facts of which at most one holds in any state, such as the contents of a cell.
    ///
    /// Groups may overlap, and some may be missed. This can cost as much as grounding, and cannot be cancelled.
    pub fn exclusive_groups(&self) -> Vec<Vec<usize>> {
        exclusive_groups(&self.ground.names, &self.ground.initial, &self.ground.logic)
    }

    /// The nodes of `roots` and all that they read, directly or not, in ascending order.
    pub fn cone(&self, roots: impl IntoIterator<Item = Literal>) -> Vec<usize> {
        let mut inside = vec![false; self.nodes.len()];
        let mut open: Vec<Literal> = roots.into_iter().collect();
        while let Some(literal) = open.pop() {
            if !std::mem::replace(&mut inside[literal.node()], true) {
                open.extend(self.nodes[literal.node()].reads());
            }
        }
        (0..inside.len()).filter(|&node| inside[node]).collect()
    }

    /// The value of every node, given which facts hold and which moves are played. It is plain rather than fast.
    pub fn evaluate(&self, holds: impl Fn(usize) -> bool, played: &[usize]) -> Vec<bool> {
        let is_played = |moves: &[usize]| played.iter().any(|action| moves.binary_search(action).is_ok());
        let values = self.evaluate_lanes(|fact| holds(fact).into(), |moves| is_played(moves).into());
        values.into_iter().map(|lanes| lanes & 1 == 1).collect()
    }

    /// The same for 64 steps at once, one in each bit. `played` says in which of them one of some moves is played.
    pub(crate) fn evaluate_lanes(&self, holds: impl Fn(usize) -> u64, played: impl Fn(&[usize]) -> u64) -> Vec<u64> {
        let mut values = vec![0; self.nodes.len()];
        for (nodes, cyclic) in self.steps() {
            let mut again = true;
            while std::mem::take(&mut again) {
                for node in nodes.clone() {
                    let all = |body: &Vec<Literal>| body.iter().fold(u64::MAX, |all, it| all & it.lanes(&values));
                    let value = match &self.nodes[node] {
                        Node::True => u64::MAX,
                        Node::Fact(fact) => holds(*fact),
                        Node::Played(moves) => played(moves),
                        Node::Derived(bodies) => bodies.iter().fold(0, |any, body| any | all(body)),
                    };
                    again |= std::mem::replace(&mut values[node], value) != value && cyclic;
                }
            }
        }
        values
    }
}
