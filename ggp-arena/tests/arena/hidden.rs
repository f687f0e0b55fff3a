//! The referee in games of chance and hidden information.

use std::sync::Arc;

use ggp_arena::protocol::Message;
use ggp_arena::server::Server;
use ggp_arena::{BaseRecord, Halt, Match, MatchError, Pace, Player, Series, Settings};
use ggp_compiler::Sheet;
use ggp_runtime::{Engine, Game, Position};

use crate::mock::Mock;
use crate::spy::Diary;
use crate::{bundled, game};

/// Three rounds. A coin that only `you` see decides whether `me` and chance have a choice afterwards.
const COIN: &str = "(role random) (role me) (role you) (init (round 1)) (succ 1 2) (succ 2 3) (succ 3 4)
    (<= (next (round ?n)) (true (round ?m)) (succ ?m ?n)) (<= terminal (true (round 4))) (goal me 60) (goal you 40)
    (legal random heads) (<= (legal random tails) (not (true lucky)))
    (legal me wait) (<= (legal me zap) (true lucky)) (legal you wait) (legal you yawn)
    (<= (next lucky) (does random heads))
    (<= (sees you (coin ?side)) (does random ?side)) (<= (sees me (tick ?n)) (true (round ?n)) (distinct ?n 2))";

fn settings() -> Settings {
    let minute = std::time::Duration::from_secs(60);
    Settings::new(Pace::Playouts(10)).with_remote_clocks(minute, minute)
}

fn named(name: &str) -> Player {
    name.parse().unwrap()
}

/// One step of [`COIN`], in which only `me` is left to its player.
fn toss(contest: &mut Match, side: &str, yours: &str) {
    let position = contest.position();
    let given = position.roles().step_by(2).zip([side, yours]);
    let given = Vec::from_iter(given.map(|(role, text)| (role, position.parse_move(role, text).unwrap())));
    contest.step(&given).unwrap();
}

#[test]
fn matches_that_look_the_same_give_an_agent_the_same_input() {
    for engine in [None, Some(Engine::Interpreter)] {
        let input = |side, yours| {
            let (game, diary) = (Sheet::parse("coin.kif", COIN).unwrap().load(engine).unwrap(), Diary::default());
            let mut series = Series::new(game, [diary.entrant(true).into(), named("random")], settings(), 5).unwrap();
            let mut contest = series.start_match().unwrap();
            (0..2).for_each(|_| toss(&mut contest, side, yours));
            contest.rewind(1).unwrap();
            contest.play_out().unwrap();
            series.finish_match(contest).unwrap();
            diary
        };
        let (heads, tails) = (input("heads", "wait"), input("tails", "yawn"));
        assert_eq!(heads.notes(), tails.notes());
        let (start, first) = ("me with percepts", "wait (tick 1)");
        let rest = ["choose", "wait", "choose", "wait (tick 3)"];
        assert_eq!(heads.words(), [&["new", start, "choose", first, "choose", start, first][..], &rest].concat());
    }
}

#[test]
fn matches_that_look_the_same_give_a_remote_player_the_same_bytes() {
    let mock = Mock::playing(|| Some("WAIT".to_owned()));
    let bytes = |side, yours| {
        let mut contest = Match::start(game(COIN), vec![mock.player.clone(), Player::Human], settings(), 5).unwrap();
        (0..3).for_each(|_| toss(&mut contest, side, yours));
        mock.take_bytes()
    };
    assert_eq!(bytes("heads", "wait"), bytes("tails", "yawn"));
    let turns =
        ["(PLAY ID 0 NIL NIL)", "(PLAY ID 1 wait ((tick 1)))", "(PLAY ID 2 wait ())", "(STOP ID 3 wait ((tick 3)))"];
    assert_eq!(mock.heard_after_start()[..4], turns);
}

#[test]
fn scrambling_keeps_sees_and_random_and_renames_percepts() {
    let (mock, mut settings) = (Mock::playing(|| Some("nonsense".to_owned())), settings());
    settings.scramble = true;
    Match::start(game(COIN), vec![mock.player.clone(), named("random")], settings, 5).unwrap().play_out().unwrap();
    let heard = Vec::from_iter(mock.heard().iter().map(Message::to_string));
    let tick = heard[2].rsplit_once("((").unwrap().1.strip_suffix(" 1)))").unwrap();
    assert!(["(role random)", "(sees ", &format!("({tick} ?")].iter().all(|part| heard[0].contains(part)));
    assert!(!heard.concat().contains("tick"), "{heard:?}");
}

#[test]
fn the_deal_does_not_depend_on_who_plays() {
    let deals = |players: [Player; 2]| {
        let mut series = Series::new(game(COIN), players, settings(), 3).unwrap();
        let records = (0..8).map(|_| series.play_match().unwrap());
        Vec::from_iter(records.flat_map(|record| record.steps).map(|plays| plays[0].action))
    };
    // A remote player takes no seed, and this one's moves must all be replaced.
    let local = deals([named("legal"), named("random")]);
    assert_eq!(local, deals([Mock::playing(|| Some("nonsense".to_owned())).player, named("random")]));
    assert!(local.iter().any(|&side| side != local[0]));
}

#[test]
fn chance_is_uniform_and_has_no_standing() {
    let mut series = Series::new(bundled("monty-hall"), [named("legal")], settings(), 1).unwrap();
    (0..600).for_each(|_| drop(series.play_match().unwrap()));
    let [standing] = series.standings() else { panic!("{:?}", series.standings()) };
    // `keep` sorts first, and wins one time in three. The standard error is 1.9.
    assert!((standing.mean_goal() - 33.3).abs() < 6.0, "{}", standing.mean_goal());
    assert_eq!((standing.illegal, series.notices()), (0, &[][..]));
}

#[test]
fn chance_takes_no_player() {
    let error = |game: Arc<dyn Game>, players| Match::start(game, players, settings(), 1).err().unwrap();
    assert_eq!(error(bundled("nim"), vec![Player::Chance, named("legal")]), MatchError::ChanceGiven);
    assert_eq!(
        error(game(COIN), vec![named("legal"); 3]).to_string(),
        "this game needs one agent for each of its roles (me, you), but got 3; the referee plays the role `random`"
    );
    let alone = game("(role random) (legal random a) (legal random b) (next done) (<= terminal (true done))");
    assert!(error(alone.clone(), vec![named("legal")]).to_string().starts_with("this game needs no agent, but got 1"));
    let mut series = Series::new(alone, Vec::<Player>::new(), settings(), 1).unwrap();
    assert_eq!((series.play_match().unwrap().steps.len(), series.standings().len()), (1, 0));
}

#[test]
fn a_series_keeps_only_an_agent_that_remembers() {
    let (keeper, forgetter) = (Diary::default(), Diary::default());
    let players = [keeper.entrant(true), forgetter.entrant(false)].map(|it| Halt::new().guard(it.into()));
    let mut series = Series::new(game(COIN), players, settings(), 1).unwrap();
    (0..3).for_each(|_| drop(series.play_match().unwrap()));
    let outline = |diary: &Diary| {
        let is_landmark = |word: &String| word == "new" || word.contains("with") || word.contains("tick 3");
        Vec::from_iter(diary.words().into_iter().filter(is_landmark))
    };
    let (me, you, end) = ("me with percepts", "you with percepts", "wait (tick 3)");
    assert_eq!(outline(&keeper), ["new", me, end, you, me, end]);
    assert_eq!(outline(&forgetter), ["new", you, "new", me, "new", you]);
}

#[test]
fn a_record_holds_the_moves_of_chance() {
    let game = bundled("kuhn-poker");
    let mut contest = Match::start(game.clone(), vec![named("legal"); 2], settings(), 1).unwrap();
    contest.play_out().unwrap();
    let record = BaseRecord::of(&contest).unwrap();
    assert!(record.moves()[0][2].starts_with("( deal "));
    assert_eq!(record.check(&mut Position::new(game)), Ok(()));
}

#[test]
fn the_projects_own_server_makes_legal_moves_from_percepts() {
    // `uct` needs the full state, so the server itself must find the legal moves.
    for (agent, scramble) in [("legal", true), ("uct", false)] {
        let server = Server::new(agent.parse().unwrap()).with_pondering(false).listen("127.0.0.1:0").unwrap();
        let mut settings = settings();
        settings.scramble = scramble;
        let players = [Player::Remote(server.address().into()), named("random")];
        let mut series = Series::new(bundled("leduc-poker"), players, settings, 1).unwrap();
        (0..4).for_each(|_| drop(series.play_match().unwrap()));
        let standing = &series.standings()[0];
        assert_eq!((standing.late, standing.illegal, series.notices()), (0, 0, &[][..]), "{agent}");
    }
}
