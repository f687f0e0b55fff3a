//! Joint moves as people type them.

use ggp_runtime::{Position, Term};

use crate::failure::Failure;

/// Terms that were typed in infix syntax, such as `mark(1,1)`, in prefix syntax. Other text stays as it is.
pub fn in_prefix(text: &str) -> String {
    let in_name = |character: char| !character.is_whitespace() && !"(),".contains(character);
    let Some((before, after)) = text.split_once('(') else { return text.to_owned() };
    let arguments = after.split(')').next().unwrap_or_default().trim();
    if !before.ends_with(in_name) || before.contains(';') || arguments.contains(' ') && !arguments.contains(',') {
        return text.to_owned();
    }
    let opened = |piece: &str| match piece.strip_suffix('(') {
        Some(head) => {
            let (earlier, name) = head.split_at(head.trim_end_matches(in_name).len());
            format!("{earlier}({name} ")
        }
        None => piece.to_owned(),
    };
    text.split_inclusive('(').map(opened).collect::<String>().replace(',', " ")
}

/// The moves in `(mark 1 1) noop`, or in `((mark 1 1) noop)` as `ggp check` prints them.
pub fn split(text: &str) -> Result<Vec<Term>, Failure> {
    let text = &in_prefix(text);
    let inside = text.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let list = |moves: &str| Term::parse(&format!("(joint {moves})"));
    let list = list(text.as_str()).or_else(|| list(inside?)).ok_or_else(|| {
        Failure::input(format_args!("`{text:.200}` is not a joint move\n  = help: write one as '(mark 1 1) noop'"))
    })?;
    Ok(list.args().to_vec())
}

/// A move for every role, where `given` may have only those of the roles with a choice.
pub fn complete(position: &Position, mut given: Vec<Term>, number: usize) -> Result<Vec<Term>, Failure> {
    let legal: Vec<Vec<Term>> = position.roles().map(|role| position.legal_terms(role)).collect();
    if given.len() == legal.len() || position.is_terminal() {
        given.resize(legal.len(), "".into());
        return Ok(given);
    }
    let mut chooses: Vec<bool> = legal.iter().map(|moves| moves.len() != 1).collect();
    if let [only] = &given[..] {
        // `(noop noop)` looks like one move, and is the joint move that `ggp check` prints.
        let parts = [&[Term::new(only.name(), [])], only.args()].concat();
        let is_in = |moves: &[Term], term: &Term| term.find_in(moves).is_some();
        let mover = legal.iter().position(|moves| is_in(moves, only));
        if mover.is_none() && parts.len() == legal.len() && legal.iter().zip(&parts).all(|(all, it)| is_in(all, it)) {
            return Ok(parts);
        }
        if let Some(mover) = mover.filter(|_| !chooses.contains(&true)) {
            chooses[mover] = true;
        }
    }
    let choosers = chooses.iter().filter(|&&chooses| chooses).count();
    if given.len() != choosers {
        let (roles, count) = (legal.len(), given.len());
        let expected = format!("a move for each role ({roles}), or for each that has a choice ({choosers})");
        return Err(Failure::input(format_args!("move {number}: expected {expected}, but got {count}")));
    }
    let mut given = given.into_iter();
    let pick = |(mut moves, chooses): (Vec<Term>, bool)| if chooses { given.next() } else { moves.pop() };
    Ok(legal.into_iter().zip(chooses).filter_map(pick).collect())
}

#[cfg(test)]
mod tests {
    use super::in_prefix;

    #[test]
    fn infix_terms_become_prefix_and_prefix_ones_stay() {
        assert_eq!(in_prefix("drop(1)"), "(drop 1)");
        assert_eq!(in_prefix("noop go(at(1,2),up) done"), "noop (go (at 1 2) up) done");
        for prefix in ["noop", "(mark 1 1) noop", "noop (drop 1)", "noop(mark 1 1)", "; see f(x)\n(on a)"] {
            assert_eq!(in_prefix(prefix), prefix);
        }
    }
}
