"""How a step shows its one picture, which is most often a lesson's."""

from collections.abc import Mapping
from typing import Any

from pe_core import ui
from pe_core.figures import Figure, marks
from pe_core.figures.canvas import HEIGHT, WIDTH
from pe_core.ui import blocks, steps
from pe_core.ui.page import current


def show(figure: Figure, alt: str) -> None:
    """Draw a picture. A low drawing takes no more room than it needs."""
    width, height = figure["layout"]["meta"].get("drawn_at", (WIDTH, HEIGHT))
    ui.chart(figure, alt=alt, height=min(height / width * WIDTH / HEIGHT, 1))


def borrow(
    link: str,
    *,
    picture: int = 0,
    drags: bool = True,
    top: int | None = None,
    layout: Mapping[str, Any] = frozendict(),
) -> None:
    """Draw one picture of a scene, at the link's settings and those of the step's controls.

    Only the handles of those controls move, or none if not `drags`. To leave out what is not yet
    taught, keep the `top` pixels of a drawing, or replace parts of its Plotly `layout`.
    """
    values = current.get().values
    scene = steps.open_scene(link, {name: f"{value}" for name, value in values.items()})
    chart = scene.of_kind(blocks.Chart)[picture]
    handles = chart.figure["layout"].get("meta", {}).get("handles", [])
    meta: dict[str, Any] = {"handles": [h for h in handles if drags and h["name"] in values]}
    changes = {"meta": meta, **layout}
    if top:
        meta["drawn_at"] = [chart.figure["layout"]["meta"]["drawn_at"][0], top]
        changes["yaxis"] = {"range": [top, 0]}
    figure = _merged(chart.figure, {"layout": changes})
    for handle in handles:
        if handle["name"] not in values:
            marks.add(figure, {"annotations": handle["marks"]["annotations"]})
    show(figure, chart.alt)


def _merged(old: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return a changed copy of nested dictionaries. A lesson may keep its figure for others."""
    return dict(old) | {
        key: _merged(old.get(key, {}), new) if isinstance(new, dict) else new
        for key, new in changes.items()
    }
