"""Agents: your own, and those of ggp by name."""

import random
import warnings
from collections.abc import Callable
from typing import Any, TypeAlias

from . import _native
from ._defaults import as_seed
from ._errors import Declined
from ._games import GameSource, as_game
from ._native import Game, Limits, State
from ._results import AgentInfo, Candidate, SearchReport
from ._view import View

_DEFAULT_LIMITS = Limits()
_REFUSALS = {
    "choose": "it has no `choose`, which a game without percepts calls",
    "choose_hidden": "it needs the full state, and this game shows a role only its percepts; define `choose_hidden`",
}


class Agent:
    """A player of one role in one match. Subclass it, and give the class to `match` or `tournament`.

    Define `choose`, `choose_hidden` or both. The agent declines the games that need the one that it lacks.
    """

    def __init__(self, game: Game, role: str, seed: int) -> None:
        self.game = game
        self.role = role
        self.random = random.Random(seed)
        """Take all chance from this, and a seed repeats the match."""

    def start(self, limits: Limits) -> None:
        """Studies the game before the match. Raise `Declined` to refuse it."""

    def choose(self, state: State, limits: Limits) -> str:
        """One of `state.legal(self.role)`, in a game without percepts. The referee does not ask for a forced move."""
        raise Declined(_REFUSALS["choose"])

    def choose_hidden(self, view: View, limits: Limits) -> str:
        """One of `view.legal`, in a game with percepts. It is not called if that has only one move."""
        raise Declined(_REFUSALS["choose_hidden"])


AgentFactory: TypeAlias = Callable[[Game, str, int], Agent]
"""Makes an agent of a game, a role and a seed. A subclass of `Agent` is one."""


class NamedAgent(Agent):
    """One of `agents()`, with its options as in `uct:c=0.4`."""

    def __init__(self, agent: str, game: GameSource, role: str | int, *, seed: int | None = None) -> None:
        game, seed = as_game(game), as_seed(seed)
        self._searcher = _native.Searcher(agent, game, role, seed)
        super().__init__(game, role if isinstance(role, str) else game.roles[role], seed)
        self.report: SearchReport | None = None
        """What the last search found."""

    def start(self, limits: Limits) -> None:
        """Begins a new match, and studies the game within `limits`. Calling this is optional."""
        self._searcher.start(limits)

    def choose(self, state: State, limits: Limits = _DEFAULT_LIMITS) -> str:
        """Its move in any state. It keeps what it has learned while each state follows from the last.

        In a game with percepts it is shown only `state.view(self.role)`.
        """
        return self._search(state.view(self.role) if self.game.has_percepts else state, limits)

    def choose_hidden(self, view: View, limits: Limits = _DEFAULT_LIMITS) -> str:
        """Its move in any view of its role."""
        return self._search(view, limits)

    def _search(self, position: State | View, limits: Limits) -> str:
        chosen, fields = self._searcher.choose(position, limits)
        if shortfall := self._searcher.shortfall():
            warnings.warn(f"this agent fell short: {shortfall}", RuntimeWarning, stacklevel=3)
        found = fields.pop("candidates")
        candidates = [Candidate(move=move, value=value, visits=visits) for move, value, visits in found]
        self.report = SearchReport(**fields, candidates=candidates)
        return chosen


def agents() -> dict[str, AgentInfo]:
    """The agents of ggp, by name."""
    return {fields["name"]: AgentInfo(**fields) for fields in _native.agents()}


def started(agent: Agent, is_hidden: bool, limits: Limits) -> Callable[[Any, Limits], str]:
    """For the referee: starts an agent, and gives the method by which it chooses in this game."""
    name = "choose_hidden" if is_hidden else "choose"
    method: Callable[[Any, Limits], str] | None = getattr(agent, name, None)
    if method is None or getattr(method, "__func__", None) is getattr(Agent, name):
        raise Declined(_REFUSALS[name])
    agent.start(limits)
    if not is_hidden:
        return method
    # The referee asks in every step of such a game, so that being asked tells an agent nothing.
    return lambda view, limits: view.legal[0] if len(view.legal) == 1 else method(view, limits)


def playout_counter(agent: Agent) -> Callable[[], int]:
    """For the referee: a function that gives the playouts in the agent's `report`, once that has been replaced."""
    old = getattr(agent, "report", None)

    def playouts() -> int:
        new = getattr(agent, "report", None)
        return new.playouts if isinstance(new, SearchReport) and new is not old else 0

    return playouts
