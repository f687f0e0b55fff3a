//! The API of generated modules.

use std::collections::{BTreeSet, HashSet};

use ggp::typed::{Fact, Generated, Move, Percept, State};
use ggp::{Ending, Engine, Limits, PlayError, Position, Rng, search::Auto};
use ggp_compiler::Sheet;
use ggp_generated::tictactoe::{self, Role};
use ggp_generated::{breakthrough, connect_four, light_cycles};

use crate::support::for_each_generated;

ggp::ggp!("sheets/awkward.kif");
ggp::ggp!("sheets/huge.kif");

fn sequences<G: Generated>(game: G, state: &State<G>, length: u32) -> usize {
    match length {
        1 => game.joint_moves(state).count(),
        _ => game.joint_moves(state).map(|joint| sequences(game, &game.next(state, &joint), length - 1)).sum(),
    }
}

#[test]
fn tic_tac_toe_has_255_168_complete_games() {
    let (game, mut results, mut seen) = (tictactoe::Game, [0; 3], HashSet::new());
    let mut open = vec![game.initial()];
    while let Some(state) = open.pop() {
        seen.insert(state);
        if game.is_terminal(&state) {
            results[usize::from(game.goals(&state)[Role::X] / 50)] += 1;
        }
        open.extend(game.joint_moves(&state).map(|joint| game.next(&state, &joint)));
    }
    assert_eq!((seen.len(), results), (5478, [77_904, 46_080, 131_184]));
}

#[test]
fn sequences_are_counted_through_joint_moves() {
    assert_eq!(sequences(breakthrough::Game, &breakthrough::Game.initial(), 4), 256_036);
    assert_eq!(sequences(connect_four::Game, &connect_four::Game.initial(), 7), 823_536);
    // Three riders, each with four ways to go.
    let joints: HashSet<_> = light_cycles::Game.joint_moves(&light_cycles::Game.initial()).collect();
    assert_eq!((joints.len(), sequences(light_cycles::Game, &light_cycles::Game.initial(), 1)), (64, 64));
}

fn agrees_with_the_interpreter<G: Generated>(game: G) {
    let sheet = Sheet::parse("game.kif", game.rules()).unwrap();
    let mut reference = Position::new(sheet.load(Some(Engine::Interpreter)).unwrap());
    for seed in 0..4 {
        println!("{}, seed {seed}", std::any::type_name::<G>());
        let (mut state, mut rng) = (game.initial(), Rng::new(seed));
        reference.restart();
        loop {
            let facts = BTreeSet::from_iter(state.facts().map(Fact::as_str));
            assert_eq!(Vec::from_iter(facts), reference.facts());
            assert_eq!(game.is_terminal(&state), reference.is_terminal());
            for &role in G::ROLES {
                let legal = game.legal(&state, role);
                let names = BTreeSet::from_iter(legal.iter().map(|action| action.to_string()));
                assert_eq!(names, BTreeSet::from_iter(reference.legal_names(role.into())), "{state}");
                assert_eq!(legal.len(), names.len());
                assert!(legal.iter().eq((0..).map_while(|index| legal.get(index))));
                assert_eq!(game.scores(&state)[role], reference.scores(role.into()), "{state}");
            }
            if game.is_terminal(&state) {
                break;
            }
            let joint = G::by_role(|role| game.legal(&state, role).choose(&mut rng).unwrap());
            reference.play_text(&Vec::from_iter(joint.into_iter().map(Move::as_str))).unwrap();
            for &role in G::ROLES {
                let names = BTreeSet::from_iter(game.percepts(&state, role, &joint).iter().map(|it| it.to_string()));
                assert_eq!(names, BTreeSet::from_iter(reference.percept_names(role.into())), "{state}");
            }
            state = game.next(&state, &joint);
        }
    }
}

#[test]
fn random_matches_agree_with_the_interpreter() {
    for_each_generated!(agrees_with_the_interpreter);
    agrees_with_the_interpreter(awkward::Game);
}

fn plays_out_as_a_machine_does<G: Generated>(game: G) {
    let mut machine = game.to_dyn().machine();
    for seed in 0..10 {
        let mut state = game.initial();
        machine.load(state.as_words());
        let playout = game.playout(&mut state, &mut Rng::new(seed));
        assert_eq!(playout, machine.playout(&mut Rng::new(seed)));
        assert_eq!(Some(state), State::from_words(machine.state()));
        assert!(playout.ending == Ending::Terminal && playout.length > 0 && game.is_terminal(&state));
    }
}

#[test]
fn playouts_match_those_of_a_machine() {
    for_each_generated!(plays_out_as_a_machine_does);
}

#[test]
fn a_huge_game_plays_on_a_machine_of_the_thread() {
    let source = Sheet::parse("huge.kif", huge::Game.rules()).unwrap().compile().unwrap().to_rust("ggp").unwrap();
    assert!(source.contains("OnThread"), "the sheet is no longer large enough for this test");
    agrees_with_the_interpreter(huge::Game);
    plays_out_as_a_machine_does(huge::Game);
    crate::allocation::steps_without_allocating(huge::Game);
}

#[test]
fn a_refused_move_leaves_the_state_as_it_was() {
    let (game, mut state) = (tictactoe::Game, tictactoe::Game.initial());
    let first = game.play_text(&mut state, &["( MARK 1  1)", "(noop)"]).unwrap();
    let before = state;
    let error = game.play(&mut state, &first).unwrap_err();
    assert_eq!(error.to_string(), "`(mark 1 1)` is not a legal move for x; legal: noop");
    let mut swapped = game.joint_moves(&state).next().unwrap();
    swapped.reverse();
    let error = game.play(&mut state, &swapped).unwrap_err();
    assert_eq!(error.to_string(), "a joint move has a move of o in the place of x");
    assert!(matches!(game.play_text(&mut state, &["noop", "(mark 1 1)"]), Err(PlayError::Illegal { .. })));
    assert_eq!(game.play_text(&mut state, &["noop"]), Err(PlayError::WrongCount { roles: 2, moves: 1 }));
    assert_eq!(state, before);

    game.playout(&mut state, &mut Rng::new(0));
    assert_eq!(game.play(&mut state, &first), Err(PlayError::GameOver));
    assert!(Role::ALL.iter().all(|&role| game.legal(&state, role).is_empty()));
}

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "`noop` is not a legal move for x")]
fn a_debug_build_catches_an_illegal_move_in_next() {
    let waits = Role::ALL.map(|role| Move::parse(role, "noop").unwrap());
    let _ = tictactoe::Game.next(&tictactoe::Game.initial(), &waits);
}

fn names_parse_back<G: Generated<Role: std::str::FromStr>>(_: G) {
    assert!(Fact::<G>::all().all(|fact| fact.to_string().parse() == Ok(fact)));
    for &role in G::ROLES {
        assert_eq!(role.to_string().parse().ok(), Some(role));
        assert!(Move::<G>::all(role).all(|action| Move::parse(role, action.as_str()) == Ok(action)));
        assert!(Move::<G>::all(role).all(|action| Move::from_dyn(role, action.into()) == Some(action)));
        assert!(Percept::<G>::all(role).all(|percept| Percept::parse(role, percept.as_str()) == Ok(percept)));
    }
}

#[test]
fn roles_moves_and_facts_parse_as_they_print() {
    for_each_generated!(names_parse_back);
    names_parse_back(awkward::Game);

    use awkward::Role::*;
    let names = [RoleSelf, Role2nd, XY3, XY4, Err, Crate, Role7].map(|role| role.to_string());
    assert_eq!(names, ["self", "2nd", "x-y", "x_y", "err", "(crate)", r#"```"\*/"#]);
    assert_eq!("CRATE".parse(), Ok(Crate));
    assert_eq!(awkward::Move::parse(Err, "pass").unwrap().to_string(), "(pass)");
    let fact: awkward::Fact = "(said crate (aloud ÜNÏ))".parse().unwrap();
    assert_eq!((fact.name(), fact.args().collect()), ("said", vec!["(crate)", "(aloud ünï)"]));
    assert_eq!(awkward::Game.initial().to_string(), "(round 1)");
}

#[test]
fn what_the_game_lacks_is_refused() {
    assert_eq!("z".parse::<Role>().unwrap_err().to_string(), "`z` is not a role; the roles are x, o");
    let error = tictactoe::Move::parse(Role::O, "(mark 4 4)").unwrap_err();
    assert_eq!(error.to_string(), "`(mark 4 4)` is not a move of o");
    assert_eq!("(cell".parse::<tictactoe::Fact>().unwrap_err().to_string(), "`(cell` is not a fact of this game");
    assert_eq!(tictactoe::Move::from_dyn(Role::X, ggp::Move::new(10)), None);
    assert_eq!(Role::from_dyn(ggp::Role::new(2)), None);
    assert_eq!(tictactoe::State::from_words(&[]), None);
}

#[test]
fn a_player_blocks_whether_or_not_it_was_told_of_the_moves() {
    let game = tictactoe::Game;
    let [mut told, mut untold] = [1, 2].map(|seed| game.player(Role::O, Auto::new(), seed).unwrap());
    let mut state = game.initial();
    for joint in [["(mark 1 1)", "noop"], ["noop", "(mark 2 2)"], ["(mark 1 2)", "noop"]] {
        told.observe(&game.play_text(&mut state, &joint).unwrap());
    }
    for player in [&mut told, &mut untold] {
        assert_eq!(player.choose(&state, &Limits::playouts(5_000)).unwrap().as_str(), "(mark 1 3)");
    }
}

#[test]
fn after_a_forced_move_a_player_does_not_report_on_the_position_before() {
    let game = tictactoe::Game;
    let (mut player, mut state) = (game.player(Role::X, Auto::new(), 1).unwrap(), game.initial());
    player.choose(&state, &Limits::playouts(100)).unwrap();
    assert!(!player.report().candidates.is_empty());
    game.play_text(&mut state, &["(mark 1 1)", "noop"]).unwrap();
    assert_eq!(player.choose(&state, &Limits::playouts(100)).unwrap().as_str(), "noop");
    assert!(player.report().candidates.is_empty() && player.report().line.is_empty());
}

#[test]
fn a_generated_puzzle_carries_the_hints_that_a_loaded_one_works_out() {
    let loaded = crate::support::sheet("eight-puzzle").load(None).unwrap();
    let hints = ggp_generated::eight_puzzle::Game.to_dyn().hints(&Limits::default());
    assert!(hints.counter().is_some());
    assert_eq!(hints, loaded.hints(&Limits::default()));
}

#[test]
fn a_turn_is_refused_a_move_of_the_role_that_waits() {
    use ggp_generated::tictactoe::{Action, Game, Move, Role};
    let (mut state, of) = (Game.initial(), |role| Move::of(role, Action::Mark(2, 2)).unwrap());
    let refusal = ggp::PlayError::WrongRole { role: "x".to_owned(), owner: "o".to_owned() };
    assert_eq!((Game.play_turn(&mut state, of(Role::O)), state), (Err(refusal), Game.initial()));
    assert_eq!(Game.play_turn(&mut state, of(Role::X)).unwrap()[0], of(Role::X));
}
