//! The module of a game that is too large to compile.

use ggp::{Ending, Engine, PlayError, Rng};

use self::endless::{Game, Role};

ggp::ggp!(
    #[allow(deprecated)]
    "sheets/endless.kif"
);

#[test]
fn it_plays_by_the_methods_of_a_compiled_one() {
    let mut state = Game.initial();
    assert_eq!((Game.to_dyn().engine(), Game.joint_moves(&state).count()), (Engine::Interpreter, 2));
    assert_eq!("Second".parse(), Ok(Role::Second));

    let on = Game.play_text(&mut state, &["on", "wait"]).unwrap();
    assert_eq!(Game.next(&Game.initial(), &on), state);
    assert_eq!(Game.percepts(&state, Role::Second, &on), [ggp::Term::parse("(went on)").unwrap()]);
    assert!(matches!(Game.play(&mut state, &[on[1], on[0]]), Err(PlayError::WrongRole { .. })));
    assert!(Game.play_text(&mut state, &["up", "wait"]).is_err());
    assert_eq!(state.to_string(), "(count (s 0))");

    Game.play_text(&mut state, &["off", "wait"]).unwrap();
    assert!(Game.is_terminal(&state) && Game.legal(&state, Role::First).is_empty());
    assert_eq!(Game.goals(&state), [100, 0]);
    assert_eq!(Game.playout(&mut Game.initial(), &mut Rng::new(1)).ending, Ending::Terminal);
}
