#!/usr/bin/env python3
"""Plays the players of hidden information against two weak ones, and prints the table of docs/published/poker.md.

    cargo build --release && benches/poker.py target/release/ggp

Matches are limited by counts, so the table is the same on every machine. It takes about two minutes.
"""

import argparse
import json
import subprocess
import sys
from dataclasses import dataclass

GAMES = ["kuhn-poker", "leduc-poker"]
WEAK = ["random", "legal"]
BASELINE = "equilibrium"
AGENTS = [BASELINE, "ismcts", "loki", "barone"]


@dataclass(frozen=True)
class Score:
    """A mean goal, with half the width of its 95% interval."""

    mean: float
    margin: float

    def cell(self, baseline: "Score") -> str:
        """Its text, in bold if its whole interval is above that of `baseline`."""
        text = f"{self.mean:.1f} ± {self.margin:.1f}"
        return f"**{text}**" if self.mean - self.margin > baseline.mean + baseline.margin else text


def score(args: argparse.Namespace, game: str, agent: str, weak: str) -> Score:
    """The agent's result in one series. The script ends if the command fails."""
    limits = ["--matches", args.matches, "--playouts", args.playouts, "--seed", args.seed]
    words = [str(word) for word in [args.ggp, "match", game, agent, weak, *limits, "--json"]]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)}: {done.stderr.strip()}")
    result = json.loads(done.stdout)["agents"][0]
    return Score(result["mean_goal"], result["ci95"])


def main() -> None:
    """Prints the table in Markdown, a row at a time."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("ggp", help="the command, built with --release")
    parser.add_argument("--matches", type=int, default=5000, help="matches for each cell")
    parser.add_argument("--playouts", type=int, default=300, help="playouts a move")
    parser.add_argument("--seed", type=int, default=1, help="the seed of every series")
    args = parser.parse_args()

    print("| Game | Opponent |" + "".join(f" `{agent}` |" for agent in AGENTS))
    print("|---|---|" + "--:|" * len(AGENTS))
    for game in GAMES:
        for weak in WEAK:
            scores = {agent: score(args, game, agent, weak) for agent in AGENTS}
            cells = "".join(f" {result.cell(scores[BASELINE])} |" for result in scores.values())
            print(f"| `{game}` | `{weak}` |{cells}", flush=True)


if __name__ == "__main__":
    main()
