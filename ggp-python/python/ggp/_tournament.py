"""Tournaments."""

import json
import numbers
import operator
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._agents import AgentFactory
from ._native import Report
from ._play import seat

Plan: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
"""A tournament's TOML file, or a dict with its keys."""


def tournament(
    path: Plan,
    *,
    agents: Mapping[str, AgentFactory] | None = None,
    results: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    redo: Sequence[str] = (),
    jobs: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Report:
    """Plays what is left of a tournament's TOML file, or of a dict with the same keys, `jobs` matches at once.

    It may list the names in `agents` beside those of ggp. `results` and `seed` replace its own. A dict without
    `results` keeps none. The matches of the agents in `redo` are deleted first, and so are played again.
    `progress` gets the number of matches done and of all, at the start and after each.
    """
    # Checked first, since opening the results deletes what is to be redone.
    if jobs is not None and not 1 <= operator.index(jobs) <= sys.maxsize:
        raise ValueError(f"`jobs` must be at least 1 and at most {sys.maxsize}")
    check_progress(progress)
    run = opened(path, factories(agents), results, seed, redo)
    run.run(jobs, progress)
    return final_report(run)


def check_progress(progress: object) -> None:
    if progress is not None and not callable(progress):
        raise TypeError(f"`progress` must be a function of two counts, not {progress!r}")


def opened(
    plan: Plan,
    agents: dict[str, AgentFactory],
    results: str | os.PathLike[str] | None,
    seed: int | None,
    redo: Sequence[str],
) -> _native.Tournament:
    if not isinstance(plan, Mapping):
        return _native.Tournament(plan, agents, results, seed, redo)
    return _native.Tournament(_settings(plan), agents, results or plan.get("results"), seed, redo)


def factories(agents: Mapping[str, AgentFactory] | None) -> dict[str, AgentFactory]:
    return {name: seat(factory)[1] for name, factory in (agents or {}).items()}


def final_report(run: _native.Tournament) -> Report:
    """Warns of its problems, since a tournament goes on after an agent's exception."""
    report = run.report()
    if problems := [*report.problems, *report.warnings]:
        warnings.warn("\n  ".join(["the tournament had problems:", *problems]), RuntimeWarning, stacklevel=3)
    return report


def _settings(table: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Each key with its value, both in TOML. A key may have `_` for `-`, and one that is `None` is left out."""
    return [(_toml(str(key).replace("_", "-")), _toml(value)) for key, value in table.items() if value is not None]


def _toml(value: object) -> str:
    match value:
        case bool() | np.bool_():
            return str(value).lower()
        case numbers.Real():
            return str(value)
        case str() | os.PathLike():
            return json.dumps(os.fspath(value), ensure_ascii=False).replace("\x7f", "\\u007f")
        case Mapping():
            return "{" + ", ".join(f"{key} = {item}" for key, item in _settings(value)) + "}"
        case Iterable():
            return "[" + ", ".join(map(_toml, value)) + "]"
    raise TypeError(f"a tournament cannot hold {value!r}; list games and agents by name, and give yours as `agents=`")
