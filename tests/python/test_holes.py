"""Every kind of input by every question. The command and JavaScript walk the same table."""

import json
import pickle
import signal
import time
from fractions import Fraction
from pathlib import Path

import pytest

import mineproof

ROOT = Path(__file__).parents[2]
TABLE = json.loads((ROOT / "tests/engine/data/holes.json").read_text())
HARD = ROOT / "benchmarks/suite/positions/all-threes.mine"


def is_right(question, given, folder):
    text, (a, b) = given["text"], given["cells"]
    read = {"format": given["format"]}
    mine = {"assume": {a: "mine"}, **read}

    def analyze(**options):
        return mineproof.analyze(text, **{**read, **options})

    def in_shards():
        journals = [folder / "0", folder / "1"]
        shards = [analyze(split=True, shard=f"{it.name}/2", journal=it) for it in journals]
        return shards == [None, None] and mineproof.merge(journals).layouts == 4

    def draws():
        layouts = mineproof.sample(text, count=20, **mine)
        return all(it[a] if isinstance(it, dict) else it[0, 0] for it in layouts)

    def solver(request):
        found = mineproof.analyze(request)
        return {"probability": found.probability}

    questions = {
        "analyze": lambda: analyze().layouts == 4,
        "forced": lambda: analyze(only="forced").layouts is None,
        "floats": lambda: analyze(arithmetic="float").layouts is None,
        "assume": lambda: analyze(**mine).layouts == 2,
        "stats": lambda: "stage_ms" in pickle.loads(pickle.dumps(analyze(stats=True))).stats,
        "threads": lambda: analyze(threads=2).layouts == 4,
        "dry-run": lambda: analyze(dry_run=True).seconds < 1,
        "split": lambda: analyze(split=True, parts=2, **mine).layouts == 2,
        "shard": in_shards,
        "estimate": lambda: analyze(estimate="always").safe == [(0, 2)],
        "joint": lambda: mineproof.compile(text, **read).joint([a, b])[0, 1] == Fraction(1, 2),
        "mines-in": lambda: mineproof.compile(text, **read).mines_in([a, b]) == {1: 1},
        "list": lambda: len(mineproof.compile(text, **mine).list(9)) == 2,
        "sample": draws,
        "export": lambda: mineproof.export(text, "opb", **mine) != mineproof.export(text, "opb", **read),
        "hardness": lambda: mineproof.hardness(text, **read)["cores"] == [3],
        "crosscheck": lambda: mineproof.crosscheck(solver, [text], require_complete=True, **read).passed,
        "explain": lambda: len(mineproof.explain(text, **read).steps) == 1,
        "solve": lambda: mineproof.solve(text, **read).summary["undecided"] == 4,
        "advise": lambda: mineproof.advise(text, **read).move == (0, 2),
        "verify": lambda: bool(mineproof.verify(text, mineproof.certify(text, **mine), **mine)),
        "picture": lambda: "<svg" in mineproof.explain(text, **read).to_svg(),
    }
    return questions[question]()


@pytest.mark.parametrize("kind", TABLE["inputs"])
@pytest.mark.parametrize("question", TABLE["questions"])
def test_each_question_is_answered_or_is_a_listed_refusal(kind, question, tmp_path):
    refusals = (it for it in TABLE["refusals"] if "python" in it["faces"] and kind in it["inputs"])
    if any(question in it["questions"] for it in refusals):
        with pytest.raises(ValueError, match=r"grid|not a board"):
            is_right(question, TABLE["inputs"][kind], tmp_path)
    else:
        assert is_right(question, TABLE["inputs"][kind], tmp_path)


def test_an_option_with_no_effect_is_refused_unless_it_is_the_default():
    board = TABLE["inputs"]["board"]["text"]
    with pytest.raises(ValueError, match="takes no estimate="):
        mineproof.explain(board, estimate=True)
    with pytest.raises(ValueError, match="takes no arithmetic="):
        mineproof.sample(board, arithmetic="float")
    assert mineproof.sample(board, arithmetic="auto", only=None).shape == (1, 3, 3)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="it needs a timer's signal")
@pytest.mark.parametrize(
    "call",
    [
        lambda: mineproof.analyze(HARD, time_limit=600),
        lambda: mineproof.analyze(HARD, time_limit=600, threads=2),
        lambda: mineproof.sample(HARD, time_limit=600),
        lambda: mineproof.sample(TABLE["inputs"]["problem"]["text"], count=10**9),
    ],
)
def test_an_interrupt_ends_long_work(call):
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    start = time.process_time()
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    # An interrupt that was raised only once the work was done would come far later.
    assert time.process_time() - start < 20
