//! The files of `ggp train`: JSON whose first line says what it is for, and whose second holds the knowledge.
//!
//! A fault is given as the end of a sentence that begins with the file's name.

use std::fmt::Display;
use std::fs;
use std::io::{self, Read};
use std::path::Path;

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::front;

const FORMAT: &str = "ggp-trained";
const VERSION: u64 = 1;
/// The most bytes of a file.
pub const LARGEST: u64 = 64 << 20;

/// A file whose first line has been checked.
pub struct TrainedFile {
    /// All of it, as one JSON object with the key `knowledge`.
    pub text: String,
    /// The [`fingerprint`] of the rules.
    game: String,
}

impl TrainedFile {
    /// The text of a file for `knowledge`, which is one line of JSON. `None` if it would be too large to read back.
    pub fn write(agent: &str, rules: &str, knowledge: &str) -> Option<String> {
        let body = format!(r#""knowledge":{knowledge}}}"#);
        let (agent, game, sha256) = (Value::from(agent), fingerprint(rules), sha256(&body));
        let header =
            format!(r#""format":"{FORMAT}","version":{VERSION},"agent":{agent},"game":"{game}","sha256":"{sha256}""#);
        Some(format!("{{{header},\n{body}\n")).filter(|text| text.len() as u64 <= LARGEST)
    }

    /// Checks that `bytes` are a whole file for `agent`.
    pub fn open(agent: &str, bytes: &[u8]) -> Result<Self, String> {
        let text = front::decode(bytes);
        let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
        let header: Value =
            serde_json::from_str(&format!("{}}}", first.trim_end().trim_end_matches([',', '}']))).unwrap_or_default();
        match header["version"].as_u64().filter(|_| header["format"] == FORMAT) {
            Some(VERSION) => {}
            Some(version) => return Err(format!("has version {version}, and this release reads version {VERSION}")),
            None if text.contains(FORMAT) => return Err(damaged("its first line is not as `ggp train` wrote it")),
            None => return Err("was not written by `ggp train`".to_owned()),
        }
        let field = |key: &str| header[key].as_str().ok_or_else(|| damaged(format_args!("missing field `{key}`")));
        if field("sha256")? != sha256(rest.trim_end()) {
            Err(damaged("its contents do not fit their hash"))
        } else if field("agent")? != agent {
            Err(format!("is for the agent `{}`, not `{agent}`", field("agent")?.escape_debug()))
        } else {
            Ok(Self { game: field("game")?.to_owned(), text })
        }
    }

    /// Checks that it was trained on these very rules, but for spacing, letter case and comments.
    pub fn is_for(&self, rules: &str) -> Result<(), String> {
        let fault = "was trained on another game, or on other rules for this one";
        if self.game == fingerprint(rules) { Ok(()) } else { Err(fault.to_owned()) }
    }
}

/// Says that a file is damaged.
pub fn damaged(fault: impl Display) -> String {
    format!("is damaged: {fault}")
}

/// The bytes of a file, if it is a plain one of a likely size. A pipe could keep a match waiting for ever.
pub fn contents(path: &Path) -> io::Result<Vec<u8>> {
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
pub fn checksum(bytes: &[u8]) -> u64 {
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
