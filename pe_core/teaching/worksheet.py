"""A worksheet's numbers and answers, which homework uses too. A seed always gives one sheet."""

from itertools import product
from typing import NamedTuple

import numpy as np

from pe_core import sinusoidal
from pe_core.analysis import comparison
from pe_core.arguments import Array

# Bases with a whole square root keep the working easy.
_SUMS = list(product([16, 25, 100, 400, 2500], range(2, 10), range(2, 10)))
N_SHEETS = len(_SUMS)


class Sheet(NamedTuple):
    # Worked by hand, at d_model 4.
    base: int
    pos: int
    offset: int
    row: Array
    dot_product: float
    block: Array
    # Read off a heatmap, at d_model 8.
    table: Array
    wavelength: float  # of pair 1
    # Read off a curve, at d_model 8.
    cosines: Array
    lookalikes: list[int]  # offsets beyond 1 that are more like 0 than 1 is


def sheet(seed: int) -> Sheet:
    rng = np.random.default_rng(seed)
    base, pos, offset = _SUMS[97 * seed % N_SHEETS]  # a prime stride repeats none until the end
    table_base = int(rng.integers(2, 6)) ** 4
    curve_base = int(rng.choice([5_000, 10_000, 20_000, 50_000]))
    dots = sinusoidal.similarity(np.arange(41), 8, base=curve_base)
    return Sheet(
        base=base,
        pos=pos,
        offset=offset,
        row=sinusoidal.encode(pos, 4, base=base),
        dot_product=float(sinusoidal.similarity(offset, 4, base=base)),
        block=sinusoidal.shift_blocks(offset, 4, base=base)[1],
        table=sinusoidal.encode(np.arange(64), 8, base=table_base),
        wavelength=float(sinusoidal.wavelengths(8, base=table_base)[1]),
        cosines=comparison.measure(dots, 8, "cosine"),
        lookalikes=(np.flatnonzero(dots[2:] > dots[1]) + 2).tolist(),
    )
