//! A game in numbers, for neural networks: actions, observations and rewards.
//!
//! The Python package uses this too, so a model that was trained there can be fed from Rust.

mod amounts;
mod conduct;
mod homes;
mod layout;
mod options;
mod owners;
mod recall;
mod symmetries;
mod terms;

use std::iter;

use ggp_compiler::{Allowance, Sheet};
use ggp_runtime::{Game, Limits, Move, Percept, Role, Stop};

pub use self::amounts::Amount;
use self::conduct::Conduct;
pub use self::homes::Home;
use self::layout::Layout;
pub use self::layout::Source;
pub use self::options::{EncodingError, Options};
pub use self::recall::Recall;
pub use self::symmetries::Permutations;
pub use self::terms::{Terms, sorted};
use crate::Analysis;

const SAMPLED_MATCHES: u64 = 500;

/// The numbers of a game's actions, and the layout of its observations.
///
/// Its methods take the states and moves of the game that it was made from, and panic if there is no such role or move.
///
/// ```
/// use ggp_analysis::encoding::{Encoding, Options};
/// use ggp_runtime::{Position, Role};
///
/// let rules = ggp_games::find("connect-four").unwrap().rules;
/// let game = ggp_compiler::Sheet::parse("connect-four.kif", rules)?.load(None)?;
/// let encoding = Encoding::new(&*game, &Options::default().with_compact(true).with_relative(true))?;
/// assert_eq!(encoding.shape(), [6, 6, 7]);
///
/// let (mut position, yellow) = (Position::new(game), Role::new(1));
/// position.play_text(&["(drop 4)", "noop"])?;
/// // Yellow's own discs are in the first plane, and red's in the second.
/// assert_eq!(encoding.observe(position.state(), yellow)[42 + 3], 1.0);
/// assert_eq!(encoding.mask(yellow, position.legal(yellow)), [1, 1, 1, 1, 1, 1, 1, 0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Encoding {
    options: Options,
    sheet: Sheet,
    initial: Vec<u64>,
    players: Vec<Role>,
    chance: Option<Role>,
    actions: Terms,
    outcomes: Terms,
    percepts: Terms,
    facts: Terms,
    homes: Vec<Home>,
    layout: Layout,
    recall: Option<Recall>,
    conduct: Conduct,
    /// By role, the action or the outcome of each move.
    by_move: Vec<Vec<usize>>,
    /// By role, the place of each of its percepts among all. Chance has none.
    by_percept: Vec<Vec<usize>>,
}

impl Encoding {
    /// Studies the game. The result is the same on every run.
    ///
    /// # Errors
    ///
    /// The game runs on the interpreter, which has no list of its moves, or an option does not fit it.
    pub fn new(game: &dyn Game, options: &Options) -> Result<Self, EncodingError> {
        Self::until(game, options, Stop::new())
    }

    /// The same, but it ends early once `stop` is raised. Throw the result away then.
    pub fn until(game: &dyn Game, options: &Options, stop: Stop) -> Result<Self, EncodingError> {
        let (players, chance, roles) = (game.player_roles(), game.chance(), Role::all(game.roles().len()));
        if players.is_empty() {
            return Err(EncodingError::Unsupported("this game has no role but chance".to_owned()));
        }
        let moves = listed(roles.clone(), |role| {
            (0..game.move_count(role)?).map(|index| game.move_name(role, Move::new(index))).collect()
        })?;
        let seen = listed(roles.clone(), |role| {
            let count = if Some(role) == chance { 0 } else { game.percept_count(role)? };
            (0..count).map(|index| game.percept_name(role, Percept::new(index))).collect()
        })?;
        let actions = Terms::new(players.iter().flat_map(|role| &moves[role.index()]).cloned().collect());
        let outcomes = chance.map(|role| Terms::new(moves[role.index()].clone())).unwrap_or_default();
        let numbers =
            |role: Role| if Some(role) == chance { &outcomes } else { &actions }.numbers(&moves[role.index()]);
        let by_move: Vec<_> = roles.map(numbers).collect();
        let percepts = Terms::new(seen.concat());
        let by_percept = seen.iter().map(|own| percepts.numbers(own)).collect();

        let sheet = Sheet::of(game).map_err(unsupported)?;
        let columns = actions.len() + percepts.len();
        let recall = game.has_percepts().then(|| Recall::new(columns, options.recall)).transpose()?;
        let (facts, layout) = match recall {
            Some(recall) => (Terms::default(), recalling(recall, options)?),
            None => laid_out(game, &sheet, options, stop)?,
        };
        Ok(Self {
            options: options.clone(),
            initial: game.initial().to_vec(),
            homes: Home::all(game, facts.len(), |fact| facts.find(fact)),
            conduct: Conduct::sample(game, &by_move),
            sheet,
            players,
            chance,
            actions,
            outcomes,
            percepts,
            facts,
            layout,
            recall,
            by_move,
            by_percept,
        })
    }

    /// What it was made with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Every role but chance.
    pub fn players(&self) -> &[Role] {
        &self.players
    }

    /// The place of a role among the players. Chance has none.
    pub fn player(&self, role: Role) -> Option<usize> {
        self.players.iter().position(|&player| player == role)
    }

    /// The moves of all players.
    pub fn actions(&self) -> &Terms {
        &self.actions
    }

    /// The moves of chance.
    pub fn outcomes(&self) -> &Terms {
        &self.outcomes
    }

    /// The outcomes for chance, and the actions for any other role.
    pub fn moves_of(&self, role: Role) -> &Terms {
        if Some(role) == self.chance { &self.outcomes } else { &self.actions }
    }

    /// The percepts of all players.
    pub fn percepts(&self) -> &Terms {
        &self.percepts
    }

    /// Every fact that grounding finds, or none in a game with percepts.
    pub fn facts(&self) -> &Terms {
        &self.facts
    }

    /// The number of a move: among the outcomes if it is of chance, and otherwise among the actions.
    #[inline]
    pub fn action(&self, role: Role, played: Move) -> usize {
        self.by_move[role.index()][played.index()]
    }

    /// For each action, 1 if it is one of a role's `legal` moves.
    pub fn mask(&self, role: Role, legal: &[Move]) -> Vec<u8> {
        let mut mask = vec![0; self.moves_of(role).len()];
        legal.iter().for_each(|&played| mask[self.action(role, played)] = 1);
        mask
    }

    /// The places that an action names, each as its cells within a plane. There are none without planes.
    ///
    /// A mark gives one cell, a step gives two places of one cell, and a drop gives a whole column.
    pub fn cells(&self, action: usize) -> Vec<Vec<usize>> {
        self.layout.board.as_ref().map(|board| board.cells_named(&self.actions.names()[action])).unwrap_or_default()
    }

    /// The shape of an observation. The last axis changes fastest.
    pub fn shape(&self) -> &[usize] {
        &self.layout.shape
    }

    /// The number of entries in an observation.
    pub fn size(&self) -> usize {
        self.shape().iter().product()
    }

    /// What is behind each entry of a player's observation. It is empty in a game with percepts.
    pub fn sources(&self, player: usize) -> &[Source] {
        &self.layout.sources[player.min(self.layout.sources.len() - 1)]
    }

    /// The counters and quantities of a compact observation.
    pub fn amounts(&self) -> &[Amount] {
        &self.layout.amounts
    }

    /// The relations that a compact observation leaves out, such as `(connected _ _ _)`.
    pub fn omitted(&self) -> &[ggp_runtime::Term] {
        &self.layout.omitted
    }

    /// The shape of an observation in a game with percepts.
    pub fn recall(&self) -> Option<Recall> {
        self.recall
    }

    /// What a player sees of a state.
    ///
    /// # Panics
    ///
    /// The role is chance, or the game has percepts. There, use [`Encoding::observe_steps`].
    pub fn observe(&self, state: &[u64], role: Role) -> Vec<f32> {
        self.entries(state, role).collect()
    }

    /// The same, entry by entry, to be written where the network wants it.
    pub fn entries<'a>(&'a self, state: &'a [u64], role: Role) -> impl ExactSizeIterator<Item = f32> + 'a {
        assert!(self.recall.is_none(), "a player of a game with percepts does not see the state");
        let (player, mut last) = (self.player(role).expect("chance has no observation"), (Source::Nothing, 0.0));
        self.sources(player).iter().map(move |&source| {
            // Planes repeat one source in every cell.
            if source != last.0 {
                let value = match source {
                    Source::Nothing => 0.0,
                    Source::Fact(fact) => f32::from(self.homes[fact].holds(state)),
                    Source::Amount(nth) => self.amounts()[nth].value(|fact| self.homes[fact].holds(state)),
                    Source::Side(side) => f32::from(side == player),
                };
                last = (source, value);
            }
            last.1
        })
    }

    /// What a player knows in a game with percepts, from its own move and its percepts in each step, oldest first.
    ///
    /// # Panics
    ///
    /// The game has no percepts.
    pub fn observe_steps<'p>(
        &self,
        role: Role,
        steps: impl DoubleEndedIterator<Item = (Move, &'p [Percept])>,
    ) -> Vec<f32> {
        let column = |percept: &Percept| self.actions.len() + self.by_percept[role.index()][percept.index()];
        let columns = steps.map(|(played, seen)| iter::once(self.action(role, played)).chain(seen.iter().map(column)));
        self.recall.expect("only a game with percepts is observed by its steps").observe(columns)
    }

    /// From -1 to 1, so that goals with a sum of 100 make a zero-sum duel. A lone player's are from 0 to 1.
    pub fn reward(&self, goal: f64) -> f64 {
        if self.players.len() == 1 { goal / 100.0 } else { (goal - 50.0) / 50.0 }
    }

    /// The goal that has this [reward](Encoding::reward).
    pub fn goal(&self, reward: f64) -> f64 {
        if self.players.len() == 1 { 100.0 * reward } else { 50.0 + 50.0 * reward }
    }

    /// Whether no two players ever had a choice at once, in a sample of random matches.
    pub fn takes_turns(&self) -> bool {
        self.conduct.takes_turns
    }

    /// Whether the rewards of several players always summed to 0, in a sample of random matches.
    pub fn is_zero_sum(&self) -> bool {
        self.conduct.is_zero_sum
    }

    /// By player, the action with which it usually waits while another has a choice.
    pub fn waiting(&self) -> &[Option<usize>] {
        &self.conduct.waiting
    }
}

fn recalling(recall: Recall, options: &Options) -> Result<Layout, EncodingError> {
    if options.compact || options.relative || options.facts.is_some() {
        let cause = "`facts`, `compact` and `relative` lay out a state, and the players of this game see only percepts";
        return Err(EncodingError::BadOption(cause.to_owned()));
    }
    let shape = if options.planes { vec![recall.rows, recall.columns] } else { vec![recall.entries()] };
    Ok(Layout { shape, sources: vec![Vec::new()], ..Layout::default() })
}

/// The engine lists only the facts that it stores, and which those are is its own affair. So these are the grounder's.
fn laid_out(game: &dyn Game, sheet: &Sheet, options: &Options, stop: Stop) -> Result<(Terms, Layout), EncodingError> {
    let rules = sheet.ground_rules(&Allowance::new().with_stop(stop.clone())).map_err(unsupported)?;
    let facts = sorted(rules.facts().iter().map(|fact| fact.term.clone()).collect());
    let analysis = match options.planes || options.compact || options.relative {
        true => Analysis::without_grounding(game, &Limits::playouts(SAMPLED_MATCHES).with_stop(stop)),
        false => Analysis::default(),
    };
    let layout = Layout::new(game, options, &rules, &facts, &analysis)?;
    Ok((Terms::new(facts.iter().map(ToString::to_string).collect()), layout))
}

fn listed(
    roles: impl Iterator<Item = Role>,
    list: impl Fn(Role) -> Option<Vec<String>>,
) -> Result<Vec<Vec<String>>, EncodingError> {
    roles.map(list).collect::<Option<_>>().ok_or_else(|| {
        unsupported(
            "action numbers need a list of all moves, and this game runs on the interpreter, which has none; \
             load it with engine=\"tape\" to learn why",
        )
    })
}

fn unsupported(cause: impl ToString) -> EncodingError {
    EncodingError::Unsupported(cause.to_string())
}
