"""Many games stepped at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._defaults import MAX_STEPS, RECALL, as_seed
from ._errors import Unsupported, WrongGame
from ._games import GameSource, as_encoding
from ._native import Encoding, State
from ._records import Record


@dataclass(frozen=True, kw_only=True, eq=False, slots=True)
class Step(Record):
    """The games of a `Batch` after a step. The first axis is the game, and the arrays are yours to keep.

    A game that has ended is already back at its start, unless the step had `restart=False`. Only `rewards`, the two
    flags and `final_observations` then tell of its end.
    """

    observations: NDArray[Any]
    """What the mover sees. In a joint batch, what each player sees, along a second axis."""
    masks: NDArray[np.int8]
    """A one for each legal action of the mover. In a joint batch, of each player, along a second axis."""
    movers: NDArray[np.int32]
    """The player that has the turn, by its place in `Game.players`."""
    rewards: NDArray[np.float32]
    """By player: `Encoding.rewards` where this step ended the game, and otherwise 0."""
    terminated: NDArray[np.bool_]
    """Whether play has ended."""
    truncated: NDArray[np.bool_]
    """Whether it was cut off, after `max_steps`."""
    final_observations: NDArray[Any] | None
    """If the batch was asked for them: by player, the last observation where a game has ended, and otherwise 0."""


class Batch:
    """`size` games that are stepped together, and start again as they end. The moves of chance come from `seed`.

    Each game takes one action, for its mover, or with `joint` one for each player. By default a batch is joint only
    if the players of its game move at once. `starts` has a state for each game, in place of the initial one.
    Without `threads`, a batch uses as many as its size is worth.
    """

    def __init__(
        self,
        game: GameSource | Encoding,
        size: int,
        *,
        starts: Sequence[State] | None = None,
        joint: bool | None = None,
        planes: bool = True,
        recall: int = RECALL,
        max_steps: int = MAX_STEPS,
        final_observations: bool = False,
        threads: int | None = None,
        seed: int | None = None,
    ) -> None:
        self.encoding = as_encoding(game, planes, recall)
        self.size = size
        self.joint = not self.encoding.takes_turns if joint is None else joint
        self._options = {
            "joint": self.joint,
            "max_steps": max_steps,
            "final_observations": final_observations,
            "threads": threads,
        }
        if starts is None:
            starts = [self.encoding.game.initial]
            if starts[0].is_terminal:
                raise Unsupported("this game is over at its start")
        elif len(starts) != size:
            raise ValueError(f"{size} games need as many starts, not {len(starts)}")
        self._games = _native.Batch(self.encoding, size, starts, self._options, as_seed(seed))
        self._players = len(self.encoding.game.players)

    @classmethod
    def from_states(cls, states: Sequence[State], *, encoding: Encoding | None = None, **options: Any) -> Self:
        """A game for each state, which is also where it starts again. The options are those of `Batch`."""
        if isinstance(states, State):
            raise TypeError("expected a list of states, not one state")
        if len(states) == 0:
            raise ValueError("a batch needs at least one state")
        if not isinstance(states[0], State):
            raise TypeError(f"expected states, not {states[0]!r}")
        return cls(encoding or states[0].game, len(states), starts=states, **options)

    def reset(self, *, seed: int | None = None) -> Step:
        """Puts every game at its start. Without a seed, chance goes on from the last one."""
        return self._wrap(self._games.reset(None if seed is None else as_seed(seed)))

    def step(self, actions: ArrayLike, *, restart: bool = True) -> Step:
        """Plays integers of the shape `(size,)`, or `(size, players)` if joint. After an error no game has moved.

        Without `restart`, a game that ends stays at its end. Later steps ignore its action, and pay it nothing.
        """
        array = _integers(actions, "actions")
        if array.shape != self._seats:
            raise ValueError(f"actions must have the shape {self._seats}, not {array.shape}")
        return self._wrap(self._games.step(array.tobytes(), restart))

    def observe(self) -> Step:
        """The games as they stand. Those that are at their end have its flags and rewards."""
        return self._wrap(self._games.observe())

    def states(self) -> list[State]:
        """The state of each game."""
        return self._games.states()

    def gather(self, indices: ArrayLike, *, seed: int | None = None) -> Self:
        """A new batch with copies of the games at `indices`, which may repeat. Each copy has luck of its own."""
        places = _indices(indices)
        return self._with(self._games.gather(places.tobytes(), None if seed is None else as_seed(seed)), len(places))

    def scatter(self, indices: ArrayLike, other: "Batch") -> None:
        """Puts the games of `other` in the places `indices`. Each place keeps its start."""
        if other.encoding.game != self.encoding.game:
            own, theirs = self.encoding.game.name, other.encoding.game.name
            raise WrongGame(f"this batch is of `{theirs}`, whose rules are not those of `{own}`")
        if any(other._options[name] != self._options[name] for name in ["joint", "max_steps"]):
            raise ValueError("the two batches must agree in `joint` and `max_steps`")
        self._games.scatter(_indices(indices).tobytes(), other._games.copy() if other is self else other._games)

    def copy(self) -> Self:
        """A batch that goes on just as this one would, luck included."""
        return self._with(self._games.copy(), self.size)

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __len__(self) -> int:
        return self.size

    def __reduce__(self) -> tuple[Any, ...]:
        # That module imports this one.
        from . import _pickles

        return _pickles.reduce("Batch", self.encoding, self._options, *self._games.snapshot())

    def __repr__(self) -> str:
        return f"<ggp.Batch of {self.size} games of {self.encoding.game.name}>"

    @property
    def _seats(self) -> tuple[int, ...]:
        return (self.size, self._players) if self.joint else (self.size,)

    def _with(self, games: _native.Batch, size: int) -> Self:
        batch = object.__new__(type(self))
        vars(batch).update(vars(self), size=size, _games=games)
        return batch

    def _wrap(self, buffers: list[bytearray]) -> Step:
        observations, masks, movers, rewards, terminated, truncated, final = buffers
        seats, shape, dtype = self._seats, self.encoding.shape, self.encoding.dtype
        return Step(
            observations=np.ndarray((*seats, *shape), dtype, observations),
            masks=np.ndarray((*seats, self.encoding.action_count), np.int8, masks),
            movers=np.frombuffer(movers, np.int32),
            rewards=np.ndarray((self.size, self._players), np.float32, rewards),
            terminated=np.frombuffer(terminated, np.bool_),
            truncated=np.frombuffer(truncated, np.bool_),
            final_observations=np.ndarray((self.size, self._players, *shape), dtype, final) if final else None,
        )


def restore(encoding: Encoding, options: dict[str, Any], *snapshot: Any) -> Batch:
    """The batch of a pickle."""
    games = _native.Batch.restore(encoding, options, snapshot)
    return Batch.from_states(snapshot[0][:1], encoding=encoding, **options)._with(games, len(snapshot[0]))


def _integers(given: ArrayLike, name: str) -> NDArray[np.int64]:
    array = np.asarray(given)
    if array.dtype.kind not in "iu":
        raise TypeError(f"{name} must be integers, not {array.dtype}")
    return array.astype(np.int64, copy=False)


def _indices(given: ArrayLike) -> NDArray[np.int64]:
    array = np.asarray(given)
    if array.ndim != 1 or array.size == 0:
        raise ValueError(f"indices must be a list of at least one game, not of the shape {array.shape}")
    return _integers(array, "indices")
