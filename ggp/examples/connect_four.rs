//! A whole game of connect four in the terminal: a board, undo, saving, levels, and an opponent on its own thread.
//!
//! Run it with `cargo run --release -p ggp --example connect_four`. The network of the top level came from
//! `ggp train connect-four default -o ggp/examples/connect-four.network --seconds 150`.

use std::error::Error;
use std::io::{self, BufRead, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{fs, thread};

use connect_four::{Action, Game, Match, Move, Progress, Role, State};
use ggp::search::Auto;
use ggp::{Limits, Stop};

ggp::ggp!("../games/connect-four.kif", network = "examples/connect-four.network");

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const YOU: Role = Role::Red;
const IT: Role = Role::Yellow;
/// Up to `Auto::LEVELS` the opponent holds back. At the level after those it plays with the network.
const TOP_LEVEL: u8 = Auto::LEVELS + 1;
const THINKING_TIME: Duration = Duration::from_secs(1);
const HELP: &str = "Type a column from 1 to 7, or: undo, redo, new, save FILE, load FILE, level 1 to 9, quit";

/// A player on a thread of its own. It thinks on the person's time too.
struct Opponent {
    requests: Sender<(State, Stop)>,
    answers: Receiver<Option<Move>>,
    progress: Progress,
    /// Ends what the thread is doing.
    stop: Stop,
}

impl Opponent {
    fn new(level: u8) -> Outcome<Self> {
        let agent = if level == TOP_LEVEL { Auto::new() } else { Auto::new().with_level(level) };
        let mut player = Game.player(IT, agent, std::process::id().into())?;
        let ((requests, inbox), (outbox, answers)) = (mpsc::channel::<(State, Stop)>(), mpsc::channel());
        let progress = player.progress();
        thread::spawn(move || {
            for (state, stop) in inbox {
                if Game.mover(&state) == Some(IT) {
                    let _ = outbox.send(player.choose(&state, &Limits::time(THINKING_TIME).with_stop(stop)));
                } else {
                    player.ponder(&state, &Limits::time(30 * THINKING_TIME).with_stop(stop));
                }
            }
        });
        Ok(Self { requests, answers, progress, stop: Stop::new() })
    }

    fn think_about(&mut self, state: &State) -> Outcome {
        std::mem::take(&mut self.stop).raise();
        Ok(self.requests.send((*state, self.stop.clone()))?)
    }

    /// Waits for its move, and shows what it has in mind meanwhile.
    fn answer(&self, out: &mut impl Write) -> Outcome<Move> {
        loop {
            match self.answers.recv_timeout(THINKING_TIME / 4) {
                Err(RecvTimeoutError::Timeout) => {
                    if let Some(best) = self.progress.report().and_then(|report| report.candidates.first().copied()) {
                        writeln!(out, "  ({} would give it {:.0} of 100)", name(best.action), best.value)?;
                    }
                }
                answer => return Ok(answer?.ok_or("the opponent has no move")?),
            }
        }
    }
}

impl Drop for Opponent {
    fn drop(&mut self) {
        self.stop.raise();
    }
}

fn name(action: Action) -> String {
    match action {
        Action::Drop(column) => format!("column {column}"),
        Action::Noop => "nothing".to_owned(),
    }
}

fn draw(state: &State, out: &mut impl Write) -> io::Result<()> {
    writeln!(out)?;
    for row in (1..=6).rev() {
        let disc = |column| match state.cell(column, row) {
            Some(Role::Red) => " X",
            Some(Role::Yellow) => " O",
            None => " .",
        };
        writeln!(out, "{}", (1..=7).map(disc).collect::<String>())?;
    }
    writeln!(out, " 1 2 3 4 5 6 7\nDiscs: {}", state.cell_facts().count())
}

/// Carries out one line. After an error everything is as it was.
fn obey(line: &str, game: &mut Match, opponent: &mut Opponent) -> Outcome {
    match line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim())) {
        ("undo", "") => game.undo_choice(YOU).then_some(()).ok_or("there is no move to take back")?,
        ("redo", "") => {
            game.redo().ok_or("there is no move to play again")?;
            while game.mover() == Some(IT) && game.redo().is_some() {}
        }
        ("new", "") => *game = Match::new(),
        ("save", file) if fs::exists(file)? && fs::read_to_string(file)?.parse::<Match>().is_err() => {
            Err(format!("{file} is something else, and would be lost"))?;
        }
        ("save", file) => fs::write(file, game.to_string())?,
        ("load", file) => *game = fs::read_to_string(file)?.parse()?,
        ("level", level) => {
            *opponent = Opponent::new(level.parse().ok().filter(|level| (1..=TOP_LEVEL).contains(level)).ok_or(HELP)?)?;
        }
        _ => {
            let action = Action::Drop(line.parse().map_err(|_| HELP)?);
            game.play_turn(action).map_err(|_| format!("you cannot play {}", name(action)))?;
        }
    }
    Ok(())
}

fn play(input: impl BufRead, out: &mut impl Write) -> Outcome {
    let (mut game, mut opponent, mut lines) = (Match::new(), Opponent::new(TOP_LEVEL)?, input.lines());
    writeln!(out, "You are X. {HELP}")?;
    loop {
        opponent.think_about(game.state())?;
        if game.mover() == Some(IT) {
            let answer = opponent.answer(out)?;
            writeln!(out, "It plays {}.", name(answer.action()))?;
            game.play_turn(answer)?;
            continue;
        }
        draw(game.state(), out)?;
        if let Some(scores) = game.result() {
            writeln!(out, "The game is over. You score {}, and it scores {}.", scores[YOU], scores[IT])?;
        }
        match lines.next().transpose()?.as_deref().map(str::trim) {
            None | Some("quit") => return Ok(()),
            Some(line) => obey(line, &mut game, &mut opponent).or_else(|error| writeln!(out, "Sorry: {error}"))?,
        }
    }
}

fn main() -> Outcome {
    play(io::stdin().lock(), &mut io::stdout())
}

#[test]
fn a_match_is_played_saved_taken_back_and_loaded() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("match").display().to_string();
    let (input, mut out) = (format!("level 1\n8\n4\nsave {file}\nundo\nload {file}\nload {file}2\n"), Vec::new());
    play(input.as_bytes(), &mut out).unwrap();
    let out = String::from_utf8(out).unwrap();
    let counts: Vec<_> = out.lines().filter(|line| line.starts_with("Discs")).collect();
    let [start, later] = ["Discs: 0", "Discs: 2"];
    assert_eq!(counts, [start, start, start, later, later, start, later, later], "{out}");
    assert!(out.contains("Sorry: you cannot play column 8") && out.matches("Sorry").count() == 2, "{out}");
}
