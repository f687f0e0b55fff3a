//! A file of positions in which matches begin.

use std::path::Path;
use std::sync::Arc;

use ggp_runtime::{Game, Position, Role, Term};

use crate::tournament::file::read_small;
use crate::tournament::job::Opening;

/// One for each line that is not blank. A `;` starts a comment.
pub(super) fn read(path: &Path, game: &Arc<dyn Game>, max_steps: usize) -> Result<Vec<Arc<Opening>>, String> {
    let text = read_small(path).map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
    let lines = text.lines().map(|line| line.split(';').next().unwrap_or_default().trim()).zip(1..);
    let opening = |(line, number): (&str, usize)| {
        parse(line, game, max_steps).map(Arc::new).map_err(|cause| format!("{}:{number}: {cause}", path.display()))
    };
    let openings: Vec<_> = lines.filter(|(line, _)| !line.is_empty()).map(opening).collect::<Result<_, _>>()?;
    if openings.is_empty() { Err(format!("{} has no position", path.display())) } else { Ok(openings) }
}

fn parse(line: &str, game: &Arc<dyn Game>, max_steps: usize) -> Result<Opening, String> {
    let mut position = Position::new(Arc::clone(game));
    let listed = Term::parse(&format!("(moves {line})")).ok_or("this is no list of moves in GDL")?;
    let (mut rest, mut steps) = (listed.args(), Vec::new());
    while !rest.is_empty() {
        check_running(&position, steps.len(), max_steps)?;
        let joint = next_joint(&position, &mut rest)?;
        position.play_text(&joint).map_err(|error| error.to_string())?;
        steps.push(joint);
    }
    check_running(&position, steps.len(), max_steps).map(|()| Opening { steps })
}

/// Takes a move from `rest` for each role that has a choice. If none has, the step's move may be listed or left out.
fn next_joint(position: &Position, rest: &mut &[Term]) -> Result<Vec<String>, String> {
    let is_forced = position.roles().all(|role| position.legal(role).len() == 1);
    if is_forced && position.roles().any(|role| position.legal_move(role, &rest[0]).is_ok()) {
        rest.split_off_first();
    }
    let choose = |role: Role| match position.legal(role) {
        &[only] => Ok(position.move_name(role, only)),
        _ => {
            let given =
                rest.split_off_first().ok_or_else(|| format!("the move of {} is missing", position.role_name(role)))?;
            position.legal_move(role, given).map(|it| position.move_name(role, it)).map_err(|error| error.to_string())
        }
    };
    position.roles().map(choose).collect()
}

fn check_running(position: &Position, steps: usize, max_steps: usize) -> Result<(), String> {
    if position.is_terminal() || position.stuck_role().is_some() {
        Err(format!("the game is over after {steps} steps"))
    } else if steps >= max_steps {
        Err(format!("a match is cut off after {max_steps} steps"))
    } else {
        Ok(())
    }
}
