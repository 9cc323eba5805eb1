"""A head in training, as a film: its attention map, with the loss in the empty corner."""

from typing import Any

import numpy as np

from pe_core.arguments import Array
from pe_core.figures.canvas import faded
from pe_core.figures.dials import BARE
from pe_core.figures.frames import animate
from pe_core.figures.style import GRID, INK, MUTED, SERIES, Figure, axis, figure
from pe_core.lessons.playground import TRAINED, Moment, Trial

RIGHT, WRONG = 0, 1  # the series of weight on the right word, and on any other

# A cell is a weight in percent, negative if it is on a wrong word. Small weights show strongly.
_STOPS = (-1, -0.5, -0.2, -0.05, -0.01, 0, 0.01, 0.05, 0.2, 0.5, 1)
_CELLS = {
    "type": "heatmap",
    "colorscale": [
        [(stop + 1) / 2, faded(SERIES[RIGHT if stop > 0 else WRONG], round(abs(stop) ** 0.45, 2))]
        for stop in _STOPS
    ],
    "zmin": -100,
    "zmax": 100,
    "showscale": False,
    "hovertemplate": "position %{y} looks at position %{x}<extra></extra>",
}
_INSET = {**BARE, "xaxis": "x2", "yaxis": "y2", "cliponaxis": False}
_CURVE = {**_INSET, "mode": "lines", "line": {"color": INK, "width": 2}}
_NOW = {**_INSET, "mode": "markers", "marker": {"color": INK, "size": 7}}
_SECONDS = 0.16
_EDGE = TRAINED - 0.5
_EDGE_LINE = {"type": "path", "path": f"M-0.5,{_EDGE}H{_EDGE}", "line": {"color": INK, "width": 1}}
_EDGE_LABEL = {"text": "training<br>length", "showarrow": False, "align": "left", "xshift": 6} | {
    "x": _EDGE,
    "y": _EDGE,
    "xanchor": "left",
    "yanchor": "bottom",
}


def film(trial: Trial, *, start: int = 0) -> Figure:
    """Return a trial that plays: the head learns, and then reads ever longer sequences."""
    targets = {len(moment.targets): moment.targets for moment in trial.moments}
    stages = {n_pos: _stage(each, trial.losses) for n_pos, each in targets.items()}
    moments = [_moment(each, trial.losses, stages[len(each.targets)]) for each in trial.moments]
    return animate(moments, seconds=_SECONDS, start=start, loop=False)


def tally(trial: Trial) -> Figure:
    """Return the share of words that are right, as two bars that play beside the film."""
    names = [f"first {TRAINED}", "after them"]
    stage = figure(
        [],
        title="Words that are right",
        xaxis=axis("", (0, 1.25), tickvals=[0, 0.5, 1], tickformat=".0%"),
        yaxis=axis(
            "", (1.6, -0.6), tickvals=[0, 1], ticktext=names, showgrid=False, zeroline=False
        ),
        margin={"l": 76, "r": 4, "t": 4, "b": 22},
    )["layout"]
    bar = {**BARE, "type": "bar", "orientation": "h", "y": [0, 1], "textposition": "outside"}
    bar["marker"] = {"color": SERIES[RIGHT]}
    moments = []
    for moment in trial.moments:
        parts = np.split(moment.right, [TRAINED])
        shares = [float(part.mean()) if part.size else 0 for part in parts]
        text = [f"{part.mean():.0%}" if part.size else "not tested yet" for part in parts]
        moments.append({"data": [bar | {"x": shares, "text": text}], "layout": stage})
    return animate(moments, seconds=_SECONDS, loop=False)


def _stage(targets: Array, losses: Array) -> dict[str, Any]:
    """Return the layout for one length of sequence, with a dotted line through the targets."""
    n_pos, n_steps = len(targets), len(losses) - 1
    bare = {"showgrid": False, "zeroline": False, "showline": True, "linecolor": GRID}
    small = bare | {"linecolor": MUTED}
    path = "L".join(f"{targets[pos]},{pos}" for pos in (0, 1, 3, n_pos - 1))
    dotted = {"color": MUTED, "width": 1, "dash": "dot"}
    sought = {"type": "path", "path": f"M{path}", "layer": "below", "line": dotted}
    name = {"xref": "paper", "yref": "paper", "x": 0.68, "y": 1, "xanchor": "left"}
    loss = {"text": "loss by step", "showarrow": False, **name}
    return figure(
        [],
        xaxis=axis("looks at the word at position", (-0.5, n_pos - 0.5), **bare),
        yaxis=axis("the word at position", (n_pos - 0.5, -0.5), **bare),
        xaxis2=axis("", (0, n_steps), domain=(0.68, 0.96), anchor="y2", dtick=n_steps, **small),
        yaxis2=axis("", (0, 1.05 * losses.max()), domain=(0.7, 0.92), anchor="x2", **small)
        | {"tickformat": ".2~g", "nticks": 4},
        shapes=[sought, _EDGE_LINE] if n_pos > TRAINED else [sought],
        annotations=[loss, _EDGE_LABEL] if n_pos > TRAINED else [loss],
    )["layout"]


def _moment(moment: Moment, losses: Array, stage: dict[str, Any]) -> Figure:
    step, n_pos = moment.step, len(moment.targets)
    cells = np.rint(-100 * moment.weights).astype(np.int8)
    cells[np.arange(n_pos), moment.targets] *= -1
    when = f"Training, step {step}" if n_pos == TRAINED else "A longer text"
    return {
        "data": [
            _CELLS | {"z": cells},
            _CURVE | {"y": losses[: step + 1]},
            _NOW | {"x": [step], "y": [float(losses[step])]},
        ],
        "layout": stage
        | {"title": {"text": f"{when}: {moment.right.sum()} of {n_pos} words right"}},
    }
