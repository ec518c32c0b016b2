"""Times mineproof beside Ganak and cotengra on hard counts, and checks that they agree.

    pip install pyganak cotengra kahypar numpy
    python benchmarks/python/hard_counts.py target/release/mineproof 13.mine

The peers count the layouts that fit the clues, with no total: Ganak exactly, and cotengra in floats.
mineproof does the same, exactly, and finds every cell's probability besides. Each count is made in a
process of its own, on one thread, and its time is that process's CPU time.
"""

from __future__ import annotations

import argparse
import contextlib
import importlib
import itertools
import json
import math
import os
import resource
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

# The cells under a clue, numbered from 1, and how many of them are mines.
Clue = tuple[list[int], int]

TOLERANCE = 1e-9
# cotengra slices its contraction until no tensor has more entries than this.
LARGEST_TENSOR = 2**26


def read(path: Path) -> tuple[str, list[Clue], int]:
    """A .mine file of clues and hidden cells: its text with no total, its clues, and its hidden cells."""
    header, *rows = path.read_text().split()
    tiles = {(row, col): tile for row, line in enumerate(rows) for col, tile in enumerate(line)}
    numbers = {cell: number for number, cell in enumerate((c for c in tiles if tiles[c] == "H"), 1)}
    clues = []
    for (row, col), tile in tiles.items():
        if tile != "H":
            around = itertools.product(range(row - 1, row + 2), range(col - 1, col + 2))
            clues.append(([numbers[cell] for cell in around if cell in numbers], int(tile)))
    return "\n".join(["x".join(header.split("x")[:2]), *rows]), clues, len(numbers)


def by_ganak(clues: list[Clue], hidden: int) -> int:
    counter = importlib.import_module("pyganak").Counter()
    counter.new_vars(hidden)
    for cells, mines in clues:
        for too_many in itertools.combinations(cells, mines + 1):
            counter.add_clause([-cell for cell in too_many])
        for too_few in itertools.combinations(cells, len(cells) - mines + 1):
            counter.add_clause(list(too_few))
    return int(counter.count())


def by_cotengra(clues: list[Clue], hidden: int) -> int:
    cotengra = importlib.import_module("cotengra")
    indices = [cells for cells, _ in clues if cells]
    tensors = [1.0 * (np.indices([2] * len(cells)).sum(axis=0) == mines) for cells, mines in clues if cells]
    search = cotengra.HyperOptimizer(
        max_repeats=8, parallel=False, slicing_reconf_opts={"target_size": LARGEST_TENSOR}
    )
    count = cotengra.array_contract(tensors, indices, output=(), optimize=search)
    return int(count) << (hidden - len(set(itertools.chain(*indices))))


PEERS = {"ganak": by_ganak, "cotengra": by_cotengra}


def timed(command: list[str], text: str, seconds: int, mebibytes: int) -> tuple[int | None, float]:
    """The `layouts` that a command prints as JSON, unless a limit stops it, and its CPU seconds."""

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))

    before = sum(os.times()[2:4])
    one_thread = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "COTENGRA_NUM_WORKERS"], "1")
    # cotengra starts workers, which outlive it at a limit. They would hold a pipe open.
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=output,
            text=True,
            env=os.environ | one_thread,
            preexec_fn=limit,
            start_new_session=True,
        )
        try:
            process.communicate(text)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        output.seek(0)
        layouts = int(json.loads(output.readlines()[-1])["layouts"]) if process.returncode == 0 else None
    return layouts, sum(os.times()[2:4]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("mineproof")
    parser.add_argument("boards", nargs="+", type=Path)
    parser.add_argument("--seconds", type=int, default=60, help="of CPU time, for each count")
    parser.add_argument("--memory", type=int, default=6000, help="MiB, for each count")
    parser.add_argument("--peer", choices=PEERS, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.peer:
        print(json.dumps({"layouts": str(PEERS[args.peer](*read(args.boards[0])[1:]))}))
        return
    ours = [args.mineproof, "analyze", "--json", "--arithmetic=exact", "--threads=1", "--time-limit=inf"]
    print("| board | mineproof | Ganak | cotengra |\n|---|--:|--:|--:|")
    for board in args.boards:
        theirs = [[sys.executable, __file__, args.mineproof, str(board), "--peer", peer] for peer in PEERS]
        results = [timed(command, read(board)[0], args.seconds, args.memory) for command in [ours, *theirs]]
        times = [
            f"{spent:.2f}" if count is not None else f"stopped at {spent:.0f}" for count, spent in results
        ]
        print(f"| {board.stem} | {' | '.join(times)} |", flush=True)
        *exact, rounded = (count for count, _ in results)
        counts = {count for count in exact if count is not None}
        is_close = rounded is None or all(math.isclose(rounded, it, rel_tol=TOLERANCE) for it in counts)
        if len(counts) > 1 or not is_close:
            sys.exit(f"{board}: the counts differ: {results}")


if __name__ == "__main__":
    main()
