"""Say how a table differs from a reference. The numbers decide, and the traits explain."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pe_core.arguments import Array
from pe_core.check.comparing.references import Reference
from pe_core.check.diagnosis import Diagnosis, Objection
from pe_core.check.measuring import precision
from pe_core.check.measuring.precision import FLOAT32
from pe_core.check.naming import evidence
from pe_core.check.reading.arrays import ORDER
from pe_core.check.reading.intent import ARITHMETIC

UNLIKE = "unlike-reference"
DRIFT = 4 * FLOAT32  # of a wave for each token: two roundings of its angle, in each of two tables
LEVEL = 0.01  # of a measured scale or shift: what rounding to bfloat16 can move it by
# Equal caches may still be returned or applied in different ways.
APPLIED = (ORDER, "pairing", "direction", "first column that turns")
SETTINGS = ("base", "layout", "spacing", "first_position")
UNSTATED = ("pairing", "slopes", "largest distance")  # a pass says so if a config lacks these
OF_FREQUENCIES = ("base", "spacing", "stretching", "factor")
# A config does not say where a model's code keeps these, so a cache may lack them and be right.
ELSEWHERE = {
    ("pairing", "half-split"): "its columns are reordered as it is applied, as in transformers",
    ("scale", "1"): "the model's attention factor is applied elsewhere",
}


def compare(found: Diagnosis, table: Array, reference: Reference) -> Diagnosis:
    """Return the diagnosis with the verdict that the reference leaves."""
    cells = _lined_up(table, reference.table)
    cell = _first_difference(*cells, found) if cells else None
    is_copy = cells is not None and cell is None
    ladders = found.ladder and reference.ladder and (found.ladder, reference.ladder)
    other_speeds = ladders and not ladders[0].agrees_with(ladders[1])
    unlike = [
        trait
        for trait, theirs in reference.traits.items()
        if not _is_same(trait, found.traits.get(trait, theirs), theirs)
        and (trait in APPLIED or not is_copy)
        and (trait not in OF_FREQUENCIES or other_speeds or not ladders)
    ]
    unlike = ["kind"] if "kind" in unlike else unlike
    objections = [*_about_traits(found, reference, unlike)]
    if not objections and not is_copy and (other_speeds or cell):
        what = "frequencies" if other_speeds else "cells"
        objections.append(Objection(UNLIKE, f"Its {what} differ."))
    is_whole_copy = is_copy and cells is not None and cells[0].size == table.size
    if not objections and not is_whole_copy:
        objections += _about_the_rest(found, table, reference, is_copy=is_copy)
    found = _without_doubts(found, reference, is_copy=is_whole_copy, differs=bool(unlike))
    if cells and cell:
        found = _pointing(found, *cells, cell)
    found = found.despite(objections)
    if found.verdict == "unknown":
        return found.noting(*(each.evidence for each in objections))
    if found.verdict == "mistake" and reference.ladder and not reference.is_config:
        # A mistake reports the settings that were meant.
        return replace(found, **{name: getattr(reference.found, name) for name in SETTINGS})
    if not found.ok:
        return found
    if cells and cells[0].shape != getattr(reference.table, "shape", ()) and is_copy:
        found = found.noting("The reference is longer. The rows that both have were compared.")
    if reference.is_config:
        open_ = [each for each in UNSTATED if each in found.traits and each not in reference.traits]
        found = found.noting(*(f"The config does not settle the {each}." for each in open_))
    return replace(found, headline=f"It agrees with {reference.name}. {found.headline}".strip())


def distance(found: Diagnosis) -> tuple[bool, bool, int]:
    """Rank the comparisons of one table with several references, the closest first."""
    return not found.ok, found.verdict != "undecided", len(" ".join(found.reasons))


def _is_same(trait: str, yours: str, theirs: str) -> bool:
    if trait in ("scale", "shift"):
        return math.isclose(float(yours), float(theirs), rel_tol=LEVEL)
    return yours == theirs


def _about_traits(found: Diagnosis, reference: Reference, unlike: list[str]) -> Iterator[Objection]:
    certain = []
    for trait in unlike:
        yours, theirs = found.traits[trait], reference.traits[trait]
        words = f"{trait.capitalize()}: {yours}, where {reference.name} has {theirs}."
        is_cache_and_config = reference.is_config and APPLIED[-1] not in found.traits
        if is_cache_and_config and (right_if := ELSEWHERE.get((trait, yours))):
            settle = "compare it with the model's own cache, or give your code to check.rotation."
            yield Objection(UNLIKE, words, right_if, settle)
        else:
            certain.append(words)
    if certain:
        names = ", ".join(unlike)
        yield Objection(UNLIKE, f"It differs in {names}. {' '.join(certain)}")


def _about_the_rest(
    found: Diagnosis, table: Array, reference: Reference, *, is_copy: bool
) -> Iterator[Objection]:
    """Nothing differs where the two could be set side by side. Is that enough?"""
    theirs = reference.table
    is_named = len(reference.traits.keys() - {ORDER}) > 1
    if found.verdict == "mistake":
        return
    if found.verdict == "unknown" and is_named:
        # If not even its first cell fits, it may be right at positions that were not found.
        settle = "give positions=." if found.first_wrong in (None, (0, 0)) else ""
        yield Objection(UNLIKE, f"It does not fit {reference.name}.", "", settle)
    elif not is_named and theirs is not None and not is_copy and 1 not in theirs.shape:
        shapes = f"Its shape is {table.shape}, where the reference has {theirs.shape}."
        yield Objection(UNLIKE, shapes)
    elif not is_named:
        little = f"There is too little in {reference.name} to compare all of the table with."
        yield Objection(None, little, "", "give a whole table of the model's as the reference.")
    elif reference.is_config and found.traits.get("first position") == "1":
        late = "The first row is position 1, and a model's is position 0."
        yield Objection("wrong-positions", late, "it is a later part", "give positions=.")


def _without_doubts(
    found: Diagnosis, reference: Reference, *, is_copy: bool, differs: bool
) -> Diagnosis:
    """Withdraw the objections that the reference answers, or that its differences say better."""

    shared = [] if reference.found is None else reference.found.findings  # a copy has them too

    def stands(objection: Objection) -> bool:
        if objection.finding in shared or (is_copy and objection.settled_by):
            return False
        is_vague = objection.settled_by or objection.finding in ("wrong-base", "wrong-kind")
        return not (differs and is_vague)

    kept = [*filter(stands, found.objections)]
    if kept == found.objections and not (is_copy and found.verdict == "unknown"):
        return found
    raised = {each.finding for each in found.objections}
    findings = [each for each in found.findings if each not in raised]
    found = replace(found, verdict="convention", headline="", objections=[], findings=findings)
    if is_copy and not kept:
        notes = [f"Both are consistent with {each}." for each in sorted(filter(None, raised))]
        return replace(found, notes=notes, scores=[], first_wrong=None)
    return found.despite(kept)


def _lined_up(yours: Array, theirs: Array | None) -> tuple[Array, Array] | None:
    """Return the rows that both have, if they are tables of one form."""
    if theirs is None or np.iscomplexobj(yours) != np.iscomplexobj(theirs):
        return None
    if yours.ndim == theirs.ndim == 2 and 1 in yours.shape and yours.shape == theirs.shape[::-1]:
        theirs = theirs.T  # a list, whichever way it was written
    is_list = 1 in (len(yours), len(theirs), yours.shape[-1])
    may_be_cut = yours.ndim == 2 and not is_list
    if yours.shape[may_be_cut:] != theirs.shape[may_be_cut:]:
        return None
    n_rows = min(len(yours), len(theirs))
    return yours[:n_rows].reshape(-1, yours.shape[-1]), theirs[:n_rows].reshape(-1, yours.shape[-1])


def _first_difference(yours: Array, theirs: Array, found: Diagnosis) -> tuple[int, int] | None:
    """Return the first cell that differs by more than rounding and float32 arithmetic can."""
    positions = np.arange(len(yours)) + (found.first_position or 0)
    if found.positions and len(found.positions) >= len(yours):
        positions = np.nan_to_num(np.array(found.positions[: len(yours)], float))
    drift = DRIFT * np.abs(positions[:, None]) * (1 not in yours.shape)
    height, cells = max(1, precision.CELLS_AT_ONCE // yours.shape[1]), []
    for part in (np.real, np.imag)[: 1 + np.iscomplexobj(yours)]:
        kept = precision.infer(part(yours)), precision.infer(part(theirs))
        for top in range(0, len(yours), height):
            a, b = (precision.as_floats(part(each[top : top + height])) for each in (yours, theirs))
            size = np.abs(b) * (1 + ARITHMETIC)  # 1 may have been rounded down to, too
            room = kept[0].slack(size) + kept[1].slack(size) + ARITHMETIC * size
            wrong = np.abs(a - b) > room + drift[top : top + height]
            wrong &= np.maximum(a, b) > precision.MASKED
            if wrong.any():
                row, column = divmod(int(wrong.argmax()), yours.shape[1])
                cells.append((top + row, column))
                break
    return min(cells, default=None)


def _pointing(found: Diagnosis, yours: Array, theirs: Array, cell: tuple[int, int]) -> Diagnosis:
    """Point at the first cell that differs from the reference's, in place of any other."""
    gap = complex(yours[cell]) - complex(theirs[cell])
    part = np.imag if abs(gap.imag) > abs(gap.real) else np.real
    where = f"row {cell[0]}, column {cell[1]}"
    if np.iscomplexobj(yours):
        where += f" of the {'sines' if part is np.imag else 'cosines'}"
    sentence = (
        f"The first cell that differs is {where} (counting from 0): it is "
        f"{part(yours)[cell]:.7g} and should be {part(theirs)[cell]:.7g}."
    )
    window = evidence.window(part(yours), cell)
    window = window._replace(expected=evidence.window(part(theirs), cell).yours)
    return replace(found, notes=[sentence], first_wrong=cell, window=window, scores=[])
