"""Pictures of designs for an encoding: one with its evidence, or several on a scorecard."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pe_core.analysis.criteria import Score
from pe_core.analysis.designs import Judged
from pe_core.arguments import Array
from pe_core.figures import marks
from pe_core.figures.dials import BARE
from pe_core.figures.heatmaps import encoding_heatmap
from pe_core.figures.lines import curves, line
from pe_core.figures.style import FIRST, INK, MUTED, PAPER, SERIES, Figure, Trace, axis, figure

PASS, FAIL = FIRST, SERIES[4]
RING = {"symbol": "circle-open", "size": 16, "color": FAIL, "line": {"width": 3}}
VERDICTS = {True: "✓", False: "✗", None: "?"}
WAVELENGTHS = (*(halves / 2 for halves in range(5, 32)), *range(16, 513))  # where a drag can rest
_SHOWN = {"distinct": "collide", "smooth": "jump", "bounded": "too large"}  # the clearest first
_HEADINGS = {"independent of length": "any<br>length", "shift is linear": "shift is<br>linear"}


def evidence(scores: Sequence[Score]) -> Score | None:
    """Return the failure that a picture points at, if one has rows to show."""
    failed = {score.name: score for score in scores if score.passed is False}
    return next((failed[name] for name in _SHOWN if name in failed), None)


def design(judged: Judged, *, title: str) -> Figure:
    """Return a design's table: a heatmap, or, for one column, its line at two lengths."""
    table, failure = judged.table, evidence(judged.scores)
    if table.shape[1] == 1:
        return _one_column(judged, failure, title)
    picture = encoding_heatmap(
        table, title=title, interleaved=False, limit=max(1, float(np.abs(table).max()))
    )
    if failure:
        edges = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1}
        stroke = {"color": INK, "width": 2}
        boxes = [edges | {"y0": row - 0.5, "y1": row + 0.5, "line": stroke} for row in failure.rows]
        # The label stands clear of the last row, on the side that has room.
        row = failure.rows[-1]
        below = row < 0.85 * len(table)
        edge = row + 0.5 if below else min(r for r in failure.rows if r > row - 4) - 0.5
        place = {"xref": "paper", "x": 1, "xanchor": "right", "y": edge}
        label = _label(failure) | place | {"yanchor": "top" if below else "bottom"}
        marks.add(picture, {"shapes": boxes, "annotations": [label]})
    return picture


def _label(failure: Score) -> dict[str, Any]:
    text = f"✗ {' and '.join(map(str, failure.rows))}: {_SHOWN[failure.name]}"
    frame = {"bgcolor": PAPER, "bordercolor": FAIL, "borderwidth": 2, "borderpad": 2}
    return {"text": text, "showarrow": False, **frame}


def _one_column(judged: Judged, failure: Score | None, title: str) -> Figure:
    table, longer = judged.table[:, 0], judged.longer[:, 0]
    lines = [
        line(np.arange(len(rows)), rows, f"{len(rows)} words", series=series)
        for series, rows in [(1, longer), (0, table)]
    ]
    lines[1] |= {"mode": "lines+markers", "marker": {"size": 6, "color": FIRST}}
    room = 0.1 * np.ptp(longer)
    span = (longer.min() - room, longer.max() + room)
    picture = curves(*lines, x_title="position", y_title="value", y_range=span, title=title)
    if failure:
        rows = np.array(failure.rows)
        level = {"mode": "lines+markers", "marker": RING, "line": {"color": FAIL, "width": 2}}
        picture["data"].append({**BARE, **level, "x": rows, "y": table[rows]})
        place = {"x": int(rows[-1]), "y": float(table[rows[-1]]), "xanchor": "left", "xshift": 12}
        marks.add(picture, {"annotations": [_label(failure) | place]})
    return picture


def scorecard(designs: Mapping[str, Judged]) -> Figure:
    """Return a row for each design: a sketch of it, and a tick or a cross for each requirement."""
    rows = list(designs.values())
    n_scores = len(rows[0].scores)
    traces = [_sketch(judged.table, y) for y, judged in enumerate(rows)]
    cells = [(x, y, score) for y, row in enumerate(rows) for x, score in enumerate(row.scores)]
    for passed, colour in [(True, PASS), (False, FAIL), (None, MUTED)]:
        alike = [cell for cell in cells if cell[2].passed is passed]
        disc = {"size": 32, "color": colour, "symbol": "circle" if passed else "circle-open"}
        traces.append(
            {**BARE, "x": [x for x, _, _ in alike], "y": [y for _, y, _ in alike]}
            | {"mode": "markers+text", "marker": disc | {"line": {"width": 0 if passed else 2}}}
            | {
                "text": VERDICTS[passed],
                "textfont": {"size": 19, "color": "white" if passed else colour},
            }
            | {"hovertext": [score.finding for _, _, score in alike], "hoverinfo": "text"}
        )
    names = {"x": np.full(len(rows), _LEFT), "y": np.arange(len(rows)) - 0.27, "text": [*designs]}
    traces.append({**BARE, **names, "mode": "text", "textposition": "middle right"})
    band = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "layer": "below", "opacity": 0.16}
    headings = [_HEADINGS.get(score.name, score.name) for score in rows[0].scores]
    ticks = {"tickvals": np.arange(n_scores), "ticktext": headings, "tickfont": {"size": 11.5}}
    bare = {"showgrid": False, "zeroline": False}
    return figure(
        traces,
        title="Five designs against five requirements",
        xaxis=axis("", (_LEFT - 0.1, n_scores - 0.45), side="top", tickangle=0, **ticks, **bare),
        yaxis=axis("", (len(rows) - 0.5, -0.5), visible=False),
        shapes=[
            band | {"y0": y - 0.5, "y1": y + 0.5, "fillcolor": PASS, "line": {"width": 0}}
            for y, row in enumerate(rows)
            if row.n_passed == n_scores
        ],
        margin={"l": 0, "r": 0, "t": 40, "b": 2},
        font={"color": INK, "size": 12},
        meta={"drawn_at": [320, 260]},
    )


_LEFT, _RIGHT = -2.3, -0.65  # the ends of a sketch, left of the first requirement


def _sketch(table: Array, y: int) -> Trace:
    """Return the first positions of up to three columns, as small lines one above another."""
    step = 1 if set(np.unique(table)) <= {0, 1} else 2  # of a sine and its cosine, one is enough
    columns = table[: 16 * step, : 3 * step : step].T
    low, size = columns.min(axis=1, keepdims=True), np.ptp(columns, axis=1, keepdims=True)
    lane = 0.5 / len(columns)
    floors = y - 0.08 + lane * np.arange(1, len(columns) + 1)[:, None]
    heights = floors - 0.65 * lane * (columns - low) / np.maximum(size, 1e-9)
    along = np.broadcast_to(np.linspace(_LEFT, _RIGHT, columns.shape[1]), columns.shape)
    x, heights = (
        np.pad(a, [(0, 0), (0, 1)], constant_values=np.nan).ravel() for a in (along, heights)
    )
    stroke = {"color": SERIES[3], "width": 1.5, "shape": "hv" if step == 1 else "linear"}
    return {**BARE, "x": x, "y": heights, "mode": "lines", "line": stroke}
