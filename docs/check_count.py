"""Checks the certificate of a board's count, as certified-counts.md describes it, with no part of mineproof.

    python3 check_count.py count.json

It prints the position that the file is about. Compare that with yours.
"""

from __future__ import annotations

import json
import math
import secrets
import sys
from collections import Counter
from typing import Any

Clue = tuple[set[int], int]  # So many of these cells are mines.
Dual = tuple[int, int]  # a + b e, where e * e = 0.
# For each open clue, how many of its cells are inside; and for each list of their mines, its weight.
Table = tuple[Counter[int], dict[tuple[int, ...], Dual]]


def neighbours(position: dict[str, Any], cell: int) -> set[int]:
    width, height, topology = position["width"], position["height"], position["topology"]
    row, col = divmod(cell, width)
    steps = [(down, right) for down in range(-2, 3) for right in range(-2, 3)]
    if topology == "knight":
        steps = [(down, right) for down, right in steps if abs(down * right) == 2]
    else:
        steps = [(down, right) for down, right in steps if max(abs(down), abs(right)) == 1]
    if topology == "hex":  # Odd rows lie half a cell to the right.
        steps = [(down, right) for down, right in steps if down == 0 or right != (-1 if row % 2 else 1)]
    places = [(row + down, col + right) for down, right in steps]
    if topology == "torus":
        places = [(r % height, c % width) for r, c in places]
    return {r * width + c for r, c in places if 0 <= r < height and 0 <= c < width} - {cell}


def simplify(clues: list[Clue], known: dict[int, int]) -> list[Clue] | None:
    """Adds to `known` what one clue or two decide, and gives the clues left. None if they cannot hold."""
    while True:
        clues = [(cells - known.keys(), n - sum(known.get(cell, 0) for cell in cells)) for cells, n in clues]
        if any(not 0 <= n <= len(cells) for cells, n in clues):
            return None
        clues = [clue for clue in clues if clue[0]]
        before = len(known), sum(len(cells) for cells, _ in clues)
        for i in range(len(clues)):
            for j in range(len(clues)):
                (a, m), (b, n) = clues[i], clues[j] if i != j else (set(), 0)
                if b and b <= a:
                    clues[i] = a - b, m - n
                elif (a & b or not b) and m - n == len(a - b):
                    known |= dict.fromkeys(a - b, 1) | dict.fromkeys(b - a, 0)
                elif m == 0:
                    known |= dict.fromkeys(a, 0)
        if before == (len(known), sum(len(cells) for cells, _ in clues)):
            return clues


def times(a: Dual, b: Dual) -> Dual:
    return a[0] * b[0], a[0] * b[1] + a[1] * b[0]


def join(left: Table, right: Table, clues: list[Clue]) -> Table:
    inside = left[0] + right[0]
    closed = [clue for clue in inside if inside[clue] == len(clues[clue][0])]
    still_open = Counter({clue: inside[clue] for clue in inside if clue not in closed})
    partners: dict[tuple[int, ...], list[tuple[dict[int, int], Dual]]] = {}
    for key, weight in right[1].items():
        theirs = dict(zip(right[0], key))
        partners.setdefault(tuple(clues[c][1] - theirs.get(c, 0) for c in closed), []).append(
            (theirs, weight)
        )
    rows: dict[tuple[int, ...], Dual] = {}
    for key, weight in left[1].items():
        ours = dict(zip(left[0], key))
        for theirs, other in partners.get(tuple(ours.get(c, 0) for c in closed), []):
            sums = tuple(ours.get(c, 0) + theirs.get(c, 0) for c in still_open)
            if all(0 <= clues[c][1] - s <= len(clues[c][0]) - inside[c] for c, s in zip(still_open, sums)):
                (a, b), (more_a, more_b) = rows.get(sums, (0, 0)), times(weight, other)
                rows[sums] = a + more_a, b + more_b
    return still_open, rows


def weigh(certificate: dict[str, Any], r: list[int]) -> Dual:
    """The weight of all layouts that fit, where a mine on a cell weighs 1 + r[cell] e."""
    position, assumes = certificate["position"], certificate["assumes"]
    tiles, given = "".join(position["rows"]), "IF" if assumes["flags"] else "I"
    known = {cell: int(tile in given) for cell, tile in enumerate(tiles) if tile in given or tile not in "HF"}
    clues = simplify(
        [(neighbours(position, c), int(tile)) for c, tile in enumerate(tiles) if tile.isdigit()], known
    )
    if clues is None:
        return 0, 0
    cells = sorted(set().union(*(clue[0] for clue in clues)))
    # A mine also weighs x = 2 ** bits. No coefficient is that large, so one integer holds a polynomial in x.
    bits = len(cells) + sum(r).bit_length() + 1 if assumes["total"] else 0
    tables: dict[int, Table] = {}
    for cell in cells:
        over = Counter(index for index, clue in enumerate(clues) if cell in clue[0])
        tables[cell] = over, {(0,) * len(over): (1, 0), (1,) * len(over): (1 << bits, r[cell] << bits)}
    leader = list(range(len(tiles)))
    for a, b in certificate["joins"] + [(min(clue[0]), cell) for clue in clues for cell in clue[0]]:
        a, b = leader[a], leader[b]
        leader = [a if it == b else it for it in leader]
        if a != b and b in tables:
            tables[a] = join(tables[a], tables.pop(b), clues) if a in tables else tables.pop(b)
    whole: Dual = 1, sum(r[cell] * mine for cell, mine in known.items())
    for _, rows in tables.values():
        whole = times(whole, rows.get((), (0, 0)))

    free = set(range(len(tiles))) - known.keys() - set(cells)
    n, weight, a, b = len(free), sum(r[cell] for cell in free), 0, 0
    for k in range(n + 1):
        rest = whole
        if assumes["total"]:
            power = position["mines"] - sum(known.values()) - k
            if not 0 <= power <= len(cells):
                continue
            rest = (whole[0] >> bits * power) % (1 << bits), (whole[1] >> bits * power) % (1 << bits)
        more = times(rest, (math.comb(n, k), weight * math.comb(n - 1, k - 1) if k else 0))
        a, b = a + more[0], b + more[1]
    return a, b


def is_valid(certificate: dict[str, Any]) -> bool:
    position, grid = certificate["position"], certificate["with_mine"]
    shape = [position["width"]] * position["height"]
    if (certificate["format"], certificate["version"]) != ("mineproof-count", 1):
        return False
    if [len(row) for row in position["rows"]] != shape or [len(row) for row in grid] != shape:
        return False
    if [[claim is None for claim in row] for row in grid] != [
        [t.isdigit() for t in row] for row in position["rows"]
    ]:
        return False
    claims = [int(claim or 0) for row in grid for claim in row]
    r = [secrets.randbits(64) for _ in claims]
    return weigh(certificate, r) == (int(certificate["layouts"]), sum(a * b for a, b in zip(r, claims)))


def main() -> None:
    getattr(sys, "set_int_max_str_digits", lambda _: None)(0)
    with open(sys.argv[1], encoding="utf-8") as file:
        certificate = json.load(file)
    if not is_valid(certificate):
        sys.exit("rejected")
    position = certificate["position"]
    print(*position["rows"], sep="\n")
    print(
        f"{position['topology']}, mines: {position['mines']}, assumes: {json.dumps(certificate['assumes'])}"
    )
    print(f"valid: {certificate['layouts']} layouts; a false claim passes with a chance of at most 2^-64")


if __name__ == "__main__":
    main()
