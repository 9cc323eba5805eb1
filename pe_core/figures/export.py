"""A figure away from the app, where plain Plotly has to draw all of it."""

from typing import Any

from pe_core.figures import cells, marks
from pe_core.figures.style import INK, PAPER, Figure, Trace, plain


def standalone(figure: Figure, *, ink: str = "#1c2330", paper: str = "#ffffff") -> Figure:
    """Return a copy for `go.Figure`, with what the app draws around a chart put inside it.

    That is the theme's colours, the title, the handles' marks, the colour key and the play button.
    """
    whole = figure.to_plotly_json() if hasattr(figure, "to_plotly_json") else figure
    copy: Figure = _recoloured(whole, {INK: ink, PAPER: paper})
    layout = copy.setdefault("layout", {})
    meta = layout.pop("meta") if isinstance(layout.get("meta"), dict) else {}
    for handle in meta.get("handles", ()):
        marks.add(copy, handle["marks"])
    if "key" in meta:
        copy["data"].append(meta["key"])
        layout["coloraxis"]["showscale"] = True
    frames = copy.get("frames", [])
    for frame in frames if "play" in meta else ():
        changes = zip(frame["traces"], frame["data"], strict=True)
        frame["data"] = [_drawable(copy["data"][i] | change) for i, change in changes]
    copy["data"] = [_drawable(trace) for trace in copy["data"]]
    for part in [layout, *(frame.get("layout", {}) for frame in frames)]:
        if text := part.get("title", {}).get("text"):
            part["title"] |= {"text": plain(text), "x": 0.02, "y": 0.98, "yanchor": "top"}
    margin = layout.setdefault("margin", {})
    margin["t"] = margin.get("t", 30) + 56
    layout.setdefault("template", "none")
    layout["paper_bgcolor"] = paper
    if "play" in meta:
        layout |= _player([frame["name"] for frame in frames], meta["play"])
    return copy


def _drawable(trace: Trace) -> Trace:
    is_cells = isinstance(trace.get("meta"), dict) and "shades" in trace["meta"]
    return cells.for_plain_plotly(trace) if is_cells else trace


def _recoloured(part: Any, colours: dict[str, str], key: str = "") -> Any:
    if isinstance(part, dict):
        return {name: _recoloured(value, colours, name) for name, value in part.items()}
    if isinstance(part, list | tuple):
        return [_recoloured(value, colours, key) for value in part]
    return colours.get(part, part) if isinstance(part, str) and "color" in key else part


def _player(names: list[str], play: dict[str, Any]) -> dict[str, Any]:
    """Return Plotly's own play button and scrubber."""

    def show(label: str, which: list[Any] | None) -> dict[str, Any]:
        timing = {"frame": {"duration": 1000 * play["seconds"]}, "transition": {"duration": 0}}
        options = {**timing, "mode": "immediate", "fromcurrent": True}
        return {"label": label, "method": "animate", "args": [which, options]}

    below = {"y": 0, "yanchor": "top", "xanchor": "left", "pad": {"t": 50}}
    buttons = [show("Play", None), show("Pause", [None])]
    steps = [show("", [name]) for name in names]
    scrubber = {"steps": steps, "active": play["start"], "currentvalue": {"visible": False}}
    return {
        "updatemenus": [
            {"type": "buttons", "direction": "left", "buttons": buttons, "x": 0, **below}
        ],
        "sliders": [{**scrubber, "x": 0.25, "len": 0.75, **below}],
    }
