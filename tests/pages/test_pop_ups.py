"""The pop-up of every chart names the cell or the point that it belongs to."""

import numpy as np
from scenes import answered, at, every_scene

SENTENCES = ["two words", "one two three four five six seven eight nine"]


def misnamed(trace, layout, side):
    """Return whether a pop-up gives a bare place on an axis whose ticks mean something else."""
    axis, template = layout.get(f"{side}axis", {}), trace.get("hovertemplate") or ""
    if "ticktext" not in axis or f"%{{{side}" not in template or axis.get("type") == "log":
        return False
    ticks = np.asarray(axis["tickvals"]).tolist()
    if axis["ticktext"] == [f"{tick:,}" for tick in ticks]:
        return False
    if trace["type"] in ("heatmap", "image"):
        low, high = sorted(axis["range"])
        places = np.arange(np.ceil(low), high)
    else:
        places = np.asarray(trace[side], float)
    return not set(places[np.isfinite(places)].tolist()) <= set(ticks)


@every_scene
def test_a_pop_up_agrees_with_the_axes(link):
    for page in [answered(link), *(answered(at(link, {"sentence": s})) for s in SENTENCES)]:
        for figure in page.figures:
            for trace in figure["data"]:
                assert not any(misnamed(trace, figure["layout"], side) for side in "xy"), trace
                if "z" in trace and "hovertext" in trace:
                    assert np.shape(trace["hovertext"]) == np.shape(trace["z"])
