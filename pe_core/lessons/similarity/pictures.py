"""How alike two rows are: for every two, for one pair of rows, and wave by wave."""

import numpy as np

from pe_core.analysis import comparison
from pe_core.arguments import Array
from pe_core.figures import axis, bars, dial_rows, dots, heatmap, line, log_axis, long_line, plot
from pe_core.figures.canvas import faded
from pe_core.figures.handles import grab, grab_column, grab_row
from pe_core.figures.style import FIRST, NEGATIVE, POSITIVE, Figure, padded
from pe_core.lessons.similarity.maths import Waves

LANDMARKS = ("first rise", "below 0", "highest")
WAVE_HEIGHT = 0.38  # of the room between two waves


def matrix(curve: Array, shown: range, pos: int, d_model: int, measure: str) -> Figure:
    """Return the positions `shown` against themselves, with a handle on one row."""
    least, most = comparison.extremes(d_model, measure)
    picture = heatmap(
        comparison.matrix(curve),
        x_title="other position",
        y_title="position",
        limit=most,
        signed=least < 0,
        first_row=shown.start,
        first_column=shown.start,
        square=True,
        title="Every two rows",
    )
    picture["layout"]["xaxis"] |= {"nticks": 5} if pos < 10**4 else {"tickvals": [shown.start]}
    grab_row(picture, "pos", at=pos, label=f"position {pos:,}")
    return picture


def one_row(curve: Array, shown: range, pos: int, measure: str) -> Figure:
    """Return one row of `matrix` as a line, on an axis that fits every row's part of `curve`."""
    stops = np.array(shown)
    picture = plot(
        line(stops, curve[abs(stops - pos)]),
        x=axis("other position", stops[[0, -1]], nticks=7 if pos < 10**4 else 3),
        y=axis(measure, padded(curve, 0.12)),
        title=f"Position {pos:,} against the others",
    )
    grab(picture, "pos", stops, at=pos, x=stops, y=curve[0])
    return picture


def agreement(pairs: Array, speeds: Array, adds: Array, pos: int, offset: int) -> Figure:
    """Return the two hands of each of `pairs`, above what that pair `adds` to the dot product."""
    canvas = dial_rows.draw(pairs, speeds, adds[:, None, None], pos, offset, below=20)
    canvas.text(canvas.width / 2 + (canvas.height - 8) * 1j, "what the pair adds", size=13)
    return canvas.figure(f"Hands at positions {pos:,} and {pos + offset:,}")


def every_pair(adds: Array, pairs: Array) -> Figure:
    """Return a bar for what each pair adds. Those of `pairs`, which have dials, are stronger."""
    trace = bars(np.arange(len(adds)), adds)
    trace["marker"] = {
        "color": [f"rgb{NEGATIVE if value < 0 else POSITIVE}" for value in adds.tolist()],
        "opacity": np.where(np.isin(np.arange(len(adds)), pairs), 1, 0.5),
        "line": {"width": 0},
    }
    return plot(trace, x=axis("pair"), y=axis("adds", (-1.05, 1.05)), title="What every pair adds")


def stack(waves: Waves, n_added: int, offset: int) -> Figure:
    """Return the pairs' cosines one under another, with a line through them at `offset`."""
    n_waves = len(waves.pairs)
    heights = WAVE_HEIGHT * waves.cosines - np.arange(n_waves)[:, None]
    there = heights[:, waves.offsets.searchsorted(offset)]
    some = f"{n_waves} of the {n_added} waves" if n_waves < n_added else "One wave for each pair"
    names = {"tickvals": -np.arange(n_waves), "ticktext": waves.pairs.astype(str).tolist()}
    picture = plot(
        line(waves.offsets, heights, hoverinfo="skip"),
        dots(np.full(n_waves, offset), there, series=1, size=9) | {"hoverinfo": "skip"},
        x=axis("offset", waves.offsets[[0, -1]], zeroline=True),
        y=axis("pair", (0.45 - max(n_waves, 4), 0.55), zeroline=False, **names),
        title=some,
    )
    grab_column(picture, "offset", at=offset, label=f"offset {offset}", series=1)
    return picture


def average(waves: Waves, n_added: int, offset: int) -> Figure:
    """Return the average of the waves, with a dot at `offset`."""
    curve = line(waves.offsets, waves.average, line={"color": FIRST, "width": 2.5})
    picture = plot(
        curve | {"fill": "tozeroy", "fillcolor": faded(FIRST, 0.15)},
        x=axis("offset", waves.offsets[[0, -1]]),
        y=axis("average", (-1.1, 1.1)),
        title=f"The average of {n_added}",
    )
    whole = waves.offsets % 1 == 0
    stops = waves.offsets[whole].astype(int)
    grab(picture, "offset", stops, at=offset, x=stops, y=waves.average[whole], series=1)
    return picture


def far(cosines: Array, found: comparison.Landmarks, gap: int) -> Figure:
    """Return the cosine at every offset on a log axis, with its landmarks and a dot to drag."""
    last = len(cosines) - 1
    picture = plot(
        long_line(cosines) | {"line": {"color": FIRST, "width": 1.5}},
        *(
            dots(at, cosines[at], name, series=series, size=16)
            for series, (name, at) in enumerate(zip(LANDMARKS, found, strict=True), 2)
            if at is not None
        ),
        x=log_axis("offset", (0.9, 1.1 * last), dtick=1, tickformat=",d"),
        y=axis("cosine", (-0.5 if cosines.min() > -0.45 else -1.05, 1.1)),
        showlegend=True,
    )
    marked = [gap, *(at for at in found if at is not None)]
    stops = np.union1d(np.geomspace(1, last, 300).round().astype(int), marked)
    grab(picture, "gap", stops, at=gap, x=stops, y=cosines[stops], series=1)
    return picture
