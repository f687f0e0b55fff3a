//! Each form is played on both engines, and again from the standard GDL that stands for it.

use std::collections::BTreeSet;

use ggp_core::{Engine, Position, Rng, Role};

use crate::Sheet;
use crate::why::Inquiry;

fn sheet(text: &str) -> Sheet {
    Sheet::parse("test.kif", text).unwrap_or_else(|error| panic!("{error}"))
}

fn refusal(text: &str) -> String {
    Sheet::parse("test.kif", text).map(|sheet| sheet.to_string()).expect_err(text).to_string()
}

fn warnings(text: &str) -> Vec<String> {
    sheet(text).warnings().iter().map(|warning| warning.message().to_owned()).collect()
}

/// The initial position on each engine, and in the rules that a remote player gets.
fn positions(text: &str) -> [Position; 4] {
    let written = sheet(text);
    let [standard, sent] = [written.to_standard_gdl(), written.transcript().to_string()].map(|text| sheet(&text));
    assert!(standard.is_standard() && sent.is_standard(), "{}", written.to_standard_gdl());
    [(&written, Engine::Tape), (&written, Engine::Interpreter), (&standard, Engine::Tape), (&sent, Engine::Interpreter)]
        .map(|(sheet, engine)| Position::new(sheet.load(Some(engine)).unwrap()))
}

fn sorted(items: Vec<String>) -> String {
    Vec::from_iter(BTreeSet::from_iter(items)).join(" ")
}

/// The facts after some joint moves.
fn facts_after(text: &str, line: &[&[&str]]) -> String {
    let each = positions(text).map(|mut position| {
        line.iter().for_each(|joint| position.play_text(joint).unwrap());
        sorted(position.facts())
    });
    assert!(each.iter().all(|facts| *facts == each[0]), "{each:?}");
    each[0].clone()
}

/// The moves that `rules` give the role `r`, in the initial state of a sheet with the same syntax.
fn moves(rules: &str) -> String {
    let game = match rules.starts_with('(') {
        true => "(role r) (next done) (<= terminal (true done)) (goal r 0)",
        false => "role(r) next(done) terminal :- true(done) goal(r,0)",
    };
    let each = positions(&format!("{game}\n{rules}")).map(|position| sorted(position.legal_names(Role::new(0))));
    assert!(each.iter().all(|moves| *moves == each[0]), "{each:?}");
    each[0].clone()
}

const TAKING: &str = "role(ann) role(bea) other(ann,bea) other(bea,ann)
init(heap(3)) init(control(ann)) init(lamp)
legal(take(N)) :- heap(H) & range(1,min(H,2),N)
take(N) :: heap(H) & minus(H,N,L) & leq(0,L) ==> ~heap(H) & heap(L) & pass
pass :: control(R) & other(R,S) ==> ~control(R) & control(S)
terminal :- heap(0)
goal(R,0) :- control(R)
goal(R,100) :- role(R) & ~control(R)
";

#[test]
fn operations_change_some_facts_and_keep_the_others() {
    assert_eq!(warnings(TAKING), [""; 0]);
    assert_eq!(facts_after(TAKING, &[&["(take 2)", "noop"]]), "(control bea) (heap 1) lamp");
    for mut position in positions(TAKING) {
        position.play_text(&["(take 2)", "noop"]).unwrap();
        assert_eq!([0, 1].map(|role| position.legal_names(Role::new(role))), [["noop"], ["(take 1)"]]);
        position.play_text(&["noop", "(take 1)"]).unwrap();
        assert_eq!((position.is_terminal(), position.goals()), (true, vec![0, 100]));
    }
}

#[test]
fn effects_follow_the_rules_of_epilog() {
    for (rules, facts) in [
        ("go :: ~a & a", "(p 1) (p 2) a"),
        ("go :: a ==> ~a & b  go :: b ==> c", "(p 1) (p 2) b"),
        ("go :: ~p(X)", "a"),
        ("go :: p(X) & ~same(X,1) ==> ~p(X) & mark(X)  mark(X) :: q(X)", "(p 1) (q 2) a"),
        ("go :: true ==> b  go :: false ==> c", "(p 1) (p 2) a b"),
        ("go :: down(2)  down(N) :: s(M,N) ==> q(N) & down(M)  s(0,1) s(1,2)", "(p 1) (p 2) (q 1) (q 2) a"),
        ("go :: ~q(X) & ~r(X) ==> b", "(p 1) (p 2) a b"),
        ("go :: legal(go) & next(1,X) ==> q(X)  next(1,7)", "(p 1) (p 2) (q 7) a"),
        ("go :: p(X) & any(X,Y) ==> q(Y)  any(X,f(X)) :- a", "(p 1) (p 2) (q (f 1)) (q (f 2)) a"),
        ("go :: p(X) ==> q(X)  p(3)", "(p 1) (p 2) (q 1) (q 2) (q 3) a"),
        ("go :: z ==> ~a  init(F) :- extra(F)  extra(z)", "(p 1) (p 2) z"),
    ] {
        let text = format!("role(r) init(a) init(p(1)) init(p(2)) legal(go) goal(r,0) terminal :- over\n{rules}");
        assert_eq!(facts_after(&text, &[&["go"]]), facts, "{rules}");
    }
}

#[test]
fn only_the_role_in_control_performs_noop() {
    let text = format!("{TAKING} legal(noop)  noop :: ~lamp");
    assert!(facts_after(&text, &[&["(take 1)", "noop"]]).contains("lamp"));
    assert!(!facts_after(&text, &[&["noop", "noop"]]).contains("lamp"));
}

#[test]
fn explanations_quote_the_lines_as_written() {
    let mut inquiry = Inquiry::new(&sheet(&format!("{TAKING}twice(M) :- heap(N) & times(N,2,M)"))).unwrap();
    inquiry.play(&["(take 1)", "noop"]).unwrap();
    let answer = inquiry.why("(true (heap 2))", 1, 2).unwrap();
    assert!(answer.holds && answer.rules[0].line == 4 && answer.rules[0].text.starts_with("take(N) ::"), "{answer}");
    let answer = inquiry.why("twice(X)", 1, 2).unwrap();
    assert_eq!((&*answer.claim, answer.rules[0].line), ("(twice 4)", 9));
}

#[test]
fn the_infix_of_papers_and_clingo_is_read() {
    assert_eq!(moves("n(1..3). legal(r,X) <= n(X), not not n(X), not odd(X). odd(1). odd(3)."), "2");
    assert_eq!(moves("legal(r,go)<=not(nothing), not true(_), not (note | notion)"), "go");
    assert_eq!(moves("p((1,(a,b))). p((2)). legal(r,X) :- p(X), distinct((X,X),(2,2))."), "(tuple 1 (tuple a b))");
    assert_eq!(moves("#const n=2. #const m = plus(n,1). legal(r,go(n..m,n))."), "(go 2 2) (go 3 2)");
}

#[test]
fn functions_have_their_usual_values() {
    for (expression, value) in [
        ("(plus 1 2 3)", "6"),
        ("(minus 1 2 3)", "-4"),
        ("(times -2 3)", "-6"),
        ("(quotient 7 2)", "3"),
        ("(quotient -7 2)", "-4"),
        ("(quotient 7 -2)", "-4"),
        ("(quotient 7 0)", ""),
        ("(remainder -7 2)", "1"),
        ("(remainder 7 -2)", "-1"),
        ("(min 3 (max 1 2) 4)", "2"),
        ("(abs (floor -5))", "5"),
    ] {
        assert_eq!(moves(&format!("(<= (legal r ?x) (evaluate {expression} ?x))")), value, "{expression}");
    }
}

#[test]
fn built_ins_work_in_any_order_and_under_any_connective() {
    for (conditions, expected) in [
        ("(leq ?x 2) (plus ?y 1 ?x) (n ?y)", "2"),
        ("(n ?x) (not (leq ?x 2))", "3 x"),
        ("(n ?x) (not (plus ?x 1 3))", "1 3 x"),
        ("(n ?x) (not (range 2 3 ?x))", "1 x"),
        ("(n ?x) (or (leq 3 ?x) (times ?x ?x ?x))", "1 3"),
        ("(n ?y) (or (plus ?y 10 ?x) (same ?x (f ?y))) (distinct ?y 2) (distinct ?y x)", "(f 1) (f 3) 11 13"),
        ("(n ?x) (not (and (n ?y) (leq (plus ?x 1) ?y))) (leq 0 ?x)", "3"),
        (
            "(n ?a) (n ?b) (n ?c) (leq (plus ?a ?b ?c) 4) (evaluate (plus (times 100 ?a) (times 10 ?b) ?c) ?x)",
            "111 112 121 211",
        ),
        ("(n ?a) (n ?b) (n ?x) (not (leq (times ?a ?b) (times 3 ?x))) (leq 0 ?a) (leq 0 ?b) (leq 0 ?x)", "1 2"),
        ("(n ?x) (same ?x 2)", "2"),
        ("(pair ?p) (same (two ?x ?y) ?p)", "a"),
        ("(double 4 ?y) (double 1 ?x) (leq ?x ?y)", "2"),
    ] {
        let rules = "(n 1) (n 2) (n 3) (n x) (pair (two a b)) (<= (double ?a ?b) (times ?a 2 ?b))";
        assert_eq!(moves(&format!("{rules} (<= (legal r ?x) {conditions})")), expected, "{conditions}");
    }
}

#[test]
fn helpers_that_callers_give_numbers_agree_with_trying_every_value() {
    type Test = fn(i32, i32, i32) -> bool;
    // Those that can bind Z come first.
    let kinds: [(&str, Test); 7] = [
        ("(double X Z)", |x, _, z| z == 2 * x),
        ("(sum X Y Z)", |x, y, z| z == x + y),
        ("(plus X Y Z)", |x, y, z| z == x + y),
        ("(or (double X Z) (sum X 1 Z))", |x, _, z| z == 2 * x || z == x + 1),
        ("(leq X Z)", |x, _, z| x <= z),
        ("(not (leq X Z))", |x, _, z| x > z),
        ("(not (double X Z))", |x, _, z| z != 2 * x),
    ];
    for seed in 0..40 {
        let rng = &mut Rng::new(seed);
        let mut goals = vec![(rng.below(4), [0, 0, 1]), (rng.below(4), [rng.below(2), rng.below(2), 2])];
        goals.insert(rng.below(3), (rng.below(7), [3; 3].map(|count| rng.below(count))));
        let written = goals.iter().map(|&(kind, places)| {
            let [x, y, z] = places.map(|place| ["?a", "?b", "?c"][place]);
            kinds[kind].0.replace('X', x).replace('Y', y).replace('Z', z)
        });
        // One slot holds all the results of a helper, so it needs a bound if a rule feeds it its own.
        let rules = format!(
            "(<= (double ?x ?z) (times ?x 2 ?z) (leq ?z 12)) (<= (sum ?x ?y ?z) (plus ?x ?y ?z) (leq ?z 12))
            (<= (legal r (m ?a ?b ?c)) (range 0 3 ?a) {})",
            Vec::from_iter(written).join(" ")
        );
        let all = (0..=3).flat_map(|a| (0..=6).flat_map(move |b| (0..=12).map(move |c| [a, b, c])));
        let right = all.filter(|it| goals.iter().all(|&(kind, [x, y, z])| kinds[kind].1(it[x], it[y], it[z])));
        assert_eq!(moves(&rules), sorted(right.map(|[a, b, c]| format!("(m {a} {b} {c})")).collect()), "{rules}");
    }
}

#[test]
fn numbers_come_from_an_unbound_role_and_through_two_negations() {
    let text = "(role r) (legal ?p go) (owns r hat) (goal r 0) (<= terminal (true (count 1)))
        (<= (next (count ?n)) (does ?p go) (countofall ?x (owns ?p ?x) ?n))";
    assert_eq!(facts_after(text, &[&["go"]]), "(count 1)");
    for conditions in ["(not (not (n ?x))) (not (even ?x))", "(not (or (not (n ?x)) (even ?x)))"] {
        let rules =
            format!("(n 1) (n 2) (even 2) (<= (odd ?x) {conditions}) (<= (legal r ?y) (odd ?x) (plus ?x 5 ?y))");
        assert_eq!(moves(&rules), "6", "{conditions}");
    }
}

#[test]
fn a_range_in_a_count_gives_one_count() {
    assert_eq!(moves("p(a,1). p(b,2). p(c,2). p(d,3). legal(r,N) :- countofall(X,p(X,1..2),N)."), "3");
}

#[test]
fn a_position_is_refused_if_the_tables_lack_its_numbers() {
    let text = format!("{COUNTER} (<= (next (at ?n)) (true (at ?m)) (plus ?m 5 ?n)) (<= terminal (true (at 15)))");
    for engine in [Engine::Tape, Engine::Interpreter] {
        let game = sheet(&text).load(Some(engine)).unwrap();
        let is_taken = |fact: &str| game.state_with_facts(&[fact.into()]).is_ok();
        assert_eq!(["(at 10)", "(at 15)", "(at 100)"].map(is_taken), [true, true, false], "{engine}");
    }
}

#[test]
fn an_effect_can_end_the_game_and_give_a_score() {
    for mut position in positions("role(r) legal(go) go :: terminal & goal(r,70)") {
        assert!(!position.is_terminal());
        position.play_text(&["go"]).unwrap();
        assert_eq!((position.is_terminal(), position.goals()), (true, vec![70]));
    }
}

#[test]
fn remote_players_keep_base_and_input_where_those_are_valid() {
    let text = "(role r) (legal r go) (next done) (<= terminal (true done)) (goal r 0) (distinct a b) (input r go)";
    let sent = |base| sheet(&format!("{text} {base}")).transcript().to_string();
    assert!(sent("(base done)").contains("(base done)") && sent("(base done)").contains("(input r go)"));
    assert!(!sent("(base ?any)").contains("input"));
}

#[test]
fn countofall_counts_different_instances() {
    for (conditions, expected) in [
        ("(countofall ?a (true (has ?a ?b)) ?x)", "2"),
        ("(countofall (f ?a ?b) (true (has ?a ?b)) ?x)", "3"),
        ("(countofall yes (true (has ?a ?b)) ?x)", "1"),
        ("(countofall ?f (true ?f) ?x)", "3"),
        ("(countofall ?a (true (has ?a 9)) ?x)", "0"),
        ("(who ?x) (countofall ?b (true (has ?x ?b)) 0)", "cy"),
        ("(who ?x) (not (countofall ?b (true (has ?x ?b)) 1))", "ann cy"),
        ("(countofall ?a (and (who ?a) (not (true (has ?a 2)))) ?x)", "2"),
        ("(countofall ?a (and (who ?a) (countofall ?b (true (has ?a ?b)) ?n) (leq 1 ?n)) ?x)", "2"),
        ("(countofall ?a (who ?a) ?m) (countofall ?a (true (has ann ?a)) ?n) (times ?m ?n ?x)", "6"),
        ("(who ?x) (owns ?x 0)", "cy"),
    ] {
        let rules = "(who ann) (who bob) (who cy) (init (has ann 1)) (init (has ann 2)) (init (has bob 1))
            (<= (owns ?a ?n) (countofall ?b (true (has ?a ?b)) ?n))";
        assert_eq!(moves(&format!("{rules} (<= (legal r ?x) {conditions})")), expected, "{conditions}");
    }
}

/// A random expression in `?a`, `?b` and `?c`, with its value for each of the 64 ways to give them values from -1 to 2.
fn random_expression(rng: &mut Rng, depth: usize) -> (String, Vec<Option<f64>>) {
    if depth == 0 || rng.below(4) == 0 {
        let (leaf, number) = (rng.below(4), rng.below(7) as f64 - 3.0);
        let value = |way: usize| Some(if leaf == 3 { number } else { (way >> (2 * leaf) & 3) as f64 - 1.0 });
        return (["?a", "?b", "?c", &number.to_string()][leaf].to_owned(), (0..64).map(value).collect());
    }
    type Function = fn(f64, f64) -> f64;
    let functions: [(&str, Function); 6] = [
        ("plus", |a, b| a + b),
        ("minus", |a, b| a - b),
        ("times", |a, b| a * b),
        ("quotient", |a, b| (a / b).floor()),
        ("min", f64::min),
        ("max", f64::max),
    ];
    let (name, function) = *rng.choose(&functions).unwrap();
    let (mut text, mut values) = random_expression(rng, depth - 1);
    for _ in 0..1 + rng.below(2) {
        let (operand, others) = random_expression(rng, depth - 1);
        text = format!("{text} {operand}");
        let apply = |(a, b): (Option<f64>, Option<f64>)| Some(function(a?, b?)).filter(|it| it.is_finite());
        values = values.into_iter().zip(others).map(apply).collect();
    }
    (format!("({name} {text})"), values)
}

#[test]
fn random_expressions_agree_with_floating_point() {
    for seed in 0..40 {
        let rng = &mut Rng::new(seed);
        let [(sum, sums), (left, lefts), (right, rights)] = [2, 2, 1].map(|depth| random_expression(rng, depth));
        let is_negated = seed % 2 == 0;
        let test = if is_negated { format!("(not (leq {left} {right}))") } else { format!("(leq {left} {right})") };
        let passes = |&way: &usize| matches!((lefts[way], rights[way]), (Some(a), Some(b)) if a <= b) != is_negated;
        let action = |way: usize| {
            let [a, b, c] = [0, 2, 4].map(|shift| (way >> shift & 3) as i32 - 1);
            Some(format!("(m {a} {b} {c} {})", sums[way]? as i64))
        };
        let rule = format!(
            "(<= (legal r (m ?a ?b ?c ?x)) {test} (evaluate {sum} ?x) (range -1 2 ?a) (range -1 2 ?b) (range -1 2 ?c))"
        );
        assert_eq!(moves(&rule), sorted((0..64).filter(passes).filter_map(action).collect()), "{rule}");
    }
}

const COUNTER: &str = "(role r) (init (at 0)) (legal r go) (<= (goal r ?n) (true (at ?m)) (min ?m 100 ?n))";

#[test]
fn a_counter_is_bounded_by_its_rule_or_by_the_end_of_the_game() {
    let step = "(<= (next (at ?n)) (true (at ?m)) (plus ?m 5 ?n)";
    for rules in [
        format!("{step}) (<= terminal (true (at 15)))"),
        format!("{step}) (<= terminal (or late (true lost))) (<= late (true (at ?n)) (leq 12 ?n))"),
        format!("{step} (leq ?n 15)) (<= terminal (true (at 15)) (role r))"),
        format!("{step} (not (leq 15 ?m))) (<= terminal (true (at 15)) (role r))"),
        format!("{step} (distinct ?m 15)) (<= terminal (true (at 15)) (role r))"),
        "(<= (next (at ?n)) (true (at ?m)) (up ?m ?n)) (<= (up ?m ?n) (plus ?m 5 ?n)) (<= terminal (true (at 15)))"
            .into(),
    ] {
        for mut position in positions(&format!("{COUNTER} {rules}")) {
            (0..3).for_each(|_| position.play_text(&["go"]).unwrap());
            assert_eq!((position.is_terminal(), position.goals()), (true, vec![15]), "{rules}");
        }
    }
}

#[test]
fn a_number_without_a_bound_is_refused_unless_base_lists_its_values() {
    let endless = format!("{COUNTER}\n(<= (next (at ?n)) (true (at ?m)) (plus ?m 2 ?n)) (<= terminal (true (at 7)))");
    for text in [endless.clone(), endless.replace("(plus ?m 2 ?n)", "(evaluate (plus 2 (times ?m 2)) ?n)")] {
        let error = refusal(&text);
        assert!(
            error.contains("no bound") && error.contains("test.kif:2:35") && error.contains("(leq ?n 100)"),
            "{error}"
        );
    }
    let listed = format!("{endless} (<= (base (at ?n)) (range 0 9 ?n))");
    assert_eq!(warnings(&listed), ["only `base` bounds the number in `at`"]);
    assert_eq!(facts_after(&listed, &[&["go"], &["go"]]), "(at 4)");
    let doubling = listed.replace("(plus ?m 2 ?n)", "(evaluate (plus 2 (times ?m 2)) ?n)");
    assert_eq!(facts_after(&doubling, &[&["go"], &["go"]]), "(at 6)");
}

#[test]
fn a_wrong_base_does_not_cut_off_a_number_that_has_a_bound() {
    let step = "(<= (next (at ?n)) (true (at ?m)) (plus ?m 1 ?n)) (<= terminal (true (at 600)))";
    let text = format!("{COUNTER} {step} (base (at 0))");
    assert_eq!(warnings(&text), [""; 0]);
    assert_eq!(facts_after(&text, &[&["go"], &["go"], &["go"]]), "(at 3)");
}

#[test]
fn a_sheet_keeps_its_own_meaning_of_a_name() {
    assert_eq!(moves("(plus 1 1 3) (leq 3 1) (<= (legal r ?x) (plus 1 1 ?x) (leq ?x 1))"), "3");
    assert_eq!(moves("(range a) (<= (legal r ?x) (range ?x)) (<= (legal r b) (range 1 2 1))"), "a");
    assert_eq!(moves("(const size 8) (legal r size) (legal r 1..3) (legal r (plus 1 1))"), "(plus 1 1) 1..3 size");
    assert_eq!(moves("(plus_1 7 7 7) (<= (legal r ?x) (or (plus_1 ?x ?x ?x) (plus 1 1 ?x)))"), "2 7");
}

#[test]
fn constants_can_be_set_and_travel_with_the_text() {
    let text = "(#const size 2)\n(#const area(times size\nsize)) (role r) terminal (goal r area) (legal r go)";
    assert_eq!(sheet(text).constants(), [("size".into(), 2), ("area".into(), 4)]);
    for (name, value, goal) in [("SIZE", 3, 9), ("area", 50, 50)] {
        let changed = sheet(text).with_constants([(name, value)]).unwrap();
        assert_eq!(changed.text().lines().count(), 3);
        assert_eq!(Position::new(sheet(changed.text()).load(None).unwrap()).goals(), [goal]);
    }
    for (values, words) in [
        (&[("size", 11)][..], "`121` is not a score"),
        (&[("width", 1)], "it has `size`, `area`"),
        (&[("size", 1), ("size", 2)], "two values"),
    ] {
        assert!(sheet(text).with_constants(values.iter().copied()).unwrap_err().to_string().contains(words), "{words}");
    }
}

#[test]
fn what_authors_plainly_mean_gets_one_warning() {
    for (rules, expected, warning) in [
        ("(p 1 1) (n 1) (n 2) (<= (legal r ?x) (n ?x) (not (p ?x ?any)))", "2", "`?any` occurs only under this `not`"),
        (
            "(n 1) (n 2) (p 1 1) (p 1 2) (p 2 1) (<= (legal r ?x) (n ?x) (not (and (n ?y) (not (p ?x ?y)))))",
            "1",
            "`?y` occurs only under this `not`",
        ),
        ("(next 1 2) (next 2 3) (<= (legal r ?x) (next 1 ?x))", "2", "`next` with 2 arguments is not the keyword"),
        ("(distinct a b) (distinct b a) (legal r go)", "go", "`distinct` is built in, and needs no facts"),
        ("(paint (?x)) (paint ()) (legal r go)", "go", "the variable `?x` stands where a name must"),
        ("(int 1) (int 2) (legal r go)", "go", "nothing reads `int`"),
        ("(hint ?x) (hint (f ?x)) (legal r go)", "go", "`?x` is never bound in this rule"),
        ("(n 1) (<= (legal r (+ ?x 1)) (n ?x))", "(+ 1 1)", "`+` only builds a term here, and calculates nothing"),
    ] {
        assert_eq!(moves(rules), expected, "{rules}");
        assert_eq!(warnings(&format!("(role r) (next done) (<= terminal (true done)) (goal r 0) {rules}")), [warning]);
    }
    assert_eq!(moves("(n 1) (<= (legal r go) (not (not (n ?x))))"), "go");
}

#[test]
fn a_sees_that_a_goal_reads_is_a_percept_too() {
    let text = "(role bob) (role random) (legal bob wait) (legal random toss) (init (coin up))
        (<= (sees bob ?side) (true (coin ?side))) (next (coin down)) (<= terminal (true (coin down)))
        (<= (goal bob 100) (sees bob down)) (<= (goal bob 0) (not (sees bob down)))";
    assert_eq!(warnings(text), ["play reads `sees`, which GDL-II does not allow"]);
    for mut position in positions(text) {
        position.play_text(&["wait", "toss"]).unwrap();
        assert_eq!((position.percept_names(Role::new(0)), position.goals()[0]), (vec!["up".to_owned()], 100));
    }
}

#[test]
fn rules_that_would_grow_with_the_square_of_their_size_are_refused() {
    let rule = |first: &str, count, each: &str| {
        let others = (0..count).map(|number: usize| each.replace('#', &number.to_string()));
        refusal(&format!("(role r) terminal (n 1) (<= (legal r go) {first}\n{})", Vec::from_iter(others).join("\n")))
    };
    assert!(rule("", 20_000, "(n ?v#) (countofall ?x (n ?x) 1)").contains("more variables than the limit"));
    let wide = format!("(n (f {}?y))", "a ".repeat(20_000));
    assert!(rule(&wide, 250, "(not (and (n ?v#) (distinct ?v# ?y)))").contains("expanding `not` copies more"));
}

#[test]
fn what_is_still_refused_is_named() {
    let stanford = |rules: &str| format!("{TAKING}{rules}");
    let infix = |rules: &str| format!("role(r) terminal goal(r,0) n(1).\n{rules}");
    for (text, words) in [
        (stanford("terminal :- setofall(X,heap(X),L)"), "Epilog's built-in `setofall`"),
        (stanford("init(row([a,b]))"), "Epilog's lists"),
        (stanford("double(X) := plus(X,X)"), "Epilog's definitions of functions"),
        (stanford("pass :: lamp | heap(1)"), "not an effect"),
        (stanford("terminal :- lamp ==> lamp"), "outside an operation"),
        (TAKING.replace("control", "turn"), "whose turn it is"),
        (infix(":- n(1)."), "a constraint"),
        (infix("~n(1) & n(2)"), "belong to no rule"),
        (infix("1 { does(r,M) : legal(r,M) } 1."), "choice rules"),
        (infix("legal(r,X) :- n(X), X <= 3."), "operator of comparison"),
        (infix("legal(r,X) :- n(X), X != 3."), "no operators"),
        (infix("legal(r,go(X + 1)) :- n(X)."), "operator of arithmetic"),
        (infix("legal(r,go(X+1)) :- n(X)."), "evaluate(plus(X,1),Y)"),
        (infix("legal(r,X) :- plus(Y,1,X)."), "`Y` is never bound"),
        (infix("legal(r,X) :- plus(size,1,X)."), "`size` is not a number"),
        (infix("n(2.5). legal(r,X) :- n(X), leq(1,X)."), "`2.5` is not a number"),
        (infix("n(5000000000). legal(r,X) :- n(Y), min(Y,9,X)."), "`5000000000` is not a number"),
        (infix("legal(r,X) :- evaluate(sqrt(4),X)."), "no function `sqrt`"),
        (infix("legal(r,1..2000000000)."), "too many values"),
        (infix("legal(r,N) :- countofall(f(X,Y),and(range(1,99,X),range(1,99,Y)),N)."), "limit of 4096"),
        (infix("#const N = 1."), "takes a name and a whole number"),
        (infix("#const m = 1. #const m = 2."), "declared twice"),
        (infix("legal(r,go) :- not n(X), not m(X)."), "`X` is never bound"),
        (infix("distinct(a,a)."), "may conclude `distinct`"),
        ("(role r) terminal (hint (?x) (<= (legal r go)))".to_owned(), "stands where a name must"),
    ] {
        let error = refusal(&text);
        assert!(error.contains(words) && error.contains("test.kif:"), "{words}\n{error}");
    }
}

#[test]
fn a_mistyped_arrow_is_named() {
    for arrow in ["=>", "->", "-->"] {
        let text =
            format!("role(solo) init(at(1)) legal(go) terminal :- at(2) goal(solo,100)\ngo :: at(1) {arrow} at(2)");
        let error = refusal(&text);
        assert!(error.contains("an operation's arrow is `==>`") && error.contains("test.kif:2:13"), "{error}");
    }
}
