"""What matches, searches and solvers give. Later releases may add fields."""

from dataclasses import dataclass
from typing import Literal

from ._native import State
from ._records import Record
from ._view import View


@dataclass(frozen=True, kw_only=True)
class AgentInfo(Record):
    """One of ggp's agents, as `ggp agents` lists it."""

    name: str
    about: str
    options: dict[str, float | int | bool | str | None]
    """The default of each option."""
    takes_percepts: bool
    """Whether it plays games of hidden information."""


@dataclass(frozen=True, kw_only=True)
class Lapse(Record):
    """A step in which the referee played a random move for a role."""

    step: int
    """Counted from 0."""
    role: str
    kind: Literal["late", "illegal", "missing"]


@dataclass(frozen=True, kw_only=True)
class MatchRecord(Record):
    """A finished match."""

    state: State
    """The last state. Its history has the moves."""
    goals: list[int]
    """Each role's score."""
    ending: Literal["terminal", "stuck", "cut off"]
    lapses: list[Lapse]
    problems: list[str]
    """Crashes, late starts, agents that fell short of their names, and faults of the sheet, in words."""
    seed: int
    """Under `playouts` and on one thread, it repeats the match."""


@dataclass(frozen=True, kw_only=True)
class Candidate(Record):
    """What a search thinks of one move."""

    move: str
    value: float
    """The score expected after it."""
    visits: int
    """How often the search tried it. The move of a search that visits none, such as a solver, has 1."""


@dataclass(frozen=True, kw_only=True, repr=False)
class SearchReport(Record):
    """What a search found."""

    values: list[float]
    """The score expected for each role. Empty if the agent has no opinion."""
    solved: bool
    """Whether the values are proved."""
    candidates: list[Candidate]
    """The agent's own moves, best first."""
    line: list[list[str]]
    """The joint moves expected from here on."""
    playouts: int
    """The playouts run, or the states visited by a search that has none."""
    method: str | None = None
    """From `default`: which method it used and why, in words that may change."""

    def __repr__(self) -> str:
        best = f"best {self.candidates[0].move}, " if self.candidates else ""
        values = f"{'proved ' * self.solved}values {[round(value, 1) for value in self.values]}"
        return f"<ggp.SearchReport: {best}{values}, {self.playouts} playouts>"


@dataclass(frozen=True, kw_only=True)
class InformationSet(Record):
    """A point at which a player has a choice, named by all that it knows there."""

    role: str
    view: View | None
    """In a game with percepts."""
    history: list[list[str]] | None
    """The joint moves so far, in a game without percepts."""
    mix: dict[str, float]
    """The probability of each legal move."""


@dataclass(frozen=True, kw_only=True)
class Solution(Record):
    """The result of best play."""

    values: list[float]
    """Each role's score, or its expectation where there is chance or play is mixed."""
    line: list[list[str]]
    """Best play to the end of the game, or to the first step at which it is mixed. `cfr` and `lp` give none."""
    mixes: list[dict[str, float]]
    """If play is mixed after the line, the probabilities of each role's moves there."""
    states: int
    """The states visited."""
    exploitability: float | None
    """From `cfr` and `lp`: the points that a player would gain by its best response, as a mean over the players."""
    strategy: list[InformationSet] | None
    """From `cfr` and `lp`, if it was asked for."""
