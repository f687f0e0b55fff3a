//! Turns, positions, saved matches and typed search in generated modules.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};

use ggp::search::{AlphaBeta, Auto};
use ggp::typed::{self, Generated, LoadError, StateEvaluator};
use ggp::{Agent, Declined, Limits, Observation, PlayError, Rng, Start, Stop};
use ggp_generated::tictactoe::{Action, Fluent, Game, Mark, Match, Move, Role, State};
use ggp_generated::{connect_four, light_cycles, monty_hall, nim, reversi};
use serde_json::json;

use crate::support::for_each_generated;

/// Saved by version 1 of the format. It must load in every later release.
const SAVED: &str = include_str!("../sheets/tictactoe-1.match");

fn played(marks: &[(u8, u8)]) -> Match {
    let mut game = Match::new();
    marks.iter().for_each(|&(column, row)| _ = game.play_turn(Action::Mark(column, row)).unwrap());
    game
}

#[test]
fn a_turn_fills_in_the_waiting_move_and_a_refused_one_changes_nothing() {
    let mut state = Game.initial();
    assert_eq!((Game.mover(&state), Game.actions(&state).len()), (Some(Role::X), 9));
    let joint = Game.play_turn(&mut state, Action::Mark(2, 2)).unwrap();
    assert_eq!(Ok(joint), Game.joint([Action::Mark(2, 2), Action::Noop]));
    let before = state;
    for action in [Action::Mark(2, 2), Action::Mark(4, 200), Action::Noop] {
        let error = Game.play_turn(&mut state, action).unwrap_err().to_string();
        assert!(error.starts_with(&format!("`{action}` is not a legal move for o; legal: (mark 1 1), ")), "{error}");
    }
    assert_eq!((state, Game.mover(&state)), (before, Some(Role::O)));
    assert_eq!(Move::of(Role::X, Action::Mark(0, 1)).unwrap_err().to_string(), "`(mark 0 1)` is not a move of x");

    let (riders, mut start) = (light_cycles::Game, light_cycles::Game.initial());
    let ride = riders.legal(&start, light_cycles::Role::Red).get(0).unwrap();
    assert_eq!((riders.mover(&start), riders.actions(&start).len()), (None, 0));
    assert!(matches!(riders.play_turn(&mut start, ride), Err(PlayError::Simultaneous { roles }) if roles.len() == 3));
}

#[test]
fn the_mover_is_the_role_in_control_even_without_a_choice() {
    let (mut rng, mut forced) = (Rng::new(1), 0);
    for _ in 0..30 {
        let mut game = reversi::Match::new();
        while let Some(mover) = game.mover() {
            assert_eq!(mover, game.state().control(), "{}", game.state());
            let actions: Vec<_> = reversi::Game.actions(game.state()).collect();
            forced += usize::from(actions.len() == 1);
            game.play_turn(*rng.choose(&actions).unwrap()).unwrap();
        }
        assert!(game.result().is_some() && game.turns().count() == game.history().len());
        assert_eq!(game.play_turn(reversi::Action::Pass), Err(PlayError::GameOver));
    }
    assert!(forced > 30, "{forced}");
}

#[test]
fn a_position_is_set_up_from_facts_or_refused_with_the_reason() {
    let handicap = Game.initial().with([Fluent::Cell(1, 1, Mark::O), Fluent::Cell(1, 2, Mark::O)]).unwrap();
    let mut state = handicap.with([Fluent::Control(Role::O)]).unwrap();
    Game.play_turn(&mut state, Action::Mark(1, 3)).unwrap();
    assert!(Game.is_terminal(&state) && Game.goals(&state) == [0, 100]);

    let reason = |result: Result<State, ggp::PositionError>| result.unwrap_err().to_string();
    assert_eq!(
        reason(state.with([Fluent::Cell(4, 1, Mark::X)])),
        "`(cell 4 1 x)` is not a fact that this game can have"
    );
    assert!(
        reason(state.without([Fluent::Cell(3, 3, Mark::Blank)])).starts_with("every state of this game has `(cell 3 3")
    );
    assert!(reason(format!("{state} (cell 1 1 x)").parse()).ends_with("together"));
}

fn a_match_and_its_states_come_back<G: Generated>(game: G) {
    let (mut played, mut rng) = (typed::Match::<G>::new(), Rng::new(2));
    while played.result().is_none() {
        let state = *played.state();
        assert_eq!((state.to_string().parse(), typed::State::from_facts(state.fluents())), (Ok(state), Ok(state)));
        played.play(&G::by_role(|role| game.legal(&state, role).choose(&mut rng).unwrap())).unwrap();
    }
    assert_eq!(played.to_string().parse(), Ok(played.clone()));
    assert_eq!(serde_json::from_str::<typed::Match<G>>(&serde_json::to_string(&played).unwrap()).unwrap(), played);
}

#[test]
fn every_game_saves_and_loads() {
    for_each_generated!(a_match_and_its_states_come_back);
    a_match_and_its_states_come_back(crate::typed::awkward::Game);
}

#[test]
fn undo_and_redo_walk_the_history() {
    let mut game = played(&[(1, 1), (2, 2), (3, 3)]);
    assert!(game.undo_choice(Role::O));
    assert_eq!(game, played(&[(1, 1)]));
    assert!(game.play_turn(Action::Mark(1, 1)).is_err());
    assert_eq!(game.redo().unwrap()[Role::O].action(), Action::Mark(2, 2));
    game.play_turn(Action::Mark(1, 2)).unwrap();
    assert_eq!((game.redo(), &game), (None, &played(&[(1, 1), (2, 2), (1, 2)])));
    assert_eq!(std::iter::from_fn(|| game.undo()).count(), 3);
    assert!(!game.undo_choice(Role::X) && game == Match::new());
}

#[test]
fn a_damaged_or_foreign_save_is_refused() {
    let game = played(&[(2, 2), (1, 1)]);
    assert_eq!(SAVED.parse(), Ok(game.clone()));
    assert_eq!(Match::parse_under_new_rules(&SAVED.replace("(rules ", "(rules 0")), Ok(game.clone()));
    let text = game.to_string();
    assert_eq!(format!("\u{feff}{}", text.replace('\n', "\r\n")).parse(), Ok(game));
    for length in 0..text.trim_end().len() {
        assert!(text[..length].parse::<Match>().is_err(), "{length}");
    }
    let error = |from, to| text.replacen(from, to, 1).parse::<Match>().unwrap_err();
    assert_eq!(error("(ggp-match 1)", "(ggp-match 2) ("), LoadError::Version(2));
    assert_eq!(error("(mark 1 1)", "(mark 1 2)"), LoadError::End);
    assert!(matches!(error("(mark 1 1)", "(mark 2 2)"), LoadError::Step(2, PlayError::Illegal { .. })));
    assert!(matches!(error("(control x)", ""), LoadError::Start(_)));
    assert_eq!(text.parse::<nim::Match>(), Err(LoadError::OtherRules));
    assert!(matches!(nim::Match::parse_under_new_rules(&text), Err(LoadError::Start(_))));
    assert_eq!(Game.rules().parse::<Match>(), Err(LoadError::NotAMatch));
}

#[test]
fn serde_writes_gdl() {
    let state = monty_hall::Game.initial();
    let pick = Move::of(Role::O, Action::Mark(1, 2)).unwrap();
    let value = (state, pick, Role::X, Action::Mark(1, 2), Fluent::Control(Role::O), Mark::Blank);
    let written =
        json!([["(stage picking)"], {"role": "o", "term": "(mark 1 2)"}, "x", "(mark 1 2)", "(control o)", "blank"]);
    assert_eq!(serde_json::to_value(value).unwrap(), written);
    assert_eq!(value, serde_json::from_value(written).unwrap());
    assert!(serde_json::from_value::<State>(json!(["(stage picking)"])).is_err());
    assert!(serde_json::from_value::<Action>(json!("(mark 1 4)")).is_err());
}

#[test]
fn a_closure_guides_the_search_and_the_report_is_typed() {
    use connect_four::{Action, Game, Role, State};

    // Only a disc in the corner is worth anything.
    let corner = |state: &State, role| if state.cell(7, 1) == Some(role) { 90.0 } else { 10.0 };
    let mut player = Game.player(Role::Red, Auto::new().with_state_evaluator(corner), 1).unwrap();
    assert_eq!(player.choose(&Game.initial(), &Limits::playouts(100)).unwrap().action(), Action::Drop(7));
    let report = player.report();
    assert_eq!((report.best(), report.line[0][Role::Red].action()), (Some(Action::Drop(7)), Action::Drop(7)));
    assert_eq!(report.values.unwrap()[Role::Red], 90.0);

    let foreign = AlphaBeta::new().with_evaluator(StateEvaluator::new(corner));
    assert!(self::Game.player(self::Role::X, foreign, 1).is_err());
}

/// Counts its starts under a clock, its other starts, and the steps that it is shown.
struct Spy(Arc<[AtomicUsize; 3]>, Auto);

impl Agent for Spy {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        self.0[usize::from(!start.limits.is_set())].fetch_add(1, Ordering::Relaxed);
        self.1.start(start)
    }

    fn observe(&mut self, observation: Observation<'_>) {
        self.0[2].fetch_add(1, Ordering::Relaxed);
        self.1.observe(observation);
    }

    fn choose(&mut self, limits: &Limits) -> Option<ggp::Move> {
        self.1.choose(limits)
    }
}

#[test]
fn a_player_keeps_its_start_clock_through_moves_that_it_was_not_told_of() {
    let (counts, limits) = (Arc::<[AtomicUsize; 3]>::default(), Limits::playouts(100));
    let mut player = Game.player(Role::X, Spy(Arc::clone(&counts), Auto::new()), 1).unwrap();
    let read = || counts.each_ref().map(|count| count.load(Ordering::Relaxed));
    player.start(&Game.initial(), &limits).unwrap();
    player.choose(played(&[(1, 1), (2, 2)]).state(), &limits).unwrap();
    assert_eq!(read(), [1, 1, 2]);
    player.choose(&Game.initial(), &limits).unwrap();
    assert_eq!(read(), [1, 2, 2]);
}

#[test]
fn a_forced_move_asks_no_agent() {
    struct Once(Option<ggp::Move>);
    impl Agent for Once {
        fn start(&mut self, _: &Start) -> Result<(), Declined> {
            Ok(())
        }

        fn observe(&mut self, _: Observation<'_>) {}

        fn choose(&mut self, _: &Limits) -> Option<ggp::Move> {
            Some(self.0.take().expect("it has one choice to make"))
        }

        fn report(&self) -> ggp::Report {
            let mut report = ggp::Report::default();
            report.playouts = 7;
            report
        }
    }

    let (corner, limits) = (Move::of(Role::X, Action::Mark(1, 1)).unwrap(), Limits::playouts(100));
    let mut player = Game.player(Role::X, Once(Some(corner.into())), 1).unwrap();
    assert_eq!((player.choose(&Game.initial(), &limits), player.report().playouts), (Some(corner), 7));
    let waiting = player.choose(played(&[(1, 1)]).state(), &limits).map(Move::action);
    assert_eq!((waiting, player.report().playouts), (Some(Action::Noop), 0));
    assert_eq!(player.choose(played(&[(1, 1), (2, 1), (1, 2), (2, 2), (1, 3)]).state(), &limits), None);
}

#[test]
fn another_thread_reads_the_progress_of_a_search_and_stops_it() {
    use connect_four::{Game, Role};

    let mut player = Game.player(Role::Red, Auto::new(), 1).unwrap();
    let (progress, stop, (sender, receiver)) = (player.progress(), Stop::new(), mpsc::channel());
    assert!(progress.report().is_none() && !progress.is_thinking());
    let limits = Limits::default().with_stop(stop.clone());
    std::thread::spawn(move || {
        player.ponder(&Game.initial(), &Limits::playouts(1_000));
        sender.send(None).and_then(|()| sender.send(player.choose(&Game.initial(), &limits)))
    });
    assert_eq!(receiver.recv(), Ok(None));
    while !progress.is_thinking() || progress.report().is_none() {
        std::thread::yield_now();
    }
    stop.raise();
    let chosen = receiver.recv().unwrap().unwrap();
    assert_eq!((progress.is_thinking(), progress.report().unwrap().best()), (false, Some(chosen.action())));
}
