"""Many games, played by a built-in policy or by an agent that is a plain function."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ._json import plain
from ._native import run_simulation
from ._results import Simulation

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._native import _SimulationOptions


def simulate(
    solver: Callable[[dict[str, Any]], Any] | str | None = None,
    board: str = "expert",
    *,
    games: int = 1000,
    seed: int = 0,
    **options: Unpack[_SimulationOptions],
) -> Simulation:
    """Play seeded games with `solver`, and with a built-in `policy` on the same layouts; or with that alone.

    `solver` gets each position as a dict (width, height, mines, rows, game, turn). It returns the cell to
    open, a list of cells, or a dict such as `{"resign": True}`. An exception loses that game alone. A str
    is a shell command, which speaks the protocol of `mineproof simulate --solver`.

    The options are policy, effort, topology, first_click, start, record, cores, errors, time_limit,
    memory_limit, threads, timeout, journal and shard, as for the command.
    """
    if callable(solver):
        name = getattr(solver, "__qualname__", type(solver).__qualname__)
        return run_simulation(name, _speaking_json(solver), board, games, seed, **options)
    if isinstance(solver, str) and re.fullmatch(r"beginner|intermediate|expert|\d+x\d+x\d+", solver):
        raise TypeError(f"the solver comes first: write simulate(board={solver!r})")
    return run_simulation(solver, None, board, games, seed, **options)


def _speaking_json(solver: Callable[[dict[str, Any]], Any]) -> Callable[[str], str]:
    def reply(request: str) -> str:
        answer = plain(solver(json.loads(request)))
        if isinstance(answer, list) and answer and not isinstance(answer[0], list):
            answer = [answer]
        return json.dumps(answer if isinstance(answer, dict) else {"open": answer})

    return reply
