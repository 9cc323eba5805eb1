"""Diagnose a 2D sinusoid: some columns follow the patch's row, and the others its column."""

from dataclasses import replace

import numpy as np

from pe_core.arguments import Array
from pe_core.check.diagnosis import Diagnosis, Objection, number
from pe_core.check.measuring import precision
from pe_core.check.naming import waves
from pe_core.check.reading.intent import MAX_WIDTH, Intent

WORST_FIRST = ("mistake", "unknown", "undecided", "convention", "paper")


def of_flat(table: Array, meant: Intent) -> Diagnosis | None:
    """Diagnose one row for each patch, after any rows of zeros; None if there is no grid."""
    n_class = int(table[:17].any(axis=1).argmax())
    patches = table[n_class:]
    if len(patches) < 4 or not 4 <= table.shape[1] <= MAX_WIDTH:
        return None
    # The columns that follow the slower axis hold still until the first line of patches ends.
    top = patches[: min(len(patches) // 2, 1024) + 1]
    for width in np.unique((top != top[0]).argmax(axis=0)).tolist():
        if width > 1 and len(patches) % width == 0:
            found = diagnose(patches.reshape(-1, width, table.shape[1]), meant, n_class)
            if found is not None:
                return found
    return None


def diagnose(patches: Array, meant: Intent, n_class: int = 0) -> Diagnosis | None:
    """Diagnose (height, width, d_model); None if its columns do not part into two axes."""
    height, width, d_model = patches.shape
    by_row = _follows_the_row(patches) if 4 <= d_model <= MAX_WIDTH else None
    if by_row is None:
        return None
    strict = "sinusoid" if meant.kind in ("grid", "sinusoid") else None
    parts = {"row": patches[:, 0][:, by_row], "column": patches[0][:, ~by_row]}
    axes = {}
    for name, part in parts.items():
        # The second axis may be cut short, where the width is not a multiple of 4.
        full = max(each.shape[1] for each in parts.values())
        fits = meant.positions is not None and len(meant.positions) == len(part)
        places, cut = meant.positions if fits else None, part.shape[1] < full
        one_axis = Intent(strict, meant.base, (len(part), full), cut, places)
        axes[name] = waves.diagnose(part, one_axis, axis=True)
    name, worst = min(axes.items(), key=lambda each: WORST_FIRST.index(each[1].verdict))
    if all(each.verdict == "unknown" for each in axes.values()) and meant.kind != "grid":
        return None
    size = f"{height} by {width} patches, the {'row' if by_row[0] else 'column'} first"
    size += f", after {n_class} class row{'s' if n_class > 1 else ''}" if n_class else ""
    found = replace(
        worst,
        kind="grid",
        n_pos=n_class + height * width,
        d_model=d_model,
        findings=[*worst.findings, *(["class-row"] if n_class else [])],
        notes=[f"A grid of {size}. This is the part that follows the {name}.", *worst.notes],
        scores=[],
        traits=worst.traits
        and worst.traits | {"kind": "grid", "grid": size, "width": str(d_model)},
    )
    if worst.first_wrong:
        row, column = worst.first_wrong
        column = int(np.flatnonzero(by_row == (name == "row"))[column])
        found = replace(
            found, first_wrong=(n_class + row * (width if name == "row" else 1), column)
        )
    if not worst.ok:
        return found
    rows, columns = axes.values()
    if (rows.base, rows.layout, rows.spacing) != (columns.base, columns.layout, columns.spacing):
        both = [f"base {number(each.base or 0)}, {each.layout}" for each in (rows, columns)]
        return found.despite([Objection("axes-differ", "Rows: {}. Columns: {}.".format(*both))])
    headline = f"A valid 2D sinusoid: {size}, base {number(worst.base or 0)}."
    return replace(found, verdict="convention", headline=headline)


def _follows_the_row(patches: Array) -> Array | None:
    """Return which columns change with the row alone, if the rest change with the column alone."""
    d_model = patches.shape[2]
    column = np.arange(d_model)
    kept = precision.infer(patches)
    room = 2 * kept.slack(np.abs(precision.as_floats(patches[-1, -1])).max()) + 1e-6

    def still(part: Array, axis: int) -> Array:
        return (part.max(axis=axis).astype(float) - part.min(axis=axis)).max(axis=0) <= room

    for part in (patches[:8, :8], patches):  # a corner rules out most tables, and costs no memory
        same_across, same_down = still(part, 1), still(part, 0)
        if not (same_across | same_down).all():
            return None
    if same_across.all() or same_down.all():
        return None
    # A slow column may seem to follow neither, so the parts are taken to be regular blocks.
    for block in (-(-d_model // 4) * 2, d_model // 2, d_model // 4, 2, 1):
        for by_row in (column // block % 2 == 0, column // block % 2 == 1):
            if same_across[by_row].all() and same_down[~by_row].all():
                return by_row
    return None
