//! The files of `ggp train`: JSON whose first line says what it is for, and whose second holds the knowledge.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use ggp_runtime::{Declined, Start};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Options, Setting, TrainError};

const FORMAT: &str = "ggp-trained";
const VERSION: u64 = 1;
const LARGEST: u64 = 64 << 20;
/// The option that pins the contents of the option `file`.
pub(crate) const CHECKSUM: &str = "checksum";

/// What every version begins with.
#[derive(Deserialize)]
struct Label {
    format: String,
    version: u64,
}

#[derive(Deserialize)]
struct Header {
    agent: String,
    /// The [`fingerprint`] of the rules.
    game: String,
    /// Of all that follows the first line.
    sha256: String,
}

#[derive(Deserialize)]
struct Body<K> {
    knowledge: K,
}

pub(crate) fn settings() -> [Setting; 2] {
    [
        Setting::file("file", "What `ggp train` wrote for this agent and game, in place of learning at the start"),
        Setting::count(CHECKSUM, 0, 0..=u64::MAX, "Refuse the file unless it has this checksum; 0 takes any"),
    ]
}

/// The text of a file.
pub(crate) fn write(agent: &str, start: &Start, knowledge: &impl Serialize) -> Result<String, TrainError> {
    let body = format!(r#""knowledge":{}}}"#, serde_json::to_string(knowledge).expect("it has no map, so it is JSON"));
    let (game, sha256) = (fingerprint(start.game.rules()), sha256(&body));
    let header =
        format!(r#""format":"{FORMAT}","version":{VERSION},"agent":"{agent}","game":"{game}","sha256":"{sha256}""#);
    let text = format!("{{{header},\n{body}\n");
    if text.len() as u64 > LARGEST { Err(TrainError::TooLarge { most: LARGEST }) } else { Ok(text) }
}

/// What `adopt` makes of the knowledge in the option `file`, if that is given. It says what is wrong if it cannot.
pub(crate) fn read<K: DeserializeOwned, T>(
    agent: &str,
    start: &Start,
    options: &Options,
    adopt: impl FnOnce(K) -> Result<T, &'static str>,
) -> Result<Option<T>, Declined> {
    let Some(path) = options.file("file") else { return Ok(None) };
    let refuse = |fault| Declined::new(format!("the file `{}` {fault}", path.display()));
    let bytes = contents(path).map_err(|error| refuse(format!("cannot be read: {error}")))?;
    let pinned = options.count(CHECKSUM);
    if pinned != 0 && pinned != checksum(&bytes) {
        return Err(refuse(format!("has changed: its checksum is {}, not {pinned}", checksum(&bytes))));
    }
    let knowledge = parse(agent, start.game.rules(), &String::from_utf8_lossy(&bytes)).map_err(refuse)?;
    adopt(knowledge).map(Some).map_err(|fault| refuse(damaged(fault)))
}

fn damaged(fault: impl std::fmt::Display) -> String {
    format!("is damaged: {fault}")
}

fn parse<K: DeserializeOwned>(agent: &str, rules: &str, text: &str) -> Result<K, String> {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    let first = format!("{}}}", first.trim_end().trim_end_matches([',', '}']));
    match serde_json::from_str(&first) {
        Ok(Label { format, version: VERSION }) if format == FORMAT => {}
        Ok(Label { format, version }) if format == FORMAT => {
            return Err(format!("has version {version}, and this release reads version {VERSION}"));
        }
        _ if text.contains(FORMAT) => return Err(damaged("its first line is not as `ggp train` wrote it")),
        _ => return Err("was not written by `ggp train`".to_owned()),
    }
    let header: Header = serde_json::from_str(&first).map_err(damaged)?;
    if header.sha256 != sha256(rest.trim_end()) {
        Err(damaged("its contents do not fit their hash"))
    } else if header.agent != agent {
        Err(format!("is for the agent `{}`, not `{agent}`", header.agent.escape_debug()))
    } else if header.game != fingerprint(rules) {
        Err("was trained on another game, or on other rules for this one".to_owned())
    } else {
        serde_json::from_str(text).map(|Body { knowledge }| knowledge).map_err(damaged)
    }
}

/// The bytes of a file, if it is a plain one of a likely size. A pipe could keep the match waiting for ever.
pub(crate) fn contents(path: &Path) -> io::Result<Vec<u8>> {
    let (metadata, mut bytes) = (fs::metadata(path)?, Vec::new());
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    if metadata.len() > LARGEST {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", LARGEST >> 20)));
    }
    fs::File::open(path)?.take(LARGEST).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The first six bytes of the SHA-256, as a number.
pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    Sha256::digest(bytes)[..6].iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn sha256(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}

/// A hash of the rules that ignores spacing, letter case and comments after `;`.
fn fingerprint(rules: &str) -> String {
    let code: Vec<&str> = rules.split(['\n', '\r']).filter_map(|line| line.split(';').next()).collect();
    let spaced = code.join(" ").to_lowercase().replace('(', " ( ").replace(')', " ) ");
    sha256(&spaced.split_whitespace().collect::<Vec<_>>().join(" "))
}
