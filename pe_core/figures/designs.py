"""A design for an encoding, with the rows that fail a requirement marked."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pe_core.analysis.criteria import Score
from pe_core.analysis.designs import Judged
from pe_core.figures import marks
from pe_core.figures.heatmaps import encoding_heatmap
from pe_core.figures.lines import bare, curves, line
from pe_core.figures.style import FIRST, PAPER, SERIES, Figure, padded

FAIL = SERIES[4]
RING = {"symbol": "circle-open", "size": 16, "color": FAIL, "line": {"width": 3}}
VERDICTS = {True: "✓", False: "✗", None: "?"}
_SHOWN = {"distinct": "collide", "smooth": "jump", "bounded": "too large"}  # the clearest first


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
        for row in failure.rows:
            marks.outline(picture, row)
        # The label stands clear of the last row, on the side that has room.
        row = failure.rows[-1]
        below = row < 0.85 * len(table)
        edge = row + 0.5 if below else min(r for r in failure.rows if r > row - 4) - 0.5
        side = "top" if below else "bottom"
        _label(picture, failure, xref="paper", x=1, xanchor="right", y=edge, yanchor=side)
    return picture


def _label(picture: Figure, failure: Score, **place: Any) -> None:
    text = f"✗ {' and '.join(map(str, failure.rows))}: {_SHOWN[failure.name]}"
    marks.note(picture, text, bgcolor=PAPER, bordercolor=FAIL, borderwidth=2, borderpad=2, **place)


def _one_column(judged: Judged, failure: Score | None, title: str) -> Figure:
    table, longer = judged.table[:, 0], judged.longer[:, 0]
    lines = [
        line(np.arange(len(rows)), rows, f"{len(rows)} words", series=series)
        for series, rows in [(1, longer), (0, table)]
    ]
    lines[1] |= {"mode": "lines+markers", "marker": {"size": 6, "color": FIRST}}
    span = padded(longer, 0.1)
    picture = curves(*lines, x_title="position", y_title="value", y_range=span, title=title)
    if failure:
        rows, stroke = np.array(failure.rows), {"color": FAIL, "width": 2}
        picture["data"].append(bare(rows, table[rows], "lines+markers", marker=RING, line=stroke))
        _label(picture, failure, x=rows[-1], y=table[rows[-1]], xanchor="left", xshift=12)
    return picture
