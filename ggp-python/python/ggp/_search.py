"""AlphaZero's search, with a network that is written in Python."""

import math
import operator
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._agents import Agent, AgentFactory
from ._batch import Batch
from ._defaults import as_seed
from ._errors import Declined, IllegalMove, Unsupported
from ._native import Encoding, Game, Limits, State
from ._records import Record
from ._results import Candidate, SearchReport

Network: TypeAlias = Callable[[NDArray[Any], NDArray[np.int8]], tuple[ArrayLike, ArrayLike]]
"""From `n` observations and their masks to priors of the shape `(n, actions)`, and `n` values.

A value is the reward that the player of that observation can expect. Only the proportions of the priors of legal
actions count.
"""

_EXPLORATION = 1.25
_MOST_SIMULATIONS = 2**31
_MOST_LEAVES = 4096
# AlphaZero's noise had about this concentration in all of a position's moves, in each of its three games.
_CONCENTRATION = 10
# Under a clock an agent leaves this share, and the time of two more batches, for its answer to arrive.
_SPARE_TIME = 0.1
_DEFAULT_LIMITS = Limits()


@dataclass(frozen=True, kw_only=True, eq=False)
class Targets(Record):
    """What `search` found in each game of a batch. In a joint batch the first three have an axis for the player."""

    actions: NDArray[np.int64]
    """What to play, as `Batch.step` takes it."""
    policies: NDArray[np.float32]
    """Each action's share of the visits, leaving out those that are proved worse than another. It adds up to 1, unless
    the game has ended."""
    visits: NDArray[np.uint32]
    """The simulations that began with each action."""
    values: NDArray[np.float32]
    """By player, the reward that it can expect."""
    solved: NDArray[np.bool_]
    """Whether the values are proved. The search of such a game stops early."""
    simulations: NDArray[np.uint32]
    """How many the game had."""


def search(
    network: Network,
    batch: Batch,
    *,
    simulations: int = 100,
    exploration: float = _EXPLORATION,
    noise: float = 0,
    alpha: float | None = None,
    temperature: float = 0,
    leaves: int = 1,
    seed: int | None = None,
) -> Targets:
    """Searches every game of `batch` by PUCT, and leaves the batch as it is.

    `noise` is the share of each root's priors that comes from a Dirichlet distribution. Its `alpha` is by default 10
    divided by the number of legal actions. Actions are drawn from the policy to the power `1 / temperature`, and at 0
    the best is taken. Each game gives the network up to `leaves` positions at once.
    """
    _check("noise", noise, 0, 1)
    _check("temperature", temperature, 0, 100)
    _check("alpha", 1 if alpha is None else alpha, 0.001, 1000)
    rng = np.random.default_rng(as_seed(seed))
    trees = _plant(batch, simulations, exploration, leaves, rng)

    def dirichlet(masks: NDArray[np.int8]) -> NDArray[Any]:
        alphas = _CONCENTRATION / masks.sum(axis=1, keepdims=True) if alpha is None else alpha
        # These are the logarithms of gamma variates, which themselves would mostly round to 0 under a small `alpha`.
        logs = np.log(rng.standard_gamma(alphas + 1, masks.shape)) - rng.standard_exponential(masks.shape) / alphas
        logs[masks == 0] = -np.inf
        weights: NDArray[np.float64] = np.exp(logs - logs.max(axis=1, keepdims=True))
        return weights

    for _ in _grow(trees, network, batch.encoding, noise, dirichlet):
        pass
    if trees.is_out_of_memory():
        raise Unsupported("the trees need more than 2 GiB; search fewer games at once, or with fewer simulations")
    return _harvest(trees, batch, temperature, rng)


def network_agent(
    network: Network, encoding: Encoding, *, exploration: float = _EXPLORATION, leaves: int = 8
) -> AgentFactory:
    """What `match`, `tournament` and `serve` take to play with `network`. A playout is one simulation.

    Its agents decline any game but that of `encoding`. It can be pickled if the network can.
    """
    if not callable(network):
        raise TypeError(f"the network must be a function of observations and masks, not {network!r}")
    if not isinstance(encoding, Encoding):
        raise TypeError(f"expected the `Encoding` that the network reads, not {encoding!r}")
    # So that a wrong option or game raises here, and not in a match.
    _plant(Batch(encoding, 1), 1, exploration, leaves, np.random.default_rng(0))
    return NetworkFactory(network, encoding, exploration, leaves)


@dataclass(frozen=True)
class NetworkFactory:
    network: Network
    encoding: Encoding
    exploration: float
    leaves: int

    def __call__(self, game: Game, role: str, seed: int) -> Agent:
        if game != self.encoding.game:
            raise Declined(f"its network is for `{self.encoding.game.name}`, and this sheet's text differs")
        return _NetworkAgent(self, role, seed)

    def __reduce__(self) -> tuple[Any, ...]:
        # That module imports this one.
        from . import _pickles

        return _pickles.reduce("NetworkFactory", self.network, self.encoding, self.exploration, self.leaves)


class _NetworkAgent(Agent):
    def __init__(self, factory: NetworkFactory, role: str, seed: int) -> None:
        super().__init__(factory.encoding.game, role, seed)
        self._factory, self._rng = factory, np.random.default_rng(seed)
        self.report: SearchReport | None = None

    def start(self, limits: Limits) -> None:
        """Under a clock, calls the network with batches of each size, since a library may compile for each."""
        if limits.seconds is None:
            return
        encoding, role = self._factory.encoding, self.role
        seen, mask = encoding.observe(self.game.initial, role), encoding.mask(self.game.initial, role)
        for size in _within(limits, iter(range(1, self._factory.leaves + 1))):
            self._factory.network(np.repeat(seen[None], size, axis=0), np.repeat(mask[None], size, axis=0))

    def choose(self, state: State, limits: Limits = _DEFAULT_LIMITS) -> str:
        factory, encoding = self._factory, self._factory.encoding
        if state.is_terminal:
            raise IllegalMove("the game is over")
        batch = Batch.from_states([state], encoding=encoding, joint=True)
        simulations = min(limits.playouts or _MOST_SIMULATIONS, _MOST_SIMULATIONS)
        trees = _plant(batch, simulations, factory.exploration, factory.leaves, self._rng)
        for _ in _within(limits, _grow(trees, factory.network, encoding)):
            pass
        # Where players move at once, the best move alone would be easy to foresee.
        found = _harvest(trees, batch, float(not encoding.takes_turns), self._rng)
        player, moves = self.game.players.index(self.role), encoding.actions
        goals = found.values[0] * 100 if len(self.game.players) == 1 else 50 + found.values[0] * 50
        by_name = dict(zip(self.game.players, goals.tolist(), strict=True))
        chosen = Candidate(
            move=moves[found.actions[0, player]],
            value=by_name[self.role],
            visits=int(found.visits[0, player, found.actions[0, player]]),
        )
        self.report = SearchReport(
            values=[by_name.get(role, 0) for role in self.game.roles],
            solved=bool(found.solved[0]),
            candidates=[chosen],
            line=[],
            playouts=int(found.simulations[0]),
        )
        return chosen.move


def _check(name: str, value: float, least: float, most: float) -> None:
    if np.ndim(value) != 0:
        raise TypeError(f"`{name}` must be one number")
    if not least <= value <= most:
        raise ValueError(f"`{name}` must be from {least} to {most}, not {value}")


def _plant(batch: Batch, simulations: int, exploration: float, leaves: int, rng: np.random.Generator) -> _native.Search:
    if not isinstance(batch, Batch):
        raise TypeError(f"expected a batch, not {batch!r}; `Batch.from_states` makes one of states")
    _check("simulations", operator.index(simulations), 1, _MOST_SIMULATIONS)
    _check("exploration", exploration, 0, 1000)
    _check("leaves", operator.index(leaves), 1, _MOST_LEAVES)
    return _native.Search(batch._games, simulations, exploration, leaves, int(rng.integers(2**63)))


def _grow(
    trees: _native.Search,
    network: Network,
    encoding: Encoding,
    noise: float = 0,
    draw: Callable[[NDArray[np.int8]], NDArray[Any]] = np.ones_like,
) -> Iterator[None]:
    """Has the network judge one batch after another, and yields after each."""
    shape, dtype, actions = encoding.shape, encoding.dtype, encoding.action_count
    while (buffers := trees.leaves()) is not None:
        if rows := len(buffers[1]) // actions:
            masks: NDArray[np.int8] = np.ndarray((rows, actions), np.int8, buffers[1])
            drawn = draw(masks).astype(np.float32).tobytes() if noise else b""
            priors, values = _checked(network(np.ndarray((rows, *shape), dtype, buffers[0]), masks), rows, actions)
            trees.answer(priors.tobytes(), values.tobytes(), drawn, noise)
        # Only the first batch has roots.
        noise = 0
        yield


def _checked(answer: object, rows: int, actions: int) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise TypeError(f"the network must return a pair of priors and values, not a {type(answer).__name__}")
    priors, values = (np.asarray(part, np.float32) for part in answer)
    if priors.shape != (rows, actions):
        raise ValueError(f"the network's priors must have the shape {(rows, actions)}, not {priors.shape}")
    if values.shape not in [(rows,), (rows, 1)]:
        raise ValueError(f"the network's values must have the shape {(rows,)}, not {values.shape}")
    for name, array in [("prior", priors), ("value", values)]:
        if not np.isfinite(array).all():
            place = np.argwhere(~np.isfinite(array))[0]
            raise ValueError(f"the network gave the {name} {array[tuple(place)]}, in row {place[0]}")
    if priors.min() < 0:
        raise ValueError("the network gave a negative prior; it must return probabilities, and not logits")
    return priors, values


def _within(limits: Limits, steps: Iterator[Any]) -> Iterator[Any]:
    """The first of `steps`, and then as many as there is time for."""
    last = time.monotonic()
    deadline = last + (1 - _SPARE_TIME) * (math.inf if limits.seconds is None else limits.seconds)
    for step in steps:
        yield step
        now = time.monotonic()
        if limits.stopped or now + 2 * (now - last) > deadline:
            return
        last = now


def _harvest(trees: _native.Search, batch: Batch, temperature: float, rng: np.random.Generator) -> Targets:
    shares, counts, rewards, solved, simulations = trees.targets()
    shape = (batch.size, -1, batch.encoding.action_count)
    policies, visits = np.frombuffer(shares, np.float32).reshape(shape), np.frombuffer(counts, np.uint32).reshape(shape)
    values, step = np.frombuffer(rewards, np.float32).reshape(batch.size, -1), batch.observe()
    # The trees know only states, and not that the batch has cut a game off.
    policies[step.truncated] = visits[step.truncated] = values[step.truncated] = 0
    if not batch.joint:
        movers = np.arange(batch.size), step.movers
        policies, visits = policies[movers], visits[movers]
    # The largest of the logarithms plus Gumbel noise is a draw from the distribution. At 0 the noise only breaks ties.
    with np.errstate(divide="ignore"):
        scores = np.log(policies, dtype=np.float64) + max(temperature, 1e-9) * rng.gumbel(size=policies.shape)
    return Targets(
        actions=scores.argmax(axis=-1),
        policies=policies,
        visits=visits,
        values=values,
        solved=np.frombuffer(solved, np.bool_),
        simulations=np.frombuffer(simulations, np.uint32),
    )
