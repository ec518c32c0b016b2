"""Cross-checking a solver that is a plain function."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ._json import plain
from ._native import run_crosscheck
from ._results import Report

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._native import _Boards, _Family, _Legend, _Options


def crosscheck(
    solver: Callable[[dict[str, Any]], Any],
    boards: _Boards | None = None,
    mines: int | None = None,
    legend: _Legend | None = None,
    *,
    count: int = 300,
    seed: int = 0,
    family: _Family | Iterable[_Family] | None = None,
    board: str | Iterable[str] | None = None,
    tolerance: float = 1e-9,
    require_complete: bool = False,
    skip_impossible: bool = False,
    shrink_time: float = 20.0,
    **options: Unpack[_Options],
) -> Report:
    """Check `solver` against the exact answers, and shrink each kind of failure to a small board.

    `solver` gets a position as a dict (name, width, height, mines, rows). It returns a dict with any
    of `safe`, `mines`, `probability` and `inconsistent`, or the grid of probabilities alone. An
    exception counts as a crash on that position. Without `boards`, `count` positions are generated,
    of the families and on the boards that `family` and `board` name, as for `generate`.

    A problem with no grid is given to `solver` as its dict, and is answered with any of `forced`,
    `probability` (by name) and `inconsistent`.
    """
    if not callable(solver):
        raise TypeError("the solver comes first, and must be a function")

    def ask(request: str) -> str:
        answer = solver(json.loads(request))
        return json.dumps(plain(answer if isinstance(answer, Mapping) else {"probability": answer}))

    plan = {
        "count": count,
        "seed": seed,
        "family": family,
        "board": board,
        "tolerance": tolerance,
        "require_complete": require_complete,
        "skip_impossible": skip_impossible,
        "shrink_time": shrink_time,
    }
    return run_crosscheck(ask, boards, mines, legend, **plan, **options)
