//! A user of the macro, who has renamed the crate.

#![forbid(unsafe_code)]
#![deny(missing_docs, missing_debug_implementations, rust_2018_idioms, unused, unused_qualifications)]

use renamed::{Rng, Simd, ggp};

// What `ggp compile` prints.
mod written;

ggp!("connect-four.kif", network = "connect-four.network");
ggp!("awkward.kif");

fn main() {
    ggp!(mod local = "instant.kif");
    println!("score {:?}", local::Game.goals(&local::Game.initial()));

    let game = connect_four::Game.to_dyn();
    println!("trained: {:?}", game.network().map(|weights| weights.bias.iter().sum::<f32>()));
    println!("symmetries: {}", game.hints(&renamed::Limits::default()).symmetries().len());
    for simd in Simd::available() {
        let tally = game.lanes(simd).unwrap().playouts(game.initial(), 5_000, &mut Rng::new(7));
        println!("{} on {simd}: {tally:?}", game.engine());
    }
}
