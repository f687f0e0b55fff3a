//! Choosing the arguments of one relation that make the best board.

use std::collections::{BTreeMap, BTreeSet};

use super::{Axis, Layer, Study};
use crate::orders::{order_of, spelling};
use crate::players::Players;
use crate::relation::Relation;

/// Relations with more arguments than this are not searched, since every subset is tried.
const MOST_ARGUMENTS: usize = 7;
const LONGEST_AXIS: usize = 64;
const CELLS: std::ops::RangeInclusive<usize> = 6..=4096;
const DOTS: std::ops::RangeInclusive<usize> = 4..=144;
const FEWEST_AMOUNTS: usize = 5;
/// A board of one axis needs this many cells.
const SHORTEST_LINE: usize = 5;

/// A relation read as a board.
pub(super) struct Reading<'a> {
    pub relation: &'a Relation<'a>,
    pub layer: Layer,
    pub ordered: bool,
    pub cells_used: usize,
    pub contents: BTreeSet<String>,
    /// The content that stands for an empty cell.
    pub blank: Option<String>,
}

/// The values of one argument.
struct Argument {
    axis: Axis,
    /// Whether they are ordered from a least to a most.
    is_amount: bool,
    has_roles: bool,
}

impl<'a> Reading<'a> {
    pub(super) fn best(relation: &'a Relation<'a>, study: &Study) -> Option<Self> {
        (relation.arity() <= MOST_ARGUMENTS).then_some(())?;
        let arguments = Argument::all(relation, study);
        let coordinates = grid(relation, &arguments).or_else(|| line(relation, &arguments))?;
        Some(Self::new(relation, coordinates, &arguments, study))
    }

    /// The relation as lines between neighbouring dots, if it has the two ends of such a line in every fact.
    pub(super) fn of_edges(relation: &'a Relation<'a>, study: &Study) -> Option<Self> {
        (4..=MOST_ARGUMENTS).contains(&relation.arity()).then_some(())?;
        let arguments = Argument::all(relation, study);
        let are_ends = |&first: &usize| {
            let axis = |nth: usize| &arguments[first + nth].axis;
            let at = |row: &[&str], nth: usize| axis(nth).place_of(row[first + nth]).unwrap_or_default();
            let length = |row: &[&str]| at(row, 0).abs_diff(at(row, 2)) + at(row, 1).abs_diff(at(row, 3));
            (0..2).all(|nth| axis(nth).ordered && axis(nth) == axis(nth + 2))
                && DOTS.contains(&(axis(0).values.len() * axis(1).values.len()))
                && relation.rows.iter().all(|row| length(row) == 1)
        };
        let first = (0..=relation.arity() - 4).find(are_ends)?;
        Some(Self::new(relation, (first..first + 4).collect(), &arguments, study))
    }

    /// The relation as places that hold the amount in its last argument, if each has one in every state.
    ///
    /// A place is one argument, or one and a role of two.
    pub(super) fn of_amounts(relation: &'a Relation<'a>, study: &Study) -> Option<Self> {
        (2..=3).contains(&relation.arity()).then_some(())?;
        let arguments = Argument::all(relation, study);
        let (amount, keys) = arguments.split_last()?;
        let is_of_roles = |key: &Argument| key.has_roles && key.len() == 2;
        let coordinates = match keys {
            [_] => vec![0],
            [owner, _] if is_of_roles(owner) => vec![1, 0],
            [_, owner] if is_of_roles(owner) => vec![0, 1],
            _ => return None,
        };
        let places = cells(&coordinates, &arguments);
        let is_full = relation.sightings.len() == places * study.sample.visits.len() && relation.has_key(&coordinates);
        (is_full && places <= LONGEST_AXIS && amount.is_amount && amount.len() >= FEWEST_AMOUNTS).then_some(())?;
        Some(Self { blank: None, ..Self::new(relation, coordinates, &arguments, study) })
    }

    fn new(relation: &'a Relation<'a>, coordinates: Vec<usize>, arguments: &[Argument], study: &Study) -> Self {
        let content = content_places(relation, &coordinates);
        let prefix = content.is_empty().then(|| relation.shape.name().to_owned());
        let layer = Layer { relation: relation.shape.clone(), coordinates, content, prefix };
        let mut reading = Self {
            relation,
            ordered: layer.coordinates.iter().take(2).all(|&place| arguments[place].axis.ordered),
            cells_used: relation.groups(&layer.coordinates).1,
            contents: relation.rows.iter().map(|row| layer.content(row)).collect(),
            blank: None,
            layer,
        };
        reading.blank = reading.blank(cells(&reading.layer.coordinates, arguments), study.players);
        reading
    }

    pub(super) fn values(&self, axis: usize) -> BTreeSet<&'a str> {
        self.relation.values(self.layer.coordinates[axis])
    }

    /// If every cell has a fact from the start, the commonest content, unless that belongs to a role.
    fn blank(&self, cells: usize, players: &Players) -> Option<String> {
        let mut counts = BTreeMap::<_, usize>::new();
        for &(_, row) in self.relation.sightings.iter().take_while(|(visit, _)| *visit == 0) {
            *counts.entry(self.layer.content(&self.relation.rows[row])).or_default() += 1;
        }
        // Half will do, for games that use the squares of one colour.
        let all_filled = self.cells_used * 2 >= cells && counts.values().sum::<usize>() >= self.cells_used;
        let (content, &count) = counts.iter().max_by_key(|&(_, count)| count)?;
        let stands_out = count * 4 >= self.cells_used && counts.values().filter(|&&other| other == count).count() == 1;
        let is_owned = players.named(content.split(' ')).is_some();
        (all_filled && stands_out && !is_owned && self.contents.len() > 1).then(|| content.clone())
    }
}

impl Axis {
    pub(super) fn new(values: &BTreeSet<&str>, study: &Study) -> Self {
        Argument::new(values, study).axis
    }
}

impl Argument {
    fn all(relation: &Relation, study: &Study) -> Vec<Self> {
        (0..relation.arity()).map(|place| Self::new(&relation.values(place), study)).collect()
    }

    fn new(values: &BTreeSet<&str>, study: &Study) -> Self {
        let order = order_of(values, study.successors);
        let is_amount = order.as_ref().is_some_and(|order| !order.cyclic);
        let axis = order.map(|order| Axis { values: order.values, ordered: true }).unwrap_or_else(|| {
            let mut values: Vec<String> = values.iter().map(|&value| value.to_owned()).collect();
            values.sort_by_cached_key(|value| spelling(value));
            Axis { values, ordered: false }
        });
        Self { axis, is_amount, has_roles: study.players.names().all(|name| values.contains(name)) }
    }

    fn len(&self) -> usize {
        self.axis.values.len()
    }
}

fn cells(places: &[usize], arguments: &[Argument]) -> usize {
    places.iter().map(|&place| arguments[place].len()).product()
}

/// The arguments that make the best board of two to four axes.
fn grid(relation: &Relation, arguments: &[Argument]) -> Option<Vec<usize>> {
    let unordered = |places: &[usize]| places[..2].iter().filter(|&&place| !arguments[place].axis.ordered).count();
    // `(score red 7)` and `(cell 3 x)` give one value for each key. A lone piece or a queen does too, but both ways.
    if arguments.len() == 2 {
        let keys = [0, 1].into_iter().filter(|&place| relation.has_key(&[place])).count();
        (keys == 0 || keys == 2 && unordered(&[0, 1]) == 0).then_some(())?;
    }
    let usable = |&place: &usize| (2..=LONGEST_AXIS).contains(&arguments[place].len());
    let mut readings: Vec<Vec<usize>> = (0_u32..1 << arguments.len())
        .filter(|subset| (2..=4).contains(&subset.count_ones()))
        .map(|subset| (0..arguments.len()).filter(|place| subset >> place & 1 == 1).collect::<Vec<_>>())
        .filter(|places| places.iter().all(usable) && CELLS.contains(&cells(places, arguments)))
        .filter_map(|places| plane_first(&places, arguments))
        .collect();
    readings.sort_by_key(|places| (unordered(places), places.len(), places[1] - places[0], cells(places, arguments)));
    let mut places = readings.into_iter().find(|places| relation.has_key(places))?;
    // Pieces that now and then share a cell belong on one board, not on a plane for each kind.
    let are_kinds = places[2..].iter().all(|&place| !arguments[place].axis.ordered || arguments[place].has_roles);
    if are_kinds && relation.clashes(&places[..2]).count() * 3 < relation.sightings.len() {
        places.truncate(2);
    }
    Some(places)
}

/// Moves to the front the two neighbouring places that look most like columns and rows.
fn plane_first(places: &[usize], arguments: &[Argument]) -> Option<Vec<usize>> {
    let planes = places.windows(2).filter(|pair| pair.iter().all(|&place| !arguments[place].has_roles));
    let plane = planes.max_by_key(|pair| {
        let (columns, rows) = (&arguments[pair[0]].axis, &arguments[pair[1]].axis);
        (columns.ordered && rows.ordered, columns.values == rows.values)
    })?;
    Some(plane.iter().chain(places.iter().filter(|place| !plane.contains(place))).copied().collect())
}

/// The one argument that names the cells, if the facts are not better read as amounts.
fn line(relation: &Relation, arguments: &[Argument]) -> Option<Vec<usize>> {
    let usable = |&place: &usize| {
        let others = || arguments.iter().enumerate().filter(|&(other, _)| other != place).map(|(_, argument)| argument);
        let rest: Vec<usize> = (0..arguments.len()).filter(|&other| other != place).collect();
        let holds_amounts = others().any(|other| other.is_amount && other.len() > 2)
            || arguments[place].is_amount && relation.has_key(&rest);
        (SHORTEST_LINE..=LONGEST_AXIS).contains(&arguments[place].len())
            && !arguments[place].has_roles
            && !holds_amounts
            && relation.clashes(&[place]).count() * 3 < relation.sightings.len()
    };
    (0..arguments.len()).rev().filter(usable).max_by_key(|&place| arguments[place].len()).map(|place| vec![place])
}

/// The arguments that are not coordinates. In `(wall a b 1 2 none)`, that leaves out those that only echo one.
fn content_places(relation: &Relation, coordinates: &[usize]) -> Vec<usize> {
    let distinct = |places: &[usize]| relation.groups(places).1;
    let echoes = |&place: &usize| {
        let count = distinct(&[place]);
        count > 2 && coordinates.iter().any(|&axis| distinct(&[axis]) == count && distinct(&[axis, place]) == count)
    };
    let others = (0..relation.arity()).filter(|place| !coordinates.contains(place));
    let (echoing, telling): (Vec<_>, Vec<_>) = others.partition(echoes);
    if telling.is_empty() { echoing } else { telling }
}
