"""`python -m ggp.ray`."""

import argparse
import sys
import warnings

from .._errors import TournamentError
from . import tournament


def main() -> None:
    parser = argparse.ArgumentParser("python -m ggp.ray", description="Play what is left of a tournament, on Ray.")
    parser.add_argument("file", help="a tournament's TOML file")
    parser.add_argument("--address", help="the cluster, as HOST:PORT or auto [default: start a local one]")
    parser.add_argument("--results", metavar="FILE", help="where the results are kept [default: as the file says]")
    parser.add_argument("--seed", metavar="N", type=int, help="replaces the file's seed")
    formats = ["table", "markdown", "csv", "json", "html", "latex", "svg"]
    parser.add_argument("--format", choices=formats, default="table")
    args = parser.parse_args()
    try:
        with warnings.catch_warnings():
            # The report lists them.
            warnings.filterwarnings("ignore", "the tournament had problems")
            report = tournament(args.file, address=args.address, results=args.results, seed=args.seed)
    except (TournamentError, ConnectionError, OverflowError) as error:
        sys.exit(f"error: {error}")
    print(report.render(args.format), end="")
    if report.played == 0:
        sys.exit("error: no match could be played")


if __name__ == "__main__":
    main()
