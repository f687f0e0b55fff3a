//! A setting has its effect, or is refused in words.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ggp_agents::{Registry, Spec};
use ggp_runtime::search::{
    AlphaBeta, Auto, Constant, Cutoff, Evaluator, LanePlayouts, Mast, Mcts, Puzzle, PuzzleMethod,
};
use ggp_runtime::{Agent, Declined, Limits, Machine, Observation, Position, Rng, Role, Start, Stop};

use crate::support::{agent, bundled};

fn start(name: &str) -> Start {
    Start::new(bundled(name), Role::new(0))
}

#[test]
fn a_depth_is_reached_unless_a_limit_is_set() {
    let depth = |limits: Limits| {
        let mut agent = AlphaBeta::new().with_depth(10);
        agent.start(&start("connect-four")).unwrap();
        agent.choose(&limits);
        agent.report().depth.unwrap()
    };
    assert_eq!(depth(Limits::default()), 10);
    assert_eq!(depth(Limits::default().or_default_count().with_stop(Stop::new())), 10);
    assert!(depth(Limits::playouts(1_000)) < 10);
}

#[test]
fn the_strongest_agent_plays_by_an_evaluator_that_it_is_given_or_says_that_it_cannot() {
    let mut agent = Auto::new().with_evaluator(|| |_: &mut dyn Machine, _: Role| 12.5);
    agent.start(&start("connect-four")).unwrap();
    agent.choose(&Limits::playouts(10));
    assert_eq!((agent.report().values, agent.shortfall()), (vec![12.5, 87.5], None));
    agent.start(&start("kuhn-poker")).unwrap();
    assert!(agent.shortfall().unwrap().contains("evaluator was not used"));
}

#[test]
fn tree_search_asks_its_evaluator_without_a_cut_off() {
    let mut agent = Mcts::new().with_evaluator(|_: &mut dyn Machine, role: Role| [75.0, 12.5][role.index()]);
    agent.start(&start("connect-four")).unwrap();
    agent.choose(&Limits::playouts(50));
    assert_eq!((agent.report().values, agent.shortfall()), (vec![75.0, 12.5], None));
}

#[test]
fn parts_that_would_go_unused_are_declined() {
    let refusal = |mut agent: Box<dyn Agent>| agent.start(&start("eight-puzzle")).unwrap_err().to_string();
    assert!(refusal(Box::new(Mcts::new().with_evaluator(Constant).with_cutoff(Cutoff::Never))).contains("never"));
    let in_lanes = || Mcts::new().with_lanes(LanePlayouts::new());
    assert!(refusal(Box::new(in_lanes().with_evaluator(Constant))).contains("in lanes"));
    assert!(refusal(Box::new(in_lanes().with_policy(Mast::gibbs(0.1)))).contains("in lanes"));
    assert!(refusal(Box::new(Puzzle::new(PuzzleMethod::Nested).with_evaluator(Constant))).contains("evaluator"));
}

#[test]
fn options_that_would_have_no_effect_are_refused() {
    let error = |text: &str| text.parse::<Spec>().err().map(|error| error.to_string());
    assert_eq!(
        error("mcts:epsilon=0.2").unwrap(),
        "the option `epsilon` of `mcts` has an effect only with `policy=mast` or `policy=ngrams`"
    );
    for text in ["mcts:steps=5", "mcts:each=8", "mcts:lanes=true,decisive=wins", "mtdf:table=false,memory=9"] {
        assert!(error(text).unwrap().contains("has an effect only with"), "{text}");
    }
    for name in ["alphabeta:", "montecarlo:", "puzzle:", "chinook:", "default:level=2,"] {
        assert!(error(&format!("{name}threads=2")).is_some(), "{name}");
    }
    for text in ["mcts:epsilon=0.2,policy=mast", "mcts:steps=20", "alphabeta:threads=1", "default:threads=2"] {
        assert_eq!(error(text), None);
    }
}

#[test]
fn an_estimate_off_the_scale_is_a_shortfall_of_that_match() {
    for (value, text) in [(150.0, "gave 150"), (-1.0, "gave -1"), (f32::NAN, "gave NaN")] {
        let evaluator = move |_: &mut dyn Machine, _: Role| value;
        let agents: [Box<dyn Agent>; 3] = [
            Box::new(AlphaBeta::new().with_evaluator(evaluator)),
            Box::new(Mcts::new().with_evaluator(evaluator)),
            Box::new(Puzzle::new(PuzzleMethod::BestFirst).with_evaluator(evaluator)),
        ];
        for mut agent in agents {
            agent.start(&start("eight-puzzle")).unwrap();
            assert!(agent.choose(&Limits::playouts(500)).is_some());
            assert!(agent.shortfall().unwrap().contains(text), "{text}");
            agent.start(&start("eight-puzzle")).unwrap();
            assert_eq!(agent.shortfall(), None);
        }
    }
}

/// Counts its starts, and knows the game only after one.
#[derive(Clone, Default)]
struct Student {
    starts: Arc<AtomicUsize>,
    has_studied: bool,
}

impl Evaluator for Student {
    fn start(&mut self, _: &Start) -> Result<(), Declined> {
        self.starts.fetch_add(1, Ordering::Relaxed);
        self.has_studied = true;
        Ok(())
    }

    fn evaluate(&mut self, _: &mut dyn Machine, _: Role, _: &mut Rng) -> f32 {
        assert!(self.has_studied);
        50.0
    }
}

#[test]
fn an_evaluator_studies_once_for_all_threads() {
    let student = Student::default();
    let mut agent = Mcts::new().with_evaluator(student.clone());
    agent.start(&start("connect-four").with_limits(Limits::playouts(10))).unwrap();
    agent.choose(&Limits::playouts(300).with_threads(3));
    assert_eq!(student.starts.load(Ordering::Relaxed), 1);
}

#[test]
fn after_a_forced_move_no_agent_reports_on_the_position_before() {
    let start = start("tictactoe");
    for entry in Registry::default().entries() {
        let (mut agent, mut position) = (agent(entry.name), Position::new(Arc::clone(&start.game)));
        if agent.start(&start).is_err() {
            continue;
        }
        let joint = [agent.choose(&Limits::playouts(100)).unwrap(), position.legal(Role::new(1))[0]];
        position.play(&joint).unwrap();
        agent.observe(Observation::Joint(&joint));
        let (forced, report) = (agent.choose(&Limits::playouts(100)).unwrap(), agent.report());
        assert!(report.candidates.iter().all(|candidate| candidate.action == forced), "{}", entry.name);
        assert!(report.line.first().is_none_or(|joint| joint[0] == forced), "{}", entry.name);
    }
}

#[test]
fn an_agent_that_claims_to_use_no_chance_plays_alike_for_every_seed() {
    let start = start("tictactoe").with_limits(Limits::playouts(20_000));
    for (spec, is_deterministic) in [("legal", true), ("gamer", true), ("alphabeta", false), ("mtdf", false)] {
        let first_move = |seed| {
            let mut agent = agent(spec);
            agent.start(&start.clone().with_seed(seed)).unwrap();
            assert_eq!(agent.is_deterministic(), is_deterministic, "{spec}");
            agent.choose(&Limits::playouts(100))
        };
        let moves = [0, 1, 2, 3].map(first_move);
        assert_eq!(moves.iter().all(|&chosen| chosen == moves[0]), is_deterministic, "{spec}");
    }
}
