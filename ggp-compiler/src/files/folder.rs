//! The games of a folder: loose rule sheets, and the layout of ggp.org's repositories.
//!
//! In a repository each game has a folder, whose `METADATA` file names its rule sheet. Later versions are in the
//! folders `v1`, `v2` and so on below it, and a file that a version lacks comes from the nearest lower one.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use crate::{Error, ErrorKind, Sheet};

const METADATA: &str = "METADATA";
/// The extension of a trained network that lies beside its sheet.
pub const NETWORK: &str = "network";
const LARGEST_METADATA: u64 = 1 << 20;
/// Where a folder may keep its games. The last two are for a clone of ggp-repository, and its folder `war`.
const PLACES: [&str; 4] = ["", "games", "war/root/games", "root/games"];

/// A game that a folder holds. Its sheet has not been read, and may be faulty.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListedGame {
    /// The stem of its file, or its key in a repository. A version that was asked for follows, as in `chess/v2`.
    pub name: String,
    /// What to call a copy of its sheet: the name of its file, or its key with `.kif`.
    pub file_name: OsString,
    /// Its rule sheet, or why its `METADATA` names none.
    pub path: Result<PathBuf, Error>,
}

impl ListedGame {
    /// Reads and checks its sheet.
    pub fn read(&self) -> Result<Sheet, Error> {
        Sheet::read(self.path.clone()?)
    }
}

/// What [`list`] found.
#[derive(Clone, Debug)]
pub enum Listing {
    /// The folder is one game of a repository, or one version of it.
    Game(ListedGame),
    /// The games that it holds, in the order of their files and folders. There may be none.
    Games(Vec<ListedGame>),
}

impl Listing {
    /// The games, however many.
    pub fn into_games(self) -> Vec<ListedGame> {
        match self {
            Self::Game(game) => vec![game],
            Self::Games(games) => games,
        }
    }
}

/// Lists the `.kif`, `.gdl` and `.hrf` files of a folder, and its folders that have a `METADATA` file, but nothing hidden.
///
/// If there are none, it lists those of `games` in it, or of `war/root/games` in a clone of ggp-repository.
pub fn list(folder: impl AsRef<Path>) -> Result<Listing, Error> {
    let folder = folder.as_ref();
    // Canonical, so that `.` has a name and a parent.
    let real = folder.canonicalize().map_err(|cause| unreadable(folder, &cause))?;
    if let Some((version, key)) = version_of(&real).zip(real.parent())
        && let Some(game) = in_repository(key, version)
    {
        return Ok(Listing::Game(ListedGame { name: format!("{}/v{version}", game.name), ..game }));
    }
    if let Some(game) = in_repository(&real, u32::MAX) {
        return Ok(Listing::Game(game));
    }
    for place in PLACES.iter().filter(|place| place.is_empty() || folder.join(place).is_dir()) {
        let paths = entries(&folder.join(place)).map_err(|cause| unreadable(&folder.join(place), &cause))?;
        let games: Vec<_> = paths.iter().filter_map(|path| game_at(path)).collect();
        if !games.is_empty() {
            return Ok(Listing::Games(games));
        }
    }
    Ok(Listing::Games(Vec::new()))
}

/// The game called `name`, in any of the places where [`list`] looks. No other game's `METADATA` is read.
pub fn find(folder: impl AsRef<Path>, name: &str) -> Option<ListedGame> {
    PLACES.iter().filter_map(|place| entries(&folder.as_ref().join(place)).ok()).flatten().find_map(|path| {
        let own_name = if is_sheet(&path) { path.file_stem() } else { path.file_name() };
        (own_name? == name).then(|| game_at(&path))?
    })
}

/// The trained networks of the games of a folder, by each game's [`file_name`](ListedGame::file_name).
///
/// That of `hex.kif` is `hex.network` beside it. One that has no sheet is an error, since it is likely to be misnamed.
pub fn networks(folder: impl AsRef<Path>) -> Result<BTreeMap<OsString, PathBuf>, Error> {
    let folder = folder.as_ref();
    let beside = |game: ListedGame| Some((game.file_name, game.path.ok()?.with_extension(NETWORK)));
    let games = list(folder)?.into_games().into_iter().filter_map(beside);
    let found: BTreeMap<_, _> = games.filter(|(_, path)| path.symlink_metadata().is_ok()).collect();
    let paths: Vec<_> = PLACES.iter().filter_map(|place| entries(&folder.join(place)).ok()).flatten().collect();
    let is_stray = |path: &&PathBuf| {
        lossy(path.extension()).eq_ignore_ascii_case(NETWORK)
            && found.values().all(|it| it.file_name() != path.file_name())
    };
    match paths.iter().find(is_stray) {
        Some(stray) => Err(Error::plain(
            ErrorKind::Fault,
            format_args!(
                "{} has no rule sheet of the same name; the network of `hex.kif` is `hex.{NETWORK}`",
                stray.display()
            ),
        )),
        None => Ok(found),
    }
}

/// Says that [`list`] found nothing in `folder`.
pub fn describe_empty(folder: &Path) -> String {
    format!("{} has no `.kif`, `.gdl` or `.hrf` file, and no game with a {METADATA} file", folder.display())
}

/// A link that leads nowhere counts as a sheet, and is a faulty one.
fn is_sheet(path: &Path) -> bool {
    let name = lossy(path.file_name()).to_lowercase();
    [".kif", ".gdl", ".hrf"].iter().any(|ending| name.ends_with(ending)) && !path.is_dir()
}

fn game_at(path: &Path) -> Option<ListedGame> {
    if !is_sheet(path) {
        return in_repository(path, u32::MAX);
    }
    Some(ListedGame { name: lossy(path.file_stem()), file_name: path.file_name()?.into(), path: Ok(path.into()) })
}

/// The game in a repository's folder `key`, at its highest version up to `latest`.
fn in_repository(key: &Path, latest: u32) -> Option<ListedGame> {
    let mut versions: Vec<_> =
        entries(key).ok()?.into_iter().filter_map(|path| Some((version_of(&path)?, path))).collect();
    versions.push((0, key.to_owned()));
    versions.retain(|&(version, _)| version <= latest);
    versions.sort_unstable();
    let inherited = |name: &str| versions.iter().rev().map(|(_, folder)| folder.join(name)).find(|path| path.is_file());
    let metadata = inherited(METADATA)?;
    let path = rulesheet(&metadata)
        .and_then(|name| inherited(&name).ok_or_else(|| format!("its rulesheet `{name}` does not exist")))
        .map_err(|cause| Error::plain(ErrorKind::Fault, format_args!("{}: {cause}", metadata.display())));
    let name = lossy(key.file_name());
    Some(ListedGame { file_name: format!("{name}.kif").into(), name, path })
}

fn rulesheet(metadata: &Path) -> Result<String, String> {
    let file = File::open(metadata).map_err(|error| error.to_string())?;
    if file.metadata().is_ok_and(|it| it.len() > LARGEST_METADATA) {
        return Err(format!("it is larger than the limit of {} MiB", LARGEST_METADATA >> 20));
    }
    let fields: serde_json::Value =
        serde_json::from_reader(BufReader::new(file.take(LARGEST_METADATA))).map_err(|error| error.to_string())?;
    let name = fields["rulesheet"].as_str().ok_or("missing field `rulesheet`")?;
    if Path::new(name).file_name() == Some(name.as_ref()) {
        Ok(name.to_owned())
    } else {
        Err(format!("its rulesheet `{name}` is not the name of a file in that folder"))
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

fn unreadable(folder: &Path, cause: &io::Error) -> Error {
    Error::plain(ErrorKind::Fault, format_args!("cannot read the folder {}: {cause}", folder.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_of_the_repository_is_listed_from_each_level() {
        let clone = tempfile::tempdir().unwrap();
        let games = clone.path().join("war/root/games");
        for (path, text) in [
            ("maze/METADATA", r#"{"rulesheet":"rules.kif"}"#),
            ("maze/rules.kif", ""),
            ("maze/v1/rules.kif", ""),
            ("maze/v2/style.xsl", ""),
            ("nim/METADATA", "{}"),
        ] {
            fs::create_dir_all(games.join(path).parent().unwrap()).unwrap();
            fs::write(games.join(path), text).unwrap();
        }
        for level in games.ancestors().take(4) {
            let [maze, nim] = &list(level).unwrap().into_games()[..] else { panic!("{level:?}") };
            assert_eq!((maze.name.as_str(), maze.file_name.to_str()), ("maze", Some("maze.kif")));
            assert_eq!(maze.path.clone().unwrap(), games.join("maze/v1/rules.kif"));
            assert!(nim.read().unwrap_err().to_string().contains("METADATA: missing field `rulesheet`"));
            assert_eq!(find(level, "maze").unwrap().path.unwrap(), games.join("maze/v1/rules.kif"));
        }
    }
}
