"""Many games stepped at once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._defaults import MAX_STEPS, RECALL, as_seed
from ._games import GameSource
from ._native import Encoding
from ._records import Record


@dataclass(frozen=True, kw_only=True, eq=False, slots=True)
class Step(Record):
    """The games of a `Batch` after a step. The first axis is the game, and the arrays are yours to keep.

    A game that has ended is already back at its start: only `rewards`, the two flags and `final_observations` tell
    of its end.
    """

    observations: NDArray[np.int8]
    """What the mover sees. In a joint batch, what each player sees, along a second axis."""
    masks: NDArray[np.int8]
    """A one for each legal action of the mover. In a joint batch, of each player, along a second axis."""
    movers: NDArray[np.int32]
    """The player that has the turn, by its place in `Game.players`."""
    rewards: NDArray[np.float32]
    """By player: `Encoding.rewards` where the game has terminated, and otherwise 0."""
    terminated: NDArray[np.bool_]
    """Whether play has ended."""
    truncated: NDArray[np.bool_]
    """Whether it was cut off, after `max_steps`."""
    final_observations: NDArray[np.int8] | None
    """If the batch was asked for them: by player, the last observation where a game has ended, and otherwise 0."""


class Batch:
    """`size` games that are stepped together, and start again as they end. The moves of chance come from `seed`.

    Each game takes one action, for its mover, or with `joint` one for each player. By default a batch is joint only
    if the players of its game move at once.
    """

    def __init__(
        self,
        game: GameSource,
        size: int,
        *,
        joint: bool | None = None,
        planes: bool = True,
        recall: int = RECALL,
        max_steps: int = MAX_STEPS,
        final_observations: bool = False,
        seed: int | None = None,
    ) -> None:
        self.encoding = Encoding(game, planes=planes, recall=recall)
        self.size = size
        self.joint = not self.encoding.takes_turns if joint is None else joint
        self._games = _native.Batch(self.encoding, size, self.joint, max_steps, final_observations, as_seed(seed))
        by_player = (size, len(self.encoding.game.players))
        self._seats = by_player if self.joint else (size,)
        self._shapes = (*self._seats, *self.encoding.shape), (*self._seats, len(self.encoding.actions)), by_player
        self._final_shape = (*by_player, *self.encoding.shape) if final_observations else None

    def reset(self, *, seed: int | None = None) -> Step:
        """Puts every game at its start. Without a seed, chance goes on from the last one."""
        return self._wrap(self._games.reset(None if seed is None else as_seed(seed)))

    def step(self, actions: ArrayLike) -> Step:
        """Plays integers of the shape `(size,)`, or `(size, players)` if joint. After an error no game has moved."""
        array = np.asarray(actions)
        if array.dtype.kind not in "iu":
            raise TypeError(f"actions must be integers, not {array.dtype}")
        if array.shape != self._seats:
            raise ValueError(f"actions must have the shape {self._seats}, not {array.shape}")
        return self._wrap(self._games.step(array.astype(np.int64, copy=False).tobytes()))

    def _wrap(self, buffers: list[bytearray]) -> Step:
        observations, masks, movers, rewards, terminated, truncated, final = buffers
        of_observations, of_masks, of_rewards = self._shapes
        return Step(
            observations=np.frombuffer(observations, np.int8).reshape(of_observations),
            masks=np.frombuffer(masks, np.int8).reshape(of_masks),
            movers=np.frombuffer(movers, np.int32),
            rewards=np.frombuffer(rewards, np.float32).reshape(of_rewards),
            terminated=np.frombuffer(terminated, np.bool_),
            truncated=np.frombuffer(truncated, np.bool_),
            final_observations=np.frombuffer(final, np.int8).reshape(self._final_shape) if self._final_shape else None,
        )
