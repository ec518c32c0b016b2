"""Runs the manual's recipes, and checks each against its variant's rules, tried on every layout."""

import itertools
import re
from fractions import Fraction
from math import factorial, prod
from pathlib import Path

import pytest

PAGE = {}
TEXT = (Path(__file__).parents[2] / "docs" / "problems.md").read_text()
exec("\n".join(re.findall(r"```python\n(.*?)```", TEXT, re.DOTALL)), PAGE)
FLAT, CLUES = PAGE["HIDDEN"], PAGE["CLUES"]


def seen(mines, clue, worth=lambda steps: 1):
    steps = ((tuple(abs(a - b) for a, b in zip(cell, clue)), count) for cell, count in mines.items())
    return sum(count * worth(step) for step, count in steps if max(step) == 1)


def true_clues(mines, clues=CLUES, **how):
    return all(seen(mines, clue, **how) == shown for clue, shown in clues.items())


def line(mines, axis, at):
    return sum(count for cell, count in mines.items() if cell[axis] == at)


RULES = {
    "ordinary": (FLAT, 1, true_clues),
    "liar": (FLAT, 1, lambda m: all(abs(seen(m, clue) - shown) == 1 for clue, shown in CLUES.items())),
    "at_most": (FLAT, 1, lambda m: all(seen(m, clue) <= shown for clue, shown in CLUES.items())),
    "totals": (
        FLAT,
        1,
        lambda m: true_clues(m) and {line(m, 1, 0), *(line(m, 0, r) for r in range(3))} == {1},
    ),
    "multi_mine": (FLAT, 2, lambda m: sum(m.values()) == 4 and true_clues(m)),
    "weighted": (FLAT, 1, lambda m: true_clues(m, worth=lambda steps: 3 - sum(steps))),
    "solid": (PAGE["box"], 1, lambda m: sum(m.values()) == 3 and true_clues(m, PAGE["clues"])),
    "graph": ("bcdf", 1, lambda m: m["b"] + m["c"] + m["d"] == 2 and m["c"] + m["d"] + m["f"] == 1),
}


@pytest.mark.parametrize("variant", RULES)
def test_a_recipe_gives_the_layouts_of_its_variant(variant):
    cells, most, holds = RULES[variant]
    layouts = [
        it for it in itertools.product(range(most + 1), repeat=len(cells)) if holds(dict(zip(cells, it)))
    ]
    weights = {layout: Fraction(1, prod(map(factorial, layout))) for layout in layouts}
    whole = sum(weights.values())
    assert len(layouts) > 1
    table = PAGE[variant].joint([PAGE["name"](cell) for cell in cells])
    assert table == {layout: weight / whole for layout, weight in weights.items()}
