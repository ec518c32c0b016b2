import pickle

import numpy as np
import pytest

import mineproof

TEXT = "5x5x7\nHHHHH\nH3H2H\nHHHHH\nH2H3H\nHHHHH\n"


def test_an_estimate_is_close_and_says_what_it_is():
    exact, found = mineproof.analyze(TEXT, estimate=True), mineproof.analyze(TEXT, estimate="always")
    assert exact.estimated_error is None and exact.layouts
    assert np.nanmax(np.abs(found.probability - exact.probability)) <= found.estimated_error <= 1e-4
    assert abs(found.log_layouts - exact.log_layouts) <= found.estimated_error
    assert found.layouts is None and "ESTIMATED" in repr(found) and "ESTIMATED" in found.to_svg()
    assert pickle.loads(pickle.dumps(found)).estimated_error == found.estimated_error
    with pytest.raises(ValueError, match="estimate"):
        found.fraction(0, 0)


def test_a_missed_target_warns_and_no_estimate_raises():
    with pytest.warns(UserWarning, match="above estimate_error"):
        assert mineproof.analyze(TEXT, estimate="always", estimate_error=1e-14).estimated_error > 1e-14
    with pytest.raises(mineproof.LimitError, match="there is no estimate"):
        mineproof.analyze(TEXT, estimate="always", time_limit=0)


def test_batches_and_advice_carry_the_error():
    batch = mineproof.analyze_many([TEXT], estimate="always")
    assert batch.status == ["estimated"] and batch.estimated_error[0] <= 1e-4
    assert np.array_equal(batch.probability[0], batch[0].probability, equal_nan=True)
    advice = mineproof.advise(TEXT, estimate="always")
    assert advice.move == batch[0].safest and advice.estimated_error <= 1e-4


def test_a_question_can_be_estimated_or_split(tmp_path):
    cells = [(0, 0), (0, 1)]
    exact, found = mineproof.query(TEXT, joint=cells), mineproof.query(TEXT, joint=cells, estimate="always")
    assert [row["mines"] for row in found["joint"]] == [row["mines"] for row in exact["joint"]]
    gaps = [a["probability"] - b["probability"] for a, b in zip(exact["joint"], found["joint"])]
    assert found["status"] == "estimated" and np.abs(gaps).max() <= found["estimated_error"]
    found = mineproof.query(TEXT, pairs="0,0:0,1", estimate="always")
    assert np.abs(found["both"] - mineproof.compile(TEXT).pairs(cells)).max() <= found["estimated_error"]

    journals = [tmp_path / "0", tmp_path / "1"]
    for shard, journal in enumerate(journals):
        assert mineproof.query(TEXT, joint=cells, split=True, shard=f"{shard}/2", journal=journal) is None
    assert mineproof.merge(journals) == exact
    with pytest.raises(mineproof.InconsistentError):
        mineproof.query(TEXT, list=2, assume={(1, 1): "mine"})
    with pytest.raises(mineproof.LimitError):
        mineproof.query(TEXT, polynomial=True, memory_limit=0)
    with pytest.raises(ValueError, match="one question"):
        mineproof.query(TEXT)


def test_estimated_layouts_come_with_their_weights():
    drawn = mineproof.sample(TEXT, count=2000, seed=1, estimate="always")
    mean = np.average(drawn.layouts, axis=0, weights=np.exp(drawn.log_importance))
    assert np.nanmax(np.abs(mean - mineproof.analyze(TEXT).probability)) < 0.05
    assert 1900 < drawn.effective_size < 2000.01 and set(drawn.layouts.sum(axis=(1, 2))) == {7}
