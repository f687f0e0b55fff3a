//! The shape of an observation, and what is behind each entry.

use std::collections::BTreeMap;
use std::iter;

use ggp_compiler::view::{GroundRules, Node};
use ggp_runtime::{Game, Role, Term};
use rustc_hash::FxHashSet;

use super::owners::{Owners, Ownership, rotations};
use super::{Amount, EncodingError, Options, sorted};
use crate::{Analysis, Board};

/// Each fact off the board fills a plane, which is too wasteful for a game that has very many.
const MOST_ENTRIES: usize = 1 << 16;
/// In a compact layout, a relation off the board that has more facts or quantities does not get a plane for each.
pub(super) const MOST_PLANES_A_RELATION: usize = 16;

/// What gives one entry of an observation its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// It is always 0.
    Nothing,
    /// It is 1 where the fact of this number holds.
    Fact(usize),
    /// The [`Amount`] of this number.
    Amount(usize),
    /// It is 1 in the observations of the player of this number.
    Side(usize),
}

#[derive(Default)]
pub(super) struct Layout {
    pub shape: Vec<usize>,
    /// By player, with the last axis changing fastest. There is only one list if all players see the same.
    pub sources: Vec<Vec<Source>>,
    pub amounts: Vec<Amount>,
    /// The board that gives the planes their shape, if there are planes.
    pub board: Option<Board>,
    /// The shapes of the relations that a compact layout leaves out.
    pub omitted: Vec<Term>,
}

/// A plane, or one entry of a flat observation.
type Part = (Vec<Source>, Option<Ownership>);
/// A fact with its number.
type Fact<'a> = (usize, &'a Term);

struct Planner<'a> {
    options: &'a Options,
    players: Vec<Role>,
    rules: &'a GroundRules,
    analysis: &'a Analysis,
    owners: Owners<'a>,
    /// Those to show, but for the facts of amounts.
    facts: Vec<Fact<'a>>,
    amounts: Vec<Amount>,
}

impl Layout {
    /// `facts` are those of `rules`, in order.
    pub(super) fn new(
        game: &dyn Game,
        options: &Options,
        rules: &GroundRules,
        facts: &[Term],
        analysis: &Analysis,
    ) -> Result<Self, EncodingError> {
        let mut facts = chosen(facts, options.facts.as_deref())?;
        let amounts = if options.compact { Amount::all(analysis, &facts) } else { Vec::new() };
        let counted: FxHashSet<_> = amounts.iter().flat_map(|amount| &amount.values).map(|&(fact, _)| fact).collect();
        facts.retain(|(fact, _)| !counted.contains(fact));
        let (players, owners) = (game.player_roles(), Owners::new(game, analysis));
        let planner = Planner { options, players, rules, analysis, owners, facts, amounts };
        let board = analysis.boards.first().filter(|_| options.planes);
        Ok(board.and_then(|board| planner.planes(board)).unwrap_or_else(|| planner.flat()))
    }
}

impl Planner<'_> {
    fn flat(&self) -> Layout {
        let boards: Vec<_> = self.analysis.boards.iter().map(|board| (board, self.owners.of_contents(board))).collect();
        let on_board = |term: &Term| {
            boards.iter().enumerate().find_map(|(nth, (board, contents))| {
                let place = board.locate_term(term)?;
                let Ownership { kind, owner } = contents.get(&place.name)?;
                Some(Ownership { kind: format!("board {nth} {} {kind}", place.cell), owner: *owner })
            })
        };
        let part =
            |&(fact, term): &Fact| (vec![Source::Fact(fact)], on_board(term).or_else(|| self.owners.of_fact(term)));
        let parts = self.finish(self.facts.iter().map(part).collect(), 1);
        self.layout(vec![parts.len()], parts)
    }

    /// A plane for each thing that the board's cells may hold, and then those for the other facts.
    fn planes(&self, board: &Board) -> Option<Layout> {
        let (cells, mut parts, mut others) = (board.cell_count(), Vec::new(), self.facts.clone());
        let fits = |planes: usize| (planes.checked_mul(cells)? <= MOST_ENTRIES).then_some(());
        let is_alike = |other: &&Board| self.options.compact && other.size() == board.size();
        for (nth, board) in iter::once(board).chain(self.analysis.boards[1..].iter().filter(is_alike)).enumerate() {
            let names = sorted(others.iter().filter_map(|(_, term)| Some(board.locate_term(term)?.name)).collect());
            let (first, mut contents) = (parts.len(), self.owners.of_contents(board));
            fits(first + names.len())?;
            parts.extend(names.iter().map(|name| {
                let own = |Ownership { kind, owner }| Ownership { kind: format!("board {nth} {kind}"), owner };
                (vec![Source::Nothing; cells], contents.remove(name).map(own))
            }));
            others.retain(|&(fact, term)| {
                let place = board.locate_term(term);
                let entry = place.and_then(|it| Some((names.iter().position(|name| *name == it.name)?, it.cell)));
                let entry = entry.map(|(plane, cell)| &mut parts[first + plane].0[cell]);
                entry.filter(|entry| **entry == Source::Nothing).map(|entry| *entry = Source::Fact(fact)).is_none()
            });
        }
        let (packed, omitted) = self.thin_out(&mut others);
        fits(parts.len() + others.len() + self.amounts.len() + packed.len().div_ceil(cells))?;
        parts.extend(others.iter().map(|&(fact, term)| (vec![Source::Fact(fact); cells], self.owners.of_fact(term))));
        let padded =
            |facts: &[Source]| facts.iter().copied().chain(iter::repeat(Source::Nothing)).take(cells).collect();
        parts.extend(packed.chunks(cells).map(|facts| (padded(facts), None)));
        let parts = self.finish(parts, cells);
        fits(parts.len())?;
        let shape = iter::once(parts.len()).chain(board.size().into_iter().rev()).collect();
        Some(Layout { board: Some(board.clone()), omitted, ..self.layout(shape, parts) })
    }

    /// Takes the large relations out of `others`, if the layout is compact. Gives the facts to pack, and the shapes of
    /// the relations to leave out.
    fn thin_out(&self, others: &mut Vec<Fact>) -> (Vec<Source>, Vec<Term>) {
        let mut relations = BTreeMap::<Term, Vec<Fact>>::new();
        others.iter().for_each(|&fact| relations.entry(fact.1.shape()).or_default().push(fact));
        relations.retain(|_, facts| self.options.compact && facts.len() > MOST_PLANES_A_RELATION);
        others.retain(|(_, term)| !relations.contains_key(&term.shape()));
        let (influential, mut packed, mut omitted) = (self.influential(), Vec::new(), Vec::new());
        for (shape, facts) in relations {
            if self.options.facts.is_some() || facts.iter().any(|(_, term)| influential.contains(term)) {
                packed.extend(facts.iter().map(|&(fact, _)| Source::Fact(fact)));
            } else {
                omitted.push(shape);
            }
        }
        (packed, omitted)
    }

    /// The facts on which the main board or the legal moves depend, however many steps later.
    fn influential(&self) -> FxHashSet<&Term> {
        let (rules, board) = (self.rules, &self.analysis.boards[0]);
        let placed = rules.facts().iter().filter(|fact| board.locate_term(&fact.term).is_some());
        let mut open: Vec<_> = placed.map(|fact| fact.next).chain(rules.moves().iter().map(|it| it.legal)).collect();
        let (mut is_reached, mut facts) = (vec![false; rules.nodes().len()], FxHashSet::default());
        while let Some(node) = open.pop().map(|literal| literal.node()) {
            match &rules.nodes()[node] {
                _ if std::mem::replace(&mut is_reached[node], true) => {}
                Node::Fact(fact) => {
                    facts.insert(&rules.facts()[*fact].term);
                    open.push(rules.facts()[*fact].next);
                }
                node => open.extend(node.reads()),
            }
        }
        facts
    }

    /// Adds the amounts and the sides, each of `width` entries.
    fn finish(&self, mut parts: Vec<Part>, width: usize) -> Vec<Part> {
        let amounts = self.amounts.iter().enumerate();
        parts.extend(amounts.map(|(nth, it)| (vec![Source::Amount(nth); width], self.owners.of_fact(&it.pattern))));
        let sides = (0..self.players.len()).filter(|_| self.options.relative && self.players.len() > 1);
        parts.extend(sides.map(|player| (vec![Source::Side(player); width], None)));
        parts
    }

    fn layout(&self, shape: Vec<usize>, parts: Vec<Part>) -> Layout {
        let (parts, owners): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let in_order = |order: &Vec<usize>| order.iter().flat_map(|&part| &parts[part]).copied().collect();
        let sources = match self.options.relative {
            true => rotations(&owners, &self.players).iter().map(in_order).collect(),
            false => vec![parts.concat()],
        };
        Layout { shape, sources, amounts: self.amounts.clone(), ..Layout::default() }
    }
}

/// The facts that fit one of `patterns`, or all.
fn chosen<'a>(facts: &'a [Term], patterns: Option<&[String]>) -> Result<Vec<Fact<'a>>, EncodingError> {
    let Some(patterns) = patterns else { return Ok(facts.iter().enumerate().collect()) };
    let refuse = |cause: String| {
        let shapes = sorted(facts.iter().map(Term::shape).collect());
        let shapes: Vec<_> = shapes.iter().take(20).map(Term::as_str).collect();
        EncodingError::BadOption(format!("{cause}; the game's facts are like {}", shapes.join(", ")))
    };
    if patterns.is_empty() {
        return Err(refuse("`facts` is empty".to_owned()));
    }
    let mut is_chosen = vec![false; facts.len()];
    for text in patterns {
        let pattern = Term::parse(text).ok_or_else(|| refuse(format!("`{text}` is no term")))?;
        let fitting = (0..facts.len()).filter(|&fact| match pattern.args() {
            [] => facts[fact].name() == pattern.name(),
            _ => fits(&pattern, &facts[fact]),
        });
        if fitting.map(|fact| is_chosen[fact] = true).count() == 0 {
            return Err(refuse(format!("no fact fits `{text}`")));
        }
    }
    Ok(facts.iter().enumerate().filter(|&(fact, _)| is_chosen[fact]).collect())
}

/// Whether `fact` is `pattern`, in which each `?`, `?name` and `_` stands for any term.
fn fits(pattern: &Term, fact: &Term) -> bool {
    let names: Vec<_> = (0..pattern.constants().count()).map(|nth| format!("?{nth}")).collect();
    let open = pattern.with_constants(|nth, word| if [Term::GAP, "_"].contains(&word) { &names[nth] } else { word });
    open.matches(fact)
}
