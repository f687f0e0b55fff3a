use ggp_core::{Engine, MAX_PLAYOUT_LENGTH};

use super::*;
use crate::Sheet;

/// Bob waits while Ann walks from 0, one or two steps at a time.
const WALK: &str = "(role ann) (role bob) (init (at 0)) (legal bob wait)
        (road 0 1) (road 0 2) (road 1 2) (road 1 3) (road 2 3) (road 2 4) (road 3 4)
        (<= (legal ann (go ?to)) (true (at ?from)) (road ?from ?to))
        (<= (next (at ?to)) (does ann (go ?to)))
        (<= terminal (true (at 4)))
        (goal ann 50) (<= (goal bob 50) (true (at 4)))";

/// Each flaw, with the first role's moves.
fn findings(rules: &str) -> Vec<(Flaw, Vec<String>)> {
    let game = Sheet::parse("walk.kif", rules).unwrap().load(Some(Engine::Interpreter)).unwrap();
    let found = explore(&*game, 1, |so_far| so_far.steps.max(so_far.matches) > u64::from(MAX_PLAYOUT_LENGTH)).findings;
    found.into_iter().map(|it| (it.flaw, it.moves.into_iter().map(|joint| joint[0].clone()).collect())).collect()
}

fn walk(stops: &[u8]) -> Vec<String> {
    stops.iter().map(|stop| format!("(go {stop})")).collect()
}

#[test]
fn a_sound_game_has_no_flaws() {
    assert_eq!(findings(WALK), []);
}

#[test]
fn each_flaw_comes_with_a_shortest_way_to_it() {
    for (extra, flaw, stops) in [
        ("(goal bob 0)", Flaw::SeveralScores { role: "bob".into(), scores: vec![0, 50] }, [2, 4]),
        ("(road 2 9) (<= terminal (true (at 9)))", Flaw::NoScore { role: "bob".into() }, [2, 9]),
        ("(road 2 9)", Flaw::NoMove { role: "ann".into() }, [2, 9]),
        ("(road 2 0)", Flaw::Cycle { length: 2 }, [2, 0]),
    ] {
        let found = findings(&format!("{WALK} {extra}"));
        assert_eq!(found, [(flaw, walk(&stops))]);
    }
}

#[test]
fn a_game_that_starts_at_its_end_is_flawed() {
    assert_eq!(findings(&format!("{WALK} (init (at 4))")), [(Flaw::OverAtOnce, Vec::new())]);
}

#[test]
fn play_that_never_repeats_or_ends_is_cut_off() {
    let counter = "(role solo) (init (count 0)) (legal solo up) (goal solo 0) (<= terminal (true (count never)))
            (<= (next (count (s ?n))) (true (count ?n)))";
    assert_eq!(findings(counter), [(Flaw::TooLong, vec!["up".to_owned(); MAX_PLAYOUT_LENGTH as usize])]);
}

#[test]
fn a_failure_is_not_taken_for_a_missing_move() {
    let doubling = "(role solo) (init z) (legal solo go) (goal solo 0) (<= terminal (true never))
            (<= (next (pair ?t ?t)) (true ?t))";
    let found = findings(doubling);
    assert!(matches!(&found[..], [(Flaw::Failure { reason, .. }, _)] if reason.starts_with("a rule for")), "{found:?}");
}

/// A coin is tossed out of Ann's sight, and then she calls.
const TOSS: &str = "(role ann) (role random) (init (step 0)) (side heads) (side tails) (goal ann 50) (sees ann tick)
    (<= (legal random (toss ?s)) (true (step 0)) (side ?s)) (<= (legal random wait) (true (step 1)))
    (<= (legal ann (call ?s)) (true (step 1)) (side ?s)) (<= (legal ann wait) (true (step 0)))
    (<= (next (coin ?s)) (does random (toss ?s)))
    (<= (next (step 1)) (true (step 0))) (<= (next (step 2)) (true (step 1))) (<= terminal (true (step 2)))";

#[test]
fn what_a_role_cannot_know_comes_with_two_ways_that_look_alike() {
    let found = |rules: &str| {
        let game = Sheet::parse("toss.kif", rules).unwrap().load(None).unwrap();
        explore(&*game, 1, |so_far| so_far.matches > 30).findings
    };
    assert!(found(TOSS).is_empty(), "chance needs no goal");
    for (extra, flaw) in [
        ("(<= (legal ann cheat) (true (coin heads)))", Flaw::HiddenMove { role: "ann".into(), action: "cheat".into() }),
        ("(<= terminal (true (coin heads)))", Flaw::HiddenEnd { role: "ann".into() }),
    ] {
        let [finding] = &found(&format!("{TOSS} {extra}"))[..] else { panic!("{extra}") };
        assert_eq!(finding.flaw, flaw);
        assert_eq!(finding.moves, [["wait", "(toss heads)"]]);
        assert_eq!(finding.lookalike.as_ref().unwrap(), &[["wait", "(toss tails)"]]);
        assert!(found(&format!("{TOSS} {extra} (<= (sees ann ?m) (does random ?m))")).is_empty());
        assert!(found(&format!("{TOSS} {extra}").replace("(sees ann tick)", "")).is_empty());
    }
}

fn examined(rules: &str, engine: Engine, steps: u64) -> Examination {
    let sheet = Sheet::parse("test.kif", rules).unwrap();
    sheet.examine(&*sheet.load(Some(engine)).unwrap(), &Effort { steps, ..Effort::default() })
}

#[test]
fn small_games_are_proved_sound() {
    for (name, states) in [("tictactoe", Some(5_478)), ("kuhn-poker", None)] {
        let found = examined(ggp_games::find(name).unwrap().rules, Engine::Tape, 1_000_000);
        assert!(found.is_proved_sound && found.is_idleness_proved && found.idle_rules.is_empty(), "{found:?}");
        assert!(states.is_none() || found.all_states == states);
    }
    assert!(!examined(ggp_games::find("tictactoe").unwrap().rules, Engine::Tape, 10_000).is_proved_sound);
}

/// Only twelve moves `up` in a row, each one of ten, keep `climbing` true to the end.
const CLIMB: &str = "(#const length 12) (role solo) (init (clock 0)) (init climbing) (legal solo up)
    (<= (legal solo (rest ?n)) (range 1 9 ?n))
    (<= (next (clock ?n)) (true (clock ?m)) (plus ?m 1 ?n))
    (<= (next climbing) (true climbing) (does solo up))
    (<= terminal (true (clock length)))
    (<= (goal solo 50) (not (true climbing)))";

#[test]
fn a_complete_search_finds_each_rare_flaw() {
    let top = "(true climbing) (true (clock 11))";
    let scored = format!("{CLIMB} (<= (goal solo 50) (true climbing))");
    for (rules, flaw, length) in [
        (CLIMB.to_owned(), Flaw::NoScore { role: "solo".into() }, 12),
        (
            format!("{scored} (<= (goal solo 0) (true climbing))"),
            Flaw::SeveralScores { role: "solo".into(), scores: vec![0, 50] },
            12,
        ),
        (
            format!("{scored} (role lame) (goal lame 0) (<= (legal lame go) (not (and {top})))"),
            Flaw::NoMove { role: "lame".into() },
            11,
        ),
        (
            scored
                .replace("(plus ?m 1 ?n))", &format!("(plus ?m 1 ?n) (not (and {top}))) (<= (next (clock 0)) {top})")),
            Flaw::Cycle { length: 12 },
            12,
        ),
    ] {
        for engine in [Engine::Tape, Engine::Interpreter] {
            let found = examined(&rules, engine, 100_000);
            assert!(found.all_states.is_some() && !found.is_proved_sound);
            assert_eq!(Vec::from_iter(found.findings.iter().map(|it| (&it.flaw, it.moves.len()))), [(&flaw, length)]);
        }
    }
}

#[test]
fn a_game_is_not_proved_sound_if_play_passes_the_base_that_bounds_a_number() {
    let rules = |most| {
        format!(
            "{CLIMB} (<= (goal solo 50) (true climbing)) (init (height 1)) (<= (base (height ?n)) (range 1 {most} ?n))
            (<= (next (height ?n)) (true (height ?m)) (next climbing) (plus ?m 1 ?n))"
        )
    };
    let history = "(<= (next (made ?n ?move)) (or (and (true (clock ?n)) (does solo ?move)) (true (made ?n ?move))))";
    assert!(examined(&rules(13), Engine::Tape, 100_000).is_proved_sound);
    for rules in [rules(12), format!("{} {history}", rules(12))] {
        let found = examined(&rules, Engine::Tape, 200_000);
        let flaws = Vec::from_iter(found.findings.iter().map(|it| (&it.flaw, it.moves.len())));
        assert_eq!(
            (flaws, found.is_proved_sound),
            (vec![(&Flaw::BeyondBase { fact: "(height 13)".into() }, 12)], false)
        );
    }
}

#[test]
fn the_longest_time_is_no_limit() {
    let sheet = Sheet::parse("test.kif", CLIMB).unwrap();
    let effort = Effort { time: Some(std::time::Duration::MAX), ..Effort::default() };
    assert!(sheet.examine(&*sheet.load(None).unwrap(), &effort).all_states.is_some());
}

#[test]
fn a_complete_search_finds_what_a_role_rarely_cannot_know() {
    let rules = "(role ann) (role random) (init (step 0)) (goal ann 0) (sees ann tick) (legal ann wait)
        (<= (legal random (deal ?n)) (true (step 0)) (range 1 2000 ?n)) (<= (legal random wait) (true (step 1)))
        (<= (next joker) (does random (deal 1234))) (<= (next (step ?n)) (true (step ?m)) (plus ?m 1 ?n))
        (<= terminal (true (step 2)))";
    assert!(examined(rules, Engine::Tape, 40_000).is_proved_sound);
    let found = examined(&format!("{rules} (<= (legal ann grin) (true joker))"), Engine::Tape, 40_000);
    assert!(matches!(&found.findings[..], [Finding { flaw: Flaw::HiddenMove { .. }, .. }]), "{found:?}");
}

#[test]
fn steering_reaches_what_random_play_does_not() {
    // The height is a fact for each level, and the record of moves makes the states too many to search.
    let rules = format!(
        "{CLIMB} (<= (next (height ?n)) (next climbing) (true (clock ?n)))
        (<= (next (made ?n ?move)) (true (clock ?n)) (does solo ?move)) (<= (next (made ?n ?move)) (true (made ?n ?move)))
        (<= (goal solo 0) (true (height 5)) (not (true climbing)))"
    );
    for engine in [Engine::Tape, Engine::Interpreter] {
        let found = examined(&rules, engine, 200_000);
        let [finding] = &found.findings[..] else { panic!("{found:?}") };
        assert_eq!(
            (&finding.flaw, &finding.moves),
            (&Flaw::NoScore { role: "solo".into() }, &vec![vec!["up".to_owned()]; 12])
        );
        assert_eq!(Vec::from_iter(found.idle_rules.iter().map(|place| place.line)), [8]);
        assert!(found.all_states.is_none() && !found.is_idleness_proved);
    }
}
