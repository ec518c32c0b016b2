from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypedDict, final, overload, type_check_only

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import NotRequired, Self, TypeAlias, Unpack

from ._results import (
    Advice,
    Forecast,
    ProblemAnalysis,
    ProblemExplanation,
    Report,
    Review,
    Simulation,
    Solution,
    Verification,
    WeightedSample,
)

__all__ = [
    "VERSION",
    "Analysis",
    "Batch",
    "Compiled",
    "Explanation",
    "Game",
    "Games",
    "advise",
    "analyze",
    "analyze_many",
    "certify",
    "certify_count",
    "compile",
    "convert",
    "explain",
    "export",
    "generate",
    "hardness",
    "merge",
    "query",
    "review",
    "run_command",
    "run_crosscheck",
    "run_simulation",
    "sample",
    "save_failures",
    "solve",
    "stone",
    "tiles",
    "verify",
]

_Cell: TypeAlias = tuple[int, int]
_Board: TypeAlias = (
    Game | str | bytes | PathLike[str] | dict[str, Any] | Sequence[Sequence[object]] | ArrayLike
)
_Boards: TypeAlias = Iterable[_Board] | PathLike[str]
_Legend: TypeAlias = str | dict[str, Any]
_TextFormat: TypeAlias = Literal[
    "mine",
    "jsonl",
    "grid",
    "csv",
    "json",
    "rules",
    "jsminesweeper",
    "hex",
    "llama",
    "tatham",
    "dzn",
    "puzzlink",
    "problem",
]
_BinaryFormat: TypeAlias = Literal["npy", "mbf"]
_Topology: TypeAlias = Literal["square", "torus", "hex", "knight"]
_FirstClick: TypeAlias = Literal["safe", "opening", "unprotected"]
_State: TypeAlias = Literal["playing", "won", "lost"]
_Family: TypeAlias = Literal[
    "played", "scatter", "lattice", "no-guess", "hard", "edge-case", "impossible", "puzzle"
]

_Cells: TypeAlias = str | Iterable[_Cell | str]
_Assumptions: TypeAlias = dict[Any, Any] | str | Sequence[str]

@type_check_only
class _Problem(TypedDict):
    mineproof_problem: int
    name: NotRequired[str | None]
    mines: NotRequired[int | None]
    cells: Iterable[Any]
    constraints: Iterable[Any]
    solution: NotRequired[dict[str, int]]

@type_check_only
class _Limits(TypedDict, total=False):
    time_limit: float | None
    memory_limit: int | None

@type_check_only
class _ReadOptions(TypedDict, total=False):
    format: _TextFormat | _BinaryFormat | None
    topology: _Topology | None
    click: _Cell | None

@type_check_only
class _CountOptions(_ReadOptions, _Limits, total=False):
    density: float | Fraction | str | None
    flags: Literal["trust", "ignore"]

@type_check_only
class _Options(_CountOptions, total=False):
    arithmetic: Literal["auto", "exact", "float"]

@type_check_only
class _VerifyOptions(_ReadOptions, _Limits, total=False):
    assume: _Assumptions | None

@type_check_only
class _ExportOptions(_VerifyOptions, total=False):
    flags: Literal["trust", "ignore"]

@type_check_only
class _SolveOptions(_ReadOptions, _Limits, total=False):
    flags: Literal["trust", "ignore"]
    models: str | int | list[int | str] | tuple[int | str, ...] | None
    all_clicks: bool
    no_work: bool
    threads: int | None

@type_check_only
class _HardnessOptions(_CountOptions, total=False):
    assume: _Assumptions | None
    threads: int | None

@type_check_only
class _SampleOptions(_HardnessOptions, total=False):
    skip: int

@type_check_only
class _ExplainOptions(_HardnessOptions, _Options, total=False): ...

@type_check_only
class _PlanOptions(_Options, total=False):
    only: Literal["forced", "probabilities"] | None
    plan_seed: int
    stats: bool

@type_check_only
class _EstimateOptions(TypedDict, total=False):
    estimate: bool | Literal["if-needed", "always"] | None
    estimate_error: float

@type_check_only
class _CompileOptions(_PlanOptions, _ExplainOptions, total=False): ...

@type_check_only
class _BatchOptions(_PlanOptions, _EstimateOptions, total=False): ...

@type_check_only
class _AnalyzeOptions(_CompileOptions, _EstimateOptions, total=False):
    split: bool
    parts: int | None
    journal: str | PathLike[str] | None

@type_check_only
class _QueryOptions(_ExplainOptions, _EstimateOptions, total=False):
    joint: str | Iterable[_Cell | str] | None
    mines_in: str | Iterable[_Cell | str] | None
    pairs: str | Iterable[_Cell | str] | None
    polynomial: bool
    list: int | None
    plan_seed: int
    stats: bool
    dry_run: bool
    split: bool
    parts: int | None
    journal: str | PathLike[str] | None

@type_check_only
class _AdviceOptions(_ExplainOptions, _EstimateOptions, total=False):
    only: Literal["probabilities"] | None
    first_click: _FirstClick | None
    effort: int | None
    moves: Iterable[_Cell] | None
    numbers: _Cell | bool | None
    exact: bool
    strategy: bool

@type_check_only
class _ReviewOptions(_Limits, total=False):
    effort: int | None

@type_check_only
class _GameOptions(TypedDict, total=False):
    topology: _Topology | None
    first_click: _FirstClick | None
    start: _Cell | None

@type_check_only
class _SimulationOptions(_GameOptions, _Limits, total=False):
    policy: str
    effort: int | None
    record: bool
    cores: bool
    errors: bool
    threads: int | None
    timeout: float | None
    journal: str | PathLike[str] | None
    shard: str | None

@type_check_only
class _GenerateOptions(_GameOptions, _Limits, total=False):
    skip: int
    total: bool
    stall: str
    flagged: bool
    shown: float
    steps: int | None
    measure: str
    baseline: str | None
    needs: int | str | Iterable[int | str]
    min_core: int | None
    max_core: int | None
    tries: int
    hardness: bool
    layout: bool
    threads: int | None

VERSION: str

@final
class Analysis:
    @property
    def probability(self) -> NDArray[np.float64]: ...
    def fraction(self, row: int, col: int) -> Fraction | None: ...
    @property
    def layouts(self) -> int | None: ...
    @property
    def error_bound(self) -> float | None: ...
    @property
    def estimated_error(self) -> float | None: ...
    @property
    def log_layouts(self) -> float | None: ...
    @property
    def log_weight(self) -> float | None: ...
    @property
    def forced_complete(self) -> bool: ...
    @property
    def safe(self) -> list[_Cell]: ...
    @property
    def mines(self) -> list[_Cell]: ...
    @property
    def models(self) -> dict[_Cell, Literal["1", "2", "3", "total"]]: ...
    @property
    def safest(self) -> _Cell | None: ...
    @property
    def shape(self) -> tuple[int, int]: ...
    @property
    def board(self) -> str: ...
    @property
    def stats(self) -> dict[str, Any] | None: ...
    def to_svg(self) -> str: ...

@final
class Batch:
    @property
    def probability(self) -> NDArray[np.float64]: ...
    @property
    def safe(self) -> NDArray[np.bool_]: ...
    @property
    def mines(self) -> NDArray[np.bool_]: ...
    @property
    def ok(self) -> NDArray[np.bool_]: ...
    @property
    def estimated_error(self) -> NDArray[np.float64]: ...
    @property
    def status(self) -> list[Literal["ok", "estimated", "inconsistent", "partial"]]: ...
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> Analysis: ...
    def __iter__(self) -> Iterator[Analysis]: ...

@final
class Compiled:
    def joint(self, cells: _Cells) -> dict[tuple[int, ...], Fraction]: ...
    def mines_in(self, cells: _Cells) -> dict[int, Fraction]: ...
    def pairs(self, cells: _Cells) -> Any: ...
    def polynomial(self) -> dict[int, int]: ...
    @property
    def log_weight(self) -> float: ...
    def assume(self, assumptions: _Assumptions) -> Compiled: ...
    @property
    def given(self) -> Fraction: ...
    def fraction(self, *cell: int | _Cell | str) -> Fraction: ...
    def distribution(self, *cell: int | _Cell | str) -> Sequence[Fraction]: ...
    def list(self, most: int) -> Any: ...
    @property
    def layouts(self) -> int: ...
    @property
    def forced(self) -> dict[Any, int]: ...
    @property
    def stats(self) -> dict[str, Any] | None: ...

@final
class Explanation:
    @property
    def steps(self) -> list[dict[str, Any]]: ...
    @property
    def limit(self) -> Literal["time", "memory"] | None: ...
    def to_dict(self) -> dict[str, Any]: ...
    def to_svg(self) -> str: ...
    def to_html(self, title: str = "Explanation") -> str: ...

@final
class Game:
    def __new__(
        cls, board: str = "expert", seed: int = 0, game: int = 0, **options: Unpack[_GameOptions]
    ) -> Self: ...
    def open(self, row: int, col: int) -> _State: ...
    @property
    def state(self) -> _State: ...
    @property
    def position(self) -> dict[str, Any]: ...
    @property
    def tiles(self) -> NDArray[np.int8]: ...
    @property
    def layout(self) -> NDArray[np.bool_]: ...
    @property
    def moves(self) -> list[_Cell]: ...
    @property
    def record(self) -> dict[str, Any]: ...
    @property
    def shape(self) -> tuple[int, int]: ...

@final
class Games:
    def __new__(cls, board: str, count: int, **options: Unpack[_GameOptions]) -> Self: ...
    def deal(self, seed: int, first: int) -> None: ...
    def deal_one(self, at: int, seed: int | None, number: int) -> None: ...
    def deal_next(self, at: int) -> None: ...
    def step(
        self, actions: NDArray[np.int64], deal_again: bool, with_risks: bool, most_steps: int
    ) -> tuple[NDArray[np.uint8], NDArray[np.bool_], NDArray[np.float64]]: ...
    def tiles(self) -> NDArray[np.int8]: ...
    def probability(self) -> NDArray[np.float64]: ...
    def numbers(self) -> NDArray[np.uint64]: ...
    def records(self) -> list[dict[str, Any]]: ...
    def texts(self) -> list[str]: ...

@overload
def analyze(
    board: _Board | _Problem,
    mines: int | None = None,
    legend: _Legend | None = None,
    *,
    dry_run: Literal[True],
    **options: Unpack[_CompileOptions],
) -> Forecast: ...
@overload
def analyze(
    board: _Board | _Problem,
    mines: int | None = None,
    legend: _Legend | None = None,
    *,
    shard: str,
    **options: Unpack[_AnalyzeOptions],
) -> Analysis | ProblemAnalysis | None: ...
@overload
def analyze(board: _Problem, **options: Unpack[_AnalyzeOptions]) -> ProblemAnalysis: ...
@overload
def analyze(
    board: _Board,
    mines: int | None = None,
    legend: _Legend | None = None,
    **options: Unpack[_AnalyzeOptions],
) -> Analysis: ...
@overload
def query(
    board: _Board | _Problem,
    mines: int | None = None,
    legend: _Legend | None = None,
    *,
    shard: str,
    **options: Unpack[_QueryOptions],
) -> dict[str, Any] | None: ...
@overload
def query(
    board: _Board | _Problem,
    mines: int | None = None,
    legend: _Legend | None = None,
    **options: Unpack[_QueryOptions],
) -> dict[str, Any]: ...

# The journals of `query` give its dict.
def merge(journals: Sequence[str | PathLike[str]]) -> Analysis | ProblemAnalysis | Any: ...
def hardness(
    board: _Board | _Problem,
    mines: int | None = None,
    legend: _Legend | None = None,
    **options: Unpack[_HardnessOptions],
) -> dict[str, Any]: ...
def compile(
    board: _Board | _Problem,
    mines: int | None = None,
    legend: _Legend | None = None,
    **options: Unpack[_CompileOptions],
) -> Compiled: ...
def analyze_many(
    boards: _Boards,
    mines: int | Sequence[int | None] | NDArray[np.integer[Any]] | None = None,
    legend: _Legend | None = None,
    *,
    threads: int | None = None,
    **options: Unpack[_BatchOptions],
) -> Batch: ...
@overload
def explain(
    board: _Problem,
    mines: None = None,
    legend: None = None,
    *,
    cell: str | None = None,
    **options: Unpack[_ExplainOptions],
) -> ProblemExplanation: ...
@overload
def explain(
    board: _Board,
    mines: int | None = None,
    legend: _Legend | None = None,
    *,
    cell: _Cell | None = None,
    **options: Unpack[_ExplainOptions],
) -> Explanation: ...
def advise(
    board: _Board, mines: int | None = None, legend: _Legend | None = None, **options: Unpack[_AdviceOptions]
) -> Advice: ...
@overload
def convert(
    board: _Board,
    to: _TextFormat,
    mines: int | None = None,
    legend: _Legend | None = None,
    *,
    to_legend: _Legend | None = None,
    **options: Unpack[_ReadOptions],
) -> str: ...
@overload
def convert(
    board: _Board,
    to: _BinaryFormat,
    mines: int | None = None,
    legend: _Legend | None = None,
    *,
    to_legend: _Legend | None = None,
    **options: Unpack[_ReadOptions],
) -> bytes: ...
def generate(
    family: _Family | None = None,
    board: str = "expert",
    *,
    count: int = 1,
    seed: int = 0,
    **options: Unpack[_GenerateOptions],
) -> list[dict[str, Any]]: ...
@overload
def sample(
    board: _Problem, *, count: int = 1, seed: int = 0, **options: Unpack[_SampleOptions]
) -> list[dict[str, int]]: ...
@overload
def sample(
    board: _Board,
    mines: int | None = None,
    legend: _Legend | None = None,
    *,
    count: int = 1,
    seed: int = 0,
    **options: Unpack[_SampleOptions],
) -> NDArray[np.bool_]: ...
@overload
def sample(
    board: _Board,
    mines: int | None = None,
    legend: _Legend | None = None,
    *,
    count: int = 1,
    seed: int = 0,
    estimate: Literal[True, "if-needed", "always"],
    estimate_error: float = 0.0001,
    **options: Unpack[_SampleOptions],
) -> WeightedSample: ...
def tiles(
    boards: _Boards, legend: _Legend | None = None, **options: Unpack[_ReadOptions]
) -> NDArray[np.int8]: ...
def review(
    game: Game | dict[str, Any] | str | bytes | PathLike[str],
    *,
    chances: bool = True,
    html: bool = False,
    **options: Unpack[_ReviewOptions],
) -> Review: ...
def solve(
    board: _Board | _Problem,
    mines: int | None = None,
    legend: _Legend | None = None,
    *,
    certificate: bool = False,
    html: bool = False,
    **options: Unpack[_SolveOptions],
) -> Solution: ...
def certify(
    board: _Board | _Problem,
    mines: int | None = None,
    legend: _Legend | None = None,
    **options: Unpack[_ExplainOptions],
) -> dict[str, Any]: ...
def certify_count(
    board: _Board | _Problem,
    mines: int | None = None,
    legend: _Legend | None = None,
    **options: Unpack[_ExplainOptions],
) -> dict[str, Any]: ...
def verify(
    board: _Board | _Problem,
    certificate: dict[str, Any] | str | PathLike[str],
    mines: int | None = None,
    legend: _Legend | None = None,
    **options: Unpack[_VerifyOptions],
) -> Verification: ...
def export(
    board: _Board | _Problem,
    to: Literal["dimacs", "opb", "lp"],
    mines: int | None = None,
    legend: _Legend | None = None,
    **options: Unpack[_ExportOptions],
) -> str: ...
def run_crosscheck(
    solver: Callable[[str], str],
    boards: _Boards | None,
    mines: int | None,
    legend: _Legend | None,
    **options: object,
) -> Report: ...
def save_failures(files: str, folder: str | PathLike[str]) -> list[Path]: ...
def run_simulation(
    solver: str | None,
    function: Callable[[str], str] | None,
    board: str,
    games: int,
    seed: int,
    **options: Unpack[_SimulationOptions],
) -> Simulation: ...
def run_command(program: Sequence[str], arguments: Sequence[str]) -> int: ...
def stone(white: int, black: int) -> Fraction: ...
