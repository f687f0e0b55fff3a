//! The one file that the page may read and write.

use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use ggp_compiler::Sheet;
use ggp_compiler::output::{FileKind, OutputFile};
use serde::Deserialize;
use serde_json::json;

use crate::http::{Refusal, Reply, Status};
use crate::{changes, lock};

/// Half of a request's limit, which leaves room for JSON's escapes.
const MOST_BYTES: usize = 2 << 20;
/// A sheet that is being mended may hold anything. Its revision shows that it is still what the page was given.
const EDITED: FileKind = FileKind::new("the sheet in the editor", |_| true);

/// What a sheet that does not exist yet starts from, and the revision of that.
const TEMPLATE: &str = include_str!("template.kif");
const UNWRITTEN: &str = "unwritten";

/// A rule sheet's file.
pub struct Document {
    pub(crate) name: String,
    /// With links resolved, so that saving replaces the file and not a link to it.
    path: PathBuf,
    saving: Mutex<()>,
    /// Whether the file has not been there since the server started.
    is_new: AtomicBool,
}

/// What the page believes of the file. The path is only compared, in case the server was restarted with another.
#[derive(Deserialize)]
pub struct Known {
    path: String,
    revision: String,
}

#[derive(Deserialize)]
pub struct Save {
    #[serde(flatten)]
    known: Known,
    text: String,
}

impl Document {
    /// The sheet may have any faults, since the page is where they are mended.
    ///
    /// A `.kif` file that does not exist starts from a template, and is made when the page saves it.
    pub fn open(path: &Path) -> Result<Self, String> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let cannot_read = |cause| format!("cannot read {}: {cause}", path.display());
        let is_new = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("kif"))
            && path.symlink_metadata().is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
        let full = match is_new {
            true => Path::new(".").join(path).with_file_name("").canonicalize().map(|it| it.join(&name)),
            false => path.canonicalize(),
        };
        let document = Self { name, path: full.map_err(cannot_read)?, saving: Mutex::default(), is_new: is_new.into() };
        if !is_new {
            document.bytes().map_err(cannot_read)?;
        }
        Ok(document)
    }

    pub(crate) fn identity(&self) -> String {
        self.path.display().to_string()
    }

    /// The revision on disk, with the text if the page does not have it.
    pub(crate) fn read(&self, known: &Known) -> Reply {
        self.check_identity(known)?;
        let (revision, bytes) = match self.bytes() {
            Ok(bytes) => (revision(&bytes), bytes),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound && self.is_new.load(Ordering::Relaxed) => {
                (UNWRITTEN.to_owned(), TEMPLATE.into())
            }
            Err(cause) => return Err(self.trouble("read", &cause)),
        };
        let text = (revision != known.revision).then(|| Sheet::decode(&bytes));
        Ok(json!({ "revision": revision, "text": text, "exists": revision != UNWRITTEN }))
    }

    /// Replaces the file in one step, unless it has changed since the page saw it.
    pub(crate) fn save(&self, Save { known, text }: &Save) -> Reply {
        self.check_identity(known)?;
        let _saving = lock(&self.saving);
        let old = match self.bytes() {
            Ok(old) if revision(&old) != known.revision => {
                return Err(Refusal::new(Status::Conflict, format_args!("{} has changed on disk", self.name)));
            }
            Ok(old) if Sheet::decode(&old).contains(char::REPLACEMENT_CHARACTER) && str::from_utf8(&old).is_err() => {
                let cause =
                    "it has characters that are not in UTF-8, and would be lost; save it as UTF-8 in another editor";
                return Err(self.trouble("write", &io::Error::other(cause)));
            }
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(self.trouble("read", &cause)),
            old => old.unwrap_or_default(),
        };
        let new = changes::in_the_form_of(&old, text);
        self.replace(&new).map_err(|cause| self.trouble("write", &cause))?;
        self.is_new.store(false, Ordering::Relaxed);
        Ok(json!({ "revision": revision(&new) }))
    }

    fn check_identity(&self, known: &Known) -> Result<(), Refusal> {
        let other = || Refusal::new(Status::Forbidden, format_args!("ggp web now serves another file, {}", self.name));
        (known.path == self.identity()).then_some(()).ok_or_else(other)
    }

    fn bytes(&self) -> io::Result<Vec<u8>> {
        // Opening a pipe would wait for a writer.
        if !fs::metadata(&self.path)?.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        self.is_new.store(false, Ordering::Relaxed);
        let mut bytes = Vec::new();
        File::open(&self.path)?.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        check_size(&bytes).map(|()| bytes)
    }

    fn replace(&self, bytes: &[u8]) -> io::Result<()> {
        check_size(bytes)?;
        let written = OutputFile::claim(&self.path, EDITED, &[]).and_then(|file| file.write(bytes));
        written.map_err(|error| io::Error::other(error.cause))
    }

    fn trouble(&self, verb: &str, cause: &io::Error) -> Refusal {
        Refusal::faulty(format_args!("cannot {verb} {}: {cause}", self.name))
    }
}

fn check_size(bytes: &[u8]) -> io::Result<()> {
    let large = || io::Error::other(format!("it is larger than the page's limit of {} MiB", MOST_BYTES >> 20));
    (bytes.len() <= MOST_BYTES).then_some(()).ok_or_else(large)
}

/// A short name for some contents.
pub fn revision(contents: &(impl Hash + ?Sized)) -> String {
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(contents))
}
