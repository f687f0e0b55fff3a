"""The example, at a tiny size. It runs in a process of its own, since JAX's threads would outlive a test."""

import re
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"

SCRIPT = """
import pickle
import alphazero, ggp, numpy as np

def run(game, *options):
    return alphazero.main([game, "--games=32", "--steps=8", "--matches=2", "--seed=1", *options])

assert run("tictactoe", "--rounds=6", "--simulations=16").played == 2
before = open("tictactoe.alphazero", "rb").read()
assert run("tictactoe", "--rounds=0").played == 2 and open("tictactoe.alphazero", "rb").read() == before

# In the last step of a match, the targets are nearly the rewards of the players that the examples belong to.
game, rng = ggp.load("tictactoe"), np.random.default_rng(1)
state = game.initial
for cell in ["2 2", "1 1", "3 3", "1 2", "2 1"]:
    state = state.next(f"(mark {cell})")
encoding, weights = ggp.Encoding(game, compact=True, relative=True), pickle.loads(before)[1]
for joint, values in [(False, [1]), (True, [-1, 1])]:
    examples = alphazero.self_play(weights, ggp.Batch(encoding, 1, starts=[state], joint=joint), 1, 200, rng)
    assert np.allclose(examples[3], values) and examples[4][-1] == 1
    assert encoding.actions[examples[2][-1].argmax()] == "(mark 1 3)"

# The rounds' own losses are on ever new examples, so learning shows on fixed ones, from a search that knows nothing.
untrained = alphazero.new_weights(encoding, 16, np.random.default_rng(1))
examples = alphazero.self_play(untrained, ggp.Batch(encoding, 256, joint=False, seed=2), 9, 64, rng)[:4]
first, last = (float(alphazero.loss(it, *examples)) for it in (untrained, weights))
assert last < first, (first, last)

# A board of three axes, and no board.
from types import SimpleNamespace
for shape in [(5, 3, 4, 2), (9,)]:
    weights = alphazero.new_weights(SimpleNamespace(shape=shape, action_count=7), 4, rng)
    priors, values = alphazero.predict(weights, np.ones((2, *shape), np.float32), np.ones((2, 7), np.int8))
    assert np.allclose(priors.sum(axis=1), [1, 1]) and values.shape == (2,)
"""


def test_it_learns_and_plays_and_goes_on_from_a_checkpoint(tmp_path: Path) -> None:
    script = f"import sys; sys.path.append({str(EXAMPLES)!r})\n{SCRIPT}"
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr
    assert len(re.findall(r"loss \d", run.stdout)) == 6
