//! Going on from a results file.

use std::fs;

use ggp_agents::Registry;
use ggp_arena::tournament::{Results, Venue};

use super::{Folder, THREE_ROLES, assert_fails};

const SMALL: &str =
    "games = ['nim', 'own.kif']\nagents = [{ name = 'a', from = 'uct' }, 'random']\nmatches = 2\nplayouts = 9";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("own.kif", THREE_ROLES);
    folder
}

#[test]
fn growing_a_tournament_is_the_same_as_starting_large() {
    let large =
        SMALL.replace("'nim'", "'tictactoe', 'nim'").replace("'random'", "'random', 'legal'").replace("= 2", "= 3");
    let (grown, direct) = (folder(), folder());
    assert_eq!(grown.run(SMALL).unwrap().played, 4);
    assert_eq!(grown.run(&large).unwrap().played, 27);
    direct.run(&large).unwrap();
    assert_eq!(grown.dump(), direct.dump());
    assert_eq!(grown.run(SMALL).unwrap().played, 27, "shrinking it loses nothing");
}

#[test]
fn what_would_mix_unlike_matches_is_refused_and_changes_nothing() {
    let folder = folder();
    folder.run(SMALL).unwrap();
    let before = folder.dump();
    for (toml, complaint) in [
        (SMALL.replace('9', "10"), "`playouts` is 9 in these results, but 10 in this run"),
        (format!("{SMALL}\nseed = 4"), "`seed` is 0 in these results, but 4 in this run"),
        (format!("{SMALL}\nplay-clock = 1"), "`play-clock` is not set in these results, but 1.0 in this run"),
        (SMALL.replace("'uct'", "'uct:c=1'"), "`a` is `uct` in these results, but `uct:c=1` in this run"),
    ] {
        assert_fails(folder.run(&toml), complaint);
    }
    for edited in [&THREE_ROLES.replace("90", "91"), "(role a"] {
        folder.write("own.kif", edited);
        assert_fails(folder.run(SMALL), "the sheet of `own` differs");
    }
    assert_eq!(folder.dump(), before);
}

#[test]
fn a_run_cannot_record_into_a_file_that_another_has_taken_over() {
    let folder = folder();
    let plan = folder.plan(SMALL).unwrap();
    let mut results = Results::prepare(plan.results_path(), &plan).unwrap();
    let job = &results.pending(&plan).unwrap()[0];
    folder.run(&SMALL.replace('9', "10")).unwrap();
    assert_fails(results.record(job, &Venue::new(Registry::default(), 1).play(job)), "`playouts` is 10");
}

#[test]
fn other_files_are_refused_and_left_alone() {
    let refuses = |folder: &Folder, complaint| {
        let before = fs::read(folder.results_path()).unwrap();
        assert_fails(folder.run(SMALL), complaint);
        assert_fails(Results::open(folder.results_path()), complaint);
        assert_eq!(fs::read(folder.results_path()).unwrap(), before);
    };
    let (newer, foreign, text) = (folder(), folder(), folder());
    newer.run(SMALL).unwrap();
    newer.database().pragma_update(None, "user_version", 4).unwrap();
    refuses(&newer, "schema version 4, and this ggp knows only versions 1 to 3");
    foreign.database().execute("CREATE TABLE matches (brand)", []).unwrap();
    refuses(&foreign, "belongs to another program");
    text.write("t.sqlite", "my notes");
    refuses(&text, "not a database");
}

#[test]
fn a_named_folder_that_gains_a_sheet_keeps_its_names() {
    let (folder, toml) = (Folder::new(), SMALL.replace("'nim', 'own.kif'", "{ name = 'x', from = 'sheets' }"));
    for sheet in ["sheets/a.kif", "sheets/b.kif"] {
        folder.write(sheet, THREE_ROLES);
        folder.run(&toml).unwrap();
    }
    assert_eq!(folder.query("SELECT game, count(*) FROM matches GROUP BY 1"), ["x/a 2", "x/b 2"]);
}

#[test]
fn results_go_on_from_an_earlier_edition_of_a_bundled_sheet() {
    let (folder, toml) = (Folder::new(), "games = ['monty-hall.kif']\nagents = ['random']\nmatches = 2\nplayouts = 9");
    folder.write("monty-hall.kif", include_str!("monty-hall-1.kif"));
    assert_eq!(folder.run(toml).unwrap().played, 2);
    assert_eq!(folder.run(&toml.replace(".kif", "").replace("= 2", "= 3")).unwrap().played, 3);
}

#[test]
fn results_go_on_from_a_sheet_whose_comments_were_read_as_latin_1() {
    let (folder, toml) =
        (Folder::new(), "games = ['nim.kif']\nagents = ['legal', 'random']\nmatches = 2\nplayouts = 1");
    let rules = ggp_games::find("nim").unwrap().rules;
    let path = folder.write("nim.kif", &format!("; café\n{rules}"));
    assert_eq!(folder.run(toml).unwrap().played, 2);
    std::fs::write(path, [b"; caf\xe9\n", rules.as_bytes()].concat()).unwrap();
    assert_eq!(folder.run(&toml.replace("= 2", "= 4")).unwrap().played, 4);
}
