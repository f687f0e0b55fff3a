use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use ggp_arena::{Entrant, Lapse, Match, MatchError, Notice, Pace, Player, Series, Settings, SheetFault};
use ggp_runtime::search::FirstLegal;
use ggp_runtime::{Agent, Declined, Ending, Limits, Move, Observation, Role, Start};

use crate::{bundled, game};

type Twist = Arc<dyn Fn(Option<Move>, &Limits) -> Option<Move> + Send + Sync>;

/// An agent that finds a legal move, and then does something to it.
struct Twisted(FirstLegal, Twist);

impl Agent for Twisted {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        if start.game.roles().len() == 1 { Err(Declined::new("it is lonely")) } else { self.0.start(start) }
    }

    fn observe(&mut self, observation: Observation<'_>) {
        self.0.observe(observation);
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        (self.1)(self.0.choose(&Limits::default()), limits)
    }
}

fn twisted(twist: impl Fn(Option<Move>, &Limits) -> Option<Move> + Send + Sync + 'static) -> Entrant {
    let twist: Twist = Arc::new(twist);
    Entrant::new("twisted", move || Twisted(FirstLegal::default(), Arc::clone(&twist)))
}

fn named(names: &[&str]) -> Vec<Entrant> {
    names.iter().map(|name| name.parse().unwrap()).collect()
}

fn by_count() -> Settings {
    Settings::new(Pace::Playouts(30))
}

fn by_clock() -> Settings {
    Settings::new(Pace::Clocks { start: Duration::from_secs(60), play: Duration::from_millis(1) })
}

/// Two matches of the prisoner's dilemma, in which every move is a choice.
fn against_random(entrant: Entrant, mut settings: Settings) -> Series {
    settings.max_steps = 3;
    let mut series =
        Series::new(bundled("prisoners-dilemma"), vec![entrant, "random".parse().unwrap()], settings, 1).unwrap();
    for _ in 0..2 {
        assert_eq!(series.play_match().unwrap().steps.len(), 3);
    }
    series
}

#[test]
fn every_entrant_takes_every_role() {
    let game = game(
        "(role a) (role b) (role c) (<= (legal ?r go) (role ?r)) (next done) (<= terminal (true done))
                     (goal a 10) (goal b 20) (goal c 30)",
    );
    let mut series = Series::new(game, named(&["random", "legal", "uct"]), by_count(), 1).unwrap();
    (0..4).for_each(|_| drop(series.play_match().unwrap()));
    let goals: Vec<_> = series.standings().iter().map(|standing| standing.goals.clone()).collect();
    assert_eq!(goals, [[10, 20, 30, 10], [20, 30, 10, 20], [30, 10, 20, 30]]);
}

#[test]
fn a_seed_fixes_the_matches() {
    let play = |seed| {
        let mut series =
            Series::new(bundled("light-cycles"), named(&["uct", "random", "uct"]), by_count(), seed).unwrap();
        (0..4).map(|_| series.play_match().unwrap()).collect::<Vec<_>>()
    };
    let first = play(7);
    assert_eq!(first, play(7));
    assert_ne!(first[0], first[3], "the same seats, but another match");
    assert_ne!(first, play(8));
}

#[test]
fn illegal_and_missing_moves_are_replaced_and_counted() {
    for answer in [Some(Move::new(999)), None] {
        let series = against_random(twisted(move |_, _| answer), by_count());
        let counts: Vec<_> = series.standings().iter().map(|standing| (standing.illegal, standing.late)).collect();
        assert_eq!(counts, [(6, 0), (0, 0)]);
    }
}

#[test]
fn an_agent_that_overruns_its_clock_is_stopped_and_late() {
    let dawdler = twisted(|action, limits| {
        thread::sleep(limits.time.unwrap());
        while !limits.stop.as_ref().unwrap().is_raised() {
            thread::yield_now();
        }
        action
    });
    let series = against_random(dawdler, by_clock());
    let standing = &series.standings()[0];
    assert_eq!((standing.late, standing.illegal, standing.crashes), (6, 0, 0));
}

#[test]
fn a_panic_costs_one_match_and_is_reported_once() {
    let series = against_random(twisted(|_, _| panic!("out of ideas")), by_count());
    assert_eq!((series.standings()[0].crashes, series.standings()[0].illegal), (2, 6));
    let [Notice::CutOff(3), crash] = series.notices() else { panic!("{:?}", series.notices()) };
    assert_eq!(crash.to_string(), "`twisted` crashed, and random moves finished its match: out of ideas");
}

#[test]
fn an_agent_that_never_answers_is_left_behind() {
    static GATE: Mutex<()> = Mutex::new(());
    let _closed = GATE.lock();
    let mut settings = by_clock();
    settings.patience = Duration::from_millis(50);
    let series = against_random(twisted(|action, _| GATE.lock().ok().and(action)), settings);
    assert_eq!(series.standings()[0].crashes, 2);
}

#[test]
fn agents_think_one_at_a_time_and_never_about_forced_moves() {
    static THINKING: Mutex<()> = Mutex::new(());
    static ASKED: AtomicUsize = AtomicUsize::new(0);
    let agent = twisted(|action, _| {
        let _alone = THINKING.try_lock().ok()?;
        ASKED.fetch_add(1, Ordering::Relaxed);
        thread::sleep(Duration::from_millis(1));
        action
    });
    // Always taking the first cell, x completes a diagonal with the seventh mark.
    for (name, choices) in [("tictactoe", 7), ("prisoners-dilemma", 40)] {
        let record = Series::new(bundled(name), vec![agent.clone(); 2], by_count(), 1).unwrap().play_match().unwrap();
        assert_eq!(ASKED.swap(0, Ordering::Relaxed), choices);
        assert!(record.steps.iter().flatten().all(|play| play.lapse.is_none()));
    }
}

#[test]
fn faults_of_the_sheet_are_reported_once() {
    let start =
        "(role a) (role b) (legal a go) (<= (legal b go) (not (true moved))) (next moved) (goal a 30) (goal a 70)
                 (<= (goal b 5) (not (true moved)))";
    let fault = |fault: fn(String) -> SheetFault, role: &str| Notice::Fault(fault(role.to_owned()));
    for (end, ending, notices) in [
        ("(<= terminal (true never))", Ending::Stuck, vec![fault(SheetFault::NoMove, "b")]),
        (
            "(<= terminal (true moved))",
            Ending::Terminal,
            vec![fault(SheetFault::SeveralGoals, "a"), fault(SheetFault::NoGoal, "b")],
        ),
    ] {
        let mut series = Series::new(game(&format!("{start} {end}")), named(&["uct"; 2]), by_count(), 1).unwrap();
        for _ in 0..3 {
            let record = series.play_match().unwrap();
            assert_eq!((record.ending, record.goals), (ending, vec![70, 0]));
        }
        assert_eq!(series.notices(), notices);
    }
}

#[test]
fn an_agent_may_decline_a_game() {
    let error = Match::start(bundled("eight-puzzle"), vec![twisted(|action, _| action).into()], by_count(), 1).err();
    assert_eq!(error.unwrap().to_string(), "`twisted` declines this game: it is lonely");
}

#[test]
fn agents_follow_a_rewound_match() {
    let x = Role::new(0);
    let mut contest =
        Match::start(bundled("tictactoe"), vec![Player::Human, "legal".parse().unwrap()], by_count(), 1).unwrap();
    assert!(matches!(contest.step(&[]), Err(MatchError::NoMoveGiven { .. })));
    let round = |contest: &mut Match, text| {
        contest.step(&[(x, contest.position().parse_move(x, text).unwrap())]).unwrap();
        contest.step(&[]).unwrap();
        let reply = contest.steps().last().unwrap()[1];
        (contest.position().move_name(Role::new(1), reply.action), reply.lapse)
    };
    let reply = |name: &str| (name.to_owned(), None::<Lapse>);
    assert_eq!(round(&mut contest, "(mark 2 2)"), reply("(mark 1 1)"));
    assert_eq!(round(&mut contest, "(mark 1 2)"), reply("(mark 1 3)"));
    contest.rewind(2).unwrap();
    assert_eq!(round(&mut contest, "(mark 3 3)"), reply("(mark 1 2)"));
}
