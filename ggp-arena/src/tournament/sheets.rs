//! Finding rule sheets: bundled ones, files, plain folders, and the layout of ggp.org's repositories.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use ggp_compiler::Sheet;
use serde::Deserialize;

use super::file::read_small;

const METADATA: &str = "METADATA";

/// A game that exists, though it may be faulty.
pub(super) struct Found {
    pub(super) name: String,
    pub(super) sheet: Result<Sheet, String>,
}

/// What an entry of the list of games stands for.
pub(super) enum Source {
    Game(Found),
    /// It may gain games between runs, so their names must not depend on how many it has.
    Folder(Vec<Found>),
}

/// Where the entries of a list of games are looked for.
#[derive(Clone, Copy)]
pub(super) struct Places<'a> {
    /// Where paths start.
    pub(super) base: &'a Path,
    /// The user's own games, which are found by name.
    pub(super) collection: Option<&'a Path>,
}

/// The games that `text` names: a file, a game of the collection, a bundled game or a folder, in that order.
pub(super) fn find(Places { base, collection }: Places<'_>, text: &str) -> Result<Source, String> {
    let path = base.join(text);
    if path.is_file() {
        Ok(Source::Game(in_file(&path)))
    } else if let Some(game) = collection.and_then(|folder| in_collection(folder, text)) {
        Ok(Source::Game(game))
    } else if let Some(bundled) = ggp_games::find(text) {
        let sheet = Sheet::parse(&format!("{text}.kif"), bundled.rules).map_err(|error| error.to_string());
        Ok(Source::Game(Found { name: text.to_owned(), sheet }))
    } else if path.is_dir() {
        // Canonical, so that `.` has a name and a parent.
        match path.canonicalize().and_then(|folder| in_folder(&folder)) {
            Ok(Source::Folder(games)) if games.is_empty() => {
                Err(format!("{} has no `.kif` or `.gdl` file, and no game with a {METADATA} file", path.display()))
            }
            games => games.map_err(|cause| format!("cannot read {}: {cause}", path.display())),
        }
    } else {
        let names: Vec<_> = ggp_games::ALL.iter().map(|game| game.name).collect();
        let (path, names) = (path.display(), names.join(", "));
        Err(match collection {
            Some(folder) => {
                let folder = folder.display();
                format!(
                    "there is no game `{text}` in {folder}, no file or folder {path}, and the bundled games are {names}"
                )
            }
            None => format!(
                "there is no file or folder {path}, and the bundled games are {names}; `--games` names a folder of others"
            ),
        })
    }
}

/// The game that would have this name if `folder` were listed. No other sheet is read.
fn in_collection(folder: &Path, name: &str) -> Option<Found> {
    let places = [folder.to_owned(), folder.join("games")];
    places.iter().filter_map(|place| entries(place).ok()).flatten().find_map(|path| {
        let own_name = if Sheet::is_at(&path) { path.file_stem() } else { path.file_name() };
        (own_name? == name).then(|| game_at(&path))?
    })
}

fn in_file(path: &Path) -> Found {
    Found { name: lossy(path.file_stem()), sheet: Sheet::read(path).map_err(|error| error.to_string()) }
}

fn in_folder(folder: &Path) -> io::Result<Source> {
    if let Some((version, key)) = version_of(folder).zip(folder.parent())
        && let Some(game) = in_repository(key, version)
    {
        return Ok(Source::Game(Found { name: format!("{}/v{version}", game.name), ..game }));
    }
    if let Some(game) = in_repository(folder, u32::MAX) {
        return Ok(Source::Game(game));
    }
    let games = side_by_side(folder)?;
    let inner = folder.join("games");
    Ok(Source::Folder(if games.is_empty() && inner.is_dir() { side_by_side(&inner)? } else { games }))
}

fn side_by_side(folder: &Path) -> io::Result<Vec<Found>> {
    Ok(entries(folder)?.iter().filter_map(|path| game_at(path)).collect())
}

fn game_at(path: &Path) -> Option<Found> {
    if Sheet::is_at(path) { Some(in_file(path)) } else { in_repository(path, u32::MAX) }
}

/// The game in a repository's folder `key`, at its highest version up to `latest`.
fn in_repository(key: &Path, latest: u32) -> Option<Found> {
    let mut versions: Vec<_> =
        entries(key).ok()?.into_iter().filter_map(|path| Some((version_of(&path)?, path))).collect();
    versions.push((0, key.to_owned()));
    versions.retain(|&(version, _)| version <= latest);
    versions.sort_unstable();
    // A file that a version lacks comes from the nearest lower one.
    let inherited = |name: &str| versions.iter().rev().map(|(_, folder)| folder.join(name)).find(|path| path.is_file());
    let metadata = inherited(METADATA)?;
    let sheet = rulesheet(&metadata)
        .and_then(|name| inherited(&name).ok_or_else(|| format!("its rulesheet `{name}` does not exist")))
        .map_err(|cause| format!("{}: {cause}", metadata.display()))
        .and_then(|path| in_file(&path).sheet);
    Some(Found { name: lossy(key.file_name()), sheet })
}

fn rulesheet(metadata: &Path) -> Result<String, String> {
    #[derive(Deserialize)]
    struct Metadata {
        rulesheet: String,
    }
    let text = read_small(metadata).map_err(|error| error.to_string())?;
    let Metadata { rulesheet } = serde_json::from_str(&text).map_err(|error| error.to_string())?;
    if Path::new(&rulesheet).file_name() == Some(rulesheet.as_ref()) {
        Ok(rulesheet)
    } else {
        Err(format!("its rulesheet `{rulesheet}` is not the name of a file in that folder"))
    }
}

fn version_of(folder: &Path) -> Option<u32> {
    folder.file_name()?.to_str()?.strip_prefix('v')?.parse().ok()
}

/// What a folder holds, sorted, and without what is hidden.
fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths: Vec<_> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    paths.retain(|path| !lossy(path.file_name()).starts_with('.'));
    paths.sort_unstable();
    Ok(paths)
}

fn lossy(name: Option<&OsStr>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}
