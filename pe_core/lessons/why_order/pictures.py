"""Pictures of one sentence in two orders."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pe_core.arguments import Array
from pe_core.figures import digits, grab, heatmap, marks
from pe_core.figures.canvas import FACE, Canvas, box
from pe_core.figures.lines import bare
from pe_core.figures.sentences import labels, shorten, width
from pe_core.figures.style import FIRST, GRID, INK, MUTED, SERIES, Figure, Trace, label
from pe_core.lessons.why_order import maths, orders

WORD_SERIES = {"dog": 0, "man": 1, "bites": 2}
TURNS = range(-360, 361, 5)  # degrees by which a reader can turn a query
ROOM = 12  # letters of a word beside a table
PHONE, LETTER = 336, 8.5  # pixels for the picture on a phone, and for a letter


def arrows(asking: maths.Asking, turned: int) -> Figure:
    """Return every word's key, and one word's query with a handle that turns it."""
    canvas, centre, unit = Canvas(), 180 + 165j, 56

    def place(vectors: ArrayLike) -> Array:
        return centre + unit * (np.asarray(vectors) @ [1, -1j])

    canvas.line(centre + unit * (np.arange(-2, 3)[:, None] + [-2.6j, 2.6j]), GRID)
    canvas.line(centre + unit * (np.arange(-2, 3)[:, None] * 1j + [-2.6, 2.6]), GRID)
    canvas.line(centre + unit * 2.6 * np.array([[-1, 1], [-1j, 1j]]), MUTED)
    for word, key in maths.KEYS.items():
        colour, tip = SERIES[WORD_SERIES[word]], place(key)
        canvas.arrow(np.append(centre, tip), colour, 3)
        beyond = tip - 26j * np.sign(key[1])
        canvas.text(beyond, f"<b>key of “{word}”</b><br>{_written(key)}", colour, 14)
    tip = place(asking.query)
    canvas.line(np.append(centre, tip), INK, 3.5)
    canvas.text(centre + (tip - centre) * (0.62 + 0.24j), "<b>query</b>", size=14)
    track = place(maths.query_of(asking.word, np.array(TURNS)))
    spoken = [f"{degrees} degrees" for degrees in TURNS]
    canvas.handle("turn", TURNS, track, at=turned, series=7, follow="path", spoken=spoken)
    return canvas.figure(title=f"The query of “{asking.word}” is {_written(asking.query)}")


def _written(vector: Iterable[float]) -> str:
    return f"({', '.join(map(digits.rounded, vector))})"


def scores(asking: maths.Asking) -> Figure:
    """Return each word's score, with its arithmetic, beside its share of the attention."""
    canvas = Canvas()
    zero, shares = 135, 250  # where the bars start
    canvas.text([zero + 14j, shares + 50 + 14j], ["<b>score</b>", "<b>share</b>"], size=15)
    for row, (word, key) in enumerate(maths.KEYS.items()):
        colour, top = SERIES[WORD_SERIES[word]], (42 + 96 * row) * 1j
        score, share = asking.scores[row], asking.shares[row]
        canvas.fill(box(shares + top, 100 + 34j), FACE)
        canvas.fill(box(zero + top, 18 * score + 34j), colour)
        canvas.fill(box(shares + top, 100 * share + 34j), colour)
        canvas.line(zero + top + np.array([-5j, 39j]), MUTED)
        canvas.text(top + 4 + 17j, f"<b>{word}</b>", colour, 16, "start")
        sum_ = f"{digits.products(asking.query, key)} = <b>{digits.rounded(score)}</b>"
        canvas.text(
            [zero - 12 + top + 53j, shares + 50 + top + 53j], [sum_, f"{share:.0%}"], size=14
        )
    return canvas.figure(title="Query times key, number by number")


def both_orders(
    found: maths.Comparison, words: Sequence[str], order: Sequence[int], *, n_free: int
) -> Figure:
    """Return the outputs for two orders side by side, with a ribbon from each word to itself.

    The first `n_free` words can be dragged. The row of any other word is boxed.
    """
    n_words, n_columns = found.before.shape
    names, tile = labels(words, ROOM), LETTER * max(width(shorten(w, ROOM)) for w in words) + 16
    # The gap between the tables holds the ribbons and the widest tile, in cells of a phone's size.
    cell = (PHONE - 2 * tile - 16) / (2 * n_columns)
    gap = max((tile + 28) / cell, 3.2)
    columns = [f"column {j}" for j in range(n_columns)]
    picture, right = (
        heatmap(
            rows,
            x_title="",
            y_title="",
            y_labels=names,
            cell_names=[[[label(t"“{names[old]}”")] for old in olds], columns],
            numbers=".1f",
            limit=3,
            title="Each word's output",
        )
        for rows, olds in [(found.before, range(n_words)), (found.after, order)]
    )
    second = n_columns + gap
    tiles = second - 0.5 - max(tile / 2 / cell, 1.1)
    ribbons = _ribbons(orders.untangled(words, order), found.changes, n_columns - 0.45, gap)
    picture["data"] += [right["data"][0] | {"x0": second}, *ribbons]
    layout = picture["layout"]
    middles = np.array([0, second]) + (n_columns - 1) / 2
    layout["xaxis"] |= {"tickvals": middles, "ticktext": ["as typed", "reordered"], "ticks": ""}
    layout["xaxis"] |= {"range": [-0.55, second + n_columns - 0.45]}
    layout["yaxis"] |= {"ticks": "", "tickfont": {"weight": 700, "size": 14}}
    layout |= {"showlegend": True, "margin": {"l": 8, "r": 2, "t": 28, "b": 24}}
    layout["legend"] |= {"x": 0.5, "xanchor": "center"}
    for row in range(n_free, n_words):
        marks.add(picture, marks.spot(picture, tiles, row, names[row], 7, dot=False))
        marks.outline(picture, row)
    if n_free:
        rows = np.arange(n_free)
        drag_words(picture, words[:n_free], order[:n_free], x=tiles, y=rows, room=ROOM)
    return picture


def _ribbons(order: Sequence[int], changes: Array, start: float, gap: float) -> list[Trace]:
    x = np.append(np.linspace(start, start + 0.2 * gap, 15), start + gap - 0.1)
    eased = np.append((1 - np.cos(np.linspace(0, np.pi, 15))) / 2, 1)
    old = np.array(order)[:, None]
    y = old + (np.arange(len(order))[:, None] - old) * eased
    kinds = [("same", changes == 0, FIRST, "solid"), ("changed", changes > 0, SERIES[4], "dot")]
    return [
        bare(x, y[rows], name=name, showlegend=True)
        | {"line": {"color": colour, "dash": dash, "width": 4 if len(order) <= 6 else 2}}
        for name, rows, colour, dash in kinds
        if rows.any()
    ]


def drag_words(
    picture: Figure,
    words: Sequence[str],
    order: Sequence[int],
    *,
    x: ArrayLike,
    y: ArrayLike,
    room: int,
) -> None:
    """Add `words`, standing in `order`, as tiles. A drag sets "order" to the new order's number.

    `x` and `y` give each place, or one number for all.
    """
    number = orders.number_of(order)
    for old, word in enumerate(words):
        tile: dict[str, Any] = {"word": shorten(word, room), "series": 1, "index": order.index(old)}
        numbers = orders.dragged(order, old)
        tile["spoken"] = [" ".join(words[i] for i in orders.order(len(words), n)) for n in numbers]
        grab(picture, "order", numbers, at=number, x=x, y=y, **tile)
