"""Name measured frequencies: which layout and base would give them?"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pe_core.arguments import Array
from pe_core.check.measuring import spans
from pe_core.check.measuring.columns import Columns, Places
from pe_core.check.measuring.precision import FLOAT32
from pe_core.check.measuring.spans import Span
from pe_core.check.measuring.views import View
from pe_core.check.naming import bases, stretches
from pe_core.check.naming.layouts import COSINE_FIRST, Layout
from pe_core.check.naming.readings import Reading

# The share of columns that must be the waves of a layout: over half, or sines alone would do.
# Frequencies that grow soon pass half a turn per token, and then only the first can be measured.
MEASURED, MEASURED_IF_GROWING = 0.55, 0.15
DISPUTED_MARGIN = 1e-3  # of log(base): a wide span from a few columns must not excuse the others
WIDEST_HEAD = 4096  # stretching is looked for up to here; models' heads are under 1,024


def readings(measured: Columns, layouts: list[Layout]) -> list[Reading]:
    """Return a reading for each layout whose sines and cosines are where the table has them."""
    view, meant = measured.view, measured.view.meant
    if meant.ladder and meant.is_stretched and not view.angles:
        # Positions were measured by the fastest pair, which linear stretching slows too.
        # In other steps than 1, they would pass for those of any other factor.
        counted = (measured.places.positions / meant.ladder.frequencies[0]).round()
        is_told = meant.ladder.frequencies[0] == 1 or (np.diff(counted) == 1).all()
        theirs = as_meant(view, Places.exactly(counted), view.right_layouts if is_told else [])
        named = (replace(each, measured=measured, unit=measured.unit) for each in theirs)
        if fitting_as_meant := [each for each in named if not each.misfit]:
            return fitting_as_meant
    found: list[Reading] = []
    for layout in layouts:
        fitting = [each.layout for each in found if not each.misfit and not each.base_margin]
        is_right = any(not each.mistake for each in fitting)
        if not (layout.mistake and is_right) or layout.right in fitting:
            found += _under(measured, layout)
    if all(each.misfit for each in found):
        found += [stretched for each in found for stretched in _stretched(each)]
    return sorted(found, key=_rank)


def as_meant(view: View, places: Places, layouts: list[Layout]) -> Iterator[Reading]:
    """Yield right code in each layout, with a reference's frequencies or else the base meant."""
    ladder = view.meant.ladder if view.meant.is_stretched else None
    for layout in layouts:
        if not ladder or layout.d_model == 2 * len(ladder.frequencies):
            yield Reading.of(view, layout, places, ladder or view.meant.base or bases.PAPER)


def base_of(measured: Columns, layout: Layout) -> float | None:
    """Return the base on which all the columns that are this layout's waves closely agree."""
    span, all_agree = _span(*measured.under(layout), layout.exponent)
    is_close = all_agree and span.low > bases.SMALLEST and span.high < (1 + bases.EXACT) * span.low
    return spans.roundest(span)[0] if is_close and span.high < bases.LARGEST else None


def _under(measured: Columns, layout: Layout) -> Iterator[Reading]:
    view, meant = measured.view, measured.view.meant
    low, high = measured.under(layout)
    known = ~np.isnan(low)
    if known.mean() < (MEASURED_IF_GROWING if layout.exponent.min() < 0 else MEASURED):
        return
    # The fastest pair turns one radian per token. If it does not, the positions are not as assumed.
    speed, places = 1.0, measured.places
    fastest = known & (layout.exponent == 0)
    if fastest.any() and not ((low[fastest] <= 1) & (high[fastest] >= 1)).any():
        ends = low[fastest].max(keepdims=True), high[fastest].min(keepdims=True)
        if not 0 < ends[0][0] <= ends[1][0] or len(view.filled) < 3:
            return
        speed, margin = (part.item() for part in spans.snap(*ends))
        size = np.abs(places.positions)
        places = Places(places.positions * speed, places.margin * speed + size * margin)
        low, high = low / (speed + margin), high / max(speed - margin, 1e-30)
    span, all_agree = _span(low, high, layout.exponent)
    reading = Reading(view, layout, places, 1, span, measured, speed, unit=measured.unit)
    if layout.mistake == "multiplied-not-divided":
        # Past half a turn per token a wave looks like a slower one, and the measurement fails.
        for usual in filter(None, (meant.base, *bases.COMMON)):
            if not (tried := replace(reading, base=usual, span=Span(usual, usual))).misfit:
                yield tried
    if span.high < 1 or (layout.mistake and span.low <= 1):
        return
    made = [*reading.slipped_bases().values()]
    wanted = [meant.base, bases.PAPER, *(bases.COMMON if made else ()), *made]
    if base := next((b for b in wanted if b and span.holds(b)), None) or bases.chosen(span):
        yield replace(reading, base=base)
    else:
        width = float(np.log(span.high / span.low))
        base_margin = width if all_agree else min(width, DISPUTED_MARGIN)
        yield replace(reading, base=spans.roundest(span)[0], base_margin=base_margin)


def _span(low: Array, high: Array, exponent: Array) -> tuple[Span, bool]:
    """Return the bases that suit the columns, fastest first while they agree; and if all do."""
    order = np.argsort(np.abs(exponent), kind="stable")
    order = order[(exponent[order] != 0) & ~np.isnan(low[order])]
    ends = np.sort(-np.log(np.maximum([low[order], high[order]], 1e-300)) / exponent[order], axis=0)
    least = np.maximum.accumulate(np.append(-bases.LOG_LIMIT, ends[0]))
    most = np.minimum.accumulate(np.append(bases.LOG_LIMIT, ends[1]))
    last = np.flatnonzero(least <= most)[-1]
    return Span(float(np.exp(least[last])), float(np.exp(most[last]))), bool(last == len(order))


def _stretched(plain: Reading) -> Iterator[Reading]:
    layout, meant = plain.layout, plain.view.meant
    is_cache = layout.form != "table" or layout.name in ("cos-then-sin", COSINE_FIRST)
    if not (is_cache or meant.kind == "rope") or layout.mistake or layout.spacing != "paper":
        return
    if not plain.measured or plain.speed != 1 or layout.d_model % 2 or layout.pair.min() < 0:
        return
    if plain.unit != FLOAT32 or layout.d_model > WIDEST_HEAD:
        return
    low, high = np.zeros(layout.pair.max() + 1), np.full(layout.pair.max() + 1, np.inf)
    ends = plain.measured.under(layout)
    np.fmax.at(low, layout.pair, ends[0])
    np.fmin.at(high, layout.pair, ends[1])
    # The first pairs of a ramp can pass for unslowed ones, and tilt the base. Leave them out.
    fast = layout.exponent * ((ends[1] >= stretches.NEVER_STRETCHED) | (layout.pair == 1))
    span, _ = _span(*ends, fast)
    tries = [meant.base, bases.chosen(span), *bases.COMMON, plain.base, spans.roundest(span)[0]]
    held = [each for each in tries if each and span.holds(each)]
    for base in dict.fromkeys([*held, meant.base or bases.PAPER]):
        if stretch := stretches.name(low, high, base, layout.d_model):
            known = Span(base, base) if base in (*bases.COMMON, meant.base) else span
            yield replace(plain, base=base, span=known, base_margin=0, stretch=stretch)
            return


def _rank(reading: Reading) -> tuple[float, bool, int, bool]:
    """Rank readings by their fit, then right layouts first, then by how usual the base is."""
    is_slip, spacing = bool(reading.slipped_bases()), reading.layout.spacing
    usual = [
        reading.base == reading.view.meant.base,
        reading.base == bases.PAPER,
        is_slip and reading.base in bases.COMMON,
        reading.base in bases.COMMON,
        is_slip,
        not reading.base_margin,
        True,
    ]
    return reading.misfit, bool(reading.mistake), usual.index(True), spacing != "paper"
