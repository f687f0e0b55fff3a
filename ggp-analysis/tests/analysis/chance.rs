//! Chance is no player, and percepts are rules that read the state.

use ggp_analysis::{Analysis, Moving};
use ggp_runtime::Role;

use crate::structures::LAMPS;
use crate::{analyse, bundled, sheet};

#[test]
fn the_dealer_has_no_turn_and_no_part_in_the_sum() {
    // Chance comes first here, and has a score of its own.
    let rules = ggp_games::find("kuhn-poker").unwrap().rules.replace("(role random)", "");
    let analysis = analyse(&sheet(&format!("(role random) {rules} (<= (goal random 9) (true (holds first king)))")));
    assert_eq!((analysis.chance, analysis.has_percepts), (Some(Role::new(0)), true));
    assert_eq!(analysis.zero_sum.map(|it| it.value), Some(true));
    let turn: Vec<_> = analysis.turns[0].facts.iter().map(|it| (it.fact.as_str(), it.role.index())).collect();
    assert_eq!(turn, [("(turn first)", 1), ("(turn second)", 2)]);
    assert!(analysis.latches.iter().flat_map(|latch| &latch.settles).all(|goal| goal.role.index() > 0));
}

#[test]
fn one_player_against_chance_is_alone_and_chance_owns_nothing() {
    let Analysis { moving, zero_sum, .. } = analyse(&bundled("monty-hall"));
    assert_eq!((moving.map(|it| it.value), zero_sum), (Some(Moving::Alone), None));

    let dice = "(role random) (init (die random 0)) (goal r 0) (<= (legal random (throw ?n)) (s ?n ?m))
        (<= (next (die random ?n)) (does random (throw ?n)))";
    let quantities = analyse(&sheet(&format!("{LAMPS} {dice}"))).quantities;
    assert_eq!(Vec::from_iter(quantities.iter().map(|it| (&*it.pattern, it.owner))), [("(die random _)", None)]);
}

#[test]
fn the_moves_of_chance_tie_subgames_through_their_odds() {
    let with_gusts = |role: &str, gusts: &str| {
        let rules = format!("{LAMPS} (goal r 0) (role X) (goal X 0) (legal X calm) (legal X lull) {gusts}");
        analyse(&sheet(&rules.replace('X', role))).subgames.len()
    };
    let at_a = "(legal X (blow a)) (<= (next (on ?l)) (does X (blow ?l)))";
    // This move changes nothing, but while it is legal the other is less likely.
    let idle = format!("{at_a} (<= (legal X howl) (true (on b)))");
    assert_eq!([with_gusts("random", at_a), with_gusts("wind", &idle), with_gusts("random", &idle)], [2, 2, 0]);
}

#[test]
fn a_percept_reads_a_counter() {
    let counter = analyse(&sheet(&format!("{LAMPS} (goal r 0) (<= (sees r late) (true (t 3)))"))).counters.remove(0);
    assert_eq!((counter.horizon, counter.only_ends_the_game), (3, false));
}
