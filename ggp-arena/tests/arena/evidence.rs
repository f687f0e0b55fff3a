//! What a series is evidence of: repeats, openings, start clocks and agents that fall short.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use ggp_arena::{Entrant, Match, MatchError, Pace, Player, Record, Series, Settings};
use ggp_compiler::Sheet;
use ggp_runtime::search::FirstLegal;
use ggp_runtime::{Agent, Declined, Engine, Limits, Move, Observation, Role, Start};

use crate::mock::Mock;
use crate::spy::Diary;
use crate::{bundled, game};

/// `a` calls a side, and wins with `heads`.
pub const CALL: &str = "(role a) (role b) (legal a heads) (legal a tails) (legal b wait)
    (<= (next (called ?side)) (does a ?side)) (<= terminal (true (called ?side)))
    (<= (goal a 100) (true (called heads))) (<= (goal a 0) (true (called tails)))
    (<= (goal b 0) (true (called heads))) (<= (goal b 100) (true (called tails)))";

/// It plays the first legal move, and says of itself what a test wants.
#[derive(Default)]
pub struct Claiming {
    pub agent: FirstLegal,
    pub is_deterministic: bool,
    pub shortfall: Option<String>,
}

impl Agent for Claiming {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        self.agent.start(start)
    }

    fn observe(&mut self, observation: Observation<'_>) {
        self.agent.observe(observation);
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        self.agent.choose(limits)
    }

    fn is_deterministic(&self) -> bool {
        self.is_deterministic
    }

    fn shortfall(&self) -> Option<String> {
        self.shortfall.clone()
    }
}

fn first_legal(is_deterministic: bool) -> Entrant {
    Entrant::new("first", move || Claiming { is_deterministic, ..Claiming::default() })
}

fn with_opening(length: usize) -> Settings {
    let mut settings = Settings::new(Pace::Playouts(1));
    settings.opening = length;
    settings
}

fn play(series: &mut Series, matches: usize) -> Vec<Record> {
    (0..matches).map(|_| series.play_match().unwrap()).collect()
}

fn opening(record: &Record) -> Vec<Move> {
    record.steps[..record.opening_length].iter().flatten().map(|play| play.action).collect()
}

#[test]
fn repeats_narrow_no_interval_whether_or_not_the_agents_say_that_they_use_no_chance() {
    let sure = CALL.replace("(goal b 0)", "(goal b 100)").replace("(goal a 0)", "(goal a 100)");
    for says in [true, false] {
        let mut series = Series::new(game(&sure), [first_legal(says), first_legal(says)], with_opening(0), 1).unwrap();
        play(&mut series, 40);
        let standing = &series.standings()[0];
        assert_eq!((standing.goals.len(), standing.distinct(), standing.counted()), (40, 2, 2));
        // Clopper and Pearson's lower limit for two successes in two trials is 0.1581.
        assert!((standing.ci95() - 84.19).abs() < 0.01);
    }
}

#[test]
fn repeats_by_chance_all_count() {
    let dice = CALL.replace("(role a)", "(role random)").replace(" a ", " random ");
    let random = || "random".parse::<Entrant>().unwrap();
    for (rules, players, distinct) in
        [(CALL, vec![random(), first_legal(true)], 3), (&dice, vec![first_legal(true)], 2)]
    {
        let mut series = Series::new(game(rules), players, with_opening(0), 1).unwrap();
        play(&mut series, 100);
        let standing = &series.standings()[0];
        assert_eq!((standing.distinct(), standing.counted()), (distinct, 100));
        assert!(standing.ci95() < 10.1, "{standing:?}");
    }
}

#[test]
fn every_seating_of_a_round_has_the_same_opening_and_is_one_observation() {
    let mut series =
        Series::new(bundled("tictactoe"), [first_legal(true), first_legal(true)], with_opening(6), 1).unwrap();
    let records = play(&mut series, 20);
    assert!(records.chunks(2).all(|round| opening(&round[0]) == opening(&round[1])));
    assert!(records.iter().all(|record| record.opening_length == 6 && record.steps.len() > 6));
    assert_eq!(records.iter().map(opening).collect::<HashSet<_>>().len(), 10);
    // Twins share each round evenly. Clopper and Pearson's upper limit for no exception in ten trials is 0.3085.
    let standing = &series.standings()[0];
    assert_eq!((standing.mean_goal(), standing.distinct()), (50.0, 20));
    assert!((standing.ci95() - 50.0 * 0.3085).abs() < 0.01);
}

#[test]
fn a_seed_gives_the_same_opening_on_every_engine() {
    let names = |engine| {
        let game = Sheet::parse("nim.kif", ggp_games::find("nim").unwrap().rules).unwrap().load(Some(engine)).unwrap();
        let mut contest = Match::start(game, vec![Player::Human; 2], with_opening(2), 7).unwrap();
        let any = (Role::new(0), contest.position().legal(Role::new(0))[0]);
        assert_eq!(contest.step(&[any]), Err(MatchError::InOpening));
        (0..2).for_each(|_| contest.step(&[]).unwrap());
        let mut facts = contest.position().facts();
        facts.sort_unstable();
        facts
    };
    assert_eq!(names(Engine::Tape), names(Engine::Interpreter));
}

#[test]
fn an_opening_that_leaves_nothing_to_play_is_refused() {
    let start = |settings| Match::start(bundled("tictactoe"), vec![Player::Human; 2], settings, 1).err();
    assert!(matches!(start(with_opening(9)), Some(MatchError::NoOpening { length: 9, .. })));
    assert_eq!(start(with_opening(10_000)), Some(MatchError::OpeningTooLong(10_000)));
}

#[test]
fn in_a_hidden_game_an_agent_is_shown_its_percepts_of_the_opening() {
    let diary = Diary::default();
    let players = vec![first_legal(true).into(), diary.entrant(false).into()];
    let mut contest = Match::start(bundled("kuhn-poker"), players, with_opening(2), 1).unwrap();
    let (role, mut seen) = (contest.position().game().player_roles()[1], Vec::new());
    for step in 0..2 {
        contest.step(&[]).unwrap();
        let action = contest.position().move_name(role, contest.steps()[step][role.index()].action);
        seen.push([vec![action], contest.position().percept_names(role)].concat().join(" "));
    }
    contest.play_out().unwrap();
    assert_eq!(diary.words()[2..5], [&*seen[0], &*seen[1], "choose"]);
    assert!(contest.steps().iter().flatten().all(|play| play.lapse.is_none()));
}

#[test]
fn a_remote_player_is_told_the_opening_and_its_answers_to_it_are_set_aside() {
    let mock = Mock::playing(|| Some("defect".to_owned()));
    let mut settings = with_opening(8).with_remote_clocks(Duration::from_secs(60), Duration::from_secs(60));
    settings.max_steps = 9;
    let players = vec![mock.player.clone(), first_legal(true).into()];
    let mut contest = Match::start(bundled("prisoners-dilemma"), players, settings, 1).unwrap();
    contest.play_out().unwrap();
    let name = |step: usize, role| contest.position().move_name(Role::new(role), contest.steps()[step][role].action);
    let told: Vec<_> = (0..8).map(|step| format!("(PLAY ID ({} {}))", name(step, 0), name(step, 1))).collect();
    assert_eq!(mock.heard_after_start()[1..9], told);
    assert!((0..8).any(|step| name(step, 0) == "cooperate") && name(8, 0) == "defect");
}

#[test]
fn beside_playouts_the_start_has_the_count_or_else_the_start_clock() {
    for (clock, limits) in [(None, "time: None, playouts: Some(1)"), (Some(60), "time: Some(60s), playouts: None")] {
        let (diary, mut settings) = (Diary::default(), with_opening(0));
        settings.start_clock = clock.map(Duration::from_secs);
        let players = vec![diary.entrant(false).into(), first_legal(true).into()];
        Match::start(game(CALL), players, settings, 1).unwrap().play_out().unwrap();
        let notes = diary.notes();
        assert!(notes[1].contains(limits) && notes[2].contains("time: None, playouts: Some(1)"), "{notes:?}");
    }
}

#[test]
fn a_shortfall_is_in_every_record_and_is_noticed_once() {
    let made = AtomicUsize::new(0);
    let idle = Entrant::new("idle", move || Claiming {
        shortfall: Some(format!("it learned from {} matches", made.fetch_add(1, Ordering::Relaxed))),
        ..Claiming::default()
    });
    let mut series = Series::new(game(CALL), [idle, first_legal(true)], with_opening(0), 1).unwrap();
    assert_eq!(play(&mut series, 2)[1].shortfalls, [(Role::new(1), "it learned from 1 matches".to_owned())]);
    let notices: Vec<_> = series.notices().iter().map(ToString::to_string).collect();
    assert_eq!(notices, ["`idle` fell short: it learned from 0 matches"]);
}

/// The scores come from a table, and neither is valid.
pub const TAKE: &str = "(role p) (worth small -5) (worth big 150) (<= (legal p (take ?x)) (worth ?x ?v))
    (<= (next (has ?x)) (does p (take ?x))) (<= terminal (true (has ?x)))
    (<= (goal p ?v) (true (has ?x)) (worth ?x ?v))";

#[test]
fn an_invalid_score_counts_as_the_nearest_valid_one_and_is_noticed_once() {
    let mut series = Series::new(game(TAKE), ["random".parse::<Entrant>().unwrap()], with_opening(0), 1).unwrap();
    let faults: HashSet<_> = play(&mut series, 20).iter().map(|it| (it.goals[0], it.faults[0].to_string())).collect();
    let fault = |value, goal| {
        let cause = format!("the rule at test.kif:3:5 gives `p` the score `{value}`");
        (goal, format!("{cause}, which is not a whole number from 0 to 100; it counts as {goal}"))
    };
    assert_eq!(faults, HashSet::from([fault(150, 100), fault(-5, 0)]));
    assert_eq!(series.notices().len(), 1);
}
