use std::sync::Arc;

use ggp_core::{Engine, Game, Position, Rng, Role, Simd};

use super::graph::Item;
use super::{Repertoire, STEPS, find_mapping};
use crate::Sheet;
use crate::rules::RelationId;
use crate::testing::generator::random_sheet;
use crate::testing::properties::{assert_same_play, rename, renaming};

const DUEL: &str = "(role ann) (role bob) (init (at 1)) (succ 1 2) (succ 2 3) (prize 2 30) (prize 3 70)
    (<= (legal ann (go ?y)) (true (at ?x)) (succ ?x ?y)) (legal bob wait)
    (<= (next (at ?y)) (does ann (go ?y)))
    (<= (next (won ?v)) (does ann (go ?y)) (prize ?y ?v) (distinct ?y 1))
    (<= terminal (true (at 3)))
    (<= (goal ann ?v) (true (won ?v))) (goal bob 0)";

fn parse(text: &str) -> Sheet {
    Sheet::parse("test.kif", text).unwrap_or_else(|error| panic!("{error}\n\n{text}"))
}

fn recognise(known: &str, arriving: &str, engine: Engine) -> Option<Arc<dyn Game>> {
    let mut repertoire = Repertoire::new();
    repertoire.add("known", parse(known).load(Some(engine)).unwrap()).unwrap();
    repertoire.recognise(&parse(arriving)).map(|(_, game)| game)
}

fn is_same(known: &str, arriving: &str) -> bool {
    find_mapping(parse(known).rules(), parse(arriving).rules(), STEPS).is_some()
}

/// The checked rules of `text`, with the conditions and rules shuffled, and all but keywords and scores renamed.
fn disguise(text: &str, seed: u64) -> String {
    let (mut rules, mut rng) = (parse(text).rules().clone(), Rng::new(seed));
    rules.rules.iter_mut().for_each(|rule| rng.shuffle(&mut rule.body));
    let text = parse(&rules.to_string()).transcript().reordered(seed).to_string();
    rename(&text, &renaming(&text, &mut rng))
}

#[test]
fn a_disguised_random_game_is_recognised_and_plays_by_the_arriving_rules() {
    for seed in 0..150 {
        // The printed rules, since `or` can give repeats that only a new order of conditions hides.
        let known = disguise(&random_sheet(seed), seed);
        let arriving = disguise(&known, seed + 1);
        let game = recognise(&known, &arriving, Engine::Tape).unwrap_or_else(|| panic!("seed {seed}"));
        assert_eq!((game.rules(), game.engine()), (&*arriving, Engine::Tape));
        for game in [game.clone(), Simd::best().through_lanes(game).unwrap()] {
            assert_same_play(seed, &arriving, game, str::to_owned);
        }
    }
}

#[test]
fn a_wrong_guess_is_taken_back() {
    // Every place has one way in and one way out, so only a guess tells a ring of six from two rings of three.
    let sheet = |rings: &[usize]| {
        let link = |(ring, &size): (usize, &usize)| {
            (0..size).map(move |at| format!("(link p{ring}x{at} p{ring}x{})", (at + 1) % size))
        };
        let links: String = rings.iter().enumerate().flat_map(link).collect();
        format!(
            "{links} (role r) (<= (legal r (go ?x ?y)) (link ?x ?y)) (next done) (<= terminal (true done)) (goal r 9)"
        )
    };
    assert!(is_same(&sheet(&[6, 3, 3]), &sheet(&[3, 3, 6])) && is_same(&sheet(&[3, 3, 6]), &sheet(&[6, 3, 3])));
    assert!(!is_same(&sheet(&[6, 3, 3]), &sheet(&[6, 6])));
}

#[test]
fn a_referees_transcript_is_recognised() {
    for seed in 0..300 {
        let known = random_sheet(seed);
        let arriving = parse(&known).transcript().scrambled(seed).reordered(seed).to_string();
        assert!(is_same(&known, &arriving), "seed {seed}");
    }
}

/// A few changes are harmless, such as one to a rule that play never reads. The interpreter judges those.
#[test]
fn a_random_game_with_two_words_swapped_is_refused_or_plays_by_its_own_rules() {
    let (mut refused, mut accepted) = (0, 0);
    for seed in 0..600 {
        let (known, mut rng) = (random_sheet(seed), Rng::new(seed));
        let mut pieces: Vec<&str> = known.split_inclusive([' ', '\n']).collect();
        let first = rng.below(pieces.len());
        let brackets = |piece: &str| piece.replace(|letter| !"()?".contains(letter), "");
        let fits = |&at: &usize| pieces[at] != pieces[first] && brackets(pieces[at]) == brackets(pieces[first]);
        let Some(&second) = rng.choose(&(0..pieces.len()).filter(fits).collect::<Vec<_>>()) else { continue };
        pieces.swap(first, second);
        let Ok(changed) = Sheet::parse("test.kif", &pieces.concat()) else { continue };
        match recognise(&known, changed.text(), Engine::Interpreter) {
            Some(game) => {
                assert_same_play(seed, changed.text(), game, str::to_owned);
                accepted += 1;
            }
            None => refused += 1,
        }
    }
    assert!(refused > 100 && accepted > 0, "{refused} refused, {accepted} accepted");
}

#[test]
fn what_play_does_not_depend_on_may_differ() {
    for arriving in [
        DUEL.replace("(distinct ?y 1)", "(distinct 1 ?y) (prize ?y ?v)"),
        DUEL.replace(" 1", " 100").replace(" 2", " two"),
        DUEL.replace("prize", "input").replace("wait", "terminal"),
        DUEL.replace(" 30", " 030"),
        format!("{DUEL} (<= (zork (at ?x)) (succ ?x ?y)) (input bob wait)"),
    ] {
        assert!(is_same(DUEL, &arriving) && is_same(&arriving, DUEL), "{arriving}");
    }
}

#[test]
fn scores_roles_and_keywords_may_not() {
    for arriving in [
        DUEL.replace("bob 0", "bob 100"),
        DUEL.replace("2 30", "2 70").replace("3 70", "3 30"),
        DUEL.replace("70", "lots"),
        DUEL.replace("(role ann) (role bob)", "(role bob) (role ann)"),
        DUEL.replace("(distinct ?y 1)", "(not (distinct ?y 1))"),
        DUEL.replace("(true (at 3))", "(not (true (at 3)))"),
        DUEL.replace("(true (at 3))", "(init (at 3))"),
        DUEL.replace("(succ ?x ?y)", "(succ ?y ?x)"),
        DUEL.replace("wait", "ann"),
        DUEL.replace("bob", "random"),
        format!("{DUEL} (sees bob flash)"),
    ] {
        assert!(!is_same(DUEL, &arriving) && !is_same(&arriving, DUEL), "{arriving}");
    }
}

#[test]
fn moves_and_percepts_are_found_by_their_new_names() {
    let known = format!("{DUEL} (<= (sees ann (went ?y)) (does ann (go ?y)))").replace("bob", "random");
    let arriving = known.replace("(go ", "(went2 ").replace("(went ", "(go ");
    for engine in [Engine::Tape, Engine::Interpreter] {
        let (game, ann) = (recognise(&known, &arriving, engine).unwrap(), Role::new(0));
        let joint = [game.find_move(ann, "( WENT2 2)").unwrap(), game.find_move(Role::new(1), "(wait)").unwrap()];
        assert_eq!(game.machine().percepts(ann, &joint), [game.find_percept(ann, "(go 2)").unwrap()]);
        assert_eq!((game.find_percept(ann, "(went 2)"), game.chance()), (None, Some(Role::new(1))));
    }
}

#[test]
fn a_score_is_followed_through_moves_and_terms() {
    let bid = |value| {
        format!(
            "(role solo) (legal solo (bid (coins {value}))) (<= (next ?purse) (does solo (bid ?purse)))
            (<= terminal (true ?any)) (<= (goal solo ?v) (true (coins ?v)))"
        )
    };
    assert!(is_same(&bid(5), &bid(5)) && !is_same(&bid(5), &bid(6)));
}

#[test]
fn constants_get_the_brackets_of_the_arriving_sheet() {
    let sheet = |action| format!("(role a) (legal a {action}) (<= terminal (true x)) (goal a 0)");
    let spellings = ["(go (n) (go n) (e) w)", "(to (s) (to (s)) u (d))", "(go n (go n) e w)"];
    for (known, arriving) in spellings.iter().zip(&spellings[1..]).chain([(&"(wait)", &"nap"), (&"wait", &"(nap)")]) {
        let game = recognise(&sheet(known), &sheet(arriving), Engine::Tape).unwrap();
        assert_eq!(Position::new(game).legal_names(Role::new(0)), [*arriving]);
    }
}

/// A game on rings of these lengths. Every place has one road in and one out, so refinement tells none apart.
fn rings(lengths: &[usize]) -> String {
    let mut text = "(role a) (<= (legal a (go ?x ?y)) (road ?x ?y)) (<= terminal (true x)) (goal a 0)".to_owned();
    for (ring, &length) in lengths.iter().enumerate() {
        text.extend((0..length).map(|at| format!("(road p{ring}.{at} p{ring}.{})", (at + 1) % length)));
    }
    text
}

#[test]
fn search_settles_what_refinement_cannot() {
    assert!(is_same(&rings(&[3, 6, 4, 3]), &rings(&[6, 3, 3, 4])));
    assert!(!is_same(&rings(&[3, 3, 3, 3]), &rings(&[3, 3, 6])));
    assert!(is_same(&rings(&[20_000]), &disguise(&rings(&[20_000]), 1)));
}

#[test]
fn work_is_bounded() {
    let (known, arriving) = (parse(DUEL), parse(&disguise(&DUEL.replace("70", "60"), 1)));
    assert!(find_mapping(known.rules(), known.rules(), 50).is_none());
    assert!(find_mapping(parse(&DUEL.replace("70", "60")).rules(), arriving.rules(), 5_000).is_some());
    // Thirty rings can be paired in 30! ways, and each fails at the very end.
    let [known, arriving] = [&[3, 3][..], &[6]].map(|last| parse(&rings(&[&[3; 30], last].concat())));
    assert!(find_mapping(known.rules(), arriving.rules(), 1_000_000).is_none());
}

#[test]
fn a_mapping_with_any_two_partners_swapped_or_merged_is_refused() {
    let sheet = parse(DUEL);
    let rules = sheet.rules();
    let right = find_mapping(rules, rules, STEPS).unwrap();
    let items: Vec<Item> = right.0.keys().copied().collect();
    assert!(items.len() > 30);
    for (a, b) in items.iter().flat_map(|&a| items.iter().map(move |&b| (a, b))).filter(|(a, b)| a != b) {
        let mut wrong = right.clone();
        wrong.0.insert(a, right.0[&b]);
        assert!(!wrong.holds(rules, rules), "{a:?} as {b:?}");
        wrong.0.insert(b, right.0[&a]);
        assert!(!wrong.holds(rules, rules), "{a:?} for {b:?}");
    }
}

/// Each of these renames rule to rule, so only the test of what names mean can refuse it.
#[test]
fn a_mapping_that_fits_the_rules_must_also_keep_their_meaning() {
    let base = "(role a) (role b) (<= terminal (true x)) (goal a 1) (init y)";
    let known = parse(base);
    let identity = find_mapping(known.rules(), known.rules(), STEPS).unwrap();
    assert!(!identity.holds(known.rules(), parse(&base.replace('1', "2")).rules()));

    let mut reseated = known.rules().clone();
    reseated.roles.reverse();
    assert!(!identity.holds(known.rules(), &reseated));

    let (arriving, mut mapping) = (parse(&base.replace("init", "next")), identity);
    mapping.0.insert(Item::Relation(RelationId::INIT), Item::Relation(RelationId::NEXT));
    assert!(!mapping.holds(known.rules(), arriving.rules()));
}
