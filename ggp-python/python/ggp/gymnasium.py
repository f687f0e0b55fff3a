"""A game of one player, with or without chance, as a Gymnasium environment. Importing this registers it as `ggp/Puzzle-v0`."""

import dataclasses
import operator
from typing import Any, SupportsIndex, TypeAlias

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ._defaults import MAX_STEPS, RECALL
from ._episode import Episode
from ._errors import Unsupported
from ._games import GameSource, as_encoding, as_game
from ._native import Encoding

__all__ = ["PuzzleEnv"]

_Observation: TypeAlias = NDArray[Any]


class PuzzleEnv(gymnasium.Env[_Observation, SupportsIndex]):
    """A game of one player. The info has `action_mask`, and the moves of chance come from the seed of `reset`.

    Gymnasium lets an algorithm play any action of the space. So one that the mask forbids only uses up a step, and
    sets `illegal` in the info. With `strict` it raises `IllegalMove`, as an action outside the space always does.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012 (Gymnasium declares it so)

    def __init__(
        self,
        game: GameSource | Encoding,
        *,
        planes: bool = True,
        recall: int = RECALL,
        strict: bool = False,
        max_steps: int = MAX_STEPS,
        render_mode: str | None = None,
    ) -> None:
        source = game if isinstance(game, Encoding) else as_game(game)
        game = source.game if isinstance(source, Encoding) else source
        if len(game.players) != 1:
            raise Unsupported(f"a puzzle has one player, and `{game.name}` has {len(game.players)}; use ggp.pettingzoo")
        if render_mode not in (None, "ansi"):
            raise ValueError(f"the one render mode is `ansi`, not `{render_mode}`")
        self.encoding = as_encoding(source, planes, recall)
        self.render_mode = render_mode
        self.observation_space = gymnasium.spaces.Box(0, 1, self.encoding.shape, self.encoding.dtype.type)
        self.action_space = gymnasium.spaces.Discrete(len(self.encoding.actions))
        self._strict = strict
        self._start = Episode.begin(self.encoding, max_steps)
        self._episode = self._start.opened(0)
        [self._role] = self._start.players

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._episode = self._start.opened(int(self.np_random.integers(2**63)))
        return self._observe(illegal=False)

    def step(self, action: SupportsIndex) -> tuple[_Observation, float, bool, bool, dict[str, Any]]:
        number, mask, before = operator.index(action), self.action_masks(), self._episode
        is_wasted = not self._strict and not before.is_over and 0 <= number < len(mask) and not mask[number]
        after = dataclasses.replace(before, steps_left=before.steps_left - 1) if is_wasted else before.after(number)
        self._episode = after
        observation, info = self._observe(illegal=is_wasted)
        return observation, after.rewards()[0], after.state.is_terminal, after.is_truncated, info

    def action_masks(self) -> NDArray[np.int8]:
        """A one for each legal action."""
        return self.encoding.mask(self._episode.state, self._role)

    def render(self) -> Any:
        """The whole state, for people."""
        return str(self._episode.state) if self.render_mode else None

    def _observe(self, illegal: bool) -> tuple[_Observation, dict[str, Any]]:
        observation = self.encoding.observe(self._episode.state, self._role)
        return observation, {"action_mask": self.action_masks(), "illegal": illegal}


gymnasium.register("ggp/Puzzle-v0", entry_point=f"{__name__}:PuzzleEnv")
