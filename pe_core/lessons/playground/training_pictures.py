"""A head in training, as a film: its attention map, with the loss in the empty corner."""

import numpy as np

from pe_core.arguments import Array
from pe_core.figures import animate, marks
from pe_core.figures.canvas import faded
from pe_core.figures.lines import bare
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
_INSET: Trace = {"xaxis": "x2", "yaxis": "y2", "cliponaxis": False}
_QUIET: Trace = {"hoverinfo": "skip", "showlegend": False}
_CURVE = {"type": "scatter", "mode": "lines", "line": {"color": INK, "width": 2}} | _QUIET | _INSET
_SECONDS = 0.18


def film(trial: Trial, *, start: int = 0) -> Figure:
    """Return a trial that plays: the head learns, and then reads more and more of a long text.

    No word sees a later one, so the long text is sent once, and the axes open out over it.
    """
    losses, tested = trial.losses, trial.tested
    stage = _stage(tested.targets, losses)["layout"]
    result = [_cells(tested), _CURVE | {"y": losses}] if trial.lengths else []

    def shot(moment: Moment, n_pos: int, so_far: list[Trace]) -> Figure:
        step, is_test = moment.step, moment is tested
        when = "A longer text" if is_test else f"Training, step {step}"
        now = bare(step, losses[step], "markers", marker={"color": INK, "size": 7}, **_INSET)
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
    bar = _QUIET | {"type": "bar", "orientation": "h", "y": [0, 1], "textposition": "outside"}
    bar["marker"] = {"color": SERIES[RIGHT]}
    moments = []
    rights = [moment.right for moment in trial.learning]
    for right in rights + [trial.tested.right[:n_pos] for n_pos in trial.lengths]:
        parts = right[:TRAINED], right[TRAINED:]
        shares = [np.count_nonzero(part) / max(part.size, 1) for part in parts]
        text = [f"{shares[0]:.0%}", f"{shares[1]:.0%}" if parts[1].size else "not tested yet"]
        moments.append({"data": [bar | {"x": shares, "text": text}], "layout": stage})
    return animate(moments, seconds=_SECONDS, loop=False)


def _stage(targets: Array, losses: Array) -> Figure:
    """Return the axes, with a dotted line through the targets."""
    n_steps = len(losses) - 1
    # The main axes travel with every frame, so they hold nothing that is not drawn.
    blank = {"fixedrange": True, "showgrid": False, "zeroline": False}
    small = blank | {"showline": True, "linecolor": MUTED}
    path = "L".join(f"{targets[pos]},{pos}" for pos in (0, 1, 3, TESTED - 2))
    dotted = {"color": MUTED, "width": 1, "dash": "dot"}
    sought = {"type": "path", "path": f"M{path}", "layer": "below", "line": dotted}
    edge = TRAINED - 0.5
    trained = {"type": "path", "path": f"M-0.5,{edge}H{edge}", "line": {"color": INK, "width": 1}}
    stage = figure(
        [],
        xaxis=blank | {"title": {"text": "looks at the word at position", "standoff": 6}},
        yaxis=blank | {"title": {"text": "the word at position", "standoff": 6}},
        xaxis2=axis("", (0, n_steps), domain=(0.68, 0.96), anchor="y2", dtick=n_steps, **small),
        yaxis2=axis("", (0, 1.05 * losses.max()), domain=(0.7, 0.92), anchor="x2", **small)
        | {"tickformat": ".2~g", "nticks": 4},
        shapes=[sought, trained],
    )
    marks.note(stage, "loss by step", xref="paper", yref="paper", x=0.68, y=1, xanchor="left")
    # Its anchor is past the training text, so it comes into view with the longer one.
    corner = {"x": TRAINED, "y": edge, "xanchor": "left", "yanchor": "bottom"}
    marks.note(stage, "training<br>length", align="left", xshift=6, **corner)
    return stage


def _cells(moment: Moment) -> Trace:
    cells = np.rint(-100 * moment.weights).astype(np.int8)
    cells[np.arange(len(cells)), moment.targets] *= -1
    return _CELLS | {"z": cells}
