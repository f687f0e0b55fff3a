"""What one player knows of a match."""

from collections.abc import Sequence
from dataclasses import dataclass

from ._native import Game
from ._records import Record


@dataclass(frozen=True, kw_only=True)
class View(Record):
    """All that a player knows in a game with percepts. Matches that look the same to it give equal views.

    It is hashable, and its sequences are tuples.
    """

    game: Game
    role: str
    moves: Sequence[str]
    """Its own move in each step so far, as that was played."""
    percepts: Sequence[Sequence[str]]
    """What each of those steps showed it, in the order of terms."""
    legal: Sequence[str]
    """The moves that it may make now, in the order of terms. There are none once play has ended."""

    def __post_init__(self) -> None:
        if len(self.moves) != len(self.percepts):
            raise ValueError(f"a view of {len(self.moves)} moves has percepts for {len(self.percepts)} steps")
        if any(isinstance(terms, str) for terms in [self.moves, self.legal, *self.percepts]):
            raise TypeError("`moves`, `legal` and each step of `percepts` must be lists of terms")
        object.__setattr__(self, "moves", tuple(self.moves))
        object.__setattr__(self, "percepts", tuple(map(tuple, self.percepts)))
        object.__setattr__(self, "legal", tuple(self.legal))
