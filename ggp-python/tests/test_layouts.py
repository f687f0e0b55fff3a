"""Observations that are compact, relative or chosen; the cells of actions; symmetries."""

import pickle
import random
import re

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test

import ggp
import ggp.openspiel
from ggp.gymnasium import PuzzleEnv
from ggp.pettingzoo import AECEnv
from support import load

# Tic-tac-toe with a step counter, and with notes on when each cell was marked, which only `terminal` reads.
NOTES = """
(init (step 0)) (<= (next (step ?b)) (true (step ?a)) (then ?a ?b))
(then 0 1) (then 1 2) (then 2 3) (then 3 4) (then 4 5) (then 5 6) (then 6 7) (then 7 8) (then 8 9) (then 9 10)
(<= (next (noted ?step ?x ?y)) (does ?role (mark ?x ?y)) (true (step ?step)))
(<= (next (noted ?step ?x ?y)) (true (noted ?step ?x ?y)))
(<= terminal (true (step 10)) (true (noted ?step 1 1)))
"""


def planes(encoding: ggp.Encoding, role: int) -> list[str | None]:
    return encoding.entries_of(role)[:: int(np.prod(encoding.shape[1:]))]


def test_a_counter_is_one_plane_and_notes_are_left_out() -> None:
    game = ggp.parse(load("tictactoe").rules + NOTES)
    usual, compact = ggp.Encoding(load("tictactoe")), ggp.Encoding(game, compact=True)
    assert (planes(compact, 0), compact.omitted) == ([*planes(usual, 0), "(step _)"], ["(noted _ _ _)"])
    seen = compact.observe(game.initial.next("(mark 1 1)").next("(mark 2 2)"), 0)
    np.testing.assert_array_equal(seen[-1], np.full((3, 3), 0.2, np.float32), strict=True)


def test_a_large_relation_that_play_reads_is_packed() -> None:
    game = ggp.parse(load("tictactoe").rules + NOTES + "(<= (legal ?r noop) (role ?r) (true (noted 10 1 1)))")
    compact = ggp.Encoding(game, compact=True)
    assert compact.omitted == []
    assert compact.entries.count("(noted 3 2 2)") == 1


def test_a_relative_player_sees_its_own_first_and_its_side() -> None:
    encoding = pickle.loads(pickle.dumps(ggp.Encoding(load("connect-four"), relative=True)))
    sides = ["(role red)", "(role yellow)"]
    assert planes(encoding, 1) == ["(cell 1 1 yellow)", "(cell 1 1 red)", "(control yellow)", "(control red)", *sides]
    expected = np.zeros((6, 6, 7), np.int8)
    expected[1, 0, 3] = expected[2] = expected[5] = 1
    np.testing.assert_array_equal(encoding.observe(encoding.game.initial.next("(drop 4)"), 1), expected, strict=True)


@pytest.mark.parametrize("in_planes", [True, False])
@pytest.mark.parametrize("name", ["light-cycles", "tictactoe", "checkers", "reversi"])
def test_relative_players_see_the_same_facts_in_other_places(name: str, in_planes: bool) -> None:
    encoding = ggp.Encoding(load(name), planes=in_planes, relative=True)
    first, second = map(encoding.entries_of, range(2))
    assert first != second
    assert sorted(map(str, first)) == sorted(map(str, second))


def test_facts_are_chosen_by_relation_or_pattern() -> None:
    game = load("connect-four")
    assert ggp.Encoding(game, facts=["CELL"]).shape == (2, 6, 7)
    chosen = ggp.Encoding(game, facts=["(cell ? 1 red)", "(control _)"], planes=False).entries
    assert chosen == [*(f"(cell {column} 1 red)" for column in range(1, 8)), "(control red)", "(control yellow)"]
    assert len(ggp.Encoding(game, facts=["(cell ?x ?x red)"], planes=False).entries) == 6
    for facts, words in [(["cel"], r"no fact fits `cel`.*\(cell _ _ _\)"), (["(cell"], "no term"), ([], "empty")]:
        with pytest.raises(ValueError, match=words):
            ggp.Encoding(game, facts=facts)
    with pytest.raises(ValueError, match="only percepts"):
        ggp.Encoding("kuhn-poker", compact=True)


def test_actions_have_their_cells() -> None:
    assert ggp.Encoding(load("connect-four")).action_cells[6:] == [[[6, 13, 20, 27, 34, 41]], []]
    encoding = ggp.Encoding(load("breakthrough"))
    assert encoding.action_cells[encoding.actions.index("(move 1 2 2 3)")] == [[8], [17]]


def test_adapters_take_an_encoding() -> None:
    encoding = ggp.Encoding(load("tictactoe"), compact=True, relative=True)
    api_test(AECEnv(encoding), 30)
    check_env(PuzzleEnv(ggp.Encoding(load("eight-puzzle"), compact=True)), skip_render_check=True)
    spiel = pickle.loads(pickle.dumps(ggp.openspiel.load(encoding)))
    assert (
        spiel.new_initial_state().observation_tensor(1) == encoding.observe(encoding.game.initial, 1).ravel().tolist()
    )


@pytest.mark.parametrize(("name", "count"), [("tictactoe", 8), ("connect-four", 2), ("breakthrough", 2)])
def test_the_known_symmetries_are_found(name: str, count: int) -> None:
    assert sum(symmetry.keeps_start for symmetry in ggp.Encoding(load(name)).symmetries) == count


def image_game(flat: ggp.Encoding, symmetry: ggp.Symmetry) -> ggp.Game:
    """The same rules, but starting with the image of the initial state."""
    start = flat.observe(flat.game.initial, flat.game.players[0])[symmetry.observations[0]]
    facts = "".join(f"\n(init {flat.entries[entry]})" for entry in np.flatnonzero(start))
    return ggp.parse(re.sub(r"\(init\b", "(unused", flat.game.rules) + facts, engine="interpreter")


def observed(encoding: ggp.Encoding, facts: set[str], role: str) -> list[bool]:
    """From the names of the entries alone."""
    return [entry in facts or entry == f"(role {role})" for entry in encoding.entries_of(role)]


@pytest.mark.parametrize("name", ggp.games())
def test_symmetries_commute_with_stepping(name: str) -> None:
    game, rng = load(name), random.Random(1)
    flat = ggp.Encoding(game, planes=False)
    if game.has_percepts:
        [identity] = flat.symmetries
        assert identity.observations[0].tolist() == list(range(flat.shape[0]))
        return
    relative, actions, outcomes = ggp.Encoding(game, relative=True), flat.actions, flat.outcomes
    for symmetry, in_planes in list(zip(flat.symmetries, relative.symmetries, strict=True))[:16]:
        state, image = game.initial, image_game(flat, symmetry).initial
        assert symmetry.keeps_start == (state.facts == image.facts)
        images = {role: game.players[other] for role, other in zip(game.players, symmetry.players, strict=True)}
        for step in range(200):
            for player, role in enumerate(game.players if step % 8 < 2 else []):
                for encoding, permutations in [(flat, symmetry), (relative, in_planes)]:
                    seen, mask = permutations.apply(encoding.observe(state, role), flat.mask(state, role), player)
                    assert seen.ravel().tolist() == observed(encoding, set(image.facts), images[role])
                    assert [actions[action] for action in np.flatnonzero(mask)] == image.legal(images[role])
            assert state.is_terminal == image.is_terminal
            if state.is_terminal:
                goals = dict(zip(game.roles, image.goals, strict=True))
                assert all(state.goals[game.roles.index(role)] == goals[other] for role, other in images.items())
                break
            joint = {role: rng.choice(flat.legal(state, role)) for role in game.roles}
            moves = {
                images[role]: actions[symmetry.actions[nth].argsort()[joint[role]]] for nth, role in enumerate(images)
            }
            moves |= {role: outcomes[symmetry.outcomes.argsort()[joint[role]]] for role in joint if role == game.chance}
            state, image = flat.next(state, joint), image.next([moves[role] for role in game.roles])


@pytest.mark.parametrize("name", ["tictactoe", "breakthrough", "reversi", "checkers", "light-cycles"])
def test_compact_observations_have_the_symmetries_too(name: str) -> None:
    encoding, rng = ggp.Encoding(load(name), compact=True, relative=True), random.Random(1)
    assert len(encoding.symmetries) == len(ggp.Encoding(load(name)).symmetries)
    for symmetry in filter(lambda symmetry: symmetry.keeps_start, encoding.symmetries):
        state = image = encoding.game.initial
        while not state.is_terminal:
            joint = {role: rng.choice(encoding.legal(state, role)) for role in range(len(symmetry.players))}
            turned = {int(symmetry.players[role]): int(symmetry.actions[role].argsort()[joint[role]]) for role in joint}
            state, image = encoding.next(state, joint), encoding.next(image, turned)
            seen = encoding.observe(state, 1).ravel()[symmetry.observations[1]]
            assert np.array_equal(seen, encoding.observe(image, int(symmetry.players[1])).ravel())


def test_a_fact_that_always_holds_is_seen_in_a_game_without_turns() -> None:
    game = ggp.parse(load("eight-puzzle").rules + "(init always) (<= (next always) (true always))")
    encoding = ggp.Encoding(game, facts=["always"], planes=False)
    assert encoding.observe(game.initial, 0).tolist() == ggp.Batch(encoding, 1).reset().observations[0].tolist() == [1]
