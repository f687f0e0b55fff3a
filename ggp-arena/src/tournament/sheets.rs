//! Finding rule sheets: bundled ones, files, plain folders, and the layout of ggp.org's repositories.

use std::path::Path;

use ggp_compiler::Sheet;
use ggp_compiler::folder::{self, ListedGame, Listing};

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
    } else if let Some(game) = collection.and_then(|folder| folder::find(folder, text)) {
        Ok(Source::Game(listed(game)))
    } else if let Some(bundled) = ggp_games::find(text) {
        let sheet = Sheet::parse(&format!("{text}.kif"), bundled.rules).map_err(|error| error.reason());
        Ok(Source::Game(Found { name: text.to_owned(), sheet }))
    } else if path.is_dir() {
        in_folder(&path)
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

fn in_file(path: &Path) -> Found {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    Found { name, sheet: Sheet::read(path).map_err(|error| error.reason()) }
}

fn in_folder(path: &Path) -> Result<Source, String> {
    match folder::list(path).map_err(|error| error.reason())? {
        Listing::Game(game) => Ok(Source::Game(listed(game))),
        Listing::Games(games) if games.is_empty() => Err(folder::describe_empty(path)),
        Listing::Games(games) => Ok(Source::Folder(games.into_iter().map(listed).collect())),
    }
}

fn listed(game: ListedGame) -> Found {
    Found { sheet: game.read().map_err(|error| error.reason()), name: game.name }
}
