//! `ggp match`: agents, remote players and people against each other.

use std::io::{self, Write, stderr, stdout};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use ggp_arena::{BaseRecord, Diagram, Match, Player, Series};
use ggp_compiler::output::{FileKind, OutputFile};
use ggp_runtime::{Game, Role};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::args::{EngineArg, GameArg, PaceArgs, SeedArg};
use crate::failure::Failure;
use crate::position::PositionArg;
use crate::terminal_match::TerminalMatch;
use crate::{narrate, output, source};

const RECORDS: FileKind =
    FileKind::new("a file of matches that ggp recorded", |text| text.starts_with(r#"{"ggpRecordVersion":"#));

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArg,
    /// One for each role but `random`: an agent such as `default` or `uct:c=0.4` (see `ggp agents`), http://host:port, or `human`
    #[arg(required = true, value_name = "AGENT")]
    agents: Vec<Player>,
    #[command(flatten)]
    position: PositionArg,
    #[command(flatten)]
    engine: EngineArg,
    /// How many matches to play. Seats rotate from one to the next
    #[arg(long, value_name = "N", default_value = "1")]
    matches: NonZeroUsize,
    #[command(flatten)]
    pace: PaceArgs,
    /// Cut a match off after this many joint moves [default: 10000]
    #[arg(long, value_name = "N")]
    max_steps: Option<NonZeroUsize>,
    /// Begin with this many random joint moves, which are the same for every seating of a round
    #[arg(long, value_name = "N", default_value = "0")]
    opening: usize,
    /// Send remote players the rules with made-up names
    #[arg(long)]
    scramble: bool,
    /// Write each match to this file, as a line of GGP-Base's JSON
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    seed: SeedArg,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Results {
    matches: usize,
    distinct: usize,
    counted: usize,
    opening: usize,
    agents: Vec<Row>,
    engine: String,
    seed: u64,
}

#[derive(Serialize)]
struct Row {
    name: String,
    mean_goal: f64,
    ci95: f64,
    late: usize,
    illegal: usize,
    crashes: usize,
    mean_goal_by_role: Vec<Option<f64>>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let mut settings = args.pace.settings(&args.agents)?;
    settings.max_steps = args.max_steps.map_or(settings.max_steps, NonZeroUsize::get);
    settings.opening = args.opening;
    settings.scramble = args.scramble;
    let (game, seed) = (source::load(&args.game, &args.engine)?, args.seed.get());
    let mut series = Series::starting_at(args.position.get(&game)?, args.agents.clone(), settings, seed)?;
    let is_single = args.matches.get() == 1 && !args.json;
    let board = (is_single || args.agents.iter().any(Player::is_human)).then(|| narrate::board(&game));
    // A failure must not lose the matches before it.
    let played = play_all(args, &mut series, board.as_ref(), seed);
    let Some(first) = series.standings().first() else { return played };
    if is_single || played.is_err() && first.goals.is_empty() {
        return played;
    }
    let rows = args.agents.iter().zip(series.standings()).map(|(player, standing)| Row {
        name: player.to_string(),
        mean_goal: standing.mean_goal(),
        ci95: standing.ci95(),
        late: standing.late,
        illegal: standing.illegal,
        crashes: standing.crashes,
        mean_goal_by_role: Role::all(game.roles().len()).map(|role| standing.mean_goal_as(role)).collect(),
    });
    let results = Results {
        matches: first.goals.len(),
        distinct: first.distinct(),
        counted: first.counted(),
        opening: args.opening,
        agents: rows.collect(),
        engine: game.engine().to_string(),
        seed,
    };
    let printed = if args.json { output::json_line(&results) } else { print_table(&results, &*game) };
    played.and(printed.map_err(Failure::from))
}

/// With a board, matches are shown move by move, and a person may quit.
fn play_all(args: &Args, series: &mut Series, board: Option<&Diagram>, seed: u64) -> Result<(), Failure> {
    let inputs: Vec<_> = [args.game.game.as_path()].into_iter().chain(args.position.file()).collect();
    let mut records = args.record.as_ref().map(|path| OutputFile::claim(path, RECORDS, &inputs)).transpose()?;
    for number in 1..=args.matches.get() {
        output::status(&format!("match {number} of {}", args.matches));
        let mut contest = series.start_match().inspect_err(|_| output::status(""))?;
        let played = match board {
            Some(board) if args.json => show(&mut contest, board, &mut stderr(), seed, args),
            Some(board) => show(&mut contest, board, &mut stdout(), seed, args),
            None => contest.play_out().map_err(Failure::from),
        };
        output::status("");
        // The record of a match that failed shows how it came to that.
        let recorded = records.as_mut().map_or(Ok(()), |records| record(&contest, records));
        played.and(recorded)?;
        if contest.ending().is_none() {
            break;
        }
        let known = series.notices().len();
        series.finish_match(contest)?;
        narrate::warn(&series.notices()[known..]);
    }
    Ok(())
}

fn show(contest: &mut Match, board: &Diagram, out: &mut dyn Write, seed: u64, args: &Args) -> Result<(), Failure> {
    output::status("");
    // The seed would give away what chance hides.
    let seed = if narrate::has_secrets(contest) { String::new() } else { format!(", seed {seed}") };
    writeln!(out, "{} ({} engine{seed})\n", narrate::seating(contest), contest.position().game().engine())?;
    TerminalMatch::new(contest, board, out, args.engine.verbose).play()
}

fn record(contest: &Match, records: &mut OutputFile) -> Result<(), Failure> {
    let line = serde_json::to_string(&BaseRecord::of(contest)?).map_err(io::Error::from)?;
    Ok(records.add(line + "\n")?)
}

fn print_table(results: &Results, game: &dyn Game) -> io::Result<()> {
    let Results { matches, distinct, counted, opening, agents, engine, seed } = results;
    let mut out = stdout().lock();
    let width = agents.iter().map(|row| row.name.width()).fold("agent".len(), usize::max);
    let title = |role: Role| (role, format!("  as {}", output::padded(&game.roles()[role.index()], 3)));
    let roles: Vec<_> = game.player_roles().into_iter().filter(|_| agents.len() > 1).map(title).collect();
    let opening = if *opening > 0 { format!(", opening {opening}") } else { String::new() };
    writeln!(out, "{matches} matches, {distinct} distinct, seats rotated ({engine} engine, seed {seed}{opening})\n")?;
    if counted < matches {
        let advice = "Longer random openings make matches differ: see --opening.";
        writeln!(out, "Only {counted} of these count in the intervals, as the rest repeat them. {advice}\n")?;
    }
    let titles: String = roles.iter().map(|(_, title)| &**title).collect();
    writeln!(out, "{:width$}  mean goal    95%  late  illegal{}", "agent", titles.trim_end())?;
    for Row { name, mean_goal, ci95, late, illegal, mean_goal_by_role, .. } in agents {
        write!(
            out,
            "{}  {mean_goal:9.1}  {:>5}  {late:4}  {illegal:7}",
            output::padded(name, width),
            format!("±{ci95:.1}")
        )?;
        for (role, title) in &roles {
            let mean = mean_goal_by_role[role.index()].map_or("-".to_owned(), |mean| format!("{mean:.1}"));
            write!(out, "{mean:>0$}", title.width())?;
        }
        writeln!(out)?;
    }
    Ok(())
}
