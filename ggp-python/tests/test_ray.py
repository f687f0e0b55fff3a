import json
import os
import socket
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pytest
import ray
from ray.cluster_utils import Cluster

import ggp
import ggp.ray
from support import load, rows

pytestmark = pytest.mark.cluster

PLAN = "games = ['connect-four', 'own.kif']\nagents = ['uct', 'random', 'own']\nmatches = 6\nplayouts = 50"


@pytest.fixture(autouse=True, scope="module")
def offline() -> Iterator[None]:
    """Even with usage statistics off, Ray asks which cloud it is in, and reports that they are off."""
    # Not `tmp_path`, which is too long for the names of Ray's sockets.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        socket.socket() as deaf,
        pytest.MonkeyPatch.context() as monkeypatch,
    ):
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("RAY_USAGE_STATS_REPORT_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}/")
        monkeypatch.setenv("HOME", home)
        monkeypatch.setenv("RAY_TMPDIR", home)
        yield


@pytest.fixture(scope="class")
def cluster() -> Iterator[Cluster]:
    # So that a lost node is noticed in a second or two.
    checks = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500, "health_check_failure_threshold": 3}
    cluster = Cluster(initialize_head=True, head_node_args={"include_dashboard": False, "_system_config": checks})
    try:
        cluster.add_node()
        yield cluster
    finally:
        cluster.shutdown()


class TestOnTwoNodes:
    def test_a_killed_node_costs_no_match(self, cluster: Cluster, tmp_path: Path) -> None:
        (tmp_path / "own.kif").write_text(load("nim").rules)
        (tmp_path / "cup.toml").write_text(PLAN)
        stalled, doomed = tmp_path / "stalled", ""

        class Own(ggp.Agent):
            """It hangs on the doomed node, and waits for that on the other. So the kill is sure to hit a match."""

            def choose(self, state: ggp.State, limits: ggp.Limits) -> str:
                is_doomed = doomed and ray.get_runtime_context().get_node_id() == doomed
                if is_doomed:
                    stalled.touch()
                deadline = time.monotonic() + 120
                while is_doomed or (doomed and not stalled.exists()):
                    assert time.monotonic() < deadline
                    time.sleep(0.05)
                return self.random.choice(state.legal(self.role))

        ggp.tournament(tmp_path / "cup.toml", agents={"own": Own}, results=tmp_path / "local.sqlite")
        (node,) = cluster.worker_nodes
        doomed, killed_at = node.node_id, []

        def kill(done: int, total: int) -> None:
            if done == 0:
                # The workers must do without it.
                (tmp_path / "own.kif").unlink()
            if done == 10:
                cluster.remove_node(node, allow_graceful=False)
                killed_at.append(done)

        report = ggp.ray.tournament(tmp_path / "cup.toml", address=cluster.address, agents={"own": Own}, progress=kill)
        assert (killed_at, report.played, report.problems) == ([10], 36, [])
        assert rows(tmp_path / "cup.sqlite") == rows(tmp_path / "local.sqlite")

    def test_an_agents_file_travels_with_its_match(self, cluster: Cluster, tmp_path: Path) -> None:
        (tmp_path / "book.json").write_text("{}")
        path = tmp_path / "cup.toml"
        path.write_text("games = ['nim']\nagents = ['chinook:file=book.json', 'random']\nmatches = 1\nplayouts = 10")
        with pytest.warns(RuntimeWarning, match="was not written by `ggp train`") as caught:
            ggp.ray.tournament(path, address=cluster.address)
        # The agent read, and refused, a copy.
        assert str(tmp_path) not in str(caught.pop(RuntimeWarning).message)


def test_a_local_ray_is_started_and_a_match_that_cannot_be_sent_is_reported(tmp_path: Path) -> None:
    class Unsendable:
        def __call__(self, game: ggp.Game, role: str, seed: int) -> ggp.Agent:
            raise AssertionError

        def __reduce__(self) -> tuple[object, ...]:
            return os.stat, ("no such file",)

    path = tmp_path / "cup.toml"
    path.write_text("games = ['nim']\nagents = ['own', 'random']\nmatches = 2\nplayouts = 10")
    with pytest.warns(RuntimeWarning, match="no such file"):
        report = ggp.ray.tournament(path, agents={"own": Unsendable()})
    assert (report.played, json.loads(report.render("json"))["failed"]) == (0, 2)
    assert not ray.is_initialized()


def test_nothing_is_deleted_without_a_cluster(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    results = tmp_path / "cup.sqlite"
    plan = {"games": ["nim"], "agents": ["legal", "random"], "matches": 2, "playouts": 1, "results": results}
    ggp.tournament(plan)
    monkeypatch.setattr(ray, "is_initialized", lambda: True)
    with pytest.raises(ValueError, match="already connected"):
        ggp.ray.tournament(plan, address="unused", redo=["legal"])
    assert ggp.read_report(results).played == 2
