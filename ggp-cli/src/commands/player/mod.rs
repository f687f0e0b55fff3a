//! `ggp player`: a crate that builds into a tournament binary, with a folder of games compiled in.

mod origin;

use std::fs;
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};

use ggp_compiler::output::{FileKind, OutputFile};
use ggp_compiler::{Sheet, folder, network, trained};

use self::origin::{Origin, OriginArgs};
use crate::failure::Failure;

#[derive(clap::Args)]
pub struct Args {
    /// A folder of .kif, .gdl and .hrf files, or a ggp.org repository. Its games, and a GAME.network beside any, are copied into the crate
    games: PathBuf,
    /// Where to make the crate: a new or empty folder
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    origin: OriginArgs,
}

pub fn run(Args { games, output, origin }: &Args) -> Result<(), Failure> {
    let origin = origin.get()?;
    // Joined to `.`, an empty path is the current folder to every call.
    if fs::read_dir(Path::new(".").join(output)).is_ok_and(|mut entries| entries.next().is_some()) {
        let help = "to add a game to a player, copy it into the player's folder `games`";
        return Err(Failure::input(format_args!("{} is not empty\n  = help: {help}", output.display())));
    }
    let sheets = Sheet::read_dir(games)?;
    if sheets.is_empty() {
        return Err(Failure::input(folder::describe_empty(games)));
    }
    let (paths, mut networks) = (folder::networks(games)?, Vec::new());
    for (file, sheet, path) in sheets.iter().filter_map(|(file, sheet)| Some((file, sheet, paths.get(file)?))) {
        network::read_for(path, sheet)?;
        networks.push((Path::new(file).with_extension(folder::NETWORK), Sheet::decode(&trained::contents(path)?)));
    }

    create(&output.join("Cargo.toml"), &manifest(&origin))?;
    create(&output.join("build.rs"), include_str!("template/build.rs.in"))?;
    create(&output.join("src/main.rs"), include_str!("template/main.rs.in"))?;
    create(&output.join("src/allocator.rs"), include_str!("../../allocator.rs"))?;
    create(&output.join(".gitignore"), "/target\n")?;
    if let Some(lock) = origin.lock_file() {
        create(&output.join("Cargo.lock"), &lock)?;
    }
    for (file, sheet) in &sheets {
        create(&output.join("games").join(file), sheet.text())?;
    }
    for (file, text) in &networks {
        create(&output.join("games").join(file), text)?;
    }

    let count = if sheets.len() == 1 { "1 game".to_owned() } else { format!("{} games", sheets.len()) };
    let trained = if networks.is_empty() { String::new() } else { format!(" ({} with a network)", networks.len()) };
    writeln!(stdout(), "Made a player for {count}{trained} in {}, with ggp from {origin}.", output.display())?;
    Ok(writeln!(stdout(), "There, `cargo build --release` builds target/release/ggp-player.")?)
}

fn manifest(origin: &Origin) -> String {
    let (ggp, compiler) = (origin.dependency("ggp"), origin.dependency("ggp-compiler"));
    format!(
        r#"[package]
name = "ggp-player"
edition = "2024"

[dependencies]
ggp = {{ {ggp}, default-features = false, features = ["player"] }}

[target.'cfg(all(target_os = "linux", target_env = "gnu"))'.dependencies]
libc = "0.2"

[build-dependencies]
ggp-compiler = {{ {compiler} }}

# build.rs grounds every game, which is slow unoptimised.
[profile.release.build-override]
opt-level = 1

# This crate is part of no other workspace, wherever it lies.
[workspace]
"#
    )
}

/// Fails rather than replace what a file holds.
fn create(path: &Path, text: &str) -> Result<(), Failure> {
    const NEW: FileKind = FileKind::new("a new file", |_| false);
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)
        .map_err(|cause| Failure::input(format_args!("cannot write `{}`: {cause}", path.display())))?;
    Ok(OutputFile::claim(path, NEW, &[])?.write(text)?)
}
