"""Tell from the numbers how coarsely they were stored or printed.

The dtype cannot say: a float32 file may hold float16 values, or four decimals.
"""

from typing import NamedTuple

import numpy as np

from pe_core.arguments import Array

# The gap between 1 and the next number up.
FLOAT32, FLOAT16, BFLOAT16 = 2.0**-23, 2.0**-10, 2.0**-7
MASKED = -9_900  # a bias below this hides a key: libraries write -10,000 or less, then round it
CELLS_AT_ONCE = 30_000  # so that checking every cell of a large table takes little memory
SAMPLED_CELLS = 1000  # enough that no rounding fits them all by chance
SCATTER = 1_000_003  # a prime, so that they come from every row and column
ROUNDED_SHARE = 0.98  # of those; a stray cell must not hide the precision of the rest
TELLING = 6  # so many values in one row that end a digit early are no accident
HUGE = 1e30  # whatever lies beyond is just as wrong, and clipping it keeps squares finite


class Precision(NamedTuple):
    """The size of the last digit kept, in three kinds of rounding. Zero means no such rounding."""

    decimal: float = 0  # 1e-4 for 0.0100
    significant: float = 0  # 1e-5 for 9.9998e-03
    binary: float = 0  # FLOAT16 or BFLOAT16

    def slack(self, values: Array) -> Array:
        """Return how far each value may lie from the number that it stands for.

        Rounding costs half a digit. The quarter on top is for what was rounded before it.
        """
        size = np.where(np.abs(values) == 1, 0.99, np.abs(values))  # a wave nears 1 from below
        lost: Array | float = self.decimal
        if self.significant:
            leading = np.where(size < 1, np.minimum(10 * size, 1), 10 * size)
            lost = np.maximum(lost, self.significant * leading)
        if self.binary:
            least = 2.0**-14 if self.binary < BFLOAT16 else 1e-30  # float16 thins out below this
            lost = lost + self.binary * np.ldexp(0.5, np.frexp(np.maximum(size + lost, least))[1])
        return 0.75 * lost + 2 * FLOAT32 * size


def as_floats(values: Array) -> Array:
    """Return a float64 copy that is safe to square."""
    return np.clip(values.astype(float), -HUGE, HUGE)


def rounded(values: Array, unit: float) -> Array:
    """Return values as a float with this gap above 1 holds them.

    >>> rounded(np.array([256, 257, 258]), BFLOAT16).tolist()
    [256.0, 256.0, 258.0]
    """
    mantissa, exponent = np.frexp(values)
    return np.ldexp(np.round(mantissa * 2 / unit) * unit / 2, exponent)


def _has_short_rows(table: Array, decimal: float) -> bool:
    """Say whether rows printed one by one have 0.8415 in some and 8.4147e-01 in others."""
    top = as_floats(table[(0,) * (table.ndim - 2)][:100, :100])
    is_short = (np.abs(top - (top / decimal).round() * decimal) <= FLOAT32).all(axis=1)
    return any(len(np.unique(row[row % 1 != 0])) >= TELLING for row in top[is_short])


def infer(table: Array) -> Precision:
    """Return the coarsest rounding, to two digits or more, that leaves the values as they are.

    >>> infer(np.sin(np.arange(50)).round(4)).decimal
    0.0001
    """
    chosen = np.arange(min(table.size, SAMPLED_CELLS)) * SCATTER % table.size
    values = np.unique(as_floats(table[np.unravel_index(chosen, table.shape)]))
    values = values[(np.abs(values) > 1e-30) & (np.abs(values) < 1e9)]
    if not values.size:
        return Precision()

    def unchanged(after: Array, slack: Array | float = 0) -> bool:
        is_same = np.abs(after - values) <= slack + FLOAT32 * np.abs(values)
        return np.mean(is_same) >= ROUNDED_SHARE

    def last_digit(scale: Array | float, most: int) -> float:
        fits = (k for k in range(2, most + 1) if unchanged(np.round(values / scale, k) * scale))
        return 10.0 ** -next(fits, np.inf)

    decimal = last_digit(1, 10)
    significant = last_digit(10 ** np.ceil(np.log10(np.abs(values))), 6)
    if np.isin(significant, [1e-2, 1e-3]) and len(values) < 8:  # 1, 0.1, 0.01 are exact
        significant = 0
    if significant > 1e-6 and significant > decimal and _has_short_rows(table, 10 * significant):
        decimal = 10 * significant
    printing = Precision(decimal, significant).slack(values) / 1.5
    half = values.clip(-65_000, 65_000).astype(np.float16)
    if unchanged(rounded(values, BFLOAT16), printing):
        return Precision(decimal, significant, BFLOAT16)
    if significant and unchanged(half.astype(str).astype(float)):  # 0.90918 prints as 0.909
        return Precision(decimal, significant, 1.5 * FLOAT16)
    if unchanged(half, printing):
        return Precision(decimal, significant, FLOAT16)
    return Precision(decimal, significant)
