"""How well can one matrix move a table's rows on by an offset, when no formula gives the matrix?

`criteria.shift_is_linear` asks whether an exact matrix exists. A learned table is noisy and has
none, so here the fit is damped, and a shuffled table shows what fitting achieves by itself.
"""

import numpy as np

from pe_core import arguments
from pe_core.arguments import Array

OFFSETS = (1, 2, 4, 8, 16, 32, 64)
DAMPING = 1e-3  # ridge penalty, as a share of a row's mean squared length


def misses_in_gaps(table: Array) -> Array:
    """Fit on two starting positions in three, and score on the third: (n_offsets,)."""
    starts = _starts(table)
    return misses(table, starts[starts % 3 != 2], starts[starts % 3 == 2])


def misses_in_far_half(table: Array) -> Array:
    """Fit on the first half of the starting positions, and score on the second: (n_offsets,)."""
    return misses(table, *np.array_split(_starts(table), 2))


def _starts(table: Array) -> Array:
    """Keep clear of the first and last rows: in GPT-2 they are unlike all the rest."""
    if len(table) < 2 * max(OFFSETS):
        arguments.refuse("table", table.shape, f"at least {2 * max(OFFSETS)} rows long")
    return np.arange(1, len(table) - 1 - max(OFFSETS))


def misses(table: Array, fitted: Array, scored: Array) -> Array:
    """Fit a matrix on the positions `fitted`, and return its error on `scored`: (n_offsets,).

    The error is a share of the distance to go, so standing still scores 1.
    Write each scored row as a mix of the fitted rows: a matrix moves it by the same mix of
    their moves. That is ridge regression, with one solve for all the offsets.
    """
    known = table[fitted].astype(np.float64)  # float32 is too coarse to solve with
    overlaps = known @ known.T
    penalty = DAMPING * overlaps.diagonal().mean() * np.eye(len(known))
    mix = np.linalg.solve(overlaps + penalty, known @ table[scored].T).T.astype(np.float32)
    errors = []
    for offset in OFFSETS:
        moves = table[offset:] - table[:-offset]
        error = mix @ moves[fitted] - moves[scored]
        errors.append(np.linalg.norm(error) / np.linalg.norm(moves[scored]))
    return np.array(errors)


def shuffled(table: Array) -> Array:
    """Return the control: the same rows, with all but the first and last in a random order."""
    inner = np.random.default_rng(0).permutation(table[1:-1])
    return np.vstack([table[:1], inner, table[-1:]])
