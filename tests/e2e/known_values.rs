//! Counts and game values that were published or found by other programs.

use std::collections::HashMap;

use ggp_compiler::Sheet;
use ggp_runtime::{Engine, Game, Machine, Move, Position, Role};

use crate::support::{ENGINES, on_each_engine, sheet};

/// The states after some number of moves, each with the number of sequences that lead to it.
type Level = HashMap<Vec<u64>, u64>;

/// The joint moves of a game of two roles.
fn joint_moves(machine: &mut dyn Machine, state: &[u64]) -> Vec<[Move; 2]> {
    machine.load(state);
    if machine.is_terminal() {
        return Vec::new();
    }
    let first = machine.legal(Role::new(0)).to_vec();
    let second = machine.legal(Role::new(1));
    first.iter().flat_map(|&first| second.iter().map(move |&second| [first, second])).collect()
}

fn successors(machine: &mut dyn Machine, state: &[u64]) -> Vec<Vec<u64>> {
    let joints = joint_moves(machine, state);
    let after = |joint: &[Move; 2]| {
        machine.load(state);
        machine.advance(joint);
        machine.state().to_vec()
    };
    joints.iter().map(after).collect()
}

fn next_level(machine: &mut dyn Machine, level: &Level) -> Level {
    let mut next = Level::new();
    for (state, ways) in level {
        successors(machine, state).into_iter().for_each(|state| *next.entry(state).or_default() += ways);
    }
    next
}

/// The levels after 0, 1, 2 and more moves.
fn levels(game: &dyn Game, depth: usize) -> Vec<Level> {
    let mut machine = game.machine();
    let mut levels = vec![Level::from([(game.initial().to_vec(), 1)])];
    for index in 0..depth {
        levels.push(next_level(&mut *machine, &levels[index]));
    }
    levels
}

/// Checks the numbers of move sequences of length 1, 2 and so on. The last moves are counted, not played.
fn assert_sequences(name: &str, expected: &[u64]) {
    on_each_engine(name).for_each(|game| assert_sequences_of(&*game, expected));
}

fn assert_sequences_of(game: &dyn Game, expected: &[u64]) {
    let mut machine = game.machine();
    let mut longer = |level: &Level| -> u64 {
        level.iter().map(|(state, ways)| ways * joint_moves(&mut *machine, state).len() as u64).sum()
    };
    let counts: Vec<_> = levels(game, expected.len() - 1).iter().map(&mut longer).collect();
    assert_eq!(counts, expected, "{}", game.engine());
}

/// The first role's goal under best play, in a zero-sum game of alternating turns.
fn minimax(machine: &mut dyn Machine, state: &[u64], first_moves: bool, known: &mut HashMap<Vec<u64>, u8>) -> u8 {
    if let Some(&value) = known.get(state) {
        return value;
    }
    let values: Vec<_> =
        successors(machine, state).iter().map(|next| minimax(machine, next, !first_moves, known)).collect();
    let best = if first_moves { values.into_iter().max() } else { values.into_iter().min() };
    let value = best.unwrap_or_else(|| machine.goal(Role::new(0)));
    known.insert(state.to_vec(), value);
    value
}

fn assert_value(name: &str, expected: u8) {
    for game in on_each_engine(name) {
        let value = minimax(&mut *game.machine(), game.initial(), true, &mut HashMap::new());
        assert_eq!(value, expected, "{}", game.engine());
    }
}

#[test]
fn tic_tac_toe_has_255_168_complete_games() {
    for game in on_each_engine("tictactoe") {
        let mut machine = game.machine();
        let mut by_result = HashMap::<_, u64>::new();
        let states: Vec<_> = levels(&*game, 9).into_iter().flatten().collect();
        for (state, ways) in &states {
            machine.load(state);
            if machine.is_terminal() {
                *by_result.entry([0, 1].map(|role| machine.goal(Role::new(role)))).or_default() += ways;
            }
        }
        assert_eq!(states.len(), 5478, "{}", game.engine());
        assert_eq!(by_result.values().sum::<u64>(), 255_168, "{}", game.engine());
        let expected = HashMap::from([([100, 0], 131_184), ([0, 100], 77_904), ([50, 50], 46_080)]);
        assert_eq!(by_result, expected, "{}", game.engine());
    }
}

#[test]
fn tic_tac_toe_is_a_draw() {
    assert_value("tictactoe", 50);
}

#[test]
fn the_second_player_wins_nim() {
    assert_value("nim", 0);
}

#[test]
fn breakthrough_sequences() {
    assert_sequences("breakthrough", &[22, 484, 11_132, 256_036]);
}

#[test]
fn reversi_sequences() {
    assert_sequences("reversi", &[4, 12, 56, 244, 1_396, 8_200, 55_092]);
}

#[test]
fn connect_four_sequences() {
    // Seven to the seventh, less the seven ways to overfill a column.
    assert_sequences("connect-four", &[7, 49, 343, 2_401, 16_807, 117_649, 823_536]);
}

#[test]
fn chess_sequences() {
    assert_sequences("chess", &[20, 400, 8_902, 197_281]);
}

/// Chess from another position, with White to move. The board and the rights to castle are in Forsyth's notation.
fn chess_from(board: &str, castling: &str) -> Sheet {
    let chess = sheet("chess");
    let kept = chess.text().lines().filter(|line| !line.starts_with("(<= (init "));
    let mut text: String = kept.map(|line| format!("{line}\n")).collect();
    let owner = |letter: char| if letter.is_uppercase() { "white" } else { "black" };
    for (rank, y) in board.split('/').zip((1..=8).rev()) {
        let squares =
            rank.chars().flat_map(|it| it.to_digit(10).map_or(vec![Some(it)], |gap| vec![None; gap as usize]));
        for (letter, x) in squares.zip(1..).filter_map(|(letter, x)| Some((letter?, x))) {
            let piece = ["pawn", "knight", "bishop", "rook", "queen", "king"]
                ["pnbrqk".find(letter.to_ascii_lowercase()).unwrap()];
            text += &format!("(init (cell {x} {y} {} {piece}))", owner(letter));
        }
    }
    for letter in castling.chars() {
        text +=
            &format!("(init (may_castle {} {}))", owner(letter), if letter.eq_ignore_ascii_case(&'k') { 8 } else { 1 });
    }
    Sheet::parse("chess", &text).unwrap()
}

#[test]
fn chess_sequences_from_kiwipete() {
    let kiwipete = chess_from("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R", "KQkq");
    for &engine in ENGINES {
        assert_sequences_of(&*kiwipete.load(Some(engine)).unwrap(), &[48, 2_039, 97_862]);
    }
}

/// The usual test positions for captures en passant that expose a king, and for promotions.
#[test]
fn chess_sequences_from_awkward_positions() {
    for (board, castling, expected) in [
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8", "", &[14, 191, 2_812, 43_238][..]),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1", "kq", &[6, 264, 9_467]),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R", "KQ", &[44, 1_486, 62_379]),
    ] {
        assert_sequences_of(&*chess_from(board, castling).load(Some(Engine::Interpreter)).unwrap(), expected);
    }
}

#[test]
fn chess_ends_by_mate_stalemate_and_fifty_quiet_moves() {
    let knights = ["2 1 3 3", "2 8 3 6", "3 3 2 1", "3 6 2 8"].repeat(25);
    for (sheet, moves, goals) in [
        (sheet("chess"), &["6 2 6 3", "5 7 5 5", "7 2 7 4", "4 8 8 4"][..], [0, 100]),
        (chess_from("7k/8/8/6Q1/8/8/8/K7", ""), &["7 5 7 6"], [50, 50]),
        (sheet("chess"), &knights, [50, 50]),
    ] {
        let mut position = Position::new(sheet.load(Some(Engine::Interpreter)).unwrap());
        for (turn, squares) in moves.iter().enumerate() {
            let mut joint = [format!("(move {squares})"), "noop".to_owned()];
            joint.rotate_left(turn % 2);
            position.play_text(&joint).unwrap();
        }
        assert_eq!((position.is_terminal(), position.goals()), (true, goals.to_vec()));
    }
}

/// The published counts take a whole chain of jumps as one move.
#[test]
fn checkers_turns() {
    for game in on_each_engine("checkers") {
        let mut machine = game.machine();
        let mid_turn = |state: &[u64]| game.facts(state).iter().any(|fact| fact.starts_with("(jumping "));
        let mut level = Level::from([(game.initial().to_vec(), 1)]);
        for expected in [7, 49, 302, 1_469, 7_361, 36_768, 179_740] {
            let mut moving = std::mem::take(&mut level);
            while !moving.is_empty() {
                moving = next_level(&mut *machine, &moving);
                for (state, ways) in moving.extract_if(|state, _| !mid_turn(state)) {
                    *level.entry(state).or_default() += ways;
                }
            }
            assert_eq!(level.values().sum::<u64>(), expected, "{}", game.engine());
        }
    }
}

#[test]
fn the_eight_puzzle_is_solved_in_26_moves() {
    // Found by a breadth-first search over arrays of tiles.
    let solution = [5, 7, 2, 5, 6, 1, 3, 8, 7, 6, 1, 3, 8, 7, 6, 1, 3, 4, 5, 2, 1, 3, 4, 5, 2, 1];
    for game in on_each_engine("eight-puzzle") {
        let mut position = Position::new(game);
        assert_eq!(position.goals(), [0]);
        solution.iter().for_each(|tile| position.play_text(&[format!("(slide {tile})")]).unwrap());
        assert_eq!((position.is_terminal(), position.goals()), (true, vec![100]));
    }
}

#[test]
fn the_prisoners_earn_twenty_payoffs() {
    for game in on_each_engine("prisoners-dilemma") {
        for (joint, goals) in [
            (["cooperate", "cooperate"], [60, 60]),
            (["cooperate", "defect"], [0, 100]),
            (["defect", "cooperate"], [100, 0]),
            (["defect", "defect"], [20, 20]),
        ] {
            let mut position = Position::new(game.clone());
            (0..20).for_each(|_| position.play_text(&joint).unwrap());
            assert_eq!((position.is_terminal(), position.goals()), (true, goals.to_vec()));
        }
    }
}
