"""Rows that are all alike: one timestep for a whole batch, or a position that got lost."""

from dataclasses import replace

import numpy as np

from pe_core.arguments import Array
from pe_core.check.diagnosis import Diagnosis, Objection
from pe_core.check.naming import waves
from pe_core.check.reading.intent import Intent

MOST_EQUAL = 3  # rows: guidance repeats one timestep two or three times


def is_constant(array: Array, axis: int) -> bool:
    """Say whether nothing changes along an axis."""
    along = np.moveaxis(array, axis, 0)
    return np.array_equal(along[0], along[-1]) and bool((along == along[0]).all())


def of_rows(table: Array, meant: Intent) -> Diagnosis:
    """Diagnose a table of equal rows. Two or three may be meant; more are a mistake."""
    one = waves.diagnose(table[:1], meant)
    n_pos, place = len(table), one.first_position
    counted = waves.diagnose(table, replace(meant, positions=np.arange(float(n_pos))))
    if n_pos > MOST_EQUAL or place is None:
        found = replace(counted, findings=[], scores=[], notes=[], objections=[])
        cells = [note for note in counted.notes if note.startswith("Wrong cells")]
        meant_so = "If every row is meant to have one position, say so with positions=."
        return found.noting(*cells, meant_so).despite([Objection("same-row-repeated")])
    found = replace(one, n_pos=n_pos, positions=[place] * n_pos, notes=[], objections=[])
    objection = Objection(
        "same-row-repeated",
        f"The {n_pos} rows are alike.",
        f"they are all at position {place:g}, as the timesteps of a batch can be",
        f'say what you meant, with positions="{",".join([f"{place:.9g}"] * n_pos)}".',
    )
    return replace(found, window=counted.window).despite([objection])
