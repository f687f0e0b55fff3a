//! Runs a scan: a rule whose instances are listed in a table under the bits that they need, so that only those whose bits
//! are set cost anything.
//!
//! A *list* is one word of the table, which gives the start of a run of words in its low half and the end in its high half.
//!
//! | Item | Its words |
//! |---|---|
//! | A scan | The slots to clear, as a list; its levels, and in the high half its conditions; a list of probes |
//! | A probe | A mask; a slot, and in the high half where the list for bit 0 of that slot would be |
//! | An update | Its lanes; then half a word for the slot that it writes, and for each condition |
//!
//! The lists of the last level hold updates, and the others hold probes. A condition is a slot times 256, plus a rotation.
//! With [`SPREAD`] added, the top bit of the rotated word counts for all lanes.

/// The most levels of probes, and the most conditions of an update.
pub const MOST_LEVELS: usize = 2;
/// See [`MOST_LEVELS`].
pub const MOST_CONDITIONS: usize = 5;
/// The flag of a condition that is one bit.
pub const SPREAD: u32 = 0x80;

/// Runs the scan that starts at `start` in `table`. It stops early at anything that lies outside the frame or the table.
pub fn scan(frame: &mut [u64], table: &[u64], start: usize) -> Option<()> {
    let &[cleared, shape, probes] = table.get(start..)?.first_chunk()?;
    if cleared != 0 {
        frame.get_mut(cleared as u32 as usize..(cleared >> 32) as usize)?.fill(0);
    }
    let is_nested = shape as u32 > 1;
    match shape >> 32 {
        0 => run::<0, 2>(frame, table, probes, is_nested),
        1 => run::<1, 2>(frame, table, probes, is_nested),
        2 => run::<2, 3>(frame, table, probes, is_nested),
        3 => run::<3, 3>(frame, table, probes, is_nested),
        4 => run::<4, 4>(frame, table, probes, is_nested),
        _ => run::<MOST_CONDITIONS, 4>(frame, table, probes, is_nested),
    }
}

#[inline(always)]
fn run<const CONDITIONS: usize, const WORDS: usize>(
    frame: &mut [u64],
    table: &[u64],
    probes: u64,
    is_nested: bool,
) -> Option<()> {
    let update = |frame: &mut [u64], list| update::<CONDITIONS, WORDS>(frame, table, list);
    match is_nested {
        true => probe(frame, table, probes, |frame, list| probe(frame, table, list, update)),
        false => probe(frame, table, probes, update),
    }
}

#[inline(always)]
fn items<const WORDS: usize>(table: &[u64], list: u64) -> Option<&[[u64; WORDS]]> {
    Some(table.get(list as u32 as usize..(list >> 32) as usize)?.as_chunks().0)
}

/// Calls `visit` with the list of each set bit that a probe of `list` finds.
#[inline(always)]
fn probe(frame: &mut [u64], table: &[u64], list: u64, visit: impl Fn(&mut [u64], u64) -> Option<()>) -> Option<()> {
    for &[mask, place] in items(table, list)? {
        let mut bits = frame.get(place as u32 as usize)? & mask;
        while bits != 0 {
            visit(frame, *table.get(((place >> 32) as u32).wrapping_add(bits.trailing_zeros()) as usize)?)?;
            bits &= bits - 1;
        }
    }
    Some(())
}

#[inline(always)]
fn update<const CONDITIONS: usize, const WORDS: usize>(frame: &mut [u64], table: &[u64], list: u64) -> Option<()> {
    for words in items::<WORDS>(table, list)? {
        let half = |nth: usize| (words[1 + nth / 2] >> (nth % 2 * 32)) as u32;
        let mut lanes = words[0];
        for condition in (1..=CONDITIONS).map(half) {
            let rotated = frame.get(condition as usize >> 8)?.rotate_right(condition % 64) as i64;
            lanes &= rotated.wrapping_shr((condition as i8 >> 7) as u32) as u64;
        }
        *frame.get_mut(half(0) as usize)? |= lanes;
    }
    Some(())
}
