//! The types of a game that was compiled into the program: static calls, and states that are `Copy`.
//!
//! A generated module names them for its own game, so `tictactoe::State` is
//! `State<tictactoe::Game>`. Use this module to write code for any such game.

mod api;
pub(crate) mod cursor;
mod history;
pub mod interpreted;
mod moves;
mod percepts;
mod player;
pub(crate) mod reading;
mod save;
mod search;
mod seated;
#[cfg(feature = "serde")]
pub(crate) mod serial;
mod state;
mod term;
mod turns;
pub(crate) mod view;

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::IndexMut;
use std::str::FromStr;
use std::sync::Arc;

use self::cursor::{Cursor, OnThread, Words};
pub use self::history::Match;
pub use self::moves::{Moves, MovesIter};
pub use self::percepts::{Percepts, PerceptsIter};
pub use self::player::{PerceptPlayer, Player};
pub use self::save::LoadError;
pub use self::search::{Candidate, Progress, Report, StateEvaluator};
pub use self::state::State;
pub use self::term::{Fact, Move, ParseError, Percept};
pub use self::turns::Turn;
use self::view::Tables;
pub use self::view::TypedTerm;
use crate::{Game, PlayError, Playout, Position, Rng, Scores};
use ggp_core::GroundGame;

/// The `Game` of a generated module. Only the compiler implements this, and it may gain items in any release.
///
/// Each `Game` has these methods as its own too, so only generic code needs the trait. Such code seats an agent with
/// [`Player::new`] or [`PerceptPlayer::new`].
///
/// ```
/// use ggp_runtime::typed::{Generated, State};
///
/// fn count_games<G: Generated>(game: G, state: &State<G>) -> u64 {
///     if game.is_terminal(state) {
///         return 1;
///     }
///     game.joint_moves(state).map(|joint| count_games(game, &game.next(state, &joint))).sum()
/// }
/// ```
pub trait Generated: Copy + Debug + Default + Ord + Hash + Send + Sync + 'static {
    /// The enum of its roles.
    type Role: TypedTerm + FromStr<Err = ParseError> + Into<crate::Role>;

    /// The enum of its moves, whoever makes them.
    type Action: TypedTerm + FromStr<Err = ParseError> + From<Move<Self>> + Into<Turn<Self>>;

    /// The enum of its facts.
    type Fluent: TypedTerm + FromStr<Err = ParseError> + From<Fact<Self>>;

    /// The enum of its percepts, whoever is shown them.
    type Sight: TypedTerm + FromStr<Err = ParseError> + From<Percept<Self>>;

    /// What a [`State`] dereferences to. It has a method for each kind of fact.
    type Relations: Copy + Ord + Hash + Send + Sync;

    /// An array with one item for each role.
    type ByRole<T: Copy + Debug + Send + Sync>: Copy
        + Debug
        + Send
        + Sync
        + AsRef<[T]>
        + IndexMut<Self::Role, Output = T>
        + IntoIterator<Item = T>;

    /// The roles, in the order of the `role` facts.
    const ROLES: &'static [Self::Role];

    /// The array of what `item` gives for each role.
    fn by_role<T: Copy + Debug + Send + Sync>(item: impl FnMut(Self::Role) -> T) -> Self::ByRole<T>;

    #[doc(hidden)]
    type StateWords: Words;

    /// Enough words for a bit for each move that one role may have at once.
    #[doc(hidden)]
    type LegalWords: Words;

    /// Enough words for a bit for each percept of one role.
    #[doc(hidden)]
    type PerceptWords: Words;

    /// Enough words for a bit for each fact.
    #[doc(hidden)]
    type FactWords: Words;

    #[doc(hidden)]
    const INITIAL: Self::StateWords;

    #[doc(hidden)]
    fn ground() -> &'static GroundGame;

    #[doc(hidden)]
    fn tables() -> &'static Tables<Self>;

    #[doc(hidden)]
    fn relations(words: Self::StateWords) -> Self::Relations;

    #[doc(hidden)]
    fn words(relations: &Self::Relations) -> &Self::StateWords;

    #[doc(hidden)]
    fn cursor(state: Self::StateWords) -> impl Cursor<Self>;

    /// The state in which a match starts.
    #[inline]
    fn initial(self) -> State<Self> {
        State::of(Self::INITIAL)
    }

    /// The role named `random`, if there is one. It has no player: each of its legal moves is as likely as any other.
    fn chance(self) -> Option<Self::Role> {
        Self::ground().chance().map(|role| Self::ROLES[role.index()])
    }

    /// Whether the sheet has `sees`. Then a role is shown its own move and its percepts, and otherwise every move.
    fn has_percepts(self) -> bool {
        Self::ground().has_percepts()
    }

    /// Whether the game is over.
    #[inline]
    fn is_terminal(self, state: &State<Self>) -> bool {
        Self::cursor(state.words()).look()
    }

    /// The moves that `role` may make: none once the game is over.
    #[inline]
    fn legal(self, state: &State<Self>, role: Self::Role) -> Moves<Self> {
        let mut cursor = Self::cursor(state.words());
        if cursor.look() { Moves::none(role) } else { cursor.legal(role) }
    }

    /// Every way for each role to make a legal move: none once the game is over.
    #[inline]
    fn joint_moves(self, state: &State<Self>) -> impl Iterator<Item = Self::ByRole<Move<Self>>> + use<Self> {
        moves::product::<Self>(all_legal(state))
    }

    /// Whose turn it is: the one role that has a choice. `None` if several have, or if play has ended.
    ///
    /// Where nobody has a choice, it is the role that makes a forced move, or passes, while the others wait.
    #[inline]
    fn mover(self, state: &State<Self>) -> Option<Self::Role> {
        turns::mover(state, &all_legal(state))
    }

    /// The legal moves of the [mover](Self::mover): none if there is no mover.
    #[inline]
    fn actions(self, state: &State<Self>) -> impl ExactSizeIterator<Item = Self::Action> + Clone + use<Self> {
        let legal = all_legal(state);
        turns::mover(state, &legal).map_or(Moves::none(Self::ROLES[0]), |role| legal[role]).actions()
    }

    /// Plays the move of the [mover](Self::mover), and the only move of each other role. Gives the whole joint move.
    ///
    /// After an error the state is as it was.
    #[inline]
    fn play_turn(
        self,
        state: &mut State<Self>,
        action: impl Into<Turn<Self>>,
    ) -> Result<Self::ByRole<Move<Self>>, PlayError> {
        let mut cursor = Self::cursor(state.words());
        if cursor.look() {
            return Err(PlayError::GameOver);
        }
        let joint = turns::joint(state, &Self::by_role(|role| cursor.legal(role)), action.into())?;
        cursor.advance(&joint);
        *state = State::of(cursor.state());
        Ok(joint)
    }

    /// The joint move in which each role makes its own of `actions`, whether or not those are legal now.
    fn joint(self, actions: Self::ByRole<Self::Action>) -> Result<Self::ByRole<Move<Self>>, ParseError> {
        Self::ROLES.iter().try_for_each(|&role| Move::<Self>::of(role, actions[role]).map(drop))?;
        Ok(Self::by_role(|role| Move::of(role, actions[role]).expect("each was found above")))
    }

    /// The state after a joint move, which must be legal. Moves from outside go through [`play`](Self::play).
    ///
    /// # Panics
    ///
    /// With debug assertions, if `play` would refuse the move. Without them the result is then meaningless.
    #[inline]
    #[must_use]
    #[track_caller]
    fn next(self, state: &State<Self>, joint: &Self::ByRole<Move<Self>>) -> State<Self> {
        let mut cursor = Self::cursor(state.words());
        let is_over = cursor.look();
        if cfg!(debug_assertions)
            && let Err(error) = check(&mut cursor, is_over, joint.as_ref())
        {
            panic!("{error}");
        }
        cursor.advance(joint);
        State::of(cursor.state())
    }

    /// What `role` is shown when the legal joint move `joint` is played in `state`.
    ///
    /// # Panics
    ///
    /// As [`next`](Self::next) does.
    #[track_caller]
    #[must_use]
    fn percepts(self, state: &State<Self>, role: Self::Role, joint: &Self::ByRole<Move<Self>>) -> Percepts<Self> {
        if cfg!(debug_assertions) {
            let _ = self.next(state, joint);
        }
        let (mut percepts, mut cursor) = (Percepts::new(role), OnThread::<Self>::new(state.as_words()));
        let joint = Self::by_role(|role| crate::Move::from(joint[role]));
        for percept in cursor.machine().percepts(role.into(), joint.as_ref()) {
            percepts.insert(Percept::new(role, percept.index()));
        }
        percepts
    }

    /// Plays a joint move, if it is legal. After an error the state is as it was.
    #[inline]
    fn play(self, state: &mut State<Self>, joint: &Self::ByRole<Move<Self>>) -> Result<(), PlayError> {
        let mut cursor = Self::cursor(state.words());
        let is_over = cursor.look();
        check(&mut cursor, is_over, joint.as_ref())?;
        cursor.advance(joint);
        *state = State::of(cursor.state());
        Ok(())
    }

    /// Plays one move for each role, written in GDL, and returns them. After an error the state is as it was.
    fn play_text(
        self,
        state: &mut State<Self>,
        texts: &[impl AsRef<str>],
    ) -> Result<Self::ByRole<Move<Self>>, PlayError> {
        let moves = Position::from(*state).parse_joint(texts)?;
        let joint = Self::by_role(|role| Move::new(role, moves[role.into().index()].index()));
        self.play(state, &joint).map(|()| joint)
    }

    /// The score that counts for each role: see [`Scores::goal`].
    #[inline]
    fn goals(self, state: &State<Self>) -> Self::ByRole<u8> {
        let scores = self.scores(state);
        Self::by_role(|role| scores[role].goal())
    }

    /// Every goal value that holds for each role.
    #[inline]
    fn scores(self, state: &State<Self>) -> Self::ByRole<Scores> {
        Self::cursor(state.words()).scores()
    }

    /// Plays uniformly random moves to the end of the game, and leaves `state` there.
    #[inline]
    fn playout(self, state: &mut State<Self>, rng: &mut Rng) -> Playout {
        let mut cursor = Self::cursor(state.words());
        let playout = cursor.playout(rng);
        *state = State::of(cursor.state());
        playout
    }

    /// The text of the rule sheet.
    fn rules(self) -> &'static str {
        &Self::ground().program().rules
    }

    /// The same game for agents, lanes and other code that takes any game. Its engine is `compiled`.
    fn to_dyn(self) -> Arc<dyn Game> {
        Arc::new(Self::ground().clone())
    }
}

/// Each role's moves: none once the game is over.
#[inline]
fn all_legal<G: Generated>(state: &State<G>) -> G::ByRole<Moves<G>> {
    let mut cursor = G::cursor(state.words());
    let is_over = cursor.look();
    G::by_role(|role| if is_over { Moves::none(role) } else { cursor.legal(role) })
}

#[inline]
fn check<G: Generated>(cursor: &mut impl Cursor<G>, is_over: bool, joint: &[Move<G>]) -> Result<(), PlayError> {
    if is_over {
        return Err(PlayError::GameOver);
    }
    G::ROLES.iter().zip(joint).try_for_each(|(&role, &action)| {
        let legal = cursor.legal(role);
        if legal.contains(action) { Ok(()) } else { Err(refusal(role, action, legal)) }
    })
}

#[cold]
fn refusal<G: Generated>(role: G::Role, action: Move<G>, legal: Moves<G>) -> PlayError {
    if action.role() != role {
        return PlayError::WrongRole { role: role.to_string(), owner: action.role().to_string() };
    }
    legal.refusal(action)
}
