//! The page's files, which are part of the binary.

use ggp_arena::tournament::Report;

use crate::http::Response;

macro_rules! page {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = page! {
    "index.html" "icon.svg"
    "base.css" "board.css" "panels.css" "play.css" "rules.css"
    "address.js" "advice.js" "api.js" "board.js" "caption.js" "chart.js" "clicks.js" "colours.js" "difference.js"
    "dom.js" "draft.js" "editor.js" "facts.js" "geometry.js" "glyphs.js" "graph.js" "history.js" "keeper.js"
    "library.js" "main.js" "marks.js" "match.js" "moves.js" "percepts.js" "pieces.js" "play.js" "players.js"
    "results.js" "roster.js" "roving.js" "rules.js" "saving.js" "seat.js" "shapes.js" "sheets.js" "stage.js" "status.js"
    "step.js" "storage.js" "terms.js" "thought.js" "training.js" "viewpoint.js" "why.js"
};

pub fn find(path: &str) -> Option<Response> {
    let name = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (_, text) = FILES.iter().chain(&[("report.css", Report::CSS)]).find(|(known, _)| *known == name)?;
    let media_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html",
        "css" => "text/css",
        "svg" => "image/svg+xml",
        _ => "text/javascript",
    };
    Some(Response::text(media_type, text))
}
