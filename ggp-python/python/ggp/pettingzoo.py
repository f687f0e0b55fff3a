"""Any game as a PettingZoo environment. The agents are its players, and chance is drawn from the seed of `reset`."""

import random
from collections.abc import Mapping
from typing import Any, ClassVar, SupportsIndex, TypeAlias

import gymnasium
import numpy as np
import pettingzoo
from numpy.typing import NDArray

from ._defaults import MAX_STEPS, RECALL, as_seed
from ._episode import Episode
from ._games import GameSource, as_encoding
from ._native import Encoding

__all__ = ["AECEnv", "ParallelEnv"]

_Observation: TypeAlias = dict[str, NDArray[Any]]


class _Env:
    """What the two kinds share."""

    _skips: ClassVar[bool]

    def __init__(
        self,
        game: GameSource | Encoding,
        *,
        planes: bool = True,
        recall: int = RECALL,
        max_steps: int = MAX_STEPS,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "ansi"):
            raise ValueError(f"the one render mode is `ansi`, not `{render_mode}`")
        self.encoding = as_encoding(game, planes, recall)
        self.render_mode = render_mode
        self.metadata = {"name": self.encoding.game.name, "render_modes": ["ansi"]}
        self.possible_agents = self.encoding.game.players
        self.agents: list[str] = []
        self._episode = self._start = Episode.begin(self.encoding, max_steps, skips=self._skips)
        self._seeds = random.Random()

        def box(*shape: int, dtype: Any = self.encoding.dtype) -> gymnasium.spaces.Box:
            return gymnasium.spaces.Box(0, 1, shape, dtype)

        actions = self.encoding.action_count
        self.state_space = box(*self.state().shape)
        self.action_spaces: dict[str, gymnasium.Space[Any]] = {
            agent: gymnasium.spaces.Discrete(actions) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: gymnasium.spaces.Dict(observation=box(*self.encoding.shape), action_mask=box(actions, dtype=np.int8))
            for agent in self.possible_agents
        }

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.observation_spaces[agent]

    def state(self) -> NDArray[Any]:
        """The facts, or in a game with percepts the observations of all agents, along a first axis."""
        if self.encoding.game.has_percepts:
            return np.stack([self.encoding.observe(self._episode.state, agent) for agent in self.possible_agents])
        return self.encoding.observe(self._episode.state, self.possible_agents[0])

    def render(self) -> str | None:
        """The whole state, for people."""
        return str(self._episode.state) if self.render_mode else None

    def close(self) -> None:
        pass

    def _restart(self, seed: int | None) -> None:
        if seed is not None:
            self._seeds.seed(as_seed(seed))
        self._episode = self._start.opened(self._seeds.getrandbits(64))
        self.agents = list(self.possible_agents)

    def _observe(self, agent: str, may_act: bool) -> _Observation:
        state = self._episode.state
        mask = self.encoding.mask(state, agent)
        if not may_act or self._episode.is_over:
            mask.fill(0)
        return {"observation": self.encoding.observe(state, agent), "action_mask": mask}

    def _outcome(self) -> tuple[dict[str, float], dict[str, bool], dict[str, bool], dict[str, dict[str, Any]]]:
        return (
            dict(zip(self.possible_agents, self._episode.rewards(), strict=True)),
            dict.fromkeys(self.possible_agents, self._episode.state.is_terminal),
            dict.fromkeys(self.possible_agents, self._episode.is_truncated),
            {agent: {} for agent in self.possible_agents},
        )


class AECEnv(_Env, pettingzoo.AECEnv):
    """One agent acts at a time. Those that move at once are asked in turn, and do not see each other's actions."""

    _skips = True

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._restart(seed)
        self.agent_selection = self._mover()
        self.rewards, self.terminations, self.truncations, self.infos = self._outcome()
        self._cumulative_rewards = dict(self.rewards)

    def step(self, action: SupportsIndex | None) -> None:
        if not self.agents:
            raise gymnasium.error.ResetNeeded("call `reset` before `step`")
        if self._episode.is_over:
            self._was_dead_step(action)
            return
        if action is None:
            raise TypeError(f"{self.agent_selection} needs an action, since the game goes on")
        self._episode = self._episode.after(action)
        self.rewards, self.terminations, self.truncations, self.infos = self._outcome()
        # There are none before the end.
        self._cumulative_rewards = dict(self.rewards)
        self.agent_selection = self.possible_agents[0] if self._episode.is_over else self._mover()

    def observe(self, agent: str) -> _Observation:
        # With percepts, an empty mask would tell an agent that another has a choice.
        return self._observe(agent, may_act=agent == self.agent_selection or self.encoding.game.has_percepts)

    def _mover(self) -> str:
        return self.encoding.game.roles[self._episode.mover]


class ParallelEnv(_Env, pettingzoo.ParallelEnv):
    """All agents act in each joint move. One that has no choice may be left out of the actions."""

    _skips = False

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, _Observation], dict[str, dict[str, Any]]]:
        self._restart(seed)
        return self._observe_all(), {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, SupportsIndex]
    ) -> tuple[dict[str, _Observation], dict[str, float], dict[str, bool], dict[str, bool], dict[str, dict[str, Any]]]:
        if not self.agents:
            raise gymnasium.error.ResetNeeded("call `reset` before `step`")
        if strangers := actions.keys() - self.agents:
            raise ValueError(f"there is no agent {strangers.pop()!r}; the agents are {', '.join(self.agents)}")
        by_player = {self.agents.index(agent): action for agent, action in actions.items()}
        self._episode = self._episode.after_joint(by_player)
        if self._episode.is_over:
            self.agents = []
        return self._observe_all(), *self._outcome()

    def _observe_all(self) -> dict[str, _Observation]:
        return {agent: self._observe(agent, may_act=True) for agent in self.possible_agents}
