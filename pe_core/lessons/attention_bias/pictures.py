"""ALiBi's slopes, T5's buckets, and tables of queries by keys."""

import numpy as np

from pe_core.arguments import Array
from pe_core.figures import axis, dots, grab, heatmap, line, log_axis, marks, plot
from pe_core.figures.heatmaps import attention_heatmap
from pe_core.figures.style import FIRST, SECOND, Figure, ticks

# In this frame, the lines of the standard slopes spread out evenly.
FAN_DISTANCE, FAN_PENALTY = 128, 8
MOST_WEIGHT = 0.3  # at full colour


def slopes(values: Array, head: int) -> Figure:
    """Return each head's slope on a scale of halvings, with a dot that sets `head`."""
    heads = np.arange(len(values))
    every = 1 if len(values) <= 12 else 2 ** (len(values) // 9).bit_length()
    halvings = ticks(1 / 4 ** np.arange(5), ["1", "1/4", "1/16", "1/64", "1/256"])
    picture = plot(
        dots(heads, values, size=10 if len(values) < 33 else 6),
        x=axis("head", (-0.5, len(values) - 0.5), dtick=every, tickangle=0),
        y=log_axis("slope", (1 / 400, 1.2), **halvings),
        title="Each head's slope",
    )
    grab(picture, "head", heads, at=head, x=heads, y=values, series=1)
    return picture


def fan(values: Array, head: int) -> Figure:
    """Return what each head adds at each distance. A dot swings from line to line."""
    x = np.array([0.0, FAN_DISTANCE])
    picture = plot(
        line(x, -values[:, None] * x, line={"color": FIRST, "width": 1}, hoverinfo="skip"),
        line(x, -values[head] * x, line={"color": SECOND, "width": 4}),
        x=axis("distance from query to key, in tokens", (0, FAN_DISTANCE)),
        y=axis("added to the score", (-FAN_PENALTY, 0.3)),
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
    picture = attention_heatmap(weights, title=title, limit=MOST_WEIGHT, square=True)
    rows = np.arange(len(weights))
    picture["layout"]["xaxis"]["range"] = [-0.5, len(rows) + 3]
    picture["layout"]["yaxis"]["range"] = [len(rows) + 0.5, -1.5]
    frame = {"color": FIRST, "width": 1.5}
    marks.rect(picture, (-0.5, query + 0.5), (query - 0.6, query + 0.6), line=frame)
    grab(picture, "query", rows, at=query, x=rows + 2.5, y=rows, follow="y")
    return picture


def buckets(drawn: range, bucket: Array, *, at: int, n_buckets: int) -> Figure:
    """Return the staircase of buckets, with a dot that sets `offset`."""
    offsets = np.array(drawn)
    # One tread for each run of offsets that share a bucket.
    starts = np.flatnonzero(np.diff(bucket, prepend=-1))
    firsts, lasts = offsets[starts], np.append(offsets[starts[1:]] - 1, offsets[-1])
    spans = [f"offsets {first} to {last}" for first, last in zip(firsts, lasts, strict=True)]
    treads = line(np.column_stack([firsts - 0.5, lasts + 0.5]), bucket[starts, None])
    treads["hovertext"] = np.repeat(spans, 3).tolist()  # two ends and a gap
    treads["hovertemplate"] = "%{hovertext}: bucket %{y}<extra></extra>"
    treads["line"]["width"] = 6
    picture = plot(
        treads,
        x=axis("offset (key − query)", offsets[[0, -1]]),
        y=axis("bucket", (-1, n_buckets)),
        title="Each step shares one learned number",
    )
    spoken = [f"{offset}, in bucket {its}" for offset, its in zip(offsets, bucket, strict=True)]
    label = f"offset {at:,}"
    grab(picture, "offset", drawn, at=at, x=drawn, y=bucket, series=1, label=label, spoken=spoken)
    return picture
