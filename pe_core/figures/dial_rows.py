"""Up to four pairs in a row, each a dial above the numbers that it stands for."""

from typing import Any

import numpy as np

from pe_core.analysis import hands
from pe_core.arguments import Array
from pe_core.figures.canvas import Canvas, around, faded
from pe_core.figures.style import MUTED, PAPER, SERIES
from pe_core.figures.windows import LAST_POSITION

PER_ROW, PITCH, RADIUS, CELL_HEIGHT = 4, 90, 33, 27
SIZE = 13  # of text


def groups(pairs: Array) -> list[Array]:
    """Return `pairs` in rows.

    >>> [row.tolist() for row in groups(np.arange(6))]
    [[0, 1, 2, 3], [4, 5]]
    """
    return np.split(pairs, range(PER_ROW, len(pairs), PER_ROW))


def turn_arc(canvas: Canvas, centre: complex, radius: float, start: float, turn: float) -> complex:
    """Shade the angle of a turn, less any whole circles, and return the middle of its rim."""
    rim = around(centre, radius, start + np.fmod(turn, 2 * np.pi) * np.linspace(0, 1, 31))
    canvas.fill(np.append(centre, rim), faded(SERIES[1], 0.25))
    return complex(rim[15])


def grab_pos(canvas: Canvas, centre: complex, radius: float, speed: float, pos: int) -> None:
    """Add a knob that sets the position by turning a hand."""
    values = hands.nearby(pos, speed)
    values = values[(values >= 0) & (values <= LAST_POSITION)]
    canvas.handle("pos", values, around(centre, radius, speed * values), at=pos, follow="path")


def grab_offset(
    canvas: Canvas, centre: complex, radius: float, speed: float, pos: int, offset: int
) -> None:
    """Add a knob that sets the offset by turning the second hand."""
    values = hands.nearby(offset, speed)
    values = values[abs(values) <= LAST_POSITION]
    tips = around(centre, radius, speed * (pos + values))
    canvas.handle("offset", values, tips, at=offset, follow="path", series=1)


class DialRow(Canvas):
    """Dials with their hands at `pos`, and a second hand each if there is an `offset`."""

    def __init__(
        self, pairs: Array, speeds: Array, pos: int, offset: int | None, *, below: float
    ) -> None:
        """`speeds` has one for each of `pairs`. `below` is the room for what stands under them."""
        self.floor = 2 * RADIUS + 46
        super().__init__(PER_ROW * PITCH, self.floor + below)
        self.left = (PER_ROW - len(pairs)) * PITCH / 2
        self.middles = self.left + PITCH * (np.arange(len(pairs)) + 0.5)
        centres = (self.middles + (RADIUS + 32) * 1j).tolist()
        self._dials: list[tuple[Any, float]] = list(zip(centres, speeds, strict=True))
        self._pos, self._offset = pos, offset
        self.text(self.middles + 9j, [f"<b>pair {pair}</b>" for pair in pairs], size=SIZE)
        for centre, speed in self._dials:
            self.dial(centre, RADIUS)
            if offset is not None:
                turn_arc(self, centre, 0.6 * RADIUS, speed * pos, speed * offset)
                self.line([centre, around(centre, RADIUS, speed * (pos + offset))], SERIES[1], 3)
            self.line([centre, around(centre, RADIUS, speed * pos)], SERIES[0], 3)
            self.dots(centre, MUTED, 5)

    def knobs(self) -> None:
        """Let the reader turn every hand."""
        for centre, speed in self._dials:
            grab_pos(self, centre, RADIUS, speed, self._pos)
            if self._offset is not None:
                grab_offset(self, centre, RADIUS, speed, self._pos, self._offset)

    def numbers(self, values: Array) -> None:
        """Write a small table under each dial: `values` is (n_dials, n_rows, n_columns)."""
        _, n_rows, n_columns = values.shape
        corner = self.left + 1j * self.floor
        self.cells(corner, PITCH / n_columns + 1j * CELL_HEIGHT, np.hstack(list(values)), 2)
        edges = corner + PITCH * np.arange(len(values) + 1)[:, None]
        self.line(edges + np.array([-1j, (n_rows * CELL_HEIGHT + 1) * 1j]), PAPER, 9)
