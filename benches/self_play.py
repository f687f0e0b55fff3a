#!/usr/bin/env python3
"""Self-play in connect four with one small network: by `ggp.search`, and by OpenSpiel's Python MCTS.

    pip install '.[openspiel]' && OPENBLAS_NUM_THREADS=1 benches/self_play.py

Both sides search by PUCT with root noise, and prove wins and losses. The network has random weights, and runs in NumPy.
OpenSpiel's answers are cached, as in its own AlphaZero, so that it too judges a position once. Times are CPU times.
"""

import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pyspiel
from numpy.typing import NDArray
from open_spiel.python.algorithms import mcts

import ggp

ROUNDS = 5
SIMULATIONS = 100
GAMES = 256
# Enough for matches to end and begin again.
STEPS = 30
WIDTH = 64
COLUMNS = 7

RNG = np.random.default_rng(1)
# Both sides show three planes of 6 by 7.
LAYERS = [RNG.normal(0, m**-0.5, (m, n)).astype(np.float32) for m, n in [(126, WIDTH), (WIDTH, WIDTH), (WIDTH, 9)]]

# Plays some moves, and returns the number of their simulations.
Play = Callable[[], int]


def network(observations: NDArray[Any], masks: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    hidden = observations.reshape(len(masks), -1).astype(np.float32)
    for layer in LAYERS[:-1]:
        hidden = np.maximum(hidden @ layer, 0)
    outputs = hidden @ LAYERS[-1]
    priors = np.exp(outputs[:, : masks.shape[1]]) * masks
    return priors / priors.sum(axis=1, keepdims=True), np.tanh(outputs[:, -1])


def in_ggp() -> Play:
    batch = ggp.Batch(ggp.Encoding("connect-four", facts=["cell", "(control red)"]), GAMES)

    def play() -> int:
        simulations = 0
        for seed in range(STEPS):
            found = ggp.search(network, batch, simulations=SIMULATIONS, noise=0.25, temperature=1, seed=seed)
            batch.step(found.actions)
            simulations += int(found.simulations.sum())
        return simulations

    return play


class Evaluator(mcts.Evaluator):  # type: ignore[misc]
    def __init__(self) -> None:
        self.known: dict[str, tuple[list[float], float]] = {}

    def judge(self, state: Any) -> tuple[list[float], float]:
        if (key := str(state)) not in self.known:
            priors, values = network(np.array([state.observation_tensor()]), np.array([state.legal_actions_mask()]))
            self.known[key] = priors[0].tolist(), float(values[0])
        return self.known[key]

    def evaluate(self, state: Any) -> list[float]:
        value = self.judge(state)[1] * (1 - 2 * state.current_player())
        return [value, -value]

    def prior(self, state: Any) -> list[tuple[int, float]]:
        priors = self.judge(state)[0]
        return [(action, priors[action]) for action in state.legal_actions()]


def in_openspiel() -> Play:
    game = pyspiel.load_game("connect_four")

    def play() -> int:
        options = {"child_selection_fn": mcts.SearchNode.puct_value, "dirichlet_noise": (0.25, 10 / COLUMNS)}
        bot = mcts.MCTSBot(game, 2.5, SIMULATIONS, Evaluator(), random_state=np.random.RandomState(1), **options)
        state, simulations = game.new_initial_state(), 0
        for _ in range(4 * STEPS):
            root = bot.mcts_search(state)
            visits = np.array([child.explore_count for child in root.children])
            state.apply_action(root.children[RNG.choice(len(visits), p=visits / visits.sum())].action)
            simulations += root.explore_count
            state = game.new_initial_state() if state.is_terminal() else state
        return simulations

    return play


def simulations_a_second(play: Play) -> float:
    began = time.process_time()
    return play() / (time.process_time() - began)


def main() -> None:
    sides = {"OpenSpiel's Python MCTS": in_openspiel(), f"`ggp.search`, {GAMES} games": in_ggp()}
    rounds = [{name: simulations_a_second(play) for name, play in sides.items()} for _ in range(ROUNDS)]
    rates = {name: statistics.median(rates[name] for rates in rounds) for name in sides}
    print("| Self-play in connect four | Simulations a second | Ratio |\n|---|--:|--:|")
    for name, rate in rates.items():
        print(f"| {name} | {rate:,.0f} | {rate / next(iter(rates.values())):,.1f}× |")


if __name__ == "__main__":
    main()
