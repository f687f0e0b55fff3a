//! Histories that no sample would explain.

use std::sync::Arc;

use ggp_compiler::Sheet;
use ggp_runtime::search::{Belief, Budget};
use ggp_runtime::{Engine, Game, Limits, Observation, Position, Rng, Role, Start};

use super::{play, shown};
use crate::support::{agent, load};

const WATCHER: Role = Role::new(1);
const DIGITS: usize = 24;

/// `keyer` types 24 unseen digits. `watcher` is then told whether the lock is `open`, which decides its last move.
/// The state holds every digit, so one line in 3²⁴ fits and no two lines meet.
fn lock(code: &[usize], open: &str) -> String {
    let steps: String = (0..DIGITS + 2).map(|step| format!("(succ {step} {})", step + 1)).collect();
    let code: String = code.iter().enumerate().map(|(place, digit)| format!("(code {place} {digit})")).collect();
    format!(
        "(role keyer) (role watcher) (init (step 0)) (digit 0) (digit 1) (digit 2) {steps} {code} {open}
         (<= (next (step ?m)) (true (step ?n)) (succ ?n ?m))
         (<= keying (true (step ?n)) (code ?n ?d))
         (<= (legal keyer (key ?d)) keying (digit ?d)) (<= (legal keyer wait) (not keying))
         (<= (next (typed ?n ?d)) (true (step ?n)) (does keyer (key ?d)))
         (<= (next (typed ?n ?d)) (true (typed ?n ?d)))
         (<= (sees watcher opened) (true (step 24)) open)
         (<= (legal watcher wait) (not (true (step 25))))
         (<= (legal watcher run) (true (step 25)) open) (<= (legal watcher rest) (true (step 25)) (not open))
         (<= terminal (true (step 26))) (goal keyer 50) (<= (goal watcher 100) open) (<= (goal watcher 0) (not open))"
    )
}

const NO_DIGIT_IS_WRONG: &str = "(<= wrong (code ?n ?d) (not (true (typed ?n ?d)))) (<= open (not wrong))";
/// Current flows both ways through each right digit, so the ground rules are cyclic.
const CURRENT_FLOWS: &str = "
    (<= (wire ?n ?m) (succ ?n ?m) (code ?n ?d) (true (typed ?n ?d)))
    (<= (live 12) (true (step ?n))) (<= (live ?m) (live ?n) (wire ?n ?m)) (<= (live ?n) (live ?m) (wire ?n ?m))
    (<= open (live 0) (live 24))";

fn on_both_engines(rules: &str) -> [Arc<dyn Game>; 2] {
    [Engine::Tape, Engine::Interpreter]
        .map(|engine| Sheet::parse("lock.kif", rules).unwrap().load(Some(engine)).unwrap())
}

#[test]
fn every_agent_plays_the_move_that_an_unlikely_percept_makes_legal() {
    let game = load(&lock(&[0; DIGITS], NO_DIGIT_IS_WRONG));
    for spec in ["default", "random", "legal", "ismcts", "loki", "barone"] {
        let mut watcher = agent(spec);
        assert_eq!(play(&game, &mut [&mut agent("legal"), &mut watcher], &Limits::playouts(1), 1), [50, 100], "{spec}");
        assert_eq!(watcher.shortfall(), None, "{spec}");
    }
}

#[test]
fn a_belief_finds_the_one_world_that_fits_from_any_known_state() {
    for (seed, open) in [NO_DIGIT_IS_WRONG, CURRENT_FLOWS].into_iter().enumerate() {
        let mut rng = Rng::new(seed as u64);
        let code: Vec<usize> = (0..DIGITS).map(|_| rng.below(3)).collect();
        let keys: Vec<String> = code.iter().map(|digit| format!("(key {digit})")).chain(["wait".to_owned()]).collect();
        let (known, unseen) = keys.split_at(seed);
        for game in on_both_engines(&lock(&code, open)) {
            let mut position = Position::new(Arc::clone(&game));
            known.iter().for_each(|key| position.play_text(&[key.as_str(), "wait"]).unwrap());
            let start = Start::new(Arc::clone(&game), WATCHER).with_state(position.state());
            let mut belief = Belief::new(&start).with_capacity(4);
            for key in unseen {
                let joint = position.parse_joint(&[key.as_str(), "wait"]).unwrap();
                position.play(&joint).unwrap();
                belief.observe(shown(&position, WATCHER, &joint));
            }
            belief.update(&mut Budget::new(&Limits::default()));
            let states = Vec::from_iter(belief.worlds().iter().map(|world| &world.state[..]));
            assert_eq!(states, [position.state()], "seed {seed} on the {}", game.engine());
        }
    }
}

#[test]
fn an_agent_that_has_to_guess_says_so() {
    let game = ggp_games::find("monty-hall").map(|sheet| load(sheet.rules)).unwrap();
    let (role, mut player) = (Role::new(0), agent("random"));
    player.start(&Start::new(Arc::clone(&game), role)).unwrap();
    player.observe(Observation::Percepts(game.find_move(role, "(pick 1)").unwrap(), &[]));
    // The host never opens the door that was picked.
    let opened = [game.find_percept(role, "(opened 1)").unwrap()];
    player.observe(Observation::Percepts(game.find_move(role, "noop").unwrap(), &opened));
    assert!(player.choose(&Limits::playouts(1)).is_some());
    assert!(player.shortfall().unwrap().ends_with("guessed its move in step 3"));
}
