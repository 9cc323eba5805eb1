"""Numbers laid on an image's patches, and Whisper's table in seconds."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from pe_core.arguments import Array
from pe_core.figures import axis, dots, grab, grab_column, heatmap, line, log_axis, marks, plot
from pe_core.figures.canvas import FACE, Canvas, around, box, faded
from pe_core.figures.lines import bare
from pe_core.figures.style import FIRST, INK, MUTED, SERIES, Figure, ticks
from pe_core.lessons.images_and_audio import maths

MOST_PATCHES = 200  # in one table, so that each keeps a row of pixels
AXES = {"time": SERIES[2], "row": SERIES[1], "column": SERIES[3]}


def on_patches(values: Array, title: str, *, value_title: str = "cosine") -> Figure:
    """Return a number for each patch, (height, width)."""
    return heatmap(
        values,
        x_title="patch column",
        y_title="patch row",
        square=True,
        title=title,
        value_title=value_title,
    )


def around_patch(cosines: Array, patch: int, others: Sequence[int], *, title: str) -> Figure:
    """Return `on_patches`, with a ring on one patch and a box round each of the `others`."""
    picture, width = on_patches(cosines, title=title), cosines.shape[1]
    for other in others:
        marks.outline(picture, *divmod(other, width), width=1.5)
    marks.mark_cell(picture, patch % width, patch // width)
    return picture


def two_halves(table: Array, width: int, *, entry: int) -> Figure:
    """Return the 2D sinusoid, ruled between halves and between image rows. A line sets `entry`."""
    picture = heatmap(
        table,
        x_title="entry of the vector",
        y_title="patches, by row of the image",
        title="Left half: the column. Right half: the row",
        max_side=max(table.shape),  # averaging would blend sines with cosines
        cell_names=[
            [[f"patch in row {i // width}, column {i % width}"] for i in range(len(table))],
            [f"entry {j}" for j in range(table.shape[1])],
        ],
    )
    starts, middle = np.arange(0, len(table), width), table.shape[1] / 2 - 0.5
    named = starts[:: 1 + len(starts) // 16]
    picture["layout"]["yaxis"] |= ticks(named + (width - 1) / 2, named // width, automargin=False)
    rule = {"color": INK, "width": 1}
    for y in starts - 0.5:
        marks.rect(picture, y=(y, y), type="line", line=rule, opacity=0.5)
    marks.rect(picture, x=(middle, middle), type="line", line=rule, opacity=0.5)
    grab_column(picture, "entry", at=entry, label=f"entry {entry}")
    return picture


def mosaic(cosines: Array, side: int, *, title: str) -> Figure:
    """Return the maps of similarities of 4 x 4 patches, as tiles placed where those patches are."""
    shown = np.linspace(1, side - 2, 4).round().astype(int)
    maps = cosines.reshape(side, side, side, side)[shown][:, shown]
    gap, pitch = (0, 2), side + 2
    tiles = np.pad(maps.transpose(0, 2, 1, 3), [(0, 0), gap, (0, 0), gap], constant_values=np.nan)
    picture = on_patches(tiles.reshape(len(shown) * pitch, -1), title=title)
    corners = np.arange(len(shown)) * pitch
    for name in ("xaxis", "yaxis"):
        picture["layout"][name] |= ticks(corners + shown, shown, automargin=False)
    picture["data"][0] |= {"hovertemplate": None, "hoverinfo": "skip"}
    edges = [(corner - 0.5, corner + side - 0.5) for corner in corners]
    for x, y in product(edges, edges):
        marks.rect(picture, x, y, line={"color": MUTED, "width": 1})
    own_x, own_y = np.meshgrid(corners + shown, corners + shown)
    own = bare(own_x.ravel(), own_y.ravel(), "markers", marker={"color": INK, "size": 4})
    picture["data"].append(own)
    return picture


def three_hands(token: int, model: str) -> Figure:
    """Return words and a video, on which a dot sets `token`, above that token's three hands."""
    canvas, ids = Canvas(), maths.TOKEN_IDS[token]
    places = _words_and_video(canvas)
    canvas.line(box(places[token] - 16 - 16j, 32 + 32j), FIRST, 2.5)
    tokens, spoken = range(len(places)), maths.TOKEN_NAMES
    canvas.handle("token", tokens, places + 9 + 11j, at=token, follow="nearest", spoken=spoken)
    pairs, angles = maths.fastest_hands(model, ids)
    axes, _ = maths.QWEN[model]
    for which, (name, colour) in enumerate(AXES.items()):
        centre = 64 + 116 * which + 212j
        canvas.text(centre - 58j, f"<b>{name} id {ids[which]}</b>", colour, 15)
        canvas.dial(centre, 42)
        canvas.sector(centre, 42, 0, angles[which] % (2 * np.pi), faded(colour, 0.2))
        canvas.hand(centre, around(centre, 42, angles[which]), colour)
        canvas.line([centre + 42j, 22.5 + 5 * pairs[which] + 288j], colour, 1, "dot")
        for pair in np.flatnonzero(axes == which):
            canvas.fill(box(20 + 5 * pair + 288j, 4.2 + 16j), colour)
    canvas.text(18 + 316j, "fast", MUTED, anchor="start")
    canvas.text(180 + 316j, f"which id turns each of the {len(axes)} pairs")
    canvas.text(342 + 316j, "slow", MUTED, anchor="end")
    return canvas.figure()


def _words_and_video(canvas: Canvas) -> Array:
    """Draw each token as a tile, and return their centres in reading order."""
    frame, row, column = np.indices(maths.VIDEO).reshape(3, -1)
    patches = 94 + 106 * frame + 32 * column + 1j * (44 + 32 * row)
    words = np.array([18, 54, 306, 342]) + 76j
    for centre in patches:
        canvas.fill(box(centre - 15 - 15j, 30 + 30j), faded(SERIES[3], 0.2))
    for centre in words:
        canvas.fill(box(centre - 17 - 15j, 34 + 30j), FACE)
    canvas.text(words, maths.BEFORE + maths.AFTER, size=13)
    canvas.text([126 + 16j, 232 + 16j], ["frame 0", "frame 1"], MUTED)
    canvas.dots(patches[[0, -1]], SERIES[4], 18)  # a ball that falls
    return np.concatenate([words[:2], patches, words[2:]])


def stored_rows(rows: Array, window: range, *, column: int, moment: int) -> Figure:
    """Return a window of Whisper's table, with a ring on one cell."""
    picture = heatmap(
        rows, x_title="column", y_title="position", first_row=window.start, title="whisper-tiny"
    )
    marks.mark_cell(picture, column, moment)
    return picture


def over_formula(window: range, stored: Array, formula: Array, *, column: int, at: int) -> Figure:
    """Return one stored column as dots on the formula's line. A larger dot sets `moment`."""
    times = maths.seconds(window)
    picture = plot(
        dots(times, stored[:, column], "stored", size=6),
        line(times, formula[:, column], "formula", series=1),
        x=axis("seconds", times[[0, -1]]),
        y=axis("value", (-1.1, 1.1)),
        title=f"Column {column}",
    )
    spoken = [f"{time:.2f} seconds" for time in times]
    grab(picture, "moment", window, at=at, x=times, y=stored[:, column], spoken=spoken)
    return picture


def periods(per_turn: Array, n_turning: int, clips: Sequence[float], *, at: float) -> Figure:
    """Return each pair's seconds per turn, the first `n_turning` set apart. A line sets `clip`."""
    pair = np.arange(len(per_turn))
    times = ticks([0.1, 1, 10, 60, 600], ["0.1 s", "1 s", "10 s", "1 min", "10 min"])
    picture = plot(
        dots(pair[:n_turning], per_turn[:n_turning], "finishes a turn", size=5),
        dots(pair[n_turning:], per_turn[n_turning:], "does not finish", series=1, size=5),
        x=axis("pair", (-2, len(pair) + 1)),
        y=log_axis("seconds per turn", (0.05, 3000), **times),
    )
    label, spoken = f"sound: {at:g}\u00a0s", [f"{clip:g} seconds of sound" for clip in clips]
    grab(picture, "clip", clips, at=at, y=clips, label=label, series=3, spoken=spoken)
    return picture
