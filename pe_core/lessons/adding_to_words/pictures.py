"""Words and positions in one vector: their rows, their angles, their scores and their products."""

from collections.abc import Sequence

import numpy as np

from pe_core.arguments import Array
from pe_core.figures import axis, digits, grab, heatmap, log_axis, marks, sentences
from pe_core.figures.canvas import Canvas, around, box, faded
from pe_core.figures.lines import line, over_seeds, plot
from pe_core.figures.style import FIRST, INK, MUTED, SCHEME_SERIES, SECOND, SERIES, Figure, label
from pe_core.lessons.adding_to_words import maths

N_COLUMNS = 12  # of a word that is drawn
CELL = 38  # of a small matrix, in pixels
COMPARED = ("two words, one position", "one word, two positions")


def rows(values: Array, names: Sequence[str], boxed: Sequence[int], *, title: str) -> Figure:
    """Return the start of each named row, with a box round those in `boxed`."""
    labels, shown = sentences.labels(names), values[:, :N_COLUMNS]
    picture = heatmap(shown, y_title="", y_labels=labels, title=title, limit=2)
    picture["data"][0]["ygap"] = 3
    for row in boxed:
        marks.outline(picture, row)
    return picture


def drowning(found: maths.Drowning, scale: float, stops: Sequence[float]) -> Figure:
    """Return both cosines against the size of the words, each with a dot that sets the size."""
    name = "word size" if found.boost == 1 else "word size, before multiplying"
    span = (found.scales[0] / 1.2, found.scales[-1] * 1.2)
    picture = plot(
        *(line(found.scales, found.curves[:, i], COMPARED[i], series=i) for i in (0, 1)),
        x=log_axis(name, span, tickformat="~g", dtick=1),
        y=axis("cosine", (-1.1 if found.curves.min() < -0.25 else -0.25, 1.1)),
        title="How alike are two inputs?",
    )
    values = np.union1d(stops, scale)
    for i, cosines in enumerate(found.curves[found.scales.searchsorted(values)].T):
        grab(picture, "scale", values, at=scale, x=values, y=cosines, series=i)
    return picture


def angles(cosines: Array, later: int) -> Figure:
    """Return the two pairs of inputs as arrows, with the true angle between each two."""
    canvas, first = Canvas(360, 250), maths.EARLIER
    names = [
        f"“cat” at {first} and<br>“dog” at {first}",
        f"“cat” at {first} and<br>“cat” at {later:,}",
    ]
    for i, angle in enumerate(np.arccos(cosines.clip(-1, 1))):
        foot, colour = 90 + 180 * i + 200j, SERIES[i]
        length = min(135, 84 / max(np.sin(angle / 2), 0.1))
        canvas.sector(foot, 0.6 * length, -angle / 2, angle, faded(colour, 0.22))
        for tip in around(foot, length, [-angle / 2, angle / 2]):
            canvas.arrow([foot, tip], colour, 2.5)
        canvas.text(foot - 174j, names[i], colour, 16)
        canvas.text(foot + 24j, f"<b>{np.degrees(angle):.0f}° apart</b>", colour, 18)
    return canvas.figure("The angle between their vectors")


def quarters(terms: Array, words: Sequence[str]) -> Figure:
    """Return the four terms of a score, (4, query, key), as the quarters of one picture."""
    n = len(words)
    above = -(-n // 4)  # blank rows, for a title
    spaced = np.pad(terms, [(0, 0), (above, 0), (0, 1)], constant_values=np.nan)
    grid = np.block([[spaced[0], spaced[1]], [spaced[2], spaced[3]]])[:, :-1]
    labels = sentences.labels(words)
    numbered = [label(t"{pos} “{word}”") for pos, word in enumerate(labels)]
    picture = heatmap(
        grid,
        x_title="key",
        y_title="query",
        cell_names=[
            [[f"query {name}"] for name in ([""] * above + numbered) * 2],
            [f"key {name}" for name in [*numbered, "", *numbered]],
        ],
        limit=_limit(terms),
        title="Four terms",
    )
    # A phone has room to name every word of a short sentence, and every third of a long one.
    layout, places = picture["layout"], np.arange(0, n, 1 if n <= 6 else 3)
    names = [*(labels[place] for place in places), *map(str, places)]
    for side, starts in [("xaxis", [0, n + 1]), ("yaxis", [above, n + 2 * above])]:
        ticks = {"tickvals": np.add.outer(starts, places).ravel(), "ticktext": names, "ticks": ""}
        layout[side] |= ticks | {"tickfont": {"size": 12}, "automargin": True, "tickangle": None}
    for i, (name, share) in enumerate(zip(maths.TERMS, maths.shares(terms), strict=True)):
        at = {"x": i % 2 * (n + 1) + (n - 1) / 2, "y": i // 2 * (n + above) + above - 0.5}
        marks.note(picture, f"{name} <b>{share:.0%}</b>", font={"size": 12}, yanchor="bottom", **at)
    return picture


def scores(terms: Array, words: Sequence[str]) -> Figure:
    """Return the sum of the four terms, on the same scale."""
    labels = sentences.labels(words)
    return heatmap(
        terms.sum(axis=0),
        x_title="key",
        y_title="query",
        x_labels=labels,
        y_labels=labels,
        numbers=".1f" if len(words) <= 6 else "",
        title="Their sum: the scores",
        limit=_limit(terms),
    )


def _limit(terms: Array) -> float:
    return float(f"{max(abs(terms).max(), abs(terms.sum(axis=0)).max()):.2g}")


def _numbers(canvas: Canvas, middle: complex, values: Array, colour: str, name: str = "") -> None:
    """Draw a matrix, or a vector as a column. `middle` counts cells from the canvas's centre."""
    values = values.reshape(len(values), -1)
    row, column = np.indices(values.shape)
    centres = middle + column - column.mean() + 1j * (row - row.mean())
    for centre, value in zip(_at(centres).ravel(), values.ravel(), strict=True):
        half = (CELL / 2 - 1) * (1 + 1j)
        canvas.fill(box(centre - half, 2 * half), faded(colour, 0.28))
        canvas.text(centre, digits.rounded(value), size=17)
    if name:
        canvas.text(_at(middle - 1j * (len(values) / 2 + 0.32)), name, colour, 15)


def _at(cells: complex | Array) -> Array:
    return np.asarray(180 + 172j + CELL * cells)


def _signs(canvas: Canvas, signs: dict[complex, str]) -> None:
    canvas.text(_at(np.array(list(signs))), list(signs.values()), INK, 22)


def joined(example: maths.Example) -> Figure:
    """Return one wide matrix times the word and the position joined end to end."""
    canvas = Canvas()
    _numbers(canvas, -3, example.w[:, :2], FIRST, "left half")
    _numbers(canvas, -1, example.w[:, 2:], SECOND, "right half")
    _numbers(canvas, 1.5 - 1j, example.word, FIRST, "word")
    _numbers(canvas, 1.5 + 1j, example.position, SECOND)
    canvas.text(_at(1.5 + 2.32j), "position", SECOND, 15)
    _numbers(canvas, 3.5, example.joined, MUTED, "result")
    _signs(canvas, {0.5: "×", 2.5: "="})
    return canvas.figure("Join them, then multiply")


def apart(example: maths.Example) -> Figure:
    """Return each half of the matrix times its own vector, and the sum of the two."""
    canvas = Canvas()
    sides = [
        (-2.1j, example.w[:, :2], example.word, FIRST, "left", "word"),
        (2.1j, example.w[:, 2:], example.position, SECOND, "right", "position"),
    ]
    for y, half, vector, colour, side, name in sides:
        _numbers(canvas, y - 3.4, half, colour, f"{side} half")
        _numbers(canvas, y - 0.9, vector, colour, name)
        _numbers(canvas, y + 1.1, half @ vector, colour)
        _signs(canvas, {y - 1.9: "×", y + 0.1: "="})
        canvas.arrow(_at(np.array([y + 1.8, 0.4 * y + 3])), colour, 2)
    _signs(canvas, {1.1: "+"})
    _numbers(canvas, 3.7, example.joined, MUTED, "result")
    return canvas.figure("Multiply each, then add")


def added_first(example: maths.Example) -> Figure:
    """Return the word plus the position, and then one half of the matrix times that sum."""
    canvas, total = Canvas(), example.word + example.position
    _numbers(canvas, -2.5 - 2.4j, example.word, FIRST, "word")
    _numbers(canvas, -0.5 - 2.4j, example.position, SECOND, "position")
    _numbers(canvas, 1.5 - 2.4j, total, MUTED, "sum")
    canvas.arrow(_at(np.array([1.5 - 1.2j, 1.5 + 0.6j])), MUTED, 2)
    _numbers(canvas, -1 + 1.8j, example.w[:, :2], FIRST, "either half")
    _numbers(canvas, 1.5 + 1.8j, total, MUTED)
    _numbers(canvas, 3.5 + 1.8j, example.w[:, :2] @ total, MUTED, "result")
    _signs(canvas, {-1.5 - 2.4j: "+", 0.5 - 2.4j: "=", 0.5 + 1.8j: "×", 2.5 + 1.8j: "="})
    return canvas.figure("Add them, then multiply")


def by_layer(name: str, scheme: str, found: Array, control: Array, *, of_shares: bool) -> Figure:
    """Return a measurement after each layer, beside that of a model with no encoding."""
    title, y_title, top, tick_format = (
        ("How much of the vector is position?", "share of the variance", 0.35, ".0%")
        if of_shares
        else ("Can we still read the position from it?", "how well (R²)", 1, ".1f")
    )
    layers, traces = np.arange(found.shape[1]), []
    for legend, seeds, key in [(name, found, scheme), ("No encoding", control, "none")]:
        band, stroke = over_seeds(layers, seeds.mean(axis=0), seeds, legend, SCHEME_SERIES[key])
        traces += [band, stroke | {"mode": "lines+markers", "marker": {"size": 8}}]
    x = axis("after layer", tickvals=layers, ticktext=["input", *map(str, layers[:-1])])
    y = axis(y_title, (-0.05 * top, 1.05 * top), tickformat=tick_format)
    return plot(*traces, x=x, y=y, title=title)
