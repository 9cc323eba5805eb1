"""Slips that leave no clean waves to measure. Each is the table that was meant, built wrongly."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from pe_core.arguments import Array
from pe_core.check.measuring import columns, precision, rows
from pe_core.check.measuring.columns import Places
from pe_core.check.measuring.precision import BFLOAT16, FLOAT16, FLOAT32
from pe_core.check.measuring.views import View
from pe_core.check.naming import bases, frequencies
from pe_core.check.naming.readings import Reading, Slip

TOP = slice(4)  # the rows that rule out nearly every rebuilt table, at little cost
FEW_MOVING = 8  # columns: with an undivided exponent, only the first pair or two move at all
MOVING = 0.01  # the change over the top rows that counts as moving
MOST_READINGS = 2  # so rough a measurement may not tell the two spacings apart
NOT_WAVES = 0.2  # the share of columns that must fit no single frequency, to call precision lost
Cast = Callable[[Array], Array]


def rebuilt(view: View) -> Iterator[Reading]:
    """Yield the slips that give the table's top rows, at the base that was meant or a usual one."""
    if view.transposed:
        return
    right = [each for each in view.right_layouts if each.pair.max() > 0]
    view = view.as_given()
    starts = [*rows.as_meant(view)][:2] + rows.slowed(view)
    for slip, places, layout in itertools.product(_suspects(view.values(TOP)), starts, right):
        for base in [view.meant.base] if view.meant.base else bases.USUAL:
            reading = replace(Reading.of(view, layout, places, base), slip=slip)
            wrong = reading.wrong(TOP)
            if wrong[:, 0].any() or wrong[places.positions[TOP] == 0].any():  # at any base
                break
            if not wrong.any():
                yield reading


def _suspects(top: Array) -> Iterator[Slip]:
    """Yield the slips whose symptom the top rows show, in each way that they get written."""
    if len(top) > 2 and np.isclose(top[1, 0], np.cos([1, 2]), atol=MOVING).any():
        for step in (None, 1, 2):
            yield Slip("sine-cosine-by-row", partial(_by_row, step))
    moving = np.abs(top[-1] - top[0] * (len(top) > 1)) > MOVING
    if moving.sum() <= FEW_MOVING and not moving[-1]:
        for step, outside in [*itertools.product((2, 1), (0, 1, -1)), (4, 0)]:
            yield Slip("exponent-not-divided", partial(_not_divided, step, outside))
    if (~top.any(axis=0)).sum() >= top.shape[1] // 2:
        for stored in ((False, False), (True, True), (True, False)):
            yield Slip("columns-left-empty", partial(_one_wave, *stored))
    if np.abs(top).max() > 1 and 0 < (kept := round(1 / np.abs(top).max(), 2)) < 1:
        yield Slip("dropout", lambda pos, f, right: right.layout.cells(pos * f) / kept, zeros=True)


def _by_row(step: int | None, pos: Array, f: Array, right: Reading) -> Array:
    """Even rows get sines and odd rows cosines. With a `step`, the exponent counts columns too."""
    if step:
        f = right.base ** -(step * np.arange(len(f)) / right.layout.d_model)
    return np.where((pos - right.places.positions[0]) % 2, np.cos(pos * f), np.sin(pos * f))


def _not_divided(step: int, outside: int, pos: Array, _f: Array, right: Reading) -> Array:
    """The division by d_model is left out, or falls `outside` the power for want of brackets."""
    layout = right.layout
    return layout.cells(pos * layout.d_model**outside * right.base ** (-step * layout.pair.clip(0)))


def _one_wave(cosines: bool, among_cosines: bool, pos: Array, f: Array, right: Reading) -> Array:
    """Only the sines or the cosines are stored, in their own columns or over the others."""
    return (np.cos if cosines else np.sin)(pos * f) * (right.layout.is_cosine == among_cosines)


def in_16_bits(view: View) -> Iterator[Reading]:
    """Yield right code with some steps in 16 bits; last, with no word on which steps."""
    if view.angles or len(view.filled) < 3:
        return
    starts = [*rows.counting(view), *rows.slowed(view)]
    for places in (each for each in starts if _counts_in_16_bits(view, each)):
        loosely = columns.measure(view, places, unit=BFLOAT16)
        named = frequencies.readings(loosely, view.right_layouts) if loosely else []
        named = [each for each in named if not each.misfit and each.speed == 1][:MOST_READINGS]
        strictly = columns.measure(view, places) if named else None
        named = [replace(each, measured=strictly or loosely) for each in named]
        for near in named:
            for slip in _roundings(near):
                yield replace(near, unit=FLOAT32, base_margin=0, slip=slip)
        for near in named[:1]:
            if not strictly or np.isnan(strictly.under(near.layout)[0]).mean() > NOT_WAVES:
                yield replace(near, slip=Slip("lost-precision", None))


def _roundings(right: Reading) -> Iterator[Slip]:
    """Yield each choice of which of the frequencies, the positions and the angles are rounded."""
    casts = [partial(precision.rounded, unit=unit) for unit in (BFLOAT16, FLOAT16)]
    ways: list[tuple[Cast, Array | None]] = [(cast, None) for cast in casts]
    ways += [(cast, speeds) for cast in casts for speeds in _cast_frequencies(right, cast)]
    for cast, speeds in ways:
        for steps in ("", "positions", "positions and angles", "angles")[speeds is None :]:
            finding = "low-precision-positions" if steps else "low-precision-frequencies"
            yield Slip(finding, partial(_cast, cast, speeds, steps))


def _cast(cast: Cast, own: Array | None, steps: str, pos: Array, f: Array, right: Reading) -> Array:
    """The `steps` are rounded, and the code may have rounded frequencies of its `own`."""
    angles = (cast(pos) if "positions" in steps else pos) * (f if own is None else own)
    return right.layout.cells(cast(angles) if "angles" in steps else angles)


def _cast_frequencies(right: Reading, cast: Cast) -> Iterator[Array]:
    """Yield the frequencies cast once, and as each usual formula gives them in 16 bits."""
    yield from (cast(right.frequencies), 1 / cast(1 / right.frequencies))
    exponent, even = right.layout.exponent, 2.0 * right.layout.pair.clip(0)
    rate = np.log(right.base) * exponent.max() / max(even.max(), 1)
    yield from (cast(np.exp(-cast(cast(even) * each))) for each in (rate, cast(rate)))
    for base in (right.base, cast(np.array(right.base))):  # JAX casts the base too
        power = cast(base ** cast(exponent))
        yield from (1 / power, cast(1 / power), cast(base ** -cast(exponent)))


def _counts_in_16_bits(view: View, places: Places) -> bool:
    """Say whether column 0, whose angle is the position, has it exactly or rounded to 16 bits."""
    values, positions = view.values(view.sample)[:, 0], places.positions[view.picks]
    return any(
        (np.abs(f(precision.rounded(positions, unit)) - values) <= view.slack(values)).all()
        for unit in (FLOAT32, FLOAT16, BFLOAT16)
        for f in (np.sin, np.cos)
    )
