"""Chance and percepts in states, observations and agents."""

import dataclasses
from pathlib import Path

import pytest

import ggp
from support import CHANCE_FIRST, HIDDEN, Last, load

FACING_A_BET = ggp.View(
    game=load("kuhn-poker"),
    role="second",
    moves=["noop", "noop"],
    percepts=[["(holds second jack)"], ["(did first bet)"]],
    legal=["call", "fold"],
)


def after_a_bet(card: str, engine: str = "auto") -> ggp.State:
    return load("kuhn-poker", engine=engine).initial.next(f"(deal {card} jack)").next("bet")


class Blind(ggp.Agent):
    def choose_hidden(self, view: ggp.View, limits: ggp.Limits) -> str:
        return self.random.choice(view.legal)


def test_a_game_tells_its_kind() -> None:
    games = [load("tictactoe"), load("pig"), ggp.parse(CHANCE_FIRST)]
    assert [(game.players, game.chance, game.has_percepts) for game in games] == [
        (["x", "o"], None, False),
        (["first", "second"], "random", False),
        (["guesser", "peeker"], "random", True),
    ]


@pytest.mark.parametrize("engine", ["auto", "interpreter"])
def test_a_state_gives_percepts_and_views(engine: str) -> None:
    state = after_a_bet("king", engine)
    assert (state.percepts("first"), state.percepts("second")) == ([], ["(did first bet)"])
    assert state.next("call").percepts("first") == ["(did second call)", "(holds second jack)"]
    assert state.game.initial.percepts("first") == []
    assert {state.view("second"), after_a_bet("queen").view(1)} == {FACING_A_BET}
    assert state.view("first") != after_a_bet("queen").view("first")


def test_an_observation_has_all_that_happened_and_the_last_steps() -> None:
    encoding = ggp.Encoding("kuhn-poker", recall=1)
    assert encoding.actions == ["bet", "call", "check", "fold", "noop"]
    assert encoding.outcomes[0] == "(deal jack king)"
    for position in [after_a_bet("king"), after_a_bet("queen", "interpreter"), FACING_A_BET]:
        assert isinstance(position, ggp.State | ggp.View)
        ever, last = ({encoding.entries[at] for at in row.nonzero()[0]} for row in encoding.observe(position, "second"))
        assert last == {"(does noop)", "(sees (did first bet))"}
        assert ever == last | {"(sees (holds second jack))"}
        assert encoding.mask(position, "second").tolist() == [0, 1, 0, 1, 0]


@pytest.mark.parametrize(("name", "count"), [("kuhn-poker", 12), ("leduc-poker", 288)])
def test_observations_tell_all_information_sets_of_poker_apart(name: str, count: int) -> None:
    encoding, states, seen = ggp.Encoding(load(name)), [load(name).initial], set()
    for state in states:
        for role in encoding.movers(state):
            states += map(state.next, state.legal(role))
            if role < 2:
                seen.add((state.view(role), encoding.observe(state, role).tobytes()))
    assert len(seen) == len(dict(seen)) == len(set(dict(seen).values())) == count


def test_bad_views_and_roles_are_refused() -> None:
    encoding, agent = ggp.Encoding("kuhn-poker"), ggp.NamedAgent("random", "kuhn-poker", "second")
    with pytest.raises(ValueError, match="view is of second"):
        encoding.observe(FACING_A_BET, "first")
    with pytest.raises(ggp.WrongGame):
        ggp.Encoding("leduc-poker").mask(FACING_A_BET, "second")
    with pytest.raises(ggp.Unsupported, match="no percepts"):
        load("pig").initial.view("first")
    with pytest.raises(ValueError, match="`raise`, which is no move"):
        agent.choose_hidden(dataclasses.replace(FACING_A_BET, moves=["noop", "raise"]))
    with pytest.raises(ValueError, match="`ace`, which is no percept"):
        encoding.observe(dataclasses.replace(FACING_A_BET, percepts=[[], ["ace"]]), "second")
    with pytest.raises(ValueError, match="2 moves has percepts for 0"):
        dataclasses.replace(FACING_A_BET, percepts=[])
    with pytest.raises(ggp.IllegalMove, match="over"):
        agent.choose(after_a_bet("king").next("fold"))
    with pytest.raises(ValueError, match="no player"):
        encoding.observe(after_a_bet("king"), "random")
    with pytest.raises(ValueError, match="no player"):
        ggp.NamedAgent("random", "pig", "random")
    for recall in [0, -1, 10**9]:
        with pytest.raises(ValueError, match="recall"):
            ggp.Encoding("kuhn-poker", recall=recall)


@pytest.mark.parametrize("name", HIDDEN)
def test_a_python_agent_is_shown_just_its_view(name: str) -> None:
    shown: list[ggp.View] = []

    class Recorder(Blind):
        def choose_hidden(self, view: ggp.View, limits: ggp.Limits) -> str:
            shown.append(view)
            return super().choose_hidden(view, limits)

    game = load(name)
    for seed in range(5):
        shown.clear()
        record = ggp.match(game, dict.fromkeys(game.players, Recorder), seed=seed)
        state, expected = game.initial, []
        for joint in record.state.history:
            expected += [state.view(role) for role in game.players if len(state.legal(role)) > 1]
            state = state.next(joint)
        assert (shown, record.ending, record.lapses) == (expected, "terminal", [])


def test_an_agent_declines_the_kind_of_game_that_it_has_no_method_for() -> None:
    with pytest.raises(ggp.Declined, match="`Last` declines this game: it needs the full state"):
        ggp.match("kuhn-poker", [Last, "random"])
    with pytest.raises(ggp.Declined, match="no `choose`"):
        ggp.match("nim", [Blind, "random"])
    with pytest.raises(ggp.Declined, match="full state"):
        ggp.NamedAgent("uct", "kuhn-poker", "first")
    assert ggp.match("pig", [Last, "random"], seed=1).ending == "terminal"


@pytest.mark.parametrize("name", [name for name, info in ggp.agents().items() if info.takes_percepts])
def test_a_named_agent_cannot_tell_states_apart_that_its_role_cannot(name: str) -> None:
    answers = []
    for card in ["king", "queen"]:
        agent = ggp.NamedAgent(name, load("kuhn-poker"), "second", seed=1)
        answers.append((agent.choose(after_a_bet(card), ggp.Limits(playouts=50)), agent.report))
    assert answers[0] == answers[1]
    assert answers[0][0] in FACING_A_BET.legal


def test_a_python_agent_plays_a_hidden_game_in_a_tournament(tmp_path: Path) -> None:
    path = tmp_path / "cup.toml"
    path.write_text("games = ['kuhn-poker']\nagents = ['blind', 'random']\nmatches = 4\nplayouts = 10")
    report = ggp.tournament(path, agents={"blind": Blind})
    assert (report.played, report.problems) == (4, [])
