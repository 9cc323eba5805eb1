"""ALiBi's slopes, T5's buckets, and tables of queries by keys."""

from typing import Any

import numpy as np

from pe_core.arguments import Array
from pe_core.figures import curves, dots, grab, heatmap, line
from pe_core.figures.marks import add
from pe_core.figures.style import FIRST, SECOND, Figure

# In this frame, the lines of the standard slopes spread out evenly.
FAN_DISTANCE, FAN_PENALTY = 128, 8
MOST_WEIGHT = 0.3  # at full colour


def slopes(values: Array, head: int) -> Figure:
    """Return each head's slope on a scale of halvings, with a dot that sets `head`."""
    picture = curves(
        dots(np.arange(len(values)), values, size=10 if len(values) < 33 else 6),
        x_title="head",
        x_range=(-0.5, len(values) - 0.5),
        y_title="slope",
        y_range=(1 / 400, 1.2),
        log="y",
        title="Each head's slope",
    )
    steps = [1, 4, 16, 64, 256]
    ticks = {"tickvals": [1 / n for n in steps], "ticktext": ["1", *(f"1/{n}" for n in steps[1:])]}
    picture["layout"]["yaxis"] |= ticks | {"automargin": True}
    every = 1 if len(values) <= 12 else 2 ** (len(values) // 9).bit_length()
    picture["layout"]["xaxis"] |= {"dtick": every, "tickangle": 0, "zeroline": False}
    heads = np.arange(len(values))
    grab(picture, "head", heads, at=head, x=heads, y=values, series=1)
    return picture


def fan(values: Array, head: int) -> Figure:
    """Return what each head adds at each distance. A dot swings from line to line."""
    x = np.tile([0, FAN_DISTANCE, np.nan], len(values))
    picture = curves(
        line(x, -values.repeat(3) * x, line={"color": FIRST, "width": 1}, hoverinfo="skip"),
        line(x[:2], -values[head] * x[:2], line={"color": SECOND, "width": 4}),
        x_title="distance from query to key, in tokens",
        y_title="added to the score",
        x_range=(0, FAN_DISTANCE),
        y_range=(-FAN_PENALTY, 0.3),
        title="One straight line for each head",
    )
    heads = np.argsort(-values)
    arc = 0.8 / np.hypot(1 / FAN_DISTANCE, values[heads] / FAN_PENALTY)
    y = -values[heads] * arc
    grab(picture, "head", heads, at=head, x=arc, y=y, series=1, follow="path")
    return picture


def by_query_and_key(
    values: Array, title: str, *, value_title: str = "added to the score", numbers: str = ""
) -> Figure:
    """Return a table whose largest value, of either sign, has the full colour."""
    return heatmap(
        values,
        x_title="key",
        y_title="query",
        title=title,
        limit=float(abs(values).max()) or 1,
        value_title=value_title,
        numbers=numbers,
        square=not numbers,
    )


def attention(weights: Array, title: str, *, query: int) -> Figure:
    """Return attention weights, with one row framed. A dot beside that row sets `query`."""
    picture = heatmap(
        weights,
        x_title="key",
        y_title="query",
        title=title,
        value_title="share of attention",
        limit=MOST_WEIGHT,
        signed=False,
        square=True,
    )
    rows = np.arange(len(weights))
    picture["layout"]["xaxis"]["range"] = [-0.5, len(rows) + 3]
    picture["layout"]["yaxis"]["range"] = [len(rows) + 0.5, -1.5]
    frame = {"type": "rect", "x0": -0.5, "x1": query + 0.5, "y0": query - 0.6, "y1": query + 0.6}
    add(picture, {"shapes": [frame | {"line": {"color": FIRST, "width": 1.5}}]})
    grab(picture, "query", rows, at=query, x=rows + 2.5, y=rows, follow="y")
    return picture


def buckets(drawn: range, bucket: Array, *, at: int, n_buckets: int) -> Figure:
    """Return the staircase of buckets, with a dot that sets `offset`."""
    offsets = np.array(drawn)
    # One tread for each run of offsets that share a bucket, with a gap before the next.
    starts = np.flatnonzero(np.diff(bucket, prepend=-1))
    ends = np.append(starts[1:], len(bucket)) - 1
    gaps = np.full(len(starts), np.nan)
    x = np.column_stack([offsets[starts] - 0.5, offsets[ends] + 0.5, gaps]).ravel()
    spans = [f"offsets {a} to {b}" for a, b in zip(offsets[starts], offsets[ends], strict=True)]
    treads = line(x, bucket[starts].repeat(3), hovertext=np.repeat(spans, 3).tolist())
    treads["hovertemplate"] = "%{hovertext}: bucket %{y}<extra></extra>"
    treads["line"]["width"] = 6
    picture = curves(
        treads,
        x_title="offset (key − query)",
        y_title="bucket",
        x_range=offsets[[0, -1]].tolist(),
        y_range=(-1, n_buckets),
        title="Each step shares one learned number",
    )
    spoken = [f"{offset}, in bucket {its}" for offset, its in zip(offsets, bucket, strict=True)]
    dot: dict[str, Any] = {"series": 1, "label": f"offset {at:,}", "spoken": spoken}
    grab(picture, "offset", offsets, at=at, x=offsets, y=bucket, **dot)
    return picture
