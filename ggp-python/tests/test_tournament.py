import json
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pytest

import ggp
from support import Cheat, Faulty, Last, ignorant, interrupted, load, rows


def plan(folder: Path, agents: list[str], playouts: int = 20) -> Path:
    path = folder / "cup.toml"
    path.write_text(f"games = ['connect-four']\nagents = {agents}\nmatches = 4\nplayouts = {playouts}")
    return path


def test_a_python_agent_plays_in_a_tournament(tmp_path: Path) -> None:
    seen: list[tuple[int, int]] = []
    report = ggp.tournament(
        plan(tmp_path, ["last", "legal"]), agents={"last": Last}, progress=lambda *it: seen.append(it)
    )
    # Each stacks its own column, so whoever starts wins.
    standings = {row["agent"]: (row["wins"], row["losses"]) for row in json.loads(report.render("json"))["agents"]}
    assert standings == {"last": (2, 2), "legal": (2, 2)}
    assert seen == [(done, 4) for done in range(5)]
    assert str(ggp.read_report(tmp_path / "cup.sqlite")) == str(report)


def test_a_python_agents_faults_are_recorded_and_warned_of(tmp_path: Path) -> None:
    with pytest.warns(RuntimeWarning, match=r"ZeroDivisionError: no luck.*support\.py"):
        report = ggp.tournament(plan(tmp_path, ["faulty", "cheat"]), agents={"faulty": Faulty, "cheat": Cheat})
    standings = {row["agent"]: row for row in json.loads(report.render("json"))["agents"]}
    assert standings["faulty"]["crashes"] == 4
    assert standings["cheat"]["illegal"] >= 12


def test_a_run_that_is_broken_off_goes_on_to_the_same_rows(tmp_path: Path) -> None:
    def break_off(done: int, total: int) -> None:
        if done == 2:
            raise TimeoutError

    path = plan(tmp_path, ["uct", "random"])
    with pytest.raises(TimeoutError):
        ggp.tournament(path, progress=break_off)
    assert ggp.read_report(tmp_path / "cup.sqlite").played == 2
    ggp.tournament(path)
    ggp.tournament(path, results=tmp_path / "whole.sqlite", jobs=1)
    assert rows(tmp_path / "cup.sqlite") == rows(tmp_path / "whole.sqlite")


def test_ctrl_c_records_no_match_that_it_cut_short(tmp_path: Path) -> None:
    path = plan(tmp_path, ["uct", "random"], playouts=10**15)
    with interrupted():
        ggp.tournament(path)
    recorded = rows(tmp_path / "cup.sqlite")
    assert recorded["matches"] == recorded["failures"] == []


def test_mistakes_raise(tmp_path: Path) -> None:
    with pytest.raises(ggp.TournamentError, match=r"cup\.toml:2:11: there is no agent `last`"):
        ggp.tournament(plan(tmp_path, ["last", "uct"]))
    with pytest.raises(ValueError, match="taken"):
        ggp.tournament(plan(tmp_path, ["uct", "random"]), agents={"uct": Last})


def test_an_agent_is_told_the_name_of_its_game(tmp_path: Path) -> None:
    names: list[str] = []

    def named(game: ggp.Game, role: str, seed: int) -> ggp.Agent:
        names.append(game.name)
        return Last(game, role, seed)

    path = tmp_path / "cup.toml"
    games = "['nim', { name = 'piles', from = 'nim' }]"
    path.write_text(f"games = {games}\nagents = ['named', 'legal']\nmatches = 1\nplayouts = 1")
    ggp.tournament(path, agents={"named": named})
    assert sorted(names) == ["nim", "piles"]


def test_repeats_are_not_distinct(tmp_path: Path) -> None:
    report = ggp.tournament(plan(tmp_path, ["last", "legal"]), agents={"last": Last})
    assert (report.played, report.distinct, report.counted, report.warnings) == (4, 2, 2, [])


def test_a_seed_gives_one_opening_whoever_plays() -> None:
    def opening(first: str, second: str, seed: int) -> list[list[str]]:
        return ggp.match("connect-four", [first, second], playouts=1, opening=6, seed=seed).state.history[:6]

    assert opening("legal", "random", 1) == opening("random", "legal", 1) != opening("legal", "random", 2)


def test_a_dict_is_a_tournament_too(tmp_path: Path) -> None:
    settings = {"games": ["connect-four"], "agents": ["last", "legal"], "matches": 4, "playouts": 20}
    from_file = ggp.tournament(plan(tmp_path, ["last", "legal"]), agents={"last": Last})
    assert str(ggp.tournament(settings, agents={"last": Last})) == str(from_file)
    ggp.tournament(settings | {"results": tmp_path / "dict.sqlite"}, agents={"last": Last})
    assert rows(tmp_path / "dict.sqlite") == rows(tmp_path / "cup.sqlite")
    with pytest.raises(ggp.TournamentError, match='in "max-steps": `max-steps` must be from 1'):
        ggp.tournament(settings | {"max_steps": 0}, agents={"last": Last})
    with pytest.raises(TypeError, match="agents="):
        ggp.tournament(settings | {"agents": [Last, "legal"]})


def test_a_network_is_swept_redone_and_dropped(tmp_path: Path) -> None:
    name = 'a "net"\\'
    swept = {"name": name, "from": "net", "playouts": np.array([3, 5])}
    settings = {"games": ["breakthrough"], "agents": ["random", swept], "pairing": "gauntlet", "matches": 2}
    settings |= {"playouts": 1, "max_steps": 4, "results": tmp_path / "cup.sqlite"}
    agents, totals = {"net": ggp.network_agent(ignorant, ggp.Encoding(load("breakthrough")))}, set()
    for redo in [[], [f"{name} playouts=3"], [name]]:
        with pytest.warns(RuntimeWarning, match="cut off"):
            report = ggp.tournament(settings, agents=agents, redo=redo, progress=lambda _, total: totals.add(total))
    assert totals == {4, 2}
    assert [(row["role"], row["move_playouts"]) for row in report.rows(by=["role"])[:4]] == [
        ("black", 3),
        ("white", 3),
        ("black", 5),
        ("white", 5),
    ]
    assert len(list(ElementTree.fromstring(report.render("svg")).iterfind(".//{*}polyline"))) == 1
    with pytest.raises(ValueError, match="may list only"):
        report.rows(by=["colour"])
    assert ggp.drop_agents(tmp_path / "cup.sqlite", [f"{name} playouts=5"]) == 2
    assert ggp.read_report(tmp_path / "cup.sqlite").played == 2


def test_a_wrong_argument_beside_redo_deletes_nothing(tmp_path: Path) -> None:
    path = plan(tmp_path, ["random", "legal"])
    played = ggp.tournament(path).played
    mistakes: list[dict[str, Any]] = [{"jobs": 1.5}, {"jobs": 2**70}, {"progress": True}]
    for mistake in mistakes:
        with pytest.raises((TypeError, ValueError)):
            ggp.tournament(path, redo=["legal"], **mistake)
        assert ggp.read_report(tmp_path / "cup.sqlite").played == played > 0
