"""A strip of tokens with its ids and its mask, above how far each model's guesses moved."""

from collections.abc import Mapping, Sequence

import numpy as np

from pe_core import sinusoidal
from pe_core.figures.canvas import FACE, WIDTH, Canvas, around, box, faded
from pe_core.figures.heatmaps import attention_heatmap
from pe_core.figures.style import FIRST, GRID, INK, MUTED, SECOND, SERIES, Figure, plain
from pe_core.lab.model import D_HEAD
from pe_core.lessons.generating.maths import KEPT, PADS, SAME, WINDOWS, Row
from pe_core.lessons.longer_than_training.maths import SCHEME_NAMES

CHANGED = SERIES[4]
N_PLACES, PITCH = 14, 23
X = 49 + PITCH * np.arange(N_PLACES)  # of each token's centre
HANDLE_Y, ID_Y, TOKEN_Y, BELOW_Y = 14, 39, 61, 90
BARS_Y, BAR_X, BAR_LENGTH = 126, 140, 180
REAL = {"gpt2": "GPT-2", "smollm2": "SmolLM2"}
ORDER = ("raw", "sinusoidal", "learned", "rope", "alibi", "t5", "shaw", "none")  # by family
NAMES = {scheme: SCHEME_NAMES[scheme] for scheme in ORDER} | REAL
FAMILIES = (
    dict.fromkeys(["raw", "sinusoidal", "learned", "gpt2"], "adds a row")
    | dict.fromkeys(["rope", "alibi", "t5", "shaw"], "uses offsets")
    | {"none": "", "smollm2": "RoPE"}
)


def percent(change: float) -> str:
    """Write a change, and call one that is only rounding "same"."""
    return "same" if change < SAME else "<1%" if change < 0.01 else f"{change:.0%}"


def cache(text: str, row: Row, *, written: int) -> Canvas:
    """Return the cache, whose keys are hands that are already turned, and the newest token."""
    newest = row.first_scored + written - 1
    canvas = _strip(text[: newest + 1], row, [FIRST] * newest + [SECOND])
    held = box(X[0] - PITCH / 2 + 1j * (ID_Y - 10), PITCH * newest + 75j)
    canvas.line(held, FIRST, 1.5)
    canvas.text(X[0] - PITCH / 2 + 1j * (HANDLE_Y + 5), "in the cache", FIRST, 13, "start")
    canvas.text(1j * BELOW_Y, "key", MUTED, anchor="start")
    speed = sinusoidal.frequencies(D_HEAD)[1]  # slow enough that no two of these hands coincide
    for place, centre in enumerate(X[: newest + 1] + 1j * BELOW_Y):
        canvas.dial(centre, 9.5)
        hand = [centre, around(centre, 9.5, speed * row.ids[place])]
        canvas.line(hand, FIRST if place < newest else SECOND, 2)
    track = X[row.first_scored :] + 1j * HANDLE_Y
    counts = range(1, len(track) + 1)
    spoken = [f"new token {count}" for count in counts]
    canvas.handle("written", counts, track, at=written, word="new", series=1, spoken=spoken)
    return canvas


def padding(text: str, row: Row) -> Canvas:
    """Return a text behind pads. The edge between them is dragged."""
    canvas = _strip("×" * row.start + text, row, [MUTED] * row.start + [FIRST] * len(text))
    _arcs(canvas, row)
    edges = X[PADS] - PITCH / 2
    _edge(canvas, edges[row.start], SERIES[2])
    spoken = [f"{n_pads} pads before the text" for n_pads in PADS]
    track = edges + 1j * HANDLE_Y
    canvas.handle("pads", PADS, track, at=row.start, word="pads →", series=2, spoken=spoken)
    return canvas


def packing(text: str, row: Row, *, count: str, between: str) -> Canvas:
    """Return two texts in one row. The start of the count and a wall are dragged between them."""
    colours = [SERIES[3]] * row.start + [FIRST] * (len(text) - row.start)
    canvas = _strip(text, row, colours)
    _arcs(canvas, row, label="")
    track, spoken = X[[0, row.start]] + 1j * HANDLE_Y, ["ids run on", "ids start again"]
    canvas.line(track, MUTED, 1, "dot")
    canvas.dots(track, MUTED, 6)
    canvas.handle("count", ["on", "again"], track, at=count, word="id 0", series=1, spoken=spoken)
    wall = X[row.start] - PITCH / 2
    if between == "mask":
        _edge(canvas, wall, SERIES[2], top=ID_Y - 8, bottom=BELOW_Y)
    track, spoken = np.array([26, wall]) + 1j * (BELOW_Y + 7), ["no mask", "texts masked apart"]
    canvas.handle(
        "between", ["open", "mask"], track, at=between, word="mask", series=2, spoken=spoken
    )
    return canvas


def window(text: str, row: Row, *, size: int, keep: str) -> Canvas:
    """Return the window of the last token. Its edge is dragged, and so is a token to keep."""
    colours = [FIRST if seen else MUTED for seen in row.mask[-1]]
    for place in KEPT[keep]:
        colours[place] = SECOND
    canvas = _strip(text, row, colours)
    _arcs(canvas, row)
    edges = X[-np.array(WINDOWS)] - PITCH / 2
    canvas.line(box(X[-size] - PITCH / 2 + 1j * (ID_Y - 10), PITCH * size - 1 + 47j), SERIES[2], 2)
    spoken = [f"a window of {each} tokens" for each in WINDOWS]
    track = edges + 34 + 1j * HANDLE_Y
    canvas.handle("window", WINDOWS, track, at=size, word="window", series=2, spoken=spoken)
    track = np.array([X[0] - PITCH - 2, *X[:2]]) + 1j * HANDLE_Y
    for place in KEPT[keep]:
        _edge(canvas, float(X[place]), SECOND, bottom=ID_Y - 7)
    spoken = ["keep no token", "keep the first token", "keep the second token"]
    canvas.handle("keep", list(KEPT), track, at=keep, word="keep", series=1, spoken=spoken)
    return canvas


def whole_mask(row: Row) -> Figure:
    """Return what every token may look at."""
    title, ones = "Orange where the query may look", row.mask.astype(float)
    return attention_heatmap(ones, title=title, value_title="mask", square=True)


def _strip(text: str, row: Row, colours: Sequence[str]) -> Canvas:
    """Draw the tokens as tiles under their ids. An id that is not the right one stands out."""
    canvas = Canvas(height=334)
    canvas.text([1j * ID_Y, 1j * TOKEN_Y], ["id", "token"], MUTED, anchor="start")
    for place, (x, token, colour) in enumerate(zip(X, text, colours, strict=False)):
        hidden = colour == MUTED
        canvas.fill(
            box(x - 10.5 + 1j * (TOKEN_Y - 12), 21 + 24j), FACE if hidden else faded(colour, 0.3)
        )
        canvas.text(x + 1j * TOKEN_Y, token, MUTED if hidden else INK, 16)
        given = row.ids[place]
        if place < row.start or given == place - row.start:  # as in the watched text alone
            canvas.text(x + 1j * ID_Y, f"{given}", MUTED if hidden else INK)
        else:
            canvas.text(x + 1j * ID_Y, f"<b>{given}</b>", CHANGED, 13)
    return canvas


def _arcs(canvas: Canvas, row: Row, label: str = "sees") -> None:
    """Join the last token to each one that the mask lets it see."""
    canvas.text(1j * BELOW_Y, label, MUTED, anchor="start")
    last, seen = X[len(row.ids) - 1], X[np.flatnonzero(row.mask[-1, :-1]), None]
    radius, angle = (last - seen) / 2, np.linspace(0, np.pi, 25)
    x = seen + radius * (1 - np.cos(angle))
    y = TOKEN_Y + 14 + 2.6 * np.sqrt(radius) * np.sin(angle)
    canvas.line(x + 1j * y, faded(FIRST, 0.8), 1.2)


def _edge(
    canvas: Canvas, x: float, colour: str, top: float = HANDLE_Y, bottom: float = TOKEN_Y + 14
) -> None:
    canvas.line([x + 1j * top, x + 1j * bottom], colour, 2.5)


def with_bars(canvas: Canvas, changes: Mapping[str, float]) -> Figure:
    """Return a strip above a bar for each model, under the names of its group and its family."""
    shown = [name for name in NAMES if name in changes]
    pitch = min((canvas.height - BARS_Y) / (len(shown) + 2), 30)
    y, size = BARS_Y - 1.0, 12 if pitch < 20 else 14
    whose = "Real" if shown[0] in REAL else "Tiny"
    canvas.text(1j * y, f"<b>{whose} models: how much their guesses change (%)</b>", anchor="start")
    for above, name in zip(["", *shown], shown, strict=False):
        y += pitch
        if above and above not in REAL and name in REAL:
            canvas.text(1j * y, "<b>Real models, recorded on longer texts</b>", anchor="start")
            y += pitch
        if FAMILIES.get(above) != FAMILIES[name]:
            canvas.line(np.array([0, WIDTH]) + 1j * (y - pitch / 2), GRID)
            canvas.text(1j * y, FAMILIES[name], MUTED, anchor="start")
        change, start = changes[name], BAR_X + 1j * y
        canvas.text(start - 4, NAMES[name], size=size, anchor="end")
        if change < SAME:
            canvas.text(start + 2, "✓ same", FIRST, size, "start")
        else:
            length = max(BAR_LENGTH * change, 1)
            canvas.fill(box(start - 1j * pitch / 3, length + 2j * pitch / 3), CHANGED)
            canvas.text(start + length + 2, plain(percent(change)), size=size, anchor="start")
    return canvas.figure()
