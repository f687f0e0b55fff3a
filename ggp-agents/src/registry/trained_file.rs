//! The options `file` and `checksum`, by which an agent reads what `ggp train` wrote.

use ggp_compiler::trained::{LARGEST, TrainedFile, checksum, contents, damaged};
use ggp_runtime::{Declined, Start};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Options, Setting, TrainError};

/// The option that pins the contents of the option `file`.
pub(crate) const CHECKSUM: &str = "checksum";
pub(crate) const TOO_LARGE: TrainError = TrainError::TooLarge { most: LARGEST };

#[derive(Deserialize)]
struct Body<K> {
    knowledge: K,
}

pub(crate) fn settings() -> [Setting; 2] {
    [
        Setting::file("file", "What `ggp train` wrote for this agent and game, in place of learning at the start"),
        Setting::count(CHECKSUM, 0, 0..=u64::MAX, "Refuse the file unless it has this checksum; 0 takes any")
            .needs("file", &["FILE"]),
    ]
}

/// The text of a file.
pub(crate) fn write(agent: &str, start: &Start, knowledge: &impl Serialize) -> Result<String, TrainError> {
    let knowledge = serde_json::to_string(knowledge).expect("it has no map, so it is JSON");
    TrainedFile::write(agent, start.game.rules(), &knowledge).ok_or(TOO_LARGE)
}

/// What `adopt` makes of the knowledge in the option `file`, if that is given. It says what is wrong if it cannot.
pub(crate) fn read<K: DeserializeOwned, T>(
    agent: &str,
    start: &Start,
    options: &Options,
    adopt: impl FnOnce(K) -> Result<T, &'static str>,
) -> Result<Option<T>, Declined> {
    read_with(options, |bytes| {
        let file = TrainedFile::open(agent, bytes)?;
        file.is_for(start.game.rules())?;
        let Body { knowledge } = serde_json::from_str(&file.text).map_err(damaged)?;
        adopt(knowledge).map_err(damaged)
    })
}

/// What `parse` makes of the bytes of the option `file`, if that is given.
pub(crate) fn read_with<T>(
    options: &Options,
    parse: impl FnOnce(&[u8]) -> Result<T, String>,
) -> Result<Option<T>, Declined> {
    let Some(path) = options.file("file") else { return Ok(None) };
    let refuse = |fault| Declined::new(format!("the file `{}` {fault}", path.display()));
    let bytes = contents(path).map_err(|error| refuse(format!("cannot be read: {error}")))?;
    let pinned = options.count(CHECKSUM);
    if pinned != 0 && pinned != checksum(&bytes) {
        return Err(refuse(format!("has changed: its checksum is {}, not {pinned}", checksum(&bytes))));
    }
    parse(&bytes).map(Some).map_err(refuse)
}
