"""Diagnose a table of waves, or of their angles: measure it, name it, then check every cell."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pe_core.arguments import Array
from pe_core.check.diagnosis import Diagnosis
from pe_core.check.measuring import columns, precision, rows
from pe_core.check.measuring.columns import Columns, Places
from pe_core.check.measuring.precision import BFLOAT16, FLOAT16
from pe_core.check.measuring.views import View
from pe_core.check.naming import frequencies, layouts, partial_matches, verdicts
from pe_core.check.naming.readings import Reading
from pe_core.check.reading.intent import MAX_WIDTH, Intent

STRAY_CELLS = 2


def diagnose(table: Array, meant: Intent, *, form: str = "table", axis: bool = False) -> Diagnosis:
    """`form` is "table", or "cos and sin" side by side. `axis` marks one axis of a grid."""
    upright = View(table)
    views = [upright]
    if form == "table" and not meant.corner and not axis and len(table) > 1:
        views.append(View(table.T, transposed=True))
    views = [each for each in views if 2 <= each.width <= MAX_WIDTH and len(each.filled)]
    if form == "table" and upright in views and _is_angles(upright):
        views.insert(0, View(table, angles=True))

    usual = _layouts(upright, form, meant) if upright in views else []
    tried: list[Reading] = []
    for view in views if meant.ladder else []:
        choices = [*rows.counting(view)]
        if meant.positions is not None and len(meant.positions) == view.n_pos:
            choices = [Places.exactly(meant.positions[view.filled])]
        for places in choices:
            for each in frequencies.of_reference(view, places, _layouts(view, form, meant), meant):
                if each.fits():
                    return verdicts.judge(each, [], meant, axis=axis)
    for search in (_counted, _located):  # the slow search comes last
        is_placed = False
        for view, measured in search(views, form, meant):
            named = frequencies.readings(view, measured, _layouts(view, form, meant), meant)
            if view.width < 8 and measured.places.positions[0] not in (0, 1, 2):
                named = [each for each in named if not each.layout.mistake]  # they fit by chance
            fitting = [each for each in named if not each.misfit]
            if fitting and fitting[0].fits():
                return verdicts.judge(fitting[0], fitting[1:], meant, axis=axis)
            tried += named[:1]
            if named and named[0].misfit < 0.01 and named[0].faults[0].sum() <= STRAY_CELLS:
                return partial_matches.unknown(
                    upright, tried, usual, meant
                )  # no reading will explain them
            if is_placed := not fitting and _surely_counts(measured):
                break
        for view in views if search is _counted else []:
            if found := _in_16_bits(view, form, meant):
                return verdicts.judge(found[0], [], meant, axis=axis, cause=found[1])
        if is_placed:  # the fault is in the columns, so other positions cannot help
            break
    return partial_matches.unknown(upright, tried, usual, meant)


def _layouts(view: View, form: str, meant: Intent) -> list[layouts.Layout]:
    width = view.width
    if meant.corner and meant.shape:
        whole = max(meant.shape) if view.n_pos == 1 == min(meant.shape) else meant.shape[1]
        width = min(max(width, whole * (2 if form == "cos and sin" else 1)), 2 * MAX_WIDTH)
    found = layouts.every("angles" if view.angles else form, width, view.width)
    if meant.kind == "rope":
        return [each for each in found if each.spacing == "paper"]
    return found


def _counted(views: list[View], _form: str, _meant: Intent) -> Iterator[tuple[View, Columns]]:
    """Measure with rows that count from the start."""
    for view in views:
        for places in [rows.of_angles(view)] if view.angles else rows.counting(view):
            if measured := columns.measure(view, places):
                yield view, measured


def _located(views: list[View], form: str, meant: Intent) -> Iterator[tuple[View, Columns]]:
    """Measure with rows wherever they are."""
    for view in (each for each in views if not each.angles):
        located = rows.locate(view, _layouts(view, form, meant), meant)
        for _, (places, ladder) in zip(range(8), located, strict=False):
            if measured := columns.measure(view, places, near=ladder):
                yield view, measured


def _surely_counts(measured: Columns) -> bool:
    """Say whether many rows count up by one, in column 0 and in several other fast columns."""
    steps = np.diff(measured.places.positions)
    turns_once = ((measured.low[:, 0] <= 1) & (measured.high[:, 0] >= 1)).any()
    n_fast = (measured.low > 0.1).any(axis=0).sum()
    from_start = 0 <= measured.places.positions[0] <= 2
    return bool(len(steps) > 64 and from_start and (steps == 1).all() and turns_once and n_fast > 8)


def _is_angles(view: View) -> bool:
    """Say whether each row is a multiple of one list of frequencies, all of one sign."""
    values = precision.as_floats(view.table[view.sample])
    top = values[np.abs(values[:, 0]).argmax()]
    if not values[:, 0].all() or (top * top[0] < 0).any():
        return False
    if len(values) == 1:
        return top[0] > 0 and (top[0] >= top[1:].max() or top[0] == 1)
    error = np.abs(values - np.outer(values[:, 0], top / top[0]))
    is_product = (error <= 0.03 * np.abs(values) + 4 * view.precision.decimal).all()
    return bool(is_product and np.ptp(values[:, 0]))


def _in_16_bits(view: View, form: str, meant: Intent) -> tuple[Reading, str] | None:
    """Return a right reading that fits if its arithmetic had 16 bits, and what was rounded."""
    if view.angles or len(view.filled) < 3:
        return None
    for places in rows.counting(view):
        if not _counts_in_16_bits(view, places):
            continue
        loosely = columns.measure(view, places, unit=BFLOAT16)
        right = [each for each in _layouts(view, form, meant) if not each.mistake]
        named = frequencies.readings(view, loosely, right, meant) if loosely else []
        if not named or not named[0].fits() or named[0].speed != 1:
            continue
        strict = columns.measure(view, places)
        reading = replace(named[0], measured=strict or loosely)
        low, high = strict.under(reading.layout) if strict else np.full((2, 1), np.nan)
        if np.isnan(low).mean() > 0.2:  # many columns are not quite waves
            return reading, "low-precision-positions"
        for unit in (BFLOAT16, FLOAT16):
            held = precision.rounded((low + high) / 2, unit)
            widespread = np.mean(reading.strictly().faults[0] > 0) > 0.1
            if widespread and not ((held < low - 3e-8) | (held > high + 3e-8)).any():
                return reading, "low-precision-frequencies"
    return None


def _counts_in_16_bits(view: View, places: Places) -> bool:
    """Say whether column 0, whose angle is the position, has it exactly or rounded to 16 bits."""
    values, positions = view.values(view.sample)[:, 0], places.positions[view.picks]
    return any(
        (np.abs(wave(precision.rounded(positions, unit)) - values) <= view.slack(values)).all()
        for unit in (precision.FLOAT32, FLOAT16, BFLOAT16)
        for wave in (np.sin, np.cos)
    )
