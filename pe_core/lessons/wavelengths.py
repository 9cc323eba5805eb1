"""The formula one number at a time, as you would do it on paper."""

import math
from typing import NamedTuple

from pe_core import sinusoidal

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
