//! The types of a module whose game is too large to compile in a build, and is loaded at first use.
//!
//! Its `Game` has the methods of a compiled one, other than `player` and those for turns and enums. A [`State`] is not `Copy`, lists of moves are
//! vectors, and facts and percepts are [`Term`]s. To seat an agent, give it `Game.to_dyn()`.

use std::cell::RefCell;
use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;
use std::str::FromStr;
use std::sync::Arc;

use crate::{Game, PlayError, Playout, Position, PositionError, Rng, Role, Term};

/// The `Game` of such a module. Only the compiler implements this.
pub trait Interpreted: Copy + Eq + Hash + 'static {
    #[doc(hidden)]
    fn shared() -> &'static Arc<dyn Game>;
    /// This thread's machine, which keeps what the interpreter has worked out.
    #[doc(hidden)]
    fn with_position<R>(work: impl FnOnce(&RefCell<Position>) -> R) -> R;
}

/// The facts that hold at one point of a match. It prints and parses as those facts, in GDL.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State<G>(Vec<u64>, PhantomData<G>);

/// A move of one role. It prints as GDL.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move<G>(Role, crate::Move, PhantomData<G>);

impl<G: Interpreted> State<G> {
    /// A state that a machine or a [`Position`] of `Game.to_dyn()` has reached.
    pub fn from_words(words: &[u64]) -> Self {
        Self(words.to_vec(), PhantomData)
    }

    /// The state in which just these facts hold.
    ///
    /// # Errors
    ///
    /// As for [`Game::state_with_facts`].
    pub fn from_facts(facts: &[Term]) -> Result<Self, PositionError> {
        G::shared().state_with_facts(facts).map(|words| Self(words, PhantomData))
    }

    /// The state as machines and agents take it.
    pub fn as_words(&self) -> &[u64] {
        &self.0
    }

    /// The facts that hold, sorted.
    pub fn facts(&self) -> impl Iterator<Item = Term> + use<G> {
        let mut facts = G::shared().fact_terms(&self.0);
        facts.sort_unstable();
        facts.into_iter()
    }

    /// Runs `work` on a position at this state.
    ///
    /// # Panics
    ///
    /// If the interpreter passes one of its limits there, since no answer would be right.
    #[doc(hidden)]
    pub fn ask<R>(&self, work: impl FnOnce(&mut Position) -> R) -> R {
        G::with_position(|position| {
            let position = &mut *position.borrow_mut();
            position.jump_to(&self.0);
            let answer = work(position);
            position.failure().map_or(answer, |reason| panic!("{reason}"))
        })
    }

    #[doc(hidden)]
    pub fn legal(&self, role: Role) -> Vec<Move<G>> {
        self.ask(|position| position.legal(role).iter().map(|&action| Move(role, action, PhantomData)).collect())
    }

    #[doc(hidden)]
    pub fn parse_joint(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Move<G>>, PlayError> {
        let joint = self.ask(|position| position.parse_joint(texts))?;
        Ok(Role::all(joint.len()).zip(joint).map(|(role, action)| Move(role, action, PhantomData)).collect())
    }

    /// Plays `joint`, and gives what `role` is shown.
    #[doc(hidden)]
    pub fn play(&mut self, joint: &[Move<G>], role: Role) -> Result<Vec<Term>, PlayError> {
        let (state, percepts) = self.ask(|position| {
            if let Some((role, action)) = position.roles().zip(joint).find(|(role, action)| *role != action.0) {
                return Err(PlayError::WrongRole {
                    role: position.role_name(role),
                    owner: position.role_name(action.0),
                });
            }
            position.play(&Vec::from_iter(joint.iter().map(|action| action.1)))?;
            Ok((position.state().to_vec(), position.percept_terms(role)))
        })?;
        self.0 = state;
        Ok(percepts)
    }

    #[doc(hidden)]
    pub fn playout(&mut self, rng: &mut Rng) -> Playout {
        let (playout, state) = self.ask(|position| (position.play_out(rng), position.state().to_vec()));
        self.0 = state;
        playout
    }
}

impl<G: Interpreted> Move<G> {
    /// The move as a term.
    pub fn term(self) -> Term {
        G::shared().move_term(self.0, self.1).expect("a move comes from its game")
    }
}

#[cfg(feature = "serde")]
impl<G: Interpreted> Move<G> {
    pub(super) fn role_name(self) -> &'static str {
        &G::shared().roles()[self.0.index()]
    }

    pub(super) fn find(role: &str, term: &Term) -> Result<Self, super::ParseError> {
        let found = G::shared().find_role(role).and_then(|role| Some((role, G::shared().move_with_term(role, term)?)));
        let unknown = || super::ParseError::new(term, format!("a move of {role:.200}"));
        found.map(|(role, action)| Self(role, action, PhantomData)).ok_or_else(unknown)
    }
}

impl<G: Interpreted> FromStr for State<G> {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        G::shared().parse_state(text).map(|words| Self(words, PhantomData))
    }
}

impl<G> From<Move<G>> for crate::Move {
    fn from(action: Move<G>) -> Self {
        action.1
    }
}

impl<G: Interpreted> From<State<G>> for Position {
    fn from(state: State<G>) -> Self {
        Self::at(Arc::clone(G::shared()), &state.0)
    }
}

impl<G: Interpreted> fmt::Display for Move<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.term())
    }
}

impl<G: Interpreted> fmt::Debug for Move<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<G: Interpreted> fmt::Display for State<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.facts().enumerate().try_for_each(|(index, fact)| write!(f, "{}{fact}", if index > 0 { " " } else { "" }))
    }
}

impl<G: Interpreted> fmt::Debug for State<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.facts()).finish()
    }
}

/// Gives the `Game` in scope its methods. It takes the number of roles, and an expression that loads the game.
#[doc(hidden)]
#[macro_export]
macro_rules! implement_interpreted {
    ($roles:literal, $load:expr) => {
        /// The facts that hold at one point of a match.
        pub type State = $crate::typed::interpreted::State<Game>;
        /// A move of one [`Role`].
        pub type Move = $crate::typed::interpreted::Move<Game>;
        /// One move for each role, in the order of [`Role::ALL`].
        pub type Joint = [Move; $roles];

        impl $crate::typed::interpreted::Interpreted for Game {
            fn shared() -> &'static ::std::sync::Arc<dyn $crate::Game> {
                static GAME: ::std::sync::OnceLock<::std::sync::Arc<dyn $crate::Game>> = ::std::sync::OnceLock::new();
                GAME.get_or_init(|| $load)
            }

            fn with_position<R>(work: impl FnOnce(&::std::cell::RefCell<$crate::Position>) -> R) -> R {
                ::std::thread_local!(static POSITION: ::std::cell::RefCell<$crate::Position> = $crate::Position::new(Game.to_dyn()).into());
                POSITION.with(work)
            }
        }

        /// A method that asks about a state panics if the interpreter passes one of its limits there.
        impl Game {
            /// The state in which a match starts.
            #[must_use]
            pub fn initial(self) -> State {
                State::from_words(self.to_dyn().initial())
            }

            /// The role named `random`, if there is one.
            #[must_use]
            pub fn chance(self) -> Option<Role> {
                self.to_dyn().chance().and_then(Role::from_dyn)
            }

            /// Whether the sheet has `sees`.
            #[must_use]
            pub fn has_percepts(self) -> bool {
                self.to_dyn().has_percepts()
            }

            /// Whether the game is over.
            #[must_use]
            pub fn is_terminal(self, state: &State) -> bool {
                state.ask(|position| position.is_terminal())
            }

            /// The moves that `role` may make: none once the game is over.
            #[must_use]
            pub fn legal(self, state: &State, role: Role) -> Vec<Move> {
                state.legal(role.into())
            }

            /// Every way for each role to make a legal move: none once the game is over.
            pub fn joint_moves(self, state: &State) -> impl Iterator<Item = Joint> + use<> {
                $crate::typed::interpreted::product(Role::ALL.map(|role| self.legal(state, role)))
            }

            /// The state after a joint move. It panics if [`play`](Self::play) would refuse that.
            #[must_use]
            #[track_caller]
            pub fn next(self, state: &State, joint: &Joint) -> State {
                let mut next = state.clone();
                self.play(&mut next, joint).unwrap_or_else(|error| ::std::panic!("{error}"));
                next
            }

            /// What `role` is shown when `joint` is played in `state`. It panics as [`next`](Self::next) does.
            #[must_use]
            #[track_caller]
            pub fn percepts(self, state: &State, role: Role, joint: &Joint) -> Vec<$crate::Term> {
                state.clone().play(joint, role.into()).unwrap_or_else(|error| ::std::panic!("{error}"))
            }

            /// Plays a joint move, if it is legal. After an error the state is as it was.
            pub fn play(self, state: &mut State, joint: &Joint) -> Result<(), $crate::PlayError> {
                state.play(joint, Role::ALL[0].into()).map(drop)
            }

            /// Plays one move for each role, written in GDL, and returns them. After an error the state is as it was.
            pub fn play_text(self, state: &mut State, texts: &[impl AsRef<str>]) -> Result<Joint, $crate::PlayError> {
                let moves = state.parse_joint(texts)?;
                let joint = ::std::array::from_fn(|role| moves[role]);
                self.play(state, &joint).map(|()| joint)
            }

            /// The score of each role, from 0 to 100. Of several goal values the highest counts, and none counts as 0.
            #[must_use]
            pub fn goals(self, state: &State) -> [u8; $roles] {
                self.scores(state).map(|scores| scores.goal())
            }

            /// Every goal value that holds for each role.
            #[must_use]
            pub fn scores(self, state: &State) -> [$crate::Scores; $roles] {
                state.ask(|position| Role::ALL.map(|role| position.scores(role.into())))
            }

            /// Plays uniformly random moves to the end of the game, and leaves `state` there.
            pub fn playout(self, state: &mut State, rng: &mut $crate::Rng) -> $crate::Playout {
                state.playout(rng)
            }

            /// The same game for agents and other code that takes any game.
            #[must_use]
            pub fn to_dyn(self) -> ::std::sync::Arc<dyn $crate::Game> {
                ::std::sync::Arc::clone(<Self as $crate::typed::interpreted::Interpreted>::shared())
            }
        }
    };
}

/// Every way to take one move from each list. The last role's move changes fastest.
#[doc(hidden)]
pub fn product<T: Copy, const N: usize>(lists: [Vec<T>; N]) -> impl Iterator<Item = [T; N]> {
    let count = lists.iter().fold(1_usize, |count, list| count.saturating_mul(list.len()));
    (0..count).map(move |mut number| {
        let mut picks = [0; N];
        for (pick, list) in picks.iter_mut().zip(&lists).rev() {
            (*pick, number) = (number % list.len(), number / list.len());
        }
        std::array::from_fn(|role| lists[role][picks[role]])
    })
}
