"""Diagnose ALiBi: a list of slopes, or the bias that they make."""

from typing import NamedTuple

import numpy as np

from pe_core import alibi
from pe_core.arguments import Array
from pe_core.check.diagnosis import Curve, Diagnosis, Objection, listed, number
from pe_core.check.measuring import precision
from pe_core.check.measuring.precision import FLOAT32
from pe_core.check.naming import evidence
from pe_core.check.reading.intent import Intent

MAX_HEADS = 4096
LAST = 256  # the last slope is 1 / 256, which makes 256 the series' base
DEVICES = (2, 3, 4, 6, 8, 16)  # over which models split their heads
GEOMETRIC = 0.01  # slopes within this share of a geometric series were computed as one


class Slopes(NamedTuple):
    """Each head's measured slope, and how far rounding may have moved it."""

    values: Array
    room: Array

    def first(self, n_heads: int) -> Slopes:
        return Slopes(self.values[:n_heads], self.room[:n_heads])

    def are(self, others: Array, more_room: Array | float = 0) -> bool:
        return bool((np.abs(self.values - others) <= self.room + more_room).all())

    def name(self, base: float) -> str | None:
        """Return the right series, down to 1 / base, that these are."""
        n_heads = len(self.values)
        authors = alibi.slopes(n_heads) ** (np.log2(base) / 8)
        series = {
            "the slopes of the authors' code": authors,
            "the slopes of the authors' code, sorted": np.sort(authors)[::-1],
            "the paper's single geometric series": base ** -(np.arange(1, n_heads + 1) / n_heads),
        }
        return next((name for name, right in series.items() if self.are(right)), None)

    def share(self) -> str | None:
        """Say which of a larger model's heads these are, if they are one device's share."""
        n_heads = len(self.values)
        for n_devices in DEVICES if n_heads * DEVICES[-1] <= MAX_HEADS else ():
            whole = alibi.slopes(n_heads * n_devices)
            for first in range(0, len(whole), n_heads):
                if self.are(whole[first : first + n_heads]):
                    return f"heads {first} to {first + n_heads - 1} of {len(whole)}"
        return None

    def period(self) -> int:
        """Return the number of heads: Bloom repeats them for each item of a batch."""
        slopes, n_heads = self.values, len(self.values)
        again = np.flatnonzero(np.abs(slopes - slopes[0]) <= self.room)
        period = int(again[1]) if len(again) > 1 and again[1] > 1 else n_heads
        repeats = n_heads % period == 0 and self.are(np.resize(slopes[:period], n_heads), self.room)
        return period if repeats else n_heads

    def is_geometric(self) -> bool:
        first, last = self.values[[0, -1]].clip(1e-30)
        series = np.geomspace(first, last, len(self.values))
        return self.are(series, GEOMETRIC * series)

    def is_halving(self) -> bool:
        """Say whether these are a series that starts at its own ratio, as RoPE's seldom does."""
        slopes, bits = self.values, -np.log2(self.values[-1])
        starts_so = len(slopes) > 2 and abs(slopes[0] ** 2 - slopes[1]) <= 3 * self.room[0]
        ends_so = bits > 0.5 and abs(bits - np.round(bits)) < 2 * GEOMETRIC  # at a power of two
        return bool(starts_so and ends_so) and self.is_geometric()


def diagnose(array: Array, meant: Intent) -> Diagnosis | None:
    """Return None for what is not ALiBi, unless it was meant to be."""
    is_list = array.ndim == 2 and 1 in array.shape
    n_rows = array.size if is_list else len(array)
    if array.ndim > 3 or array.dtype.kind != "f" or n_rows > MAX_HEADS:
        return None
    if (measured := _of_list(array) if is_list else _of_bias(array)) is None:
        if meant.kind != "alibi" or array.ndim == 3:
            return None
        return diagnose(array.reshape(1, 1, -1) if is_list else array[None], meant)  # one head's
    values, is_negative = np.abs(measured.values), measured.values[0] < 0
    # A power magnifies its ratio's error.
    slopes = Slopes(values, measured.room + 2 * FLOAT32 * values * (n_rows + 8))
    once = slopes.first(period := slopes.period())
    if array.ndim == 2 and not is_list:  # Bloom's (batch * heads, 1, keys)
        slopes = once
    name, n_heads = once.name(meant.base or LAST), len(slopes.values)
    is_certain = name or meant.kind == "alibi" or array.ndim == 3 or slopes.share()
    if not (is_certain or slopes.is_halving()) or (meant.kind == "rope" and not name):
        return None

    objections = [] if name else [_objection(once, meant)]
    if period < n_heads:
        again = f"The {n_heads} heads have {period} slopes, {n_heads // period} times over."
        right_if = f"this is a batch of {n_heads // period} with {period} heads"
        objections = [Objection("slopes-repeated", again, right_if, "check one item of the batch.")]
    values, right = slopes.values, alibi.slopes(n_heads)
    found = Diagnosis(
        "convention",
        "alibi",
        1 if is_list else array.shape[-1],
        n_heads,
        f"ALiBi's {'slopes' if is_list else 'bias'} for {n_heads} heads, valid: {name}.",
        [f"The slopes are {listed(values)}."],
        curve=Curve("head", "slope", np.arange(n_heads), values, right if objections else values),
        traits={"kind": "alibi", "heads": f"{n_heads:,}", "slopes": name or listed(values)},
        window=None if is_list else evidence.window(array[0] if array.ndim == 3 else array),
    )
    if n_rows > n_heads:
        found = found.noting(f"It is read as a batch of {n_rows // period}.")
    if is_list and is_negative:
        found = found.noting("They are negative, which is right only if slope * distance is added.")
    if objections and (heads := np.flatnonzero(np.abs(values - right) > slopes.room)).size:
        differ = f"Heads that differ (from 0): {listed(heads)}, with {listed(values[heads])}."
        found = found.noting(f"{differ} The authors' code gives {listed(right[heads])}.")
    sign = [Objection("bias-sign")] if is_negative and not is_list else []
    return found.despite(sign + objections)


def _objection(slopes: Slopes, meant: Intent) -> Objection:
    """Say what is wrong with slopes that are no right series."""
    n_heads = len(slopes.values)
    if n_heads == 1:
        alone = "One head's slope is no series."
        return Objection("wrong-slopes", alone, "it is one of several", "check all the heads.")
    if slopes.are(float(LAST) ** -(np.arange(n_heads) / n_heads)):
        return Objection("heads-counted-from-zero")
    share = slopes.share() if meant.base in (None, LAST) else None
    other = next(filter(slopes.name, 2.0 ** np.arange(1, 65)), None)
    if meant.base is None and other:
        series_to = f"The slopes are a geometric series down to 1/{number(other)}, not 1/{LAST}."
        right_if = "that end is chosen on purpose" + (f", or these are {share}" if share else "")
        settle = f"if you meant that, give base={other:.0f}."
        return Objection("wrong-slopes", series_to, right_if, settle)
    if share:
        split = "the heads are split over devices"
        settle = "check all the heads together, or give this device's slopes with like=."
        return Objection("wrong-slopes", f"These are the slopes of {share}.", split, settle)
    if not slopes.is_geometric():
        odd, settle = "The slopes are not a geometric series.", "compare them with the model's own."
        return Objection("wrong-slopes", odd, "they were learned or rescaled", settle)
    return Objection("wrong-slopes")


def _of_list(array: Array) -> Slopes | None:
    values = precision.as_floats(array.ravel())
    has_one_sign = (np.sign(values) == np.sign(values[0])).all()
    return Slopes(values, precision.infer(array).slack(values)) if has_one_sign else None


def _of_bias(array: Array) -> Slopes | None:
    """Return each head's penalty per token, if (head, query, key) is such a bias.

    Softmax ignores whatever is added to a whole row, so only differences along a row count.
    """
    bias, kept = array if array.ndim == 3 else array[:, None], precision.infer(array)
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
    return Slopes(slopes, room)
