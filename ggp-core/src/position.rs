//! The checked way to play.

use std::cell::RefCell;
use std::sync::Arc;
use std::{error, fmt};

use crate::{Game, InvalidScore, Machine, Move, Percept, Playout, PositionError, Rng, Role, Scores, Term};

/// A match in progress that accepts only legal moves.
///
/// Use it for moves that come from people, files or the network. Search uses a [`Machine`], which checks nothing.
///
/// ```
/// use std::sync::Arc;
/// use ggp_core::{Game, PlayError, Position};
///
/// fn open_in_the_centre(tictactoe: Arc<dyn Game>) -> Result<Vec<String>, PlayError> {
///     let mut position = Position::new(tictactoe);
///     position.play_text(&["(mark 2 2)", "noop"])?;
///     assert!(position.play_text(&["noop", "(mark 2 2)"]).is_err());
///     Ok(position.facts())
/// }
/// ```
pub struct Position {
    game: Arc<dyn Game>,
    /// Where the match began.
    start: Vec<u64>,
    /// Always at `state`. In a cell because goals are proved only when asked for.
    machine: RefCell<Box<dyn Machine>>,
    state: Vec<u64>,
    terminal: bool,
    legal: Vec<Vec<Move>>,
    /// Of the last step, by role. Empty before the first, and in a game that has none.
    percepts: Vec<Vec<Percept>>,
}

impl Position {
    /// The start of a match.
    pub fn new(game: Arc<dyn Game>) -> Self {
        let machine = RefCell::new(game.machine());
        let legal = vec![Vec::new(); game.roles().len()];
        let (start, state, percepts) = (game.initial().to_vec(), Vec::new(), Vec::new());
        let mut position = Self { game, start, machine, state, terminal: false, legal, percepts };
        position.read_machine();
        position
    }

    /// A match that has reached `state`, which is a state of `game`.
    pub fn at(game: Arc<dyn Game>, state: &[u64]) -> Self {
        let mut position = Self::new(game);
        position.jump_to(state);
        position
    }

    /// A match that begins in `state`, which is a state of `game`. [`Position::restart`] goes back there.
    pub fn starting_at(game: Arc<dyn Game>, state: &[u64]) -> Self {
        Self { start: state.to_vec(), ..Self::at(game, state) }
    }

    /// A match that begins with the facts that `text` lists: see [`Game::parse_state`].
    pub fn parse(game: Arc<dyn Game>, text: &str) -> Result<Self, PositionError> {
        let state = game.parse_state(text)?;
        Ok(Self::starting_at(game, &state))
    }

    /// The state in which the match began.
    pub fn start(&self) -> &[u64] {
        &self.start
    }

    /// Goes to `state`, which is a state of its game.
    pub fn jump_to(&mut self, state: &[u64]) {
        self.machine.get_mut().load(state);
        self.percepts.clear();
        self.read_machine();
    }

    /// Plays uniformly random moves to the end of the game.
    pub fn play_out(&mut self, rng: &mut Rng) -> Playout {
        let playout = self.machine.get_mut().playout(rng);
        self.percepts.clear();
        self.read_machine();
        playout
    }

    /// Goes back to the start of a match.
    pub fn restart(&mut self) {
        self.jump_to(&self.start.clone());
    }

    /// The game being played.
    pub fn game(&self) -> &Arc<dyn Game> {
        &self.game
    }

    /// The roles, in the order of a joint move.
    pub fn roles(&self) -> impl ExactSizeIterator<Item = Role> + Clone + use<> {
        Role::all(self.legal.len())
    }

    /// The state, in the form that machines and agents take.
    pub fn state(&self) -> &[u64] {
        &self.state
    }

    /// The facts that hold, sorted.
    pub fn fact_terms(&self) -> Vec<Term> {
        let mut facts = self.game.fact_terms(&self.state);
        facts.sort_unstable();
        facts
    }

    /// The text of the facts that hold, sorted.
    pub fn facts(&self) -> Vec<String> {
        self.fact_terms().iter().map(Term::to_string).collect()
    }

    /// Whether the game is over.
    pub fn is_terminal(&self) -> bool {
        self.terminal
    }

    /// A role that has no legal move although the game is not over: a fault of the sheet.
    pub fn stuck_role(&self) -> Option<Role> {
        self.roles().find(|&role| !self.terminal && self.legal(role).is_empty())
    }

    /// The moves that `role` may make: none once the game is over.
    pub fn legal(&self, role: Role) -> &[Move] {
        self.legal.get(role.index()).map_or(&[], Vec::as_slice)
    }

    /// The terms of the moves that `role` may make, in the order of [`Position::legal`].
    pub fn legal_terms(&self, role: Role) -> Vec<Term> {
        self.legal(role).iter().map(|&action| self.move_term(role, action)).collect()
    }

    /// The text of the moves that `role` may make, in the order of [`Position::legal`].
    pub fn legal_names(&self, role: Role) -> Vec<String> {
        self.legal(role).iter().map(|&action| self.move_name(role, action)).collect()
    }

    /// The term of a move. A number that the game does not know becomes the constant `#7`.
    pub fn move_term(&self, role: Role, action: Move) -> Term {
        self.game.move_term(role, action).unwrap_or_else(|| Term::new(&format!("#{}", action.index()), []))
    }

    /// The text of [`Position::move_term`].
    pub fn move_name(&self, role: Role, action: Move) -> String {
        self.move_term(role, action).to_string()
    }

    /// What `role` was shown in the last step, in ascending order.
    pub fn percepts(&self, role: Role) -> &[Percept] {
        self.percepts.get(role.index()).map_or(&[], Vec::as_slice)
    }

    /// The terms of those percepts, sorted.
    pub fn percept_terms(&self, role: Role) -> Vec<Term> {
        let mut terms: Vec<_> = self.percepts(role).iter().filter_map(|&it| self.game.percept_term(role, it)).collect();
        terms.sort_unstable();
        terms
    }

    /// The text of those percepts, sorted.
    pub fn percept_names(&self, role: Role) -> Vec<String> {
        self.percept_terms(role).iter().map(Term::to_string).collect()
    }

    /// The name of a role. A number that the game does not know prints as `#7`.
    pub fn role_name(&self, role: Role) -> String {
        self.game.roles().get(role.index()).cloned().unwrap_or_else(|| format!("#{}", role.index()))
    }

    /// Every goal value that holds for `role`.
    pub fn scores(&self, role: Role) -> Scores {
        self.machine.borrow_mut().scores(role)
    }

    /// The first goal value of a player that is no valid score, if the game has ended with one.
    pub fn invalid_score(&self) -> Option<InvalidScore> {
        let players = self.game.player_roles();
        let is_adjusted = self.is_terminal() && players.iter().any(|&role| self.scores(role).is_adjusted());
        let scores = is_adjusted.then(|| self.game.invalid_scores(self.state()))?;
        scores.into_iter().find(|score| players.contains(&score.role))
    }

    /// Each role's highest goal value in this position, or 0 if it has none.
    ///
    /// That is the result only once play has ended, and only if [`Position::failure`] is `None` afterwards.
    pub fn goals(&self) -> Vec<u8> {
        self.roles().map(|role| self.scores(role).goal()).collect()
    }

    /// Why the engine gave up on a question about this position, if it did: see [`Machine::failure`].
    pub fn failure(&self) -> Option<String> {
        self.machine.borrow().failure().map(str::to_owned)
    }

    /// The legal move of `role` that `text` spells, in any case and spacing.
    pub fn parse_move(&self, role: Role, text: &str) -> Result<Move, PlayError> {
        self.check_running()?;
        let found = Term::parse(text).and_then(|term| self.legal_move(role, &term).ok());
        found.ok_or_else(|| self.illegal(role, text.trim().to_owned()))
    }

    /// The legal move of `role` that has this term.
    pub fn legal_move(&self, role: Role, term: &Term) -> Result<Move, PlayError> {
        self.check_running()?;
        let found = term.find_in(self.legal_terms(role).iter());
        found.map(|index| self.legal(role)[index]).ok_or_else(|| self.illegal(role, term.to_string()))
    }

    /// The legal joint move that `texts` spell, one move for each role.
    pub fn parse_joint(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Move>, PlayError> {
        self.check_count(texts.len())?;
        self.roles().zip(texts).map(|(role, text)| self.parse_move(role, text.as_ref())).collect()
    }

    /// Plays one move for each role. After an error the position is as it was.
    pub fn play(&mut self, joint: &[Move]) -> Result<(), PlayError> {
        self.check_count(joint.len())?;
        self.check_running()?;
        if let Some((role, &action)) =
            self.roles().zip(joint).find(|(role, action)| !self.legal(*role).contains(action))
        {
            return Err(self.illegal(role, self.move_name(role, action)));
        }
        let before = std::mem::take(&mut self.state);
        let (shown, machine) = (self.roles().filter(|_| self.game.has_percepts()), self.machine.get_mut());
        let percepts = shown.map(|role| machine.percepts(role, joint).to_vec()).collect();
        machine.advance(joint);
        self.read_machine();
        let Some(reason) = self.failure() else {
            self.percepts = percepts;
            return Ok(());
        };
        self.machine.get_mut().load(&before);
        self.read_machine();
        Err(PlayError::Failed { reason })
    }

    /// Plays one move for each role, written in GDL. After an error the position is as it was.
    pub fn play_text(&mut self, texts: &[impl AsRef<str>]) -> Result<(), PlayError> {
        self.play(&self.parse_joint(texts)?)
    }

    fn read_machine(&mut self) {
        let machine = self.machine.get_mut();
        machine.state().clone_into(&mut self.state);
        self.terminal = machine.is_terminal();
        for (index, moves) in self.legal.iter_mut().enumerate() {
            moves.clear();
            if !self.terminal {
                moves.extend_from_slice(machine.legal(Role::new(index)));
            }
        }
    }

    fn check_running(&self) -> Result<(), PlayError> {
        if self.terminal { Err(PlayError::GameOver) } else { Ok(()) }
    }

    fn check_count(&self, moves: usize) -> Result<(), PlayError> {
        let roles = self.legal.len();
        if moves == roles { Ok(()) } else { Err(PlayError::WrongCount { roles, moves }) }
    }

    fn illegal(&self, role: Role, action: String) -> PlayError {
        let mut legal = self.legal_names(role);
        legal.sort_unstable();
        PlayError::Illegal { role: self.role_name(role), action, legal }
    }
}

/// The start of a match.
impl From<Arc<dyn Game>> for Position {
    fn from(game: Arc<dyn Game>) -> Self {
        Self::new(game)
    }
}

impl Clone for Position {
    fn clone(&self) -> Self {
        let mut machine = self.game.machine();
        machine.load(&self.state);
        Self {
            game: Arc::clone(&self.game),
            start: self.start.clone(),
            machine: RefCell::new(machine),
            state: self.state.clone(),
            terminal: self.terminal,
            legal: self.legal.clone(),
            percepts: self.percepts.clone(),
        }
    }
}

/// The facts that hold, as [`Position::parse`] reads them.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.facts().join(" "))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Position").field("facts", &self.facts()).field("terminal", &self.terminal).finish()
    }
}

/// Why a move was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlayError {
    /// The game is over.
    GameOver,
    /// A joint move does not have one move for each role.
    WrongCount {
        /// How many roles the game has.
        roles: usize,
        /// How many moves were given.
        moves: usize,
    },
    /// A joint move has one role's move in the place of another's.
    WrongRole {
        /// Whose place it is.
        role: String,
        /// Whose move it is.
        owner: String,
    },
    /// One move was given for a step in which several roles have a choice.
    Simultaneous {
        /// Those roles.
        roles: Vec<String>,
    },
    /// A role may not make this move now.
    Illegal {
        /// The role's name.
        role: String,
        /// The move, as it was given.
        action: String,
        /// The moves that the role may make, sorted.
        legal: Vec<String>,
    },
    /// The moves are legal, but the engine gave up on the state that they lead to.
    Failed {
        /// What [`Machine::failure`] said.
        reason: String,
    },
}

impl fmt::Display for PlayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_MOVES: usize = 40;
        const MOST_CHARACTERS: usize = 200;
        match self {
            Self::GameOver => f.write_str("the game is over"),
            Self::WrongCount { roles, moves } => {
                write!(f, "a joint move has one move for each role: expected {roles}, found {moves}")
            }
            Self::WrongRole { role, owner } => write!(f, "a joint move has a move of {owner} in the place of {role}"),
            Self::Simultaneous { roles } => {
                write!(f, "this step needs a joint move, as several roles have a choice: {}", roles.join(", "))
            }
            Self::Illegal { role, action, legal } => {
                write!(f, "`{action:.MOST_CHARACTERS$}` is not a legal move for {role}")?;
                let (shown, rest) = legal.split_at(legal.len().min(MOST_MOVES));
                match (shown.join(", "), rest.len()) {
                    _ if legal.is_empty() => f.write_str(", who has none"),
                    (list, 0) => write!(f, "; legal: {list}"),
                    (list, more) => write!(f, "; legal: {list} and {more} more"),
                }
            }
            Self::Failed { reason } => f.write_str(reason),
        }
    }
}

impl error::Error for PlayError {}
