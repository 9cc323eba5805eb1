"""Score any table of positions, (n_pos, d_model), against what we ask of an encoding.

Each score is a measurement of the rows given, and says nothing of rows beyond them.
The pass marks are this project's choice, so every score states its own.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pe_core import arguments
from pe_core.arguments import Array

_FINDINGS = {
    "bounded": ("Values stay from −1 to 1.", "Position {0} reaches a size of {value:.4g}."),
    "distinct": ("No two positions collide.", "Positions {0} and {1} collide."),
    "smooth": ("Neighbours are alike.", "It jumps from position {0} to {1}."),
    "independent of length": (
        "A longer text keeps these rows.",
        "A longer text moves values by {value:.2g}.",
    ),
    "shift is linear": (
        "One matrix takes each row to the next.",
        "No matrix takes each row to the next.",
    ),
}


@dataclass(frozen=True)
class Score:
    """One requirement, measured. `passed` is None where these rows cannot tell."""

    name: str
    value: float | None
    passed: bool | None
    evidence: str  # what was measured, in a sentence
    pass_mark: str
    rows: tuple[int, ...] = ()  # the positions that the evidence is about

    @property
    def finding(self) -> str:
        """The verdict in a few plain words."""
        if self.passed is None:
            return self.evidence
        good, bad = _FINDINGS[self.name]
        return good if self.passed else bad.format(*self.rows, value=self.value)


def measure(table: ArrayLike, *, longer: ArrayLike | None = None) -> list[Score]:
    """Return the five scores. `longer` is the same design made for a longer sequence.

    Time and memory grow with n_pos squared.

    >>> [score.name for score in measure([[0], [1], [2], [3], [4]]) if score.passed is False]
    ['bounded', 'shift is linear']
    """
    rows = arguments.finite("table", table)
    if rows.ndim != 2 or not rows.size:
        arguments.refuse("table", rows.shape, "of shape (n_pos, d_model)")
    # Three scores are ratios, so rescale and round tiny values to 0: nothing can overflow.
    scaled = rows / (np.abs(rows).max() or 1)
    unit = scaled.round(30)
    return [
        bounded(rows),
        distinct(scaled),
        smooth(unit),
        independent_of_length(rows, longer),
        shift_is_linear(unit),
    ]


def bounded(table: Array) -> Score:
    """Measure the largest value, whatever its sign."""
    sizes = np.abs(table).max(axis=1)
    pos, largest = int(sizes.argmax()), float(sizes.max())
    evidence = f"The value furthest from zero is {largest:.4g} in size."
    return Score("bounded", largest, largest <= 1, evidence, "at most 1", (pos,))


def distinct(table: Array) -> Score:
    """Measure the distance between the two closest rows, in median steps to a neighbour."""
    name, mark = "distinct", "at least 0.25 of a step"
    if len(table) < 2:
        return Score(name, None, None, "It takes two rows to tell.", mark)
    a, b = _closest(table)
    gap = float(np.linalg.norm(table[a] - table[b]) / (np.median(steps(table)) or 1))
    evidence = f"The closest positions, {a} and {b}, are {gap:.2g} of a typical step apart."
    return Score(name, gap, gap >= 0.25, evidence, mark, (a, b))


def _closest(table: Array) -> tuple[int, int]:
    """Return the two closest rows. A tie goes to the smallest offset, then the earliest."""
    centred = table - table.mean(axis=0)
    lengths = np.vecdot(centred, centred)
    squared = -2 * centred @ centred.T  # |a - b|^2 = |a|^2 + |b|^2 - 2 a.b, for every a and b
    squared += lengths  # in place, since a new array of this size costs more than the sum
    squared += lengths[:, None]
    squared[np.tri(len(table), dtype=bool)] = np.inf
    # That is quick, but its rounding hides small distances. Measure those in doubt directly.
    in_doubt = np.flatnonzero(squared <= squared.min() + 1e-13 * lengths.max())
    a, b = np.divmod(in_doubt, len(table))
    offsets = (b - a).astype(np.min_scalar_type(len(table)))  # short integers sort in one pass
    tried = np.argsort(offsets, kind="stable")[: 4 * len(table)]  # a flat table has all in doubt
    a, b = a[tried], b[tried]
    apart = table[a]
    apart -= table[b]
    distances, noise = np.sqrt(np.vecdot(apart, apart)), 1e-12 * np.linalg.norm(table, axis=1)[b]
    best = np.argmax(distances - noise <= distances.min())
    return int(a[best]), int(b[best])


def smooth(table: Array) -> Score:
    """Measure the longest step to a neighbour, against the RMS distance between two rows."""
    name, mark = "smooth", "under 1"
    if len(table) < 3:
        return Score(name, None, None, "It takes three rows to tell.", mark)
    step = steps(table)
    pos = int(step.argmax())
    jump = float(step[pos] / (np.sqrt(2 * table.var(axis=0, ddof=1).sum()) or 1))
    evidence = (
        f"The longest step, from {pos} to {pos + 1}, is {jump:.2f} times "
        "the typical distance between any two positions."
    )
    return Score(name, jump, jump < 1, evidence, mark, (pos, pos + 1))


def independent_of_length(table: Array, longer: ArrayLike | None) -> Score:
    """Measure how far any value moves when the table is made for a longer sequence."""
    name, mark = "independent of length", "no change"
    if longer is None:
        return Score(name, None, None, "It takes tables of two lengths to tell.", mark)
    other = arguments.finite("longer", longer)
    if other.shape[1:] != table.shape[1:] or len(other) <= len(table):
        arguments.refuse("longer", other.shape, f"as wide as {table.shape}, with more rows")
    change = float(np.abs(other[: len(table)] - table).max())
    moved = f"values move by up to {change:.2g}" if change > 1e-9 else "no value moves"
    evidence = f"From {len(table):,} positions to {len(other):,}, {moved}."
    return Score(name, change, change <= 1e-9, evidence, mark)


def shift_is_linear(table: Array) -> Score:
    """Fit one matrix that takes each row to the next, and measure its miss on other rows.

    Every third step is held out, because a wide matrix can fit any few rows exactly.
    The miss is a share of the step: 1 is no better than standing still.
    """
    name, mark = "shift is linear", "a miss under 5% of a step"
    if len(table) < 4:
        return Score(name, None, None, "It takes four rows to tell.", mark)
    here, there = table[:-1], table[1:]
    held_out = np.arange(len(here)) % 3 == 1
    # Write each held-out row as a mix of fitted rows: a matrix takes it to the same mix of
    # their successors. This is least squares without the d_model x d_model matrix.
    mix, _, rank, _ = np.linalg.lstsq(here[~held_out].T, here[held_out].T)
    error = np.linalg.norm(mix.T @ there[~held_out] - there[held_out])
    miss = float(error / (np.linalg.norm(steps(table)[held_out]) or 1))
    if miss >= 0.05 and rank == len(mix):  # independent rows, so more of them might do it
        return Score(name, None, None, "Too few rows to pin down a matrix this wide.", mark)
    evidence = f"The best matrix misses rows that it was not fitted on by {miss:.0%} of a step."
    return Score(name, miss, miss < 0.05, evidence, mark)


def steps(table: Array) -> Array:
    """Return the distance from each row to the next: (n_pos - 1,).

    >>> steps(np.array([[0, 0], [3, 4], [3, 5]])).tolist()
    [5.0, 1.0]
    """
    return np.linalg.norm(np.diff(table, axis=0), axis=1)
