"""Set a table beside the right one: the first wrong cell, the cells around it, the wavelengths."""

from dataclasses import replace

import numpy as np

from pe_core.arguments import Array
from pe_core.check.diagnosis import Curve, Diagnosis, Window
from pe_core.check.measuring import precision
from pe_core.check.measuring.spans import TURN
from pe_core.check.naming.readings import MOST_COUNTED, Reading

MAX_ROWS, MAX_COLUMNS = 96, 128  # few enough to tell apart
PRECISE = 1.25  # a frequency whose span is wider than this ratio is too rough to draw


def attach(found: Diagnosis, seen: Reading, right: Reading, *, point: bool) -> Diagnosis:
    """Add the pictures' numbers and, if `point`, the first cell that differs from `right`."""
    view = right.view
    counts, cell = right.faults if point else (np.zeros(1), None)
    part = window(view.table, cell)
    is_filled = np.isin(part.rows, view.filled)
    expected = np.zeros(part.yours.shape)
    values = right.values(np.searchsorted(view.filled, np.array(part.rows)[is_filled]))
    expected[is_filled] = values[:, part.columns] * view.amplitude + view.offset
    found = replace(found, window=part._replace(expected=expected), curve=_wavelengths(seen, right))
    if cell is None:
        return found
    place = cell[0] - part.rows.start, cell[1] - part.columns.start
    row, column = cell[::-1] if view.transposed else cell
    where = f"row {row}, column {column}"
    if right.layout.form == "cos and sin":
        half, column = divmod(column, view.width // 2)
        where = f"row {row}, column {column} of the {('cosines', 'sines')[half]}"
    n_wrong = int(counts.sum())
    count = f"about {n_wrong / view.table.size:.0%}" if n_wrong > MOST_COUNTED else f"{n_wrong:,}"
    sentence = (
        f"Wrong cells: {count} of {view.table.size:,}. The first is {where} (counting "
        f"from 0): it is {part.yours[place]:.7g} and should be {expected[place].round(15) + 0:.7g}."
    )
    return replace(found.noting(sentence), first_wrong=(row, column))


def window(table: Array, cell: tuple[int, int] | None = None) -> Window:
    """Return the cells around one, or the top left."""
    row, column = cell or (0, 0)
    rows = _around(row, table.shape[0], MAX_ROWS)
    columns = _around(column, table.shape[1], MAX_COLUMNS)
    yours = precision.as_floats(table[rows.start : rows.stop, columns.start : columns.stop])
    return Window(rows, columns, yours, ringed=cell)


def frequencies(reading: Reading) -> Array:
    """Return each column's measured frequency; NaN where it is no wave or cannot be told."""
    if not reading.measured:
        return np.full(reading.view.width, np.nan)
    low, high = reading.measured.under(reading.layout)
    return np.where((low > 0) & (high < PRECISE * low) & (low < np.pi), (low + high) / 2, np.nan)


def _wavelengths(seen: Reading, right: Reading) -> Curve:
    measured = frequencies(seen)
    # Positions that were measured as other than 0, 1, 2 took that speed out of the frequencies.
    reach = np.abs(right.places.positions).max()
    if seen.measured and reach:
        measured = measured * np.abs(seen.measured.places.positions).max() / reach
    expected = np.where(right.layout.pair < 0, np.nan, right.frequencies)
    with np.errstate(divide="ignore"):
        lengths = TURN / measured, TURN / expected
    return Curve("column", "tokens per turn", np.arange(len(measured)), *lengths)


def _around(index: int, total: int, count: int) -> range:
    start = max(0, min(index - count // 2, total - count))
    return range(start, min(start + count, total))
