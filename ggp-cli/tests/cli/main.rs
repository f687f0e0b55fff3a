//! The `ggp` command, run as users run it.

mod agents;
mod analyze;
mod basics;
mod check;
mod compile;
mod explain;
mod invalid_scores;
mod matches;
mod play;
mod player;
mod positions;
mod replay;
mod search;
mod serve;
#[cfg(unix)]
mod signals;
mod solve;
mod tournament;
mod train;
mod web;

use std::io::Write;
use std::process::{Command, Stdio};
use std::thread;

/// What one run of the command did.
#[derive(Debug)]
struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Run {
    /// Standard output, after a run that went well.
    #[track_caller]
    fn output(self) -> String {
        assert_eq!((self.status, self.stderr.as_str()), (0, ""));
        self.stdout
    }

    #[track_caller]
    fn assert_fails(&self, status: i32, words: &str) {
        assert!(self.status == status && self.stderr.contains(words), "want status {status} and {words:?}: {self:#?}");
    }
}

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ggp"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn ggp(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    run(&mut command(arguments), input.as_ref())
}

fn run(command: &mut Command, input: &[u8]) -> Run {
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        // The command may rightly stop before it has read everything.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}
