"""Chance in environments, against known odds."""

from dataclasses import astuple

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability

import ggp
import ggp.gymnasium
import ggp.openspiel
from ggp.pettingzoo import AECEnv
from support import load

# Half of the matches are won before the player has a choice, and the rest are lost.
LUCKY = """
(role random) (role solo) (init tossing)
(<= (legal random heads) (true tossing)) (<= (legal random tails) (true tossing)) (<= (legal solo wait) (true tossing))
(<= (legal random rest) (true sulking)) (<= (legal solo cry) (true sulking)) (<= (legal solo shout) (true sulking))
(<= (next won) (does random heads)) (<= (next sulking) (does random tails)) (<= (next lost) (true sulking))
(<= terminal (true won)) (<= terminal (true lost))
(<= (goal solo 100) (true won)) (<= (goal solo 0) (true lost))
"""
LUCKY_GAMES = [ggp.parse(LUCKY), ggp.parse(f"{LUCKY} (<= (sees solo ?side) (does random ?side))")]


def test_switching_wins_two_times_in_three() -> None:
    env, batch, wins = ggp.gymnasium.PuzzleEnv("monty-hall"), ggp.Batch("monty-hall", 6000, seed=1), 0.0
    pick, switch = map(env.encoding.actions.index, ["(pick 1)", "switch"])
    env.reset(seed=1)
    for _ in range(600):
        env.step(pick)
        wins += env.step(switch)[1]
        env.reset()
    assert wins / 600 == pytest.approx(2 / 3, abs=0.06)
    batch.step([pick] * 6000)
    step = batch.step([switch] * 6000)
    assert step.terminated.all()
    assert step.rewards.mean() == pytest.approx(2 / 3, abs=0.02)


def test_lanes_throw_a_fair_die() -> None:
    batch = ggp.Batch("pig", 6000, planes=False, seed=1)
    roll, noop = map(batch.encoding.actions.index, ["roll", "noop"])
    batch.step([roll] * 6000)
    step = batch.step([noop] * 6000)
    totals = [batch.encoding.entries.index(f"(total {pips})") for pips in [0, 2, 3, 4, 5, 6]]
    assert step.observations[:, totals].mean(axis=0) == pytest.approx([1 / 6] * 6, abs=0.015)
    assert step.movers.tolist() == step.observations[:, totals[0]].tolist()
    assert step.observations[:512].tolist() != step.observations[512:1024].tolist()


@pytest.mark.parametrize("name", ["pig", "leduc-poker"])
def test_a_seed_repeats_a_batch(name: str) -> None:
    def play(batch: ggp.Batch, step: ggp.Step) -> str:
        for _ in range(6):
            step = batch.step(step.masks.argmax(axis=-1))
        return repr([array.tobytes() for array in astuple(step)[:-1]])

    one, other = ggp.Batch(load(name), 50, seed=1), ggp.Batch(load(name), 50)
    assert play(one, one.reset()) == play(other, other.reset(seed=1)) != play(other, other.reset())


@pytest.mark.parametrize("game", LUCKY_GAMES)
def test_a_match_without_a_choice_still_counts(game: ggp.Game) -> None:
    env, rewards = AECEnv(game), []
    for seed in range(400):
        env.reset(seed=seed)
        env.step(env.observe("solo")["action_mask"].argmax())
        assert env.terminations == {"solo": True}
        rewards.append(env.rewards["solo"])
    assert np.mean(rewards) == pytest.approx(0.5, abs=0.08)
    batch, results = ggp.Batch(game, 4000, seed=1), np.full(4000, np.nan)
    step = batch.reset()
    for _ in range(2):
        step = batch.step(step.masks.argmax(axis=-1))
        results = np.where(np.isnan(results) & step.terminated, step.rewards[:, 0], results)
    assert results.mean() == pytest.approx(0.5, abs=0.03)


def test_steps_without_a_choice_count_towards_the_limit() -> None:
    batch, env = ggp.Batch("kuhn-poker", 9, max_steps=2, seed=1), AECEnv("kuhn-poker", max_steps=2)
    bet = batch.encoding.actions.index("bet")
    step = batch.step([bet] * 9)
    assert step.truncated.all() and not step.terminated.any() and not step.rewards.any()
    env.reset()
    env.step(bet)
    assert env.truncations == {"first": True, "second": True}


def test_a_refused_step_draws_nothing() -> None:
    batch, untouched = (ggp.Batch("monty-hall", 50, seed=1) for _ in range(2))
    pick = [batch.encoding.actions.index("(pick 1)")] * 50
    for action in [-1, 99, batch.encoding.actions.index("switch")]:
        with pytest.raises(ggp.IllegalMove, match="candidate in game 49"):
            batch.step([*pick[1:], action])
    np.testing.assert_equal(astuple(batch.step(pick)), astuple(untouched.step(pick)))


def test_openspiels_cfr_solves_kuhn_poker() -> None:
    game = ggp.openspiel.load("kuhn-poker")
    kind, start = game.get_type(), game.new_initial_state()
    assert kind.information == pyspiel.GameType.Information.IMPERFECT_INFORMATION
    assert kind.chance_mode == pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC
    assert start.chance_outcomes() == [(outcome, 1 / 6) for outcome in range(6)]
    solver = cfr.CFRPlusSolver(game)
    for _ in range(60):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    assert len(policy.state_lookup) == 12
    # A chip is 25 points, and so half a unit of reward.
    assert 2 * expected_game_score.policy_value(start, [policy] * 2)[0] == pytest.approx(-1 / 18, abs=0.001)
    assert exploitability.exploitability(game, policy) < 0.003
