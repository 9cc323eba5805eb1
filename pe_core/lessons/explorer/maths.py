"""What the Explorer shows beside its table."""

from functools import lru_cache

import numpy as np

from pe_core import sinusoidal
from pe_core.arguments import Array

REACH = 64  # offsets on each side of the middle of the curve


def wave(shown: range, column: int, d_model: int, *, base: float) -> Array:
    """Return one column of the table. One pair is a table of width 2, at that pair's speed.

    >>> wave(range(3), 2, 4, base=100).round(2).tolist()
    [0.0, 0.1, 0.2]
    """
    speed = sinusoidal.frequencies(d_model, base=base)[column // 2]
    return sinusoidal.encode(speed * np.arange(shown.start, shown.stop), 2)[:, column % 2]


def likeness(offset: int, d_model: int, *, base: float) -> tuple[Array, Array]:
    """Return a run of offsets that includes `offset`, and the dot product at each.

    The run is centred on 0 for as long as it can be.

    >>> [likeness(offset, 8, base=100)[0][[0, -1]].tolist() for offset in (-64, 10, 1000)]
    [[-64, 64], [-64, 64], [960, 1088]]
    """
    return _around(2 * REACH * round(offset / (2 * REACH)), d_model, base)


@lru_cache(maxsize=256)
def _around(middle: int, d_model: int, base: float) -> tuple[Array, Array]:
    offsets = middle + np.arange(-REACH, REACH + 1)
    return offsets, sinusoidal.similarity(offsets, d_model, base=base)
