//! Simplifying and phases, against the ground program that they start from.

use ggp_core::{Rng, Role};

use super::{FactId, Lit, Logic, MoveId, MoveSets, Phased, Subject, split_into_phases, without_the_impossible};
use crate::Sheet;
use crate::cost::budget::{Allowance, Budget};
use crate::ground::{Ground, TermId, ground};
use crate::support::Threads;
use crate::testing::generator::random_sheet;

fn grounded(text: &str) -> Ground {
    ground(Sheet::parse("test.kif", text).unwrap().rules(), Budget::new(&Allowance::new(), &mut |_| {})).unwrap()
}

fn phased(text: &str) -> Phased {
    split_into_phases(&without_the_impossible(grounded(text)), Threads::One)
}

/// The names of the outputs that hold.
fn holding<T: Copy>(logic: &Logic, facts: &[bool], joint: &[MoveId], lits: &[Lit], names: &[T]) -> Vec<T> {
    let values = logic.evaluate(facts, joint);
    lits.iter().zip(names).filter(|(lit, _)| values.holds(**lit)).map(|(_, name)| *name).collect()
}

#[test]
fn each_phase_answers_as_the_ground_program_does() {
    let mut with_phases = 0;
    for seed in 0..300 {
        let (text, mut rng) = (random_sheet(seed), Rng::new(seed));
        let (before, after) = (grounded(&text), phased(&text));
        with_phases += usize::from(after.phases.len() > 1);
        let initial = before.names.facts.iter().zip(&before.initial).filter(|(_, holds)| **holds);
        let mut state: Vec<TermId> = initial.map(|(fact, _)| *fact).collect();
        for phase in after.phases.iter().cycle().take(40) {
            let sides = [(&before.logic, &before.names), (&phase.logic, &after.names)].map(|(logic, names)| {
                let facts: Vec<bool> = names.facts.iter().map(|fact| state.contains(fact)).collect();
                let moves: Vec<(Role, TermId)> =
                    logic.sets.owners().iter().copied().zip(names.moves.iter().copied()).collect();
                (logic, names, facts, moves)
            });
            assert!(
                phase.facts.iter().zip(&sides[1].2).all(|(known, holds)| known.is_none_or(|known| known == *holds)),
                "seed {seed}"
            );
            let [wanted, found] = sides.each_ref().map(|(logic, names, facts, moves)| {
                let terminal = logic.evaluate(facts, &[]).holds(logic.outputs.terminal);
                (
                    terminal,
                    holding(logic, facts, &[], &logic.outputs.legal, moves),
                    holding(logic, facts, &[], &logic.outputs.goals, &names.goals),
                )
            });
            assert_eq!(found, wanted, "seed {seed}");
            let choose = |role| {
                rng.choose(&wanted.1.iter().filter(|action| action.0 == role).collect::<Vec<_>>())
                    .map(|action| **action)
            };
            let Some(joint) = before.logic.sets.roles().map(choose).collect::<Option<Vec<_>>>().filter(|_| !wanted.0)
            else {
                break;
            };
            let [wanted, found] = sides.map(|(logic, names, facts, moves)| {
                let joint: Vec<MoveId> =
                    (0..moves.len()).filter(|&action| joint.contains(&moves[action])).map(MoveId::new).collect();
                holding(logic, &facts, &joint, &logic.outputs.next, &names.facts)
            });
            assert_eq!(found, wanted, "seed {seed}");
            state = wanted;
        }
    }
    assert!(with_phases > 30, "only {with_phases} sheets have phases");
}

#[test]
fn a_turn_cycle_of_any_length_is_found() {
    for roles in [2, 3, 5, 11] {
        let seats: String =
            (0..roles).map(|seat| format!("(role r{seat}) (after r{seat} r{})", (seat + 1) % roles)).collect();
        let text = format!(
            "{seats} (init (turn r0)) (spot a) (spot b) (spot c)
            (<= (next (turn ?q)) (true (turn ?p)) (after ?p ?q))
            (<= (legal ?p (take ?s)) (true (turn ?p)) (spot ?s) (not (true (held ?p ?s))))
            (<= (legal ?p wait) (role ?p) (not (true (turn ?p))))
            (<= (next (held ?p ?s)) (or (true (held ?p ?s)) (does ?p (take ?s))))
            (<= terminal (true (held ?p a)) (true (held ?p b)))"
        );
        assert_eq!(phased(&text).phases.len(), roles);
    }
}

#[test]
fn a_cell_holds_one_piece_only_if_the_rules_see_to_it() {
    let rules = |condition: &str| {
        format!(
            "(role solo) (spot 1) (spot 2) (colour red) (colour blue) (init (step 0)) (succ 0 1) (succ 1 2) (succ 2 3)
            (<= (taken ?s) (true (cell ?s ?c)))
            (<= (legal solo (put ?s ?c)) (spot ?s) (colour ?c) {condition})
            (<= (next (cell ?s ?c)) (or (true (cell ?s ?c)) (does solo (put ?s ?c))))
            (<= (next (step ?n)) (true (step ?m)) (succ ?m ?n))
            (<= terminal (true (step 3)))
            (<= (goal solo 10) (true (cell ?s red)) (true (cell ?s blue)))
            (<= (goal solo 20) (true (cell 1 ?c)) (true (cell 2 ?c)))
            (<= (goal solo 30) (true (step 1)) (true (step 3)))"
        )
    };
    for (condition, possible) in [("(not (taken ?s))", [false, true, false]), ("", [true, true, false])] {
        let game = phased(&rules(condition));
        let is_possible = |goal: usize| game.phases.iter().any(|phase| phase.logic.outputs.goals[goal] != Lit::FALSE);
        assert_eq!([0, 1, 2].map(is_possible), possible, "{condition}");
    }
}

#[test]
fn moves_that_share_a_place_are_never_legal_together() {
    let sheets = (0..300).map(random_sheet).chain([crate::testing::PIECES.to_owned()]);
    let mut shared = 0;
    for (text, seed) in sheets.zip(0..) {
        let (game, mut rng) = (phased(&text), Rng::new(seed));
        let mut facts = game.initial.clone();
        for phase in (0..game.phases.len()).cycle().take(40) {
            let (logic, mut joint) = (&game.phases[phase].logic, Vec::new());
            let values = logic.evaluate(&facts, &[]);
            let is_legal = |action: MoveId| values.holds(logic.outputs.legal[action]);
            for (role, places) in logic.sets.roles().zip(game.alternatives(phase)) {
                let mut moves: Vec<MoveId> = places.iter().flatten().map(|&(action, _)| action).collect();
                moves.sort_unstable();
                assert_eq!(moves, logic.sets.possible(role), "seed {seed}");
                for place in places.iter().filter(|place| place.len() > 1) {
                    let holds = |fact: Option<FactId>| facts[fact.unwrap().index()];
                    assert!(place.iter().filter(|&&(_, fact)| holds(fact)).count() <= 1, "seed {seed}");
                    assert!(place.iter().all(|&(action, fact)| holds(fact) || !is_legal(action)), "seed {seed}");
                    shared += 1;
                }
                moves.retain(|&action| is_legal(action));
                joint.extend(rng.choose(&moves));
            }
            if values.holds(logic.outputs.terminal) || joint.len() < game.names.roles.len() {
                break;
            }
            let values = logic.evaluate(&facts, &joint);
            facts = logic.outputs.next.iter().map(|&lit| values.holds(lit)).collect();
        }
    }
    assert!(shared > 100, "{shared}");
}

#[test]
fn facts_on_a_diagonal_take_a_bit_each() {
    let numbers: String = (0..2_000).map(|number| format!("(number {number})")).collect();
    let rules = "(role solo) (legal solo a) (legal solo b) (<= terminal (true (at 0 0)))
        (<= (pair ?n ?n) (number ?n) (not (true (at ?n ?n))) (does solo a))
        (<= (next (at ?n ?n)) (pair ?n ?n))";
    let compilation = Sheet::parse("test.kif", &format!("{rules}{numbers}")).unwrap().compile().unwrap();
    assert_eq!(compilation.stats().state_words, 2_000_usize.div_ceil(64));
}

#[test]
fn scattered_facts_do_not_spread_over_mostly_empty_planes() {
    let pairs: String = (0..1_800).map(|number| format!("(pair {} {number})", number * 7 % 100)).collect();
    let pairs = pairs + &(0..99).map(|number| format!("(succ {number} {})", number + 1)).collect::<String>();
    let rules = "(role solo) (legal solo a) (legal solo b) (<= terminal (true (at 0 0)))
        (<= (next (at ?x ?y)) (pair ?x ?y) (not (true (at ?x ?y))) (does solo a))";
    let compilation = Sheet::parse("test.kif", &format!("{rules}{pairs}")).unwrap().compile().unwrap();
    assert!(compilation.stats().state_words <= 1_800 / 4 + 16, "{}", compilation.stats());
}

#[test]
fn set_operations_agree_with_every_joint_move() {
    const MOVES: [u32; 2] = [130, 4];
    let mut rng = Rng::new(3);
    let owners: Vec<Role> = (0..2).flat_map(|role| vec![Role::new(role); MOVES[role] as usize]).collect();
    for _ in 0..150 {
        let mut sets = MoveSets::new(2, owners.clone(), |_| true);
        let mut condition = || {
            let (density, range) = (
                rng.fraction(),
                [0..MOVES[0], MOVES[0]..MOVES[0] + MOVES[1], 0..MOVES[0] + MOVES[1]][rng.below(3)].clone(),
            );
            sets.any_of(&range.filter(|_| rng.fraction() < density).collect::<Vec<_>>()).negated_if(rng.below(3) == 0)
        };
        let lits: Vec<Lit> = (0..4).map(|_| condition()).filter(|lit| lit.set().is_some()).collect();
        let (any, all) = (sets.or(&lits), sets.and(&lits));
        for joint in (0..MOVES[0]).flat_map(|first| (0..MOVES[1]).map(move |second| [first, MOVES[0] + second])) {
            let is_played = |set| joint.iter().any(|action| sets.members(set).contains(action));
            let holds = |lit: &Lit| matches!(lit.subject(), Subject::Moves(set) if is_played(set)) != lit.is_negated();
            assert_eq!(
                (any.iter().any(holds), all.iter().all(holds)),
                (lits.iter().any(holds), lits.iter().all(holds))
            );
        }
    }
}
