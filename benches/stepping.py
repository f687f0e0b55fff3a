#!/usr/bin/env python3
"""Steps connect four from Python: a batch of ggp's, PettingZoo's own, and OpenSpiel's own.

    pip install '.[openspiel,pettingzoo]' pygame-ce && benches/stepping.py

Each side replays random legal actions that were drawn beforehand, so choosing them is not timed. Every step gives an
observation, a mask and the rewards, and a game that ends starts again. Times are CPU times, on one thread.
"""

import random
import statistics
import time
from collections.abc import Callable

import numpy as np
import pyspiel
from numpy.typing import NDArray
from pettingzoo.classic.connect_four import connect_four

import ggp

ROUNDS = 9
BATCH_SIZES = [512, 4096]
BATCHED_STEPS = 4_000_000

# Plays some steps, and returns their number.
Replay = Callable[[], int]


def random_matches(count: int) -> list[list[int]]:
    """Columns from 0, which all three sides number alike."""
    rng, matches = random.Random(1), []
    for _ in range(count):
        state = pyspiel.load_game("connect_four").new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
        matches.append(state.history())
    return matches


def random_actions(masks: NDArray[np.int8], rng: np.random.Generator) -> NDArray[np.intp]:
    actions: NDArray[np.intp] = (masks * rng.uniform(1, 2, masks.shape)).argmax(axis=1)
    return actions


def in_batch(size: int) -> Replay:
    batch, rng, script = ggp.Batch("connect-four", size, threads=1), np.random.default_rng(1), []
    step = batch.reset()
    for _ in range(BATCHED_STEPS // size):
        script.append(random_actions(step.masks, rng))
        step = batch.step(script[-1])

    def replay() -> int:
        batch.reset()
        for actions in script:
            batch.step(actions)
        return len(script) * size

    return replay


def gathered(size: int) -> Replay:
    """As a search does, it chooses any games of the last batch, and steps those copies."""
    first, rng, script = ggp.Batch("connect-four", size, threads=1), np.random.default_rng(1), []
    batch, step = first, first.reset()
    for _ in range(BATCHED_STEPS // size):
        chosen = rng.integers(size, size=size)
        script.append((chosen, random_actions(step.masks[chosen], rng)))
        batch = batch.gather(chosen)
        step = batch.step(script[-1][1])

    def replay() -> int:
        batch = first
        for chosen, actions in script:
            batch = batch.gather(chosen)
            batch.step(actions)
        return len(script) * size

    return replay


def in_openspiel() -> Replay:
    game, matches = pyspiel.load_game("connect_four"), random_matches(3000)

    def replay() -> int:
        for match in matches:
            state = game.new_initial_state()
            for action in match:
                # Lists, since turning them into arrays would only slow this side.
                state.observation_tensor()
                state.legal_actions_mask()
                state.apply_action(action)
            state.returns()
        return sum(map(len, matches))

    return replay


def in_pettingzoo() -> Replay:
    # Without the usual wrappers, which would only slow this side.
    env, matches = connect_four.raw_env(), random_matches(200)

    def replay() -> int:
        for match in matches:
            env.reset()
            for action in match:
                env.last()
                env.step(action)
        return sum(map(len, matches))

    return replay


def steps_a_second(replay: Replay) -> float:
    began = time.process_time()
    return replay() / (time.process_time() - began)


def main() -> None:
    sides = {"PettingZoo": in_pettingzoo(), "OpenSpiel": in_openspiel()}
    sides |= {f"ggp, batch of {size}": in_batch(size) for size in BATCH_SIZES}
    sides[f"ggp, {BATCH_SIZES[-1]} gathered anew for each step"] = gathered(BATCH_SIZES[-1])
    rounds = [{name: steps_a_second(replay) for name, replay in sides.items()} for _ in range(ROUNDS)]
    rates = {name: statistics.median(rates[name] for rates in rounds) for name in sides}
    print("| Connect four | Steps a second | Against PettingZoo | Against OpenSpiel |\n|---|--:|--:|--:|")
    for name, rate in rates.items():
        print(f"| {name} | {rate:,.0f} | {rate / rates['PettingZoo']:,.1f}× | {rate / rates['OpenSpiel']:,.1f}× |")


if __name__ == "__main__":
    main()
