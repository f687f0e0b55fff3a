"""A network in the search, in matches, and behind a server."""

import functools
import pickle
import random
import re
import traceback
from dataclasses import astuple
from typing import Any

import numpy as np
import pytest

import ggp
from support import Faulty, ignorant, interrupted, load

# `safe` pays 60. `gamble` pays 100 on one face of three, and 25 on the others.
GAMBLE = """
(role solo) (role random) (init open) (legal solo safe) (legal solo gamble)
(legal random (face 1)) (legal random (face 2)) (legal random (face 3))
(<= (next (paid 60)) (does solo safe)) (<= (next (paid 100)) (does solo gamble) (does random (face 1)))
(<= (next (paid 25)) (does solo gamble) (not (does random (face 1))))
(<= terminal (true (paid ?n))) (<= (goal solo ?n) (true (paid ?n)))
"""


def after(name: str, *moves: str) -> ggp.State:
    return functools.reduce(ggp.State.next, moves, load(name).initial)


def test_solved_positions_agree_with_the_solver() -> None:
    encoding, rng = ggp.Encoding(load("tictactoe")), random.Random(1)
    states: list[ggp.State] = []
    while len(states) < 40:
        state = encoding.game.initial
        for _ in range(rng.randrange(3, 9)):
            state = state if state.is_terminal else state.next([rng.choice(state.legal(role)) for role in range(2)])
        states += [] if state.is_terminal else [state]
    batch = ggp.Batch.from_states(states)
    found = ggp.search(ignorant, batch, simulations=20_000, seed=1)
    assert found.solved.all() and found.visits.sum(axis=1).all()
    np.testing.assert_allclose(found.policies.sum(axis=1), 1, rtol=1e-6)
    for state, mover, values, policy in zip(states, batch.observe().movers, found.values, found.policies, strict=True):
        assert (50 + 50 * values).tolist() == ggp.solve(state).values
        for action in np.flatnonzero(policy):
            assert ggp.solve(state.next(encoding.actions[action])).values[mover] == 50 + 50 * values[mover]


def test_the_visits_of_a_solved_position_are_a_target() -> None:
    for name in ["default", "alphabeta"]:
        agent = ggp.NamedAgent(name, load("tictactoe"), 0, seed=1)
        move = agent.choose(after("tictactoe", "(mark 1 1)", "(mark 2 1)", "(mark 1 2)", "(mark 2 2)"))
        assert agent.report is not None
        assert move == max((it for it in agent.report.candidates if it.visits), key=lambda it: it.visits).move


def test_priors_and_values_steer_the_search() -> None:
    encoding = ggp.Encoding(load("connect-four"), relative=True)
    batch, sizes = ggp.Batch(encoding, 30), []

    def likes_the_edge(observations: Any, masks: Any) -> tuple[Any, Any]:
        sizes.append(len(masks))
        return np.ones(masks.shape) + 1000 * (np.arange(8) == 6), np.zeros(len(masks))

    def likes_its_own_disc_in_a_corner(observations: Any, masks: Any) -> tuple[Any, Any]:
        return masks, 0.9 * (observations[:, 0, 0, 0] - observations[:, 1, 0, 0])

    found = ggp.search(likes_the_edge, batch, simulations=5)
    assert (found.actions.tolist(), found.visits[0].tolist()) == ([6] * 30, [0, 0, 0, 0, 0, 0, 5, 0])
    assert sizes == [30] * 6
    for leaves in [1, 8]:
        found = ggp.search(likes_its_own_disc_in_a_corner, batch, simulations=200, leaves=leaves, seed=1)
        assert (found.actions.tolist(), found.visits.sum(axis=1).tolist()) == ([0] * 30, [200] * 30)
        assert found.values[0, 0] == pytest.approx(-found.values[0, 1]) and found.values[0, 0] > 0.5


def test_noise_and_temperature_vary_play_and_a_seed_repeats_it() -> None:
    def search(**options: Any) -> ggp.Targets:
        def network(_: Any, masks: Any) -> tuple[Any, Any]:
            return masks * np.array([1, 1, 1, 12, 1, 1, 1, 1]), np.zeros(len(masks))

        return ggp.search(network, ggp.Batch(load("connect-four"), 1000), simulations=9, seed=1, **options)

    assert set(search().actions) == {3}
    assert np.bincount(search(noise=1).actions) / 1000 == pytest.approx([1 / 7] * 7, abs=0.04)
    warm = search(noise=0.5, temperature=1)
    assert np.mean(warm.actions == 3) == pytest.approx(warm.policies[:, 3].mean(), abs=0.04)
    np.testing.assert_equal(astuple(warm), astuple(search(noise=0.5, temperature=1)))


def test_noise_with_a_small_alpha_goes_to_one_move() -> None:
    def network(_: Any, masks: Any) -> tuple[Any, Any]:
        return masks * (np.arange(8) == 3), np.zeros(len(masks))

    found = ggp.search(network, ggp.Batch(load("connect-four"), 1000), simulations=1, noise=1, alpha=0.001, seed=1)
    assert np.bincount(found.actions) / 1000 == pytest.approx([1 / 7] * 7, abs=0.04)


def test_a_game_that_was_cut_off_gives_no_targets() -> None:
    batch = ggp.Batch(load("tictactoe"), 2, max_steps=1)
    batch.step([0, 0], restart=False)
    batch.scatter([1], ggp.Batch(batch.encoding, 1, max_steps=1))
    found = ggp.search(lambda _, masks: (masks, np.full(len(masks), 0.5)), batch, simulations=1)
    assert (found.policies.sum(axis=1).tolist(), found.visits.sum(axis=1).tolist()) == ([0, 1], [0, 1])
    assert found.values[0].tolist() == [0, 0]


def test_chance_is_averaged() -> None:
    batch = ggp.Batch(ggp.parse(GAMBLE), 1)
    found = ggp.search(ignorant, batch, simulations=5000, seed=1)
    assert batch.encoding.actions[found.actions[0]] == "safe"
    assert found.values[0, 0] == pytest.approx(0.6, abs=0.02)


@pytest.mark.parametrize("name", [name for name in ggp.games() if not load(name).has_percepts])
def test_every_game_plays_by_search(name: str) -> None:
    batch = ggp.Batch(ggp.Encoding(load(name), compact=True, relative=True), 3, seed=1)
    for seed in range(12):
        masks, found = batch.observe().masks, ggp.search(ignorant, batch, simulations=6, noise=0.25, seed=seed)
        assert not found.policies[masks == 0].any()
        np.testing.assert_allclose(found.policies.sum(axis=-1), masks.any(axis=-1), rtol=1e-5)
        batch.step(found.actions, restart=False)


@pytest.mark.parametrize(
    ("answer", "error", "words"),
    [
        (lambda priors, values: (priors[:, 1:], values), ValueError, r"shape \(4, 10\), not \(4, 9\)"),
        (lambda priors, values: (priors, values[1:]), ValueError, "values must have the shape"),
        (lambda priors, values: (priors * np.nan, values), ValueError, "prior nan"),
        (lambda priors, values: (priors, values + np.inf), ValueError, "value inf"),
        (lambda priors, values: (-priors, values), ValueError, "logits"),
        (lambda priors, values: (0 * priors, values), ValueError, "prior 0"),
        (lambda priors, values: priors, TypeError, "pair"),
        (lambda priors, values: 1 / 0, ZeroDivisionError, "division"),
    ],
)
def test_a_bad_answer_raises_and_changes_nothing(answer: Any, error: type[Exception], words: str) -> None:
    batch = ggp.Batch(load("tictactoe"), 4)
    before = astuple(batch.step([4] * 4))
    with pytest.raises(error, match=words) as raised:
        ggp.search(lambda *given: answer(*ignorant(*given)), batch)
    assert error is not ZeroDivisionError or "1 / 0" in "".join(traceback.format_exception(raised.value))
    np.testing.assert_equal(astuple(batch.observe()), before)


def test_what_cannot_be_searched_is_refused() -> None:
    with pytest.raises(ggp.Unsupported, match="only its percepts"):
        ggp.search(ignorant, ggp.Batch("kuhn-poker", 1))
    with pytest.raises(ggp.Unsupported, match="relative=True"):
        ggp.network_agent(ignorant, ggp.Encoding(load("light-cycles")))
    options: dict[str, Any] = {"simulations": 0, "noise": 2, "temperature": float("nan"), "leaves": 0, "alpha": 0}
    for name, value in options.items():
        with pytest.raises(ValueError, match=name):
            ggp.search(ignorant, ggp.Batch(load("nim"), 1), **{name: value})


def test_ctrl_c_stops_a_search_and_its_agent() -> None:
    batch = ggp.Batch(load("connect-four"), 1)
    with interrupted():
        ggp.search(ignorant, batch, simulations=10**9)
    with interrupted():
        ggp.match("connect-four", [ggp.network_agent(ignorant, batch.encoding), "random"], playouts=10**12)


def test_a_network_plays_matches_of_its_own_game() -> None:
    agent = pickle.loads(pickle.dumps(ggp.network_agent(ignorant, ggp.Encoding(load("nim")))))
    # The second player wins, and the search can prove that.
    assert ggp.match("nim", ["default", agent], playouts=5000, seed=1).goals == [0, 100]
    with pytest.raises(ggp.Declined, match="its network is for `nim`"):
        ggp.match("tictactoe", [agent, "random"])
    name: Any = "nim"
    with pytest.raises(TypeError, match="Encoding"):
        ggp.network_agent(ignorant, name)


def test_a_served_network_says_so_if_it_declines(capfd: pytest.CaptureFixture[str]) -> None:
    with ggp.serve(ggp.network_agent(ignorant, ggp.Encoding(load("nim"))), port=0) as server:
        ggp.match("tictactoe", ["legal", server.address], play_clock=20, seed=1)
    assert "the agent declines, so moves are random" in capfd.readouterr().err


def test_a_served_network_knows_its_game_under_other_names() -> None:
    asked: list[int] = []

    def network(observations: Any, masks: Any) -> tuple[Any, Any]:
        asked.append(len(masks))
        return ignorant(observations, masks)

    rules = re.sub(r"\bsplit\b", "part", load("nim").rules)
    with ggp.serve(ggp.network_agent(network, ggp.Encoding(load("nim"))), port=0) as server:
        record = ggp.match(ggp.parse(rules), ["legal", server.address], play_clock=20, seed=1)
    assert (record.goals, record.lapses, bool(asked)) == ([0, 100], [], True)
    with pytest.raises(ggp.Error, match="127.0.0.1"):
        ggp.match("nim", ["legal", server.address], play_clock=1)


def test_a_served_agents_exception_is_printed(capfd: pytest.CaptureFixture[str]) -> None:
    events: list[str] = []
    with ggp.serve(Faulty, port=0, log=events.append) as server:
        assert ggp.match("nim", [server.address, "legal"], play_clock=20).ending == "terminal"
    assert re.search(r"(?s)Traceback.*support\.py.*ZeroDivisionError: no luck", capfd.readouterr().err)
    assert any("playing first" in event for event in events)


def test_ctrl_c_closes_a_server() -> None:
    server = ggp.serve("random", port=0)
    with interrupted():
        server.wait()
    with pytest.raises(ggp.Error, match="127.0.0.1"):
        ggp.match("nim", ["legal", server.address], play_clock=1)
