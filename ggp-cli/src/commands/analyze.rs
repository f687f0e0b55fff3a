//! `ggp analyze`: the structures of a game.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write, stdout};
use std::time::Duration;

use ggp_analysis::{Analysis, Board, Content, ContentKind, Counter, Evidence, Subgame, Symmetry};
use ggp_runtime::{Limits, Role, Term};

use crate::args::{EngineArg, GameArg, seconds};
use crate::failure::Failure;
use crate::{output, source};

/// A longer list is shown by its ends.
const MOST_LISTED: usize = 12;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArg,
    #[command(flatten)]
    engine: EngineArg,
    /// Skip what does not fit in this time, once the game is loaded
    #[arg(long, value_name = "S", default_value = "60", value_parser = seconds)]
    seconds: Duration,
    /// Print every finding in full, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let game = source::load(&args.game, &args.engine)?;
    let analysis = Analysis::new(&*game, &Limits::time(args.seconds));
    Ok(if args.json { output::json_line(&analysis) } else { print(&analysis) }?)
}

/// What was found, and on what evidence.
type Row = (String, Evidence);

fn print(analysis: &Analysis) -> io::Result<()> {
    let role = |role: Role| analysis.roles[role.index()].as_str();
    let moving = analysis.moving.map(|it| (it.value.to_string(), it.evidence));
    let sum = analysis.zero_sum.map(|it| (if it.value { "zero-sum" } else { "not zero-sum" }.to_owned(), it.evidence));
    let successors = analysis.successors.iter().map(|it| {
        (format!("{}: {}{}", it.relation, list(&it.values), if it.cyclic { ", in a circle" } else { "" }), it.evidence)
    });
    let turns = analysis.turns.iter().map(|turn| {
        let facts: Vec<_> = turn.facts.iter().map(|it| format!("{} for {}", it.fact, role(it.role))).collect();
        (facts.join(", "), turn.evidence)
    });
    let quantities =
        analysis.quantities.iter().map(|it| (format!("{}: {}", it.pattern, list(&it.values)), it.evidence));
    let sections: [(_, Vec<Row>); 9] = [
        ("Play", moving.into_iter().chain(sum).collect()),
        ("Successors", successors.collect()),
        ("Counters", analysis.counters.iter().map(counter).collect()),
        ("Turns", turns.collect()),
        ("Boards", analysis.boards.iter().map(|it| board(it, &analysis.roles)).collect()),
        ("Quantities", quantities.collect()),
        ("Latches", latches(analysis)),
        ("Subgames", analysis.subgames.iter().map(subgame).collect()),
        ("Symmetries", analysis.symmetries.iter().map(|it| symmetry(it, &analysis.roles)).collect()),
    ];

    let mut out = stdout().lock();
    writeln!(out, "{:21}{}", "Roles", analysis.roles.join(" "))?;
    writeln!(out, "{:21}{}", "Chance", analysis.chance.map_or("none", role))?;
    let shown = if analysis.has_percepts { "its own move and its percepts" } else { "every move" };
    writeln!(out, "{:21}{shown}", "A role sees")?;
    for (mut title, rows) in sections {
        if rows.is_empty() {
            let is_sought = title != "Symmetries" || !analysis.has_percepts;
            writeln!(out, "{title:21}{}", if is_sought { "none found" } else { "not sought in a game with `sees`" })?;
        }
        for (text, evidence) in rows {
            let text = text.replace('\n', &format!("\n{:23}", ""));
            writeln!(out, "{:12}{evidence:9}{text}", std::mem::take(&mut title))?;
        }
    }
    writeln!(out, "\nSampled findings rest on {} states of random play.", analysis.sampled_states)?;
    analysis.skipped.iter().try_for_each(|part| writeln!(out, "Skipped {part}."))
}

fn list<T: Display + Borrow<str>>(items: &[T]) -> String {
    match items {
        [first, second, .., last] if items.len() > MOST_LISTED => format!("{first} {second} ... {last}"),
        _ => items.join(" "),
    }
}

fn counter(counter: &Counter) -> Row {
    let mut text = list(&counter.facts);
    if counter.only_ends_the_game {
        text += "\nit only ends the game";
    }
    if counter.horizon > 0 {
        text += &format!("\nno other rule reads it before step {}", counter.horizon);
    }
    (text, counter.evidence)
}

fn board(board: &Board, roles: &[String]) -> Row {
    let size: Vec<_> = board.size().iter().map(usize::to_string).collect();
    let mut text =
        format!("{} cells in {}", size.join(" x "), board.relations().map(Term::as_str).collect::<Vec<_>>().join(" "));
    for axis in &board.axes {
        text += &format!("\naxis: {}{}", list(&axis.values), if axis.ordered { "" } else { ", in no order" });
    }
    for alike in board.contents.chunk_by(|a, b| (a.owner, a.kind) == (b.owner, b.kind)) {
        let Content { kind, owner, .. } = &alike[0];
        let kind = match kind {
            ContentKind::Blank => "blank",
            ContentKind::Marker => "markers",
            ContentKind::Piece => "pieces",
            _ => "never seen",
        };
        let owner = owner.map(|role| format!(" of {}", roles[role.index()])).unwrap_or_default();
        let names: Vec<_> = alike.iter().map(|content| content.name.as_str()).collect();
        text += &format!("\n{kind}{owner}: {}", names.join(", "));
    }
    (text, board.evidence)
}

/// A row for the latches of each relation and value.
fn latches(analysis: &Analysis) -> Vec<Row> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for latch in &analysis.latches {
        groups.entry((latch.fact.split(' ').next(), latch.stays)).or_default().push(latch);
    }
    let rows = groups.into_values().map(|group| {
        let (fact, stays) = (&group[0].fact, group[0].stays);
        let text = match group.len() {
            1 => format!("{fact} stays {stays}"),
            count => format!("{count} facts like {fact} stay {stays}"),
        };
        (text, group[0].evidence)
    });
    rows.collect()
}

fn symmetry(Symmetry { facts, roles: images, keeps_start, evidence, .. }: &Symmetry, roles: &[String]) -> Row {
    // The fact that changes most tells most.
    let changes =
        |(fact, image): &&(Term, Term)| fact.parts().zip(image.parts()).filter(|(from, to)| from != to).count();
    let example = facts
        .iter()
        .rev()
        .max_by_key(changes)
        .map(|(fact, image)| format!(", such as {fact} to {image}"))
        .unwrap_or_default();
    let mut text = format!("{} facts move{example}", facts.len());
    let moved = images.iter().enumerate().filter(|(role, image)| role != *image);
    let moved: Vec<_> = moved.map(|(role, &image)| format!("{} to {}", roles[role], roles[image])).collect();
    if !moved.is_empty() {
        text += &format!("\nroles: {}", moved.join(", "));
    }
    if !keeps_start {
        text += "\nit changes the initial state";
    }
    (text, *evidence)
}

fn subgame(subgame: &Subgame) -> Row {
    let like = |terms: Vec<&Term>| format!("{} like {}", terms.len(), terms.first().map_or("none", |it| it.as_str()));
    let (facts, moves) = (like(subgame.facts.iter().collect()), like(subgame.moves.iter().flatten().collect()));
    (format!("facts: {facts}; moves: {moves}"), subgame.evidence)
}
