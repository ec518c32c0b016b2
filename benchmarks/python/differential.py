"""Gives two builds the same seeded inputs, and fails if they differ in an integer, a forced cell or a status.

    python benchmarks/python/differential.py path/to/earlier/mineproof target/release/mineproof

The inputs are positions of every family, the same as minesweepr's rules, and random problems. What the
earlier build leaves partial is not compared.
"""

from __future__ import annotations

import argparse
import json
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from processes import run

FAMILIES = [
    "played --board expert --count 400",
    "played --board 12x12x30 --topology hex --stall anywhere --flagged --count 100",
    "played --board 12x12x30 --topology torus --count 100",
    "scatter --board 24x24x120 --count 60",
    "scatter --board 70x70x1000 --count 3",
    "lattice --board 15x15x68 --count 10",
    "no-guess --board 9x9x16 --count 20",
    "hard --board 9x9x16 --steps 30 --count 5",
    "edge-case --board 8x7x12 --count 160",
    "impossible --board 12x10x25 --count 120",
]
VARIATIONS = ["", "--density=0.23", "--only=forced", "--only=probabilities --flags=ignore"]
# Floats and conflicts may differ, since any minimal conflict is right.
COMPARED = ["status", "arithmetic", "layouts", "forced", "fractions", "fraction", "given", "error"]


def random_problem(dice: random.Random) -> dict[str, Any]:
    """Constraints of every kind on nearby cells, most of which agree with one layout."""
    kinds = [[1, 1], [1, 1], [2, 3], [4, 2, 1], [0, 5, 0, 7], [1, 0]][: dice.randint(1, 6)]
    priors = [dice.choice(kinds) for _ in range(dice.choice([8, 20, 40, 90]))]
    planted = [dice.choices(range(len(prior)), prior)[0] for prior in priors]
    constraints = []
    for _ in range(len(priors) // dice.randint(2, 5)):
        start = dice.randrange(len(priors) - 7)
        cells = dice.sample(range(start, start + 8), dice.randint(1, 7))
        choices = dice.choice([[1], [1], [1, 2, -1, -3, 50]])
        weights = [dice.choice(choices) for _ in cells]
        value = sum(weight * planted[cell] for weight, cell in zip(weights, cells)) + (dice.random() < 0.03)
        bounds: list[dict[str, Any]] = [{"sum": value}, {"sum": value}, {"sum": [value - 2, value]}]
        bounds += [{"min": value}, {"max": value}, {"min": value - 1, "max": value + 1}]
        constraints.append(
            {"cells": [f"c{cell}" for cell in cells], "weights": weights, **dice.choice(bounds)}
        )
    mines = dice.choice([None, sum(planted), max(0, sum(planted) + dice.randint(-6, 6))])
    named = [{"name": f"c{cell}", "prior": prior} for cell, prior in enumerate(priors)]
    return {"mineproof_problem": 1, "mines": mines, "cells": named, "constraints": constraints}


def commands(program: str, seed: int, folder: Path) -> Iterator[list[object]]:
    for number, family in enumerate(FAMILIES):
        positions, rules = folder / f"{number}.jsonl", folder / f"{number}.rules"
        positions.write_bytes(run(program, "generate", *family.split(), "--seed", seed).output)
        rules.write_bytes(run(program, "convert", positions, "--to=rules").output)
        yield from (["analyze", positions, *variation.split()] for variation in VARIATIONS)
        yield ["analyze", rules, "--from=rules"]
    dice, problems = random.Random(seed), folder / "problems.jsonl"
    lines = [json.dumps(random_problem(dice)) for _ in range(600)]
    problems.write_text("\n".join(lines))
    yield from (["analyze", problems, *only] for only in ([], ["--only=probabilities"]))
    problems.write_text("\n".join(json.dumps({**json.loads(line), "mines": None}) for line in lines))
    yield ["analyze", problems, "--only=forced"]
    for line in lines[:100]:
        problems.write_text(line)
        yield ["query", problems, "--joint", "c0 c3 c7", "--assume", "c5=0"]
        yield ["query", problems, "--mines-in", "c1 c2 c4 c6"]


def essence(record: dict[str, Any]) -> dict[str, Any]:
    rows = [{**row, "probability": None} for key in ("joint", "mines_in") for row in record.get(key, [])]
    return {"rows": rows, **{key: record.get(key) for key in COMPARED}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("programs", nargs=2, help="the earlier build, and the current one")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    compared = differing = 0
    with tempfile.TemporaryDirectory() as folder:
        for command in commands(args.programs[0], args.seed, Path(folder)):
            fractions = [] if {"--only=forced", "query"} & set(command) else ["--fractions"]
            runs = [
                run(program, *command, "--json", *fractions, "--time-limit=5") for program in args.programs
            ]
            earlier, current = ([essence(record) for record in it.records()] for it in runs)
            if len(earlier) != len(current) or not earlier:
                sys.exit(f"{command} gives {len(earlier)} answers, and then {len(current)}")
            for line, (old, new) in enumerate(zip(earlier, current), 1):
                keys = [key for key in old if old[key] not in (None, new[key]) and old["status"] != "partial"]
                compared, differing = compared + (old["status"] != "partial"), differing + bool(keys)
                if keys:
                    print(f"{' '.join(map(str, command))}: answer {line} differs in {keys}")
    print(f"{differing} of {compared} answers differ")
    sys.exit(differing > 0)


if __name__ == "__main__":
    main()
