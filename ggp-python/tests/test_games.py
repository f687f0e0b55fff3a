import copy
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import ggp
from support import FAULTY_IN_PLAY, GROWING, interrupted, load


@pytest.mark.parametrize("engine", ["tape", "interpreter"])
def test_tic_tac_toe_has_5478_states(engine: str) -> None:
    seen = frontier = {load("tictactoe", engine=engine).initial}
    while frontier:
        frontier = {state.next([x, o]) for state in frontier for x in state.legal("x") for o in state.legal("o")}
        seen = seen | frontier
    ends = [state.goals for state in seen if state.is_terminal]
    assert len(seen) == 5478
    assert (ends.count([100, 0]), ends.count([0, 100]), ends.count([50, 50])) == (626, 316, 16)


def test_a_state_stays_as_it_is() -> None:
    start = load("connect-four").initial
    state = start.next(["(DROP  4)", "noop"]).next("(drop 4)")
    assert state.facts == ["(cell 4 1 red)", "(cell 4 2 yellow)", "(control red)"]
    assert state.history == [["(drop 4)", "noop"], ["noop", "(drop 4)"]]
    assert (start.facts, start.legal(1)) == (["(control red)"], ["noop"])
    assert copy.deepcopy(state) is state


@pytest.mark.parametrize("moves", ["(mark 2 2)", "((", ["noop"], ["(mark 1 1)", "noop"], ["noop", "(mark 2 2)"]])
def test_an_illegal_move_raises(moves: str | list[str]) -> None:
    with pytest.raises(ggp.IllegalMove):
        load("tictactoe").initial.next("(mark 2 2)").next(moves)


def test_roles_that_move_at_once_need_a_move_each() -> None:
    with pytest.raises(ggp.IllegalMove, match="one move for each role"):
        load("prisoners-dilemma").initial.next("defect")


@pytest.mark.parametrize("role", ["z", 2, -1])
def test_an_unknown_role_raises(role: str | int) -> None:
    with pytest.raises(ValueError, match="the roles are x, o"):
        load("tictactoe").initial.legal(role)


def test_play_ends_where_a_role_has_no_move() -> None:
    state = ggp.parse(FAULTY_IN_PLAY).initial.next("jump")
    assert (state.is_terminal, state.goals) == (True, [20])
    with pytest.raises(ggp.IllegalMove, match="over"):
        state.next("walk")


def test_a_faulty_sheet_raises_the_diagnostic(tmp_path: Path) -> None:
    sheet = tmp_path / "maze.kif"
    sheet.write_text("(role robot) (goal robot 0) (<= terminal (true out))\n(<= (legal robot (go ?y)) (true in))")
    with pytest.raises(ggp.SheetError, match=r"(?s)`\?y`.*maze\.kif:2:22") as raised:
        ggp.load(sheet)
    copied = pickle.loads(pickle.dumps(raised.value))
    assert (copied.line, copied.column) == (2, 22)


def test_an_unknown_game_or_engine_lists_the_known() -> None:
    with pytest.raises(FileNotFoundError, match="connect-four"):
        ggp.load("connect-five")
    with pytest.raises(ValueError, match="tape"):
        ggp.load("nim", engine="steam")


def test_a_game_that_cannot_be_ground_plays_but_has_no_numbers() -> None:
    game = ggp.parse(GROWING)
    assert (game.engine, game.initial.next("up").facts) == ("interpreter", ["(count (s 0))"])
    with pytest.raises(ggp.Unsupported, match="interpreter"):
        ggp.Batch(game, 1)
    with pytest.raises(ggp.Unsupported, match="too large"):
        ggp.parse(GROWING, engine="tape")


def test_states_are_equal_across_engines_but_not_across_games() -> None:
    tape, interpreted = (load("nim", engine=engine).initial.next("(split a 4 3)") for engine in ["tape", "interpreter"])
    assert (tape, hash(tape)) == (interpreted, hash(interpreted))
    twin = ggp.parse(load("nim").rules + "(unused_fact)").initial
    assert twin.facts == load("nim").initial.facts
    assert twin != load("nim").initial


@pytest.mark.parametrize("engine", ["tape", "interpreter"])
def test_a_pickled_state_is_equal_in_another_process(engine: str) -> None:
    state = load("tictactoe", engine=engine).initial.next("(mark 1 1)").next("(mark 2 2)").next("(mark 3 3)")
    script = """
import ggp, pickle, sys
state = pickle.load(sys.stdin.buffer)
assert state == ggp.load("tictactoe").initial.next("(mark 3 3)").next("(mark 2 2)").next("(mark 1 1)")
assert not {"gymnasium", "pettingzoo", "pyspiel", "ray"} & set(sys.modules)
print(hash(state))
"""
    assert int(subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(state))) == hash(state)


def test_a_pickle_of_many_states_has_the_rules_once() -> None:
    start = load("tictactoe").initial
    assert pickle.dumps([start.next(move) for move in start.legal("x")]).count(start.game.rules.encode()) == 1


def test_a_long_history_does_not_overflow_the_stack() -> None:
    state = ggp.parse(FAULTY_IN_PLAY).initial
    for _ in range(200_000):
        state = state.next("walk")
    assert len(state.history) == 200_000
    del state


def test_loading_stops_on_ctrl_c() -> None:
    # A million moves take seconds to compile. Far more would be refused at once.
    numbers = " ".join(f"(n {number})" for number in range(100))
    rules = f"{FAULTY_IN_PLAY} {numbers} (<= (legal solo (go ?a ?b ?c)) (n ?a) (n ?b) (n ?c))"
    with interrupted():
        ggp.parse(rules)
