"""Matches."""

from collections.abc import Mapping, Sequence

from . import _native
from ._agents import AgentFactory
from ._defaults import MAX_STEPS, as_seed
from ._games import GameSource, as_game
from ._native import Limits, State
from ._results import Lapse, MatchRecord


def match(
    game: GameSource | State,
    agents: Sequence[str | AgentFactory] | Mapping[str, str | AgentFactory],
    *,
    playouts: int | None = None,
    play_clock: float | None = None,
    start_clock: float | None = None,
    threads: int = 1,
    max_steps: int = MAX_STEPS,
    opening: int = 0,
    seed: int | None = None,
) -> MatchRecord:
    """Plays one match, with an agent for each player: a name with options, an address, or a subclass of `Agent`.

    Give a state in place of the game to begin there. Every player is told all its facts.
    `agents` is a list in the order of `game.players`, or a dict by their names. The referee plays chance.
    Agents get `playouts` for a move, or `play_clock` seconds, or else 10,000 playouts. They get the same to study
    the game, unless there is a `start_clock`.
    The referee plays the first `opening` joint moves at random. One `seed` gives the same opening, whoever plays.
    An exception in a Python agent, or its illegal move, ends the match and is raised here.
    """
    if isinstance(agents, str):
        raise TypeError("`agents` must be a list, with one agent for each player")
    first = game if isinstance(game, State) else as_game(game).initial
    game = first.game
    if isinstance(agents, Mapping):
        if set(agents) != set(game.players):
            raise ValueError(f"`agents` must have the players {game.players} as its keys, not {list(agents)}")
        agents = [agents[role] for role in game.players]
    if playouts is not None and play_clock is not None:
        raise ValueError("give `playouts` or `play_clock`, but not both")
    if opening < 0:
        raise ValueError("`opening` must not be negative")
    play = Limits(playouts=playouts, seconds=play_clock, threads=threads)
    start = play if start_clock is None else Limits(seconds=start_clock)
    seats = [agent if isinstance(agent, str) else seat(agent) for agent in agents]
    seed = as_seed(seed)
    fields = _native.play_match(first, seats, (start, play), seed, max_steps, opening)
    lapses = [Lapse(step=step, role=role, kind=kind) for step, role, kind in fields.pop("lapses")]
    return MatchRecord(**fields, lapses=lapses, seed=seed)


def seat(factory: AgentFactory) -> tuple[str, AgentFactory]:
    if not callable(factory):
        raise TypeError(f"each match makes its own agents, so give a class or a factory, not {factory!r}")
    return getattr(factory, "__name__", type(factory).__name__), factory
