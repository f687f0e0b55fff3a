//! The part of a generated module that is the same for every game.

/// Implements [`Generated`](super::Generated) for the `Game` in scope, gives it that trait's methods
/// as its own. It takes the number of roles, and reads the module's types, and its `ROLES`,
/// `INITIAL`, `LEGAL_WORDS`, `PERCEPT_WORDS`, `FACT_WORDS`, `cursor`, `kernels` and `PROGRAM`.
#[doc(hidden)]
#[macro_export]
macro_rules! implement_game {
    ($roles:literal) => {
        impl $crate::typed::Generated for Game {
            type Role = Role;
            type Action = Action;
            type Fluent = Fluent;
            type Sight = Sight;
            type Relations = Relations;
            type FactWords = [u64; FACT_WORDS];
            type ByRole<T: Copy + ::std::fmt::Debug + Send + Sync> = [T; $roles];
            type StateWords = [u64; INITIAL.len()];
            type LegalWords = [u64; LEGAL_WORDS];
            type PerceptWords = [u64; PERCEPT_WORDS];

            const ROLES: &'static [Role] = &ROLES;
            const INITIAL: Self::StateWords = INITIAL;

            #[inline(always)]
            fn by_role<T: Copy + ::std::fmt::Debug + Send + Sync>(item: impl FnMut(Role) -> T) -> [T; $roles] {
                ROLES.map(item)
            }

            fn ground() -> &'static $crate::internal::GroundGame {
                static GAME: ::std::sync::OnceLock<$crate::internal::GroundGame> = ::std::sync::OnceLock::new();
                GAME.get_or_init(|| {
                    $crate::internal::Program::from_bytes(PROGRAM)
                        .and_then(|program| $crate::internal::GroundGame::compiled(program, kernels::NATIVE))
                        .expect("another version of ggp generated this module; generate it again")
                })
            }

            #[inline]
            fn tables() -> &'static $crate::internal::Tables<Self> {
                static TABLES: ::std::sync::OnceLock<$crate::internal::Tables<Game>> = ::std::sync::OnceLock::new();
                TABLES.get_or_init(Default::default)
            }

            #[inline(always)]
            fn relations(words: Self::StateWords) -> Relations {
                Relations(words)
            }

            #[inline(always)]
            fn words(relations: &Relations) -> &Self::StateWords {
                &relations.0
            }

            #[inline(always)]
            fn cursor(state: Self::StateWords) -> impl $crate::internal::Cursor<Self> {
                cursor(&state)
            }
        }

        $crate::implement_view!(Action, Move, action, $crate::internal::parse_action::<Game>);
        $crate::implement_view!(Fluent, Fact, fluent, |text: &str| text.parse().map(Fact::fluent));
        $crate::implement_view!(Sight, Percept, sight, $crate::internal::parse_sight::<Game>);

        impl ::core::convert::From<Action> for $crate::typed::Turn<Game> {
            fn from(action: Action) -> Self {
                Self::Action(action)
            }
        }

        impl ::std::fmt::Debug for Relations {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.debug_set().entries($crate::internal::fluents::<Game>(self)).finish()
            }
        }

        impl Game {
            /// The state in which a match starts.
            #[inline]
            #[must_use]
            pub fn initial(self) -> State {
                $crate::typed::Generated::initial(self)
            }

            /// The role named `random`, if there is one. Draw its move with `Moves::choose`.
            #[must_use]
            pub fn chance(self) -> Option<Role> {
                $crate::typed::Generated::chance(self)
            }

            /// Whether the sheet has `sees`. Then a role is shown its own move and its percepts, and otherwise every move.
            #[must_use]
            pub fn has_percepts(self) -> bool {
                $crate::typed::Generated::has_percepts(self)
            }

            /// Whether the game is over.
            #[inline]
            #[must_use]
            pub fn is_terminal(self, state: &State) -> bool {
                $crate::typed::Generated::is_terminal(self, state)
            }

            /// The moves that `role` may make: none once the game is over.
            #[inline]
            #[must_use]
            pub fn legal(self, state: &State, role: Role) -> Moves {
                $crate::typed::Generated::legal(self, state, role)
            }

            /// Every way for each role to make a legal move: none once the game is over.
            #[inline]
            pub fn joint_moves(self, state: &State) -> impl Iterator<Item = Joint> + use<> {
                $crate::typed::Generated::joint_moves(self, state)
            }

            /// Whose turn it is: the one role that has a choice. `None` if several have, or if play has ended.
            ///
            /// Where nobody has a choice, it is the role that makes a forced move, or passes, while the others wait.
            #[inline]
            #[must_use]
            pub fn mover(self, state: &State) -> Option<Role> {
                $crate::typed::Generated::mover(self, state)
            }

            /// The legal moves of the [mover](Self::mover): none if there is no mover.
            #[inline]
            pub fn actions(self, state: &State) -> impl ExactSizeIterator<Item = Action> + Clone + use<> {
                $crate::typed::Generated::actions(self, state)
            }

            /// Plays the move of the [mover](Self::mover), and the only move of each other role. Gives the joint move.
            ///
            /// # Errors
            ///
            /// The move is illegal or another role's, several roles have a choice, or the game is over. The state is then as it was.
            #[inline]
            pub fn play_turn(
                self,
                state: &mut State,
                action: impl Into<$crate::typed::Turn<Game>>,
            ) -> Result<Joint, $crate::PlayError> {
                $crate::typed::Generated::play_turn(self, state, action)
            }

            /// The joint move in which each role makes its own of `actions`, whether or not those are legal now.
            ///
            /// # Errors
            ///
            /// A role never has its action.
            pub fn joint(self, actions: [Action; $roles]) -> Result<Joint, $crate::typed::ParseError> {
                $crate::typed::Generated::joint(self, actions)
            }

            /// The state after a joint move, which must be legal. Moves from outside go through [`play`](Self::play).
            ///
            /// # Panics
            ///
            /// With debug assertions, if `play` would refuse the move. Without them the result is then meaningless.
            #[inline]
            #[must_use]
            #[track_caller]
            pub fn next(self, state: &State, joint: &Joint) -> State {
                $crate::typed::Generated::next(self, state, joint)
            }

            /// What `role` is shown when the legal joint move `joint` is played in `state`.
            ///
            /// # Panics
            ///
            /// As [`next`](Self::next) does.
            #[must_use]
            #[track_caller]
            pub fn percepts(self, state: &State, role: Role, joint: &Joint) -> Percepts {
                $crate::typed::Generated::percepts(self, state, role, joint)
            }

            /// Plays a joint move.
            ///
            /// # Errors
            ///
            /// A move is not legal, or the game is over. The state is then as it was.
            #[inline]
            pub fn play(self, state: &mut State, joint: &Joint) -> Result<(), $crate::PlayError> {
                $crate::typed::Generated::play(self, state, joint)
            }

            /// Plays one move for each role, written in GDL, and returns them.
            ///
            /// # Errors
            ///
            /// As for [`play`](Self::play), or the number of moves is wrong.
            pub fn play_text(self, state: &mut State, texts: &[impl AsRef<str>]) -> Result<Joint, $crate::PlayError> {
                $crate::typed::Generated::play_text(self, state, texts)
            }

            /// The score of each role, from 0 to 100. Of several goal values the highest counts, and none counts as 0.
            #[inline]
            #[must_use]
            pub fn goals(self, state: &State) -> [u8; $roles] {
                $crate::typed::Generated::goals(self, state)
            }

            /// Every goal value that holds for each role.
            #[inline]
            #[must_use]
            pub fn scores(self, state: &State) -> [$crate::Scores; $roles] {
                $crate::typed::Generated::scores(self, state)
            }

            /// Plays uniformly random moves to the end of the game, and leaves `state` there.
            #[inline]
            pub fn playout(self, state: &mut State, rng: &mut $crate::Rng) -> $crate::Playout {
                $crate::typed::Generated::playout(self, state, rng)
            }

            /// The text of the rule sheet.
            #[inline]
            #[must_use]
            pub fn rules(self) -> &'static str {
                $crate::typed::Generated::rules(self)
            }

            /// The same game for agents, lanes and other code that takes any game.
            #[inline]
            #[must_use]
            pub fn to_dyn(self) -> ::std::sync::Arc<dyn $crate::Game> {
                $crate::typed::Generated::to_dyn(self)
            }

            /// Seats `agent` as `role`. `seed` is the source of all its chance.
            ///
            /// # Errors
            ///
            /// The agent cannot play this game, or the role is chance.
            pub fn player<A: $crate::Agent>(
                self,
                role: Role,
                agent: A,
                seed: u64,
            ) -> Result<Player<A>, $crate::Declined> {
                Player::new(role, agent, seed)
            }
        }
    };
}

/// Ties an enum of the module to the numbered type that it is a view of.
#[doc(hidden)]
#[macro_export]
macro_rules! implement_view {
    ($enum:ident, $numbered:ident, $view:ident, $parse:expr) => {
        impl From<$numbered> for $enum {
            #[inline]
            fn from(numbered: $numbered) -> Self {
                numbered.$view()
            }
        }

        $crate::implement_parsing!($enum, $parse);
    };
}

/// Has a type that prints as GDL parse with a function, and gives it `serde`.
#[doc(hidden)]
#[macro_export]
macro_rules! implement_parsing {
    ($type:ident, $parse:expr) => {
        impl ::std::str::FromStr for $type {
            type Err = $crate::typed::ParseError;

            fn from_str(text: &str) -> Result<Self, $crate::typed::ParseError> {
                ($parse)(text)
            }
        }

        $crate::implement_serde!($type);
    };
}

/// Does nothing, without the feature `serde`.
#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! implement_serde {
    ($type:ty) => {};
}

/// Completes the `Role` in scope. It takes the number of roles, and reads the module's `ROLES` and `ROLE_NAMES`.
#[doc(hidden)]
#[macro_export]
macro_rules! implement_role {
    ($roles:literal) => {
        impl Role {
            /// The roles, in the order of a joint move. A role indexes any array of this length.
            pub const ALL: [Self; $roles] = ROLES;

            /// The role in GDL.
            #[must_use]
            pub fn as_str(self) -> &'static str {
                ROLE_NAMES[self as usize]
            }

            /// The role of this number in `Game::to_dyn`, if there is one. The way back is [`From`].
            #[inline]
            #[must_use]
            pub fn from_dyn(role: $crate::Role) -> Option<Self> {
                Self::ALL.get(role.index()).copied()
            }
        }

        impl From<Role> for $crate::Role {
            #[inline]
            fn from(role: Role) -> Self {
                Self::new(role as usize)
            }
        }

        impl ::std::fmt::Display for Role {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        $crate::implement_parsing!(Role, |text| {
            $crate::internal::parse_value(
                text,
                &Role::ALL,
                &::std::format!("a role; the roles are {}", ROLE_NAMES.join(", ")),
            )
        });

        impl $crate::typed::TypedTerm for Role {
            fn from_term(term: &$crate::Term) -> Option<Self> {
                Self::ALL.into_iter().find(|role| term == role.as_str())
            }
        }

        impl<T> ::std::ops::Index<Role> for [T; $roles] {
            type Output = T;

            #[inline]
            fn index(&self, role: Role) -> &T {
                &self[role as usize]
            }
        }

        impl<T> ::std::ops::IndexMut<Role> for [T; $roles] {
            #[inline]
            fn index_mut(&mut self, role: Role) -> &mut T {
                &mut self[role as usize]
            }
        }
    };
}

/// The rest of a module for the interpreter, which this crate lacks. `ggp` has its own under the feature `load`.
#[doc(hidden)]
#[macro_export]
macro_rules! with_interpreter {
    ($file:literal, $roles:literal, $may_compile:literal) => {};
}

/// Declares a public module for each game that this package's build script compiled with
/// `ggp_compiler::compile_dir` or `ggp_compiler::Build`.
#[macro_export]
macro_rules! include_games {
    () => {
        $crate::include_games!(@with $crate::with_interpreter);
    };
    (@with $($interpreter:tt)*) => {
        // The modules reach ggp through these names, whatever the package calls it.
        #[allow(unused_imports)]
        use {$crate::internal::runtime as ggp_games_runtime, $($interpreter)* as ggp_games_interpreter};
        ::std::include!(::std::concat!(
            ::std::env!("OUT_DIR", "`include_games!` needs a build.rs that calls `ggp_compiler::compile_dir`"),
            "/ggp_games.rs"
        ));
    };
}
