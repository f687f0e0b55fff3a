"""What several test modules use."""

import contextlib
import functools
import os
import signal
import sqlite3
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

import ggp

load = functools.cache(ggp.load)

HIDDEN = ["kuhn-poker", "leduc-poker", "liars-dice", "monty-hall"]

# Chance is the first role. Whether the peeker has a choice in the second step is a secret from the guesser.
CHANCE_FIRST = """
(role random) (role guesser) (role peeker) (init (step 0)) (s 0 1) (s 1 2) (s 2 3) (side heads) (side tails)
(<= (legal random ?side) (true (step 0)) (side ?side)) (<= (legal random wait) (not (true (step 0))))
(legal peeker wait) (<= (legal peeker nod) (true (step 1)) (true (coin heads)))
(<= (legal guesser ?side) (true (step 2)) (side ?side)) (<= (legal guesser wait) (not (true (step 2))))
(<= (sees peeker ?side) (does random ?side) (side ?side))
(<= (next (step ?b)) (true (step ?a)) (s ?a ?b))
(<= (next (coin ?side)) (does random ?side) (side ?side)) (<= (next (coin ?side)) (true (coin ?side)))
(<= (next right) (does guesser ?side) (true (coin ?side))) (<= terminal (true (step 3)))
(<= (goal guesser 100) (true right)) (<= (goal guesser 0) (not (true right))) (goal peeker 50)
"""

# Its terms grow without end, so only the interpreter takes it.
GROWING = """
(role solo) (init (count 0)) (legal solo up) (legal solo stop) (goal solo 100)
(<= (next (count (s ?n))) (true (count ?n)))
(<= (next done) (does solo stop))
(<= terminal (true done))
"""

# After `jump` nobody has a move, though the game is not over. With `walk` it never ends.
FAULTY_IN_PLAY = """
(role solo) (init standing)
(<= (legal solo walk) (true standing))
(<= (legal solo jump) (true standing))
(<= (next standing) (does solo walk))
(<= (next fallen) (does solo jump))
(<= terminal (true fallen) (true standing))
(<= (goal solo 70) (true standing))
(<= (goal solo 20) (true fallen))
"""


def random_actions(masks: NDArray[np.int8], rng: np.random.Generator) -> NDArray[np.intp]:
    actions: NDArray[np.intp] = (masks * rng.uniform(1, 2, masks.shape)).argmax(axis=-1)
    return actions


def ignorant(observations: NDArray[Any], masks: NDArray[np.int8]) -> tuple[NDArray[Any], NDArray[Any]]:
    """A network that knows nothing."""
    return np.ones(masks.shape), np.zeros(len(masks))


class Last(ggp.Agent):
    def choose(self, state: ggp.State, limits: ggp.Limits) -> str:
        return state.legal(self.role)[-1]


class Faulty(ggp.Agent):
    def choose(self, state: ggp.State, limits: ggp.Limits) -> str:
        raise ZeroDivisionError("no luck")


class Cheat(ggp.Agent):
    def choose(self, state: ggp.State, limits: ggp.Limits) -> str:
        return "(mark 9 9)"


def rows(results: Path) -> dict[str, list[Any]]:
    """Every row of a results file, in an order that does not depend on the run. Only times do."""
    with contextlib.closing(sqlite3.connect(results)) as file:
        tables = [name for (name,) in file.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
        columns = dict.fromkeys(tables, "*") | {"times": "match_id, role"}
        return {table: sorted(file.execute(f"SELECT {columns[table]} FROM {table}"), key=repr) for table in tables}


@contextlib.contextmanager
def interrupted() -> Iterator[None]:
    """Presses Ctrl-C from another thread, which gets to run only if the block lets go of the interpreter lock."""
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    # A process that was started in the background ignores the signal.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            yield
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)
    before = time.process_time()
    time.sleep(0.2)
    assert time.process_time() - before < 0.02, "the work goes on"
