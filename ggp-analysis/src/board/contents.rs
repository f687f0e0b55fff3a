//! What the cells of a board hold, and whose it is.

use std::collections::BTreeMap;

use ggp_runtime::{Move, Role};

use super::{Board, Content, ContentKind, Study};
use crate::conduct::usual_role;
use crate::orders::spelling;

/// What became of a board in a sample.
pub(super) struct History<'a> {
    /// The names of the contents.
    names: Vec<String>,
    /// The cell and the content of each fact.
    table: Vec<Option<(usize, usize)>>,
    pub changes: Vec<Change<'a>>,
}

/// What one joint move did.
pub(super) struct Change<'a> {
    pub joint: &'a [Move],
    mover: Option<Role>,
    /// Whether the board had no fact before it.
    pub was_bare: bool,
    /// The cells that lost or gained a fact.
    pub cells: Vec<usize>,
    /// The contents that came to a cell.
    arrivals: Vec<usize>,
}

impl<'a> History<'a> {
    pub(super) fn new(board: &Board, study: &Study<'a>) -> Self {
        let (mut names, mut numbers) = (Vec::new(), BTreeMap::new());
        let mut number = |name: String| {
            *numbers.entry(name).or_insert_with_key(|name| {
                names.push(name.clone());
                names.len() - 1
            })
        };
        let placements = study.facts.terms().iter().map(|term| board.locate_term(term));
        let table: Vec<_> = placements.map(|found| found.map(|it| (it.cell, number(it.name)))).collect();

        let mut marks = vec![false; table.len()];
        let mut only_in = |these: &[usize], those: &[usize]| {
            those.iter().for_each(|&fact| marks[fact] = true);
            let only: Vec<_> = these.iter().filter(|&&fact| !marks[fact]).filter_map(|&fact| table[fact]).collect();
            those.iter().for_each(|&fact| marks[fact] = false);
            only
        };
        let changes = study.sample.steps().map(|(before, joint, after)| {
            let (gone, new) = (only_in(&before.facts, &after.facts), only_in(&after.facts, &before.facts));
            let cells = gone.iter().chain(&new).map(|&(cell, _)| cell).collect();
            let (arrivals, was_bare) =
                (new.iter().map(|it| it.1).collect(), before.facts.iter().all(|&fact| table[fact].is_none()));
            Change { joint, mover: before.mover(), was_bare, cells, arrivals }
        });
        let changes = changes.collect();
        Self { names, table, changes }
    }

    pub(super) fn contents(&self, blank: Option<&str>, study: &Study) -> Vec<Content> {
        let players = study.players;
        let mut kinds = vec![ContentKind::Unseen; self.names.len()];
        let mut last_seen = vec![None; self.names.len()];
        for (nth, visit) in study.sample.visits.iter().enumerate() {
            for (_, content) in visit.facts.iter().filter_map(|&fact| self.table[fact]) {
                let again = last_seen[content].replace(nth) == Some(nth);
                kinds[content] = kinds[content].min(if again { ContentKind::Marker } else { ContentKind::Piece });
            }
        }
        let mut placers = vec![BTreeMap::new(); self.names.len()];
        for change in self.changes.iter().filter(|_| players.count() > 1) {
            for (&content, mover) in change.arrivals.iter().zip(change.mover.into_iter().cycle()) {
                *placers[content].entry(mover).or_default() += 1;
            }
        }
        let content = |(nth, name): (usize, &String)| {
            let is_blank = blank == Some(name);
            let owner = players.named(name.split(' ')).or_else(|| usual_role(&placers[nth])).filter(|_| !is_blank);
            Content { name: name.clone(), kind: if is_blank { ContentKind::Blank } else { kinds[nth] }, owner }
        };
        let mut contents: Vec<_> = self.names.iter().enumerate().map(content).collect();
        contents.sort_by_cached_key(|content| (content.owner, content.kind, spelling(&content.name)));
        contents
    }
}

/// A board that starts full has its pieces taken for blanks. But the first move goes from a piece to a blank.
pub(super) fn truer_blank<'b>(board: &'b Board, study: &Study) -> Option<&'b str> {
    let (start, joint, _) = study.sample.steps().next()?;
    let placed: Vec<_> = start.facts.iter().filter_map(|&fact| board.locate_term(&study.facts.terms()[fact])).collect();
    let content = |cells: &[usize]| Some(&board.contents[placed.iter().find(|at| cells == [at.cell])?.content?]);
    let ends = |(role, &action)| match &board.cells_named_by(&study.game.move_term(role, action)?)[..] {
        [from, .., to] => content(from).zip(content(to)),
        _ => None,
    };
    let (from, to) = Role::all(joint.len()).zip(joint).find_map(ends)?;
    (from.kind == ContentKind::Blank && to.owner.is_none()).then_some(&to.name)
}
