"""The table, one column of it, its pairs as clock hands, and their wavelengths."""

import numpy as np

from pe_core.arguments import Array
from pe_core.figures import digits, marks
from pe_core.figures.canvas import faded
from pe_core.figures.dial_rows import CELL_HEIGHT, PITCH, SIZE, DialRow
from pe_core.figures.handles import grab, grab_column, grab_row
from pe_core.figures.heatmaps import encoding_heatmap, heatmap
from pe_core.figures.lines import curves, dots, line
from pe_core.figures.style import SERIES, Figure

COLUMN_SERIES = 2
ROUND_NUMBERS = np.outer(10 ** np.arange(9), [1, 2, 3, 5, 7]).ravel()
CONTEXTS = (8, 16, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048, 4096)


def table(encoding: Array, shown: range, pos: int, column: int, *, layout: str) -> Figure:
    """Return the heatmap, with a handle on one row and on one column."""
    picture = encoding_heatmap(
        encoding,
        first=shown.start,
        title="A row for each position",
        interleaved=layout == "interleaved",
    )
    grab_row(picture, "pos", at=pos, label=f"position {pos:,}")
    grab_column(picture, "column", at=column, label=f"column {column}", series=COLUMN_SERIES)
    return picture


def wave(positions: Array, values: Array, pos: int, column: int) -> Figure:
    """Return one column as a curve, with a dot that moves along its whole positions."""
    picture = curves(
        line(positions, values, line={"color": SERIES[COLUMN_SERIES], "width": 2.5}),
        x_title="position",
        y_title="value",
        x_range=positions[[0, -1]].tolist(),
        y_range=(-1.15, 1.15),
        title=f"Column {column}, from top to bottom",
    )
    picture["layout"]["xaxis"] |= {"nticks": 7 if pos < 10**4 else 3}
    whole = positions % 1 == 0
    stops = positions[whole].astype(int)
    grab(picture, "pos", stops, at=pos, x=stops, y=values[whole])
    return picture


def corner(rows: Array, row: int, column: int, d_model: int) -> Figure:
    """Return the table's first numbers, with a box round one."""
    title = f"The first {rows.shape[1]} columns of {d_model}"
    picture = heatmap(rows, x_title="column", y_title="position", numbers=".2f", title=title)
    place = {"x0": column - 0.5, "x1": column + 0.5, "y0": row - 0.5, "y1": row + 0.5}
    stroke = {"color": SERIES[7], "width": 2.5}
    marks.add(picture, {"shapes": [{"type": "rect", "line": stroke, **place}]})
    return picture


def hands(pairs: Array, speeds: Array, row: Array, pos: int, *, title: str) -> Figure:
    """Return the hands of `pairs`, each above its two numbers of `row` and its wavelength."""
    canvas = DialRow(pairs, speeds[pairs], pos, None, below=CELL_HEIGHT + 58)
    canvas.numbers(row.reshape(-1, 1, 2)[pairs])
    under = canvas.middles + 1j * (canvas.floor + CELL_HEIGHT)
    for name, side in [("sine", -PITCH / 4), ("cosine", PITCH / 4 - 3)]:
        canvas.text(under + side + 9j, [name] * len(pairs))
    turns = [f"<b>{digits.rounded(2 * np.pi / speed)}</b>" for speed in speeds[pairs]]
    canvas.text(under + 33j, turns, size=SIZE)
    canvas.text(under + 49j, ["tokens a turn"] * len(pairs))
    canvas.knobs()
    return canvas.figure(title)


def ladder(wavelengths: Array, n_pos: int, base: float) -> Figure:
    """Return each pair's wavelength against the length of a text. Both can be dragged."""
    n_pairs, top = len(wavelengths), 1e6 if base <= 1e5 else 1e9
    pairs, slow = np.arange(n_pairs), wavelengths > n_pos
    kinds = [("finishes", ~slow, 0), ("does not finish", slow, 1)]
    size = 12 if n_pairs <= 16 else 8 if n_pairs <= 64 else 4
    picture = curves(
        *(dots(pairs[i], wavelengths[i], name, series=n, size=size) for name, i, n in kinds),
        x_title="pair",
        y_title="tokens for one turn",
        x_range=(-0.5 - n_pairs / 60, n_pairs - 0.5 + n_pairs / 20),
        y_range=(2, top),
        log="y",
    )
    layout = picture["layout"]
    layout["yaxis"] |= {"dtick": 1}
    layout["xaxis"] |= {"dtick": 1} if n_pairs <= 8 else {}
    band = {"xref": "paper", "x0": 0, "x1": 1, "y0": 2, "y1": n_pos, "layer": "below"}
    shade = {"fillcolor": faded(SERIES[0], 0.1), "line": {"width": 0}}
    marks.add(picture, {"shapes": [{"type": "rect", **band, **shade}]})
    grab(picture, "n_pos", CONTEXTS, at=n_pos, y=CONTEXTS, label=f"text of {n_pos:,}")
    if n_pairs > 1:
        bases = np.union1d(ROUND_NUMBERS[(ROUND_NUMBERS > 1) & (top / 10 >= ROUND_NUMBERS)], base)
        slowest = 2 * np.pi * bases ** (1 - 1 / n_pairs)
        grab(picture, "base", bases, at=base, x=n_pairs - 1, y=slowest, series=int(slow[-1]))
    return picture
