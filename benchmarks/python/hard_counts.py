"""Times mineproof beside Ganak and cotengra on hard weighted counts, and checks that they agree.

    pip install pyganak cotengra kahypar numpy
    python benchmarks/python/hard_counts.py target/release/mineproof 13.mine

The peers find the weight of the layouts that fit the clues, with no total, where each cell is a mine with a
chance of 30%. They work in floats. mineproof does the same exactly, and finds every cell's probability
besides. Each count is made in a process of its own, on one thread. Times are CPU seconds: for mineproof
of the whole process, and for the others without starting Python.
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
import time
from pathlib import Path

import numpy as np

# The cells under a clue, numbered from 1, and how many of them are mines.
Clue = tuple[list[int], int]

DENSITY = 0.3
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


def by_ganak(clues: list[Clue], hidden: int) -> tuple[float, list[float]]:
    counter, started = importlib.import_module("pyganak").WeightedCounter(), time.process_time()
    counter.new_vars(hidden)
    for cell in range(1, hidden + 1):
        counter.set_lit_weight(cell, DENSITY)
        counter.set_lit_weight(-cell, 1 - DENSITY)
    for cells, mines in clues:
        for too_many in itertools.combinations(cells, mines + 1):
            counter.add_clause([-cell for cell in too_many])
        for too_few in itertools.combinations(cells, len(cells) - mines + 1):
            counter.add_clause(list(too_few))
    return math.log(counter.count()), [time.process_time() - started]


def tables(clues: list[Clue], hidden: int) -> list[tuple[list[int], np.ndarray]]:
    """A table for each clue and for each cell's chance, with the cells that index it."""
    fits = [(cells, 1.0 * (np.indices([2] * len(cells)).sum(axis=0) == mines)) for cells, mines in clues]
    chances = [([cell], np.array([1 - DENSITY, DENSITY])) for cell in range(1, hidden + 1)]
    return [table for table in fits if table[0]] + chances


def by_cotengra(clues: list[Clue], hidden: int) -> tuple[float, list[float]]:
    cotengra, (indices, tensors) = importlib.import_module("cotengra"), zip(*tables(clues, hidden))
    search = cotengra.HyperOptimizer(
        max_repeats=8, parallel=False, slicing_reconf_opts={"target_size": LARGEST_TENSOR}
    )
    started = time.process_time()
    tree = cotengra.array_contract_tree(indices, (), shapes=[it.shape for it in tensors], optimize=search)
    planned = time.process_time()
    return math.log(tree.contract(tensors)), [planned - started, time.process_time() - planned]


# Each gives the logarithm of the weight, and the times of its stages.
PEERS = {"Ganak": by_ganak, "cotengra": by_cotengra}


def timed(command: list[str], text: str, seconds: int, mebibytes: int) -> tuple[float | None, str]:
    """The `log_weight` that a command prints as JSON, unless a limit stops it, and its times."""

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
        if process.returncode:
            return None, f"stopped at {sum(os.times()[2:4]) - before:.0f}"
        result = json.loads(output.readlines()[-1])
    times = result.get("seconds", [sum(os.times()[2:4]) - before])
    return result["log_weight"], " + ".join(f"{spent:.2f}" for spent in times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("mineproof")
    parser.add_argument("boards", nargs="+", type=Path)
    parser.add_argument("--seconds", type=int, default=60, help="of CPU time, for each count")
    parser.add_argument("--memory", type=int, default=6000, help="MiB, for each count")
    parser.add_argument("--peer", choices=PEERS, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.peer:
        log_weight, seconds = PEERS[args.peer](*read(args.boards[0])[1:])
        print(json.dumps({"log_weight": log_weight, "seconds": seconds}))
        return
    ours = [args.mineproof, "analyze", "--json", "--arithmetic=exact", "--threads=1", f"--density={DENSITY}"]
    print("| board | mineproof | Ganak | cotengra: search + contraction |\n|---|--:|--:|--:|")
    for board in args.boards:
        theirs = [[sys.executable, __file__, args.mineproof, str(board), "--peer", peer] for peer in PEERS]
        results = [timed(command, read(board)[0], args.seconds, args.memory) for command in [ours, *theirs]]
        print(f"| {board.stem} | {' | '.join(times for _, times in results)} |", flush=True)
        exact, *others = (log_weight for log_weight, _ in results)
        for peer, other in zip(PEERS, others):
            if exact is not None and other is not None and abs(other - exact) > TOLERANCE:
                sys.exit(f"{board}: {peer} finds {other}, and mineproof {exact}")


if __name__ == "__main__":
    main()
