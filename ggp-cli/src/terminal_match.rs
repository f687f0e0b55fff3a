//! A match in the terminal, for `match` and `play`: moves are shown, and people are asked for theirs.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use ggp_arena::{Diagram, Match, MatchError, Play};
use ggp_runtime::{Move, Role};
use unicode_width::UnicodeWidthStr;

use crate::failure::Failure;
use crate::menu::Menu;
use crate::narrate;
use crate::output::{note, padded};

const LINE_WIDTH: usize = 100;
/// A longer list would push the board off the screen, so it waits for `moves`.
const MOST_MOVE_LINES: usize = 8;
const LONGEST_LINE: u64 = 1 << 16;

pub const HELP: &str = "\
Type a move in GDL, such as (mark 2 3), or just its arguments, 2 3, or its number in the list, #6.
  moves   list every legal move
  board   draw the board again, or in a game of hidden information, list what you have seen
  facts   list the state's facts, unless they are hidden
  undo    take back your last move
  help    show this
  quit    stop playing";

pub struct TerminalMatch<'a> {
    contest: &'a mut Match,
    board: &'a Diagram,
    out: &'a mut dyn Write,
    /// A line for each step so far, if people may see only their own moves and percepts.
    seen: Option<Vec<String>>,
    /// The method last shown for each role, if methods are shown.
    methods: Vec<Option<String>>,
}

enum Reply {
    Play(Move),
    Undo,
    Quit,
}

impl<'a> TerminalMatch<'a> {
    pub fn new(contest: &'a mut Match, board: &'a Diagram, out: &'a mut dyn Write, is_verbose: bool) -> Self {
        let seen = narrate::has_secrets(contest).then(Vec::new);
        let methods = vec![None; if is_verbose && seen.is_none() { contest.players().len() } else { 0 }];
        Self { contest, board, out, seen, methods }
    }

    /// Plays until the match is over, or someone quits.
    pub fn play(&mut self) -> Result<(), Failure> {
        let mut given = Vec::new();
        while self.contest.ending().is_none() {
            let position = self.contest.position();
            let is_past_opening = self.contest.steps().len() >= self.contest.opening_length();
            let has_choice = |&role: &Role| is_past_opening && position.legal(role).len() > 1;
            let Some(role) = narrate::people(self.contest).filter(has_choice).nth(given.len()) else {
                self.contest.step(&std::mem::take(&mut given))?;
                self.tell_step()?;
                self.tell_methods();
                continue;
            };
            match self.ask(role)? {
                Reply::Play(action) => given.push((role, action)),
                Reply::Undo if given.pop().is_some() => {}
                Reply::Undo => match self.last_choice().map(|length| self.contest.rewind(length)) {
                    Some(Err(error @ MatchError::CannotRewind)) => writeln!(self.out, "Sorry, {error}.")?,
                    Some(rewound) => {
                        rewound?;
                        self.seen.iter_mut().for_each(|seen| seen.truncate(self.contest.steps().len()));
                    }
                    None => writeln!(self.out, "There is no move to take back.")?,
                },
                Reply::Quit => return Ok(()),
            }
        }
        if self.seen.take().is_some() {
            writeln!(self.out, "\nWhat happened:")?;
            for number in 1..=self.contest.steps().len() {
                writeln!(self.out, "{}", narrate::step(self.contest, number))?;
            }
        }
        self.draw()?;
        let goals = self.contest.record()?.goals;
        Ok(writeln!(self.out, "Result: {}", narrate::goals(&**self.contest.position().game(), &goals))?)
    }

    fn tell_step(&mut self) -> io::Result<()> {
        let Some(seen) = &mut self.seen else {
            return writeln!(self.out, "{}", narrate::step(self.contest, self.contest.steps().len()));
        };
        let line = narrate::seen(self.contest);
        writeln!(self.out, "{line}")?;
        seen.push(line);
        Ok(())
    }

    fn tell_methods(&mut self) {
        for (role, shown) in Role::all(self.methods.len()).zip(&mut self.methods) {
            if let Some(method) = self.contest.method(role).filter(|method| shown.as_ref() != Some(method)) {
                note(format_args!("{} plays by {method}", self.contest.position().role_name(role)));
                *shown = Some(method);
            }
        }
    }

    fn ask(&mut self, role: Role) -> Result<Reply, Failure> {
        let position = self.contest.position().clone();
        let menu = Menu::new(&position, role);
        if self.seen.is_none() {
            self.draw()?;
        }
        print_moves(self.out, &menu, MOST_MOVE_LINES)?;
        loop {
            let Some(line) = prompt(self.out, &position.role_name(role))? else { return Ok(Reply::Quit) };
            match line.to_lowercase().as_str() {
                "" => {}
                "quit" | "exit" => return Ok(Reply::Quit),
                "help" | "?" => writeln!(self.out, "{HELP}")?,
                "moves" => print_moves(self.out, &menu, usize::MAX)?,
                "board" => self.draw()?,
                "facts" if self.seen.is_some() => writeln!(self.out, "The facts are hidden until the match is over.")?,
                "facts" => writeln!(self.out, "{}", position.facts().join(" "))?,
                "undo" => return Ok(Reply::Undo),
                text => match menu.pick(text) {
                    Ok(action) => return Ok(Reply::Play(action)),
                    Err(error) => writeln!(self.out, "Sorry, {error}. Type `moves` or `help`.")?,
                },
            }
        }
    }

    /// The latest step in which a person had a choice.
    fn last_choice(&self) -> Option<usize> {
        let had_choice = |plays: &[Play]| narrate::people(self.contest).any(|role| !plays[role.index()].forced);
        let latest = self.contest.steps().iter().rposition(|plays| had_choice(plays));
        latest.filter(|&step| step >= self.contest.opening_length())
    }

    fn draw(&mut self) -> io::Result<()> {
        match &self.seen {
            Some(seen) if seen.is_empty() => writeln!(self.out, "You have seen nothing yet."),
            Some(seen) => writeln!(self.out, "{}", seen.join("\n")),
            None => writeln!(self.out, "\n{}", self.board.draw(&self.contest.position().fact_terms())),
        }
    }
}

fn print_moves(out: &mut dyn Write, menu: &Menu, most_lines: usize) -> io::Result<()> {
    let digits = if menu.is_numbered() { Some(menu.names().len().to_string().len()) } else { None };
    let entry = |(name, number): (&str, usize)| match digits {
        Some(digits) => format!("{number:digits$} {name}"),
        None => name.to_owned(),
    };
    let entries: Vec<_> = menu.names().zip(1..).map(entry).collect();
    let width = entries.iter().map(|entry| entry.width()).max().unwrap_or(0) + 2;
    let lines = entries.chunks((LINE_WIDTH / width).max(1));
    for line in lines.clone().take(most_lines) {
        writeln!(out, "{}", line.iter().map(|entry| padded(entry, width)).collect::<String>().trim_end())?;
    }
    if lines.len() > most_lines {
        writeln!(out, "Type `moves` for all {}.", entries.len())?;
    }
    Ok(())
}

/// The next line that the person types, or `None` at the end of input.
fn prompt(out: &mut dyn Write, role: &str) -> Result<Option<String>, Failure> {
    write!(out, "{role}> ")?;
    out.flush()?;
    let mut bytes = Vec::new();
    let read = io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut bytes);
    let length = read.map_err(|error| Failure::input(format_args!("cannot read standard input: {error}")))?;
    if length as u64 == LONGEST_LINE {
        return Err(Failure::input(format_args!("a line of input is longer than the limit of {LONGEST_LINE} bytes")));
    }
    let line = String::from_utf8_lossy(&bytes).trim().to_owned();
    // A terminal echoes what is typed. Piped moves, and the end of input, would leave the prompt's line open.
    if length == 0 || !io::stdin().is_terminal() {
        writeln!(out, "{line}")?;
    }
    Ok((length > 0).then_some(line))
}
