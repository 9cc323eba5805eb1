"""The dot product between positions: as a table, as one row of it, and as a sum of waves."""

from typing import NamedTuple

import numpy as np

from pe_core import tables
from pe_core.analysis import comparison, consecutive, hands
from pe_core.arguments import Array

N_WAVES = 8  # drawn one by one
FORMULAS = {
    "dot product": "dots",
    "cosine": "dots / (d_model / 2)",
    "distance": "np.sqrt(np.maximum(d_model - 2 * dots, 0))",
}


def by_offset(n_offsets: int, d_model: int, measure: str, *, base: float) -> Array:
    """Return the named measure between two rows that are 0, 1, 2... apart: (n_offsets,)."""
    dot_products = consecutive.similarity(n_offsets, d_model, base=base)
    return comparison.measure(dot_products, d_model, measure)


def export(curve: Array, d_model: int, measure: str, *, base: float) -> tables.Table:
    """Return the table of a run of positions against themselves, to take away."""
    n_pos = len(curve)
    return tables.Table(
        f"The {measure} between {n_pos} positions in a row, at d_model {d_model}",
        n_pos**2,
        lambda: comparison.matrix(curve),
        f"""import numpy as np
from pe_core import sinusoidal
d_model, positions = {d_model}, np.arange({n_pos})
dots = sinusoidal.similarity(positions, d_model, base={base})[abs(positions - positions[:, None])]
table = {FORMULAS[measure]}""",
        filename=f"{measure.replace(' ', '_')}_of_{n_pos}_positions_d{d_model}_base{base:.15g}",
    )


class Waves(NamedTuple):
    offsets: Array
    pairs: Array  # those that are drawn
    cosines: Array  # (len(pairs), n_offsets)
    average: Array  # of all the pairs added, drawn or not

    def average_at(self, offset: int) -> float:
        return float(self.average[self.offsets.searchsorted(offset)])


def built_up(reach: int, n_added: int, d_model: int, *, base: float) -> Waves:
    """Return the cosines of the first `n_added` pairs, from offset -`reach` to `reach`."""
    per_token = max(256 // reach, 1)  # points, so that the waves look smooth
    offsets = np.arange(-reach * per_token, reach * per_token + 1) / per_token
    cosines = comparison.by_pair(offsets, d_model, base=base)[:, :n_added]
    pairs = hands.spread(2 * n_added, N_WAVES)
    return Waves(offsets, pairs, cosines.T[pairs], cosines.mean(axis=1))
