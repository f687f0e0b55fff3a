//! What reading a state costs. Run it with `cargo bench -p ggp-generated --features kalah`.

use std::hint::black_box;
use std::time::Instant;

use ggp_generated::kalah::{Game, Role, State};
use ggp_runtime::Rng;

/// The least of several means, since other work on the machine only adds time.
fn time<T>(name: &str, states: &[State], read: impl Fn(&State) -> T) {
    const ROUNDS: usize = 20;
    let mean = |_| {
        let start = Instant::now();
        (0..ROUNDS).flat_map(|_| states).for_each(|state| _ = black_box(read(black_box(state))));
        start.elapsed().as_secs_f64() * 1e9 / (ROUNDS * states.len()) as f64
    };
    println!("{name}: {:.1} ns", (0..100).map(mean).fold(f64::INFINITY, f64::min));
}

fn main() {
    let (mut states, mut rng) = (vec![Game.initial()], Rng::new(1));
    while states.len() < 1_000 {
        let mut state = states[states.len() - 1];
        match rng.choose(&Vec::from_iter(Game.actions(&state))) {
            Some(&action) => _ = Game.play_turn(&mut state, action).unwrap(),
            None => state = Game.initial(),
        }
        states.push(state);
    }
    time("an evaluator that reads twelve pits", &states, |state| {
        let seeds = |role| (1..7).map(|pit| i32::from(state.pit(role, pit).unwrap_or(0))).sum::<i32>();
        50.0 + (seeds(Role::South) - seeds(Role::North)) as f32
    });
    time("the fifteen facts that hold", &states, |state| state.facts().map(|fact| fact.index()).sum::<usize>());
}
