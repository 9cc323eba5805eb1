"""A head in training, as a film: its attention map, with the loss in the empty corner."""

from typing import Any

import numpy as np

from pe_core.arguments import Array
from pe_core.figures.canvas import faded
from pe_core.figures.dials import BARE
from pe_core.figures.frames import animate
from pe_core.figures.style import INK, MUTED, SERIES, Figure, Trace, axis, figure
from pe_core.lessons.playground.maths import TESTED, TRAINED, Moment, Trial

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
_SECONDS = 0.18
_EDGE = TRAINED - 0.5
_EDGE_LINE = {"type": "path", "path": f"M-0.5,{_EDGE}H{_EDGE}", "line": {"color": INK, "width": 1}}
# Its anchor is past the training text, so it comes into view with the longer one.
_EDGE_LABEL = {"text": "training<br>length", "showarrow": False, "align": "left", "xshift": 6} | {
    "x": TRAINED,
    "y": _EDGE,
    "xanchor": "left",
    "yanchor": "bottom",
}


def film(trial: Trial, *, start: int = 0) -> Figure:
    """Return a trial that plays: the head learns, and then reads more and more of a long text.

    No word sees a later one, so the long text is sent once, and the axes open out over it.
    """
    losses, tested = trial.losses, trial.tested
    stage = _stage(tested.targets, losses)
    result = [_cells(tested), _CURVE | {"y": losses}] if trial.lengths else []

    def shot(moment: Moment, n_pos: int, so_far: list[Trace]) -> Figure:
        step, is_test = moment.step, moment is tested
        when = "A longer text" if is_test else f"Training, step {step}"
        now = _NOW | {"x": [step], "y": [float(losses[step])]}
        return {
            "data": [
                *(trace | {"visible": not is_test} for trace in so_far),
                *(trace | {"visible": is_test} for trace in result),
                now,
            ],
            "layout": stage
            | {
                "title": {"text": f"{when}: {moment.right[:n_pos].sum()} of {n_pos} words right"},
                "xaxis": stage["xaxis"] | {"range": [-0.5, n_pos - 0.5]},
                "yaxis": stage["yaxis"] | {"range": [n_pos - 0.5, -0.5]},
            },
        }

    shots = [
        shot(moment, TRAINED, [_cells(moment), _CURVE | {"y": losses[: moment.step + 1]}])
        for moment in trial.learning
    ]
    shots += [shot(tested, n, [_CELLS | {"z": []}, _CURVE | {"y": []}]) for n in trial.lengths]
    return animate(shots, seconds=_SECONDS, start=start, loop=False)


def tally(trial: Trial) -> Figure:
    """Return the share of words that are right, as two bars that play beside the film."""
    names = [f"first {TRAINED}", "after them"]
    stage = figure(
        [],
        title="Words that are right",
        xaxis=axis("", (0, 1.25), tickvals=[0, 0.5, 1], tickformat=".0%"),
        yaxis=axis("", (1.6, -0.6), tickvals=[0, 1], ticktext=names, ticklabelstandoff=6)
        | {"showgrid": False, "zeroline": False},
        margin={"l": 80, "r": 4, "t": 4, "b": 22},
    )["layout"]
    bar = {**BARE, "type": "bar", "orientation": "h", "y": [0, 1], "textposition": "outside"}
    bar["marker"] = {"color": SERIES[RIGHT]}
    moments = []
    rights = [moment.right for moment in trial.learning]
    for right in rights + [trial.tested.right[:n_pos] for n_pos in trial.lengths]:
        parts = right[:TRAINED], right[TRAINED:]
        shares = [np.count_nonzero(part) / max(part.size, 1) for part in parts]
        text = [f"{shares[0]:.0%}", f"{shares[1]:.0%}" if parts[1].size else "not tested yet"]
        moments.append({"data": [bar | {"x": shares, "text": text}], "layout": stage})
    return animate(moments, seconds=_SECONDS, loop=False)


def _stage(targets: Array, losses: Array) -> dict[str, Any]:
    """Return the layout, with a dotted line through the targets."""
    n_steps = len(losses) - 1
    # The main axes travel with every frame, so they hold nothing that is not drawn.
    bare = {"fixedrange": True, "showgrid": False, "zeroline": False}
    small = bare | {"showline": True, "linecolor": MUTED}
    path = "L".join(f"{targets[pos]},{pos}" for pos in (0, 1, 3, TESTED - 2))
    dotted = {"color": MUTED, "width": 1, "dash": "dot"}
    sought = {"type": "path", "path": f"M{path}", "layer": "below", "line": dotted}
    name = {"xref": "paper", "yref": "paper", "x": 0.68, "y": 1, "xanchor": "left"}
    loss = {"text": "loss by step", "showarrow": False, **name}
    return figure(
        [],
        xaxis=bare | {"title": {"text": "looks at the word at position", "standoff": 6}},
        yaxis=bare | {"title": {"text": "the word at position", "standoff": 6}},
        xaxis2=axis("", (0, n_steps), domain=(0.68, 0.96), anchor="y2", dtick=n_steps, **small),
        yaxis2=axis("", (0, 1.05 * losses.max()), domain=(0.7, 0.92), anchor="x2", **small)
        | {"tickformat": ".2~g", "nticks": 4},
        shapes=[sought, _EDGE_LINE],
        annotations=[loss, _EDGE_LABEL],
    )["layout"]


def _cells(moment: Moment) -> Trace:
    cells = np.rint(-100 * moment.weights).astype(np.int8)
    cells[np.arange(len(cells)), moment.targets] *= -1
    return _CELLS | {"z": cells}
