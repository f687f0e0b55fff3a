//! Sweeps, tables by role, figures, and taking agents out again.

use std::num::NonZeroUsize;

use ggp_arena::tournament::{self, By, Error, Format, Results};

use super::{Folder, THREE_ROLES, assert_fails};

const SWEEP: &str = "games = ['connect-four']\nmatches = 2\nplayouts = 7\npairing = 'gauntlet'
    agents = ['random', { from = 'uct', options = { c = [0.5, 2] }, playouts = [10, 40] }]";

const BY_ROLE: By = By { game: true, opponent: true, role: true };

fn redo(folder: &Folder, toml: &str, agent: &str) -> Result<usize, Error> {
    let (plan, mut total) = (folder.plan(toml)?, 0);
    let mut results = Results::prepare_to_redo(plan.results_path(), &plan, &[agent.to_owned()])?;
    tournament::run(&plan, &mut results, &folder.registry, NonZeroUsize::MIN, &mut |progress| total = progress.total)?;
    Ok(total)
}

#[test]
fn a_sweep_has_an_agent_for_each_combination_with_its_own_budget() {
    let folder = Folder::new();
    let report = folder.run(SWEEP).unwrap();
    let table = Results::open(folder.results_path()).unwrap().breakdown(By::default()).unwrap();
    let used = Vec::from_iter(table.rows.iter().map(|row| (&*row.results.agent, row.move_playouts.unwrap())));
    let names = ["uct:c=0.5 playouts=10", "uct:c=0.5 playouts=40", "uct:c=2 playouts=10", "uct:c=2 playouts=40"];
    assert_eq!(used[0], ("random", 0.0));
    assert_eq!(used[1..], Vec::from_iter(names.into_iter().zip([10.0, 40.0, 10.0, 40.0])));
    assert!(table.rows[1].move_seconds.unwrap() > 0.0);
    // Two curves over each of the two things that are swept.
    let figure = report.render(Format::Svg);
    assert_eq!(figure.matches("<polyline").count(), 4, "{figure}");
    assert!(figure.contains(">uct playouts=40</text>") && figure.contains(">uct c=0.5</text>"), "{figure}");
}

#[test]
fn every_agent_of_the_first_entry_hosts_a_gauntlet() {
    let (folder, agents) = (Folder::new(), "[{ name = 'u', from = 'uct', playouts = [1, 2] }, 'random', 'legal']");
    folder
        .run(&format!("games = ['nim']\nmatches = 1\nplayouts = 1\npairing = 'gauntlet'\nagents = {agents}"))
        .unwrap();
    let meetings = ["legal u playouts=1", "legal u playouts=2", "random u playouts=1", "random u playouts=2"];
    assert_eq!(folder.query("SELECT first, second FROM matches ORDER BY 1, 2"), meetings);
}

#[test]
fn each_role_has_its_own_goals() {
    let folder = Folder::new();
    folder.write("own.kif", THREE_ROLES);
    folder.run("games = ['own.kif']\nagents = ['legal', 'random']\nmatches = 6\nplayouts = 1").unwrap();
    let csv = Results::open(folder.results_path()).unwrap().breakdown(BY_ROLE).unwrap().render(Format::Csv);
    let starts = Vec::from_iter(csv.lines().take(4).map(|line| line.split(',').take(9).collect::<Vec<_>>().join(",")));
    // Whoever holds `c` wins. An agent has a role in three of the six seatings.
    let expected = [
        "game,agent,opponent,role,matches,wins,draws,losses,mean_goal",
        "own,legal,random,a,3,1,0,2,10.000",
        "own,legal,random,b,3,1,0,2,20.000",
        "own,legal,random,c,3,3,0,0,90.000",
    ];
    assert_eq!(starts, expected);
}

#[test]
fn a_changed_agent_is_redone_and_the_others_stay() {
    let toml = |count| {
        format!(
            "games = ['nim']\nmatches = 2\nplayouts = 5\nagents = ['legal', 'random', {{ name = 'u', from = 'uct', playouts = {count} }}]"
        )
    };
    let (changed, direct) = (Folder::new(), Folder::new());
    changed.run(&toml(3)).unwrap();
    let before = changed.dump();
    assert_fails(changed.run(&toml(9)), "`u` is `uct playouts=3` in these results, but `uct playouts=9` in this run");
    assert_fails(redo(&changed, &toml(9), "v"), "`v` is not an agent of the tournament");
    assert_fails(redo(&changed, &format!("{}\nseed = 1", toml(9)), "u"), "`seed` is 0 in these results");
    assert_eq!(changed.dump(), before, "a refused run deletes nothing");
    assert_eq!(redo(&changed, &toml(9), "u").unwrap(), 4);
    direct.run(&toml(9)).unwrap();
    assert_eq!(changed.dump(), direct.dump());
}

#[test]
fn a_dropped_sweep_leaves_no_trace() {
    let toml = |more| format!("games = ['nim']\nmatches = 2\nplayouts = 5\nagents = ['legal', 'random'{more}");
    let (dropped, direct) = (Folder::new(), Folder::new());
    dropped
        .run(&toml(
            ", { from = 'uct', playouts = [1, 2] }]\nsprt = { agents = ['uct playouts=1', 'legal'], stop = false }",
        ))
        .unwrap();
    let mut results = Results::open(dropped.results_path()).unwrap();
    assert_fails(results.drop_agents(&["uct".to_owned(), "nobody".to_owned()]), "`nobody` is not an agent");
    assert_eq!(results.drop_agents(&["uct".to_owned()]).unwrap(), 10);
    assert_eq!(results.report(None).unwrap(), direct.run(&toml("]")).unwrap());
    assert_eq!(dropped.dump(), direct.dump());
    assert_eq!(dropped.query("SELECT count(*) FROM times"), ["4"]);
}

#[test]
fn earlier_versions_give_every_table_and_are_upgraded_whole() {
    for upgrade in ["", concat!(include_str!("../../../src/tournament/version-2.sql"), "PRAGMA user_version = 2")] {
        let folder = Folder::new();
        folder.database().execute_batch(&[include_str!("version-1.sql"), upgrade].concat()).unwrap();
        let mut results = Results::open(folder.results_path()).unwrap();
        let (report, table) = (results.report(None).unwrap(), results.breakdown(BY_ROLE).unwrap());
        let of_random =
            table.rows[2..].iter().map(|row| (row.role.as_deref(), row.results.mean_goal, row.move_seconds));
        assert_eq!(Vec::from_iter(of_random), [(Some("a"), 0.0, None), (Some("b"), 25.0, None)]);

        assert_eq!(results.drop_agents(&[]).unwrap(), 0);
        assert_eq!(folder.query("PRAGMA user_version"), ["3"]);
        assert_eq!(results.breakdown(BY_ROLE).unwrap(), table);
        assert_eq!(results.report(None).unwrap().agents, report.agents);
    }
}

#[test]
fn names_stay_text_in_latex_and_svg() {
    let (folder, name) = (Folder::new(), r"[*] \input{x} <b>&50%_#$^~--");
    let agents = format!("['legal', {{ name = '{name}', from = 'legal' }}]");
    let report = folder.run(&format!("games = ['nim']\nmatches = 2\nplayouts = 1\nagents = {agents}")).unwrap();
    let escaped = r"{[}{*}] \textbackslash{}input\{x\} \textless{}b\textgreater{}\&50\%\_\#\$\textasciicircum{}\textasciitilde{}-{}- &";
    assert!(report.render(Format::Latex).contains(escaped), "{}", report.render(Format::Latex));
    assert!(report.render(Format::Svg).contains(r">[*] \input{x} &lt;b&gt;&amp;50%_#$^~--</text>"));
}

const FROM_POSITIONS: &str = "games = [{ from = 'tictactoe', positions = 'starts.txt' }]
    agents = ['legal', 'random']\nmatches = 6\nplayouts = 1";

#[test]
fn rounds_take_the_positions_of_a_file_in_turn() {
    let folder = Folder::new();
    folder
        .write("starts.txt", "\u{feff}; Two openings.\r\n(MARK 2 2)  (mark 1 3) ; central\r\n\r\n(mark 3 3)(mark 2 1)");
    assert_eq!(folder.run(FROM_POSITIONS).unwrap().played, 6);
    let query = "SELECT group_concat(move, '' ORDER BY step) FROM moves JOIN matches ON match_id = id
        WHERE step <= 2 AND move <> 'noop' GROUP BY number";
    let [first, second] = ["(mark 2 2)(mark 1 3)", "(mark 3 3)(mark 2 1)"];
    assert_eq!(folder.query(query), [first, first, second, second, first, first]);

    folder.write("starts.txt", &format!("{first}\n{second}"));
    folder.run(FROM_POSITIONS).unwrap();
    folder.write("starts.txt", first);
    assert_fails(folder.run(FROM_POSITIONS), "the positions of `tictactoe` differ");
    assert_fails(folder.run(&FROM_POSITIONS.replace(", positions = 'starts.txt'", "")), "the positions of");
}

#[test]
fn a_bad_position_is_refused_with_its_line() {
    let folder = Folder::new();
    assert_fails(folder.plan(FROM_POSITIONS), "1:44: cannot read");
    for (text, complaint) in [
        ("; none", "starts.txt has no position"),
        ("(mark 1 1)\n(mark 1 1) (mark 1 1)", "starts.txt:2: `(mark 1 1)` is not"),
        ("(mark 1 1", "starts.txt:1: this is no list"),
        ("(mark 1 1) (mark 2 1) (mark 1 2) (mark 2 2) (mark 1 3)", "the game is over after 5 steps"),
    ] {
        folder.write("starts.txt", text);
        assert_fails(folder.plan(FROM_POSITIONS), complaint);
    }
    assert_fails(folder.plan(&format!("{FROM_POSITIONS}\nopening = 1")), "but not both");
}

#[test]
fn sweeps_that_differ_in_what_they_keep_fixed_stay_apart() {
    let folder = Folder::new();
    let toml = r#"games = ['nim']
        agents = ['random', { from = 'uct', options = { c = 1 }, playouts = [1, 2] },
            { from = 'uct', options = { c = 2 }, playouts = [1, 2] }, { name = '"u"', from = 'uct', playouts = [1] }]
        matches = 1
        playouts = 1
        pairing = 'gauntlet'"#;
    let figure = folder.run(toml).unwrap().render(Format::Svg);
    assert_eq!(figure.matches("<polyline").count(), 3, "{figure}");
    assert!(figure.contains(">uct:c=1</text>") && figure.contains(">&quot;u&quot;</text>"), "{figure}");
    let mut results = Results::open(folder.results_path()).unwrap();
    assert_fails(results.drop_agents(&["uct".to_owned()]), "`uct` is not an agent");
    assert_eq!(results.drop_agents(&["uct:c=1".to_owned()]).unwrap(), 2);
}

#[test]
fn dice_that_a_position_gives_do_not_make_repeats_count() {
    let folder = Folder::new();
    let rules = "(role solo) (role random) (init first) (<= (legal random (face 1)) (true first))
        (legal random (face 2)) (legal solo go) (<= (legal solo stay) (true second))
        (<= (next second) (true first)) (<= (next over) (true second)) (<= terminal (true over)) (goal solo 50)";
    folder.write("dice.kif", rules);
    folder.write("starts.txt", "(face 1)");
    let toml =
        "games = [{ from = 'dice.kif', positions = 'starts.txt' }]\nagents = ['legal']\nmatches = 4\nplayouts = 1";
    let report = folder.run(toml).unwrap();
    assert_eq!((report.played, report.counted), (4, 1));
}
