//! `ggp explain`, and the library call behind it.

use std::collections::HashSet;

use ggp_compiler::Sheet;
use ggp_compiler::why::{Answer, Condition, Inquiry, Reason};
use ggp_runtime::{Engine, Position, Rng};
use serde_json::Value;

use super::ggp;

const GAME: &str = "(role solo) (legal solo wait) (goal solo 0) (<= terminal (true never))\n";

fn ask(rules: &str, question: &str) -> Answer {
    let sheet = Sheet::parse("test.kif", &format!("{GAME}{rules}")).unwrap();
    Inquiry::new(&sheet).unwrap().why(question, 0, 32).unwrap()
}

fn marks(conditions: &[Condition]) -> Vec<(&str, bool)> {
    conditions.iter().map(|condition| (&*condition.text, condition.met)).collect()
}

#[test]
fn a_move_that_is_not_legal_shows_the_condition_that_fails() {
    let text = ggp(&["explain", "tictactoe", "(legal o (mark 2 2))", "--after", "(mark 2 2)"], "").output();
    let expected = "(legal o (mark 2 2)) does not hold after move 1.

37 | (<= (legal ?player (mark ?column ?row))
38 |     (true (control ?player))
39 |     (true (cell ?column ?row blank)))
with ?player = o, ?column = 2, ?row = 2
✓ (true (control o))   true since move 1
✗ (true (cell 2 2 blank))   false since move 1; instead (true (cell 2 2 x))
";
    assert_eq!(text, expected);
}

#[test]
fn a_comment_cannot_drive_the_terminal() {
    let text = ask("(<= calm ; \u{1b}[2J\n (not storm))", "calm").to_string();
    assert!(text.contains("; \u{fffd}[2J") && !text.contains('\u{1b}'), "{text}");
}

#[test]
fn moves_can_be_given_in_each_form() {
    let trace =
        r#"{"after":null} {"after":null,"flaw":""} {"after":["(mark 1 1)","noop"]} {"after":["noop","(mark 2 1)"]}"#;
    for moves in [
        &["--after", "(mark 1 1)", "(mark 2 1)"][..],
        &["--after", "(mark 1 1) noop", "(noop (mark 2 1))"],
        &["--trace", "-", "--match", "2"],
    ] {
        let json = ggp(&[&["explain", "tictactoe", "(true (cell 2 1 o))", "--json"], moves].concat(), trace).output();
        let answer: Value = serde_json::from_str(&json).unwrap();
        assert_eq!([&answer["step"], &answer["since"], &answer["rules"][0]["line"]], [2, 2, 51]);
        assert_eq!([&answer["reason"], &answer["rules"][0]["conditions"][0]["text"]], ["next", "(does o (mark 2 1))"]);
    }
    let text = ggp(&["explain", "tictactoe", "(next (cell 1 1 x))", "--does", "(mark 1 1)"], "").output();
    assert!(text.starts_with("(next (cell 1 1 x)) holds in the initial state."), "{text}");
}

#[test]
fn faulty_questions_and_moves_are_named() {
    for (arguments, words) in [
        (&["terminl"][..], "did you mean `terminal`?"),
        (&["(cell 1 1 x)"], "ask `(true (cell 1 1 x))`"),
        (&["(line x o)"], "`line` takes 1 argument"),
        (&["(legal z noop)"], "the roles are x, o"),
        (&["(legal x"], "never closed"),
        (&["(marked 1 1)"], "depends on the joint move"),
        (&["open", "--at", "1"], "no state after move 1"),
        (&["open", "--after", "(mark 1 1)", "(mark 1 1)"], "move 2: `(mark 1 1)` is not legal for o"),
        (&["open", "--after", "a b c"], "but got 3"),
        (&["open", "--trace", "-"], "it has no match 1"),
    ] {
        ggp(&[&["explain", "tictactoe"], arguments].concat(), "").assert_fails(1, words);
    }
}

#[test]
fn a_recursive_proof_takes_the_shortest_way_and_a_ring_does_not_support_itself() {
    let rules = "(<= (reach ?y) (reach ?x) (edge ?x ?y)) (<= (reach ?x) (true (at ?x))) (init (at d))
        (edge a b) (edge b a) (edge c b) (edge d c) (edge e f) (edge f e)";
    let (mut answer, mut way) = (ask(rules, "(reach a)"), Vec::new());
    while let Some(rule) = answer.rules.first() {
        answer = rule.conditions[0].answer.clone().unwrap();
        way.push(answer.claim.clone());
    }
    assert_eq!(way, ["(reach b)", "(reach c)", "(reach d)", "(true (at d))"]);

    let ring = ask("(<= (up ?y) (edge ?x ?y) (up ?x)) (edge e f) (edge f e)", "(up e)");
    let failing = |answer: &Answer| answer.rules[0].conditions[1].answer.clone().unwrap();
    assert_eq!((ring.holds, failing(&failing(&ring)).reason), (false, Reason::Circular));
}

#[test]
fn a_sentence_with_many_ors_is_one_rule() {
    // Seven `or`s multiply to 128 rules, so the front end gives each a relation of its own.
    let choices: String = (0..7).map(|number| format!("(or (p{number} ?x) (q ?x))")).collect();
    let rules = format!("(<= (init (won ?x)) (not (bad ?x)) {choices}) (q a) (p0 b) (p1 b) (bad c)");
    let proof = ask(&rules, "(true (won a))");
    assert_eq!(marks(&proof.rules[0].conditions), [vec![("(not (bad a))", true)], vec![("(q a)", true); 7]].concat());

    let failure = ask(&rules, "(true (won b))");
    let [rule] = &failure.rules[..] else { panic!("{failure}") };
    assert_eq!(marks(&rule.conditions), [("(not (bad b))", true), ("(p0 b)", true), ("(p1 b)", true), ("or", false)]);
    assert_eq!(marks(&rule.conditions[3].branches.concat()), [("(p2 b)", false), ("(q b)", false)]);
}

#[test]
fn the_attempt_that_gets_furthest_is_shown() {
    let answer = ask("(<= won (distinct ?x 3) (p ?x) (q ?x) (r ?x)) (p 1) (p 2) (p 3) (q 2) (q 3) (r 3)", "won");
    assert_eq!(answer.rules[0].bindings, [("?x".to_owned(), "2".to_owned())]);
    let expected = [("(distinct 2 3)", true), ("(p 2)", true), ("(q 2)", true), ("(r 2)", false)];
    assert_eq!(marks(&answer.rules[0].conditions), expected);
}

#[test]
fn an_infix_game_that_does_not_ground_is_explained() {
    let rules = "role(solo) init(n(0)) legal(P,go) goal(solo,0)\nterminal :- true(never)
        next(n(s(X))) :- true(n(X))\nbig :- true(n(s(s(_))))";
    let mut inquiry = Inquiry::new(&Sheet::parse("count.gdl", rules).unwrap()).unwrap();
    (0..3).for_each(|_| inquiry.play(&["go"]).unwrap());
    assert_eq!([1, 2].map(|step| inquiry.why("big", step, 1).unwrap().holds), [false, true]);
    assert_eq!(inquiry.why("true(n(X))", 3, 1).unwrap().rules[0].bindings[0].1, "(s (s 0))");
    assert_eq!(marks(&inquiry.why("legal(solo,go)", 0, 1).unwrap().rules[0].conditions), [("(role solo)", true)]);
}

/// A proof has one rule with every condition met, and never leans on itself. A failed rule ends at what fails.
fn assert_sound(answer: &Answer, facts: &[Vec<String>]) {
    if let Some(fact) = answer.claim.strip_prefix("(true ").filter(|fact| !fact.contains('?')) {
        assert_eq!(answer.holds, facts[answer.step].iter().any(|it| format!("{it})") == fact), "{answer}");
    }
    if answer.holds && matches!(answer.reason, Reason::Rules | Reason::Init | Reason::Next | Reason::Circular) {
        assert_eq!(answer.rules.len(), 1, "{answer}");
    }
    for rule in &answer.rules {
        let failures = rule.conditions.iter().filter(|condition| !condition.met).count();
        assert_eq!(failures, usize::from(!answer.holds), "{answer}");
        rule.conditions.iter().flat_map(|condition| &condition.answer).for_each(|it| assert_sound(it, facts));
    }
}

#[test]
fn a_percept_is_explained_under_the_joint_move() {
    let ask = |question, options: &[&str]| {
        ggp(&[&["explain", "monty-hall", question, "--after", "(pick 1) (hide 2)"], options].concat(), "")
    };
    let shown = ask("(sees candidate ?what)", &["--does", "(open 3)"]).output();
    assert!(shown.starts_with("(sees candidate (opened 3)) holds") && shown.contains("✓ (does random (open 3))"));
    let hidden = ask("(sees candidate (car 2))", &["--does", "(open 3)"]).output();
    assert!(hidden.contains("✗ (true (stage deciding))"), "{hidden}");
    ask("(sees candidate ?what)", &[]).assert_fails(1, "`sees` depends on the joint move");
    ask("(sees host ?what)", &[]).assert_fails(1, "no role `host`");
}

#[test]
fn a_relation_may_read_sees_or_be_called_so() {
    let rules = "(role solo) (legal solo go) (<= terminal (true done)) (goal solo 0) (<= (alert ?x) (sees solo ?x))";
    for extra in ["(sees solo flash)", "(sees solo flash) (<= (next done) (sees solo flash))"] {
        let mut inquiry = Inquiry::new(&Sheet::parse("test.kif", &format!("{rules} {extra}")).unwrap()).unwrap();
        for question in ["(alert flash)", "(sees solo flash)"] {
            let answer = inquiry.why(question, 0, 3).unwrap();
            assert!(answer.holds && answer.rules.len() == 1, "{answer}");
        }
    }
}

#[test]
fn answers_agree_with_play_in_every_bundled_game() {
    for game in ggp_games::ALL {
        let sheet = Sheet::parse(game.name, game.rules).unwrap();
        let mut position = Position::new(sheet.load(Some(Engine::Interpreter)).unwrap());
        let (mut inquiry, mut rng) = (Inquiry::new(&sheet).unwrap(), Rng::new(8));
        let (mut facts, mut seen) = (Vec::new(), Vec::new());
        for step in 0.. {
            facts.push(position.facts());
            let mut truths: Vec<String> = facts[step].iter().map(|fact| format!("(true {fact})")).collect();
            let mut questions = vec!["terminal".to_owned()];
            truths.extend(position.is_terminal().then(|| "terminal".to_owned()));
            for role in position.roles() {
                let name = position.role_name(role);
                if !position.is_terminal() {
                    truths.extend(position.legal_names(role).iter().map(|action| format!("(legal {name} {action})")));
                }
                truths.extend(position.scores(role).iter().map(|score| format!("(goal {name} {score})")));
                questions.extend([0, 100].map(|score| format!("(goal {name} {score})")));
            }
            // What held earlier in the match is the likeliest thing to be false now.
            seen.extend(truths.iter().cloned());
            questions.extend([&truths, &seen].repeat(4).into_iter().map(|pool| rng.choose(pool).unwrap().clone()));
            questions.retain(|question| !(position.is_terminal() && question.starts_with("(legal")));
            let truths: HashSet<String> = truths.into_iter().collect();
            for question in questions.iter().filter(|_| step % 8 == 0 || position.is_terminal()) {
                let answer = inquiry.why(question, step, 4).unwrap();
                assert_eq!(answer.holds, truths.contains(question), "{}: {answer}", game.name);
                assert_sound(&answer, &facts);
            }
            if position.is_terminal() {
                break;
            }
            let pick = |role| rng.choose(&position.legal_names(role)).unwrap().clone();
            let joint: Vec<String> = position.roles().map(pick).collect();
            position.play_text(&joint).unwrap();
            inquiry.play(&joint).unwrap();
        }
    }
}
