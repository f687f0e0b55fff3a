#!/usr/bin/env python3
"""Measures what each part of the search is worth, and prints the table of docs/agents.md.

    cargo build --release && benches/enhancements.py target/release/ggp

Every row is played at equal time, on one thread, with seats rotated. The defaults take nearly two hours of
processor time, and each job needs a core that nothing else uses.
"""

import argparse
import json
import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from statistics import mean

GAMES = ["connect-four", "breakthrough", "checkers", "reversi"]

TREE = "solver=true,transpositions=true,reuse=true"
LANES = "lanes=true"
GRAVE = "selection=grave,c=0.4,bias=0.2"
MAST = "policy=mast"


@dataclass(frozen=True)
class Row:
    """One agent against another."""

    part: str
    agent: str
    rival: str = "uct"
    learns: bool = False


ROWS = [
    Row("Tree reuse", "mcts:reuse=true"),
    Row("Transpositions", "mcts:transpositions=true"),
    Row("MCTS-Solver", "mcts:solver=true"),
    Row("UCB1-tuned", "mcts:selection=tuned,c=1"),
    Row("Urgency", "mcts:urgency=true"),
    Row("RAVE", "mcts:selection=rave,c=0.4"),
    Row("GRAVE", "mcts:selection=grave,c=0.4"),
    Row("MAST, greedy", "mcts:policy=mast"),
    Row("MAST, Gibbs", "mcts:policy=gibbs"),
    Row("N-grams", "mcts:policy=ngrams"),
    Row("Last good reply", "mcts:replies=true"),
    Row("Decisive moves", "mcts:decisive=wins"),
    Row("Anti-decisive too", "mcts:decisive=both"),
    Row("Early cut-offs", "mcts:cutoff=early"),
    Row("Lanes", f"mcts:{LANES}"),
    Row("Reuse, transpositions and solver, in lanes", f"mcts:{LANES},{TREE}", f"mcts:{LANES}"),
    Row("GRAVE, in lanes", f"mcts:{LANES},{GRAVE}", f"mcts:{LANES}"),
    Row("MAST, in lanes", f"mcts:{LANES},{MAST}", f"mcts:{LANES}"),
    Row("Alpha-beta, learned evaluator", "alphabeta:evaluator=learned,reductions=true,swing=5", learns=True),
    Row("A network, by self-play", "selfplay", learns=True),
    Row("The default agent", "default", learns=True),
]


@dataclass(frozen=True)
class Score:
    """A mean goal with its 95% interval, and the late moves of both sides."""

    goal: float
    interval: float
    late: int


def play(args: argparse.Namespace, game: str, row: Row) -> Score:
    """Plays one cell of the table."""
    clocks = ["--start-clock", args.start_clock if row.learns else args.clock, "--play-clock", args.clock]
    command = [args.ggp, "match", game, row.agent, row.rival, *clocks, "--matches", args.matches, "--seed", "1", "--json"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        sys.exit(f"{' '.join(command)}: {run.stderr.strip()}")
    agent, rival = json.loads(run.stdout)["agents"]
    return Score(agent["mean_goal"], agent["ci95"], agent["late"] + rival["late"])


def main() -> None:
    """Prints the table in Markdown, a row at a time."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("ggp", help="the command, built with --release")
    parser.add_argument("games", nargs="*", default=GAMES, help="games of two roles, bundled or files")
    parser.add_argument("--matches", default="20", help="matches for each row and game")
    parser.add_argument("--clock", default="0.05", help="seconds for the start and for each move")
    parser.add_argument("--start-clock", default="1", help="seconds for the start, in the rows that learn")
    parser.add_argument("--jobs", type=int, default=2, help="cells to play at once")
    parser.add_argument("--only", default="", help="play only the rows whose name contains this")
    args = parser.parse_intermixed_args()

    print("| Part | Agent | Against | " + " | ".join(args.games) + " | All |")
    print("|---|---|---|" + "--:|" * (len(args.games) + 1))
    late = 0
    rows = [row for row in ROWS if args.only.lower() in row.part.lower()]
    pool = ThreadPoolExecutor(args.jobs)
    pending = [[pool.submit(play, args, game, row) for game in args.games] for row in rows]
    for row, futures in zip(rows, pending, strict=True):
        scores = [future.result() for future in futures]
        late += sum(score.late for score in scores)
        interval = math.hypot(*(score.interval for score in scores)) / len(scores)
        cells = [f"{score.goal:.0f} ± {score.interval:.0f}" for score in scores]
        cells.append(f"**{mean(score.goal for score in scores):.0f} ± {interval:.0f}**")
        print(f"| {row.part} | `{row.agent}` | `{row.rival}` | {' | '.join(cells)} |", flush=True)
    print(f"late moves: {late}", file=sys.stderr)


if __name__ == "__main__":
    main()
