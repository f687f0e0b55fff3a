use std::collections::BTreeSet;

use ggp_analysis::{Analysis, Evidence, Moving};
use ggp_runtime::{Limits, Stop};

use crate::{analyse, bundled, sheet};

/// Two lamps, each of which has a switch, and a clock that ends the game at step 6.
pub const LAMPS: &str =
    "(role r) (lamp a) (lamp b) (init (t 0)) (s 0 1) (s 1 2) (s 2 3) (s 3 4) (s 4 5) (s 5 6) (limit 6)
    (<= (next (t ?y)) (true (t ?x)) (s ?x ?y)) (<= terminal (true (t ?x)) (limit ?x))
    (legal r wait) (<= (legal r (flip ?l)) (lamp ?l))
    (<= (next (on ?l)) (does r (flip ?l)) (not (true (on ?l))))
    (<= (next (on ?l)) (true (on ?l)) (not (does r (flip ?l))))";

#[test]
fn tic_tac_toe_is_one_alternating_zero_sum_game_whose_marks_stay() {
    let analysis = analyse(&bundled("tictactoe"));
    assert_eq!(analysis.moving.map(|it| (it.value, it.evidence)), Some((Moving::Alternating, Evidence::Sampled)));
    assert_eq!(analysis.zero_sum.map(|it| it.value), Some(true));
    let turn: Vec<_> = analysis.turns[0].facts.iter().map(|it| (it.fact.as_str(), it.role.index())).collect();
    assert_eq!(turn, [("(control x)", 0), ("(control o)", 1)]);
    assert_eq!(analysis.latches.iter().filter(|latch| latch.stays).count(), 18);
    assert!(analysis.subgames.is_empty() && analysis.counters.is_empty());
    // 300 matches of at most ten states fall short of a full sample.
    assert_eq!(analysis.skipped, ["part of the random play"]);
}

#[test]
fn the_prisoners_have_scores_and_no_board() {
    let analysis = analyse(&bundled("prisoners-dilemma"));
    assert_eq!(analysis.moving.map(|it| it.value), Some(Moving::Simultaneous));
    assert_eq!(analysis.zero_sum.map(|it| (it.value, it.evidence)), Some((false, Evidence::Proved)));
    assert!(analysis.boards.is_empty() && analysis.turns.is_empty());
    assert_eq!(analysis.counters[0].relation, "(rounds _)");
    let row = analysis.quantities.iter().find(|it| it.pattern == "(score row _)").unwrap();
    assert_eq!((row.amount("(score row 7)"), row.amount("(score column 7)")), (Some(7), None));
    assert_eq!(analysis.roles[row.owner.unwrap().index()], "row");
}

#[test]
fn a_counter_is_hidden_until_a_rule_reads_it() {
    let counter = |rules| {
        let counter = analyse(&sheet(&format!("{LAMPS} {rules}"))).counters.remove(0);
        (counter.facts.len(), counter.horizon, counter.only_ends_the_game, counter.evidence)
    };
    assert_eq!(counter("(goal r 0)"), (7, 6, true, Evidence::Proved));
    assert_eq!(counter("(goal r 0) (<= late (true (t 3))) (<= (legal r rest) late)"), (7, 3, false, Evidence::Proved));
    assert_eq!(counter("(<= (goal r ?x) (true (t ?x)))"), (7, 0, false, Evidence::Proved));
    assert_eq!(counter("(goal r 0) (<= (next (t 1)) (true (t 0)) (does r wait))"), (7, 0, false, Evidence::Sampled));
}

#[test]
fn lamps_are_subgames_until_something_ties_them() {
    let subgames = |rules| analyse(&sheet(&format!("{LAMPS} {rules}"))).subgames;
    let apart = subgames("(<= (goal r 100) (true (on a))) (<= (goal r 0) (not (true (on a))))");
    let parts: Vec<_> = apart.iter().map(|it| (it.facts.join(" "), it.moves[0].join(" "))).collect();
    assert_eq!(parts, [("(on a)".into(), "(flip a)".into()), ("(on b)".into(), "(flip b)".into())]);
    assert!(subgames("(goal r 0) (<= (next (on a)) (true (on b)))").is_empty());
    assert!(subgames("(<= (goal r 100) (true (on a)) (true (on b)))").is_empty());
}

#[test]
fn a_latch_may_rest_on_legality_and_settle_a_goal() {
    let rules = "(<= (legal r smash) (not (true broken))) (<= (legal r mend) (not (true broken)))
        (<= (next broken) (does r smash)) (<= (next broken) (true broken) (not (does r mend)))
        (<= (goal r 100) (true (on a)) (not (true broken)))";
    let latches = analyse(&sheet(&format!("{LAMPS} {rules}"))).latches;
    let [latch] = &latches[..] else { panic!("{latches:?}") };
    assert_eq!((latch.fact.as_str(), latch.stays), ("broken", true));
    assert_eq!(latch.settles.iter().map(|it| (it.value, it.holds)).collect::<Vec<_>>(), [(100, false)]);
}

#[test]
fn what_the_limits_leave_out_is_named() {
    let game = bundled("hex").load(None).unwrap();
    let short = Analysis::new(&*game, &Limits::playouts(1));
    assert!(short.latches.is_empty() && !short.boards.is_empty());
    assert!(short.skipped.iter().any(|part| part.contains("latches")));

    let stop = Stop::new();
    stop.raise();
    let stopped = Analysis::new(&*game, &Limits::default().with_stop(stop));
    assert!(stopped.sampled_states == 1 && stopped.sheet.is_none() && stopped.moving.is_none());
}

#[test]
fn facts_that_keep_doubling_are_left_out() {
    let doubling = "(role a) (init z) (legal a go) (goal a 0) (<= terminal (true never))
        (<= (next (pair ?t ?t)) (true ?t))";
    let game = sheet(doubling).load(Some(ggp_runtime::Engine::Interpreter)).unwrap();
    let analysis = Analysis::without_grounding(&*game, &Limits::playouts(10));
    assert!(analysis.skipped.iter().any(|part| part.contains("many arguments")), "{:?}", analysis.skipped);
}

/// The findings as lines, in no order.
fn findings(analysis: &Analysis, undo: impl Fn(&str) -> String) -> BTreeSet<String> {
    let mut lines = vec![format!("{:?} {:?} {}", analysis.moving, analysis.zero_sum, analysis.subgames.len())];
    lines.extend(analysis.successors.iter().map(|it| format!("{} {}", it.relation, it.values.len())));
    lines.extend(analysis.counters.iter().map(|it| format!("{} {}", it.facts.join(" "), it.horizon)));
    lines.extend(analysis.turns.iter().flat_map(|it| &it.facts).map(|it| format!("{} {:?}", it.fact, it.role)));
    lines.extend(analysis.quantities.iter().map(|it| format!("{} {:?}", it.pattern, it.owner)));
    lines.extend(analysis.latches.iter().map(|it| format!("{} {} {:?}", it.fact, it.stays, it.settles)));
    for (nth, board) in analysis.boards.iter().enumerate() {
        for (along, axis) in board.axes.iter().enumerate() {
            let places = axis.values.iter().enumerate().map(|(place, value)| (axis.ordered.then_some(place), value));
            lines.extend(places.map(|(place, value)| format!("{nth} {along} {value} {place:?}")));
        }
        lines.extend(board.contents.iter().map(|it| format!("{nth} {} {:?} {:?}", it.name, it.kind, it.owner)));
    }
    lines.iter().map(|line| undo(line).to_lowercase()).collect()
}

#[test]
fn scrambled_and_reordered_sheets_give_the_same_findings() {
    for name in ggp_games::ALL.iter().map(|game| game.name) {
        let secret = bundled(name).transcript().scrambled(5).reordered(5);
        // Reordered rules give another sample, which by luck may or may not show a second queen of one colour.
        let settled = |line: String| line.to_lowercase().replace("queen marker", "queen piece");
        let plain = findings(&analyse(&bundled(name)), |line| settled(line.to_owned()));
        let scrambled = findings(&analyse(&sheet(&secret.to_string())), |line| settled(secret.renaming().undo(line)));
        assert_eq!(plain.symmetric_difference(&scrambled).collect::<Vec<_>>(), [""; 0], "{name}");
    }
}
