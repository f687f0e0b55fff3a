//! What is called solved holds at the ends that random play hardly ever reaches, too.

use std::sync::Arc;

use ggp_agents::{LinearProgram, SymbolicSolution};
use ggp_analysis::prove_constant_sum;
use ggp_runtime::search::{Budget, Cfr, DEFAULT_MEMORY, Solver};
use ggp_runtime::{Game, Limits, Position, Rng, Role, Start};

use crate::graph::{Graph, Node, Shape};
use crate::support::{PENNIES, agent, bundled, load, started};

/// The first role stays, for 50 each, or enters. The second then stops, for 40 and 60, or keys in 7 four times.
fn lock(opened: &str) -> Arc<dyn Game> {
    let digits: String = (0..10).map(|digit| format!("(digit {digit})")).collect();
    load(&format!(
        "(role a) (role b) (init (at start)) {digits} (succ k1 k2) (succ k2 k3) (succ k3 k4) (succ k4 open)
        (<= (legal a stay) (true (at start))) (<= (legal a enter) (true (at start)))
        (<= (legal b noop) (true (at start))) (<= (legal a noop) (not (true (at start))))
        (<= (legal b (key ?d)) (digit ?d) (not (true (at start))))
        (<= (next (at home)) (does a stay)) (<= (next (at k1)) (does a enter))
        (<= (next (at ?y)) (true (at ?x)) (succ ?x ?y) (does b (key 7)))
        (<= (next (at stopped)) (does b (key ?d)) (distinct ?d 7))
        (end home 50 50) (end stopped 40 60) (end open {opened}) (<= terminal (true (at ?x)) (end ?x ?a ?b))
        (<= (goal a ?a) (true (at ?x)) (end ?x ?a ?b)) (<= (goal b ?b) (true (at ?x)) (end ?x ?a ?b))"
    ))
}

fn ample() -> Budget {
    Budget::new(&Limits::playouts(10_000_000))
}

#[test]
fn a_rare_end_with_another_sum_decides_the_value() {
    let game = lock("90 100");
    assert_eq!(ggp_agents::solver(&game).solve(game.initial(), &mut ample()).unwrap().values, [90.0, 100.0]);
    let mut agent = started("default", &game, 0, 0);
    let chosen = agent.choose(&Limits::default()).unwrap();
    assert_eq!(game.move_name(Role::new(0), chosen).unwrap(), "enter");
    assert_eq!((agent.report().values, agent.report().solved), (vec![90.0, 100.0], true));
}

#[test]
fn no_count_makes_default_call_a_presumed_value_solved() {
    let game = lock("90 100");
    for count in (10..1_000).step_by(10) {
        let mut agent = started("default", &game, 0, 0);
        agent.choose(&Limits::playouts(count));
        let report = agent.report();
        assert!(!report.solved || report.values == [90.0, 100.0], "{count}: {report:?}");
    }
}

#[test]
fn no_search_calls_a_value_solved_that_a_pruned_end_refutes() {
    let game = lock("90 100");
    for (spec, seed) in
        ["alphabeta", "mtdf", "minimax", "mcts:solver=true"].into_iter().flat_map(|it| [(it, 0), (it, 1)])
    {
        let mut agent = started(spec, &game, 0, seed);
        agent.choose(&Limits::default());
        let report = agent.report();
        assert!(!report.solved || report.values == [90.0, 100.0], "{spec}: {report:?}");
    }
}

#[test]
fn one_end_with_another_sum_is_never_pruned_away() {
    for seed in 0..200 {
        // No role can get 100, and no two ends are alike, so best play is unique.
        let (mut rng, mut scores) = (Rng::new(seed), Vec::from_iter(1..90));
        rng.shuffle(&mut scores);
        let shape = Graph::random(Shape::DUEL, seed);
        let odd_one = shape.nodes.len() - 1 - rng.below(12);
        let nodes = shape.nodes.iter().zip(scores).enumerate().map(|(index, (node, score))| Node {
            moves: node.moves.clone(),
            children: node.children.clone(),
            goals: if index == odd_one { vec![95, 95] } else { vec![score, 90 - score] },
        });
        let graph = Graph::new(nodes.collect());
        assert_eq!(Solver::new(&graph).solve(&[0], &mut ample()).unwrap().values, graph.values(0), "seed {seed}");
    }
}

#[test]
fn a_small_constant_sum_has_its_mixed_value() {
    let end = |first: u8| Node { moves: vec![1, 1], children: Vec::new(), goals: vec![first, 30 - first] };
    let root = Node { moves: vec![2, 2], children: vec![1, 2, 2, 1], goals: vec![0, 0] };
    let pennies = Graph::new(vec![root, end(30), end(0)]);
    assert_eq!(Solver::new(&pennies).solve(&[0], &mut ample()).unwrap().values, [15.0, 15.0]);
}

#[test]
fn the_rules_prove_a_constant_sum_only_where_there_is_one() {
    let prove = |game: Arc<dyn Game>| prove_constant_sum(&*game, &Limits::default());
    for name in ["tictactoe", "connect-four", "nim"] {
        assert_eq!(prove(bundled(name)), Some(100), "{name}");
    }
    assert_eq!([prove(lock("10 90")), prove(lock("90 100"))], [Some(100), None]);
    assert_eq!(prove(bundled("prisoners-dilemma")), None);
}

/// The sums at the ends of all matches, those included in which a role is left without a move.
fn sums(position: &Position) -> Vec<u8> {
    let [first, second] = [0, 1].map(|role| position.legal(Role::new(role)).to_vec());
    if position.is_terminal() || first.is_empty() || second.is_empty() {
        return vec![position.goals().iter().sum()];
    }
    let joints = first.iter().flat_map(|&one| second.iter().map(move |&other| [one, other]));
    let after = joints.flat_map(|joint| {
        let mut next = position.clone();
        next.play(&joint).unwrap();
        sums(&next)
    });
    after.collect()
}

#[test]
fn a_proved_sum_is_the_sum_at_every_end_of_random_sheets() {
    let mut proofs = 0;
    for seed in 0..60 {
        let mut rng = Rng::new(seed);
        let mut rules = String::from(
            "(role a) (role b) (init (at 0)) (legal b wait) (<= (legal a (go ?q)) (true (at ?p)) (arc ?p ?q))
            (<= (next (at ?q)) (does a (go ?q))) (<= terminal (true (at 9)))
            (<= (goal ?r ?v) (true (at ?p)) (pays ?p ?r ?v))",
        );
        for place in 0..10 {
            for _ in 0..if place == 9 || place > 0 && rng.below(5) == 0 { 0 } else { 2 } {
                rules += &format!("(arc {place} {})", place + 1 + rng.below((9 - place).min(3)));
            }
            let score = rng.below(90);
            rules += &format!("(pays {place} a {score}) (pays {place} b {})", 90 - score + rng.below(5) / 4);
        }
        let game = load(&rules);
        if let Some(sum) = prove_constant_sum(&*game, &Limits::default()) {
            assert!(sums(&Position::new(game)).iter().all(|&found| found == sum), "seed {seed}");
            proofs += 1;
        }
    }
    assert!((20..60).contains(&proofs), "{proofs} proofs");
}

#[test]
fn a_proof_of_the_sum_saves_states_and_changes_no_value() {
    // Three cells in a row of twelve win. That is worth only 90, so no score ends a search by itself.
    let cells = (0..12).map(|cell| format!("(cell {cell}) (next_to {cell} {})", cell + 1)).collect::<String>();
    let game = load(&format!(
        "(role x) (role o) (rival x o) (rival o x) (init (turn x)) {cells}
        (<= (taken ?c) (true (has ?r ?c))) (<= (free ?c) (cell ?c) (not (taken ?c))) (<= open (free ?c))
        (<= (legal ?r (mark ?c)) (true (turn ?r)) (free ?c)) (<= (legal ?r wait) (true (turn ?s)) (rival ?r ?s))
        (<= (next (has ?r ?c)) (does ?r (mark ?c))) (<= (next (has ?r ?c)) (true (has ?r ?c)))
        (<= (next (turn ?r)) (true (turn ?s)) (rival ?r ?s))
        (<= (row ?r) (true (has ?r ?a)) (next_to ?a ?b) (true (has ?r ?b)) (next_to ?b ?c) (true (has ?r ?c)))
        (<= terminal (row ?r)) (<= terminal (not open))
        (<= (goal ?r 90) (row ?r)) (<= (goal ?r 10) (rival ?r ?s) (row ?s))
        (<= (goal ?r 50) (role ?r) (not (row x)) (not (row o)))"
    ));
    let [plain, helped] = [Solver::new(&*game), ggp_agents::solver(&game)].map(|mut solver| {
        let mut budget = ample();
        (solver.solve(game.initial(), &mut budget).unwrap().values, budget.spent())
    });
    assert_eq!((&plain.0[..], &helped.0[..]), (&[50.0, 50.0][..], &[50.0, 50.0][..]));
    assert!(2 * helped.1 < plain.1, "{} states with the proof, and {} without", helped.1, plain.1);
}

#[test]
fn alpha_beta_does_not_call_a_mere_guarantee_solved() {
    let is_solved = |game: &Arc<dyn Game>| {
        let mut agent = started("alphabeta", game, 0, 0);
        agent.choose(&Limits::playouts(1_000_000));
        agent.report().solved
    };
    let end = |goals: [u8; 2]| Node { moves: vec![1, 1], children: Vec::new(), goals: goals.into() };
    let root = Node { moves: vec![2, 1], children: vec![1, 2], goals: vec![0, 0] };
    let shared = Graph::new(vec![root, end([60, 60]), end([20, 20])]).game();
    assert_eq!([bundled("tictactoe"), load(PENNIES), shared].each_ref().map(is_solved), [true, false, false]);
}

#[test]
fn an_invalid_score_stops_every_solver_and_no_agent() {
    for others in ["", "(role q)", "(role random)"] {
        let game = load(&format!(
            "(role p) {others} (init start) (worth small 10 90) (worth big 150 0) (<= terminal (true (has ?x)))
            (<= (goal p ?v) (true (has ?x)) (worth ?x ?v ?w))
            (<= (goal ?r ?w) (role ?r) (distinct ?r p) (true (has ?x)) (worth ?x ?v ?w))
            (<= (legal ?r wait) (role ?r) (distinct ?r p)) (<= (legal p (want ?x)) (true start) (worth ?x ?v ?w))
            (<= (legal p take) (true (wants ?x))) (<= (next (wants ?x)) (does p (want ?x)))
            (<= (next (has ?x)) (true (wants ?x)))"
        ));
        let limits = Limits::playouts(100_000);
        let mut errors = vec![
            Solver::new(&*game).solve(game.initial(), &mut ample()).unwrap_err().describe(&*game),
            Cfr::new().solve(&*game, &limits).unwrap_err().to_string(),
            LinearProgram::new().solve(&*game, &limits).unwrap_err().to_string(),
        ];
        let mut specs = vec!["default", "equilibrium"];
        if game.chance().is_none() {
            errors
                .push(SymbolicSolution::new(&game, game.initial(), &limits, DEFAULT_MEMORY).err().unwrap().to_string());
            specs.push("gamer");
        }
        assert!(errors.iter().all(|error| error.contains("`150`") && error.contains("test.kif:2:")), "{errors:?}");
        for spec in specs {
            let mut agent = agent(spec);
            agent.start(&Start::new(Arc::clone(&game), Role::new(0)).with_limits(limits.clone())).unwrap();
            let chosen = agent.choose(&limits).unwrap();
            assert_eq!(game.move_name(Role::new(0), chosen).unwrap(), "(want big)", "{spec} with {others}");
        }
    }
}
