"""Batches that are copied, gathered, read and stored."""

import copy
import pickle
from dataclasses import astuple
from typing import Any

import numpy as np
import pytest

import ggp
from support import CHANCE_FIRST, HIDDEN, load, random_actions

SEEN = [ggp.Encoding(load(name), compact=True, relative=True) for name in ["tictactoe", "light-cycles", "pig"]]
KINDS = [*SEEN, ggp.Encoding(load("nim")), ggp.Encoding(ggp.parse(CHANCE_FIRST)), ggp.Encoding(load("leduc-poker"))]


def played(encoding: ggp.Encoding, size: int, steps: int, **options: Any) -> ggp.Batch:
    batch, rng = ggp.Batch(encoding, size, seed=1, **options), np.random.default_rng(1)
    for _ in range(steps):
        batch.step(random_actions(batch.observe().masks, rng))
    return batch


def future(batch: ggp.Batch) -> list[Any]:
    steps, rng = [batch.observe()], np.random.default_rng(2)
    for _ in range(12):
        steps.append(batch.step(random_actions(steps[-1].masks, rng)))
    return [astuple(step) for step in steps]


def check_arrays(batch: ggp.Batch, step: ggp.Step, states: list[ggp.State]) -> None:
    """Against the encoding of single states, which runs on scalar code."""
    encoding = batch.encoding
    for game, state in enumerate(states):
        assert step.terminated[game] == state.is_terminal
        for player, role in enumerate(encoding.game.players):
            if batch.joint or player == step.movers[game]:
                seat = (game, player) if batch.joint else (game,)
                assert np.array_equal(step.observations[seat], encoding.observe(state, role))
                assert np.array_equal(step.masks[seat], encoding.mask(state, role))


@pytest.mark.parametrize("joint", [None, True])
@pytest.mark.parametrize("name", ggp.games())
def test_gathered_games_go_on_as_their_states_do(name: str, joint: bool | None) -> None:
    game, rng = load(name), np.random.default_rng(3)
    encoding = ggp.Encoding(game, compact=name not in HIDDEN, relative=name not in HIDDEN)
    batch = played(encoding, 520, 3, joint=joint)
    for _ in range(4):
        chosen = rng.integers(-len(batch), len(batch), 12)
        before, batch = batch.states(), batch.gather(chosen)
        states = batch.states()
        assert states == [before[index] for index in chosen]
        check_arrays(batch, batch.observe(), states)
        actions = random_actions(batch.observe().masks, rng)
        step = batch.step(actions, restart=False)
        check_arrays(batch, step, batch.states())
        for state, action, after in zip(states, actions, batch.states(), strict=True):
            if not (game.chance or state.is_terminal):
                given = enumerate(action.tolist()) if batch.joint else [(encoding.movers(state)[0], int(action))]
                assert after == encoding.next(state, dict(given))


@pytest.mark.parametrize("encoding", KINDS, ids=repr)
def test_copies_pickles_and_threads_go_on_alike(encoding: ggp.Encoding) -> None:
    options = {"max_steps": 7, "final_observations": True}
    batch = played(encoding, 1100, 4, threads=1, **options)
    others = [batch.copy(), copy.deepcopy(batch), pickle.loads(pickle.dumps(batch))]
    batch.gather([0]).reset()
    expected = future(batch)
    for other in [*others, played(encoding, 1100, 4, threads=3, **options)]:
        np.testing.assert_equal(future(other), expected)


@pytest.mark.parametrize("encoding", KINDS, ids=repr)
def test_a_batch_starts_and_restarts_at_the_states_it_is_given(encoding: ggp.Encoding) -> None:
    states = played(encoding, 9, 2, joint=True).states()
    batch, rng = ggp.Batch.from_states(states, encoding=encoding, joint=True, max_steps=1), np.random.default_rng(1)
    check_arrays(batch, batch.observe(), states)
    batch = batch.gather([8, 3, 3])
    step = batch.step(random_actions(batch.observe().masks, rng))
    assert (step.terminated | step.truncated).all()
    assert batch.states() == [states[8], states[3], states[3]]
    check_arrays(batch, batch.reset(), batch.states())


def test_states_of_another_engine_are_taken() -> None:
    state = ggp.load("tictactoe", engine="interpreter").initial.next("(mark 2 2)")
    assert ggp.Batch("tictactoe", 1, starts=[state]).states() == [state]


def test_a_state_from_a_batch_serves_like_any_other() -> None:
    batch = ggp.Batch("tictactoe", 1)
    for action in [0, 3, 1]:
        batch.step([action])
    state = pickle.loads(pickle.dumps(batch.states()[0].next("(mark 2 2)")))
    assert (state.history, ggp.solve(state).values) == ([["noop", "(mark 2 2)"]], [100, 0])
    agent = ggp.NamedAgent("alphabeta:depth=1", "tictactoe", 0)
    assert agent.choose(state) == "(mark 1 3)"
    assert agent.choose(state.game.initial.next("(mark 1 3)").next("(mark 2 2)")) != "(mark 1 3)"


def test_without_restart_a_game_stays_at_its_end() -> None:
    batch = ggp.Batch("tictactoe", 2)
    for action in [0, 3, 1, 4]:
        batch.step([action, action])
    step = batch.step([2, 8], restart=False)
    assert (step.terminated.tolist(), step.rewards.tolist()) == ([True, False], [[1, -1], [0, 0]])
    assert not step.masks[0].any()
    step = batch.step([-7, 5], restart=False)
    assert (step.terminated.tolist(), step.rewards.tolist()) == ([True, True], [[0, 0], [-1, 1]])
    assert batch.gather([1, 0]).observe().rewards.tolist() == [[-1, 1], [1, -1]]
    assert not batch.step([0, 0]).rewards.any()
    assert batch.states() == [load("tictactoe").initial] * 2


def test_each_gathered_copy_has_luck_of_its_own() -> None:
    batch = ggp.Batch("pig", 1, seed=1)
    roll, noop = map(batch.encoding.actions.index, ["roll", "noop"])
    batch.step([roll])
    throws = [batch.gather([0] * 60, seed=seed).step([noop] * 60).observations.tolist() for seed in [None, None, 5, 5]]
    assert len({str(seen) for seen in throws[0]}) == 6
    assert throws[0] != throws[1] != throws[2] == throws[3]


@pytest.mark.parametrize("name", ["tictactoe", "kuhn-poker"])
def test_scatter_fills_a_pool(name: str) -> None:
    pool, same = ggp.Batch(load(name), 600), played(ggp.Encoding(load(name)), 3, 1)
    for other in [same, played(ggp.Encoding(name), 3, 1)]:
        expected = pool.states()
        expected[599], expected[0], expected[7] = other.states()
        pool.scatter([-1, 0, 7], other)
        check_arrays(pool, pool.observe(), expected)
        pool.reset()
    before = same.states()
    same.scatter([2, 1, 0], same)
    assert same.states() == before[::-1]


def test_bad_input_changes_nothing() -> None:
    batch, nim = played(ggp.Encoding(load("tictactoe")), 3, 2), load("nim").initial
    untouched = batch.copy()
    cases: list[tuple[Any, type[Exception]]] = [([3], IndexError), ([-4], IndexError), ([0.0], TypeError)]
    cases += [([], ValueError), ([[0]], ValueError), ([True], TypeError)]
    for indices, error in cases:
        with pytest.raises(error):
            batch.gather(indices)
        with pytest.raises(error):
            batch.scatter(indices, ggp.Batch(batch.encoding, 1))
    with pytest.raises(ValueError, match="do not fit"):
        batch.scatter([0, 1], ggp.Batch(batch.encoding, 1))
    with pytest.raises(ggp.WrongGame):
        batch.scatter([0], ggp.Batch.from_states([nim]))
    with pytest.raises(ggp.WrongGame):
        ggp.Batch.from_states([*batch.states(), nim])
    with pytest.raises(ValueError, match="as many starts"):
        ggp.Batch("nim", 2, starts=[nim])
    with pytest.raises(ValueError, match="its own `planes`"):
        ggp.Batch(batch.encoding, 1, planes=False)
    np.testing.assert_equal(future(batch), future(untouched))
