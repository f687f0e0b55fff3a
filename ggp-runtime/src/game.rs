//! The interface that every engine offers and every agent uses.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use crate::ground::GroundGame;
use crate::internal::TermBudget;
use crate::{InvalidScore, Lanes, Rng, Scores, Simd, find_term};

/// A playout is cut off after this many joint moves, since a faulty sheet may never end.
pub const MAX_PLAYOUT_LENGTH: u32 = 10_000;

/// A role, numbered from 0 in the order of the sheet's `role` facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Role(u32);

impl Role {
    /// The role at `index`.
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// Its place in a joint move, and in any other list by role.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The roles of a game that has `count` of them.
    pub fn all(count: usize) -> impl ExactSizeIterator<Item = Self> + Clone {
        (0..count).map(Self::new)
    }
}

/// One of a role's moves. Each role numbers its moves from 0 without gaps, so a move can index a table.
///
/// A number keeps its meaning for as long as its [`Game`] lives, on every thread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Move(u32);

impl Move {
    /// The move numbered `index`.
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// Its number.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Something that a role may be shown in a step: the second argument of `sees`.
///
/// Each role numbers its percepts as it does its [moves](Move).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Percept(u32);

impl Percept {
    /// The percept numbered `index`.
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// Its number.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A way to run rules. All give the same answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Generated Rust, built by rustc.
    Compiled,
    /// The same program as data, run without rustc.
    Tape,
    /// The rules themselves, proved on demand. It needs no grounding.
    Interpreter,
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Compiled => "compiled",
            Self::Tape => "tape",
            Self::Interpreter => "interpreter",
        })
    }
}

/// Reads the name that an engine prints, in any letter case.
///
/// ```
/// use ggp_runtime::Engine;
///
/// assert_eq!("tape".parse(), Ok(Engine::Tape));
/// assert!("steam".parse::<Engine>().unwrap_err().to_string().ends_with("compiled, tape, interpreter"));
/// ```
impl FromStr for Engine {
    type Err = UnknownEngine;

    fn from_str(name: &str) -> Result<Self, UnknownEngine> {
        let found = ENGINES.into_iter().find(|engine| engine.to_string().eq_ignore_ascii_case(name));
        found.ok_or_else(|| UnknownEngine(name.to_owned()))
    }
}

const ENGINES: [Engine; 3] = [Engine::Compiled, Engine::Tape, Engine::Interpreter];

/// A name that is not an [`Engine`]'s.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownEngine(String);

impl fmt::Display for UnknownEngine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no engine `{}`; the engines are {}", self.0, ENGINES.map(|it| it.to_string()).join(", "))
    }
}

impl std::error::Error for UnknownEngine {}

/// The rules of a game, ready to run. Threads share one game, and each makes its own [`Machine`].
///
/// A state is a slice of words. Two states of one game are equal exactly when their words are.
/// Their length is fixed, except on the interpreter. Terms are written in lower case with single
/// spaces, as in `(mark 1 2)`.
pub trait Game: Send + Sync {
    /// The text of the rule sheet.
    fn rules(&self) -> &str;

    /// The engine that runs this game.
    fn engine(&self) -> Engine;

    /// The names of the roles, in the order of the `role` facts.
    fn roles(&self) -> &[String];

    /// The role named `random`, if there is one. It has no player: each of its legal moves is as likely as any other.
    fn chance(&self) -> Option<Role> {
        self.roles().iter().position(|name| matches!(name.as_str(), "random" | "(random)")).map(Role::new)
    }

    /// The roles that need a player: all but [chance](Game::chance).
    fn player_roles(&self) -> Vec<Role> {
        let chance = self.chance();
        Role::all(self.roles().len()).filter(|&role| Some(role) != chance).collect()
    }

    /// The state in which a match starts.
    fn initial(&self) -> &[u64];

    /// The facts that hold in `state`, in no stated order.
    fn facts(&self, state: &[u64]) -> Vec<String>;

    /// The facts that have a bit of the state to themselves, each with the number of its bit, counted across the words.
    ///
    /// That leaves out those that follow from the turn cycle. On the interpreter there are none.
    fn fact_bits(&self) -> Vec<(usize, String)> {
        Vec::new()
    }

    /// A bound on the numbers of `role`'s moves, or `None` if the engine numbers moves as it meets them.
    fn move_count(&self, role: Role) -> Option<usize>;

    /// The term for a move, or `None` if the role has no move of that number.
    fn move_name(&self, role: Role, action: Move) -> Option<String>;

    /// The move of `role` that `text` spells in any case and spacing, whether or not it is legal now.
    fn find_move(&self, role: Role, text: &str) -> Option<Move> {
        let name = |index| self.move_name(role, Move::new(index)).unwrap_or_default();
        find_term((0..self.move_count(role)?).map(name), text).map(Move::new)
    }

    /// Whether the sheet has `sees`. Then a role is shown its own move and its percepts, and otherwise every move.
    fn has_percepts(&self) -> bool {
        false
    }

    /// A bound on the numbers of `role`'s percepts, or `None` if the engine numbers percepts as it meets them.
    fn percept_count(&self, _role: Role) -> Option<usize> {
        Some(0)
    }

    /// The term for a percept, or `None` if the role has no percept of that number.
    fn percept_name(&self, _role: Role, _percept: Percept) -> Option<String> {
        None
    }

    /// The percept of `role` that `text` spells in any case and spacing.
    fn find_percept(&self, role: Role, text: &str) -> Option<Percept> {
        let name = |index| self.percept_name(role, Percept::new(index)).unwrap_or_default();
        find_term((0..self.percept_count(role)?).map(name), text).map(Percept::new)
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
    #[doc(hidden)]
    fn fork(&self, _budget: &Arc<TermBudget>) -> Option<Arc<dyn Game>> {
        None
    }

    /// A new machine, at the initial state.
    fn machine(&self) -> Box<dyn Machine>;

    /// New lanes, none of them running, or `None` if the engine has none: the interpreter.
    fn lanes(&self, _simd: Simd) -> Option<Lanes> {
        None
    }

    /// The game as a ground program, for reasoning about its rules. The interpreter tries to compile one, within `time`.
    #[doc(hidden)]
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
