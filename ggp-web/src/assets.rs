//! The page's files, which are part of the binary.

use ggp_arena::tournament::Report;

use crate::http::Response;

macro_rules! page {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = page! {
    "index.html" "icon.svg"
    "base.css" "board.css" "play.css" "rules.css"
    "api.js" "board.js" "clicks.js" "dom.js" "draft.js" "editor.js" "facts.js" "geometry.js" "history.js" "main.js"
    "match.js" "moves.js" "percepts.js" "pieces.js" "play.js" "players.js" "results.js" "rules.js" "stage.js"
    "status.js" "terms.js" "thought.js" "viewpoint.js" "why.js"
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
