//! The difference between two versions of a sheet, and saving one in the form of the other's file.

use std::time::{Duration, Instant};

use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use serde::Deserialize;
use serde_json::{Value, json};
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};

/// After this, the difference is still right, but may not be the smallest.
const PATIENCE: Duration = Duration::from_secs(1);
const LINE_ENDS: [char; 2] = ['\r', '\n'];

#[derive(Deserialize)]
pub struct Versions {
    old: String,
    new: String,
}

/// The runs of lines that differ, each as its first line from 0 and the line after its last.
pub fn compare(Versions { old, new }: &Versions) -> Value {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.split('\n')));
    let changed = difference(&old, &new).into_iter().map(|it| it.as_tag_tuple()).filter(|it| it.0 != DiffTag::Equal);
    let changes = changed.map(|(_, old, new)| json!({ "old": [old.start, old.end], "new": [new.start, new.end] }));
    json!({ "changes": Vec::from_iter(changes) })
}

/// `text` with the encoding and the byte order mark of `file`.
///
/// A line that is in the file keeps its end, and a new one gets the file's commonest.
pub fn in_the_form_of(file: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark) = Encoding::for_bom(file).unwrap_or((UTF_8, 0));
    let old = encoding.decode_with_bom_removal(file).0;
    let (old_lines, old_ends) = lines_and_ends(&old);
    let count = |end: &&str| old_ends.iter().filter(|own| *own == end).count();
    let usual = ["\r", "\r\n", "\n"].into_iter().max_by_key(count).unwrap_or_default();

    let (lines, ends) = lines_and_ends(text);
    let mut ends: Vec<&str> = ends.iter().map(|end| if end.is_empty() { "" } else { usual }).collect();
    for (_, old, new) in difference(&old_lines, &lines).iter().map(DiffOp::as_tag_tuple) {
        for (end, old_end) in ends[new].iter_mut().zip(&old_ends[old]) {
            *end = if end.is_empty() || old_end.is_empty() { end } else { old_end };
        }
    }
    let mut saved = String::new();
    for (line, end) in lines.into_iter().zip(ends) {
        // An empty line would otherwise vanish into the end of the one before it.
        saved.extend([line, if line.is_empty() && end == "\n" && saved.ends_with('\r') { "\r" } else { end }]);
    }
    let unit = |unit: u16| if encoding == UTF_16BE { unit.to_be_bytes() } else { unit.to_le_bytes() };
    let body = if encoding == UTF_8 { saved.into_bytes() } else { saved.encode_utf16().flat_map(unit).collect() };
    [&file[..mark], &body].concat()
}

/// The last line has an empty end.
fn lines_and_ends(mut text: &str) -> (Vec<&str>, Vec<&str>) {
    let mut lines = Vec::new();
    while let Some(length) = text.find(LINE_ENDS) {
        let (line, rest) = text.split_at(length);
        let (end, rest) = rest.split_at(if rest.starts_with("\r\n") { 2 } else { 1 });
        lines.push((line, end));
        text = rest;
    }
    lines.into_iter().chain([(text, "")]).unzip()
}

fn difference(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + PATIENCE))
}
