use std::collections::BTreeSet;
use std::time::Instant;

use ggp_compiler::view::GroundRules;
use ggp_compiler::{Allowance, ErrorKind, Sheet};
use ggp_runtime::{Engine, Game, Rng, Role};

use crate::bundled;

/// Plays one random match, and compares every root at every step.
fn follow(rules: &GroundRules, game: &dyn Game) {
    let (mut machine, mut rng) = (game.machine(), Rng::new(1));
    let mut state: Vec<bool> = rules.facts().iter().map(|fact| fact.initial).collect();
    loop {
        let holding = rules.facts().iter().zip(&state).filter(|(_, holds)| **holds).map(|(fact, _)| fact.term.clone());
        assert_eq!(holding.collect::<BTreeSet<_>>(), game.fact_terms(machine.state()).into_iter().collect());
        let values = rules.evaluate(|fact| state[fact], &[]);
        assert_eq!(rules.terminal().holds(&values), machine.is_terminal());
        if machine.is_terminal() {
            let goals = rules.goals().iter().filter(|goal| goal.holds.holds(&values));
            let expected: Vec<_> = Role::all(rules.role_count()).map(|role| (role, machine.goal(role))).collect();
            return assert_eq!(goals.map(|goal| (goal.role, goal.value)).collect::<Vec<_>>(), expected);
        }
        let (mut joint, mut played) = (Vec::new(), Vec::new());
        for role in Role::all(rules.role_count()) {
            let legal: Vec<_> = rules.moves_of(role).filter(|&it| rules.moves()[it].legal.holds(&values)).collect();
            assert_eq!(legal.len(), machine.legal(role).len());
            let action = *rng.choose(machine.legal(role)).unwrap();
            let name = game.move_name(role, action).unwrap();
            played.push(legal.into_iter().find(|&it| rules.moves()[it].term == name).unwrap());
            joint.push(action);
        }
        let values = rules.evaluate(|fact| state[fact], &played);
        state = rules.facts().iter().map(|fact| fact.next.holds(&values)).collect();
        machine.advance(&joint);
    }
}

#[test]
fn ground_rules_agree_with_the_interpreter() {
    for name in ["tictactoe", "breakthrough", "hex", "light-cycles", "nim", "prisoners-dilemma"] {
        let sheet = bundled(name);
        let rules = sheet.ground_rules(&Allowance::new()).unwrap();
        assert_eq!(rules.cycles().is_empty(), name != "hex");
        follow(&rules, &*sheet.load(Some(Engine::Interpreter)).unwrap());
    }
}

#[test]
fn moves_have_the_numbers_of_the_tape_and_atoms_their_terms() {
    let sheet = bundled("connect-four");
    let (rules, game) = (sheet.ground_rules(&Allowance::new()).unwrap(), sheet.load(None).unwrap());
    assert!(rules.moves().iter().all(|it| game.move_term(it.role, it.action).as_ref() == Some(&it.term)));
    let terms: Vec<_> = rules.cone([rules.terminal()]).into_iter().filter_map(|node| rules.term(node)).collect();
    assert!(["(four red)", "(cell 1 1 red)"].iter().all(|term| terms.iter().any(|it| it == term)));
    assert!(!terms.iter().any(|term| term.starts_with("(control")));
}

#[test]
fn grounding_keeps_to_its_work_and_its_deadline() {
    for allowance in [Allowance::new().with_work(1000), Allowance::new().with_deadline(Instant::now())] {
        assert_eq!(bundled("hex").ground_rules(&allowance).err().unwrap().kind(), ErrorKind::Limit);
    }
}

#[test]
fn first_order_views_need_no_grounding() {
    let rules = "(role r) (init (at 1 1)) (after 1 2) (<= (before ?b ?a) (after ?a ?b)) (legal r go) (goal r 0)
        (<= (next (at ?y ?y)) (true (at ?x ?x)) (before ?y ?x)) (<= terminal (true (at ?z ?z)) (not (true (at 1 ?z))))";
    let sheet = Sheet::parse("test.kif", rules).unwrap();
    let relations = sheet.static_relations(&Allowance::new()).unwrap();
    assert_eq!(relations.iter().find(|relation| relation.name == "before").unwrap().rows, [["2", "1"]]);
}
