"""Matches that look the same to a player give it the same arrays, in every environment."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
import pytest

import ggp
import ggp.gymnasium
import ggp.openspiel
from ggp.pettingzoo import AECEnv, ParallelEnv
from support import CHANCE_FIRST, load

# All that a player was given in a match, with the state at its end.
Played: TypeAlias = Iterator[tuple[ggp.State, str, list[Any]]]
MATCHES = 60


def last(mask: Any) -> int:
    """A policy that reads nothing secret, so that many matches look alike."""
    return int(np.flatnonzero(mask)[-1])


def in_aec(game: ggp.Game) -> Played:
    env = AECEnv(game)
    for seed in range(MATCHES):
        env.reset(seed=seed)
        given: dict[str, list[Any]] = defaultdict(list)
        for agent in env.agent_iter():
            seen, _, is_over, _, info = env.last()
            given[agent].append((seen, is_over, info))
            env.step(None if is_over else last(seen["action_mask"]))
        yield from ((env._episode.state, agent, given[agent]) for agent in game.players)


def in_parallel(game: ggp.Game) -> Played:
    env = ParallelEnv(game)
    for seed in range(MATCHES):
        steps = [env.reset(seed=seed)]
        while env.agents:
            seen, *_, infos = env.step({agent: last(seen["action_mask"]) for agent, seen in steps[-1][0].items()})
            steps.append((seen, infos))
        for agent in game.players:
            yield env._episode.state, agent, [(seen[agent], infos[agent]) for seen, infos in steps]


def in_gymnasium(game: ggp.Game) -> Played:
    env = ggp.gymnasium.PuzzleEnv(game)
    for seed in range(MATCHES):
        given, is_over = [env.reset(seed=seed)], False
        while not is_over:
            seen, _, is_over, _, info = env.step(last(env.action_masks()))
            given.append((seen, info))
        yield env._episode.state, game.players[0], given


def in_openspiel(game: ggp.Game) -> Played:
    spiel, rng = ggp.openspiel.load(game), np.random.default_rng(1)
    for _ in range(MATCHES):
        state = spiel.new_initial_state()
        given: dict[int, list[Any]] = defaultdict(list)
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(rng.choice(state.legal_actions()))
                continue
            questions = [state.information_state_string, state.observation_string, state.observation_tensor]
            given[state.current_player()].append([ask() for ask in [*questions, state.legal_actions_mask]])
            state.apply_action(state.legal_actions()[-1])
        yield from ((state.ggp_state, role, given[player]) for player, role in enumerate(game.players))


@pytest.mark.parametrize(
    ("play", "game"),
    [
        (in_gymnasium, load("monty-hall")),
        *(
            (play, game)
            for play in [in_aec, in_parallel, in_openspiel]
            for game in [load("kuhn-poker"), load("monty-hall"), ggp.parse(CHANCE_FIRST)]
        ),
    ],
)
def test_adapters_show_only_views(play: Callable[[ggp.Game], Played], game: ggp.Game) -> None:
    # The last step of these games may show all, so matches are compared up to it.
    by_view: dict[ggp.View, list[Any]] = {}
    histories = defaultdict(set)
    for end, role, given in play(game):
        state = game.initial
        for joint in end.history[:-1]:
            state = state.next(joint)
        np.testing.assert_equal(given, by_view.setdefault(end.view(role), given))
        before = given if play is in_openspiel else given[:-1]
        np.testing.assert_equal(before, by_view.setdefault(state.view(role), before))
        histories[state.view(role)].add(str(state.history))
    assert max(map(len, histories.values())) > 1, "no secret was put to the test"


def all_matches(game: ggp.Game) -> list[ggp.State]:
    """Every state of play in which the players make their last legal moves."""
    states, chance = [game.initial], game.roles.index("random")
    for state in states:
        for outcome in state.legal(chance):
            states.append(state.next([outcome if role == "random" else state.legal(role)[-1] for role in game.roles]))
    return states


@pytest.mark.parametrize("joint", [False, True])
@pytest.mark.parametrize("game", [load("kuhn-poker"), load("monty-hall"), ggp.parse(CHANCE_FIRST)])
def test_a_batch_shows_just_what_the_views_give(game: ggp.Game, joint: bool) -> None:
    batch = ggp.Batch(game, 200, joint=joint, recall=2, final_observations=True, seed=1)
    encoding, shown, expected, ends, expected_ends = batch.encoding, set(), set(), set(), set()
    for state in all_matches(ggp.parse(game.rules, engine="interpreter")):
        views = list(map(state.view, game.players))
        arrays = [
            (player, encoding.observe(view, view.role).tobytes(), encoding.mask(view, view.role).tobytes())
            for player, view in enumerate(views)
        ]
        if state.is_terminal:
            expected_ends.add((b"".join(seen for _, seen, _ in arrays), *encoding.rewards(state)))
        else:
            expected |= {given for given, view in zip(arrays, views, strict=True) if joint or len(view.legal) > 1}
    step = batch.reset()
    for _ in range(8):
        for index, mover in enumerate(step.movers):
            seats = {player: (index, player) for player in range(len(game.players))} if joint else {mover: (index,)}
            shown |= {(who, step.observations[at].tobytes(), step.masks[at].tobytes()) for who, at in seats.items()}
        step = batch.step(np.apply_along_axis(last, -1, step.masks))
        assert step.final_observations is not None
        assert not step.final_observations[~step.terminated].any()
        ends |= {(step.final_observations[at].tobytes(), *step.rewards[at]) for at in np.flatnonzero(step.terminated)}
    assert (shown, ends) == (expected, expected_ends)
