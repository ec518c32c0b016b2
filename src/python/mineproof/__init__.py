"""Exact Minesweeper analysis: every forced cell, every probability, and a proof.

>>> import mineproof
>>> result = mineproof.analyze(["HHH", "12H", "01H"])
>>> result.safe, result.layouts, result.fraction(0, 0)
([(0, 2)], 4, Fraction(1, 2))
"""

from ._crosscheck import crosscheck
from ._errors import Conflict, InconsistentError, LimitError
from ._native import (
    VERSION,
    Analysis,
    Batch,
    Compiled,
    Explanation,
    Game,
    advise,
    analyze,
    analyze_many,
    certify,
    certify_count,
    compile,
    convert,
    explain,
    export,
    generate,
    hardness,
    merge,
    query,
    review,
    sample,
    solve,
    stone,
    tiles,
    verify,
)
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
from ._simulate import simulate

__version__ = VERSION

__all__ = [
    "Advice",
    "Analysis",
    "Batch",
    "Compiled",
    "Conflict",
    "Explanation",
    "Forecast",
    "Game",
    "InconsistentError",
    "LimitError",
    "ProblemAnalysis",
    "ProblemExplanation",
    "Report",
    "Review",
    "Simulation",
    "Solution",
    "Verification",
    "WeightedSample",
    "advise",
    "analyze",
    "analyze_many",
    "certify",
    "certify_count",
    "compile",
    "convert",
    "crosscheck",
    "explain",
    "export",
    "generate",
    "hardness",
    "merge",
    "query",
    "review",
    "sample",
    "simulate",
    "solve",
    "stone",
    "tiles",
    "verify",
]
