//! What a tournament is evidence of: repeats, openings, start clocks and agents that fall short.

use ggp_agents::{Entry, Registry};
use ggp_arena::tournament::{Format, Report, Results};

use super::{Folder, assert_fails};
use crate::evidence::{CALL, Claiming, TAKE};

/// Two agents that play alike, and use no chance.
fn twins(matches: u32, rest: &str) -> String {
    format!("agents = ['legal', {{ name = 'twin', from = 'legal' }}]\nmatches = {matches}\nplayouts = 1\n{rest}")
}

fn evidence(report: &Report) -> Vec<(f64, Option<f64>, Option<f64>)> {
    report.agents.iter().map(|row| (row.ci95, row.elo, row.elo_ci95)).collect()
}

/// Takes a results file back to what version 1 would have written.
fn downgrade(folder: &Folder) {
    let changes = "DROP TABLE traces; DROP TABLE problems; DROP TABLE warnings; PRAGMA user_version = 1;
        DROP TABLE variants; DROP TABLE efforts; DROP TABLE times; DROP TABLE positions;
        DELETE FROM settings WHERE name IN ('opening', 'start-clock-binds-all')";
    folder.database().execute_batch(changes).unwrap();
}

#[test]
fn repeats_narrow_no_interval_move_no_rating_and_end_no_test() {
    let toml = |matches| {
        format!(
            "games = ['prisoners-dilemma']\nagents = ['tit-for-tat', 'tit-for-tat:strategy=defect']\nmatches = {matches}\nplayouts = 1000
             [sprt]\nagents = ['tit-for-tat:strategy=defect', 'tit-for-tat']\nelo1 = 400"
        )
    };
    let folder = Folder::new();
    let (two, many) = (folder.run(&toml(2)).unwrap(), folder.run(&toml(20)).unwrap());
    assert_eq!((many.played, many.distinct, many.counted, many.agents[0].wins), (20, 2, 2, 20));
    assert_eq!((evidence(&many), &many.sprt), (evidence(&two), &two.sprt));
    for format in [Format::Table, Format::Markdown, Format::Html] {
        assert!(many.render(format).contains("2 distinct") && many.render(format).contains("Only 2 of these count"));
    }
    assert!(many.render(Format::Csv).lines().skip(1).all(|line| line.ends_with(",2,2")));

    downgrade(&folder);
    let old = Results::open_read_only(folder.results_path()).unwrap().report(None).unwrap();
    assert_eq!((&old.agents, &old.sprt), (&many.agents, &many.sprt));
    assert_eq!(folder.query("PRAGMA user_version"), ["1"]);
    let continued = folder.run(&toml(22)).unwrap();
    assert_eq!((continued.played, continued.distinct, evidence(&continued)), (22, 2, evidence(&two)));
    assert_eq!(folder.query("PRAGMA user_version"), ["3"]);
}

#[test]
fn repeats_by_chance_all_count_and_every_opponent_keeps_its_weight() {
    let folder = Folder::new();
    folder.write("call.kif", CALL);
    let toml = twins(40, "games = ['call.kif']\n[sprt]\nagents = ['random', 'legal']\nstop = false");
    let report = folder.run(&toml.replace("['legal', ", "['legal', 'random', ")).unwrap();
    assert_eq!((report.played, report.distinct, report.counted), (120, 2 + 3 + 3, 2 + 40 + 40));
    assert_eq!(report.sprt.unwrap().pairs.iter().sum::<u64>(), 20);
    let mean: f64 = folder.query("SELECT avg(goal) FROM seats WHERE agent = 'legal'")[0].parse().unwrap();
    assert_eq!(report.agents.iter().find(|row| row.agent == "legal").unwrap().mean_goal, mean);
}

#[test]
fn both_matches_of_a_round_have_one_opening_and_are_one_observation() {
    let (folder, toml) = (Folder::new(), twins(20, "games = ['tictactoe']\nopening = 6"));
    let report = folder.run(&toml).unwrap();
    let openings = "SELECT group_concat(move ORDER BY step, role) FROM matches JOIN moves ON match_id = id
        WHERE step <= 6 AND steps > 6 GROUP BY number";
    let openings = folder.query(openings);
    assert_eq!(Vec::from_iter(openings.chunk_by(|a, b| a == b).map(<[_]>::len)), [2; 10]);
    // Twins share each round evenly. Clopper and Pearson's upper limit for no exception in ten trials is 0.3085.
    assert_eq!((report.distinct, report.agents[0].mean_goal), (20, 50.0));
    assert!((report.agents[0].ci95 - 50.0 * 0.3085).abs() < 0.01);

    downgrade(&folder);
    assert_fails(folder.run(&toml), "`opening` is not set in these results, but 6 in this run");
}

#[test]
fn a_start_clock_beside_playouts_is_used_except_in_results_that_version_1_began() {
    let start_limits = |folder: &mut Folder, matches| {
        let diary = crate::spy::Diary::default();
        let spy = diary.clone();
        folder.registry = Registry::default().with(Entry::new("spy", "", move |_| spy.agent(false)));
        let toml =
            format!("games = ['nim']\nagents = ['spy', 'legal']\nmatches = {matches}\nplayouts = 1\nstart-clock = 60");
        (folder.run(&toml).unwrap().render(Format::Table), diary.notes().remove(1))
    };
    let mut folder = Folder::new();
    let (report, start) = start_limits(&mut folder, 1);
    assert!(
        start.contains("time: Some(60s), playouts: None") && report.contains("start-clock 60.0, "),
        "{start}{report}"
    );
    downgrade(&folder);
    let (report, start) = start_limits(&mut folder, 2);
    assert!(start.contains("time: None, playouts: Some(1)"), "{start}");
    assert!(report.contains("start-clock 60.0 for remote players only"), "{report}");
}

#[test]
fn shortfalls_and_warnings_are_reported() {
    let mut folder = Folder::new();
    let idle = |_: &_| Claiming { shortfall: Some("it learned nothing".to_owned()), ..Claiming::default() };
    folder.registry = Registry::default().with(Entry::new("idle", "", idle));
    folder.write("call.kif", &format!("{CALL}\n(<= terminal (undefined 1))"));
    folder.run("games = ['call.kif']\nagents = ['idle', 'legal']\nmatches = 2\nplayouts = 1").unwrap();
    let text = Results::open(folder.results_path()).unwrap().report(None).unwrap().render(Format::Table);
    let (problems, warnings) = text.split_once("Warnings:").unwrap();
    assert!(problems.contains("In 2 matches of call: `idle` fell short: it learned nothing\n"), "{text}");
    assert!(warnings.contains("`undefined`") && warnings.contains("call.kif:5:"), "{text}");
}

#[test]
fn invalid_scores_are_one_problem() {
    let folder = Folder::new();
    folder.write("take.kif", TAKE);
    let report = folder.run("games = ['take.kif']\nagents = ['random']\nmatches = 12\nplayouts = 1").unwrap();
    assert_eq!(folder.query("SELECT DISTINCT goal FROM seats ORDER BY 1"), ["0", "100"]);
    let [problem] = &report.problems[..] else { panic!("{report:?}") };
    assert!(problem.matches == 12 && problem.what.contains("take:3:5 gives `p` the score"), "{problem:?}");
}

#[test]
fn jobs_fit_the_threads_and_the_memory() {
    for (game, agents, jobs) in [
        ("nim", "'uct', 'default'", 4),
        ("nim", "'uct:memory=2048', 'default', 'random'", 1),
        ("nim", "'uct:c=1, memory = 256', 'random'", 16),
        ("nim", "'legal', 'random'", 32),
        ("light-cycles", "'uct', 'random'", 4),
        ("eight-puzzle", "'uct', 'default'", 8),
        ("nim", "'uct:memory=100000', 'random'", 1),
    ] {
        let toml = format!("games = ['{game}']\nagents = [{agents}]\nmatches = 1\nplayouts = 1\nthreads = 2");
        assert_eq!(Folder::new().plan(&toml).unwrap().jobs_within(64, 4 << 30).get(), jobs, "{game} {agents}");
    }
}

#[test]
fn an_option_without_effect_is_a_problem_and_no_refusal() {
    let toml = "games = ['nim']\nagents = ['mcts:epsilon=0.2', 'alphabeta:threads=2']\nmatches = 2\nplayouts = 5";
    let report = Folder::new().run(toml).unwrap();
    assert_eq!((report.played, report.problems.len()), (2, 2));
    assert!(report.problems.iter().all(|problem| problem.what.contains("has an effect only with")));
}
