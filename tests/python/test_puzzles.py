"""Whole puzzles, and the reasons for problems."""

import json
from pathlib import Path

import mineproof

LEVEL = Path(__file__).parents[2] / "docs" / "boards" / "level.json"


def test_a_layout_that_needs_a_guess_is_certified():
    layout = {"legend": "mine=*,safe=.", "click": (0, 0)}
    result = mineproof.solve(["..*", "..."], certificate=True, **layout)
    assert not result
    assert result.summary["rows"] == ["01H", "01H"]
    assert mineproof.verify(["..*", "..."], result.certificate, **layout).summary["solved"] is False


def test_a_level_is_solved_and_explained():
    assert mineproof.solve(LEVEL)
    assert not mineproof.solve(LEVEL, models=[1, 2])
    level = json.loads(LEVEL.read_text())
    assert mineproof.explain(level, cell="c").steps[0]["names"] == ["left pair", "left three"]
    assert mineproof.verify(level, mineproof.certify(level)).summary["forced"] == {"c": 0}
