//! Games with chance and percepts.

use ggp_arena::tournament::Results;

use super::Folder;

/// Chance has the first place. The others get 10 and 90, whatever they do.
const DICE: &str = "(role random) (role a) (role b) (<= (legal ?r go) (role ?r)) (legal random stay) (next done)
    (<= terminal (true done)) (goal a 10) (goal b 90)";

#[test]
fn chance_has_moves_but_no_seat() {
    let folder = Folder::new();
    folder.write("dice.kif", DICE);
    let toml = "games = ['dice.kif', 'monty-hall']\nagents = ['legal', 'random']\nmatches = 4\nplayouts = 1
        [sprt]\nagents = ['legal', 'random']\nstop = false";
    let report = folder.run(toml).unwrap();
    assert_eq!((report.played, report.agents.len(), report.problems.len()), (4 + 2 * 4, 2, 0));
    let dice = report.games.iter().filter(|row| row.game.as_deref() == Some("dice"));
    assert_eq!(Vec::from_iter(dice.map(|row| (row.wins, row.losses, row.mean_goal))), [(2, 2, 50.0); 2]);
    // Monty Hall has one player, so the test does not wait for pairs of it.
    assert_eq!(report.sprt.unwrap().pairs, [0, 0, 2, 0, 0]);

    let results = Results::open(folder.results_path()).unwrap();
    let replay = results.replay(&results.matches(Some("dice"), 0, 1).unwrap()[0].id).unwrap().unwrap();
    let seats = Vec::from_iter(replay.listing.seats.iter().map(|seat| (&*seat.role, &*seat.agent, seat.goal)));
    assert_eq!((seats, replay.moves[0].len()), (vec![("a", "legal", 10), ("b", "random", 90)], 3));
}

#[test]
fn declined_games_and_games_of_chance_alone_are_problems() {
    let folder = Folder::new();
    folder.write("alone.kif", "(role random) (legal random go) (next done) (<= terminal (true done))");
    let toml = "games = ['alone.kif', 'kuhn-poker']\nagents = ['legal', 'random', 'uct']\nmatches = 2\nplayouts = 50";
    let report = folder.run(toml).unwrap();
    assert_eq!((report.played, report.failed), (2, 4));
    assert!(report.problems[0].what.contains("its only role is `random`"), "{:?}", report.problems);
    assert!(report.problems[1].what.contains("`uct` declines this game"), "{:?}", report.problems);
}

#[test]
fn an_agent_that_declines_one_role_is_said_to_bias_the_figures() {
    let folder = Folder::new();
    let rules =
        "(role random) (role a) (role b) (<= (legal ?r go) (role ?r)) (legal random stay) (goal a 10) (goal b 90)
        (<= (next (threw ?m)) (does random ?m)) (<= (sees a ?m) (does random ?m))
        (<= (next done) (true (threw ?m))) (<= terminal (true done))";
    folder.write("peek.kif", rules);
    let report = folder.run("games = ['peek.kif']\nagents = ['legal', 'uct']\nmatches = 4\nplayouts = 5").unwrap();
    let biased = report.problems.iter().filter(|problem| problem.what.contains("played only some roles"));
    assert_eq!((report.played, report.failed, biased.count()), (2, 2, 2), "{:?}", report.problems);
}
