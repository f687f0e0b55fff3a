//! Results go to standard output, progress and diagnostics to standard error.
//!
//! `println!` and `eprintln!` panic on a closed pipe, so subcommands use these functions, or
//! `writeln!(stdout(), ...)?`.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

/// Prints a result as one line of JSON, and flushes it for a script that is waiting.
pub fn json_line(value: &impl Serialize) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

/// Prints a line of progress or diagnosis.
pub fn note(message: impl Display) {
    // If standard error is closed, there is nowhere left to say so.
    let _ = writeln!(io::stderr(), "{message}");
}

/// Shows a line of progress on a terminal, in place of the one before. Empty text clears it.
pub fn status(text: &str) {
    if io::stderr().is_terminal() {
        let _ = write!(io::stderr(), "\r{text:70}\r");
    }
}

/// `text`, with spaces after it up to `width` columns of a terminal.
pub fn padded(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}
