"""Batches of games with `sees` run on a copy of the rules, which must mean what the sheet does."""

import numpy as np
import pytest

import ggp
from support import random_actions

THREE_STEPS = """
(role a) (role b) (init (at 0)) (then 0 1) (then 1 2) (then 2 3) (way left) (way right)
(<= (legal ?r (go ?way)) (role ?r) (way ?way)) (<= (next (at ?n)) (true (at ?m)) (then ?m ?n))
(<= terminal (true (at 3))) (<= (goal ?r 50) (role ?r))
"""
RULES = {
    "every fact is shown": "(<= (sees ?r ?fact) (role ?r) (true ?fact)) (<= (next ?move) (does a ?move))",
    "every fact is kept": """
        (<= (sees b ?move) (does a ?move)) (<= (next ?fact) (true ?fact) (not (old ?fact)))
        (<= (old (at ?n)) (true (at ?n)))""",
    "only sees reads a fact": "(<= (sees b ?fact) (true ?fact)) (init mark) (<= (next (went ?w)) (does a (go ?w)))",
    "names are taken": "(<= (sees b (not_perceived ?fact)) (true ?fact)) (<= (next (perceived b ?m)) (does a ?m))",
    "a percept is calculated": "(<= (sees b (soon ?n)) (true (at ?m)) (plus ?m 10 ?n))",
}


@pytest.mark.parametrize("case", RULES)
def test_a_batch_shows_what_the_interpreter_does(case: str) -> None:
    encoding, rng = ggp.Encoding(ggp.parse(THREE_STEPS + RULES[case])), np.random.default_rng(1)
    batch = ggp.Batch(encoding, 8)
    states, step = [ggp.parse(encoding.game.rules, engine="interpreter").initial] * 8, batch.reset()
    for _ in range(3):
        actions = random_actions(step.masks, rng)
        step = batch.step(actions, restart=False)
        states = [state.next([encoding.actions[it] for it in own]) for state, own in zip(states, actions, strict=True)]
        expected = [[encoding.observe(state.view(role), role) for role in "ab"] for state in states]
        np.testing.assert_array_equal(step.observations, expected)
    assert step.terminated.all()
