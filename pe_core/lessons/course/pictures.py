"""The ideas that no lesson draws: a matrix times a vector, and a few named numbers."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from pe_core.arguments import Array
from pe_core.figures.canvas import Canvas, box, faded, number
from pe_core.figures.digits import products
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
        line = f"{side} row: {working} ≈ <b>{number(new[row], 2)}</b>"
        sheet.text(180 + 292j + 22j * row, line, size=13)
    return sheet.figure()


def bars(
    title: str, totals: Mapping[str, float], marked: Collection[str], reach: Array
) -> tuple[Figure, str]:
    """Return a bar for each named number, and the same in words. The scale covers `reach`."""
    sheet = Canvas(height=40 + 36 * len(totals))
    sheet.text(180 + 12j, f"<b>{title}</b>", size=14)
    low, high = min(reach.min(), 0), max(reach.max(), 0)
    left = 16 + 7 * max(map(len, totals))
    scale = (310 - left) / (high - low)
    zero = left + 8 - low * scale
    for row, (name, total) in enumerate(totals.items()):
        colour, middle = FIRST if name in marked else MUTED, 50j + 36j * row
        sheet.fill(box(zero + middle - 12j, total * scale + 24j), faded(colour, 0.8))
        sheet.text(left + middle, f"<b>{name}</b>", colour, 13, "end")
        sheet.text(zero + max(total, 0) * scale + 3 + middle, number(total), anchor="start")
    sheet.line(zero + 1j * np.array([32, sheet.height - 6]), MUTED)
    said = ", ".join(f"{name}: {number(total)}" for name, total in totals.items())
    return sheet.figure(), f"{title}. {said}."
