//! The option `--position`.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use ggp_compiler::Sheet;
use ggp_runtime::{Engine, Game, Position, PositionError};

use crate::failure::Failure;
use crate::joint::in_prefix;

const LARGEST_FILE: u64 = 16 << 20;

#[derive(clap::Args)]
pub struct PositionArg {
    /// Start from these facts, such as '(cell 4 1 red) (control yellow)', or from those in this file [default: the initial state]
    #[arg(long, value_name = "FACTS")]
    position: Option<String>,
}

impl PositionArg {
    /// The file that it names, if it names one.
    pub fn file(&self) -> Option<&Path> {
        self.position.as_deref().map(Path::new).filter(|path| path.exists())
    }

    /// A match of `game` that begins there.
    pub fn get(&self, game: &Arc<dyn Game>) -> Result<Position, Failure> {
        let Some(given) = &self.position else { return Ok(Position::new(Arc::clone(game))) };
        let name = self.file().map_or("--position".to_owned(), |path| path.display().to_string());
        let text =
            self.file().map(read).transpose().map_err(|error| Failure::input(format_args!("{name}: {error}")))?;
        Position::parse(Arc::clone(game), &in_prefix(text.as_ref().unwrap_or(given))).map_err(|error| {
            let help = match error {
                _ if text.is_none() && !given.contains('(') && given.contains(['.', '/', '\\']) => {
                    format!("\n  = help: there is no file `{given:.200}` either")
                }
                PositionError::Impossible { .. } | PositionError::AlreadyOver { .. }
                    if game.engine() != Engine::Interpreter =>
                {
                    "\n  = help: the compiled rules rely on that; `--engine interpreter` relies on less".to_owned()
                }
                _ => String::new(),
            };
            Failure::input(format_args!("{name}: {error}{help}"))
        })
    }
}

fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_FILE {
        return Err(io::Error::other(format!("larger than the limit of {} MiB", LARGEST_FILE >> 20)));
    }
    Ok(Sheet::decode(&bytes))
}
