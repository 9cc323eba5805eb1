"""One way to look at a table (upright, transposed, or as angles), with its rounding and scale."""

from typing import NamedTuple

import numpy as np

from pe_core.arguments import Array
from pe_core.check.measuring import precision
from pe_core.check.measuring.precision import FLOAT32
from pe_core.check.reading.intent import MAX_WIDTH


class Wave(NamedTuple):
    """offset + amplitude * sin(frequency * row + phase)"""

    frequency: float
    phase: float
    amplitude: float
    offset: float


class View:
    """`table` is (n_pos, d_model), of waves or else of their angles. It is never copied whole."""

    def __init__(self, table: Array, *, angles: bool = False, transposed: bool = False) -> None:
        self.table, self.angles, self.transposed = table, angles, transposed
        self.n_pos, self.width = table.shape
        self.precision = precision.infer(table)
        self.filled = np.flatnonzero(table.any(axis=1))  # the rows that are not all zeros
        # Early rows tell a frequency roughly, and each later one refines it.
        self.picks = (
            np.unique(np.geomspace(1, max(len(self.filled), 1), 28).round().astype(int)) - 1
        )
        self.sample = self.filled[self.picks] if len(self.filled) else self.filled
        self.offset, self.amplitude = 0.0, 1.0
        if not angles and len(self.filled) and self.width <= MAX_WIDTH:
            self.offset, self.amplitude = self._level()

    @property
    def is_plain(self) -> bool:
        return (self.offset, self.amplitude) == (0, 1)

    def values(self, rows: Array | slice) -> Array:
        """Return some rows, with the amplitude and offset taken off."""
        raw = precision.as_floats(self.table[rows])
        return raw if self.is_plain else (raw - self.offset) / self.amplitude

    def slack(self, values: Array) -> Array:
        """Return how far rounding may have moved each of those values."""
        if self.is_plain:
            return self.precision.slack(values) + (1e-12 if self.angles else 3 * FLOAT32)
        # Scaling rounds once more, and the level is itself a measurement.
        size = np.array(abs(self.offset) + self.amplitude * 1.001)
        level = self.precision.slack(size) * (np.ones(values.shape) if self.offset else values)
        own = self.precision.slack(values * self.amplitude + self.offset)
        return np.maximum(2 * own, own + np.abs(level)) / self.amplitude + 3 * FLOAT32

    def wave(self, column: int) -> Wave | None:
        """Fit a wave to the top of a column, assuming only that the rows are evenly spaced."""
        cells = precision.as_floats(self.table[self.filled[0] :, column][:200])
        if len(cells) < 6:
            return None
        # In any wave, a cell's two neighbours add up to 2 cos(frequency) times it, plus a constant.
        ones = np.ones(len(cells))
        twice = _least_squares([cells[1:-1], ones[2:]], cells[2:] + cells[:-2])[0]
        angle = np.arccos(np.clip(twice / 2, -1, 1)) * np.arange(len(cells))
        waves = [np.sin(angle), np.cos(angle), ones]
        sine, cosine, offset = weights = _least_squares(waves, cells)
        amplitude = np.hypot(sine, cosine)
        if angle[-1] < 3 or not np.abs(weights @ waves - cells).max() < 0.02 * amplitude:
            return None
        return Wave(angle[1], np.arctan2(cosine, sine), amplitude, offset)

    def _level(self) -> tuple[float, float]:
        """Measure the offset and amplitude: pairs of columns draw a circle."""
        values = self.values(self.sample)
        slack = float(self.slack(np.abs(values).max()))
        half = self.width // 2
        pairings = [
            (values[:, 0 : 2 * half : 2].ravel(), values[:, 1::2].ravel()),
            (values[:, :half].ravel(), values[:, half : 2 * half].ravel()),
            (values[:, :half].ravel(), values[:, self.width - half :].ravel()),
        ]
        if not half or any(np.median(np.abs(np.hypot(*xy) - 1)) < slack for xy in pairings):
            return 0, 1
        for x, y in pairings if values.size >= 12 else []:
            centre = _least_squares([2 * (x + y), np.ones(len(x))], x**2 + y**2)[0]
            for offset in (0, centre):
                radii = np.hypot(x - offset, y - offset)
                if np.ptp(radii) < min(4 * slack, radii.mean() / 5) and np.ptp(x) > 20 * slack:
                    return float(offset), float(radii.mean())
        fastest = self.wave(0)  # with no pairs, as in a cache of cosines
        if fastest is None or fastest.frequency < 0.5:
            return 0, 1
        offset = fastest.offset if abs(fastest.offset) > 0.01 * fastest.amplitude else 0
        is_plain = not offset and abs(fastest.amplitude - 1) < max(2 * slack, 0.005)
        return (0, 1) if is_plain else (float(offset), float(fastest.amplitude))


def _least_squares(terms: list[Array], target: Array) -> Array:
    return np.linalg.lstsq(np.transpose(terms), target)[0]
