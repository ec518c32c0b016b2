import doctest
from fractions import Fraction
from pathlib import Path

import pytest

import mineproof

MODEL_3 = ["HHH", "12H", "01H"]


def test_stone_is_a_fraction():
    assert mineproof.stone(3, 10) == Fraction(886, 1771)
    with pytest.raises(ValueError, match="past the limit"):
        mineproof.stone(10**7, 1)


def test_an_explanation_has_steps_words_and_a_drawing():
    explanation = mineproof.explain(MODEL_3)
    [step] = explanation.steps
    assert (step["row"], step["col"], step["mine"], step["model"]) == (0, 2, False, "3")
    assert "(0,2)" in str(explanation) and "<svg" in explanation._repr_svg_()
    assert "1/2" in str(mineproof.explain(MODEL_3, cell=(0, 0)))


def test_advice_is_a_move_and_its_chance():
    advice = mineproof.advise(["HH"], 1, first_click="unprotected")
    assert (advice.win, advice.safe, advice.to_dict()["optimal"]) == (Fraction(1, 2), [], True)
    assert mineproof.advise(MODEL_3, 2, effort=0).move == (0, 2)
    with pytest.raises(mineproof.InconsistentError):
        mineproof.advise(["F0H"], 1)


def exact(position):
    try:
        result = mineproof.analyze(position)
    except mineproof.InconsistentError:
        return {"inconsistent": True}
    return {"safe": set(result.safe), "mines": result.mines, "probability": result.probability}


def test_a_right_solver_passes_a_crosscheck():
    report = mineproof.crosscheck(exact, count=30, require_complete=True)
    assert report and report.summary["positions"] == 30


def test_a_wrong_solver_is_caught():
    report = mineproof.crosscheck(lambda position: {"safe": [(0, 0)]}, [MODEL_3])
    assert (report.passed, report.summary["unsound"]) == (False, 1)
    report = mineproof.crosscheck(lambda p: [[Fraction(1, 3)] * p["width"]] * p["height"], [MODEL_3])
    assert report.summary["inaccurate"] == 1


def test_an_exception_costs_one_position_but_ctrl_c_ends_the_run():
    report = mineproof.crosscheck(lambda position: 1 / 0, [MODEL_3])
    assert report.summary["crashed"] == 1 and "ZeroDivisionError" in str(report)

    def interrupted(position):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mineproof.crosscheck(interrupted, [MODEL_3])


def test_the_examples_in_the_docs_are_true():
    pages = [
        page for page in (Path(__file__).parents[2] / "docs").glob("*.md") if "```pycon" in page.read_text()
    ]
    pages.append(Path(__file__).parents[2] / "src" / "python" / "README.md")
    results = [
        doctest.testfile(str(page), module_relative=False, optionflags=doctest.ELLIPSIS) for page in pages
    ]
    for failed, attempted in [doctest.testmod(mineproof), *results]:
        assert (failed, attempted > 0) == (0, True)
