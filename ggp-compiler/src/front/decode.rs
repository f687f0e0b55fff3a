//! Bytes to text.

/// UTF-8, or UTF-16 if a byte order mark says so. A byte that fits neither becomes U+FFFD, which only a comment may hold.
pub(crate) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// Drops the byte order mark, and ends every line with `\n`.
pub(crate) fn normalise(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}
