//! The TOML file, and the games that it finds.

use ggp_arena::tournament::Results;

use super::{Folder, THREE_ROLES, assert_fails};

#[test]
fn mistakes_name_their_line_and_cause() {
    let folder = Folder::new();
    let good = ["games = ['nim']", "agents = ['uct', 'random']", "matches = 2", "playouts = 1", ""];
    for (line, text, complaint) in [
        (1, "games = ['nim', 'nym']", "1:17: there is no file or folder"),
        (1, "games = ['nim', 'nim']", "1:17: the name `nim` is used twice"),
        (1, "games = []", "1:9: list at least one game"),
        (1, "games = ['.']", "has no `.kif`, `.gdl` or `.hrf` file"),
        (1, "", "missing field `games`"),
        (2, "agents = ['uct', 'utc']", "2:18: there is no agent `utc` (did you mean `uct`?)"),
        (2, "agents = ['uct']", "2:10: `nim` has 2 roles, so it needs two agents"),
        (2, "agents = ['uct', 'human']", "2:18: a tournament has no seat for a person"),
        (2, "agents = ['uct', 7]", "2:18: invalid type: integer `7`, expected a string, or a table"),
        (2, "agents = ['uct', { name = 'a', form = 'uct' }]", "2:32: unknown field `form`"),
        (2, "agents = ['uct', { name = ' ', from = 'uct' }]", "2:18: the name \" \" is blank"),
        (2, "agents = ['uct', 'http://localhost']", "2:18: `http://localhost` is not a player's address"),
        (2, "agents = ['uct', 'http://localhost:9147']", "a remote player needs `play-clock`"),
        (2, "agents = ['uct', { from = 'uct', options = { k = [1] } }]", "2:18: `uct` has no option `k`"),
        (2, "agents = ['uct', { from = 'uct', options = { c = [] } }]", "2:50: `c` must be a number"),
        (2, "agents = ['uct', { from = 'uct', options = { c = [1, 1] } }]", "the name `uct:c=1` is used twice"),
        (2, "agents = ['uct', { from = 'uct', playouts = [1, 0.5] }]", "2:45: `playouts` must be from 1"),
        (2, "agents = ['uct', { from = 'uct', playouts = 1, play-clock = 1 }]", "but not both"),
        (2, "agents = ['uct', { from = 'http://localhost:9147', playouts = 1 }]", "a remote player takes no options"),
        (3, "matches = 0", "3:11: `matches` must be at least 1"),
        (3, "matches = 4000000000", "3:11: that makes 4000000000; the limit is 10000000"),
        (4, "", "set `playouts` or `play-clock`"),
        (4, "play-clock = nan", "4:14: `play-clock` must be from 0.001 to 86400"),
        (5, "play_clock = 1", "5:1: unknown field `play_clock`"),
        (5, "opening = 10000", "5:11: `opening` must be from 0 to 9999"),
        (5, "engine = 'steam'", "5:10: unknown variant `steam`"),
        (5, "version = 2\nrounds = 3", "5:11: this ggp knows only version 1"),
        (5, "seed = = 1", "t.toml:5:"),
        (5, "[sprt]\nagents = ['uct', 'legal']", "5:1: the test names `legal`, but the agents are uct, random"),
        (5, "[sprt]\nagents = ['uct', 'random']\nelo0 = 50", "the test needs `elo0` below `elo1`"),
        (5, "[sprt]\nagents = ['uct', 'random']\nbeta = 1", "above 0 and below 0.5"),
    ] {
        let mut lines = good;
        lines[line - 1] = text;
        assert_fails(folder.plan(&lines.join("\n")), complaint);
    }
    assert_fails(folder.plan(&"#".repeat(2 << 20)), "larger than the limit of 1 MiB");
}

#[test]
fn games_come_from_files_folders_and_repositories() {
    let folder = Folder::new();
    for (path, mark) in [
        ("one.txt", "file"),
        ("plain/a.kif", "a"),
        ("plain/b.GDL", "b"),
        ("plain/notes.txt", "no game"),
        ("repo/games/old/rules.kif", "v0"),
        ("repo/games/new/rules.kif", "v0"),
        ("repo/games/new/v2/rules.kif", "v2"),
        ("repo/games/new/v10/rules.kif", "v10"),
        ("repo/games/new/v11/style.xsl", "no game"),
        ("repo/games/moved/v1/other.kif", "other"),
    ] {
        folder.write(path, &format!(";{mark}\n{THREE_ROLES}"));
    }
    for (key, sheet) in [
        ("old", "rules.kif"),
        ("new", "rules.kif"),
        ("moved", "x"),
        ("moved/v1", "other.kif"),
        ("out", "../old/rules.kif"),
    ] {
        folder.write(&format!("repo/games/{key}/METADATA"), &format!(r#"{{"gameName":"x","rulesheet":"{sheet}"}}"#));
    }
    let games = "'one.txt', 'plain', 'repo', 'repo/games/new/v2', { name = 'too', from = 'plain' }, \
                 { name = 'key', from = 'repo/games/new' }";
    let report = folder.run(&format!("games = [{games}]\nagents = ['legal', 'random']\nmatches = 1\nplayouts = 1"));
    assert_eq!(
        folder.query("SELECT name, substr(rules, 2, instr(rules, char(10)) - 2) FROM games").join(", "),
        "a a, b b, key v10, moved other, new v10, new/v2 v2, old v0, one file, out -, too/a a, too/b b"
    );
    assert!(report.unwrap().problems[0].what.ends_with("is not the name of a file in that folder"));
}

#[test]
#[cfg(unix)]
fn a_link_that_leads_nowhere_is_a_faulty_sheet() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("absent", folder.write("sheets/a.kif", THREE_ROLES).with_file_name("x.kif")).unwrap();
    let report = folder.run("games = ['sheets']\nagents = ['legal', 'random']\nmatches = 1\nplayouts = 1").unwrap();
    assert_eq!((report.played, report.problems[0].game.as_deref()), (1, Some("x")));
    assert!(report.problems[0].what.contains("cannot read"), "{report:?}");
}

#[test]
fn the_count_of_threads_is_the_largest_of_any_agent() {
    for (agents, threads) in [
        ("'uct', 'random'", 2),
        ("'uct:c=1, threads = 8', 'default:threads=4'", 8),
        ("'uct:threads=1', 'default:threads=1'", 1),
        ("'uct:threads=1', 'default:threads=0'", 2),
    ] {
        let toml = format!("games = ['nim']\nagents = [{agents}]\nmatches = 1\nplayouts = 1\nthreads = 2");
        assert_eq!(Folder::new().plan(&toml).unwrap().threads(), threads, "{agents}");
    }
}

#[test]
fn a_file_of_version_1_is_read() {
    let folder = Folder::new();
    let plan = folder.plan(include_str!("version-1.toml")).unwrap();
    assert!(plan.results_path().ends_with("kept.sqlite"));
    // Two games, two opponents of the host, and two matches of each.
    assert_eq!(Results::prepare(plan.results_path(), &plan).unwrap().pending(&plan).unwrap().len(), 8);
}
