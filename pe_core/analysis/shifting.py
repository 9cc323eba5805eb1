"""Check that the shift matrix takes a row to a later one."""

from typing import NamedTuple

import numpy as np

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
    part = np.full((len(pairs), 2, len(pairs), 2), np.nan)
    diagonal = np.arange(len(pairs))
    part[diagonal, :, diagonal] = sinusoidal.shift_blocks(offset, d_model, base=base)[pairs]
    return columns, part.reshape(len(columns), -1)
