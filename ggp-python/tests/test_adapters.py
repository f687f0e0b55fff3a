import pickle

import gymnasium
import numpy as np
import pyspiel
import pytest
from gymnasium.utils.env_checker import check_env
from open_spiel.python.algorithms import get_all_states, mcts, minimax
from pettingzoo.test import api_test, parallel_api_test, seed_test

import ggp
import ggp.gymnasium
import ggp.openspiel
from ggp.pettingzoo import AECEnv, ParallelEnv
from support import FAULTY_IN_PLAY, load

# Advice from PettingZoo's tests, such as to call agents `player_0`.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")


@pytest.mark.parametrize("name", ggp.games())
def test_pettingzoo_api(name: str) -> None:
    api_test(AECEnv(load(name)), num_cycles=300)
    parallel_api_test(ParallelEnv(load(name)), num_cycles=300)
    seed_test(lambda: AECEnv(load(name)), num_cycles=20)


def test_roles_that_move_at_once_are_asked_in_turn_and_in_secret() -> None:
    env = AECEnv("prisoners-dilemma", max_steps=1)
    env.reset()
    first, second = env.agents
    before = env.observe(second)["observation"]
    with pytest.raises(ggp.IllegalMove):
        env.step(2)
    env.step(env.encoding.actions.index("defect"))
    assert env.agent_selection == second
    np.testing.assert_array_equal(env.observe(second)["observation"], before)
    env.step(env.encoding.actions.index("cooperate"))
    assert env.truncations == {first: True, second: True}
    assert env.rewards == {first: 0, second: 0}


def test_a_parallel_game_of_turns_needs_only_the_movers_action() -> None:
    env = ParallelEnv("connect-four")
    env.reset()
    with pytest.raises(ggp.IllegalMove):
        env.step({"red": 0, "yellow": 0})
    for turn in range(7):
        _, rewards, terminations, _, _ = env.step({"yellow": 1} if turn % 2 else {"red": 0})
    assert (rewards, terminations, env.agents) == ({"red": 1, "yellow": -1}, {"red": True, "yellow": True}, [])


@pytest.mark.parametrize("name", ["eight-puzzle", "monty-hall"])
def test_gymnasium_api(name: str) -> None:
    check_env(gymnasium.make("ggp/Puzzle-v0", game=name).unwrapped)
    with pytest.raises(ggp.Unsupported, match="one player"):
        ggp.gymnasium.PuzzleEnv("nim")


def test_a_puzzle_rewards_its_solution_and_ignores_masked_actions() -> None:
    env = ggp.gymnasium.PuzzleEnv(load("eight-puzzle"))
    start, info = env.reset()
    masked = int(info["action_mask"].argmin())
    observation, reward, *_, info = env.step(masked)
    assert (observation.tolist(), reward, info["illegal"]) == (start.tolist(), 0, True)
    with pytest.raises(ggp.IllegalMove):
        env.step(8)
    with pytest.raises(ggp.IllegalMove):
        ggp.gymnasium.PuzzleEnv(load("eight-puzzle"), strict=True).step(masked)
    for (move,) in ggp.solve(load("eight-puzzle")).line:
        _, reward, terminated, truncated, _ = env.step(env.encoding.actions.index(move))
    assert (reward, terminated, truncated) == (1, True, False)


@pytest.mark.parametrize("name", ggp.games())
def test_openspiel_api(name: str) -> None:
    pyspiel.random_sim_test(ggp.openspiel.load(load(name)), num_sims=2, serialize=True, verbose=False)


def test_openspiels_algorithms_run_unchanged() -> None:
    game = pickle.loads(pickle.dumps(ggp.openspiel.load("tictactoe")))
    assert len(get_all_states.get_all_states(game, to_string=str)) == 5478
    state = game.new_initial_state()
    for action in [0, 1, 3, 4]:
        state.apply_action(action)
    assert minimax.alpha_beta_search(game, state)[0] == 1
    rng = np.random.RandomState(1)
    assert mcts.MCTSBot(game, 2, 200, mcts.RandomRolloutEvaluator(1, rng), random_state=rng).step(state) == 6
    with pytest.raises(ggp.IllegalMove):
        state.apply_action(0)
    assert state.history() == [0, 1, 3, 4]


def test_stalling_in_a_puzzle_pays_nothing() -> None:
    env = ggp.gymnasium.PuzzleEnv(ggp.parse(FAULTY_IN_PLAY), max_steps=1)
    assert env.step(env.encoding.actions.index("walk"))[1:4] == (0, False, True)


def test_joint_actions_are_flat_as_in_openspiels_own_games() -> None:
    ours, theirs = ggp.openspiel.load("prisoners-dilemma"), pyspiel.load_game("matrix_pd")
    state = ours.new_initial_state()
    assert state.legal_actions() == theirs.new_initial_state().legal_actions() == [0, 1, 2, 3]
    assert (state.legal_actions_mask(), state.legal_actions_mask(0)) == ([1] * 4, [1] * 2)
    for action in range(4):
        assert state.child(action).history() == [action % 2, action // 2]
    assert state.action_to_string(state.current_player(), 1) == "[defect, cooperate]"
    for action in [-1, 4]:
        with pytest.raises(ggp.IllegalMove):
            state.apply_action(action)
    state.apply_action(1)
    assert state.ggp_state.history == [["defect", "cooperate"]]


# Random play almost never says `on` thirty times. Then both players have a choice, and the goals sum to 190.
RARELY_OTHERWISE = (
    " ".join(f"(s {step} {step + 1})" for step in range(30))
    + """
(role a) (role b) (init (at 0)) (legal a on) (legal a off) (legal b wait) (<= (legal b nod) (true (at 30)))
(<= (next (at ?n)) (does a on) (true (at ?m)) (s ?m ?n)) (<= (next over) (does a off))
(<= (next over) (true (at 30))) (<= (next far) (true (at 30))) (<= terminal (true over))
(<= (goal ?r 95) (role ?r) (true far)) (<= (goal ?r 50) (role ?r) (not (true far)))
"""
)


def test_openspiel_refuses_a_state_that_belies_the_sampled_type() -> None:
    game = ggp.parse(RARELY_OTHERWISE)
    on, wait = (ggp.Encoding(game).actions.index(move) for move in ["on", "wait"])

    def go_on(*, simultaneous: bool, general_sum: bool) -> list[float]:
        state = ggp.openspiel.load(game, simultaneous=simultaneous, general_sum=general_sum).new_initial_state()
        while not state.is_terminal():
            if simultaneous:
                state.apply_actions([on, wait])
            else:
                state.apply_action(on)
        return state.returns()

    with pytest.raises(ggp.Unsupported, match="simultaneous=True"):
        go_on(simultaneous=False, general_sum=False)
    with pytest.raises(ggp.Unsupported, match="general_sum=True"):
        go_on(simultaneous=True, general_sum=False)
    assert go_on(simultaneous=True, general_sum=True) == [0.9, 0.9]
