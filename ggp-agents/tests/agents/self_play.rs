//! The agent that learns a network by self-play.

use std::sync::Arc;

use ggp_compiler::Sheet;
use ggp_runtime::search::RandomPlay;
use ggp_runtime::{Agent, Engine, Game, Limits, Observation, Position, Rng, Role, Start};

use crate::support::{PENNIES, agent, bundled, load, started};

/// Three roles take one or two of four stones in turn. The last to take gets 100, and the next in turn 30.
/// If `a` takes two, `b` wins and `a` gets 0. If `a` takes one, `b` takes two and `c` wins, or one and `c` wins too.
const STONES: &str = "
    (role a) (role b) (role c) (init (left 4)) (init (turn a)) (after a b) (after b c) (after c a)
    (less 4 1 3) (less 4 2 2) (less 3 1 2) (less 3 2 1) (less 2 1 1) (less 2 2 0) (less 1 1 0)
    (<= (legal ?r (take ?n)) (true (turn ?r)) (true (left ?x)) (less ?x ?n ?y))
    (<= (legal ?r wait) (role ?r) (not (true (turn ?r))))
    (<= (next (left ?y)) (does ?r (take ?n)) (true (left ?x)) (less ?x ?n ?y))
    (<= (next (turn ?s)) (true (turn ?r)) (after ?r ?s))
    (<= terminal (true (left 0)))
    (<= (goal ?r 100) (after ?r ?s) (true (turn ?s)))
    (<= (goal ?r 30) (true (turn ?r)))
    (<= (goal ?s 0) (true (turn ?r)) (after ?r ?s))";

/// A die falls in the same step in which `a` bets. The safe bet pays 40, and the bold one 100 on two faces of three.
const BET: &str = "
    (role random) (role a) (role b) (init open) (face 1 0) (face 2 100) (face 3 100) (rest 0 100) (rest 100 0) (rest 40 60)
    (<= (legal random (roll ?f)) (face ?f ?v)) (legal a safe) (legal a bold) (legal b wait)
    (<= (next (won 40)) (does a safe))
    (<= (next (won ?v)) (does a bold) (does random (roll ?f)) (face ?f ?v))
    (<= terminal (not (true open)))
    (<= (goal a ?v) (true (won ?v))) (<= (goal b ?w) (true (won ?v)) (rest ?v ?w)) (goal random 0)";

/// Both roles name a digit at once.
const CROWD: &str = "
    (role a) (role b) (init open) DIGITS (<= (legal ?r ?d) (role ?r) (digit ?d))
    (<= (next same) (does a ?d) (does b ?d)) (<= terminal (not (true open)))
    (<= (goal ?r 100) (role ?r) (true same)) (<= (goal ?r 0) (role ?r) (not (true same)))";

/// The mean score of a started agent for the first role against random play, when it looks one move ahead.
fn score_at_a_glance(agent: &mut dyn Agent, game: &Arc<dyn Game>, matches: u32) -> f64 {
    let (role, mut rng, mut total) = (Role::new(0), Rng::new(5), 0.0);
    for _ in 0..matches {
        agent.start(&Start::new(Arc::clone(game), role)).unwrap();
        let mut position = Position::new(Arc::clone(game));
        while !position.is_terminal() {
            let joint =
                [agent.choose(&Limits::playouts(1)).unwrap(), *rng.choose(position.legal(Role::new(1))).unwrap()];
            position.play(&joint).unwrap();
            agent.observe(Observation::Joint(&joint));
        }
        total += f64::from(position.goals()[0]);
    }
    total / f64::from(matches)
}

#[test]
fn what_it_learns_wins_without_search_and_is_kept_for_the_next_match() {
    let (game, mut agent) = (bundled("breakthrough"), agent("selfplay"));
    agent.start(&Start::new(Arc::clone(&game), Role::new(0)).with_limits(Limits::playouts(3_000_000))).unwrap();
    let score = score_at_a_glance(&mut agent, &game, 100);
    assert!(score >= 90.0 && agent.shortfall().is_none(), "{score}");
}

#[test]
fn a_search_to_the_end_finds_each_roles_value() {
    for (game, values) in [(bundled("tictactoe"), &[50.0, 50.0][..]), (load(STONES), &[30.0, 0.0, 100.0])] {
        let mut agent = started("selfplay", &game, 0, 1);
        agent.choose(&Limits::playouts(2_000_000));
        let report = agent.report();
        assert_eq!(Vec::from_iter(report.values.iter().map(|value| value.round())), values);
        assert!(report.playouts < 2_000_000);
        let mut position = Position::new(game);
        report.line.iter().for_each(|joint| position.play(joint).unwrap());
    }
}

#[test]
fn chance_gives_the_mean_and_rivals_are_taken_to_see_a_joint_move_coming() {
    let game = load(BET);
    let mut agent = started("selfplay", &game, 1, 1);
    assert_eq!(agent.choose(&Limits::playouts(100)), game.find_move(Role::new(1), "bold"));
    assert_eq!(Vec::from_iter(agent.report().values.iter().map(|value| value.round())), [0.0, 67.0, 33.0]);

    // Whoever shows its penny first does worst: `b` can then hold `a` to 0, and `a` can hold `b` to 50.
    for (role, value) in [(0, 0.0), (1, 50.0)] {
        let mut agent = started("selfplay", &load(PENNIES), role, 1);
        agent.choose(&Limits::playouts(100));
        assert_eq!(agent.report().values[role], value);
    }
}

#[test]
fn it_does_not_count_on_a_rival_that_loses_either_way() {
    // `a` takes 70, or lets `b` give 100 to either of the others.
    for gifts in ["(gift a) (gift c)", "(gift c) (gift a)"] {
        let game = load(&format!(
            "(role a) (role b) (role c) (init open) {gifts}
            (<= (legal a take) (true open)) (legal a pass) (legal c pass)
            (<= (legal b pass) (true open)) (<= (legal b (give ?r)) (true asked) (gift ?r))
            (<= (next asked) (true open) (does a pass))
            (<= (next (won a 70)) (does a take)) (<= (next (won ?r 100)) (does b (give ?r)))
            (<= (has ?r) (true (won ?r ?v))) (<= terminal (has ?r))
            (<= (goal ?r ?v) (true (won ?r ?v))) (<= (goal ?r 0) (role ?r) (not (has ?r)))"
        ));
        let mut agent = started("selfplay", &game, 0, 1);
        assert_eq!(agent.choose(&Limits::playouts(100)), game.find_move(Role::new(0), "take"));
        assert_eq!(Vec::from_iter(agent.report().candidates.iter().map(|it| it.value.round())), [70.0, 50.0]);
    }
}

#[test]
fn a_rival_that_is_sure_of_a_small_gain_is_taken_to_want_it() {
    let game = load(
        "(role a) (role b) (role c) (init open) (prize 95) (prize 100) (legal a pass) (legal c pass)
        (<= (legal a (win 99)) (true open)) (<= (legal b pass) (true open)) (<= (legal b (win ?v)) (true asked) (prize ?v))
        (<= (next asked) (true open) (does a pass)) (<= (next (won ?v)) (does ?r (win ?v)))
        (<= terminal (true (won ?v))) (<= (goal ?r ?v) (role ?r) (true (won ?v)))",
    );
    let mut agent = started("selfplay", &game, 0, 1);
    assert_eq!(agent.choose(&Limits::playouts(100)), game.find_move(Role::new(0), "pass"));
    assert_eq!(agent.report().values, [100.0; 3]);
}

#[test]
fn threads_find_what_one_does_and_keep_to_the_count() {
    for (game, values) in [(bundled("tictactoe"), &[50.0, 50.0][..]), (load(STONES), &[30.0, 0.0, 100.0])] {
        let mut agent = started("selfplay:threads=3", &game, 0, 1);
        agent.choose(&Limits::playouts(2_000_000));
        assert_eq!(Vec::from_iter(agent.report().values.iter().map(|value| value.round())), values);
        assert!(agent.report().playouts < 2_000_000);
    }
    // The tree is pruned many times on the way.
    for name in ["connect-four", "light-cycles", "pig"] {
        let (game, mut agent) = (bundled(name), agent("selfplay:threads=3,memory=4"));
        let (role, mut play) = (game.player_roles()[0], RandomPlay::new(&*game, 1));
        while play.machine().legal(role).len() == 1 {
            play.advance();
        }
        agent.start(&Start::new(Arc::clone(&game), role).with_state(play.state())).unwrap();
        agent.choose(&Limits::playouts(100_000));
        assert!((100_000..101_000).contains(&agent.report().playouts), "{name}: {}", agent.report().playouts);
        assert_eq!(agent.shortfall(), None, "{name}");
    }
}

#[test]
fn default_says_which_method_it_chose() {
    for (name, words) in [
        ("breakthrough", "since no network is trained under a count"),
        ("nim", "the solver"),
        ("eight-puzzle", "one role"),
        ("kuhn-poker", "hides the state"),
    ] {
        let game = bundled(name);
        let (mut agent, mut position) =
            (started("default", &game, game.player_roles()[0].index(), 1), Position::new(game.clone()));
        while position.legal(game.player_roles()[0]).len() == 1 {
            let (role, joint) =
                (game.player_roles()[0], Vec::from_iter(position.roles().map(|role| position.legal(role)[0])));
            position.play(&joint).unwrap();
            agent.observe(Observation::Percepts(joint[role.index()], position.percepts(role)));
        }
        agent.choose(&Limits::playouts(2_000));
        assert!(agent.report().method.is_some_and(|method| method.contains(words)), "{name}: {:?}", agent.report());
    }
}

#[test]
fn a_full_tree_is_pruned_and_the_search_goes_on() {
    let mut agent = started("selfplay:memory=2", &bundled("connect-four"), 0, 1);
    agent.choose(&Limits::playouts(300_000));
    let report = agent.report();
    assert!((300_000..300_010).contains(&report.playouts), "{}", report.playouts);
    assert!(report.candidates.iter().map(|candidate| candidate.visits).sum::<u64>() > 300_000 / 10);
}

#[test]
fn it_says_why_it_declines_a_game() {
    let rules = ggp_games::find("nim").unwrap().rules;
    let digits: String = (0..33).map(|digit| format!("(digit {digit}) ")).collect();
    let interpreted = Sheet::parse("test.kif", rules).unwrap().load(Some(Engine::Interpreter)).unwrap();
    for (game, words) in [
        (load(&CROWD.replace("DIGITS", &digits)), "too many joint moves"),
        (bundled("eight-puzzle"), "two or more players"),
        (interpreted, "the interpreter"),
    ] {
        let refusal = agent("selfplay").start(&Start::new(game, Role::new(0))).unwrap_err().to_string();
        assert!(refusal.contains(words), "{refusal}");
    }
}

#[test]
fn a_start_that_is_stopped_at_once_is_a_shortfall() {
    let (limits, mut agent) = (Limits::playouts(1_000).with_stop(ggp_runtime::Stop::new()), agent("selfplay"));
    limits.stop.iter().for_each(|stop| stop.raise());
    agent.start(&Start::new(bundled("connect-four"), Role::new(0)).with_limits(limits)).unwrap();
    assert!(agent.shortfall().unwrap().contains("no match of self-play"));
}

/// Either role may flip a lamp for ever, or stop. Stopping while it is lit wins.
const LAMP: &str = "
    (role a) (role b) (rival a b) (rival b a) (init (turn a))
    (<= (legal ?r flip) (true (turn ?r))) (<= (legal ?r keep) (true (turn ?r))) (<= (legal ?r stop) (true (turn ?r)))
    (<= (legal ?r wait) (rival ?r ?s) (true (turn ?s)))
    (<= (next (turn ?s)) (true (turn ?r)) (rival ?r ?s))
    (<= (next lit) (does ?r flip) (not (true lit))) (<= (next lit) (does ?r keep) (true lit))
    (<= (next (won ?r)) (does ?r stop) (true lit)) (<= (next (won ?s)) (does ?r stop) (not (true lit)) (rival ?r ?s))
    (<= terminal (true (won ?r))) (<= (goal ?r 100) (true (won ?r))) (<= (goal ?s 0) (true (won ?r)) (rival ?r ?s))";

#[test]
fn a_game_that_repeats_its_states_is_searched_to_the_end_of_the_count() {
    let game = load(LAMP);
    for spec in ["selfplay", "selfplay:threads=2"] {
        let mut agent = started(spec, &game, 0, 1);
        assert_eq!(agent.choose(&Limits::playouts(5_000)), game.find_move(Role::new(0), "keep"), "{spec}");
    }
}
