//! `ggp web`: the page, on loopback.

use std::io::{self, ErrorKind, Write, stdout};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use ggp_arena::tournament::Results;
use ggp_web::{Document, Opening, Site};

use crate::args::SeedArg;
use crate::failure::Failure;
use crate::source;

/// Browsers keep unsaved text by port, so it helps to have the same one each time.
const USUAL_PORT: u16 = 8147;

#[derive(clap::Args)]
pub struct Args {
    /// A rule sheet's file, which the page may save; a new NAME.kif, to start from a template; or the name of a bundled game [default: offer the bundled games]
    game: Option<PathBuf>,
    /// A tournament's results, running or finished. Repeat it for several
    #[arg(long, value_name = "FILE")]
    results: Vec<PathBuf>,
    /// The port on 127.0.0.1; 0 takes a free one [default: 8147, or a free one if that is taken]
    #[arg(long, value_name = "P")]
    port: Option<u16>,
    #[command(flatten)]
    seed: SeedArg,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let mut results = args.results.clone();
    let opening = match &args.game {
        None => Opening::Nothing,
        Some(path) if Results::is_database(path) => {
            results.insert(0, path.clone());
            Opening::Nothing
        }
        Some(path) => match source::bundled_as(path)? {
            Some(game) => Opening::Bundled(game.name),
            None => Opening::File(Document::open(path).map_err(Failure::input)?),
        },
    };
    for path in &results {
        Results::open_read_only(path)?;
    }
    let port = args.port.unwrap_or(USUAL_PORT);
    let cannot_listen = |cause| Failure::input(format_args!("cannot listen on 127.0.0.1:{port}: {cause}"));
    let listener = match listen(port) {
        Err(error) if error.kind() == ErrorKind::AddrInUse && args.port.is_none() => listen(0),
        bound => bound,
    };
    let listener = listener.map_err(cannot_listen)?;
    let address = listener.local_addr().map_err(cannot_listen)?;
    let site = Site::new(opening, results, args.seed.get());
    writeln!(stdout(), "open http://{address}/ in a browser; Ctrl-C ends this")?;
    site.serve(&listener, address.port());
    Ok(())
}

fn listen(port: u16) -> io::Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
}
