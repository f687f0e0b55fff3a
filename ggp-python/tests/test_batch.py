from dataclasses import astuple
from typing import Any

import numpy as np
import pytest

import ggp
from support import FAULTY_IN_PLAY, load, random_actions

# Three roles take turns to add 1 or 2, and whoever reaches 7 wins. So games end in each of three phases.
RACE = """
(role a) (role b) (role c) (after a b) (after b c) (after c a) (init (turn a)) (init (sum 0))
(s 0 1) (s 1 2) (s 2 3) (s 3 4) (s 4 5) (s 5 6) (s 6 7) (s 7 7)
(<= (legal ?r one) (true (turn ?r))) (<= (legal ?r two) (true (turn ?r)))
(<= (legal ?r wait) (role ?r) (not (true (turn ?r))))
(<= (next (turn ?q)) (true (turn ?r)) (after ?r ?q))
(<= (next (sum ?b)) (does ?r one) (true (sum ?a)) (s ?a ?b))
(<= (next (sum ?c)) (does ?r two) (true (sum ?a)) (s ?a ?b) (s ?b ?c))
(<= terminal (true (sum 7)))
(<= (goal ?r 100) (true (turn ?q)) (after ?r ?q))
"""

# Random chess seldom ends soon, so its first match is the fool's mate.
FIRST_MOVES = {"chess": ["(move 6 2 6 3)", "(move 5 7 5 5)", "(move 7 2 7 4)", "(move 4 8 8 4)"]}


def check_against_states(batch: ggp.Batch, steps: int) -> None:
    """Follows some of the games one state at a time, on the interpreter."""
    encoding, rng, step, endings = batch.encoding, np.random.default_rng(1), batch.reset(), 0
    start = ggp.parse(encoding.game.rules, engine="interpreter").initial
    terms, entries, roles = encoding.actions, encoding.entries, range(len(encoding.game.roles))
    states = dict.fromkeys({0, batch.size // 2, batch.size - 1}, start)
    first_moves = iter(FIRST_MOVES.get(encoding.game.name, []))
    for _ in range(steps):
        actions = random_actions(step.masks, rng)
        if move := next(first_moves, None):
            actions[:] = terms.index(move)
        before, step = step, batch.step(actions)
        for game, state in states.items():
            facts, legal = set(state.facts), [state.legal(role) for role in roles]
            seats = {role: (game, role) for role in roles} if batch.joint else {int(before.movers[game]): (game,)}
            joint = [moves[0] for moves in legal]
            for role, seat in seats.items():
                assert before.observations[seat].ravel().tolist() == [entry in facts for entry in entries]
                assert [terms[action] for action in np.flatnonzero(before.masks[seat])] == legal[role]
                joint[role] = terms[actions[seat]]
            assert facts <= set(entries)
            assert all(len(legal[role]) == 1 for role in roles if role not in seats)
            state = state.next(joint)
            rewards = encoding.rewards(state) if state.is_terminal else [0.0 for _ in roles]
            assert step.rewards[game].tolist() == pytest.approx(rewards)
            assert (step.terminated[game], step.truncated[game]) == (state.is_terminal, False)
            if step.final_observations is not None:
                final = set(state.facts) if state.is_terminal else set()
                for seen in step.final_observations[game]:
                    assert seen.ravel().tolist() == [entry in final for entry in entries]
            endings += state.is_terminal
            states[game] = start if state.is_terminal else state
    assert endings > 0


@pytest.mark.parametrize("name", [name for name in ggp.games() if not load(name).chance])
def test_a_batch_agrees_with_the_interpreter(name: str) -> None:
    check_against_states(ggp.Batch(load(name), 70, final_observations=True), 110)


@pytest.mark.parametrize(("size", "joint", "planes"), [(1, False, True), (512, True, True), (1030, False, False)])
def test_any_size_and_mode_agrees_too(size: int, joint: bool, planes: bool) -> None:
    for game in [load("tictactoe"), ggp.parse(RACE)]:
        check_against_states(ggp.Batch(game, size, joint=joint, planes=planes), 40)


def test_random_tic_tac_toe_has_its_known_odds() -> None:
    batch, rng, results = ggp.Batch(load("tictactoe"), 20_000), np.random.default_rng(2), np.full(20_000, np.nan)
    step = batch.reset()
    for _ in range(9):
        step = batch.step(random_actions(step.masks, rng))
        results = np.where(np.isnan(results) & step.terminated, step.rewards[:, 0], results)
    shares = [np.mean(results == reward) for reward in [1, 0, -1]]
    assert shares == pytest.approx([737 / 1260, 160 / 1260, 363 / 1260], abs=0.012)


def test_a_forced_move_is_asked_of_the_role_that_makes_it() -> None:
    batch = ggp.Batch(load("nim"), 1)
    for move in ["(split a 5 2)", "(split a 4 1)", "(split a 3 1)"]:
        step = batch.step([batch.encoding.actions.index(move)])
    assert step.movers.tolist() == [1]


def test_stuck_games_end_and_endless_ones_are_cut_off() -> None:
    batch = ggp.Batch(ggp.parse(FAULTY_IN_PLAY), 2)
    jump, walk = 0, 1
    for _ in range(9_999):
        assert not batch.step([walk, walk]).truncated.any()
    step = batch.step([walk, walk])
    assert (step.truncated.tolist(), step.terminated.tolist()) == ([True, True], [False, False])
    assert step.rewards.ravel().tolist() == [0, 0]
    step = batch.step([jump, walk])
    assert (step.truncated.tolist(), step.terminated.tolist()) == ([False, False], [True, False])
    assert step.rewards.ravel().tolist() == pytest.approx([0.2, 0])


@pytest.mark.parametrize(
    ("actions", "error"),
    [
        ([1] * 599 + [4], ggp.IllegalMove),
        ([1] * 599 + [9], ggp.IllegalMove),
        ([1] * 599 + [10], ggp.IllegalMove),
        ([1] * 599 + [-1], ggp.IllegalMove),
        ([1] * 599, ValueError),
        ([[1]] * 600, ValueError),
        ([1.0] * 600, TypeError),
        ([True] * 600, TypeError),
    ],
)
def test_a_refused_step_changes_nothing(actions: Any, error: type[Exception]) -> None:
    batch, untouched = (ggp.Batch(load("tictactoe"), 600) for _ in range(2))
    batch.step([4] * 600)
    untouched.step(np.full(1200, 4, np.uint8)[::2])
    with pytest.raises(error):
        batch.step(actions)
    np.testing.assert_equal(astuple(batch.step([0] * 600)), astuple(untouched.step([0] * 600)))


@pytest.mark.parametrize("max_steps", [1, 5, 7])
def test_each_game_is_cut_off_by_its_own_age(max_steps: int) -> None:
    batch, rng, ages = ggp.Batch("tictactoe", 600, max_steps=max_steps), np.random.default_rng(3), np.zeros(600)
    start = step = batch.reset()
    won_at_the_limit = False
    for _ in range(40):
        step = batch.step(random_actions(step.masks, rng))
        ages += 1
        np.testing.assert_array_equal(step.truncated, (ages == max_steps) & ~step.terminated)
        assert not step.rewards[step.truncated].any()
        won_at_the_limit |= bool(step.rewards[ages == max_steps].any())
        ended = step.terminated | step.truncated
        np.testing.assert_array_equal(step.observations[ended], start.observations[ended])
        np.testing.assert_array_equal(step.masks[ended], start.masks[ended])
        ages[ended] = 0
    assert won_at_the_limit == (max_steps >= 5)


def test_an_unsuitable_batch_is_refused() -> None:
    for max_steps in [0, 10_001]:
        with pytest.raises(ValueError, match="max_steps"):
            ggp.Batch(load("nim"), 1, max_steps=max_steps)
    for size in [0, -1, 10**9]:
        with pytest.raises(ValueError, match="from 1 to"):
            ggp.Batch(load("nim"), size)
    with pytest.raises(ggp.Unsupported, match="joint=True"):
        ggp.Batch(load("light-cycles"), 1, joint=False)
