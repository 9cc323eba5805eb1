"""Parts of a picture that a reader can drag. Each sets a control.

A handle runs along a track, with a point for each value, so the browser needs no formula.
"""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pe_core.arguments import Array, finite, one_of, refuse
from pe_core.figures import marks
from pe_core.figures.heatmaps import place_of
from pe_core.figures.style import SERIES, Figure, Trace, plain

Values = Sequence[float] | Sequence[str] | Array


def grab(
    figure: Figure,
    name: str,
    values: Values,
    *,
    at: float | str,
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    label: str = "",
    series: int = 0,
    word: str = "",
    follow: str | None = None,
    index: int | None = None,
    spoken: Sequence[str] | None = None,
) -> None:
    """Add a handle that sets the control `name` to one of `values`, and rests on `at`.

    `x` and `y` give a point for each value, or one number for all. With both the handle is a
    dot, or a `word`. With one it is a line across the picture, whose grip stands in the margin.
    `label` and `word` are plain text. A number beyond the track rests at the nearer end.
    Where several points have the value `at`, `index` says which is meant.
    `spoken` has a phrase for each value, which a screen reader says in its place.

    The handle follows the pointer's "x" or "y" where the track runs one way along that axis.
    Otherwise it follows the "path", point by point, and never jumps to another turn of it.
    With `follow="nearest"` it jumps to whichever point is nearest, as on a grid.
    """
    stops = values.tolist() if isinstance(values, np.ndarray) else list(values)
    given = {axis: points for axis, points in [("x", x), ("y", y)] if points is not None}
    if not stops:
        refuse("values", values, "one value or more")
    if not given:
        refuse("x or y", None, "a point for each value")
    track = {axis: _points(axis, points, len(stops)) for axis, points in given.items()}
    follow = follow or next((axis for axis in track if _one_way(track[axis])), "path")
    one_of("follow", follow, [*track, "path", "nearest"])
    if spoken is not None and len(spoken) != len(stops):
        refuse("spoken", spoken, f"a phrase for each of the {len(stops)} values")
    stop, beyond = _index(stops, at) if index is None else (index, False)
    rest = {axis: float(np.interp(stop, np.arange(len(stops)), track[axis])) for axis in track}
    text = plain(word or label) + (" (out of view)" if beyond else "")
    if len(track) == 2:
        still = marks.spot(figure, rest["x"], rest["y"], text, series, dot=not word)
    else:
        [(along, place)] = rest.items()
        still = marks.rule(figure, along, place, text, series)
    if beyond:
        still["shapes"] = []
    handle = {"name": name, "values": stops, "at": at, "index": stop, "beyond": beyond}
    handle |= {"track": track, "rest": rest, "follow": follow, "spoken": spoken and list(spoken)}
    handle |= {"counter": _counter(label, {"values": at} | rest)}
    handle |= {"label": label, "word": word, "color": SERIES[series % 8], "dashed": series > 0}
    # The browser draws the handle itself. A saved picture or a notebook gets `marks` for it.
    meta = figure["layout"].setdefault("meta", {})
    meta.setdefault("handles", []).append(handle | {"marks": still})


def _counter(label: str, sources: dict[str, Any]) -> tuple[str, str, str] | None:
    """Return the text before the label's one number, which of `sources` that is, and the rest.

    The browser then writes the label of any stop without waiting for the server.

    >>> _counter("row 1,030", {"values": 10, "y": 1030.0})
    ('row ', 'y', '')
    """
    match re.split(r"(-?\d[\d,]*(?:\.\d+)?)", label):
        case [before, digits, after]:
            for name, value in sources.items():
                if value == float(digits.replace(",", "")):
                    return before, name, after
    return None


def _points(axis: str, points: ArrayLike, count: int) -> Array:
    array = finite(axis, points)
    if array.shape not in [(), (count,)]:
        refuse(axis, points, f"one number, or one for each of the {count} values")
    return array if array.ndim else np.full(count, array)


def _one_way(points: Array) -> bool:
    steps = np.diff(points)
    return bool((steps > 0).all() or (steps < 0).all())


def _index(stops: list[Any], at: float | str) -> tuple[float, bool]:
    """Return how far along `stops` the value `at` lies, and whether it is past an end."""
    if isinstance(stops[0], str):
        one_of("at", at, stops)
    if at in stops:
        return stops.index(at), False
    numbers, value = finite("values", stops), finite("at", at)
    order = np.argsort(numbers, kind="stable")
    inside = numbers.min() <= value <= numbers.max()
    return float(np.interp(value, numbers[order], order)), not inside


def _cells(figure: Figure, axis: str) -> Array:
    low, high = sorted(figure["layout"][f"{axis}axis"]["range"])
    return np.arange(math.ceil(low), math.floor(high) + 1)


def grab_row(figure: Figure, name: str, *, at: int, origin: int = 0, **options: Any) -> None:
    """Add a handle on row `origin + at` of a heatmap. An offset has `origin=pos`."""
    rows = _cells(figure, "y")
    grab(figure, name, rows - origin, at=at, y=rows, **options)


def grab_column(figure: Figure, name: str, *, at: int, origin: int = 0, **options: Any) -> None:
    """Add a handle on column `origin + at` of a heatmap, or at that whole x of any figure."""
    places = _cells(figure, "x")
    columns = places[np.argsort(place_of(figure, places))]
    grab(figure, name, columns - origin, at=at, x=places, **options)


def grab_curve(
    figure: Figure, name: str, curve: Trace, *, at: float, origin: float = 0, **options: Any
) -> None:
    """Add a dot that slides along `curve`, a `line`, and rests where x is `origin + at`."""
    grab(figure, name, curve["x"] - origin, at=at, x=curve["x"], y=curve["y"], **options)


def grab_hand(
    figure: Figure,
    name: str,
    values: Values,
    angles: ArrayLike,
    *,
    at: float,
    centre: complex = 0,
    radius: float = 1,
    **options: Any,
) -> None:
    """Add a knob on the tip of a clock hand, which has one of `angles` at each of `values`.

    `centre` is x + iy, as `dial_centres` gives it. Keep each step under half a turn.
    """
    turned = finite("angles", angles)
    tips = centre + radius * (np.sin(turned) + 1j * np.cos(turned))
    grab(figure, name, values, at=at, x=tips.real, y=tips.imag, follow="path", **options)


def grab_word(
    figure: Figure,
    name: str,
    words: Sequence[str],
    place: int,
    *,
    x: ArrayLike | None = None,
    y: ArrayLike = 0,
    **options: Any,
) -> None:
    """Add `words[place]` as a tile. Dragging it to another place reorders the sentence `name`.

    The places are at `x`, or at 0, 1, 2 and so on.
    """
    word, others = words[place], [*words[:place], *words[place + 1 :]]
    orders = [" ".join([*others[:i], word, *others[i:]]) for i in range(len(words))]
    x = np.arange(len(words)) if x is None else x
    grab(figure, name, orders, at=orders[place], x=x, y=y, word=word, index=place, **options)
