"""Name the measured positions. A slip that scales every angle looks like other positions."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pe_core.arguments import Array
from pe_core.check.diagnosis import Objection, listed, number
from pe_core.check.measuring import columns, precision, spans
from pe_core.check.measuring.columns import Places
from pe_core.check.measuring.rows import STARTS
from pe_core.check.measuring.spans import Span
from pe_core.check.naming import bases
from pe_core.check.naming.readings import Reading

SAY = "give the positions that you meant with positions=."
COUNTS_EXACTLY = 256  # bfloat16 holds every whole number up to here
MOST_STRETCHED = 40  # DeepSeek's factor; a step of 1 / n_pos may be stretching up to this length
LAST_TIMESTEP, LEAST_STEP = 999, 0.01  # diffusion's usual range, and the finest step of a schedule
ONE_TURN = 2e-3  # DETR's side is within this share of a turn: it adds an epsilon to the length
FEW_PAIRS, ENOUGH_BITS = 4, 20  # a fit by chance is then rarer than one in a million


def name(reading: Reading, kind: str) -> tuple[Reading, list[Objection]]:
    """Return the reading at the positions that were meant, and any objections to its own."""
    view, places, filled = reading.view, reading.places, reading.view.filled
    if (given := view.meant.positions) is not None:
        if len(given) == view.n_pos:
            return _against(reading, given, kind)
        sizes = f"{len(given):,} positions and {view.n_pos:,} rows"
        return reading, [Objection("wrong-positions", f"There are {sizes}.")]
    if (start := _before_rounding(places.positions)) is not None:
        counted = Places.exactly(start + np.arange(len(filled)))
        return replace(reading, places=counted), [Objection("low-precision-positions")]
    objections = [*_about_padding(reading)]
    step = _step(places, view.is_list)
    if step is None or step.holds(1):
        return reading, objections
    middle = (step.low + step.high) / 2
    counts = (places.positions / middle).round()
    finding = _slip(step, reading, kind, from_start=counts[0] in STARTS)
    may_be_linear = kind == "rope" and not reading.stretch  # no model stretches in two ways
    factor = spans.chosen(step.inverse(), 3) if may_be_linear and 0 < middle < 1 else None
    if finding == "degrees":
        return replace(reading, places=Places.exactly(counts)), [Objection(finding), *objections]
    if factor and not finding:
        places = Places(counts / factor, places.margin)
        return replace(reading, places=places, slowed=factor), objections
    is_suspect = not finding and counts[0] in STARTS and (view.is_list or len(filled) > 2)
    if is_suspect and (kind == "rope" or not _is_chosen(step, len(filled), kind)):
        finding = "positions-scaled"
    if finding and view.is_list:
        evidence = f"The first frequency is {number(middle)}, not 1."
        settle = "check the cos and sin that are made from them, with positions=."
        objections.append(Objection(finding, evidence, "positions are scaled on purpose", settle))
    elif finding:
        evidence = f"From row to row, the position changes by {number(middle)}, not by 1."
        evidence += " So every sine has the other sign." if step.holds(-1) else ""
        right = f"the positions are {listed(places.positions)}"
        objections.append(Objection(finding, evidence, right, SAY))
    return reading, objections


def _against(reading: Reading, given: Array, kind: str) -> tuple[Reading, list[Objection]]:
    """Compare the measured positions with those that were meant."""
    found, margin, filled = (reading.places.positions, reading.places.margin, reading.view.filled)
    wanted, empty = given[filled], np.delete(given, filled)
    if reading.layout.is_cosine.all():  # a cosine hides the sign
        found = np.copysign(found, wanted)
    room = margin + 2 * precision.FLOAT32 * np.abs(wanted) + 1e-9
    objections = []
    if (empty > STARTS[-1]).any():  # a padding row is given its library's padding index
        objections.append(Objection("rows-left-empty", f"Rows of zeros: {len(empty):,}."))
    far, factors = np.abs(wanted).argmax(), [1.0]
    if kind == "rope" and not reading.stretch and 0 < found[far] / (wanted[far] or np.inf) < 1:
        slowed = Span(abs(found[far]) - room[far], abs(found[far]) + room[far]).inverse()
        factors += [spans.chosen(Span(*np.multiply(slowed, abs(wanted[far]))), 3) or 1]
    for factor in factors:
        if (np.abs(found - wanted / factor) <= room).all() and (factor == 1 or len(filled) > 2):
            places = Places(wanted / factor, margin)
            return replace(reading, places=places, slowed=factor), objections
    causes = {
        "degrees": np.radians(wanted),
        "low-precision-positions": precision.rounded(wanted, precision.BFLOAT16),
    }
    named = (cause for cause, made in causes.items() if (np.abs(found - made) <= room).all())
    evidence = f"The rows are at {listed(found)}."
    objections.append(Objection(next(named, "wrong-positions"), evidence))
    return replace(reading, places=Places.exactly(wanted)), objections


def _before_rounding(positions: Array) -> float | None:
    """Return the start of the count that 16 bits would round to these positions, if any."""
    if len(positions) < 3 or positions[-1] < COUNTS_EXACTLY or not (np.diff(positions) == 0).any():
        return None
    first, count = positions[0], np.arange(len(positions))
    run = int((positions != first).argmax())  # the rows that were rounded to the first position
    if not run:
        return None
    edge = math.floor((first + positions[run]) / 2) - run
    for start in (first, edge, edge + 1):
        for unit in (precision.BFLOAT16, precision.FLOAT16):
            if np.array_equal(precision.rounded(start + count, unit), positions):
                return float(start)
    return None


def _step(places: Places, one_step: bool) -> Span | None:
    """Return the step, if every position is a whole number of steps and they count up by one."""
    positions, n_steps = places.positions, len(places.positions) - 1
    room = places.margin + 4 * precision.FLOAT32 * np.abs(positions)
    step = positions[0] if one_step else (positions[-1] - positions[0]) / (n_steps or np.inf)
    if step == 0:
        return None
    counts = round(positions[0] / step) + np.arange(n_steps + 1)
    used = counts != 0
    ends = np.sort(np.array([positions - room, positions + room])[:, used] / counts[used], axis=0)
    span = Span(float(ends[0].max()), float(ends[1].min()))
    starts_there = (np.abs(positions) <= room)[~used].all()
    return span if span.low <= span.high and starts_there and span.low * span.high > 0 else None


def _slip(step: Span, reading: Reading, kind: str, *, from_start: bool) -> str | None:
    """Return the known slip that makes this step."""
    n_pos, exponents = reading.view.n_pos, reading.layout.exponent
    if step.holds(math.pi / 180):
        return "degrees"
    if not from_start:
        return None
    if exponents.max() > 0 and step.holds(reading.base ** -exponents[exponents > 0].min()):
        return "pairs-counted-from-one"
    shortest = {"sinusoid": 3, "rope": MOST_STRETCHED}.get(kind, math.inf)
    if n_pos > shortest and (step.holds(1 / n_pos) or step.holds(1 / (n_pos - 1))):
        return "position-over-length"
    return "positions-scaled" if step.holds(-1) and n_pos > 2 else None


def _is_chosen(step: Span, n_pos: int, kind: str) -> bool:
    """Say whether somebody would choose this step, or the range that it covers."""
    sizes = [Span(*sorted(np.abs(step) * count)) for count in (1, n_pos - 1, n_pos)]
    if kind == "grid" and any(abs(size.low / spans.TURN - 1) < ONE_TURN for size in sizes[1:]):
        return True  # DETR spreads each side over one turn
    is_round = any(spans.chosen(size, 3) or size.holds(LAST_TIMESTEP) for size in sizes)
    return is_round and sizes[0].high >= LEAST_STEP


def _about_padding(reading: Reading) -> Iterator[Objection]:
    """Libraries zero rows at the start, or after words that are counted from past 0."""
    filled, n_pos = reading.view.filled, reading.view.n_pos
    gaps = filled[-1] - filled[0] + 1 - len(filled)
    padding_index = gaps == 1 and len(filled) == n_pos - 1 and len(filled) > 2 and filled[2] == 3
    first = reading.places.positions[0]
    at_the_end = filled[-1] < n_pos - 1 and first < 1
    unfilled_start = filled[0] > 2 and first == filled[0]
    if (gaps and not padding_index) or at_the_end or unfilled_start:
        evidence = f"{n_pos - len(filled):,} of the {n_pos:,} rows hold only zeros."
        settle = f"{SAY[:-1]}, and 0 for each row of padding."
        yield Objection("rows-left-empty", evidence, "those rows are padding", settle)


def about_chance(reading: Reading) -> Iterator[Objection]:
    """Object where there are so few numbers that almost any row is right for some position."""
    positions, steps = reading.places.positions, np.diff(reading.places.positions)
    meant = reading.view.meant
    if reading.view.angles or meant.positions is not None:
        return
    if positions[0] in STARTS and (steps == 1).all():
        return
    if len(steps) > 1 and np.ptp(steps) <= 4 * reading.places.margin.max() + 1e-9:
        return
    furthest, frequencies = np.abs(positions).max(), np.unique(reading.frequencies)
    is_usual = reading.base in (meant.base, bases.PAPER) and not (positions % 1).any()
    if is_usual and furthest * frequencies[0] < spans.TURN:
        return
    # Each pair's cell is some bits of evidence. The fastest pair and the choice among its turns
    # are spent on finding the position, and the rest must pay for the choice of base and layout.
    drift = furthest * frequencies * columns.angle_error(frequencies)
    room = reading.view.slack(np.array(0.9)) + drift
    spare = -np.log2(np.minimum(room[:-1], 1)).sum() - np.log2(1 + furthest)
    if len(frequencies) < FEW_PAIRS or spare * min(len(np.unique(positions)), 3) < ENOUGH_BITS:
        evidence = "With so few numbers, almost any row is right for some position."
        yield Objection(None, evidence, f"the positions are {listed(positions)}", SAY)
