//! The game's symmetries, as permutations of observations and actions.

use std::collections::VecDeque;
use std::iter;

use ggp_compiler::structure::{Work, find_symmetries};
use ggp_runtime::{Limits, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Encoding, Source};
use crate::{Evidence, Symmetry};

/// Where many facts are interchangeable there are far more, and they would teach little.
const MOST_SYMMETRIES: usize = 128;

/// A symmetry of the game, in an encoding's numbers.
///
/// Each list of entries or actions says where the image's come from: `image[i] = original[list[i]]`. There is one for
/// each player, and the image then belongs to that player's image.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Permutations {
    /// The image of each player, as its place among the players.
    pub players: Vec<usize>,
    /// By player, for its observation.
    pub observations: Vec<Vec<u32>>,
    /// By player, for its mask or its policy.
    pub actions: Vec<Vec<u32>>,
    /// For the moves of chance.
    pub outcomes: Vec<u32>,
    /// Whether the initial state is its own image.
    pub keeps_start: bool,
    /// Sampled if the scores are only known to be kept at the end of random matches.
    pub evidence: Evidence,
}

/// The image of each fact, then of each role, and then of each role's action numbers.
type Images = Vec<usize>;

impl Encoding {
    /// The identity, and then the symmetries that can be found within `limits`, up to 128 in all.
    ///
    /// Those that the observations cannot show are left out, and none is sought in a game with percepts.
    pub fn symmetries(&self, limits: &Limits) -> Vec<Permutations> {
        let mut found = Vec::new();
        find_symmetries(&self.sheet, &Work::new(limits), &mut found);
        // One that changes no move only exchanges facts that play never reads.
        found.retain(|symmetry| !symmetry.moves.is_empty());
        let generators: Vec<_> = found.iter().filter_map(|it| Some((self.images(it)?, it.evidence))).collect();

        // Those that follow from proved ones come first, so that they count as proved.
        let mut group = vec![(self.identity(), Evidence::Proved)];
        let mut known = FxHashSet::from_iter([self.identity()]);
        for evidence in [Evidence::Proved, Evidence::Sampled] {
            let mut next = 0;
            while next < group.len() {
                for (second, _) in generators.iter().filter(|it| it.1 == Evidence::Proved || it.1 == evidence) {
                    let product: Images = group[next].0.iter().map(|&image| second[image]).collect();
                    if group.len() < MOST_SYMMETRIES && known.insert(product.clone()) {
                        group.push((product, evidence));
                    }
                }
                next += 1;
            }
        }
        group.iter().filter_map(|(images, evidence)| self.permutations(images, *evidence)).collect()
    }

    fn identity(&self) -> Images {
        Vec::from_iter(0..self.first_move(Role::new(self.by_move.len())))
    }

    /// The place of a role's action 0 among the images.
    fn first_move(&self, role: Role) -> usize {
        self.facts.len() + self.by_move.len() + role.index() * self.actions.len().max(self.outcomes.len())
    }

    fn images(&self, symmetry: &Symmetry) -> Option<Images> {
        let (mut images, facts) = (self.identity(), self.facts.len());
        for (fact, image) in &symmetry.facts {
            images[self.facts.find(fact)?] = self.facts.find(image)?;
        }
        symmetry.roles.iter().enumerate().for_each(|(role, image)| images[facts + role] = facts + image);
        let place = |role: Role, term: &str| Some(self.first_move(role) + self.moves_of(role).find(term)?);
        for (role, action, image) in &symmetry.moves {
            images[place(*role, action)?] = place(Role::new(symmetry.roles[role.index()]), image)?;
        }
        Some(images)
    }

    fn permutations(&self, images: &Images, evidence: Evidence) -> Option<Permutations> {
        let image_of = |role: Role| Role::new(images[self.facts.len() + role.index()] - self.facts.len());
        let players: Vec<_> = self.players.iter().map(|&role| self.player(image_of(role))).collect::<Option<_>>()?;
        let moves = |role: Role| {
            let (own, other, count) = (self.first_move(role), image_of(role), self.moves_of(role).len());
            // The actions that are no moves of the role take the places that are left, in order.
            let (mut from, mut to) = (vec![None; count], vec![None; count]);
            for &action in &self.by_move[role.index()] {
                from[action] = Some(images[own + action].checked_sub(self.first_move(other))?);
            }
            self.by_move[other.index()].iter().for_each(|&action| to[action] = Some(action));
            matching(from.into_iter(), to.into_iter())
        };
        let amounts: Vec<_> =
            (0..self.amounts().len()).map(|nth| self.amount_image(nth, images)).collect::<Option<_>>()?;
        let observation = |(player, &other): (usize, &usize)| match self.recall {
            Some(recall) => Some(Vec::from_iter(0..recall.entries() as u32)),
            None => {
                let image = |&source: &Source| match source {
                    Source::Nothing => source,
                    Source::Fact(fact) => Source::Fact(images[fact]),
                    Source::Amount(nth) => Source::Amount(amounts[nth]),
                    Source::Side(side) => Source::Side(players[side]),
                };
                matching(self.sources(player).iter().map(image), self.sources(other).iter().copied())
            }
        };
        let holds = |fact: usize| self.homes[fact].holds(&self.initial);
        Some(Permutations {
            observations: players.iter().enumerate().map(observation).collect::<Option<_>>()?,
            actions: self.players.iter().map(|&role| moves(role)).collect::<Option<_>>()?,
            outcomes: self.chance.map_or(Some(Vec::new()), moves)?,
            keeps_start: iter::zip(0..self.facts.len(), images).all(|(fact, &image)| holds(fact) == holds(image)),
            players,
            evidence,
        })
    }

    /// The amount whose facts are the images of this one's, with the same values.
    fn amount_image(&self, nth: usize, images: &Images) -> Option<usize> {
        let moved: Vec<_> = self.amounts()[nth].values.iter().map(|&(fact, value)| (images[fact], value)).collect();
        self.amounts().iter().position(|other| other.values == moved)
    }
}

/// For each item of `to`, the place of an equal one in `from`, with none taken twice.
fn matching<T: Eq + std::hash::Hash>(from: impl Iterator<Item = T>, to: impl Iterator<Item = T>) -> Option<Vec<u32>> {
    let mut places = FxHashMap::<T, VecDeque<u32>>::default();
    from.zip(0..).for_each(|(item, place)| places.entry(item).or_default().push_back(place));
    to.map(|item| places.get_mut(&item)?.pop_front()).collect()
}
