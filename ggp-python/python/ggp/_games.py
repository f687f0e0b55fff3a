"""Loading games."""

import os
from typing import TypeAlias

from . import _native
from ._defaults import RECALL
from ._native import Encoding, Game

GameSource: TypeAlias = Game | str | os.PathLike[str]
"""A game, or what `load` takes."""


def games() -> list[str]:
    """The names of the bundled games."""
    return [name for name, _ in _native.bundled_games()]


def load(game: str | os.PathLike[str], *, engine: str = "auto") -> Game:
    """Loads the rule sheet in a file, or else the bundled game of that name.

    `engine` is `auto`, `tape`, `interpreter` or `compiled`. Only the last needs Rust.
    """
    if os.path.exists(game) and not os.path.isdir(game):
        return _native.read_game(game, engine)
    name, bundled = os.fspath(game), dict(_native.bundled_games())
    if name not in bundled:
        raise FileNotFoundError(f"`{name}` is neither a file nor a bundled game; those are {', '.join(bundled)}")
    return parse(bundled[name], name=name, engine=engine)


def parse(rules: str, *, name: str = "game", engine: str = "auto") -> Game:
    """Loads a rule sheet from its text. Messages call it `name`."""
    return _native.parse_game(name, rules, engine)


def as_game(source: GameSource) -> Game:
    if not isinstance(source, Game | str | os.PathLike):
        raise TypeError(f"expected a game, a file or a bundled name, not {source!r}")
    return source if isinstance(source, Game) else load(source)


def as_encoding(source: GameSource | Encoding, planes: bool = True, recall: int = RECALL) -> Encoding:
    """For entry points that take either an encoding, or a game with the two most common options."""
    if not isinstance(source, Encoding):
        return Encoding(source, planes=planes, recall=recall)
    if (planes, recall) != (True, RECALL):
        raise ValueError("an encoding has its own `planes` and `recall`; give them to `Encoding`")
    return source
