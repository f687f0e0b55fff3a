"""Tournaments on a Ray cluster: `python -m ggp.ray FILE [--address ADDRESS]`, or `tournament`.

Each match is a task, which Ray places, and runs again if its worker is lost. Only the driver writes the results.
"""

import contextlib
import functools
import os
import tempfile
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import ray

from .. import _native
from .._agents import AgentFactory
from .._errors import TournamentError
from .._native import Report
from .._tournament import Plan, check_progress, factories, final_report, opened

__all__ = ["tournament"]

# Ray holds every submitted task in memory, so it gets only enough to keep busy, and to ask an autoscaler for more.
_TASKS_A_CPU = 4
_LEAST_TASKS = 64
# After so many lost workers, the match itself is the likely cause.
_RETRIES = 5

# On a worker, the venue of the latest run, which keeps its games compiled.
_venues: dict[str, _native.Venue] = {}


def tournament(
    path: Plan,
    *,
    address: str | None = None,
    agents: Mapping[str, AgentFactory] | None = None,
    results: str | os.PathLike[str] | None = None,
    seed: int | None = None,
    redo: Sequence[str] = (),
    progress: Callable[[int, int], object] | None = None,
) -> Report:
    """As `ggp.tournament`, but on the cluster at `address`.

    With no address it uses the Ray that this process is connected to, or else starts a local one for the run.
    """
    own = factories(agents)
    check_progress(progress)
    # A mistake in the file should not wait for Ray, but no match may be deleted until Ray is there to play it again.
    early = None if redo else opened(path, own, results, seed, redo)
    with _connected(address):
        run = early or opened(path, own, results, seed, redo)
        _drive(run, own, progress or (lambda done, total: None))
    return final_report(run)


@contextlib.contextmanager
def _connected(address: str | None) -> Iterator[None]:
    if ray.is_initialized():
        if address is not None:
            raise ValueError("this process is already connected to Ray; leave `address` out to use that cluster")
        yield
        return
    if address is None:
        ray.init(address="local", include_dashboard=False)
    else:
        ray.init(address=address)
    try:
        yield
    finally:
        ray.shutdown()


def _drive(run: _native.Tournament, agents: dict[str, AgentFactory], progress: Callable[[int, int], object]) -> None:
    # A task that asked for more than any node has would wait for ever.
    largest = max(node["Resources"].get("CPU", 0) for node in ray.nodes() if node["Alive"])
    task = ray.remote(_play).options(num_cpus=min(run.threads, largest or run.threads), max_retries=_RETRIES)
    key, shared_agents = uuid.uuid4().hex, ray.put(agents)
    shared_file = functools.cache(lambda file: ray.put(file.read_bytes()))
    playing: dict[Any, _native.Job] = {}
    try:
        progress(*run.progress())
        while not run.is_decided():
            room = max(_LEAST_TASKS, _TASKS_A_CPU * ray.cluster_resources().get("CPU", 0))
            while len(playing) < room and (job := run.take()):
                files = {file: shared_file(file) for file in job.files}
                playing[task.remote(_native.VERSION, key, shared_agents, job.text, files)] = job
            if not playing:
                break
            [finished], _ = ray.wait(list(playing))
            _record(run, playing.pop(finished), finished)
            progress(*run.progress())
    finally:
        for unfinished in playing:
            ray.cancel(unfinished)


def _record(run: _native.Tournament, job: _native.Job, finished: Any) -> None:
    try:
        run.finish(job, ray.get(finished))
    except ray.exceptions.RayTaskError as error:
        run.fail(job, f"its worker raised {error.cause!r}")
    except ray.exceptions.RayError as error:
        run.fail(job, f"Ray gave up on it: {type(error).__name__}")


def _play(version: str, key: str, agents: dict[str, AgentFactory], job: str, files: dict[Path, Any]) -> str:
    if version != _native.VERSION:
        raise TournamentError(f"this worker has ggp {_native.VERSION}, and the driver has {version}")
    if key not in _venues:
        _venues.clear()
        _venues[key] = _native.Venue(agents)
    with tempfile.TemporaryDirectory() as folder:
        copies = {file: Path(folder, str(number)) for number, file in enumerate(files)}
        for file, copy in copies.items():
            copy.write_bytes(ray.get(files[file]))
        return _venues[key].play(job, copies)
