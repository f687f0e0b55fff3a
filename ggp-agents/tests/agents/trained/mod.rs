//! The players that learn, and their files.

mod chinook;
mod files;
mod learners;
mod network;

use std::sync::Arc;

use ggp_agents::Spec;
use ggp_runtime::{Game, Limits};
use tempfile::NamedTempFile;

/// Each role in turn takes one of the tokens. Whoever ends with more of the three gold ones wins, so the first role
/// should. The rules give no score until the end.
const GRAB: &str = "
    (role a) (role b) (rival a b) (rival b a) (init (turn a)) (init (left 9))
    (token 1 gold) (token 2 gold) (token 3 gold)
    (token 4 tin) (token 5 tin) (token 6 tin) (token 7 tin) (token 8 tin) (token 9 tin)
    (less 9 8) (less 8 7) (less 7 6) (less 6 5) (less 5 4) (less 4 3) (less 3 2) (less 2 1) (less 1 0)
    (<= (gone ?t) (true (has ?t ?metal ?r)))
    (<= (legal ?r (take ?t)) (true (turn ?r)) (token ?t ?metal) (not (gone ?t)))
    (<= (legal ?r wait) (rival ?r ?other) (true (turn ?other)))
    (<= (next (has ?t ?metal ?r)) (does ?r (take ?t)) (token ?t ?metal))
    (<= (next (has ?t ?metal ?r)) (true (has ?t ?metal ?r)))
    (<= (next (turn ?other)) (true (turn ?r)) (rival ?r ?other))
    (<= (next (left ?m)) (true (left ?n)) (less ?n ?m))
    (<= terminal (true (left 0)))
    (<= (rich ?r) (true (has ?t gold ?r)) (true (has ?u gold ?r)) (distinct ?t ?u))
    (<= (goal ?r 100) terminal (rich ?r))
    (<= (goal ?r 0) terminal (role ?r) (not (rich ?r)))";

fn train(spec: &str, game: &Arc<dyn Game>, states: u64) -> String {
    spec.parse::<Spec>().unwrap().train(Arc::clone(game), &Limits::playouts(states), 1, |_| {}).unwrap()
}

fn saved(text: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

fn with_file(spec: &str, file: &NamedTempFile) -> String {
    format!("{spec}{}file={}", if spec.contains(':') { ',' } else { ':' }, file.path().display())
}
