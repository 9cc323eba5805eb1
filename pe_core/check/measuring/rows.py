"""Measure each row's position, when the rows do not simply count up from the start."""

import itertools
from collections.abc import Iterator
from functools import partial

import numpy as np

from pe_core.arguments import Array
from pe_core.check.measuring import columns, spans
from pe_core.check.measuring.columns import Places
from pe_core.check.measuring.spans import TURN, Span
from pe_core.check.measuring.views import View
from pe_core.check.naming import bases
from pe_core.check.naming.layouts import Layout
from pe_core.check.naming.stretches import NEVER_STRETCHED

FURTHEST = 2.0**21  # past this, float32 has lost the fast pairs' angles
STARTS = (0, 1, 2)  # where libraries start to count; fairseq's first two are padding
NEAR_LEAPS, FAR_LEAPS = 30, 500  # steps of the search for a position: far ones take many
MOST_LADDERS = 6  # to try on every row, of those that fit one row
PAIRED = 0.7  # a layout is tried if it pairs up this share of the columns that the best one does
PROBED_PAIRS = 12  # these fix a position; the other columns are checked afterwards
# How far apart rows may lie. Further out, float32 excuses so much that any row fits somewhere.
NARROW_REACH, WIDE_REACH, WIDE_PAIRS = (2048, 2**16), 2.0**20, 16
NOISY = 0.8  # a last column that moves this much of what the first does is no slow wave
SAME_COUNT = 0.05  # above any rounding, and far below what a position one off would change
ROWS_AT_ONCE = 500  # so that a table that fits nowhere is given up early


def counting(view: View) -> Iterator[Places]:
    """Yield the counts from 0, 1 and 2. Padding either takes a position's row, or is put in."""
    offsets = [view.filled]
    if view.filled[-1] >= len(view.filled):
        offsets.append(np.arange(len(view.filled)))
    for start in STARTS if len(view.filled) > 1 else STARTS[:2]:
        for offset in offsets:
            yield Places.exactly(start + offset)


def given(view: View) -> list[Places]:
    """Return the positions that were meant, if there is one for each row."""
    positions = view.meant.positions
    if positions is None or len(positions) != view.n_pos:
        return []
    return [Places.exactly(positions[view.filled])]


def as_meant(view: View) -> Iterator[Places]:
    """Yield the positions that were meant, or else the usual counts. A list is one step."""
    yield from given(view) or ([Places.exactly(np.ones(1))] if view.is_list else counting(view))


def slowed(view: View) -> list[Places]:
    """Return the count over a whole factor, if column 0 turns as linear stretching makes it."""
    wave = None if view.angles else view.wave(0)
    factor = round(1 / wave.frequency) if wave else 1
    return [Places.exactly(view.filled / factor)] if factor > 1 else []


def reach(layout: Layout, ladder: Array) -> float:
    """Return how far apart the rows may be for their positions to be found."""
    is_wide = layout.pair.max() + 1 >= WIDE_PAIRS
    return WIDE_REACH if is_wide else float(np.clip(TURN / ladder.min(), *NARROW_REACH))


def of_angles(view: View) -> Places:
    """Return the fastest pair's angles: it turns one radian per token."""
    first = view.table[view.filled, 0].astype(float)
    return Places(*spans.snap(first - view.slack(first), first + view.slack(first)))


def locate(view: View) -> Iterator[tuple[Places, Array]]:
    """Yield positions at which the rows fit a ladder of frequencies, each with that ladder."""
    values = view.values(view.sample)
    slack = view.slack(values)
    partners = {each: _partners(values, slack, each) for each in view.right_layouts}
    most = max(partners.values(), default=-1)
    if most < 0 or (np.abs(values) - slack > 1).any():
        return
    if len(np.unique(values)) == 2 and np.ptp(values, axis=0).any():
        return  # binary digits
    if not most and view.transposed:
        return  # with no pairs, nothing suggests that the table lies on its side
    if not most and len(values) > 3 and np.ptp(values[:8, -1]) > NOISY * np.ptp(values[:8, 0]):
        return  # no pairs, and no slow column: noise
    ladders: list[tuple[Layout, float]] = []
    for layout in (each for each, count in partners.items() if count >= PAIRED * most):
        likely = [view.meant.base or bases.PAPER, *_bases(values, slack, layout), *bases.COMMON]
        ladders += [(layout, base) for base in dict.fromkeys(likely)]
    for meant, (layout, base) in itertools.product(given(view), ladders):
        if _fits(view, layout, ladder := base**-layout.exponent, meant, 0):
            yield meant, ladder
    leap_limits = (NEAR_LEAPS, FAR_LEAPS) if most or view.width >= 8 else (NEAR_LEAPS,)
    for leaps, slowest in itertools.product(leap_limits, (0, NEVER_STRETCHED)):
        for layout, base in _likeliest_ladders(view, ladders, slowest, leaps)[:MOST_LADDERS]:
            ladder = base**-layout.exponent
            if places := _every_row(view, layout, ladder, slowest, leaps):
                yield places, ladder


def paired(view: View) -> list[Layout]:
    """Return the right layouts under which every sine has its cosine."""
    values = view.values(view.sample)
    both = [each for each in view.right_layouts if 0 < each.is_cosine.mean() < 1]
    return [each for each in both if _partners(values, view.slack(values), each) > 0]


def _partners(values: Array, slack: Array, layout: Layout) -> int:
    """Count the columns that agree with the one before them in their pair; -1 if any does not."""
    order = np.argsort(layout.pair, kind="stable")
    paired = (np.diff(layout.pair[order]) == 0) & (layout.pair[order[1:]] >= 0)
    a, b = order[:-1][paired], order[1:][paired]
    twins = layout.is_cosine[a] == layout.is_cosine[b]
    error = np.where(twins, values[:, a] - values[:, b], np.hypot(values[:, a], values[:, b]) - 1)
    agree = (np.abs(error) <= slack[:, a] + slack[:, b]).all()
    return len(a) if agree and not values[:, layout.pair < 0].any() else -1


def _bases(values: Array, slack: Array, layout: Layout) -> Iterator[float]:
    """Measure the base along single rows: in the slow pairs, the angles have not yet wrapped."""
    sines, cosines = layout.firsts(~layout.is_cosine), layout.firsts(layout.is_cosine)
    if n_pairs := min(len(sines), len(cosines)):
        used, cosines = sines[:n_pairs], cosines[:n_pairs]
        angles = np.arctan2(values[:, used], values[:, cosines])
        room = slack[:, used] + slack[:, cosines] * np.abs(values[:, used])
        # The turn from one row to another is a row too, and is small however late the start.
        angles = np.vstack([angles, (angles[1:6] - angles[0] + np.pi) % TURN - np.pi])
        room = np.vstack([room, room[1:6] + room[0]])
        angles = angles * np.where(angles[:, -1:] < 0, -1, 1) % TURN
    else:
        used = cosines if len(cosines) else sines
        inverse = np.arccos if len(cosines) else np.arcsin
        ends = [inverse(np.clip(values + s * slack, -1, 1))[:, used] for s in (-1, 1)]
        angles, room = np.abs(ends[0] + ends[1]) / 2, np.abs(ends[0] - ends[1]) / 2
    some = np.unique(np.linspace(0, len(used) - 1, 48).astype(int))[::-1]  # slowest first
    exponent = layout.exponent[used[some]]
    for row in dict.fromkeys([0, len(values) // 2, len(values) - 1, len(angles) - 1]):
        angle, margin = angles[row, some], room[row, some] + 1e-5 * angles[row, some]
        low, high = (np.log(np.maximum(angle - margin, 1e-30)), np.log(angle + margin + 1e-30))
        # Any two pairs bound log(base). Go on towards the fast ones while the bounds agree.
        apart = exponent - exponent[:, None]
        apart[apart <= 0] = np.nan
        least = np.fmax.accumulate(np.fmax.reduce((low[:, None] - high) / apart, axis=1))
        most = np.fmin.accumulate(np.fmin.reduce((high[:, None] - low) / apart, axis=1))
        for last in np.flatnonzero((least <= most) & (least > 0) & (most < 60))[-1:]:
            yield from bases.likely(Span(np.exp(least[last]), np.exp(most[last])))


def _probe_columns(layout: Layout, ladder: Array, slowest: float) -> Array:
    """Return some columns, from the fastest pair to the slowest frequency that is trusted."""
    last = layout.pair[ladder >= slowest].max()
    pairs = np.linspace(0, last if last > 1 else layout.pair.max(), PROBED_PAIRS).round()
    found = np.flatnonzero(np.isin(layout.pair, pairs))
    # Each pair's first column and its last: one sine and one cosine, where there are both.
    first = np.unique(layout.pair[found], return_index=True)[1]
    final = np.unique(layout.pair[found[::-1]], return_index=True)[1]
    return np.resize(np.append(found[first], found[::-1][final]), 2 * PROBED_PAIRS)


def _nearest(
    values: Array, slack: Array, is_cosine: Array, ladder: Array, leaps: int
) -> tuple[Array, Array]:
    """Return the span of the position nearest to 0, on either side, that gives each row."""
    solve = partial(
        spans.solve, values, slack, is_cosine, error=columns.angle_error(ladder), leaps=leaps
    )
    low, high = solve(ladder, stop=FURTHEST)
    stop = np.fmin(low * 0.999, FURTHEST)
    below, beyond = solve(-ladder, stop=stop)
    return np.where(below < stop, -beyond, low), np.where(below < stop, -below, high)


def _likeliest_ladders(
    view: View, ladders: list[tuple[Layout, float]], slowest: float, leaps: int
) -> list[tuple[Layout, float]]:
    """Return the ladders on which one row has a position, round bases and near positions first."""
    values = view.values(view.sample)
    row = values[np.minimum(np.abs(values), np.abs(1 - values)).sum(axis=1).argmax()]  # not row 0
    parts = []
    for layout, base in ladders:
        used = _probe_columns(layout, ladder := base**-layout.exponent, slowest)
        parts.append([row[used], layout.is_cosine[used], ladder[used]])
    cells, is_cosine, rates = np.swapaxes(parts, 0, 1)
    distance = np.abs(_nearest(cells, view.slack(cells), is_cosine, rates, leaps)[0]).round()
    is_odd = [spans.roundest(Span(base, base))[1] > 2 for _, base in ladders]
    return [ladders[i] for i in np.lexsort(np.array([distance, is_odd])) if distance[i] >= 0]


def _every_row(
    view: View, layout: Layout, ladder: Array, slowest: float, leaps: int
) -> Places | None:
    used = _probe_columns(layout, ladder, slowest)

    def place(rows: Array) -> Places:
        values = view.values(rows)[:, used]
        ends = _nearest(values, view.slack(values), layout.is_cosine[used], ladder[used], leaps * 2)
        return Places(*spans.snap(*ends))

    apart = reach(layout, ladder)
    sampled = place(view.sample).positions
    if not np.ptp(sampled) <= apart:
        return None
    first = place(view.filled[:1]).positions[0]
    counted = Places.exactly(first + view.filled - view.filled[0])
    if first % 1 == 0 and _fits(view, layout, ladder, counted, slowest):
        fastest = (view.table[view.filled, 0] - view.offset) / view.amplitude
        expected = np.sin(counted.positions + layout.is_cosine[0] * TURN / 4)
        if np.abs(fastest - expected).max() < SAME_COUNT:  # in every row, not the sample alone
            return counted
    found = []
    for top in range(0, len(view.filled), ROWS_AT_ONCE):
        found.append(place(view.filled[top : top + ROWS_AT_ONCE]))
        if not np.abs(found[-1].positions - first).max() <= apart:
            return None
    return Places(*np.hstack([[part.positions, part.margin] for part in found]))


def _fits(view: View, layout: Layout, ladder: Array, places: Places, slowest: float) -> bool:
    used = _probe_columns(layout, ladder, slowest)
    values = view.values(view.sample)[:, used]
    angles = places.positions[view.picks, None] * ladder[used]
    error = np.abs(np.sin(angles + layout.is_cosine[used] * TURN / 4) - values)
    drift = np.abs(angles) * columns.angle_error(ladder[used])
    return bool((error <= view.slack(values) + drift).all())
