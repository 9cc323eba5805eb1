"""A sentence as a walk: one arrow a word."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from pe_core.arguments import Array
from pe_core.figures import sentences
from pe_core.figures.canvas import FACE, HEIGHT, WIDTH, Canvas, around, box
from pe_core.figures.style import FIRST, INK, SECOND, Figure
from pe_core.lessons.why_order.pictures import drag_words

SIZE = 14  # of a word beside its arrow
LETTER = 0.62 * SIZE  # a little more than most letters are wide
TILE_LETTER = 9
FEW = 6  # up to this many, a word may lie over an arrow if it has no better place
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
    canvas = Canvas()
    slots, room = _slots(words)
    top = slots.imag.max() + 24
    canvas.fill(box(top * 1j, complex(WIDTH, HEIGHT - top)), FACE)
    across, up = np.moveaxis((np.array(paths) - bounds[0]) / np.ptp(bounds, axis=0), -1, 0)
    walked = 40 + across * (WIDTH - 80) + 1j * (HEIGHT - 24 - up * (HEIGHT - top - 52))
    start = walked[0, 0]
    taken = [(start - 14j, 18 + 8j), *((end, 12 + 12j) for end in walked[:, -1])]
    inked = np.linspace(walked[:, :-1], walked[:, 1:], 30).ravel()
    few = len(words) <= FEW
    readings = [words, [words[old] for old in order]]
    styles = [(FIRST, 12), (SECOND, 6)]
    for path, reading, (colour, ring) in zip(walked, readings, styles, strict=True):
        canvas.line(around(path[-1], ring, np.linspace(0, 2 * np.pi, 25)), colour, 2.5)
        for word, step in zip(reading, pairwise(path), strict=True):
            canvas.arrow(step, colour, 2.2 if few else 1.4)
            half = complex(LETTER * sentences.width(sentences.shorten(word)), SIZE + 3) / 2
            places = _free(_beside(*step, half), half, taken, top)
            clear = places[~_within(places[:, None] - inked, half - 2 - 2j).any(axis=1)]
            for place in [*clear, *places][:1] if few else clear[:1]:
                taken.append((place, half))
                canvas.text(place, sentences.labels([word]), colour, SIZE)
    canvas.dots(start, INK, 8)
    canvas.text(start - 14j, "start", size=13)
    picture = canvas.figure(title=title)
    drag_words(picture, words, order, x=slots.real, y=slots.imag, room=room)
    return picture


def _slots(words: Sequence[str]) -> tuple[Array, int]:
    """Return where the tiles stand, and how many letters each has room for.

    A long sentence steps down and up, so that a tile is as wide as two places.
    """
    n_words, widest = len(words), max(sentences.width(sentences.shorten(w)) for w in words)
    n_lines = 1 if n_words * (TILE_LETTER * widest + 16) <= WIDTH else 2
    pitch = WIDTH / max(n_words + n_lines - 1, 3)
    place = np.arange(n_words)
    slots = WIDTH / 2 + pitch * (place - place.mean()) + 1j * (18 + 31 * (place % n_lines))
    return slots, min(int(n_lines * pitch - 10) // TILE_LETTER, sentences.LABEL_WIDTH)


def _beside(tail: complex, head: complex, half: complex) -> Array:
    """Return places at which a box of this half size stands beside an arrow, the best first."""
    side = np.exp(1j * np.angle(head - tail)) * 1j
    clear = abs(side.real) * half.real + abs(side.imag) * half.imag + 1
    along = tail + np.array([[0.5], [0.3], [0.7]]) * (head - tail)
    return (along + clear * side * np.array([1, -1])).ravel()


def _free(places: Array, half: complex, taken: Sequence[Box], top: float) -> Array:
    """Return the places at which such a box is inside the frame, and covers no other box."""
    others, reaches = np.array(taken).T
    frame = complex(WIDTH, HEIGHT - top) / 2
    inside = _within(places - frame - top * 1j, frame - half)
    return places[inside & ~_within(places[:, None] - others, half + reaches).any(axis=1)]


def _within(gap: Array, half: complex | Array) -> Array:
    return np.less(np.abs(gap.real), half.real) & np.less(np.abs(gap.imag), half.imag)
