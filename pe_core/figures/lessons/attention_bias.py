"""ALiBi's slopes and T5's buckets."""

import numpy as np

from pe_core.arguments import Array
from pe_core.figures.lines import curves, dots, line
from pe_core.figures.marks import mark_x
from pe_core.figures.style import Figure


def slopes(values: Array, head: int) -> Figure:
    """Return each head's slope on a scale of halvings, with one head picked out."""
    picture = curves(
        dots(np.arange(len(values)), values, size=10 if len(values) < 33 else 6),
        dots(head, values[head], series=1, size=17),
        x_title="head",
        y_title="penalty per token",
        y_range=(1 / 400, 1.2),
        log="y",
        title="Each head's slope",
    )
    steps = [1, 4, 16, 64, 256]
    ticks = {"tickvals": [1 / n for n in steps], "ticktext": ["1", *(f"1/{n}" for n in steps[1:])]}
    picture["layout"]["yaxis"] |= ticks | {"automargin": True}
    picture["layout"]["xaxis"] |= {"dtick": 1 + len(values) // 13, "zeroline": False}
    return picture


def buckets(offsets: Array, bucket: Array, chosen: tuple[int, int], *, n_buckets: int) -> Figure:
    """Return the staircase of buckets, with a dot at the chosen offset and its bucket."""
    # One tread for each run of offsets that share a bucket, with a gap before the next.
    starts = np.flatnonzero(np.diff(bucket, prepend=-1))
    ends = np.append(starts[1:], len(bucket)) - 1
    gaps = np.full(len(starts), np.nan)
    x = np.column_stack([offsets[starts] - 0.5, offsets[ends] + 0.5, gaps]).ravel()
    treads = line(x, bucket[starts].repeat(3))
    treads["line"]["width"] = 6
    picture = curves(
        treads,
        dots(*chosen, series=1, size=15),
        x_title="offset (key − query)",
        y_title="bucket",
        x_range=offsets[[0, -1]].tolist(),
        y_range=(-1, n_buckets),
        title="Each step shares one learned number",
    )
    mark_x(picture, chosen[0], f"offset {chosen[0]:,}")
    return picture
