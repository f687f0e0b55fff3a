use std::collections::{BTreeMap, BTreeSet};

use ggp_core::{Engine, Limits, Position, Rng, Term};

use super::{Symmetry, find_symmetries};
use crate::Sheet;
use crate::structure::{Evidence, Work};

/// Two roles in turn take one of nine cells. `SCORES` says who wins.
const BOARD: &str = "
    (role x) (role o) (rival x o) (rival o x) (init (turn x)) (line 1) (line 2) (line 3)
    (<= (taken ?i ?j) (true (cell ?i ?j ?r)))
    (<= (legal ?r (take ?i ?j)) (true (turn ?r)) (line ?i) (line ?j) (not (taken ?i ?j)))
    (<= (legal ?r wait) (rival ?r ?s) (true (turn ?s)))
    (<= (next (cell ?i ?j ?r)) (does ?r (take ?i ?j)))
    (<= (next (cell ?i ?j ?r)) (true (cell ?i ?j ?r)))
    (<= (next (turn ?s)) (true (turn ?r)) (rival ?r ?s))
    (<= (row ?i ?r) (true (cell ?i 1 ?r)) (true (cell ?i 2 ?r)) (true (cell ?i 3 ?r)))
    (<= (three ?r) (row ?i ?r))
    (<= (three ?r) (true (cell 1 ?j ?r)) (true (cell 2 ?j ?r)) (true (cell 3 ?j ?r)))
    (<= (three ?r) (true (cell 1 1 ?r)) (true (cell 2 2 ?r)) (true (cell 3 3 ?r)))
    (<= (three ?r) (true (cell 1 3 ?r)) (true (cell 2 2 ?r)) (true (cell 3 1 ?r)))
    (<= open (line ?i) (line ?j) (not (taken ?i ?j)))
    (<= terminal (three ?r)) (<= terminal (not open))
    (<= (goal ?r 100) (wins ?r)) (<= (goal ?r 0) (role ?r) (not (wins ?r)))";
const LINES: &str = "(<= (wins ?r) (three ?r))";
const ONE_CORNER: &str = "(<= (wins ?r) (true (cell 1 1 ?r)))";
/// An odd number of corners wins, and they are counted one after another.
const ODD_CORNERS: &str = "
    (corner a b 1 1) (corner b c 1 3) (corner c d 3 1) (corner d e 3 3) (flip even odd) (flip odd even)
    (<= (count a ?r even) (role ?r))
    (<= (count ?to ?r ?q) (corner ?from ?to ?i ?j) (count ?from ?r ?p) (true (cell ?i ?j ?r)) (flip ?p ?q))
    (<= (count ?to ?r ?p) (corner ?from ?to ?i ?j) (count ?from ?r ?p) (not (true (cell ?i ?j ?r))))
    (<= (wins ?r) (count e ?r odd))";

fn symmetries(rules: &str) -> Vec<Symmetry> {
    let (sheet, mut found) = (Sheet::parse("test.kif", rules).unwrap(), Vec::new());
    find_symmetries(&sheet, &Work::new(&Limits::playouts(1_000)), &mut found).unwrap();
    found
}

fn image<'a>(symmetry: &'a Symmetry, fact: &'a Term) -> &'a Term {
    symmetry.facts.iter().find(|(from, _)| from == fact).map_or(fact, |(_, to)| to)
}

/// The number of exchanges of facts that follow from `generators`.
fn order<'a>(generators: impl Iterator<Item = &'a Symmetry> + Clone) -> usize {
    let moved = generators.clone().flat_map(|it| &it.facts);
    let (mut all, mut open) = (BTreeSet::new(), vec![BTreeMap::from_iter(moved.map(|(fact, _)| (fact, fact)))]);
    while let Some(known) = open.pop() {
        if all.insert(known.clone()) {
            open.extend(generators.clone().map(|it| known.iter().map(|(&from, to)| (from, image(it, to))).collect()));
        }
    }
    all.len()
}

#[test]
fn a_square_has_eight_symmetries_and_the_roles_double_them() {
    // What is proved, and that with what is sampled. One corner leaves only the diagonal through it.
    for (scores, orders) in [(LINES, [16, 16]), (ONE_CORNER, [4, 4]), (ODD_CORNERS, [2, 16])] {
        let sheet = Sheet::parse("test.kif", &format!("{BOARD} {scores}")).unwrap();
        for rules in [sheet.text(), &sheet.transcript().scrambled(1).reordered(1).to_string()] {
            let found = symmetries(rules);
            let proved = found.iter().filter(|it| it.evidence == Evidence::Proved);
            assert_eq!([order(proved), order(found.iter())], orders, "{scores}");
            assert_eq!(found.iter().any(|it| it.evidence == Evidence::Sampled), orders[1] > orders[0]);
            assert!(found.iter().all(|it| it.keeps_start == (it.roles == [0, 1])));
        }
    }
}

#[test]
fn the_image_of_a_match_is_a_match_with_the_same_scores() {
    for scores in [LINES, ONE_CORNER, ODD_CORNERS] {
        let (rules, mut rng) = (format!("{BOARD} {scores}"), Rng::new(1));
        for symmetry in symmetries(&rules) {
            let mirrored =
                if symmetry.keeps_start { rules.clone() } else { rules.replace("(init (turn x))", "(init (turn o))") };
            let games = [&rules, &mirrored]
                .map(|it| Sheet::parse("test.kif", it).unwrap().load(Some(Engine::Interpreter)).unwrap());
            for _ in 0..20 {
                let [mut one, mut other] = games.clone().map(Position::new);
                while !one.is_terminal() {
                    one.play(&Vec::from_iter(one.roles().map(|role| *rng.choose(one.legal(role)).unwrap()))).unwrap();
                    let facts = games[0].fact_terms(one.state());
                    let wanted: BTreeSet<_> = facts.iter().map(|fact| image(&symmetry, fact).clone()).collect();
                    let [first, second] = [0, 1].map(|role| other.legal(ggp_core::Role::new(role)).to_vec());
                    let mut children = first.iter().flat_map(|&a| second.iter().map(move |&b| [a, b])).map(|joint| {
                        let mut child = Position::at(games[1].clone(), other.state());
                        child.play(&joint).map(|()| child).unwrap()
                    });
                    other = children
                        .find(|child| BTreeSet::from_iter(games[1].fact_terms(child.state())) == wanted)
                        .unwrap();
                    assert_eq!(one.is_terminal(), other.is_terminal());
                }
                assert_eq!(one.goals(), [0, 1].map(|role| other.goals()[symmetry.roles[role]]));
            }
        }
    }
}

#[test]
fn a_game_with_percepts_has_none_and_a_low_limit_is_reported() {
    assert_eq!(symmetries(&format!("{BOARD} {LINES} (<= (sees x busy) (taken 1 1))")), []);
    let sheet = Sheet::parse("test.kif", &format!("{BOARD} {LINES}")).unwrap();
    assert_eq!(find_symmetries(&sheet, &Work::new(&Limits::playouts(0)), &mut Vec::new()), None);
}
