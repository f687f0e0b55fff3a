//! A rule sheet that has been read and checked.

use std::any::Any;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use ggp_core::{CheckedRules, Game, Hints, Limits, SheetSlot, Term};

use crate::diagnostics::error::{Error, ErrorKind, Warning};
use crate::diagnostics::render::{Diagnostic, Location, Source};
use crate::files::folder;
use crate::front::{self, limits};
use crate::ground::Ground;
use crate::rules::{RelationId, RuleId, Rules};

/// A rule sheet that passed every static check. Clones share their data.
///
/// It prints as the rules that play depends on, with `or` expanded, in the order of their strata.
///
/// ```
/// use ggp_compiler::Sheet;
///
/// let rules = "(role solo) (legal solo wait) (<= terminal (true done)) (next done) (goal solo 100)";
/// assert!(Sheet::parse("wait.kif", rules)?.warnings().is_empty());
///
/// let error = Sheet::parse("wait.kif", "(role solo").unwrap_err();
/// assert!(error.to_string().contains("wait.kif:1:1"));
/// # Ok::<(), ggp_compiler::Error>(())
/// ```
#[derive(Clone)]
pub struct Sheet(Arc<Checked>);

struct Checked {
    source: Arc<Source>,
    rules: Rules,
    warnings: Vec<Warning>,
    is_standard: bool,
    extent: Option<front::Extent>,
    /// Kept from the first grounding, so that nobody who reads the ground rules has to ground again.
    ground: OnceLock<Arc<Ground>>,
}

impl CheckedRules for Checked {
    fn hints(self: Arc<Self>, fact_bits: &[(usize, Term)], limits: &Limits) -> Hints {
        Sheet(self).hints(fact_bits, limits).unwrap_or_default()
    }
}

impl Sheet {
    /// Reads and checks a file. Messages call it by `path`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let name = path.as_ref().display().to_string();
        let mut bytes = Vec::new();
        // One byte past the limit is enough to refuse a file, even an endless one.
        File::open(path)
            .and_then(|file| file.take(limits::BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|cause| Error::plain(ErrorKind::Fault, format_args!("cannot read {name}: {cause}")))?;
        Self::from_bytes(&name, &bytes)
    }

    /// Reads the games that [`folder::list`] finds.
    ///
    /// Each comes with its file's name, in the order of those. The error has the faults of all sheets.
    pub fn read_dir(folder: impl AsRef<Path>) -> Result<Vec<(OsString, Self)>, Error> {
        let (mut sheets, mut faults) = (Vec::new(), Vec::new());
        for game in folder::list(folder)?.into_games() {
            match game.read() {
                Ok(sheet) => sheets.push((game.file_name, sheet)),
                Err(error) => faults.push(error),
            }
        }
        faults.into_iter().reduce(Error::and).map_or(Ok(sheets), Err)
    }

    /// Checks a sheet in UTF-8, or in UTF-16 with a byte order mark. Messages call it `name`.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        check_size(name, bytes.len())?;
        Self::parse(name, &front::decode(bytes))
    }

    /// The text that [`Sheet::from_bytes`] would check, whatever its faults.
    pub fn decode(bytes: &[u8]) -> String {
        front::normalise(&front::decode(bytes))
    }

    /// Checks a sheet in prefix or infix syntax. Messages call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        check_size(name, text.len())?;
        Self::check(Arc::new(Source::new(name, front::normalise(text))), &[])
    }

    /// The same sheet with the rules for `relations` too, whether or not play depends on them. Names keep their numbers.
    pub(crate) fn keeping(&self, relations: &[RelationId]) -> Result<Self, Error> {
        Self::check(Arc::clone(self.source()), relations)
    }

    fn check(source: Arc<Source>, kept: &[RelationId]) -> Result<Self, Error> {
        let front::Accepted { rules, warnings, is_standard, extent } =
            front::check(&source.text, kept).map_err(|faults| Error::new(ErrorKind::Fault, &source, &faults))?;
        let warnings = warnings.into_iter().map(|diagnostic| Warning::new(&source, diagnostic)).collect();
        Ok(Self(Arc::new(Checked { source, rules, warnings, is_standard, extent, ground: OnceLock::new() })))
    }

    /// The names and values of the sheet's `#const` declarations, in their order.
    pub fn constants(&self) -> Vec<(String, i32)> {
        front::constants(self.text()).into_iter().map(|(name, constant)| (name, constant.value)).collect()
    }

    /// The sheet with other values for some of its constants. They are written into its [text](Sheet::text).
    ///
    /// ```
    /// let rules = "(#const size 3) (role solo) (<= (legal solo (pick ?n)) (range 1 size ?n))
    ///     (next done) (<= terminal (true done)) (goal solo 100)";
    /// let sheet = ggp_compiler::Sheet::parse("pick.kif", rules)?.with_constants([("size", 5)])?;
    /// assert_eq!(sheet.compile()?.stats().moves, 5);
    /// assert!(sheet.with_constants([("width", 5)]).is_err());
    /// # Ok::<(), ggp_compiler::Error>(())
    /// ```
    pub fn with_constants(&self, values: impl IntoIterator<Item = (impl AsRef<str>, i32)>) -> Result<Self, Error> {
        let mut values = values.into_iter().peekable();
        if values.peek().is_none() {
            return Ok(self.clone());
        }
        let (constants, mut edits) = (front::constants(self.text()), BTreeMap::new());
        for (name, value) in values {
            let name = name.as_ref().to_lowercase();
            let fault = |message| Error::plain(ErrorKind::Fault, message);
            let Some(front::Constant { span, .. }) = constants.get(&name) else {
                let help = match Vec::from_iter(constants.keys().map(|name| format!("`{name}`"))) {
                    names if names.is_empty() => format!("it has none; a sheet declares one with `(#const {name} 8)`"),
                    names => format!("it has {}", names.join(", ")),
                };
                return Err(fault(format!("{} has no constant `{name}`", self.name())).with(|it| it.help(help)));
            };
            if edits.insert(span.start, (span.end, value)).is_some_and(|(_, earlier)| earlier != value) {
                return Err(fault(format!("the constant `{name}` is given two values")));
            }
        }
        let mut text = self.text().to_owned();
        for (start, (end, value)) in edits.into_iter().rev() {
            // The line ends stay, so that messages name the lines of the file.
            let line_ends = "\n".repeat(text[start..end].matches('\n').count());
            // In `(#const size(plus 1 2))`, only a bracket parts the value from its neighbour.
            let gap = if text[..end].ends_with(')') { " " } else { "" };
            text.replace_range(start..end, &format!("{gap}{value}{gap}{line_ends}"));
        }
        Self::parse(self.name(), &text)
    }

    /// The sheet that `game` came from.
    ///
    /// A game that was loaded at run time has kept it. One that was generated at build time has only the text, which
    /// the first call checks and leaves with the game.
    pub fn of(game: &dyn Game) -> Result<Self, Error> {
        if let Some(checked) =
            game.sheet_slot().get().and_then(|kept| (Arc::clone(kept) as Arc<dyn Any + Send + Sync>).downcast().ok())
        {
            return Ok(Self(checked));
        }
        Self::parse("the rules", game.rules()).inspect(|sheet| sheet.leave_in(game.sheet_slot()))
    }

    /// Leaves this sheet where [`Sheet::of`] finds it.
    pub(crate) fn leave_in(&self, slot: &SheetSlot) {
        slot.get_or_init(|| self.0.clone());
    }

    /// A slot that holds this sheet.
    pub(crate) fn slot(&self) -> SheetSlot {
        SheetSlot::from(self.0.clone() as Arc<_>)
    }

    pub(crate) fn kept_ground(&self) -> Option<&Arc<Ground>> {
        self.0.ground.get()
    }

    pub(crate) fn keep_ground(&self, ground: Arc<Ground>) -> &Arc<Ground> {
        self.0.ground.get_or_init(|| ground)
    }

    /// What messages call this sheet.
    pub fn name(&self) -> &str {
        &self.0.source.name
    }

    /// The decoded text, with `\n` for every line end.
    pub fn text(&self) -> &str {
        &self.0.source.text
    }

    /// What is doubtful in the sheet, in the order of the text.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    pub(crate) fn is_standard(&self) -> bool {
        self.0.is_standard
    }

    /// What the tables for its built-in conditions cover, if play reads any.
    pub(crate) fn extent(&self) -> Option<&front::Extent> {
        self.0.extent.as_ref()
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.0.rules
    }

    pub(crate) fn source(&self) -> &Arc<Source> {
        &self.0.source
    }

    /// Where the sentence of a rule starts.
    pub(crate) fn location(&self, rule: RuleId) -> Location {
        self.0.source.location(&self.rules().rules[rule].span)
    }

    /// An error from a later stage, pointing into this sheet.
    pub(crate) fn error(&self, kind: ErrorKind, diagnostic: Diagnostic) -> Error {
        Error::new(kind, &self.0.source, &[diagnostic])
    }
}

fn check_size(name: &str, bytes: usize) -> Result<(), Error> {
    if bytes > limits::BYTES {
        let limit = limits::BYTES >> 20;
        return Err(Error::plain(ErrorKind::Fault, format_args!("{name} is larger than the limit of {limit} MiB")));
    }
    Ok(())
}

impl fmt::Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.rules(), f)
    }
}

impl fmt::Debug for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sheet").field("name", &self.name()).finish_non_exhaustive()
    }
}
