"""Measure a table, (n_pos, d_model), that has no formula: its cosines, components and spectrum."""

from typing import NamedTuple

import numpy as np

from pe_core import arguments
from pe_core.arguments import Array


def busiest_columns(table: Array) -> tuple[Array, Array]:
    """Return the columns, most variable first, and their running share of the variance.

    >>> [part.tolist() for part in busiest_columns(np.array([[0, 0], [2, 6]]))]
    [[1, 0], [0.9, 1.0]]
    """
    table = _rows(table)
    variance = table.var(axis=0)
    order = np.argsort(-variance)
    return order, variance[order].cumsum() / variance.sum()


def lengths(table: Array) -> Array:
    """Return the length of each row: (n_pos,)."""
    return np.linalg.norm(arguments.shaped("table", table, "...", "d_model"), axis=-1)


def cosines(table: Array, rows: int | slice = slice(None), *, centred: bool = False) -> Array:
    """Return the cosine between `rows` and every row: (n_pos, n_pos), or (n_pos,) for one row.

    `centred` first takes away the mean row, which says nothing about position.
    With a slice of rows, `table` may be a stack of tables.

    >>> cosines(np.array([[3, 4], [5, 0]]), 0).tolist()
    [1.0, 0.6]
    """
    table = arguments.shaped("table", table, "...", "n_pos", "d_model")
    if not isinstance(rows, slice):
        arguments.index("rows", rows, table.shape[-2])
    arguments.one_of("centred", centred, (True, False))
    if centred:
        table = table - table.mean(axis=-2, keepdims=True)
    unit = table / np.maximum(np.sqrt(np.vecdot(table, table))[..., None], 1e-12)
    return unit[..., rows, :] @ unit.mT


class ByOffset(NamedTuple):
    """The cosine between rows p and p + offset over every p: (n_pos,) each, from offset 0."""

    mean: Array
    low: Array  # a tenth of the pairs lie below this
    high: Array  # and a tenth above this


def by_offset(table: Array) -> ByOffset:
    """Summarise each diagonal of the cosines. For a sinusoid, low and high are the mean.

    >>> by_offset(np.array([[1, 0], [1, 0], [0, 1]])).mean.tolist()
    [1.0, 0.5, 0.0]
    """
    every_pair = cosines(arguments.shaped("table", table, "n_pos", "d_model"))
    diagonals = (np.sort(every_pair.diagonal(offset)) for offset in range(len(table)))
    summaries = [(d.mean(), d[len(d) // 10], d[-1 - len(d) // 10]) for d in diagonals]
    return ByOffset(*np.transpose(summaries))


class Components(NamedTuple):
    """The directions along which the rows vary most, largest first."""

    path: Array  # (n_pos, 3): where each row lies along the first three
    share: Array  # (d_model,): the share of the variance in the first 1, 2, 3...


def components(table: Array) -> Components:
    """Return the principal components: the eigenvectors of the columns' covariance.

    >>> components(np.outer([0, 1, 5], [1, 2, 2])).path[:, 0].round(6).tolist()
    [6.0, 3.0, -9.0]
    """
    table = _rows(table)
    centred = table - table.mean(axis=0)
    variances, directions = np.linalg.eigh(centred.T @ centred)  # smallest first
    path = centred @ directions[:, :-4:-1]
    path *= np.where(path[len(path) // 8] < 0, -1, 1)  # the signs are free: fix them on one row
    return Components(path, variances[::-1].cumsum() / variances.sum())


def view(path: Array, degrees: float) -> Array:
    """Return a 3D path as seen after tilting it about its first axis: (n_pos, 2).

    At 0 degrees the second axis points up the page, and at 90 the third.

    >>> view(np.array([[1, 2, 3]]), 90).round(6).tolist()
    [[1.0, 3.0]]
    """
    path = arguments.shaped("path", path, "...", 3)
    tilt = np.radians(arguments.shaped("degrees", degrees))
    return path @ np.array([[1, 0], [0, np.cos(tilt)], [0, np.sin(tilt)]])


class Spectrum(NamedTuple):
    """The waves that fit 1, 2, 3... times into the table: (n_pos // 2,) each."""

    wavelengths: Array  # in positions
    share: Array  # of the variance

    def strongest(self, count: int) -> Spectrum:
        """Return the `count` waves with the largest shares, largest first."""
        arguments.whole("count", count)
        order = np.argsort(-self.share)[:count]
        return Spectrum(self.wavelengths[order], self.share[order])


def spectrum(table: Array) -> Spectrum:
    """Take each column's Fourier transform, and add up the power over the columns.

    A wave that does not fit a whole number of times spreads over its neighbours.

    >>> spectrum(np.array([[0], [1], [0], [-1]] * 2)).strongest(1).wavelengths.tolist()
    [4.0]
    """
    table = _rows(table)
    n_pos = len(table)
    cycles = np.arange(1, n_pos // 2 + 1)
    power = (np.abs(np.fft.rfft(table, axis=0)[cycles]) ** 2).sum(axis=1)
    power[2 * cycles == n_pos] /= 2  # every other wave also stands for its mirror image
    return Spectrum(n_pos / cycles, power / power.sum())


def _rows(table: Array) -> Array:
    """Require a table that has some variance to share out."""
    table = arguments.shaped("table", table, "n_pos", "d_model")
    if (table == table[0]).all():
        arguments.refuse("table", table, "rows that are not all the same")
    return table
