"""What later releases must keep: the public names, and stored pickles."""

import dataclasses
import importlib
import inspect
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import ggp
import ggp.openspiel
from ggp import _pickles

# `pickle.dumps` wrote them from `samples()`. Never write one again: a new version or kind gets a new file.
SAMPLE = Path(__file__).with_name("version-1.pickle")
LATER_KINDS = [Path(__file__).with_name(f"version-1-{kinds}.pickle") for kinds in ["learning", "agent"]]
RULES = """
(role solo) (role random) (init open) (legal solo left) (legal solo right) (legal random coin)
(<= (sees solo ?move) (does random ?move)) (<= (next (went ?way)) (does solo ?way))
(<= terminal (true (went ?way))) (<= (goal solo 100) (true (went left))) (<= (goal solo 0) (true (went right)))
"""


def samples() -> dict[str, Any]:
    game = ggp.parse(RULES, name="fork")
    state, spiel = game.initial.next("left"), ggp.openspiel.load(game, recall=2, max_steps=5)
    lapse, candidate = ggp.Lapse(step=0, role="solo", kind="late"), ggp.Candidate(move="left", value=99.5, visits=7)
    choice = ggp.InformationSet(role="solo", view=game.initial.view(0), history=None, mix={"left": 1, "right": 0})
    batch = ggp.Batch.from_states([game.initial, state], recall=1, seed=1).gather([0, 0, 1])
    seen = ggp.parse(RULES.replace("(sees solo ?move)", "(next ?move)"), name="open fork")
    encoding = ggp.Encoding(seen, compact=True, relative=True, facts=["went"])
    ones: Any = np.ones(2)
    # A pickle holds a function by its name, so this is one whose name will last.
    network: Any = divmod
    values = [
        batch,
        ggp.network_agent(network, encoding, exploration=2, leaves=3),
        encoding.symmetries[0],
        ggp.Targets(actions=ones, policies=ones, visits=ones, values=ones, solved=ones, simulations=ones),
        game,
        state,
        state.view("solo"),
        spiel,
        spiel.new_initial_state()._episode,
        lapse,
        candidate,
        choice,
        ggp.AgentInfo(name="own", about="Plays", options={"c": 0.5}, takes_percepts=True),
        ggp.Batch(game, 1, recall=1, final_observations=True).step([0]),
        ggp.Encoding(game, planes=False, recall=3),
        ggp.Limits(playouts=50, seconds=1.5, threads=2),
        ggp.MatchRecord(state=state, goals=[100, 0], ending="terminal", lapses=[lapse], problems=["slow"], seed=3),
        ggp.SearchReport(values=[99.5, 0], solved=False, candidates=[candidate], line=state.history, playouts=7),
        ggp.Solution(values=[100, 0], line=[], mixes=[], states=3, exploitability=0, strategy=[choice]),
    ]
    return {type(value).__name__: value for value in values}


def contents(value: Any) -> Any:
    """All that a value tells, in a form that NumPy can compare."""
    if dataclasses.is_dataclass(value):
        return [contents(getattr(value, field.name)) for field in dataclasses.fields(value)]
    if isinstance(value, ggp.Batch):
        return [contents(value.observe()), *map(contents, value.states())]
    if isinstance(value, ggp.State):
        return [value.game, value.history, value.facts]
    if isinstance(value, ggp.Encoding):
        return [value.game, value.shape]
    return str(value) if isinstance(value, ggp.Limits | ggp.openspiel.SpielGame) else value


def test_every_kind_of_pickle_is_read_from_a_stored_sample() -> None:
    expected = samples()
    assert expected.keys() == _pickles.READERS.keys()
    stored = {kind: it for file in [SAMPLE, *LATER_KINDS] for kind, it in pickle.loads(file.read_bytes()).items()}
    for values in [stored, pickle.loads(pickle.dumps(expected))]:
        for kind, value in values.items():
            np.testing.assert_equal(contents(value), contents(expected[kind]), err_msg=kind)
        assert values.keys() == expected.keys()


@pytest.mark.parametrize(
    ("old", "new", "error", "words"),
    [
        (b"(I1\n", b"(I2\n", pickle.UnpicklingError, "version 2"),
        (b"VLimits", b"VBounds", pickle.UnpicklingError, "`Bounds`"),
        (b"Vleft", b"Vahead", ggp.IllegalMove, "ahead"),
    ],
)
def test_a_pickle_is_checked(old: bytes, new: bytes, error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words):
        pickle.loads(SAMPLE.read_bytes().replace(old, new))


def test_all_lists_the_public_names() -> None:
    public = [name for name, value in vars(ggp).items() if name[0] != "_" and not inspect.ismodule(value)]
    assert sorted(public) == sorted(ggp.__all__)


@pytest.mark.parametrize("name", ["ggp", "ggp.gymnasium", "ggp.openspiel", "ggp.pettingzoo"])
def test_optional_arguments_are_keyword_only(name: str) -> None:
    module = importlib.import_module(name)
    # Python copies an exception, and OpenSpiel makes a game, with positional arguments.
    for public in set(module.__all__) - {"SheetError", "SpielGame"}:
        value = getattr(module, public)
        function = getattr(value, "__init__", None) if inspect.isclass(value) else value
        if inspect.isfunction(function):
            for parameter in inspect.signature(function).parameters.values():
                assert parameter.default is parameter.empty or parameter.kind is parameter.KEYWORD_ONLY, public
