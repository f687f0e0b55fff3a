//! Keeps each sheet's module in a file of its own, and makes it again only when something that it came from has changed.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use ggp_core::program::INTERFACE;
use sha2::{Digest, Sha256};

use crate::files::trained;
use crate::{Allowance, Compilation, Error, ErrorKind, Sheet};

/// Cargo does not optimise a macro or a build script. Within this work and these ground rules, they still take under a minute.
const MOST_WORK: usize = 28_000_000;
const MOST_GROUND_RULES: usize = 700_000;

/// A module as Rust.
pub(crate) struct Module {
    pub text: String,
    /// Why the game is not compiled, if it is loaded at first use instead.
    pub refusal: Option<String>,
}

/// What a module is to hold.
pub(crate) enum Contents<'a> {
    Compiled(&'a Compilation),
    /// The rules, to be loaded at first use.
    Rules {
        may_compile: bool,
    },
}

/// What a module is made of.
pub(crate) struct Recipe<'a> {
    pub sheet: &'a Sheet,
    pub network: Option<&'a Path>,
    /// Whether to compile a game however long that takes.
    pub in_full: bool,
    /// Taken first, so that a network which changes meanwhile is embedded again by the next build.
    stamp: Option<String>,
}

impl<'a> Recipe<'a> {
    pub(crate) fn new(sheet: &'a Sheet, network: Option<&'a Path>, in_full: bool) -> Self {
        // A network is of use only in a compiled game.
        let in_full = in_full || network.is_some();
        Self { sheet, network, in_full, stamp: stamp(sheet, network, in_full) }
    }

    /// `write` gives the text.
    pub(crate) fn make(&self, write: impl FnOnce(Contents<'_>) -> Result<String, Error>) -> Result<Module, Error> {
        let brief = Allowance { ground_rules: Some(MOST_GROUND_RULES), ..Allowance::new().with_work(MOST_WORK) };
        let exceeded =
            match self.sheet.try_to_compile(&if self.in_full { Allowance::new() } else { brief }, &mut |_| {}) {
                Ok(compilation) => {
                    let compilation = self.network.into_iter().try_fold(compilation, Compilation::with_network)?;
                    return Ok(Module { text: write(Contents::Compiled(&compilation))?, refusal: None });
                }
                Err(exceeded) if self.network.is_some() => return Err(self.sheet.past_limit(exceeded)),
                Err(exceeded) => exceeded,
            };
        let may_compile = exceeded.limit.is_allowance();
        let refusal = if may_compile {
            let reason = format_args!("it takes more than {}, which would hold up the build", exceeded.limit);
            let help = "if `ggp bench --verbose` takes the tape for it, `in_full` in `ggp!`, or `Build::in_full`, compiles it now";
            Error::plain(ErrorKind::Limit, reason).with(|it| it.help(help))
        } else {
            self.sheet.past_limit(exceeded)
        };
        self.sheet.interpret_within(&Allowance::new())?;
        Ok(Module { text: write(Contents::Rules { may_compile })?, refusal: Some(refusal.reason()) })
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
fn stamp(sheet: &Sheet, network: Option<&Path>, in_full: bool) -> Option<String> {
    let network = network.map(trained::contents).transpose().ok()?;
    let compiler = format!("{} {} {INTERFACE} {in_full}", env!("CARGO_PKG_VERSION"), env!("GGP_COMPILER_SOURCE"));
    let parts =
        [compiler.as_bytes(), sheet.name().as_bytes(), sheet.text().as_bytes(), network.as_deref().unwrap_or(b"none")];
    Some(format!(
        "// {:x} ",
        parts.iter().fold(Sha256::new(), |all, part| all.chain_update(Sha256::digest(part))).finalize()
    ))
}

impl Module {
    /// What to tell the user of a game that is not compiled.
    pub(crate) fn note(&self, sheet: &Sheet) -> Option<String> {
        let (name, refusal) = (sheet.name(), self.refusal.as_ref()?);
        Some(format!(
            "{name} is loaded at first use, and cannot be played without the feature `load` of `ggp`: {refusal}"
        ))
    }
}
