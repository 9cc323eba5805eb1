"""No reading fits. Say what was measured all the same, so that the author knows where to look."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pe_core.analysis import criteria
from pe_core.arguments import Array
from pe_core.check.diagnosis import Diagnosis, number
from pe_core.check.measuring import precision, rows
from pe_core.check.measuring.spans import Span
from pe_core.check.measuring.views import View
from pe_core.check.naming import bases, evidence
from pe_core.check.naming.layouts import Layout
from pe_core.check.naming.readings import Reading
from pe_core.check.reading.intent import Intent

SCORED_ROWS, SCORED_COLUMNS = 512, 1024


def unknown(view: View, tried: list[Reading], usual: list[Layout], meant: Intent) -> Diagnosis:
    """Return the report on a table that has no name, with the nearest valid one if any is near."""
    base = meant.base or bases.PAPER
    counted = next((each.measured for each in tried if each.view is view), None)
    plain = [
        Reading(view, layout, next(rows.counting(view)), base, Span(base, base), counted)
        for layout in usual
        if not layout.mistake
    ]
    right = [each for each in [*tried, *plain] if not each.layout.mistake and each.base > 1]
    nearest = min(right, key=lambda each: each.misfit + 0.1 * bool(each.base_margin), default=None)
    # It is near if most cells fit it, or if enough columns are waves to compare with it.
    if nearest and nearest.misfit > 0.3 + np.mean(~np.isnan(evidence.frequencies(nearest))) * 1.4:
        nearest = None
    view = nearest.view if nearest else view
    width = view.width // 2 if usual and usual[0].form == "cos and sin" else view.width
    notes = [*_about_zeros(view), f"n_pos {view.n_pos:,}, d_model {width:,}."]
    headline = "This is no encoding that we know."
    found = Diagnosis("unknown", None, view.n_pos, width, headline, notes)
    if nearest:
        layout = nearest.layout
        named = f" and the {layout.name} layout" if layout.form == "table" else ""
        near = f"The nearest valid table has base {number(nearest.base)}{named}."
        kind = "sinusoid" if layout.form == "table" and meant.kind != "rope" else "rope"
        found = replace(found, kind=kind, notes=[*_about_columns(nearest), *notes, near])
        found = evidence.attach(found, nearest, nearest, point=True)
    else:
        found = replace(found, window=evidence.window(view.table))
    if found.kind == "rope":
        return found
    scored = precision.as_floats(view.table[:SCORED_ROWS, :SCORED_COLUMNS])
    if scored.size < view.table.size:
        n_rows, n_columns = scored.shape
        found = found.noting(
            f"The scores are of the first {n_rows:,} positions and {n_columns:,} columns."
        )
    return replace(found, scores=criteria.measure(scored))


def _about_columns(nearest: Reading) -> Iterator[str]:
    """Say which columns are right, and how the first wrong one or all the wrong ones differ."""
    view, counts = nearest.view, nearest.faults[0]
    wrong = counts > 0
    if counts.max() < 0.2 * view.n_pos:
        return
    first = int(wrong.argmax())
    ratio = evidence.frequencies(nearest) / nearest.speed / nearest.frequencies
    ratios = ratio[wrong & ~np.isnan(ratio)]
    if not view.table[:, wrong][:1000].any():
        how = "hold only zeros"
    elif len(ratios) and np.ptp(ratios) < 0.05 * ratios.min() and len(ratios) > wrong.sum() / 4:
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


def _about_zeros(view: View) -> Iterator[str]:
    cells = view.table[1:200, :200]
    zeros = cells == 0
    scattered = zeros.size > 50 and not zeros.all(axis=0).any() and not zeros.all(axis=1).any()
    if scattered and 0.03 < zeros.mean() < 0.6 and len(np.unique(cells)) > 20:
        yield (
            f"{zeros.mean():.0%} of the first cells are exactly 0, in no pattern. Dropout does "
            "that: call model.eval(), and save the table again."
        )
