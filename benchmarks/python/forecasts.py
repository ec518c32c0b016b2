"""Checks the forecasts of `analyze --dry-run` against the counts themselves, and calibrates them.

    python benchmarks/python/forecasts.py target/release/mineproof

The boards are generated. Each count is made on one thread, in a process of its own, whose CPU time and
peak memory are the real figures. The memory that the program takes with no board is left out.

It ends with the factors by which to multiply the two scales in src/plan/forecast.rs. Judge those on other
seeds.
"""

from __future__ import annotations

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path

from processes import run

# What `generate` is asked for, and the arithmetic to count it in.
BOARDS = [
    ("lattice --board 27x27x219", "exact"),
    ("lattice --board 27x27x260", "exact"),
    ("lattice --board 29x29x252", "exact"),
    ("lattice --board 29x29x280", "float"),
    ("lattice --board 31x31x230", "exact"),
    ("lattice --board 19x61x348", "exact"),
    ("lattice --board 21x101x636", "float"),
    ("scatter --board 100x100x4000 --shown 0.4", "exact"),
    ("scatter --board 200x200x8240 --shown 0.3", "exact"),
]
TIME_FACTOR, MEMORY_FACTOR = 2.0, 1.5
# A dry run builds the whole of a circuit whose count takes less memory than this.
BUILT_MEBIBYTES = 100


def measured(command: list[str]) -> tuple[bytes, float, float]:
    """What a command prints, its CPU seconds, and its peak MiB."""
    ended = run(*command)
    if ended.status:
        sys.exit(f"this failed: {' '.join(command)}")
    return ended.output, ended.seconds, ended.mebibytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("mineproof")
    parser.add_argument("--seeds", nargs="+", default=["1", "2"])
    args = parser.parse_args()
    print("| board | dry run, s | expected s | real s | expected MiB | real MiB |\n|---|--:|--:|--:|--:|--:|")
    ratios, idle = [], measured([args.mineproof, "--version"])[2]
    with tempfile.TemporaryDirectory() as folder:
        board = Path(folder, "board.jsonl")
        for seed, (family, arithmetic) in ((seed, board) for seed in args.seeds for board in BOARDS):
            board.write_bytes(measured([args.mineproof, "generate", *family.split(), "--seed", seed])[0])
            count = [args.mineproof, "analyze", str(board), "--json", "--threads=1", "--time-limit=inf"]
            count.append(f"--arithmetic={arithmetic}")
            printed, waited, _ = measured([*count, "--dry-run"])
            expected = [json.loads(printed)[f"expected_{unit}"] for unit in ("seconds", "mib")]
            _, seconds, peak = measured(count)
            mebibytes = peak - idle
            print(
                f"| {family} --seed {seed}, {arithmetic} | {waited:.1f} | {expected[0]:.1f} | {seconds:.1f} "
                f"| {expected[1]:.0f} | {mebibytes:.0f} |",
                flush=True,
            )
            if seconds > 1:
                ratios.append((expected[0] / seconds, expected[1] / mebibytes, mebibytes))
    print(f"\nOf {len(ratios)} counts that took over a second:")
    for at, (what, factor) in enumerate([("time", TIME_FACTOR), ("memory", MEMORY_FACTOR)]):
        close = sum(1 / factor <= ratio[at] <= factor for ratio in ratios)
        print(f"- {close} were forecast within a factor of {factor:g} for {what}")
    print(f"Multiply TIME_SCALE by {1 / statistics.geometric_mean(it[0] for it in ratios):.2f}")
    if unbuilt := [it[1] for it in ratios if it[2] > BUILT_MEBIBYTES]:
        print(f"Multiply PAIRS_SCALE by {1 / statistics.geometric_mean(unbuilt):.2f}")


if __name__ == "__main__":
    main()
