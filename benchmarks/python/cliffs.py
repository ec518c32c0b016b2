"""Times inputs and questions that are a small step from an easy one, each beside its easy twin.

    python benchmarks/python/cliffs.py target/release/mineproof

Times are the CPU seconds of whole processes, on one thread. The status is 1 if a row misses its target.
"""

from __future__ import annotations

import argparse
import json
import random
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from processes import Run, run

Problem = dict[str, Any]

# A command, in which @NAME is an input; and the most that it may take: seconds, or times another command.
ROWS: list[tuple[str, float, str | None]] = [
    ("analyze @lattice-and-a-cell", 1.3, "analyze @lattice"),
    ("analyze @lattice-and-its-sum", 1.3, "analyze @lattice"),
    ("analyze @scatter-and-a-range", 2, "analyze @scatter-as-problem"),
    ("query @lattice --joint 10,10_12,13", 3, "analyze @lattice"),
    ("query @scatter --joint @two-cells", 3, "analyze @scatter"),
    ("generate layouts @lattice --count 10", 3, "analyze @lattice"),
    ("analyze @long-sum", 1, None),
    ("analyze @own-priors", 1, None),
    ("analyze @several-mines", 1, None),
    ("analyze @odd-loop", 0.2, None),
    ("analyze @patterns-5", 0.1, None),
    ("analyze @patterns-8", 1, None),
    ("analyze --only forced @wide-and-a-range", 3, "analyze --only forced @wide-as-problem"),
]


def problem(cells: list[Any], constraints: list[Any], mines: int | None = None) -> Problem:
    return {"mineproof_problem": 1, "mines": mines, "cells": cells, "constraints": constraints}


def stated(position: dict[str, Any]) -> Problem:
    tiles = {(row, col): it for row, line in enumerate(position["rows"]) for col, it in enumerate(line)}
    names = {cell: f"{cell[0]},{cell[1]}" for cell, tile in tiles.items() if tile == "H"}
    clues = []
    for (row, col), tile in tiles.items():
        block = [(row + down, col + right) for down in (-1, 0, 1) for right in (-1, 0, 1)]
        if tile != "H" and (hidden := [names[cell] for cell in block if cell in names]):
            clues.append({"cells": hidden, "sum": int(tile)})
    return problem(list(names.values()), clues, position["mines"])


def loosened(strict: Problem) -> Problem:
    """One clue in the middle may be one too low."""
    clues = list(strict["constraints"])
    clue = clues[len(clues) // 2]
    clues[len(clues) // 2] = {"cells": clue["cells"], "min": clue["sum"], "max": clue["sum"] + 1}
    return {**strict, "constraints": clues}


def patterns(side: int) -> Problem:
    """Every 2x2 block has a mine, and no three mines stand in a line."""
    names = {(row, col): f"{row},{col}" for row in range(side) for col in range(side)}
    shapes = [([(0, 0), (0, 1), (1, 0), (1, 1)], {"min": 1})]
    for down, right in [(0, 1), (1, -1), (1, 0), (1, 1)]:
        shapes.append(([(step * down, step * right) for step in range(3)], {"max": 2}))
    rules = []
    for offsets, bound in shapes:
        placed = ([names.get((row + down, col + right)) for down, right in offsets] for row, col in names)
        rules += [{"cells": cells, **bound} for cells in placed if all(cells)]
    return problem(list(names.values()), rules, round(0.4 * side * side))


def inputs(program: str, seed: int) -> dict[str, Any]:
    def generated(arguments: str) -> dict[str, Any]:
        return run(program, "generate", *arguments.split(), "--seed", seed).records()[0]

    lattice, wide = generated("lattice --board 23x23x159"), stated(generated("lattice --board 45x45x608"))
    scatter = generated("scatter --board 300x300x18000 --shown 0.25")
    plain, cells, dice = stated(lattice), [f"c{number}" for number in range(10_000)], random.Random(seed)
    its_sum = {"cells": plain["cells"], "sum": plain["mines"]}
    weighed = [{"name": cell, "prior": [dice.randrange(1, 100), dice.randrange(1, 100)]} for cell in cells]
    ring = cells[:601]
    return {
        "lattice": lattice,
        "lattice-and-a-cell": {**plain, "cells": [*plain["cells"], {"name": "extra", "prior": [1, 1, 1]}]},
        "lattice-and-its-sum": problem(plain["cells"], [*plain["constraints"], its_sum]),
        "scatter": scatter,
        "scatter-as-problem": stated(scatter),
        "scatter-and-a-range": loosened(stated(scatter)),
        "wide-as-problem": wide,
        "wide-and-a-range": loosened(wide),
        "long-sum": problem(cells[:6000], [{"cells": cells[:6000], "sum": 1200}]),
        "own-priors": problem(weighed, [], 2000),
        "several-mines": problem([{"name": cell, "prior": [1, 1, 1]} for cell in cells], [], 2000),
        "odd-loop": problem(ring, [{"cells": [ring[at - 1], ring[at]], "sum": 1} for at in range(601)]),
        "patterns-5": patterns(5),
        "patterns-8": patterns(8),
    }


def write_inputs(program: str, seed: int, folder: str) -> dict[str, str]:
    """What each @NAME stands for."""
    made = inputs(program, seed)
    words = {"@two-cells": " ".join(made["scatter-as-problem"]["constraints"][5000]["cells"][:2])}
    for name, content in made.items():
        words[f"@{name}"] = f"{folder}/{name}.json"
        Path(words[f"@{name}"]).write_text(json.dumps(content))
    return words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", help="the mineproof command")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="run only the rows that hold this text")
    args = parser.parse_args()
    missed = 0
    print("| command | seconds | MiB | its twin, seconds | MiB | target |\n|---|--:|--:|--:|--:|---|")
    # A child's peak memory starts from its parent's, so the large inputs are made in another process.
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as pool:
        words = pool.submit(write_inputs, args.program, args.seed, folder).result()

        def timed(command: str) -> Run:
            arguments = [words.get(word, word.replace("_", " ")) for word in command.split()]
            arguments += [] if command.startswith("generate") else ["--json"]
            return run(args.program, *arguments, "--threads=1", "--time-limit=20")

        for command, most, twin in (row for row in ROWS if args.only in row[0]):
            ours, theirs = timed(command), timed(twin) if twin else None
            is_met = ours.status in (0, 1) and ours.seconds <= most * (theirs.seconds if theirs else 1)
            beside = f"{theirs.seconds:.2f} | {theirs.mebibytes:.0f}" if theirs else " | "
            verdict = f"{most:g}{'x' if theirs else ' s'}: {'met' if is_met else f'missed ({ours.status})'}"
            print(f"| `{command}` | {ours.seconds:.2f} | {ours.mebibytes:.0f} | {beside} | {verdict} |")
            missed += not is_met
    sys.exit(missed > 0)


if __name__ == "__main__":
    main()
