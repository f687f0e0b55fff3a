#!/usr/bin/env python3
"""Shows how compiling grows with the board: a game of moving pieces, at about 1, 10 and 20 times 64 cells.

    cargo build --release && benches/scaling.py target/release/ggp

It needs a Unix, for the CPU time and peak memory of each run.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SIDES = [8, 26, 36]

# Pieces step forward or take diagonally. Four in a row, or reaching the far side, wins.
RULES = """
(role up) (role down) (other up down) (other down up) (init (turn up))
(<= (ahead up ?y ?z) (succ ?y ?z))
(<= (ahead down ?y ?z) (succ ?z ?y))
(<= (beside ?x ?w) (or (succ ?x ?w) (succ ?w ?x)))
(<= (taken ?x ?y) (true (cell ?x ?y ?p)))
(<= (legal ?p (move ?x ?y ?x ?z)) (true (turn ?p)) (true (cell ?x ?y ?p)) (ahead ?p ?y ?z) (not (taken ?x ?z)))
(<= (legal ?p (move ?x ?y ?w ?z))
    (true (turn ?p)) (true (cell ?x ?y ?p)) (ahead ?p ?y ?z) (beside ?x ?w) (other ?p ?q) (true (cell ?w ?z ?q)))
(<= (legal ?p wait) (other ?p ?q) (true (turn ?q)))
(<= (next (turn ?q)) (true (turn ?p)) (other ?p ?q))
(<= (next (cell ?w ?z ?p)) (does ?p (move ?x ?y ?w ?z)))
(<= (next (cell ?a ?b ?q)) (true (cell ?a ?b ?q)) (does ?p (move ?x ?y ?w ?z))
    (or (distinct ?a ?x) (distinct ?b ?y)) (or (distinct ?a ?w) (distinct ?b ?z)))
(<= (wins ?p) (true (cell ?x ?y ?p)) (home ?q ?y) (other ?p ?q))
(<= (wins ?p) (succ ?a ?b) (succ ?b ?c) (succ ?c ?d)
    (true (cell ?x ?a ?p)) (true (cell ?x ?b ?p)) (true (cell ?x ?c ?p)) (true (cell ?x ?d ?p)))
(<= terminal (wins ?p))
(<= (goal ?p 100) (wins ?p))
(<= (goal ?p 0) (role ?p) (not (wins ?p)))
(<= (init (cell ?x ?y ?p)) (index ?x) (home ?p ?y))
"""


def sheet(side: int) -> str:
    board = "".join(f"(index {n})" for n in range(1, side + 1)) + "".join(f"(succ {n} {n + 1})" for n in range(1, side))
    return f"{RULES}{board}(home up 1)(home down {side})\n"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print("| Cells | Ground rules | Seconds of CPU | MB | µs a rule | Bytes a rule |\n|" + "--:|" * 6)
    with tempfile.TemporaryDirectory() as folder:
        for side in SIDES:
            path, report = Path(folder) / "board.kif", Path(folder) / "stats"
            path.write_text(sheet(side), encoding="utf-8")
            with report.open("w") as output, subprocess.Popen([sys.argv[1], "compile", "--stats", path], stdout=output) as run:
                _, _, usage = os.wait4(run.pid, 0)
            found = re.search(r"ground rules +(\d+)", report.read_text(encoding="utf-8"))
            if not found:
                sys.exit(f"the board of side {side} did not compile")
            rules, seconds = int(found[1]), usage.ru_utime + usage.ru_stime
            memory = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
            each = f"{1e6 * seconds / rules:.1f} | {memory / rules:,.0f}"
            print(f"| {side * side:,} | {rules:,} | {seconds:.2f} | {memory / 1e6:.0f} | {each} |", flush=True)


if __name__ == "__main__":
    main()
