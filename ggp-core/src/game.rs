//! The interface that every engine offers and every agent uses.

use std::any::Any;
use std::error::Error;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::{
    Engine, GroundGame, Hints, InvalidScore, Lanes, Limits, Move, Percept, PositionError, Rng, Role, Scores, Simd,
    Term, TermBudget, Weights, parse_facts,
};

/// A playout is cut off after this many joint moves, since a faulty sheet may never end.
pub const MAX_PLAYOUT_LENGTH: u32 = 10_000;

/// Where a game keeps the checked rules that it came from, so that nobody has to read its text again.
///
/// Only the compiler knows their type, and gives them out with `Sheet::of`.
pub type SheetSlot = OnceLock<Arc<dyn CheckedRules>>;

/// What a game can ask of the rules in its [`SheetSlot`]. Only the compiler implements this.
pub trait CheckedRules: Any + Send + Sync {
    /// The answer to [`Game::hints`], for a game with these [`Game::fact_bits`].
    fn hints(self: Arc<Self>, fact_bits: &[(usize, Term)], limits: &Limits) -> Hints;
}

/// The rules of a game, ready to run. Threads share one game, and each makes its own [`Machine`].
///
/// A state is a slice of words. Two states of one game are equal exactly when their words are.
/// Their length is fixed, except on the interpreter. Facts, moves and percepts come as [`Term`]s,
/// or as the text of those.
pub trait Game: Send + Sync {
    /// The text of the rule sheet.
    fn rules(&self) -> &str;

    /// The checked rules. A game that was generated at build time has none until someone asks for them.
    fn sheet_slot(&self) -> &SheetSlot;

    /// The engine that runs this game.
    fn engine(&self) -> Engine;

    /// The names of the roles, in the order of the `role` facts.
    fn roles(&self) -> &[String];

    /// The terms of the roles, in the same order.
    fn role_terms(&self) -> &[Term];

    /// The role that `text` spells in any case and spacing.
    fn find_role(&self, text: &str) -> Option<Role> {
        Term::parse(text)?.find_in(self.role_terms()).map(Role::new)
    }

    /// The role named `random`, if there is one. It has no player: each of its legal moves is as likely as any other.
    fn chance(&self) -> Option<Role> {
        self.role_terms().iter().position(|role| role.name() == "random" && role.args().is_empty()).map(Role::new)
    }

    /// The roles that need a player: all but [chance](Game::chance).
    fn player_roles(&self) -> Vec<Role> {
        let chance = self.chance();
        Role::all(self.roles().len()).filter(|&role| Some(role) != chance).collect()
    }

    /// The state in which a match starts.
    fn initial(&self) -> &[u64];

    /// The facts that hold in `state`, in no stated order.
    fn fact_terms(&self, state: &[u64]) -> Vec<Term>;

    /// The text of the facts that hold in `state`, in no stated order.
    fn facts(&self, state: &[u64]) -> Vec<String> {
        self.fact_terms(state).iter().map(Term::to_string).collect()
    }

    /// The state in which just these facts hold, for a puzzle, a handicap or a test. Play need not be able to reach it.
    ///
    /// # Errors
    ///
    /// A fact is unknown, or the facts break something that the engine has proved about play and relies on. The
    /// interpreter relies on least. Every state that play reaches is accepted.
    fn state_with_facts(&self, facts: &[Term]) -> Result<Vec<u64>, PositionError>;

    /// The state whose facts `text` lists, as [`parse_facts`] reads them.
    ///
    /// # Errors
    ///
    /// The text is no list of facts, or [`Game::state_with_facts`] refuses them.
    fn parse_state(&self, text: &str) -> Result<Vec<u64>, PositionError> {
        let facts = parse_facts(text)?;
        let is_unknown = |outcome: &Result<_, _>| matches!(outcome, Err(PositionError::UnknownFact(_)));
        match (self.state_with_facts(&facts), &facts[..]) {
            // A list in brackets that begins with a constant looks like one fact.
            (outcome, [list]) if is_unknown(&outcome) => {
                let inside = self.state_with_facts(&[&[Term::new(list.name(), [])], list.args()].concat());
                if is_unknown(&inside) { outcome } else { inside }
            }
            (outcome, _) => outcome,
        }
    }

    /// The facts that have a bit of the state to themselves, each with the number of its bit, counted across the words.
    ///
    /// That leaves out those that follow from the turn cycle. On the interpreter there are none.
    fn fact_bits(&self) -> Vec<(usize, Term)> {
        Vec::new()
    }

    /// A bound on the numbers of `role`'s moves, or `None` if the engine numbers moves as it meets them.
    fn move_count(&self, role: Role) -> Option<usize>;

    /// The term of a move, or `None` if the role has no move of that number.
    fn move_term(&self, role: Role, action: Move) -> Option<Term>;

    /// The text of a move, or `None` if the role has no move of that number.
    fn move_name(&self, role: Role, action: Move) -> Option<String> {
        self.move_term(role, action).map(|term| term.to_string())
    }

    /// The move of `role` that has this term, whether or not it is legal now.
    fn move_with_term(&self, role: Role, term: &Term) -> Option<Move>;

    /// The move of `role` that `text` spells in any case and spacing, whether or not it is legal now.
    fn find_move(&self, role: Role, text: &str) -> Option<Move> {
        self.move_with_term(role, &Term::parse(text)?)
    }

    /// Whether the sheet has `sees`. Then a role is shown its own move and its percepts, and otherwise every move.
    fn has_percepts(&self) -> bool {
        false
    }

    /// A bound on the numbers of `role`'s percepts, or `None` if the engine numbers percepts as it meets them.
    fn percept_count(&self, _role: Role) -> Option<usize> {
        Some(0)
    }

    /// The term of a percept, or `None` if the role has no percept of that number.
    fn percept_term(&self, _role: Role, _percept: Percept) -> Option<Term> {
        None
    }

    /// The text of a percept, or `None` if the role has no percept of that number.
    fn percept_name(&self, role: Role, percept: Percept) -> Option<String> {
        self.percept_term(role, percept).map(|term| term.to_string())
    }

    /// The percept of `role` that has this term.
    fn percept_with_term(&self, _role: Role, _term: &Term) -> Option<Percept> {
        None
    }

    /// The percept of `role` that `text` spells in any case and spacing.
    fn find_percept(&self, role: Role, text: &str) -> Option<Percept> {
        self.percept_with_term(role, &Term::parse(text)?)
    }

    /// The goal values in `state` that are no valid scores, by role and then by value, each with the first rule that
    /// gives it.
    ///
    /// This is slow. [`Scores::is_adjusted`] says at no cost whether there are any.
    fn invalid_scores(&self, _state: &[u64]) -> Vec<InvalidScore> {
        Vec::new()
    }

    /// The same game with a store of terms of its own, or `None` if the engine keeps none: all but the interpreter.
    ///
    /// States and numbers that exist now mean the same in both games, and later ones do not. The copy charges `budget`
    /// for its new terms, and they are freed with it.
    fn fork(&self, _budget: &Arc<TermBudget>) -> Option<Arc<dyn Game>> {
        None
    }

    /// The error behind the latest [`Machine::failure`] of its machines, for a caller that wants its parts.
    fn last_failure(&self) -> Option<Arc<dyn Error + Send + Sync>> {
        None
    }

    /// A new machine, at the initial state.
    fn machine(&self) -> Box<dyn Machine>;

    /// New lanes, none of them running, or `None` if the engine has none: the interpreter.
    fn lanes(&self, _simd: Simd) -> Option<Lanes> {
        None
    }

    /// What the rules prove that can save a search work, as far as `limits` allow.
    ///
    /// A puzzle gets counters, subgames and latches, and any other game its symmetries and scopes. There are none on the
    /// interpreter, whose facts have no bits.
    fn hints(&self, _limits: &Limits) -> Hints {
        Hints::default()
    }

    /// The trained network that was built into a generated game, if one was.
    fn network(&self) -> Option<&Weights> {
        None
    }

    /// The game as a ground program, for reasoning about its rules. The interpreter tries to compile one, within `time`.
    fn grounded(&self, _time: Option<Duration>) -> Option<GroundGame> {
        None
    }
}

/// One position of a game, with the scratch space to reason about it.
///
/// This is the unchecked, fast way to play. Given an illegal move, a role that does not exist or
/// words that are no state of its game, a machine gives meaningless answers, but does not panic.
pub trait Machine: Send {
    /// The number of roles.
    fn role_count(&self) -> usize;

    /// Jumps to `state`.
    fn load(&mut self, state: &[u64]);

    /// The current state.
    fn state(&self) -> &[u64];

    /// Whether the game is over.
    fn is_terminal(&mut self) -> bool;

    /// The moves that `role` may make. Their order depends on the engine and the state alone.
    fn legal(&mut self, role: Role) -> &[Move];

    /// What `role` would be shown if the legal joint move `joint` were played now, in ascending order.
    fn percepts(&mut self, _role: Role, _joint: &[Move]) -> &[Percept] {
        &[]
    }

    /// Plays a joint move: one legal move for each role.
    fn advance(&mut self, joint: &[Move]);

    /// [Loads](Machine::load) `state` and [advances](Machine::advance) from it. This is quicker than those two when it
    /// tries one move after another from the same state.
    fn advance_from(&mut self, state: &[u64], joint: &[Move]) {
        self.load(state);
        self.advance(joint);
    }

    /// Every goal value that holds for `role`.
    fn scores(&mut self, role: Role) -> Scores;

    /// The score that counts for `role`: see [`Scores::goal`].
    fn goal(&mut self, role: Role) -> u8 {
        self.scores(role).goal()
    }

    /// Plays uniformly random moves to the end of the game, and stays in the last state.
    fn playout(&mut self, rng: &mut Rng) -> Playout {
        let mut joint = vec![Move::default(); self.role_count()];
        for length in 0..MAX_PLAYOUT_LENGTH {
            if self.is_terminal() {
                return Playout { length, ending: Ending::Terminal };
            }
            for (index, chosen) in joint.iter_mut().enumerate() {
                match rng.choose(self.legal(Role::new(index))) {
                    Some(&action) => *chosen = action,
                    None => return Playout { length, ending: Ending::Stuck },
                }
            }
            self.advance(&joint);
        }
        Playout { length: MAX_PLAYOUT_LENGTH, ending: Ending::TooLong }
    }

    /// Why the machine gave up on a question, if it has since the last [`Machine::load`].
    ///
    /// Only the interpreter can: it finds out in play that rules exceed one of its limits.
    /// No question has answers from then on, so a playout ends as if stuck.
    fn failure(&self) -> Option<&str> {
        None
    }
}

/// How one playout went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Playout {
    /// The number of joint moves played.
    pub length: u32,
    /// Why it stopped.
    pub ending: Ending,
}

impl Playout {
    /// For a [`Machine`] that has a playout of its own.
    pub const fn new(length: u32, ending: Ending) -> Self {
        Self { length, ending }
    }
}

/// Why play stopped. In each case the goals of the last state are the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// The rules say that the game is over.
    Terminal,
    /// A role has no legal move: a fault of the sheet.
    Stuck,
    /// Play reached [`MAX_PLAYOUT_LENGTH`].
    TooLong,
}
