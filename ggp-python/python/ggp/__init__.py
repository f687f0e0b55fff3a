"""Games, agents and environments from rule sheets in the Game Description Language.

>>> import ggp
>>> ggp.match(ggp.load("tictactoe"), ["default", "default"]).goals
[50, 50]

`ggp.pettingzoo`, `ggp.gymnasium`, `ggp.openspiel` and `ggp.ray` each need the extra of their name.
"""

import atexit as _atexit

from ._agents import Agent, AgentFactory, NamedAgent, agents
from ._batch import Batch, Step
from ._errors import Declined, Error, IllegalMove, SheetError, TournamentError, Unsolved, Unsupported, WrongGame
from ._games import GameSource, games, load, parse
from ._native import VERSION as _VERSION
from ._native import Encoding, Game, Limits, Report, State, read_report
from ._native import shut_down as _shut_down
from ._play import match, tournament
from ._results import AgentInfo, Candidate, InformationSet, Lapse, MatchRecord, SearchReport, Solution
from ._solve import solve
from ._view import View

__version__ = _VERSION

_atexit.register(_shut_down)

__all__ = [
    "Agent",
    "AgentFactory",
    "AgentInfo",
    "Batch",
    "Candidate",
    "Declined",
    "Encoding",
    "Error",
    "Game",
    "GameSource",
    "IllegalMove",
    "InformationSet",
    "Lapse",
    "Limits",
    "MatchRecord",
    "NamedAgent",
    "Report",
    "SearchReport",
    "SheetError",
    "Solution",
    "State",
    "Step",
    "TournamentError",
    "Unsolved",
    "Unsupported",
    "View",
    "WrongGame",
    "agents",
    "games",
    "load",
    "match",
    "parse",
    "read_report",
    "solve",
    "tournament",
]
