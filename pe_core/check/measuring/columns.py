"""Measure each column's frequency, once the rows' positions are known."""

from dataclasses import dataclass

import numpy as np

from pe_core.arguments import Array
from pe_core.check.measuring import spans
from pe_core.check.measuring.precision import FLOAT32
from pe_core.check.measuring.views import View
from pe_core.check.naming.layouts import Layout

PROBED = 16  # columns; if none of a much wider table's first ones is a wave, the rest are not tried
AT_ONCE = 1024  # columns, which bounds the memory
REACH = 0.7  # radians at the furthest row: under a quarter turn, so that one wave alone is near
HOPELESS = 0.9  # the share of columns that fit no wave, past which nothing can be named


@dataclass(frozen=True)
class Places:
    """The position of each filled row, and how far off it may be."""

    positions: Array
    margin: Array

    @classmethod
    def exactly(cls, positions: Array) -> Places:
        return cls(positions.astype(float), np.zeros(len(positions)))


@dataclass(frozen=True)
class Columns:
    """The span of each column's frequency, as a sine and as a cosine: (2, d_model), or NaN."""

    view: View
    places: Places
    low: Array
    high: Array
    unit: float  # of the arithmetic that was allowed for

    def under(self, layout: Layout) -> tuple[Array, Array]:
        """Return each column's span as the wave that a layout puts there."""
        low, high = (np.where(layout.is_cosine, end[1], end[0]) for end in (self.low, self.high))
        return np.where(layout.pair < 0, np.nan, low), np.where(layout.pair < 0, np.nan, high)


def angle_error(frequencies: Array, unit: float = FLOAT32) -> Array:
    """Return the share of an angle that arithmetic may cost.

    That is a few roundings of the angle, and a few more of the logarithm of the frequency, which
    exp() magnifies.
    """
    return unit * (2 + 2 * np.abs(np.log(np.clip(frequencies, 1e-12, 1e12))))


def measure(
    view: View, places: Places, *, near: Array | None = None, unit: float = FLOAT32
) -> Columns | None:
    """Return the slowest wave that fits each column, or one `near` a frequency; None if few do."""
    values = view.values(view.sample).T
    slack = np.vstack([view.slack(values[part], kept) for part, kept in view.arrays])
    positions = places.positions[view.picks]
    share = 2 * unit + places.margin[view.picks] / np.maximum(np.abs(positions), 1e-9)

    def solve(part: Array | slice, start: Array | float, stop: Array | float) -> Array:
        cells = values[part], slack[part]
        both = [
            spans.solve(*cells, is_cosine, positions, error=share, start=start, stop=stop)
            for is_cosine in (False, True)
        ]
        return np.swapaxes(both, 0, 1)  # (low and high, sine and cosine, column)

    if view.angles:
        row = np.abs(positions).argmax()
        middle = values[:, row] / positions[row]
        room = slack[:, row] / abs(positions[row]) + share[row] * np.abs(middle)
        ends = np.array([[np.maximum(middle - room, 0)] * 2, [middle + room] * 2])
    elif near is None:
        if view.width > 4 * PROBED and np.isnan(solve(slice(PROBED), 0, spans.TURN)).all():
            return None
        parts = (slice(first, first + AT_ONCE) for first in range(0, view.width, AT_ONCE))
        ends = np.concatenate([solve(part, 0, spans.TURN) for part in parts], axis=-1)
    else:
        reach = REACH / max(np.abs(positions).max(), 1e-9) + near * angle_error(near, unit)
        ends = solve(slice(None), np.maximum(near - reach, 0), near + reach)
        slower = np.isnan(ends[0]).all(axis=0)  # a stretched pair
        if slower.any():
            ends[..., slower] = solve(slower, 0, near[slower])
    low, high = ends
    if np.isnan(low).all(axis=0).mean() > HOPELESS:
        return None
    low, high = low / (1 + angle_error(low, unit)), high * (1 + angle_error(high, unit))
    return Columns(view, places, low, high, unit)
