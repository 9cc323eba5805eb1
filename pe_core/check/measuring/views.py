"""One way to look at a table (upright, transposed, or as angles), with its rounding and scale."""

import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pe_core.arguments import Array
from pe_core.check.measuring import precision
from pe_core.check.measuring.precision import FLOAT32, Precision
from pe_core.check.naming.layouts import Layout, all_layouts
from pe_core.check.reading.intent import MAX_WIDTH, Intent

SAMPLED_ROWS = 28  # spread geometrically: early rows tell a frequency roughly, later ones refine it
FITTED_ROWS = 200  # of one column, to fit a wave to
FEWEST_ROWS = 6  # a wave has four unknowns, and two more cells test it
ARC = 20  # times the rounding: a shorter arc fits circles of any size
FASTEST = 0.5  # radians per row; a first column slower than this is not the fastest pair
WAVE_FIT = 0.02  # of the amplitude: the most that a fitted wave may miss, above bfloat16's rounding
NO_OFFSET, NO_SCALE = 0.01, 0.005  # a fitted offset or change of amplitude below this is its error
PRODUCT_FIT = 0.03  # of an angle from position * frequency, after three roundings to 16 bits


class Wave(NamedTuple):
    """offset + amplitude * sin(frequency * row + phase)"""

    frequency: float
    phase: float
    amplitude: float
    offset: float


class View:
    """`table` is (n_pos, d_model), and is never copied whole.

    Its `form` is "table", "cos and sin" side by side, or "angles".
    """

    def __init__(self, table: Array, meant: Intent, form: str, transposed: bool = False) -> None:
        self.table, self.meant, self.form, self.transposed = table, meant, form, transposed
        self.n_pos, self.width = table.shape
        self.angles = form == "angles"
        self.is_list = self.angles and self.n_pos == 1  # of frequencies: the angles of one step
        # Arrays side by side may each have been printed in its own way.
        size = self.width // 2 if form == "cos and sin" else self.width
        parts = [slice(start, start + size) for start in range(0, self.width, size)]
        self.arrays = [(part, precision.infer(table[:, part])) for part in parts]
        self.precision = Precision(*np.max([kept for _, kept in self.arrays], axis=0).tolist())
        self._choose(np.flatnonzero(table.any(axis=1)))
        self.is_usable = 2 <= self.width <= MAX_WIDTH and len(self.filled) > 0

    def _choose(self, filled: Array) -> None:
        self.filled = filled  # the rows that are not padding, which is all zeros
        spread = np.geomspace(1, len(filled) or 1, SAMPLED_ROWS)
        self.picks = np.unique(spread.round()).astype(int) - 1
        self.sample = filled[self.picks] if len(filled) else filled

    @cached_property
    def layouts(self) -> list[Layout]:
        """Return what these columns may hold, right layouts first."""
        width, shape = self.width, self.meant.shape
        if self.meant.corner and shape:
            whole = max(shape) if self.n_pos == 1 == min(shape) else shape[1]
            width = min(max(width, whole * len(self.arrays)), 2 * MAX_WIDTH)
        found = all_layouts(self.form, width, self.width) if self.is_usable else []
        return [each for each in found if self.meant.kind != "rope" or each.spacing == "paper"]

    @property
    def right_layouts(self) -> list[Layout]:
        return [each for each in self.layouts if not each.mistake]

    def as_given(self) -> View:
        """Return this view with no row taken for padding, and no amplitude or offset taken off."""
        view = copy.copy(self)
        view._choose(np.arange(self.n_pos))
        view.level = 0.0, 1.0
        return view

    @property
    def offset(self) -> float:
        return self.level[0]

    @property
    def amplitude(self) -> float:
        return self.level[1]

    @property
    def is_plain(self) -> bool:
        return self.level == (0, 1)

    def values(self, rows: Array | slice) -> Array:
        """Return some rows, with the amplitude and offset taken off."""
        raw = precision.as_floats(self.table[rows])
        return raw if self.is_plain else (raw - self.offset) / self.amplitude

    def slack(self, values: Array, kept: Precision | None = None) -> Array:
        """Return how far rounding, by default the coarsest here, may have moved those values."""
        kept = kept or self.precision
        if self.is_plain:
            return kept.slack(values) + (1e-12 if self.angles else 3 * FLOAT32)
        # Scaling rounds once more, and the level is itself a measurement.
        size = np.array(abs(self.offset) + self.amplitude * 1.001)
        level = kept.slack(size) * (np.ones(values.shape) if self.offset else values)
        own = kept.slack(values * self.amplitude + self.offset)
        return np.maximum(2 * own, own + np.abs(level)) / self.amplitude + 3 * FLOAT32

    def beyond_rounding(self, error: Array, values: Array) -> Array:
        """Return where the errors of some whole rows are more than their own array's rounding."""
        beyond = error > 0
        for part, kept in self.arrays if beyond.any() else ():
            some = beyond[:, part]
            some[some] = error[:, part][some] > self.slack(values[:, part][some], kept)
        return beyond

    def wave(self, column: int) -> Wave | None:
        """Fit a wave to the top of a column, assuming only that the rows are evenly spaced."""
        cells = precision.as_floats(self.table[self.filled[0] :, column][:FITTED_ROWS])
        if len(cells) < FEWEST_ROWS:
            return None
        # In any wave, a cell's two neighbours add up to 2 cos(frequency) times it, plus a constant.
        ones = np.ones(len(cells))
        twice = _least_squares([cells[1:-1], ones[2:]], cells[2:] + cells[:-2])[0]
        angle = np.arccos(np.clip(twice / 2, -1, 1)) * np.arange(len(cells))
        waves = [np.sin(angle), np.cos(angle), ones]
        sine, cosine, offset = weights = _least_squares(waves, cells)
        amplitude = np.hypot(sine, cosine)
        if angle[-1] < 3 or not np.abs(weights @ waves - cells).max() < WAVE_FIT * amplitude:
            return None
        return Wave(angle[1], np.arctan2(cosine, sine), amplitude, offset)

    @cached_property
    def level(self) -> tuple[float, float]:
        """Measure the offset and amplitude: pairs of columns draw a circle."""
        if self.angles or not self.is_usable:
            return 0, 1
        values = precision.as_floats(self.table[self.sample])
        slack = float(self.precision.slack(np.abs(values).max())) + 3 * FLOAT32
        half = self.width // 2
        pairings = [
            (values[:, 0 : 2 * half : 2].ravel(), values[:, 1::2].ravel()),
            (values[:, :half].ravel(), values[:, half : 2 * half].ravel()),
            (values[:, :half].ravel(), values[:, self.width - half :].ravel()),
        ]
        if any(np.median(np.abs(np.hypot(*xy) - 1)) < slack for xy in pairings):
            return 0, 1
        for x, y in pairings if values.size >= 2 * FEWEST_ROWS else []:
            centre = _least_squares([2 * (x + y), np.ones(len(x))], x**2 + y**2)[0]
            for offset in (0, centre):
                radii = np.hypot(x - offset, y - offset)
                if np.ptp(radii) < min(4 * slack, radii.mean() / 5) and np.ptp(x) > ARC * slack:
                    return float(offset), float(radii.mean())
        fastest = self.wave(0)  # with no pairs, as in a cache of cosines
        if fastest is None or fastest.frequency < FASTEST:
            return 0, 1
        offset = fastest.offset if abs(fastest.offset) > NO_OFFSET * fastest.amplitude else 0
        is_plain = not offset and abs(fastest.amplitude - 1) < max(2 * slack, NO_SCALE)
        return (0, 1) if is_plain else (float(offset), float(fastest.amplitude))


def every(upright: View, *, either_way: bool) -> list[View]:
    """Return the views of a table that may show waves: as angles, as it is, and transposed."""
    table, meant, found = upright.table, upright.meant, [upright]
    if upright.form == "table" and upright.is_usable and _is_angles(upright):
        found.insert(0, View(table, meant, "angles"))
    if upright.form == "table" and either_way and upright.n_pos > 1:
        found.append(View(table.T, meant, "table", transposed=True))
    return [each for each in found if each.is_usable]


def _is_angles(view: View) -> bool:
    """Say whether each row is a multiple of one list of frequencies, all of one sign."""
    values = precision.as_floats(view.table[view.sample])
    top = values[np.abs(values[:, 0]).argmax()]
    if not values[:, 0].all() or (top * top[0] < 0).any():
        return False
    if len(values) == 1:
        return top[0] > 0 and (top[0] >= top[1:].max() or top[0] == 1)
    error = np.abs(values - np.outer(values[:, 0], top / top[0]))
    is_product = (error <= PRODUCT_FIT * np.abs(values) + 4 * view.precision.decimal).all()
    return bool(is_product and np.ptp(values[:, 0]))


def _least_squares(terms: list[Array], target: Array) -> Array:
    return np.linalg.lstsq(np.transpose(terms), target)[0]
