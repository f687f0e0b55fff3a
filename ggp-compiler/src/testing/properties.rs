//! What must hold for every sheet, checked on random ones.

use std::collections::HashMap;
use std::sync::Arc;

use ggp_core::{Engine, Game, Position, Rng, Scores, Simd};

use super::generator::random_sheet;
use crate::Sheet;
use crate::rules::{Dependence, RuleId};
use crate::transcript::renaming::words;

fn parse(text: &str) -> Sheet {
    Sheet::parse("random.kif", text).unwrap_or_else(|error| panic!("{error}\n\n{text}"))
}

#[test]
fn random_sheets_are_valid_and_varied() {
    let (mut cyclic, mut simultaneous, mut wide, mut hidden) = (0, 0, 0, 0);
    for seed in 0..300 {
        let sheet = parse(&random_sheet(seed));
        let rules = sheet.rules();
        let mut recursive = rules.strata.iter().filter(|stratum| stratum.recursive).flat_map(|stratum| &stratum.rules);
        let changes = |&id: &RuleId| rules.relations[rules.rules[id].head.relation].dependence > Dependence::Static;
        cyclic += usize::from(recursive.any(changes));
        simultaneous += usize::from(rules.roles.len() > 1 && sheet.text().contains(") (role ?p) (offer"));
        wide += usize::from(sheet.to_string().contains("or#"));
        hidden += usize::from(rules.has_percepts());
    }
    assert!((120..180).contains(&hidden), "{hidden} with percepts");
    assert!(cyclic > 60 && simultaneous > 30 && wide > 15, "{cyclic} cyclic, {simultaneous} simultaneous, {wide} wide");
}

/// Everything that a position answers, with names put through `translate`, in an order that no engine chooses.
fn answers(position: &Position, translate: impl Fn(&str) -> String) -> (Vec<Vec<String>>, bool, Vec<Scores>) {
    let percepts = position.roles().map(|role| position.percept_names(role));
    let lists = position.roles().map(|role| position.legal_names(role)).chain([position.facts()]).chain(percepts);
    let mut lists: Vec<Vec<String>> = lists.map(|list| list.iter().map(|term| translate(term)).collect()).collect();
    lists.iter_mut().for_each(|list| list.sort());
    let scores = position.roles().map(|role| position.scores(role)).collect();
    assert_eq!(position.failure(), None);
    (lists, position.is_terminal(), scores)
}

/// Plays random matches on the interpreter, and the same moves on `engine` with a sheet that `translate` reworded.
fn assert_same_game(
    seed: u64,
    text: &str,
    reworded: &str,
    (engine, simd): (Engine, Option<Simd>),
    translate: impl Fn(&str) -> String,
) {
    let game = parse(reworded).load(Some(engine)).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    let game = simd.map_or(game.clone(), |simd| simd.through_lanes(game).unwrap());
    assert_same_play(seed, text, game, translate);
}

/// Plays random matches of `text` on the interpreter, and the same moves, put through `translate`, in `game`.
pub(crate) fn assert_same_play(seed: u64, text: &str, game: Arc<dyn Game>, translate: impl Fn(&str) -> String) {
    let mut reference = Position::new(parse(text).load(Some(Engine::Interpreter)).unwrap());
    let (engine, mut other) = (game.engine(), Position::new(game));
    let mut rng = Rng::new(seed);
    for _ in 0..4 {
        let mut line: Vec<Vec<String>> = Vec::new();
        loop {
            let (wanted, found) = (answers(&reference, &translate), answers(&other, str::to_owned));
            assert_eq!(found, wanted, "seed {seed} on {engine}, after {line:?}\n\n{}", other.game().rules());
            let choices = reference.roles().map(|role| rng.choose(&reference.legal_names(role)).cloned());
            let Some(joint) = choices.collect::<Option<Vec<_>>>() else { break };
            reference.play_text(&joint).unwrap();
            other.play_text(&joint.iter().map(|action| translate(action)).collect::<Vec<_>>()).unwrap();
            line.push(joint);
        }
        reference.restart();
        other.restart();
    }
}

/// The ways to run a sheet without rustc: an engine, and the instructions for its lanes if they are to answer.
fn engines() -> [(Engine, Option<Simd>); 3] {
    [(Engine::Interpreter, None), (Engine::Tape, None), (Engine::Tape, Some(Simd::best()))]
}

/// A new name for every word of `text` but keywords and scores. Numbers that are no scores change too.
pub(crate) fn renaming<'a>(text: &'a str, rng: &mut Rng) -> HashMap<&'a str, String> {
    const KEPT: &str = "<= not or and distinct role init true does next legal goal terminal sees 0 15 30 45 60 100";
    let mut names: Vec<&str> = words(text).map(|(word, _)| word).collect();
    names.retain(|name| !name.is_empty() && !KEPT.split(' ').any(|kept| kept == *name));
    names.sort_unstable();
    names.dedup();
    rng.shuffle(&mut names);
    let renamed =
        |(number, name): (usize, &'a str)| (name, format!("{}w{number}", if name.starts_with('?') { "?" } else { "" }));
    names.into_iter().enumerate().map(renamed).collect()
}

pub(crate) fn rename(text: &str, names: &HashMap<&str, String>) -> String {
    words(text).flat_map(|(word, end)| [names.get(word).map_or(word, String::as_str), end]).collect()
}

#[test]
fn all_engines_agree_on_a_sheet_and_its_printed_rules() {
    for engine in engines() {
        for seed in 0..200 {
            let text = random_sheet(seed);
            assert_same_game(seed, &text, &parse(&text).to_string(), engine, str::to_owned);
        }
    }
}

#[test]
fn lanes_tell_apart_the_moves_that_share_a_place() {
    // On a larger ring they do so by the kind of piece.
    let more: String = (7..20).map(|cell| format!("(succ {cell} {})", (cell + 1) % 20)).collect();
    for text in [super::PIECES, &super::PIECES.replace("(succ 7 0)", &more)] {
        for (simd, seed) in Simd::available().flat_map(|simd| (0..4).map(move |seed| (simd, seed))) {
            assert_same_game(seed, text, text, (Engine::Tape, Some(simd)), str::to_owned);
        }
    }
}

#[test]
fn renaming_symbols_and_shuffling_rules_changes_no_answer() {
    for engine in engines() {
        for seed in 1_000..1_150 {
            let (text, mut rng) = (random_sheet(seed), Rng::new(seed));
            let names = renaming(&text, &mut rng);
            let translate = |text: &str| rename(text, &names);
            let (roles, mut others): (Vec<&str>, Vec<&str>) = text.lines().partition(|line| line.starts_with("(role "));
            rng.shuffle(&mut others);
            let mut places: Vec<usize> = roles.iter().map(|_| rng.below(others.len())).collect();
            places.sort_unstable();
            places.into_iter().zip(roles).rev().for_each(|(place, role)| others.insert(place, role));
            assert_same_game(seed, &text, &translate(&others.join("\n")), engine, translate);
        }
    }
}

/// `or`s that multiply too far become relations of their own, which a table of their truth must not notice.
#[test]
fn a_rule_with_many_ors_keeps_its_meaning() {
    let mut rng = Rng::new(1);
    let mut satisfiable = 0;
    for _ in 0..40 {
        // A formula in conjunctive normal form over the bits of a move. A literal is a bit and the value that it wants.
        let formula: Vec<[(usize, usize); 3]> =
            (0..8).map(|_| [(); 3].map(|()| (rng.below(4), rng.below(2)))).collect();
        let mut literal = |&(bit, value): &(usize, usize)| match rng.below(3) {
            0 => format!("(is{value} ?b{bit})"),
            1 => format!("(not (is{} ?b{bit}))", 1 - value),
            _ => format!("(distinct ?b{bit} {})", 1 - value),
        };
        let ors: String =
            formula.iter().map(|or| format!("(or {})", or.each_ref().map(&mut literal).join(" "))).collect();
        let sheet = parse(&format!(
            "(role solo) (is0 0) (is1 1) (bit 0) (bit 1) (<= terminal (true done))
            (<= (legal solo (set ?b0 ?b1 ?b2 ?b3)) (bit ?b0) (bit ?b1) {ors} (bit ?b2) (or (is0 ?b3) (is1 ?b3)))"
        ));
        assert!(sheet.to_string().contains("or#"));

        let rows = (0..16).map(|row| [3, 2, 1, 0].map(|shift| row >> shift & 1));
        let models = rows.filter(|bits| formula.iter().all(|or| or.iter().any(|&(bit, value)| bits[bit] == value)));
        let wanted: Vec<String> = models.map(|[a, b, c, d]| format!("(set {a} {b} {c} {d})")).collect();
        satisfiable += usize::from(!wanted.is_empty());
        let position = Position::new(sheet.load(Some(Engine::Interpreter)).unwrap());
        assert_eq!(answers(&position, str::to_owned).0[0], wanted, "{}", sheet.text());
    }
    assert!(satisfiable > 30);
}
