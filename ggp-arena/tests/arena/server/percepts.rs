//! The messages of GDL-II.

use std::sync::{Arc, Barrier};

use ggp_arena::server::Server;
use ggp_runtime::Engine;

use super::{PICKING, PICKS, Table, assert_refused, predictable};
use crate::spy::Diary;

/// Chance turns up a card in each round, which Ann sees and must then name or deny.
const CARDS: &str = "
    (role Ann) (role random) (card Ace) (card King) (init (up none))
    (<= (legal random (Turn ?c)) (card ?c)) (<= (next (up ?c)) (does random (Turn ?c)))
    (<= (legal Ann (Name ?c)) (true (up ?c))) (<= (legal Ann (Veto ?c)) (true (up ?c)))
    (<= (sees Ann (Card ?c)) (does random (Turn ?c)))
    (<= (next over) (does Ann (Veto King))) (<= terminal (true over)) (goal Ann 100)";

fn start(server: Server, rules: &str) -> Table {
    let table = Table::new(server);
    assert_eq!(table.say(&format!("(start m Ann ({rules}) 60 60)")), "ready");
    table
}

#[track_caller]
fn assert_answers(table: &Table, dialogue: &[(&str, &str)]) {
    for (step, answer) in dialogue {
        assert_eq!(table.say(&format!("(PLAY m {step})")), *answer, "{step}");
    }
}

#[test]
fn percepts_are_followed_in_any_case_and_repeats_are_left_out() {
    let diary = Diary::default();
    let table = start(Server::new(diary.entrant(false)), CARDS);
    let first = ("1 (NAME NONE) ((CARD KING) )", "(Name King)");
    let second = ("2 (name king) ((whisper 7) (card ace) (card ace))", "(Name Ace)");
    assert_answers(&table, &[("0 NIL NIL", "(Name none)"), first, first, second, (first.0, second.1)]);
    table.await_log("turn 1 is old");
    table.await_log("percepts are left out");
    assert_refused(&table.say("(play m ((name ace) (turn ace)))"), "400", "cannot follow percepts");
    assert_eq!(table.say("(STOP m 3 (NAME ACE) ())"), "done");
    let seen = Vec::from_iter(diary.words().into_iter().filter(|word| word != "choose"));
    assert_eq!(seen, ["new", "ann with percepts", "(name none) (card king)", "(name king) (card ace)"]);
}

#[test]
fn missed_steps_and_unknown_moves_are_guessed() {
    let table = start(predictable(), CARDS);
    assert_answers(&table, &[("3 (name ace) ((card king))", "(Name King)"), ("4 NIL ((card ace))", "(Name Ace)")]);
    table.await_log("2 PLAY messages never came");
    table.await_log("its move is guessed");
    assert_answers(&table, &[("5 (name ace) ((card king))", "(Name King)")]);
    for nonsense in ["6 (name king) NIL", "4000000000 (name king) ((card ace))"] {
        assert!(table.say(&format!("(play m {nonsense})")).starts_with("(Name "), "{nonsense}");
    }
}

#[test]
fn joint_moves_are_taken_in_a_sheet_with_sees() {
    let diary = Diary::default();
    let table = start(Server::new(diary.entrant(false)), CARDS);
    assert_answers(&table, &[("NIL", "(Name none)"), ("((name none) (turn king))", "(Name King)")]);
    assert_answers(&table, &[("((name king) (turn ace))", "(Name Ace)")]);
    assert_eq!(diary.words()[3..], ["ann with joint moves", "choose", "(name king) (turn ace)", "choose"]);
}

#[test]
fn without_sees_a_role_knows_only_its_own_moves() {
    let diary = Diary::default();
    let table = start(Server::new(diary.entrant(false)), PICKING);
    assert_answers(&table, &[("0 NIL NIL", "(Pick A)"), ("1 (pick a) ()", "NoOp")]);
    // Bob took B or C, or the game would be over. So only D is sure to be left.
    assert_answers(&table, &[("2 noop ()", "(Pick D)")]);
    assert_eq!(diary.words()[3..], ["(pick a) noop", "ann with percepts", "noop", "choose"]);
}

#[test]
fn percepts_that_spell_out_the_joint_move_are_taken_for_it() {
    let table = start(predictable(), PICKING);
    assert_answers(&table, &[("1 (PICK A) ((DID ANN (PICK A)) (DID BOB NOOP))", "NoOp")]);
    assert_answers(&table, &[("2 NOOP ((DID BOB (PICK B)) (DID ANN NOOP))", "(Pick C)")]);
}

#[test]
fn percepts_come_along_to_another_engine() {
    let gate = Arc::new(Barrier::new(2));
    let loaders_side = Arc::clone(&gate);
    let table = Table::new(predictable().with_games(move |sheet| {
        loaders_side.wait();
        sheet.load(None).ok()
    }));
    assert_eq!(table.say(&format!("(start m Ann ({CARDS}) 0 600)")), "ready");
    table.await_log(&format!("on the {} engine from step 0", Engine::Interpreter));
    assert_answers(&table, &[("1 (name none) ((card king))", "(Name King)")]);
    gate.wait();
    table.await_log("engine from step 1");
    assert_answers(&table, &[("1 (name none) ((card king))", "(Name King)")]);
    assert_answers(&table, &[("2 (name king) ((card ace))", "(Name Ace)")]);
}

#[test]
fn as_chance_it_plays_at_random_and_without_an_agent() {
    let diary = Diary::default();
    let table = Table::new(Server::new(diary.entrant(false)));
    assert_eq!(table.say(&format!("(start m RANDOM ({CARDS}) 60 60)")), "ready");
    let answers = Vec::from_iter((0..20).map(|_| table.say("(play m 0 nil nil)")));
    assert!(["(Turn Ace)", "(Turn King)"].iter().all(|side| answers.iter().any(|answer| answer == side)));
    assert!(diary.notes().is_empty());
}

#[test]
fn an_agent_that_remembers_is_kept_for_the_same_rules() {
    for remembers in [true, false] {
        let diary = Diary::default();
        let table = start(Server::new(diary.entrant(remembers)), CARDS);
        assert_answers(&table, &[("0 nil nil", "(Name none)")]);
        assert_eq!(table.say("(stop m 1 (name none) ((card ace)))"), "done");
        assert_eq!(table.say(&format!("(start n Ann ({CARDS}) 60 60)")), "ready");
        assert_eq!(table.say("(play n 0 nil nil)"), "(Name none)");
        assert_eq!(diary.words()[3], if remembers { "(name none) (card ace)" } else { "new" });
        assert_eq!(table.say("(stop n nil)"), "done");

        assert_eq!(table.say(&format!("(start m Ann ({PICKING}) 60 60)")), "ready");
        assert_answers(&table, &[("nil", PICKS[0])]);
        assert_eq!(diary.words().iter().filter(|word| *word == "new").count(), if remembers { 2 } else { 3 });
    }
}
