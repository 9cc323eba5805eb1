"""Put what a table is into words by name, which a reference's can be set beside."""

from dataclasses import replace

import numpy as np

from pe_core import stretching
from pe_core.check.diagnosis import Diagnosis, listed, number
from pe_core.check.naming import evidence
from pe_core.check.naming.positions import NamedPositions
from pe_core.check.naming.readings import Reading
from pe_core.check.reading.intent import Ladder


def attach(found: Diagnosis, seen: Reading, named: NamedPositions) -> Diagnosis:
    """Add what was seen, which for a mistake is not what the rest of the report describes."""
    layout, view, stretch = seen.layout, seen.view, seen.stretch
    method, factor = ("linear" if named.factor != 1 else None), named.factor
    if stretch:
        method, factor = stretch.method, stretch.factor * factor
    is_rope, positions = found.kind == "rope", seen.places.positions * named.factor
    backwards = is_rope and positions.max() <= 0 and positions.min() < 0
    traits = {
        "kind": found.kind,
        "layout" if layout.form == "table" else "pairing": layout.name,
        "columns that turn" if is_rope else "width": f"{layout.d_model:,}",
        "direction": is_rope and ("clockwise" if backwards else "counterclockwise"),
        "axis of positions": not view.angles and ("columns" if view.transposed else "rows"),
        "scale": not view.angles and f"{view.amplitude:.4g}",
        "shift": not view.angles and f"{view.offset:.4g}",
    }
    if found.first_position is not None:
        traits["first position"] = number(found.first_position)
        listing = found.positions and not backwards and len(positions) > 1
        traits["positions"] = listed(positions) if listing else "steps of 1"
    ladder = None
    if not layout.mistake and not seen.slip:
        traits |= {"base": number(seen.base), "spacing": layout.spacing}
        # A short or coarse table hides what is done to its slowest pairs.
        slowest = evidence.frequencies(seen)[layout.pair == layout.pair.max()]
        is_exact = method == "linear" or (stretch and not stretch.margin.any())
        if is_exact or not seen.measured or not np.isnan(slowest).all():
            traits |= {"stretching": label(method), "factor": number(factor)}
        pairs, first = np.unique(layout.pair, return_index=True)
        frequencies = seen.frequencies[first[pairs >= 0]] / named.factor
        ladder = Ladder(seen.base, frequencies, method, factor) if seen.base > 1 else None
    return replace(found, traits={k: str(v) for k, v in traits.items() if v}, ladder=ladder)


def label(method: str | None) -> str:
    """Return the name of a way of stretching."""
    return stretching.METHODS[method].label if method in stretching.METHODS else method or "none"
