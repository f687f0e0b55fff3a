"""A player that referees drive over HTTP."""

import threading
from collections.abc import Callable, Sequence
from typing import Self

from . import _native
from ._agents import AgentFactory
from ._defaults import as_seed
from ._games import GameSource, as_game
from ._native import Limits
from ._play import seat
from ._search import NetworkFactory


class Server:
    """What `serve` gives. It serves until it is closed or dropped, and a `with` block closes it."""

    def __init__(self, running: _native.Server) -> None:
        self._running, self._closed = running, threading.Event()
        self.address = running.address
        """Such as `http://127.0.0.1:9147`, which is how `match` and tournaments name a remote player."""

    def wait(self) -> None:
        """Serves until another thread closes it, or Ctrl-C does."""
        with self:
            # Windows cannot interrupt a wait that has no end.
            while not self._closed.wait(0.2):
                pass

    def close(self) -> None:
        """Closes the port, and ends the match in play."""
        self._running.close()
        self._closed.set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def serve(
    agent: str | AgentFactory,
    *,
    games: Sequence[GameSource] = (),
    host: str = "127.0.0.1",
    port: int = 9147,
    name: str = "ggp",
    margin: float | None = None,
    threads: int = 1,
    seed: int | None = None,
    log: Callable[[str], object] | None = None,
) -> Server:
    """Starts a GGP player, as `ggp serve` does, and returns at once. The port 0 takes any that is free.

    When a referee sends the rules of one of `games`, under any names, the agent is given that game. The game of a
    `network_agent` is always among them. `log` gets a line for each event. Without it, only trouble is printed, such
    as that the agent declines the game.
    """
    if isinstance(games, str):
        raise TypeError("`games` must be a list")
    if not 0 <= port < 2**16:
        raise ValueError(f"`port` must be from 0 to 65535, not {port}")
    known = [agent.encoding.game] if isinstance(agent, NetworkFactory) else []
    limits = Limits(seconds=margin, threads=threads)
    options = {"host": host, "port": port, "name": name, "limits": limits, "seed": as_seed(seed), "log": log}
    player = agent if isinstance(agent, str) else seat(agent)
    return Server(_native.Server(player, [*known, *map(as_game, games)], options))
