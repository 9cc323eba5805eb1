"""Diagnose a table of waves, or of their angles: search for a reading that fits every cell."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from pe_core.arguments import Array
from pe_core.check.diagnosis import Diagnosis
from pe_core.check.measuring import columns, rows, views
from pe_core.check.measuring.columns import Columns
from pe_core.check.measuring.views import View
from pe_core.check.naming import frequencies, partial_matches, slips, verdicts
from pe_core.check.naming.readings import Reading
from pe_core.check.reading.intent import Intent

STRAY_CELLS = 2  # so few wrong cells are damage, which no other reading would explain
STRAY_SHARE = 0.01  # with more of the sample wrong, the cells are not worth counting
STILL = 2e-8  # a frequency this low is more like an undivided exponent than like any base
NARROW = 8  # with fewer columns, a wrong layout fits by chance at some late position
MOST_LOCATIONS = 8  # sets of positions to try; each costs a measurement of every column
SURE_ROWS, SURE_COLUMNS, FAST = 64, 8, 0.1  # so many, at this frequency, leave no other positions


def diagnose(table: Array, meant: Intent, *, form: str = "table", axis: bool = False) -> Diagnosis:
    """`form` is "table", or "cos and sin" side by side. `axis` marks one axis of a grid."""
    upright = View(table, meant, form)
    search = Search(views.every(upright, either_way=not meant.corner and not axis))
    if fitting := search.run():
        return verdicts.judge(fitting[0], fitting[1:], axis=axis)
    return partial_matches.unknown(upright, search.tried)


class Search:
    """Readings are rebuilt from known code, or measured. Each method returns those that fit."""

    def __init__(self, views: list[View]) -> None:
        self.views = views
        self.tried: list[Reading] = []  # the best reading of each measurement
        self.is_damaged = False  # one of them fits all but a few cells
        self.is_counted = False  # the rows count from the start, so the fault is in the columns

    def run(self) -> list[Reading]:
        """Take the cheapest steps first."""
        if fitting := self.rebuild(_as_reference):
            return fitting
        if fitting := self.measure(_counted):
            is_still = fitting[0].frequencies.min() < STILL
            return (self.rebuild(slips.rebuilt) if is_still else []) or fitting
        if self.is_damaged:
            return []
        fitting = self.rebuild(slips.rebuilt) or self.rebuild(slips.in_16_bits)
        return fitting if fitting or self.is_counted else self.measure(_located)

    def rebuild(self, candidates: Callable[[View], Iterator[Reading]]) -> list[Reading]:
        fitting = (each for view in self.views for each in candidates(view) if each.fits())
        return [*islice(fitting, 1)]

    def measure(self, measurements: Callable[[View], Iterator[Columns | None]]) -> list[Reading]:
        for measured in (each for view in self.views for each in measurements(view) if each):
            named = frequencies.readings(measured, measured.view.layouts)
            if measured.view.width < NARROW and measured.places.positions[0] not in rows.STARTS:
                named = [each for each in named if not each.mistake]
            fitting = [each for each in named if not each.misfit]
            if fitting and fitting[0].fits():
                return fitting
            for best in named[:1]:
                self.tried.append(best)
                self.is_damaged = best.misfit < STRAY_SHARE and best.faults[0].sum() <= STRAY_CELLS
            self.is_counted = not fitting and _surely_counts(measured)
            if self.is_damaged or self.is_counted:
                break
        return []


def _as_reference(view: View) -> Iterator[Reading]:
    """Try a reference's stretched frequencies, which need follow no rule that is known here."""
    for places in rows.as_meant(view) if view.meant.is_stretched else ():
        yield from frequencies.as_meant(view, places, view.right_layouts)


def _counted(view: View) -> Iterator[Columns | None]:
    """Measure the columns, with rows that count from the start."""
    for places in [rows.of_angles(view)] if view.angles else rows.counting(view):
        yield columns.measure(view, places)


def _located(view: View) -> Iterator[Columns | None]:
    """Find each row's position, then measure the columns."""
    for places, ladder in () if view.angles else islice(rows.locate(view), MOST_LOCATIONS):
        yield columns.measure(view, places, near=ladder)


def _surely_counts(measured: Columns) -> bool:
    """Say whether many rows count up by one, in column 0 and in several other fast columns."""
    steps = np.diff(measured.places.positions)
    turns_once = ((measured.low[:, 0] <= 1) & (measured.high[:, 0] >= 1)).any()
    n_fast = (measured.low > FAST).any(axis=0).sum()
    counts = measured.places.positions[0] in rows.STARTS and (steps == 1).all()
    return bool(counts and turns_once and len(steps) > SURE_ROWS and n_fast > SURE_COLUMNS)
