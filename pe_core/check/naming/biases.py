"""Diagnose ALiBi: a list of slopes, or the bias that they make."""

from collections.abc import Iterator

import numpy as np

from pe_core import alibi
from pe_core.arguments import Array
from pe_core.check.diagnosis import Curve, Diagnosis, Objection, listed, number
from pe_core.check.measuring import precision
from pe_core.check.measuring.precision import FLOAT32, Precision
from pe_core.check.naming import evidence
from pe_core.check.reading.intent import Intent

MAX_HEADS = 4096
LAST = 256  # the last slope is 1 / 256, which makes 256 the series' base
DEVICES = (2, 3, 4, 6, 8, 16)  # over which models split their heads
GEOMETRIC = 0.01  # slopes within this share of a geometric series were computed as one


def diagnose(array: Array, meant: Intent) -> Diagnosis | None:
    """Return None for what is not ALiBi, unless it was meant to be."""
    if array.ndim > 3 or array.dtype.kind != "f":
        return None
    is_list = array.ndim == 2 and 1 in array.shape
    if (array.size if is_list else len(array)) > MAX_HEADS:
        return None
    kept = precision.infer(array)
    if is_list:
        slopes = np.abs(precision.as_floats(array.ravel()))
        room, what, objections = kept.slack(slopes), "slopes", []
        if (np.sign(array) != np.sign(array.flat[0])).any():
            return None
    else:
        measured = _measure(array if array.ndim == 3 else array[:, None], kept)
        if measured is None:
            return None
        slopes, room, what = np.abs(measured[0]), measured[1], "bias"
        objections = [Objection("bias-sign")] if measured[0][0] < 0 else []
    room = room + 2 * FLOAT32 * slopes * (len(slopes) + 8)  # a power magnifies its ratio's error
    period = _period(slopes, room)
    name, objection = _name(slopes[:period], room[:period], meant)
    is_batch = array.ndim == 2 and not is_list  # Bloom's (batch * heads, 1, keys)
    n_heads = period if is_batch else len(slopes)
    if period < n_heads:
        again = f"The {n_heads} heads have {period} slopes, {n_heads // period} times over."
        right_if = f"this is a batch of {n_heads // period} with {period} heads"
        objection = [Objection("slopes-repeated", again, right_if, "check one item of the batch.")]
    batch = [f"It is read as a batch of {len(slopes) // period}."] if len(slopes) > n_heads else []
    slopes, room = slopes[:n_heads], room[:n_heads]

    is_certain = meant.kind == "alibi" or array.ndim == 3 or _share(slopes, room)
    if meant.kind == "rope" and not name:
        return None
    if not name and not is_certain and not _is_halving(slopes, room):
        return None
    right = alibi.slopes(n_heads)
    found = Diagnosis(
        "convention",
        "alibi",
        1 if is_list else array.shape[-1],
        n_heads,
        f"ALiBi's {what} for {n_heads} heads, valid: {name}.",
        [f"The slopes are {listed(slopes)}.", *batch],
        curve=Curve("head", "slope", np.arange(n_heads), slopes, right if objection else slopes),
        traits={"kind": "alibi", "heads": f"{n_heads:,}", "slopes": name or listed(slopes)},
        window=None if is_list else evidence.window(array[0] if array.ndim == 3 else array),
    )
    if is_list and array.flat[0] < 0:
        found = found.noting("They are negative, which is right only if slope * distance is added.")
    if objection:
        found = found.noting(f"The authors' code gives {listed(right)}.")
    return found.despite([*objections, *objection])


def _name(slopes: Array, room: Array, meant: Intent) -> tuple[str | None, list[Objection]]:
    """Return the name of right slopes, or the objection to wrong ones."""

    def series(base: float) -> Iterator[tuple[str, Array]]:
        yield "the slopes of the authors' code", alibi.slopes(n_heads) ** (np.log2(base) / 8)
        yield "the paper's single geometric series", base ** -(np.arange(1, n_heads + 1) / n_heads)

    def match(base: float) -> Iterator[str]:
        for name, right in series(base):
            if (np.abs(slopes - right) <= room).all():
                yield name
            elif (np.abs(slopes - np.sort(right)[::-1]) <= room).all():
                yield f"{name}, sorted"

    n_heads = len(slopes)
    if name := next(match(meant.base or LAST), None):
        return name, []
    if (np.abs(slopes - float(LAST) ** -(np.arange(n_heads) / n_heads)) <= room).all():
        return None, [Objection("heads-counted-from-zero")]
    share = _share(slopes, room) if meant.base in (None, LAST) else None
    other = next((2.0**bits for bits in range(1, 65) if any(match(2.0**bits))), None)
    if meant.base is None and other:
        series_to = f"The slopes are a geometric series down to 1/{number(other)}, not 1/{LAST}."
        right_if = "that end is chosen on purpose" + (f", or these are {share}" if share else "")
        settle = f"if you meant that, give --base {other:.0f}."
        return None, [Objection("wrong-slopes", series_to, right_if, settle)]
    if share:
        split = "the heads are split over devices"
        settle = "check all the heads together, or give this device's slopes with --like."
        return None, [Objection("wrong-slopes", f"These are the slopes of {share}.", split, settle)]
    if not _is_geometric(slopes, room):
        odd = "The slopes are not a geometric series."
        settle = "compare them with the model's own."
        return None, [Objection("wrong-slopes", odd, "they were learned or rescaled", settle)]
    return None, [Objection("wrong-slopes")]


def _share(slopes: Array, room: Array) -> str | None:
    """Say which of a larger model's heads these are, if they are one device's share."""
    n_heads = len(slopes)
    for n_devices in DEVICES if n_heads * DEVICES[-1] <= MAX_HEADS else ():
        shares = alibi.slopes(n_heads * n_devices).reshape(n_devices, n_heads)
        for device in np.flatnonzero((np.abs(shares - slopes) <= room).all(axis=1)):
            first = device * n_heads
            return f"heads {first} to {first + n_heads - 1} of {shares.size}"
    return None


def _is_geometric(slopes: Array, room: Array) -> bool:
    series = np.geomspace(max(slopes[0], 1e-30), max(slopes[-1], 1e-30), len(slopes))
    return bool((np.abs(slopes - series) <= room + GEOMETRIC * series).all())


def _is_halving(slopes: Array, room: Array) -> bool:
    """Say whether slopes are a series that starts at its own ratio, as no RoPE's usually does."""
    starts_so = len(slopes) > 2 and abs(slopes[0] ** 2 - slopes[1]) <= 3 * room[0]
    bits = -np.log2(slopes[-1])
    ends_so = bits > 0.5 and abs(bits - np.round(bits)) < 2 * GEOMETRIC  # at a power of two
    return bool(starts_so and ends_so) and _is_geometric(slopes, room)


def _period(slopes: Array, room: Array) -> int:
    """Return the number of heads: Bloom repeats them for each item of a batch."""
    again = np.flatnonzero(np.abs(slopes - slopes[0]) <= room)
    period = int(again[1]) if len(again) > 1 and again[1] > 1 else len(slopes)
    repeats = (
        len(slopes) % period == 0
        and (np.abs(np.resize(slopes[:period], len(slopes)) - slopes) <= 2 * room).all()
    )
    return period if repeats else len(slopes)


def _measure(bias: Array, kept: Precision) -> tuple[Array, Array] | None:
    """Return each head's penalty per token and its margin, if (head, query, key) is such a bias.

    Softmax ignores whatever is added to a whole row, so only differences along a row count.
    """
    _, n_queries, n_keys = bias.shape
    if n_queries > n_keys or n_keys < 2:
        return None
    ends = precision.as_floats(bias[:, -1, [0, -1]])
    slopes = (ends[:, 1] - ends[:, 0]) / (n_keys - 1)
    room = kept.slack(ends).sum(axis=1) / (n_keys - 1)
    if not (np.abs(slopes) > room).any() or (slopes * slopes[0] < 0).any():
        return None
    later_keys = {"masked", "zero", "mirrored", "continued"}  # what they may still be
    height = max(1, precision.CELLS_AT_ONCE // n_keys)
    for head, slope in enumerate(slopes):
        for top in range(0, n_queries, height):
            rows = precision.as_floats(bias[head, top : top + height])
            query = np.arange(top, top + len(rows)) + n_keys - n_queries
            offset = np.arange(n_keys) - query[:, None]
            own = rows[np.arange(len(rows)), query][:, None]
            slack = kept.slack(rows) + kept.slack(own) + room[head] * np.abs(offset)
            on_line = np.abs(rows - own - slope * offset) <= slack
            if not on_line[offset <= 0].all():
                return None
            holds = {
                "masked": rows <= precision.MASKED,
                "zero": rows == 0,
                "mirrored": np.abs(rows - own + slope * offset) <= slack,
                "continued": on_line,
            }
            later_keys = {way for way in later_keys if holds[way][offset > 0].all()}
            if not later_keys:
                return None
    return slopes, room
