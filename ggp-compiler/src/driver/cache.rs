//! Keeps each sheet's module in a file of its own, and makes it again only when something that it came from has changed.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use ggp_core::program::INTERFACE;
use sha2::{Digest, Sha256};

use crate::files::trained;
use crate::{Compilation, Error, ErrorKind, Sheet};

/// A module as Rust.
pub(crate) struct Module {
    pub text: String,
    /// Why the game is not compiled, if it runs on the interpreter.
    pub refusal: Option<String>,
}

/// What a module is made of.
pub(crate) struct Recipe<'a> {
    pub sheet: &'a Sheet,
    pub network: Option<&'a Path>,
    /// Taken first, so that a network which changes meanwhile is embedded again by the next build.
    stamp: Option<String>,
}

impl<'a> Recipe<'a> {
    pub(crate) fn new(sheet: &'a Sheet, network: Option<&'a Path>) -> Self {
        Self { sheet, network, stamp: stamp(sheet, network) }
    }

    /// `write` gives the text for a compiled game, or else for one that is too large.
    pub(crate) fn make(
        &self,
        write: impl FnOnce(Option<&Compilation>) -> Result<String, Error>,
    ) -> Result<Module, Error> {
        match self.sheet.compile() {
            Ok(compilation) => {
                let compilation = self.network.into_iter().try_fold(compilation, Compilation::with_network)?;
                Ok(Module { text: write(Some(&compilation))?, refusal: None })
            }
            // The interpreter could not use a network.
            Err(error) if error.kind() == ErrorKind::Limit && self.network.is_none() => {
                self.sheet.interpret_within(&crate::Allowance::new())?;
                Ok(Module { text: write(None)?, refusal: Some(error.reason()) })
            }
            Err(error) => Err(error),
        }
    }

    /// The module that `file` holds, if it was made from the same things.
    pub(crate) fn read(&self, file: &Path) -> Option<Module> {
        let contents = fs::read_to_string(file).ok()?;
        let (first, text) = contents.split_once('\n')?;
        let refusal = serde_json::from_str(first.strip_prefix(self.stamp.as_ref()?)?).ok()?;
        Some(Module { text: text.to_owned(), refusal })
    }

    /// Makes `file` a Rust file of `module`. A build that runs at the same time sees all of it or none.
    pub(crate) fn write(&self, file: &Path, module: &Module) -> io::Result<()> {
        let folder = file.parent().unwrap_or(file);
        fs::create_dir_all(folder)?;
        let mut new = tempfile::NamedTempFile::new_in(folder)?;
        // Escaped, since rustc refuses some characters even in a comment.
        let refusal = serde_json::Value::from(module.refusal.clone()).to_string();
        let ascii = |c: char| {
            if c.is_ascii() {
                c.to_string()
            } else {
                c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
            }
        };
        let refusal: String = refusal.chars().map(ascii).collect();
        write!(new, "{}{refusal}\n{}", self.stamp.as_deref().unwrap_or("// "), module.text)?;
        new.persist(file).map(drop).map_err(|failure| failure.error)
    }
}

/// The start of a file's first line. `None` if the network cannot be read.
fn stamp(sheet: &Sheet, network: Option<&Path>) -> Option<String> {
    let network = network.map(trained::contents).transpose().ok()?;
    let compiler = format!("{} {} {INTERFACE}", env!("CARGO_PKG_VERSION"), env!("GGP_COMPILER_SOURCE"));
    let parts =
        [compiler.as_bytes(), sheet.name().as_bytes(), sheet.text().as_bytes(), network.as_deref().unwrap_or(b"none")];
    Some(format!(
        "// {:x} ",
        parts.iter().fold(Sha256::new(), |all, part| all.chain_update(Sha256::digest(part))).finalize()
    ))
}

impl Module {
    /// What to tell the user of a game that runs on the interpreter.
    pub(crate) fn note(&self, sheet: &Sheet) -> Option<String> {
        let (name, refusal) = (sheet.name(), self.refusal.as_ref()?);
        Some(format!("{name} runs on the interpreter (under the feature `load` of `ggp`), since {refusal}"))
    }
}
