//! `ggp compile`: a game as Rust, or at a stage on the way there.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ggp_compiler::output::{Cause, FileKind, OutputFile};
use ggp_compiler::{Allowance, Stage};

use crate::args::GameArg;
use crate::failure::Failure;
use crate::progress::Progress;
use crate::{output, source};

/// Opens a stage's text in a file. Without it, the checked rules could not be told from a sheet that someone wrote.
const LISTING_HEADER: &str = "; Written by `ggp compile --emit`, which may replace this file.";
const LISTING: FileKind = FileKind::new("what `--emit` wrote", |text| text.starts_with(LISTING_HEADER));

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArg,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What to print. The form of `ground`, `scalar` and `lanes` may change
    #[arg(long, value_enum, value_name = "STAGE", default_value_t)]
    emit: Emit,
    /// The crate through which the module finds the runtime: `ggp`, `ggp_runtime`, or your name for one of them
    #[arg(long, value_name = "PATH", default_value = "ggp")]
    runtime: String,
    /// Print the game's size, the time of each stage and the costliest rules; the code then goes only to --output
    #[arg(long)]
    stats: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Emit {
    /// Standard GDL, whatever the dialect of the sheet
    Gdl,
    /// The checked rules, by stratum
    Rules,
    /// The rules without variables, for each phase
    Ground,
    /// The word-level code for one state
    Scalar,
    /// The bit-sliced circuit
    Lanes,
    /// The generated module
    #[default]
    Rust,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let sheet = source::sheet(&args.game)?;
    let file = args.output.as_deref().map(|path| claim(path, args)).transpose()?;
    sheet.warnings().iter().for_each(|warning| output::note(format_args!("{warning}\n")));
    let rules = || if matches!(args.emit, Emit::Gdl) { sheet.to_standard_gdl() } else { sheet.to_string() };
    if matches!(args.emit, Emit::Gdl | Emit::Rules) && !args.stats {
        return write(file, args.emit, &rules());
    }
    let mut progress = Progress::new(false);
    let compilation = sheet.compile_within(&Allowance::new(), &mut |event| progress.show(event))?;
    if args.stats {
        write!(io::stdout(), "{}", compilation.stats())?;
        if args.output.is_none() {
            return Ok(());
        }
    }
    let text = match args.emit {
        Emit::Gdl | Emit::Rules => rules(),
        Emit::Ground => compilation.show(Stage::Ground),
        Emit::Scalar => compilation.show(Stage::Scalar),
        Emit::Lanes => compilation.show(Stage::Lanes),
        Emit::Rust => compilation.to_rust(&args.runtime)?,
    };
    write(file, args.emit, &text)
}

fn claim(path: &Path, args: &Args) -> Result<OutputFile, Failure> {
    let kind = if matches!(args.emit, Emit::Rust) { FileKind::MODULE } else { LISTING };
    OutputFile::claim(path, kind, &[&args.game.game]).map_err(|error| match error.cause {
        Cause::Input(_) => Failure::usage(error),
        _ => error.into(),
    })
}

fn write(file: Option<OutputFile>, emit: Emit, text: &str) -> Result<(), Failure> {
    match (file, emit) {
        (None, _) => Ok(io::stdout().write_all(text.as_bytes())?),
        (Some(file), Emit::Rust) => Ok(file.write(text)?),
        (Some(file), _) => Ok(file.write(format!("{LISTING_HEADER}\n{text}"))?),
    }
}
