"""The ideas that no lesson draws: a matrix times a vector, and a vector's length."""

import math
from collections.abc import Sequence

import numpy as np

from pe_core.arguments import Array
from pe_core.figures.canvas import Canvas, box, faded, number
from pe_core.figures.digits import products, rounded
from pe_core.figures.style import FIRST, MUTED, SECOND, Figure

CENTRE, RADIUS = 180 + 106j, 82
CELL = 48 + 26j


def times(matrix: Array, old: Array, names: Sequence[str], wanted: Array | None = None) -> Figure:
    """Return a hand before and after a matrix, above the arithmetic. `names` label the hands."""
    sheet = Canvas()
    new = matrix @ old
    sheet.dial(CENTRE, RADIUS)
    hands = [(old, FIRST), (new, SECOND), *([] if wanted is None else [(wanted, MUTED)])]
    for row, ((tip, colour), name) in enumerate(zip(hands, names, strict=True)):
        point = CENTRE + RADIUS * complex(tip[0], -tip[1])
        if colour == MUTED:
            sheet.line([CENTRE, point], MUTED, 2, "dash")
        else:
            sheet.hand(CENTRE, point, colour)
        sheet.text(2 + 10j + 18j * row, f"<b>{name}</b>", colour, 13, "start")
    columns = [(40, matrix, "matrix", MUTED), (172, old, "old", FIRST), (260, new, "new", SECOND)]
    for left, values, name, colour in columns:
        table = values.reshape(2, -1)
        size = table.shape[1] * CELL.real + 2j * CELL.imag
        sheet.cells(left + 218j, CELL, table, 2, limit=1.5)
        sheet.line(box(left + 218j, size), colour, 1.5)
        sheet.text(left + size.real / 2 + 207j, f"<b>{name}</b>", colour, 13)
    sheet.text([154 + 244j, 240 + 244j], ["×", "="], size=18)
    for row, side in enumerate(("Top", "Bottom")):
        working = products(matrix[row].round(2), old.round(2))
        line = f"{side} row: {working} = <b>{number(new[row], 2)}</b>"
        sheet.text(180 + 292j + 22j * row, line, size=13)
    return sheet.figure()


def length(right: int, up: int, most: int) -> Figure:
    """Return a vector of two numbers as an arrow on a grid, above the sum for its length."""
    sheet, origin, unit = Canvas(), 70 + 258j, 240 / most
    steps = unit * np.arange(most + 1)[:, None]
    sheet.line(origin + steps + [0, -240j], faded(MUTED, 0.3))
    sheet.line(origin - 1j * steps + [0, 240], faded(MUTED, 0.3))
    corner, tip = origin + unit * right, origin + unit * complex(right, -up)
    sheet.line([origin, corner, tip], SECOND, 2.5, "dash")
    sheet.arrow(np.array([origin, tip]), FIRST, 3.5)
    sheet.text((origin + corner) / 2 + 14j, f"<b>{right} right</b>", SECOND, 14)
    sheet.text((corner + tip) / 2 + 4, f"<b>{up} up</b>", SECOND, 14, "start")
    found = f"√({right}² + {up}²) = √{right**2 + up**2} = {rounded(math.hypot(right, up))}"
    sheet.text(180 + 308j, f"<b>length = {found}</b>", FIRST, 16)
    return sheet.figure()


def word_matches(words: Sequence[str], totals: Array) -> Figure:
    """Return a bar for each word's dot product with one sum."""
    sheet = Canvas(height=270)
    sheet.text(180 + 12j, f"<b>Dot product of (“{words[0]}” + a row) with each word</b>", size=14)
    low, high = min(totals.min(), 0), max(totals.max(), 0)
    scale = 220 / (high - low)
    zero = 66 - low * scale
    for row, (word, total) in enumerate(zip(words, totals, strict=True)):
        colour, top = MUTED if row else FIRST, 38j + 38j * row
        sheet.fill(box(zero + top, total * scale + 26j), faded(colour, 0.8))
        sheet.text(56 + top + 13j, f"<b>{word}</b>", colour, 14, "end")
        sheet.text(
            zero + max(total, 0) * scale + 3 + top + 13j, number(total), size=13, anchor="start"
        )
    sheet.line(zero + np.array([32j, 260j]), MUTED)
    return sheet.figure()
