"""The format of pickles. Each is a call of `restore`, so that name and the fields of each kind must stay.

A game is stored as its rules, and a state as the moves that led to it, with the facts from which those went unless that
was the initial state. Neither says how an engine lays out its bits.
"""

import functools
import pickle
from collections.abc import Callable
from typing import Any

from . import _batch, _games
from ._batch import Step
from ._episode import Episode
from ._native import Encoding, Game, Limits, State, state_with_facts
from ._results import AgentInfo, Candidate, InformationSet, Lapse, MatchRecord, SearchReport, Solution
from ._search import NetworkFactory, Targets
from ._symmetry import Symmetry
from ._view import View

_VERSION = 1


def reduce(kind: str, *fields: object) -> tuple[Any, ...]:
    return restore, (_VERSION, kind, *fields)


def restore(version: int, kind: str, *fields: Any) -> object:
    if version != _VERSION:
        raise pickle.UnpicklingError(f"this pickle has version {version}, and this ggp reads only version {_VERSION}")
    if kind not in READERS:
        raise pickle.UnpicklingError(f"this pickle holds a `{kind}`, which this ggp does not know")
    return READERS[kind](*fields)


# States often come one to a pickle, and each would compile its game again.
@functools.lru_cache(maxsize=16)
def _game(name: str, rules: str, is_interpreted: bool) -> Game:
    # A game that could not be ground before would only take long to fail again.
    return _games.parse(rules, name=name, engine="interpreter" if is_interpreted else "auto")


def _encoding(
    game: Game, planes: bool, recall: int, compact: bool = False, relative: bool = False, facts: Any = None
) -> Encoding:
    return Encoding(game, planes=planes, recall=recall, compact=compact, relative=relative, facts=facts)


def _state(game: Game, history: list[list[str]], origin: list[str] | None = None) -> State:
    return functools.reduce(State.next, history, game.initial if origin is None else state_with_facts(game, origin))


def _spiel_game(game: Game | Encoding, options: dict[str, Any]) -> object:
    from . import openspiel

    return openspiel.load(game, **options)


def _record(kind: type, fields: dict[str, Any]) -> object:
    return kind(**fields)


_RECORDS = [AgentInfo, Candidate, Episode, InformationSet, Lapse, MatchRecord, SearchReport, Solution, Step, View]
_RECORDS += [Symmetry, Targets]

READERS: dict[str, Callable[..., object]] = {
    "Batch": _batch.restore,
    "Encoding": _encoding,
    "Game": _game,
    "Limits": lambda playouts, seconds, threads: Limits(playouts=playouts, seconds=seconds, threads=threads),
    "NetworkFactory": NetworkFactory,
    "SpielGame": _spiel_game,
    "State": _state,
    **{kind.__name__: functools.partial(_record, kind) for kind in _RECORDS},
}
