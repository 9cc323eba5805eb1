"""The formula one number and one column at a time, and the rounds of the clock game."""

import math
from typing import NamedTuple

import numpy as np

from pe_core import sinusoidal
from pe_core.analysis import hands
from pe_core.arguments import Array

Rows = list[list[float]]


def encode_with_loops(n_pos: int, d_model: int, base: float) -> Rows:
    table = []
    for pos in range(n_pos):
        row = []
        for i in range(d_model // 2):  # i counts pairs
            angle = pos / base ** (2 * i / d_model)
            row += [math.sin(angle), math.cos(angle)]
        table.append(row)
    return table


class Cell(NamedTuple):
    function: str  # "sin" or "cos"
    pair: int
    angle: float
    value: float


def cell(pos: int, column: int, d_model: int, *, base: float, layout: str = "interleaved") -> Cell:
    """Return the steps behind one cell of the table.

    >>> cell(0, 3, 8, base=100)
    Cell(function='cos', pair=1, angle=0.0, value=1.0)
    """
    sines, cosines = (range(d_model)[part] for part in sinusoidal.columns(d_model, layout=layout))
    function, pair = (
        ("sin", sines.index(column)) if column in sines else ("cos", cosines.index(column))
    )
    angle = sinusoidal.angles(pos, d_model, base=base)[pair]
    value = sinusoidal.encode(pos, d_model, base=base, layout=layout)[column]
    return Cell(function, pair, float(angle), float(value))


def wave(cell: Cell, shown: range, d_model: int, *, base: float) -> tuple[Array, Array]:
    """Return positions a quarter apart, and the value of a cell's column at each."""
    positions = np.arange(4 * shown[0], 4 * shown[-1] + 1) / 4
    angles = positions * sinusoidal.frequencies(d_model, base=base)[cell.pair]
    return positions, np.sin(angles) if cell.function == "sin" else np.cos(angles)


def game_secret(number: int) -> int:
    """Return the position in round 1, 2, 3... None comes again until each has had its round."""
    unused = list(hands.GAME_SECRETS)
    for seed in range(number - (number - 1) % len(unused), number + 1):
        drawn = hands.game(seed)[0]
        pos = drawn if drawn in unused else unused[drawn % len(unused)]
        unused.remove(pos)
    return pos
