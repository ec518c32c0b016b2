"""Compiled positions, and problems with no grid, against plain enumeration."""

import itertools
import json
import math
import pickle
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import mineproof

ROOT = Path(__file__).parents[2]
SMALL = "4x3x3\nHHHH\n12HH\n01HH"


def random_problem(dice):
    names = ["a", "b c", "d=e", "f", "g"]
    priors = [[Fraction(dice.randint(1, 3), 2) for _ in range(dice.randint(2, 3))] for _ in names]
    constraints = [
        {"cells": dice.sample(names, 3), "weights": np.array([1, dice.choice([-1, 2]), 1]), "sum": {1, top}}
        for top in (dice.randint(0, 4), dice.randint(0, 4))
    ]
    cells = [{"name": name, "prior": prior} for name, prior in zip(names, priors)]
    return {"mineproof_problem": 1, "cells": cells, "constraints": constraints}


def weighed_layouts(problem):
    for mines in itertools.product(*(range(len(cell["prior"])) for cell in problem["cells"])):
        layout = {cell["name"]: held for cell, held in zip(problem["cells"], mines)}
        if all(
            it["weights"] @ [layout[n] for n in it["cells"]] in it["sum"] for it in problem["constraints"]
        ):
            yield layout, math.prod(cell["prior"][held] for cell, held in zip(problem["cells"], mines))


def shares(weighed, outcome):
    weights = Counter()
    for layout, weight in weighed:
        weights[outcome(layout)] += weight
    return {key: Fraction(weight) / sum(weights.values()) for key, weight in weights.items()}


@pytest.mark.parametrize("seed", range(10))
def test_a_problem_agrees_with_enumeration(seed):
    problem = random_problem(random.Random(seed))
    weighed = list(weighed_layouts(problem))
    result, compiled = mineproof.analyze(problem), mineproof.compile(problem)
    assert result.layouts == compiled.layouts == len(weighed) and result.forced == compiled.forced
    truth = shares(weighed, lambda layout: layout["b c"])
    assert {held: chance for held, chance in enumerate(result.fractions["b c"]) if chance} == truth
    assert result.probability["b c"] == [float(chance) for chance in compiled.distribution("b c")]
    assert compiled.fraction("b c") == 1 - truth.get(0, 0)
    assert compiled.joint(["g", "b c"]) == shares(weighed, lambda it: (it["g"], it["b c"]))
    assert compiled.mines_in("a f g") == shares(weighed, lambda it: it["a"] + it["f"] + it["g"])
    layouts = [layout for layout, _ in weighed]
    assert sorted(compiled.list(999), key=lambda it: list(it.values())) == layouts
    assert all(layout in layouts for layout in mineproof.sample(problem, count=5))

    held = layouts[0]["d=e"]
    assumed = pickle.loads(pickle.dumps(compiled.assume({"d=e": held})))
    assert assumed.given == shares(weighed, lambda it: it["d=e"])[held] and compiled.given == 1
    kept = [(layout, weight) for layout, weight in weighed if layout["d=e"] == held]
    assert assumed.mines_in(["a"]) == shares(kept, lambda it: it["a"])
    conditional = pickle.loads(pickle.dumps(mineproof.analyze(problem, assume={"d=e": held})))
    assert conditional.fractions["a"] == assumed.distribution("a")


def test_a_board_agrees_with_its_layouts():
    compiled = mineproof.compile(SMALL)
    layouts = compiled.list(99)
    assert (layouts.shape, compiled.layouts, compiled.forced) == ((12, 3, 4), 12, {(0, 2): 0})
    weighed = [(layout.astype(int), 1) for layout in layouts]
    assert compiled.joint([(0, 0), np.array([1, 3])]) == shares(weighed, lambda it: (it[0, 0], it[1, 3]))
    assert compiled.mines_in("0,2:1,3") == shares(weighed, lambda it: it[:2, 2:].sum())
    assert compiled.fraction(0, 3) == compiled.fraction((0, 3)) == Fraction(1, 3)

    assumed = compiled.assume({(0, 2): 2}).assume("0,0=mine")
    assert assumed.given == shares(weighed, lambda it: it[0, 0] and it[:2, 1:].sum() == 2)[True]
    assert pickle.loads(pickle.dumps(assumed)).joint("1,2 1,3") == assumed.joint("1,2 1,3")
    written = mineproof.analyze(SMALL, assume={(0, 2): 2, (0, 0): True})
    assert (written.layouts, written.fraction(0, 3)) == (assumed.layouts, assumed.fraction(0, 3))
    assert (0, 1) in mineproof.advise(SMALL, assume={(0, 0): "mine"}).safe
    assert "(0,1) is safe" in str(mineproof.explain(SMALL, cell=(0, 1), assume={(0, 0): "mine"}))


def test_an_exact_search_gives_a_strategy_or_bounds():
    solved = mineproof.advise(["HHH"] * 3, mines=2, exact=True, strategy=True)
    assert (solved.win_bounds, solved.strategy()["win"]) == (None, "6/7")
    stopped = mineproof.advise(["H" * 9] * 9, mines=10, exact=True, first_click="unprotected", time_limit=1)
    assert (stopped.win, stopped.strategy()) == (None, None)
    assert 0 < stopped.win_bounds[0] < stopped.win_bounds[1] <= Fraction(71, 81)


def test_a_pickle_keeps_the_options():
    compiled = mineproof.compile(
        [[9, -1, -1], [1, -1, -1]], None, {"hidden": -1, "flag": 9}, flags="ignore", density=0.2
    )
    assert pickle.loads(pickle.dumps(compiled)).mines_in("0,0:1,2") == compiled.mines_in("0,0:1,2")
    assert (compiled.fraction(0, 0), compiled.fraction(0, 2)) == (Fraction(1, 3), Fraction(1, 5))


def test_threads_may_share_one():
    compiled = mineproof.compile(SMALL)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: (compiled.joint("0,0 0,3"), compiled.forced), range(100)))
    assert answers == [answers[0]] * 100


def test_a_problem_comes_in_any_form():
    path = ROOT / "docs" / "boards" / "problem.json"
    for form in (path, path.read_text(), path.read_bytes(), json.loads(path.read_text())):
        assert mineproof.analyze(form).fractions["d"] == [Fraction(1, 7), Fraction(4, 7), Fraction(2, 7)]
    assert mineproof.export(path, "opb").startswith("* #variable=")
    for format in ("problem", "rules"):
        with pytest.warns(UserWarning, match="loses the grid"):
            text = mineproof.convert(SMALL, format)
        assert pickle.loads(pickle.dumps(mineproof.compile(text, format=format))).layouts == 12


def test_what_cannot_be_answered_is_named():
    rules = [{"cells": ["a"], "sum": 1}, {"cells": ["b"], "max": 1}, {"cells": ["a", "b"], "sum": 0}]
    problem = {"mineproof_problem": 1, "cells": ["a", "b"], "constraints": rules}
    for function in (mineproof.analyze, mineproof.compile, mineproof.sample):
        with pytest.raises(mineproof.InconsistentError) as caught:
            function(problem)
        assert pickle.loads(pickle.dumps(caught.value)).constraints == [0, 2]
    with pytest.raises(ValueError, match=r"constraints\[1\]: `b`"):
        mineproof.analyze({**problem, "cells": ["a"]})
    with pytest.raises(ValueError, match="missing field `mineproof_problem`"):
        mineproof.analyze({"cells": ["a"], "constraints": []})
    with pytest.raises(ValueError, match="no mines"):
        mineproof.analyze(problem, mines=1)
    with pytest.raises(ValueError, match="no grid: analyze, compile"):
        mineproof.advise(problem)

    compiled = mineproof.compile(SMALL)
    with pytest.raises(mineproof.InconsistentError, match="assumptions"):
        compiled.assume({(0, 2): "mine"})
    with pytest.raises(mineproof.InconsistentError, match=r"\(1,0\)"):
        mineproof.analyze(SMALL, assume={(1, 0): "mine"})
    with pytest.raises(mineproof.InconsistentError) as caught:
        mineproof.compile(["1HH"], 3)
    assert caught.value.conflict.feasible == (1, 2)
    with pytest.raises(TypeError, match="a cell is"):
        compiled.joint((0, 1))
    with pytest.raises(ValueError, match="off"):
        compiled.joint([(3, 0)])


def test_a_limit_stops_one_question_and_not_the_next():
    compiled = mineproof.compile(["H" * 10] * 10, 50, memory_limit=1)
    with pytest.raises(mineproof.LimitError, match="memory"):
        compiled.joint("0,0:9,9")
    assert compiled.mines_in("0,0:9,9") == {50: 1}
    with pytest.raises(mineproof.LimitError) as caught:
        mineproof.compile(ROOT / "tests" / "release" / "files" / "lattice.mine", memory_limit=1)
    assert (0, 14) in caught.value.safe


def test_pairs_the_polynomial_and_the_weight():
    board = "3x3\nHHH\n12H\n01H"
    compiled = mineproof.compile(board, density="1/5")
    assert compiled.pairs([(0, 0), (0, 1)]).tolist() == [[0.5, 0.0], [0.0, 0.5]]
    assert compiled.polynomial() == {2: 4}
    analysis = pickle.loads(pickle.dumps(mineproof.analyze(board, density="1/5")))
    assert compiled.log_weight == analysis.log_weight == pytest.approx(math.log(4 * 0.2**2 * 0.8**3))


def test_a_certified_count_passes_and_an_altered_one_does_not():
    board = "3x3\nHHH\n12H\n01H"
    certificate = mineproof.certify_count(board)
    assert mineproof.verify(board, certificate).layouts == 4
    certificate["with_mine"][0][0] = "3"
    assert mineproof.verify(board, certificate).status == "rejected"
