//! Amounts, such as money or a score.

use std::collections::{BTreeMap, BTreeSet};

use ggp_runtime::{Role, Term};
use serde::Serialize;

use crate::features::Facts;
use crate::orders::{number, order_of};
use crate::players::Players;
use crate::relation::Relation;
use crate::{Evidence, Successor};
use ggp_compiler::structure::role_number;

/// A relation that holds more amounts than this is bookkeeping.
const MOST_AMOUNTS: usize = 40;

/// Facts of which at most one holds, and which differ only in one ordered argument.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Quantity {
    /// The facts with a gap for the amount, such as `(money alice _)`.
    pub pattern: Term,
    /// The player that the other arguments name.
    #[serde(serialize_with = "role_number")]
    pub owner: Option<Role>,
    /// The amounts that were seen in the relation, from least to most, with those between them.
    pub values: Vec<String>,
    /// Always sampled.
    pub evidence: Evidence,
    #[serde(skip)]
    place: usize,
}

impl Quantity {
    /// The amount that `fact` gives this quantity: the number itself, or else its place in [`Self::values`].
    pub fn amount(&self, fact: &str) -> Option<i64> {
        self.amount_of(&fact.into())
    }

    /// The same, for a term.
    pub fn amount_of(&self, fact: &Term) -> Option<i64> {
        let value = fact.constants().nth(self.place)?;
        if fact.with_constants(|nth, constant| if nth == self.place { "_" } else { constant }) != self.pattern {
            None
        } else if self.values.iter().all(|known| number(known).is_some()) {
            number(value)
        } else {
            self.values.iter().position(|known| known == value).map(|rank| rank as i64)
        }
    }

    /// The known facts of this quantity, each with its amount.
    pub fn amounts(&self, facts: &Facts) -> Vec<(usize, i64)> {
        facts.terms().iter().enumerate().filter_map(|(fact, term)| Some((fact, self.amount_of(term)?))).collect()
    }

    /// The quantities in the last argument of `relation` that can hold any.
    pub(crate) fn find(relation: &Relation, successors: &[Successor], players: &Players) -> Vec<Self> {
        let mut places = (0..relation.arity()).rev();
        places.find_map(|place| Self::at(relation, place, successors, players)).unwrap_or_default()
    }

    fn at(relation: &Relation, place: usize, successors: &[Successor], players: &Players) -> Option<Vec<Self>> {
        let others: Vec<usize> = (0..relation.arity()).filter(|&other| other != place).collect();
        let (_, count) = relation.groups(&others);
        // A fact that holds only now and then, such as the file of a pawn that has just advanced, is a note.
        let visits = relation.sightings.last().map_or(0, |&(visit, _)| visit + 1);
        let is_usual = 2 * relation.sightings.len() >= visits;
        let varies = count < relation.rows.len();
        (is_usual && varies && count <= MOST_AMOUNTS && relation.has_key(&others)).then_some(())?;
        let order = order_of(&relation.values(place), successors).filter(|order| !order.cyclic)?;
        let mut seen = BTreeMap::<_, BTreeSet<_>>::new();
        for row in &relation.rows {
            let mut key = row.clone();
            let value = std::mem::replace(&mut key[place], "_");
            seen.entry(key).or_default().insert(value);
        }
        let changing = seen.into_iter().filter(|(_, values)| values.len() > 1);
        let quantities = changing.map(|(key, _)| Self {
            pattern: relation.shape.with_constants(|nth, _| key[nth]),
            owner: players.named(key),
            values: order.values.clone(),
            evidence: Evidence::Sampled,
            place,
        });
        Some(quantities.collect())
    }
}
