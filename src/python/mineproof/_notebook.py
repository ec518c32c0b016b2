"""Results as HTML, for notebooks. Nothing here runs the engine, so showing a result is never slow.

The styles are attributes, because a style sheet would reach the whole notebook, if it were let in at all.
"""

from __future__ import annotations

import base64
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from html import escape
from itertools import islice
from typing import Any

from ._native import Batch, Compiled, Explanation, Game

#: A cell's sign and its colour.
Marks = Mapping[tuple[int, int], tuple[str, str]]

_MOST_ROWS = 100
_MOST_CELLS = 10_000
_MOST_BOARDS = 12
_LONGEST_FRACTION = 40
_PITCH = 24
_GREEN, _BLUE, _ORANGE, _RED = "#7fd6a4", "#8fcdf5", "#fdcd6e", "#f2867e"
_CLOSED = {"H": "", "F": "⚑", "I": "✱", "S": "✓"}


def percent(chance: float | Fraction | None) -> str:
    """A chance that is never rounded to a certainty."""
    if chance is None:
        return ""
    text = f"{float(chance):.2%}"
    return {"0.00%": "<0.01%", "100.00%": ">99.99%"}.get(text, text) if 0 < chance < 1 else text


def exactly(chance: float | Fraction) -> str:
    """A percentage, with its fraction if it has a short one."""
    # Python refuses to print a very long integer, so its size is judged by its bits.
    is_short = isinstance(chance, Fraction) and 1 < chance.denominator.bit_length() < 3 * _LONGEST_FRACTION
    return percent(chance) + (f" = {chance}" if is_short else "")


def mines(count: int) -> str:
    return f"{count} mine{'s' * (count != 1)}"


def name(cell: Mapping[str, Any]) -> str:
    return f"({cell['row']},{cell['col']})"


def paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def printed(text: str) -> str:
    return f"<pre>{escape(text)}</pre>"


def table(headings: Sequence[object], rows: Iterable[Sequence[object]], count: int) -> str:
    """The first of `count` rows."""

    def line(tag: str, values: Sequence[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(value))}</{tag}>" for value in values) + "</tr>"

    body = "".join(line("td", row) for row in islice(rows, _MOST_ROWS))
    more = paragraph(f"and {count - _MOST_ROWS} more rows") if count > _MOST_ROWS else ""
    return f"<table><thead>{line('th', headings)}</thead><tbody>{body}</tbody></table>{more}"


def image(svg: str, description: str) -> str:
    """Notebooks strip SVG that stands in their HTML, and keep it as an image."""
    source = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
    return f'<img src="{source}" alt="{escape(description)}" style="max-width:100%">'


def board(position: Mapping[str, Any], marks: Marks | None = None) -> str:
    """What the player sees, with numbered rows and columns."""
    rows, marks = position["rows"], marks or {}
    height, width = len(rows), len(rows[0])
    total = "" if position.get("mines") is None else f", {mines(position['mines'])}"
    topology = position.get("topology", "square")
    caption = f"{width}x{height}{total}" + ("" if topology == "square" else f", {topology}")
    if height * width > _MOST_CELLS:
        return paragraph(f"{caption}: too large to draw here.")
    shift = _PITCH // 2 if topology == "hex" else 0

    def text(x: int, y: int, sign: object, size: int, ink: str) -> str:
        return f'<text x="{x + 11}" y="{y + 16}" font-size="{size}" fill="{ink}">{escape(str(sign))}</text>'

    parts = [text((col + 1) * _PITCH, 3, col, 10, "#666") for col in range(width)]
    for row, symbols in enumerate(rows):
        y = (row + 1) * _PITCH
        parts.append(text(0, y, row, 10, "#666"))
        for col, symbol in enumerate(symbols):
            x = (col + 1) * _PITCH + row % 2 * shift
            plain = (_CLOSED[symbol], "#c4c9d1") if symbol in _CLOSED else (symbol, "#f3f4f6")
            sign, fill = marks.get((row, col), plain)
            parts.append(f'<rect x="{x}" y="{y}" width="22" height="22" rx="3" fill="{fill}"/>')
            parts.append(text(x, y, sign or plain[0], 14, "#aaa" if sign == "0" else "#111"))
    size = f'width="{(width + 1) * _PITCH + shift + 2}" height="{(height + 1) * _PITCH + 2}"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" text-anchor="middle">'
    svg += f'<rect {size} fill="#fff"/>{"".join(parts)}</svg>'
    return f"<div>{image(svg, caption)}{paragraph(caption)}</div>"


def gallery(pictures: Iterable[str], count: int) -> str:
    """The first of `count` pictures, side by side."""
    more = paragraph(f"and {count - _MOST_BOARDS} more") if count > _MOST_BOARDS else ""
    shown = "".join(islice(pictures, _MOST_BOARDS))
    return f'<div style="display:flex;flex-wrap:wrap;gap:1em">{shown}</div>{more}'


def advice(position: Mapping[str, Any], found: Mapping[str, Any], text: str) -> str:
    """`found` is the advice as JSON has it, and `text` in words."""
    marks = {(cell["row"], cell["col"]): ("✓", _BLUE) for cell in found["safe"]}
    if found["move"]:
        marks[found["move"]["row"], found["move"]["col"]] = ("★", _GREEN)
    headline, *blocks = text.removeprefix("board: ").split("\n\n")
    parts = [board(position, marks), paragraph(headline[:1].upper() + headline[1:])]
    if candidates := found["candidates"]:
        # Where the risks are estimates, the headline has said so.
        def wins(move: Mapping[str, Any]) -> str:
            if move["win"] is not None:
                return exactly(Fraction(move["win"]))
            return "not known" if move["estimate"] is None else f"about {percent(move['estimate'])}"

        rows = ([name(move), percent(move["risk"]), wins(move)] for move in candidates)
        parts.append(table(["move", "risk", "wins"], rows, len(candidates)))
        blocks = blocks[1:]
    return "".join([*parts, *map(printed, blocks)])


def review(end: Mapping[str, Any] | None, found: Mapping[str, Any]) -> str:
    """The `end` of a game with its risky clicks marked, and a row for each of them."""
    moves = found["moves"]
    risky = [(at, move) for at, move in enumerate(moves, 1) if move["kind"] not in ("first", "safe")]
    marks = {(move["row"], move["col"]): ("", _ORANGE) for _, move in risky}
    fatal = len(moves) if found["cause"] or found["verdict"].startswith("The game was lost") else None
    if fatal:
        marks[moves[-1]["row"], moves[-1]["col"]] = ("✱", _RED)

    def row(at: int, move: Mapping[str, Any]) -> list[object]:
        kind = (move["kind"] or "not counted").replace("-", " ") + (", hit a mine" if at == fatal else "")
        lost = ("" if move.get("exact", True) else "about ") + percent(move.get("given_away"))
        return [at, name(move), kind, percent(move["risk"]), percent(move["least_risk"]), lost]

    headings = ["move", "cell", "kind", "risk", "least risk", "winning chance given away"]
    parts = [
        paragraph(found["verdict"]),
        paragraph(f"The review is incomplete: the {found['limit']} limit stopped it.")
        if "limit" in found
        else "",
        board(end, marks) if end else "",
        table(headings, (row(*click) for click in risky), len(risky)) if risky else "",
        paragraph(f"Moves: {len(moves)}, of which {len(moves) - len(risky)} safe or the first click."),
    ]
    return "".join(parts)


def _game(game: Game) -> str:
    marks = {game.moves[-1]: ("✱", _RED)} if game.state == "lost" else {}
    return board(game.position, marks) + paragraph(repr(game).splitlines()[0].strip("<>"))


def _explanation(explanation: Explanation) -> str:
    text = str(explanation)
    try:
        return image(explanation.to_svg(), "The board, with what is proved") + printed(text)
    except ValueError:
        return printed(text)


def _batch(batch: Batch) -> str:
    statuses = batch.status

    def row(at: int) -> list[object]:
        if statuses[at] not in ("ok", "estimated"):
            return [at, statuses[at], "", "", ""]
        found = batch[at]
        return [at, statuses[at], len(found.safe), len(found.mines), found.safest or ""]

    return table(
        ["board", "status", "safe cells", "mines", "safest"], map(row, range(len(batch))), len(batch)
    )


def _compiled(compiled: Compiled) -> str:
    forced = compiled.forced
    listed = table(["forced cell", "mines"], forced.items(), len(forced)) if forced else ""
    return paragraph(repr(compiled).strip("<>")) + listed


# These classes are native. They get their HTML here, so that all of it is in one place.
for _class, _show in ((Game, _game), (Explanation, _explanation), (Batch, _batch), (Compiled, _compiled)):
    setattr(_class, "_repr_html_", _show)  # noqa: B010
