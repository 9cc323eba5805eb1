"""How alike two rows are: for every two, for one pair of rows, and wave by wave."""

import numpy as np

from pe_core.analysis import comparison
from pe_core.arguments import Array
from pe_core.figures.canvas import faded
from pe_core.figures.dial_rows import CELL_HEIGHT, DialRow
from pe_core.figures.handles import grab, grab_column, grab_row
from pe_core.figures.heatmaps import heatmap
from pe_core.figures.lines import bars, curves, dots, line, long_line
from pe_core.figures.style import FIRST, NEGATIVE, POSITIVE, Figure, Trace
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


def one_row(values: Array, curve: Array, shown: range, pos: int, measure: str) -> Figure:
    """Return one row of `matrix` as a line, on an axis that fits every row's part of `curve`."""
    room = 0.12 * np.ptp(curve)
    picture = curves(
        line(shown, values),
        x_title="other position",
        y_title=measure,
        x_range=(shown.start, shown[-1]),
        y_range=(curve.min() - room, curve.max() + room),
        title=f"Position {pos:,} against the others",
    )
    picture["layout"]["xaxis"] |= {"nticks": 7 if pos < 10**4 else 3}
    stops = np.array(shown)
    grab(picture, "pos", stops, at=pos, x=stops, y=curve[0])
    return picture


def agreement(pairs: Array, speeds: Array, adds: Array, pos: int, offset: int) -> Figure:
    """Return the two hands of each of `pairs`, above what that pair `adds` to the dot product."""
    canvas = DialRow(pairs, speeds[pairs], pos, offset, below=CELL_HEIGHT + 20)
    canvas.numbers(adds[pairs, None, None])
    canvas.text(canvas.width / 2 + (canvas.height - 8) * 1j, "what the pair adds", size=13)
    canvas.knobs()
    return canvas.figure(f"Hands at positions {pos:,} and {pos + offset:,}")


def every_pair(adds: Array, pairs: Array) -> Figure:
    """Return a bar for what each pair adds. Those of `pairs`, which have dials, are stronger."""
    trace = bars(np.arange(len(adds)), adds)
    trace["marker"] = {
        "color": [f"rgb{NEGATIVE if value < 0 else POSITIVE}" for value in adds.tolist()],
        "opacity": np.where(np.isin(np.arange(len(adds)), pairs), 1, 0.5),
        "line": {"width": 0},
    }
    title = "What every pair adds"
    return curves(trace, x_title="pair", y_title="adds", y_range=(-1.05, 1.05), title=title)


def stack(waves: Waves, n_added: int, offset: int) -> Figure:
    """Return the pairs' cosines one under another, with a line through them at `offset`."""
    n_waves = len(waves.pairs)
    heights = WAVE_HEIGHT * waves.cosines - np.arange(n_waves)[:, None]
    there = heights[:, waves.offsets.searchsorted(offset)]
    some = f"{n_waves} of the {n_added} waves" if n_waves < n_added else "One wave for each pair"
    picture = curves(
        *(line(waves.offsets, wave, hoverinfo="skip", hovertemplate=None) for wave in heights),
        dots(np.full(n_waves, offset), there, series=1, size=9)
        | {"hoverinfo": "skip", "hovertemplate": None},
        x_title="offset",
        y_title="pair",
        x_range=waves.offsets[[0, -1]].tolist(),
        y_range=(0.45 - max(n_waves, 4), 0.55),
        title=some,
    )
    names = {"tickvals": -np.arange(n_waves), "ticktext": waves.pairs.astype(str).tolist()}
    picture["layout"]["yaxis"] |= names | {"zeroline": False}
    picture["layout"]["xaxis"] |= {"zeroline": True}
    grab_column(picture, "offset", at=offset, label=f"offset {offset}", series=1)
    return picture


def average(waves: Waves, n_added: int, offset: int) -> Figure:
    """Return the average of the waves, with a dot at `offset`."""
    filled: Trace = {"fill": "tozeroy", "line": {"color": FIRST, "width": 2.5}}
    picture = curves(
        line(waves.offsets, waves.average, fillcolor=faded(FIRST, 0.15), **filled),
        x_title="offset",
        y_title="average",
        x_range=waves.offsets[[0, -1]].tolist(),
        y_range=(-1.1, 1.1),
        title=f"The average of {n_added}",
    )
    whole = waves.offsets % 1 == 0
    stops = waves.offsets[whole].astype(int)
    grab(picture, "offset", stops, at=offset, x=stops, y=waves.average[whole], series=1)
    return picture


def far(cosines: Array, found: comparison.Landmarks, gap: int) -> Figure:
    """Return the cosine at every offset on a log axis, with its landmarks and a dot to drag."""
    last = len(cosines) - 1
    picture = curves(
        long_line(cosines) | {"line": {"color": FIRST, "width": 1.5}},
        *(
            dots(at, cosines[at], name, series=series, size=16)
            for series, (name, at) in enumerate(zip(LANDMARKS, found, strict=True), 2)
            if at is not None
        ),
        x_title="offset",
        y_title="cosine",
        x_range=(0.9, 1.1 * last),
        y_range=(-0.5 if cosines.min() > -0.45 else -1.05, 1.1),
        log="x",
    )
    picture["layout"]["showlegend"] = True
    picture["layout"]["xaxis"] |= {"dtick": 1, "tickformat": ",d"}
    marked = [gap, *(at for at in found if at is not None)]
    stops = np.union1d(np.geomspace(1, last, 300).round().astype(int), marked)
    grab(picture, "gap", stops, at=gap, x=stops, y=cosines[stops], series=1)
    return picture
