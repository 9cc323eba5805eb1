"""The ways in which code, right or wrong, assigns waves to a table's columns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from pe_core import rope, sinusoidal
from pe_core.arguments import Array

COSINE_FIRST = "interleaved, cosine first"


@dataclass(frozen=True, eq=False)
class Layout:
    """Column c holds the sine or cosine of pos * base ** -exponent[c]."""

    form: str  # "table", or for RoPE "cos", "sin", "cos and sin" or "angles"
    name: str | None  # a table's layout, or a cache's pairing if its columns repeat
    d_model: int  # the width in the exponent
    pair: Array  # -1 for a column of zeros
    is_cosine: Array
    exponent: Array
    spacing: str = "paper"
    mistake: str | None = None
    right: Layout | None = None  # the same without its mistake

    def cells(self, angles: Array) -> Array:
        """Return what these columns hold at some angles, (n, width), which are overwritten."""
        if self.form != "angles":
            angles += self.is_cosine * (np.pi / 2)
            np.sin(angles, out=angles)
            angles[:, self.pair < 0] = 0
        return angles

    def firsts(self, among: Array | bool = True) -> Array:
        """Return one column of each pair: its first among some."""
        used = np.flatnonzero(among & (self.pair >= 0))
        return used[np.unique(self.pair[used], return_index=True)[1]]

    def cut(self, width: int) -> Layout:
        """Return the first columns alone."""
        parts = {name: getattr(self, name)[:width] for name in ("pair", "is_cosine", "exponent")}
        return replace(self, **parts, right=self.right and self.right.cut(width))


@lru_cache(maxsize=8)
def all_layouts(form: str, width: int, seen: int) -> list[Layout]:
    """Return the layouts of a "table", a "cos and sin" or "angles", right ones first."""
    if form == "angles":
        found = list(_caches("angles", width))
    elif form == "cos and sin":
        found = list(_both_caches(width // 2, seen // 2))
    else:
        found = [*_tables(width), *_caches("cos", width), *_caches("sin", width)]
        if width == seen and width % 4 == 0:  # two whole caches, side by side
            both = _both_caches(width // 2, width // 2)
            found += [each for each in both if each.name and not each.mistake]
    found = [each.cut(seen) for each in found]
    return found + [wrong for right in found for wrong in _mistaken(right)]


def _tables(width: int) -> Iterator[Layout]:
    even = width // 2 * 2
    # An odd width ends on an extra sine, on a zero, or is cut from the next even width.
    spacings = [("paper", width), ("endpoint", even), ("paper", even), ("paper", width + width % 2)]
    for spacing, filled in dict.fromkeys(spacings):
        if filled < (4 if spacing == "endpoint" else 2):
            continue
        for name in (*sinusoidal.LAYOUTS, COSINE_FIRST):
            if name == COSINE_FIRST:
                cosines, sines = sinusoidal.columns(filled)
            else:
                sines, cosines = sinusoidal.columns(filled, layout=name)
            pair, is_cosine = np.full(width + 1, -1), np.zeros(width + 1, bool)
            for part in (sines, cosines):
                pair[part] = np.arange(len(pair[part]))
            is_cosine[cosines] = True
            exponents = -np.log(sinusoidal.frequencies(filled, base=np.e, spacing=spacing))
            exponent = np.where(pair < 0, 0, exponents[pair])
            yield Layout("table", name, filled, pair, is_cosine, exponent, spacing)


def _caches(form: str, width: int) -> Iterator[Layout]:
    """Yield RoPE's caches: each pair's column twice, in either pairing, or once."""
    for pairing in (*(() if width % 2 else rope.PAIRINGS), None):
        pair = np.arange(width)
        for part in rope.columns(width, pairing=pairing) if pairing else ():
            pair[part] = np.arange(width // 2)
        d_head = width if pairing else 2 * width
        yield Layout(form, pairing, d_head, pair, np.full(width, form == "cos"), 2 * pair / d_head)


def _both_caches(width: int, seen: int) -> Iterator[Layout]:
    def joined(cos: Layout, sin: Layout) -> Layout:
        return replace(
            cos,
            form="cos and sin",
            pair=np.append(cos.pair[:seen], sin.pair[:seen]),
            is_cosine=np.repeat([True, False], seen),
            exponent=np.append(cos.exponent[:seen], sin.exponent[:seen]),
        )

    sines = {each.name: each for each in _caches("sin", width)}
    for cos in _caches("cos", width):
        right = joined(cos, sines[cos.name])
        yield right
        yield replace(right, is_cosine=~right.is_cosine, mistake="sine-cosine-swapped", right=right)
        for mistake, is_cosine in [("sine-only", False), ("cosine-only", True)]:
            alike = np.full(2 * seen, is_cosine)
            yield replace(right, is_cosine=alike, mistake=mistake, right=right)
        for name, sin in sines.items():
            if name and cos.name not in (None, name):
                yield replace(joined(cos, sin), mistake="mixed-pairings", right=right)


def _mistaken(right: Layout) -> Iterator[Layout]:
    """Yield the mistakes that give columns other exponents."""
    if right.mistake or right.pair.max() < 1:
        return
    step = right.exponent.max() / right.pair.max() * (right.pair >= 0)
    exponents = [("multiplied-not-divided", -right.exponent)]
    if right.form == "table":
        exponents += [
            ("column-as-pair-index", step * (2 * right.pair + right.is_cosine)),
            ("column-as-pair-index", step * np.arange(len(step))),
            ("cosine-own-frequency", step * (right.pair + right.is_cosine / 2)),
        ]
    for mistake, exponent in exponents:
        if not np.allclose(exponent, right.exponent):  # as they can be in a corner
            yield replace(right, exponent=exponent, mistake=mistake, right=right)
