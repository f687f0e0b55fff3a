//! Games of chance and hidden information, against what is known of them.

use std::collections::HashSet;

use ggp::search::{Auto, Mcts, Random};
use ggp::typed::{Generated, Move, PerceptPlayer, Percepts, Player};
use ggp::{Agent, Declined, Limits, Observation, Rng, Start};
use ggp_generated::monty_hall::{self, Role};
use ggp_generated::{kuhn_poker, leduc_poker, pig, tictactoe};

/// All that a role has done and been shown.
type View<G> = Vec<(Move<G>, Percepts<G>)>;

/// The number of complete games, and the views in which a player has a choice.
fn walk<G: Generated>(game: G) -> (usize, HashSet<View<G>>) {
    let (mut games, mut decisions) = (0, HashSet::new());
    let mut open = vec![(game.initial(), vec![View::<G>::new(); G::ROLES.len()])];
    while let Some((state, views)) = open.pop() {
        games += usize::from(game.is_terminal(&state));
        for (&role, view) in G::ROLES.iter().zip(&views) {
            if game.chance() != Some(role) && game.legal(&state, role).len() > 1 {
                decisions.insert(view.clone());
            }
        }
        for joint in game.joint_moves(&state) {
            let mut views = views.clone();
            for (&role, view) in G::ROLES.iter().zip(&mut views) {
                view.push((joint[role], game.percepts(&state, role, &joint)));
            }
            open.push((game.next(&state, &joint), views));
        }
    }
    (games, decisions)
}

#[test]
fn kuhn_poker_has_30_games_and_12_information_states() {
    let (games, decisions) = walk(kuhn_poker::Game);
    assert_eq!((games, decisions.len()), (30, 12));
}

#[test]
fn leduc_poker_has_5520_games_and_288_information_states() {
    let (games, decisions) = walk(leduc_poker::Game);
    assert_eq!((games, decisions.len()), (5520, 288));
}

#[test]
fn switching_doors_wins_two_times_in_three() {
    fn value(state: &monty_hall::State, decision: &str) -> f64 {
        let game = monty_hall::Game;
        if game.is_terminal(state) {
            return game.goals(state)[Role::Candidate].into();
        }
        let fits = |action: monty_hall::Move| ["(pick 1)", "noop", decision].contains(&action.as_str());
        let joints: Vec<_> = game.joint_moves(state).filter(|joint| fits(joint[Role::Candidate])).collect();
        joints.iter().map(|joint| value(&game.next(state, joint), decision)).sum::<f64>() / joints.len() as f64
    }
    let [keep, switch] = ["keep", "switch"].map(|decision| value(&monty_hall::Game.initial(), decision));
    assert!((keep - 100.0 / 3.0).abs() < 1e-9 && (switch - 200.0 / 3.0).abs() < 1e-9, "{keep} {switch}");
}

/// Plays at random, and notes all that it is told.
#[derive(Default)]
struct Witness {
    random: Random,
    told: Vec<(ggp::Move, Vec<ggp::Percept>)>,
}

impl Agent for Witness {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        self.told.clear();
        self.random.start(start)
    }

    fn observe(&mut self, observation: Observation<'_>) {
        let Observation::Percepts(action, percepts) = observation else { panic!("{observation:?}") };
        self.told.push((action, percepts.to_vec()));
        self.random.observe(observation);
    }

    fn choose(&mut self, limits: &Limits) -> Option<ggp::Move> {
        self.random.choose(limits)
    }
}

#[test]
fn a_player_of_a_hidden_game_is_told_only_its_own_moves_and_percepts() {
    let (game, mut rng) = (monty_hall::Game, Rng::new(1));
    let mut player = game.player(Role::Candidate, Witness::default(), 1).unwrap();
    for _ in 0..5 {
        let (mut state, mut host) = (game.initial(), Vec::new());
        player.restart().unwrap();
        while let Some(drawn) = game.legal(&state, Role::Random).choose(&mut rng) {
            let joint = [player.choose(&Limits::playouts(10)).unwrap(), drawn];
            player.observe(joint[Role::Candidate], &game.percepts(&state, Role::Candidate, &joint));
            game.play(&mut state, &joint).unwrap();
            host.push(drawn.as_str());
        }
        let name = |&percept| monty_hall::Percept::from_dyn(Role::Candidate, percept).unwrap().as_str();
        let told: Vec<String> = player.agent().told.iter().map(|(_, seen)| seen.iter().map(name).collect()).collect();
        assert_eq!(told, [String::new(), host[1].replace("open", "opened"), host[0].replace("hide", "car")]);
    }
}

#[test]
#[should_panic(expected = "candidate may not be shown the move of random")]
fn a_player_is_not_shown_another_roles_move() {
    let mut player = monty_hall::Game.player(Role::Candidate, Random::default(), 1).unwrap();
    player.observe(Move::parse(Role::Random, "(hide 1)").unwrap(), &Percepts::new(Role::Candidate));
}

#[test]
fn a_seat_that_does_not_fit_the_game_is_declined() {
    for (declined, words) in [
        (Player::<monty_hall::Game, _>::new(Role::Candidate, Random::default(), 1).err(), "needs a `PerceptPlayer`"),
        (PerceptPlayer::<tictactoe::Game, _>::new(tictactoe::Role::X, Random::default(), 1).err(), "needs a `Player`"),
        (monty_hall::Game.player(Role::Random, Random::default(), 1).err(), "`random` has no player"),
        (monty_hall::Game.player(Role::Candidate, Mcts::new(), 1).err(), "needs the full state"),
    ] {
        assert!(declined.unwrap().to_string().contains(words), "{words}");
    }
}

#[test]
fn a_player_of_a_game_of_chance_takes_the_state() {
    let (game, mut rng) = (pig::Game, Rng::new(1));
    let role = pig::Role::ALL.into_iter().find(|&role| game.chance() != Some(role)).unwrap();
    let (mut player, mut state) = (game.player(role, Auto::new(), 1).unwrap(), game.initial());
    while !game.is_terminal(&state) {
        let mut joint = pig::Role::ALL.map(|role| game.legal(&state, role).choose(&mut rng).unwrap());
        joint[role] = player.choose(&state, &Limits::playouts(50)).unwrap();
        assert!(game.percepts(&state, role, &joint).is_empty());
        game.play(&mut state, &joint).unwrap();
        player.observe(&joint);
    }
}
