//! Compiles the games of a tournament player from its build script.

use std::path::Path;

use super::build::{MODULE_FOLDER, write_module, write_output};
use super::cache::Recipe;
use crate::files::trained::checksum;
use crate::{Error, ErrorKind, Sheet, folder};

/// From a build script, compiles the rule sheets of a folder for a [`Repertoire`](crate::Repertoire).
///
/// `ggp::include_games!()` then declares `fn compiled_games() -> Vec<(&'static str, Arc<dyn ggp::Game>)>`, which lists
/// each game with its file's name. Unlike [`compile_dir`](crate::compile_dir), this takes any file name, leaves out a
/// game that is too large with a warning, and is silent on what is merely doubtful in a sheet. Both build in the
/// folder's [trained networks](folder::networks).
///
/// ```no_run
/// fn main() -> Result<(), ggp_compiler::Error> {
///     ggp_compiler::compile_repertoire("games")
/// }
/// ```
pub fn compile_repertoire(folder: impl AsRef<Path>) -> Result<(), Error> {
    write_output(|out, tell_cargo| generate(folder.as_ref(), out, tell_cargo))
}

fn generate(folder: &Path, out: &Path, tell_cargo: &mut dyn FnMut(String)) -> Result<String, Error> {
    tell_cargo(format!("rerun-if-changed={}", folder.display()));
    let (mut modules, mut entries) = (String::new(), String::new());
    let networks = folder::networks(folder)?;
    for (number, (file, sheet)) in Sheet::read_dir(folder)?.into_iter().enumerate() {
        let name = file.to_string_lossy();
        let path = format!("{MODULE_FOLDER}/{:x}.rs", checksum(file.as_encoded_bytes()));
        let recipe = Recipe::new(&sheet, networks.get(&file).map(AsRef::as_ref), true);
        let refusal = match write_module(&recipe, &out.join(&path)) {
            Err(error) if error.kind() == ErrorKind::Limit => Some(error.reason()),
            module => module?.refusal,
        };
        match refusal {
            Some(refusal) => {
                let warning = format!("{name:?} is left out, and will be interpreted: {refusal}");
                warning.lines().for_each(|line| tell_cargo(format!("warning={line}")));
            }
            None => {
                modules += &format!("#[path = {path:?}]\nmod game_{number};\n");
                entries += &format!("        ({name:?}, game_{number}::Game.to_dyn()),\n");
            }
        }
    }
    let list = "::std::vec::Vec<(&'static str, ::std::sync::Arc<dyn ggp_games_runtime::Game>)>";
    Ok(format!("{modules}fn compiled_games() -> {list} {{\n    ::std::vec![\n{entries}    ]\n}}\n"))
}
