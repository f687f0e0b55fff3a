"""The match that an adapter is in."""

import functools
import operator
import random
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self, SupportsIndex

from ._errors import IllegalMove, Unsupported
from ._native import Encoding, State
from ._records import Record


@dataclass(frozen=True, kw_only=True)
class Episode(Record):
    """A match in numbers, which is cut off after some steps. It is immutable, so a refused action changes nothing.

    It plays by itself the steps that have none of `Encoding.movers`, and given a seed it draws the moves of chance.
    """

    encoding: Encoding
    state: State
    steps_left: int
    seed: int | None = None
    """For the next move of chance. Without one, chance is asked like any role."""
    skips: bool = True
    """Whether it goes on past steps in which no player is asked. If all were shown each stop, that would tell them
    whether any has a choice."""
    pending: tuple[tuple[int, int], ...] = ()
    """Where roles that move at once are asked in turn, those that have answered, with their actions."""

    @classmethod
    def begin(cls, encoding: Encoding, max_steps: int, *, skips: bool = True) -> Self:
        """At the initial state. Play starts from `opened`."""
        if max_steps < 1:
            raise ValueError("`max_steps` must be at least 1")
        if encoding.game.initial.is_terminal:
            raise Unsupported("this game is over at its start")
        return cls(encoding=encoding, state=encoding.game.initial, steps_left=max_steps, skips=skips)

    def opened(self, seed: int | None) -> Self:
        """Where the first action is needed."""
        start = replace(self, seed=seed)
        first = start._played_on() if self.skips else start
        # A match can end only in a step. So one without a choice waits at its start, for the same luck.
        return start if first.is_over else first

    @property
    def is_truncated(self) -> bool:
        return self.steps_left == 0 and not self.state.is_terminal

    @property
    def is_over(self) -> bool:
        return self.steps_left == 0 or self.state.is_terminal

    @functools.cached_property
    def players(self) -> list[int]:
        """The number of each player's role."""
        return [role for role in range(len(self.encoding.game.roles)) if role != self.chance]

    @functools.cached_property
    def chance(self) -> int | None:
        game = self.encoding.game
        return None if game.chance is None else game.roles.index(game.chance)

    @property
    def mover(self) -> int:
        """The role to ask next, while play goes on."""
        return self.players[0] if self._is_automatic() else self._unasked[0]

    def rewards(self) -> list[float]:
        """By player. A match that is cut off pays nothing, or stalling could pay."""
        return self.encoding.rewards(self.state) if self.state.is_terminal else [0.0] * len(self.players)

    def after(self, action: SupportsIndex) -> Self:
        """After the mover's action. The state shows it only once every role with a choice has acted."""
        return self._given({self.mover: action})

    def after_joint(self, actions: Mapping[int, SupportsIndex]) -> Self:
        """After the actions of all players, by their places among those. One without a choice may be left out."""
        return self._given({role: actions.get(player) for player, role in enumerate(self.players)})

    @functools.cached_property
    def _unasked(self) -> list[int]:
        answered = dict(self.pending)
        return [role for role in self.encoding.movers(self.state) if role not in answered]

    def _is_automatic(self) -> bool:
        return not self._unasked or (self.seed is not None and self._unasked[0] == self.chance)

    def _given(self, actions: Mapping[int, SupportsIndex | None]) -> Self:
        if self.is_over:
            raise IllegalMove("the game is over")
        answers = [(role, self._checked(role, action)) for role, action in actions.items()]
        return replace(self, pending=(*self.pending, *answers))._played_on()

    def _checked(self, role: int, action: SupportsIndex | None) -> int:
        legal = self.encoding.legal(self.state, role)
        if action is None and len(legal) == 1:
            return legal[0]
        if action is not None and operator.index(action) in legal:
            return operator.index(action)
        name = self.encoding.game.roles[role]
        if action is None:
            raise IllegalMove(f"{name} has a choice, but no action")
        terms = self.encoding.outcomes if role == self.chance else self.encoding.actions
        choices = ", ".join(f"{number} for `{terms[number]}`" for number in legal[:10]) + ", ..." * (len(legal) > 10)
        raise IllegalMove(f"action {action} is not legal for {name}, whose actions are {choices}")

    def _played_on(self) -> Self:
        episode = self
        while not episode.is_over and episode._is_automatic():
            episode = episode._stepped()
            if not self.skips:
                break
        return episode

    def _stepped(self) -> Self:
        actions, seed = dict(self.pending), self.seed
        for chance in self._unasked:
            dice = random.Random(seed)
            actions[chance], seed = dice.choice(self.encoding.legal(self.state, chance)), dice.getrandbits(64)
        state = self.encoding.next(self.state, actions)
        return replace(self, state=state, steps_left=self.steps_left - 1, seed=seed, pending=())

    def __deepcopy__(self, memo: object) -> Self:
        return self
