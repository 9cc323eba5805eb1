"""What each colour means, and the layout that every figure starts from."""

import html
from collections.abc import Iterable, Sequence
from string.templatelib import Template
from typing import Any

import numpy as np

from pe_core.arguments import Array
from pe_core.figures.templates import fill

Figure = dict[str, Any]
Trace = dict[str, Any]
Axis = dict[str, Any]
Span = Sequence[float | np.number] | Array  # the two ends

# The browser swaps these two for the theme's text and background colours.
INK, PAPER = "#010203", "#fefdfc"
GRID, MUTED = "rgba(128,136,148,0.22)", "#808894"
# Values: blue below zero, orange above, and the page showing through at zero.
NEGATIVE, POSITIVE = (31, 111, 208), (226, 96, 10)
# Things: the chosen position or main curve, and the one that it is compared with.
FIRST, SECOND = "#12968f", "#b455c8"
SERIES = (FIRST, SECOND, "#c79100", "#3f87e0", "#e0564f", "#6f9c2b", MUTED, INK)
# A scheme keeps its colour and dash from picture to picture.
SCHEME_SERIES = {
    "sinusoidal": 0,
    "rope": 1,
    "alibi": 2,
    "t5": 3,
    "shaw": 5,
    "raw": 4,
    "none": 6,
    "learned": 7,
}
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")


class Label(str):
    """Text for a chart, in the HTML that Plotly reads."""


def plain(text: str) -> Label:
    """Escape text that a user typed: Plotly reads some HTML in labels, links included."""
    return Label(html.escape(text, quote=False).replace("%{", "%&#123;"))


def label(template: Template) -> Label:
    """Return a chart's label, in which the template's values stay text.

    >>> label(t"<b>{'<a>'}</b>")
    '<b>&lt;a&gt;</b>'
    """
    return Label(fill(template, plain, Label))


def axis(title: str = "", span: Span | None = None, **options: Any) -> Axis:
    """Return an axis that is fixed to `span`, and ignores drags so that phones scroll."""
    return {
        "title": {"text": title, "standoff": 6},
        "fixedrange": True,
        "gridcolor": GRID,
        "zerolinecolor": MUTED,
        "zerolinewidth": 1,
        "separatethousands": True,
        "exponentformat": "none",
        **({} if span is None else {"range": [float(end) for end in span]}),
        **options,
    }


def log_axis(title: str, span: Span | None = None, **options: Any) -> Axis:
    """Return a logarithmic `axis`. `span` is in the data's own units."""
    scale = {"type": "log", "tickformat": "~s", "minorloglabels": "complete"}
    return axis(title, None if span is None else np.log10(np.asarray(span)), **scale) | options


def ticks(places: Iterable[Any], texts: Iterable[object], **options: Any) -> Axis:
    """Return the options of an axis that has one of `texts` at each of `places`."""
    return {"tickvals": [*places], "ticktext": [*map(str, texts)], "automargin": True, **options}


def padded(values: Array, share: float) -> Span:
    """Return the span of `values`, with `share` of it to spare at each end."""
    room = share * np.ptp(values)
    return values.min() - room, values.max() + room


def figure(traces: Sequence[Trace], *, title: str = "", **layout: Any) -> Figure:
    """Return a figure in the app's style. `title` is plain text, which `ui.chart` shows as it is.

    `layout` replaces whole keys of Plotly's layout.
    """
    labelled = layout.get("xaxis", {}).get("title") != {"text": "", "standoff": 6}
    if "yaxis" in layout and "margin" not in layout:
        # These margins have room for any label, so Plotly need not measure each one.
        layout["yaxis"] = {"ticklabeloverflow": "allow"} | layout["yaxis"]
    return {
        "data": list(traces),
        "layout": {
            "title": {"text": title},
            "font": {"color": INK, "size": 13},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "colorway": SERIES,
            "margin": {"l": 54, "r": 12, "t": 8, "b": 42 if labelled else 22},
            "showlegend": sum("name" in trace for trace in traces) > 1,
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
            "hoverlabel": {"bgcolor": PAPER, "bordercolor": MUTED, "font": {"color": INK}},
            "dragmode": False,
            **layout,
        },
    }
