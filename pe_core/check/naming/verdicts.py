"""Put a reading that fits every cell into a verdict and its sentences."""

import math
from dataclasses import replace

import numpy as np

from pe_core import stretching
from pe_core.arguments import Array
from pe_core.check.diagnosis import Diagnosis, listed, number
from pe_core.check.measuring.columns import Places
from pe_core.check.naming import bases, evidence, layouts, objections, positions
from pe_core.check.naming.layouts import COSINE_FIRST
from pe_core.check.naming.readings import Reading
from pe_core.check.reading.intent import Ladder

USED_BY = {
    ("interleaved", "paper"): "the paper and DistilBERT",
    ("sin-then-cos", "paper"): "Marian",
    ("sin-then-cos", "endpoint"): "Whisper, fairseq and M2M100",
    ("cos-then-sin", "paper"): "diffusers with flip_sin_to_cos and no frequency shift",
    ("cos-then-sin", "endpoint"): "diffusers with flip_sin_to_cos",
}
FORMS = {"cos": "cosine cache", "sin": "sine cache", "angles": "angles"}
SCALED = 1e-3  # a smaller change of amplitude does not show in four digits
PAPERS = ["base 10,000", "interleaved layout", "paper spacing", "first position 0"]


def judge(best: Reading, rivals: list[Reading], *, axis: bool) -> Diagnosis:
    """`rivals` fit the sampled rows as well. `axis` marks one axis of a grid."""
    layout, meant = best.layout, best.view.meant
    is_table = layout.form == "table" and layout.name != COSINE_FIRST and not best.stretch
    kind = "sinusoid" if is_table else "rope"
    if meant.kind in ("sinusoid", "rope") and layout.form in ("table", "cos", "sin"):
        kind = "rope" if best.stretch else meant.kind
    placed, about_positions = positions.name(best, "grid" if axis else kind)
    raised = [*positions.about_chance(best)] or [
        *objections.about_layout(best, rivals),
        *objections.about_base(best, rivals),
        *about_positions,
        *objections.about_rounded_angles(best),
    ]
    certain = {each.finding for each in raised if not each.settled_by}
    right = _as_meant(placed, certain)
    shown = right if certain else placed
    # Each row's position, or NaN for padding. With no cosines, a row of zeros is position 0.
    every = np.full(best.view.n_pos, np.nan if layout.is_cosine.any() else 0.0)
    every[best.view.filled] = (shown.places.positions * shown.slowed).round(9)
    found = _describe(shown, kind, every, valid=not (raised or meant.ladder))
    found = _with_traits(found, best, placed.slowed)
    if certain:
        is_known = meant.base or best.has_chosen_base or (best.slipped_bases() and not best.mistake)
        label = "What was meant" if is_known else "Compared with"
        found = replace(found, notes=[f"{label}: {found.notes[0]}"])
    is_unlike = bool(meant.ladder and found.ladder and not found.ladder.agrees_with(meant.ladder))
    expected = right if raised or is_unlike else best
    found = evidence.attach(found, best, expected, point=bool(certain) or is_unlike)
    return found.despite(raised)


def _as_meant(seen: Reading, certain: set[str | None]) -> Reading:
    """Return the right code, from which come the values that cells should have."""
    view, meant, layout = seen.view, seen.view.meant, seen.layout.right or seen.layout
    is_stretched = meant.is_stretched or seen.stretch or seen.slowed != 1
    if is_stretched and meant.ladder and layout.d_model == 2 * len(meant.ladder.frequencies):
        places = Places.exactly(seen.places.positions * seen.slowed)
        right = Reading.of(view, layout, places, meant.ladder)
    else:
        is_wrong = not seen.slip and (seen.slipped_bases() or seen.merely_grows)
        base = meant.base or (bases.PAPER if is_wrong else seen.base)
        stretch = seen.stretch if base == seen.base else None
        right = replace(Reading.of(view, layout, seen.places, stretch or base), slowed=seen.slowed)
    if seen.layout.mistake or certain.isdisjoint(objections.NOT_A_TABLE.values()):
        return right
    name = "sin-then-cos" if layout.name == "half-split" else "interleaved"
    tables = layouts.all_layouts("table", view.width, view.width)
    return replace(right, layout=next(each for each in tables if each.name == name))


def _describe(reading: Reading, kind: str, every: Array, valid: bool) -> Diagnosis:
    view, layout, stretch = reading.view, reading.layout, reading.stretch
    method = "linear" if reading.slowed != 1 else stretch.method if stretch else None
    places = every[~np.isnan(every)]
    by_row = np.diff(np.flatnonzero(~np.isnan(every)))  # padding may take a position's row
    steps = np.diff(places)
    counts_up = bool(places[0] % 1 == 0 and ((steps == 1).all() or (steps == by_row).all()))
    n_padded, first = len(every) - len(places), places[0]
    if counts_up and n_padded == 1 and np.isnan(every[0]) and first > 0:
        first -= 1  # the padding row stands in that position's place
    is_table = layout.form == "table"

    options = [f"base {number(reading.base)}"]
    if is_table:
        options += [f"{layout.name} layout", f"{layout.spacing} spacing"]
    else:
        options += [f"head width {layout.d_model:,}"]
        options += [f"{layout.name} pairing"] if layout.name else []
    if method:
        times = number(stretch.factor if stretch else reading.slowed)
        options.append(f"{_label(method)} stretching by {times}")
    if not view.is_list:
        start = f"first position {number(first)}"
        options.append(start if counts_up else f"positions {listed(places)}")
    extras = {
        "transposed": view.transposed and "transposed",
        "padding-row": n_padded and f"rows of zeros for padding: {n_padded:,}",
        "scaled": abs(view.amplitude - 1) > SCALED and f"scaled by {view.amplitude:.4g}",
        "shifted": view.offset and f"shifted by {view.offset:.4g}",
    }
    options += [str(words) for words in extras.values() if words]

    width = view.width // 2 if layout.form == "cos and sin" else view.width
    size = f"n_pos {view.n_pos:,}, d_model {width:,}"
    verdict, notes = "convention", [f"{size}, {', '.join(options)}."]
    if kind == "rope":
        what = "frequencies" if view.is_list else FORMS.get(layout.form, "cosines and sines")
        headline, notes = f"RoPE's {what}, valid: {', '.join(options)}.", [f"{size}."]
        notes = notes if valid else [f"{size}. Read as RoPE's {what}: {', '.join(options)}."]
    elif options == PAPERS and layout.d_model >= view.width and view.is_plain:
        verdict, headline = "paper", "This is the table of Vaswani et al. (2017)."
    else:
        unusual = [words for words in options if words not in PAPERS] or ["only slightly scaled"]
        headline = f"A valid variant: {', '.join(unusual)}."
        users = USED_BY.get((str(layout.name), layout.spacing), "no library that we know")
        notes += [f"This layout and spacing are used by {users}."] if valid else []
    if valid and verdict == "convention":
        notes.append("A model can be trained on it, but trained weights need their own convention.")
    is_listed = not view.is_list and not (counts_up and len(every) > 1)
    return Diagnosis(
        verdict,
        kind,
        view.n_pos,
        width,
        headline,
        notes,
        base=float(reading.base),
        layout=layout.name if is_table else None,
        spacing=layout.spacing,
        first_position=None if view.is_list else _plain(first),
        positions=[*map(_plain, every.tolist())] if is_listed else None,
        pairing=None if is_table else layout.name,
        stretching=method,
        findings=[finding for finding, words in extras.items() if words],
    )


def _plain(position: float) -> float | None:
    return None if math.isnan(position) else float(position) if position % 1 else int(position)


def _with_traits(found: Diagnosis, seen: Reading, slowed: float) -> Diagnosis:
    """Add what was seen, for `like` to compare. For a mistake, the rest is what was meant."""
    layout, view, stretch = seen.layout, seen.view, seen.stretch
    method, factor = ("linear" if slowed != 1 else None), slowed
    if stretch:
        method, factor = stretch.method, stretch.factor * factor
    is_rope, places = found.kind == "rope", seen.places.positions * slowed
    backwards = is_rope and places.max() <= 0 and places.min() < 0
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
        listing = found.positions and not backwards and len(places) > 1
        traits["positions"] = listed(places) if listing else "steps of 1"
    ladder = None
    if not seen.mistake:
        traits |= {"base": number(seen.base), "spacing": layout.spacing}
        # A short or coarse table hides what is done to its slowest pairs.
        slowest = evidence.frequencies(seen)[layout.pair == layout.pair.max()]
        is_exact = method == "linear" or (stretch and stretch.margin is None)
        if is_exact or not seen.measured or not np.isnan(slowest).all():
            traits |= {"stretching": _label(method), "factor": number(factor)}
        frequencies = seen.frequencies[layout.firsts()] / slowed
        ladder = Ladder(seen.base, frequencies, method, factor) if seen.base > 1 else None
    return replace(found, traits={k: str(v) for k, v in traits.items() if v}, ladder=ladder)


def _label(method: str | None) -> str:
    """Return the name of a way of stretching."""
    return stretching.METHODS[method].label if method in stretching.METHODS else method or "none"
