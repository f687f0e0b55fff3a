//! Faults and warnings as data, and the one place that turns them into text.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::OnceLock;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::rules::Span;

/// The most bytes of one line of the sheet that a message quotes.
const QUOTED_WIDTH: usize = 160;
/// The most lines of one span that a message quotes.
const QUOTED_LINES: usize = 12;
/// The most characters in a title, label or hint, which may hold names of any length.
const PHRASE_LENGTH: usize = 300;

/// A place in a sheet. It prints as `FILE:LINE:COLUMN`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The sheet's [name](crate::Sheet::name).
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// A sheet's name and decoded text: what spans point into.
#[derive(Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub(crate) fn new(name: &str, text: String) -> Self {
        Self { name: name.to_owned(), text, line_starts: OnceLock::new() }
    }

    /// Where `span` starts.
    pub(crate) fn location(&self, span: &Span) -> Location {
        let line = self.lines(span).next().expect("a span touches a line");
        let column = self.text[line.start..line.focus].chars().count() + 1;
        Location { file: self.name.clone(), line: line.number, column }
    }

    fn line_starts(&self) -> &[usize] {
        let breaks = self.text.match_indices('\n').map(|(at, _)| at + 1);
        self.line_starts.get_or_init(|| std::iter::once(0).chain(breaks).collect())
    }

    /// The line of a byte, from 1.
    pub(crate) fn line(&self, at: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= at)
    }

    /// The lines that `span` touches: at least one.
    fn lines(&self, span: &Span) -> impl Iterator<Item = QuotedLine> {
        let (starts, focus) = (self.line_starts(), boundary(&self.text, span.start));
        (self.line(focus)..=self.line(span.end.saturating_sub(1).max(focus))).map(move |number| {
            let (start, end) = (starts[number - 1], starts.get(number).map_or(self.text.len(), |next| next - 1));
            QuotedLine { number, start, focus: focus.max(start), end }
        })
    }
}

/// How grave a message is. It prints as `error` or `warning`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// The sheet cannot be used.
    Error,
    /// The sheet can be played, but may not mean what its author meant.
    Warning,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Error { "error" } else { "warning" })
    }
}

/// One thing to say about a sheet.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub is_about_percepts: bool,
    labels: Vec<(Span, String)>,
    context: Option<Span>,
    remarks: Vec<Remark>,
}

/// A line below the quoted text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Remark {
    Note(String),
    Help(String),
}

impl Diagnostic {
    pub(crate) fn error(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            is_about_percepts: false,
            labels: Vec::new(),
            context: None,
            remarks: Vec::new(),
        }
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    /// Marks it as one that changes what players are shown.
    pub(crate) fn about_percepts(self) -> Self {
        Self { is_about_percepts: true, ..self }
    }

    /// Points at a span. The first one is the diagnostic's place.
    pub(crate) fn at(mut self, span: Span, label: impl Into<String>) -> Self {
        self.labels.push((span, label.into()));
        self
    }

    /// Quotes the rest of a sentence too, without pointing at it.
    pub(crate) fn within(mut self, sentence: Span) -> Self {
        self.context = Some(sentence);
        self
    }

    pub(crate) fn note(mut self, text: impl Into<String>) -> Self {
        self.remarks.push(Remark::Note(text.into()));
        self
    }

    pub(crate) fn help(mut self, text: impl Into<String>) -> Self {
        self.remarks.push(Remark::Help(text.into()));
        self
    }

    /// Where in the text it is, unless it is about the whole sheet.
    pub(crate) fn place(&self) -> Option<usize> {
        self.labels.first().map(|(span, _)| span.start)
    }

    /// Its place as a file, a line and a column.
    pub(crate) fn location(&self, source: &Source) -> Option<Location> {
        Some(source.location(&self.labels.first()?.0))
    }

    pub(crate) fn remarks(&self) -> Vec<String> {
        let spelled = self.remarks.iter().map(|remark| match remark {
            Remark::Note(text) => format!("note: {text}"),
            Remark::Help(text) => format!("help: {text}"),
        });
        spelled.collect()
    }

    /// The message in rustc's style, without its severity. Its length does not depend on the sheet's.
    pub(crate) fn render(&self, source: Option<&Source>) -> String {
        let Some(source) = source else {
            return self.remarks().iter().fold(self.message.clone(), |text, remark| format!("{text}\n  = {remark}"));
        };
        let mut origin = Origin::path(&source.name);
        if let Some(Location { line, column, .. }) = self.location(source) {
            origin = origin.line(line).char_column(column);
        }
        let group = Group::with_title(Level::ERROR.no_name().primary_title(shorten(&self.message)))
            .element(origin)
            .elements(self.snippets(source))
            .elements(self.remarks.iter().map(|remark| match remark {
                Remark::Note(text) => Level::NOTE.message(shorten(text)),
                Remark::Help(text) => Level::HELP.message(shorten(text)),
            }));
        laid_out(group).join("\n")
    }

    /// The quoted lines alone.
    pub(crate) fn excerpt(&self, source: &Source) -> String {
        let mut lines = laid_out(Group::with_level(Level::ERROR).elements(self.snippets(source)));
        lines.retain(|line| line.trim() != "|");
        lines.join("\n")
    }

    /// One snippet for each run of neighbouring lines. They are cut out here, as a sheet may be one huge line.
    fn snippets(&self, source: &Source) -> Vec<Snippet<'static, Annotation<'static>>> {
        let mut lines = BTreeMap::new();
        for span in self.labels.iter().map(|(span, _)| span).chain(&self.context) {
            for line in source.lines(span).take(QUOTED_LINES) {
                lines.entry(line.number).or_insert(line);
            }
        }
        let lines: Vec<QuotedLine> = lines.into_values().collect();
        lines
            .chunk_by(|above, below| above.number + 1 == below.number)
            .map(|run| self.snippet(&source.text, run))
            .collect()
    }

    fn snippet(&self, text: &str, run: &[QuotedLine]) -> Snippet<'static, Annotation<'static>> {
        let (mut quoted, mut annotations) = (String::new(), Vec::new());
        for line in run {
            let shown = line.shown(text);
            quoted += if shown.start > line.start { "..." } else { "" };
            let moved = |at: usize| boundary(text, at.clamp(shown.start, shown.end)) - shown.start + quoted.len();
            for (index, (span, label)) in self.labels.iter().enumerate() {
                if (shown.start..=shown.end).contains(&span.start) {
                    let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
                    annotations
                        .push(kind.span(moved(span.start)..moved(span.end.max(span.start))).label(shorten(label)));
                }
            }
            quoted += &text[shown.clone()];
            quoted += if shown.end < line.end { "...\n" } else { "\n" };
        }
        quoted.pop();
        Snippet::source(quoted).line_start(run[0].number).fold(false).annotations(annotations)
    }
}

fn laid_out(group: Group<'_>) -> Vec<String> {
    let rendered = Renderer::plain().term_width(2 * QUOTED_WIDTH).render(&[group]);
    // A snippet with a path would count columns in the clipped line. One without gets an empty heading instead.
    let mut snippets = 0;
    let lines = rendered.lines().map(str::trim_end).filter_map(|line| match line.trim_start() {
        ":::" => {
            snippets += 1;
            (snippets > 1).then_some("...")
        }
        _ => Some(line),
    });
    lines.map(str::to_owned).collect()
}

/// A line of the text, with the byte on it that must stay in view.
struct QuotedLine {
    number: usize,
    start: usize,
    focus: usize,
    end: usize,
}

impl QuotedLine {
    fn shown(&self, text: &str) -> Span {
        let centred = self.focus.saturating_sub(QUOTED_WIDTH / 2).min(self.end.saturating_sub(QUOTED_WIDTH));
        let start = centred.max(self.start);
        boundary(text, start)..boundary(text, self.end.min(start + QUOTED_WIDTH))
    }
}

/// The last start of a character at or before `at`.
fn boundary(text: &str, at: usize) -> usize {
    (0..=at.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

/// Drops the middle of a long phrase, which keeps the words on both sides of a long name.
fn shorten(phrase: &str) -> String {
    if phrase.len() <= PHRASE_LENGTH {
        return phrase.to_owned();
    }
    let (head, tail) = (boundary(phrase, PHRASE_LENGTH / 2), boundary(phrase, phrase.len() - PHRASE_LENGTH / 2));
    format!("{}...{}", &phrase[..head], &phrase[tail..])
}
