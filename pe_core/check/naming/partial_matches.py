"""No reading fits. Say what was measured all the same, so that the author knows where to look."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pe_core.analysis import criteria
from pe_core.arguments import Array
from pe_core.check.diagnosis import Diagnosis, number
from pe_core.check.measuring import precision, rows
from pe_core.check.measuring.views import View
from pe_core.check.naming import bases, evidence, frequencies
from pe_core.check.naming.readings import Reading

SCORED_ROWS, SCORED_COLUMNS = 512, 1024  # the scores cost the square of the rows
NEARLY_ALL = 0.05  # with no more cells wrong than this, a measured base is believed whatever it is
UNUSUAL = 0.1  # added to the misfit of a cache or an odd base, so that a tie goes to a plain table
NEAR, PER_WAVE = 0.3, 1.4  # the misfit allowed, and more for each column that is right or a wave
WHOLE_COLUMN = 0.2  # the share of a column's cells that must be wrong to blame the column
ONE_RATIO = 0.05  # columns whose speeds are off by ratios this close are off alike


def unknown(view: View, tried: list[Reading]) -> Diagnosis:
    """Return the report on a table that has no name, with the nearest valid one if any is near."""
    meant, nearest = view.meant, _nearest(view, tried) if len(view.filled) else None
    is_placed = nearest and (nearest.misfit < NEAR or not nearest.faults[0].all())
    notes = [] if is_placed else [*_about_reach(view)]
    view = nearest.view if nearest else view
    width = view.width // len(view.arrays) if view.is_usable else view.width
    notes.append(f"n_pos {view.n_pos:,}, d_model {width:,}.")
    headline = "This is no encoding that we know."
    found = Diagnosis("unknown", None, view.n_pos, width, headline, notes)
    if nearest:
        layout = nearest.layout
        named = f" and the {layout.name} layout" if layout.form == "table" else ""
        whose = "The table that was meant" if meant.base else "The nearest valid table"
        near = f"{whose} has base {number(nearest.base)}{named}."
        kind = "sinusoid" if layout.form == "table" and meant.kind != "rope" else "rope"
        found = replace(found, kind=kind, notes=[*_about_columns(nearest), *notes, near])
        found = evidence.attach(found, nearest, nearest, point=True)
    else:
        found = replace(found, window=evidence.window(view.table))
    if found.kind == "rope":
        return found
    scored = precision.as_floats(view.table[:SCORED_ROWS, :SCORED_COLUMNS])
    if scored.size < view.table.size:
        part = "{:,} positions and {:,} columns".format(*scored.shape)
        found = found.noting(f"The scores are of the first {part}.")
    return replace(found, scores=criteria.measure(scored))


def _nearest(view: View, tried: list[Reading]) -> Reading | None:
    """Return the table that was meant, or a believable one, if enough of it is like this one."""
    meant, usual = view.meant, view.right_layouts

    def is_believable(reading: Reading) -> bool:
        if reading.mistake or meant.is_stretched or (reading.stretch and meant.ladder):
            return False
        if meant.base:
            return reading.base == meant.base
        is_round = reading.base in (bases.PAPER, bases.chosen(reading.span))
        return is_round or (reading.misfit < NEARLY_ALL and 1 < reading.base < bases.LARGEST)

    def distance(reading: Reading) -> float:
        is_cache = reading.layout.form != "table" and meant.kind != "rope"
        if is_cache and reading.layout.form == "sin" and reading.misfit > NEAR:
            return np.inf  # more likely a table whose cosines are wrong
        return reading.misfit + UNUSUAL * (bool(reading.base_margin) + is_cache)

    candidates = [*filter(is_believable, tried)]
    if meant.positions is not None:
        candidates = [each for each in candidates if each.misfit < NEARLY_ALL]
    upright = next((each for each in tried if not each.view.transposed), None)
    if upright and upright.view.angles:
        view, usual = upright.view, [upright.layout.right or upright.layout]
    measured = upright.measured if upright else None
    is_as_given = view.is_plain and len(view.filled) == view.n_pos
    for each in [view] if is_as_given else [view.as_given(), view]:
        for plain in frequencies.as_meant(each, next(rows.as_meant(each)), usual):
            base = not meant.base and measured and frequencies.base_of(measured, plain.layout)
            candidates.append(replace(plain, measured=measured, base=base or plain.base))
    nearest = min(candidates, key=distance, default=None)
    if nearest is None:
        return None
    is_right = ~nearest.wrong(nearest.view.picks).any(axis=0)
    share = np.mean(is_right | ~np.isnan(evidence.frequencies(nearest)))
    return nearest if nearest.misfit <= NEAR + PER_WAVE * share else None


def _about_reach(view: View) -> Iterator[str]:
    """State the limit on positions, if the rows are pairs on a circle that could not be placed."""
    if view.meant.positions is not None or not view.is_usable:
        return
    starts_at_0 = view.table[0, 0] in (0, 1) and view.wave(0)  # and goes on in even steps
    for layout in [] if starts_at_0 else rows.paired(view)[:1]:
        apart = rows.reach(layout, (view.meant.base or bases.PAPER) ** -layout.exponent)
        yield (
            f"Its columns pair up as sines and cosines. Positions are found up to "
            f"{rows.FURTHEST:,.0f}, and here within {apart:,.0f} of each other; "
            "past that, give them with positions=."
        )


def _about_columns(nearest: Reading) -> Iterator[str]:
    """Say which columns are right, and how the first wrong one or all the wrong ones differ."""
    view, counts = nearest.view, nearest.faults[0]
    wrong = counts > 0
    if counts.max() < WHOLE_COLUMN * view.n_pos:
        return
    first = int(wrong.argmax())
    ratio = evidence.frequencies(nearest) / nearest.speed / nearest.frequencies
    cells = view.values(view.sample)
    unmirrored = view.beyond_rounding(np.abs(cells + nearest.values(view.picks)), cells)
    ratios = ratio[wrong & ~np.isnan(ratio)]
    if not view.table[:, wrong][:1000].any():
        how = "hold only zeros"
    elif not unmirrored[:, wrong].any():
        how = "have the other sign"
    elif len(ratios) > wrong.sum() / 4 and np.ptp(ratios) < ONE_RATIO * ratios.min():
        how = f"run {_times(float(np.median(ratios)))}"
    elif len(ratios) > wrong.sum() / 2:
        how = f"run between {_times(ratios.max())} and {_times(ratios.min())}"
    else:
        how = "differ"
    if wrong.all():
        yield f"All the columns {how}."
    elif wrong[first:].all():
        yield f"{_named(~wrong).capitalize()} right; from {first} on they {how}."
    else:
        yield f"{_named(wrong).capitalize()} wrong: they {how}. The others are right."
    if how == "differ" and (wave := view.wave(first)):
        yield (
            f"Column {first} is a wave of {2 * np.pi / wave.frequency:.4g} rows per turn, with "
            f"amplitude {wave.amplitude:.3g}, offset {round(wave.offset, 3) + 0:g} and phase "
            f"{round(np.degrees(wave.phase)) % 360} degrees (a sine has 0, and a cosine 90)."
        )


def _named(chosen: Array) -> str:
    columns = np.flatnonzero(chosen)
    if len(columns) == 1:
        return f"column {columns[0]} is"
    if len(columns) == columns[-1] - columns[0] + 1:
        return f"columns {columns[0]} to {columns[-1]} are"
    more = f" and {len(columns) - 5:,} more" if len(columns) > 5 else ""
    return f"columns {', '.join(map(str, columns[:5]))}{more} are"


def _times(ratio: float) -> str:
    size, way = (ratio, "fast") if ratio > 1 else (1 / ratio, "slow")
    if size < 1.1:
        return f"{100 * (size - 1):.2g}% too {way}"
    return f"{size:.3g} times too {way}".replace("2 times", "twice", f"{size:.3g}" == "2")
