"""Numbers as a reader wants them, in a caption or in a picture."""

from collections.abc import Iterable

import numpy as np


def rounded(value: float) -> str:
    """Write three significant digits, but every digit before the point, and never an exponent.

    >>> [rounded(value) for value in (47117.24, -6.2832, 0.5, 1e-16)]
    ['47,117', '−6.28', '0.5', '0']
    """
    if abs(value) >= 100:
        text = f"{value:,.0f}"
    else:
        text = np.format_float_positional(round(value, 9) + 0.0, 3, fractional=False, trim="-")
    return text.replace("-", "−")


def radians(angle: float) -> str:
    """Write an angle finely enough that its sine can be worked out from it.

    >>> [radians(angle) for angle in (757.39315, 10.0, 0.00012345)]
    ['757.393', '10', '0.000123']
    """
    if abs(angle) < 1:
        return rounded(angle)
    return f"{angle:,.3f}".rstrip("0").removesuffix(".").replace("-", "−")


def factor(value: float) -> str:
    """Write a number to stand in a sum or a product.

    >>> factor(1.5), factor(-2)
    ('1.5', '(−2)')
    """
    return f"({rounded(value)})" if value < 0 else rounded(value)


def products(first: Iterable[float], second: Iterable[float]) -> str:
    """Write out a dot product.

    >>> products([1, -2], [3, 4])
    '1 × 3 + (−2) × 4'
    """
    return " + ".join(f"{factor(a)} × {factor(b)}" for a, b in zip(first, second, strict=True))
