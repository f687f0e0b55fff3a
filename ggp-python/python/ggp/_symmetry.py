"""A game's symmetries, in the numbers of an encoding."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._records import Record


@dataclass(frozen=True, kw_only=True, eq=False)
class Symmetry(Record):
    """An exchange of facts, moves and players under which play goes on alike.

    Its permutations say where the image's entries come from: `image = original[permutation]`.
    """

    players: NDArray[np.intp]
    """The image of each player, by its place in `Game.players`. The image of an observation or a mask is that one's."""
    observations: NDArray[np.intp]
    """By player, a permutation of its flattened observation."""
    actions: NDArray[np.intp]
    """By player, a permutation of its mask or policy. Its `argsort` gives the image of each action."""
    outcomes: NDArray[np.intp]
    """A permutation of the moves of chance."""
    keeps_start: bool
    """Whether the initial state is its own image."""
    proved: bool
    """If not, the scores are only known to be kept at the end of random matches."""

    def apply(
        self, observations: ArrayLike, policies: ArrayLike, players: ArrayLike
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        """The images of observations and of their policies or masks, each of which belongs to one of `players`."""
        seen, weights, owners = np.asarray(observations), np.asarray(policies), np.asarray(players)
        rows, size = owners.shape, self.observations.shape[1]
        if seen.shape[: owners.ndim] != rows or seen.size != owners.size * size:
            raise ValueError(
                f"`players` has the shape {rows}, with one number for each observation of {size} entries, "
                f"and that does not fit observations of the shape {seen.shape}"
            )
        if weights.shape != (*rows, self.actions.shape[1]):
            raise ValueError(f"policies must have the shape {(*rows, self.actions.shape[1])}, not {weights.shape}")
        images = np.take_along_axis(seen.reshape(*rows, size), self.observations[owners], axis=-1)
        return images.reshape(seen.shape), np.take_along_axis(weights, self.actions[owners], axis=-1)


def symmetry(
    players: ArrayLike,
    observations: ArrayLike,
    actions: ArrayLike,
    outcomes: ArrayLike,
    keeps_start: bool,
    proved: bool,
) -> Symmetry:
    """For the extension module, which has no arrays."""
    lists = {"players": players, "observations": observations, "actions": actions, "outcomes": outcomes}
    arrays = {name: np.array(numbers, np.intp) for name, numbers in lists.items()}
    return Symmetry(**arrays, keeps_start=keeps_start, proved=proved)
