"""Races two builds on hard lattices with 30% mines, and gives the geometric mean of the gain.

    python benchmarks/python/lattices.py path/to/earlier/mineproof target/release/mineproof --sides 25 27

Boards of one size differ several times over, so take fresh seeds. Times are the CPU seconds of whole
processes, on one thread. The two must agree: exactly, or within their bounds.
"""

from __future__ import annotations

import argparse
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from pathlib import Path

from processes import Run, run


def agree(runs: list[Run]) -> bool:
    first, second = (it.records()[0] for it in runs)
    bound = sum(it.get("error_bound") or 0 for it in (first, second))
    cells = zip(*(chain(*it["probability"]) for it in (first, second)))
    is_close = all(a == b or abs(a - b) <= bound + 2e-16 for a, b in cells)
    return is_close and (bound > 0 or first["layouts"] == second["layouts"])


def copying_speed() -> float:
    """The gigabytes that one thread reads and writes in a second, far outside the caches."""
    source, target, times = bytearray(b"1") * (1 << 28), bytearray(b"2") * (1 << 28), []
    for _ in range(3):
        started = time.perf_counter()
        target[:] = source
        times.append(time.perf_counter() - started)
    return 2 * len(source) / min(times) / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("programs", nargs=2, help="the earlier build, and the current one")
    parser.add_argument("--sides", type=int, nargs="*", default=[25, 27, 29, 31])
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--files", type=Path, nargs="+", default=[], help="boards to race besides")
    parser.add_argument("--arithmetic", default="exact")
    parser.add_argument("--threads", action="store_true", help="also time the current build on two threads")
    args = parser.parse_args()
    print("| board | earlier, s | current, s | gain | earlier, MiB | current, MiB |\n|---" + "|--:" * 5 + "|")
    gains: dict[str, list[float]] = {"time": [], "memory": [], "a second thread": [], "a second process": []}
    with tempfile.TemporaryDirectory() as folder:
        boards = list(args.files)
        for side, seed in ((side, seed) for side in args.sides for seed in args.seeds):
            size = f"{side}x{side}x{round(0.3 * side * side)}"
            boards.append(Path(folder, f"{size}-seed-{seed}.jsonl"))
            made = run(args.programs[0], "generate", "lattice", "--board", size, "--seed", seed)
            boards[-1].write_bytes(made.output)
        for board in boards:
            count = ["analyze", board, "--json", "--time-limit=inf", f"--arithmetic={args.arithmetic}"]
            old, new = runs = [run(program, *count, "--threads=1") for program in args.programs]
            if old.status or new.status or not agree(runs):
                sys.exit(f"the two differ on {board.stem}")
            gains["time"].append(old.seconds / new.seconds)
            gains["memory"].append(old.mebibytes / new.mebibytes)
            if args.threads:
                shared = run(args.programs[1], *count, "--threads=2")
                gains["a second thread"].append(new.wall_seconds / shared.wall_seconds)
                # Two counts that share nothing show what the machine's second core is worth.
                with ProcessPoolExecutor(2) as pool:
                    both = [pool.submit(run, args.programs[1], *count, "--threads=1") for _ in range(2)]
                gains["a second process"].append(
                    sum(new.wall_seconds / it.result().wall_seconds for it in both)
                )
            times = f"{old.seconds:.2f} | {new.seconds:.2f} | {gains['time'][-1]:.1f}x"
            print(f"| {board.stem} | {times} | {old.mebibytes:.0f} | {new.mebibytes:.0f} |", flush=True)
    for what, ratios in gains.items():
        if ratios:
            print(f"The gain in {what}: {statistics.geometric_mean(ratios):.2f}x")
    print(f"This machine copies {copying_speed():.0f} GB a second.")


if __name__ == "__main__":
    main()
