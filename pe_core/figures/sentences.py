"""A user's words in a picture: as labels, as tiles to drag, and as the rows of a heatmap."""

from collections.abc import Sequence
from itertools import accumulate, takewhile
from typing import Any

import numpy as np
import wcwidth
from numpy.typing import ArrayLike

from pe_core.analysis import orders
from pe_core.arguments import Array
from pe_core.figures import marks
from pe_core.figures.handles import grab
from pe_core.figures.heatmaps import heatmap
from pe_core.figures.style import INK, Figure, plain

LABEL_WIDTH = 9  # in letters; an emoji or a Chinese character is as wide as two


def width(text: str) -> int:
    """Return about how many letters wide a text is."""
    return wcwidth.width(text, control_codes="ignore")


def shorten(word: str, room: int = LABEL_WIDTH) -> str:
    """Return a word cut to fit `room`, and never inside what a reader sees as one character.

    >>> shorten("extraordinarily"), shorten("猫猫猫猫猫", 6)
    ('extraord…', '猫猫…')
    """
    if width(word) <= room:
        return word
    starts = accumulate(wcwidth.iter_graphemes(word), initial="")
    return [*takewhile(lambda start: width(start) < room, starts)][-1] + "…"


def labels(words: Sequence[str], room: int = LABEL_WIDTH) -> list[str]:
    """Return words as short labels that Plotly cannot take for markup.

    >>> labels(["<b>", "extraordinarily"])
    ['&lt;b&gt;', 'extraord…']
    """
    return [plain(shorten(word, room)) for word in words]


def drag_words(
    picture: Figure,
    name: str,
    words: Sequence[str],
    order: Sequence[int],
    *,
    x: ArrayLike,
    y: ArrayLike,
    series: int | Sequence[int] = 0,
    room: int = LABEL_WIDTH,
) -> None:
    """Add `words`, standing in `order`, as tiles. A drag sets `name` to the new order's number.

    `x` and `y` give each place, or one number for all. `series` may give each word's colour.
    """
    number = orders.number_of(order)
    for old, colour in enumerate(np.broadcast_to(series, len(words)).tolist()):
        tile: dict[str, Any] = {
            "word": shorten(words[old], room),
            "series": colour,
            "index": order.index(old),
        }
        grab(picture, name, orders.dragged(order, old), at=number, x=x, y=y, **tile)


def outline_row(picture: Figure, row: int) -> None:
    """Draw a box round one row of a heatmap."""
    place = {"xref": "paper", "x0": 0, "x1": 1, "y0": row - 0.48, "y1": row + 0.48}
    marks.add(picture, {"shapes": [{"type": "rect", "line": {"color": INK, "width": 2}, **place}]})


def rows(values: Array, names: Sequence[str], *, title: str, limit: float) -> Figure:
    """Return one named row for each vector."""
    return heatmap(
        values, x_title="column", y_title="", y_labels=labels(names), title=title, limit=limit
    )


def pairs(values: Array, names: Sequence[str], *, title: str, limit: float = 1) -> Figure:
    """Return a number for every query and key."""
    named = labels(names)
    return heatmap(
        values,
        x_title="key",
        y_title="query",
        x_labels=named,
        y_labels=named,
        numbers=".1f" if len(names) <= 6 else "",
        title=title,
        limit=limit,
    )
