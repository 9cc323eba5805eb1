"""What the story's pictures share: a colour for each word, and words that stand on a ruler."""

from collections.abc import Sequence

import numpy as np

from pe_core.arguments import Array
from pe_core.figures.canvas import WIDTH, Canvas
from pe_core.figures.style import MUTED, SERIES

WORD_SERIES = {"dog": 0, "man": 1, "bites": 2}
COLOURS = {word: SERIES[series] for word, series in WORD_SERIES.items()}
DOG, MAN = COLOURS["dog"], COLOURS["man"]


def positions(values: Sequence[float]) -> list[str]:
    """Return what a screen reader says for each of a handle's values."""
    return [f"position {value:g}" for value in values]


def tile(
    sheet: Canvas,
    word: str,
    name: str,
    values: Sequence[int],
    track: Array,
    at: int,
    spoken: Sequence[str] = (),
) -> None:
    """Add a word of the sentence, which sets the control `name` as it is dragged."""
    spoken = spoken or positions(values)
    sheet.handle(name, values, track, at=at, word=word, series=WORD_SERIES[word], spoken=spoken)


def ruler(sheet: Canvas, last: int, *, y: float, left: float = 26, every: int = 10) -> Array:
    """Draw the positions 0 to `last` across the sheet, and return where each one is."""
    marks = np.linspace(left, WIDTH - 26, last + 1) + 1j * y
    sheet.line(marks[[0, -1]], MUTED, 0.8)
    sheet.line(marks[:, None] + np.array([0, 3j]), MUTED, 0.8)
    sheet.line(marks[::every, None] + np.array([0, 6j]), MUTED, 0.8)
    sheet.text(marks[::every] + 15j, [str(pos) for pos in range(0, last + 1, every)])
    return marks


def pinned(
    sheet: Canvas,
    word: str,
    name: str,
    marks: Array,
    at: int,
    *,
    lift: float = 21,
    unit: str = "position",
) -> None:
    """Stand a word `lift` above mark number `at`, and let it be dragged along the marks."""
    colour = COLOURS[word]
    sheet.line(marks[at] - np.array([0, 1j * lift]), colour, 1.5)
    sheet.dots(marks[at], colour, 6)
    steps = range(len(marks))
    tile(sheet, word, name, steps, marks - 1j * lift, at, [f"{unit} {step}" for step in steps])
