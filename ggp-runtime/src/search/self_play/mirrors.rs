//! The symmetries of a game, by which one example stands for several.

use ggp_core::BitSymmetry;
use ggp_core::native::ones;

use super::examples::Example;
use crate::Game;
use crate::search::Hints;

const MOST_MIRRORS: usize = 64;

/// The image of each bit of a state, of each turn, and of each player.
#[derive(Clone, PartialEq)]
pub(super) struct Mirror {
    bits: Vec<u32>,
    turns: Vec<u32>,
    players: Vec<u32>,
}

impl Mirror {
    /// The one that changes nothing, and those that follow from the symmetries in `hints`, up to a limit.
    pub fn all(game: &dyn Game, hints: &Hints) -> Vec<Self> {
        let sizes = [64 * game.initial().len(), game.roles().len() + 1, game.player_roles().len()];
        let [bits, turns, players] = sizes.map(|size| (0..size as u32).collect());
        let mut all = vec![Self { bits, turns, players }];
        let generators: Vec<_> = hints.symmetries().iter().filter_map(|it| all[0].clone().moved(game, it)).collect();
        let mut next = 0;
        while let Some(known) = all.get(next).cloned() {
            next += 1;
            for product in generators.iter().map(|generator| known.then(generator)) {
                if all.len() < MOST_MIRRORS && !all.contains(&product) {
                    all.push(product);
                }
            }
        }
        all
    }

    /// `None` if the symmetry names a bit or a role that the game lacks.
    fn moved(mut self, game: &dyn Game, symmetry: &BitSymmetry) -> Option<Self> {
        let Self { bits, turns, players } = &mut self;
        for &(bit, image) in &symmetry.bits {
            *bits.get_mut(bit)? = (image < 64 * game.initial().len()).then_some(image as u32)?;
        }
        let roles = game.player_roles();
        for (player, role) in roles.iter().enumerate() {
            let image = symmetry.roles.get(role.index())?;
            players[player] = roles.iter().position(|role| role == image)? as u32;
            turns[role.index()] = image.index() as u32;
        }
        Some(self)
    }

    fn then(&self, second: &Self) -> Self {
        let chain = |first: &[u32], second: &[u32]| first.iter().map(|&image| second[image as usize]).collect();
        Self {
            bits: chain(&self.bits, &second.bits),
            turns: chain(&self.turns, &second.turns),
            players: chain(&self.players, &second.players),
        }
    }

    /// Writes the state and the targets of the image of `example`, and gives its turn.
    #[inline(always)]
    pub fn reflect(&self, example: Example<'_>, state: &mut [u64], targets: &mut [f32]) -> usize {
        let Self { bits, turns, players } = self;
        state.fill(0);
        for (&word, bits) in example.state.iter().zip(bits.as_chunks::<64>().0) {
            ones(word).for_each(|bit| state[bits[bit] as usize / 64] |= 1 << (bits[bit] % 64));
        }
        match targets {
            [only] => *only = if players[0] == 0 { example.targets[0] } else { -example.targets[0] },
            _ => example.targets.iter().zip(players).for_each(|(&target, &image)| targets[image as usize] = target),
        }
        turns[usize::from(example.turn)] as usize
    }
}
