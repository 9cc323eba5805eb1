"""Diagnose a table of waves, or of their angles: search for a reading that fits every cell."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from pe_core.arguments import Array
from pe_core.check.diagnosis import Diagnosis
from pe_core.check.measuring import columns, rows, views
from pe_core.check.measuring.columns import Columns
from pe_core.check.measuring.views import View
from pe_core.check.naming import frequencies, layouts, partial_matches, slips, verdicts
from pe_core.check.naming.readings import Reading
from pe_core.check.reading.intent import MAX_WIDTH, Intent

STRAY_CELLS = 2  # so few wrong cells are damage, which no other reading would explain
STRAY_SHARE = 0.01  # with more of the sample wrong, the cells are not worth counting
STILL = 2e-8  # a frequency this low is more like an undivided exponent than like any base
NARROW = 8  # with fewer columns, a wrong layout fits by chance at some late position
MOST_LOCATIONS = 8  # sets of positions to try; each costs a measurement of every column
SURE_ROWS, SURE_COLUMNS, FAST = 64, 8, 0.1  # so many, at this frequency, leave no other positions


def diagnose(table: Array, meant: Intent, *, form: str = "table", axis: bool = False) -> Diagnosis:
    """`form` is "table", or "cos and sin" side by side. `axis` marks one axis of a grid."""
    upright = View(table, n_arrays=1 if form == "table" else 2)
    either_way = form == "table" and not meant.corner and not axis
    search = Search(views.every(upright, either_way=either_way), form, meant)
    steps = search.as_reference, search.counted, search.slipped, search.in_16_bits, search.located
    for step in steps:  # the cheapest first
        if fitting := step():
            return verdicts.judge(fitting[0], fitting[1:], meant, axis=axis)
        if search.is_damaged:
            break
    usual = search.layouts(upright) if upright in search.views else []
    return partial_matches.unknown(upright, search.tried, usual, meant)


class Search:
    """Each step returns the readings that fit, the best first; or none."""

    def __init__(self, views: list[View], form: str, meant: Intent) -> None:
        self.views, self.form, self.meant = views, form, meant
        self.tried: list[Reading] = []  # the best reading of each measurement
        self.is_damaged = False  # one of them fits all but a few cells
        self.is_counted = False  # the rows count from the start, so the fault is in the columns

    def as_reference(self) -> list[Reading]:
        """Try a reference's stretched frequencies, which need follow no rule that is known here."""
        if not self.meant.is_stretched:
            return []
        return _first_fit(each for view in self.views for each in self._as_meant(view))

    def counted(self) -> list[Reading]:
        """Measure the columns, with rows that count from the start."""
        for view in self.views:
            for places in [rows.of_angles(view)] if view.angles else rows.counting(view):
                if fitting := self._named(view, columns.measure(view, places)):
                    is_still = fitting[0].frequencies.min() < STILL
                    return (self.slipped() if is_still else []) or fitting
                if self.is_damaged or self.is_counted:
                    return []
        return []

    def slipped(self) -> list[Reading]:
        """Rebuild the table from each slip that leaves no clean waves to measure."""
        upright = (view for view in self.views if not view.transposed)
        return _first_fit(
            each for view in upright for each in slips.rebuilt(view, self.layouts(view), self.meant)
        )

    def in_16_bits(self) -> list[Reading]:
        """Rebuild the table with some steps of its arithmetic in 16 bits."""
        return _first_fit(
            each
            for view in self.views
            for each in slips.in_16_bits(view, self.layouts(view), self.meant)
        )

    def located(self) -> list[Reading]:
        """Find each row's position, then measure the columns."""
        for view in (each for each in self.views if not each.angles and not self.is_counted):
            located = rows.locate(view, self.layouts(view), self.meant)
            for places, ladder in islice(located, MOST_LOCATIONS):
                if fitting := self._named(view, columns.measure(view, places, near=ladder)):
                    return fitting
                if self.is_damaged or self.is_counted:
                    return []
        return []

    def layouts(self, view: View) -> list[layouts.Layout]:
        width, shape = view.width, self.meant.shape
        if self.meant.corner and shape:
            whole = max(shape) if view.n_pos == 1 == min(shape) else shape[1]
            width = min(max(width, whole * len(view.arrays)), 2 * MAX_WIDTH)
        found = layouts.every("angles" if view.angles else self.form, width, view.width)
        return [each for each in found if self.meant.kind != "rope" or each.spacing == "paper"]

    def _as_meant(self, view: View) -> Iterator[Reading]:
        for places in rows.as_meant(view, self.meant):
            yield from frequencies.as_meant(view, places, self.layouts(view), self.meant)

    def _named(self, view: View, measured: Columns | None) -> list[Reading]:
        """Return the readings of a measurement that fit. If none does, note what was learnt."""
        if not measured:
            return []
        named = frequencies.readings(view, measured, self.layouts(view), self.meant)
        if view.width < NARROW and measured.places.positions[0] not in rows.STARTS:
            named = [each for each in named if not each.layout.mistake]
        fitting = [each for each in named if not each.misfit]
        if fitting and fitting[0].fits():
            return fitting
        for best in named[:1]:
            self.tried.append(best)
            self.is_damaged = best.misfit < STRAY_SHARE and best.faults[0].sum() <= STRAY_CELLS
        self.is_counted = not fitting and _surely_counts(measured)
        return []


def _first_fit(readings: Iterator[Reading]) -> list[Reading]:
    return [*islice(filter(Reading.fits, readings), 1)]


def _surely_counts(measured: Columns) -> bool:
    """Say whether many rows count up by one, in column 0 and in several other fast columns."""
    steps = np.diff(measured.places.positions)
    turns_once = ((measured.low[:, 0] <= 1) & (measured.high[:, 0] >= 1)).any()
    n_fast = (measured.low > FAST).any(axis=0).sum()
    counts = measured.places.positions[0] in rows.STARTS and (steps == 1).all()
    return bool(counts and turns_once and len(steps) > SURE_ROWS and n_fast > SURE_COLUMNS)
