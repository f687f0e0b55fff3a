//! An opponent for a compiled game: type a column to drop a disc, and it answers.
//!
//! Run it with `cargo run --release -p ggp --example opponent`.

use std::time::Duration;

use connect_four::{Game, Role};
use ggp::{Limits, search::Auto};

ggp::ggp!("../games/connect-four.kif");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // `Auto::new().with_level(3)` is one that a person can beat.
    let mut opponent = Game.player(Role::Yellow, Auto::new(), 0)?;
    let (mut state, mut columns) = (Game.initial(), std::io::stdin().lines());
    println!("Type a column, from 1 to 7.");
    while !Game.is_terminal(&state) {
        let Some(column) = columns.next() else { return Ok(()) };
        if let Err(error) = Game.play_text(&mut state, &[format!("(drop {})", column?).as_str(), "noop"]) {
            println!("{error}");
        } else if !Game.is_terminal(&state) {
            let answer = opponent.choose(&state, &Limits::time(Duration::from_millis(200))).ok_or("no move")?;
            println!("It plays {answer}.");
            Game.play_text(&mut state, &["noop", answer.as_str()])?;
        }
    }
    println!("The scores are {:?}.", Game.goals(&state));
    Ok(())
}
