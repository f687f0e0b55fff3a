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
from ._native import Encoding, Game, Limits, Report, State, drop_agents, read_report
from ._native import shut_down as _shut_down
from ._play import match
from ._results import AgentInfo, Candidate, InformationSet, Lapse, MatchRecord, SearchReport, Solution
from ._search import Network, Targets, network_agent, search
from ._server import Server, serve
from ._solve import solve
from ._symmetry import Symmetry
from ._tournament import tournament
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
    "Network",
    "Report",
    "SearchReport",
    "Server",
    "SheetError",
    "Solution",
    "State",
    "Step",
    "Symmetry",
    "Targets",
    "TournamentError",
    "Unsolved",
    "Unsupported",
    "View",
    "WrongGame",
    "agents",
    "drop_agents",
    "games",
    "load",
    "match",
    "network_agent",
    "parse",
    "read_report",
    "search",
    "serve",
    "solve",
    "tournament",
]
