//! Who plays what, and what is kept.

use std::net::TcpListener;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ggp_agents::{Entry, Registry};
use ggp_arena::protocol::Message;
use ggp_arena::tournament::{self, Job, Plan, Results, Venue, Verdict};
use ggp_runtime::search::Random;
use ggp_runtime::{Agent, Declined, Limits, Move, Observation, Position, Simd, Start};

use super::{Folder, THREE_ROLES};
use crate::bundled;
use crate::mock::Mock;

#[test]
fn each_agent_is_alone_in_each_role_in_turn() {
    let folder = Folder::new();
    folder.write("three.kif", THREE_ROLES);
    let report = folder.run("games = ['three.kif']\nagents = ['uct', 'legal']\nmatches = 6\nplayouts = 1").unwrap();
    let seating = "SELECT group_concat(substr(agent, 1, 1), '' ORDER BY role), score
                   FROM matches JOIN seats ON match_id = id GROUP BY number";
    assert_eq!(folder.query(seating), ["luu 0", "ull 1", "ulu 0", "lul 1", "uul 1", "llu 0"]);
    // Alone it gets 10, 20 and 90, and as the others 55, 50 and 15.
    assert!(report.agents.iter().all(|row| (row.mean_goal, row.wins, row.losses) == (40.0, 3, 3)), "{report:?}");
}

#[test]
fn a_gauntlet_has_one_host_and_puzzles_have_no_opponent() {
    let folder = Folder::new();
    let toml = "games = ['nim', 'eight-puzzle']\nagents = ['random', 'uct', 'legal']\npairing = 'gauntlet'
                matches = 1\nplayouts = 1";
    folder.run(toml).unwrap();
    assert_eq!(
        folder.query("SELECT first, second, score IS NULL FROM matches ORDER BY game, first"),
        ["legal - 1", "random - 1", "uct - 1", "legal random 0", "random uct 0"]
    );
}

#[test]
fn the_moves_kept_lead_to_the_goals_kept() {
    let folder = Folder::new();
    folder.run("games = ['tictactoe']\nagents = ['uct', 'random']\nmatches = 6\nplayouts = 20").unwrap();
    assert_eq!(folder.query("SELECT count(DISTINCT seed) FROM matches"), ["6"]);
    for id in folder.query("SELECT id FROM matches") {
        let mut position = Position::new(bundled("tictactoe"));
        for joint in folder.query(&format!("SELECT move FROM moves WHERE match_id = '{id}'")).chunks(2) {
            position.play_text(joint).unwrap();
        }
        let goals: Vec<_> = position.goals().iter().map(u8::to_string).collect();
        assert!(position.is_terminal());
        assert_eq!(folder.query(&format!("SELECT goal FROM seats WHERE match_id = '{id}'")), goals);
    }
}

#[test]
fn rows_depend_on_the_seed_but_not_on_order_or_worker() {
    for engine in ["tape", "interpreter"] {
        let toml = |seed, agents| {
            format!(
                "games = ['tictactoe', 'nim']\nagents = [{agents}]\nmatches = 3\nplayouts = 30\nseed = {seed}\nengine = '{engine}'"
            )
        };
        let [parallel, distant, reseeded] = [(); 3].map(|()| Folder::new());
        parallel.run(&toml(1, "'default', 'mcts', 'random'")).unwrap();
        reseeded.run(&toml(2, "'default', 'mcts', 'random'")).unwrap();
        assert_ne!(parallel.query("SELECT * FROM moves"), reseeded.query("SELECT * FROM moves"));

        // As a driver for other machines would: backwards, through JSON, and with answers that arrive twice.
        let plan = distant.plan(&toml(1, "'random', 'mcts', 'default'")).unwrap();
        let mut results = Results::prepare(plan.results_path(), &plan).unwrap();
        for job in results.pending(&plan).unwrap().iter().rev() {
            let sent: Job = serde_json::from_str(&serde_json::to_string(job).unwrap()).unwrap();
            let answer = serde_json::to_string(&Venue::new(Registry::default(), 0).play(&sent)).unwrap();
            (0..2).for_each(|_| results.record(job, &serde_json::from_str(&answer).unwrap()).unwrap());
        }
        assert_eq!(parallel.dump(), distant.dump());
    }
}

#[test]
fn crashes_refusals_and_faulty_games_do_not_end_the_run() {
    let mut folder = Folder::new();
    folder.registry = Registry::default().with(Entry::new("bomb", "", |_| -> Random { panic!("boom") }));
    folder.write("broken.kif", "(role a");
    folder.write("endless.kif", "(role a) (role b) (<= (legal ?r go) (role ?r)) (<= terminal (true never)) (goal a 1)");
    let toml = "games = ['broken.kif', 'endless.kif', 'nim']\nagents = ['random', 'bomb', 'puzzle']
                pairing = 'gauntlet'\nmatches = 2\nplayouts = 1\nmax-steps = 7";
    let report = folder.run(toml).unwrap();
    assert_eq!((report.played, report.failed, report.planned), (4, 4, 8));
    let has = |game, words, matches| {
        report
            .problems
            .iter()
            .any(|it| (it.game.as_deref(), it.matches) == (Some(game), matches) && it.what.contains(words))
    };
    assert!(has("broken", "broken.kif:1:1", 0) && has("endless", "cut off after 7 steps", 2), "{report:#?}");
    assert!(has("nim", "`bomb` crashed: boom", 2) && has("nim", "`puzzle` declines", 2), "{report:#?}");
    assert_eq!(folder.query("SELECT DISTINCT lapse FROM moves WHERE lapse NOT NULL"), ["missing"]);

    folder.write("broken.kif", THREE_ROLES);
    assert_eq!(folder.run(toml).unwrap().played, 6, "a mended sheet is played");
}

#[test]
fn a_remote_player_has_one_match_at_a_time_and_none_while_it_is_away() {
    let busy = Arc::new(AtomicBool::new(true));
    let in_match = Arc::clone(&busy);
    let mock = Mock::new(move |message| {
        Some(String::from(match message {
            Message::Start { .. } if in_match.swap(true, Ordering::SeqCst) => "busy",
            Message::Start { .. } => "ready",
            Message::Stop { .. } if in_match.swap(false, Ordering::SeqCst) => "done",
            _ => "defect",
        }))
    });
    let folder = Folder::new();
    let toml = format!(
        "games = ['prisoners-dilemma']\nagents = [{{ name = 'far', from = '{}' }}, 'random', 'legal']
         matches = 3\nplayouts = 1\nplay-clock = 60",
        mock.player
    );
    let report = folder.run(&toml).unwrap();
    assert_eq!((report.played, report.failed), (3, 6));
    assert_eq!(report.problems[0].what, "not played: `far` did not play: it answered START with `busy`");

    busy.store(false, Ordering::SeqCst);
    let report = folder.run(&toml).unwrap();
    assert_eq!((report.played, report.failed, report.problems.len()), (9, 0, 0));
    let own_moves = "SELECT DISTINCT move, lapse FROM moves JOIN seats USING (match_id, role) WHERE agent = 'far'";
    assert_eq!(folder.query(own_moves), ["defect -"]);
}

/// One match of one joint move, between the player at `address` and `random`.
fn against(folder: &Folder, address: &str, clock: u32) -> String {
    folder.write("two.kif", &THREE_ROLES.replace("(role c)", "").replace("(goal c 90)", ""));
    format!(
        "games = ['two.kif']\nagents = [{{ name = 'far', from = '{address}' }}, 'random']
         matches = 1\nplayouts = 1\nplay-clock = {clock}"
    )
}

#[test]
fn a_frozen_player_has_no_result_and_its_match_stays_pending() {
    // As for a stopped process, the system takes the connections and nobody reads them.
    let (folder, frozen) = (Folder::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let toml = against(&folder, &format!("http://{}", frozen.local_addr().unwrap()), 1);
    let report = folder.run(&toml).unwrap();
    assert_eq!((report.played, report.failed), (0, 1));
    assert!(report.problems[0].what.starts_with("not played: `far` "), "{report:?}");
    let results = Results::open(folder.results_path()).unwrap();
    assert_eq!(results.pending(&folder.plan(&toml).unwrap()).unwrap().len(), 1);
}

#[test]
fn a_player_that_starts_but_answers_no_play_has_no_result() {
    let (folder, mock) = (Folder::new(), Mock::playing(|| None));
    let report = folder.run(&against(&folder, &mock.player.to_string(), 60)).unwrap();
    assert_eq!((report.played, report.failed), (0, 1));
    assert!(report.problems[0].what.starts_with("not played: `far` did not play: it answered no PLAY"), "{report:?}");
}

#[test]
fn a_player_that_answers_wrongly_has_a_result_and_is_listed() {
    let (folder, mock) = (Folder::new(), Mock::playing(|| Some("stay".to_owned())));
    let report = folder.run(&against(&folder, &mock.player.to_string(), 60)).unwrap();
    assert_eq!((report.played, &*report.problems[0].what), (1, "`far` had illegal or missing moves"));
}

#[test]
fn agents_get_lanes_with_the_instructions_of_the_plan() {
    struct Probe;
    impl Agent for Probe {
        fn start(&mut self, start: &Start) -> Result<(), Declined> {
            assert_eq!(start.game.lanes(Simd::best()).unwrap().simd().to_string(), "portable");
            assert_eq!(start.game.fact_bits(), bundled("nim").fact_bits());
            Ok(())
        }

        fn observe(&mut self, _: Observation<'_>) {}

        fn choose(&mut self, _: &Limits) -> Option<Move> {
            None
        }
    }
    let (folder, registry) = (Folder::new(), Registry::default().with(Entry::new("probe", "", |_| Probe)));
    let toml = "games = ['nim']\nagents = ['probe', 'random']\nmatches = 1\nplayouts = 1";
    let mut plan = Plan::read(folder.write("t.toml", toml), &registry).unwrap();
    plan.set_simd("portable".parse().ok());
    let mut results = Results::prepare(plan.results_path(), &plan).unwrap();
    tournament::run(&plan, &mut results, &registry, NonZeroUsize::MIN, &mut |_| {}).unwrap();
    assert_eq!(folder.query("SELECT crash FROM seats"), ["-", "-"]);
}

#[test]
fn a_sequential_test_stops_the_run_at_the_same_pair_every_time() {
    for (agents, verdict) in [("'uct', 'random'", Verdict::H1), ("'random', 'uct'", Verdict::H0)] {
        let toml = format!(
            "games = ['tictactoe', 'nim']\nagents = ['uct', 'random']\nmatches = 1000\nplayouts = 100
             [sprt]\nagents = [{agents}]\nelo1 = 150"
        );
        let (alone, parallel) = (Folder::new(), Folder::new());
        let report = alone.run_on(1, &toml).unwrap();
        let evidence = report.sprt.as_ref().unwrap();
        assert_eq!((evidence.verdict, 2 * evidence.pairs.iter().sum::<u64>()), (Some(verdict), report.played.into()));
        assert!(report.played < 100, "{report:?}");
        assert_eq!(parallel.run(&toml).unwrap().sprt, report.sprt);
        assert_eq!(alone.run(&toml).unwrap(), report, "nothing is played after the verdict");
    }
}
