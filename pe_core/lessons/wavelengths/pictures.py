"""The table, one column of it, its pairs as clock hands, and their wavelengths."""

import numpy as np

from pe_core.arguments import Array
from pe_core.figures import axis, dial_rows, digits, dots, heatmap, line, log_axis, marks, plot
from pe_core.figures.canvas import faded
from pe_core.figures.handles import grab, grab_column, grab_row
from pe_core.figures.heatmaps import encoding_heatmap
from pe_core.figures.style import SERIES, Figure

COLUMN_SERIES = 2
ROUND_NUMBERS = np.outer(10 ** np.arange(9), [1, 2, 3, 5, 7]).ravel()
CONTEXTS = (8, 16, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048, 4096)


def table(encoding: Array, shown: range, pos: int, column: int, *, layout: str) -> Figure:
    """Return the heatmap, with a handle on one row and on one column."""
    title, interleaved = "A row for each position", layout == "interleaved"
    picture = encoding_heatmap(encoding, first=shown.start, title=title, interleaved=interleaved)
    grab_row(picture, "pos", at=pos, label=f"position {pos:,}")
    grab_column(picture, "column", at=column, label=f"column {column}", series=COLUMN_SERIES)
    return picture


def wave(positions: Array, values: Array, pos: int, column: int) -> Figure:
    """Return one column as a curve, with a dot that moves along its whole positions."""
    picture = plot(
        line(positions, values, line={"color": SERIES[COLUMN_SERIES], "width": 2.5}),
        x=axis("position", positions[[0, -1]], nticks=7 if pos < 10**4 else 3),
        y=axis("value", (-1.15, 1.15)),
        title=f"Column {column}, from top to bottom",
    )
    whole = positions % 1 == 0
    stops = positions[whole].astype(int)
    grab(picture, "pos", stops, at=pos, x=stops, y=values[whole])
    return picture


def corner(rows: Array, row: int, column: int, d_model: int) -> Figure:
    """Return the table's first numbers, with a box round one."""
    title = f"The first {rows.shape[1]} columns of {d_model}"
    picture = heatmap(rows, y_title="position", numbers=".2f", title=title)
    marks.outline(picture, row, column, width=2.5)
    return picture


def hands(pairs: Array, speeds: Array, row: Array, pos: int, *, title: str) -> Figure:
    """Return the hands of `pairs`, each above its two numbers of `row` and its wavelength."""
    canvas = dial_rows.draw(pairs, speeds, row.reshape(-1, 1, 2), pos, below=58)
    under = dial_rows.middles(len(pairs)) + 1j * (canvas.height - 58)
    for name, side in [("sine", -dial_rows.PITCH / 4), ("cosine", dial_rows.PITCH / 4 - 3)]:
        canvas.text(under + side + 9j, [name] * len(pairs))
    turns = [f"<b>{digits.rounded(2 * np.pi / speed)}</b>" for speed in speeds[pairs]]
    canvas.text(under + 33j, turns, size=dial_rows.SIZE)
    canvas.text(under + 49j, ["tokens a turn"] * len(pairs))
    return canvas.figure(title)


def ladder(wavelengths: Array, n_pos: int, base: float) -> Figure:
    """Return each pair's wavelength against the length of a text. Both can be dragged."""
    n_pairs, top = len(wavelengths), 1e6 if base <= 1e5 else 1e9
    pairs, slow = np.arange(n_pairs), wavelengths > n_pos
    kinds = [("finishes", ~slow, 0), ("does not finish", slow, 1)]
    size = 12 if n_pairs <= 16 else 8 if n_pairs <= 64 else 4
    across = (-0.5 - n_pairs / 60, n_pairs - 0.5 + n_pairs / 20)
    picture = plot(
        *(dots(pairs[i], wavelengths[i], name, series=n, size=size) for name, i, n in kinds),
        x=axis("pair", across) | ({"dtick": 1} if n_pairs <= 8 else {}),
        y=log_axis("tokens for one turn", (2, top), dtick=1),
    )
    marks.rect(picture, y=(2, n_pos), fillcolor=faded(SERIES[0], 0.1), layer="below")
    grab(picture, "n_pos", CONTEXTS, at=n_pos, y=CONTEXTS, label=f"text of {n_pos:,}")
    if n_pairs > 1:
        bases = np.union1d(ROUND_NUMBERS[(ROUND_NUMBERS > 1) & (top / 10 >= ROUND_NUMBERS)], base)
        slowest = 2 * np.pi * bases ** (1 - 1 / n_pairs)
        grab(picture, "base", bases, at=base, x=n_pairs - 1, y=slowest, series=int(slow[-1]))
    return picture
