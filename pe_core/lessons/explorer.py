"""What the Explorer shows beside its table."""

import numpy as np

from pe_core import sinusoidal
from pe_core.arguments import Array

REACH = 64  # offsets on each side of the middle of the curve


def likeness(offset: int, d_model: int, *, base: float) -> tuple[Array, Array]:
    """Return a run of offsets that includes `offset`, and the dot product at each.

    The run is centred on 0 for as long as it can be.

    >>> [likeness(offset, 8, base=100)[0][[0, -1]].tolist() for offset in (-64, 10, 1000)]
    [[-64, 64], [-64, 64], [960, 1088]]
    """
    middle = 2 * REACH * round(offset / (2 * REACH))
    offsets = middle + np.arange(-REACH, REACH + 1)
    return offsets, sinusoidal.similarity(offsets, d_model, base=base)
