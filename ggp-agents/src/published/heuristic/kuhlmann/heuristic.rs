//! From structures to features, and from features to heuristics.

use std::fmt;

use ggp_analysis::ContentKind;
use ggp_runtime::Role;

use crate::published::heuristic::parts::{Feature, Layout, Study};

/// Distances are measured among this many pieces of a board.
const MOST_PIECES: usize = 12;

/// What a feature measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Measure {
    /// A piece's place along a board's first axis.
    X,
    /// The same along the second.
    Y,
    /// The Manhattan distance between two pieces.
    Distance,
    /// The sum of the distances between all pairs of pieces.
    Spread,
    /// The amount of a quantity.
    Amount,
    /// The number of markers of one type.
    Markers,
}

/// One feature, to be made as large or as small as possible. It prints in words.
#[derive(Clone, Debug)]
pub(super) struct Heuristic {
    /// What the feature measures.
    pub measure: Measure,
    /// The role that owns all that it measures, if one does.
    pub owner: Option<Role>,
    /// Whether more is better.
    pub maximises: bool,
    name: String,
    pub(super) feature: Feature,
    range: [f32; 2],
    /// The role's lowest and highest goal values.
    rewards: [f32; 2],
}

impl Heuristic {
    /// From 0 to 1.
    fn scaled(&self, words: &[u64]) -> f32 {
        let [low, high] = self.range;
        ((self.feature.value(words) - low) / (high - low)).clamp(0.0, 1.0)
    }

    /// At least a point better than the worst result, and a point worse than the best.
    pub(super) fn value(&self, words: &[u64]) -> f32 {
        let ([loss, win], scaled) = (self.rewards, self.scaled(words));
        1.0 + loss + (win - loss - 2.0) * if self.maximises { scaled } else { 1.0 - scaled }
    }

    /// Whether it aims for the end of its range that is farther from this state.
    pub(super) fn leads_away_from(&self, words: &[u64]) -> bool {
        self.maximises == (self.scaled(words) <= 0.5)
    }

    /// Both heuristics for each feature of the game. Those about the studying role come first.
    pub(super) fn all(study: &Study) -> Vec<Self> {
        let mut list = List { rewards: rewards(study), heuristics: Vec::new() };
        for board in study.analysis.boards.iter().take_while(|_| study.has_time()) {
            let layout = Layout::new(board, study.reader.facts());
            list.add_pieces(&layout, study);
            list.add_markers(&layout, study);
        }
        for (nth, quantity) in study.analysis.quantities.iter().enumerate().take_while(|_| study.has_time()) {
            if let Some((feature, range)) = study.amount(nth) {
                let name = format!("the amount in {}", quantity.pattern);
                list.add(Measure::Amount, quantity.owner, name, feature, range);
            }
        }
        list.heuristics.sort_by_key(|heuristic| heuristic.owner != Some(study.start.role));
        list.heuristics
    }
}

impl fmt::Display for Heuristic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", if self.maximises { "maximise" } else { "minimise" }, self.name)
    }
}

/// The least and the most that the goal rules give the role, if they spell all their values out, and else 0 and 100.
fn rewards(study: &Study) -> [f32; 2] {
    let (clauses, own) = (study.clauses(), &study.start.game.role_terms()[study.start.role.index()]);
    let values = clauses.iter().filter_map(|clause| match (clause.head.name(), clause.head.args()) {
        ("goal", [role, value]) if role.matches(own) => Some(value.name().parse::<u8>().ok()),
        _ => None,
    });
    let values: Vec<u8> = values.collect::<Option<_>>().unwrap_or_default();
    match (values.iter().min(), values.iter().max()) {
        (Some(&loss), Some(&win)) if win - loss > 2 && win <= 100 => [loss, win].map(f32::from),
        _ => [0.0, 100.0],
    }
}

struct List {
    rewards: [f32; 2],
    heuristics: Vec<Heuristic>,
}

impl List {
    fn add(&mut self, measure: Measure, owner: Option<Role>, name: String, feature: Feature, range: [f32; 2]) {
        if range[0] < range[1] {
            let more = Heuristic { measure, owner, maximises: true, name, feature, range, rewards: self.rewards };
            self.heuristics.extend([more.clone(), Heuristic { maximises: false, ..more }]);
        }
    }

    fn add_markers(&mut self, layout: &Layout, study: &Study) {
        for (content, facts) in layout.contents.iter().filter(|(content, _)| content.kind == ContentKind::Marker) {
            let count = Feature::Count(study.reader.set(facts.iter().map(|&(fact, _)| fact)));
            let name = format!("the number of `{}` markers", content.name);
            self.add(Measure::Markers, content.owner, name, count, [0.0, layout.used_cells as f32]);
        }
    }

    fn add_pieces(&mut self, layout: &Layout, study: &Study) {
        let pieces: Vec<_> = layout.contents.iter().filter(|(content, _)| content.kind == ContentKind::Piece).collect();
        let places = |facts: &[(usize, usize)]| -> Vec<_> {
            facts.iter().map(|&(fact, cell)| (fact, layout.place(cell))).collect()
        };
        for (piece, facts) in pieces.iter().take_while(|_| study.has_time()) {
            for (axis, (measure, letter)) in [(Measure::X, 'x'), (Measure::Y, 'y')].into_iter().enumerate() {
                let last = f32::from(layout.corner()[axis]);
                let along = places(facts).into_iter().map(|(fact, place)| (fact, f32::from(place[axis])));
                let feature = Feature::Least(study.reader.map(along), last / 2.0);
                self.add(measure, piece.owner, format!("the {letter} of `{}`", piece.name), feature, [0.0, last]);
            }
        }
        let pieces: Vec<_> =
            pieces.iter().take(MOST_PIECES).map(|(piece, facts)| (piece, study.reader.map(places(facts)))).collect();
        for (nth, (second, there)) in pieces.iter().enumerate() {
            for (first, here) in &pieces[..nth] {
                let name = format!("the distance from `{}` to `{}`", first.name, second.name);
                let owner = first.owner.filter(|_| first.owner == second.owner);
                let feature = Feature::Spread(vec![here.clone(), there.clone()]);
                self.add(Measure::Distance, owner, name, feature, [0.0, layout.diameter()]);
            }
        }
        if pieces.len() > 2 {
            let most = layout.diameter() * (pieces.len() * (pieces.len() - 1) / 2) as f32;
            let feature = Feature::Spread(pieces.into_iter().map(|(_, places)| places).collect());
            self.add(Measure::Spread, None, "the sum of the distances between pieces".to_owned(), feature, [0.0, most]);
        }
    }
}
