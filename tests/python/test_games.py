"""Games to step through, to simulate and to review."""

import json
import shlex
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import mineproof

AGENT = Path(__file__).parents[2] / "docs" / "adapters" / "agent.py"
LOST = {"mineproof_game": 1, "layout": ["*..", "..*", "..."], "moves": [(2, 0), (0, 0)]}


def first_hidden(position):
    return divmod("".join(position["rows"]).index("H"), position["width"])


def test_a_game_is_the_one_that_simulate_deals():
    options = {"topology": "hex", "first_click": "opening"}
    records = mineproof.simulate(board="9x7x10", games=5, seed=2, record=True, **options).records
    for number, record in enumerate(records):
        game = mineproof.Game("9x7x10", seed=2, game=number, **options)
        for row, col in record["moves"][1:]:
            game.open(row, col)
        assert game.record == record and game.state == ("won" if record["won"] else "lost")
        assert game.layout.sum() == 10 and not (game.layout & (game.tiles >= 0)).any()
        assert np.array_equal(game.tiles, mineproof.tiles([game])[0])


def test_a_game_refuses_a_click_that_cannot_be_made():
    game = mineproof.Game("beginner")
    for cell, cause in [((0, 0), "already open"), ((9, 0), "off"), ((-1, 0), "negative")]:
        with pytest.raises(ValueError, match=cause):
            game.open(*cell)
    assert game.open(*np.argwhere(game.layout)[0]) == "lost"
    with pytest.raises(ValueError, match="over"):
        game.open(8, 8)


def test_a_policy_gives_the_commands_report(command):
    run = mineproof.simulate(board="beginner", games=30, seed=4, policy="best", effort=1)
    [printed] = command("simulate --board beginner --games 30 --seed 4 --policy best --effort 1 --json")
    assert run.summary == printed and run.interval[0] < run.win_rate == run.wins / 30 < run.interval[1]


def test_an_agent_that_uses_the_engine_makes_no_mistake():
    def careful(position):
        assert threading.current_thread() is threading.main_thread()
        result = mineproof.analyze(position)
        return set(result.safe) or np.array(result.safest)

    run = mineproof.simulate(careful, "beginner", games=20)
    assert (run.summary["needless_guesses"], run.summary["blunders"], run.summary["faults"]) == (0, 0, [])
    assert (
        run.wins > 10 and run.summary["paired"]["wins"] == mineproof.simulate(None, "beginner", games=20).wins
    )


def test_the_referee_and_the_review_agree():
    run = mineproof.simulate(first_hidden, "beginner", games=20, record=True)
    reviews = [mineproof.review(record, chances=False) for record in run.records]
    assert sum(review.won for review in reviews) == run.wins
    for kind in ("needless_guesses", "blunders"):
        assert sum(review.summary[kind] for review in reviews) == run.summary[kind] > 0


def test_a_str_is_a_shell_command():
    run = mineproof.simulate(shlex.join([sys.executable, str(AGENT)]), "beginner", games=10, seed=1)
    assert run.wins > 0 and "smallest needless guess" in str(run)
    with pytest.raises(TypeError, match="board='expert'"):
        mineproof.simulate("expert")


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (lambda: 1 / 0, "died"),
        (lambda: None, "bad_output"),
        (lambda: (99, 0), "bad_output"),
        (list, "bad_output"),
    ],
)
def test_a_fault_costs_one_game(wrong, cause):
    def agent(position):
        return wrong() if position["game"] == 1 else {"resign": True}

    with pytest.warns(UserWarning, match="game 1"):
        summary = mineproof.simulate(agent, "intermediate", games=3).summary
    assert (summary["crashed"], summary["resigned"], summary["faults"][0]["cause"]) == (1, 2, cause)


def test_ctrl_c_ends_the_run_and_a_journal_resumes_it(tmp_path):
    played, stop_at = [], 3

    def agent(position):
        if position["game"] == stop_at:
            raise KeyboardInterrupt
        played.append(position["game"])
        return first_hidden(position)

    with pytest.raises(KeyboardInterrupt):
        mineproof.simulate(agent, "intermediate", games=6, journal=tmp_path / "journal")
    played, stop_at = [], None
    resumed = mineproof.simulate(agent, "intermediate", games=6, journal=tmp_path / "journal")
    assert set(played) == {3, 4, 5}
    assert resumed.summary == mineproof.simulate(agent, "intermediate", games=6).summary


def test_a_review_takes_a_game_in_any_form(tmp_path):
    line, path = json.dumps(LOST), tmp_path / "game.jsonl"
    path.write_text(line + "\n")
    for form in (LOST, line, line.encode(), path):
        review = mineproof.review(form)
        assert [move["kind"] for move in review.moves] == ["first", "needless-guess"]
        assert (review.won, review.html, review.moves[1]["risk"]) == (False, None, 0.5)
    assert "needless guess" in review.verdict and review.verdict in mineproof.review(LOST, html=True).html
    with pytest.raises(ValueError, match="pass Path"):
        mineproof.review(str(path))
    with pytest.raises(ValueError, match="several games"):
        mineproof.review(f"{line}\n{line}")
    with pytest.warns(UserWarning, match="time limit"):
        assert mineproof.review(LOST, time_limit=0).summary["status"] == "partial"


def test_a_simulation_gives_its_standard_errors():
    played = mineproof.simulate(board="beginner", games=50, seed=1, errors=True)
    rate = played.win_rate
    assert played.summary["win_rate_se"] == pytest.approx((rate * (1 - rate) / 49) ** 0.5, rel=0.02)
