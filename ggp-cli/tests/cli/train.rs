//! `ggp train`, and playing with what it writes.

use std::fs;

use tempfile::TempDir;

use crate::{Run, command, run};

fn ggp_in(folder: &TempDir, arguments: &str) -> Run {
    run(command(&arguments.split(' ').collect::<Vec<_>>()).current_dir(folder), b"")
}

#[test]
fn a_trained_file_plays_its_own_game_and_no_other() {
    let folder = TempDir::new().unwrap();
    let said = ggp_in(&folder, "train tictactoe samuel -o w.json --playouts 20000 --seed 3").stdout;
    assert!(said.starts_with("Wrote w.json with seed 3 (") && said.contains(" series of self-play"), "{said}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(ggp_in(&folder, "match tictactoe samuel:file=w.json random --playouts 50 --matches 1").status, 0);
    ggp_in(&folder, "match nim samuel:file=w.json random --playouts 50")
        .assert_fails(1, "`w.json` was trained on another game");
}

#[test]
fn a_network_is_trained_further_in_place_and_goes_into_a_player() {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("games")).unwrap();
    fs::write(folder.path().join("games/pig.kif"), ggp_games::find("pig").unwrap().rules).unwrap();
    for agent in ["default", "default:file=games/pig.network"] {
        let said =
            ggp_in(&folder, &format!("train games/pig.kif {agent} -o games/pig.network --playouts 50000")).stdout;
        assert!(said.contains(" matches of self-play"), "{said}");
    }
    assert_eq!(ggp_in(&folder, "match pig default:file=games/pig.network random --playouts 20").status, 0);
    assert!(ggp_in(&folder, "player games -o one").stdout.contains("1 game (1 with a network)"));
    let [copy, original] =
        ["one/games", "games"].map(|it| fs::read(folder.path().join(it).join("pig.network")).unwrap());
    assert_eq!(copy, original);

    fs::write(folder.path().join("games/pig.kif"), ggp_games::find("nim").unwrap().rules).unwrap();
    ggp_in(&folder, "player games -o two").assert_fails(1, "pig.network` was trained on another game");
    ggp_in(&folder, "train eight-puzzle default -o x.network").assert_fails(1, "two or more players");
}

#[test]
fn training_that_fails_leaves_the_old_file_alone() {
    let folder = TempDir::new().unwrap();
    let (path, rules) = (folder.path().join("nim.kif"), ggp_games::find("nim").unwrap().rules);
    fs::write(&path, rules).unwrap();
    assert_eq!(ggp_in(&folder, "train tictactoe samuel -o w.json --playouts 5000").status, 0);
    let trained = fs::read(folder.path().join("w.json")).unwrap();
    ggp_in(&folder, "train hex uct -o w.json").assert_fails(2, "the agents that can are default, chinook, samuel");
    ggp_in(&folder, "train hex neat -o w.json --playouts 5").assert_fails(1, "nothing was learned");
    ggp_in(&folder, "train pig neat -o w.json").assert_fails(1, "games without chance");
    assert_eq!(fs::read(folder.path().join("w.json")).unwrap(), trained);
    ggp_in(&folder, "train hex neat -o nim.kif").assert_fails(1, "it is not a file that `ggp train` wrote");
    ggp_in(&folder, "train nim.kif neat -o nim.kif").assert_fails(1, "it is the input `nim.kif`");
    ggp_in(&folder, "train nim neat -o none/w.json").assert_fails(1, "cannot write `none/w.json`");
    ggp_in(&folder, "train nim neat -o .").assert_fails(1, "it is a folder");
    assert_eq!(fs::read_to_string(path).unwrap(), rules);
}

#[test]
fn a_tournament_finds_a_file_beside_itself_and_notices_a_new_one() {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("cup")).unwrap();
    let plan = "games = ['tictactoe']\nagents = ['samuel:file=w.json', 'random']\nmatches = 2\nplayouts = 20";
    fs::write(folder.path().join("cup/t.toml"), plan).unwrap();
    let play = || ggp_in(&folder, "tournament cup/t.toml");
    let train =
        |seed| ggp_in(&folder, &format!("train tictactoe samuel -o cup/w.json --playouts 5000 --seed {seed}")).status;
    play().assert_fails(1, "t.toml:2:11");
    assert_eq!([train(1), play().status, train(2)], [0; 3]);
    play().assert_fails(1, "in these results, but");
}

#[test]
fn a_player_that_falls_back_says_so_if_asked() {
    let folder = TempDir::new().unwrap();
    let said = ggp_in(&folder, "match tictactoe neat:explain=true,matches=0 gamer:explain=true --playouts 5").stderr;
    assert!(said.contains("neat as x: nothing was learned, so the goal value\n"), "{said}");
    assert!(said.contains("gamer as o: ") && said.contains(", so plain UCT\n"), "{said}");
}
