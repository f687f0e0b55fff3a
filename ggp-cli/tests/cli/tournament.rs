use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use ggp_runtime::Rng;
use rusqlite::Connection;
use rusqlite::types::Value;
use tempfile::TempDir;

use crate::{Run, command, ggp, run};

const TOURNAMENT: &str = "games = ['tictactoe', 'light-cycles', 'eight-puzzle']
agents = ['default', 'uct', 'random']\nmatches = 16\nplayouts = 20\nmax-steps = 12\nseed = 3";
const MATCHES: usize = 3 * 3 * 16;

fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("t.toml"), TOURNAMENT).unwrap();
    folder
}

fn tournament(folder: &TempDir, arguments: &[&str]) -> Command {
    let mut command = command(&[&["tournament"], arguments].concat());
    command.current_dir(folder);
    command
}

#[track_caller]
fn finish(folder: &TempDir, arguments: &[&str]) -> Run {
    let run = run(&mut tournament(folder, arguments), b"");
    assert_eq!(run.status, 0, "{run:?}");
    run
}

fn rows(folder: &TempDir, table: &str) -> rusqlite::Result<Vec<Vec<Value>>> {
    let values = |row: &rusqlite::Row| Ok((0..).map_while(|column| row.get(column).ok()).collect());
    let database = Connection::open(folder.path().join("t.sqlite"))?;
    database.prepare(&format!("SELECT * FROM {table}"))?.query_map([], values)?.collect()
}

#[track_caller]
fn assert_same_as_undisturbed(disturbed: &TempDir) {
    let calm = folder();
    finish(&calm, &["t.toml", "--jobs", "1"]);
    assert_eq!(rows(&calm, "matches").unwrap().len(), MATCHES);
    for table in ["settings", "plan", "games", "agents", "matches", "seats", "moves", "failures"] {
        assert!(rows(disturbed, table).unwrap() == rows(&calm, table).unwrap(), "{table} differs");
    }
}

/// Starts a run and kills it. False if it came to its report first.
fn interrupt(folder: &TempDir, rng: &mut Rng) -> bool {
    let written = || fs::metadata(folder.path().join("t.sqlite")).and_then(|file| file.modified()).ok();
    let mut child = tournament(folder, &["t.toml", "--jobs", "3"]).spawn().unwrap();
    // Paced by the run's own writes, so that the kills land in mid-run on a slow machine and on a fast one.
    for _ in 0..=rng.below(5) {
        let before = written();
        while written() == before && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_micros(200));
        }
    }
    thread::sleep(Duration::from_micros(rng.below(4000) as u64));
    child.kill().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(!String::from_utf8_lossy(&output.stderr).contains("error"), "{output:?}");
    output.stdout.is_empty()
}

#[test]
fn twenty_kills_change_no_row() {
    let (mut rng, mut kills) = (Rng::new(1), 0);
    // A tournament that ends too soon is followed by another, which takes the kills that are left.
    for _ in 0..40 {
        let folder = folder();
        kills += (kills..20).take_while(|_| interrupt(&folder, &mut rng)).count();
        finish(&folder, &["t.toml"]);
        assert_same_as_undisturbed(&folder);
        if kills == 20 {
            return;
        }
    }
    panic!("only {kills} kills met a live run");
}

#[test]
fn options_replace_the_files_seed_and_choose_the_instructions() {
    let folder = folder();
    fs::write(folder.path().join("t.toml"), TOURNAMENT.replace("seed = 3", "seed = 4")).unwrap();
    finish(&folder, &["t.toml", "--seed", "3", "--simd", "portable"]);
    assert_same_as_undisturbed(&folder);
}

#[test]
fn two_runs_at_once_record_each_match_once() {
    let folder = folder();
    thread::scope(|scope| (0..2).for_each(|_| drop(scope.spawn(|| finish(&folder, &["t.toml"])))));
    assert_same_as_undisturbed(&folder);
}

#[test]
#[cfg(unix)]
fn a_full_disk_is_an_error_and_loses_no_match() {
    let folder = folder();
    // With the signal ignored, a write past the limit fails as it does on a full disk. A block has 512 bytes.
    let script = r#"trap '' XFSZ; ulimit -f 200; exec "$0" tournament t.toml"#;
    let mut limited = Command::new("sh");
    limited.args(["-c", script, env!("CARGO_BIN_EXE_ggp")]).current_dir(&folder);
    limited
        .stdin(std::process::Stdio::piped())
        .stdout(std::process::Stdio::piped())
        .stderr(std::process::Stdio::piped());
    run(&mut limited, b"").assert_fails(1, "the recorded matches are safe");
    let kept = rows(&folder, "matches").unwrap().len();
    assert!(0 < kept && kept < MATCHES, "{kept}");
    assert!(finish(&folder, &["t.sqlite"]).stdout.starts_with(&format!("{kept} of {MATCHES} matches played")));
    assert!(finish(&folder, &["t.toml"]).stderr.starts_with(&format!("{} matches to play", MATCHES - kept)));
    assert_same_as_undisturbed(&folder);
}

#[test]
fn the_example_runs_and_its_results_alone_give_the_same_report() {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/tournament.toml");
    let folder = TempDir::new().unwrap();
    let report = finish(&folder, &[example.to_str().unwrap(), "--results", "r.db"]).stdout;
    assert!(report.starts_with("240 of 240 matches played") && report.contains("H1 accepted"), "{report}");
    assert_eq!(finish(&folder, &["r.db"]).output(), report);
    assert!(finish(&folder, &["r.db", "--format", "csv"]).output().starts_with("game,agent,"));
    let reversed = finish(&folder, &["r.db", "--json", "--sprt", "random", "uct", "--elo0", "-50"]).output();
    assert_eq!(serde_json::from_str::<serde_json::Value>(&reversed).unwrap()["sprt"]["verdict"], "H0");
    run(&mut tournament(&folder, &["r.db", "--sprt", "uct", "nobody"]), b"").assert_fails(2, "names `nobody`");
}

#[test]
fn bad_files_are_status_1_and_create_nothing() {
    let folder = folder();
    ggp(&["tournament", "absent.toml"], "").assert_fails(1, "cannot read absent.toml");
    run(&mut tournament(&folder, &["t.toml", "--report"]), b"").assert_fails(1, "t.sqlite: cannot open");
    fs::write(folder.path().join("t.toml"), TOURNAMENT.replace("'uct'", "'utc'")).unwrap();
    run(&mut tournament(&folder, &["t.toml"]), b"").assert_fails(1, "error: t.toml:2:22: there is no agent `utc`");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn names_are_found_in_the_folder_of_games_before_the_bundled_ones() {
    let folder = folder();
    let sheet = |goal| format!("(role r) (legal r go) (next over) (<= terminal (true over)) (goal r {goal})");
    fs::create_dir_all(folder.path().join("own/games/keyed")).unwrap();
    for (path, text) in [
        ("own/nim.gdl", sheet(7)),
        ("own/games/keyed/METADATA", r#"{"rulesheet": "rules.kif"}"#.to_owned()),
        ("own/games/keyed/rules.kif", sheet(9)),
        (
            "t.toml",
            "games = ['nim', 'keyed', 'eight-puzzle']\nagents = ['legal']\nmatches = 1\nplayouts = 1".to_owned(),
        ),
    ] {
        fs::write(folder.path().join(path), text).unwrap();
    }
    let failure = |arguments: &[&str], cause| run(&mut tournament(&folder, arguments), b"").assert_fails(1, cause);
    failure(&["t.toml", "--games", "absent"], "cannot read absent");
    failure(&["t.toml", "--games", "."], "t.toml:1:17: there is no game `keyed` in .");
    let report = finish(&folder, &["t.toml", "--games", "own", "--json"]).stdout;
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    let goal = |game| &report["games"].as_array().unwrap().iter().find(|row| row["game"] == game).unwrap()["mean_goal"];
    assert_eq!([goal("nim"), goal("keyed"), &report["played"]].map(|value| value.as_f64()), [7.0, 9.0, 3.0].map(Some));
}

#[test]
fn an_agent_is_redone_or_dropped_and_tables_are_split() {
    let folder = folder();
    fs::write(folder.path().join("t.toml"), TOURNAMENT.replace("16", "2").replace("'default'", "'legal'")).unwrap();
    finish(&folder, &["t.toml"]);
    assert!(finish(&folder, &["t.toml", "--redo", "uct"]).stderr.starts_with("10 matches to play"));
    let table = finish(&folder, &["t.sqlite", "--by", "game,role", "--format", "latex"]).stdout;
    assert!(table.contains("\\begin{tabular}{lllrrrrrrrr}") && table.contains("playouts a move"), "{table}");
    run(&mut tournament(&folder, &["t.sqlite", "--redo", "uct"]), b"").assert_fails(2, "needs the tournament's TOML");
    run(&mut tournament(&folder, &["t.toml", "--drop", "utc"]), b"").assert_fails(1, "`utc` is not an agent");
    for delete in ["--redo", "--drop"] {
        let arguments = ["t.toml", delete, "legal", "--sprt", "uct", "nobody"];
        run(&mut tournament(&folder, &arguments), b"").assert_fails(2, "cannot be used with");
    }
    assert!(finish(&folder, &["t.toml", "--drop", "uct"]).stdout.starts_with("8 of 8 matches played"));
}
