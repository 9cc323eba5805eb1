"""A room's answers to a question that asks for a number."""

from collections.abc import Callable, Sequence

import numpy as np

from pe_core.arguments import Array
from pe_core.classroom.polls import shown
from pe_core.figures.lines import dots
from pe_core.figures.marks import mark_x, note
from pe_core.figures.style import MUTED, Figure, axis, figure, label

PILES = 60  # answers closer than this share of the line are piled up
_HOVER = "%{customdata}<extra></extra>"


def _span(values: Array, answer: float | None) -> tuple[float, float]:
    """Return a range that holds the answer and most votes, and leaves out far outliers."""
    middle = np.quantile(values, 0.5, method="lower") if len(values) else answer or 0
    ends = np.array([middle, middle if answer is None else answer])
    away = abs(values - middle)
    usual = np.quantile(away, 0.75, method="lower") if len(values) else 0
    kept = np.append(ends, values[away <= 4 * max(usual, abs(ends).max())])
    low, high = float(kept.min()), float(kept.max())
    # On too short a line, 6.3 would look far from 6.28.
    margin = max(0.12 * (high - low), (0.5 * abs(ends).max() - (high - low)) / 2) or 1
    return low - margin, high + margin


def _commonest(values: Array) -> str:
    different, counts = np.unique(values, return_counts=True)
    commonest = shown(float(different[counts.argmax()]))
    return commonest if len(different) == 1 else f"{commonest} and others"


def number_line(
    rounds: Sequence[Sequence[float]],
    answer: float | None,
    is_right: Callable[[float], bool],
    names: Sequence[str] = ("round 1", "round 2"),
) -> Figure:
    """Return a dot for each vote, the last round lowest. Votes off the line wait at its ends."""
    low, high = _span(np.concatenate([np.asarray(votes, float) for votes in rounds]), answer)
    step = (high - low) / PILES
    picture = figure(
        [],
        xaxis=axis("one dot for each answer", (low - step, high + step), zeroline=False),
        yaxis=axis("", (0, len(rounds)), dtick=1, showticklabels=False, gridcolor=MUTED),
        margin={"l": 16, "r": 16, "t": 8, "b": 46},
    )
    for nth, votes in enumerate(rounds):
        values, floor = np.sort(votes), len(rounds) - 1 - nth
        x = values.clip(low, high)
        piles = np.round((x - low) / step)
        level = np.arange(len(x)) - np.searchsorted(piles, piles)
        rise = min(0.07 * len(rounds), 0.68 / (level.max(initial=0) + 1))
        y = floor + 0.08 + rise * level
        right = np.array([is_right(value) for value in values], bool)
        for chosen, series in [(right, 0), (~right, 6 if answer is not None else 0)]:
            trace = dots(x[chosen], y[chosen], series=series, size=22 if len(x) <= 60 else 13)
            trace["marker"]["symbol"] = "circle"
            labels = [*map(shown, values[chosen].tolist())]
            picture["data"].append(trace | {"customdata": labels, "hovertemplate": _HOVER})
        for beyond, end, side, words in [
            (values < low, low, "left", "← {} lower ({})"),
            (values > high, high, "right", "{} higher ({}) →"),
        ]:
            if beyond.any():
                said, top = words.format(beyond.sum(), _commonest(values[beyond])), y[beyond].max()
                note(picture, said, x=end, y=top, xanchor=side, yanchor="bottom", yshift=10)
        for pile, n in zip(*np.unique(piles[x == values], return_counts=True), strict=True):
            if n >= 5:  # the dots overlap, and cannot be counted
                count, edge = label(t"<b>{n}</b>"), x[piles == pile].max()
                note(picture, count, x=edge, y=floor + 0.08, xanchor="left", xshift=13)
        if len(rounds) > 1:
            name = label(t"<b>{names[nth].capitalize()}</b>")
            note(picture, name, x=0, xref="paper", y=floor + 0.9, xanchor="left")
    if answer is not None:
        mark_x(picture, answer, "right answer")
        picture["layout"]["shapes"][0]["layer"] = "below"
    return picture
