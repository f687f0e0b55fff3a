"""The result of a game under best play."""

from typing import Any, Literal

from . import _native
from ._games import GameSource, as_game
from ._native import Game, Limits, State
from ._results import InformationSet, Solution
from ._view import View


def solve(
    start: GameSource | State,
    /,
    *,
    method: Literal["search", "bdd", "cfr", "lp"] | None = None,
    seconds: float = 60,
    memory: int | None = None,
    exploitability: float | None = None,
    strategy: bool = False,
) -> Solution:
    """The result of best play, as `ggp solve` finds it. It raises `Unsolved` after `seconds`, or at `memory` MiB.

    The default method is `cfr` in a game with percepts, and otherwise `search`. `cfr` stops once a best response
    would gain only `exploitability` points. It and `lp` need a state with no history, and can give their `strategy`.
    """
    state = start if isinstance(start, State) else as_game(start).initial
    if method is None:
        method = "cfr" if state.game.has_percepts else "search"
    if exploitability is not None and method != "cfr":
        raise ValueError('`exploitability` needs method="cfr"')
    if exploitability is not None and not 0 <= exploitability <= 100:
        raise ValueError(f"`exploitability` must be from 0 to 100 points, not {exploitability}")
    if strategy and method in ("search", "bdd"):
        raise ValueError('`strategy` needs method="cfr" or method="lp"')
    fields = _native.solve(state, method, Limits(seconds=seconds), memory, exploitability, strategy)
    if strategy:
        fields["strategy"] = [_information_set(state.game, **parts) for parts in fields["strategy"]]
    return Solution(**fields)


def _information_set(
    game: Game, role: str, history: list[list[str]], mix: dict[str, float], **seen: Any
) -> InformationSet:
    if game.has_percepts:
        return InformationSet(role=role, view=View(game=game, role=role, **seen), history=None, mix=mix)
    return InformationSet(role=role, view=None, history=history, mix=mix)
