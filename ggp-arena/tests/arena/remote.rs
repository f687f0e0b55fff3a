use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier, mpsc};
use std::thread;
use std::time::Duration;

use ggp_arena::protocol::Message;
use ggp_arena::server::Server;
use ggp_arena::{BaseRecord, Halt, Lapse, Match, MatchError, Notice, Pace, Player, Series, Settings};
use ggp_runtime::{Move, Role};
use serde_json::json;

use crate::mock::Mock;
use crate::{bundled, game};

/// Two rounds, in which `left` has a choice and `right` has none.
const ROUNDS: &str = "(role left) (role right) (init (round 1)) (succ 1 2) (succ 2 3)
    (legal left (call heads)) (legal left (call tails)) (legal right wait) ; A comment.
    (<= (next (round ?n)) (true (round ?m)) (succ ?m ?n)) (<= terminal (true (round 3))) (goal left 60) (goal right 40)";

fn settings(play_clock: u64) -> Settings {
    Settings::new(Pace::Playouts(1)).with_remote_clocks(Duration::from_secs(60), Duration::from_secs(play_clock))
}

fn always(reply: &'static str) -> Mock {
    Mock::playing(move || Some(reply.to_owned()))
}

fn start(rules: &str, mocks: [&Mock; 2], settings: Settings) -> Match {
    Match::start(game(rules), mocks.map(|mock| mock.player.clone()).to_vec(), settings, 1).unwrap()
}

fn lapses(contest: &Match) -> Vec<Option<Lapse>> {
    contest.steps().iter().flatten().map(|play| play.lapse).collect()
}

#[test]
fn players_hear_every_turn_once_and_then_stop() {
    let (left, right) = (always("( CALL Tails ) (taunt \"ha :)\")"), always("(wait)"));
    let mut contest = start(ROUNDS, [&left, &right], settings(30));
    contest.play_out().unwrap();
    assert_eq!(lapses(&contest), [None; 4]);
    drop(contest);
    let start = right.heard()[0].to_string();
    assert!(start.contains(" right ((role left) (role right) (init") && start.ends_with("40)) 60 30)"), "{start}");
    let turns = ["(PLAY ID NIL)", "(PLAY ID ((call tails) wait))", "(STOP ID ((call tails) wait))"];
    assert_eq!([left.heard_after_start(), right.heard_after_start()], [turns; 2]);
}

#[test]
fn a_position_is_sent_as_the_init_of_the_rules() {
    let (left, right) = (always("(call tails)"), always("wait"));
    let position = ggp_runtime::Position::parse(game(ROUNDS), "(round 2)").unwrap();
    let mut contest =
        Match::start_at(&position, vec![left.player.clone(), right.player.clone()], settings(30), 1).unwrap();
    contest.play_out().unwrap();
    let start = right.heard()[0].to_string();
    assert!(start.contains("(init (round 2))") && !start.contains("(round 1)"), "{start}");
    assert_eq!(lapses(&contest), [None; 2]);
}

#[test]
fn players_are_asked_at_the_same_time() {
    let both = Arc::new(Barrier::new(2));
    let waiting = |reply: &'static str| {
        let both = Arc::clone(&both);
        Mock::new(move |_| Some(both.wait()).map(|_| reply.to_owned()))
    };
    let mut contest = start(ROUNDS, [&waiting("(call heads)"), &waiting("wait")], settings(30));
    contest.play_out().unwrap();
    assert_eq!((lapses(&contest), contest.late_starts()), (vec![None; 4], &[][..]));
}

#[test]
fn wrong_and_missing_moves_are_replaced_and_recorded() {
    let turn = AtomicUsize::new(0);
    let unruly = Mock::playing(move || match turn.fetch_add(1, Ordering::Relaxed) {
        0 => Some("(call edge)".to_owned()),
        1 => Some("((".to_owned()),
        _ => None,
    });
    let players = vec![unruly.player.clone(), "random".parse().unwrap()];
    let mut settings = settings(60);
    settings.max_steps = 3;
    let mut series = Series::new(bundled("prisoners-dilemma"), players, settings, 1).unwrap();
    let mut contest = series.start_match().unwrap();
    contest.play_out().unwrap();
    let record = serde_json::to_value(BaseRecord::of(&contest).unwrap()).unwrap();
    series.finish_match(contest).unwrap();
    assert_eq!((series.standings()[0].illegal, series.standings()[0].late), (3, 0));
    assert_eq!(record["errors"], json!([["", ""], ["IL ( call edge )", ""], ["IL null", ""], ["CE", ""]]));
    assert_eq!(unruly.heard_after_start().last().unwrap(), "(ABORT ID)");
}

#[test]
fn late_moves_are_replaced_and_recorded() {
    let turn = AtomicUsize::new(0);
    let slowing = Mock::playing(move || {
        while turn.fetch_add(1, Ordering::Relaxed) > 0 {
            thread::park();
        }
        Some("(call heads)".to_owned())
    });
    let players = [slowing.player.clone(), "random".parse().unwrap()];
    let mut series = Series::new(game(ROUNDS), players, settings(1), 1).unwrap();
    let mut contest = series.start_match().unwrap();
    contest.play_out().unwrap();
    let record = serde_json::to_value(BaseRecord::of(&contest).unwrap()).unwrap();
    series.finish_match(contest).unwrap();
    let standing = &series.standings()[0];
    assert_eq!((standing.late, standing.illegal), (1, 0));
    assert!(record["errors"].as_array().unwrap().contains(&json!(["TO", ""])), "{record}");
}

#[test]
fn scrambled_names_go_out_and_come_back() {
    let chosen = std::sync::OnceLock::new();
    let left = Mock::new(move |message| match message {
        // The seventh sentence makes `(call tails)` legal.
        Message::Start { rules, .. } => {
            let action = rules[6].as_str().splitn(3, ' ').last()?.strip_suffix(')')?;
            chosen.set(action.to_owned()).ok().map(|()| "ready".to_owned())
        }
        _ => chosen.get().cloned(),
    });
    let mut settings = settings(30);
    settings.scramble = true;
    let mut contest = start(ROUNDS, [&left, &always("wait")], settings);
    contest.play_out().unwrap();
    let heard: String = left.heard().iter().map(Message::to_string).collect();
    assert!(["left", "call", "tails", "wait", "round"].iter().all(|name| !heard.contains(name)), "{heard}");
    let record = serde_json::to_value(BaseRecord::of(&contest).unwrap()).unwrap();
    assert_eq!(
        json!([record["scrambled"], record["moves"][1], record["errors"][1][0]]),
        json!([true, ["( call tails )", "wait"], ""])
    );
}

#[test]
fn a_player_that_is_busy_or_answers_no_play_is_never_scored() {
    for (mock, reason) in [
        (Mock::new(|_| Some("busy".to_owned())), "it answered START with `busy`"),
        (Mock::new(|_| None), "failed"),
        (always("BUSY"), "it answered PLAY with `busy`"),
        (always("nil"), "it answered no PLAY"),
        (Mock::playing(|| None), "it answered no PLAY"),
    ] {
        let players = [mock.player.clone(), "random".parse().unwrap()];
        let mut series = Series::new(game(ROUNDS), players, settings(30), 1).unwrap();
        let mut contest = series.start_match().unwrap();
        let error = contest.play_out().unwrap_err();
        assert!(matches!(&error, MatchError::Absent { reason: given, .. } if given.contains(reason)), "{error}");
        let record = serde_json::to_value(BaseRecord::of(&contest).unwrap()).unwrap();
        assert_eq!(json!([record["isAborted"], record["goalValues"]]), json!([true, null]));
        assert_eq!(series.finish_match(contest), Err(error));
        assert!(series.standings().iter().all(|standing| standing.goals.is_empty()));
        assert_eq!(mock.heard_after_start().last().unwrap(), "(ABORT ID)");
    }
}

#[test]
fn a_move_may_be_called_busy() {
    let mut contest = start(&ROUNDS.replace("wait", "busy"), [&always("(call heads)"), &always("busy")], settings(30));
    contest.play_out().unwrap();
    assert_eq!(contest.record().unwrap().goals, [60, 40]);
}

#[test]
fn a_persons_mistake_reaches_nobody_and_leaving_aborts() {
    let right = always("wait");
    let mut contest = Match::start(game(ROUNDS), vec![Player::Human, right.player.clone()], settings(30), 1).unwrap();
    assert!(matches!(contest.step(&[]), Err(MatchError::NoMoveGiven { .. })));
    assert!(matches!(contest.step(&[(Role::new(0), Move::new(99))]), Err(MatchError::Play(_))));
    assert_eq!(contest.rewind(0), Err(MatchError::CannotRewind));
    drop(contest);
    assert_eq!(right.heard_after_start(), ["(ABORT ID)"]);
}

#[test]
fn a_game_that_is_over_at_once_gets_stop_with_nil() {
    let (left, right) = (always("x"), always("x"));
    start(&format!("{ROUNDS} (init (round 3))"), [&left, &right], settings(30));
    assert_eq!(left.heard_after_start(), ["(STOP ID NIL)"]);
}

#[test]
fn one_player_cannot_hold_two_seats() {
    let mock = always("wait");
    let started = Match::start(game(ROUNDS), vec![mock.player.clone(); 2], settings(30), 1);
    assert!(matches!(started, Err(MatchError::TwoSeats(_))) && mock.heard().is_empty());
}

#[test]
fn the_projects_own_server_plays_scrambled_matches_back_to_back() {
    let server = Server::new("legal".parse().unwrap()).listen("127.0.0.1:0").unwrap();
    let mut settings = settings(60);
    settings.scramble = true;
    // A match that is cut off must free the server too.
    for (name, max_steps) in [("tictactoe", 9), ("reversi", 3), ("nim", 9)] {
        settings.max_steps = max_steps;
        let players = [Player::Remote(server.address().into()), "random".parse().unwrap()];
        let mut series = Series::new(bundled(name), players, settings, 1).unwrap();
        (0..2).for_each(|_| drop(series.play_match().unwrap()));
        assert_eq!((series.standings()[0].late, series.standings()[0].illegal), (0, 0), "{name}");
        assert!(series.notices().iter().all(|notice| *notice == Notice::CutOff(3)), "{:?}", series.notices());
    }
}

#[test]
fn a_player_that_does_not_take_stop_gets_abort() {
    for answer in [None, Some("what?"), Some("nil")] {
        let deaf = Mock::new(move |message| match message {
            Message::Stop { .. } => answer.map(str::to_owned),
            _ => Some("ready".to_owned()),
        });
        start(&format!("{ROUNDS} (init (round 3))"), [&deaf, &always("x")], settings(30));
        assert_eq!(deaf.heard_after_start(), ["(STOP ID NIL)", "(ABORT ID)"]);
    }
}

#[test]
fn a_halt_releases_its_players_at_once_and_no_others() {
    let (halt, (aborted, has_aborted)) = (Halt::new(), mpsc::channel());
    let guarded = Mock::new(move |message| {
        if matches!(message, Message::Abort { .. }) {
            aborted.send(()).unwrap();
        }
        Some("ready".to_owned())
    });
    let other = always("wait");
    let players = vec![halt.guard(guarded.player.clone()), other.player.clone()];
    let contest = Match::start(game(ROUNDS), players, settings(30), 1).unwrap();
    halt.raise();
    has_aborted.recv_timeout(Duration::from_secs(60)).unwrap();
    assert_eq!(other.heard().len(), 1);
    drop(contest);
    assert_eq!([guarded.heard_after_start(), other.heard_after_start()], [["(ABORT ID)"]; 2]);
}

#[test]
fn compound_roles_and_names_outside_ascii_never_reach_the_wire() {
    let rules = "(role (seat 1)) (role jörg) (legal (seat 1) (geh süd)) (<= (legal jörg ?wärts) (way ?wärts)) (way öst)
        (<= (next (ging ?n)) (does (seat ?n) (geh süd))) (<= terminal (true (ging 1))) (goal (seat 1) 60) (goal jörg 40)";
    for scramble in [false, true] {
        let server = Server::new("legal".parse().unwrap()).listen("127.0.0.1:0").unwrap();
        let address = server.address().into();
        let relay = Mock::new(move |message| {
            let deadline = std::time::Instant::now() + Duration::from_secs(60);
            Some(ggp_arena::protocol::send(&address, message, deadline).unwrap().to_string())
        });
        let mut settings = settings(30);
        settings.scramble = scramble;
        let players = vec![relay.player.clone(), "random".parse().unwrap()];
        let mut contest = Match::start(game(rules), players, settings, 1).unwrap();
        contest.play_out().unwrap();
        assert_eq!((lapses(&contest), contest.position().goals()), (vec![None; 2], vec![60, 40]));
        assert!(matches!(&relay.heard()[0], Message::Start { role, .. } if !role.as_str().starts_with('(')));
        let bytes = relay.take_bytes();
        assert!(bytes.is_ascii() && !bytes.contains("(role ("), "{bytes}");
    }
}
