"""One block of the shift matrix at work, and where a shifted row lands."""

import math
from typing import NamedTuple

import numpy as np

from pe_core import sinusoidal, tables
from pe_core.analysis import consecutive
from pe_core.arguments import Array

REACH = 40  # rows searched on each side
MIRROR = 355  # 113 half turns, to within 0.00004 radians
ALIKE = 0.02  # two sines that are this close cannot be told apart in a picture


class Step(NamedTuple):
    speed: float
    start: float  # the angle a
    turn: float  # the angle t
    block: Array
    before: Array  # (sin, cos)
    after: Array


def step(pos: int, offset: int, pair: int, d_model: int, *, base: float) -> Step:
    """Move one pair on by `offset`, with its block of the matrix."""
    speed = sinusoidal.frequencies(d_model, base=base)[pair]
    block = sinusoidal.shift_blocks(offset, d_model, base=base)[pair]
    before = sinusoidal.encode(pos, d_model, base=base)[2 * pair : 2 * pair + 2]
    return Step(speed, pos * speed, offset * speed, block, before, block @ before)


def corner(offset: int, size: int, d_model: int, *, base: float) -> tables.Table:
    """Return the first `size` rows and columns of the shift matrix, to draw and to take away."""
    return tables.Table(
        f"The first {size} rows and columns of the matrix for offset {offset:,}",
        size**2,
        lambda: sinusoidal.shift_matrix(offset, d_model, base=base)[:size, :size],
        "from pe_core import sinusoidal\n"
        f"table = sinusoidal.shift_matrix({offset}, {d_model}, base={base})[:{size}, :{size}]",
        filename=f"shift_matrix_offset{offset}_d{d_model}_base{base:.15g}",
    )


class Landing(NamedTuple):
    rotated: Array  # M @ PE(pos)
    direct: Array  # PE(pos + offset)
    offset: int  # of the row that the product is meant to be, or its mirror image
    offsets: Array  # of the rows searched
    distances: Array  # from the product to each of them

    @property
    def error(self) -> float:
        """The largest difference between the product and the wanted row."""
        return float(abs(self.rotated - self.direct).max())

    @property
    def decimals(self) -> int:
        """To how many decimal places the product agrees with the wanted row."""
        return int(-math.log10(max(2 * self.error, 1e-15)))


def landing(pos: int, offset: int, d_model: int, *, base: float, textbook: bool) -> Landing:
    """Multiply a row by the matrix, and measure how far the product is from the rows near it.

    `textbook` uses the blocks [[cos, -sin], [sin, cos]], which here turn the wrong way.
    """
    here, direct = sinusoidal.encode([pos, pos + offset], d_model, base=base)
    matrix = sinusoidal.shift_matrix(offset, d_model, base=base)
    rotated = (matrix.T if textbook else matrix) @ here
    moved = -offset if textbook else offset
    offsets = np.arange(-REACH, REACH + 1) + (0 if abs(moved) <= REACH else moved)
    rows = consecutive.encode(pos + int(offsets[0]), len(offsets), d_model, base=base)
    return Landing(rotated, direct, moved, offsets, np.linalg.norm(rows - rotated, axis=1))


def twins(pos: int, offset: int) -> tuple[Array, Array]:
    """Return two positions with the same sine in pair 0, now and `offset` later, and their sines.

    Each is (now or later, which twin).

    >>> positions, sines = twins(1, 1)
    >>> positions.tolist(), sines.round(2).tolist()
    ([[1, 354], [2, 355]], [[0.84, 0.84], [0.91, -0.0]])
    """
    positions = np.add.outer([0, offset], [pos, MIRROR - pos])
    return positions, np.sin(positions)


def sine_factor(pos: int) -> float:
    """Return what sin(pos) must be multiplied by to give sin(pos + 1).

    >>> [round(sine_factor(pos), 2) for pos in (1, 2, 3)]
    [1.08, 0.16, -5.36]
    """
    return math.sin(pos + 1) / math.sin(pos)
