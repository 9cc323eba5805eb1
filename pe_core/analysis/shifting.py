"""Putting the shift identity to the test."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pe_core import sinusoidal
from pe_core.arguments import Array


class Shift(NamedTuple):
    rotated: Array  # M @ PE(pos)
    direct: Array  # PE(pos + offset)
    error: float  # the largest difference between them


def shift(
    pos: float, offset: float, d_model: int, *, base: float = 10_000, textbook: bool = False
) -> Shift:
    """Move a row on with the matrix, and by encoding afresh.

    `textbook` uses the blocks [[cos, -sin], [sin, cos]], which here turn the wrong way.

    >>> shift(20, 10, 64).error < 1e-12
    True
    """
    here, direct = sinusoidal.encode([pos, pos + offset], d_model, base=base)
    matrix = sinusoidal.shift_matrix(offset, d_model, base=base)
    rotated = (matrix.T if textbook else matrix) @ here
    return Shift(rotated, direct, float(abs(rotated - direct).max()))


def blocks_of(pairs: Array, offset: float, d_model: int, *, base: float) -> tuple[Array, Array]:
    """Return these pairs' columns, and M at those rows and columns, with NaN outside the blocks."""
    columns = (2 * pairs[:, None] + [0, 1]).ravel()
    part = sinusoidal.shift_matrix(offset, d_model, base=base)[np.ix_(columns, columns)]
    return columns, np.where(columns[:, None] // 2 == columns // 2, part, np.nan)


def sines_ahead(positions: Array, offset: float) -> tuple[Array, Array, Array]:
    """Return pair 0's sine here, as the block predicts it `offset` later, and as it then is."""
    here = sinusoidal.encode(positions, 2)
    predicted = here @ sinusoidal.shift_matrix(offset, 2)[0]
    return here[:, 0], predicted, np.sin(positions + offset)


def sine_factors(positions: ArrayLike, offset: float) -> Array:
    """Return what sin(pos) must be multiplied by to give sin(pos + offset).

    >>> sine_factors([1, 2, 3], 1).round(2).tolist()
    [1.08, 0.16, -5.36]
    """
    return np.sin(np.add(positions, offset)) / np.sin(positions)
