"""States that are set up from facts."""

import pickle

import pytest

import ggp

# Whoever moves wins at once.
RACE = [f"(cell {column} {row} {role})" for column, role in [(1, "red"), (2, "yellow")] for row in (1, 2, 3)]


def test_a_position_is_solved_played_and_pickled() -> None:
    game = ggp.load("connect-four")
    state = game.state([*RACE, "(control yellow)"])
    assert state == game.state(" ".join(state.facts).upper()) == pickle.loads(pickle.dumps(state))
    assert ggp.solve(state).values == [0, 100]
    record = ggp.match(state, ["uct", "default"], playouts=1000, seed=1)
    assert (record.goals, record.state.history) == ([0, 100], [["noop", "(drop 2)"]])


def test_what_cannot_be_played_is_refused() -> None:
    with pytest.raises(ValueError, match="every state of this game has"):
        ggp.load("connect-four").state(RACE)
    with pytest.raises(ValueError, match="may hide facts"):
        ggp.match(ggp.load("kuhn-poker").initial.next("(deal king jack)"), ["random", "random"])
