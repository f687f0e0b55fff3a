//! The tournaments' files, which the page knows by number and only reads.

use std::path::PathBuf;

use ggp_arena::tournament::{Error, Results};
use serde::Deserialize;
use serde_json::json;

use crate::http::{Refusal, Reply, Status};

/// The matches in one reply.
const PAGE: u32 = 25;

#[derive(Deserialize)]
pub struct Listed {
    results: usize,
    game: Option<String>,
    #[serde(default)]
    page: u32,
}

#[derive(Deserialize)]
pub struct Chosen {
    results: usize,
    id: String,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::faulty(error)
    }
}

pub fn report(files: &[PathBuf], Listed { results, game, page }: &Listed) -> Reply {
    let results = open(files, *results)?;
    let report = results.report(None)?;
    let mut matches = results.matches(game.as_deref(), page.saturating_mul(PAGE), PAGE + 1)?;
    let more = matches.len() > PAGE as usize;
    matches.truncate(PAGE as usize);
    let mut games: Vec<_> = report.games.iter().filter_map(|row| row.game.as_ref()).collect();
    games.sort_unstable();
    games.dedup();
    Ok(json!({ "html": report.html_fragment(), "games": games, "matches": matches, "more": more }))
}

pub fn replay(files: &[PathBuf], Chosen { results, id }: &Chosen) -> Reply {
    let replay = open(files, *results)?.replay(id)?;
    let replay = replay.ok_or_else(|| Refusal::new(Status::NotFound, "these results have no such match"))?;
    Ok(json!({ "match": replay.listing, "text": replay.rules, "line": replay.moves, "lapses": replay.lapses }))
}

fn open(files: &[PathBuf], number: usize) -> Result<Results, Refusal> {
    let unknown = || Refusal::new(Status::Forbidden, "ggp web was not started with these results");
    Ok(Results::open_read_only(files.get(number).ok_or_else(unknown)?)?)
}
