"""Numbers laid on an image's patches, and Whisper's table in seconds."""

from collections.abc import Sequence

import numpy as np

from pe_core.arguments import Array
from pe_core.figures import curves, dots, grab, grab_column, heatmap, line
from pe_core.figures.canvas import FACE, Canvas, around, box, faded
from pe_core.figures.marks import add, mark_cell
from pe_core.figures.style import FIRST, INK, MUTED, SERIES, Figure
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
    box = {"type": "rect", "line": {"color": INK, "width": 1.5}}
    cells = [divmod(other, width) for other in others]
    boxes = [{**box, "x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5} for y, x in cells]
    add(picture, {"shapes": boxes})
    mark_cell(picture, patch % width, patch // width)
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
    ticks = {"tickvals": named + (width - 1) / 2, "ticktext": [str(i // width) for i in named]}
    picture["layout"]["yaxis"] |= ticks
    rule = {"type": "line", "line": {"color": INK, "width": 1}, "opacity": 0.5}
    rules = [{**rule, "xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y} for y in starts - 0.5]
    rules.append({**rule, "yref": "paper", "y0": 0, "y1": 1, "x0": middle, "x1": middle})
    add(picture, {"shapes": rules})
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
        picture["layout"][name] |= {"tickvals": corners + shown, "ticktext": list(map(str, shown))}
    picture["data"][0] |= {"hovertemplate": None, "hoverinfo": "skip"}
    edges = [(corner - 0.5, corner + side - 0.5) for corner in corners]
    outline = {"type": "rect", "line": {"color": MUTED, "width": 1}}
    picture["layout"]["shapes"] = [
        {**outline, "x0": x0, "x1": x1, "y0": y0, "y1": y1} for x0, x1 in edges for y0, y1 in edges
    ]
    own_x, own_y = np.meshgrid(corners + shown, corners + shown)
    own = line(own_x.ravel(), own_y.ravel(), mode="markers", marker={"color": INK, "size": 4})
    picture["data"].append(own | {"hovertemplate": None, "hoverinfo": "skip"})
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
    for axis, (name, colour) in enumerate(AXES.items()):
        centre = 64 + 116 * axis + 212j
        canvas.text(centre - 58j, f"<b>{name} id {ids[axis]}</b>", colour, 15)
        canvas.dial(centre, 42)
        sweep = around(centre, 42, np.linspace(0, angles[axis] % (2 * np.pi), 31))
        canvas.fill(np.append(centre, sweep), faded(colour, 0.2))
        canvas.hand(centre, sweep[-1], colour)
        canvas.line([centre + 42j, 22.5 + 5 * pairs[axis] + 288j], colour, 1, "dot")
        for pair in np.flatnonzero(axes == axis):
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
    mark_cell(picture, column, moment)
    return picture


def over_formula(window: range, stored: Array, formula: Array, *, column: int, at: int) -> Figure:
    """Return one stored column as dots on the formula's line. A larger dot sets `moment`."""
    times = maths.seconds(window)
    picture = curves(
        dots(times, stored[:, column], "stored", size=6),
        line(times, formula[:, column], "formula", series=1),
        x_title="seconds",
        x_range=times[[0, -1]].tolist(),
        y_title="value",
        title=f"Column {column}",
        y_range=(-1.1, 1.1),
    )
    spoken = [f"{time:.2f} seconds" for time in times]
    grab(picture, "moment", window, at=at, x=times, y=stored[:, column], spoken=spoken)
    return picture


def periods(per_turn: Array, n_turning: int, clips: Sequence[float], *, at: float) -> Figure:
    """Return each pair's seconds per turn, the first `n_turning` set apart. A line sets `clip`."""
    pair = np.arange(len(per_turn))
    picture = curves(
        dots(pair[:n_turning], per_turn[:n_turning], "finishes a turn", size=5),
        dots(pair[n_turning:], per_turn[n_turning:], "does not finish", series=1, size=5),
        x_title="pair",
        x_range=(-2, len(pair) + 1),
        y_title="seconds per turn",
        y_range=(0.05, 3000),
        log="y",
    )
    ticks = {0.1: "0.1 s", 1: "1 s", 10: "10 s", 60: "1 min", 600: "10 min"}
    labels = {"tickvals": list(ticks), "ticktext": list(ticks.values()), "automargin": True}
    picture["layout"]["yaxis"] |= labels
    label, spoken = f"sound: {at:g}\u00a0s", [f"{clip:g} seconds of sound" for clip in clips]
    grab(picture, "clip", clips, at=at, y=clips, label=label, series=3, spoken=spoken)
    return picture
