//! Makes a playable game of a sheet, at run time.

use std::path::Path;
use std::sync::Arc;

use ggp_core::{Engine, Game, Term};

use crate::{Allowance, Compilation, Error, ErrorKind, Event, Sheet, interpreter};

/// Reads a rule sheet, and returns its game on the fastest engine that needs no rustc.
///
/// ```no_run
/// let game = ggp_compiler::load("tictactoe.kif")?;
/// println!("{:?} play on the {}", game.roles(), game.engine());
/// # Ok::<(), ggp_compiler::Error>(())
/// ```
pub fn load(path: impl AsRef<Path>) -> Result<Arc<dyn Game>, Error> {
    Sheet::read(path)?.load(None)
}

impl Sheet {
    /// The game on `engine`. Without one, it is on the tape, unless it does not ground or the interpreter is faster.
    ///
    /// [`Engine::Compiled`] needs this crate's feature `rustc`, and a Rust toolchain at run time.
    ///
    /// ```
    /// use ggp_compiler::Sheet;
    ///
    /// let rules = "(role solo) (legal solo wait) (<= terminal (true done)) (next done) (goal solo 100)";
    /// let game = Sheet::parse("wait.kif", rules)?.load(None)?;
    /// assert!(!game.machine().is_terminal());
    /// # Ok::<(), ggp_compiler::Error>(())
    /// ```
    pub fn load(&self, engine: Option<Engine>) -> Result<Arc<dyn Game>, Error> {
        self.load_with(engine, &mut |_| {})
    }

    /// The same as [`Sheet::load`], telling `observe` how it is going.
    pub fn load_with(&self, engine: Option<Engine>, observe: &mut dyn FnMut(Event)) -> Result<Arc<dyn Game>, Error> {
        let allowance = &Allowance::new();
        match engine {
            None => self.compile_if_faster(allowance, observe).map(Compilation::into_game).or_else(|refusal| {
                observe(Event::FallingBack(&refusal));
                self.interpret_within(allowance)
            }),
            Some(Engine::Interpreter) => self.interpret_within(allowance),
            Some(Engine::Tape) => self.compile_within(allowance, observe).map(Compilation::into_game),
            #[cfg(feature = "rustc")]
            Some(Engine::Compiled) => crate::driver::library::load(self.compile_within(allowance, observe)?, observe),
            Some(other) => Err(Error::plain(
                ErrorKind::Toolchain,
                format_args!("the `{other}` engine needs the feature `rustc` of ggp-compiler"),
            )),
        }
    }

    /// The game on the interpreter, with the memory of `allowance` for each question.
    ///
    /// Once the allowance's flag is raised, every question that needs a proof fails as one that passes a limit does,
    /// even if it is under way.
    pub fn interpret_within(&self, allowance: &Allowance) -> Result<Arc<dyn Game>, Error> {
        interpreter::load(self, allowance)
    }

    /// The terms that [`Game::role_terms`] will give, without the cost of loading.
    pub fn role_terms(&self) -> Vec<Term> {
        self.rules().role_terms()
    }

    /// The names that [`Game::roles`] will give, without the cost of loading.
    pub fn roles(&self) -> Vec<String> {
        self.role_terms().iter().map(Term::to_string).collect()
    }
}
