//! The roles that findings are about.

use ggp_runtime::{Game, Role};

/// Every role but chance, with its name.
pub(crate) struct Players<'a>(Vec<(Role, &'a str)>);

impl<'a> Players<'a> {
    pub(crate) fn of(game: &'a dyn Game) -> Self {
        Self(game.player_roles().into_iter().map(|role| (role, game.roles()[role.index()].as_str())).collect())
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().map(|&(_, name)| name)
    }

    pub(crate) fn find(&self, word: &str) -> Option<Role> {
        self.0.iter().find(|&&(_, name)| name == word).map(|&(role, _)| role)
    }

    /// The one player among `words`.
    pub(crate) fn named<'w>(&self, words: impl IntoIterator<Item = &'w str>) -> Option<Role> {
        let mut named = words.into_iter().filter_map(|word| self.find(word));
        let first = named.next()?;
        named.all(|other| other == first).then_some(first)
    }
}
