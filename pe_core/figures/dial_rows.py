"""Up to four pairs in a row, each a dial above the numbers that it stands for."""

import numpy as np

from pe_core.analysis import hands
from pe_core.arguments import Array
from pe_core.figures.canvas import Canvas, around, faded
from pe_core.figures.style import MUTED, PAPER, SERIES
from pe_core.figures.windows import LAST_POSITION

PER_ROW, PITCH, RADIUS, CELL_HEIGHT = 4, 90, 33, 27
FLOOR = 2 * RADIUS + 46  # where the numbers start
SIZE = 13  # of text


def groups(pairs: Array) -> list[Array]:
    """Return `pairs` in rows.

    >>> [row.tolist() for row in groups(np.arange(6))]
    [[0, 1, 2, 3], [4, 5]]
    """
    return np.split(pairs, range(PER_ROW, len(pairs), PER_ROW))


def middles(n_dials: int) -> Array:
    """Return how far across the row each dial stands."""
    return PITCH * (np.arange(n_dials) + (PER_ROW - n_dials + 1) / 2)


def turn_arc(canvas: Canvas, centre: complex, radius: float, start: float, turn: float) -> complex:
    """Shade the angle of a turn, less any whole circles, and return the middle of its rim."""
    return canvas.sector(centre, radius, start, np.fmod(turn, 2 * np.pi), faded(SERIES[1], 0.25))


def grab_hands(
    canvas: Canvas, centre: complex, radius: float, speed: float, pos: int, offset: int | None
) -> None:
    """Add a knob on a hand that sets the position, and one on any second hand for the offset."""
    values = hands.nearby(pos, speed)
    values = values[(values >= 0) & (values <= LAST_POSITION)]
    canvas.handle("pos", values, around(centre, radius, speed * values), at=pos, follow="path")
    if offset is not None:
        values = hands.nearby(offset, speed)
        values = values[abs(values) <= LAST_POSITION]
        tips = around(centre, radius, speed * (pos + values))
        canvas.handle("offset", values, tips, at=offset, follow="path", series=1)


def draw(
    pairs: Array,
    speeds: Array,
    numbers: Array,
    pos: int,
    offset: int | None = None,
    *,
    below: float,
    knobs: bool = True,
) -> Canvas:
    """Return the dials of `pairs` with their hands at `pos`, and at `offset` further on.

    `numbers` has a small table for every pair. `below` is the room to leave under them.
    """
    _, n_rows, n_columns = numbers.shape
    canvas = Canvas(PER_ROW * PITCH, FLOOR + n_rows * CELL_HEIGHT + below)
    across = middles(len(pairs))
    canvas.text(across + 9j, [f"<b>pair {pair}</b>" for pair in pairs], size=SIZE)
    for centre, speed in zip(across + (RADIUS + 32) * 1j, speeds[pairs], strict=True):
        canvas.dial(centre, RADIUS)
        if offset is not None:
            turn_arc(canvas, centre, 0.6 * RADIUS, speed * pos, speed * offset)
            canvas.line([centre, around(centre, RADIUS, speed * (pos + offset))], SERIES[1], 3)
        canvas.line([centre, around(centre, RADIUS, speed * pos)], SERIES[0], 3)
        canvas.dots(centre, MUTED, 5)
        if knobs:
            grab_hands(canvas, centre, RADIUS, speed, pos, offset)
    corners = across[0] + PITCH * (np.arange(len(pairs) + 1) - 0.5) + 1j * FLOOR
    canvas.cells(corners[0], PITCH / n_columns + 1j * CELL_HEIGHT, np.hstack([*numbers[pairs]]), 2)
    canvas.line(corners[:, None] + np.array([-1j, (n_rows * CELL_HEIGHT + 1) * 1j]), PAPER, 9)
    return canvas
