//! What each request gets.

use std::io::Write;
use std::time::Duration;

use super::{PICKING, Table, assert_refused, exchange, hear, predictable};

#[test]
fn a_match_is_played_in_the_spelling_of_start() {
    let table = Table::picking(predictable());
    assert_eq!(table.say("(play m nil)"), "(Pick A)");
    // The referee played another move than the one that it was sent.
    assert_eq!(table.say("(PLAY m ((PICK B) NOOP))"), "NoOp");
    assert_eq!(table.say("( play m (noop ( pick a ) ) )"), "(Pick C)");
    assert_eq!(table.say("(stop m ((pick d) noop))"), "done");

    assert_eq!(table.say(&format!("(START n BOB ({}) 20 20)", PICKING.to_uppercase())), "ready");
    assert_eq!(table.say("(PLAY n NIL)"), "NOOP");
    assert_eq!(table.say("(PLAY n ((PICK A) NOOP))"), "(PICK B)");
}

#[test]
fn the_rules_for_legal_decide_between_two_spellings() {
    let table = Table::new(predictable());
    let rules = "(role r) (<= (next done) (does r GO)) (legal r Go) (<= terminal (true done)) (goal r 100)";
    assert_eq!(table.say(&format!("(start m r ({rules}) 20 20)")), "ready");
    assert_eq!(table.say("(play m nil)"), "Go");
}

#[test]
fn one_match_is_played_at_a_time() {
    let table = Table::picking(predictable().with_name("Ada (2)"));
    let status = || ["(info)", "(ping)", "(preview ((role r)) 5)"].map(|message| table.say(message));
    assert_eq!(status(), ["((name Ada__2_) (status busy))", "nil", "busy"]);
    for other in [&format!("(start n Bob ({PICKING}) 20 20)"), "(play n nil)", "(stop M nil)", "(abort n)"] {
        assert_eq!(table.say(other), "busy");
    }
    assert_eq!(table.say("(play m nil)"), "(Pick A)");
    assert_eq!(table.say("(abort m)"), "aborted");
    assert_eq!(status(), ["((name Ada__2_) (status available))", "ready", "ready"]);
    assert_eq!(table.say("(play m nil)"), "busy");
}

#[test]
fn bad_requests_leave_the_match_as_it_was() {
    let table = Table::picking(predictable());
    let raw = |text: &str| exchange(table.running.address(), text.as_bytes());
    assert_eq!(table.say("(play m ((pick a) noop))"), "NoOp");
    assert_refused(&table.say("(play m ((pick a) noop))"), "400", "not a legal move for ann");
    assert_refused(&table.say("(play m (noop))"), "400", "expected 2, found 1");
    assert_refused(&table.say("(play m (noop (pick b)"), "400", "never closed");
    assert_refused(&raw("POST / HTTP/1.0\r\nContent-Length: 99999999\r\n\r\n(play m"), "413", "4 MiB");
    let mut unfinished = table.connect();
    unfinished.write_all(b"POST / HTTP/1.0\r\nContent-Length: 99\r\n\r\n(play m").unwrap();
    assert_refused(&hear(unfinished), "408", "timed out");
    assert_eq!(raw("OPTIONS / HTTP/1.1\r\n\r\n"), "");
    assert_eq!(raw("GET /%28play+m+%28noop+%28pick+b%29%29%29 HTTP/1.0\n\n"), "(Pick C)");
}

#[test]
fn stalled_connections_make_way_for_the_referee() {
    let table = Table::picking(predictable());
    let stalled: Vec<_> = (0..48).map(|_| table.connect()).collect();
    assert_eq!(table.say("(play m nil)"), "(Pick A)");
    for stream in stalled {
        assert_refused(&hear(stream), "40", "");
    }
}

#[test]
fn a_start_that_cannot_be_played_is_refused_and_frees_the_player() {
    let table = Table::new(predictable());
    let unsafe_rule = format!("{PICKING} (<= (legal Ann ?x) (thing A))");
    assert_refused(&table.say(&format!("(start m Ann ({unsafe_rule}) 20 20)")), "400", "`?x` is never bound");
    assert_refused(&table.say(&format!("(start m Eve ({PICKING}) 20 20)")), "400", "not one of the roles: ann, bob");
    assert_refused(&table.say("(start m Ann () 20 20)"), "400", "START");
    assert_eq!(table.say(&format!("(start m Ann ({PICKING}) 20 20)")), "ready");
}

#[test]
fn a_silent_referee_keeps_its_match_only_until_another_starts() {
    let deserted = || {
        let table = Table::new(predictable().with_patience(Duration::ZERO));
        assert_eq!(table.say(&format!("(start m Ann ({PICKING}) 0 20)")), "ready");
        table.await_log("the referee is silent");
        assert_eq!(table.say("(ping)"), "ready");
        table
    };
    let resumed = deserted();
    assert_eq!([resumed.say("(play m nil)"), resumed.say("(ping)")], ["(Pick A)", "nil"]);

    let replaced = deserted();
    assert_eq!(replaced.say(&format!("(start n Bob ({PICKING}) 20 20)")), "ready");
    assert_eq!([replaced.say("(play m nil)"), replaced.say("(play n nil)")], ["busy", "NoOp"]);
}

#[test]
fn the_seed_is_logged() {
    Table::new(predictable().with_seed(1234)).await_log("seed 1234");
}

#[test]
fn the_warnings_of_a_sheet_are_logged() {
    let table = Table::new(predictable());
    assert_eq!(table.say(&format!("(start m Ann ({PICKING} (legal Cy NoOp)) 20 20)")), "ready");
    table.await_log("m: warning: ");
}
