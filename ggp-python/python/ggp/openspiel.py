"""Any game as an OpenSpiel game."""

import hashlib
import math
import re
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import pyspiel

from . import _pickles
from ._defaults import MAX_STEPS, RECALL
from ._episode import Episode
from ._errors import IllegalMove, Unsupported
from ._games import GameSource, as_encoding
from ._native import Encoding, State

__all__ = ["SpielGame", "SpielState", "load"]

_ALL_PLAYERS = int(pyspiel.PlayerId.SIMULTANEOUS)
_CHANCE = int(pyspiel.PlayerId.CHANCE)

# OpenSpiel's registry outlives the interpreter, and must not hold the last reference to a class.
_registered: dict[str, type["SpielGame"]] = {}


def load(
    game: GameSource | Encoding,
    *,
    planes: bool = True,
    recall: int = RECALL,
    max_steps: int = MAX_STEPS,
    simultaneous: bool = False,
    general_sum: bool = False,
) -> "SpielGame":
    """The game as OpenSpiel's. It is registered too, so that `pyspiel.load_game` finds it by its string.

    It is declared sequential, or zero-sum, if random matches suggest so. A state that belies that raises `Unsupported`.
    `simultaneous` and `general_sum` declare the opposite, which is never wrong.
    """
    encoding, options = as_encoding(game, planes, recall), {"max_steps": max_steps}
    game, layout = encoding.game, [str(value) for value in encoding.options.values()]
    declared = [name for name, given in [("simultaneous", simultaneous), ("general_sum", general_sum)] if given]
    options |= dict.fromkeys(declared, True)
    # Pickles of OpenSpiel's states hold this name, so options that came later count only where they are set.
    later = [] if layout[2:] == ["False", "False", "None"] else layout[2:]
    digest = hashlib.sha256(" ".join([*layout[:2], *later, str(max_steps), game.rules]).encode()).hexdigest()[:12]
    name = "_".join(["ggp", re.sub("[^0-9A-Za-z]+", "_", game.name), digest, *declared])
    if name not in _registered:
        takes_turns, is_zero_sum = encoding.takes_turns and not simultaneous, encoding.is_zero_sum and not general_sum
        start = Episode.begin(encoding, max_steps).opened(None)
        game_type = _game_type(name, encoding, takes_turns, is_zero_sum)
        fields = {"encoding": encoding, "_start": start, "_type": game_type, "_options": options}
        fields |= {"_takes_turns": takes_turns, "_is_zero_sum": is_zero_sum}
        _registered[name] = type(SpielGame.__name__, (SpielGame,), fields)
        pyspiel.register_game(game_type, _registered[name])
    return _registered[name]()


def _game_type(name: str, encoding: Encoding, takes_turns: bool, is_zero_sum: bool) -> pyspiel.GameType:
    kinds, game = pyspiel.GameType, encoding.game
    information = kinds.Information
    return pyspiel.GameType(
        short_name=name,
        long_name=game.name,
        dynamics=kinds.Dynamics.SEQUENTIAL if takes_turns else kinds.Dynamics.SIMULTANEOUS,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC if game.chance else kinds.ChanceMode.DETERMINISTIC,
        information=information.IMPERFECT_INFORMATION if game.has_percepts else information.PERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if is_zero_sum else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=len(game.players),
        min_num_players=len(game.players),
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={},
    )


class SpielGame(pyspiel.Game):
    """What `load` gives. Its players are `Game.players`, and its actions and chance outcomes those of `encoding`."""

    encoding: ClassVar[Encoding]
    _start: ClassVar[Episode]
    _type: ClassVar[pyspiel.GameType]
    _options: ClassVar[dict[str, Any]]
    _takes_turns: ClassVar[bool]
    _is_zero_sum: ClassVar[bool]

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        game, self._actions, self._outcomes = self.encoding.game, self.encoding.actions, self.encoding.outcomes
        info = pyspiel.GameInfo(
            num_distinct_actions=len(self._actions),
            max_chance_outcomes=len(self._outcomes),
            num_players=len(game.players),
            min_utility=0.0 if len(game.players) == 1 else -1.0,
            max_utility=1.0,
            utility_sum=0.0 if self._is_zero_sum else None,
            max_game_length=self._start.steps_left,
        )
        super().__init__(self._type, info, params or {})

    def new_initial_state(self) -> "SpielState":
        return SpielState(self, self._start)

    def make_py_observer(self, iig_obs_type: Any = None, params: dict[str, Any] | None = None) -> "_Observer":
        if params:
            raise ValueError(f"observers take no parameters, but got {params}")
        return _Observer(self.encoding, iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False))

    def __reduce__(self) -> tuple[Any, ...]:
        return _pickles.reduce(SpielGame.__name__, self.encoding, self._options)


class SpielState(pyspiel.State):
    """A state of a `SpielGame`.

    Where chance moves together with players, its node comes after theirs.
    Where players move at once, an action of no player is a flat joint action, as in OpenSpiel's own games. Its digits
    are places in the players' lists of legal actions, and that of the first player is the lowest.
    """

    def __init__(self, game: SpielGame, episode: Episode) -> None:
        super().__init__(game)
        self._takes_turns, self._is_zero_sum = game._takes_turns, game._is_zero_sum
        self._enter(episode)

    def _enter(self, episode: Episode) -> None:
        """Refuses a state that belies the game's type, since OpenSpiel's algorithms rely on that."""
        if self._takes_turns and not episode.is_over:
            movers = [role for role in episode.encoding.movers(episode.state) if role != episode.chance]
            if len(movers) > 1:
                raise Unsupported("players move at once here, though the game seemed sequential; use simultaneous=True")
        if self._is_zero_sum and abs(sum(episode.rewards())) > 1e-6:
            raise Unsupported("these rewards do not sum to 0, though the game seemed zero-sum; use general_sum=True")
        self._episode = episode

    @property
    def ggp_state(self) -> State:
        """The same position, for the agents of ggp."""
        return self._episode.state

    def current_player(self) -> int:
        if self._episode.is_over:
            return int(pyspiel.PlayerId.TERMINAL)
        if self._episode.mover == self._episode.chance:
            return _CHANCE
        return self._episode.players.index(self._episode.mover) if self._takes_turns else _ALL_PLAYERS

    def chance_outcomes(self) -> list[tuple[int, float]]:
        outcomes = self._legal_actions(_CHANCE) if self.is_chance_node() else []
        return [(outcome, 1 / len(outcomes)) for outcome in outcomes]

    def is_terminal(self) -> bool:
        return self._episode.is_over

    def returns(self) -> list[float]:
        return self._episode.rewards()

    def apply_action(self, action: int) -> None:
        # The history then has each player's action.
        if self.is_simultaneous_node():
            self.apply_actions(self._unflatten(action))
        else:
            super().apply_action(action)

    def child(self, action: int) -> "SpielState":
        child: SpielState = self.clone()
        child.apply_action(action)
        return child

    def legal_actions_mask(self, player: int | None = None) -> list[int]:
        player = self.current_player() if player is None else player
        # OpenSpiel's mask has room only for the actions of one player, and it would write past the end.
        if player == _ALL_PLAYERS:
            return [1] * len(self.legal_actions())
        return list(super().legal_actions_mask(player))

    def _choices(self) -> list[list[int]]:
        return [self._legal_actions(player) for player in range(self.num_players())]

    def _unflatten(self, action: int) -> list[int]:
        rest, joint = action, []
        for legal in self._choices():
            rest, place = divmod(rest, len(legal))
            joint.append(legal[place])
        if rest:
            raise IllegalMove(f"there is no joint action {action} in this state")
        return joint

    def _legal_actions(self, player: int) -> list[int]:
        if player == _ALL_PLAYERS:
            return list(range(math.prod(map(len, self._choices()))))
        role = self._episode.mover if player == _CHANCE else self._episode.players[player]
        return self._episode.encoding.legal(self._episode.state, role)

    def _apply_action(self, action: int) -> None:
        if self.is_simultaneous_node():
            self._apply_actions(self._unflatten(action))
        else:
            self._enter(self._episode.after(action))

    def _apply_actions(self, actions: Sequence[int]) -> None:
        self._enter(self._episode.after_joint(dict(enumerate(actions))))

    def _action_to_string(self, player: int, action: int) -> str:
        if player == _ALL_PLAYERS:
            return f"[{', '.join(self._action_to_string(*pair) for pair in enumerate(self._unflatten(action)))}]"
        game = self.get_game()
        return str((game._outcomes if player == _CHANCE else game._actions)[action])

    def __str__(self) -> str:
        # OpenSpiel's algorithms tell nodes apart by this text.
        roles = self._episode.encoding.game.roles
        pending = "".join(f"\n{roles[role]} has chosen action {action}" for role, action in self._episode.pending)
        return f"{self._episode.state}{pending}"


class _Observer:
    """Without percepts all is public, and with them all is private. Perfect recall has a string, but no tensor."""

    def __init__(self, encoding: Encoding, kind: pyspiel.IIGObservationType) -> None:
        self._encoding, self._kind, self._players = encoding, kind, encoding.game.players
        is_private = kind.private_info != pyspiel.PrivateInfoType.NONE
        self._is_shown = is_private if encoding.game.has_percepts else kind.public_info
        has_tensor = self._is_shown and not kind.perfect_recall
        planes = np.zeros(encoding.shape, np.float32)
        self.tensor = planes.reshape(-1) if has_tensor else None
        self.dict = {"observation": planes} if has_tensor else {}

    def set_from(self, state: SpielState, player: int) -> None:
        for planes in self.dict.values():
            planes[...] = self._encoding.observe(state.ggp_state, self._players[player])

    def string_from(self, state: SpielState, player: int) -> str:
        if not self._is_shown:
            return ""
        if self._encoding.game.has_percepts:
            view = state.ggp_state.view(self._players[player])
            steps = (" ".join([move, *seen]) for move, seen in zip(view.moves, view.percepts, strict=True))
            return "\n".join([view.role, *steps])
        if self._kind.perfect_recall:
            return "\n".join(" ".join(joint) for joint in state.ggp_state.history)
        return " ".join(state.ggp_state.facts)
