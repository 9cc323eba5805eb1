"""A sentence as a walk: one arrow a word."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from pe_core.arguments import Array
from pe_core.figures import sentences
from pe_core.figures.canvas import FACE, Canvas, around, box
from pe_core.figures.style import FIRST, INK, SECOND, Figure

WIDTH, HEIGHT = 360, 330
SIZE = 14  # of a word beside its arrow
LETTER = 0.62 * SIZE  # a little more than most letters are wide
Box = tuple[complex, complex]  # a middle, and half a size


def walks(
    paths: Sequence[Array],
    bounds: Array,
    words: Sequence[str],
    order: Sequence[int],
    *,
    title: str,
) -> Figure:
    """Return the walks of `words` as typed and in `order`, under tiles that set the order.

    Each path is (n_words + 1, 2), inside `bounds`. A word with no free room is not written.
    """
    sheet = Canvas(WIDTH, HEIGHT)
    slots, room = _slots(len(words))
    top = slots.imag.max() + 24
    sheet.fill(box(top * 1j, complex(WIDTH, HEIGHT - top)), FACE)
    across, up = np.moveaxis((np.array(paths) - bounds[0]) / np.ptp(bounds, axis=0), -1, 0)
    walked = 40 + across * (WIDTH - 80) + 1j * (HEIGHT - 24 - up * (HEIGHT - top - 52))
    start = walked[0, 0]
    taken = [(start - 14j, 18 + 8j), *((end, 12 + 12j) for end in walked[:, -1])]
    readings = [words, [words[old] for old in order]]
    styles = [(FIRST, 12), (SECOND, 6)]
    for path, reading, (colour, ring) in zip(walked, readings, styles, strict=True):
        sheet.line(around(path[-1], ring, np.linspace(0, 2 * np.pi, 25)), colour, 2.5)
        for word, step in zip(reading, pairwise(path), strict=True):
            sheet.arrow(np.array(step), colour, 2.2 if len(words) <= 6 else 1.4)
            half = complex(LETTER * sentences.width(sentences.shorten(word)), SIZE + 3) / 2
            for place in _beside(*step, half):
                if _is_free((place, half), taken, top):
                    taken.append((place, half))
                    sheet.text(place, sentences.labels([word]), colour, SIZE)
                    break
    sheet.dots(start, INK, 8)
    sheet.text(start - 14j, "start", size=13)
    picture = sheet.figure(title=title)
    sentences.drag_words(
        picture, "order", words, order, x=slots.real, y=slots.imag, series=1, room=room
    )
    return picture


def _slots(n_words: int) -> tuple[Array, int]:
    """Return where the tiles stand, and how many letters each has room for.

    A long sentence steps down and up, so that a tile is as wide as two places.
    """
    n_lines = 1 if n_words <= 6 else 2
    pitch = min(WIDTH / (n_words + n_lines - 1), 90)
    place = np.arange(n_words)
    slots = WIDTH / 2 + pitch * (place - place.mean()) + 1j * (18 + 31 * (place % n_lines))
    return slots, int(n_lines * pitch - 14) // 8


def _beside(tail: complex, head: complex, half: complex) -> Iterator[complex]:
    """Yield places at which a box of this half size stands beside an arrow, the best first."""
    side = np.exp(1j * np.angle(head - tail)) * 1j
    clear = abs(side.real) * half.real + abs(side.imag) * half.imag + 1
    for along in (0.5, 0.3, 0.7):
        for sign in (1, -1):
            yield tail + along * (head - tail) + sign * clear * side


def _is_free(wanted: Box, taken: Sequence[Box], top: float) -> bool:
    middle, half = wanted
    low, high = middle - half, middle + half
    inside = low.real >= 0 and high.real <= WIDTH and low.imag >= top and high.imag <= HEIGHT
    return inside and not any(
        abs((middle - other).real) < (half + reach).real
        and abs((middle - other).imag) < (half + reach).imag
        for other, reach in taken
    )
