"""Hands that turn, the blocks that turn them, and where a turned row lands."""

import numpy as np

from pe_core.arguments import Array
from pe_core.figures import axis, dial_rows, grab, heatmap, line, marks, plot
from pe_core.figures.canvas import Canvas, around, number
from pe_core.figures.style import FIRST, GRID, INK, MUTED, SECOND, SERIES, Figure
from pe_core.figures.windows import LAST_POSITION
from pe_core.lessons.rotation.maths import Landing, Step

CENTRE, RADIUS = 180 + 150j, 122  # of a large dial
RULER = 296  # where the sines are read off, under it
N_COLUMNS = 32  # of a row that is drawn as a strip
TWIN_SERIES = (0, 2)
FIRST_TWINS = range(45)  # seven turns of pair 0


def whole_matrix(matrix: Array, n_boxed: int, *, title: str) -> Figure:
    """Return the matrix, with a box round its first `n_boxed` rows and columns."""
    picture = heatmap(matrix, square=True, title=title)
    for size, colour, width in [(len(matrix), MUTED, 1), (n_boxed, INK, 1.5)]:
        span = (-0.5, size - 0.5)
        marks.rect(picture, span, span, line={"color": colour, "width": width})
    return picture


def _large_dial() -> Canvas:
    canvas = Canvas()
    canvas.dial(CENTRE, RADIUS)
    canvas.line(CENTRE + RADIUS * np.array([[-1, 1], [-1j, 1j]]), GRID)
    return canvas


def one_block(step: Step, pair: int, pos: int, offset: int) -> Figure:
    """Return a hand before and after its turn, with the angles a and t marked."""
    canvas = _large_dial()
    canvas.height = 300
    angle = step.start % (2 * np.pi)
    canvas.line(around(CENTRE, 26, np.linspace(0, angle, 31)), FIRST, 2)
    rim = dial_rows.turn_arc(canvas, CENTRE, 0.7 * RADIUS, angle, step.turn)
    if angle > 0.5:  # a narrower angle has no room for its name
        canvas.text(around(CENTRE, 39, angle / 2), "<i>a</i>", FIRST, 20)
    if abs(step.turn) % (2 * np.pi) > 0.2:
        canvas.text(CENTRE + 1.17 * (rim - CENTRE), "<i>t</i>", SECOND, 20)
    for (sine, cosine), colour in [(step.after, SECOND), (step.before, FIRST)]:
        tip = CENTRE + RADIUS * complex(sine, -cosine)
        canvas.line(
            [tip.real + 1j * CENTRE.imag, tip, CENTRE.real + 1j * tip.imag], colour, 1, "dot"
        )
        canvas.line([CENTRE, tip], colour, 4)
    canvas.text(CENTRE + RADIUS + 12, "sine", size=14, anchor="start")
    canvas.text(CENTRE - (RADIUS + 17) * 1j, "cosine", size=14)
    dial_rows.grab_hands(canvas, CENTRE, RADIUS, step.speed, pos, offset)
    return canvas.figure(f"Pair {pair}, at angle a and then a + t")


def product(step: Step) -> str:
    """Return after = block × before in LaTeX, with each part named."""

    def named(values: Array, name: str) -> str:
        rows = (" & ".join(f"{value:z.2f}" for value in row) for row in values.reshape(2, -1))
        matrix = r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"
        return rf"\underset{{\text{{{name}}}}}{{{matrix}}}"

    after, before = named(step.after, "new tip"), named(step.before, "old tip")
    return f"{after} = {named(step.block, 'block')} {before}"


def twins(positions: Array, sines: Array, *, title: str, knob: bool) -> Figure:
    """Return two hands of pair 0, each with a line down to its sine on a ruler."""
    canvas = _large_dial()
    ruler = CENTRE.real + 1j * RULER
    canvas.line(ruler + RADIUS * np.array([-1, 1]), MUTED)
    canvas.text(ruler - RADIUS - 10, "sine", size=14, anchor="end")
    on_the_right = sines.argmax()
    for twin, (pos, sine) in enumerate(zip(positions.tolist(), sines, strict=True)):
        colour, tip = SERIES[TWIN_SERIES[twin]], around(CENTRE, RADIUS, pos)
        foot = ruler + RADIUS * sine
        canvas.line(np.append(CENTRE, tip), colour, 4)
        canvas.line([tip, foot], colour, 1.5, "dot")
        canvas.dots(foot, colour, 15 - 6 * twin)
        aside, anchor = (3, "start") if twin == on_the_right else (-3, "end")
        canvas.text(foot + aside + 20j, f"<b>{number(sine, 2)}</b>", colour, 16, anchor)
        corner, anchor = [(2 + 10j, "start"), (358 + 10j, "end")][twin]
        canvas.text(corner, f"position {pos:,}", colour, 14, anchor)
    if knob:
        tips = around(CENTRE, RADIUS, FIRST_TWINS)
        canvas.handle("start", FIRST_TWINS, tips, at=int(positions[0]), follow="path")
    return canvas.figure(title)


def strips(landing: Landing, pos: int, offset: int) -> Figure:
    """Return the product, the row that it should be, and their difference."""
    rotated, direct = landing.rotated, landing.direct
    rows = np.array([rotated, direct, rotated - direct])[:, :N_COLUMNS]
    names = [f"matrix ×<br>row {pos:,}", f"row {pos + offset:,}", "difference"]
    title = f"The first {rows.shape[1]} columns of {len(direct)}"
    picture = heatmap(rows, y_title="", y_labels=names, title=title)
    picture["data"][0]["ygap"] = 14
    marks.rect(picture, y=(1.58, 2.42), line={"color": MUTED, "width": 1})
    return picture


def distances(landing: Landing, pos: int, offset: int) -> Figure:
    """Return how far the product is from each row, with a handle on the row that it should be."""
    n_ticks = 5 if abs(offset) < 10**4 else 2
    picture = plot(
        line(landing.offsets, landing.distances, mode="lines+markers", marker={"size": 4}),
        x=axis("rows after the starting row", landing.offsets[[0, -1]], nticks=n_ticks),
        y=axis("distance", np.array([-0.04, 1.08]) * landing.distances.max()),
        title="How far is the product from each row?",
    )
    stops = landing.offsets[abs(landing.offsets) <= LAST_POSITION]
    grab(picture, "offset", stops, at=offset, x=stops, label=f"row {pos + offset:,}", series=1)
    return picture
