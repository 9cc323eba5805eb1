"""The picture of the shift matrix's blocks, which the Explorer and the Rotation lesson share."""

import numpy as np

from pe_core.arguments import Array
from pe_core.figures.canvas import Canvas, box
from pe_core.figures.style import MUTED, Figure

CELL = 33  # pixels, which hold a number such as −0.84


def block_diagonal(pairs: Array, blocks: Array, *, title: str) -> Figure:
    """Return the shift matrix's `blocks`, (n_pairs, 2, 2), each named after one of `pairs`."""
    n_pairs, side = len(pairs), 2 * CELL * len(pairs)
    matrix, diagonal = np.full((n_pairs, 2, n_pairs, 2), np.nan), np.arange(n_pairs)
    matrix[diagonal, :, diagonal] = blocks
    canvas = Canvas(side + 2, side + 2)
    canvas.cells(1 + 1j, CELL * (1 + 1j), matrix.reshape(2 * n_pairs, -1), 2)
    canvas.line(box(1 + 1j, side * (1 + 1j)), MUTED, 0.8)
    if n_pairs > 1:
        for i, pair in enumerate(pairs):
            beside, anchor = (CELL + 6, "start") if i + 1 < n_pairs else (-CELL - 4, "end")
            canvas.text((2 * i + 1) * CELL * (1 + 1j) + beside, f"pair {pair}", anchor=anchor)
    return canvas.figure(title)
