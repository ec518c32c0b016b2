"""The results that are plain data. Each prints as the command's report, and pickles as it is."""

from __future__ import annotations

import json
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from html import escape
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _notebook
from ._errors import InconsistentError, LimitError
from ._native import save_failures

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Position(dict[str, Any]):
    """A JSON Lines position, which a notebook draws."""

    def _repr_html_(self) -> str:
        return _notebook.board(self)


class Positions(list[Position]):
    """A list of which a notebook draws the first few."""

    def _repr_html_(self) -> str:
        return _notebook.gallery(map(_notebook.board, self), len(self))


class Table(dict[Any, Fraction]):
    """A dict from each outcome to its chance, which a notebook shows as a table."""

    def __init__(self, chances: Mapping[Any, Fraction], headings: Sequence[str] = ("outcome",)) -> None:
        super().__init__(chances)
        self._headings = headings

    def _repr_html_(self) -> str:
        rows = (
            [*(outcome if isinstance(outcome, tuple) else [outcome]), _notebook.exactly(chance)]
            for outcome, chance in self.items()
        )
        return _notebook.table([*self._headings, "chance"], rows, len(self))


def checked_answer(answer: dict[str, Any]) -> dict[str, Any]:
    """The JSON of a question's answer, unless it says that there is none."""
    if answer.get("status") == "inconsistent":
        raise InconsistentError("no layout fits, or the assumptions cannot hold", [], False, None)
    if answer.get("status") == "partial":
        raise LimitError(answer["limit"], [], [])
    if answer.get("status") == "estimated" and "limit" in answer:
        warnings.warn(
            f"the estimated error is {answer['estimated_error']:.1e}, above estimate_error", stacklevel=2
        )
    return answer


@dataclass(frozen=True, eq=False)
class WeightedSample:
    """Layouts that are only nearly uniform, so that a mean must take each with its weight."""

    #: N x H x W, and True on mines.
    layouts: NDArray[np.bool_]
    #: The natural logarithm of each layout's importance weight. Only differences mean anything.
    log_importance: NDArray[np.float64]
    #: The number of uniform draws that these are worth.
    effective_size: float


@dataclass(frozen=True, repr=False, eq=False)
class Advice:
    """The move most likely to win the game. `str()` gives the reasons in words."""

    #: The cell to open, or None if the game is won.
    move: tuple[int, int] | None
    #: The exact chance of winning under best play, or None unless it was proved.
    win: Fraction | None
    #: Every cell that is certainly safe.
    safe: list[tuple[int, int]]
    #: If it was asked for: at n, the chance that the cell is safe and shows n.
    numbers: list[Fraction] | None
    #: None unless the move rests on estimated risks. Then it is their estimated error.
    estimated_error: float | None
    _json: str
    _text: str
    _position: str | None = None
    #: If a limit stopped an `exact` search: the least and the most that `win` can be.
    win_bounds: tuple[Fraction, Fraction] | None = None
    _strategy: str | None = None

    def strategy(self) -> dict[str, Any] | None:
        """What `mineproof advise --strategy` writes, if that was asked for and `win` is known."""
        return None if self._strategy is None else dict(json.loads(self._strategy))

    def to_dict(self) -> dict[str, Any]:
        """What `mineproof advise --json` prints."""
        return dict(json.loads(self._json))

    def _repr_html_(self) -> str | None:
        return self._position and _notebook.advice(json.loads(self._position), self.to_dict(), self._text)

    def __repr__(self) -> str:
        return self._text


class _Printed:
    """What a command prints, with `--json` and without."""

    def __init__(self, json_line: str, text: str) -> None:
        #: What the command prints with `--json`, as a dict.
        self.summary: dict[str, Any] = json.loads(json_line)
        self._text = text

    def __repr__(self) -> str:
        return self._text


class Forecast(_Printed):
    """What a count would take, by a dry run."""

    def __init__(self, json_line: str, text: str) -> None:
        super().__init__(json_line, text)
        #: The most clues that the plan holds open at once.
        self.width: int = self.summary["width"]
        #: On one thread.
        self.seconds: float = self.summary["expected_seconds"]
        self.mebibytes: float = self.summary["expected_mib"]
        #: Whether that is past the memory limit, so that the time is for a count in slices.
        self.sliced: bool = self.summary["sliced"]


class ProblemAnalysis(_Printed):
    """The forced cells and probabilities of a problem with no grid. A cell is its name."""

    def __init__(
        self, json_line: str, text: str, layouts: int | None, fractions: dict[str, list[Fraction]] | None
    ) -> None:
        super().__init__(json_line, text)
        #: The number of layouts that fit, whatever they weigh, or None if they were not counted exactly.
        self.layouts = layouts
        #: The number of mines on each cell that holds the same in all layouts.
        self.forced: dict[str, int] = {it["cell"]: it["mines"] for it in self.summary["forced"]}
        self._fractions = fractions

    @property
    def stats(self) -> dict[str, Any] | None:
        """With `stats=True`, what the count did."""
        return self.summary.get("stats")

    @property
    def error_bound(self) -> float | None:
        """In float arithmetic, how far a probability can be from the truth."""
        return self.summary.get("error_bound")

    @property
    def probability(self) -> dict[str, list[float]]:
        """For each cell, the chance of its holding 0 mines, 1, and so on."""
        if "probability" not in self.summary:
            raise ValueError("only='forced' computes no probabilities")
        probability: dict[str, list[float]] = self.summary["probability"]
        return probability

    @property
    def fractions(self) -> dict[str, list[Fraction]]:
        """The same, exactly."""
        if self._fractions is None:
            raise ValueError("this was not counted exactly: for fractions, give arithmetic='exact'")
        return self._fractions

    def _repr_html_(self) -> str | None:
        chances = self._fractions or self.summary.get("probability")
        if not chances:
            return None
        most = max(map(len, chances.values()))
        headings = ["cell", *map(_notebook.mines, range(most))]
        rows = ([cell, *map(_notebook.exactly, each)] for cell, each in chances.items())
        return _notebook.paragraph(self._text.splitlines()[0]) + _notebook.table(headings, rows, len(chances))


class Report(_Printed):
    """What a cross-check found. It is true if the solver passed, and `str()` shows each kind of failure."""

    def __init__(self, json_line: str, text: str, files: str) -> None:
        super().__init__(json_line, text)
        self._files = files

    @property
    def passed(self) -> bool:
        return bool(self.summary["passed"])

    def save(self, folder: str | PathLike[str]) -> list[Path]:
        """Writes the failing positions into a folder, and returns their paths."""
        return save_failures(self._files, folder)

    def __bool__(self) -> bool:
        return self.passed


class Solution(_Printed):
    """What logic alone makes of a puzzle. It is true only if that solves it."""

    def __init__(self, json_line: str, text: str, certificate: str | None, html: str | None) -> None:
        super().__init__(json_line, text)
        #: None if a limit left the verdict unknown.
        self.solved: bool | None = self.summary["solved"]
        #: If they were asked for: a certificate for `verify`, and a page that steps through the solution.
        self.certificate: dict[str, Any] | None = json.loads(certificate) if certificate else None
        self.html = html

    def __bool__(self) -> bool:
        return bool(self.solved)


class ProblemExplanation(_Printed):
    """Why the cells of a problem are forced. `str()` gives the reasons in words."""

    def __init__(self, json_line: str, text: str, pictures: tuple[str, str] | None) -> None:
        super().__init__(json_line, text)
        #: An entry for each forced cell, in order, with the constraints that force it.
        self.steps: list[dict[str, Any]] = self.summary["steps"]
        self._pictures = pictures

    def to_svg(self) -> str:
        """The cells at their coordinates, with those that are forced marked."""
        return self._drawn()[0]

    def to_html(self) -> str:
        """A page that steps through the reasons."""
        return self._drawn()[1]

    def _drawn(self) -> tuple[str, str]:
        if self._pictures is None:
            raise ValueError(
                "a problem has no grid: a picture needs few enough cells, each with its own `at`"
            )
        return self._pictures


class Verification(_Printed):
    """What the check of a certificate found. It is true only if the certificate is valid."""

    @property
    def status(self) -> str:
        """One of "valid", "rejected", and "unchecked" if a limit stopped the check."""
        return str(self.summary["status"])

    @property
    def safe(self) -> list[tuple[int, int]]:
        """The cells that it proves safe."""
        return [(row, col) for row, col in self.summary.get("safe", [])]

    @property
    def mines(self) -> list[tuple[int, int]]:
        """The cells that it proves to be mines."""
        return [(row, col) for row, col in self.summary.get("mines", [])]

    @property
    def layouts(self) -> int | None:
        """The number of layouts that it proves, if it is the valid certificate of a count."""
        digits = self.summary.get("layouts")
        # `int` refuses a str of more than 4,300 digits.
        return None if digits is None else int(Decimal(digits))

    def __bool__(self) -> bool:
        return self.status == "valid"


class Review(_Printed):
    """A game, graded. `str()` gives a table of its clicks."""

    #: The position at which the game ended.
    _end: str | None = None

    def __init__(self, json_line: str, text: str, html: str | None, end: str) -> None:
        super().__init__(json_line, text)
        #: With `html=True`, a page that steps through the game.
        self.html = html
        self._end = end

    def _repr_html_(self) -> str:
        shown = _notebook.review(json.loads(self._end or "null"), self.summary)
        if self.html is None:
            return shown
        page = escape(self.html)
        return f'{shown}<iframe srcdoc="{page}" title="The game" width="100%" height="620"></iframe>'

    @property
    def won(self) -> bool:
        return bool(self.summary["won"])

    @property
    def moves(self) -> list[dict[str, Any]]:
        """A dict for each click: row, col, kind, risk and least_risk, and for a guess its chances."""
        return list(self.summary["moves"])

    @property
    def verdict(self) -> str:
        """One sentence on how the game ended."""
        return str(self.summary["verdict"])


class Simulation(_Printed):
    """What some games add up to. `str()` gives the report, with an agent's smallest mistakes."""

    def __init__(self, json_line: str, text: str, records: list[str]) -> None:
        super().__init__(json_line, text)
        #: With `record=True`, each game as a dict that `review` takes.
        self.records: list[dict[str, Any]] = [json.loads(record) for record in records]

    @property
    def games(self) -> int:
        return int(self.summary["games"])

    @property
    def wins(self) -> int:
        return int(self.summary["wins"])

    @property
    def win_rate(self) -> float:
        """It is NaN for a shard that got no games."""
        return self.wins / self.games if self.games else float("nan")

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of the win rate."""
        low, high = self.summary["interval"]
        return low, high
