"""Figures that play in the browser, with no request to the server."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pe_core.arguments import one_of, positive, refuse
from pe_core.figures.style import Figure


def animate(
    moments: Sequence[Figure],
    *,
    seconds: float = 0.08,
    start: int = 0,
    autoplay: bool = False,
    loop: bool = True,
) -> Figure:
    """Return `moments[start]`, with a play button and a scrubber that run through them all.

    The moments have the same traces. Whatever differs between them, in the traces or the layout,
    is sent for each, and shows for `seconds`. Give each a title: the scrubber reads it out.
    `autoplay` starts it when it comes into view, unless the reader has asked for less motion.
    """
    counts = sorted({len(moment["data"]) for moment in moments})
    if len(counts) != 1:
        refuse("moments", counts, "one figure or more, each with the same number of traces")
    positive("seconds", seconds)
    one_of("start", start, range(-len(moments), len(moments)))
    changes = [_changes([moment["data"][i] for moment in moments]) for i in range(counts[0])]
    moving = [i for i, change in enumerate(changes) if change[0]]
    layouts = _changes([moment["layout"] for moment in moments])
    shown = moments[start]
    frames = [
        {
            "name": str(n),
            "traces": moving,
            "data": [changes[i][n] | {"type": shown["data"][i].get("type")} for i in moving],
            "layout": layout,
        }
        for n, layout in enumerate(layouts)
    ]
    play = {"seconds": seconds, "start": start % len(moments), "autoplay": autoplay, "loop": loop}
    meta = shown["layout"].get("meta", {}) | {"play": play}
    return {"data": shown["data"], "layout": shown["layout"] | {"meta": meta}, "frames": frames}


def _changes(parts: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return each of `parts` without the keys on which they all agree."""
    keys = dict.fromkeys(key for part in parts for key in part)
    first = parts[0]
    moving = [key for key in keys if not all(_same(first.get(key), p.get(key)) for p in parts)]
    return [{key: part.get(key) for key in moving} for part in parts]


def _same(a: Any, b: Any) -> bool:
    if a is b:
        return True
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return (a.shape, a.dtype, a.tobytes()) == (b.shape, b.dtype, b.tobytes())
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_same(a[key], b[key]) for key in a)
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(_same, a, b, strict=True))
    return type(a) is type(b) and bool(a == b)
