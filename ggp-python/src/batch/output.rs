//! From the masks of a block to rows of the arrays.

use ggp_analysis::encoding::Source;
use ggp_runtime::Mask;

use super::Setup;
use super::arrays::Arrays;
use super::block::Block;
use super::transpose::Transposer;

/// In one row of each game, what some players are shown: each player, with the games in which the row is its own.
type Seat = Vec<(usize, Mask)>;

/// Scratch space.
#[derive(Default)]
pub struct Output {
    transposer: Transposer,
    columns: Vec<Mask>,
    bytes: Vec<u8>,
}

impl Output {
    /// Writes the observations, the masks and the movers.
    pub fn show_positions(&mut self, setup: &Setup, block: &Block, arrays: &mut Arrays) {
        let seats = if setup.is_joint {
            everyone(block, Mask::ALL)
        } else {
            vec![Vec::from_iter((0..).zip(block.movers.clone()))]
        };
        self.observations(setup, block, &seats, arrays.observations);
        let actions = setup.tables.actions().len();
        self.select(&seats, actions, |player, action| block.legal[player * actions + action]);
        self.transposer.write(&self.columns, arrays.masks);
        let (movers, _) = arrays.movers.as_chunks_mut();
        for (games, player) in block.movers.iter().zip(0_i32..).skip(1) {
            games.iter().for_each(|game| movers[game] = player.to_ne_bytes());
        }
    }

    /// Writes the flags and last observations of the games that have ended, and the rewards of those in `paid`.
    pub fn show_endings(&mut self, setup: &Setup, block: &Block, paid: Mask, arrays: &mut Arrays) {
        block.terminated.iter().for_each(|game| arrays.terminated[game] = 1);
        block.truncated.iter().for_each(|game| arrays.truncated[game] = 1);
        let (players, (rewards, _)) = (block.movers.len(), arrays.rewards.as_chunks_mut());
        for seat in (block.terminated & paid).iter().flat_map(|game| game * players..(game + 1) * players) {
            rewards[seat] = (setup.tables.reward(block.goals[seat].into()) as f32).to_ne_bytes();
        }
        if setup.shows_endings && !block.ended().is_empty() {
            self.observations(setup, block, &everyone(block, block.ended()), arrays.final_observations);
        }
    }

    fn observations(&mut self, setup: &Setup, block: &Block, seats: &[Seat], rows: &mut [u8]) {
        let (Setup { tables, rules, .. }, size) = (setup, setup.tables.size());
        if tables.recall().is_some() {
            self.select(seats, size, |player, entry| block.bits[rules.recalled() + player * size + entry]);
        } else {
            self.select(seats, size, |player, entry| match tables.sources(player)[entry] {
                Source::Fact(fact) => block.holds(rules.homes[fact]),
                Source::Side(side) if side == player => Mask::ALL,
                _ => Mask::NONE,
            });
        }
        if !tables.options().compact {
            return self.transposer.write(&self.columns, rows);
        }
        let (numbers, _) = rows.as_chunks_mut();
        self.bytes.resize(numbers.len(), 0);
        self.transposer.write(&self.columns, &mut self.bytes);
        numbers.iter_mut().zip(&self.bytes).for_each(|(number, &bit)| *number = f32::from(bit).to_ne_bytes());
        if !tables.amounts().is_empty() {
            write_amounts(setup, block, seats, numbers);
        }
    }

    /// Makes `width` columns for each seat, from the mask that `column` gives for a player and a place.
    fn select(&mut self, seats: &[Seat], width: usize, column: impl Fn(usize, usize) -> Mask) {
        self.columns.clear();
        self.columns.resize(seats.len() * width, Mask::NONE);
        for (nth, seat) in seats.iter().enumerate() {
            for &(player, games) in seat.iter().filter(|(_, games)| !games.is_empty()) {
                let columns = self.columns[nth * width..][..width].iter_mut().enumerate();
                columns.for_each(|(place, mask)| *mask |= column(player, place) & games);
            }
        }
    }
}

/// A seat for each player, which is filled in `games`.
fn everyone(block: &Block, games: Mask) -> Vec<Seat> {
    (0..block.movers.len()).map(|player| vec![(player, games)]).collect()
}

fn write_amounts(Setup { tables, rules, .. }: &Setup, block: &Block, seats: &[Seat], numbers: &mut [[u8; 4]]) {
    let size = tables.size();
    for (nth, &(player, games)) in seats.iter().enumerate().flat_map(|(nth, seat)| seat.iter().map(move |it| (nth, it)))
    {
        let mut end = nth * size;
        for run in tables.sources(player).chunk_by(PartialEq::eq) {
            end += run.len();
            let Source::Amount(amount) = run[0] else { continue };
            for &(fact, value) in &tables.amounts()[amount].values {
                for game in (block.holds(rules.homes[fact]) & games & block.all()).iter() {
                    numbers[game * seats.len() * size..][end - run.len()..end].fill(value.to_ne_bytes());
                }
            }
        }
    }
}
