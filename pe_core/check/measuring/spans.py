"""The one measurement: the span of x over which sin(x * rate) gives every one of some cells.

An angle is a position times a frequency. With positions as the rates, x is a column's frequency.
With frequencies as the rates, x is a row's position. Cells are rounded, so the answer is a span.
"""

import math
from typing import NamedTuple

import numpy as np

from pe_core.arguments import Array

TURN = 2 * np.pi
CHANCE = 0.3  # how often a span may hold a one-digit number by accident; a fifth of it per digit


class Span(NamedTuple):
    low: float
    high: float

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def inverse(self) -> Span:
        return Span(1 / self.high, 1 / self.low if self.low > 0 else math.inf)


def solve(
    values: Array,
    slack: Array,
    is_cosine: Array | bool,
    rates: Array,
    *,
    error: Array | float,
    start: Array | float = 0,
    stop: Array | float = np.inf,
    leaps: int = 60,
) -> tuple[Array, Array]:
    """Return the ends of the first span past `start`, for each row of (n, n_cells); or NaN.

    `error` is the share of its own size by which an angle may be off.

    >>> positions = np.arange(9)
    >>> cells = np.sin([0.3 * positions]).round(2)
    >>> np.round(solve(cells, 0.005, False, positions, error=0), 3).ravel().tolist()
    [0.299, 0.3]
    """
    # A cell's value says how far its angle is from the wave's crest.
    near = np.where(values - slack > 1, np.nan, np.arccos(np.clip(values + slack, -1, 1)))
    far = np.where(values + slack < -1, np.nan, np.arccos(np.clip(values - slack, -1, 1)))
    crest = np.where(is_cosine, 0, np.pi / 2)
    near, far, crest, rates, error = np.broadcast_arrays(near, far, crest, rates, error)
    start, stop = (np.broadcast_to(end, len(near)).astype(float) for end in (start, stop))
    with np.errstate(divide="ignore", invalid="ignore"):
        low = _leap(start, stop, near, far, crest, rates, error, leaps)
        # From a quarter turn further on, come back down to the last x that fits.
        beyond = low + np.minimum(1.5 / np.abs(rates).max(axis=1), 1e9) + 8 * error.max() * low
        high = -_leap(-beyond, -low, near, far, crest, -rates, error, leaps)
    return low, np.fmax(low, high)


def _leap(
    x: Array, stop: Array, near: Array, far: Array, crest: Array, rates: Array, error: Array, n: int
) -> Array:
    """Raise x to where the worst-fitting cell agrees, up to `n` times, until every cell does."""
    found, left = np.full(len(x), np.nan), np.arange(len(x))
    cells = np.stack([near, far, crest * np.where(rates < 0, -1, 1), np.abs(rates), error])
    for _ in range(n):
        near, far, crest, speed, error = cells
        angle = x[:, None] * speed
        room = np.abs(angle) * error
        place = angle - crest
        place -= TURN * np.rint(place / TURN)
        inside, outside = near - room - np.abs(place), np.abs(place) - far - room
        gap = np.where(inside > 0, near - room - place, TURN * (place > 0) - far - room - place)
        objects = ~(np.maximum(inside, outside) < 1e-9)
        step = np.where(objects, gap / (speed * (1 + error)), 0).max(axis=1)
        found[left[step == 0]] = x[step == 0]
        going = (step > 0) & (x + step <= stop) & np.isfinite(step)
        x = x + step
        if not going.all():
            x, stop, left, cells = x[going], stop[going], left[going], cells[:, going]
        if not len(left):
            break
    return found


def roundest(span: Span) -> tuple[float, int]:
    """Return the number with the fewest digits in a span above zero, and how many it has.

    >>> roundest(Span(9_870, 10_230)), roundest(Span(54.52, 54.61))
    ((10000.0, 1), (54.6, 3))
    """
    middle = math.sqrt(max(span.low, 1e-30) * min(span.high, 1e30))
    tries = ((float(f"{middle:.{digits}g}"), digits) for digits in range(1, 16))
    return next((pair for pair in tries if span.holds(pair[0])), (middle, 16))


def chosen(span: Span, most_digits: int = 2) -> float | None:
    """Return a round number in a span so narrow that it would seldom hold one by chance.

    >>> chosen(Span(2_499, 2_501)), chosen(Span(2_460, 2_530))
    (2500.0, None)
    """
    if not 0 < span.low <= span.high < math.inf:
        return None
    value, digits = roundest(span)
    between = 10.0 ** (math.floor(math.log10(value)) + 1 - digits)
    between *= 5 if digits > 1 and round(value / between) % 5 == 0 else 1  # 2,500 is rounder
    chance = (span.high - span.low) / between
    return value if digits <= most_digits and chance < CHANCE / 5 ** (digits - 1) else None


def snap(low: Array, high: Array) -> tuple[Array, Array]:
    """Return the number with the fewest decimals in each span, and its margin: 0 if it is whole.

    >>> [part.round(3).tolist() for part in snap(np.array([2.99, 0.499]), np.array([3.02, 0.502]))]
    [[3.0, 0.5], [0.0, 0.003]]
    """
    middle = best = (low + high) / 2
    for decimals in range(9, -1, -1):
        near = middle.round(decimals)
        best = np.where((low - 1e-9 <= near) & (near <= high + 1e-9), near, best)
    return best + 0.0, np.where(best == best.round(), 0, high - low)
