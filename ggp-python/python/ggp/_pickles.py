"""The format of pickles. Each is a call of `restore`, so that name and the fields of each kind must stay.

A game is stored as its rules, and a state as the moves that led to it. Neither says how an engine lays out its bits.
"""

import functools
import pickle
from collections.abc import Callable
from typing import Any

from . import _games
from ._batch import Step
from ._episode import Episode
from ._native import Encoding, Game, Limits, State
from ._results import AgentInfo, Candidate, InformationSet, Lapse, MatchRecord, SearchReport, Solution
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


def _spiel_game(game: Game, options: dict[str, Any]) -> object:
    from . import openspiel

    return openspiel.load(game, **options)


def _record(kind: type, fields: dict[str, Any]) -> object:
    return kind(**fields)


_RECORDS = [AgentInfo, Candidate, Episode, InformationSet, Lapse, MatchRecord, SearchReport, Solution, Step, View]

READERS: dict[str, Callable[..., object]] = {
    "Encoding": lambda game, planes, recall: Encoding(game, planes=planes, recall=recall),
    "Game": _game,
    "Limits": lambda playouts, seconds, threads: Limits(playouts=playouts, seconds=seconds, threads=threads),
    "SpielGame": _spiel_game,
    "State": lambda game, history: functools.reduce(State.next, history, game.initial),
    **{kind.__name__: functools.partial(_record, kind) for kind in _RECORDS},
}
