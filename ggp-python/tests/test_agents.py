import pickle
from collections.abc import Callable

import pytest

import ggp
from support import FAULTY_IN_PLAY, Cheat, Faulty, Last, interrupted, load

ENDLESS = 10**15


def test_every_agent_plays_or_declines() -> None:
    played = set()
    for name in ggp.agents():
        for game in map(load, ["nim", "prisoners-dilemma", "eight-puzzle", "kuhn-poker"]):
            try:
                record = ggp.match(game, [name, "random"][: len(game.players)], playouts=20, seed=1)
            except ggp.Declined:
                continue
            assert (record.ending, record.lapses) == ("terminal", []), name
            # So small a count is too little for some published methods, and they say so.
            assert all(name != "default" and "fell short" in problem for problem in record.problems), name
            played.add(name)
            break
    assert played == set(ggp.agents())
    assert isinstance(ggp.agents()["uct"].options["c"], float)


def test_a_python_agent_plays_a_match() -> None:
    record = ggp.match(load("connect-four"), [Last, "legal"])
    assert record.state.history == [["(drop 7)", "noop"], ["noop", "(drop 1)"]] * 3 + [["(drop 7)", "noop"]]
    assert record.goals == record.state.goals == [100, 0]


def test_a_seed_repeats_a_match() -> None:
    class Dice(ggp.Agent):
        def choose(self, state: ggp.State, limits: ggp.Limits) -> str:
            assert limits.playouts == 30
            return self.random.choice(state.legal(self.role))

    first, again, other = (ggp.match(load("hex"), [Dice, "uct"], playouts=30, seed=seed) for seed in [1, 1, 2])
    assert first.state.history == again.state.history != other.state.history
    unseeded, another = (ggp.match(load("pig"), ["random", "random"]) for _ in range(2))
    assert unseeded.seed != another.seed
    assert ggp.match(load("pig"), ["random", "random"], seed=unseeded.seed).state.history == unseeded.state.history


def test_a_python_agents_faults_are_raised() -> None:
    class Silent(ggp.Agent):
        def choose(self, state: ggp.State, limits: ggp.Limits) -> str:
            return None  # type: ignore[return-value]

    class Shy(Last):
        def start(self, limits: ggp.Limits) -> None:
            raise ggp.Declined("not today")

    game = load("tictactoe")
    with pytest.raises(ZeroDivisionError, match="no luck") as raised:
        ggp.match(game, ["random", Faulty])
    assert raised.traceback[-1].name == "choose"
    with pytest.raises(ggp.IllegalMove, match="mark 9 9"):
        ggp.match(game, [Cheat, "random"])
    with pytest.raises(TypeError, match="not None"):
        ggp.match(game, [Silent, "random"])
    with pytest.raises(ggp.Declined, match="`Shy` declines this game: not today"):
        ggp.match(game, [Shy, "random"])


def test_a_late_move_is_replaced() -> None:
    class Slow(Last):
        def choose(self, state: ggp.State, limits: ggp.Limits) -> str:
            while not limits.stopped:
                pass
            return super().choose(state, limits)

    record = ggp.match(load("nim"), [Slow, "random"], play_clock=0.01, start_clock=60, max_steps=1)
    assert (record.ending, record.lapses) == ("cut off", [ggp.Lapse(step=0, role="first", kind="late")])


def test_a_fault_of_the_sheet_is_recorded() -> None:
    record = ggp.match(ggp.parse(FAULTY_IN_PLAY), ["legal"])
    assert (record.ending, record.goals) == ("stuck", [20])
    assert "no legal move" in record.problems[0]


def test_mistakes_in_a_match_raise() -> None:
    game = load("nim")
    with pytest.raises(ValueError, match="did you mean `uct`"):
        ggp.match(game, ["utc", "random"])
    with pytest.raises(ValueError, match="one agent for each"):
        ggp.match(game, ["uct"])
    with pytest.raises(ValueError, match="nan|NaN"):
        ggp.match(game, ["uct", "uct"], play_clock=float("nan"))
    with pytest.raises(TypeError, match="class or a factory"):
        ggp.match(game, [Last(game, "first", 0), "uct"])  # type: ignore[list-item]


def test_a_named_agent_takes_any_state_of_its_game() -> None:
    agent = ggp.NamedAgent("default", load("tictactoe"), "x")
    for engine, row in [("tape", 1), ("interpreter", 3), ("tape", 3)]:
        state = load("tictactoe", engine=engine).initial
        for move in [f"(mark 1 {row})", "(mark 1 2)", f"(mark 2 {row})", "(mark 2 2)"]:
            state = state.next(move)
        assert agent.choose(state) == f"(mark 3 {row})"
        assert agent.report and agent.report.values == [100, 0]
    with pytest.raises(ggp.WrongGame, match="nim"):
        agent.choose(load("nim").initial)
    with pytest.raises(ggp.IllegalMove, match="over"):
        agent.choose(state.next("(mark 3 3)"))


def test_games_and_seats_may_be_given_by_name() -> None:
    assert ggp.match("connect-four", {"yellow": "legal", "red": Last}).state.history[0] == ["(drop 7)", "noop"]
    assert ggp.solve("tictactoe").values == [50, 50]
    assert ggp.NamedAgent("random", "nim", 0).game == ggp.Encoding("nim").game == load("nim")
    with pytest.raises(ValueError, match="players .'red', 'yellow'."):
        ggp.match("connect-four", {"red": "uct"})
    with pytest.raises(TypeError, match="not 3; .*Encoding.next"):
        load("nim").initial.next(3)  # type: ignore[arg-type]


def test_results_and_limits_pickle() -> None:
    game, limits = load("tictactoe"), ggp.Limits(playouts=50, seconds=60, threads=1)
    agent = ggp.NamedAgent("uct", game, 0)
    agent.choose(game.initial, limits)
    assert len(str(agent.report)) < 100
    for value in [ggp.match(ggp.parse(FAULTY_IN_PLAY), ["legal"]), ggp.solve(game), limits, agent.report]:
        copy, fields = pickle.loads(pickle.dumps(value)), [name for name in dir(value) if name[0] != "_"]
        assert [getattr(copy, name) for name in fields] == [getattr(value, name) for name in fields]


def delegate(game: ggp.Game, role: str, seed: int) -> ggp.Agent:
    return ggp.NamedAgent("uct", game, role, seed=seed)


@pytest.mark.parametrize(
    "work",
    [
        lambda game: ggp.solve(game, seconds=3600),
        lambda game: ggp.NamedAgent("uct", game, 0).choose(game.initial, ggp.Limits(playouts=ENDLESS)),
        lambda game: ggp.match(game, ["uct", "uct"], playouts=ENDLESS),
        lambda game: ggp.match(game, ["uct", "uct"], play_clock=3600),
        lambda game: ggp.match(game, [delegate, "uct"], playouts=ENDLESS),
    ],
)
def test_long_work_stops_on_ctrl_c(work: Callable[[ggp.Game], object]) -> None:
    game = load("connect-four")
    with interrupted():
        work(game)
