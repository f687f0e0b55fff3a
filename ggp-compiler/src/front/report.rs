//! Gathers faults and warnings, so that an author sees many at once.

use crate::diagnostics::render::{Diagnostic, Severity};

/// How many faults are kept, and how many warnings.
const KEPT: usize = 100;

#[derive(Default)]
pub(super) struct Report {
    faults: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    dropped_warnings: bool,
}

impl Report {
    /// Ignores a repeat, since the rules that one `or` gives share their faults.
    pub(super) fn add(&mut self, diagnostic: Diagnostic) {
        let list = match diagnostic.severity {
            Severity::Error => &mut self.faults,
            Severity::Warning => &mut self.warnings,
        };
        if list.len() == KEPT {
            self.dropped_warnings |= diagnostic.severity == Severity::Warning;
        } else if !list.iter().any(|old| old.place() == diagnostic.place() && old.message == diagnostic.message) {
            list.push(diagnostic);
        }
    }

    pub(super) fn has_faults(&self) -> bool {
        !self.faults.is_empty()
    }

    /// Whether more warnings would be dropped, and so are not worth looking for.
    pub(super) fn is_full_of_warnings(&self) -> bool {
        self.dropped_warnings
    }

    /// The faults so far, after one that stops the checks.
    pub(super) fn fatal(&mut self, fault: Diagnostic) -> Vec<Diagnostic> {
        std::iter::once(fault).chain(in_order(&mut self.faults)).collect()
    }

    /// The warnings, or the faults if there are any.
    pub(super) fn finish(&mut self) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
        if self.has_faults() {
            return Err(in_order(&mut self.faults));
        }
        let mut warnings = in_order(&mut self.warnings);
        if self.dropped_warnings {
            warnings.push(Diagnostic::warning(format!("only {KEPT} of the warnings are shown")));
        }
        Ok(warnings)
    }
}

fn in_order(list: &mut Vec<Diagnostic>) -> Vec<Diagnostic> {
    list.sort_by_key(Diagnostic::place);
    std::mem::take(list)
}
