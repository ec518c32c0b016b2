"""How the time of `review` grows with a game's length. In proportion, the last column stays level.

python benchmarks/python/review_growth.py target/release/mineproof
"""

from __future__ import annotations

import argparse
import json
import resource
import subprocess
import tempfile
from pathlib import Path


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--sides", type=int, nargs="+", default=[100, 200, 400, 800])
    parser.add_argument("--games", type=int, default=4)
    args = parser.parse_args()

    def run(*words: object) -> str:
        command = [args.program, *map(str, words), "--threads", "1"]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    print("| board | moves | guesses | CPU seconds | microseconds a move |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for side in args.sides:
            # With 12% mines, logic alone carries a game over most of any board.
            board, games = f"{side}x{side}x{side * side * 12 // 100}", Path(folder, f"{side}.jsonl")
            rules = ["--board", board, "--first-click", "opening"]
            run("simulate", *rules, "--games", args.games, "--record", games)
            start = cpu_seconds()
            reviews = run("review", games, "--no-chances", "--json", "--time-limit", "inf").splitlines()
            seconds = cpu_seconds() - start
            kinds = [move["kind"] for review in reviews for move in json.loads(review)["moves"]]
            moves, guesses = len(kinds), kinds.count("guess")
            print(f"| {board} | {moves} | {guesses} | {seconds:.2f} | {1e6 * seconds / moves:.1f} |")


if __name__ == "__main__":
    main()
