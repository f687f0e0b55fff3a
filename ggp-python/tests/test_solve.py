from typing import Any, Literal

import pytest

import ggp
from support import load


def test_search() -> None:
    game = load("tictactoe")
    assert ggp.solve(game).values == [50, 50]
    # An edge is a losing answer to the centre.
    assert ggp.solve(game.initial.next("(mark 2 2)").next("(mark 1 2)")).values == [100, 0]
    with pytest.raises(ggp.Unsolved, match="memory"):
        ggp.solve(load("connect-four"), memory=1)


def test_bdd() -> None:
    state = load("tictactoe").initial.next("(mark 2 2)").next("(mark 1 2)")
    assert ggp.solve(state, method="bdd").values == [100, 0]


@pytest.mark.parametrize("method", [None, "cfr", "lp"])
def test_kuhn_poker_costs_the_first_player_an_eighteenth_of_a_chip(method: Literal["cfr", "lp"] | None) -> None:
    game = load("kuhn-poker")
    solution = ggp.solve(game, method=method, strategy=True)
    assert solution.values[0] == pytest.approx(50 - 25 / 18, abs=0.002)
    assert solution.exploitability == pytest.approx(0, abs=0.001)
    mixes = {choice.view: choice.mix for choice in solution.strategy or []}
    assert len(mixes) == 12
    view = game.initial.next("(deal king queen)").next("bet").view("second")
    assert mixes[view] == pytest.approx({"call": 1 / 3, "fold": 2 / 3}, abs=0.01)


def test_a_strategy_without_percepts_is_by_history() -> None:
    rules = """
    (role even) (role odd) (init open) (side heads) (side tails) (<= (legal ?role ?side) (role ?role) (side ?side))
    (<= (next same) (does even ?side) (does odd ?side)) (<= terminal (not (true open)))
    (<= (goal even 100) (true same)) (<= (goal odd 0) (true same))
    (<= (goal even 0) (not (true same))) (<= (goal odd 100) (not (true same)))
    """
    even, odd = ggp.solve(ggp.parse(rules), method="lp", strategy=True).strategy or []
    assert (even.role, odd.role, even.view, even.history) == ("even", "odd", None, [])
    assert even.mix == pytest.approx({"heads": 0.5, "tails": 0.5})


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"method": "search"}, ggp.Unsupported, "full state"),
        ({"method": "bdd"}, ggp.Unsupported, "full state"),
        ({"method": "guess"}, ValueError, "the methods are"),
        ({"method": "lp", "exploitability": 1}, ValueError, "needs"),
        ({"exploitability": float("nan")}, ValueError, "from 0 to 100"),
        ({"memory": 0}, ggp.Unsolved, "memory"),
    ],
)
def test_refusals(options: dict[str, Any], error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words):
        ggp.solve(load("kuhn-poker"), **options)


def test_a_hidden_game_is_solved_only_from_its_start() -> None:
    with pytest.raises(ggp.Unsupported, match="from its start"):
        ggp.solve(load("kuhn-poker").initial.next("(deal king queen)"))
