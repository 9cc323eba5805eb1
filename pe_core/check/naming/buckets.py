"""Diagnose T5's buckets: a whole number for each query and key that depends on their offset."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pe_core import relative
from pe_core.arguments import Array
from pe_core.check.diagnosis import Curve, Diagnosis, Objection
from pe_core.check.measuring import spans
from pe_core.check.measuring.spans import Span
from pe_core.check.naming import evidence
from pe_core.check.reading.intent import Intent

MAX_BUCKETS = 1024
USUAL_BUCKETS, USUAL_DISTANCE = 32, 128
POWERS = 2 ** np.arange(2, 21)
DISTANCES = sorted({*POWERS[:11].tolist(), *range(100, 1001, 100), 20, 50})  # the usual ones
SEVERAL_EDGES = 3  # times n_exact: in a shorter table, most settings are one token apart
TIE = 1e-6  # of a logarithm: a distance this close to a bucket's edge may round to either side
COMPARE = "give the model's own buckets with like=."
FEW_BUCKETS = 4  # fewer different whole numbers than this are more like a mask than like buckets


class Rule(NamedTuple):
    n_buckets: int
    max_distance: int
    bidirectional: bool
    mistake: str | None = None

    @property
    def n_exact(self) -> int:
        return self.n_buckets // (4 if self.bidirectional else 2)


def diagnose(array: Array, meant: Intent) -> Diagnosis | None:
    """Return None for what is not a table of buckets."""
    by_offset = _by_offset(array)
    if by_offset is None:
        return None
    offsets, buckets = by_offset
    mirrored = _rules(-offsets[::-1], buckets[::-1])
    rules = [*_rules(offsets, buckets), *(e._replace(mistake="offset-reversed") for e in mirrored)]
    is_a_mask = len(set(buckets)) < FEW_BUCKETS
    if not rules and meant.kind != "t5" and (is_a_mask or 1 in array.shape):
        return None
    rule = min(rules, key=_rank) if rules else _nearest(offsets, buckets)
    n_buckets, max_distance, both_ways, mistake = rule
    right = _rebuilt(offsets, rule)
    way = "both ways" if both_ways else "causal"
    settings = f"{n_buckets} buckets up to distance {max_distance:,}, {way}"
    curve = Curve("key minus query", "bucket", offsets, buckets, right, log=False)
    headline = f"T5's buckets, valid: {settings}."
    found = Diagnosis("convention", "t5", len(array), array.shape[1], headline, curve=curve)
    if 1 not in array.shape:
        found = replace(found, window=evidence.window(array))
    if (buckets != right).any():
        found = _pointing(found, array, offsets, buckets, right, settings)
    if not rules and not mistake:
        return replace(found, verdict="unknown", headline="These are not T5's buckets.")
    traits = {"buckets": f"{n_buckets:,}", "largest distance": f"{max_distance:,}"}
    found = replace(found, traits={"kind": "t5", "direction": way, **traits})
    if mistake:
        return found.despite([Objection(mistake)])
    if (buckets != right).any():
        if not any(np.array_equal(buckets, _computed(offsets, rule, f)) for f in "fd"):
            edges = f"With {settings}, offsets exactly on an edge fall in the bucket below."
            trained = "the model was trained with this code"
            return found.despite([Objection("bucket-edges", edges, trained, COMPARE)])
        found = replace(found, first_wrong=None).noting("Rounding at that edge does this.")
    if objection := _doubt(offsets, buckets, rule, settings):
        return found.despite([objection])
    if 1 in array.shape or -offsets[0] not in (len(array) - 1, array.shape[1] - 1):
        found = found.noting(f"It is read as the offsets {offsets[0]:,} to {offsets[-1]:,}.")
    untested = f"No offset reaches {max_distance:,}, so the last bucket is not tested."
    return found.noting(untested) if np.abs(offsets).max() < max_distance else found


def _doubt(offsets: Array, buckets: Array, rule: Rule, settings: str) -> Objection | None:
    """Object to buckets that fit a rule, if wrong code could give them too."""
    furthest = np.abs(offsets[(offsets < 0) | rule.bidirectional]).max(initial=0)
    if furthest <= rule.n_exact + 1:
        only = "Every offset here has a bucket of its own, which most mistakes also get right."
        longer = "check a table whose offsets go past the largest distance, such as 300 by 300."
        return Objection(None, only, "far offsets share buckets", longer)
    far = rule.max_distance
    for usual in {USUAL_DISTANCE, far if _is_round(far) else 2 ** round(math.log2(far))} - {far}:
        other = rule._replace(max_distance=max(usual, rule.n_exact + 1))
        if furthest >= SEVERAL_EDGES * rule.n_exact and _is_one_off(offsets, buckets, other):
            one_off = f"The edges are within one token of those for distance {usual:,}."
            return Objection("bucket-edges", one_off, f"it has {settings}", COMPARE)
    odd = f"The buckets fit {settings}, a distance that nobody would choose."
    is_odd = not _is_round(far) and len(str(far).rstrip("0")) > 2
    return Objection(None, odd, "that is meant", COMPARE) if is_odd else None


def _nearest(offsets: Array, buckets: Array) -> Rule:
    """Return the round settings that give most of these buckets, which no settings give exactly."""
    both_ways, near = bool(buckets[offsets > 0].any()), np.abs(offsets) <= DISTANCES[-1]
    sizes = {USUAL_BUCKETS, max(4, 2 ** int(buckets.max()).bit_length())}
    rules = [Rule(n, far, both_ways) for n in sizes for far in DISTANCES if far > n // 2]

    def misfit(rule: Rule) -> tuple[bool, int, tuple[bool, ...]]:
        n_wrong = int((_rebuilt(offsets[near], rule) != buckets[near]).sum())
        return not _is_one_off(offsets[near], buckets[near], rule), n_wrong, _rank(rule)

    rule = min(rules, key=misfit)
    return rule._replace(mistake="bucket-edges") if _is_one_off(offsets, buckets, rule) else rule


def _is_one_off(offsets: Array, buckets: Array, rule: Rule) -> bool:
    """Say whether each offset has its own bucket or, in the wide ones, that of the next offset."""
    is_wide = np.abs(offsets) >= rule.n_exact
    beside = [_rebuilt(offsets + step * is_wide, rule) == buckets for step in (-1, 0, 1)]
    return bool(np.any(beside, axis=0).all())


def _rebuilt(offsets: Array, rule: Rule) -> Array:
    size, far, both_ways, _ = rule
    return relative.t5_buckets(offsets, n_buckets=size, max_distance=far, bidirectional=both_ways)


def _computed(offsets: Array, rule: Rule, dtype: str) -> Array:
    """Return the buckets as T5's formula gives them in floating point, which can miss an edge."""
    size = rule.n_buckets // (2 if rule.bidirectional else 1)
    n_exact, right = size // 2, _rebuilt(offsets, rule)
    far = np.abs(offsets).clip(n_exact).astype(dtype) / n_exact
    wide = np.log(far) / math.log(rule.max_distance / n_exact) * (size - n_exact)
    return right - ((right % size - n_exact) > wide)


def _is_round(distance: int) -> bool:
    """Say whether somebody would choose a distance: 128, 96, 160, 800 or 250."""
    digits = str(distance).rstrip("0")
    odd_part = distance // (distance & -distance)
    return odd_part <= 5 or len(digits) == 1 or (len(digits) == 2 and digits[1] == "5")


def _by_offset(array: Array) -> tuple[Array, Array] | None:
    """Return each offset and its bucket. Offset 0 is the bucket 0 that borders on bucket 1."""
    if array.ndim != 2 or array.size < 4:
        return None
    line = np.append(array[::-1, 0], array[0, 1:]) if array.shape[1] > 1 else array[:, 0]
    line = line.astype(float)
    if (line % 1).any() or line.min() != 0 or not 1 < line.max() < 2 * MAX_BUCKETS:
        return None
    if not np.array_equal(array[1:, 1:], array[:-1, :-1]):
        return None
    zeros = np.flatnonzero(line == 0)
    centre = int(zeros[0] or zeros[-1])
    if array.shape[0] == array.shape[1]:  # then each query is its own key
        centre = len(array) - 1
    return np.arange(len(line)) - centre, line.astype(int)


def _rules(offsets: Array, buckets: Array) -> Iterator[Rule]:
    """Yield the settings that give these buckets."""
    both_ways = bool(buckets[offsets > 0].any())
    one_way = buckets.copy()
    run = int(np.cumprod(buckets[offsets <= 0][::-1] == -offsets[offsets <= 0][::-1]).sum())
    if both_ways:
        sizes = [int(buckets[offsets == 1][0]) - 1]
        one_way[offsets > 0] -= sizes[0]
    else:  # or only earlier keys are seen, and it may be one half of a table for both ways
        sizes = sorted({USUAL_BUCKETS, *range(4, min(2 * run, MAX_BUCKETS) + 1, 2)})
    used = (offsets <= 0) | both_ways
    distance, bucket = np.abs(offsets[used]), one_way[used]
    for size in (each for each in sizes if each >= 2):
        n_exact = size // 2
        is_exact = distance <= n_exact
        if (bucket[is_exact] != distance[is_exact]).any() or (bucket[~is_exact] < n_exact).any():
            continue
        # A wide bucket b holds the distances t with floor(n_wide * log(t / n_exact) / L) = b -
        # n_exact. So each cell bounds L, which is log(max_distance / n_exact).
        reach = (size - n_exact) * np.log(distance[~is_exact] / n_exact)
        wide, is_clamped = bucket[~is_exact] - n_exact, bucket.max() < size
        is_last = is_clamped & (wide == size - n_exact - 1)
        least = (reach / (wide + 1))[~is_last].max(initial=1e-3) * (1 - TIE)
        most = (reach / wide).min(initial=14) * (1 + TIE)
        span = Span(n_exact * np.exp(least), n_exact * np.exp(most))
        if max(np.ceil(span.low), n_exact + 1) <= span.high:
            powers = [*filter(span.holds, (USUAL_DISTANCE, *np.outer([1, 3, 5], POWERS).flat))]
            far = int(powers[0]) if powers else max(round(spans.roundest(span)[0]), n_exact + 1)
            mistake = None if is_clamped else "buckets-not-clamped"
            yield Rule(size * (2 if both_ways else 1), far, both_ways, mistake)


def _rank(rule: Rule) -> tuple[bool, ...]:
    is_usual = (rule.n_buckets, rule.max_distance) == (USUAL_BUCKETS, USUAL_DISTANCE)
    far = rule.max_distance
    unusual = not is_usual, not _is_round(far), far.bit_count() > 1
    return *unusual, bool(rule.mistake), rule.n_buckets.bit_count() > 1


def _pointing(
    found: Diagnosis, array: Array, offsets: Array, buckets: Array, right: Array, settings: str
) -> Diagnosis:
    """Add the first wrong cell, in reading order."""
    wrong = np.flatnonzero(buckets != right)
    corner = len(array) - 1 if array.shape[1] > 1 else 0  # where cell (0, 0) is among the offsets
    at = int(wrong[wrong >= corner][0] if (wrong >= corner).any() else wrong[-1])
    cell = (max(corner - at, 0), max(at - corner, 0)) if array.shape[1] > 1 else (at, 0)
    sentence = (
        f"With {settings}, offset {offsets[at]} (row {cell[0]}, column {cell[1]}) "
        f"should be in bucket {right[at]}. It is in {buckets[at]}."
    )
    window = found.window and evidence.window(array, cell)
    return replace(found.noting(sentence), first_wrong=cell, window=window)
