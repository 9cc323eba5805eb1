"""A config's wavelengths against its lengths, and what faults do to real models."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from pe_core.arguments import Array
from pe_core.configs import Model, Rope, report
from pe_core.figures import marks
from pe_core.figures.handles import grab, grab_curve
from pe_core.figures.heatmaps import heatmap
from pe_core.figures.lines import bars, dots, line, plot
from pe_core.figures.style import GRID, PAPER, SERIES, Figure, Trace, axis, log_axis, ticks

GREY = 6  # series
ON_PAPER = {"xref": "paper", "yref": "paper"}  # places from 0 to 1 across the picture


def longest_wavelength(models: Iterable[Model], lengths: Sequence[int]) -> float:
    """Return the top of an axis that holds these models at both ends of `lengths`."""
    ropes = [rope for model in models for rope in model.known_groups]
    slowest = min(rope.frequencies(n).min() for rope in ropes for n in (lengths[0], lengths[-1]))
    return 1.6 * max(2 * np.pi / slowest, lengths[-1])


def ladder(
    model: Model, title: str, *, length: int, lengths: Sequence[int], top: float, series: int
) -> Figure:
    """Return each pair's wavelength over bands for the model's lengths, and a `length` handle."""
    traces: list[Trace] = []
    for index, rope in enumerate(model.known_groups):
        pairs = np.arange(rope.width // 2)
        size = 9 if rope.width <= 64 else 6 if rope.width <= 128 else 4
        name = f"base {rope.base:,.10g}" if len(model.groups) > 1 else "in use"
        if rope.stretch.label:
            before = line(pairs, 2 * np.pi / rope.unstretched(), "unstretched", series=GREY)
            traces.append(before)
        after = 2 * np.pi / rope.frequencies(length)
        traces.append(dots(pairs, after, name, series=series + 2 * index, size=size))
        marker = traces[-1]["marker"]
        is_slow = after > report.reach(model, rope, length)
        marker["symbol"] = np.where(is_slow, "circle-open", "circle").tolist()
        marker["line"] = {"width": np.where(is_slow, 1.2, 0)}
    n_pairs = max(rope.width for rope in model.known_groups) // 2
    across = -0.5 - n_pairs / 100, 1.01 * n_pairs - 0.5
    x = axis("pair", across, showgrid=False, tickformat="d")
    y = log_axis("tokens per turn", (3, top), dtick=1 + (top > 1e10), showgrid=False)
    picture = plot(*traces, x=x, y=y, title=title)
    trained, advertised = model.trained_length, model.advertised_length
    if advertised and advertised != trained:
        _band(picture, advertised, f"advertised: {advertised:,}", side="bottom")
    if trained:
        _band(picture, trained, f"trained: {trained:,}", side="top")
    for window in {layer.window for layer in model.layers if layer.window} - {trained}:
        _band(picture, window, f"window: {window:,}", side="top", x=1)
    grab(picture, "length", lengths, at=length, y=lengths, label="text", series=7)
    return picture


def _band(picture: Figure, length: int, label: str, *, side: str, x: int = 0) -> None:
    """Shade the wavelengths that finish a turn within `length`."""
    marks.rect(picture, y=(3, length), fillcolor=GRID, layer="below")
    anchor = {"xanchor": "right" if x else "left", "yanchor": side}
    _words(picture, label, x=x, y=math.log10(length), yref="y", **anchor)


def layer_bars(model: Model, *, title: str, top: int, series: int) -> Figure:
    """Return a bar for each layer, as tall as the text that it sees and coloured by its RoPE."""
    whole = model.advertised_length or top
    heights = np.array([min(layer.window or whole, whole) for layer in model.layers])
    rest = [at for at, layer in enumerate(model.layers) if layer.attention != "none"]
    without = sorted({*range(len(model.layers))} - {*rest})
    named = []
    for index, rope in enumerate(model.groups):
        name = f"RoPE, base {rope.base:,.10g}" if rope.base else "RoPE"
        named.append((name, list(rope.layers or ()), series + 2 * index))
        rest = [at for at in rest if at not in (rope.layers or ())]
    named.append(("no RoPE" if model.groups[0].layers else "RoPE not known", rest, GREY))
    traces = [bars(at, heights[at], name, series=n, width=0.8) for name, at, n in named if at]
    for trace in traces:
        is_unknown = np.array([model.layers[at].attention is None for at in trace["x"]])
        trace["marker"]["opacity"] = np.where(is_unknown, 0.25, 1)
        trace["customdata"] = np.where(is_unknown, "not known", [f"{n:,}" for n in trace["y"]])
        trace["hovertemplate"] = "layer %{x}<br>tokens seen: %{customdata}<extra></extra>"
    if without:
        traces.append(dots(without, [14] * len(without), "no attention", series=GREY, size=6))
        traces[-1]["hovertemplate"] = "layer %{x}: no softmax attention<extra></extra>"
    n_layers = len(model.layers)
    known = {int(n) for n, layer in zip(heights, model.layers, strict=True) if layer.attention}
    labels = [f"{n:,}" if model.advertised_length or n < whole else "all" for n in known]
    step, across = max(1, 2 ** n_layers.bit_length() // 8), (-0.6, n_layers - 0.4)
    x = axis("layer", across if n_layers else (0, 1), showgrid=False, dtick=step)
    y = log_axis("tokens seen (log scale)", (10, 1.3 * top), **ticks(known, labels))
    x["visible"], y["domain"] = n_layers > 0, [0.37, 1]
    picture = plot(*traces, x=x, y=y, title=title, showlegend=True, barmode="overlay")
    picture["layout"]["margin"] = picture["layout"]["margin"] | {"b": 8}
    if not all(layer.attention for layer in model.layers) or not n_layers:
        _words(picture, "Not known: how far a layer sees", x=0.5, y=0.7, bgcolor=PAPER)
    _head_strips(picture, model, series)
    return picture


def _head_strips(picture: Figure, model: Model, series: int) -> None:
    """Draw a head's columns under the picture for each RoPE, filled as far as they turn."""
    ropes = model.groups
    widest = max(rope.head or rope.width or 1 for rope in ropes)
    thickness, counts = 0.09 / len(ropes), []
    for index, rope in enumerate(ropes):
        is_known = rope.known and rope.head
        counts.append(f"{rope.width} of {rope.head}" if is_known else "not known")
        row = 0.09 - (index + 0.85) * thickness, 0.09 - index * thickness
        marks.rect(picture, (0, (rope.head or widest) / widest), row, fillcolor=GRID, **ON_PAPER)
        if is_known:
            colour = SERIES[(series + 2 * index) % 8]
            marks.rect(picture, (0, rope.width / widest), row, fillcolor=colour, **ON_PAPER)
        if len(ropes) > 1 and rope.layers:
            kinds = {"local" if model.layers[at].window else "global" for at in rope.layers}
            middle = 0.09 - (index + 0.425) * thickness
            _words(picture, ", ".join(sorted(kinds)), x=0, y=middle, xanchor="right")
    text = f"A head's turning columns: {'; '.join(dict.fromkeys(counts))}"
    _words(picture, text, x=1, y=0.09, xanchor="right", yanchor="bottom")


def _words(picture: Figure, text: str, **place: object) -> None:
    marks.note(picture, text, **{**ON_PAPER, "yanchor": "middle", **place})


def slowings(ropes: Mapping[str, Rope], length: int) -> Figure:
    """Return how many times slower stretching makes each pair of each model."""
    slower = {name: rope.unstretched() / rope.frequencies(length) for name, rope in ropes.items()}
    traces = [
        dots(np.arange(len(times)), times, name, series=series, size=7)
        for series, (name, times) in enumerate(slower.items())
    ]
    y = axis("times slower", (0, max(2, *(1.1 * times.max() for times in slower.values()))))
    return plot(*traces, x=axis("pair"), y=y, title="What stretching does to each pair")


def by_distance(
    distances: Array, samples: Sequence[Array], means: Mapping[str, Array], *, at: int
) -> Figure:
    """Return similarity as dots, since it wiggles between the samples, and its local means.

    A mean beyond those that have `samples` is there for comparison, and is grey.
    """
    traces = [
        dots(distances, values, series=series, size=4) | {"opacity": 0.45}
        for series, values in enumerate(samples)
    ]
    traces += [
        line(distances, values, name, series=series if series < len(samples) else GREY)
        for series, (name, values) in enumerate(means.items())
    ]
    lowest = min(-0.1, float(np.min([*samples, *means.values()])) - 0.05)
    x = log_axis("distance, in tokens", (0.9, 1.1 * distances[-1]), dtick=1)
    title = "Dots: single distances. Lines: the mean nearby"
    picture = plot(*traces, x=x, y=axis("similarity", (lowest, 1.05)), title=title, showlegend=True)
    grab(picture, "distance", distances, at=at, x=distances, label=f"{at:,}", series=7)
    return picture


def head_map(weights: Array, words: Sequence[str]) -> Figure:
    """Return which word each word looks at."""
    return heatmap(
        weights,
        x_title="looks at this word",
        y_title="this word",
        x_labels=words,
        y_labels=words,
        signed=False,
        title="Where each word looks",
    )


def fading(strengths: Sequence[int], shares: Array, *, at: int) -> Figure:
    """Return the weight on the previous word as position fades, with a handle on the strength."""
    curve = line(strengths, 100 * shares)
    x, y = axis("strength of position, %", (-4, 104)), axis("% on the previous word", (0, 115))
    picture = plot(curve, x=x, y=y, title="Drag the dot to the left")
    grab_curve(picture, "strength", curve, at=at, label=f"{at}%")
    return picture


def digits(value: float) -> str:
    """Return a perplexity or a ratio to the digits that matter.

    >>> digits(15.52), digits(1462.87)
    ('15.5', '1,463')
    """
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}"


def ranking(harms: Mapping[str, float], by_passage: Mapping[str, Array], *, title: str) -> Figure:
    """Return each fault's harm as a large dot, over a small one for each passage."""
    names = sorted(harms, key=harms.__getitem__)
    rows = np.arange(len(names))
    each = np.array([by_passage[name] for name in names])
    traces = [
        dots(each.ravel(), rows.repeat(each.shape[1]), "one passage", series=GREY, size=5),
        dots([harms[name] for name in names], rows, "all passages", series=0, size=12),
    ]
    for trace in traces:
        trace["hovertemplate"] = "perplexity × %{x:.3~g}<extra></extra>"
    x = log_axis("times the perplexity", (0.7, 1.3 * each.max()), tickvals=[1, 3, 10, 30, 100, 300])
    y = axis("", (len(names) - 0.5, -0.5), **ticks(rows, names, zeroline=False))
    return plot(*traces, x=x, y=y, title=title)


def by_start(curves_by_name: Mapping[str, Mapping[int, float]], *, at: int) -> Figure:
    """Return perplexity against the first position, one step for each start that was tried."""
    starts = sorted(set().union(*curves_by_name.values()))
    traces = [
        line(np.arange(len(found)), list(found.values()), name, series=series, mode="lines+markers")
        for series, (name, found) in enumerate(curves_by_name.items())
    ]
    steps = np.arange(len(starts))
    short = [re.sub("000$", "k", re.sub("000000$", "M", str(start))) for start in starts]
    x = axis("first position", (-0.4, len(starts) - 0.6), **ticks(steps, short))
    y = log_axis("perplexity", (6, 2 * max(trace["y"].max() for trace in traces)), dtick=1)
    picture = plot(*traces, x=x, y=y)
    grab(picture, "start", starts, at=at, x=steps, label="start", series=7)
    return picture
