//! The tournaments' files, which the page knows by number and only reads.

use std::path::PathBuf;

use ggp_arena::tournament::{Error, MatchFilter, Results};
use serde::Deserialize;
use serde_json::json;

use crate::http::{Refusal, Reply, Status};

/// The matches in one reply.
const PAGE: u32 = 25;

#[derive(Deserialize)]
pub struct Listed {
    results: usize,
    #[serde(flatten)]
    filter: MatchFilter,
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

pub fn report(files: &[PathBuf], Listed { results, filter, page }: &Listed) -> Reply {
    let results = open(files, *results)?;
    let report = results.report(None)?;
    let first = page.saturating_mul(PAGE);
    let found = results.find_matches(filter, first, PAGE)?;
    Ok(json!({
        "html": report.html_fragment(),
        "games": found.games,
        "agents": found.agents,
        "matches": found.matches,
        "first": first,
        "size": PAGE,
        "total": found.total,
        "more": found.total > first.saturating_add(PAGE),
    }))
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
