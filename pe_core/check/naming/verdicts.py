"""Put a reading that fits every cell into a verdict and its sentences."""

import math
from dataclasses import replace

import numpy as np

from pe_core.arguments import Array
from pe_core.check.diagnosis import Diagnosis, Objection, listed, number
from pe_core.check.measuring.columns import Places
from pe_core.check.naming import bases, evidence, frequencies, traits
from pe_core.check.naming.layouts import COSINE_FIRST
from pe_core.check.naming.objections import about_base, about_layout
from pe_core.check.naming.positions import NamedPositions, about_chance, name_positions
from pe_core.check.naming.readings import Reading
from pe_core.check.reading.intent import Intent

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


def judge(best: Reading, rivals: list[Reading], meant: Intent, *, axis: bool) -> Diagnosis:
    """`rivals` fit the sampled rows as well. `axis` marks one axis of a grid."""
    view, layout = best.view, best.layout
    is_table = layout.form == "table" and layout.name != COSINE_FIRST and not best.stretch
    kind = "sinusoid" if is_table else "rope"
    if meant.kind in ("sinusoid", "rope") and layout.form in ("table", "cos", "sin"):
        kind = "rope" if best.stretch else meant.kind
    one_step = view.angles and view.n_pos == 1 and meant.positions is None
    named = name_positions(best, meant, "grid" if axis else kind, one_step=one_step)
    objections = [
        *about_layout(best, rivals, meant),
        *about_base(best, rivals, meant),
        *named.objections,
        *_about_rounded_angles(best),
    ]
    objections = [*about_chance(best, meant)] or objections
    certain = [each.finding for each in objections if not each.settled_by]
    right = _as_meant(best, named, meant, certain)
    shown = right if certain else replace(best, places=named.places)

    factor = 1 if shown.stretch and meant.ladder else named.factor
    every = _every_position(best, shown.places.positions * factor)
    found = _describe(shown, kind, every, factor, valid=not (objections or meant.ladder))
    found = traits.attach(found, best, named)
    if certain:
        found = replace(found, notes=[f"What was meant: {found.notes[0]}"])
    is_unlike = bool(meant.ladder and found.ladder and not found.ladder.agrees_with(meant.ladder))
    expected = right if objections or is_unlike else best
    found = evidence.attach(found, best, expected, point=bool(certain) or is_unlike)
    return found.despite(objections)


def _as_meant(
    best: Reading, named: NamedPositions, meant: Intent, certain: list[str | None]
) -> Reading:
    """Return the right code, from which come the values that cells should have."""
    slipped = not best.slip and frequencies.slips(best, meant)
    right = best.as_meant(meant.base or (bases.PAPER if slipped else best.base), named.places)
    if meant.ladder and right.layout.d_model == 2 * len(meant.ladder.frequencies):
        places = Places.exactly(named.places.positions * named.factor)
        if meant.is_stretched or best.stretch or named.factor != 1:
            right = Reading.of(best.view, right.layout, places, meant.ladder)
    if {"sine-only", "cosine-only", "sine-cosine-swapped"} & {*certain} and not best.layout.mistake:
        return evidence.as_table(right)
    return right


def _describe(reading: Reading, kind: str, every: Array, factor: float, valid: bool) -> Diagnosis:
    view, layout = reading.view, reading.layout
    one_step = view.angles and view.n_pos == 1
    method = "linear" if factor != 1 else reading.stretch.method if reading.stretch else None
    positions = every[~np.isnan(every)]
    by_row = np.diff(np.flatnonzero(~np.isnan(every)))  # padding may take a position's row
    steps = np.diff(positions)
    counts_up = bool(positions[0] % 1 == 0 and ((steps == 1).all() or (steps == by_row).all()))
    n_padded, first = len(every) - len(positions), positions[0]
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
        times = number(reading.stretch.factor if reading.stretch else factor)
        options.append(f"{traits.label(method)} stretching by {times}")
    if not one_step:
        start = f"first position {number(first)}"
        options.append(start if counts_up else f"positions {listed(positions)}")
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
        what = "frequencies" if one_step else FORMS.get(layout.form, "cosines and sines")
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
    is_listed = not one_step and not (counts_up and len(every) > 1)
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
        first_position=None if one_step else _plain(first),
        positions=[*map(_plain, every.tolist())] if is_listed else None,
        pairing=None if is_table else layout.name,
        stretching=method,
        findings=[finding for finding, words in extras.items() if words],
    )


def _plain(position: float) -> float | None:
    return None if math.isnan(position) else float(position) if position % 1 else int(position)


def _every_position(reading: Reading, of_filled_rows: Array) -> Array:
    """Return each row's position; NaN for padding. With no cosines, zeros are position 0."""
    every = np.full(reading.view.n_pos, np.nan if reading.layout.is_cosine.any() else 0.0)
    every[reading.view.filled] = of_filled_rows.round(9)
    return every


def _about_rounded_angles(reading: Reading) -> list[Objection]:
    """A finished wave may be rounded to 16 bits. An angle or a frequency may not."""
    kept = reading.view.precision
    values = reading.view.values(reading.view.sample)
    is_printed = max(kept.decimal, kept.significant) >= kept.binary / 20
    if not reading.view.angles or not kept.binary or is_printed:
        return []
    if np.allclose(values, reading.values(reading.view.picks), rtol=1e-5, atol=0):
        return []
    finding = "low-precision-frequencies" if len(values) == 1 else "low-precision-positions"
    right_if = "they were rounded only to be saved"
    settle = "save them in the type that the model computes with."
    return [Objection(finding, "These numbers are rounded to 16 bits.", right_if, settle)]
