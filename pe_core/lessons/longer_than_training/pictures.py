"""Pictures of the trained models: curves over seeds, surprise by character, angles seen."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import wcwidth

from pe_core import sinusoidal
from pe_core.analysis import hands
from pe_core.arguments import Array
from pe_core.figures import axis, dials, grab, grab_hand, heatmap, log_axis, marks, style
from pe_core.figures.heatmaps import attention_heatmap
from pe_core.figures.lines import bare, bars, dots, line, over_seeds, plot
from pe_core.figures.style import SCHEME_SERIES, Figure, Trace
from pe_core.lab import TRAINED_LENGTH, measure, results
from pe_core.lessons.longer_than_training.maths import Outcome
from pe_core.lessons.rope.pictures import KNOB_RADIUS

BASE_SERIES = {10: 4, 10_000: SCHEME_SERIES["sinusoidal"], 10_000_000: 3}
BAND = 16  # positions that one point of a curve averages
PER_ROW = 32  # characters; two rows are the training length
MOST_SURPRISE = 8  # nats at full colour
MOST_ATTENTION = 0.05  # at full colour; a weight spread over hundreds of keys is far below 1
PERPLEXITY = log_axis("perplexity (lower is better)", (4, 160), tickvals=[5, 10, 20, 50, 100])

Runs = Mapping[str, tuple[Array, int]]  # legend name: values (n_seeds, n), series


def perplexity(
    runs: Runs,
    *,
    title: str,
    chosen: str = "",
    hide_past: bool = False,
    stop: int = results.MEASURED_LENGTH,
    at: int | None = None,
) -> Figure:
    """Return perplexity by position, from mean losses. All but a `chosen` curve are faded.

    With `at`, a line sets that control, and the label that would be in its way is left out.
    """
    traces = []
    for name, (curve, series) in runs.items():
        shown = curve[:, : TRAINED_LENGTH if hide_past else stop]
        x, seeds = results.in_bands(shown, BAND)
        middle = results.in_bands(shown.mean(axis=0, keepdims=True), BAND)[1][0]
        # Hold the last trained band's level up to the boundary: a line straight to the next
        # band would show the rise beginning inside the training length.
        edge = int(np.searchsorted(x, TRAINED_LENGTH))
        x = np.insert(x, edge, TRAINED_LENGTH)
        middle, seeds = (np.insert(y, edge, y[..., edge - 1], -1) for y in (middle, seeds))
        band, stroke = over_seeds(x, middle, seeds, name, series)
        starts = (x - 1) // BAND * BAND
        stroke["hovertext"] = [f"{start:.0f}–{start + BAND - 1:.0f}" for start in starts]
        stroke["hovertemplate"] = (
            f"<b>{name}</b><br>positions %{{hovertext}}<br>perplexity: %{{y:.3~g}}<extra></extra>"
        )
        if curve.shape[1] == TRAINED_LENGTH and not hide_past:  # a full stop at its last row
            stroke |= {"mode": "lines+markers", "marker": {"opacity": 1, "line": {"width": 0}}}
            stroke["marker"]["size"] = [0] * (len(x) - 1) + [12]
        if name == chosen:
            stroke["line"]["width"] = 3.5
        elif chosen in runs:
            band["opacity"], stroke["opacity"] = 0.05, 0.45
        traces += [band, stroke]
    picture = plot(
        *traces,
        x=axis("position", (0, stop), dtick=TRAINED_LENGTH, tickangle=0),
        y=dict(PERPLEXITY),
        title=title,
    )
    picture["layout"]["legend"]["tracegroupgap"] = 0
    marks.mark_x(picture, TRAINED_LENGTH, "training ends" if at is None else "")
    if at is not None:
        grab(picture, "at", range(stop), at=at, x=range(stop), label=str(at))
    if hide_past:
        font = {"size": 72, "color": style.MUTED}
        marks.note(picture, "?", x=0.56, y=0.5, xref="paper", yref="paper", font=font)
    return picture


def surprise(text: str, losses: Array, unknown: Array) -> Figure:
    """Return the text, each character on the colour of its loss, at the position that guessed it.

    Only a scored character has a colour. Grey is for the rest: the first, which is never guessed
    and stands in the margin, the `unknown` ones, and any past the model's reach.
    """
    row, column = np.divmod(np.arange(len(text)) - 1, PER_ROW)
    row[0], column[0] = 0, -1
    cells = np.full((max(int(row[-1]) + 1, 8), PER_ROW), np.nan)
    cells.flat[: len(losses)] = np.where(unknown[1 : len(losses) + 1], np.nan, losses)
    picture = heatmap(
        cells,
        title="Surprise (grey: not scored)",
        x_title="",
        y_title="position",
        value_title="surprise (−ln of its chance)",
        cell_names=["position " + np.arange(cells.size).reshape(cells.shape).astype(str)],
        limit=MOST_SURPRISE,
        signed=False,
    )
    unscored = unknown | (np.arange(len(text)) > len(losses))
    unscored[0] = True
    grey = np.full((len(cells), PER_ROW + 1), np.nan)
    grey[row[unscored], column[unscored] + 1] = 1
    flat = {"colorscale": [[0, style.MUTED], [1, style.MUTED]], "showscale": False, "opacity": 0.5}
    # A symbol of several parts, such as a joined emoji, is drawn once, over its middle part.
    seen = list(wcwidth.iter_graphemes(text))
    sizes = np.array([len(symbol) for symbol in seen])
    middles = sizes.cumsum() - sizes + sizes // 2
    glyphs = ["↵" if "\n" in s else style.plain(s) if s[0].isprintable() else "·" for s in seen]
    font = {"family": "monospace", "size": 14}
    picture["data"] += [
        {"type": "heatmap", "z": grey, "x0": -1, "hoverinfo": "skip", "zmin": 0, "zmax": 1, **flat},
        bare(column[middles], row[middles], "text", text=glyphs, textfont=font),
    ]
    layout, rows = picture["layout"], np.arange(0, len(cells), 2)
    layout["xaxis"] |= {"visible": False, "range": [-1.8, PER_ROW - 0.2]}
    layout["yaxis"] |= {"tickvals": rows, "ticktext": [str(r * PER_ROW) for r in rows]}
    layout["margin"] = {"l": 52, "r": 0, "t": 4, "b": 4}
    marks.mark_y(picture, TRAINED_LENGTH / PER_ROW - 0.5)
    return picture


def attention_map(weights: Array) -> Figure:
    """Return one attention map, with a line where its queries leave the training length."""
    picture = attention_heatmap(weights, limit=MOST_ATTENTION, title="Attention")
    if len(weights) > TRAINED_LENGTH:
        marks.mark_y(picture, TRAINED_LENGTH - 0.5, "training ends")
        # The corner above the diagonal is masked, so the label hides nothing there.
        picture["layout"]["annotations"][0] |= {"x": 1, "xanchor": "right", "yanchor": "bottom"}
    return picture


def seen_angles(width: int, base: float, *, at: int, where: str) -> Figure:
    """Return some pairs' dials, shaded where they pointed in training. Each hand sets `at`."""
    positions, pairs = range(results.MEASURED_LENGTH), hands.spread(width, 8)
    turning = sinusoidal.angles(positions, width, base=base)
    swept, new = measure.arcs(at, width, base=base)
    labels = [f"<b>{pair}: new</b>" if new[pair] else f"{pair}: seen" for pair in pairs]
    title = f"The hands of {len(pairs)} pairs, at {where}"
    picture = dials.clocks(turning[at, pairs], labels, title=title)
    centres = dials.dial_centres(len(pairs))
    # An unfinished turn starts and ends at the centre, which makes it a wedge.
    angles = swept[pairs, None] * np.linspace(0, 1, 41)
    rim = centres[:, None] + np.sin(angles) + 1j * np.cos(angles)
    wedges = np.column_stack([centres, rim, centres])
    shade = {"fill": "toself", "fillcolor": style.MUTED, "opacity": 0.4}
    picture["data"].insert(0, bare(wedges.real, wedges.imag, "none") | shade)
    for pair, centre in zip(pairs, centres, strict=True):
        grab_hand(
            picture, "at", positions, turning[:, pair], at=at, centre=centre, radius=KNOB_RADIUS
        )
    return picture


def slowing(times: Array, *, series: int, title: str) -> Figure:
    """Return how many times slower each hand has been made."""
    labelled: Trace = {"texttemplate": "%{y:.2~r}", "textposition": "outside"}
    return plot(
        bars(np.arange(len(times)), times, series=series, **labelled),
        x=axis("pair, fastest first"),
        y=axis("times slower (1 = untouched)", (0, 1.12 * max(times.max(), *results.FACTORS))),
        title=title,
    )


def learned_bias(biases: Array, *, at: int) -> Figure:
    """Return T5's bias by distance, `biases` being (raise, head, distance). A dot sets `raised`."""
    distances = np.arange(biases.shape[-1])
    steps = {"color": style.SERIES[SCHEME_SERIES["t5"]], "width": 2, "shape": "hvh"}
    picture = plot(
        *(line(distances, head, line=steps) for head in biases[at]),
        x=axis("distance from query to key", (0, len(distances) - 1)),
        y=axis("added to the score", (biases.min() - 4, biases.max() + 1)),
        title=f"What T5's {biases.shape[1]} heads learned",
    )
    first = int(np.argmax(biases[1, 0] != biases[0, 0]))
    marks.rect(picture, x=(first - 0.5, distances[-1]), fillcolor=style.MUTED, opacity=0.15)
    middle = (first + distances[-1]) / 2
    marks.note(picture, "far keys: one bucket", x=middle, y=0, yref="paper")
    level, series = biases[:, 0, -1], SCHEME_SERIES["t5"]
    grab(picture, "raised", results.RAISES, at=at, x=middle, y=level, series=series, label="raise")
    return picture


def looking_far(
    outcomes: Mapping[str, Outcome], names: Mapping[str, str], raised: Sequence[Outcome], *, at: int
) -> Figure:
    """Return each scheme's perplexity against its far attention. T5's dot sets `raised`."""
    sides = dict.fromkeys(["shaw", "rope"], "top center") | {"raw": "middle left"}
    sides |= {"sinusoidal": "bottom center", "none": "bottom right"}
    traces = [
        dots(100 * share, unsure, series=SCHEME_SERIES[scheme])
        | {"mode": "markers+text", "text": [names[scheme]]}
        | {"textposition": sides.get(scheme, "middle right")}
        for scheme, (share, unsure) in outcomes.items()
        if scheme != "t5"
    ]
    share, unsure = np.transpose(raised)
    picture = plot(
        line(100 * share, unsure, series=SCHEME_SERIES["t5"], hoverinfo="skip"),
        *traces,
        x=axis(f"% of attention {TRAINED_LENGTH} or more back", (-6, 104)),
        y=dict(PERPLEXITY),
        title="At 256–511 (dashed: T5, raised)",
    )
    spoken = [f"{by}: perplexity {y:.1f}" for by, y in zip(results.RAISES, unsure, strict=True)]
    dot: dict[str, Any] = {"label": names["t5"], "series": SCHEME_SERIES["t5"], "spoken": spoken}
    grab(picture, "raised", results.RAISES, at=at, x=100 * share, y=unsure, **dot)
    return picture
