mod random;
mod speed;

use std::collections::BTreeSet;
use std::fmt::Write;

use ggp_core::{Ending, Game, Machine, Move, Rng, Role, Stop};

use super::{Interpreter, Limits};
use crate::{Allowance, ErrorKind, Sheet};

const SOLO: Role = Role::new(0);

/// Completes a sheet for the role `solo` whose end does not matter.
const ENDLESS: &str = "(role solo) (<= terminal (true over)) (goal solo 0)";

const NOUGHTS_AND_CROSSES: &str = "
    (role x) (role o) (other x o) (other o x) (index 1) (index 2) (index 3) (init (turn x))
    (<= (taken ?i ?j) (true (at ?i ?j ?p)))
    (<= (legal ?p (put ?i ?j)) (true (turn ?p)) (index ?i) (index ?j) (not (taken ?i ?j)))
    (<= (legal ?p wait) (other ?p ?q) (true (turn ?q)))
    (<= (next (at ?i ?j ?p)) (or (does ?p (put ?i ?j)) (true (at ?i ?j ?p))))
    (<= (next (turn ?p)) (does ?p wait))
    (<= (won ?p) (true (at ?i 1 ?p)) (true (at ?i 2 ?p)) (true (at ?i 3 ?p)))
    (<= (won ?p) (true (at 1 ?j ?p)) (true (at 2 ?j ?p)) (true (at 3 ?j ?p)))
    (<= (won ?p) (true (at 1 ?j ?p)) (true (at 2 2 ?p)) (true (at 3 ?k ?p)) (across ?j ?k))
    (across 1 3) (across 3 1)
    (<= room (index ?i) (index ?j) (not (taken ?i ?j)))
    (<= terminal (or (won ?p) (not room)))
    (<= (goal ?p 100) (won ?p))
    (<= (goal ?p 0) (other ?p ?q) (won ?q))
    (<= (goal ?p 50) (role ?p) (not (won x)) (not (won o)))";

fn load_within(text: &str, limits: Limits) -> Interpreter {
    Interpreter::new(&Sheet::parse("test.kif", text).unwrap(), limits).unwrap()
}

fn load(text: &str) -> Interpreter {
    load_within(text, Limits::default())
}

fn legal_names(game: &dyn Game, machine: &mut dyn Machine, role: Role) -> Vec<String> {
    machine.legal(role).iter().map(|&action| game.move_name(role, action).unwrap()).collect()
}

fn sorted(mut names: Vec<String>) -> Vec<String> {
    names.sort();
    names
}

fn play(game: &dyn Game, machine: &mut dyn Machine, name: &str) {
    let place = legal_names(game, machine, SOLO).iter().position(|legal| legal == name).unwrap();
    let action = machine.legal(SOLO)[place];
    machine.advance(&[action]);
}

fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

/// Every state that play can reach, and how many of them are terminal.
fn explore(game: &dyn Game) -> (BTreeSet<Vec<u64>>, usize) {
    let mut machine = game.machine();
    let (mut seen, mut unexplored, mut ends) = (BTreeSet::new(), vec![game.initial().to_vec()], 0);
    while let Some(state) = unexplored.pop() {
        if !seen.insert(state.clone()) {
            continue;
        }
        machine.load(&state);
        if machine.is_terminal() {
            ends += 1;
            continue;
        }
        let [first, second] = [0, 1].map(|role| machine.legal(Role::new(role)).to_vec());
        for joint in first.iter().flat_map(|&a| second.iter().map(move |&b| [a, b])) {
            machine.load(&state);
            machine.advance(&joint);
            unexplored.push(machine.state().to_vec());
        }
    }
    (seen, ends)
}

#[test]
fn threads_agree_on_the_5478_states_of_noughts_and_crosses() {
    let game = load(NOUGHTS_AND_CROSSES);
    let [first, second] =
        std::thread::scope(|scope| [(); 2].map(|()| scope.spawn(|| explore(&game))).map(|run| run.join().unwrap()));
    assert_eq!((first.0.len(), first.1), (5478, 958));
    assert_eq!(first, second);

    let named = |role| (0..).take_while(|&number| game.move_name(Role::new(role), Move::new(number)).is_some()).count();
    assert_eq!([named(0), named(1)], [10, 10]);
}

#[test]
fn the_order_of_moves_does_not_depend_on_the_past() {
    let text = format!(
        "{ENDLESS} (item a) (item b) (item c) (item d)
        (<= (legal solo (take ?x ?last)) (item ?x) (true (last ?last)))
        (<= (legal solo (take ?last ?x)) (item ?x) (true (last ?last)))
        (<= (legal solo ?x) (item ?x))
        (<= (next (last ?x)) (does solo ?x) (item ?x))"
    );
    let after = |moves: &[&str]| {
        let game = load(&text);
        let mut machine = game.machine();
        moves.iter().for_each(|name| play(&game, &mut *machine, name));
        legal_names(&game, &mut *machine, SOLO)
    };
    assert_eq!(after(&["a"]).len(), 11);
    assert_eq!(after(&["a"]), after(&["d", "c", "a"]));
}

#[test]
fn a_cycle_does_not_support_itself() {
    let game = load(&format!(
        "{ENDLESS} (init (pipe well a)) (init (pipe a b)) (init (pipe b c)) (init (pipe c a))
        (wet well)
        (<= (wet ?y) (wet ?x) (true (pipe ?x ?y)))
        (<= (legal solo (cut ?x ?y)) (true (pipe ?x ?y)) (wet ?y))
        (<= (next (pipe ?x ?y)) (true (pipe ?x ?y)) (not (does solo (cut ?x ?y))))"
    ));
    let mut machine = game.machine();
    assert_eq!(machine.legal(SOLO).len(), 4);
    play(&game, &mut *machine, "(cut b c)");
    assert_eq!(sorted(legal_names(&game, &mut *machine, SOLO)), ["(cut a b)", "(cut c a)", "(cut well a)"]);
    machine.load(game.initial());
    play(&game, &mut *machine, "(cut well a)");
    assert_eq!(machine.legal(SOLO), []);
}

#[test]
fn a_relation_may_negate_another_part_of_itself() {
    let game = load(
        "(role solo) (legal solo go) (next there) (<= terminal (true there))
        (<= (goal solo 100) (true there))
        (<= (goal solo 30) (not (goal solo 100)))
        (<= (goal solo 70) (not (goal solo 30)))",
    );
    let mut machine = game.machine();
    assert_eq!(machine.scores(SOLO).iter().collect::<Vec<_>>(), [30]);
    play(&game, &mut *machine, "go");
    assert_eq!(machine.scores(SOLO).iter().collect::<Vec<_>>(), [70, 100]);
}

#[test]
fn a_call_is_evaluated_once() {
    let mut text = format!("{ENDLESS} (init on) (<= level0 (true on)) (<= (legal solo go) level99)");
    for level in 1..100 {
        let below = level - 1;
        write!(text, "(<= level{level} level{below} (echo{level} a)) (<= (echo{level} a) level{below})").unwrap();
    }
    let game = load_within(&text, Limits { steps: 20_000, ..Limits::default() });
    assert_eq!(legal_names(&game, &mut *game.machine(), SOLO), ["go"]);
}

#[test]
fn recursion_on_larger_terms_ends() {
    let game = load(&format!(
        "{ENDLESS} (init (peak (s (s z)))) (name z) (name y)
        (<= (below ?n) (true (peak ?n)))
        (<= (below ?n) (below (s ?n)))
        (<= (legal solo ?n) (name ?n) (below ?n))"
    ));
    assert_eq!(legal_names(&game, &mut *game.machine(), SOLO), ["z"]);
}

#[test]
fn long_chains_need_no_stack_and_linear_work() {
    on_small_stack(|| {
        let length = 30_000;
        let mut text = format!(
            "{ENDLESS} (init (at n0))
            (<= (behind ?n) (true (at ?n)))
            (<= (behind ?n) (link ?m ?n) (behind ?m))
            (<= (legal solo right) (behind n{length}))
            (<= (ahead ?m ?n) (true (at ?m)) (link ?m ?n))
            (<= (ahead ?m ?o) (ahead ?m ?n) (link ?n ?o))
            (<= (legal solo (left ?n)) (ahead n0 ?n))"
        );
        (0..length).for_each(|n| write!(text, "(link n{n} n{})", n + 1).unwrap());
        let game = load_within(&text, Limits { steps: 40 * length, ..Limits::default() });
        assert_eq!(game.machine().legal(SOLO).len() as u64, length + 1);
    });
}

#[test]
fn terms_may_be_deep_and_grow_in_play() {
    on_small_stack(|| {
        let wrap = |inner: &str, depth| format!("{}{inner}{}", "(s ".repeat(depth), ")".repeat(depth));
        let game = load(&format!(
            "{ENDLESS} (init {}) (<= (legal solo go) (true {})) (<= (next {}) (true ?n))",
            wrap("z", 250),
            wrap("?n", 250),
            wrap("?n", 250)
        ));
        let mut machine = game.machine();
        (1..400).for_each(|_| play(&game, &mut *machine, "go"));
        assert_eq!(game.facts(machine.state()), [wrap("z", 100_000)]);
    });
}

#[test]
fn a_term_that_doubles_is_stopped() {
    let game = load(&format!("{ENDLESS} (init z) (legal solo go)\n(<= (next (pair ?t ?t)) (true ?t))"));
    let mut machine = game.machine();
    let playout = machine.playout(&mut Rng::new(1));
    assert_eq!((playout.ending, playout.length), (Ending::Stuck, 18));
    let failure = machine.failure().unwrap();
    assert!(failure.contains("test.kif:2:1") && failure.contains("`next` builds a term"), "{failure}");
}

#[test]
fn a_spent_budget_names_the_rule_and_a_load_clears_it() {
    let mut text = format!(
        "{ENDLESS} (<= (legal solo go) (not (true hard))) (<= (next hard) (does solo go))
(<= (legal solo (pick ?a ?b ?c)) (true hard) (digit ?a) (digit ?b) (digit ?c))"
    );
    (0..20).for_each(|digit| write!(text, "(digit {digit})").unwrap());
    let usual = Limits::default();
    for (limits, cause) in [(Limits { steps: 5000, ..usual }, "5000 steps"), (Limits { words: 5000, ..usual }, "MiB")] {
        let game = load_within(&text, limits);
        let mut machine = game.machine();
        assert_eq!(machine.playout(&mut Rng::new(1)).ending, Ending::Stuck);
        let failure = machine.failure().unwrap();
        assert!(
            failure.contains("test.kif:2:1") && failure.contains("`legal`") && failure.contains(cause),
            "{failure}"
        );

        machine.load(game.initial());
        assert_eq!(legal_names(&game, &mut *machine, SOLO), ["go"]);
        assert_eq!(machine.failure(), None);
    }
}

#[test]
fn an_initial_state_past_the_limits_is_refused() {
    let text =
        format!("{ENDLESS} (legal solo go) (bit 0) (bit 1)\n(<= (init (b ?x ?y ?z)) (bit ?x) (bit ?y) (bit ?z))");
    let sheet = Sheet::parse("test.kif", &text).unwrap();
    let error = Interpreter::new(&sheet, Limits { words: 50, ..Limits::default() }).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.to_string().contains("test.kif:2:1"), "{error}");
}

#[test]
fn an_allowance_bounds_and_cancels_questions() {
    let (sheet, stop) = (Sheet::parse("test.kif", NOUGHTS_AND_CROSSES).unwrap(), Stop::new());
    let failure = |game: &dyn Game| {
        let mut machine = game.machine();
        machine.playout(&mut Rng::new(1));
        machine.failure().unwrap_or("none").to_owned()
    };
    let cramped = sheet.interpret_within(&Allowance::new().with_memory(200));
    assert!(cramped.map_or_else(|error| error.to_string(), |game| failure(&*game)).contains("MiB for one question"));

    let game = sheet.interpret_within(&Allowance::new().with_stop(stop.clone())).unwrap();
    assert_eq!(failure(&*game), "none");
    stop.raise();
    assert!(failure(&*game).contains("cancelled"));
}

#[test]
fn a_goal_value_that_is_no_number_is_left_out() {
    let game = load(&format!(
        "{ENDLESS} (legal solo go) (init (worth 40)) (init (bonus (all 3)))
        (<= (goal solo ?v) (true (worth ?v)))\n(<= (goal solo ?v) (true (bonus ?v)))"
    ));
    let mut machine = game.machine();
    assert_eq!(machine.scores(SOLO).iter().collect::<Vec<_>>(), [0, 40]);
    assert_eq!(machine.failure(), None);
    assert_eq!(machine.legal(SOLO).len(), 1);
}

#[test]
fn garbage_does_no_harm() {
    let game = load(NOUGHTS_AND_CROSSES);
    let (mut machine, mut rng) = (game.machine(), Rng::new(5));
    for _ in 0..500 {
        let mask = [u64::MAX, 0x3f_0000_003f][rng.below(2)];
        let words: Vec<u64> = (0..rng.below(6)).map(|_| rng.next_u64() & mask).collect();
        let (role, action) = (Role::new(rng.below(4)), Move::new(rng.below(14)));
        machine.load(&words);
        assert!(game.facts(&words).len() <= 2 * words.len());
        game.move_name(role, action);
        machine.is_terminal();
        machine.legal(role);
        machine.scores(role);
        machine.advance(&vec![action; rng.below(4)]);
    }
    machine.load(game.initial());
    assert_eq!(machine.legal(SOLO).len(), 9);
    assert_eq!(machine.playout(&mut rng).ending, Ending::Terminal);
}

#[test]
fn machines_agree_on_more_terms_than_a_page_or_a_copy_holds() {
    let digits: String = (0..35).map(|digit| format!("(digit {digit})")).collect();
    let game = load(&format!(
        "{ENDLESS} {digits} (<= (legal solo (dial ?a ?b ?c)) (digit ?a) (digit ?b) (digit ?c))
        (<= (next (shows ?c ?b ?a)) (does solo (dial ?a ?b ?c)))"
    ));
    let (mut first, mut second) = (game.machine(), game.machine());
    let moves = first.legal(SOLO).to_vec();
    assert_eq!(BTreeSet::from_iter(&moves).len(), 35 * 35 * 35);
    for &action in moves.iter().step_by(997) {
        let name = game.move_name(SOLO, action).unwrap();
        let digits: Vec<&str> = name["(dial ".len()..name.len() - 1].rsplit(' ').collect();
        second.advance(&[action]);
        assert_eq!(game.facts(second.state()), [format!("(shows {})", digits.join(" "))]);
    }
    assert_eq!(second.legal(SOLO), moves);
}
