//! The rule sheets that come with ggp, as text.
//!
//! ```
//! let game = ggp_games::find("tictactoe").unwrap();
//! assert!(game.rules.contains("(role x)"));
//! ```

/// A rule sheet that comes with ggp.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Bundled {
    /// The name that the `ggp` command knows it by. Its file is `NAME.kif`.
    pub name: &'static str,
    /// What the game is, in one line.
    pub about: &'static str,
    /// The rules, in GDL.
    pub rules: &'static str,
}

macro_rules! bundle {
    ($($name:literal: $about:literal,)*) => {
        &[$(Bundled { name: $name, about: $about, rules: include_str!(concat!("../", $name, ".kif")) }),*]
    };
}

/// Every bundled game, in a good order for learning GDL from them.
pub const ALL: &[Bundled] = bundle! {
    "tictactoe": "Three in a row on a 3x3 board",
    "nim": "Split piles into unequal parts, from seven tokens; whoever cannot, loses",
    "connect-four": "Drop discs into a 7x6 board to get four in a line",
    "breakthrough": "Race a pawn to the far row of an 8x8 board",
    "prisoners-dilemma": "Twenty rounds of cooperating or defecting, both at once",
    "eight-puzzle": "Slide eight tiles into order, alone",
    "light-cycles": "Three riders move at once and leave walls; the last one riding wins",
    "hex": "Join two opposite edges of a 9x9 board of hexagons",
    "reversi": "Flip runs of discs on an 8x8 board; the most discs win",
    "checkers": "English draughts, with compulsory jumps and kings",
    "kalah": "Sow seeds round two rows of pits, and gather the most; any size, with --set",
    "chess": "Chess, with castling, en passant, promotion and the rule of fifty moves",
    "pig": "Throw a die as often as you dare, in a race to 30; a one wipes out the turn",
    "monty-hall": "Pick one of three doors; the host opens another; keep yours or switch",
    "kuhn-poker": "Three cards, one each, and one chance to bet",
    "leduc-poker": "Six cards, one each and one shared, and two rounds of betting",
    "liars-dice": "One hidden die each; raise the bid or call it a lie",
};

/// The bundled game called `name`.
pub fn find(name: &str) -> Option<&'static Bundled> {
    ALL.iter().find(|game| game.name == name)
}
