#!/usr/bin/env python3
"""Measures uniformly random playouts on every engine and mode, and prints a table.

    benches/playouts.py                     the bundled games
    benches/playouts.py my-game.kif         any rule sheets
    benches/playouts.py --chart speed.svg   also draws the chart of docs/performance.md

It builds the command first. The defaults take a few minutes, and need a core that nothing else uses.
"""

import argparse
import json
import math
import subprocess
import sys
from html import escape
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# The engine, the mode, and the colour in the chart.
COLUMNS = [
    ("interpreter", "scalar", "#8c8c8c"),
    ("tape", "scalar", "#e69f00"),
    ("compiled", "scalar", "#d55e00"),
    ("tape", "lanes", "#0072b2"),
]
ENGINE_REFUSES = 3

Results = dict[str, list[float | None]]


def states_a_second(ggp: Path, game: str, engine: str, mode: str, seconds: float) -> float | None:
    """None if the engine cannot take the game."""
    options = ["--engine", engine, "--mode", mode, "--seconds", str(seconds), "--json"]
    run = subprocess.run([str(ggp), "bench", game, *options], capture_output=True, text=True, check=False)
    if run.returncode == ENGINE_REFUSES:
        return None
    if run.returncode != 0:
        sys.exit(run.stderr)
    return float(json.loads(run.stdout)["states_per_s"])


def rounded(rate: float | None) -> str:
    if rate is None:
        return "refused"
    size, unit = next(step for step in [(1e9, " G"), (1e6, " M"), (1e3, " k"), (1.0, "")] if rate >= step[0] or not step[1])
    return f"{float(f'{rate / size:.3g}'):g}{unit}"


def chart(results: Results) -> str:
    """One row of dots for each game, on a logarithmic scale."""
    rates = [rate for row in results.values() for rate in row if rate]
    low, high = math.floor(math.log10(min(rates, default=1))), math.floor(math.log10(max(rates, default=1))) + 1
    left, width, top, pitch = 150, 580, 60, 26
    bottom = top + pitch * len(results)

    def x(rate: float) -> str:
        return f"{left + width * (math.log10(rate) - low) / (high - low):.1f}"

    shapes = ['<rect width="100%" height="100%" fill="white"/>']
    for nth, (engine, mode, colour) in enumerate(COLUMNS):
        shapes.append(f'<circle cx="{30 + 148 * nth}" cy="22" r="6" fill="{colour}"/>')
        shapes.append(f'<text x="{42 + 148 * nth}" y="26">{engine}, {mode}</text>')
    for decade in (10.0**power for power in range(low, high + 1)):
        shapes.append(f'<path d="M{x(decade)} {top - pitch // 2}V{bottom - pitch // 2}" stroke="#ddd"/>')
        shapes.append(f'<text x="{x(decade)}" y="{bottom + 4}" text-anchor="middle">{rounded(decade)}</text>')
    shapes.append(f'<text x="{left + width // 2}" y="{bottom + 26}" text-anchor="middle">states a second</text>')
    for nth, (game, row) in enumerate(results.items()):
        y = top + pitch * nth
        shapes.append(f'<text x="{left - 14}" y="{y + 4}" text-anchor="end">{escape(game)}</text>')
        for rate, (_, _, colour) in zip(row, COLUMNS, strict=True):
            if rate:
                shapes.append(f'<circle cx="{x(rate)}" cy="{y}" r="6" fill="{colour}" fill-opacity="0.85"/>')
    size = f'width="{left + width + 30}" height="{bottom + 40}"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([start, *shapes, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", nargs="*", help="rule sheets; the bundled games by default")
    parser.add_argument("--seconds", type=float, default=1.0, help="for each game, engine and mode")
    parser.add_argument("--chart", type=Path, help="an SVG file to write")
    parser.add_argument("--ggp", type=Path, help="a command that is already built")
    args = parser.parse_args()
    ggp = args.ggp or ROOT / "target/release/ggp"
    if not args.ggp:
        build = ["cargo", "build", "--release", "--package", "ggp-cli", "--target-dir", "target"]
        subprocess.run(build, cwd=ROOT, check=True)

    print("| States a second | " + " | ".join(f"`{engine}`, {mode}" for engine, mode, _ in COLUMNS) + " |")
    print("|---|" + "--:|" * len(COLUMNS))
    results: Results = {}
    for game in args.games or sorted(str(sheet) for sheet in (ROOT / "games").glob("*.kif")):
        name = Path(game).stem
        results[name] = [states_a_second(ggp, game, engine, mode, args.seconds) for engine, mode, _ in COLUMNS]
        print(f"| {name} | " + " | ".join(map(rounded, results[name])) + " |", flush=True)
    if args.chart:
        args.chart.write_text(chart(results), encoding="utf-8")


if __name__ == "__main__":
    main()
