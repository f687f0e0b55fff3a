//! The bundled sheets against the games' own rules, written a second time in Rust.
//!
//! Counts from the opening never reach a king, a pass or a full board. Random matches do.

use std::collections::{BTreeMap, BTreeSet};

use ggp_runtime::{Position, Role};

use crate::support::{in_random_matches, on_each_engine, sheet};

type Square = (i32, i32);

/// The arguments of each fact of a relation.
fn facts(position: &Position, relation: &str) -> Vec<Vec<String>> {
    let arguments = |fact: &String| {
        let rest = fact.strip_prefix('(')?.strip_suffix(')')?.strip_prefix(relation)?.strip_prefix(' ')?;
        Some(rest.split(' ').map(str::to_owned).collect())
    };
    position.facts().iter().filter_map(arguments).collect()
}

fn square(arguments: &[String]) -> Square {
    (arguments[0].parse().unwrap(), arguments[1].parse().unwrap())
}

fn board(position: &Position) -> BTreeMap<Square, String> {
    facts(position, "cell").iter().map(|arguments| (square(arguments), arguments[2..].join(" "))).collect()
}

fn squares_of(position: &Position, content: &str) -> BTreeSet<Square> {
    board(position).into_iter().filter(|(_, found)| found == content).map(|(square, _)| square).collect()
}

fn assert_winner(position: &Position, first: bool, second: bool) {
    assert_eq!(position.is_terminal(), first || second, "{position:?}");
    if first || second {
        assert_eq!(position.goals(), if first { [100, 0] } else { [0, 100] }, "{position:?}");
    }
}

#[test]
fn every_sheet_in_the_folder_is_bundled() {
    let paths = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../games")).unwrap();
    let names = paths.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let files: BTreeSet<_> = names.filter_map(|name| Some(name.strip_suffix(".kif")?.to_owned())).collect();
    assert_eq!(files, ggp_games::ALL.iter().map(|game| game.name.to_owned()).collect());
}

#[test]
fn every_sheet_is_free_of_warnings_and_ends_with_one_goal_each() {
    for game in ggp_games::ALL {
        let warnings: Vec<_> = sheet(game.name).warnings().iter().map(ToString::to_string).collect();
        assert!(warnings.is_empty(), "{}", warnings.join("\n"));
        in_random_matches(game.name, 5, |position| {
            let one_each = || position.roles().all(|role| position.scores(role).len() == 1);
            assert!(!position.is_terminal() || one_each(), "{position:?}");
        });
    }
}

#[test]
fn connect_four_ends_at_four_in_a_line() {
    in_random_matches("connect-four", 100, |position| {
        let [red, yellow] = ["red", "yellow"].map(|player| {
            let discs = squares_of(position, player);
            let four = |&(x, y): &Square, (dx, dy): Square| (1..4).all(|n| discs.contains(&(x + n * dx, y + n * dy)));
            discs.iter().any(|disc| [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().any(|step| four(disc, step)))
        });
        if red || yellow || board(position).len() < 42 {
            assert_winner(position, red, yellow);
        } else {
            assert_eq!((position.is_terminal(), position.goals()), (true, vec![50, 50]));
        }
    });
}

#[test]
fn breakthrough_ends_on_the_far_row() {
    in_random_matches("breakthrough", 10, |position| {
        let wins = |player, row, enemy| {
            squares_of(position, player).iter().any(|&(_, y)| y == row) || squares_of(position, enemy).is_empty()
        };
        assert_winner(position, wins("white", 8, "black"), wins("black", 1, "white"));
    });
}

#[test]
fn hex_ends_with_a_chain_from_edge_to_edge() {
    let joins_rows = |mut stones: BTreeSet<Square>| {
        let mut reached: Vec<_> = (1..=9).map(|x| (x, 1)).filter(|stone| stones.remove(stone)).collect();
        while let Some((x, y)) = reached.pop() {
            if y == 9 {
                return true;
            }
            let neighbours = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1), (x + 1, y - 1), (x - 1, y + 1)];
            reached.extend(neighbours.into_iter().filter(|stone| stones.remove(stone)));
        }
        false
    };
    in_random_matches("hex", 10, |position| {
        let blue_mirrored = squares_of(position, "blue").into_iter().map(|(x, y)| (y, x)).collect();
        assert_winner(position, joins_rows(squares_of(position, "red")), joins_rows(blue_mirrored));
    });
}

#[test]
fn reversi_goes_to_the_most_discs() {
    let mut passes = 0;
    in_random_matches("reversi", 30, |position| {
        passes += position.roles().filter(|&role| position.legal_names(role) == ["pass"]).count();
        if position.is_terminal() {
            let [black, white] = ["black", "white"].map(|player| squares_of(position, player).len());
            let goal = (50 + 50 * black.cmp(&white) as i8) as u8;
            assert_eq!(position.goals(), [goal, 100 - goal], "{position:?}");
        }
    });
    assert!(passes > 0);
}

/// The steps and the jumps of the piece on a square.
fn checkers_moves(board: &BTreeMap<Square, String>, (x, y): Square) -> (Vec<String>, Vec<String>) {
    let (player, kind) = board[&(x, y)].split_once(' ').unwrap();
    let free = |(x, y): Square| (1..=8).contains(&x) && (1..=8).contains(&y) && !board.contains_key(&(x, y));
    let (mut steps, mut jumps) = (Vec::new(), Vec::new());
    for (dx, dy) in [(1, 1), (-1, 1), (1, -1), (-1, -1)] {
        let (near, far) = ((x + dx, y + dy), (x + 2 * dx, y + 2 * dy));
        if kind == "man" && (dy == 1) != (player == "black") {
            continue;
        }
        if free(near) {
            steps.push(format!("(move {x} {y} {} {})", near.0, near.1));
        } else if free(far) && board.get(&near).is_some_and(|piece| !piece.starts_with(player)) {
            jumps.push(format!("(jump {x} {y} {} {})", far.0, far.1));
        }
    }
    (steps, jumps)
}

#[test]
fn checkers_has_compulsory_jumps_chains_and_kings() {
    let mut before = BTreeMap::new();
    let (mut crownings, mut king_chains) = (0, 0);
    in_random_matches("checkers", 40, |position| {
        let board = board(position);
        let mover = facts(position, "control").concat().concat();
        let captured = board.len() + 1 == before.len() && board.len() < 24;
        let landed = board.keys().copied().find(|square| !before.contains_key(square));
        let men = |board: &BTreeMap<_, String>, piece: &str| {
            board.values().filter(|found| **found == piece.replace("king", "man")).count()
        };
        let crowned = |square: &Square| men(&board, &board[square]) < men(&before, &board[square]);
        let goes_on = |square: &Square| captured && !crowned(square) && !checkers_moves(&board, *square).1.is_empty();
        let jumping = landed.filter(goes_on);
        assert_eq!(facts(position, "jumping").first().map(|arguments| square(arguments)), jumping, "{position:?}");
        crownings += usize::from(landed.is_some_and(|square| crowned(&square)));
        king_chains += usize::from(jumping.is_some_and(|square| board[&square].ends_with("king")));

        let movable = |square: &&Square| board[square].starts_with(&mover) && jumping.is_none_or(|it| it == **square);
        let (steps, jumps): (Vec<_>, Vec<_>) =
            board.keys().filter(movable).map(|&square| checkers_moves(&board, square)).unzip();
        let expected = BTreeSet::from_iter(if jumps.concat().is_empty() { steps } else { jumps }.concat());
        let role = Role::new(usize::from(mover == "white"));
        if position.is_terminal() {
            assert!(expected.is_empty() || facts(position, "quiet") == [["80"]], "{position:?}");
            assert_eq!(position.scores(role).goal(), if expected.is_empty() { 0 } else { 50 });
        } else {
            assert_eq!(BTreeSet::from_iter(position.legal_names(role)), expected, "{position:?}");
        }
        before = board;
    });
    assert!(crownings > 0 && king_chains > 0);
}

#[test]
fn light_cycles_that_meet_crash_together() {
    for game in on_each_engine("light-cycles") {
        let mut position = Position::new(game);
        let mut ride = |directions: [&str; 3]| position.play_text(&directions.map(|way| format!("(ride {way})")));
        ride(["north", "west", "east"]).unwrap();
        assert!(ride(["south", "west", "east"]).is_err(), "red has left a wall behind");
        ride(["north", "west", "east"]).unwrap();
        assert_eq!(squares_of(&position, "blue"), BTreeSet::from([(1, 5)]), "the edge wraps");
        assert_eq!((position.is_terminal(), position.goals()), (true, vec![0, 0, 100]));
    }
}

/// South's pits and store, and then North's, with the number of the side to move.
type Kalah = ([usize; 14], usize);

fn sow((mut seeds, side): Kalah, pit: usize) -> Kalah {
    let (mut place, store) = (7 * side + pit - 1, 7 * side + 6);
    for _ in 0..std::mem::take(&mut seeds[place]) {
        place = (place + if (place + 1) % 14 == (store + 7) % 14 { 2 } else { 1 }) % 14;
        seeds[place] += 1;
    }
    if (7 * side..store).contains(&place) && seeds[place] == 1 && seeds[12 - place] > 0 {
        seeds[store] += std::mem::take(&mut seeds[place]) + std::mem::take(&mut seeds[12 - place]);
    }
    (seeds, if place == store { side } else { 1 - side })
}

#[test]
fn kalah_sows_captures_and_ends_as_the_game_does() {
    let read = |position: &Position| -> Kalah {
        let (side, mut seeds) = (|fact: &[String]| usize::from(fact[0] == "north"), [0; 14]);
        for fact in facts(position, "pit").iter().chain(&facts(position, "store")) {
            let pit = if fact.len() == 3 { fact[1].parse().unwrap() } else { 7 };
            seeds[7 * side(fact) + pit - 1] = fact.last().unwrap().parse().unwrap();
        }
        (seeds, side(&facts(position, "control")[0]))
    };
    in_random_matches("kalah", 4, |position| {
        let state @ (seeds, side) = read(position);
        assert_eq!(position.is_terminal(), seeds.chunks(7).any(|row| row[..6] == [0; 6]), "{position:?}");
        if position.is_terminal() {
            let south = (50 + 50 * seeds[..7].iter().sum::<usize>().cmp(&24) as i32) as u8;
            return assert_eq!(position.goals(), [south, 100 - south], "{position:?}");
        }
        let pits: Vec<_> = (1..=6).filter(|pit| seeds[7 * side + pit - 1] > 0).collect();
        assert_eq!(position.legal(Role::new(side)).len(), pits.len());
        for pit in pits {
            let (mut after, mut joint) = (position.clone(), [format!("(sow {pit})"), "noop".to_owned()]);
            joint.rotate_left(side);
            after.play_text(&joint).unwrap();
            assert_eq!(read(&after), sow(state, pit), "{pit} in {position:?}");
        }
    });
}
