"""A reading says what code made a table. It predicts every cell, and so can be proved wrong."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pe_core.arguments import Array
from pe_core.check.measuring import columns
from pe_core.check.measuring.columns import Columns, Places
from pe_core.check.measuring.precision import CELLS_AT_ONCE, FLOAT32
from pe_core.check.measuring.spans import Span
from pe_core.check.measuring.views import View
from pe_core.check.naming import bases
from pe_core.check.naming.layouts import Layout
from pe_core.check.reading.intent import Ladder

MOST_ALLOWED = 0.3  # for a wave read as right: far enough out, float32 would excuse anything
MOST_COUNTED = 50_000  # wrong cells; the number of further ones is estimated from some rows
STRIDE = 13  # those rows; a prime, so as not to keep step with a batch or a grid
EXACT, MOSTLY = 1e-9, 0.98  # if so many cells are this close, the arithmetic was float64's


class Slip(NamedTuple):
    """Wrong code. `write` gives its cells from (positions, right frequencies, right reading)."""

    finding: str
    write: Callable[[Array, Array, Reading], Array] | None  # None if only its size is known
    zeros: bool = False  # whether it may leave 0 in any cell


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
    stretch: Ladder | None = None
    slowed: float = 1  # linear stretching divides the positions by this
    unit: float = FLOAT32  # of the arithmetic that is allowed for
    slip: Slip | None = None

    @classmethod
    def of(cls, view: View, layout: Layout, places: Places, base: float | Ladder) -> Reading:
        """Return the code with exactly this base, or with a reference's frequencies."""
        base, stretch = (base.base, base) if isinstance(base, Ladder) else (base, None)
        return cls(view, layout, places, base, Span(base, base), stretch=stretch)

    @cached_property
    def frequencies(self) -> Array:
        if self.stretch:
            return self.stretch.frequencies[self.layout.pair]
        return self.base**-self.layout.exponent

    @property
    def mistake(self) -> str | None:
        return self.slip.finding if self.slip else self.layout.mistake

    @property
    def has_chosen_base(self) -> bool:
        return self.base in (self.view.meant.base, *bases.COMMON) or bool(bases.chosen(self.span))

    @property
    def merely_grows(self) -> bool:
        """Say whether the frequencies grow, but by no base that a lost minus sign would explain."""
        return self.layout.exponent.min() < 0 and not self.has_chosen_base

    def slipped_bases(self) -> dict[str, float]:
        """Return the known slips that would give a base in the span, each with that base."""
        layout, meant = self.layout, self.view.meant
        n_pos = meant.shape[0] if meant.shape else self.view.n_pos
        has_length = layout.form == "table" and layout.spacing == "paper" and meant.kind != "rope"
        ratio = layout.d_model / n_pos if has_length and n_pos > 3 else 1
        made = bases.slips(meant.base or bases.PAPER, width_over_length=ratio)
        return {slip: base for slip, base in made.items() if self.span.holds(base)}

    def values(self, filled: Array | slice, nudge: Array | float = 1) -> Array:
        """Return what this code writes in some of the filled rows, at amplitude 1."""
        positions, frequencies = self.places.positions[filled, None], self.frequencies * nudge
        if self.slip and self.slip.write:
            return self.slip.write(positions, frequencies, self)
        return self.layout.cells(positions * frequencies)

    def wrong(self, filled: Array | slice) -> Array:
        """Return which cells of those rows contradict this reading."""
        values = self.view.values(self.view.filled[filled])
        error = np.abs(values - self.values(filled))
        share = columns.angle_error(self.frequencies, self.unit)
        share = share + self.base_margin * np.abs(self.layout.exponent)
        if self.stretch and self.stretch.margin is not None:
            share = share + self.stretch.margin[self.layout.pair]
        if np.mean(error < EXACT) > MOSTLY and not self.slip:
            share = share * 0
        allowed = np.abs(self.places.positions[filled, None]) * (share * self.frequencies)
        if self.places.margin[filled].any():
            allowed += self.places.margin[filled, None] * self.frequencies
        if self.unit == FLOAT32 and self.layout.exponent.min() >= 0 and not self.view.angles:
            np.minimum(allowed, MOST_ALLOWED, out=allowed)
        wrong = self.view.beyond_rounding(error - allowed, values)
        if self.slip and self.slip.zeros:
            wrong &= values != 0
        if self.slip and 0 < wrong.mean() < 1 - MOSTLY:  # float32 can tip a rounding to 16 bits
            for nudge in (1 - share, 1 + share):
                error = np.abs(values - self.values(filled, nudge))
                wrong &= self.view.beyond_rounding(error - allowed, values)
        return wrong

    @cached_property
    def misfit(self) -> float:
        """Return the share of the sampled cells that contradict this reading."""
        return float(self.wrong(self.view.picks).mean())

    @cached_property
    def faults(self) -> tuple[Array, tuple[int, int] | None]:
        """Check every cell. Return how many are wrong in each column, and the first of them."""
        counts, first = np.zeros(self.view.width, int), None
        height = max(1, CELLS_AT_ONCE // self.view.width)
        top = 0
        while top < len(self.view.filled):
            stride = 1 if counts.sum() <= MOST_COUNTED else STRIDE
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

    def also(self, other: Reading) -> bool:
        """Say whether another reading fits every cell, given that this one does."""
        is_twin = np.array_equal(self.layout.is_cosine, other.layout.is_cosine) and np.allclose(
            self.frequencies, other.frequencies, rtol=EXACT, atol=0
        )
        return is_twin or other.fits()
