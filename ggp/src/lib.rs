//! General game playing: rule sheets in the Game Description Language (GDL), as fast Rust.
//!
//! [`ggp!`] turns a sheet into a module when your crate is built. Here `o` searches, and `x` does not:
//!
//! ```
//! use ggp::{Limits, Rng, search::Auto};
//!
//! ggp::ggp!("../games/tictactoe.kif");
//! use tictactoe::{Game, Role};
//!
//! let mut opponent = Game.player(Role::O, Auto::new(), 7)?;
//! let (mut state, mut rng) = (Game.initial(), Rng::new(1));
//! while !Game.is_terminal(&state) {
//!     let x = Game.legal(&state, Role::X).choose(&mut rng).unwrap();
//!     let o = opponent.choose(&state, &Limits::playouts(10_000)).unwrap();
//!     state = Game.next(&state, &[x, o]);
//! }
//! assert!(Game.goals(&state)[Role::O] >= 50);
//! # Ok::<(), ggp::Declined>(())
//! ```
//!
//! The module's types are those of [`typed`]. Code for any game, such as an [`Agent`], uses the
//! trait [`Game`] instead, with a [`Position`] for checked play and a [`Machine`] or [`Lanes`] for speed.
//!
//! | Feature | Adds |
//! |---|---|
//! | `macros` (default) | [`ggp!`] |
//! | `load` | `load` and `compiler`, for rules that arrive at run time |
//! | `serde` | `Serialize` and `Deserialize` for the types of generated modules |
//! | `rustc` | The `compiled` engine for such rules |
//! | `analysis` | `analysis`: the boards, counters, latches, subgames and symmetries of a game |
//! | `agents` | `agents`: agents by name, such as `"uct:c=0.7"` |
//! | `arena` | `arena`: the referee |
//! | `player` | `arena::server::run_player`: a tournament binary, with its command line |
//! | `games` | `games`: the bundled rule sheets, as text |

#[cfg(feature = "agents")]
pub use ggp_agents as agents;
#[cfg(feature = "analysis")]
pub use ggp_analysis as analysis;
#[cfg(feature = "arena")]
pub use ggp_arena as arena;
#[cfg(feature = "load")]
pub use ggp_compiler::{self as compiler, load};
#[cfg(feature = "games")]
pub use ggp_games as games;
#[cfg(feature = "macros")]
#[doc(hidden)]
pub use ggp_macros::game_module;
pub use ggp_runtime::*;

/// Compiles a rule sheet to a module, with the types `Game`, `State`, `Role`, `Action`, `Fluent`, `Match` and more.
///
/// The path starts at the folder of the package's `Cargo.toml`. The module is public, and named
/// after the file in snake case, unless you say otherwise:
///
/// ```
/// ggp::ggp!("../games/connect-four.kif");
/// ggp::ggp!(pub(crate) mod piles = "../games/nim.kif");
///
/// let mut state = connect_four::Game.initial();
/// connect_four::Game.play_turn(&mut state, connect_four::Action::Drop(4))?;
/// assert_eq!(state.cell(4, 1), Some(connect_four::Role::Red));
/// assert_eq!(piles::Role::First.to_string(), "first");
/// # Ok::<(), ggp::PlayError>(())
/// ```
///
/// `ggp!("hex.kif", network = "hex.network")` builds in a network from `ggp train hex.kif default`, and
/// [`search::Auto`] then plays with it.
///
/// A very large game is loaded at first use, with a warning and fewer types. `ggp!("amazons.kif", in_full)` compiles it anyway.
///
/// A fault of the sheet is a compile error that points into it. Its warnings come as uses of
/// something deprecated, so `ggp!(#[allow(deprecated)] "game.kif")` silences them.
#[cfg(feature = "macros")]
#[macro_export]
macro_rules! ggp {
    ($($arguments:tt)*) => {
        $crate::game_module! { $crate $($arguments)* }
    };
}

/// Declares a public module for each game that this package's build script compiled with
/// `ggp_compiler::compile_dir` or `ggp_compiler::Build`.
#[macro_export]
macro_rules! include_games {
    () => {
        $crate::internal::runtime::include_games!(@with $crate::with_interpreter);
    };
}

/// The rest of the module of a game that is loaded at first use.
///
/// An unoptimised compiler would take minutes over it, and WebAssembly lacks the clock that the compiler reads.
#[cfg(feature = "load")]
#[doc(hidden)]
#[macro_export]
macro_rules! with_interpreter {
    ($file:literal, $roles:literal, $may_compile:literal) => {
        $crate::implement_interpreted!(
            $roles,
            $crate::compiler::Sheet::parse($file, Game.rules())
                .and_then(|sheet| {
                    let compiles = $may_compile && !::core::cfg!(any(debug_assertions, target_family = "wasm"));
                    sheet.load((!compiles).then_some($crate::Engine::Interpreter))
                })
                .expect("the rules were checked when the module was made")
        );
    };
}
