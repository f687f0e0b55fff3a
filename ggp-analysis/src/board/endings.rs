//! The facts that decide a match, such as the cells of a winning line.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use ggp_compiler::view::{Clause, Condition};
use ggp_compiler::why::Inquiry;
use ggp_compiler::{Error, Sheet};
use ggp_runtime::Term;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Board, ContentKind};

/// A reason with more cells than this, and more than a third of the board, is a count and not a figure.
const FEW_CELLS: usize = 5;
/// So is a reason that takes more atoms than this.
const MOST_ATOMS: usize = 300;
/// No more is asked about one ending once it has taken this many of the interpreter's steps.
const MOST_WORK: u64 = 1 << 24;
pub(super) const SHORTEST_LINE: usize = 3;
/// A score that all roles have is a draw, unless it is higher than this.
const DRAW: i32 = 50;

/// Sets of cells, each in ascending order.
pub(super) type Figures = BTreeSet<Vec<usize>>;

/// Finds the cells that decided a finished match. It does not ground the rules, so it suits games of any size.
///
/// ```
/// use ggp_analysis::{Analysis, EndingReader};
/// use ggp_runtime::Limits;
///
/// let sheet = ggp_compiler::Sheet::parse("tictactoe.kif", ggp_games::find("tictactoe").unwrap().rules)?;
/// let board = &Analysis::new(&*sheet.load(None)?, &Limits::playouts(100)).boards[0];
/// let facts = ["(cell 1 1 x)", "(cell 2 2 x)", "(cell 3 3 x)", "(cell 1 2 o)", "(cell 1 3 o)", "(cell 2 1 blank)"];
/// assert_eq!(EndingReader::new(&sheet).figures(board, &facts.map(Into::into))?, [[0, 4, 8]]);
/// # Ok::<(), ggp_compiler::Error>(())
/// ```
#[derive(Debug)]
pub struct EndingReader {
    sheet: Sheet,
    /// The names of the relations whose proofs may rest on a fact that holds.
    resting_on_facts: FxHashSet<String>,
    /// The names of those that have a rule which reads its own relation.
    recursive: FxHashSet<String>,
}

/// The proofs in one state.
struct Proofs<'a> {
    reader: &'a EndingReader,
    board: &'a Board,
    inquiry: &'a mut Inquiry,
    /// By atom: its figures, or `None` while it is being proved.
    known: FxHashMap<Term, Option<Figures>>,
    /// Whether a relation may be proved from itself. A game can end by such a chain, but a score that has one is a
    /// count, which is costly to follow.
    follows_recursion: bool,
}

impl EndingReader {
    /// For the matches of one game.
    pub fn new(sheet: &Sheet) -> Self {
        let (clauses, mut resting_on_facts) = (sheet.clauses(), FxHashSet::default());
        let heads_reading = |is_read: &dyn Fn(&Clause, &str) -> bool| {
            let reads = |clause: &&Clause| {
                clause.body.iter().any(|it| matches!(it, Condition::Holds(atom) if is_read(clause, atom.name())))
            };
            FxHashSet::from_iter(clauses.iter().filter(reads).map(|clause| clause.head.name().to_owned()))
        };
        loop {
            let more = heads_reading(&|_, name| name == "true" || resting_on_facts.contains(name));
            if more.len() == resting_on_facts.len() {
                let recursive = heads_reading(&|clause, name| clause.head.name() == name);
                return Self { sheet: sheet.clone(), resting_on_facts, recursive };
            }
            resting_on_facts = more;
        }
    }

    /// The cells of `board` that decided the finished state with these `facts`, as figures in ascending order.
    ///
    /// They are those of a proof of `terminal`, or else of a score. They make one figure, unless the proof falls into
    /// parts of three cells or more, as for a win by two lines. A match that ends on a full board or by a count has none,
    /// and so has one whose proof takes over sixteen million steps.
    ///
    /// # Errors
    ///
    /// A proof costs more than [a why question](Inquiry::why) may.
    pub fn figures(&self, board: &Board, facts: &[Term]) -> Result<Vec<Vec<usize>>, Error> {
        Ok(self.figures_and_work(board, facts)?.0)
    }

    /// The same, and the interpreter's steps that it took.
    pub(super) fn figures_and_work(&self, board: &Board, facts: &[Term]) -> Result<(Vec<Vec<usize>>, u64), Error> {
        let mut inquiry = Inquiry::starting_at(&self.sheet, facts)?;
        Ok((self.read(board, &mut inquiry)?, inquiry.work()))
    }

    fn read(&self, board: &Board, inquiry: &mut Inquiry) -> Result<Vec<Vec<usize>>, Error> {
        let mut goals = Vec::new();
        for role in self.sheet.roles() {
            if inquiry.work() > MOST_WORK {
                return Ok(Vec::new());
            }
            let goal = Term::from(&inquiry.why(&format!("(goal {role} ?score)"), 0, 0)?.claim);
            goals.extend(goal.args().last().and_then(|score| score.parse::<i32>().ok()).map(|score| (score, goal)));
        }
        goals.sort_by_key(|&(score, _)| Reverse(score));
        if goals.len() > 1 && goals.iter().all(|&(score, _)| score == goals[0].0 && score <= DRAW) {
            goals.clear();
        }
        let mut proofs = Proofs { reader: self, board, inquiry, known: FxHashMap::default(), follows_recursion: true };
        for root in [Term::from("terminal")].into_iter().chain(goals.into_iter().map(|(_, goal)| goal)) {
            proofs.known.clear();
            if let Some(figures) = proofs.figures(&root)?.filter(|figures| !figures.is_empty()) {
                return Ok(Vec::from_iter(figures));
            }
            proofs.follows_recursion = false;
        }
        Ok(Vec::new())
    }
}

impl Proofs<'_> {
    /// The filled cells that the proof of `atom` finds, or `None` if it is a count.
    fn figures(&mut self, atom: &Term) -> Result<Option<Figures>, Error> {
        if let ("true", [fact]) = (atom.name(), atom.args()) {
            let is_blank = |content: usize| self.board.contents[content].kind == ContentKind::Blank;
            let filled = self.board.locate_term(fact).filter(|at| !at.content.is_some_and(is_blank));
            return Ok(Some(filled.map(|at| vec![at.cell]).into_iter().collect()));
        }
        if !self.reader.resting_on_facts.contains(atom.name()) {
            return Ok(Some(Figures::new()));
        }
        if self.known.contains_key(atom) || self.known.len() == MOST_ATOMS || self.inquiry.work() > MOST_WORK {
            return Ok(self.known.get(atom).cloned().flatten());
        }
        if !self.follows_recursion && self.reader.recursive.contains(atom.name()) {
            return Ok(None);
        }
        self.known.insert(atom.clone(), None);
        let answer = self.inquiry.why(atom, 0, 1)?;
        let conditions = answer.rules.iter().filter(|_| answer.holds).flat_map(|rule| &rule.conditions);
        let (mut figures, mut cells) = (Figures::new(), BTreeSet::new());
        for premise in conditions.filter_map(|it| it.answer.as_ref()).filter(|premise| premise.holds) {
            let Some(more) = self.figures(&Term::from(&premise.claim))? else { return Ok(None) };
            cells.extend(more.iter().flatten().copied());
            figures.extend(more);
        }
        if cells.len() > FEW_CELLS.max(self.board.cell_count() / 3) {
            return Ok(None);
        }
        if figures.iter().any(|figure| figure.len() < SHORTEST_LINE) {
            figures = [Vec::from_iter(cells)].into();
        }
        self.known.insert(atom.clone(), Some(figures.clone()));
        Ok(Some(figures))
    }
}
