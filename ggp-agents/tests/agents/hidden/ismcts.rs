//! Information-set search, and `default` where it is shown only percepts.

use std::collections::HashMap;
use std::sync::Arc;

use ggp_runtime::search::{Ismcts, View};
use ggp_runtime::{Agent, Game, Limits, Move, Observation, Percept, Position, Role, Start, Stop};

use super::belief::{BLIND, vault};
use super::{play, shown};
use crate::support::{PENNIES, agent, bundled, load, started};

/// The rule by which Dresden's referee shows every move of an ordinary game.
const SHOWN: &str = "(<= (sees ?p (did ?r ?m)) (role ?p) (does ?r ?m))";

fn after(spec: &str, game: &Arc<dyn Game>, role: usize, line: &[&[&str]], seed: u64) -> Box<dyn Agent> {
    let (mut agent, mut position) = (started(spec, game, role, seed), Position::new(Arc::clone(game)));
    for texts in line {
        let joint = position.parse_joint(texts).unwrap();
        position.play(&joint).unwrap();
        agent.observe(shown(&position, Role::new(role), &joint));
    }
    agent
}

fn choice(agent: &mut dyn Agent, game: &Arc<dyn Game>, role: usize, limits: &Limits) -> String {
    game.move_name(Role::new(role), agent.choose(limits).unwrap()).unwrap()
}

#[test]
fn it_switches_doors_and_expects_two_cars_in_three() {
    let game = bundled("monty-hall");
    for (seed, spec) in ["ismcts", "ismcts:threads=3", "default", "default:level=5"].into_iter().enumerate() {
        let mut agent = after(spec, &game, 0, &[&["(pick 1)", "(hide 1)"], &["noop", "(open 3)"]], seed as u64);
        assert_eq!(choice(&mut *agent, &game, 0, &Limits::playouts(1_000)), "switch", "{spec}");
        let report = agent.report();
        let is_right = || (report.values[0] - 200.0 / 3.0).abs() < 5.0 && report.playouts == 1_000;
        // At full strength `default` has solved the game, and does not search.
        assert!(spec == "default" || is_right(), "{spec}: {report:?}");
    }
}

#[test]
fn a_forced_move_takes_no_search() {
    let game = bundled("leduc-poker");
    let mut agent = after("ismcts", &game, 1, &[&["noop", "noop", "(deal king hearts)"]], 0);
    assert_eq!(choice(&mut *agent, &game, 1, &Limits::playouts(u64::MAX)), "noop");
}

#[test]
fn the_rival_is_not_taken_to_see_its_card() {
    // One that saw the king would fold to every bet and check every hand, which leaves 75. In any equilibrium the
    // king wins 7/6 of a chip, or 79.2. If the jack were taken to know that it faces the queen, that would be 83.3.
    let game = bundled("kuhn-poker");
    for seed in 0..8 {
        let mut agent = after("ismcts", &game, 0, &[&["noop", "noop", "(deal king jack)"]], seed);
        agent.choose(&Limits::playouts(20_000));
        let value = agent.report().values[0];
        assert!((77.5..82.0).contains(&value), "seed {seed}: {value}");
    }
}

#[test]
fn it_reads_a_card_from_a_bet() {
    // With a queen, a call is worth 50 against a random bet. One that bluffs a third as often as it bets a king makes it 25.
    let game = bundled("kuhn-poker");
    let mut agent = after("ismcts", &game, 1, &[&["noop", "noop", "(deal king queen)"], &["bet", "noop", "noop"]], 0);
    agent.choose(&Limits::playouts(10_000));
    let call = game.find_move(Role::new(1), "call").unwrap();
    let value = agent.report().candidates.iter().find(|candidate| candidate.action == call).unwrap().value;
    assert!(value < 42.0, "{value}");
}

/// The exact expectation of one run of `ismcts` in each information set, against random play.
struct Audit {
    game: Arc<dyn Game>,
    role: Role,
    seen: Vec<(Move, Vec<Percept>)>,
    strategy: HashMap<View, Move>,
}

impl Audit {
    fn value(&mut self, position: &Position, view: View) -> f64 {
        let role = self.role;
        if position.is_terminal() {
            return position.goals()[role.index()].into();
        }
        let own = *self.strategy.entry(view).or_insert_with(|| {
            let mut agent = started("ismcts", &self.game, role.index(), self.seen.len() as u64);
            self.seen.iter().for_each(|(action, percepts)| agent.observe(Observation::Percepts(*action, percepts)));
            agent.choose(&Limits::playouts(200)).unwrap()
        });
        let mut joint: Vec<_> = position.roles().map(|role| position.legal(role)[0]).collect();
        let mover = position.roles().find(|&other| other != role && position.legal(other).len() > 1);
        let (mover, moves) = mover.map_or((role, vec![own]), |mover| (mover, position.legal(mover).to_vec()));
        let values = moves.iter().map(|&action| {
            let mut next = position.clone();
            joint[mover.index()] = action;
            next.play(&joint).unwrap();
            self.seen.push((own, next.percepts(role).to_vec()));
            let value = self.value(&next, view.after(own, next.percepts(role)));
            self.seen.pop();
            value
        });
        values.sum::<f64>() / moves.len() as f64
    }
}

#[test]
fn it_beats_random_play_at_poker() {
    for name in ["kuhn-poker", "leduc-poker"] {
        let game = bundled(name);
        let value = |role| {
            let mut audit = Audit { game: Arc::clone(&game), role, seen: Vec::new(), strategy: HashMap::new() };
            audit.value(&Position::new(Arc::clone(&game)), View::START)
        };
        let mean = game.player_roles().into_iter().map(value).sum::<f64>() / 2.0;
        println!("{name}: {mean:.2}");
        assert!(mean > 52.0, "{name}: {mean}");
    }
}

#[test]
fn it_beats_random_play_at_dice_and_blind_tic_tac_toe() {
    for (game, matches) in [(bundled("liars-dice"), 40), (load(BLIND), 16)] {
        let score = |seed: u64| {
            let (mut own, mut rival, seat) = (agent("ismcts:worlds=32"), agent("random"), seed as usize % 2);
            let mut agents: [&mut dyn Agent; 2] = [&mut own, &mut rival];
            agents.rotate_left(seat);
            u64::from(play(&game, &mut agents, &Limits::playouts(200), seed)[seat])
        };
        let mean = (0..matches).map(score).sum::<u64>() / matches;
        println!("{mean}");
        assert!(mean >= 65, "{mean}");
    }
}

#[test]
fn it_mixes_where_players_move_together() {
    let game = load(&format!("{PENNIES} (sees a nothing)"));
    let shows_heads =
        |&seed: &u64| choice(&mut *started("ismcts", &game, 0, seed), &game, 0, &Limits::playouts(500)) == "heads";
    let heads = (0..60).filter(shows_heads).count();
    assert!((8..=32).contains(&heads), "{heads} of 60, where a third is best");
}

#[test]
fn of_three_players_those_who_were_shown_the_coin_name_it() {
    let game = load(
        "(role a) (role random) (role b) (role c) (player a) (player b) (player c) (side heads) (side tails) (init fresh)
         (<= (legal random (toss ?s)) (true fresh) (side ?s)) (<= (legal random wait) (not (true fresh)))
         (<= (legal ?p wait) (true fresh) (player ?p)) (<= (legal ?p (say ?s)) (not (true fresh)) (player ?p) (side ?s))
         (<= (sees ?p ?s) (does random (toss ?s)) (player ?p) (distinct ?p b))
         (<= (next (coin ?s)) (does random (toss ?s))) (<= (next over) (not (true fresh)))
         (<= (next (right ?p)) (true (coin ?s)) (does ?p (say ?s))) (<= terminal (true over))
         (<= (goal ?p 100) (true (right ?p))) (<= (goal ?p 0) (player ?p) (not (true (right ?p))))",
    );
    let run = |seed| {
        play(
            &game,
            &mut [&mut agent("ismcts"), &mut agent("default"), &mut agent("default")],
            &Limits::playouts(100),
            seed,
        )
    };
    let scores: Vec<_> = (0..20).map(run).collect();
    assert!(scores.iter().all(|scores| scores[0] == 100 && scores[2] == 100), "{scores:?}");
    assert!(scores.iter().any(|scores| scores[1] == 0));
}

#[test]
fn it_moves_legally_with_one_world_and_hardly_any_memory() {
    let tiny = || Ismcts::new().with_worlds(1).with_memory(0);
    assert_eq!(play(&vault(), &mut [&mut tiny()], &Limits::playouts(10), 0), [100]);
    let (game, stop) = (load(BLIND), Stop::new());
    stop.raise();
    for (limits, seeds) in
        [(Limits::playouts(500), 1), (Limits::playouts(0), 20), (Limits::default().with_stop(stop), 100)]
    {
        for seed in 0..seeds {
            assert_eq!(play(&game, &mut [&mut tiny(), &mut tiny()], &limits, seed).iter().sum::<u8>(), 100);
        }
    }
}

#[test]
fn default_proves_a_game_whose_percepts_hide_nothing() {
    let game = load(&format!("{}{SHOWN}", ggp_games::find("tictactoe").unwrap().rules));
    let mut agent = after("default", &game, 0, &[&["(mark 2 2)", "noop"], &["noop", "(mark 1 2)"]], 0);
    agent.choose(&Limits::playouts(10_000));
    assert!(agent.report().solved && agent.report().values == [100.0, 0.0]);
}

#[test]
fn default_keeps_an_equilibrium_where_the_game_is_small_and_it_does_not_hold_back() {
    let game = bundled("kuhn-poker");
    for (spec, is_solved) in [("default", true), ("default:level=3", false)] {
        let mut agent = after(spec, &game, 1, &[&["noop", "noop", "(deal queen king)"], &["bet", "noop", "noop"]], 0);
        assert_eq!(choice(&mut *agent, &game, 1, &Limits::playouts(100)), "call", "{spec}");
        assert_eq!(agent.remembers(), is_solved, "{spec}");
    }
    let game = load(BLIND);
    let mut agent = started("default:memory=1", &game, 0, 0);
    assert!(agent.choose(&Limits::playouts(50)).is_some() && agent.report().playouts == 50 && !agent.remembers());
}

#[test]
fn default_plays_on_when_something_turns_out_to_be_hidden() {
    // Random trials hardly ever get through the corridor, at whose end a coin is hidden and then shown.
    let corridor: String = (0..23).map(|n| format!("(succ {n} {})", n + 1)).collect();
    let game = load(&format!(
        "(role p) (role random) (init (at 0)) (side heads) (side tails) {corridor}
         (<= (legal p on) (not (true (at 22)))) (<= (legal p off) (not (true (at 22))))
         (<= (legal p (say ?s)) (true (at 22)) (true (coin ?s)))
         (<= (legal random (toss ?s)) (true (at 20)) (side ?s)) (<= (legal random wait) (not (true (at 20))))
         (<= (next (at ?m)) (true (at ?n)) (succ ?n ?m)) (<= (next out) (does p off))
         (<= (next (coin ?s)) (does random (toss ?s))) (<= (next (coin ?s)) (true (coin ?s)))
         (<= (sees p ?s) (true (coin ?s)))
         (<= terminal (true out)) (<= terminal (true (at 23))) (<= (goal p 100) (true (at 23))) (goal p 0)"
    ));
    assert!(agent("uct").start(&Start::new(Arc::clone(&game), Role::new(0))).is_ok());
    for (seed, spec) in ["default", "default", "default", "alphabeta"].into_iter().enumerate() {
        assert_eq!(play(&game, &mut [&mut agent(spec)], &Limits::playouts(1_000), seed as u64), [100], "{spec}");
    }
}
