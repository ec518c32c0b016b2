"""Races mineproof against Ganak on liar and multi-mine boards, and checks that their counts agree.

    pip install pyganak
    python benchmarks/python/variants.py target/release/mineproof

mineproof finds the forced cells, the count and every probability. Ganak finds only the count, of the
formula that `mineproof export` writes. Times are the CPU seconds of whole processes, on one thread.
"""

from __future__ import annotations

import argparse
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from processes import run

COUNT_MODELS = Path(__file__).parents[2] / "tests" / "proof" / "count_models.py"
# Each is a variant, a side, and the share of the safe cells that is open.
BOARDS = [
    (kind, side, shown)
    for kind in ("liar", "multi-mine")
    for side, shown in ((9, 0.4), (16, 0.2), (30, 0.15))
]


def board(kind: str, side: int, shown: float, seed: int) -> dict[str, Any]:
    """A liar's clue is one too many or too few. A multi-mine cell holds up to three mines."""
    dice = random.Random(seed)
    most = 1 if kind == "liar" else 3
    grid = [(row, col) for row in range(side) for col in range(side)]
    mines = {cell: dice.randint(1, most) * (dice.random() < 0.2) for cell in grid}
    names = {cell: f"{cell[0]},{cell[1]}" for cell in grid if mines[cell] or dice.random() >= shown}
    constraints = []
    for row, col in (cell for cell in grid if cell not in names):
        around = [(row + down, col + right) for down in (-1, 0, 1) for right in (-1, 0, 1)]
        hidden = [cell for cell in around if cell in names]
        truth = sum(mines[cell] for cell in hidden)
        told = truth + (dice.choice((-1, 1)) if truth else 1)
        sums = [told - 1, told + 1] if kind == "liar" else [truth]
        constraints.append({"cells": [names[cell] for cell in hidden], "sum": sums})
    cells = [{"name": name, "prior": [1] * (most + 1)} for name in names.values()]
    return {"mineproof_problem": 1, "cells": cells, "constraints": constraints}


def timed(command: list[str], seconds: int) -> tuple[str, float]:
    """What a command prints, and its CPU time. It prints nothing if it is stopped."""
    ended = run(*command, most_seconds=seconds)
    return ended.output.decode(), ended.seconds


def race(program: str, problem: dict[str, Any], seconds: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        stated, formula = Path(folder, "problem.json"), Path(folder, "problem.cnf")
        stated.write_text(json.dumps(problem))
        formula.write_bytes(subprocess.check_output([program, "export", str(stated), "--to", "dimacs"]))
        answer, ours = timed([program, "analyze", str(stated), "--json", "--threads", "1"], seconds)
        counted, theirs = timed([sys.executable, str(COUNT_MODELS), str(formula)], seconds)
    layouts = json.loads(answer)["layouts"] if answer else None
    models = counted.partition("models ")[2].strip()
    if not layouts:
        return f"| not counted | {f'{theirs:.2f}' if models else f'over {seconds}'} | "
    if models and models != layouts:
        sys.exit(f"mineproof counts {layouts} layouts, and Ganak {models}")
    over = "" if models else "over "
    return f"{len(layouts)} | {ours:.3f} | {over}{theirs:.2f} | {over}{theirs / ours:.0f}x"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", help="the mineproof command")
    parser.add_argument("--seconds", type=int, default=10, help="the cap on each run")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    print("| board | digits of the count | mineproof, s | Ganak, s | ratio |\n|---|--:|--:|--:|--:|")
    for kind, side, shown in BOARDS:
        row = race(args.program, board(kind, side, shown, args.seed), args.seconds)
        print(f"| {kind} {side}x{side}, {shown:.0%} shown | {row} |", flush=True)


if __name__ == "__main__":
    main()
