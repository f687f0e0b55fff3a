#!/usr/bin/env python3
"""AlphaZero in JAX, for any rule sheet without `sees`: it learns by self-play, and then meets `uct`.

    pip install . jax optax && examples/alphazero.py connect-four --minutes 15

It writes a checkpoint after each round of training, and goes on from that when it is run again.
"""

import argparse
import collections
import math
import pickle
import time
from pathlib import Path
from typing import Any, TypeAlias

import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.typing import NDArray

import ggp

# The kernel or matrix of each layer, and its bias.
Weights: TypeAlias = list[tuple[jax.Array, jax.Array]]
# Observations, masks, policies, values, and the players that they belong to.
Examples: TypeAlias = list[NDArray[Any]]

OPTIMISER = optax.adamw(2e-3, weight_decay=1e-2)
MINIBATCH = 256
# How many minibatches' worth each new example pays for, and for how many rounds it is kept.
REUSE, ROUNDS_KEPT = 8, 40
# The share of a value's target that comes from how the match went on. The rest is the search's own value.
LAMBDA = 0.9
# With so few simulations, the usual exploration would spread the visits too evenly to teach the policy much.
SEARCH: dict[str, Any] = {"exploration": 0.6, "noise": 0.25, "temperature": 0.7}
COUNTS = {
    "rounds": (10**9, "the most rounds of self-play and training"),
    "games": (256, "played side by side"),
    "steps": (16, "of each game in a round"),
    "simulations": (32, "for a move in self-play"),
    "matches": (100, "against uct"),
    "opening": (2, "the random moves that begin each of those"),
}


def as_image(shape: tuple[int, ...]) -> tuple[int, int, int]:
    """Planes, rows and columns. Further axes of a board are stacked as rows, and a flat observation is one cell."""
    return shape[0], math.prod(shape[1:-1]), math.prod(shape[1:][-1:])


def new_weights(encoding: ggp.Encoding, width: int, rng: np.random.Generator) -> Weights:
    """Three convolutions, a dense layer, and a last for the policy and the value."""
    planes, *board = as_image(encoding.shape)
    shapes = [(*np.minimum(board, 3), inputs, width) for inputs in (planes, width, width)]
    shapes += [(math.prod(board) * width, 4 * width), (4 * width, encoding.action_count + 1)]
    layers = zip(shapes, [2, 1, 1, 1, 0.01], strict=True)
    return [(jnp.array(rng.normal(0, (gain / np.prod(it[:-1])) ** 0.5, it)), jnp.zeros(it[-1])) for it, gain in layers]


def convolve(cells: jax.Array, kernel: jax.Array, bias: jax.Array) -> Any:
    layout = "NHWC", "HWIO", "NHWC"
    return jax.nn.relu(jax.lax.conv_general_dilated(cells, kernel, (1, 1), "SAME", dimension_numbers=layout) + bias)


def forward(weights: Weights, observations: jax.Array, masks: jax.Array) -> tuple[jax.Array, jax.Array]:
    """The logits of the actions, and the values."""
    first, *residual, (dense, dense_bias), (last, last_bias) = weights
    cells = convolve(jnp.moveaxis(observations.reshape(-1, *as_image(observations.shape[1:])), 1, -1), *first)
    for layer in residual:
        cells += convolve(cells, *layer)
    outputs = jax.nn.relu(cells.reshape(len(cells), -1) @ dense + dense_bias) @ last + last_bias
    return jnp.where(masks, outputs[:, :-1], -1e9), jnp.tanh(outputs[:, -1])


@jax.jit
def predict(weights: Weights, observations: jax.Array, masks: jax.Array) -> tuple[jax.Array, jax.Array]:
    logits, values = forward(weights, observations, masks)
    return jax.nn.softmax(logits), values


def as_network(weights: Weights) -> ggp.Network:
    def network(observations: NDArray[Any], masks: NDArray[np.int8]) -> tuple[NDArray[Any], NDArray[Any]]:
        # JAX compiles again for each size of batch, so sizes are rounded up to a power of two.
        rows = np.arange(1 << (len(masks) - 1).bit_length()) % len(masks)
        priors, values = predict(weights, observations[rows], masks[rows])
        return np.asarray(priors)[: len(masks)], np.asarray(values)[: len(masks)]

    return network


def loss(weights: Weights, observations: jax.Array, masks: jax.Array, policies: jax.Array, values: jax.Array) -> Any:
    logits, predicted = forward(weights, observations, masks)
    return (optax.softmax_cross_entropy(logits, policies) + (predicted - values) ** 2).mean()


@jax.jit
def update(weights: Weights, moments: Any, *minibatch: jax.Array) -> tuple[Weights, Any, jax.Array]:
    error, gradients = jax.value_and_grad(loss)(weights, *minibatch)
    changes, moments = OPTIMISER.update(gradients, moments, weights)
    return optax.apply_updates(weights, changes), moments, error


def self_play(weights: Weights, batch: ggp.Batch, steps: int, simulations: int, rng: np.random.Generator) -> Examples:
    """Plays some steps in every game of the batch. Matches that are not over go on in the next call."""
    step, played = batch.observe(), []
    for _ in range(steps):
        found = ggp.search(as_network(weights), batch, simulations=simulations, seed=int(rng.integers(2**63)), **SEARCH)
        before, step = step, batch.step(found.actions)
        played.append((before, found, step))
    returns, examples = played[-1][1].values, []
    for before, found, after in reversed(played):
        returns = np.where((after.terminated | after.truncated)[:, None], after.rewards, returns)
        returns = LAMBDA * returns + (1 - LAMBDA) * found.values
        players = np.indices(returns.shape)[1] if batch.joint else before.movers[:, None]
        arrays = [before.observations, before.masks, found.policies]
        seats = [np.concatenate(array) if batch.joint else array for array in arrays]
        examples.append([*seats, np.take_along_axis(returns, players, axis=1).ravel(), players.ravel()])
    return [np.concatenate(arrays) for arrays in zip(*examples, strict=True)]


def train(encoding: ggp.Encoding, weights: Weights, moments: Any, args: argparse.Namespace) -> Weights:
    rng, symmetries, began = np.random.default_rng(args.seed), encoding.symmetries, time.monotonic()
    # Unless the game is a zero-sum duel of turns, the search asks the network about every player.
    is_duel = encoding.takes_turns and encoding.is_zero_sum and len(encoding.game.players) == 2
    batch = ggp.Batch(encoding, args.games, joint=not is_duel, max_steps=1000, seed=args.seed)
    memory: collections.deque[Examples] = collections.deque(maxlen=ROUNDS_KEPT)
    for number in range(1, args.rounds + 1):
        if time.monotonic() - began >= 60 * args.minutes:
            break
        memory.append(self_play(weights, batch, args.steps, args.simulations, rng))
        examples, errors = [np.concatenate(arrays) for arrays in zip(*memory, strict=True)], []
        for _ in range(1 + REUSE * len(memory[-1][0]) // MINIBATCH):
            rows, symmetry = rng.integers(len(examples[0]), size=MINIBATCH), symmetries[rng.integers(len(symmetries))]
            observations, masks, policies, values, players = (array[rows] for array in examples)
            images, policies = symmetry.apply(observations, policies, players)
            masks = np.take_along_axis(masks, symmetry.actions[players], axis=1)
            weights, moments, error = update(weights, moments, images, masks, policies, values)
            errors.append(error)
        draft = Path(f"{args.checkpoint}.part")
        draft.write_bytes(pickle.dumps(((encoding.entries, encoding.actions, args.width), weights, moments)))
        draft.replace(args.checkpoint)
        print(f"round {number}, {time.monotonic() - began:.0f} s: loss {np.mean(errors):.3f}", flush=True)
    return weights


def main(arguments: list[str] | None = None) -> ggp.Report:
    parser = argparse.ArgumentParser(description="Trains AlphaZero on a game, and plays it against uct.")
    parser.add_argument("game", help="a rule sheet, or the name of a bundled game")
    parser.add_argument("--checkpoint", type=Path, help="[default: GAME.alphazero]")
    parser.add_argument("--minutes", type=float, default=15, help="of training [default: 15]")
    parser.add_argument("--seed", type=int)
    parser.add_argument("--width", type=int, help="of a convolution [default: 16, or 128 without a board]")
    for name, (default, meaning) in COUNTS.items():
        parser.add_argument(f"--{name}", type=int, default=default, help=f"{meaning} [default: %(default)s]")
    args = parser.parse_args(arguments)

    game = ggp.load(args.game, engine="tape")
    if game.has_percepts or args.steps < 1:
        parser.error("this game has `sees`" if game.has_percepts else "--steps must be at least 1")
    encoding = ggp.Encoding(game, compact=True, relative=True)
    args.checkpoint = args.checkpoint or Path(f"{game.name}.alphazero")
    args.width = args.width or (16 if len(encoding.shape) > 1 else 128)
    weights = new_weights(encoding, args.width, np.random.default_rng(args.seed))
    moments = OPTIMISER.init(weights)
    if args.checkpoint.exists():
        made_for, weights, moments = pickle.loads(args.checkpoint.read_bytes())
        if made_for != (encoding.entries, encoding.actions, args.width):
            parser.error(f"{args.checkpoint} is for another game, or another --width")
    agent = ggp.network_agent(as_network(train(encoding, weights, moments, args)), encoding)
    plan = {"games": [args.game], "agents": ["alphazero", "uct"], "matches": args.matches, "opening": args.opening}
    return ggp.tournament(plan | {"playouts": 200, "engine": "tape"}, agents={"alphazero": agent}, jobs=1)


if __name__ == "__main__":
    print(main())
