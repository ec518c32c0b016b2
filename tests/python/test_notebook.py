"""What a notebook shows, and the description that an index shows."""

import base64
import importlib.metadata
import json
import pickle
import re
from fractions import Fraction
from html import unescape
from xml.etree import ElementTree

import pytest

import mineproof

SMALL = ["HHHH", "12HH", "01HH"]
LOST = {"mineproof_game": 1, "layout": ["*..", "..*", "..."], "moves": [(2, 0), (0, 0)]}


def shown(result):
    html = result._repr_html_()
    assert pickle.loads(pickle.dumps(result))._repr_html_() == html
    return html


def rows(html):
    lines = re.findall("<tr>(.*?)</tr>", html)
    return [[unescape(cell) for cell in re.findall("<t[dh]>(.*?)</t[dh]>", line)] for line in lines]


def pictures(html):
    return [ElementTree.fromstring(base64.b64decode(data)) for data in re.findall('base64,([^"]*)', html)]


def signs(picture):
    """What each cell shows, row by row."""
    return [text.text or "" for text in picture if text.get("font-size") == "14"]


def test_positions_are_drawn_and_are_still_dicts():
    game = mineproof.Game("beginner", seed=1)
    expected = [symbol.strip("H") for symbol in "".join(game.position["rows"])]
    assert [signs(*pictures(shown(it))) for it in (game, game.position)] == [expected] * 2
    positions = mineproof.generate("played", "beginner", count=14, topology="hex")
    assert len(pictures(shown(positions))) == 12 and "and 2 more" in shown(positions)
    assert json.loads(json.dumps(positions)) == positions and "9x9, 10 mines, hex" in shown(positions[0])
    assert "too large" in shown(mineproof.Game("101x100x10"))


def test_a_proof_has_its_picture_and_its_steps():
    html = shown(mineproof.explain(SMALL, cell=(0, 2)))
    assert len(pictures(html)) == 1 and "gives c = 0" in html


def test_tables_have_a_column_for_each_cell():
    compiled = mineproof.compile(SMALL, mines=3)
    joint = compiled.joint([(0, 0), (0, 1)])
    assert joint == {(0, 1): Fraction(1, 2), (1, 0): Fraction(1, 2)}
    assert rows(shown(joint)) == [
        ["(0,0)", "(0,1)", "chance"],
        ["0", "1", "50.00% = 1/2"],
        ["1", "0", "50.00% = 1/2"],
    ]
    assert rows(shown(compiled.mines_in("0,2"))) == [["mines", "chance"], ["0", "100.00%"]]
    assert rows(shown(compiled)) == [["forced cell", "mines"], ["(0, 2)", "0"]]
    long = shown(mineproof.compile(["H" * 15], density="1/1000").joint("0,0:0,6"))
    assert "and 28 more rows" in long and rows(long)[-1][-1].startswith("<0.01%")


def test_a_batch_names_the_boards_that_failed():
    with pytest.warns(UserWarning):
        batch = mineproof.analyze_many([SMALL, SMALL], [3, 9])
    assert rows(shown(batch))[1:] == [["0", "ok", "1", "0", "(0, 2)"], ["1", "inconsistent", "", "", ""]]


def test_names_stay_text():
    problem = {
        "mineproof_problem": 1,
        "cells": ["<b>", "c"],
        "constraints": [{"cells": ["<b>", "c"], "sum": 1}],
    }
    analysis, joint = shown(mineproof.analyze(problem)), shown(mineproof.compile(problem).joint(["<b>"]))
    assert rows(analysis)[:2] == [["cell", "0 mines", "1 mine"], ["<b>", "50.00% = 1/2", "50.00% = 1/2"]]
    assert "<b>" not in analysis + joint and rows(joint)[0][0] == "<b>"


def test_advice_marks_its_move_and_lists_its_rivals():
    advice = mineproof.advise(["HHH", "HHH", "HHH"], mines=2, numbers=True)
    html, (row, col) = shown(advice), advice.move
    assert signs(*pictures(html)).index("★") == 3 * row + col
    assert rows(html)[1] == [f"({row},{col})", "0.00%", "85.71% = 6/7"] and "would show" in html
    assert "certainly safe" in shown(mineproof.advise(SMALL, mines=3))


def test_a_review_marks_the_loss():
    html = shown(mineproof.review(LOST))
    assert signs(*pictures(html))[0] == "✱" and "lost to a needless guess" in html
    assert rows(html)[1][:5] == ["2", "(0,0)", "needless guess, hit a mine", "50.00%", "0.00%"]
    assert "<iframe" not in html and "<iframe" in shown(mineproof.review(LOST, html=True))


def test_the_description_has_no_link_that_would_break_on_an_index():
    description = importlib.metadata.metadata("mineproof").get_payload()
    assert "mineproof.analyze" in description and not re.findall(r"\]\((?!https://)", description)
