#!/usr/bin/env python3
"""Solves Leduc poker with `ggp solve` and with OpenSpiel's CFR+, and checks that the values agree.

    pip install open_spiel && benches/leduc.py
    benches/leduc.py kuhn-poker liars-dice      the other games that both have

OpenSpiel's solver is the one in C++, on its own rules with their defaults. Without --ggp, this builds the command.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import pyspiel

ROOT = Path(__file__).resolve().parent.parent

# OpenSpiel's name, and the points that the sheet gives for one unit of its returns.
GAMES = {"leduc-poker": ("leduc_poker", 3), "kuhn-poker": ("kuhn_poker", 25), "liars-dice": ("liars_dice", 50)}
# The command prints four decimals.
ROUNDING = 1e-4


def by_openspiel(game: str, iterations: int) -> tuple[float, float]:
    """The first player's value, and the exploitability, in the sheet's points."""
    name, points = GAMES[game]
    rules = pyspiel.load_game(name)
    solver = pyspiel.CFRPlusSolver(rules)
    for _ in range(iterations):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    returns = pyspiel.expected_returns(rules.new_initial_state(), policy, -1, True)
    return 50 + points * returns[0], points * pyspiel.exploitability(rules, policy)


def by_ggp(ggp: Path, game: str, method: str) -> tuple[float, float] | str:
    """The same, or the reason why the method refuses."""
    command = [str(ggp), "solve", game, "--method", method, "--json"]
    answer = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return (answer["values"][0], answer["exploitability"]) if answer["solved"] else str(answer["reason"])


def compare(ggp: Path, game: str, iterations: int) -> bool:
    """Whether some method solves the game, and none is further from OpenSpiel than the exploitabilities allow."""
    theirs, their_slack = by_openspiel(game, iterations)
    print(f"| {game} | OpenSpiel CFR+, {iterations} iterations | {theirs:.4f} | {their_slack:.6f} |")
    agreements = []
    for method in ("cfr", "lp"):
        answer = by_ggp(ggp, game, method)
        if isinstance(answer, str):
            print(f"| {game} | `{method}` | {answer} | |")
            continue
        ours, our_slack = answer
        print(f"| {game} | `{method}` | {ours:.4f} | {our_slack:.6f} |")
        agreements.append(abs(ours - theirs) <= 2 * (our_slack + their_slack) + ROUNDING)
    return bool(agreements) and all(agreements)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="*", default=["leduc-poker"], help=f"any of {', '.join(GAMES)}")
    parser.add_argument("--iterations", type=int, default=1000, help="of OpenSpiel's solver")
    parser.add_argument("--ggp", type=Path, help="the command, if it is built already")
    args = parser.parse_args()
    if unknown := [game for game in args.games if game not in GAMES]:
        parser.error(f"there is no game {unknown[0]}; the games are {', '.join(GAMES)}")
    if args.ggp is None:
        subprocess.run(["cargo", "build", "--release", "--package", "ggp-cli"], cwd=ROOT, check=True)
    ggp = args.ggp or ROOT / "target" / "release" / "ggp"
    print("| Game | Solver | First player's value | Exploitability |\n|---|---|--:|--:|")
    if differing := [game for game in args.games if not compare(ggp, game, args.iterations)]:
        sys.exit(f"the values differ in {', '.join(differing)}")


if __name__ == "__main__":
    main()
