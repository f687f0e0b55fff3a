//! A person's choice among legal moves.

use ggp_runtime::{Move, Position, Role, Term};

/// The legal moves of one role, in the order that a person would look for them, and the ways to type one.
///
/// `(mark 2 3)` may be typed as it stands, as `mark 2 3`, as `2 3`, or by its number in the list.
/// `(move e 2 e 4)` may also be `e2e4`.
#[derive(Clone, Debug)]
pub struct Menu(Vec<(Term, Move)>);

/// One way to read typed text: whether it means the move with this index and name.
type Reading<'a> = &'a dyn Fn(usize, &Term) -> bool;

/// Why text picks no move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MenuError {
    /// No legal move fits.
    #[error("`{0:.60}` is not a legal move")]
    Unknown(String),
    /// These moves all fit.
    #[error("that could be {}", .0.join(" or "))]
    Ambiguous(Vec<String>),
}

impl Menu {
    /// The moves that `role` may make in `position`.
    pub fn new(position: &Position, role: Role) -> Self {
        Self::sorted(position.legal(role).iter().map(|&action| (position.move_term(role, action), action)).collect())
    }

    fn sorted(mut moves: Vec<(Term, Move)>) -> Self {
        let key = |word: &str| (word.parse::<u64>().ok(), word.to_owned());
        moves.sort_by_cached_key(|(name, _)| name.parts().map(|part| key(part.name())).collect::<Vec<_>>());
        Self(moves)
    }

    /// The moves, as GDL. The first has number 1.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// Whether a lone number means a place in the list. It does not if there is a move such as `(drop 4)`:
    /// whoever types `3` for a full column must not get another column. `#3` always means the place.
    pub fn is_numbered(&self) -> bool {
        !self.0.iter().any(|(name, _)| matches!(arguments(name)[..], [only] if is_number(only)))
    }

    /// The move that `text` stands for.
    pub fn pick(&self, text: &str) -> Result<Move, MenuError> {
        let text = text.trim().to_lowercase();
        let term = Term::parse(&text);
        let is_gap = |c: char| c.is_whitespace() || "(),".contains(c);
        let typed: Vec<_> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
        let place = text.strip_prefix('#').or(self.is_numbered().then_some(&text)).and_then(|text| text.parse().ok());
        // Run together, digits alone would be too easy to take for a place in the list.
        let joined = Some(typed.concat()).filter(|joined| !is_number(joined));
        let readings: [Reading<'_>; 5] = [
            &|_, name| term.as_ref().is_some_and(|term| term.find_in([name]).is_some()),
            &|index, _| place == Some(index + 1),
            &|_, name| name.parts().map(Term::name).eq(typed.iter().copied()),
            &|_, name| arguments(name) == typed,
            &|_, name| joined == Some(arguments(name).concat()),
        ];
        for fits in readings {
            let found: Vec<_> = self.0.iter().enumerate().filter(|(index, (name, _))| fits(*index, name)).collect();
            match found[..] {
                [] => {}
                [(_, &(_, action))] => return Ok(action),
                _ => return Err(MenuError::Ambiguous(found.iter().map(|(_, (name, _))| name.to_string()).collect())),
            }
        }
        Err(MenuError::Unknown(text.clone()))
    }
}

/// The constants of a term, without the names of its functions.
fn arguments(term: &Term) -> Vec<&str> {
    term.parts().filter(|part| part.args().is_empty()).map(Term::name).collect()
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pick(names: &[&str], text: &str) -> Result<usize, MenuError> {
        let moves = names.iter().enumerate().map(|(index, &name)| (name.into(), Move::new(index)));
        Menu::sorted(moves.collect()).pick(text).map(Move::index)
    }

    #[test]
    fn a_move_has_many_spellings() {
        let names = ["(move e 10 e 4)", "(move e 2 e 4)", "resign"];
        for text in ["( MOVE e 2  e 4)", "move e 2 e 4", "e 2 e 4", "e,2, e,4", "e2e4", "e2 e4", "1", "#1"] {
            assert_eq!(pick(&names, text), Ok(1), "{text}");
        }
        for text in ["", "0", "4", "e 2", "#", "((", "99999999999999999999999"] {
            assert_eq!(pick(&names, text), Err(MenuError::Unknown(text.to_owned())));
        }
    }

    #[test]
    fn a_full_column_is_not_taken_for_a_place_in_the_list() {
        let names = ["(drop 1)", "(drop 3)", "(drop 4)"];
        assert_eq!(pick(&names, "3"), Ok(1));
        assert_eq!(pick(&names, "#3"), Ok(2));
        assert!(pick(&names, "2").is_err());
    }

    #[test]
    fn arguments_that_fit_two_moves_pick_neither() {
        let error = pick(&["(put 1 2)", "(take 1 2)"], "1 2").unwrap_err();
        assert_eq!(error.to_string(), "that could be (put 1 2) or (take 1 2)");
    }
}
