"""A game as pixels, for the environments' `render_mode="rgb_array"`."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

#: A cell's side in pixels. It is even, because video codecs refuse odd sizes.
_SIDE = 16
#: The digits 0 to 8, three dots wide and five high, each row an octal digit. A zero is left blank.
_DIGITS = ("00000", "26227", "71747", "71717", "55711", "74717", "74757", "71111", "75757")
_INKS = ("000000", "0b3fd0", "087f45", "c8140a", "1b1f80", "7a1410", "08777f", "111111", "596170")


def _faces() -> NDArray[np.uint8]:
    """A picture for each number, and last, where the index -1 finds it, for a hidden cell."""
    faces = np.full((len(_DIGITS) + 1, _SIDE, _SIDE, 3), 255, np.uint8)
    faces[:-1, 1:, 1:], faces[-1, 1:, 1:] = (232, 234, 238), (140, 149, 163)
    for face, digit, ink in zip(faces, _DIGITS, _INKS):
        dots = np.array([[int(row) & bit > 0 for bit in (4, 2, 1)] for row in digit])
        face[3:13, 5:11][dots.repeat(2, axis=0).repeat(2, axis=1)] = tuple(bytes.fromhex(ink))
    return faces


_FACES = _faces()


def pixels(tiles: NDArray[np.int8], is_hex: bool) -> NDArray[np.uint8]:
    """The H x W x 3 picture of an observation. Odd rows of hexagons lie half a cell to the right."""
    height, width = tiles.shape
    rows = _FACES[tiles].transpose(0, 2, 1, 3, 4).reshape(height, _SIDE, width * _SIDE, 3)
    if is_hex:
        rows = np.pad(rows, ((0, 0), (0, 0), (0, _SIDE // 2), (0, 0)), constant_values=255)
        rows[1::2] = np.roll(rows[1::2], _SIDE // 2, axis=2)
    return rows.reshape(height * _SIDE, -1, 3)
