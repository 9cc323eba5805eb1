"""A reading says what code made a table. It predicts every cell, and so can be proved wrong."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pe_core.arguments import Array
from pe_core.check.measuring import columns
from pe_core.check.measuring.columns import Columns, Places
from pe_core.check.measuring.precision import FLOAT32
from pe_core.check.measuring.spans import Span
from pe_core.check.measuring.views import View
from pe_core.check.naming.layouts import Layout
from pe_core.check.naming.stretches import Stretch

MOST_ALLOWED = 0.3  # for a wave read as right: far enough out, float32 would excuse anything
MOST_COUNTED = 50_000  # wrong cells; the number of further ones is estimated from some rows


@dataclass(frozen=True)
class Reading:
    view: View
    layout: Layout
    places: Places
    base: float
    span: Span  # the bases that the measurement allows
    measured: Columns | None = None
    speed: float = 1  # by which the positions that were measured against have been multiplied
    base_margin: float = 0  # of log(base), where no round number stands for it
    stretch: Stretch | None = None
    unit: float = FLOAT32

    @cached_property
    def frequencies(self) -> Array:
        if self.stretch:
            return self.stretch.frequencies[self.layout.pair]
        return self.base**-self.layout.exponent

    def as_meant(self, base: float, places: Places | None = None) -> Reading:
        """Return the right code with this base."""
        layout, places = self.layout.right or self.layout, places or self.places
        stretch = self.stretch if base == self.base else None
        return Reading(self.view, layout, places, base, Span(base, base), stretch=stretch)

    def values(self, filled: Array | slice) -> Array:
        """Return what this code writes in some of the filled rows, at amplitude 1."""
        angles = self.places.positions[filled, None] * self.frequencies
        if self.view.angles:
            return angles
        angles += self.layout.is_cosine * (np.pi / 2)
        np.sin(angles, out=angles)
        angles[:, self.layout.pair < 0] = 0
        return angles

    def wrong(self, filled: Array | slice) -> Array:
        """Return which cells of those rows contradict this reading."""
        values = self.view.values(self.view.filled[filled])
        error = np.abs(values - self.values(filled))
        share = columns.angle_error(self.frequencies, self.unit)
        share = share + self.base_margin * np.abs(self.layout.exponent)
        if self.stretch:
            share = share + self.stretch.margin[self.layout.pair]
        if np.mean(error < 1e-9) > 0.98:  # float64, so float32's arithmetic is no excuse
            share = share * 0
        positions, margin = (self.places.positions[filled, None], self.places.margin[filled, None])
        allowed = np.abs(positions) * (share * self.frequencies)
        if margin.any():
            allowed += margin * self.frequencies
        if self.unit == FLOAT32 and self.layout.exponent.min() >= 0 and not self.view.angles:
            np.minimum(allowed, MOST_ALLOWED, out=allowed)
        error -= allowed
        wrong = error > 0
        wrong[wrong] = error[wrong] > self.view.slack(values[wrong])
        return wrong

    @cached_property
    def misfit(self) -> float:
        """Return the share of the sampled cells that contradict this reading."""
        return float(self.wrong(self.view.picks).mean())

    @cached_property
    def faults(self) -> tuple[Array, tuple[int, int] | None]:
        """Check every cell. Return how many are wrong in each column, and the first of them."""
        counts, first = np.zeros(self.view.width, int), None
        height = max(1, 30_000 // self.view.width)  # a few rows at a time take little memory
        top = 0
        while top < len(self.view.filled):
            stride = 1 if counts.sum() <= MOST_COUNTED else 13
            stop = min(top + height * stride, len(self.view.filled))
            wrong = self.wrong(slice(top, stop, stride))
            if wrong.any():
                counts += wrong.sum(axis=0) * (stop - top) // len(wrong)
                row, column = divmod(int(wrong.argmax()), self.view.width)
                first = first or (int(self.view.filled[top + row]), column)
            top = stop
        return counts, first

    def fits(self) -> bool:
        return not self.misfit and self.faults[1] is None

    def strictly(self) -> Reading:
        return replace(self, unit=FLOAT32)
